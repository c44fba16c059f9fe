package decimal_test

import (
	"bytes"
	"math/big"
	"strings"
	"testing"

	"unskew/internal/oracle"
	"unskew/internal/value/decimal"
)

// rising has numbers of every form, in order.
var rising = []string{"-1e4000", "-170141183460469231731687303715884105728", "-9223372036854775808", "-3037000500", "-10", "-9.5", "-9", "-0.11", "-0.1",
	"-1e-4096", "0", "1e-4096", "1e-20", "0.1", "0.100000000001", "9", "9.5", "10", "2147483648", "1e127", "1e128", strings.Repeat("9", decimal.MaxDigits)}

func parse(t *testing.T, text string) (decimal.Number, *big.Rat) {
	number, err := decimal.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	exact, _ := new(big.Rat).SetString(text)
	return number, exact
}

func TestProductsAreExactAndDescendingBytesSort(t *testing.T) {
	var missing decimal.Number
	for i, aText := range rising {
		a, aExact := parse(t, aText)
		var column, squares decimal.Column
		column.Append(a)
		squares.Square(&column)
		text := squares.AppendText(nil, 0)
		if _, err := decimal.ParseSquares(text); err != nil || string(text) != oracle.Decimal(new(big.Rat).Mul(aExact, aExact)) {
			t.Errorf("the square of %.40s is %.40s (%v)", aText, text, err)
		}
		if bytes.Compare(a.AppendDescending(nil), missing.AppendDescending(nil)) >= 0 {
			t.Errorf("%.40s sorts after a missing number", aText)
		}
		for _, bText := range rising[i+1:] {
			b, bExact := parse(t, bText)
			if product := decimal.Mul(a, b); string(product.Append(nil)) != oracle.Decimal(new(big.Rat).Mul(aExact, bExact)) {
				t.Errorf("%.40s times %.40s is %.40s", aText, bText, product.Append(nil))
			}
			if bytes.Compare(append(b.AppendDescending(nil), 0xff), a.AppendDescending(nil)) >= 0 {
				t.Errorf("%.40s does not sort before %.40s", bText, aText)
			}
		}
	}
}

func TestADeviationSurvivesALargeMeanAndTheLongestNumbers(t *testing.T) {
	for want, texts := range map[string][]string{
		"1":                 {"1000000000000000001", "1000000000000000002", "1000000000000000003"},
		"0":                 {"1e-4096", "1e-4096"},
		"0.707106781186548": {"0", "1"},
		"1e4095":            {"-1e4095", "0", "1e4095"},
		"1e-4096":           {"-1e-4096", "0", "1e-4096"},
	} {
		var sum, squares decimal.Number
		for _, text := range texts {
			number, _ := parse(t, text)
			sum.Add(&number)
			squares.Add(new(decimal.Mul(number, number)))
		}
		wanted, _ := parse(t, want)
		if got := decimal.StdDev(sum, squares, decimal.Int(int64(len(texts)))); got.Compare(&wanted) != 0 {
			t.Errorf("%s: got %.40s", texts, got.Append(nil))
		}
	}
}
