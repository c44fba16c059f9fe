//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A usual line has a dash for its ident, a time of 26 bytes, a status of three
// digits, no escaped quote, and a request in capitals that ends in HTTP/1.1 or the like.

#define BYTES    SI
#define COLUMNS  DI
#define ROW      CX
#define LINE_END R9
#define MASK     R14
#define AT       DX

#define SPACES    Y9
#define QUESTIONS Y10

#define SPREAD(value, vector) \
	MOVL         value, AX \
	VMOVD        AX, X0    \
	VPBROADCASTB X0, vector

// FIND moves AT on to the next of some byte, or else to limit.
#define FIND(wanted, limit, again, found) \
again:                                  \
	VPCMPEQB  (BYTES)(AT*1), wanted, Y0   \
	VPCMPEQB  32(BYTES)(AT*1), wanted, Y1 \
	VPMOVMSKB Y0, AX                     \
	VPMOVMSKB Y1, BX                     \
	SHLQ      $32, BX                    \
	ORQ       BX, AX                     \
	TZCNTQ    AX, BX                     \
	LEAQ      (AT)(BX*1), AT             \
	JCC       found                      \
	CMPQ      AT, limit                  \
	JLT       again                      \
found:                                  \
	CMPQ      AT, limit                  \
	CMOVQGT   limit, AT

// QUOTE moves AT on to the next quote, and compares that with the line's end. It looks at
// 112 marks with no branch, since one on an agent's length is often mispredicted.
#define QUOTE(again, found) \
again:                              \
	MOVL    AT, AX                   \
	SHRL    $3, AX                   \
	MOVL    AT, R15                  \
	ANDL    $7, R15                  \
	SHRXQ   R15, 7(MASK)(AX*1), BX   \
	SHRXQ   R15, (MASK)(AX*1), R15   \
	BTSQ    $56, BX                  \
	TZCNTQ  BX, BX                   \
	ADDL    $56, BX                  \
	TZCNTQ  R15, AX                  \
	CMOVLCS BX, AX                   \
	ADDQ    AX, AT                   \
	CMPL    AX, $112                 \
	JNE     found                    \
	CMPQ    AT, LINE_END             \
	JLT     again                    \
found:                              \
	CMPQ    AT, LINE_END

// CLOSE moves AT from an opening quote to the closing one.
#define CLOSE(again, found) \
	INCQ AT                     \
	QUOTE(again, found)         \
	JGE  done                   \
	CMPB -1(BYTES)(AT*1), $0x5c \
	JEQ  done

// OUTSIDE marks in AX the bytes from offset(AT) that are not in a range. Shift
// takes the range's first byte to -128, and its last to just below bound.
#define OUTSIDE(offset, shift, bound) \
	VPADDB    offset(BYTES)(AT*1), shift, Y0 \
	VPCMPGTB  Y0, bound, Y0                  \
	VPMOVMSKB Y0, AX                         \
	NOTQ      AX

// SET gives the row's field its start and its end. It uses AX.
#define SET(field, start, end) \
	MOVQ (field*24)(COLUMNS), AX \
	MOVL start, (AX)(ROW*8)      \
	MOVL end, 4(AX)(ROW*8)

// func usualAVX2(columns *[fieldCount][]scan.Span, data []byte, quotes scan.Mask, lines []scan.Span, row int, partsRequest bool) int
TEXT ·usualAVX2(SB), NOSPLIT, $0-104
	MOVQ columns+0(FP), COLUMNS
	MOVQ data_base+8(FP), BYTES
	MOVQ quotes_base+32(FP), MASK
	MOVQ lines_base+56(FP), R8
	MOVQ row+80(FP), ROW
	SPREAD($0x20, SPACES)
	SPREAD($0x3f, QUESTIONS)
	SPREAD($(0x80-0x30), Y11) // the digits
	SPREAD($(0x80+10), Y12)
	SPREAD($(0x80-0x41), Y13) // the capitals
	SPREAD($(0x80+26), Y14)
	JMP  more

