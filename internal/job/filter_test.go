package job

import (
	"strings"
	"testing"
)

func TestFiltersAreRead(t *testing.T) {
	for text, want := range map[string]Filter{
		`status=500`:                         {"status", Equal, "500"},
		` Unit price  >=  -1.5 `:             {"Unit price", AtLeast, "-1.5"},
		`a == b`:                             {"a", Equal, "b"},
		`a!=`:                                {"a", NotEqual, ""},
		`a != ''`:                            {"a", NotEqual, ""},
		`name = " x and y=z"`:                {"name", Equal, " x and y=z"},
		`name = Trinidad and Tobago`:         {"name", Equal, "Trinidad and Tobago"},
		`url = /a?b=1&c=2`:                   {"url", Equal, "/a?b=1&c=2"},
		`tag = <b>`:                          {"tag", Equal, "<b>"},
		`agent!~(?i)bot|spider`:              {"agent", NotMatches, "(?i)bot|spider"},
		`lower(match(u,id=([^)<\]]+)\))) <x`: {`lower(match(u,id=([^)<\]]+)\)))`, Less, "x"},
	} {
		if got, err := ParseFilter(text); err != nil || got != want {
			t.Errorf("%s is %#v (%v), want %#v", text, got, err, want)
		}
	}
}

func TestMistakesAreWrongUsage(t *testing.T) {
	for _, c := range []struct{ flag, text, want string }{
		{"where", "status", "has no operator"},
		{"where", "a <> 1", "unknown operator <>"},
		{"where", "a =~ b", "unknown operator =~"},
		{"where", "a !== b", "unknown operator !=="},
		{"where", "= 1", "there is no field"},
		{"where", "0 = 1", "there is no field"},
		{"where", "a >", "has no value"},
		{"where", "a ~ (", "wrong pattern"},
		{"where", `a !~ "bot"`, "pattern in quotes"},
		{"where", "a = 1 AND b = 2", "several tests"},
		{"where", "a = 'x' or a = 'y'", "several tests"},
		{"where", "a>1&&a<5", "several tests"},
		{"where", "a > 1,000", "is not a number"},
		{"where", "a > 10kB", "is not a number"},
		{"where", "a > 3/4/2026", "not in the order of time"},
		{"where", "a > 1e9999", "past the limit"},
		{"where", "match(a,[) = 1", "missing closing ]"},
		{"key", "lower(match(a,*))", "missing argument"},
		{"key", "match(a, b)", "starts with a space"},
		{"agg", "distinct:hour()", "there is no field"},
		{"timezone", "Mars/Olympus", "is unknown"},
		{"timezone", "Local", "is unknown"},
		{"time-format", "yyyy-MM-dd", "no strptime pattern"},
		{"time-format", "%Y-%M-%d", "no month"},
		{"time-format", "%F %H:%m", "month"},
		{"time-format", "%F %I:%M", "no %p"},
		{"time-format", "%F %Q", "cannot read"},
	} {
		if _, err := Parse(Values{c.flag: {c.text}}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("--%s %q gives %v, want %q", c.flag, c.text, err, c.want)
		}
	}
}

func TestBases(t *testing.T) {
	for field, want := range map[Field][2]Field{
		"a":                            {"a", "x"},
		"hours(a)":                     {"hours(a)", "x"},
		"match(es)":                    {"match(es)", "x"},
		"HOUR( left.time )":            {"left.time", "hour(x)"},
		"trim(price (net))":            {"price (net)", "trim(x)"},
		"match(match(a,[,)]+),b{1,2})": {"a", "match(match(x,[,)]+),b{1,2})"},
	} {
		if got := [2]Field{field.Base(), field.WithBase("x")}; got != want {
			t.Errorf("%s gives %q, want %q", field, got, want)
		}
	}
}

// A task is given its filters as text, so they must come back the same.
func FuzzFilter(f *testing.F) {
	for _, text := range []string{`a! = b`, `match(a,=(b))!~c`, `a = "'x'"`, `a<""`, `a = " or b=c"`, `hour(a = b)`, `match(a,\Q)\E)=`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := ParseFilter(text)
		if err != nil || want.Field.validate() != nil {
			return
		}
		if got, err := ParseFilter(want.String()); err != nil || got != want {
			t.Errorf("%#v comes back as %#v (%v)", want, got, err)
		}
	})
}
