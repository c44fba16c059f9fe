package output

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"unskew/internal/job"
	"unskew/internal/value/scan"
)

func TestAScreenFindsEachRowThatCSVWritesAnotherWay(t *testing.T) {
	const alphabet, rows, columns = `abcdefgh12345678,;"' =+-@`, 5000, 3
	random := rand.New(rand.NewPCG(1, 2))
	style := NewStyle(Options{Format: job.CSV, Names: []string{"a", "b", "c"}})
	var data []byte
	texts, fields, differs := make([]scan.Span, rows), make([][]scan.Span, columns), make([]bool, rows)
	for row := range texts {
		texts[row].Start = uint32(len(data))
		for column := range fields {
			start := len(data)
			for range random.IntN(5) {
				data = append(data, alphabet[random.IntN(len(alphabet))])
			}
			differs[row] = differs[row] || !bytes.Equal(style.AppendText(nil, data[start:]), data[start:])
			fields[column] = append(fields[column], scan.Span{Start: uint32(start), End: uint32(len(data))})
			data = append(data, style.Separator)
		}
		texts[row].End = uint32(len(data) - 1)
	}
	found := new(Screen).Find(style, scan.Padded(data), texts, fields)
	for row, differs := range differs {
		if differs && !slices.Contains(found, row) {
			t.Fatalf("%q would be written as it is", texts[row].In(data))
		}
	}
	if len(found) > rows*9/10 {
		t.Errorf("%d of %d rows take the slow way", len(found), rows)
	}
}
