package check

import (
	"context"
	"fmt"
	"io"
	"strings"

	"unskew/internal/read/lines"
)

// mostPrinted bounds a program's output for one test: a reducer may print every pair of its records.
const mostPrinted = 256 << 20

// rowsOf runs a reducer, and returns its rows as a part file would hold them: each with a tab.
func (j *Job) rowsOf(ctx context.Context, words []string, input []byte) (rows []string, _ error) {
	feed := func(w io.Writer) error {
		_, err := w.Write(input)
		return err
	}
	printed := 0
	err := j.Workspace.Run(ctx, words, nil, feed, func(block *lines.Block) error {
		if printed += len(block.Data); printed > mostPrinted {
			return fmt.Errorf("%s printed more than the check's limit of %d MiB for a few records%s", words[0], mostPrinted>>20, j.cures())
		}
		text := string(block.Data)
		for _, line := range block.Lines {
			row := text[line.Start:line.End]
			if !strings.Contains(row, "\t") {
				row += "\t"
			}
			rows = append(rows, row)
		}
		return nil
	})
	return rows, err
}
