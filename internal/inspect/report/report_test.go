package report

import (
	"bytes"
	"encoding/json"
	"html"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"unskew/internal/inspect/analyze"
	"unskew/internal/job"
)

var long = strings.Repeat("x", 5000)

// hostile holds texts that attack a screen, a page or a shell, or look alike.
var hostile = []string{
	"", " ", `""`, "a", "a ", `"a"`, "a | b", `a\tb`, "a\tb", "a\r\nb", "a\n", "\x1b[2J\x1b]0;title\a", "\u009b31m", "\x7f",
	"\xff", "\xfe", "\ufffd", `\xff`, "\u202egnp.exe", "a\u200b", "a\ufe0f", "\u3164", "é", "e\u0301", "a\u00a0",
	"<script>alert(1)</script>", `"><img src=x>`, "</svg></pre>", "{{.}}", "$(touch x)", "`x`", "it's", "-\x01%s\\", "*", "~",
	long + "a" + long, long + "b" + long, strings.Repeat("\xff", 20), strings.Repeat("語", 3000),
}

func keyOf(columns ...string) (k analyze.Key) {
	for _, column := range columns {
		k.Columns = append(k.Columns, []byte(column))
	}
	k.Count, k.Share = 1000, 0.02
	return k
}

func newReport(reducers int, keys ...string) *Report {
	a := &analyze.Analysis{
		Records: 50_000, Keys: int64(len(keys)), HotShare: 0.01, Floor: 1000, Culprit: keyOf(keys[0]), Verdict: analyze.Combiner,
		Unsalted: make(analyze.Loads, reducers), Salted: slices.Repeat(analyze.Loads{50_000 / int64(reducers)}, reducers), Combined: analyze.Loads{1},
		More: []analyze.Outlook{{Reducers: reducers + 1, Max: 1000}},
	}
	a.Unsalted[reducers-1] = 50_000
	for _, text := range keys {
		a.Hot = append(a.Hot, keyOf(text))
	}
	return &Report{a, job.New(keys...)}
}

func render(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var text bytes.Buffer
	if err := write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestLabelsAreShortHarmlessAndDifferent(t *testing.T) {
	keys := []analyze.Key{keyOf("a", "b"), keyOf("a", ""), keyOf("", "a"), keyOf("a |", "b")}
	for _, text := range hostile {
		keys = append(keys, keyOf(text))
	}
	seen := map[string]bool{}
	for _, k := range keys {
		got := label(k)
		if seen[got] || got == "" || !printable(got) || strings.ContainsFunc(got, invisible) || strings.Contains(got, "\u0301") || utf8.RuneCountInString(got) > 100 {
			t.Errorf("%.40q is shown as %q", k.Columns, got)
		}
		seen[got] = true
	}
}

func TestTextAndPageShowEveryKeyAsText(t *testing.T) {
	r := newReport(10, hostile...)
	text, page := render(t, r.Text), render(t, r.HTML)
	if !printable(strings.ReplaceAll(text+page, "\n", "")) {
		t.Errorf("something is not printable in:\n%q\n%q", text, page)
	}
	for _, k := range r.Hot {
		if !strings.Contains(text, label(k)) || !strings.Contains(html.UnescapeString(page), "<code>"+label(k)+"</code>") {
			t.Errorf("%s is missing", label(k))
		}
	}
	harmless := newReport(10, slices.Repeat([]string{"a"}, len(hostile))...)
	tags := func(page string) []string {
		return slices.DeleteFunc(regexp.MustCompile(`</?\w+`).FindAllString(page, -1), func(tag string) bool { return strings.HasSuffix(tag, "span") })
	}
	if !slices.Equal(tags(page), tags(render(t, harmless.HTML))) {
		t.Errorf("keys changed the elements of the page:\n%s", page)
	}
	if outside := regexp.MustCompile(`ZgotmplZ|NaN|https?:|<(script|link|img)|url\(`).FindString(page); outside != "" {
		t.Errorf("the page holds %q", outside)
	}
}

func TestJSONKeepsKeysWholeAndDifferent(t *testing.T) {
	var got struct {
		Hot []struct{ Key json.RawMessage } `json:"hot_keys"`
	}
	if err := json.Unmarshal([]byte(render(t, newReport(10, hostile...).JSON)), &got); err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for i, want := range hostile {
		var text string
		raw := got.Hot[i].Key
		if err := json.Unmarshal(raw, &text); err != nil || utf8.ValidString(want) && text != want || seen[string(raw)] {
			t.Errorf("%.40q is written as %.40s (%v)", want, raw, err)
		}
		seen[string(raw)] = true
	}
}

func TestShellGetsTheWordsBack(t *testing.T) {
	for _, shell := range []string{"sh", "bash"} {
		words := hostile
		if shell == "sh" { // which may predate $'…'
			words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.HasSuffix(word, "\n") })
		}
		asked := job.New(words...)
		asked.Query.Keys = []job.Field{"a b"}
		command := commandFor(asked)
		cmd := exec.Command(shell, "-c", `unskew() { printf '%s\0' "$@"; }; `+command)
		cmd.Dir = t.TempDir()
		got, err := cmd.Output()
		if want := "run\x00--key\x00a b\x00--\x00" + strings.Join(words, "\x00") + "\x00"; err != nil || string(got) != want {
			t.Errorf("%s got %.600q (%v), want %.600q", shell, got, err, want)
		}
	}
}

func TestAnyNumberOfReducersFitsAScreen(t *testing.T) {
	for _, reducers := range []int{1, 12, 13, 1000, 100_000} {
		r := newReport(reducers, "a", "b", "c", "d", "e", "f", "g")
		rows := strings.Split(render(t, r.Text), "\n")
		if len(rows) > 40 || slices.ContainsFunc(rows, func(row string) bool { return utf8.RuneCountInString(row) > 80 }) {
			t.Errorf("with %d reducers:\n%s", reducers, strings.Join(rows, "\n"))
		}
		if page := render(t, r.HTML); len(page) > 64<<10 || !strings.Contains(page, ": 50,000</title>") {
			t.Errorf("with %d reducers the page has %d bytes, or lacks the tallest bar", reducers, len(page))
		}
	}
}

func TestCommandsForHDFSRunOnTheCluster(t *testing.T) {
	advice := newReport(7, "hdfs:///logs/*").advice()
	if want := "unskew run 'hdfs:///logs/*' --engine hadoop --reducers 7"; advice.Command != want || advice.Alternative != want+" --no-combine" {
		t.Errorf("got %+v", advice)
	}
}
