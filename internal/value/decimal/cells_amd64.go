//go:build !purego

package decimal

// The loops in assembly take four rows at a time, and use the processor's flag
// for overflow. While the table is in the cache they take half the time.

func count(strip Strip, rows []uint32) {
	n := len(rows) &^ 3
	countFours(strip.Words, 8*strip.Stride, rows[:n])
	countEach(strip, rows[n:])
}

func add(strip Strip, rows []uint32, ints []int64) int {
	n := len(rows) &^ 3
	done := addFours(strip.Words, 8*strip.Stride, rows[:n], ints[:n])
	return done + addEach(strip, rows[done:], ints[done:])
}

//go:noescape
func countFours(words []uint64, step int, rows []uint32)

//go:noescape
func addFours(words []uint64, step int, rows []uint32, ints []int64) int
