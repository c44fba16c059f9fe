package analyze

import (
	"slices"
	"strconv"

	"unskew/internal/salt"
	"unskew/internal/salt/table"
)

const (
	maxWindowKeys = 1 << 17
	maxStandIns   = 1 << 19
)

// A window is all the keys of a job as one window for a Salter, in bounded
// memory. If they are too many it keeps the heaviest, and of the rest only the
// sum for each reducer. No key is written, so their Cold salts are left unset.
type window struct {
	keys  []salt.Key
	least int64 // the weight from which keys are kept; a power of two
	rest  Loads
}

func newWindow(reducers int) window { return window{least: 1, rest: make(Loads, reducers)} }

func (w *window) add(k *salt.Key) {
	if k.Weight < w.least {
		w.rest[k.Home] += k.Weight
	} else {
		w.keep(k)
	}
}

func (w *window) keep(k *salt.Key) {
	for w.keys = append(w.keys, *k); len(w.keys) > maxWindowKeys; {
		w.raise(2 * w.least)
	}
}

func (w *window) raise(least int64) {
	w.least = least
	w.keys = slices.DeleteFunc(w.keys, func(k salt.Key) bool {
		if k.Weight < least {
			w.rest[k.Home] += k.Weight
		}
		return k.Weight < least
	})
}

func (w *window) merge(other *window) {
	w.raise(max(w.least, other.least))
	w.rest.add(other.rest)
	for _, k := range other.keys {
		w.add(&k)
	}
}

// spread returns the loads that a Salter makes of the job's records and keys.
func (w *window) spread(opt salt.Options, records, keys int64) Loads {
	all := w.withStandIns(keys - int64(len(w.keys)))
	salter := salt.New(opt)
	salter.Observe(all)
	salter.End(records)
	shares := salter.Spread(all)
	loads := Loads(salter.Loads())
	if opt.ByValue { // the values' hashes deal these records, and not the shares
		var dealt int64
		for _, share := range shares {
			loads[share.Reducer] -= share.Weight
			dealt += share.Weight
		}
		for reducer := range loads {
			loads[reducer] += (dealt + int64(reducer)) / int64(len(loads))
		}
	}
	return loads
}

// place returns the loads that a table of whole keys makes of the job's records.
func (w *window) place(reducers int, keys int64) Loads {
	var weights []int64
	for _, k := range w.withStandIns(keys - int64(len(w.keys))) {
		weights = append(weights, k.Weight)
	}
	slices.Sort(weights) // so that the threads' order does not matter
	numbered := make([]table.Key, len(weights))
	for i, weight := range weights {
		numbered[i] = table.Key{Text: strconv.Itoa(i), Weight: float64(weight)}
	}
	placed, _ := table.Place(numbered, reducers)
	loads := make(Loads, reducers)
	for i, k := range numbered {
		loads[placed.Reducers([]byte(k.Text))[0]] += weights[i]
	}
	return loads
}

// withStandIns returns the kept keys, and fewer, heavier ones in place of those
// left out. As far as room allows, they are frequent only if those were.
func (w *window) withStandIns(leftOut int64) []salt.Key {
	if leftOut == 0 {
		return w.keys
	}
	var rest int64
	for _, load := range w.rest {
		rest += load
	}
	weight := max(rest/leftOut, min(rest/maxWindowKeys, salt.Frequent-1), rest/maxStandIns)
	all := slices.Grow(w.keys, int(rest/weight)+len(w.rest))
	for reducer, load := range w.rest {
		for ; load > 0; load -= weight {
			all = append(all, salt.Key{Weight: min(load, weight), Home: int32(reducer)})
		}
	}
	return all
}
