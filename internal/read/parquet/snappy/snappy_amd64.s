//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func decodeShort(dst, src []byte, written int, tags *tagTable) (nowWritten, read int)
TEXT ·decodeShort(SB), NOSPLIT, $0-80
	MOVQ    dst_base+0(FP), R8
	MOVQ    dst_len+8(FP), R9
	LEAQ    -const_margin(R8)(R9*1), R9   // the last place to write
	MOVQ    src_base+24(FP), SI
	MOVQ    src_len+32(FP), R10
	LEAQ    -const_margin(SI)(R10*1), R10 // the last place to read
	MOVQ    written+48(FP), DI
	ADDQ    R8, DI
	MOVQ    tags+56(FP), R11
	MOVBLZX (SI), AX                      // the tag

next:
	CMPQ SI, R10
	JAE  done
	CMPQ DI, R9
	JAE  done
	MOVL tagTable_lengths(R11)(AX*4), DX
	MOVL 1(SI), CX
	ANDL tagTable_masks(R11)(AX*4), CX
	ADDL tagTable_bases(R11)(AX*4), CX // the offset
	CMPL CX, DX
	JB   done
	MOVQ DI, BX
	SUBQ CX, BX                        // where a copy comes from
	CMPQ BX, R8
	JB   done

	// Load the next tag both ways, and choose with no branch.
	MOVL    AX, R12
	SHRL    $2, R12
	MOVBLZX 2(SI)(R12*1), R13
	LEAQ    2(SI)(R12*1), R12
	LEAQ    1(SI), CX
	ANDL    $3, AX
	LEAQ    1(SI)(AX*1), SI
	MOVBLZX (CX)(AX*1), AX
	CMOVQEQ CX, BX
	CMOVQEQ R12, SI
	CMOVLEQ R13, AX

	MOVOU (BX), X0
	MOVOU X0, (DI)
	CMPL  DX, $16
	JA    long
	ADDQ  DX, DI
	JMP   next

long:
	MOVOU 16(BX), X0
	MOVOU 32(BX), X1
	MOVOU 48(BX), X2
	MOVOU X0, 16(DI)
	MOVOU X1, 32(DI)
	MOVOU X2, 48(DI)
	ADDQ  DX, DI
	JMP   next

done:
	SUBQ R8, DI
	MOVQ DI, nowWritten+64(FP)
	SUBQ src_base+24(FP), SI
	MOVQ SI, read+72(FP)
	RET
