package sample

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"unskew/internal/read/input"
	"unskew/internal/storage/files"
)

// planTable is scatter for a Parquet file, whose pieces are ranges of rows.
func (s *sampler) planTable(file files.File, stride int64, seed uint64) {
	lot := rand.New(rand.NewPCG(seed, 0))
	pieces := make([]input.Piece, max((file.Size+stride/2)/stride, 1))
	for i := range pieces {
		start := float64(i) + lot.Float64()*(1-s.fraction)
		pieces[i] = input.Piece{Start: start / float64(len(pieces)), End: (start + s.fraction) / float64(len(pieces))}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tables = append(s.tables, input.Split{File: file, Sample: &input.Sample{Pieces: pieces}})
	s.sample.Pieces += len(pieces)
	s.covered += s.fraction * float64(file.Size)
	s.partial = s.partial || s.fraction < 1
}

// readTables reads them in one pass, since a column that one lacks may be in another.
func (s *sampler) readTables(ctx context.Context, consume input.Consume) error {
	slices.SortFunc(s.tables, func(a, b input.Split) int { return strings.Compare(a.File.Path, b.File.Path) })
	tally, err := s.Records(ctx, s.tables, consume)
	s.tally.Add(tally)
	return err
}
