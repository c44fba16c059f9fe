package chart

import (
	"os"
	"strings"
	"testing"
	"unicode/utf8"
)

func ExampleChart_Write() {
	_ = Chart{Series: []Series{
		{Title: "unsalted", Values: []int64{100, 9100, 0}},
		{Title: "salted", Values: []int64{3067, 3067, 3066}},
	}}.Write(os.Stdout)
	// Output:
	//      unsalted                              salted
	//   0    100 ▍                               3,067 ██████████▏
	//   1  9,100 ██████████████████████████████  3,067 ██████████▏
	//   2      0                                 3,066 ██████████▏
}

func TestManyValuesFitOneScreen(t *testing.T) {
	for _, count := range []int{16, 17, 256, 100_000} {
		values := make([]int64, count)
		values[count-1] = 1_234_567
		text := Chart{Series: []Series{{Values: values}, {Values: values}}}.draw(80, false)
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		if len(lines) > 17 || widest(lines) >= 80 || !strings.Contains(text, "1,234,567 █") {
			t.Errorf("%d values:\n%s", count, text)
		}
		if got := strings.Contains(text, "largest of its range"); got != (count > 16) {
			t.Errorf("%d values: the note on ranges shown: %v", count, got)
		}
	}
}

func TestScaleAndLabels(t *testing.T) {
	chart := Chart{Series: []Series{{Values: []int64{50, 1}}}, Labels: []string{"café", "b"}, Scale: 100}
	if got, want := chart.draw(23, false), "  café   50 █████\n     b    1 ▏\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestColourMarksHotBarsAndOnlyOnATerminal(t *testing.T) {
	chart := Chart{Series: []Series{{Values: []int64{1, 1, 10}}}}
	if text := chart.draw(80, true); strings.Count(text, hotColour) != 1 || strings.Count(text, calmColour) != 2 {
		t.Errorf("got %q", text)
	}
	var text strings.Builder
	if err := chart.Write(&text); err != nil || strings.Contains(text.String(), "\x1b") || !utf8.ValidString(text.String()) {
		t.Errorf("got %q, %v", &text, err)
	}
}

func TestNothingToDraw(t *testing.T) {
	for _, chart := range []Chart{{}, {Series: []Series{{Title: "none"}}}} {
		if got := chart.draw(80, false); got != "" {
			t.Errorf("got %q", got)
		}
	}
}

func TestNumber(t *testing.T) {
	for n, want := range map[int64]string{0: "0", 999: "999", 1000: "1,000", -123456: "-123,456", 9100000: "9,100,000"} {
		if got := Number(n); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
