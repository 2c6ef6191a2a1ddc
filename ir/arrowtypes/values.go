package arrowtypes

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

const nanosPerMicro = 1000

// Value returns a copy of element i of an array that holds values of t, in any layout that sparkType accepts.
func Value(a arrow.Array, i int, t *types.Type) value.Value {
	if a.IsNull(i) || a.DataType().ID() == arrow.NULL {
		return nil
	}
	switch a := a.(type) {
	case *array.Boolean:
		return a.Value(i)
	case *array.Int8:
		return int64(a.Value(i))
	case *array.Int16:
		return int64(a.Value(i))
	case *array.Int32:
		return int64(a.Value(i))
	case *array.Int64:
		return a.Value(i)
	case *array.Float32:
		return float64(a.Value(i))
	case *array.Float64:
		return a.Value(i)
	case *array.Decimal32:
		return big.NewInt(int64(a.Value(i)))
	case *array.Decimal64:
		return big.NewInt(int64(a.Value(i)))
	case *array.Decimal128:
		return a.Value(i).BigInt()
	case *array.Decimal256:
		return a.Value(i).BigInt()
	case interface{ Value(int) string }:
		return strings.Clone(a.Value(i))
	case interface{ Value(int) []byte }:
		return append([]byte{}, a.Value(i)...)
	case *array.Dictionary:
		return Value(a.Dictionary(), a.GetValueIndex(i), t)
	case array.ListLike, *array.Struct:
		return nestedValue(a, i, t)
	}
	return timeValue(a, i)
}

func timeValue(a arrow.Array, i int) value.Value {
	switch a := a.(type) {
	case *array.Date32:
		return int64(a.Value(i))
	case *array.Timestamp:
		return micros(int64(a.Value(i)), a)
	case *array.Time64:
		return micros(int64(a.Value(i)), a)
	case *array.Duration:
		return micros(int64(a.Value(i)), a)
	case *array.MonthInterval:
		return int64(a.Value(i))
	case *array.MonthDayNanoInterval:
		v := a.Value(i)
		return value.Interval{Months: v.Months, Days: v.Days, Micros: v.Nanoseconds / nanosPerMicro}
	}
	panic(fmt.Sprintf("the Arrow type %s holds no Spark value", a.DataType()))
}

func micros(count int64, a arrow.Array) int64 {
	nanos := int64(a.DataType().(arrow.TemporalWithUnit).TimeUnit().Multiplier())
	if nanos >= nanosPerMicro {
		return count * (nanos / nanosPerMicro)
	}
	return value.FloorDiv(count, nanosPerMicro)
}

func nestedValue(a arrow.Array, i int, t *types.Type) value.Value {
	switch a := a.(type) {
	case *array.Map:
		start, end := a.ValueOffsets(i)
		return value.Map{Keys: values(a.Keys(), start, end, t.Key), Values: values(a.Items(), start, end, t.Element)}
	case array.ListLike:
		start, end := a.ValueOffsets(i)
		return values(a.ListValues(), start, end, t.Element)
	}
	row := a.(*array.Struct)
	if t.Kind == types.KindVariant {
		data, _ := Value(row.Field(0), i, types.Binary).([]byte)
		metadata, _ := Value(row.Field(1), i, types.Binary).([]byte)
		return value.Variant{Value: data, Metadata: metadata}
	}
	out := make([]value.Value, len(t.Fields))
	for j, f := range t.Fields {
		out[j] = Value(row.Field(j), i, f.Type)
	}
	return out
}

func values(a arrow.Array, start, end int64, t *types.Type) []value.Value {
	out := make([]value.Value, end-start)
	for i := range out {
		out[i] = Value(a, int(start)+i, t)
	}
	return out
}

// Rows returns a copy of the rows of a batch whose columns match schema by position.
func Rows(batch arrow.RecordBatch, schema *types.Type) [][]value.Value {
	rows := make([][]value.Value, batch.NumRows())
	for i := range rows {
		rows[i] = make([]value.Value, len(schema.Fields))
		for j, f := range schema.Fields {
			rows[i][j] = Value(batch.Column(j), i, f.Type)
		}
	}
	return rows
}

// Batch returns rows as a batch, with timestamps in UTC. It lives in Go's memory, and needs no release.
func Batch(schema *types.Type, rows [][]value.Value) arrow.RecordBatch {
	layout := Schema(schema, UTC)
	columns := make([]arrow.Array, layout.NumFields())
	for j := range columns {
		columns[j] = build(schema.Fields[j].Type, layout.Field(j).Type, len(rows),
			func(i int) value.Value { return rows[i][j] })
	}
	return array.NewRecordBatch(layout, columns, int64(len(rows)))
}

func build(t *types.Type, layout arrow.DataType, length int, element func(int) value.Value) arrow.Array {
	b := vector.NewBuilder(t)
	b.Reserve(length)
	for i := range length {
		b.Value(element(i))
	}
	return Array(b, layout)
}
