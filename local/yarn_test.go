//go:build hadoop

package local_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"unskew/internal/hadoop/hadooptest"
	"unskew/local"
)

var record = flag.Bool("record", false, "write YARN's answers to testdata/yarn")

// lightJVMs let several small jobs share a small cluster. They change no result.
var lightJVMs = []string{
	"-Dyarn.app.mapreduce.am.resource.mb=512",
	"-Dyarn.app.mapreduce.am.command-opts=-Xmx400m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
	"-Dmapreduce.map.memory.mb=512", "-Dmapreduce.map.java.opts=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
	"-Dmapreduce.reduce.memory.mb=512", "-Dmapreduce.reduce.java.opts=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}

// TestYARN checks that the answers which TestContract relies on are Hadoop's.
// To record them anew:
//
//	scripts/with-cluster.sh go test -tags hadoop ./local -run TestYARN -record
func TestYARN(t *testing.T) {
	jar := hadooptest.NeedStreaming(t)
	remote, workDir := hadooptest.Dir(t), scripts.write(t)
	inputs := tree{}
	for _, job := range contractJobs {
		for name, content := range job.inputs {
			inputs[job.name+"/"+name] = content
		}
	}
	hadooptest.FS(t, "-put", inputs.write(t), remote+"/in")

	for _, job := range contractJobs {
		t.Run(job.name, func(t *testing.T) {
			t.Parallel()
			output, fetched := remote+"/"+job.name, filepath.Join(t.TempDir(), "out")
			args := append([]string{"jar", jar}, lightJVMs...)
			client := exec.CommandContext(t.Context(), "hadoop", append(args, job.arguments(t, remote+"/in/"+job.name, output)...)...)
			client.Dir = workDir
			log, err := client.CombinedOutput()
			if client.ProcessState == nil {
				t.Fatal(err)
			} else if err == nil {
				hadooptest.FS(t, "-get", output, fetched)
			} else {
				t.Logf("%s", log)
			}
			got := answer(t, client.ProcessState.ExitCode(), parseCounters(string(log)), fetched)
			if *record {
				check(t, os.WriteFile("testdata/yarn/"+job.name+".txt", got, 0o644))
			}
			job.compare(t, "testdata/yarn", got)
		})
	}
}

func parseCounters(log string) local.Counters {
	counters, group := local.Counters{}, ""
	for line := range strings.SplitSeq(log, "\n") {
		if counter, ok := strings.CutPrefix(line, "\t\t"); ok {
			name, value, _ := strings.Cut(counter, "=")
			counters[group][name], _ = strconv.ParseInt(value, 10, 64)
		} else if name, ok := strings.CutPrefix(line, "\t"); ok {
			group = strings.TrimSpace(name)
			counters[group] = map[string]int64{}
		}
	}
	return counters
}
