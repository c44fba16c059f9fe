package job

import (
	"errors"
	"fmt"
	"slices"
)

// A Source is some files, and how they hold their records.
type Source struct {
	Inputs      []string // as the user gave them
	Format      Format
	Delimiter   byte // 0: the format's own, which for CSV is found from the file
	Backslashes bool // in CSV, a backslash escapes a quote
	Spaces      Spaces
	Header      Header
	DecimalMark byte     // if set, the other of '.' and ',' parts the thousands
	Nulls       []string // more marks for a missing value
	TimeFormat  string   // a strptime pattern
	Timezone    Zone     // empty: times stay by the clock that they show
	KeepBlank   bool
	SkipBad     int64 // how many bad records to drop
}

// A Format is a way to part a record into fields.
type Format string

// The formats. With none, the file's name decides, and else its content.
const (
	Text    Format = "text"
	TSV     Format = "tsv"
	CSV     Format = "csv"
	JSONL   Format = "jsonl"
	Weblog  Format = "weblog"
	Parquet Format = "parquet"
)

// A Header says whether files start with a row of names.
type Header int

// With GuessHeader, only CSV files can have one.
const (
	GuessHeader Header = iota
	HasHeader
	NoHeader
)

// Spaces says whether the spaces around a table's fields belong to them.
type Spaces int

// With AskAboutSpaces they do, but CSV that looks typed with them is refused.
const (
	AskAboutSpaces Spaces = iota
	TrimSpaces
	KeepSpaces
)

// Validate reports a contradiction among the flags that made s.
func (s Source) Validate() error {
	switch {
	case !slices.Contains([]Format{"", Text, TSV, CSV, JSONL, Weblog, Parquet}, s.Format):
		return fmt.Errorf("--format %q is unknown; use text, tsv, csv, jsonl, weblog or parquet", s.Format)
	case s.Delimiter != 0 && slices.Contains([]Format{Text, JSONL, Weblog, Parquet}, s.Format):
		return fmt.Errorf("--format %s has no delimiter; use --format tsv or csv with --delimiter", s.Format)
	case s.Format == Weblog && s.Header == HasHeader:
		return errors.New("--format weblog has no header; drop --header")
	case s.Backslashes && s.Format != "" && s.Format != CSV:
		return fmt.Errorf("--format %s has no quotes to escape; use --format csv with --backslash-escapes", s.Format)
	}
	return nil
}
