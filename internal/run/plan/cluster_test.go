package plan

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"unskew/internal/hadoop/conf"
)

func TestTasksGetATokenForEachNameService(t *testing.T) {
	for given, want := range map[string]string{"a=b": "hdfs://nn,hdfs://west", nameServicesProperty + "=hdfs://x": "hdfs://x,hdfs://west"} {
		r := onCluster()
		r.Config = conf.New(map[string]string{"hadoop.security.authentication": "kerberos", "fs.defaultFS": "hdfs://nn"})
		r.Properties = []string{given}
		script := mustPlan(t, r, "hdfs://west/a.csv", 1).Script()
		if last := script[max(0, strings.LastIndex(script, nameServicesProperty)):]; !strings.HasPrefix(last, nameServicesProperty+"="+want+" ") {
			t.Errorf("with %s, %s is not last in\n%s", given, want, script)
		}
	}
}

// The script's hadoop prints its -conf file and its other arguments.
func TestAScriptNamesMoreInputsThanACommandLineHolds(t *testing.T) {
	many := Job{Properties: []string{"a=b"}, Output: "out", Mapper: []string{"cat"}}
	for i := range 12_000 {
		many.Inputs = append(many.Inputs, fmt.Sprintf("hdfs://nn/%0300d", i))
	}
	s := &Script{Request: onCluster()}
	s.Submit = func(args []string) []string {
		return slices.Concat([]string{"sh", "-c", `cat "$2"; shift 2; echo "$@"`, "hadoop"}, args)
	}
	submit{job: many}.Print(s)
	temp := t.TempDir()
	cmd := exec.Command("sh", "-e")
	cmd.Stdin, cmd.Env = strings.NewReader(strings.Join(s.commands, "\n")), append(os.Environ(), "TMPDIR="+temp)
	out, err := cmd.CombinedOutput()
	document, args, _ := strings.Cut(string(out), "\n")
	if err != nil || !strings.Contains(document, ">"+strings.Join(many.Inputs[:11_999], ",")+"<") ||
		args != "-D a=b -input "+many.Inputs[11_999]+" -output out -mapper cat -numReduceTasks 0\n" {
		t.Errorf("got %.500s, %v", args, err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestReducersOnAClusterOfUnknownSize(t *testing.T) {
	for size, want := range map[int64]int{1 << 20: 2, 1 << 30: 8, 16 << 30: 32, 300 << 30: 300, 2 << 40: maxUncounted} {
		r := onCluster()
		r.Slots, r.Cluster.SlotsAreGuessed, r.NoCombine = 32, true, true
		p := mustPlan(t, r, "hdfs://nn/a", size)
		if got := r.reducers(); got != want || !slices.Contains(p.Reasons, sizeUnknown) || !slices.Contains(p.steps, Step(note(sizeUnknown))) {
			t.Errorf("%d bytes: got %d reducers, want %d; the reasons are %q", size, got, want, p.Reasons)
		}
	}
}
