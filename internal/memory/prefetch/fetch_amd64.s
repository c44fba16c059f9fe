//go:build !purego

#include "textflag.h"

// func fetch(start unsafe.Pointer, indexes []uint32, mask uint32, size, last int)
TEXT ·fetch(SB), NOSPLIT, $0-56
	MOVQ  start+0(FP), DI
	MOVQ  indexes_base+8(FP), SI
	MOVQ  indexes_len+16(FP), CX
	MOVL  mask+32(FP), R8
	MOVQ  size+40(FP), DX
	MOVQ  last+48(FP), BX
	ADDQ  DI, BX
	TESTQ CX, CX
	JZ    done

loop:
	MOVL       (SI), AX
	ANDL       R8, AX
	IMULQ      DX, AX
	PREFETCHT0 (DI)(AX*1)
	PREFETCHT0 (BX)(AX*1)
	ADDQ       $4, SI
	DECQ       CX
	JNZ        loop

done:
	RET
