//go:build !purego

#include "textflag.h"

#define COUNT(i) \
	MOVL  (4*i)(SI)(AX*4), DX \
	IMULQ BX, DX              \
	INCQ  (DI)(DX*1)

// func countFours(words []uint64, step int, rows []uint32)
TEXT ·countFours(SB), NOSPLIT, $0-56
	MOVQ words_base+0(FP), DI
	MOVQ step+24(FP), BX
	MOVQ rows_base+32(FP), SI
	MOVQ rows_len+40(FP), CX
	XORQ AX, AX
	JMP  test

next:
	COUNT(0)
	COUNT(1)
	COUNT(2)
	COUNT(3)
	ADDQ $4, AX

test:
	CMPQ AX, CX
	JB   next
	RET

#define ADD(i, overflow) \
	MOVL  (4*i)(SI)(AX*4), DX \
	IMULQ BX, DX              \
	MOVQ  (8*i)(R8)(AX*8), R9 \
	ADDQ  (DI)(DX*1), R9      \
	JOS   overflow            \
	MOVQ  R9, (DI)(DX*1)

// func addFours(words []uint64, step int, rows []uint32, ints []int64) int
TEXT ·addFours(SB), NOSPLIT, $0-88
	MOVQ words_base+0(FP), DI
	MOVQ step+24(FP), BX
	MOVQ rows_base+32(FP), SI
	MOVQ rows_len+40(FP), CX
	MOVQ ints_base+56(FP), R8
	XORQ AX, AX
	JMP  test

next:
	ADD(0, done)
	ADD(1, plus1)
	ADD(2, plus2)
	ADD(3, plus3)
	ADDQ $4, AX

test:
	CMPQ AX, CX
	JB   next
	JMP  done

plus3:
	INCQ AX

plus2:
	INCQ AX

plus1:
	INCQ AX

done:
	MOVQ AX, ret+80(FP)
	RET
