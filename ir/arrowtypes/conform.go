package arrowtypes

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// Conform returns a batch in exactly the form of Schema(schema, zone); the caller releases it.
// Each column must hold values of its field's type.
// One that differs only in names, nullability or zone shares its buffers; any other is copied.
func Conform(batch arrow.RecordBatch, schema *types.Type, zone string) arrow.RecordBatch {
	return ConformTo(batch, schema, Schema(schema, zone))
}

// ConformTo is Conform for a layout that is a result of Schema with metadata added.
func ConformTo(batch arrow.RecordBatch, schema *types.Type, layout *arrow.Schema) arrow.RecordBatch {
	columns := make([]arrow.Array, layout.NumFields())
	for j := range columns {
		from, to := batch.Column(j), layout.Field(j).Type
		if sameLayout(from.DataType(), to) {
			data := relabel(from.Data(), to)
			columns[j] = array.MakeFromData(data)
			data.Release()
		} else {
			t := schema.Fields[j].Type
			columns[j] = build(t, to, from.Len(), func(i int) value.Value { return Value(from, i, t) })
		}
		defer columns[j].Release()
	}
	return array.NewRecordBatch(layout, columns, batch.NumRows())
}

func sameLayout(a, b arrow.DataType) bool {
	if a.ID() != b.ID() {
		return false
	}
	switch a := a.(type) {
	case arrow.TemporalWithUnit:
		return a.TimeUnit() == b.(arrow.TemporalWithUnit).TimeUnit()
	case arrow.NestedType:
		others := b.(arrow.NestedType).Fields()
		for i, f := range a.Fields() {
			if !sameLayout(f.Type, others[i].Type) {
				return false
			}
		}
	}
	return true
}

func relabel(data arrow.ArrayData, to arrow.DataType) arrow.ArrayData {
	var children []arrow.ArrayData
	if nested, ok := to.(arrow.NestedType); ok {
		for i, f := range nested.Fields() {
			child := relabel(data.Children()[i], f.Type)
			defer child.Release()
			children = append(children, child)
		}
	}
	return array.NewData(to, data.Len(), data.Buffers(), children, data.NullN(), data.Offset())
}
