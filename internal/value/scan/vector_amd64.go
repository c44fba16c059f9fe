//go:build !purego

package scan

import "golang.org/x/sys/cpu"

var vectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT

func match(dst []uint64, data []byte, a, b byte) {
	if vectors {
		matchAVX2(dst, data, a, b)
	} else {
		matchSWAR(dst, data, a, b)
	}
}

func below(dst []uint64, data []byte, limit byte) {
	if vectors {
		belowAVX2(dst, data, limit)
	} else {
		belowSWAR(dst, data, limit)
	}
}

func positions(dst []uint32, mask []uint64, base uint32) int {
	if vectors {
		return positionsBMI(dst, mask, base)
	}
	return positionsSWAR(dst, mask, base)
}

//go:noescape
func matchAVX2(dst []uint64, data []byte, a, b byte)

//go:noescape
func belowAVX2(dst []uint64, data []byte, limit byte)

// positionsBMI may write four entries past those that it counts.
//
//go:noescape
func positionsBMI(dst []uint32, mask []uint64, base uint32) int
