package wrap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"sync"
	"syscall"

	"unskew/internal/message"
	"unskew/internal/read/lines"
	"unskew/internal/value/key"
)

// Reduce gives a reducer the sorted lines of Map without their salts, and copies
// what it prints to w. It returns how many records there were.
//
// It fails if the reducer prints nothing under a key of which it has only a
// share, since filtering or renaming shares gives a wrong result.
func Reduce(ctx context.Context, reducer []string, stdin io.Reader, w io.Writer) (records int64, err error) {
	childStdin, feed, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	r := &reduction{unanswered: map[string]bool{}}
	fed := make(chan error, 1)
	go func() {
		defer feed.Close()
		fed <- lines.Each(stdin, lines.Options{}, func(block *lines.Block) error {
			// A reducer may stop reading. Its exit code and the keys it left decide.
			if _, err := feed.Write(r.desalt(block)); !errors.Is(err, syscall.EPIPE) {
				return err
			}
			return nil
		})
	}()
	err = run(ctx, reducer, childStdin, func(block *lines.Block) error {
		r.answer(block)
		_, err := w.Write(block.Data)
		return err
	})
	if err != nil {
		return 0, err
	}
	select {
	case err = <-fed:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		return 0, err
	}
	r.endKey()
	if len(r.unanswered) > 0 {
		return 0, fmt.Errorf("the reducer printed nothing under the key %s, which was split over several reducers, "+
			"so it is filtering or renaming partial results; have it print every key as it came, and move that step to --merge",
			message.Quote([]byte(slices.Min(slices.Collect(maps.Keys(r.unanswered))))))
	}
	return r.records, nil
}

type reduction struct {
	text    []byte
	records int64

	// The current key, as it travels and as the reducer sees it.
	flat, plain           []byte
	split, given, watched bool

	mu         sync.Mutex
	unanswered map[string]bool // keys that the reducer was given, and has yet to print
}

// desalt returns a block's records as the mapper wrote them.
func (r *reduction) desalt(block *lines.Block) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.text = r.text[:0]
	for _, span := range block.Lines {
		line := span.In(block.Data)
		end := 0
		for end < len(line) && line[end] > key.Separator && line[end] != '\t' {
			end++
		}
		flat, rest := line[:end], line[end:]
		if !bytes.Equal(flat, r.flat) {
			r.endKey()
			r.flat, r.plain = append(r.flat[:0], flat...), key.Restore(r.plain[:0], flat)
		}
		if len(rest) > 0 && rest[0] != '\t' {
			r.split = true
			if rest[0] == key.Reserved {
				continue
			}
			rest = rest[max(bytes.IndexByte(rest, '\t'), 0):]
		}
		r.text = append(append(append(r.text, r.plain...), rest...), '\n')
		r.given, r.records = true, r.records+1
	}
	// The reducer may print this key before a later block shows that it is split.
	r.watch()
	return r.text
}

func (r *reduction) watch() {
	if r.given && !r.watched {
		r.unanswered[string(r.plain)], r.watched = true, true
	}
}

func (r *reduction) endKey() {
	if r.split {
		r.watch()
	} else if r.watched {
		delete(r.unanswered, string(r.plain))
	}
	r.split, r.given, r.watched = false, false, false
}

// answer notes the keys that the reducer has printed.
func (r *reduction) answer(block *lines.Block) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, line := range block.Lines {
		printed, _, _ := bytes.Cut(line.In(block.Data), []byte{'\t'})
		delete(r.unanswered, string(printed))
	}
}
