package aggregate

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"unskew/internal/hadoop/java"
)

type aggregator interface {
	add(value []byte) error
	report() string
}

// A valueSet is an aggregator whose report cannot stand for its values.
type valueSet interface {
	partials() []string
}

func newAggregator(key []byte) (aggregator, error) {
	kind, _, found := bytes.Cut(key, []byte(":"))
	if !found {
		return nil, errors.New("it has no type; write keys such as LongValueSum:word")
	}
	switch strings.ToLower(string(kind)) {
	case "longvaluesum":
		return &long{0, func(a, b int64) int64 { return a + b }}, nil
	case "longvaluemax":
		return &long{math.MinInt64, func(a, b int64) int64 { return max(a, b) }}, nil
	case "longvaluemin":
		return &long{math.MaxInt64, func(a, b int64) int64 { return min(a, b) }}, nil
	case "doublevaluesum":
		return new(doubleSum), nil
	case "stringvaluemax":
		return &extremeString{direction: 1}, nil
	case "stringvaluemin":
		return &extremeString{direction: -1}, nil
	case "uniqvaluecount":
		return uniqueValues{}, nil
	case "valuehistogram":
		return histogram{}, nil
	}
	return nil, errors.New("unknown type; use LongValueSum, LongValueMax, LongValueMin, " +
		"DoubleValueSum, StringValueMax, StringValueMin, UniqValueCount or ValueHistogram")
}

func parseLong(value []byte) (int64, error) {
	n, err := strconv.ParseInt(string(value), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%.80q is not a 64-bit integer", value)
	}
	return n, nil
}

type long struct {
	value int64
	fold  func(a, b int64) int64
}

func (l *long) add(value []byte) error {
	n, err := parseLong(value)
	l.value = l.fold(l.value, n)
	return err
}

func (l *long) report() string { return strconv.FormatInt(l.value, 10) }

type doubleSum float64

func (d *doubleSum) add(value []byte) error {
	x, err := java.ParseDouble(string(value))
	if err != nil {
		return fmt.Errorf("%.80q is not a number", value)
	}
	*d += doubleSum(x)
	return nil
}

func (d *doubleSum) report() string { return java.FormatDouble(float64(*d)) }

type extremeString struct {
	direction int
	best      []byte
	seen      bool
}

func (e *extremeString) add(value []byte) error {
	if !e.seen || java.Compare(value, e.best) == e.direction {
		e.best, e.seen = append(e.best[:0], value...), true
	}
	return nil
}

func (e *extremeString) report() string { return string(e.best) }

type uniqueValues map[string]struct{}

func (u uniqueValues) add(value []byte) error {
	u[string(value)] = struct{}{}
	return nil
}

func (u uniqueValues) report() string     { return strconv.Itoa(len(u)) }
func (u uniqueValues) partials() []string { return slices.Collect(maps.Keys(u)) }

// A histogram counts values, each of which may end in a tab and its own count.
type histogram map[string]int64

func (h histogram) add(value []byte) error {
	tab := bytes.LastIndexByte(value, '\t')
	if tab < 0 {
		h[string(value)]++
		return nil
	}
	count, err := parseLong(value[tab+1:])
	h[string(value[:tab])] += count
	return err
}

// report gives the number of values, then the minimum, median, maximum, mean
// and standard deviation of their counts.
func (h histogram) report() string {
	counts := slices.Sorted(maps.Values(h))
	n := len(counts)
	var total int64
	for _, count := range counts {
		total += count
	}
	mean, squares := float64(total)/float64(n), 0.0
	for _, count := range counts {
		deviation := float64(count) - mean
		squares += float64(deviation * deviation) // The conversion forbids a fused multiply-add.
	}
	return fmt.Sprintf("%d\t%d\t%d\t%d\t%s\t%s", n, counts[0], counts[n/2], counts[n-1],
		java.FormatDouble(mean), java.FormatDouble(math.Sqrt(squares/float64(n))))
}

func (h histogram) partials() []string {
	partials := make([]string, 0, len(h))
	for value, count := range h {
		partials = append(partials, value+"\t"+strconv.FormatInt(count, 10))
	}
	return partials
}
