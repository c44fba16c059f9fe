package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A rowCheck reports whether two rows, cut into columns, say the same.
type rowCheck func(ours, theirs []string) bool

// sameRows compares the first column as bytes, and the others as exact decimals.
func sameRows(ours, theirs []string) bool {
	return ours[0] == theirs[0] && slices.EqualFunc(ours[1:], theirs[1:], func(a, b string) bool {
		return withoutTrailingZeros(a) == withoutTrailingZeros(b)
	})
}

// sameRowsWithMean lets the last column differ by rounding: DuckDB's mean is a float.
func sameRowsWithMean(ours, theirs []string) bool {
	last := len(ours) - 1
	if last < 1 || len(ours) != len(theirs) {
		return false
	}
	a, errA := strconv.ParseFloat(ours[last], 64)
	b, errB := strconv.ParseFloat(theirs[last], 64)
	return errA == nil && errB == nil && math.Abs(a-b) <= 1e-6 && sameRows(ours[:last], theirs[:last])
}

func withoutTrailingZeros(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

func compareFiles(ourFile, peerFile string, same rowCheck) error {
	ours, err := os.Open(ourFile)
	if err != nil {
		return err
	}
	defer ours.Close()
	theirs, err := os.Open(peerFile)
	if err != nil {
		return err
	}
	defer theirs.Close()
	return compare(ours, theirs, same)
}

// compare fails unless both sides hold the same rows, and at least one.
func compare(ourRows, peerRows io.Reader, same rowCheck) error {
	ours, theirs := bufio.NewScanner(ourRows), bufio.NewScanner(peerRows)
	for row := 1; ; row++ {
		weHave, theyHave := ours.Scan(), theirs.Scan()
		switch err := errors.Join(ours.Err(), theirs.Err()); {
		case err != nil:
			return err
		case !weHave && !theyHave && row == 1:
			return errors.New("neither side wrote a row")
		case !weHave && !theyHave:
			return nil
		case weHave == theyHave && string(ours.Bytes()) == string(theirs.Bytes()):
		case weHave != theyHave || !same(strings.Split(ours.Text(), "\t"), strings.Split(theirs.Text(), "\t")):
			return fmt.Errorf("row %d differs: ours is %q, the peer's %q", row, ours.Text(), theirs.Text())
		}
	}
}
