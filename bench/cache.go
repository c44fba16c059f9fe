package main

import (
	"bufio"
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"

	"unskew/bench/race"
)

// A cache keeps inputs in the shell's directory, and the peers beside it, for later runs and other checkouts.
type cache struct {
	shell   *race.Shell
	scratch string // on the same file system
}

// prepare makes an input, unless the same recipes have made it before.
func (c cache) prepare(ctx context.Context, name string) error {
	r := recipes[name]
	return c.keep(filepath.Join(c.shell.Dir, name), history(name), func(draft string) error {
		if r.write != nil {
			return generate(draft, r)
		}
		if r.from != "" {
			if err := c.prepare(ctx, r.from); err != nil {
				return err
			}
		}
		_, err := c.shell.Run(ctx, r.script, "IN="+r.from, "OUT="+draft)
		return err
	})
}

// history is the text of all the recipes that lead to an input.
func history(name string) string {
	switch r := recipes[name]; {
	case r.write != nil:
		return generatorSource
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

// installPeers makes a virtual environment with the pinned packages, unless it exists.
func (c cache) installPeers(ctx context.Context, dir string) error {
	pins, err := os.ReadFile(requirementsFile)
	if err != nil {
		return err
	}
	return c.keep(dir, string(pins), func(draft string) error {
		const install = `python3 -m venv "$OUT" && "$OUT/bin/python" -m pip install --quiet $PINS`
		_, err := c.shell.Run(ctx, install, "OUT="+draft, "PINS="+string(pins))
		return err
	})
}

// keep has build make a path anew, unless a stamp beside it says that it was made from the same source.
func (c cache) keep(path, source string, build func(draft string) error) error {
	dir, name := filepath.Split(path)
	stamp := filepath.Join(dir, "."+name+".recipe")
	stamped, _ := os.ReadFile(stamp)
	if _, err := os.Stat(path); err == nil && string(stamped) == source {
		return nil
	}
	log.Printf("making %s", path)
	draft := filepath.Join(c.scratch, name)
	if err := build(draft); err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(path), os.Rename(draft, path)); err != nil {
		return err
	}
	return os.WriteFile(stamp, []byte(source), 0o666)
}
