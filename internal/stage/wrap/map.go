package wrap

import (
	"cmp"
	"context"
	"io"
	"os"

	"unskew/internal/hadoop/shuffle"
	"unskew/internal/read/lines"
	"unskew/internal/salt"
	"unskew/internal/salt/checksum"
	"unskew/internal/salt/table"
)

// A Mapper runs a user's mapper, and sends its records to their reducers.
type Mapper struct {
	Words    []string
	Combiner []string // may be nil
	Rules    *shuffle.Rules
	Reducers int
	Memory   int64

	// Table says where each group goes. If it is nil, hot groups are found and split, by Salt.
	Table *table.Table
	Salt  salt.Options

	Splits     bool // some group may be split, here or by another mapper
	Task       int  // the map task's number
	Replicated bool // its records go to every share of their group
}

// A MapReport says what a Mapper has sent.
type MapReport struct {
	Spread int64 // records of groups that it split
	Sum    checksum.Sum
}

// A router takes records on their way to the reducers.
type router interface {
	// add borrows records until it returns.
	add(records []shuffle.Record) error
	// close ends the work, or gives it up after an error, which it returns.
	close(err error) (spread int64, _ error)
}

// Run gives stdin to the mapper, and writes to w what Hadoop is to shuffle.
func (m Mapper) Run(ctx context.Context, stdin *os.File, w io.Writer) (MapReport, error) {
	var tag []byte
	if m.Splits {
		tag = tagOf(m.Task, m.Replicated)
	}
	out := newSender(w, m.Reducers, tag)
	var next router
	if m.Table == nil {
		next = newSalting(m, out)
	} else {
		next = &placing{Mapper: m, out: out, turns: map[string]*int{}}
	}
	if m.Combiner != nil {
		next = &combining{Mapper: m, ctx: ctx, next: next, given: map[uint64]bool{}}
	}
	spread, err := next.close(run(ctx, m.Words, stdin, parsing(m.Rules, next.add)))
	return MapReport{spread, out.sum}, cmp.Or(err, out.flush(0))
}

// parsing returns a function that passes the records of some lines to next.
func parsing(rules *shuffle.Rules, next func([]shuffle.Record) error) func(*lines.Block) error {
	var records []shuffle.Record
	return func(block *lines.Block) error {
		records = records[:0]
		for _, line := range block.Lines {
			records = append(records, rules.Parse(line.In(block.Data)))
		}
		return next(records)
	}
}
