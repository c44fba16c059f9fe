package keysort

import "math/bits"

// radixSort orders entries by rank, a number with a few more bits than it takes
// to count them, so that few share one unless their words are alike.
func radixSort(entries, spare []Entry, differ uint64) {
	radixLog := uint(min((bits.Len(uint(len(entries)))+6)/2, maxRadixLog))
	var weights [8][256]uint32
	shift := renumber(&weights, entries, differ, 2*radixLog)

	const radix = 1 << maxRadixLog
	var low, high [radix]uint32
	digit := uint32(1)<<radixLog - 1
	for i := range entries {
		w := entries[i].word
		rank := (weights[0][byte(w)] + weights[1][byte(w>>8)] + weights[2][byte(w>>16)] + weights[3][byte(w>>24)] +
			weights[4][byte(w>>32)] + weights[5][byte(w>>40)] + weights[6][byte(w>>48)] + weights[7][w>>56]) >> (shift & 31)
		entries[i].rank = rank
		low[rank&digit%radix]++
		high[rank>>(radixLog&31)%radix]++
	}
	var lows, highs uint32
	for d := range digit + 1 {
		low[d], lows = lows, lows+low[d]
		high[d], highs = highs, highs+high[d]
	}
	for _, entry := range entries {
		at := &low[entry.rank&digit%radix]
		spare[*at] = entry
		*at++
	}
	for _, entry := range spare {
		at := &high[entry.rank>>(radixLog&31)%radix]
		entries[*at] = entry
		*at++
	}
}

// renumber gives the byte values at each place in a word weights whose sum,
// shifted right by the result, keeps the words' order and fits rankLog bits.
func renumber(weights *[8][256]uint32, entries []Entry, differ uint64, rankLog uint) (shift uint) {
	var seen [8][256]bool
	for i := range entries {
		w := entries[i].word
		seen[0][byte(w)], seen[1][byte(w>>8)], seen[2][byte(w>>16)], seen[3][byte(w>>24)] = true, true, true, true
		seen[4][byte(w>>32)], seen[5][byte(w>>40)], seen[6][byte(w>>48)], seen[7][w>>56] = true, true, true, true
	}
	var values [8][256]byte
	var counts [8]uint32
	last, span := 8, uint32(1)
	for place := 7; place >= 0 && span < 1<<rankLog; place-- {
		// The values that occur are among those that differ in these bits alone.
		free := byte(differ >> (8 * place))
		fixed := byte(entries[0].word>>(8*place)) &^ free
		for part := byte(0); ; part = (part - free) & free {
			if seen[place][fixed|part] {
				values[place][counts[place]] = fixed | part
				counts[place]++
			}
			if part == free {
				break
			}
		}
		last, span = place, span*counts[place]
	}
	for place, weight := last, uint32(1); place < 8; place++ {
		for number, value := range values[place][:counts[place]] {
			weights[place][value] = uint32(number) * weight
		}
		weight *= counts[place]
	}
	return uint(max(bits.Len32(span-1)-int(rankLog), 0))
}
