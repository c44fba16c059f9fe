package stage

import (
	"bufio"
	"bytes"
	"sort"
	"strconv"

	"github.com/zeebo/xxh3"

	"unskew/internal/hadoop/partition"
	"unskew/internal/salt"
	"unskew/internal/salt/bands"
	"unskew/internal/value/decimal"
	"unskew/internal/value/key"
	"unskew/internal/value/multiset"
	"unskew/internal/value/partial"
)

// Banding is how the mappers of a job with percentiles share out their lines.
type Banding struct {
	Table *bands.Table
	// Partials says that the job's output keeps the numbers. A hot key's are then
	// dealt out in turn, since nothing will be searched.
	Partials bool
}

// Hadoop pays for each line and hardly for its bytes, so these mappers write bundles,
// whose keys have a salt that is aimed at their reducer. There are two kinds:
//
//	k_SALT TAB &key TAB partial TAB key TAB partial …
//	bBAND_SALT TAB &count TAB numbers
//
// They pass only between the tasks of one job, and are never stored.
const (
	keysBundle = 'k'
	bandBundle = 'b'
	bundleMark = '&'
	// A bundle is written once it has bundleBytes, or fewer if there are very many.
	// As all are about that long, a reducer's lines are a measure of its load.
	bundleBytes = 4 << 10
)

// A bundler writes rows as bundles.
type bundler struct {
	Banding
	out     *bufio.Writer // whose errors are sticky
	format  partial.Format
	aimer   *salt.Aimer
	size    int
	keys    []bundle // by reducer
	bands   []bundle
	turn    int
	text    []byte
	cells   []decimal.Number
	members [][]byte // by aggregate
}

type bundle struct {
	key   []byte
	text  []byte // each part with a separator before it
	count int64  // of a band's numbers
}

func newBundler(out *bufio.Writer, shape partial.Shape, banding Banding, memory int64) *bundler {
	t := banding.Table
	w := &bundler{
		Banding: banding, out: out, format: partial.Format{Shape: shape}, aimer: salt.NewAimer(t.Reducers, salt.Mark),
		size:  int(min(bundleBytes, memory/2/int64(t.Reducers+t.Bands))),
		cells: make([]decimal.Number, len(shape.Ops())), members: make([][]byte, len(shape.Kinds)),
	}
	for reducer := range t.Reducers {
		w.keys = append(w.keys, w.newBundle([]byte{keysBundle}, reducer))
	}
	for band := range t.Bands {
		w.bands = append(w.bands, w.newBundle(strconv.AppendInt([]byte{bandBundle}, int64(band), 10), t.ReducerOfBand(band)))
	}
	return w
}

func (w *bundler) newBundle(name []byte, reducer int) bundle {
	return bundle{key: w.aimer.Aim(partition.Hash(name), reducer).Append(name, salt.Mark)}
}

// addRows takes the rows of a full table.
func (w *bundler) addRows(rows partial.Rows) error {
	var last *bands.Key // whose cells have been sent
	for b := range rows {
		done := 0
		for i, row := range b.Keys {
			flat, aggregate, value := partial.CutMember(row.In(b.Data))
			hot := w.Table.Hot[string(flat)]
			if hot == nil {
				continue
			}
			w.addWhole(b, done, i)
			done = i + 1
			switch {
			case value != nil:
				w.addMember(flat, aggregate, value)
			case w.Partials:
				w.turn++
				w.addLine(w.turn%len(w.keys), w.format.Print(w.text[:0], b.Slice(i, i+1)))
			default:
				if hot != last {
					w.addCells(flat, b, i)
				}
				last = hot
				for set := range b.Sets {
					w.addNumbers(&hot.Sets[set], &b.Sets[set], i)
				}
			}
		}
		w.addWhole(b, done, len(b.Keys))
	}
	return w.out.Flush()
}

// addWhole sends the rows from start up to end, each to its key's reducer.
func (w *bundler) addWhole(b *partial.Batch, start, end int) {
	if start == end {
		return
	}
	w.text = w.format.Print(w.text[:0], b.Slice(start, end))
	for line := range bytes.Lines(w.text) {
		w.addLine(w.Table.ReducerOfKey(line[:bytes.IndexByte(line, '\t')]), line)
	}
}

// addMember sends a hot key's distinct value to the reducer that its hash picks, which can then count it.
func (w *bundler) addMember(flat []byte, aggregate int, value []byte) {
	clear(w.cells)
	w.members[aggregate] = partial.AppendValue(w.members[aggregate], value)
	w.text = w.format.AppendLine(w.text[:0], flat, w.cells, w.members)
	w.members[aggregate] = w.members[aggregate][:0]
	w.addLine(int(xxh3.Hash(value)%uint64(len(w.keys))), w.text)
}

// addCells sends a hot key's row without its sets.
func (w *bundler) addCells(flat []byte, b *partial.Batch, row int) {
	b.CellsAt(w.cells, row)
	wire, _ := key.Wire(nil, flat)
	w.addLine(w.Table.ReducerOfKey(wire), w.format.AppendLine(w.text[:0], flat, w.cells, w.members))
}

// addNumbers sends a row's set, which is sorted, to its bands.
func (w *bundler) addNumbers(cuts *bands.Cuts, column *multiset.Column, row int) {
	for start, end := column.Bounds(row); start < end; {
		band, n := cuts.Find(column.Numbers.At(start)), end-start
		if band < len(cuts.Starts) {
			n = sort.Search(n, func(i int) bool {
				number := column.Numbers.At(start + i)
				return number.Compare(&cuts.Starts[band]) >= 0
			})
		}
		to := &w.bands[cuts.First+band]
		to.text, to.count = column.AppendText(append(to.text, multiset.Separator), start, start+n), to.count+column.Weight(start, start+n)
		w.writeIfOver(to, w.size)
		start += n
	}
}

func (w *bundler) addLine(reducer int, line []byte) {
	to := &w.keys[reducer]
	to.text = append(append(to.text, '\t'), line[:len(line)-1]...)
	w.writeIfOver(to, w.size)
}

func (w *bundler) writeIfOver(b *bundle, size int) {
	if len(b.text) <= size {
		return
	}
	line := append(append(w.out.AvailableBuffer(), b.key...), '\t', bundleMark)
	if b.key[0] == bandBundle {
		line = append(strconv.AppendInt(line, b.count, 10), '\t')
	}
	_, _ = w.out.Write(append(append(line, b.text[1:]...), '\n')) // Flush reports it.
	b.text, b.count = b.text[:0], 0
	if cap(b.text) > 4*w.size {
		b.text = nil
	}
}

// flush writes the bundles that are not full.
func (w *bundler) flush() error {
	for _, bundles := range [][]bundle{w.keys, w.bands} {
		for i := range bundles {
			w.writeIfOver(&bundles[i], 0)
		}
	}
	return w.out.Flush()
}
