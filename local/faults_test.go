package local_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"unskew/local"
)

var megabytes = strings.Repeat("key\tand a value\n", 200_000)

func TestFailedTasks(t *testing.T) {
	scripts := tree{"crlf.sh": "#!/bin/sh\r\ncat\r\n"}.write(t)
	for name, c := range map[string]struct {
		job          local.Job
		phase        string
		code         int
		text, stderr string
	}{
		"dies unread": {local.Job{Mapper: shell("echo why >&2; exit 3")}, "_m_", 3, "mapper sh ended with exit code 3", "why"},
		"killed":      {local.Job{Mapper: "cat", Reducer: shell("head -n 5; kill -9 $$")}, "_r_", 137, "signal: killed", ""},
		"combiner":    {local.Job{Mapper: "cat", Combiner: shell("exit 4"), Memory: 1 << 20}, "_m_", 4, "combiner sh", ""},
		"idle":        {local.Job{Mapper: "sed d", Reducer: "grep x"}, "_r_", 1, "reducer grep", ""},
		"stops early": {local.Job{Mapper: "true"}, "_m_", 0, "before it had read its input", ""},
		"not found":   {local.Job{Mapper: "./missing.py"}, "_m_", 0, "ship it with -files", ""},
		"bad #!":      {local.Job{Mapper: "crlf.sh", Files: []string{scripts + "/crlf.sh"}}, "_m_", 0, "Windows line end", ""},
		"aggregate":   {local.Job{Mapper: "cat", Reducer: "aggregate"}, "_m_", 0, `key "key": it has no type`, ""},
		"bad number":  {local.Job{Mapper: "sed s/^/LongValueSum:/", Reducer: "aggregate"}, "_m_", 0, `"and a value" is not`, ""},
		"floods stderr": {
			local.Job{Mapper: shell(`cat >&2; head -c 3000000 /dev/zero >&2; printf "\nreporter:status:sad\nlast \033[2J" >&2; exit 1`)},
			"_m_", 1, "status: \"sad\"\n  the end of its stderr:\n    last \\x1b[2J", "last \x1b[2J",
		},
		"hangs": {
			local.Job{Mapper: shell("echo waiting >&2; sleep 600"), Properties: map[string]string{"mapreduce.task.timeout": "500"}},
			"_m_", 0, "timed out", "waiting",
		},
		"counter for each key": {
			local.Job{Mapper: `awk '{print "reporter:counter:g," NR ",1" | "cat >&2"}'`}, "_m_", 0, "too many counters", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.job.Properties == nil {
				c.job.Properties = map[string]string{}
			}
			c.job.Properties["mapreduce.map.maxattempts"], c.job.Properties["mapreduce.reduce.maxattempts"] = "2", "2"
			_, _, err := run(t.Context(), t, megabytes, c.job)
			failed, ok := errors.AsType[*local.TaskError](err)
			if !ok || !strings.Contains(failed.ID, c.phase) || failed.Attempts != 2 || failed.ExitCode != c.code ||
				failed.Stderr != c.stderr || !strings.Contains(err.Error(), c.text) {
				t.Errorf("got %.500v\n%#.500v", err, failed)
			}
		})
	}
}

func TestReportsKeepATaskAlive(t *testing.T) {
	parts, _ := mustRun(t, "a\n", local.Job{
		Mapper:     shell(`for i in $(seq 30); do sleep 0.05; echo reporter:status:$i >&2; done; cat`),
		Properties: map[string]string{"mapreduce.task.timeout": "1000", "mapreduce.map.maxattempts": "1"},
	})
	if parts.joined() != "a\t\n" {
		t.Errorf("got %q", parts)
	}
}

func TestNoProcessOutlivesTheJob(t *testing.T) {
	interrupted := errors.New("interrupted")
	for name, c := range map[string]struct{ script, err string }{
		"success":      {`sleep 600 > /dev/null & echo $! > $PIDS; cat`, ""},
		"failure":      {`sleep 600 & echo $! > $PIDS; exit 1`, "exit code 1"},
		"cancellation": {`trap "" INT TERM; sleep 600 & echo $! > $PIDS; echo started >&2; wait`, "interrupted"},
	} {
		t.Run(name, func(t *testing.T) {
			pids := filepath.Join(t.TempDir(), "pid")
			ctx, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			_, _, err := run(ctx, t, megabytes, local.Job{
				Mapper: "cat", Reducer: shell(c.script), Env: []string{"PIDS=" + pids},
				Properties: map[string]string{"mapreduce.reduce.maxattempts": "1"},
				Verbose:    true, Log: onWrite(func() { cancel(interrupted) }),
			})
			if (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
				t.Errorf("got %v, want %q", err, c.err)
			}
			pid, err := os.ReadFile(pids)
			check(t, err)
			for deadline := time.Now().Add(10 * time.Second); isRunning(t, strings.TrimSpace(string(pid))); time.Sleep(10 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatalf("process %s still runs", pid)
				}
			}
		})
	}
}

type onWrite func()

func (f onWrite) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func isRunning(t *testing.T, pid string) bool {
	if runtime.GOOS == "linux" { // Small containers have no ps.
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		return err == nil && !strings.Contains(string(stat), ") Z")
	}
	return exec.CommandContext(t.Context(), "kill", "-0", pid).Run() == nil
}

func TestFullDisk(t *testing.T) {
	var limit syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	defer func() { check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()

	for reducer, want := range map[string]string{"cat": "cannot spill to", "NONE": "part-0000"} {
		var log strings.Builder
		_, _, err := run(t.Context(), t, "a\n", local.Job{Mapper: "seq 1000000", Reducer: reducer, Log: &log})
		if !errors.Is(err, syscall.EFBIG) || !strings.Contains(err.Error(), want) || log.Len() > 0 {
			t.Errorf("got %v and the log %q, want %q and no retry", err, &log, want)
		}
	}
}

func TestDamagedInput(t *testing.T) {
	whole := gzipped(megabytes)
	dir := tree{"cut.gz": whole[:len(whole)/2], "empty.gz": "", "shrinks": megabytes}.write(t)
	for name, want := range map[string]string{"cut.gz": "cut off", "empty.gz": "cut off", "shrinks": "cut short"} {
		path := filepath.Join(dir, name)
		job := local.Job{Inputs: []string{path}, Mapper: "cat", Parallelism: 1}
		if name == "shrinks" {
			job.Mapper = shell(": > " + path + "; cat")
		}
		if _, _, err := run(t.Context(), t, "", job); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestExistingOutputIsLeftAlone(t *testing.T) {
	dir := tree{"in": "a\n", "out/keep": "mine"}.write(t)
	_, err := local.Run(t.Context(), local.Job{Inputs: []string{dir + "/in"}, Output: dir + "/out"})
	if _, ok := errors.AsType[*local.InputOutputError](err); !ok || !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	if got := readTree(t, dir+"/out"); len(got) != 1 || got["keep"] != "mine" {
		t.Errorf("the directory now holds %q", got)
	}
}

func TestTasksArePrivate(t *testing.T) {
	parts, _ := mustRun(t, "", local.Job{Mapper: shell("ls -ld . .. $TMPDIR | cut -c 1-10"), Reducer: "NONE"})
	if got, want := parts.joined(), strings.Repeat("drwx------\t\n", 3); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
