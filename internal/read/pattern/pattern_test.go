package pattern

import (
	"regexp"
	"strconv"
	"testing"
)

func FuzzMatcher(f *testing.F) {
	for _, expression := range []string{"a", "^a", "a$", "^ab$", "^$", "^", "$", "", `\Qa$`, "(?i)A", "(?m)^a$", `\x{fffd}`, `\x{d800}`, "a|b", "é"} {
		for _, text := range []string{"", "a", "ab", "ba", "a$", "b\na", "\xff", "é"} {
			f.Add(expression, text)
		}
	}
	f.Fuzz(func(t *testing.T, expression, text string) {
		compiled, err := regexp.Compile(expression)
		if err != nil {
			return
		}
		if got := Matcher(expression)([]byte(text)); got != compiled.MatchString(text) {
			t.Errorf("%q on %q gives %v", expression, text, got)
		}
	})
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
