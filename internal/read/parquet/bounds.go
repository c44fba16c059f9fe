package parquet

import (
	"bytes"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"unskew/internal/read/filter"
)

// statistics describe the values of a chunk. Each may be unknown.
type statistics struct {
	SignedMax thrift.Null[string] `thrift:"1,optional"`
	SignedMin thrift.Null[string] `thrift:"2,optional"`
	Nulls     thrift.Null[int64]  `thrift:"3,optional"`
	Max       thrift.Null[string] `thrift:"5,optional"`
	Min       thrift.Null[string] `thrift:"6,optional"`
}

func (f *file) Bounds(group, column int) filter.Bounds {
	field := &f.fields[column]
	meta := f.footer.RowGroups[group].Chunks[field.leaf].Meta
	nulls, nullsKnown := meta.Statistics.Nulls.Get()
	if nullsKnown && nulls == meta.Values {
		return filter.Only(nil)
	}
	least, most := meta.Statistics.Min, meta.Statistics.Max
	if field.signed && !least.Valid {
		least, most = meta.Statistics.SignedMin, meta.Statistics.SignedMax
	} else if !field.signed && !f.ordersByType(field) {
		return filter.Bounds{}
	}
	low, hasLow := field.boundText(least)
	high, hasHigh := field.boundText(most)
	switch {
	case !hasLow || !hasHigh || field.order == filter.Unordered:
		return filter.Bounds{}
	case field.floating || !bytes.Equal(low, high):
		return filter.Bounds{Order: field.order, Low: low, High: high}
	case nullsKnown && nulls == 0:
		return filter.Only(low)
	}
	return filter.Only(low, nil)
}

// ordersByType reports whether the writer says that it compared a field's values as their type asks.
func (f *file) ordersByType(field *field) bool {
	if field.leaf >= len(f.footer.ColumnOrders) {
		return false
	}
	_, byType := f.footer.ColumnOrders[field.leaf].Value.(*format.TypeDefinedOrder)
	return byType
}

func (t *valueType) boundText(bound thrift.Null[string]) (_ []byte, known bool) {
	switch {
	case !bound.Valid || t.width > 0 && len(bound.V) != t.width:
		return nil, false
	case t.text == nil:
		return []byte(bound.V), true
	}
	return t.text(nil, []byte(bound.V)), len(bound.V) > 0
}
