//go:build hadoop

package yarn

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"unskew/internal/hadoop/hadooptest"
	"unskew/internal/storage/files"
	"unskew/internal/storage/hdfs"
)

// A job is a small one on the real cluster, with a shell script as its mapper.
type job struct {
	*Client
	dir  string
	args []string
}

func newJob(t *testing.T, mapper string, settings ...string) job {
	t.Helper()
	hadooptest.NeedStreaming(t)
	client, err := Find()
	if err != nil {
		t.Fatal(err)
	}
	j := job{Client: client, dir: hadooptest.Dir(t)}
	hadooptest.Put(t, j.dir+"/in", "b\na\nb\n")
	script := filepath.Join(t.TempDir(), "mapper")
	write(t, script, "#!/bin/sh\n"+mapper+"\n")
	for _, setting := range append([]string{"mapreduce.job.maps=1", "yarn.app.mapreduce.am.command-opts=-Xmx1024m " + LightJVM}, settings...) {
		j.args = append(j.args, "-D", setting)
	}
	j.args = append(j.args, "-files", script, "-input", j.dir+"/in", "-output", j.dir+"/out", "-mapper", "mapper", "-reducer", "NONE")
	return j
}

func (j job) failure(t *testing.T, parts ...string) JobError {
	t.Helper()
	_, err := j.Run(t.Context(), j.args, nil)
	wantError(t, err, parts...)
	failure, ok := errors.AsType[*JobError](err)
	if !ok {
		t.Fatalf("got %v, want a *JobError", err)
	}
	t.Log(err)
	if failure.LogsErr != nil {
		t.Error(failure.LogsErr)
	}
	return *failure
}

// state is the ResourceManager's word for a job, or "" if it knows none.
func (j job) state(t *testing.T, id string) string {
	var reply struct{ State string }
	askResourceManager(t.Context(), j.Client, "/apps/"+applicationOf(id)+"/state", &reply)
	return reply.State
}

// Users' clusters run newer Javas than the test cluster, and the one on the PATH usually is.
func TestLightJVMSuitsThisMachinesJava(t *testing.T) {
	if _, err := exec.LookPath("java"); err != nil {
		t.Skip("SKIPPED: there is no java on the PATH")
	}
	if out, err := exec.Command("java", append(strings.Fields(LightJVM), "-version")...).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

func TestClusterIsDescribed(t *testing.T) {
	j := newJob(t, "")
	got := j.Cluster(t.Context())
	if got.Nodes != 1 || got.Slots != 2 || got.DataNodes != 1 || got.FS != "hdfs://127.0.0.1:8020" {
		t.Errorf("got %+v", got)
	}
	hadooptest.FS(t, "-test", "-d", got.Home)
}

func TestJobGivesProgressAndCounters(t *testing.T) {
	j := newJob(t, `sort; echo 'reporter:counter:my group,a=é,-7' >&2; [ "${mapreduce_task_attempt_id##*_}" != 0 ]`, "mapreduce.map.maxattempts=2")
	var reports []Progress
	counters, err := j.Run(t.Context(), j.args, func(p Progress) { reports = append(reports, p) })
	if err != nil {
		t.Fatal(err)
	}
	if counters["my group"]["a=é"] != -7 || counters["Map-Reduce Framework"]["Map input records"] != 3 {
		t.Errorf("got the counters %v", counters)
	}
	first, last := reports[0], reports[len(reports)-1]
	if !strings.Contains(first.TrackingURL, applicationOf(first.JobID)) || first.Map != 0 || last.Map != 100 || last.FailedAttempts != 1 {
		t.Errorf("got the reports %+v", reports)
	}
	if got := hadooptest.FS(t, "-cat", j.dir+"/out/part-*"); got != "a\t\nb\t\nb\t\n" {
		t.Errorf("got the output %q", got)
	}

	_, err = j.Run(t.Context(), j.args, nil)
	wantError(t, err, j.dir+"/out already exists")
}

const failingMapper = `cat; echo "in:3: no number in attempt ${mapreduce_task_attempt_id##*_}" >&2; exit 3`

func TestFailedTaskSpeaksForItself(t *testing.T) {
	j := newJob(t, failingMapper, "mapreduce.map.maxattempts=2")
	failure := j.failure(t, "exited with code 3", "/proxy/application_")
	if want := []string{"in:3: no number in attempt 1"}; !slices.Equal(failure.Stderr, want) {
		t.Errorf("got %q, want %q", failure.Stderr, want)
	}
}

func TestSilentFailuresAreExplained(t *testing.T) {
	j := newJob(t, "exec sleep 600", "mapreduce.task.timeout=3000", "mapreduce.task.timeout.check-interval-ms=500")
	j.failure(t, "reported nothing for 3 s", "mapreduce.task.timeout")

	j = newJob(t, "")
	j.args[slices.Index(j.args, "-mapper")+1] = "unshipped"
	j.failure(t, "could not start unshipped", "-files")
}

func TestCancelKillsARunningJob(t *testing.T) {
	pidFile := filepath.Join(t.TempDir(), "pid")
	j := newJob(t, "echo $$ >"+pidFile+".new; mv "+pidFile+".new "+pidFile+"; exec sleep 600")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for _, err := os.Stat(pidFile); err != nil && ctx.Err() == nil; _, err = os.Stat(pidFile) {
			time.Sleep(50 * time.Millisecond)
		}
		cancel()
	}()
	var id string
	_, err := j.Run(ctx, j.args, func(p Progress) { id = p.JobID })
	j.wantAbandoned(t, err, id, "KILLED")

	text, _ := os.ReadFile(pidFile)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	for start := time.Now(); syscall.Kill(pid, 0) == nil; time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("the mapper still runs")
		}
	}
}

