//go:build !purego

#include "textflag.h"

// STORE writes the high bits of the 64 bytes in Y2 and Y3 as one word, and moves on.
#define STORE \
	VPMOVMSKB Y2, AX    \
	VPMOVMSKB Y3, BX    \
	MOVL      AX, (DI)  \
	MOVL      BX, 4(DI) \
	ADDQ      $64, SI   \
	ADDQ      $8, DI

// func matchAVX2(dst []uint64, data []byte, a, b byte)
TEXT ·matchAVX2(SB), NOSPLIT, $0-50
	MOVQ         dst_base+0(FP), DI
	MOVQ         data_base+24(FP), SI
	MOVQ         data_len+32(FP), CX
	VPBROADCASTB a+48(FP), Y0
	VPBROADCASTB b+49(FP), Y1
	SHRQ         $6, CX
	JZ           done

loop:
	VMOVDQU  (SI), Y2
	VMOVDQU  32(SI), Y3
	VPCMPEQB Y2, Y1, Y4
	VPCMPEQB Y3, Y1, Y5
	VPCMPEQB Y2, Y0, Y2
	VPCMPEQB Y3, Y0, Y3
	VPOR     Y4, Y2, Y2
	VPOR     Y5, Y3, Y3
	STORE
	DECQ     CX
	JNZ      loop

done:
	VZEROUPPER
	RET

// func belowAVX2(dst []uint64, data []byte, limit byte)
TEXT ·belowAVX2(SB), NOSPLIT, $0-49
	MOVQ         dst_base+0(FP), DI
	MOVQ         data_base+24(FP), SI
	MOVQ         data_len+32(FP), CX
	VPBROADCASTB limit+48(FP), Y0
	VPCMPEQB     Y1, Y1, Y1
	VPADDB       Y1, Y0, Y0         // limit - 1
	SHRQ         $6, CX
	JZ           done

loop:
	VPMAXUB  (SI), Y0, Y2
	VPMAXUB  32(SI), Y0, Y3
	VPCMPEQB Y2, Y0, Y2
	VPCMPEQB Y3, Y0, Y3
	STORE
	DECQ     CX
	JNZ      loop

done:
	VZEROUPPER
	RET

// POP writes the position of the lowest bit of AX, and clears that bit.
#define POP(offset) \
	TZCNTQ AX, BX         \
	ADDL   DX, BX         \
	MOVL   BX, offset(DI) \
	BLSRQ  AX, AX

// func positionsBMI(dst []uint32, mask []uint64, base uint32) int
//
// It takes four bits at a time whether they are there or not: a branch for
// each bit would be mispredicted once in most words.
TEXT ·positionsBMI(SB), NOSPLIT, $0-64
	MOVQ  dst_base+0(FP), DI
	MOVQ  mask_base+24(FP), SI
	MOVQ  mask_len+32(FP), CX
	MOVL  base+48(FP), DX
	TESTQ CX, CX
	JZ    done

word:
	MOVQ    (SI), AX
	POPCNTQ AX, R8
	LEAQ    (DI)(R8*4), R9

four:
	POP(0)
	POP(4)
	POP(8)
	POP(12)
	LEAQ 16(DI), DI
	JNZ  four
	MOVQ R9, DI
	ADDQ $8, SI
	ADDL $64, DX
	DECQ CX
	JNZ  word

done:
	SUBQ dst_base+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+56(FP)
	RET
