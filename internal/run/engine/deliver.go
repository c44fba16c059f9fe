package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"unskew/internal/output"
	"unskew/internal/storage/files"
	"unskew/internal/storage/manifest"
)

// Claim takes the output directory, if there is one and it is not ours yet.
func (r *Run) Claim() (err error) {
	dir := r.Output.Dir
	switch {
	case dir == "" || r.out != nil:
		return nil
	case r.Output.Overwrite:
		r.out, err = files.NewReplacement(dir)
		return err
	}
	r.out, err = files.NewOutput(dir)
	if errors.Is(err, fs.ErrExist) && files.CheckReplaceable(dir) == nil {
		return fmt.Errorf("%w, or pass --overwrite", err)
	}
	return err
}

// Release removes a claimed output that has not been finished.
func (r *Run) Release() {
	if r.out != nil {
		r.out.Abort()
	}
}

// deliver has work write the rows, and then commits them. The caller must Release.
func (r *Run) deliver(work func() error) error {
	if err := r.Claim(); err != nil {
		return err
	}
	if err := work(); err != nil || r.out == nil {
		return err
	}
	return r.out.Commit()
}

// writeManifest says in the output directory what its parts hold.
func (r *Run) writeManifest(described manifest.Manifest) error {
	if r.out == nil {
		return nil
	}
	return r.writePart(files.ManifestName, func(w io.Writer) error {
		_, err := io.WriteString(w, described.Text())
		return err
	})
}

// writePart has write make a part file, or else write to Stdout.
func (r *Run) writePart(name string, write func(io.Writer) error) error {
	if r.out == nil {
		return write(r.Progress.Before(r.Stdout))
	}
	part, err := r.out.Create(name)
	if err != nil {
		return err
	}
	return cmp.Or(write(part), part.Close())
}

// rows returns how to write totals, under these names unless the user gave others.
func (r *Run) rows(names []string) output.Options {
	rows := output.Options(r.Output.Rows)
	if rows.Names == nil {
		rows.Names = names
	}
	return rows
}
