package shuffle

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"

	"unskew/internal/job"
	"unskew/internal/join/row"
	"unskew/internal/message"
	"unskew/internal/salt/checksum"
)

// A Receiver reads a reducer's lines.
type Receiver struct {
	Route
	Sum checksum.Sum

	lines  *bufio.Scanner
	letter byte   // of the line that is next; 0 at the end
	value  []byte // of that line
}

// NewReceiver waits for the first line.
func (r Route) NewReceiver(lines io.Reader) *Receiver {
	receiver := &Receiver{Route: r, lines: bufio.NewScanner(lines)}
	receiver.lines.Buffer(make([]byte, 4*mostLine), math.MaxInt32)
	receiver.advance()
	return receiver
}

func (r *Receiver) advance() {
	r.letter = 0
	if !r.lines.Scan() {
		return
	}
	line := r.lines.Bytes()
	r.Sum.Add(line)
	key, value, _ := bytes.Cut(line, []byte("\t"))
	r.letter, r.value = '?', appendUnescaped(r.value[:0], value)
	if len(key) > 0 {
		r.letter = key[0]
	}
}

// Feed is a join.Feed.
func (r *Receiver) Feed(side job.Side, add func(*row.Rows) error) error {
	letter, rows := byte(probingRows), row.New(r.Pieces[side])
	if side == r.Build {
		letter = heldRows
	}
	for ; r.letter == letter; r.advance() {
		if err := rows.Unpack(r.value, 0, uint32(len(r.value)), 0); err != nil {
			return err
		}
		if err := add(rows); err != nil {
			return err
		}
	}
	return r.lines.Err()
}

// Close reads the last lines, once both sides have been fed. Reducer 0 then fails
// if a side was split that had no row, since its partners would have been lone.
func (r *Receiver) Close(reducer int) error {
	sighted := make([]byte, len(r.Grids))
	for ; r.letter == sightings && len(r.value) == len(sighted); r.advance() {
		for i, sides := range r.value {
			sighted[i] |= sides
		}
	}
	if r.letter != 0 {
		return errors.New("the input is not the sorted lines of a join's mappers")
	}
	if err := r.lines.Err(); err != nil || reducer != 0 {
		return err
	}
	for i, g := range r.Grids {
		for _, side := range job.Sides {
			if g.Splits(side) && sighted[i]&(1<<side) == 0 {
				return fmt.Errorf("the sample had the key %s on the %s side, but the mappers did not, so the rows could be wrong; "+
					"most likely the input has changed, so run the job again", message.Quote([]byte(g.Key)), side)
			}
		}
	}
	return nil
}
