package parquet

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding"

	"unskew/internal/job"
	"unskew/internal/read/columnar"
	"unskew/internal/read/filter"
	"unskew/internal/read/parquet/parquettest"
	"unskew/internal/read/record"
)

const testName = "t.parquet"

func openBytes(content []byte) (columnar.File, error) {
	return Open(columnar.Stored{Name: testName, Size: int64(len(content)), Open: func(offset, size int64) (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(bytes.NewReader(content), offset, size)), nil
	}}, job.Source{})
}

// scanColumn passes each batch of a column to visit, but for some first rows of each row group.
func scanColumn(f columnar.File, column int, use job.Use, skip int, visit func(*record.Batch)) error {
	if err := f.Check(column); err != nil {
		return err
	}
	b := record.NewBatch(&record.Spec{Columns: []job.Use{use}})
	for i, group := range f.RowGroups() {
		if group.Rows <= skip {
			continue
		}
		scanner := f.Scan(i, []int{column})
		err := scanner.Skip(skip)
		for left := group.Rows - skip; left > 0 && err == nil; {
			if err = scanner.Read(b, left); err == nil {
				left -= b.Len()
				b.SpellAll()
				visit(b)
			}
		}
		scanner.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func textsOf(t *testing.T, f columnar.File, column, skip int) (texts []string) {
	t.Helper()
	if err := scanColumn(f, column, job.Use{AsText: true}, skip, func(b *record.Batch) {
		for _, field := range b.Columns[0] {
			texts = append(texts, string(field.In(b.Data)))
		}
	}); err != nil {
		t.Fatal(err)
	}
	return texts
}

// encodeColumn returns a file of one optional column.
func encodeColumn(t testing.TB, node library.Node, values []library.Value, options ...library.WriterOption) []byte {
	t.Helper()
	var file bytes.Buffer
	w := library.NewWriter(&file, append(options, library.NewSchema("t", library.Group{"c": library.Optional(node)}))...)
	for _, value := range values {
		level := 1
		if value.IsNull() {
			level = 0
		}
		if _, err := w.WriteRows([]library.Row{{value.Level(0, level, 0)}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func mustOpen(t *testing.T, content []byte) columnar.File {
	t.Helper()
	f, err := openBytes(content)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestTextOfEachType(t *testing.T) {
	fixed := func(text string) library.Value { return library.FixedLenByteArrayValue([]byte(text)) }
	const lateNanos = 86_399_000_000_001
	for _, c := range []struct {
		node  library.Node
		value library.Value
		want  string
	}{
		{library.Int(8), library.Int32Value(-128), "-128"},
		{library.Int(64), library.Int64Value(math.MinInt64), "-9223372036854775808"},
		{library.Uint(32), library.Int32Value(-1), "4294967295"},
		{library.Uint(64), library.Int64Value(-1), "18446744073709551615"},
		{library.Leaf(library.BooleanType), library.BooleanValue(true), "true"},
		{library.Leaf(library.FloatType), library.FloatValue(1.1), "1.1"},
		{library.Leaf(library.DoubleType), library.DoubleValue(1e-7), "0.0000001"},
		{library.Leaf(library.DoubleType), library.DoubleValue(math.Copysign(0, -1)), "0"},
		{library.Leaf(library.DoubleType), library.DoubleValue(math.NaN()), "NaN"},
		{library.Leaf(library.DoubleType), library.DoubleValue(math.Inf(-1)), "-Infinity"},
		{library.Decimal(2, 9, library.Int32Type), library.Int32Value(-5), "-0.05"},
		{library.Decimal(3, 18, library.Int64Type), library.Int64Value(1500), "1.500"},
		{library.Decimal(1, 20, library.FixedLenByteArrayType(9)), fixed("\xff\x00\x00\x00\x00\x00\x00\x00\x00"), "-1844674407370955161.6"},
		{library.Date(), library.Int32Value(-1), "1969-12-31"},
		{library.Time(library.Millisecond), library.Int32Value(3_723_500), "01:02:03.5"},
		{library.Timestamp(library.Microsecond), library.Int64Value(-1), "1969-12-31T23:59:59.999999Z"},
		{library.TimestampAdjusted(library.Nanosecond, false), library.Int64Value(1e18), "2001-09-09T01:46:40"},
		{library.Leaf(library.Int96Type), library.Int96Value(deprecated.Int96{lateNanos & math.MaxUint32, lateNanos >> 32, 2461043}), "2026-01-02T23:59:59.000000001"},
		{library.UUID(), fixed("\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\xff"), "00010203-0405-0607-0809-0a0b0c0d0eff"},
		{library.String(), library.ByteArrayValue([]byte("a\té")), "a\té"},
	} {
		f := mustOpen(t, encodeColumn(t, c.node, []library.Value{{}, c.value}))
		if got := textsOf(t, f, 0, 0); !slices.Equal(got, []string{"", c.want}) {
			t.Errorf("%v: got %q, want a null and %q", c.node.Type(), got, c.want)
		}
	}
}

func TestFieldsOfStructsHaveDottedPaths(t *testing.T) {
	type place struct {
		City *string `parquet:"city,optional"`
	}
	type row struct {
		Tags  map[string]int32 `parquet:"tags"`
		Place *place           `parquet:"place,optional"`
	}
	f := mustOpen(t, parquettest.Encode(t, []row{{}, {Place: &place{}}, {Place: &place{new("Rome")}}}))
	if got := fmt.Sprintf("%s %q", f.Names(), textsOf(t, f, 1, 0)); got != `[tags place.city] ["" "" "Rome"]` {
		t.Errorf("got %s", got)
	}
}

// A kind is a type of column, with its encodings and a way to draw a value and its text.
type kind struct {
	node      library.Node
	isNumber  bool
	encodings []encoding.Encoding
	draw      func(rng *rand.Rand, spread int64) (library.Value, string)
}

var (
	ofWholes = []encoding.Encoding{&library.Plain, &library.RLEDictionary, &library.DeltaBinaryPacked}
	ofFloats = []encoding.Encoding{&library.Plain, &library.RLEDictionary, &library.ByteStreamSplit}
	ofBytes  = []encoding.Encoding{&library.Plain, &library.RLEDictionary, &library.DeltaByteArray, &library.DeltaLengthByteArray}

	allCodecs = []compress.Codec{&library.Uncompressed, &library.Snappy, &library.Gzip, &library.Brotli, &library.Zstd, &library.Lz4Raw}
)

var kinds = []kind{
	{library.Int(64), true, ofWholes, func(rng *rand.Rand, spread int64) (library.Value, string) {
		n := rng.Int64N(spread)
		return library.Int64Value(n), fmt.Sprint(n)
	}},
	{library.Decimal(2, 9, library.Int32Type), true, ofWholes, func(rng *rand.Rand, spread int64) (library.Value, string) {
		n := rng.Int64N(min(spread, 1e9)) - 20
		return library.Int32Value(int32(n)), big.NewRat(n, 100).FloatString(2)
	}},
	{library.Leaf(library.DoubleType), true, ofFloats, func(rng *rand.Rand, spread int64) (library.Value, string) {
		x := float64(rng.Int64N(spread)-5) / math.Pow10(rng.IntN(7))
		return library.DoubleValue(x), strconv.FormatFloat(x, 'f', -1, 64)
	}},
	{library.Leaf(library.FloatType), true, ofFloats, func(rng *rand.Rand, spread int64) (library.Value, string) {
		x := float32(rng.Int64N(spread)) / 100
		return library.FloatValue(x), strconv.FormatFloat(float64(x), 'f', -1, 32)
	}},
	{library.Timestamp(library.Millisecond), false, ofWholes, func(rng *rand.Rand, spread int64) (library.Value, string) {
		at := time.UnixMilli(rng.Int64N(min(spread, 1e13))).UTC()
		return library.Int64Value(at.UnixMilli()), at.Format(time.RFC3339Nano)
	}},
	{library.String(), false, ofBytes, func(rng *rand.Rand, spread int64) (library.Value, string) {
		text := fmt.Sprintf("key%03d", rng.Int64N(spread))
		return library.ByteArrayValue([]byte(text)), text
	}},
	{library.Leaf(library.BooleanType), false, []encoding.Encoding{&library.Plain}, func(rng *rand.Rand, spread int64) (library.Value, string) {
		is := rng.Int64N(spread)%2 == 1
		return library.BooleanValue(is), strconv.FormatBool(is)
	}},
}

func pick[E any](rng *rand.Rand, choices ...E) E { return choices[rng.IntN(len(choices))] }

// drawFile returns a column of up to most rows, in any encoding, codec and version of pages.
func drawFile(t testing.TB, seed uint64, most int) (content []byte, want []string, _ kind) {
	rng := rand.New(rand.NewPCG(seed, 0))
	k, spread, nulls := kinds[int(seed)%len(kinds)], pick[int64](rng, 1, 30, 1100, 1e6, math.MaxInt64), pick(rng, 0, 0, 0.2, 0.99)
	values := make([]library.Value, 1+rng.IntN(most))
	want = make([]string, len(values))
	for i := range values {
		if rng.Float64() >= nulls {
			values[i], want[i] = k.draw(rng, spread)
		}
	}
	return encodeColumn(t, library.Encoded(k.node, pick(rng, k.encodings...)), values, library.Compression(pick(rng, allCodecs...)),
		library.DataPageVersion(1+rng.IntN(2)), library.PageBufferSize(pick(rng, 200, 3000, 1<<20)), library.MaxRowsPerRowGroup(pick[int64](rng, 999, 1e6))), want, k
}

func TestEveryEncodingGivesWhatWasWritten(t *testing.T) {
	for seed := range uint64(300) {
		content, want, k := drawFile(t, seed, 5000)
		f := mustOpen(t, content)
		if got := textsOf(t, f, 0, 0); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %.9q, want %.9q", seed, got[:min(len(got), 9)], want[:min(len(want), 9)])
		}
		skip, rest := int(seed)*7%1000, want
		var later []string
		for _, group := range f.RowGroups() {
			later, rest = append(later, rest[min(skip, group.Rows):group.Rows]...), rest[group.Rows:]
		}
		if !slices.Equal(textsOf(t, f, 0, skip), later) {
			t.Fatalf("seed %d: other values follow %d skipped rows", seed, skip)
		}
		if k.isNumber {
			checkNumbers(t, f, want)
		}
	}
}

// checkNumbers compares the numbers that come with no text to those of their texts.
func checkNumbers(t *testing.T, f columnar.File, texts []string) {
	t.Helper()
	if err := scanColumn(f, 0, job.Use{AsNumber: true}, 0, func(b *record.Batch) {
		b.ParseNumbers()
		for row, text := range texts[:b.Len()] {
			want, _ := record.ParseNumber([]byte(text), 0) // missing for the empty text
			if got := b.Numbers(0).At(row); !bytes.Equal(got.Append(nil), want.Append(nil)) {
				t.Fatalf("got %s, want %q", got.Append(nil), text)
			}
		}
		texts = texts[b.Len():]
	}); err != nil || len(texts) > 0 {
		t.Fatalf("%d numbers are left, with the error %v", len(texts), err)
	}
}

func TestBoundsRuleOutOnlyWhatAFilterDrops(t *testing.T) {
	ruledOut := 0
	for seed := range uint64(300) {
		content, texts, _ := drawFile(t, seed, 30)
		_, others, _ := drawFile(t, seed+uint64(1000*len(kinds)), 5)
		f := mustOpen(t, content)
		var values [][]byte
		for _, text := range texts {
			values = append(values, []byte(text))
		}
		for _, value := range append(others, texts[0], "15", "1970-01-01T00:00:01Z") {
			for _, operator := range []string{"=", "!=", "<", "<=", ">", ">="} {
				test, err := job.ParseFilter("c " + operator + " " + value)
				if err != nil || !f.Bounds(0, 0).RuleOut(test, "c", job.Source{}) {
					continue
				}
				ruledOut++
				if !filter.Only(values...).RuleOut(test, "c", job.Source{}) {
					t.Fatalf("seed %d: %v rules out %q", seed, test, texts)
				}
			}
		}
	}
	if ruledOut < 1000 {
		t.Errorf("only %d row groups were ruled out", ruledOut)
	}
}
