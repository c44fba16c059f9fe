package sets

import (
	"encoding/binary"
	"fmt"
	"slices"

	"unskew/internal/memory"
	"unskew/internal/memory/spill"
	"unskew/internal/value/multiset"
	"unskew/internal/value/scan"
)

const (
	// mostInRow is how many bytes of a set stay in its row. More are worth a read of their own.
	mostInRow = 4 << 10
	// lotBytes is the size at which segments go on in another lot, which is what is read at a time.
	lotBytes = 32 << 10
)

// A Store keeps the segments of large sets for one thread: in memory, and past its
// budget in a spill file. Merging runs then moves only their places. Close frees it.
type Store struct {
	number int // among the Stores of a Reader
	budget int
	arena  []byte // off the heap
	file   *spill.File
	lot    multiset.Packed
	spare  multiset.PackedColumn
}

// A place is where a lot of segments is kept. Offsets in the file follow the budget.
type place struct{ store, offset, size uint64 }

func (p place) append(dst []byte) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(binary.AppendUvarint(dst, p.store), p.offset), p.size)
}

func placeOf(text []byte) (p place) {
	for _, field := range [...]*uint64{&p.store, &p.offset, &p.size} {
		n, size := binary.Uvarint(text)
		*field, text = n, text[size:]
	}
	return p
}

// NewStore returns the Store with that index among a Reader's.
func NewStore(number int, budget int64) *Store {
	return &Store{number: number, budget: int(min(budget, 1<<40))}
}

// Close frees all that s holds.
func (s *Store) Close() {
	if s.arena != nil {
		memory.Free(s.arena)
	}
	if s.file != nil {
		s.file.Close()
	}
	s.arena, s.file = nil, nil
}

// Lighten takes the segments of the large sets in a column, and leaves their places.
func (s *Store) Lighten(column *multiset.PackedColumn) (err error) {
	if !hasLarge(column) {
		return nil
	}
	light := &s.spare
	light.Reset()
	for i := 0; i < len(column.Ends) && err == nil; i++ {
		light.Data, err = s.AppendLight(light.Data, column.At(i))
		light.EndSet()
	}
	column.Data, column.Ends = scan.Padded(append(column.Data[:0], light.Data...)), append(column.Ends[:0], light.Ends...)
	return err
}

func hasLarge(column *multiset.PackedColumn) bool {
	for i := range column.Ends {
		if len(column.At(i)) > mostInRow {
			return true
		}
	}
	return false
}

// AppendLight appends a set, with places instead of all but a few of its segments.
func (s *Store) AppendLight(dst, set multiset.Packed) (_ multiset.Packed, err error) {
	if len(set) <= mostInRow {
		return scan.Padded(append(dst, set...)), nil
	}
	s.lot = s.lot[:0]
	for segment := range set.Segments() {
		if segment.Place() != nil {
			dst = append(dst, segment.Packed...)
			continue
		}
		s.lot = append(s.lot, segment.Packed...)
		if len(s.lot) < lotBytes {
			continue
		}
		if dst, err = s.keepLot(dst); err != nil {
			return dst, err
		}
	}
	if len(s.lot) > mostInRow/2 {
		return s.keepLot(dst)
	}
	return scan.Padded(append(dst, s.lot...)), nil
}

// keepLot stores s.lot, and appends its place.
func (s *Store) keepLot(dst multiset.Packed) (multiset.Packed, error) {
	offset, err := s.write(s.lot)
	var room [3 * binary.MaxVarintLen64]byte
	dst = multiset.AppendAway(dst, s.lot.Size(), place{uint64(s.number), uint64(offset), uint64(len(s.lot))}.append(room[:0]))
	s.lot = s.lot[:0]
	return dst, err
}

func (s *Store) write(lot []byte) (offset int64, err error) {
	if s.arena == nil {
		if s.arena, err = memory.Alloc(s.budget + scan.Slack); err != nil {
			return 0, err
		}
		s.arena = s.arena[:0]
	}
	if start := len(s.arena); start+len(lot) <= s.budget {
		s.arena = append(s.arena, lot...)
		return int64(start), nil
	}
	if s.file == nil {
		if s.file, err = spill.Create(); err != nil {
			return 0, err
		}
	}
	offset = int64(s.budget) + s.file.Size()
	_, err = s.file.Write(lot)
	return offset, err
}

// read returns the lot at a place, which it puts in buffer if it is not in memory.
// Several goroutines may call it at once.
func (s *Store) read(at place, buffer *[]byte) (multiset.Packed, error) {
	if at.offset < uint64(s.budget) {
		return s.arena[at.offset:][:at.size], nil
	}
	*buffer = slices.Grow((*buffer)[:0], int(at.size)+scan.Slack)[:at.size]
	if _, err := s.file.ReadAt(*buffer, int64(at.offset)-int64(s.budget)); err != nil {
		return nil, fmt.Errorf("cannot read a spill file back: %w", err)
	}
	return *buffer, nil
}
