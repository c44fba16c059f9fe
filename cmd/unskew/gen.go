package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/urfave/cli/v2"

	"unskew/internal/cli/command"
	"unskew/internal/inspect/gen"
	"unskew/internal/storage/codec"
	"unskew/internal/storage/files"
)

func genCommand() *cli.Command {
	return &cli.Command{
		Name:      "gen",
		Usage:     "write test data with a known skew",
		UsageText: "unskew gen -o classic.txt\nunskew gen --kind zipf --records 1000000 | unskew run - --top 5",
		Description: `Each line is a key, an amount and filler words, parted by spaces. The same flags give the same bytes.

classic  keys 1 to 10, shuffled: 5 starts 91 % of the lines, each other key 1 %
zipf     a few hot keys and a long tail: about a million keys in 10 million lines
unique   every key is different, and there is no filler`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "kind", Value: string(gen.Classic), Usage: "the `KIND` of keys: classic, zipf or unique"},
			&cli.Int64Flag{Name: "records", Value: gen.DefaultRecords, Base: 10, Usage: "write `N` lines"},
			&cli.Uint64Flag{Name: "seed", Base: 10, Usage: "another `N` gives other lines"},
			&cli.Int64Flag{Name: "keys", Value: gen.DefaultKeys, Base: 10, Usage: "zipf: draw from `N` keys"},
			&cli.Float64Flag{Name: "exponent", Value: gen.DefaultExponent, Usage: "zipf: the key of rank r has the weight 1/r^`S`"},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "write a new `FILE`, local or hdfs://, instead of standard output"},
		},
		Action: runGen,
	}
}

func runGen(c *cli.Context) error {
	options := gen.Options{
		Kind:     gen.Kind(c.String("kind")),
		Records:  c.Int64("records"),
		Seed:     c.Uint64("seed"),
		Keys:     c.Int64("keys"),
		Exponent: c.Float64("exponent"),
	}
	name := c.String("output")
	switch err := options.Validate(); {
	case c.Args().Present():
		return command.Usagef("gen reads no input; to write to %q, put -o before it", c.Args().First())
	case err != nil:
		return command.Usagef("%v", err)
	case options.Keys == 0 || options.Exponent == 0:
		return command.Usagef("--keys and --exponent must be above 0")
	case options.Kind != gen.Zipf && (c.IsSet("keys") || c.IsSet("exponent")):
		return command.Usagef("--keys and --exponent shape Zipf keys; add --kind zipf")
	case codec.Suffix(name) != "":
		return command.Usagef("gen writes plain text; to make %s, pipe it through a compressor", name)
	}
	if name == "" || name == "-" {
		return gen.Write(command.Stdout(c.Context), options)
	}
	err := files.WriteFile(name, func(w io.Writer) error { return gen.Write(interruptible{c.Context, w}, options) })
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; remove it, or choose another name", name)
	}
	return err
}

// An interruptible writer fails once its context has ended.
type interruptible struct {
	ctx context.Context
	w   io.Writer
}

func (i interruptible) Write(p []byte) (int, error) {
	if i.ctx.Err() != nil {
		return 0, context.Cause(i.ctx)
	}
	return i.w.Write(p)
}
