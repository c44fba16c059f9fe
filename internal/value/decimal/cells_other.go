//go:build !amd64 || purego

package decimal

func count(strip Strip, rows []uint32) { countEach(strip, rows) }

func add(strip Strip, rows []uint32, ints []int64) int { return addEach(strip, rows, ints) }
