package race

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
)

// CacheDir returns the usual directory for what is kept between runs, which all checkouts share.
func CacheDir() (string, error) {
	home, err := os.UserCacheDir()
	return filepath.Join(home, "unskew", "bench"), err
}

// A Cache makes files and directories only when they are missing or outdated.
type Cache struct {
	Shell   *Shell
	Scratch string // on the same file system as they
}

// Install makes a virtual environment with the pinned packages, unless it exists.
func (c Cache) Install(ctx context.Context, dir, requirementsFile string) error {
	pins, err := os.ReadFile(requirementsFile)
	if err != nil {
		return err
	}
	return c.Keep(dir, string(pins), func(draft string) error {
		const install = `python3 -m venv "$OUT" && "$OUT/bin/python" -m pip install --quiet $PINS`
		_, err := c.Shell.Run(ctx, install, "OUT="+draft, "PINS="+string(pins))
		return err
	})
}

// Keep has build make a path anew, unless a stamp beside it says that it was made from the same source.
func (c Cache) Keep(path, source string, build func(draft string) error) error {
	dir, name := filepath.Split(path)
	stamp := filepath.Join(dir, "."+name+".recipe")
	stamped, _ := os.ReadFile(stamp)
	if _, err := os.Stat(path); err == nil && string(stamped) == source {
		return nil
	}
	log.Printf("making %s", path)
	draft := filepath.Join(c.Scratch, name)
	if err := build(draft); err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(path), os.Rename(draft, path)); err != nil {
		return err
	}
	return os.WriteFile(stamp, []byte(source), 0o666)
}
