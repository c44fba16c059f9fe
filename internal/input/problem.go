package input

import (
	"fmt"
	"slices"

	"unskew/internal/files"
	"unskew/internal/lines"
)

// A problem is an error and where it was met. Its line's number is known only
// once all blocks before it have been read.
type problem struct {
	err                error
	split, block, line int // line is within the block, from 1; 0 if err is about no line
}

func newProblem(s *stream, block *lines.Block, err error) *problem {
	p := &problem{err: err, split: s.index, block: block.Index}
	if fault, ok := err.(*lines.Fault); ok { //nolint:errorlint // a wrapped one has been given its place
		p.line = 1 + lines.Breaks(block.Data[:fault.At])
	}
	return p
}

// earlier returns the problem to report. One that is about no line goes first,
// since it has stopped the counting of lines.
func earlier(a, b *problem) *problem {
	if a == nil || b != nil && slices.Compare(b.place(), a.place()) < 0 {
		return b
	}
	return a
}

func (p *problem) place() []int { return []int{min(p.line, 1), p.split, p.block, p.line} }

// verdict returns the error of a pass that has ended.
func (p *pass) verdict() error {
	first := p.fatal
	if p.tally.Bad > p.SkipBad {
		first = earlier(first, p.firstBad)
	}
	switch {
	case first == nil:
		return p.checkFields()
	case first.line == 0:
		return first.err
	case first == p.firstBad && p.SkipBad > 0:
		return fmt.Errorf("more bad records than --skip-bad %d allows; the first is %s: %w", p.SkipBad, p.locate(first), first.err)
	}
	return fmt.Errorf("%s: %w", p.locate(first), first.err)
}

// checkFields fails if a field is in none of the JSON records.
func (p *pass) checkFields() error {
	if p.FieldsFound || !p.tally.Absent.Any() {
		return nil
	}
	err := p.tally.Absent.Err(p.locate(p.firstAbsence))
	if p.Origin.File != "" {
		return fmt.Errorf("%w; if other splits have it, use unskew run --engine hadoop", err)
	}
	return err
}

// locate names a problem's file and line. A task that has not seen the start of
// the file names the offset at which it began, and the line from there.
func (p *pass) locate(at *problem) string {
	line, index := at.line, at.split
	for heights := p.started[index].heights[:at.block]; ; heights = p.started[index].heights {
		for _, height := range heights {
			line += height
		}
		split := p.splits[index]
		switch {
		case p.Origin.Start > 0:
			return fmt.Sprintf("%s, split at byte %d, line %d", p.name(split), p.Origin.Start, line)
		case split.Layout == nil || split.Start == split.Layout.Body:
			return fmt.Sprintf("%s:%d", p.name(split), p.started[index].above+line)
		case index == 0 || p.splits[index-1].File != split.File || p.splits[index-1].End != split.Start:
			return fmt.Sprintf("%s, split at byte %d, line %d", p.name(split), split.Start, line)
		}
		index--
	}
}

func (r *Reading) name(split Split) string {
	switch {
	case split.File.Path != files.Stdin:
		return split.File.Path
	case r.Origin.File != "":
		return r.Origin.File
	}
	return "stdin"
}
