package report

import (
	"bytes"
	"encoding/json"
	"io"

	"unskew/internal/inspect/analyze"
	"unskew/internal/output"
)

// A document is the JSON form of a report, which docs/analyze.md describes.
type document struct {
	Records      int64       `json:"records"`
	DistinctKeys int64       `json:"distinct_keys"`
	BlankLines   int64       `json:"blank_lines"`
	BadRecords   int64       `json:"bad_records"`
	Filtered     int64       `json:"filtered_records"`
	Estimated    bool        `json:"estimated"`
	Sample       *jsonSample `json:"sample,omitempty"`
	Reducers     int         `json:"reducers"`

	HotKeys  []jsonKey     `json:"hot_keys"`
	Unsalted jsonLoads     `json:"unsalted"`
	Salted   jsonLoads     `json:"salted"`
	Placed   *jsonLoads    `json:"placed,omitempty"`
	More     []jsonOutlook `json:"more_reducers"`

	Check       *jsonCheck      `json:"check,omitempty"`
	Verdict     analyze.Verdict `json:"verdict"`
	Reason      analyze.Reason  `json:"reason,omitempty"`
	Advice      string          `json:"advice"`
	Command     string          `json:"command,omitempty"`
	Alternative string          `json:"command_without_combiner,omitempty"`
	WholeKeys   string          `json:"command_with_whole_keys,omitempty"`
	Notes       []string        `json:"notes,omitempty"`
}

type jsonCheck struct {
	Result  analyze.Result `json:"result"`
	Merge   string         `json:"merge,omitempty"`
	Refusal string         `json:"refusal,omitempty"`
}

type jsonSample struct {
	Records    int64 `json:"records"`
	Bytes      int64 `json:"bytes"`
	Of         int64 `json:"input_bytes"`
	Pieces     int   `json:"pieces"`
	StartOnly  int   `json:"start_only_inputs"`
	Unreadable int64 `json:"unreadable_rows"`
}

type jsonKey struct {
	Key     json.RawMessage   `json:"key"`
	Columns []json.RawMessage `json:"columns,omitempty"`
	Count   int64             `json:"count"`
	Share   float64           `json:"share"`
	Reducer int               `json:"reducer"`
}

type jsonLoads struct {
	Loads     analyze.Loads `json:"loads"`
	Imbalance float64       `json:"imbalance"`
	Busiest   int           `json:"busiest_reducer"`
	Culprit   *jsonKey      `json:"busiest_key,omitempty"`
}

type jsonOutlook struct {
	Reducers int   `json:"reducers"`
	Max      int64 `json:"max_load"`
}

// JSON writes the report for a program.
func (r *Report) JSON(w io.Writer) error {
	advice := r.advice()
	d := document{
		Records: r.Records, DistinctKeys: r.Keys, BlankLines: r.Blank, BadRecords: r.Bad, Filtered: r.Filtered, Reducers: len(r.Unsalted),
		HotKeys: []jsonKey{}, More: []jsonOutlook{}, Unsalted: newJSONLoads(r.Unsalted), Salted: newJSONLoads(r.Salted),
		Verdict: r.Verdict, Reason: r.Reason, Advice: advice.Text, Command: advice.Command, Notes: r.notes(),
	}
	if r.Check == nil {
		d.Alternative = advice.Alternative
	} else {
		d.Placed, d.Check, d.WholeKeys = new(newJSONLoads(r.Placed)), new(jsonCheck(*r.Check)), advice.Alternative
	}
	d.Estimated, d.Sample = r.Sample != nil, newJSONSample(r.Sample)
	for _, k := range r.Hot {
		d.HotKeys = append(d.HotKeys, newJSONKey(k))
	}
	if r.Records > 0 {
		d.Unsalted.Culprit = new(newJSONKey(r.Culprit))
	}
	for _, o := range r.More {
		d.More = append(d.More, jsonOutlook(o))
	}
	return newEncoder(w).Encode(d)
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder
}

func newJSONSample(s *analyze.Sample) *jsonSample {
	if s == nil {
		return nil
	}
	return &jsonSample{s.Records, s.Bytes, s.Of, s.Pieces, s.StartOnly, s.Unreadable}
}

func newJSONLoads(loads analyze.Loads) jsonLoads {
	return jsonLoads{Loads: loads, Imbalance: loads.Imbalance(), Busiest: loads.Busiest()}
}

func newJSONKey(k analyze.Key) jsonKey {
	j := jsonKey{Key: output.AppendJSON(nil, bytes.Join(k.Columns, []byte("\t"))), Count: k.Count, Share: k.Share, Reducer: k.Reducer}
	if len(k.Columns) > 1 {
		for _, column := range k.Columns {
			j.Columns = append(j.Columns, output.AppendJSON(nil, column))
		}
	}
	return j
}
