package aggregate

import (
	"io"
	"strconv"
	"testing"

	"unskew/internal/decimal"
	"unskew/internal/partial"
	"unskew/internal/scan"
)

var counts = partial.Shape{Columns: 1, Kinds: []partial.Kind{partial.Sum}}

// countsOf returns a batch of n records, whose keys go round from first on.
func countsOf(n, first, keys int) *partial.Batch {
	b := &partial.Batch{Cells: make([][]decimal.Number, 1)}
	for i := range n {
		start := len(b.Data)
		b.Data = strconv.AppendInt(b.Data, int64(first+i%keys), 10)
		b.Keys = append(b.Keys, scan.Span{Start: uint32(start), End: uint32(len(b.Data))})
	}
	b.Data = scan.Padded(b.Data)
	return b
}

func TestCombiningIsGivenUpAndTakenUpAgain(t *testing.T) {
	rows := 0
	table := NewTable(counts, 1<<20, 1024, func(all partial.Rows) error {
		for range all {
			rows++
		}
		return nil
	})
	if err := table.Add(countsOf(5000, 0, 5000)); err != nil || !table.gaveUp {
		t.Fatalf("still combining keys that all differ (%v)", err)
	}
	if err := table.Add(countsOf(100_000, 0, 100)); err != nil || table.gaveUp {
		t.Fatalf("not combining keys that repeat (%v)", err)
	}
	if err := table.Flush(); err != nil || rows > 5000+300 {
		t.Fatalf("%d rows for 5000 keys and then 100 (%v)", rows, err)
	}
}

func TestMemoryGrowsWithKeysAndNotWithRecords(t *testing.T) {
	const keys = 20_000 // more than the table holds
	totals := New(t.Context(), counts, 1, 4<<20)
	defer totals.Close()
	for batch, round := countsOf(keys, 0, keys), 0; round < 50; round++ {
		if err := totals.Add(0, batch); err != nil {
			t.Fatal(err)
		}
	}
	if spilled := len(totals.feeders[0].spilled); spilled > 5 {
		t.Errorf("%d spill files", spilled)
	}
	rows := 0
	err := totals.Print(io.Discard, func(dst []byte, all partial.Rows) []byte {
		for key, cells := range all {
			if rows++; cells[0].Int64() != 50 {
				t.Errorf("key %s counts %d", key, cells[0].Int64())
			}
		}
		return dst
	})
	if err != nil || rows != keys {
		t.Errorf("%d rows, %v", rows, err)
	}
}

func TestKnownKeysNeedNoAllocation(t *testing.T) {
	table, batch := NewTable(counts, 1<<20, 1024, nil), countsOf(5000, 0, 100)
	if n := testing.AllocsPerRun(5, func() { _ = table.Add(batch) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
