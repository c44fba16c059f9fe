package decimal

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"strconv"
)

// Append writes n with no exponent and no zeros at the end of its fraction. A
// missing number writes nothing.
func (n *Number) Append(dst []byte) []byte {
	if !n.present {
		return dst
	}
	if n.hi == 0 && n.lo < 10 && n.scale == 0 && n.wide == nil {
		return append(dst, '0'+byte(n.lo))
	}
	negative, hi, lo := n.magnitude()
	if negative {
		dst = append(dst, '-')
	}
	start := len(dst)
	switch {
	case n.wide != nil:
		if dst = n.wide.Append(dst, 10); n.wide.Sign() < 0 {
			start++
		}
	case hi == 0:
		dst = strconv.AppendUint(dst, lo, 10)
	default:
		upper, lower := bits.Div64(hi, lo, powers[19])
		dst = strconv.AppendUint(dst, upper, 10)
		at := len(dst)
		dst = padLeft(strconv.AppendUint(dst, lower, 10), at, 19)
	}
	if n.scale == 0 {
		return dst
	}
	dst = append(padLeft(dst, start, int(n.scale)+1), 0)
	point, end := len(dst)-1-int(n.scale), len(dst)
	copy(dst[point+1:], dst[point:])
	for dst[point] = '.'; dst[end-1] == '0'; end-- {
	}
	if end-1 == point {
		end--
	}
	return dst[:end]
}

// AppendSum is Append, except that a sum of nothing is 0.
func (n *Number) AppendSum(dst []byte) []byte {
	if !n.present {
		return append(dst, '0')
	}
	return n.Append(dst)
}

// padLeft puts zeros before the digits at dst[start:] until there are width.
func padLeft(dst []byte, start, width int) []byte {
	zeros := width - (len(dst) - start)
	if zeros <= 0 {
		return dst
	}
	dst = append(dst, make([]byte, zeros)...)
	copy(dst[start+zeros:], dst[start:])
	for i := range zeros {
		dst[start+i] = '0'
	}
	return dst
}

// A packed number is one byte if it is a small count. Otherwise that byte is
// one of these forms, with the scale added to the last two.
const (
	packedMissing = 128 + iota
	packedWide
	packedNegativeWide
	packed64
	packed128 = packed64 + maxScale + 1
)

// Pack writes n in the compact form of spills, which is never stored.
func (n *Number) Pack(dst []byte) []byte {
	switch {
	case !n.present:
		return append(dst, packedMissing)
	case n.wide != nil:
		form, whole := byte(packedWide), n.wide.Bytes()
		if n.wide.Sign() < 0 {
			form = packedNegativeWide
		}
		dst = binary.LittleEndian.AppendUint32(append(dst, form), uint32(n.scale))
		return append(binary.LittleEndian.AppendUint32(dst, uint32(len(whole))), whole...)
	case n.hi == 0 && n.lo < packedMissing && n.scale == 0:
		return append(dst, byte(n.lo))
	case n.hi == int64(n.lo)>>63:
		return binary.AppendVarint(append(dst, packed64+byte(n.scale)), int64(n.lo))
	}
	dst = binary.LittleEndian.AppendUint64(append(dst, packed128+byte(n.scale)), n.lo)
	return binary.LittleEndian.AppendUint64(dst, uint64(n.hi))
}

// Unpack reads what Pack wrote, and returns the bytes after it.
func (n *Number) Unpack(src []byte) []byte {
	form, src := src[0], src[1:]
	switch {
	case form < packedMissing:
		*n = Int(int64(form))
	case form >= packed128:
		*n = Number{lo: binary.LittleEndian.Uint64(src), hi: int64(binary.LittleEndian.Uint64(src[8:])), scale: int32(form - packed128), present: true}
		src = src[16:]
	case form >= packed64:
		whole, size := binary.Varint(src)
		*n = Number{lo: uint64(whole), hi: whole >> 63, scale: int32(form - packed64), present: true}
		src = src[size:]
	case form == packedMissing:
		*n = Number{}
	default:
		end := 8 + binary.LittleEndian.Uint32(src[4:])
		*n = Number{wide: new(big.Int).SetBytes(src[8:end]), scale: int32(binary.LittleEndian.Uint32(src)), present: true}
		if form == packedNegativeWide {
			n.wide.Neg(n.wide)
		}
		src = src[end:]
	}
	return src
}
