package analyze

import "unskew/internal/salt"

// A Verdict is what to do about a job's keys.
type Verdict string

// The verdicts. The last four go from the least work to the most.
const (
	Empty    Verdict = "empty"
	Unsure   Verdict = "unsure" // the sample is too small
	Even     Verdict = "even"
	Combiner Verdict = "combiner"
	Place    Verdict = "place" // keep the keys of a user's own job whole
	Salt     Verdict = "salt"
)

// A Reason says why a verdict is Even, Place or Salt.
type Reason string

// The reasons for Even, then those for Place and for Salt.
const (
	Balanced   Reason = "balanced"
	OneReducer Reason = "one_reducer"
	FewRecords Reason = "few_records"
	Chance     Reason = "chance" // uneven, but with no key that is worth spreading

	PlacingSuffices Reason = "placing_suffices"
	SplitUnsafe     Reason = "split_unsafe" // the check has not passed

	Distinct   Reason = "distinct"    // a combiner must pass on every different value
	Percentile Reason = "percentile"  // and every different number
	OwnReducer Reason = "own_reducer" // the check has passed
	ManyKeys   Reason = "many_keys"   // a reducer is crowded even after combining
)

// Tolerable is the imbalance up to which a second job costs more than it saves.
const Tolerable = 1.2

// judge sets the verdict. Obstacle, if set, is why combining cannot be relied on.
func (a *Analysis) judge(obstacle Reason) {
	mean := a.Records / int64(len(a.Unsalted))
	switch {
	case a.Sample != nil && a.Sample.Records < salt.MinLines:
		a.Verdict = Unsure
	case a.Records == 0:
		a.Verdict = Empty
	case len(a.Unsalted) == 1:
		a.Verdict, a.Reason = Even, OneReducer
	case a.Unsalted.Imbalance() <= Tolerable:
		a.Verdict, a.Reason = Even, Balanced
	case a.Records < salt.MinLines:
		a.Verdict, a.Reason = Even, FewRecords
	case float64(a.Unsalted.Max()) <= salt.Even*float64(a.Salted.Max()):
		a.Verdict, a.Reason = Even, Chance
	case obstacle != "":
		a.Verdict, a.Reason = Salt, obstacle
	case float64(a.Combined.Max()) <= Tolerable*float64(max(mean, salt.Frequent)):
		a.Verdict = Combiner
	default:
		a.Verdict, a.Reason = Salt, ManyKeys
	}
}

// judgeOwn takes back the verdict Salt, for a user's own job, unless splitting is both safe and worth it.
func (a *Analysis) judgeOwn(mergeGiven bool) {
	suffices := a.Placed.Imbalance() <= Tolerable || float64(a.Placed.Max()) <= salt.Even*float64(a.Salted.Max())
	switch {
	case mergeGiven && (a.Check.Result == Passed || a.Check.Result == NoHotKey):
	case suffices:
		a.Verdict, a.Reason = Place, PlacingSuffices
	case a.Check.Result != Passed:
		a.Verdict, a.Reason = Place, SplitUnsafe
	}
}

// PlacingHelps reports whether placing whole keys would relieve the busiest reducer.
func (a *Analysis) PlacingHelps() bool {
	return float64(a.Unsalted.Max()) > salt.Even*float64(a.Placed.Max())
}
