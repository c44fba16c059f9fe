package race

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	exact, twoKeys, mean := columns{}, columns{keys: 2}, columns{floats: []int{2}}
	for _, test := range []struct {
		ours, theirs string
		columns      columns
		equal        bool
	}{
		{"a\t1.5\t0\nb\t10\n", "a\t1.50\t0.00\nb\t10.00\n", exact, true},
		{"a\t1\n", "a\t10\n", exact, false},
		{"a\t0.3\n", "a\t0.30000000000000004\n", exact, false},
		{"1.5\t1\n", "1.50\t1\n", exact, false},
		{"a\t1.5\t1\n", "a\t1.50\t1\n", twoKeys, false},
		{"a\t1\n", "a\t1\t1\n", exact, false},
		{"a\t1\n", "a\t1\n\n", exact, false},
		{"a\t1\nb\t1\n", "a\t1\n", exact, false},
		{"", "", exact, false},
		{"a\t1\t0.3\n", "a\t1.00\t0.30000000000000004\n", mean, true},
		{"a\t1\t0.000001\n", "a\t1\t1e-6\n", mean, true},
		{"a\t1\t0.333333\n", "a\t1\t0.3333333333\n", mean, false},
		{"a\t1\t0\n", "a\t1\tNaN\n", mean, false},
		{"a\t1\t\n", "a\t1\tnan\n", mean, true},
		{"a\t1\t\n", "a\t1\t0\n", mean, false},
		{"a\t2\t0.5\n", "a\t1\t0.5\n", mean, false},
	} {
		err := test.columns.compare(strings.NewReader(test.ours), strings.NewReader(test.theirs))
		if (err == nil) != test.equal {
			t.Errorf("%q against %q: got %v", test.ours, test.theirs, err)
		}
	}
}

// scripted is a side that claims a time, writes rows, and adds a byte to the file of its label.
func scripted(label, seconds, rows string) Side {
	return Side{Label: label, SelfTimed: true, Script: "echo " + seconds + "; echo >>" + label + "; printf '" + rows + `' >"$OUT"`}
}

func report(t *testing.T, dir string, races ...Race) (string, error) {
	track := Track{Shell: &Shell{Dir: dir}, Scratch: t.TempDir(), Runs: 3}
	var out strings.Builder
	err := track.Report(t.Context(), &out, races)
	return out.String(), err
}

func TestReportRatesAgainstTheFastestPeer(t *testing.T) {
	const rows, reversed = `a\t1\nb\t2\n`, `b\t2.0\na\t1\n`
	slow, fast := scripted("slow", "17", rows), scripted("fast", "8", reversed)
	rated := func(name, seconds string) Race {
		return Race{Name: name, Ours: scripted("ours", seconds, rows), Peers: []Side{slow, fast},
			Targets: []Goal{Faster(3), FasterThan(slow, 4)}, Floors: []Goal{Faster(2)}, Mean: Mean{"test", 3, 2}}
	}
	dir := t.TempDir()
	got, err := report(t, dir, rated("one", "4"), rated("two", "1"))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"| Race | unskew | slow | fast | Speed | Target | Floor |",
		"| one | 4.00 s | 17.00 s | 8.00 s | 2.00× | 3× **missed**, 4× slow | 2× |",
		"| two | 1.00 s | 17.00 s | 8.00 s | 8.00× | 3×, 4× slow | 2× |",
		"of 2 test races against the fastest peer: **4.00×**",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	for label, want := range map[string]int{"ours": 6, "fast": 6, "slow": 2} {
		if runs, _ := os.ReadFile(filepath.Join(dir, label)); len(runs) != want {
			t.Errorf("%s ran %d times, want %d", label, len(runs), want)
		}
	}
}

func TestDigestsHeedAllButOrder(t *testing.T) {
	for theirs, equal := range map[string]bool{
		`b\t2\na\t1\na\t1\n`: true, `a\t1\nb\t2\nb\t2\n`: false, `b\t2\n`: false, `a\t1\na\t2\nb\t1\n`: false, `a\t1\na\t1\nb\t2.0\n`: false,
	} {
		r := Race{Name: "join", Verbatim: true, Ours: scripted("ours", "1", `a\t1\na\t1\nb\t2\n`), Peers: []Side{scripted("peer", "1", theirs)}}
		if _, err := report(t, t.TempDir(), r); (err == nil) != equal {
			t.Errorf("%s: got %v", theirs, err)
		}
	}
}

func TestAnyPeerCanFailTheRun(t *testing.T) {
	const rows = `a\t1\n`
	for name, peer := range map[string]Side{
		"other rows": scripted("peer", "9", `a\t2\n`),
		"no output":  {Script: "true"},
		"an error":   {Script: `printf 'a\t1\n' >"$OUT"; false | true`},
		"no time":    scripted("peer", "soon", rows),
	} {
		r := Race{Name: name, Ours: scripted("ours", "1", rows), Peers: []Side{scripted("right", "1", rows), peer}}
		got, err := report(t, t.TempDir(), r)
		if err == nil || !strings.Contains(got, "**failed**") {
			t.Errorf("%s: got %v and:\n%s", name, err, got)
		}
	}
}
