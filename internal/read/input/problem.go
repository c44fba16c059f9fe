package input

import (
	"fmt"
	"slices"

	"unskew/internal/message"
	"unskew/internal/storage/files"
)

// A problem is an error and where it was met. Its row's number is known only
// once all blocks before it have been read.
type problem struct {
	err               error
	split, block, row int // row is within the block, from 1; 0 if err is about no row
}

func newProblem(s *stream, b block, err error) *problem {
	p := &problem{err: err, split: s.index}
	p.block, _ = b.extent()
	if fault, ok := err.(*message.Fault); ok { //nolint:errorlint // a wrapped one has been given its place
		p.row = 1 + b.rowsBefore(fault.At)
	}
	return p
}

// earlier returns the problem to report. One that is about no row goes first,
// since it has stopped the counting of rows.
func earlier(a, b *problem) *problem {
	if a == nil || b != nil && slices.Compare(b.place(), a.place()) < 0 {
		return b
	}
	return a
}

func (p *problem) place() []int { return []int{min(p.row, 1), p.split, p.block, p.row} }

// verdict returns the error of a pass that has ended.
func (p *pass) verdict() error {
	first := p.fatal
	if p.tally.Bad > p.skipBad() {
		first = earlier(first, p.firstBad)
	}
	switch {
	case first == nil:
		return p.checkFields()
	case first.row == 0:
		return first.err
	case first == p.firstBad && p.skipBad() > 0:
		return fmt.Errorf("more bad records than --skip-bad %d allows; the first is %s: %w", p.skipBad(), p.locate(first), first.err)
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

// rowUnit is that of a format in which every split knows how many rows come before it.
const rowUnit = "row"

// locate names a problem's file and row. A task that has not seen the start of
// the file names the offset at which it began, and the row from there.
func (p *pass) locate(at *problem) string {
	row, index := at.row, at.split
	for heights := p.started[index].heights[:at.block]; ; heights = p.started[index].heights {
		for _, height := range heights {
			row += height
		}
		split, stream := p.splits[index], p.started[index]
		followsLast := index > 0 && p.splits[index-1].File == split.File && p.splits[index-1].End == split.Start
		switch {
		case stream.unit == rowUnit:
			return fmt.Sprintf("%s, row %d", p.name(split), stream.above+row)
		case p.Origin.Start == 0 && split.startsFile():
			return fmt.Sprintf("%s:%d", p.name(split), stream.above+row)
		case p.Origin.Start > 0 || !followsLast:
			return fmt.Sprintf("%s, split at byte %d, %s %d", p.name(split), p.Origin.Start+split.Start, stream.unit, row)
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