func TestJobKilledByAnotherSaysSo(t *testing.T) {
	j := newJob(t, "exec sleep 600")
	var once sync.Once
	_, err := j.Run(t.Context(), j.args, func(p Progress) {
		once.Do(func() {
			if out, err := exec.Command("yarn", "application", "-kill", applicationOf(p.JobID)).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	})
	wantError(t, err, "KILLED", "killed by user")
}

// The client is killed at each line that marks a step of the submission. Its script
// assigns Hadoop's variables, as a site's hadoop-env.sh may.
func TestCancelInMidSubmission(t *testing.T) {
	j := newJob(t, "exec sleep 600")
	script := filepath.Join(t.TempDir(), "hadoop")
	write(t, script, "#!/bin/sh\nHADOOP_CLIENT_OPTS='"+LightJVM+"' HADOOP_ROOT_LOGGER=WARN,console exec "+j.Hadoop+` "$@"`)
	j.Hadoop = script
	for step, states := range map[string][]string{
		"number of splits":      {"", "KILLED"},
		"Submitting tokens":     {"", "KILLED"},
		"Submitted application": {"KILLED"},
	} {
		t.Run(step, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var log transcript
			_, err := j.run(ctx, j.args, &log, func(line string) {
				log.add(line)
				if strings.Contains(line, step) {
					cancel()
				}
			})
			j.wantAbandoned(t, err, log.JobID, states...)
		})
	}
}

// The names are so long together that they go to Hadoop in a file.
func TestLongListOfInputs(t *testing.T) {
	j := newJob(t, "")
	const inputs = 40
	name := j.dir + strings.Repeat("/"+strings.Repeat("d", 240), 10) + "/a&<b> [1]"
	files.Register("hdfs", hdfs.New())
	if err := errors.Join(files.MkdirAll("hdfs://"+path.Dir(name)), files.WriteFile("hdfs://"+name, func(io.Writer) error { return nil })); err != nil {
		t.Fatal(err)
	}
	args := slices.Insert(j.args, slices.Index(j.args, "-input"), slices.Repeat([]string{"-input", files.Pattern(name)}, inputs)...)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var log transcript
	splits := ""
	_, err := j.run(ctx, args, &log, func(line string) {
		log.add(line)
		if _, count, found := strings.Cut(line, "number of splits:"); found {
			splits = count
			cancel()
		}
	})
	if splits != strconv.Itoa(inputs+1) {
		t.Errorf("got %q splits, %v", splits, err)
	}
}

func (j job) wantAbandoned(t *testing.T, err error, id string, states ...string) {
	t.Helper()
	if !errors.Is(err, context.Canceled) || err.Error() != context.Canceled.Error() || id == "" {
		t.Fatalf("job %q: got %v, want nothing but the cancellation", id, err)
	}
	if state := j.state(t, id); !slices.Contains(states, state) {
		t.Errorf("%s is %q, want one of %q", id, state, states)
	}
	if staged := hadooptest.FS(t, "-ls", "/tmp/hadoop-yarn/staging/"+j.user+"/.staging"); strings.Contains(staged, id) {
		t.Errorf("%s left its files:\n%s", id, staged)
	}
}

// strictSite is how many real clusters differ from the test cluster.
const strictSite = "yarn.nodemanager.vmem-check-enabled=true yarn.nodemanager.resource.memory.enforced=false " +
	"yarn.nodemanager.container-monitor.interval-ms=300 yarn.log-aggregation-enable=true " +
	"yarn.nodemanager.resource.memory-mb=12288"

// TestStrictCluster runs itself again beside a second cluster.
func TestStrictCluster(t *testing.T) {
	hadooptest.NeedStreaming(t)
	if os.Getenv("UNSKEW_YARN_SETTINGS") != strictSite {
		if runtime.GOOS != "linux" || exec.Command("unshare", "--net", "--map-root-user", "true").Run() != nil {
			t.Skip("SKIPPED: a second cluster needs a network namespace")
		}
		cmd := exec.Command("../../../scripts/with-cluster.sh", os.Args[0], "-test.v", "-test.run=^TestStrictCluster$")
		cmd.Env = append(os.Environ(), "UNSKEW_CLUSTER_DIR=", "UNSKEW_YARN_SETTINGS="+strictSite)
		out, err := cmd.CombinedOutput()
		t.Logf("%s", out)
		if err != nil {
			t.Fatal(err)
		}
		return
	}

	const roomyMaster = "yarn.app.mapreduce.am.resource.mb=4096"
	t.Run("task killed for virtual memory", func(t *testing.T) {
		newJob(t, "exec sleep 600", roomyMaster, "mapreduce.map.memory.mb=512").
			failure(t, "task attempt_", "killed it for its virtual memory", "of 1.0 GB", "vmem-check-enabled=false")
	})
	t.Run("master killed for virtual memory", func(t *testing.T) {
		newJob(t, "exec sleep 600", "yarn.app.mapreduce.am.resource.mb=512").failure(t, "killed it for its virtual memory")
	})
	t.Run("the cure works and aggregated logs are found", func(t *testing.T) {
		j := newJob(t, "sleep 2; "+failingMapper, roomyMaster, "mapreduce.map.memory.mb=4096", "mapreduce.job.heap.memory-mb.ratio=0.2")
		id := j.failure(t, "exited with code 3", "in:3: no number").JobID

		// Now with no NodeManager to ask, as under Kerberos.
		for status := ""; status != "SUCCEEDED"; time.Sleep(200 * time.Millisecond) {
			var reply struct {
				App struct{ LogAggregationStatus string }
			}
			askResourceManager(t.Context(), j.Client, "/apps/"+applicationOf(id), &reply)
			status = reply.App.LogAggregationStatus
			if status == "FAILED" || status == "TIME_OUT" {
				t.Fatal("log aggregation: ", status)
			}
		}
		j.Config.Set("yarn.http.policy", "HTTPS_ONLY")
		verdict := []string{"Task failed task" + strings.TrimPrefix(id, "job") + "_m_000000"}
		wantError(t, j.explain(t.Context(), &transcript{Progress: Progress{JobID: id}, verdict: verdict}), "exited with code 3", "in:3: no number")
	})
}
