package wrap

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"unskew/internal/hadoop/partition"
	"unskew/internal/hadoop/shuffle"
	"unskew/internal/job"
	"unskew/internal/salt/checksum"
	"unskew/internal/salt/table"
)

var oddKeys = []string{"5", "52", "5_1", "5\x01", "5\x011", "5\x00", "\x00", "\x00~5", "5\x02A", "5\x0b", "", "\xff", "\xfe", "\xef\xbb\xbf", "a b", "r1"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// mapLines runs m on some lines, and returns what it sends to each reducer.
func mapLines(t *testing.T, m Mapper, input []string) ([][]string, checksum.Sum) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "in")
	if err := os.WriteFile(name, []byte(strings.Join(input, "")), 0o600); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	report := must(m.Run(t.Context(), must(os.Open(name)), &out))
	parts := make([][]string, m.Reducers)
	for line := range strings.Lines(out.String()) {
		reducer := partition.Of(partition.Hash([]byte(keyOf(line))), m.Reducers)
		parts[reducer] = append(parts[reducer], line)
	}
	return parts, report.Sum
}

func keyOf(line string) string { return line[:strings.IndexByte(line, '\t')] }

// reduceLines sorts lines as Hadoop does, and returns what a reducer is given for them.
func reduceLines(t *testing.T, m Mapper, part []string) ([]string, ReduceReport) {
	t.Helper()
	slices.SortStableFunc(part, func(a, b string) int { return strings.Compare(keyOf(a), keyOf(b)) })
	var out bytes.Buffer
	report := must(Reducer{[]string{"cat"}, m.Rules, m.Reducers}.Run(t.Context(), strings.NewReader(strings.Join(part, "")), &out))
	return slices.Collect(strings.Lines(out.String())), report
}

func TestEachRecordArrivesOnceAndInOrder(t *testing.T) {
	shuffles := []job.Shuffle{
		{}, {KeyFields: 2, PartitionBy: "-k1,1"}, {KeyFields: 2, PartitionBy: "-k1,1", SortBy: "-k1,1r -k2,2n"}, {SortBy: "-r"},
	}
	for seed := range uint64(32) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 1))
			m := Mapper{Words: []string{"cat"}, Rules: must(shuffle.New(shuffles[seed%4])), Reducers: 2 + rng.IntN(9), Memory: 1 << 18}
			pick := func() string { return oddKeys[rng.IntN(len(oddKeys))] }
			groupOf := func(line string) string {
				return string(m.Rules.Group(new([]byte), m.Rules.Parse([]byte(strings.TrimSuffix(line, "\n"))).Key))
			}
			hot := pick()
			// The sample is wrong about every key but the hot one.
			misleading := []table.Key{{Text: pick(), Weight: 500}, {Text: "absent", Weight: 900}, {Text: groupOf(hot + "\t1\t\n"), Weight: 9000}}
			switch seed / 4 % 4 {
			case 0:
				m.Table, _ = table.Place(misleading, m.Reducers)
			case 1:
				m.Table, _ = table.Split(misleading, m.Reducers)
				m.Splits = true
			case 2:
				m.Combiner = []string{"cat"}
				fallthrough
			default:
				m.Splits = true
			}

			var want []string
			var sent, received checksum.Sum
			parts, replicates := make([][]string, m.Reducers), m.Splits && m.Table != nil
			for m.Task = range 3 {
				var input []string
				for i := range []int{6000, 1500, 20}[m.Task] {
					input = append(input, fmt.Sprintf("%s\t%d\t%d\x01\t_%d\n", []string{hot, pick()}[rng.IntN(2)], rng.IntN(200), i, m.Task))
				}
				m.Replicated = replicates && m.Task == 2
				mapped, sum := mapLines(t, m, input)
				for reducer := range parts {
					parts[reducer] = append(parts[reducer], mapped[reducer]...)
				}
				for _, line := range input {
					copies := 1
					if m.Replicated {
						copies = len(m.Table.Reducers([]byte(groupOf(line))))
					}
					want = append(want, slices.Repeat([]string{line}, copies)...)
				}
				sent += sum
			}

			var got []string
			shares, reported := map[string][]int{}, map[string]int{}
			for reducer, part := range parts {
				given, report := reduceLines(t, m, part)
				var records []shuffle.Record
				for _, line := range given {
					records = append(records, m.Rules.Parse([]byte(strings.TrimSuffix(line, "\n"))))
					shares[groupOf(line)] = slices.Compact(append(shares[groupOf(line)], reducer))
				}
				if string(m.Rules.Sorted(records)) != strings.Join(given, "") {
					t.Errorf("the records of reducer %d are out of order", reducer)
				}
				for _, share := range report.Shares {
					reported[share.Key]++
				}
				got, received = append(got, given...), received+report.Sum
			}
			if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) || sent != received {
				t.Errorf("%d records of %d arrived, or some changed; the sums are %d and %d", len(got), len(want), sent, received)
			}
			for group, reducers := range shares {
				if len(reducers) > 1 && reported[group] != len(reducers) {
					t.Errorf("%q went to %v, and %d reported it", group, reducers, reported[group])
				}
			}
			if isSplit := len(shares[groupOf(hot+"\t1\t\n")]) > 1; isSplit && !m.Splits || !isSplit && m.Splits && m.Reducers > 2 {
				t.Errorf("the groups went to %v", shares)
			}
		})
	}
}

// One reducer has fetched from a mapper's first attempt, and the other from its second.
func TestTheSumsShowARepeatedMapperThatChangedItsOrder(t *testing.T) {
	m := Mapper{Words: []string{"cat"}, Rules: must(shuffle.New(job.Shuffle{})), Reducers: 2, Memory: 1 << 20, Splits: true}
	var input []string
	for i := range 5000 {
		input = append(input, fmt.Sprintf("k\t%d\n", i))
	}
	first, _ := mapLines(t, m, input)
	for _, reordered := range []bool{false, true} {
		if reordered {
			slices.Reverse(input)
		}
		second, sent := mapLines(t, m, input)
		_, early := reduceLines(t, m, first[0])
		_, late := reduceLines(t, m, second[1])
		if err := checksum.Compare(sent, early.Sum+late.Sum); (err != nil) != reordered {
			t.Errorf("reordered %v: %v", reordered, err)
		}
	}
}
