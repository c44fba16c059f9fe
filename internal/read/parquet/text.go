package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"unskew/internal/value/decimal"
)

// signedOf reads an INT32 or an INT64.
func signedOf(value []byte) int64 {
	if len(value) == 4 {
		return int64(int32(binary.LittleEndian.Uint32(value)))
	}
	return int64(binary.LittleEndian.Uint64(value))
}

func appendUnsigned(dst, value []byte) []byte {
	if len(value) == 4 {
		return decimal.AppendWhole(dst, uint64(binary.LittleEndian.Uint32(value)))
	}
	return decimal.AppendWhole(dst, binary.LittleEndian.Uint64(value))
}

// wholeDecimal writes an INT32 or an INT64 with scale digits after its point.
func wholeDecimal(scale int, mark byte) func(dst, value []byte) []byte {
	return func(dst, value []byte) []byte { return appendScaled(dst, signedOf(value), scale, mark) }
}

func appendScaled(dst []byte, whole int64, scale int, mark byte) []byte {
	if whole < 0 {
		dst, whole = append(dst, '-'), -whole
	}
	return placeMark(decimal.AppendWhole(dst, uint64(whole)), len(dst), scale, mark)
}

// binaryDecimal is wholeDecimal for big-endian numbers of any size.
func binaryDecimal(scale int, mark byte) func(dst, value []byte) []byte {
	return func(dst, value []byte) []byte {
		if whole, fits := bigEndianOf(value); fits {
			return appendScaled(dst, whole, scale, mark)
		}
		var whole big.Int
		whole.SetBytes(value)
		if int8(value[0]) < 0 {
			dst = append(dst, '-')
			whole.Sub(new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))), &whole)
		}
		return placeMark(whole.Append(dst, 10), len(dst), scale, mark)
	}
}

// bigEndianOf reads a number in two's complement, if it fits.
func bigEndianOf(value []byte) (whole int64, fits bool) {
	if len(value) > 0 {
		whole = int64(int8(value[0])) >> 7
	}
	for _, c := range value {
		if whole<<8>>8 != whole {
			return 0, false
		}
		whole = whole<<8 | int64(c)
	}
	return whole, true
}

// placeMark makes a fraction of the last scale digits of those from start on.
func placeMark(text []byte, start, scale int, mark byte) []byte {
	if scale == 0 {
		return text
	}
	for len(text)-start <= scale {
		text = slices.Insert(text, start, '0')
	}
	return slices.Insert(text, len(text)-scale, mark)
}

// float writes the shortest decimal that reads back as a float of 2, 4 or 8 bytes.
func float(mark byte) func(dst, value []byte) []byte {
	return func(dst, value []byte) []byte {
		x, bits := floatOf(value)
		switch {
		case x == 0: // -0 equals it, so they are one key
			return append(dst, '0')
		case math.IsInf(x, 1):
			return append(dst, "Infinity"...)
		case math.IsInf(x, -1):
			return append(dst, "-Infinity"...)
		}
		text := strconv.AppendFloat(dst, x, 'f', -1, bits)
		if point := bytes.IndexByte(text[len(dst):], '.'); point >= 0 {
			text[len(dst)+point] = mark
		}
		return text
	}
}

// floatOf reads a float. One of 16 bits is widened to 32, as other readers do.
func floatOf(value []byte) (x float64, bits int) {
	switch len(value) {
	case 8:
		return math.Float64frombits(binary.LittleEndian.Uint64(value)), 64
	case 4:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(value))), 32
	}
	const sign, infinity, shift = 0x8000, 0x7c00, 13
	half := uint32(binary.LittleEndian.Uint16(value))
	single := half&sign<<16 | half&^sign<<shift
	if half&infinity == infinity {
		single |= math.Float32bits(float32(math.Inf(1)))
	}
	return float64(math.Float32frombits(single) * 0x1p112), 32 // the exponents' biases differ by 112
}

func appendUUID(dst, value []byte) []byte {
	return fmt.Appendf(dst, "%x-%x-%x-%x-%x", value[:4], value[4:6], value[6:8], value[8:10], value[10:])
}
