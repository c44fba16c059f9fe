package aggregate

import (
	"strconv"
	"strings"
	"sync"

	"unskew/internal/value/decimal"
)

// MaxPercentPlaces is how many decimal places the N of a percentile may have.
const MaxPercentPlaces = 9

// foundPrefix starts the name of a percentile whose only cell is its result.
const foundPrefix = "found-"

// percentiles holds those that have been named, so that equal kinds are one Kind.
var percentiles sync.Map

type percentileID struct {
	name    string
	borrows int
}

// percentile returns the kind with a name such as p95 or p99.9, or nil.
func percentile(name string, borrows int) *Kind {
	digits, isPercentile := strings.CutPrefix(name, "p")
	whole, fraction, _ := strings.Cut(digits, ".")
	fraction = strings.TrimRight(fraction, "0")
	units, err := strconv.ParseUint(whole+fraction, 10, 64)
	if !isPercentile || whole == "" || err != nil || len(fraction) > MaxPercentPlaces {
		return nil
	}
	rank := decimal.Fraction{Units: units, Places: int32(len(fraction)) + 2}
	if units > rank.One() {
		return nil
	}
	name = strings.TrimSuffix("p"+strconv.FormatUint(100*units/rank.One(), 10)+"."+fraction, ".")
	kind := &Kind{Name: name, Takes: Set, Rank: rank, Borrows: borrows}
	if borrows > 0 {
		kind.FoundAs = percentile(name, 0).FoundAs
	} else {
		kind.FoundAs = &Kind{Name: foundPrefix + name, Cells: []Cell{{Op: decimal.Max}}, asked: kind}
	}
	known, _ := percentiles.LoadOrStore(percentileID{name, borrows}, kind)
	return known.(*Kind)
}

// Borrowing returns the percentile k of the set that an earlier aggregate has, counted from 1.
func (k *Kind) Borrowing(lender int) *Kind { return percentile(k.Name, lender) }

// OwnsSet reports whether k is a percentile with a set of its own.
func (k *Kind) OwnsSet() bool { return k.Takes == Set && k.Borrows == 0 }
