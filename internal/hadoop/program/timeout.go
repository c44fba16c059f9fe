package program

import (
	"context"
	"sync/atomic"
	"time"
)

// TimeoutProperty holds the milliseconds for which a task may make no progress, or 0 for no limit.
const TimeoutProperty = "mapreduce.task.timeout"

// OnSilence calls fail if progress stays the same for timeout before ctx ends. With a timeout of 0 it never does.
func OnSilence(ctx context.Context, timeout time.Duration, progress *atomic.Int64, fail func()) {
	if timeout <= 0 {
		return
	}
	go func() {
		const looks = 4
		for quiet := 0; quiet < looks; quiet++ {
			seen := progress.Load()
			select {
			case <-ctx.Done():
				return
			case <-time.After(timeout / looks):
			}
			if progress.Load() != seen {
				quiet = -1
			}
		}
		fail()
	}()
}
