package command

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"unskew/internal/input"
	"unskew/internal/record"
)

// ReadingFlags returns the flags that Reading reads.
func ReadingFlags() []cli.Flag {
	const category = "Reading records:"
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "format", Usage: "the `FORMAT`: text (fields part at blanks), tsv, csv or jsonl", DefaultText: "by the file's extension, else text"},
		&cli.StringFlag{Category: category, Name: "delimiter", Usage: "the character `C` between fields of tsv or csv"},
		&cli.BoolFlag{Category: category, Name: "header", DisableDefaultText: true, Usage: "the first row of each file holds names"},
		&cli.BoolFlag{Category: category, Name: "no-header", DisableDefaultText: true, Usage: "the first row of each file is a record"},
		&cli.StringSliceFlag{Category: category, Name: "key", KeepSpace: true, Usage: "group by field `F`: a number from 1, a column's name or a JSON path; repeat for more columns", DefaultText: "1"},
		&cli.BoolFlag{Category: category, Name: "words", DisableDefaultText: true, Usage: "every field is a key: word count"},
		&cli.StringSliceFlag{Category: category, Name: "agg", KeepSpace: true, Usage: "the result `A`: count, sum:F, min:F, max:F, mean:F or distinct:F; repeat for more", DefaultText: "count"},
		&cli.StringFlag{Category: category, Name: "decimal-mark", Usage: "numbers are like 1,234.5 (`MARK` is .) or like 1.234,5 (MARK is ,)"},
		&cli.IntFlag{Category: category, Name: "skip-bad", Base: 10, Usage: "tolerate up to `N` bad records"},
		&cli.BoolFlag{Category: category, Name: "keep-blank", DisableDefaultText: true, Usage: "a blank line is a record with the empty key"},
	}
}

// Reading returns how the flags say to read records.
func Reading(c *cli.Context) (input.Reading, error) {
	spec := &record.Spec{Format: record.Format(strings.ToLower(c.String("format"))), KeepBlank: c.Bool("keep-blank")}
	skipBad, err := Count(c, "skip-bad", 0, math.MaxInt, 0)
	reading := input.Reading{Spec: spec, SkipBad: int64(skipBad)}
	if err != nil {
		return reading, err
	}
	if err := fillSpec(c, spec); err != nil {
		return reading, usageError{err}
	}
	return reading, nil
}

func fillSpec(c *cli.Context, spec *record.Spec) error {
	for _, pair := range [][2]string{{"header", "no-header"}, {"words", "key"}} {
		if c.IsSet(pair[0]) && c.IsSet(pair[1]) {
			return fmt.Errorf("--%s and --%s exclude each other; give one", pair[0], pair[1])
		}
	}
	if c.Bool("header") {
		spec.Header = record.HasHeader
	} else if c.Bool("no-header") {
		spec.Header = record.NoHeader
	}
	switch delimiter := c.String("delimiter"); {
	case !c.IsSet("delimiter"):
	case delimiter == `\t` || strings.EqualFold(delimiter, "tab"):
		spec.Delimiter = '\t'
	default:
		if unescaped, err := strconv.Unquote(`"` + delimiter + `"`); err == nil && delimiter != "" && delimiter[0] == '\\' {
			delimiter = unescaped
		}
		if len(delimiter) != 1 || strings.ContainsAny(delimiter, "\x00\r\n\"") {
			return fmt.Errorf(`--delimiter %q is not one byte other than a quote or a line break; write it like ';', '\t' or '\x01'`, delimiter)
		}
		spec.Delimiter = delimiter[0]
	}
	if mark := c.String("decimal-mark"); mark == "." || mark == "," {
		spec.DecimalMark = mark[0]
	} else if c.IsSet("decimal-mark") {
		return fmt.Errorf("--decimal-mark %q is neither . nor ,", mark)
	}
	for _, field := range c.StringSlice("key") {
		spec.Keys = append(spec.Keys, record.Field(field))
	}
	if spec.Keys == nil && !c.Bool("words") {
		spec.Keys = []record.Field{"1"}
	}
	for _, text := range c.StringSlice("agg") {
		aggregate, err := record.ParseAggregate(text)
		if err != nil {
			return err
		}
		spec.Aggregates = append(spec.Aggregates, aggregate)
	}
	if spec.Aggregates == nil {
		spec.Aggregates = []record.Aggregate{{}}
	}
	return spec.Validate()
}

// ReadingArgs returns the flags from which Reading would make r.
func ReadingArgs(r input.Reading) (args []string) {
	spec := r.Spec
	add := func(set bool, words ...string) {
		if set {
			args = append(args, words...)
		}
	}
	delimiter := string(rune(spec.Delimiter))
	if spec.Delimiter <= ' ' || spec.Delimiter > '~' {
		delimiter = fmt.Sprintf(`\x%02x`, spec.Delimiter)
	}
	add(spec.Format != "", "--format", string(spec.Format))
	add(spec.Delimiter != 0, "--delimiter", delimiter)
	add(spec.Header == record.HasHeader, "--header")
	add(spec.Header == record.NoHeader, "--no-header")
	add(len(spec.Keys) == 0, "--words")
	for _, field := range spec.Keys {
		add(len(spec.Keys) > 1 || field != "1", "--key", string(field))
	}
	for _, aggregate := range spec.Aggregates {
		add(len(spec.Aggregates) > 1 || aggregate.Field != "", "--agg", aggregate.String())
	}
	add(spec.DecimalMark != 0, "--decimal-mark", string(rune(spec.DecimalMark)))
	add(r.SkipBad > 0, "--skip-bad", strconv.FormatInt(r.SkipBad, 10))
	add(spec.KeepBlank, "--keep-blank")
	return args
}
