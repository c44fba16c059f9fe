package command

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"unskew/internal/job"
	"unskew/internal/read/input"
	"unskew/internal/read/record"
	"unskew/internal/value/aggregate"
)

// ReadingFlags returns the flags that Reading reads.
func ReadingFlags() []cli.Flag {
	const category = "Reading records:"
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "format", Usage: "the `FORMAT`: text (fields part at blanks), tsv, csv or jsonl", DefaultText: "by the file's name, else by its first rows"},
		&cli.StringFlag{Category: category, Name: "delimiter", Usage: "the character `C` between fields of tsv or csv"},
		&cli.BoolFlag{Category: category, Name: "backslash-escapes", DisableDefaultText: true, Usage: `in a quoted field of csv, \" is a quote, as Spark writes it`},
		&cli.BoolFlag{Category: category, Name: "trim", DisableDefaultText: true, Usage: "spaces around the fields of tsv or csv do not count"},
		&cli.BoolFlag{Category: category, Name: "no-trim", DisableDefaultText: true, Usage: "they belong to the fields, even in csv that has one after each comma"},
		&cli.BoolFlag{Category: category, Name: "header", DisableDefaultText: true, Usage: "the first row of each file holds names"},
		&cli.BoolFlag{Category: category, Name: "no-header", DisableDefaultText: true, Usage: "the first row of each file is a record"},
		&cli.StringSliceFlag{Category: category, Name: "key", KeepSpace: true, Usage: "group by field `F`: a number from 1, a column's name or a JSON path; repeat for more columns", DefaultText: "1"},
		&cli.BoolFlag{Category: category, Name: "words", DisableDefaultText: true, Usage: "every field is a key: word count"},
		&cli.StringSliceFlag{Category: category, Name: "agg", KeepSpace: true, Usage: "the result `A`: count, sum:F, min:F, max:F, mean:F or distinct:F; repeat for more", DefaultText: "count"},
		&cli.StringFlag{Category: category, Name: "decimal-mark", Usage: "numbers are like 1,234.5 (`MARK` is .) or like 1.234,5 (MARK is ,)"},
		&cli.StringSliceFlag{Category: category, Name: "null", KeepSpace: true, Usage: "`TEXT` stands for a missing value too; repeat for more"},
		&cli.IntFlag{Category: category, Name: "skip-bad", Base: 10, Usage: "drop up to `N` bad records"},
		&cli.BoolFlag{Category: category, Name: "keep-blank", DisableDefaultText: true, Usage: "a blank line is a record with the empty key"},
	}
}

// Reading returns how the flags say to read records, and what to make of them.
func Reading(c *cli.Context) (input.Reading, job.Query, error) {
	skipBad, err := Count(c, "skip-bad", 0, math.MaxInt, 0)
	if err != nil {
		return input.Reading{}, job.Query{}, err
	}
	source := job.Source{Format: job.Format(strings.ToLower(c.String("format"))), KeepBlank: c.Bool("keep-blank"), SkipBad: int64(skipBad)}
	source.Backslashes, source.Nulls = c.Bool("backslash-escapes"), c.StringSlice("null")
	var query job.Query
	if err := fillSpec(c, &source, &query); err != nil {
		return input.Reading{}, query, usageError{err}
	}
	return input.Reading{Spec: &record.Spec{Source: source, Columns: query.Uses()}, Survey: new(input.Survey)}, query, nil
}

func fillSpec(c *cli.Context, spec *job.Source, query *job.Query) error {
	for _, pair := range [][2]string{{"header", "no-header"}, {"words", "key"}, {"trim", "no-trim"}} {
		if c.IsSet(pair[0]) && c.IsSet(pair[1]) {
			return fmt.Errorf("--%s and --%s exclude each other; give one", pair[0], pair[1])
		}
	}
	if c.Bool("header") {
		spec.Header = job.HasHeader
	} else if c.Bool("no-header") {
		spec.Header = job.NoHeader
	}
	if c.Bool("trim") {
		spec.Spaces = job.TrimSpaces
	} else if c.Bool("no-trim") {
		spec.Spaces = job.KeepSpaces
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
		query.Keys = append(query.Keys, job.Field(field))
	}
	if query.Keys == nil && !c.Bool("words") {
		query.Keys = []job.Field{"1"}
	}
	for _, text := range c.StringSlice("agg") {
		aggregate, err := job.ParseAggregate(text)
		if err != nil {
			return err
		}
		query.Aggregates = append(query.Aggregates, aggregate)
	}
	if query.Aggregates == nil {
		query.Aggregates = []job.Aggregate{{Kind: aggregate.Count}}
	}
	return cmp.Or(spec.Validate(), query.Validate())
}

// ReadingArgs returns the flags from which Reading would make these.
func ReadingArgs(spec job.Source, query job.Query) (args []string) {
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
	add(spec.Backslashes, "--backslash-escapes")
	add(spec.Spaces == job.TrimSpaces, "--trim")
	add(spec.Spaces == job.KeepSpaces, "--no-trim")
	add(spec.Header == job.HasHeader, "--header")
	add(spec.Header == job.NoHeader, "--no-header")
	add(len(query.Keys) == 0, "--words")
	for _, field := range query.Keys {
		add(len(query.Keys) > 1 || field != "1", "--key", string(field))
	}
	for _, aggregate := range query.Aggregates {
		add(len(query.Aggregates) > 1 || aggregate.Field != "", "--agg", aggregate.String())
	}
	add(spec.DecimalMark != 0, "--decimal-mark", string(rune(spec.DecimalMark)))
	for _, null := range spec.Nulls {
		args = append(args, "--null="+null)
	}
	add(spec.SkipBad > 0, "--skip-bad", strconv.FormatInt(spec.SkipBad, 10))
	add(spec.KeepBlank, "--keep-blank")
	return args
}
