package race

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

// rounding is the error allowed in a float, as a share of its size or of 1, whichever is larger.
// Adding up ten million floats is typically off by less than a tenth of it.
const rounding = 1e-11

var errNoRows = errors.New("neither side wrote a row")

// columns say how a peer's rows compare with ours: keys as bytes, floats
// within their rounding, and the rest as exact decimals.
type columns struct {
	keys   int
	floats []int
}

func (c columns) sameRow(ourRow, peerRow string) bool {
	ours, theirs := strings.Split(ourRow, "\t"), strings.Split(peerRow, "\t")
	if len(ours) != len(theirs) {
		return false
	}
	for i := range ours {
		if !c.sameCell(i, ours[i], theirs[i]) {
			return false
		}
	}
	return true
}

func (c columns) sameCell(column int, ours, theirs string) bool {
	switch {
	case column < max(c.keys, 1):
		return ours == theirs
	case slices.Contains(c.floats, column) && ours == "": // as the deviation of one value
		return slices.Contains([]string{"", "nan", "inf"}, theirs)
	case slices.Contains(c.floats, column):
		a, errA := strconv.ParseFloat(ours, 64)
		b, errB := strconv.ParseFloat(theirs, 64)
		return errA == nil && errB == nil && math.Abs(a-b) <= rounding*max(1, math.Abs(a))
	default:
		return withoutTrailingZeros(ours) == withoutTrailingZeros(theirs)
	}
}

func withoutTrailingZeros(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

func (c columns) compareFiles(ourFile, peerFile string) error {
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
	return c.compare(ours, theirs)
}

// compare fails unless both sides hold the same rows in the same order, and at least one.
func (c columns) compare(ourRows, peerRows io.Reader) error {
	ours, theirs := bufio.NewScanner(ourRows), bufio.NewScanner(peerRows)
	for row := 1; ; row++ {
		weHave, theyHave := ours.Scan(), theirs.Scan()
		switch err := errors.Join(ours.Err(), theirs.Err()); {
		case err != nil:
			return err
		case !weHave && !theyHave && row == 1:
			return errNoRows
		case !weHave && !theyHave:
			return nil
		case weHave == theyHave && string(ours.Bytes()) == string(theirs.Bytes()):
		case weHave != theyHave || !c.sameRow(ours.Text(), theirs.Text()):
			return fmt.Errorf("row %d differs: ours is %q, the peer's %q", row, ours.Text(), theirs.Text())
		}
	}
}
