package jsonl

import (
	"fmt"

	"unskew/internal/message"
	"unskew/internal/read/lines"
	"unskew/internal/value/scan"
)

// mostNames is more than any table has. Records with more use their names as data.
const mostNames = 1000

// Names gathers the names at the top of records, in order of appearance.
type Names struct{ walker *walker }

// Learn adds those of a block.
func (n *Names) Learn(block *lines.Block) error {
	if n.walker == nil {
		n.walker = &walker{learns: true}
	}
	n.walker.start(block.Data)
	for _, line := range block.Lines {
		n.walker.walk(line)
		if len(n.walker.root.children) > mostNames {
			return &message.Fault{At: line.Start, Cause: fmt.Sprintf("the records have more than the limit of %d different fields", mostNames),
				Cure: "name the ones to print with --select"}
		}
	}
	return nil
}

// List returns the names.
func (n *Names) List() (names [][]byte) {
	if n.walker == nil {
		return nil
	}
	for _, child := range n.walker.root.children {
		names = append(names, []byte(child.name))
	}
	return names
}

// IsString reports whether a field that a Parser has found is the text of a string. A quote stands before each.
func IsString(data []byte, field scan.Span) bool {
	return field.Start > 0 && data[field.Start-1] == '"'
}

// AppendValue appends, as JSON, a field that is no string.
func AppendValue(dst, field []byte) []byte {
	if len(field) == 0 {
		return append(dst, "null"...)
	}
	return append(dst, field...)
}
