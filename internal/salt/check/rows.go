package check

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// difference returns the rows of each answer that the other lacks. Rows may differ
// in order, and numbers by a float's rounding. Whole numbers must be equal unless
// some of the work was in floats.
func difference(a, b []string, floats bool) (onlyA, onlyB []string) {
	surplus := map[string]int{}
	for _, text := range a {
		surplus[text]++
	}
	for _, text := range b {
		surplus[text]--
	}
	var left, right []row
	for text, n := range surplus {
		for ; n > 0; n-- {
			left = append(left, parseRow(text))
		}
		for ; n < 0; n++ {
			right = append(right, parseRow(text))
		}
	}
	slices.SortFunc(left, row.compare)
	slices.SortFunc(right, row.compare)
	for len(left)+len(right) > 0 {
		switch both := len(left) > 0 && len(right) > 0; {
		case both && left[0].isLike(right[0], floats):
			left, right = left[1:], right[1:]
		case len(right) == 0 || both && left[0].compare(right[0]) < 0:
			onlyA, left = append(onlyA, left[0].text), left[1:]
		default:
			onlyB, right = append(onlyB, right[0].text), right[1:]
		}
	}
	return onlyA, onlyB
}

var (
	numberSyntax = regexp.MustCompile(`-?\d+(?:\.(\d+))?(?:[eE]([-+]?\d{1,3}))?`)
	floatSyntax  = regexp.MustCompile(`\d\.\d`)
)

// A row is a line of an answer, as its numbers and the text around them.
type row struct {
	text, frame string
	numbers     []number
}

type number struct {
	text     string
	value    float64
	decimals int // the place of its last digit after the point; negative for 1.5e+06
}

func parseRow(text string) row {
	r := row{text: text, frame: numberSyntax.ReplaceAllString(text, "0")}
	for _, match := range numberSyntax.FindAllStringSubmatch(text, -1) {
		value, _ := strconv.ParseFloat(match[0], 64) // Past the range it is infinite, and like no other.
		exponent, _ := strconv.Atoi(match[2])        // None is 0.
		r.numbers = append(r.numbers, number{match[0], value, len(match[1]) - exponent})
	}
	return r
}

func (r row) compare(other row) int {
	byValue := func(a, b number) int { return cmp.Compare(a.value, b.value) }
	return cmp.Or(strings.Compare(r.frame, other.frame), slices.CompareFunc(r.numbers, other.numbers, byValue), strings.Compare(r.text, other.text))
}

func (r row) isLike(other row, floats bool) bool {
	return r.frame == other.frame && slices.EqualFunc(r.numbers, other.numbers, func(a, b number) bool {
		return a.text == b.text || floats && a.isRounded(b)
	})
}

const (
	// The errors of a long sum of doubles: relative, and where its terms cancel.
	relativeError, absoluteError = 1e-11, 1e-10
	// shortFloatError is the relative error of a few numbers that awk or %g printed with six digits.
	shortFloatError = 2e-5
	// lastDigitError is how far the last printed digit is off when a few rounded numbers are added.
	lastDigitError = 2.01
)

// isRounded reports whether two numbers may be one, added up in another order or printed with fewer digits.
func (n number) isRounded(other number) bool {
	size, decimals := max(math.Abs(n.value), math.Abs(other.value)), min(n.decimals, other.decimals)
	printing := lastDigitError * math.Pow10(-decimals)
	if decimals < 2 || n.decimals != other.decimals { // which may be an exact 0.5, and no format such as %.2f
		printing = min(printing, shortFloatError*size)
	}
	return math.Abs(n.value-other.value) < printing+relativeError*size+absoluteError
}
