package clock

import (
	"strings"

	"unskew/internal/value/scan"
)

// A stencil reads the times of a pattern whose parts are all numbers at fixed places, such as
// %d/%m/%Y %H:%M, in a fifth of the library's time. It leaves any text in doubt to the library.
type stencil struct {
	size     uint32
	shapes   []shape // of each word; the last ends with the text
	hasClock bool

	year, month, day, hour, minute uint32 // where each starts
}

// newStencil returns nil for a pattern of any other kind.
func newStencil(pattern string) *stencil {
	pattern = strings.NewReplacer("%F", "%Y-%m-%d", "%T", "%H:%M:%S", "%R", "%H:%M").Replace(pattern)
	ranges := map[byte][2]string{'Y': {"0000", "9999"}, 'm': {"00", "19"}, 'd': {"00", "39"}, 'H': {"00", "29"}, 'M': {"00", "59"}, 'S': {"00", "59"}}
	places := map[byte]uint32{}
	var least, greatest string
	for i := 0; i < len(pattern); i++ {
		bounds := [2]string{pattern[i : i+1], pattern[i : i+1]}
		if pattern[i] == '%' && i+1 < len(pattern) {
			i++
			places[pattern[i]], bounds = uint32(len(least)), ranges[pattern[i]]
			delete(ranges, pattern[i])
			if bounds[0] == "" {
				return nil
			}
		}
		least, greatest = least+bounds[0], greatest+bounds[1]
	}
	lacks := func(part byte) bool { return ranges[part][0] != "" }
	if lacks('Y') || lacks('m') || lacks('d') || lacks('H') != lacks('M') || strings.HasSuffix(pattern, "%") {
		return nil
	}
	s := &stencil{size: uint32(len(least)), hasClock: !lacks('H')}
	s.year, s.month, s.day, s.hour, s.minute = places['Y'], places['m'], places['d'], places['H'], places['M']
	for start := uint32(0); start < s.size; start += 8 {
		at := min(start, s.size-8)
		s.shapes = append(s.shapes, shapeOf(least[at:at+8], greatest[at:at+8]))
	}
	return s
}

func (s *stencil) read(text scan.Text, field scan.Span) (t Time, ok bool) {
	if s == nil || field.End-field.Start != s.size {
		return t, false
	}
	var misfits uint64
	for i, shape := range s.shapes {
		misfits |= shape.misfits(text.Word(field.Start + min(8*uint32(i), s.size-8)))
	}
	pair := func(at uint32) uint64 { return text.Word(field.Start+at) & 0xffff }
	t.month = monthShape.least | pair(s.year) | pair(s.year+2)<<16 | pair(s.month)<<40
	t.rest = dayShape.least | pair(s.day)
	if s.hasClock {
		t.rest |= pair(s.hour)<<24 | pair(s.minute)<<48
	}
	return t, misfits == 0 && t.isSure()
}
