package race

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	// farBehind is how many times the fastest peer's time another may take and still be run again.
	farBehind = 2
	// lingering is how long a YARN job's master holds its container after the job, which would hinder the next.
	lingering = 6 * time.Second
)

// A Track runs races. It leaves all large work to child processes, since a
// child's peak memory is never reported as less than its parent's.
type Track struct {
	Shell   *Shell
	Scratch string // a directory for outputs
	Runs    int

	idleAt time.Time
}

// run times the sides in turn, so that a change in the machine's load reaches
// them all, and checks the rows of the first round.
func (t *Track) run(ctx context.Context, r Race) (result, error) {
	got := result{peers: make([]score, len(r.Peers))}
	for round := range t.Runs {
		var ourRows, peerRows string
		checking := round == 0 && len(r.Peers) > 0 && !r.Unchecked
		if checking {
			ourRows, peerRows = filepath.Join(t.Scratch, "our-rows"), filepath.Join(t.Scratch, "peer-rows")
		}
		if err := t.measure(ctx, r.Ours, &got.ours, ourRows, r.Verbatim); err != nil {
			return result{}, err
		}
		for i, peer := range r.Peers {
			if round > 0 && got.peers[i].time > farBehind*got.fastestPeer().time {
				continue
			}
			err := t.measure(ctx, peer, &got.peers[i], peerRows, r.Verbatim)
			if err == nil && checking {
				err = r.compare(peer, ourRows, peerRows)
			}
			if err != nil {
				return result{}, fmt.Errorf("%s: %w", peer.Label, err)
			}
		}
	}
	return got, nil
}

func (r Race) compare(peer Side, ourRows, peerRows string) error {
	if r.Verbatim {
		return compareDigests(ourRows, peerRows)
	}
	return columns{r.Keys, peer.Floats}.compareFiles(ourRows, peerRows)
}

// measure runs a side once and updates its score. If rowFile is named, it gets the side's rows,
// which are sorted unless they are for a digest.
func (t *Track) measure(ctx context.Context, s Side, best *score, rowFile string, forDigest bool) error {
	output := filepath.Join(t.Scratch, rand.Text())
	defer os.RemoveAll(output)
	got, err := t.time(ctx, s, output)
	if err != nil {
		return err
	}
	*best = score{s.Label, min(got.time, cmp.Or(best.time, got.time)), max(got.peak, best.peak)}
	if rowFile == "" {
		return nil
	}
	script := cmp.Or(s.Rows, `cat "$OUT"`)
	if !forDigest {
		script += " | sort -S 2G"
	}
	// Rows that waited to be written back would keep the disk busy during the next side's run.
	_, err = t.Shell.Run(ctx, script+` >"$ROWS" && sync "$ROWS"`, "OUT="+output, "ROWS="+rowFile)
	return err
}

func (t *Track) time(ctx context.Context, s Side, output string) (score, error) {
	time.Sleep(time.Until(t.idleAt))
	start := time.Now()
	stdout, process, err := t.Shell.run(ctx, s.Script, "OUT="+output)
	got := score{time: time.Since(start)}
	if err != nil {
		return got, err
	}
	if s.OnYARN {
		t.idleAt = time.Now().Add(lingering)
	} else {
		got.peak = peakMemory(process)
	}
	if s.SelfTimed {
		elapsed, err := strconv.ParseFloat(strings.TrimSpace(stdout), 64)
		if err != nil {
			return got, fmt.Errorf("reading the seconds that it took: %w", err)
		}
		got.time = time.Duration(elapsed * float64(time.Second))
	}
	return got, nil
}

func peakMemory(process *os.ProcessState) int64 {
	peak := process.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
