package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A track runs races. All the work is done by child processes, since a child's
// peak memory is never reported as less than its parent's.
type track struct {
	data, scratch string
	env           []string
}

// A score is a side's best time and its highest peak of memory.
type score struct {
	time time.Duration
	peak int64 // resident bytes of its largest process
}

// run times both sides in turn, so that they share the machine's moods, and checks their rows.
func (t *track) run(ctx context.Context, r race) (ours, peer score, err error) {
	for _, input := range r.inputs {
		if err := t.prepare(ctx, input); err != nil {
			return ours, peer, fmt.Errorf("making %s: %w", input, err)
		}
	}
	ourOutput, peerOutput := filepath.Join(t.scratch, "ours"), filepath.Join(t.scratch, "peer")
	for range *runs {
		if err := t.measure(ctx, r.ours, ourOutput, &ours); err != nil {
			return ours, peer, err
		}
		if err := t.measure(ctx, r.peer, peerOutput, &peer); err != nil {
			return ours, peer, err
		}
	}
	if r.rows == nil {
		return ours, peer, nil
	}
	ourRows, ourErr := t.rows(ctx, r.ours, ourOutput)
	peerRows, peerErr := t.rows(ctx, r.peer, peerOutput)
	if err := errors.Join(ourErr, peerErr); err != nil {
		return ours, peer, err
	}
	return ours, peer, compareFiles(ourRows, peerRows, r.rows)
}

func (t *track) measure(ctx context.Context, s side, output string, best *score) error {
	if s.script == "" {
		return nil
	}
	if err := os.RemoveAll(output); err != nil {
		return err
	}
	got, err := t.shell(ctx, s.script, "OUT="+output)
	if best.time == 0 || got.time < best.time {
		best.time = got.time
	}
	best.peak = max(best.peak, got.peak)
	return err
}

// rows returns the file that holds a side's output as sorted rows.
func (t *track) rows(ctx context.Context, s side, output string) (string, error) {
	if s.rows == "" {
		return output, nil
	}
	_, err := t.shell(ctx, s.rows+` >"$OUT.rows"`, "OUT="+output)
	return output + ".rows", err
}

// prepare makes an input, unless the same recipes have made it before.
func (t *track) prepare(ctx context.Context, name string) error {
	path, stamp := filepath.Join(t.data, name), filepath.Join(t.data, "."+name+".recipe")
	var history string
	for step := name; step != ""; step = recipes[step].from {
		history += recipes[step].script + "\n"
	}
	if made, _ := os.ReadFile(stamp); string(made) == history {
		if _, err := os.Stat(path); err == nil {
			return nil
		}
	}
	r := recipes[name]
	if r.from != "" {
		if err := t.prepare(ctx, r.from); err != nil {
			return err
		}
	}
	log.Printf("making %s", path)
	draft := filepath.Join(t.scratch, name)
	// Without sync, the disk would still be writing during the race.
	if _, err := t.shell(ctx, r.script+" && sync", "IN="+r.from, "OUT="+draft); err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(path), os.Rename(draft, path)); err != nil {
		return err
	}
	return os.WriteFile(stamp, []byte(history), 0o666)
}

func (t *track) shell(ctx context.Context, script string, env ...string) (score, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "bash", "-o", "pipefail", "-c", script)
	cmd.Dir, cmd.Env, cmd.Stderr = t.data, slices.Concat(t.env, env), &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return score{}, fmt.Errorf("%s: %w\n%s", script, err, bytes.TrimSpace(stderr.Bytes()))
	}
	got := score{time: time.Since(start), peak: cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss}
	if runtime.GOOS != "darwin" {
		got.peak <<= 10
	}
	return got, nil
}
