package join

import (
	"bytes"
	"fmt"

	"unskew/internal/job"
	"unskew/internal/join/match"
	"unskew/internal/message"
	"unskew/internal/value/key"
)

// A Report says what a join did.
type Report struct {
	match.Counts
	Joined int64 // rows, before they are grouped
}

// Add adds more to r.
func (r *Report) Add(more Report) {
	r.Counts.Add(more.Counts)
	r.Joined += more.Joined
}

// Counters returns each figure of r under the name of the counter in which tasks add it up.
func (r *Report) Counters() map[string]*int64 {
	counters := map[string]*int64{"Joined rows": &r.Joined}
	for _, side := range job.Sides {
		counters[fmt.Sprintf("Rows on the %s", side)] = &r.Rows[side]
		counters[fmt.Sprintf("Rows on the %s with no partner", side)] = &r.Lone[side]
		counters[fmt.Sprintf("Rows on the %s with no key", side)] = &r.Missing[side]
	}
	return counters
}

// ReportOf returns the Report that a job's counters hold.
func ReportOf(counters map[string]int64) (r Report) {
	for name, figure := range r.Counters() {
		*figure = counters[name]
	}
	return r
}

// KeyText returns the columns of a flat key, with tabs between them.
func KeyText(flat []byte) []byte {
	var columns [][]byte
	for column := range key.Columns(flat) {
		columns = append(columns, key.Restore(nil, column))
	}
	return bytes.Join(columns, []byte("\t"))
}

// QuoteKey shows a flat key in a message.
func QuoteKey(flat []byte) string { return message.Quote(KeyText(flat)) }
