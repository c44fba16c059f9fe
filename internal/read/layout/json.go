package layout

import (
	"bytes"
	"errors"

	"unskew/internal/job"
	"unskew/internal/message"
	"unskew/internal/read/jsonl"
)

// startsAsJSON reports whether a file starts with an object's first name, in an array or not.
func startsAsJSON(head Head) bool {
	rest, isObject := bytes.CutPrefix(bytes.TrimLeft(head.Data[head.bomSize():], "[ \t\r\n"), []byte("{"))
	return isObject && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(`"`))
}

// sniffJSON refuses JSON that is not a record on each line. Found says that only
// the content shows the file to be JSON.
func (s sniffer) sniffJSON(head Head, first []row, found bool) (*Layout, error) {
	if s.Words() {
		return nil, errors.New("--words does not apply to JSON; name a field with --key, or pass --format text")
	}
	layout := s.newLayout(head, job.JSONL, 0)
	layout.Found = found
	if len(first) == 0 {
		return layout, nil
	}
	text := bytes.TrimSpace(first[0].text)
	_, named := s.Named()
	goesOn := len(first[0].text) < ampleHead && bytes.ContainsAny(text[len(text)-1:], "[{,")
	switch {
	case found && !named:
		return nil, first[0].fault(message.Quote(text)+" looks like JSON", "name a field with --key, or pass --format text")
	case head.Midway:
	case text[0] == '[' && (goesOn || startsAsJSON(head) && !jsonl.TakesArrays(s.Spec)):
		return nil, jsonl.ArrayFault(first[0].at)
	case text[0] == '{' && goesOn:
		return nil, first[0].fault("this JSON value goes on over several lines", jsonl.OneRecordALine)
	}
	return layout, nil
}
