package stage

import (
	"bytes"
	"context"

	"unskew/internal/message"
	"unskew/internal/read/input"
	"unskew/internal/read/layout"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/salt"
	"unskew/internal/storage/manifest"
	"unskew/internal/value/partial"
)

// readSources passes each block of splits to work, with its source if that is known.
func readSources(ctx context.Context, reading input.Reading, sources manifest.Sources, splits []input.Split,
	work func(thread int, source *manifest.Source, block *lines.Block) error,
) (total record.Tally, err error) {
	for len(splits) > 0 && err == nil {
		source, n := sources[splits[0].File.Path], 1
		for n < len(splits) && sources[splits[n].File.Path] == source {
			n++
		}
		var tally record.Tally
		tally, err = reading.Blocks(ctx, splits[:n], func(thread int, _ *layout.Layout, block *lines.Block) (record.Tally, error) {
			return record.Tally{Lines: int64(len(block.Lines))}, work(thread, source, block)
		})
		total.Add(tally)
		splits = splits[n:]
	}
	return total, err
}

// checkIntact refuses a key of results that may stand for two: a tab, LF or CR
// is written there just as a backslash and a letter are.
func checkIntact(b *partial.Batch) error {
	if bytes.IndexByte(b.Data, '\\') < 0 {
		return nil
	}
	for _, span := range b.Keys {
		for _, escape := range []string{`\t`, `\n`, `\r`} {
			if text := span.In(b.Data); bytes.Contains(text, []byte(escape)) {
				return &message.Fault{At: span.Start, Cure: manifest.UsePartials,
					Cause: "these are finished results, which do not say whether the key " + message.Quote(text) + " holds a backslash or a control character"}
			}
		}
	}
	return nil
}

// checkUnsalted refuses a key that may have a salt.
func checkUnsalted(b *partial.Batch) error {
	for _, span := range b.Keys {
		if text := span.In(b.Data); len(salt.Strip(text, salt.Mark)) < len(text) {
			return &message.Fault{At: span.Start, Cause: "nothing says whether the key " + message.Quote(text) + " ends in a salt",
				Cure: "pass --desalt if saltmapper salted these keys and desaltmapper has not run, and otherwise --no-desalt"}
		}
	}
	return nil
}
