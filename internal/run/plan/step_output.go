package plan

import (
	"context"

	"unskew/internal/job"
	"unskew/internal/storage/files"
	"unskew/internal/storage/manifest"
)

// claimOutput fails, before any work is done, if the output directory cannot be
// made. No command outlives its step, so a script gives it back until its last.
type claimOutput struct{}

func (claimOutput) Do(_ context.Context, d Driver) error { return d.Claim() }
func (claimOutput) Print(s *Script)                      { s.Add(s.unskew(job.DirFlags, CheckOutput)) }

// merge turns parts of partials into the rows.
type merge struct {
	dir    string
	salted bool
}

func (m merge) Do(ctx context.Context, d Driver) error { return d.Merge(ctx, m.dir, m.salted) }

// Print tells the command, in a manifest, what the driver knows of the parts.
func (m merge) Print(s *Script) {
	described := manifest.New(manifest.QueryOf(s.Job), job.Rows{Format: job.TSV, Partials: true})
	described.Salted = m.salted
	writeFile{files.Join(m.dir, files.ManifestName), described.Text()}.Print(s)
	words := []string{"merge", m.dir}
	if m.salted {
		words = append(words, "--desalt")
	}
	s.Add(s.unskew(job.RowFlags|job.DirFlags|job.ProcessFlags|job.MemoryFlag, words...))
}

// collect prints or copies parts of rows.
type collect struct{ dir string }

func (c collect) Do(ctx context.Context, d Driver) error { return d.Collect(ctx, c.dir) }
func (c collect) Print(s *Script)                        { s.Add(s.unskew(job.DirFlags, Collect, c.dir)) }

// publish moves parts of rows into the output directory. The properties say whether they may stay compressed.
type publish struct{ dir string }

func (p publish) Do(ctx context.Context, d Driver) error { return d.Publish(ctx, p.dir) }
func (p publish) Print(s *Script)                        { s.Add(s.unskew(job.DirFlags|job.PropertyFlags, Publish, p.dir)) }
