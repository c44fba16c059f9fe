//go:build !purego

#include "textflag.h"

// func scaleDoublesAVX2(ints []int64, values []byte, unit, rounder, limit float64) bool
TEXT ·scaleDoublesAVX2(SB), NOSPLIT, $0-73
	MOVQ         ints_base+0(FP), DI
	MOVQ         ints_len+8(FP), CX
	MOVQ         values_base+24(FP), SI
	VBROADCASTSD unit+48(FP), Y8
	VBROADCASTSD rounder+56(FP), Y9
	VBROADCASTSD limit+64(FP), Y10
	VPCMPEQQ     Y11, Y11, Y11
	VPSRLQ       $1, Y11, Y11           // all bits but the sign
	XORQ         AX, AX

next:
	CMPQ      AX, CX
	JAE       done
	VMOVUPD   (SI)(AX*8), Y0
	VMULPD    Y8, Y0, Y1
	VADDPD    Y9, Y1, Y1
	VPSUBQ    Y9, Y1, Y2     // as integers
	VSUBPD    Y9, Y1, Y1     // as floats
	VDIVPD    Y8, Y1, Y3
	VCMPPD    $0, Y0, Y3, Y3 // they read back as the values
	VANDPD    Y11, Y1, Y1
	VCMPPD    $1, Y10, Y1, Y1 // they are below the limit
	VANDPD    Y1, Y3, Y3
	VMOVMSKPD Y3, DX
	CMPL      DX, $15
	JNE       done
	VMOVDQU   Y2, (DI)(AX*8)
	ADDQ      $4, AX
	JMP       next

done:
	CMPQ  AX, CX
	SETEQ ret+72(FP)
	VZEROUPPER
	RET

// func greatestAVX2(codes []uint32) uint32
TEXT ·greatestAVX2(SB), NOSPLIT, $0-28
	MOVQ  codes_base+0(FP), SI
	MOVQ  codes_len+8(FP), CX
	VPXOR Y0, Y0, Y0

next:
	VPMAXUD -32(SI)(CX*4), Y0, Y0
	SUBQ    $8, CX
	JA      next

	VEXTRACTI128 $1, Y0, X1
	VPMAXUD      X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPMAXUD      X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPMAXUD      X1, X0, X0
	VMOVD        X0, AX
	MOVL         AX, ret+24(FP)
	VZEROUPPER
	RET

#define GATHER(i) \
	MOVL (4*i)(SI)(AX*4), DX \
	MOVQ (BX)(DX*8), DX      \
	MOVQ DX, (8*i)(DI)(AX*8)

// func gatherUnrolled(ints, byCode []int64, codes []uint32)
TEXT ·gatherUnrolled(SB), NOSPLIT, $0-72
	MOVQ ints_base+0(FP), DI
	MOVQ ints_len+8(FP), CX
	MOVQ byCode_base+24(FP), BX
	MOVQ codes_base+48(FP), SI
	XORQ AX, AX
	JMP  test

next:
	GATHER(0)
	GATHER(1)
	GATHER(2)
	GATHER(3)
	ADDQ $4, AX

test:
	CMPQ AX, CX
	JB   next
	RET

// func narrowAVX2(codes []uint32, values []byte) uint64
TEXT ·narrowAVX2(SB), NOSPLIT, $0-56
	MOVQ     codes_base+0(FP), DI
	MOVQ     codes_len+8(FP), CX
	MOVQ     values_base+24(FP), SI
	VPXOR    Y0, Y0, Y0
	VPCMPEQD Y3, Y3, Y3             // -1
	XORQ     AX, AX

next:
	VMOVDQU (SI)(AX*8), Y1
	VMOVDQU 32(SI)(AX*8), Y2
	VPOR    Y1, Y0, Y0
	VPOR    Y2, Y0, Y0
	VSHUFPS $0x88, Y2, Y1, Y1 // the lower halves
	VPERMQ  $0xd8, Y1, Y1     // in order
	VPSUBD  Y3, Y1, Y1
	VMOVDQU Y1, (DI)(AX*4)
	ADDQ    $8, AX
	CMPQ    AX, CX
	JB      next

	VEXTRACTI128 $1, Y0, X1
	VPOR         X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPOR         X1, X0, X0
	VMOVQ        X0, AX
	MOVQ         AX, ret+48(FP)
	VZEROUPPER
	RET

// func copyBetweenAVX2(ints []int64, values []byte, below, above int64) bool
TEXT ·copyBetweenAVX2(SB), NOSPLIT, $0-65
	MOVQ         ints_base+0(FP), DI
	MOVQ         ints_len+8(FP), CX
	MOVQ         values_base+24(FP), SI
	VPBROADCASTQ below+48(FP), Y8
	VPBROADCASTQ above+56(FP), Y9
	VPCMPEQQ     Y0, Y0, Y0
	XORQ         AX, AX

next:
	VMOVDQU  (SI)(AX*8), Y1
	VMOVDQU  Y1, (DI)(AX*8)
	VPCMPGTQ Y8, Y1, Y2
	VPCMPGTQ Y1, Y9, Y3
	VPAND    Y2, Y3, Y3
	VPAND    Y3, Y0, Y0
	ADDQ     $4, AX
	CMPQ     AX, CX
	JB       next

	VMOVMSKPD Y0, DX
	CMPL      DX, $15
	SETEQ     ret+64(FP)
	VZEROUPPER
	RET
