package stage

import (
	"bytes"
	"io"
	"strconv"

	"unskew/internal/message"
	"unskew/internal/read/lines"
	"unskew/internal/salt"
	"unskew/internal/value/scan"
)

// A BandFile takes the numbers of one reducer's bands, which the shuffle has brought together.
type BandFile struct {
	To      io.Writer // is given lines of numbers
	Extents []Extent
	// Partials is as in the mappers' Banding, so there are no bands.
	Partials bool

	size     int64
	text     []byte
	partials lines.Block
}

// An Extent says where some of a band's numbers are in their BandFile.
type Extent struct {
	Band        int
	Count       int64
	Start, Size int64
}

// unbundle writes the bands among a block of bundles, and returns the partials.
func (f *BandFile) unbundle(block *lines.Block) (*lines.Block, error) {
	f.partials.Data, f.partials.Lines, f.text = block.Data, f.partials.Lines[:0], f.text[:0]
	for _, line := range block.Lines {
		name, rest, isBundle := cutBundle(line.In(block.Data))
		switch {
		case isBundle && name[0] == keysBundle:
			f.cutPartials(scan.Span{Start: line.End - uint32(len(rest)), End: line.End})
		case !isBundle || !f.addBand(name[1:], rest):
			return nil, &message.Fault{At: line.Start, Cause: "this line is not from a mapper of the same job", Cure: "run the commands of --dry-run as they are"}
		}
	}
	_, err := f.To.Write(f.text)
	return &f.partials, err
}

// cutBundle returns a bundle's key without its salt, and what follows its mark.
func cutBundle(line []byte) (name, rest []byte, isBundle bool) {
	salted, rest, _ := bytes.Cut(line, []byte("\t"))
	name = salt.Strip(salted, salt.Mark)
	rest, isMarked := bytes.CutPrefix(rest, []byte{bundleMark})
	return name, rest, isMarked && len(name) > 0 && len(name) < len(salted) && (name[0] == keysBundle || name[0] == bandBundle)
}

// passBundles copies a block that has nothing but bundles, which is all that a combiner
// can do for them, and reports whether it was one.
func passBundles(w io.Writer, block *lines.Block) (passed bool, err error) {
	var text []byte
	for i := range block.Lines {
		if _, _, isBundle := cutBundle(block.Line(i)); !isBundle {
			return false, nil
		}
		text = append(append(text, block.Line(i)...), '\n')
	}
	_, err = w.Write(text)
	return true, err
}

// cutPartials makes a line of each key and its partial.
func (f *BandFile) cutPartials(rest scan.Span) {
	for rest.Start < rest.End {
		text := rest.In(f.partials.Data)
		flat, after, _ := bytes.Cut(text, []byte("\t"))
		state, _, _ := bytes.Cut(after, []byte("\t"))
		end := min(rest.Start+uint32(len(flat)+1+len(state)), rest.End)
		f.partials.Lines = append(f.partials.Lines, scan.Span{Start: rest.Start, End: end})
		rest.Start = end + 1
	}
}

// addBand takes a bundle of a band, or reports that it is none.
func (f *BandFile) addBand(digits, rest []byte) bool {
	countText, numbers, _ := bytes.Cut(rest, []byte("\t"))
	band, bandErr := strconv.Atoi(string(digits))
	count, countErr := strconv.ParseInt(string(countText), 10, 64)
	if f.Partials || bandErr != nil || countErr != nil {
		return false
	}
	if len(f.Extents) == 0 || f.Extents[len(f.Extents)-1].Band != band {
		f.Extents = append(f.Extents, Extent{Band: band, Start: f.size})
	}
	extent, size := &f.Extents[len(f.Extents)-1], int64(len(numbers)+1)
	extent.Count, extent.Size, f.size = extent.Count+count, extent.Size+size, f.size+size
	f.text = append(append(f.text, numbers...), '\n')
	return true
}
