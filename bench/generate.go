package main

import (
	_ "embed"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// generatorSource stands for these functions in the cache, so that a change here makes their inputs again.
//
//go:embed generate.go
var generatorSource string

// writeGroupBy writes a table shaped like db-benchmark's for group-by, with
// K = 100: every value is drawn evenly, none is missing, and rows have no order.
func writeGroupBy(w io.Writer, records int) {
	const k = 100
	random := rand.New(rand.NewPCG(1, 0))
	upTo := func(n int) int { return 1 + random.IntN(n) }
	fmt.Fprintln(w, "id1,id2,id3,id4,id5,id6,v1,v2,v3")
	for range records {
		v3 := strconv.FormatFloat(float64(random.IntN(100e6))/1e6, 'f', -1, 64)
		fmt.Fprintf(w, "id%03d,id%03d,id%010d,%d,%d,%d,%d,%d,%s\n",
			upTo(k), upTo(k), upTo(records/k), upTo(k), upTo(k), upTo(records/k), upTo(5), upTo(15), v3)
	}
}

// writeStations writes lines shaped like the One Billion Row Challenge's: a
// station's name, a semicolon, and a temperature near the station's own mean.
func writeStations(w io.Writer, records int) {
	const (
		stations         = 413
		coldest, warmest = -10, 30 // of the means
		deviation        = 10
		mostTenths       = 999
	)
	random := rand.New(rand.NewPCG(2, 0))
	var names []string
	var means []float64
	for len(names) < stations {
		if name := stationName(random); !slices.Contains(names, name) {
			names = append(names, name)
			means = append(means, coldest+random.Float64()*(warmest-coldest))
		}
	}
	for range records {
		i := random.IntN(stations)
		tenths := int(math.Round(10 * (means[i] + deviation*random.NormFloat64())))
		fmt.Fprintf(w, "%s;%.1f\n", names[i], float64(max(-mostTenths, min(tenths, mostTenths)))/10)
	}
}

// stationName makes up a name. Most have one word of about seven bytes, and a few pass twenty bytes.
func stationName(random *rand.Rand) string {
	const (
		accentOdds   = 40 // one vowel in so many is not ASCII
		nextWordOdds = 7
		mostWords    = 3
	)
	pick := func(choices string) string {
		all := strings.Fields(choices)
		return all[random.IntN(len(all))]
	}
	var words []string
	for len(words) == 0 || len(words) < mostWords && random.IntN(nextWordOdds) == 0 {
		var word string
		for range 2 + random.IntN(3) {
			vowels := "a a e e i o u ou"
			if random.IntN(accentOdds) == 0 {
				vowels = "é ü ã ø ō ı"
			}
			word += pick("b br ch d f g h k l m n nd p r s st t v z") + pick(vowels)
		}
		words = append(words, strings.ToUpper(word[:1])+word[1:])
	}
	return strings.Join(words, " ")
}
