package join

import (
	"io"
	"slices"
	"sync"

	"unskew/internal/join/match"
	"unskew/internal/value/scan"
)

// Printing returns a Sink that writes the rows to w and, if asked, first their format's header.
func (j *Join) Printing(w io.Writer, threads int, header bool) *Sink {
	out := &sharedWriter{w: w}
	if header {
		out.header = j.style.Header
	}
	return j.newSink(threads, func(int) writer { return &printer{Join: j, out: out} })
}

// A sharedWriter holds its header back, so that a join that fails early prints nothing.
type sharedWriter struct {
	mu     sync.Mutex
	w      io.Writer
	header []byte
}

func (s *sharedWriter) write(rows []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.header != nil {
		rows, s.header = slices.Concat(s.header, rows), nil
	}
	if len(rows) == 0 {
		return nil
	}
	_, err := s.w.Write(rows)
	return err
}

// writeSize is small enough for the text to be still in the cache when it is written.
const writeSize = 128 << 10

type printer struct {
	*Join
	out  *sharedWriter
	text []byte

	// A row is glue, a piece, glue, and so on, and ends in glue. Glue is what
	// stands between columns, and all that stands for an absent side.
	sources []source
	glues   []scan.Span
	glue    []byte
}

func (p *printer) write(rows match.Joined) error {
	p.arrange(rows)
	for first := 0; first < rows.Len(); {
		end, size := take(p.sources, first, rows.Len())
		size += (end - first) * len(p.glue)
		p.text = scan.Room(p.text, size)
		p.copyRows(scan.TextAfter(p.text), first, end)
		p.text, first = p.text[:len(p.text)+size], end
		if len(p.text) < writeSize {
			continue
		}
		if err := p.flush(); err != nil {
			return err
		}
	}
	return nil
}

// arrange sets the sources and glues of some rows.
func (p *printer) arrange(rows match.Joined) {
	p.sources, p.glues, p.glue = p.sources[:0], p.glues[:0], p.glue[:0]
	start := 0
	endGlue := func() {
		p.glues, start = append(p.glues, scan.Span{Start: uint32(start), End: uint32(len(p.glue))}), len(p.glue)
	}
	for _, part := range p.parts {
		if from := part.in(rows); from.spans != nil {
			p.glue, p.sources = append(p.glue, p.style.Before(part.first)...), append(p.sources, from)
			endGlue()
			continue
		}
		for column := part.first; column <= part.last; column++ {
			p.glue = append(append(p.glue, p.style.Before(column)...), p.style.Missing()...)
		}
	}
	p.glue = scan.Padded(append(p.glue, p.style.End()...))
	endGlue()
}

func (p *printer) copyRows(to scan.Text, first, end int) {
	glue, at := scan.TextOf(p.glue), uint32(0)
	lead, glues := p.glues[0], p.glues[1:][:len(p.sources)]
	for row := first; row < end; row++ {
		if lead.End > 0 {
			at = glue.CopyTo(to, at, lead)
		}
		for i := range p.sources {
			at = p.sources[i].text.CopyTo(to, at, p.sources[i].spans[row])
			at = glue.CopyTo(to, at, glues[i])
		}
	}
}

func (p *printer) flush() error {
	rows := p.text
	p.text = p.text[:0]
	return p.out.write(rows)
}
