package parquet

import (
	"cmp"
	"fmt"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"unskew/internal/message"
)

// A field is a column as a user sees it: a leaf of the schema, or a whole list or map.
type field struct {
	path    string
	refusal string // what it is, if it cannot be read
	leaf    int    // its chunk in each row group
	defined uint32 // the definition level of a value that is not null
	valueType
}

func (f *field) quoted() string { return message.Quote([]byte(f.path)) }

// locate says which of the field's chunks an error is about.
func (f *field) locate(err error, group int) error {
	return fmt.Errorf("column %s, row group %d: %w", f.quoted(), group+1, err)
}

const (
	maxDepth = 100 // of structs and lists within each other
	maxPaths = maxFooter
)

// A schemaWalk goes through a schema, which is a tree listed depth first.
type schemaWalk struct {
	elements []format.SchemaElement // those not yet seen
	style    style
	fields   []field
	leaves   int
	paths    int // bytes in all
}

// readSchema returns a file's fields, and how many chunks each row group must have.
func readSchema(elements []format.SchemaElement, style style) (_ []field, leaves int, _ error) {
	if len(elements) == 0 {
		return nil, 0, damagef("it has no schema")
	}
	walk := &schemaWalk{elements: elements[1:], style: style}
	err := walk.children(elements[0].NumChildren.V, field{}, 0)
	if err == nil && len(walk.elements) > 0 {
		err = damagef("its schema goes on past its end")
	}
	return walk.fields, walk.leaves, err
}

func (w *schemaWalk) children(count int32, parent field, depth int) error {
	for range count {
		if len(w.elements) == 0 || depth > maxDepth || w.paths > maxPaths {
			return damagef("its schema ends early, or nests too deeply")
		}
		element := &w.elements[0]
		w.elements = w.elements[1:]
		f := field{path: element.Name, leaf: w.leaves, defined: parent.defined, refusal: cmp.Or(parent.refusal, nesting(element))}
		if depth > 0 {
			f.path = parent.path + "." + f.path
		}
		w.paths += len(f.path)
		if element.RepetitionType.V == format.Optional {
			f.defined++
		}
		isLeaf := element.NumChildren.V <= 0 && element.Type.Valid
		if isLeaf {
			w.leaves++
		}
		if isLeaf && f.refusal == "" {
			f.valueType, f.refusal = typeOf(element, w.style)
		}
		if parent.refusal == "" && (isLeaf || f.refusal != "") {
			w.fields = append(w.fields, f)
		}
		if err := w.children(element.NumChildren.V, f, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// nesting names an element that has no single value in a row, and else returns "".
func nesting(element *format.SchemaElement) string {
	switch logicalType(element).(type) {
	case *format.MapType:
		return "a map"
	case *format.ListType:
		return "a list"
	case *format.VariantType:
		return "a variant"
	}
	if element.RepetitionType.V == format.Repeated {
		return "a list"
	}
	return ""
}

// logicalType returns an element's annotation, or nil. Older writers, Hive and
// Impala among them, give only a converted type.
func logicalType(element *format.SchemaElement) format.LogicalTypeValue {
	converted, given := element.ConvertedType.Get()
	if element.LogicalType.Value != nil || !given {
		return element.LogicalType.Value
	}
	millis, micros := format.TimeUnit{Value: new(format.MilliSeconds)}, format.TimeUnit{Value: new(format.MicroSeconds)}
	switch converted {
	case deprecated.Map, deprecated.MapKeyValue:
		return new(format.MapType)
	case deprecated.List:
		return new(format.ListType)
	case deprecated.Decimal:
		return &format.DecimalType{Scale: element.Scale.V}
	case deprecated.Date:
		return new(format.DateType)
	case deprecated.TimeMillis:
		return &format.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &format.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: millis}
	case deprecated.TimestampMicros:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: micros}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{IsSigned: false}
	}
	return nil
}
