package stage

import (
	"context"
	"io"

	"unskew/internal/input"
	"unskew/internal/lines"
	"unskew/internal/partial"
	"unskew/internal/record"
	"unskew/internal/salt"
	"unskew/internal/scan"
)

// Desalt copies lines of partials to w, with one salt taken off each key.
func Desalt(ctx context.Context, reading input.Reading, splits []input.Split, w io.Writer) (record.Tally, error) {
	reading.Threads = 1
	parser := partial.Parser{Check: checkSalted}
	var text []byte
	return reading.Blocks(ctx, splits, func(_ int, _ *record.Layout, block *lines.Block) (record.Tally, error) {
		if err := parser.Parse(block); err != nil {
			return record.Tally{}, err
		}
		data := block.Data
		text = text[:0]
		for i, key := range parser.Batch.Keys {
			rest := scan.Span{Start: key.End, End: block.Lines[i].End}
			key.End = key.Start + uint32(len(salt.Strip(key.In(data), salt.Mark)))
			if text = scan.Append(text, data, key); data[rest.Start+1] == '@' {
				text = partial.AppendUnmarked(append(text, '\t'), rest.In(data)[1:])
			} else {
				text = scan.Append(text, data, rest)
			}
			text = append(text, '\n')
		}
		_, err := w.Write(text)
		return record.Tally{Lines: int64(len(block.Lines))}, err
	})
}

func checkSalted(marks partial.Marks) *lines.Fault {
	if marks.Salted {
		return nil
	}
	return &lines.Fault{Cause: "this partial has no salt to take off: it was made with --no-salt, or has been desalted",
		Cure: "leave this step out"}
}
