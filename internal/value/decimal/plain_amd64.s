//go:build !purego

#include "textflag.h"

// SPREAD fills each word of a vector with a constant.
#define SPREAD(word, vector) \
	MOVQ         word, AX \
	VMOVQ        AX, X0   \
	VPBROADCASTQ X0, vector

// GATHER loads a word from base plus each of four offsets in the fields at SI.
#define GATHER(base, offset, vector) \
	MOVL         offset+0(SI), AX       \
	MOVL         offset+8(SI), BX       \
	MOVL         offset+16(SI), R10     \
	MOVL         offset+24(SI), R11     \
	VPBROADCASTQ (base)(AX*1), vector   \
	VPBROADCASTQ (base)(BX*1), Y4       \
	VPBROADCASTQ (base)(R10*1), Y5      \
	VPBROADCASTQ (base)(R11*1), Y6      \
	VPBLENDD     $0x0c, Y4, vector, vector \
	VPBLENDD     $0xc0, Y6, Y5, Y5      \
	VPBLENDD     $0xf0, Y5, vector, vector

#define ZEROS Y7
#define NINES Y8
#define LOWBYTE Y9
#define WORDBITS Y10
#define EIGHTS Y11
#define MINUS Y12
#define ALL Y13
#define MOST Y14
#define NOTHING Y15

// The constants for which no register is left are on the stack.
#define POINT 0(SP)
#define TENS 32(SP)
#define HUNDREDS 64(SP)
#define MYRIADS 96(SP)
#define UNIT 128(SP)
#define ALIGN 160(SP)
#define ONEBYTE 192(SP)

#define STACK(word, place) \
	SPREAD(word, Y0) \
	VMOVDQU Y0, place

// func parseAVX2(into []int64, data []byte, fields []scan.Span, scale, unit uint64) int
//
// Each of the four words of a vector serves one number. Sizes are in bits, for
// the shifts, which give zero from 64 on.
TEXT ·parseAVX2(SB), NOSPLIT, $224-96
	MOVQ into_base+0(FP), DI
	MOVQ data_base+24(FP), DX
	MOVQ fields_base+48(FP), SI
	MOVQ fields_len+56(FP), R9
	ANDQ $-4, R9
	LEAQ -8(DX), R8
	XORL CX, CX

	SPREAD($0x3030303030303030, ZEROS)
	SPREAD($0x0909090909090909, NINES)
	SPREAD($0xff, LOWBYTE)
	SPREAD($64, WORDBITS)
	SPREAD($0x0808080808080808, EIGHTS)
	SPREAD($0x1d, MINUS)
	SPREAD($-1, ALL)
	STACK($0x1e, POINT)
	STACK($0x010a010a010a010a, TENS)
	STACK($0x0001006400010064, HUNDREDS)
	STACK($0x0001271000012710, MYRIADS)
	STACK($8, ONEBYTE)
	STACK(unit+80(FP), UNIT)
	MOVQ scale+72(FP), BX
	LEAQ 8(BX*8), BX
	SPREAD(BX, MOST)                 // the size of the point and all places
	VPSUBQ  MOST, WORDBITS, Y0
	VMOVDQU Y0, ALIGN
	VPXOR   NOTHING, NOTHING, NOTHING
	JMP     more

four:
	// Y0 is the size. A field that ends in the block's first word has no word before its end.
	VMOVDQU  (SI), Y0
	VPSRLQ   $32, Y0, Y1
	VMOVDQU  ONEBYTE, Y2
	VPCMPGTQ Y1, Y2, Y2
	VPTEST   Y2, Y2
	JNZ      done
	VPSUBD   Y0, Y1, Y0
	VPSLLQ   $35, Y0, Y0
	VPSRLQ   $32, Y0, Y0

	// Y1 is the first word and Y2 the last. Y3 is set if there is a minus, which becomes a zero.
	GATHER(DX, 0, Y1)
	GATHER(R8, 4, Y2)
	VPXOR    ZEROS, Y1, Y1
	VPXOR    ZEROS, Y2, Y2
	VPAND    LOWBYTE, Y1, Y3
	VPCMPEQQ MINUS, Y3, Y3
	VPAND    MINUS, Y3, Y4
	VPXOR    Y4, Y1, Y1

	// Y4 is the size of the whole part, which moves to the end of Y1.
	VPSUBUSB NINES, Y1, Y4
	VPSLLVQ  Y0, ALL, Y5
	VPOR     Y5, Y4, Y4
	VPCMPEQB NOTHING, Y4, Y4
	VPSUBQ   ALL, Y4, Y5
	VPANDN   Y4, Y5, Y5
	VPAND    EIGHTS, Y5, Y4
	VPSADBW  NOTHING, Y4, Y4
	VPSUBQ   Y4, WORDBITS, Y5
	VPSLLVQ  Y5, Y1, Y1

	// Y0 is now the size of the rest, which moves to the start of Y2. Its point becomes a zero.
	VPSUBQ   Y4, Y0, Y0
	VPSUBQ   Y0, WORDBITS, Y5
	VPSRLVQ  Y5, Y2, Y2
	VPCMPEQQ NOTHING, Y0, Y5
	VPANDN   POINT, Y5, Y5
	VPXOR    Y5, Y2, Y2

	// Y5 gathers the faults: no point, no digit after it, too many places, no whole part.
	VPAND    LOWBYTE, Y2, Y5
	VPSUBUSB NINES, Y2, Y6
	VPOR     Y6, Y5, Y5
	VPCMPGTQ MOST, Y0, Y6
	VPOR     Y6, Y5, Y5
	VPAND    ONEBYTE, Y3, Y6
	VPSUBQ   ALL, Y6, Y6
	VPCMPGTQ Y4, Y6, Y6
	VPOR     Y6, Y5, Y5
	VPTEST   Y5, Y5
	JNZ      done

	// Digits join in twos, fours and eights, and then the two parts at the scale.
	VPSLLVQ    ALIGN, Y2, Y2
	VPMADDUBSW TENS, Y1, Y1
	VPMADDUBSW TENS, Y2, Y2
	VPMADDWD   HUNDREDS, Y1, Y1
	VPMADDWD   HUNDREDS, Y2, Y2
	VPACKUSDW  Y2, Y1, Y1
	VPMADDWD   MYRIADS, Y1, Y1
	VPUNPCKHDQ NOTHING, Y1, Y2
	VPUNPCKLDQ NOTHING, Y1, Y1
	VPMULUDQ   UNIT, Y1, Y1
	VPADDQ     Y2, Y1, Y1
	VPXOR      Y3, Y1, Y1
	VPSUBQ     Y3, Y1, Y1
	VMOVDQU    Y1, (DI)(CX*8)
	ADDQ       $32, SI
	ADDQ       $4, CX

more:
	CMPQ CX, R9
	JLT  four

done:
	VZEROUPPER
	MOVQ CX, ret+88(FP)
	RET
