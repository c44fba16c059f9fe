package oracle

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"unskew/internal/value/aggregate"
)

// answer returns the TSV rows for records.
func answer(records []row, keys []int, aggregates []result) string {
	groups := map[[2]string][]row{}
	for _, r := range records {
		var key [2]string
		copy(key[:], r[:len(keys)])
		groups[key] = append(groups[key], r)
	}
	var rows strings.Builder
	escape := strings.NewReplacer("\t", `\t`, "\n", `\n`, "\r", `\r`)
	for _, key := range slices.SortedFunc(maps.Keys(groups), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		var columns []string
		for _, column := range key[:len(keys)] {
			columns = append(columns, escape.Replace(column))
		}
		for _, a := range aggregates {
			columns = append(columns, a.of(groups[key]))
		}
		rows.WriteString(strings.Join(columns, "\t") + "\n")
	}
	return rows.String()
}

func (a result) of(records []row) string {
	if a.column < 0 {
		return strconv.Itoa(len(records))
	}
	var numbers []*big.Rat
	values, sum := map[string]bool{}, new(big.Rat)
	for _, r := range records {
		values[r[a.column]] = true
		if number, ok := new(big.Rat).SetString(r[a.column]); ok && a.kind != aggregate.Distinct {
			numbers = append(numbers, number)
			sum.Add(sum, number)
		}
	}
	delete(values, "")
	delete(values, `\N`)
	switch {
	case a.kind == aggregate.Distinct:
		return strconv.Itoa(len(values))
	case a.kind == aggregate.Sum:
		return Decimal(sum)
	case numbers == nil:
		return ""
	case a.kind == aggregate.Min:
		return Decimal(slices.MinFunc(numbers, (*big.Rat).Cmp))
	case a.kind == aggregate.Max:
		return Decimal(slices.MaxFunc(numbers, (*big.Rat).Cmp))
	}
	return Decimal(Mean(sum, int64(len(numbers))))
}

// Decimal writes a number that has a finite decimal form.
func Decimal(number *big.Rat) string {
	places, _ := number.FloatPrec()
	return number.FloatString(places)
}

// Mean rounds sum over count half to even, at 15 more places than sum has.
func Mean(sum *big.Rat, count int64) *big.Rat {
	places, _ := sum.FloatPrec()
	unit, _ := new(big.Rat).SetString("1e-" + strconv.Itoa(places+15))
	units := new(big.Rat).Quo(sum, new(big.Rat).Mul(unit, big.NewRat(count, 1)))
	rounded, _ := new(big.Int).SetString(units.FloatString(0), 10) // half away from zero
	if units.Denom().Cmp(big.NewInt(2)) == 0 && rounded.Bit(0) == 1 {
		rounded.Sub(rounded, big.NewInt(int64(rounded.Sign())))
	}
	return unit.Mul(unit, new(big.Rat).SetInt(rounded))
}
