package report

import (
	"encoding/json"
	"io"

	"unskew/internal/inspect/analyze"
	"unskew/internal/job"
)

// A joinDocument is the JSON form of a join's report, which docs/analyze.md describes.
type joinDocument struct {
	Type      job.JoinType `json:"type"`
	Rows      int64        `json:"rows"`
	Estimated bool         `json:"estimated"`
	Assumes   bool         `json:"assumes_partners"`
	AtMost    bool         `json:"before_filters"`
	Reducers  int          `json:"reducers"`

	Left       jsonSide      `json:"left"`
	Right      jsonSide      `json:"right"`
	Productive []jsonJoinKey `json:"productive_keys"`
	Plain      jsonWork      `json:"plain"`
	Placed     jsonWork      `json:"placed"`
	Split      int           `json:"split_keys"`

	Verdict     analyze.Verdict `json:"verdict"`
	Advice      string          `json:"advice"`
	Command     string          `json:"command,omitempty"`
	Alternative string          `json:"command_on_reducers,omitempty"`
	Notes       []string        `json:"notes,omitempty"`
}

type jsonSide struct {
	Records      int64         `json:"records"`
	DistinctKeys int64         `json:"distinct_keys"`
	NoKey        int64         `json:"no_key"`
	NoPartner    *int64        `json:"no_partner"`
	BlankLines   int64         `json:"blank_lines"`
	BadRecords   int64         `json:"bad_records"`
	Filtered     int64         `json:"filtered_records"`
	Sample       *jsonSample   `json:"sample,omitempty"`
	HotKeys      []jsonJoinKey `json:"hot_keys"`
}

type jsonJoinKey struct {
	Key      json.RawMessage   `json:"key"`
	Columns  []json.RawMessage `json:"columns,omitempty"`
	Left     int64             `json:"left"`
	Right    int64             `json:"right"`
	Rows     int64             `json:"rows"`
	Reducers int               `json:"reducers"`
}

type jsonWork struct {
	Read    jsonLoads `json:"read"`
	Written jsonLoads `json:"written"`
}

// JSON writes the report for a program.
func (r *Join) JSON(w io.Writer) error {
	advice := r.advice()
	return newEncoder(w).Encode(joinDocument{
		Type: r.kind(), Rows: r.Rows, Estimated: r.isEstimate(), Assumes: r.Assumes, AtMost: r.AtMost, Reducers: len(r.Hashed.Read),
		Left: newJSONSide(r.Sides[job.Left]), Right: newJSONSide(r.Sides[job.Right]), Productive: newJSONJoinKeys(r.Productive),
		Plain: newJSONWork(r.Hashed), Placed: newJSONWork(r.Placed), Split: r.Split,
		Verdict: r.Verdict, Advice: advice.Text, Command: advice.Command, Alternative: advice.Alternative, Notes: r.notes(),
	})
}

func newJSONSide(s analyze.Side) jsonSide {
	j := jsonSide{
		Records: s.Records, DistinctKeys: s.Keys, NoKey: s.NoKey, BlankLines: s.Blank, BadRecords: s.Bad, Filtered: s.Filtered,
		Sample: newJSONSample(s.Sample), HotKeys: newJSONJoinKeys(s.Hot),
	}
	if s.NoPartner != analyze.Unknown {
		j.NoPartner = &s.NoPartner
	}
	return j
}

func newJSONJoinKeys(keys []analyze.JoinKey) []jsonJoinKey {
	list := []jsonJoinKey{}
	for _, k := range keys {
		text := newJSONKey(analyze.Key{Columns: k.Columns})
		list = append(list, jsonJoinKey{text.Key, text.Columns, k.Records[job.Left], k.Records[job.Right], k.Rows, k.Reducers})
	}
	return list
}

func newJSONWork(w analyze.Work) jsonWork {
	return jsonWork{newJSONLoads(w.Read), newJSONLoads(w.Written)}
}
