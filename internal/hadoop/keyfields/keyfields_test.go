package keyfields

import (
	"bytes"
	"cmp"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func parse(t *testing.T, options string) Spec {
	t.Helper()
	spec, err := Parse(options, ',')
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestRanges(t *testing.T) {
	for options, want := range map[string]string{
		"-k1": "ab,cd,,e", "-k2,2": "cd", "-k 1,2": "ab,cd", "-k1.2,2.1": "b,c", "-k2,9": "cd,,e", "-k3,3": "",
		"-k1.4,1": "", "-k1,1.99": "ab,cd,,e", "-k2nr,2.0r": "cd", "-u": "ab,cd,,e", "-k5": "missing", "-k4.2": "missing",
	} {
		spec, key, got := parse(t, options), []byte("ab,cd,,e"), "missing"
		if start, end, ok := spec.locate(key, spec.ranges[0]); ok {
			got = string(key[start:end])
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", options, got, want)
		}
	}
}

func TestBadRangesAreRefused(t *testing.T) {
	for _, options := range []string{"-k0", "-kx", "-k1,", "-k1.0", "-k1,1g", "-k99999999999"} {
		if _, err := Parse(options, ','); err == nil {
			t.Errorf("%s was accepted", options)
		}
	}
}

func TestOrderMatchesPlainComparison(t *testing.T) {
	spec := parse(t, "-k1,1nr -k2,2 -k3,3r")
	rng := rand.New(rand.NewPCG(1, 0))
	text := func() string {
		return strings.Repeat("a", rng.IntN(3)) + []string{"\x00", "\x00\x00", "\x01", "\xff", "a"}[rng.IntN(5)]
	}
	random := func() []string {
		fraction := []string{"", ".", ".0", ".5", ".50", ".05"}[rng.IntN(6)]
		return []string{fmt.Sprint([]string{"", "-"}[rng.IntN(2)], []int{0, 1, 9, 10, 100}[rng.IntN(5)], fraction), text(), text()}
	}
	for range 20_000 {
		a, b := random(), random()
		x, _ := new(big.Rat).SetString(a[0])
		y, _ := new(big.Rat).SetString(b[0])
		want := cmp.Or(y.Cmp(x), strings.Compare(a[1], b[1]), strings.Compare(b[2], a[2]))
		got := bytes.Compare(spec.AppendOrder(nil, []byte(strings.Join(a, ","))), spec.AppendOrder(nil, []byte(strings.Join(b, ","))))
		if got != want {
			t.Fatalf("%q against %q: got %d, want %d", a, b, got, want)
		}
	}
}
