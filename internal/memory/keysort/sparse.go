package keysort

// Keys of several columns, times and padded numbers vary in only a few of their
// bytes. Seven bytes at a time, id042|id007|id0000012345 takes three rounds to
// sort, but the bytes that vary fit in one word.
const (
	sparseWindow = 24   // how far to look for them
	sparseFrom   = 1024 // fewer entries do not repay the look
	// A sample of this many keys says whether the others are worth a look.
	sparseSample = 64
	// Words are sparse if that lets them reach at least this far.
	sparseReach = 12
)

// loadSparse makes each word of the next eight bytes that vary, if those lie far
// apart, and returns the bits in which words differ.
func (s *Sorter) loadSparse(words, entries []Entry, depth uint32) (differ uint64, sparse bool) {
	if len(entries) < sparseFrom {
		return 0, false
	}
	_, sparse = s.varyingPlaces(entries, depth, len(entries)/sparseSample)
	if !sparse {
		return 0, false
	}
	at, sparse := s.varyingPlaces(entries, depth, 1)
	if !sparse {
		return 0, false
	}
	text, some, all := s.text, uint64(0), ^uint64(0)
	for i, entry := range entries {
		start := s.keys[entry.ID()].Start + depth
		word := uint64(text.Byte(start+at[0]))<<56 | uint64(text.Byte(start+at[1]))<<48 |
			uint64(text.Byte(start+at[2]))<<40 | uint64(text.Byte(start+at[3]))<<32 |
			uint64(text.Byte(start+at[4]))<<24 | uint64(text.Byte(start+at[5]))<<16 |
			uint64(text.Byte(start+at[6]))<<8 | uint64(text.Byte(start+at[7]))
		words[i] = Entry(word)
		some, all = some|word, all&word
	}
	return some ^ all, true
}

// varyingPlaces returns the first eight places at which every so many keys differ,
// among those that all of them have. If there are fewer, the last is repeated.
func (s *Sorter) varyingPlaces(entries []Entry, depth uint32, step int) (places [8]uint32, sparse bool) {
	text, first := s.text, s.keys[entries[0].ID()].Start+depth
	a, b, c := text.Word(first), text.Word(first+8), text.Word(first+16)
	var differ [sparseWindow / 8]uint64
	shortest := uint32(sparseWindow)
	for i := 0; i < len(entries); i += step {
		key := s.keys[entries[i].ID()]
		start := key.Start + depth
		shortest = min(shortest, key.End-start)
		differ[0] |= text.Word(start) ^ a
		differ[1] |= text.Word(start+8) ^ b
		differ[2] |= text.Word(start+16) ^ c
	}
	found := 0
	for place := uint32(0); place < shortest && found < len(places); place++ {
		if byte(differ[place/8]>>(8*(place%8))) != 0 {
			for rest := found; rest < len(places); rest++ {
				places[rest] = place
			}
			found++
		}
	}
	return places, places[len(places)-1] >= sparseReach
}
