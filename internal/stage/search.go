package stage

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"unskew/internal/group/sets"
	"unskew/internal/salt/bands"
	"unskew/internal/storage/files"
	"unskew/internal/value/aggregate"
	"unskew/internal/value/decimal"
	"unskew/internal/value/multiset"
	"unskew/internal/value/partial"
	"unskew/internal/value/scan"
)

// A Search finds the percentiles of the hot keys, and reads only the bands that hold their ranks.
type Search struct {
	Table   *bands.Table
	Shape   partial.Shape
	Stored  map[int]StoredBand // by number; a band with no numbers may be left out
	Threads int
	Memory  int64
}

// A StoredBand is a band in the BandFile with a path.
type StoredBand struct {
	Path string
	Extent
}

// Run writes a partial for each hot key, of the shape that the reducers have written, with nothing but its percentiles.
func (s Search) Run(ctx context.Context, w io.Writer) error {
	format := partial.Format{Shape: s.Shape.Found().Counted()}
	band := &openBand{Search: s, ctx: ctx, number: -1}
	defer band.close()
	for _, flat := range slices.Sorted(maps.Keys(s.Table.Hot)) {
		var cells []decimal.Number
		hasNumbers := false
		for i, kind := range s.Shape.Kinds {
			if kind.Takes != aggregate.Set {
				cells = append(cells, make([]decimal.Number, len(format.Kinds[i].Cells))...)
				continue
			}
			found := band.percentile(&s.Table.Hot[flat].Sets[s.Shape.SetOf(i)], kind.Rank)
			cells, hasNumbers = append(cells, found), hasNumbers || !found.Missing()
		}
		if band.err != nil {
			return band.err
		}
		if !hasNumbers { // The reducers have the key, if the job has.
			continue
		}
		if _, err := w.Write(format.AppendLine(nil, []byte(flat), cells, nil)); err != nil {
			return err
		}
	}
	return nil
}

// An openBand is the one that was last searched, in bounded memory.
type openBand struct {
	Search
	ctx    context.Context
	number int
	store  *sets.Store
	reader *sets.Reader
	err    error
}

func (b *openBand) close() {
	if b.store != nil {
		b.store.Close()
	}
}

func (b *openBand) percentile(cuts *bands.Cuts, fraction decimal.Fraction) decimal.Number {
	var n int64
	for band := range len(cuts.Starts) + 1 {
		n += b.Stored[cuts.First+band].Count
	}
	return multiset.Percentile(fraction, n, func(rank int64) decimal.Number {
		band := cuts.First
		for ; rank >= b.Stored[band].Count; band++ {
			rank -= b.Stored[band].Count
		}
		return b.at(band, rank)
	})
}

// at returns the number of a rank within a band.
func (b *openBand) at(band int, rank int64) (number decimal.Number) {
	if b.err == nil && band != b.number {
		b.number, b.err = band, b.open(b.Stored[band])
	}
	if b.err == nil {
		number = b.reader.At(rank)
		b.err = b.reader.Err
	}
	return number
}

func (b *openBand) open(band StoredBand) error {
	b.close()
	b.store = sets.NewStore(0, b.Memory/2)
	b.reader = sets.NewReader(b.ctx, []*sets.Store{b.store}, b.Threads, b.Memory/2)
	file, err := files.OpenAt(band.Path, band.Start)
	if err != nil {
		return err
	}
	defer file.Close()
	set, err := b.load(io.LimitReader(file, band.Size))
	if err == nil && b.reader.Open(set) != band.Count {
		return fmt.Errorf("%s does not have the numbers that its reducer has counted; run the job again", band.Path)
	}
	return err
}

// load moves lines of numbers into the store, up to one that is damaged.
func (b *openBand) load(r io.Reader) (set multiset.Packed, err error) {
	const entriesAtOnce = 16 << 10
	var parser multiset.Parser
	var numbers multiset.Column
	var packed multiset.Packed
	keep := func() {
		packed = numbers.Pack(packed[:0], 0, numbers.Len())
		numbers.Reset()
		set, err = b.store.AppendLight(set, packed)
		err = cmp.Or(err, context.Cause(b.ctx))
	}
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, writeSize), partial.MaxLine)
	for err == nil && lines.Scan() {
		if !parser.Parse(&numbers, scan.Padded(lines.Bytes()), scan.Span{End: uint32(len(lines.Bytes()))}) {
			return set, lines.Err()
		}
		if numbers.Len() >= entriesAtOnce {
			keep()
		}
	}
	if err == nil {
		keep()
	}
	return set, cmp.Or(err, lines.Err())
}
