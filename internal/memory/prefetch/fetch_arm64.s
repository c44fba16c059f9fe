//go:build !purego

#include "textflag.h"

// func fetch(start unsafe.Pointer, indexes []uint32, mask uint32, size, last int)
TEXT ·fetch(SB), NOSPLIT, $0-56
	MOVD  start+0(FP), R0
	MOVD  indexes_base+8(FP), R1
	MOVD  indexes_len+16(FP), R2
	MOVWU mask+32(FP), R3
	MOVD  size+40(FP), R4
	MOVD  last+48(FP), R5
	CBZ   R2, done

loop:
	MOVWU.P 4(R1), R6
	AND     R3, R6
	MADD    R4, R0, R6, R6
	PRFM    (R6), PLDL1KEEP
	ADD     R5, R6
	PRFM    (R6), PLDL1KEEP
	SUB     $1, R2
	CBNZ    R2, loop

done:
	RET
