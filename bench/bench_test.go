package main

import (
	"slices"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	for _, test := range []struct {
		ours, theirs string
		check        rowCheck
		equal        bool
	}{
		{"a\t1.5\t0\nb\t10\n", "a\t1.50\t0.00\nb\t10.00\n", sameRows, true},
		{"a\t1\n", "a\t10\n", sameRows, false},
		{"1.5\t1\n", "1.50\t1\n", sameRows, false},
		{"a\t1\n", "a\t1\t1\n", sameRows, false},
		{"a\t1\n", "a\t1\n\n", sameRows, false},
		{"a\t1\nb\t1\n", "b\t1\na\t1\n", sameRows, false},
		{"", "", sameRows, false},
		{"a\t1\t0.333333\n", "a\t1.00\t0.3333333333\n", sameRowsWithMean, true},
		{"a\t1\t0.3333\n", "a\t1\t0.3333333333\n", sameRowsWithMean, false},
		{"a\t2\t0.5\n", "a\t1\t0.5\n", sameRowsWithMean, false},
	} {
		if err := compare(strings.NewReader(test.ours), strings.NewReader(test.theirs), test.check); (err == nil) != test.equal {
			t.Errorf("%q against %q: got %v", test.ours, test.theirs, err)
		}
	}
}

func TestRacesDeclareTheirInputs(t *testing.T) {
	for _, r := range races() {
		words := strings.FieldsFunc(r.ours.script+" "+r.peer.script, func(c rune) bool { return strings.ContainsRune(" '<", c) })
		for _, word := range words {
			if _, isInput := recipes[word]; isInput && !slices.Contains(r.inputs, word) {
				t.Errorf("%s reads %s, which is not among its inputs", r.name, word)
			}
		}
		for _, input := range r.inputs {
			if _, ok := recipes[input]; !ok {
				t.Errorf("%s needs %s, which has no recipe", r.name, input)
			}
		}
	}
}
