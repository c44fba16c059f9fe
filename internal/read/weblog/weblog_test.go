package weblog

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"unskew/internal/job"
	"unskew/internal/read/lines"
	"unskew/internal/read/record"
)

var examples = []string{
	`10.0.0.1 - - [10/Oct/2026:13:55:36 +0100] "GET /a?b=1 HTTP/1.1" 200 512 "-" "curl/8.5.0"`,
	`2001:db8:85a3:8d3:1319:8a2e:370:7348 - jo ann [10/Oct/2026:13:55:36 -0700] "POST /` + strings.Repeat("long/", 30) + `? HTTP/2.0" 500 - "http://a/?q=\"x\"" "` + strings.Repeat("Mozilla ", 30) + `"`,
	`h - - [10/Oct/2026:13:55:36 +0100] "M-SEARCH * HTTP/1.1" 304 - "" "` + strings.Repeat("x", 111) + `" "10.0.0.2" rt=0.1 up="a\\"`,
	`h ident "" [2026-10-10T13:55:36Z] "GET /old" 200 123456789012345678901234567890123`,
	`h - - [10/Oct/2026:13:55:36 +0100] "GET /common HTTP/1.0" 200 7`,
	`h - - [10/Oct/2026:13:55:36 +0100] "\x16\x03\x01" 400 0 "-" "-"`,
	`h - - [10/Oct/2026:13:55:36 +0100] "" 408 - 0.003`,
	`site:80 10.0.0.1 - - [10/Oct/2026:13:55:36 +0100] "GET / HTTP/1.1" 200 1 "-" "-"`,
}

const quoted = `(?:[^"\\]|\\.)*`

var (
	wholeLine  = regexp.MustCompile(`^((?:[^"\\]|\\.)*?(?:""` + quoted + `)??\\?)\] "(` + quoted + `)" (\d+|-) (\d+|-)((?: .*)?)$`)
	usualLead  = regexp.MustCompile(`^(.*) \[(.{26})$`)
	otherLead  = regexp.MustCompile(`^(.*) \[(.*)$`)
	client     = regexp.MustCompile(`^([^ ]+) (?:- (.+)|[^ ]+ ([^ ]+))$`)
	evenQuotes = regexp.MustCompile(`^` + quoted + `(?:"` + quoted + `"` + quoted + `)*\\?$`)
	combined   = regexp.MustCompile(`^ "(` + quoted + `)" "(` + quoted + `)"(.?)`)
	goodAsk    = regexp.MustCompile(`^([-_a-zA-Z]+) (?:([^ ]+) HTTP/[^ ]*|(/[^ ]*))$`)
)

// slowFields returns the fields of an ASCII line by regular expressions, or nil for a bad one.
func slowFields(line string) []string {
	parts := wholeLine.FindStringSubmatch(line)
	if parts == nil || !evenQuotes.MatchString(parts[5]) {
		return nil
	}
	lead, tail := usualLead.FindStringSubmatch(parts[1]), combined.FindStringSubmatch(parts[5])
	if lead == nil {
		lead = otherLead.FindStringSubmatch(parts[1])
	}
	if tail == nil && strings.TrimSpace(parts[5]) == "" {
		tail = make([]string, 4)
	}
	if lead == nil || tail == nil || tail[3] > " " || !client.MatchString(lead[1]) {
		return nil
	}
	who, ask := client.FindStringSubmatch(lead[1]), append(goodAsk.FindStringSubmatch(parts[2]), "", "", "", "")
	path, _, _ := strings.Cut(ask[2]+ask[3], "?")
	return []string{who[1], who[2] + who[3], lead[2], parts[2], ask[1], path, parts[3], parts[4], tail[1], tail[2]}
}

// check reads a line twice: where the assembly may take it, and last in its block, where it does not.
func check(t *testing.T, line string) (good bool) {
	t.Helper()
	want, places := slowFields(line), []int{ip, user, time, request, method, path, status, size, referer, agent}
	b := record.NewBatch(&record.Spec{Columns: make([]job.Use, fieldCount)})
	text := line + "\n" + examples[0] + "\r\n" + line + "\n"
	err := lines.Each(strings.NewReader(text), lines.Options{Dialect: Dialect, BlockSize: len(text) + 1}, func(block *lines.Block) error {
		b.Start(block.Data, block.Lines)
		new(Parser).Parse(places, block, b)
		for _, row := range []int{0, 2} {
			var got []string
			for column := 0; column < fieldCount && !b.Dropped(row); column++ {
				got = append(got, string(b.Columns[column][row].In(b.Data)))
			}
			if !slices.Equal(got, want) {
				t.Fatalf("row %d, %q:\n got %q\nwant %q", row, line, got, want)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return want != nil
}

func TestDamagedLinesAreReadAsByRegularExpressions(t *testing.T) {
	rng, good := rand.New(rand.NewPCG(1, 2)), 0
	const tries = 8000
	for range tries {
		line := examples[rng.IntN(len(examples))]
		for range rng.IntN(3) {
			at := rng.IntN(len(line))
			insert := []string{"", `"`, `\`, " ", "-", "[", "]", "?", "1", "a", `""`, `" "`}[rng.IntN(12)]
			line = line[:at] + insert + line[at+rng.IntN(2):]
		}
		if check(t, line) {
			good++
		}
	}
	if good < tries/4 || good > tries*9/10 {
		t.Errorf("%d of %d lines were good, which tests too little", good, tries)
	}
}

func FuzzLine(f *testing.F) {
	for _, line := range examples {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if !strings.ContainsFunc(line, func(r rune) bool { return r == '\r' || r == '\n' || r > '~' }) {
			check(t, line)
		}
	})
}
