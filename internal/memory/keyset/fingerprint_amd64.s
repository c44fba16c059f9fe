//go:build !purego

#include "textflag.h"

// func fillAMD64(prints []fingerprint, hashes []uint32, data []byte, keys []scan.Span) uint32
TEXT ·fillAMD64(SB), NOSPLIT, $0-100
	MOVQ prints_base+0(FP), DI
	MOVQ hashes_base+24(FP), R8
	MOVQ data_base+48(FP), R9
	MOVQ keys_base+72(FP), SI
	LEAQ ·shapes(SB), R10
	MOVQ $0x9e3779b97f4a7c15, R11
	MOVQ $0xd6e8feb86659fd93, R12
	XORL R13, R13
	XORL CX, CX
	JMP  more

key:
	MOVL  (SI)(CX*8), DX
	MOVL  4(SI)(CX*8), BX
	SUBL  DX, BX
	ORL   BX, R13
	ANDL  $15, BX
	MOVQ  (R9)(DX*1), AX
	MOVQ  8(R9)(DX*1), DX
	ANDQ  (R10)(BX*8), AX
	ANDQ  128(R10)(BX*8), DX
	ORQ   256(R10)(BX*8), DX
	MOVQ  AX, (DI)
	MOVQ  DX, 8(DI)
	XORQ  R11, AX
	XORQ  R12, DX
	MULQ  DX
	XORQ  DX, AX
	IMULQ $-0x61c88647, AX
	SHRQ  $32, AX
	MOVL  AX, (R8)(CX*4)
	ADDQ  $16, DI
	INCQ  CX

more:
	CMPQ CX, keys_len+80(FP)
	JLT  key
	MOVL R13, ret+96(FP)
	RET

// func compare(numbers []uint32, prints []fingerprint, rows []uint64, width int) uint64
//
// It goes backwards, so that each carry can be added in as the lowest bit.
TEXT ·compare(SB), NOSPLIT, $0-88
	MOVQ numbers_base+0(FP), SI
	MOVQ numbers_len+8(FP), CX
	MOVQ prints_base+24(FP), DI
	MOVQ rows_base+48(FP), R8
	MOVQ width+72(FP), R9
	SHLQ $2, CX
	XORL R10, R10
	JMP  more

number:
	MOVL  (SI)(CX*1), AX
	LEAL  -1(AX), BX
	MOVL  BX, (SI)(CX*1)
	IMULQ R9, AX
	MOVQ  (DI)(CX*4), BX
	MOVQ  8(DI)(CX*4), DX
	XORQ  (R8)(AX*8), BX
	XORQ  8(R8)(AX*8), DX
	ORQ   DX, BX
	NEGQ  BX
	ADCQ  R10, R10

more:
	SUBQ $4, CX
	JGE  number
	MOVQ R10, ret+80(FP)
	RET
