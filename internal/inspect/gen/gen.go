// Package gen writes test data with a known skew, in constant memory. The same
// options always give the same bytes.
//
// A line is a key, an amount from 0.00 to 999.99, and filler words, parted by
// single spaces. All lines of one kind have the same number of fields.
package gen

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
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
)

// With these defaults, Zipf lines hold about a million different keys.
const (
	DefaultRecords  = 10_000_000
	DefaultKeys     = 5_000_000
	DefaultExponent = 1.1
)

const (
	zipfDigits   = 8
	uniqueDigits = 12
	maxKeys      = 1 << (4 * zipfDigits)
	maxRecords   = 1 << (4 * uniqueDigits)
)

// Options describe the data.
type Options struct {
	Kind     Kind  // Classic if empty
	Records  int64 // lines to write
	Seed     uint64
	Keys     int64   // how many keys Zipf draws from; DefaultKeys if 0
	Exponent float64 // Zipf's skew; DefaultExponent if 0
}

// Validate reports options that Write would refuse.
func (o Options) Validate() error {
	switch {
	case o.Kind != "" && o.Kind != Classic && o.Kind != Zipf && o.Kind != Unique:
		return fmt.Errorf("unknown kind %q; choose %s, %s or %s", o.Kind, Classic, Zipf, Unique)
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
	rng := rand.New(rand.NewPCG(o.Seed, 0))
	appendKey, fillerWords := o.keys(rng)
	fillers := makeFillers(rng, fillerWords)
	block := make([]byte, 0, 2*blockSize)
	for left := o.Records; left > 0; left-- {
		random := rng.Uint64()
		block = appendKey(block)
		block = appendAmount(block, (random>>32)*100_000>>32)
		block = append(block, fillers[random%fillerCount]...)
		if len(block) >= blockSize || left == 1 {
			if _, err := w.Write(block); err != nil {
				return err
			}
			block = block[:0]
		}
	}
	return nil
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
	dst = strconv.AppendUint(append(dst, ' '), cents/100, 10)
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
