package partial

import (
	"bytes"

	"unskew/internal/value/key"
	"unskew/internal/value/scan"
)

// A member is a distinct value made into a key of its own: the flat key,
// key.Reserved, the aggregate's index, the value. Members sort right after
// their key, so the machinery that merges and spills keys also serves values.

// AppendMember appends the member for one of b's values.
func (b *Batch) AppendMember(dst []byte, v Value) []byte {
	dst = append(scan.Append(dst, b.Data, b.Keys[v.Partial]), key.Reserved, v.Aggregate)
	return scan.Append(dst, b.Data, v.Text)
}

// CutMember parts a row's key. The value is nil unless the row is a member.
func CutMember(row []byte) (flat []byte, aggregate int, value []byte) {
	at := bytes.IndexByte(row, key.Reserved)
	if at < 0 {
		return row, 0, nil
	}
	return row[:at], int(row[at+1]), row[at+2:]
}

// IsMemberOf reports whether a row's key is a member of a flat key. Both lie in
// data, which must be scan.Padded.
func IsMemberOf(data []byte, row, flat scan.Span) bool {
	return row.Len() > flat.Len() && data[int(row.Start)+flat.Len()] == key.Reserved && scan.Equal(data, row.Start, flat)
}

// AggregateOf returns the index of the aggregate that a member of a flat key belongs to.
func AggregateOf(data []byte, member, flat scan.Span) int {
	return int(data[int(member.Start)+flat.Len()+1])
}
