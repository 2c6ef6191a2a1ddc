package arrowtypes

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// Column returns a view of an array that Value can read. It copies only the layouts that a column cannot have.
func Column(a arrow.Array, t *types.Type) vector.Column {
	c, data := vector.Column{Type: t}, a.Data()
	if a.Len() == 0 || !isViewable(a.DataType()) {
		b := vector.NewBuilder(t)
		b.Reserve(a.Len())
		for i := range a.Len() {
			b.Value(Value(a, i, t))
		}
		return b.Column()
	}
	if a.NullN() > 0 {
		c.Valid, c.ValidFrom = a.NullBitmapBytes(), data.Offset()
	}
	parts := vector.PartTypes(t)
	c.Width = vector.OffsetWidth
	switch a := a.(type) {
	case *array.Struct:
		for j, part := range parts {
			c.Parts = append(c.Parts, Column(a.Field(j), part))
		}
		return c
	case *array.Map:
		c.Parts = []vector.Column{Column(a.Keys(), parts[0]), Column(a.Items(), parts[1])}
	case *array.List:
		c.Parts = []vector.Column{Column(a.ListValues(), parts[0])}
	case *array.String, *array.Binary:
		if texts := data.Buffers()[2]; texts != nil {
			c.Texts = texts.Bytes()
		}
	default:
		c.Width = a.DataType().(arrow.FixedWidthDataType).Bytes()
	}
	c.Data = data.Buffers()[1].Bytes()[data.Offset()*c.Width:]
	return c
}

func isViewable(t arrow.DataType) bool {
	switch t.ID() {
	case arrow.INT8, arrow.INT16, arrow.INT32, arrow.INT64, arrow.FLOAT32, arrow.FLOAT64, arrow.DECIMAL128,
		arrow.DATE32, arrow.INTERVAL_MONTHS, arrow.STRING, arrow.BINARY, arrow.LIST, arrow.MAP, arrow.STRUCT:
		return true
	case arrow.TIMESTAMP, arrow.DURATION:
		return t.(arrow.TemporalWithUnit).TimeUnit() == arrow.Microsecond
	}
	return false
}

// Row returns a view of a batch as one column of structs.
func Row(batch arrow.RecordBatch, schema *types.Type) vector.Column {
	row := vector.Column{Type: schema, Parts: make([]vector.Column, len(schema.Fields))}
	for j, f := range schema.Fields {
		row.Parts[j] = Column(batch.Column(j), f.Type)
	}
	return row
}

// Array returns a builder's rows in the layout that Type gives their type, with which they share memory.
func Array(b *vector.Builder, layout arrow.DataType) arrow.Array {
	c := b.Column()
	return array.MakeFromData(arrayData(b, &c, layout))
}

func arrayData(b *vector.Builder, c *vector.Column, layout arrow.DataType) arrow.ArrayData {
	rows, buffers := b.Len(), []*memory.Buffer{nil}
	if layout.ID() == arrow.NULL {
		return array.NewData(layout, rows, buffers, nil, rows, 0)
	}
	if c.Valid != nil {
		buffers[0] = memory.NewBufferBytes(c.Valid)
	}
	if layout.ID() != arrow.STRUCT {
		buffers = append(buffers, memory.NewBufferBytes(valueBytes(c, rows)))
	}
	var children []arrow.ArrayData
	switch layout := layout.(type) {
	case *arrow.MapType:
		entries := layout.Elem().(*arrow.StructType)
		children = append(children,
			array.NewData(entries, b.Parts[0].Len(), []*memory.Buffer{nil}, partsData(b, c, entries), 0, 0))
	case arrow.NestedType:
		children = partsData(b, c, layout)
	case arrow.BinaryDataType:
		buffers = append(buffers, memory.NewBufferBytes(c.Texts))
	}
	return array.NewData(layout, rows, buffers, children, b.Nulls(), 0)
}

func partsData(b *vector.Builder, c *vector.Column, layout arrow.NestedType) (children []arrow.ArrayData) {
	for j, f := range layout.Fields() {
		children = append(children, arrayData(b.Parts[j], &c.Parts[j], f.Type))
	}
	return children
}

// valueBytes returns a column's Data, as Arrow has it.
func valueBytes(c *vector.Column, rows int) []byte {
	switch c.Type.Kind {
	case types.KindBoolean:
		bits := make([]byte, (rows+7)/8)
		for i := range rows {
			bitutil.SetBitTo(bits, i, c.Bool(i))
		}
		return bits
	case types.KindTime:
		nanos := make([]int64, rows)
		for i := range nanos {
			nanos[i] = c.Int(i) * nanosPerMicro
		}
		return arrow.GetBytes(nanos)
	case types.KindCalendarInterval:
		intervals := make([]arrow.MonthDayNanoInterval, rows)
		for i := range intervals {
			intervals[i] = arrow.MonthDayNanoInterval{
				Months: int32(c.Parts[0].Int(i)), Days: int32(c.Parts[1].Int(i)), Nanoseconds: c.Parts[2].Int(i) * nanosPerMicro,
			}
		}
		return arrow.GetBytes(intervals)
	}
	return c.Data
}

// Built returns the rows of a builder of structs as a batch, with which they share memory.
func Built(rows *vector.Builder, zone string) arrow.RecordBatch {
	layout := Schema(rows.Type, zone)
	columns := make([]arrow.Array, len(rows.Parts))
	for j, part := range rows.Parts {
		columns[j] = Array(part, layout.Field(j).Type)
	}
	return array.NewRecordBatch(layout, columns, int64(rows.Len()))
}

// Wrapped returns a builder's rows as the one column of a batch, which counts them even if they are empty structs.
func Wrapped(rows *vector.Builder, zone string) arrow.RecordBatch {
	layout := Schema(types.Struct(types.Field{Name: "rows", Type: rows.Type, Nullable: true}), zone)
	return array.NewRecordBatch(layout, []arrow.Array{Array(rows, layout.Field(0).Type)}, int64(rows.Len()))
}
