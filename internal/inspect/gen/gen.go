// Package gen writes test data with a known skew, in constant memory. The same
// options always give the same bytes.
//
// A line is a key, an amount from 0.00 to 999.99, and filler words, parted by
// single spaces. All lines of one kind have the same number of fields. The two
// sides of a join, Clicks and Users, are CSV with a header instead.
package gen

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
)

// A Kind is a distribution of keys.
type Kind string

const (
	// Classic has the keys 1 to 10, shuffled. Each cold key starts a hundredth
	// of the lines, rounded down, and 5 starts the rest. Six fields.
	Classic Kind = "classic"
	// Zipf draws the key of rank r in proportion to r to the power of
	// -Exponent. A key is 8 hexadecimal digits, unrelated to its rank. Five fields.
	Zipf Kind = "zipf"
	// Unique gives each line its own key of 12 hexadecimal digits. Two fields.
	Unique Kind = "unique"
	// Clicks has the columns user, amount and page. Its users are drawn as Zipf's keys are.
	Clicks Kind = "clicks"
	// Users has the columns id, country and name, and Keys rows whose ids all differ. It
	// lacks one in twenty of the users of Clicks, and has as many that Clicks lacks.
	Users Kind = "users"
)

var kinds = []Kind{Classic, Zipf, Unique, Clicks, Users}

var headers = map[Kind]string{Clicks: "user,amount,page\n", Users: "id,country,name\n"}

// With these defaults, Zipf lines hold about a million different keys.
const (
	DefaultRecords  = 10_000_000
	DefaultKeys     = 5_000_000
	DefaultExponent = 1.1
)

// DefaultUsers is the Keys of the sides of a join.
const DefaultUsers = 1_000_000

const (
	zipfDigits   = 8
	uniqueDigits = 12
	maxKeys      = 1 << (4 * zipfDigits)
	maxUsers     = maxKeys / 2
	amounts      = 100_000 // in cents
	maxRecords   = 1 << (4 * uniqueDigits)
)

// Options describe the data.
type Options struct {
	Kind     Kind  // Classic if empty
	Records  int64 // lines to write, but for Users
	Seed     uint64
	Keys     int64   // how many keys Zipf draws from; DefaultKeys, or for a join DefaultUsers, if 0
	Exponent float64 // Zipf's skew; DefaultExponent if 0
	Missing  float64 // the share of Clicks that have no user
}

// Validate reports options that Write would refuse.
func (o Options) Validate() error {
	switch {
	case o.Kind != "" && !slices.Contains(kinds, o.Kind):
		return fmt.Errorf("unknown kind %q; choose classic, zipf, unique, clicks or users", o.Kind)
	case (o.Kind == Clicks || o.Kind == Users) && o.Keys > maxUsers:
		return fmt.Errorf("cannot make %d users; choose from 1 to %d", o.Keys, int64(maxUsers))
	case o.Missing < 0 || o.Missing > 1 || math.IsNaN(o.Missing):
		return fmt.Errorf("cannot leave a share of %v without a key; choose from 0 to 1", o.Missing)
	case o.Records < 0 || o.Records > maxRecords:
		return fmt.Errorf("cannot write %d records; choose from 0 to %d", o.Records, int64(maxRecords))
	case o.Keys < 0 || o.Keys > maxKeys:
		return fmt.Errorf("cannot draw from %d keys; choose from 1 to %d", o.Keys, int64(maxKeys))
	case o.Exponent < 0 || math.IsNaN(o.Exponent) || math.IsInf(o.Exponent, 0):
		return fmt.Errorf("cannot use the exponent %v; choose a number above 0", o.Exponent)
	}
	return nil
}

// Write writes the lines to w, in large blocks.
func Write(w io.Writer, o Options) error {
	if err := o.Validate(); err != nil {
		return err
	}
	const blockSize = 128 << 10
	appendLine, count := o.lines(rand.New(rand.NewPCG(o.Seed, 0)))
	block := append(make([]byte, 0, 2*blockSize), headers[o.Kind]...)
	for range count {
		if len(block) >= blockSize {
			if _, err := w.Write(block); err != nil {
				return err
			}
			block = block[:0]
		}
		block = appendLine(block)
	}
	_, err := w.Write(block)
	return err
}

// A lineSource appends the next line, with its line break.
type lineSource func(dst []byte) []byte

// lines returns the kind's source of lines, and how many to take.
func (o Options) lines(rng *rand.Rand) (lineSource, int64) {
	switch o.Kind {
	case Clicks:
		return o.clickLines(rng), o.Records
	case Users:
		return o.userLines(rng), int64(o.users())
	}
	appendKey, fillerWords := o.keys(rng)
	fillers := makeFillers(rng, fillerWords)
	return func(dst []byte) []byte {
		random := rng.Uint64()
		dst = appendAmount(append(appendKey(dst), ' '), (random>>32)*amounts>>32)
		return append(dst, fillers[random%fillerCount]...)
	}, o.Records
}

// keys returns the kind's source of keys, and how many filler words its lines have.
func (o Options) keys(rng *rand.Rand) (keySource, int) {
	switch o.Kind {
	case Zipf:
		return zipfKeys(rng, uint64(cmp.Or(o.Keys, DefaultKeys)), cmp.Or(o.Exponent, DefaultExponent)), 3
	case Unique:
		return uniqueKeys(rng), 0
	default:
		return classicKeys(rng, uint64(o.Records)), 4
	}
}

func appendAmount(dst []byte, cents uint64) []byte {
	dst = strconv.AppendUint(dst, cents/100, 10)
	return append(dst, '.', byte('0'+cents/10%10), byte('0'+cents%10))
}

const fillerCount = 4096

var vocabulary = [...]string{
	"amber", "birch", "cedar", "delta", "ember", "fern", "grove", "harbor", "island", "juniper", "kelp",
	"lake", "meadow", "north", "oak", "pebble", "quartz", "river", "stone", "timber", "upland", "valley",
	"willow", "yarrow", "zinc", "brook", "cliff", "dune", "field", "glacier", "hill", "moss",
}

// makeFillers returns the ends of lines to choose from, each with its line break.
func makeFillers(rng *rand.Rand, words int) *[fillerCount]string {
	var fillers [fillerCount]string
	for i := range fillers {
		for range words {
			fillers[i] += " " + vocabulary[rng.IntN(len(vocabulary))]
		}
		fillers[i] += "\n"
	}
	return &fillers
}
