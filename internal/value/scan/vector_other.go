//go:build !amd64 || purego

package scan

func match(dst []uint64, data []byte, a, b byte)  { matchSWAR(dst, data, a, b) }
func below(dst []uint64, data []byte, limit byte) { belowSWAR(dst, data, limit) }

func positions(dst []uint32, mask []uint64, base uint32) int {
	return positionsSWAR(dst, mask, base)
}
