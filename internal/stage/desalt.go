package stage

import (
	"context"
	"io"

	"unskew/internal/memory"
	"unskew/internal/message"
	"unskew/internal/read/input"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/salt"
	"unskew/internal/storage/manifest"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// Desalt copies lines of partials to w, with one salt taken off each key.
// Sources is as in a Reducer.
func Desalt(ctx context.Context, reading input.Reading, sources manifest.Sources, splits []input.Split, w io.Writer) (record.Tally, error) {
	reading.Threads = 1
	parser := partial.Parser{Check: checkSalted}
	var text []byte
	counted := &countedGuard{ctx: ctx, memory: memory.Task / 2}
	defer counted.close()
	tally, err := readSources(ctx, reading, sources, splits, func(_ int, source *manifest.Source, block *lines.Block) error {
		if err := parser.Parse(block); err != nil {
			return err
		}
		if err := counted.add(source, &parser); err != nil {
			return err
		}
		data := block.Data
		text = text[:0]
		for i, key := range parser.Batch.Keys {
			rest := scan.Span{Start: key.End, End: block.Lines[i].End}
			key.End = key.Start + uint32(len(salt.Strip(key.In(data), salt.Mark)))
			text = scan.Append(text, data, key)
			if data[rest.Start+1] == '@' {
				text = partial.AppendUnmarked(append(text, '\t'), rest.In(data)[1:])
			} else {
				text = scan.Append(text, data, rest)
			}
			text = append(text, '\n')
		}
		_, err := w.Write(text)
		return err
	})
	if err != nil {
		return tally, err
	}
	return tally, counted.check()
}

func checkSalted(marks partial.Marks) *message.Fault {
	if marks.Salted {
		return nil
	}
	return &message.Fault{Cause: "this partial has no salt to take off: it was made with --no-salt, or has been desalted",
		Cure: "leave this step out"}
}
