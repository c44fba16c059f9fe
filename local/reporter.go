package local

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"strings"
	"sync"

	"unskew/internal/hadoop/java"
)

// The bytes of standard error that are kept: of one line, and of its end.
const (
	maxStderrLine = 8 << 10
	maxStderrTail = 4 << 10
)

// A report is what the processes of an attempt have said on standard error.
type report struct {
	mu       sync.Mutex
	counters Counters
	status   string
	tail     []byte
}

// readStderr follows the protocol of PipeMapRed.MRErrorThread. The reports of a
// process that is not heeded are dropped.
func (a *attempt) readStderr(stderr io.Reader, heeded bool) error {
	scanner := bufio.NewScanner(stderr)
	scanner.Split(scanShortLines())
	for scanner.Scan() {
		if err := a.hear(scanner.Bytes(), heeded); err != nil {
			return err
		}
	}
	return scanner.Err()
}

// scanShortLines splits at CR and LF, drops empty lines and cuts long ones short.
func scanShortLines() bufio.SplitFunc {
	var line []byte
	return func(data []byte, atEOF bool) (advance int, token []byte, err error) {
		for advance < len(data) {
			piece := data[advance:]
			end := bytes.IndexAny(piece, "\r\n")
			advance = len(data)
			if end >= 0 {
				advance, piece = advance-len(piece)+end+1, piece[:end]
			}
			line = append(line, piece[:min(len(piece), maxStderrLine-len(line))]...)
			if end >= 0 && len(line) > 0 {
				token, line = line, line[:0]
				return advance, token, nil
			}
		}
		if atEOF && len(line) > 0 {
			token, line = line, nil
		}
		return advance, token, nil
	}
}

func (a *attempt) hear(line []byte, heeded bool) error {
	r := &a.report
	r.mu.Lock()
	defer r.mu.Unlock()
	command, isReport := bytes.CutPrefix(line, []byte(a.reporterPrefix))
	if !isReport {
		if len(r.tail) > 2*maxStderrTail {
			r.tail = append(r.tail[:0], r.tail[len(r.tail)-maxStderrTail-1:]...)
		}
		r.tail = append(append(r.tail, line...), '\n')
		if a.verbose {
			a.logf("%s: %s", a.id, line)
		}
		return nil
	}
	if !heeded {
		return nil
	}
	kind, text, _ := strings.Cut(string(java.Recode(command)), ":")
	text = java.Trim(text)
	if kind == "status" {
		r.status = truncate(text, a.statusSize)
		return nil
	}
	if fields := strings.Split(strings.TrimRight(text, ","), ","); kind == "counter" && len(fields) == 3 {
		if amount, err := strconv.ParseInt(fields[2], 10, 64); err == nil {
			r.counters.add(shorten(fields[0], a.limits.groupSize), shorten(fields[1], a.limits.nameSize), amount)
			return asFailure(a.limits.check(r.counters))
		}
	}
	a.malformed.Do(func() {
		a.logf("%s: ignoring %q and any like it; write %scounter:GROUP,NAME,AMOUNT", a.id, line, a.reporterPrefix)
	})
	return nil
}

// stderr returns the last lines, whole unless one alone is too long.
func (r *report) stderr() string {
	tail := bytes.TrimSuffix(r.tail, []byte("\n"))
	if len(tail) > maxStderrTail {
		tail = tail[len(tail)-maxStderrTail:]
		tail = tail[bytes.IndexByte(tail, '\n')+1:]
	}
	return string(tail)
}