line:
	MOVL (R8)(ROW*8), R10
	MOVL 4(R8)(ROW*8), LINE_END

	// ip - user [time] "
	MOVQ R10, AT
	FIND(SPACES, LINE_END, space1, spaced1)
	CMPQ AT, R10
	JEQ  done
	CMPW 1(BYTES)(AT*1), $0x202d // "- "
	JNE  done
	SET(const_ip, R10, AT)
	LEAQ 3(AT), R11
	MOVQ R10, AT
	QUOTE(quote1, quoted1)
	JGE  done
	LEAQ -30(AT), R12
	CMPQ R12, R11
	JLE  done
	CMPW (BYTES)(R12*1), $0x5b20 // " ["
	JNE  done
	CMPW -2(BYTES)(AT*1), $0x205d // "] "
	JNE  done
	SET(const_user, R11, R12)
	ADDQ $2, R12
	LEAQ -2(AT), R11
	SET(const_time, R12, R11)

	// request", from R10 up to R13
	LEAQ 1(AT), R10
	CLOSE(quote2, quoted2)
	MOVQ AT, R13
	SET(const_request, R10, R13)
	CMPB partsRequest+88(FP), $0
	JEQ  response

	MOVQ   R10, AT
	OUTSIDE(0, Y13, Y14)
	TZCNTQ AX, AX
	JEQ    done
	ADDQ   AX, AT
	CMPB   (BYTES)(AT*1), $0x20
	JNE    done
	SET(const_method, R10, AT)
	INCQ   AT
	MOVQ   AT, R10
	LEAQ   -9(R13), R11
	CMPQ   R11, R10
	JLE    done
	FIND(SPACES, R13, space2, spaced2)
	CMPQ   AT, R11
	JNE    done
	MOVQ   $0xf0fff0ffffffffff, AX
	ANDQ   -8(BYTES)(R13*1), AX
	MOVQ   $0x302e302f50545448, BX // "HTTP/0.0"
	CMPQ   AX, BX
	JNE    done
	MOVQ   R10, AT
	FIND(QUESTIONS, R11, question, asked)
	SET(const_path, R10, AT)
	MOVQ   R13, AT

response:
	// " 200 1234
	OUTSIDE(2, Y11, Y12)
	MOVL   AX, BX
	ANDL   $15, BX
	CMPL   BX, $8
	JNE    done
	CMPB   1(BYTES)(AT*1), $0x20
	JNE    done
	CMPB   5(BYTES)(AT*1), $0x20
	JNE    done
	SHRQ   $4, AX
	TZCNTQ AX, R12
	XORL   BX, BX
	CMPB   6(BYTES)(AT*1), $0x2d
	SETEQ  BX
	ADDQ   BX, R12
	JEQ    done
	LEAQ   2(AT), R10
	LEAQ   5(AT), R11
	SET(const_status, R10, R11)
	INCQ   R11
	LEAQ   (R11)(R12*1), AT
	SET(const_size, R11, AT)
	CMPQ   AT, LINE_END
	JEQ    common

	// "referer" "agent"
	CMPW (BYTES)(AT*1), $0x2220 // a space and a quote
	JNE  done
	INCQ AT
	LEAQ 1(AT), R10
	CLOSE(quote3, quoted3)
	SET(const_referer, R10, AT)
	CMPW 1(BYTES)(AT*1), $0x2220
	JNE  done
	ADDQ $2, AT
	LEAQ 1(AT), R10
	CLOSE(quote4, quoted4)
	SET(const_agent, R10, AT)
	INCQ AT
	CMPQ AT, LINE_END
	JNE  further

next:
	INCQ ROW

more:
	CMPQ ROW, lines_len+64(FP)
	JLT  line

done:
	VZEROUPPER
	MOVQ ROW, ret+96(FP)
	RET

common:
	SET(const_referer, $0, $0)
	SET(const_agent, $0, $0)
	JMP next

further:
	CMPB (BYTES)(AT*1), $0x20
	JNE  done

pair:
	QUOTE(quote5, quoted5)
	JGE  next
	CMPB -1(BYTES)(AT*1), $0x5c
	JEQ  done
	CLOSE(quote6, quoted6)
	INCQ AT
	JMP  pair
