// Package partition tells which reducer Hadoop's HashPartitioner gives a key.
package partition

// Hash returns the hash code of a Text, as WritableComparator.hashBytes does.
func Hash(key []byte) uint32 { return Extend(1, key) }

// Extend returns the hash of a key whose hash is h with more bytes after it.
// Java's bytes are signed.
func Extend(h uint32, more []byte) uint32 {
	for ; len(more) >= 4; more = more[4:] { // one multiplication in the chain, not four
		h = h*(31*31*31*31) + uint32(int32(int8(more[0]))*(31*31*31)+
			int32(int8(more[1]))*(31*31)+int32(int8(more[2]))*31+int32(int8(more[3])))
	}
	for _, c := range more {
		h = 31*h + uint32(int8(c))
	}
	return h
}

// Of returns the reducer for a hash.
func Of(hash uint32, reducers int) int { return int(hash & 0x7fffffff % uint32(reducers)) }

// Imbalance returns the largest load over the mean, or 1 if there is no load.
func Imbalance(loads []int64) float64 {
	var total, most int64
	for _, load := range loads {
		total, most = total+load, max(most, load)
	}
	if total == 0 {
		return 1
	}
	return float64(most) * float64(len(loads)) / float64(total)
}

// MaxReducers is the most that a job may have.
const MaxReducers = 100_000
