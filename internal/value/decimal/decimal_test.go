package decimal_test

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"unskew/internal/oracle"
	"unskew/internal/value/decimal"
	"unskew/internal/value/scan"
)

func parseBoth(t *testing.T, text string) (decimal.Number, *big.Rat) {
	t.Helper()
	number, err := decimal.Parse([]byte(text))
	exact, ok := new(big.Rat).SetString(text)
	if err != nil || !ok {
		t.Fatalf("%s: %v", text, err)
	}
	return number, exact
}

func check(t *testing.T, what string, got decimal.Number, want *big.Rat) {
	t.Helper()
	var column decimal.Column
	column.Append(got)
	packed := scan.Padded(column.Pack(nil, 0))
	place, end := []uint32{0}, []uint32{uint32(len(packed))}
	column.Unpack(packed, place, end)
	if unpacked := column.At(0); place[0] != end[0] || string(unpacked.Append(nil)) != oracle.Decimal(want) {
		t.Fatalf("%s is %s, and unpacked %s; want %s", what, got.Append(nil), unpacked.Append(nil), oracle.Decimal(want))
	}
}

func TestArithmeticMatchesBigRat(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	draw := func() string {
		digits := make([]byte, 1+rng.IntN([]int{3, 20, 45}[rng.IntN(3)]))
		for i, kinds := 0, []string{"0123456789", "9", "05"}[rng.IntN(3)]; i < len(digits); i++ {
			digits[i] = kinds[rng.IntN(len(kinds))]
		}
		point := rng.IntN(len(digits) + 1)
		text := []string{"", "-"}[rng.IntN(2)] + string(digits[:point]) + "." + string(digits[point:])
		if rng.IntN(5) == 0 {
			text += "e" + strconv.Itoa(rng.IntN(100)-50)
		}
		return text
	}
	for range 3000 {
		var sum decimal.Number
		exactSum, terms := new(big.Rat), ""
		for range 1 + rng.IntN(5) {
			text := draw()
			number, exact := parseBoth(t, text)
			if terms != "" && sum.Compare(&number) != exactSum.Cmp(exact) {
				t.Fatalf("%s compares wrongly with %s", terms, text)
			}
			for range 1 + rng.IntN(3) {
				sum.Add(&number)
				exactSum.Add(exactSum, exact)
				terms += " + " + text
			}
			check(t, terms, sum, exactSum)
		}
		count := []int64{1, 3, 1 << 16, 1 << 17, 1 + rng.Int64N(1e12)}[rng.IntN(5)]
		check(t, "the mean of "+terms, decimal.Mean(sum, decimal.Int(count)), oracle.Mean(exactSum, count))
	}
}

func TestNumbersPastTheLimitAreRefused(t *testing.T) {
	for _, text := range []string{"1e999999999", "1e-999999999", "1e99999999999999999999", "1e4096", "1e-4097", strings.Repeat("9", 1<<20)} {
		if _, err := decimal.Parse([]byte(text)); !errors.Is(err, decimal.ErrRange) {
			t.Errorf("%.30s: got %v", text, err)
		}
	}
	for _, text := range []string{"1e4095", "1e-4096", strings.Repeat("0", 5000) + "1." + strings.Repeat("0", 5000)} {
		number, exact := parseBoth(t, text)
		check(t, "a number at the limit", number, exact)
	}
}

var oddTexts = []string{"", "-", ".", "-.", "1", "-0", "1.", ".5", "-.5", "-1234.56", "12345678", "1234567.", "1..2", "1-2",
	"--1", "+1", "1e3", "1e", "e3", "0x10", "1_000", "1/2", "1\xb0", "12345678.12345678", "NaN", "1.2.3", "-.", "12.3-", "1-.5", "123456789", "1.x"}

func FuzzParse(f *testing.F) {
	for _, text := range oddTexts {
		f.Add(text)
	}
	syntax := regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	f.Fuzz(func(t *testing.T, text string) {
		number, err := decimal.Parse([]byte(text))
		if syntax.MatchString(text) == errors.Is(err, decimal.ErrSyntax) {
			t.Fatalf("%q: got %v", text, err)
		}
		if err == nil && len(text) < 100 {
			if exact, ok := new(big.Rat).SetString(text); ok {
				check(t, text, number, exact)
			}
		}
	})
}
