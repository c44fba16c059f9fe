package sample

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"sort"
	"sync"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/input"
	"unskew/internal/read/layout"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
	"unskew/internal/storage/files"
)

const (
	// Even with the fewer pieces, a key with 1 % of a sorted file fills three.
	localPieces  = 2048
	remotePieces = 400 // each costs a connection
	minPiece     = 128
	maxPiece     = 1 << 20

	// A CSV piece is searched this far, at least, for a quote that tells.
	quoteSearch = 32 << 10
	// After a wrong guess a field may seem never to end.
	maxGuessedRow = 8 << 20
)

// stride returns how far apart a file's pieces are, if a sample takes budget
// bytes of size.
func stride(file files.File, size, budget int64) int64 {
	pieces := int64(remotePieces)
	if files.IsLocal(file.Path) {
		pieces = localPieces
	}
	pieces = max(min(budget/minPiece, pieces), budget/maxPiece, 1)
	return max(size/pieces, 1)
}

// scatter cuts a file into stretches of about stride bytes, at least one, and
// returns a fraction of each. Its place there is drawn by lot, so that no
// period in the data can keep in step.
func scatter(file files.File, layout *layout.Layout, stride int64, fraction float64, seed uint64) []input.Split {
	size, lot := file.Size-layout.Body, rand.New(rand.NewPCG(seed, 0))
	pieces := make([]input.Split, max((size+stride/2)/stride, 1))
	stretch := float64(size) / float64(len(pieces))
	for i := range pieces {
		start := layout.Body + int64(stretch*(float64(i)+lot.Float64()*(1-fraction)))
		pieces[i] = input.Split{File: file, Start: start, End: start + max(int64(stretch*fraction), 1), Layout: layout}
	}
	return pieces
}

// atRowEnds replaces each piece of a CSV file by the exact split of about its size in which it starts.
func (s *sampler) atRowEnds(ctx context.Context, pieces []input.Split) ([]input.Split, error) {
	exact, err := s.Plan(ctx, []files.File{pieces[0].File}, input.Cut{Size: pieces[0].Size(), CSV: true})
	if err != nil || exact[0].Layout == nil { // the piece is all of the file
		return pieces, err
	}
	for i, piece := range pieces {
		pieces[i] = exact[sort.Search(len(exact)-1, func(at int) bool { return exact[at].End > piece.Start })]
	}
	return slices.Compact(pieces), nil
}

// fromRowEnds moves the pieces of a CSV file on to where a row ends, and the first to the file's first row.
func fromRowEnds(ctx context.Context, pieces []input.Split) ([]input.Split, error) {
	first, starts := pieces[0], []int64(nil)
	for _, piece := range pieces[1:] {
		starts = append(starts, piece.Start)
	}
	starts, err := input.PeekRowEnds(ctx, first.File, first.Layout, starts)
	pieces = pieces[:0]
	for _, start := range append([]int64{first.Layout.Body}, starts...) {
		pieces = append(pieces, input.Split{File: first.File, Start: start, End: start + first.Size(), Layout: first.Layout})
	}
	return pieces, err
}

// A scratch is the buffers for reading one piece.
type scratch struct {
	block lines.Block
	lead  bytes.Buffer
}

func (s *sampler) readPieces(ctx context.Context, byFile [][]input.Split) error {
	pieces, pool := slices.Concat(byFile...), sync.Pool{New: func() any { return new(scratch) }}
	s.sample.Pieces += len(pieces)
	return inParallel(ctx, len(pieces), func(_ context.Context, i int) error {
		buffers := pool.Get().(*scratch)
		defer pool.Put(buffers)
		return s.readPiece(pieces[i], buffers)
	})
}

// readPiece samples the records that start in a piece. The number of their
// lines is unknown, so an error gives an offset.
func (s *sampler) readPiece(piece input.Split, buffers *scratch) error {
	file, err := piece.File.Open(piece.Start)
	if err != nil {
		return err
	}
	defer file.Close()
	layout, block := piece.Layout, &buffers.block
	source, options := io.Reader(file), layout.Lines()
	options.Start, options.End = piece.Start-layout.Body, piece.End-layout.Body
	guessed := layout.Format == job.CSV && options.Start > 0 && !s.exact
	if guessed {
		buffers.lead.Reset()
		if _, err := buffers.lead.ReadFrom(io.LimitReader(file, max(piece.Size(), quoteSearch))); err != nil {
			return err
		}
		skip := rowEnd(buffers.lead.Bytes(), layout.Separator)
		buffers.lead.Next(skip)
		source, options.Start, options.MaxLine = io.MultiReader(&buffers.lead, file), options.Start+int64(skip), maxGuessedRow
	}
	for reader := lines.NewReader(source, options); ; {
		switch err := reader.Read(block); {
		case errors.Is(err, io.EOF), guessed && (errors.Is(err, lines.ErrOpenQuote) || errors.Is(err, lines.ErrTooLong)):
			return nil
		case errors.Is(err, lines.ErrOpenQuote), errors.Is(err, lines.ErrTooLong), errors.Is(err, lines.ErrTooWide):
			return fmt.Errorf("%s, after byte %d: %w; drop --sample to find it", piece.File.Path, piece.Start, err)
		case err != nil:
			return err
		}
		tally, err := s.pass(layout, block)
		if refusal, ok := errors.AsType[*message.Fault](err); ok {
			return fmt.Errorf("%s, the line at byte %d: %w", piece.File.Path, layout.Body+block.Offset+int64(refusal.At), refusal)
		} else if err != nil {
			return err
		}
		if !s.account(len(block.Data), tally, guessed) {
			return fmt.Errorf("%s, the line at byte %d: %w", piece.File.Path, layout.Body+block.Offset+int64(tally.FirstBad.At), tally.FirstBad)
		}
	}
}

// account notes a block of a piece, and reports whether its bad records are tolerated.
func (s *sampler) account(size int, tally record.Tally, guessed bool) bool {
	if s.Progress != nil {
		s.Progress.Add(int64(size))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if guessed {
		s.sample.Unreadable, tally.Bad = s.sample.Unreadable+tally.Bad, 0
	}
	s.covered += float64(size)
	s.tally.Add(tally)
	return tally.Bad == 0 || s.tally.Bad <= s.Spec.SkipBad
}

// rowEnd guesses where the CSV row ends that text starts within.
func rowEnd(text []byte, delimiter byte) int {
	quoted := startsQuoted(text, delimiter)
	for at, c := range text {
		if c == '"' {
			quoted = !quoted
		} else if !quoted && (c == '\n' || c == '\r') {
			return at
		}
	}
	return len(text)
}

// startsQuoted guesses whether text starts inside a quoted field. Quotes come in
// pairs, so the first one that can only open a field, or only close one, tells.
func startsQuoted(text []byte, delimiter byte) bool {
	parts := func(c byte) bool { return c == delimiter || c == '\n' || c == '\r' }
	odd := false // the number of quotes so far
	for at := 0; ; {
		found := bytes.IndexByte(text[at:], '"')
		if found < 0 {
			return false
		}
		first := at + found
		at = len(text) - len(bytes.TrimLeft(text[first:], `"`))
		if (at-first)%2 == 0 { // an empty field, or quotes that stand for themselves
			continue
		}
		if first > 0 && at < len(text) {
			if mayOpen, mayClose := parts(text[first-1]), parts(text[at]); mayOpen != mayClose {
				return mayClose != odd
			}
		}
		odd = !odd
	}
}
