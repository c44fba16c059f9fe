package main

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"unskew/internal/yarn"
)

//go:embed FirstWords.java
var peersSource []byte

// lingering is how long a job's master holds its container after the job, which would hinder the next.
const lingering = 6 * time.Second

// A track runs races. A side that is in several is timed once for each input.
type track struct {
	cluster       yarn.Cluster
	bin           string
	local, remote string // scratch directories, here and on HDFS
	inputs        map[input]string
	results       map[entry]result
	idleAt        time.Time
}

type entry struct {
	side
	input
}

type result struct {
	seconds float64
	rows    []string // sorted
}

func newTrack(ctx context.Context) (*track, error) {
	client, err := yarn.Find()
	if err != nil {
		return nil, fmt.Errorf("%w (make bench-hadoop starts a cluster)", err)
	}
	t := &track{cluster: client.Cluster(ctx), inputs: map[input]string{}, results: map[entry]result{}}
	t.remote = t.cluster.Home + "/unskew-bench-" + rand.Text()
	if t.bin, err = filepath.Abs(*bin); err != nil {
		return nil, err
	}
	if _, err := exec.LookPath(filepath.Join(t.bin, "unskew")); err != nil {
		return nil, fmt.Errorf("%w; run make first", err)
	}
	t.local, err = os.MkdirTemp("", "unskew-bench-")
	return t, err
}

func (t *track) close() error {
	_, err := t.sh(context.Background(), `hadoop fs -rm -r -f -skipTrash "$OUT"`, "", t.remote)
	return errors.Join(err, os.RemoveAll(t.local))
}

func (t *track) buildPeers(ctx context.Context) error {
	if _, err := exec.LookPath("javac"); err != nil {
		return errors.New("the Java peers need javac; put a JDK on the PATH")
	}
	if err := os.WriteFile(filepath.Join(t.local, "FirstWords.java"), peersSource, 0o666); err != nil {
		return err
	}
	_, err := t.sh(ctx, `javac -nowarn -proc:none -source 8 -target 8 -cp "$(hadoop classpath)" FirstWords.java && jar cf peers.jar *.class`, "", "")
	return err
}

func (t *track) race(ctx context.Context, r race) (ours, peer result, err error) {
	if ours, err = t.result(ctx, entry{r.ours, r.input}); err != nil {
		return ours, peer, err
	}
	if peer, err = t.result(ctx, entry{r.peer, r.input}); err != nil {
		return ours, peer, err
	}
	if len(ours.rows) == 0 || !slices.Equal(ours.rows, peer.rows) {
		err = fmt.Errorf("our %d rows differ from the peer's %d", len(ours.rows), len(peer.rows))
	}
	return ours, peer, err
}

func (t *track) result(ctx context.Context, e entry) (result, error) {
	if known, ok := t.results[e]; ok {
		return known, nil
	}
	in, err := t.prepare(ctx, e.input)
	if err != nil {
		return result{}, err
	}
	best := result{seconds: math.Inf(1)}
	for range *runs {
		log.Printf("running %s", e.label)
		time.Sleep(time.Until(t.idleAt))
		out, start := t.remote+"/"+rand.Text(), time.Now()
		rows, err := t.sh(ctx, e.script, in, out)
		best.seconds = min(best.seconds, time.Since(start).Seconds())
		if err == nil && e.onYARN {
			t.idleAt = time.Now().Add(lingering)
			rows, err = t.sh(ctx, `hadoop fs -cat "$OUT/part-*"`, "", out)
		}
		if err != nil {
			return result{}, err
		}
		best.rows = slices.Sorted(strings.Lines(rows))
	}
	t.results[e] = best
	return best, nil
}

func (in input) lines() int64 { return int64(math.Round(float64(in.records) * *scale)) }

// prepare writes an input to HDFS, once, and returns its name.
func (t *track) prepare(ctx context.Context, in input) (string, error) {
	if name, ok := t.inputs[in]; ok {
		return name, nil
	}
	name := fmt.Sprintf("%s/%s-%d.txt", t.remote, in.kind, in.lines())
	t.inputs[in] = name
	log.Printf("writing %s", name)
	script := fmt.Sprintf(`hadoop fs -mkdir -p "$IN" && unskew gen --kind %s --records %d -o "$OUT" && sync`, in.kind, in.lines())
	_, err := t.sh(ctx, script, t.remote, name)
	return name, err
}

// sh runs a script with $IN and $OUT set, and returns its standard output.
func (t *track) sh(ctx context.Context, script, in, out string) (string, error) {
	cmd := exec.CommandContext(ctx, "sh", "-c", script)
	cmd.Dir, cmd.WaitDelay = t.local, time.Minute
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Env = append(os.Environ(), "IN="+in, "OUT="+out, fmt.Sprint("SLOTS=", t.cluster.Slots), "PATH="+t.bin+":"+os.Getenv("PATH"))
	stdout, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w\n%s", script, err, exit.Stderr)
	}
	return string(stdout), err
}
