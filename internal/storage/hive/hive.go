// Package hive reads the directories in which Hive, Spark and others keep the
// partitions of a table, such as sales/dt=2026-01-02/country=DE.
package hive

import (
	"encoding/hex"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"
)

// defaultPartition is the value of the directory that takes the rows with a null.
const defaultPartition = "__HIVE_DEFAULT_PARTITION__"

// A Partition is the directories of a path that are named name=value, with a slash
// after each. It is ASCII, so that it passes through JSON whatever the path's bytes.
type Partition string

// Of returns the Partition of the directories in a file's path.
func Of(name string) Partition {
	var partition strings.Builder
	for dir := range strings.SplitSeq(path.Dir(name), "/") {
		if strings.Index(dir, "=") < 1 {
			continue
		}
		for _, c := range []byte(dir + "/") {
			if c < utf8.RuneSelf {
				partition.WriteByte(c)
			} else {
				fmt.Fprintf(&partition, "%%%02X", c)
			}
		}
	}
	return Partition(partition.String())
}

// A Column is a value that all the records of a file have.
type Column struct {
	Name, Value []byte // the value is empty for null
}

// Columns returns a column for each directory, from the outermost on.
func (p Partition) Columns() (columns []Column) {
	for dir := range strings.SplitSeq(string(p), "/") {
		name, value, named := strings.Cut(dir, "=")
		if value == defaultPartition {
			value = ""
		}
		if named {
			columns = append(columns, Column{unescape(name), unescape(value)})
		}
	}
	return columns
}

// unescape follows Hive's FileUtils.unescapePathName: % and two hex digits are a
// byte, and any other % stands for itself, as + does.
func unescape(text string) []byte {
	plain := make([]byte, 0, len(text))
	for ; text != ""; text = text[1:] {
		if text[0] == '%' && len(text) > 2 {
			if escaped, err := hex.DecodeString(text[1:3]); err == nil {
				plain, text = append(plain, escaped...), text[2:]
				continue
			}
		}
		plain = append(plain, text[0])
	}
	return plain
}
