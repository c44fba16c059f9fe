package group

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"unskew/internal/job"
	"unskew/internal/read/record"
	"unskew/internal/value/key"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// words is a record.Dictionary. Two of its codes may have one text.
type words struct{ texts []string }

func (w *words) Len() int { return len(w.texts) }

func (w *words) Spell(b *record.Batch, fields []scan.Span, codes []uint32) {
	for row, code := range codes {
		fields[row] = b.Rewrite(append(b.Data, w.texts[code]...))
	}
}

func TestCodesGiveTheCountsOfTheirTexts(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 0))
		asked, err := job.Parse(job.Values{"key": []string{"a", "b", "c"}[:1+rng.IntN(3)]}, "in")
		if err != nil {
			t.Fatal(err)
		}
		totals := New(t.Context(), asked.Query.Shape(), 1, 1<<(16+rng.IntN(10)))
		consume, b := totals.Consuming(asked.Query), record.NewBatch(record.SpecOf(job.Source{}, asked.Query))
		dictionaries, want, got := make([]*words, len(b.Columns)), map[string]int64{}, map[string]int64{}
		for range 30 {
			b.Start(scan.Padded(nil), make([]scan.Span, rng.IntN(1500)))
			keys := make([][]string, b.Len())
			for column := range dictionaries {
				if dictionaries[column] == nil || rng.IntN(8) == 0 {
					dictionaries[column] = &words{make([]string, 1+rng.IntN(1<<rng.IntN(13)))}
					for code := range dictionaries[column].texts {
						dictionaries[column].texts[code] = fmt.Sprint(rng.IntN(3000))
					}
				}
				d := dictionaries[column]
				codes := b.SetCodes(column, d)
				for row := range codes {
					codes[row] = uint32(rng.IntN(d.Len()))
					keys[row] = append(keys[row], d.texts[codes[row]])
				}
			}
			for _, columns := range keys {
				want[strings.Join(columns, string(rune(key.Separator)))]++
			}
			if err := consume(0, b); err != nil {
				t.Fatal(err)
			}
		}
		if err := totals.Each(func(_ int, rows *partial.Batch) error {
			for i, flat := range rows.Keys {
				count := rows.Cells[0].At(i)
				got[string(flat.In(rows.Data))] = count.Int64()
			}
			return nil
		}); err != nil || !maps.Equal(got, want) {
			t.Fatalf("seed %d: got %d keys and %v, want %d with other counts", seed, len(got), err, len(want))
		}
	}
}
