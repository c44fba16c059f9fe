package layout

import (
	"encoding/json"
	"errors"
	"slices"

	"unskew/internal/job"
	"unskew/internal/read/record"
)

// Stored returns the Spec of the fields that the file must give for a Spec.
func (l *Layout) Stored(spec *record.Spec) *record.Spec {
	return spec.Stored(func(field job.Field) bool { return slices.Contains(l.Literal, field) })
}

// literalNames returns the derived fields of a Spec that are also names in a file.
func literalNames(spec *record.Spec, head Head) (names []job.Field, err error) {
	spec.Stored(func(field job.Field) bool {
		has, failure := hasName(spec.Source, head, field)
		if has {
			names = append(names, field)
		}
		err = errors.Join(err, failure)
		return has
	})
	return names, err
}

// hasName looks for a name in the header, or in the first records of JSON. Its
// only error is ErrShortHead.
func hasName(source job.Source, head Head, name job.Field) (bool, error) {
	layout, err := sniffer{&record.Spec{Source: source, Columns: []job.Use{{Field: name}}}}.sniff(head)
	if errors.Is(err, ErrShortHead) {
		return false, err
	}
	if err != nil || layout.Format != job.JSONL {
		return err == nil && layout.Names != nil, nil
	}
	rows, err := head.firstLines()
	return slices.ContainsFunc(rows, func(r row) bool {
		var members map[job.Field]json.RawMessage
		return json.Unmarshal(r.text, &members) == nil && members[name] != nil
	}), err
}
