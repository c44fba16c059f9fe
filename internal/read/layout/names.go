package layout

import (
	"bytes"

	"unskew/internal/job"
	"unskew/internal/read/lines"
	"unskew/internal/read/weblog"
)

// Finder returns a search for the columns that have a name, as a header's are found.
func Finder(names [][]byte) func(job.Field) []int { return indexNames(names).find }

// UsedNames returns those of the file's columns, if they have any, but not empty ones at the end that the rows lack.
func (l *Layout) UsedNames() [][]byte {
	if l.Format == job.Weblog {
		return weblog.Names
	}
	if l.RowWidth > 0 && l.RowWidth < len(l.Names) {
		return l.Names[:l.RowWidth]
	}
	return l.Names
}

// FirstWidth returns how many fields a file with no header has, going by its first
// block that is not blank. For a blank one it returns 0.
func (l *Layout) FirstWidth(block *lines.Block) (width int) {
	for i, line := range block.Lines {
		switch text := block.Line(i); {
		case len(bytes.TrimSpace(text)) == 0:
		case l.Width > 0:
			return l.Width
		case l.Format == job.Text:
			return len(bytes.FieldsFunc(text, func(c rune) bool { return c == ' ' || c == '\t' }))
		default:
			return 1 + block.Separators.Count(int(line.Start), int(line.End))
		}
	}
	return 0
}
