//go:build !purego

package decimal

import "unskew/internal/value/scan"

// parseVectors is parsePlain for four numbers at a time, and about five times as
// fast. It stops before any four of which one is not plain, or has more than
// eight digits before its point or more places than scale.
func parseVectors(into []int64, data []byte, fields []scan.Span, scale uint32) int {
	if !scan.Vectors || scale >= wordDigits || len(fields) == 0 {
		return 0
	}
	return parseAVX2(into, data, fields, uint64(scale), powers[scale])
}

//go:noescape
func parseAVX2(into []int64, data []byte, fields []scan.Span, scale, unit uint64) int
