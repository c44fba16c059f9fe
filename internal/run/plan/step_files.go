package plan

import (
	"context"
	"fmt"
	"io"

	"unskew/internal/read/input"
	"unskew/internal/run/transfer"
	"unskew/internal/storage/files"
)

// makeScratch makes the private directory for all that is not a result.
type makeScratch struct{ dir string }

func (m makeScratch) subdirs() []string {
	return []string{files.Join(m.dir, inputsDir), files.Join(m.dir, uploadsDir)}
}

func (m makeScratch) Do(_ context.Context, d Driver) error {
	if err := files.MkdirPrivate(m.dir); err != nil {
		return fmt.Errorf("cannot make a directory for temporary files: %w", err)
	}
	d.Temporary(m.dir)
	for _, dir := range m.subdirs() {
		if err := files.MkdirAll(dir); err != nil {
			return err
		}
	}
	return nil
}

func (m makeScratch) Print(s *Script) {
	if s.Cluster == nil {
		s.Add(quote("mkdir", "-m", "700", m.dir))
		s.removeAtEnd(m.dir)
		s.Add(quote(append([]string{"mkdir"}, m.subdirs()...)...))
		return
	}
	s.Add(s.fs(append([]string{"-mkdir", "-p"}, m.subdirs()...)...))
	s.removeAtEnd(m.dir)
	s.Add(s.fs("-chmod", "700", m.dir))
}

// copyFiles fills the scratch directory. It fails if a listed file has been replaced.
type copyFiles struct {
	verb   string // for the progress line
	copies []transfer.Copy
}

func (c copyFiles) Do(ctx context.Context, d Driver) error {
	return transfer.CopyAll(ctx, c.copies, d.ShowBytes(c.verb))
}

func (c copyFiles) Print(s *Script) {
	var listed checkUnchanged
	for _, one := range c.copies {
		switch from := one.From.Path; {
		case one.Decompress:
			s.pipe(s.unskew(0, Decompress, "--", from), s.store(one.To))
		case one.IsDir:
			s.Add(s.fs("-put", escapePath(from), one.To))
		case from == files.Stdin:
			s.Add(s.store(one.To))
		case files.IsLocal(from):
			s.Add(s.store(one.To) + " <" + quote(files.Parse(from).Path))
		default:
			s.pipe(s.fs("-cat", files.Pattern(from)), s.store(one.To))
		}
		if one.From.Size >= 0 {
			listed = append(listed, one.From)
		}
	}
	if len(listed) > 0 {
		listed.Print(s)
	}
}

// writeFile saves lines of JSON.
type writeFile struct{ path, text string }

func (f writeFile) Do(context.Context, Driver) error {
	return files.WriteFile(f.path, func(w io.Writer) error {
		_, err := io.WriteString(w, f.text)
		return err
	})
}

func (f writeFile) Print(s *Script) { s.Add(s.store(f.path) + hereDocument(f.text)) }

// checkUnchanged fails if a file is no longer the one that the plan was made for.
type checkUnchanged []files.File

func (c checkUnchanged) Do(context.Context, Driver) error { return files.CheckUnchanged(c) }

func (c checkUnchanged) Print(s *Script) {
	s.Add(s.unskew(0, CheckInputs) + hereDocument(encodeRanges(Ranges{Splits: input.Whole(c)})))
}

// keepBOM prepares a job's parts for the next job.
type keepBOM struct{ dir string }

func (k keepBOM) Do(ctx context.Context, _ Driver) error { return transfer.KeepBOM(ctx, k.dir) }
func (k keepBOM) Print(s *Script)                        { s.Add(s.unskew(0, KeepBOM, k.dir)) }
