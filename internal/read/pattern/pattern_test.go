package pattern

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func FuzzMatcher(f *testing.F) {
	for _, expression := range []string{"a", "^a", "a$", "^ab$", "^$", "^", "$", "", `\Qa$`, "(?i)A", "(?m)^a$", `\x{fffd}`, `\x{d800}`, "a|b", "é"} {
		for _, text := range []string{"", "a", "ab", "ba", "a$", "b\na", "\xff", "é"} {
			f.Add(expression, text)
		}
	}
	f.Fuzz(func(t *testing.T, expression, text string) {
		if _, err := regexp.Compile(expression); err == nil {
			check(t, expression, text, text+text, text)
		}
	})
}

// check gives some texts in turn to one Matcher and one Finder.
func check(t *testing.T, expression string, texts ...string) {
	t.Helper()
	compiled, matches, find := regexp.MustCompile(expression), Matcher(expression), Finder(expression)
	for _, text := range texts {
		if got := matches([]byte(text)); got != compiled.MatchString(text) {
			t.Fatalf("%q on %q gives %v", expression, text, got)
		}
		want := append(compiled.FindStringSubmatch(text), "", "")[min(compiled.NumSubexp(), 1)]
		if got := find([]byte(text)).In([]byte(text)); string(got) != want {
			t.Fatalf("%q finds %q in %q, want %q", expression, got, text, want)
		}
	}
}

func drawExpression(rng *rand.Rand, depth int) string {
	atoms := []string{"a", "b", "B", " ", ".", "[^a]", `\w`, "", "^", "$", `\b`, `\B`, "(?m:^)", "(?m:$)", "(?i:b)", "(?s:.)", "é"}
	forms := []string{"12", "12", "121", "(?:1|2)", "(1|2)", "(1)2", "(1)*", "(?:1)*2", "(?:1)*?2", "(1)+", "(?:1)+?", "(1)?2", "(1){1,3}"}
	if depth == 0 {
		return atoms[rng.IntN(len(atoms))]
	}
	return strings.NewReplacer("{1", "{1", "1", drawExpression(rng, depth-1), "2", drawExpression(rng, rng.IntN(depth))).Replace(forms[rng.IntN(len(forms))])
}

func drawTexts(rng *rand.Rand, letters string, count, longest int) (texts []string) {
	for range count {
		text := make([]byte, rng.IntN(longest+1))
		for i := range text {
			text[i] = letters[rng.IntN(len(letters))]
		}
		texts = append(texts, string(text))
	}
	return texts
}

func TestRandomExpressionsGiveTheAnswersOfPackageRegexp(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		check(t, drawExpression(rng, 1+rng.IntN(4)), append(drawTexts(rng, "aaabbB \n", 20, 8), "aéb", "ab\xff")...)
	}
}

func TestTheStatesOfAnExpressionAreBounded(t *testing.T) {
	const expression = `(a[ab]{20})$` // it has a state for each of two million endings
	texts := drawTexts(rand.New(rand.NewPCG(1, 2)), "ab", 500, 2*longText)
	check(t, expression, append(texts, strings.Repeat("ab", longestTrail)+"a")...)
	a, answered := newAutomaton(expression, noGroup), 0
	for _, text := range texts {
		if _, ok := a.matches([]byte(text)); ok {
			answered++
		}
	}
	if answered == 0 || answered == len(texts) || len(a.states) > mostKept/stateSize {
		t.Errorf("%d states answered %d of %d texts", len(a.states), answered, len(texts))
	}
}

func TestAnswersAreKeptOnlyWhileThatHelps(t *testing.T) {
	asked := 0
	answer := remembering(func(text []byte) string {
		asked++
		return string(text)
	})
	try := func(values, different int) (found int) {
		asked = 0
		for i := range values {
			if text := strconv.Itoa(i % different); answer([]byte(text)) != text {
				t.Fatalf("%s gets another value's answer", text)
			}
		}
		return asked
	}
	if found := try(1000, 10); found != 10 {
		t.Errorf("ten values took %d answers", found)
	}
	try(100_000, 100_000)
	if found := try(1000, 10); found != 1000 {
		t.Errorf("after values that all differ, only %d of 1000 were looked at anew", found)
	}
	if found := try(3_000_000, 10); found > 2_000_000 {
		t.Errorf("it has not begun to keep answers again: %d were found", found)
	}
}
