package race

import (
	"bufio"
	"errors"
	"fmt"
	"hash/maphash"
	"os"
)

// A digest stands for some rows, whatever their order.
type digest struct{ rows, sum uint64 }

var digestSeed = maphash.MakeSeed()

func digestFile(name string) (d digest, _ error) {
	file, err := os.Open(name)
	if err != nil {
		return d, err
	}
	defer file.Close()
	rows := bufio.NewScanner(file)
	rows.Buffer(make([]byte, bufio.MaxScanTokenSize), bufio.MaxScanTokenSize)
	for rows.Scan() {
		d.rows++
		d.sum += maphash.Bytes(digestSeed, rows.Bytes())
	}
	return d, rows.Err()
}

// compareDigests fails unless both files hold the same rows, byte for byte, and at least one.
func compareDigests(ourFile, peerFile string) error {
	ours, ourErr := digestFile(ourFile)
	theirs, peerErr := digestFile(peerFile)
	switch err := errors.Join(ourErr, peerErr); {
	case err != nil:
		return err
	case ours != theirs:
		return fmt.Errorf("our %d rows differ from the peer's %d", ours.rows, theirs.rows)
	case ours.rows == 0:
		return errNoRows
	}
	return nil
}
