// Package progress shows one line on a terminal while long work goes on.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

// A Line appears on standard error after a second, if that is a terminal. A nil
// Line shows nothing.
type Line struct {
	mu       sync.Mutex
	describe func() string
	shown    bool
	timer    *time.Timer
}

// Start returns a Line that shows nothing until it is given a text.
func Start() *Line {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	l := &Line{}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.timer = time.AfterFunc(time.Second, l.draw)
	return l
}

func (l *Line) draw() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer == nil {
		return
	}
	l.timer.Reset(200 * time.Millisecond)
	if l.describe != nil {
		text := []rune(l.describe())
		if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 1 {
			text = text[:min(len(text), width-1)]
		}
		fmt.Fprintf(os.Stderr, "\r%s\x1b[K", string(text))
		l.shown = true
	}
}

// Show makes describe the source of the line's text; nil hides the line.
func (l *Line) Show(describe func() string) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.describe = describe
	if describe == nil {
		l.erase()
	}
}

func (l *Line) erase() {
	if l.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		l.shown = false
	}
}

// ShowBytes shows how many of total bytes are done; total is negative if unknown.
func (l *Line) ShowBytes(verb string, total int64) (done *atomic.Int64) {
	done, start := new(atomic.Int64), time.Now()
	l.Show(func() string {
		mib := float64(done.Load()) / (1 << 20)
		text := fmt.Sprintf("%s %.0f MiB", verb, mib)
		if total > 0 {
			text += fmt.Sprintf(" of %d (%d %%)", total>>20, min(100*done.Load()/total, 100))
		}
		return text + fmt.Sprintf(" at %.0f MiB/s", mib/time.Since(start).Seconds())
	})
	return done
}

// Before returns a writer that removes the line before it writes to w, which
// may lead to the same terminal.
func (l *Line) Before(w io.Writer) io.Writer { return stopper{l, w} }

type stopper struct {
	line *Line
	w    io.Writer
}

func (s stopper) Write(p []byte) (int, error) {
	s.line.Stop()
	return s.w.Write(p)
}

// Above returns a writer of whole lines to w, after which the line comes back.
func (l *Line) Above(w io.Writer) io.Writer {
	if l == nil {
		return w
	}
	return eraser{l, w}
}

type eraser struct {
	line *Line
	w    io.Writer
}

func (e eraser) Write(p []byte) (int, error) {
	e.line.mu.Lock()
	defer e.line.mu.Unlock()
	e.line.erase()
	return e.w.Write(p)
}

// Stop removes the line for good.
func (l *Line) Stop() {
	if l == nil {
		return
	}
	l.Show(nil)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.timer = nil
}
