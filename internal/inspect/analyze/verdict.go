package analyze

import "unskew/internal/salt"

// A Verdict is what to do about a job's keys.
type Verdict string

// The verdicts. The last three go from the least work to the most.
const (
	Empty    Verdict = "empty"
	Unsure   Verdict = "unsure" // the sample is too small
	Even     Verdict = "even"
	Combiner Verdict = "combiner"
	Salt     Verdict = "salt"
)

// A Reason says why a verdict is Even or Salt.
type Reason string

// The reasons for Even, then those for Salt.
const (
	Balanced   Reason = "balanced"
	OneReducer Reason = "one_reducer"
	FewRecords Reason = "few_records"
	Chance     Reason = "chance" // uneven, but with no key that is worth spreading

	Distinct   Reason = "distinct"    // a combiner must pass on every different value
	OwnReducer Reason = "own_reducer" // nothing says that it can combine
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
