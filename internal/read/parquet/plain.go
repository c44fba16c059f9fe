package parquet

import (
	"encoding/binary"

	"unskew/internal/value/key"
	"unskew/internal/value/scan"
)

// A speller writes plain values as text. It keeps its memory.
type speller struct {
	mask scan.Mask
}

// spell appends the text of a value to data for each span, and sets that span. It
// returns the values that are left, and whether a text may hold a control character.
// It overwrites the lengths between the values.
func (s *speller) spell(t *valueType, data []byte, spans []scan.Span, values []byte) (_, rest []byte, controls bool, err error) {
	size, err := locate(spans, values, t.width)
	if err != nil {
		return data, nil, false, err
	}
	if t.text != nil {
		for i, value := range spans {
			start := len(data)
			data = t.text(data, value.In(values))
			spans[i] = scan.Span{Start: uint32(start), End: uint32(len(data))}
		}
		return scan.Padded(data), values[size:], false, nil
	}
	if shift := uint32(len(data)); shift > 0 {
		for i, value := range spans {
			spans[i] = scan.Span{Start: value.Start + shift, End: value.End + shift}
		}
	}
	return append(scan.Room(data, size), values[:size]...), values[size:], s.hasControls(values[:size]), nil
}

func (s *speller) hasControls(text []byte) bool {
	s.mask = s.mask.Below(text, key.Limit)
	var found uint64
	for _, word := range s.mask {
		found |= word
	}
	return found != 0
}

// locate finds a plain value for each span, and returns how many bytes they take.
func locate(spans []scan.Span, values []byte, width int) (size int, err error) {
	if width == 0 {
		return locateSized(spans, values)
	}
	if len(spans) > len(values)/width {
		return 0, errShortPage
	}
	for i := range spans {
		spans[i] = scan.Span{Start: uint32(i * width), End: uint32((i + 1) * width)}
	}
	return len(spans) * width, nil
}

// spaces take the place of a length that has been read.
const spaces = 0x20202020

// locateAlike does the work of locateSized as long as values have the length of the first,
// as IDs do. It is three times as fast, since no value's place waits for the last one's length.
func locateAlike(spans []scan.Span, values []byte) (done, size int) {
	if len(values) < lengthSize {
		return 0, 0
	}
	length := binary.LittleEndian.Uint32(values)
	step := lengthSize + int(length)
	spans = spans[:min(len(spans), len(values)/step)]
	for i := range spans {
		prefix := (*[lengthSize]byte)(values[size : size+lengthSize : size+lengthSize])
		if binary.LittleEndian.Uint32(prefix[:]) != length {
			return i, size
		}
		binary.LittleEndian.PutUint32(prefix[:], spaces)
		spans[i] = scan.Span{Start: uint32(size + lengthSize), End: uint32(size + step)}
		size += step
	}
	return len(spans), size
}

// locateSized is locate for values that have their lengths before them. It turns those
// into spaces, so that one search of all the bytes finds the controls in the values.
func locateSized(spans []scan.Span, values []byte) (size int, err error) {
	done, size := locateAlike(spans, values)
	spans = spans[done:]
	for i := range spans {
		start := size + lengthSize
		if start > len(values) {
			return 0, errShortPage
		}
		length := values[size:start]
		size = start + int(binary.LittleEndian.Uint32(length))
		binary.LittleEndian.PutUint32(length, spaces)
		spans[i] = scan.Span{Start: uint32(start), End: uint32(size)}
	}
	if size > len(values) {
		return 0, errShortPage
	}
	return size, nil
}
