package main

import (
	"bufio"
	"context"
	"errors"
	"os"
	"path/filepath"

	"unskew/bench/race"
)

// A cache keeps inputs in the shell's directory, and the peers beside it, for later runs and other checkouts.
type cache struct {
	race.Cache
}

// prepare makes an input, unless the same recipes have made it before.
func (c cache) prepare(ctx context.Context, name string) error {
	r := recipes[name]
	return c.Keep(filepath.Join(c.Shell.Dir, name), history(name), func(draft string) error {
		if r.write != nil {
			return generate(draft, r)
		}
		if r.from != "" {
			if err := c.prepare(ctx, r.from); err != nil {
				return err
			}
		}
		_, err := c.Shell.Run(ctx, r.script, "IN="+r.from, "OUT="+draft)
		return err
	})
}

// history is the text of all the recipes that lead to an input.
func history(name string) string {
	switch r := recipes[name]; {
	case r.write != nil:
		return r.source
	case r.from != "":
		return r.script + "\n" + history(r.from)
	default:
		return r.script + "\n"
	}
}

func generate(path string, r recipe) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	r.write(w, *records)
	return errors.Join(w.Flush(), f.Close())
}
