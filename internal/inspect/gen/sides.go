package gen

import (
	"cmp"
	"math/big"
	"math/rand/v2"
)

// Of the keys that Clicks draws from, one in so many has no row in Users.
const strangerOdds = 20

var countries = [...]string{
	"AR", "AU", "BR", "CA", "CH", "CN", "DE", "EG", "ES", "FR", "GB", "ID", "IN", "IT", "JP", "KE",
	"KR", "MX", "NG", "NL", "NO", "NZ", "PE", "PH", "PL", "PT", "SE", "TH", "TR", "US", "VN", "ZA",
}

func (o Options) users() uint64 { return uint64(cmp.Or(o.Keys, DefaultUsers)) }

func (o Options) clickLines(rng *rand.Rand) lineSource {
	appendUser := zipfKeys(rng, o.users(), cmp.Or(o.Exponent, DefaultExponent))
	return func(dst []byte) []byte {
		if rng.Float64() >= o.Missing {
			dst = appendUser(dst)
		}
		dst = appendAmount(append(dst, ','), rng.Uint64N(amounts))
		return append(appendWord(append(dst, ",/"...), rng), '\n')
	}
}

// userLines visits each rank once, by steps whose size shares no factor with their number.
func (o Options) userLines(rng *rand.Rand) lineSource {
	users := o.users()
	at, step := rng.Uint64N(users), rng.Uint64N(users)
	for !areCoprime(step, users) {
		step++
	}
	return func(dst []byte) []byte {
		at = (at + step) % users
		rank := at + 1
		if rank%strangerOdds == 0 {
			rank += users // which no click has
		}
		dst = append(appendScrambled(dst, rank, zipfDigits), ',')
		dst = append(dst, countries[rng.IntN(len(countries))]...)
		return append(appendWord(append(dst, ','), rng), '\n')
	}
}

func areCoprime(a, b uint64) bool {
	return new(big.Int).GCD(nil, nil, new(big.Int).SetUint64(a), new(big.Int).SetUint64(b)).Uint64() == 1
}

func appendWord(dst []byte, rng *rand.Rand) []byte {
	return append(dst, vocabulary[rng.IntN(len(vocabulary))]...)
}
