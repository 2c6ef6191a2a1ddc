package vector

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"unsafe"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// Builder makes a column, a row at a time. It panics with a diagnostic where Arrow's offsets would overflow.
type Builder struct {
	Type *types.Type
	// Parts take the fields or the elements of a row, before End ends it.
	Parts []*Builder

	shape Shape
	width int
	rows  int
	nulls []int32 // the rows that are null, ascending
	data  []byte
	texts []byte
}

var errTooLong = diag.New(diag.IncqlLimit, "the strings or the arrays of some rows in a row hold more than 2 GiB")

// NewBuilder returns an empty builder.
func NewBuilder(t *types.Type) *Builder {
	b := &Builder{Type: t, shape: ShapeOf(t)}
	switch {
	case b.shape == Text || b.shape == List:
		b.width, b.data = OffsetWidth, make([]byte, OffsetWidth, 4*OffsetWidth)
	case b.shape == Struct:
	case t.Kind == types.KindBoolean:
		b.width = 1
	case t.Kind == types.KindDecimal:
		b.width = 16
	default:
		b.width = value.Bits(t) / 8
	}
	for _, part := range PartTypes(t) {
		b.Parts = append(b.Parts, NewBuilder(part))
	}
	return b
}

// Len returns the number of rows.
func (b *Builder) Len() int { return b.rows }

// Reserve makes room for more rows.
func (b *Builder) Reserve(rows int) {
	b.data = slices.Grow(b.data, rows*b.width)
	for _, part := range b.Parts {
		part.Reserve(rows)
	}
}

// Bool appends a boolean.
func (b *Builder) Bool(v bool) {
	var n byte
	if v {
		n = 1
	}
	b.data = append(b.data, n)
	b.rows++
}

// Int appends a value of a type that value.Value holds as an int64.
func (b *Builder) Int(n int64) {
	b.data = binary.LittleEndian.AppendUint64(b.data, uint64(n))[:len(b.data)+b.width]
	b.rows++
}

// Float appends a float or a double.
func (b *Builder) Float(x float64) {
	if b.width == 4 {
		b.Int(int64(math.Float32bits(float32(x))))
	} else {
		b.Int(int64(math.Float64bits(x)))
	}
}

// Decimal appends a decimal, unscaled.
func (b *Builder) Decimal(n value.Int128) {
	b.data = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(b.data, n.Low), uint64(n.High))
	b.rows++
}

// Decimals appends so many decimals, and returns them to be set.
func (b *Builder) Decimals(count int) []value.Int128 {
	start := len(b.data)
	b.data = slices.Grow(b.data, count*b.width)[:start+count*b.width]
	b.rows += count
	return unsafe.Slice((*value.Int128)(unsafe.Pointer(unsafe.SliceData(b.data[start:]))), count)
}

// MakeNull takes a row of a fixed width that lies after all nulls so far.
func (b *Builder) MakeNull(row int) { b.nulls = append(b.nulls, int32(row)) }

// Text appends a string or a binary.
func (b *Builder) Text(text string) {
	if len(text) > cap(b.texts)-len(b.texts) {
		b.grow(len(text))
	}
	b.texts = append(b.texts, text...)
	b.endAt(len(b.texts))
}

// Bytes appends a string or a binary.
func (b *Builder) Bytes(data []byte) { b.Text(unsafe.String(unsafe.SliceData(data), len(data))) }

// grow makes room for a text, and for more, in fewer steps than append takes.
func (b *Builder) grow(length int) {
	const largestStep = 1 << 20
	rowsLeft := (cap(b.data) - len(b.data)) / OffsetWidth
	likely := (len(b.texts) + length) / (b.rows + 1) * rowsLeft
	b.texts = slices.Grow(b.texts, length+min(likely+likely/8, largestStep))
}

// Texts returns the texts so far, for the next to be appended in place: b.EndText(append(b.Texts(), ...)).
func (b *Builder) Texts() []byte { return b.texts }

// EndText takes the result of Texts, with one more text.
func (b *Builder) EndText(texts []byte) {
	b.texts = texts
	b.endAt(len(texts))
}

func (b *Builder) endAt(offset int) {
	if offset > math.MaxInt32 {
		panic(new(*errTooLong))
	}
	b.data = binary.LittleEndian.AppendUint32(b.data, uint32(offset))
	b.rows++
}

// End appends the struct, the array or the map whose contents Parts have been given.
func (b *Builder) End() {
	if b.shape == List {
		b.endAt(b.Parts[0].rows)
	} else {
		b.rows++
	}
}

// Null appends a null.
func (b *Builder) Null() {
	b.nulls = append(b.nulls, int32(b.rows))
	switch b.shape {
	case Fixed:
		b.data = append(b.data, make([]byte, b.width)...)
		b.rows++
	case Text:
		b.EndText(b.texts)
	case List:
		b.End()
	case Struct:
		for _, part := range b.Parts {
			part.Null()
		}
		b.End()
	}
}

// Value appends a boxed value.
func (b *Builder) Value(v value.Value) {
	switch v := v.(type) {
	case nil:
		b.Null()
	case bool:
		b.Bool(v)
	case int64:
		b.Int(v)
	case float64:
		b.Float(v)
	case *big.Int:
		b.Decimal(value.Int128Of(v))
	case string:
		b.Text(v)
	case []byte:
		b.Bytes(v)
	case value.Interval:
		b.fields(int64(v.Months), int64(v.Days), v.Micros)
	case value.Variant:
		b.fields(v.Value, v.Metadata)
	case value.Map:
		b.Parts[0].values(v.Keys)
		b.Parts[1].values(v.Values)
		b.End()
	case []value.Value:
		if b.shape == Struct {
			b.fields(v...)
		} else {
			b.Parts[0].values(v)
			b.End()
		}
	default:
		panic(diag.New(diag.InternalError, "a %T is no value of %s", v, b.Type))
	}
}

func (b *Builder) values(all []value.Value) {
	b.data = slices.Grow(b.data, len(all)*b.width)
	for _, v := range all {
		b.Value(v)
	}
}

func (b *Builder) fields(all ...value.Value) {
	for i, part := range b.Parts {
		part.Value(all[i])
	}
	b.End()
}

// Copy appends a row of a column of the same type.
func (b *Builder) Copy(c *Column, i int) {
	switch {
	case c.IsNull(i):
		b.Null()
	case b.shape == Text:
		b.Text(c.Text(i))
	case b.width == 8 && c.Width == 8:
		b.Int(*at[int64](c, i))
	case b.shape == Struct:
		for j, part := range b.Parts {
			part.Copy(&c.Parts[j], i)
		}
		b.rows++
	case b.shape == List:
		from, to := c.Span(i)
		for j, part := range b.Parts {
			for k := from; k < to; k++ {
				part.Copy(&c.Parts[j], k)
			}
		}
		b.End()
	case b.Type.Kind == types.KindDecimal:
		b.Decimal(c.Decimal(i))
	case b.Type.IsFloating():
		b.Float(c.Float(i))
	default:
		b.Int(c.Int(i))
	}
}

// Truncate keeps the first rows. It drops what Parts have of a row that has not ended, too.
func (b *Builder) Truncate(rows int) {
	for len(b.nulls) > 0 && int(b.nulls[len(b.nulls)-1]) >= rows {
		b.nulls = b.nulls[:len(b.nulls)-1]
	}
	b.rows = rows
	end := rows
	if b.shape == Text || b.shape == List {
		b.data = b.data[:(rows+1)*OffsetWidth]
		end = int(*(*int32)(unsafe.Pointer(&b.data[rows*OffsetWidth])))
	} else {
		b.data = b.data[:rows*b.width]
	}
	if b.shape == Text {
		b.texts = b.texts[:end]
	}
	for _, part := range b.Parts {
		part.Truncate(end)
	}
}

// Size returns the bytes that the rows take.
func (b *Builder) Size() int64 {
	size := int64(len(b.data) + len(b.texts))
	for _, part := range b.Parts {
		size += part.Size()
	}
	return size
}

// Nulls returns the number of rows that are null.
func (b *Builder) Nulls() int { return len(b.nulls) }

// Column returns a view of the rows, which holds until Truncate is called.
func (b *Builder) Column() Column {
	c := Column{Type: b.Type, Data: b.data, Width: b.width, Texts: b.texts}
	if len(b.nulls) > 0 {
		c.Valid = bytes.Repeat([]byte{0xff}, (b.rows+7)/8)
		for _, row := range b.nulls {
			c.Valid[row/8] &^= 1 << (row % 8)
		}
	}
	c.Parts = make([]Column, len(b.Parts))
	for i, part := range b.Parts {
		c.Parts[i] = part.Column()
	}
	return c
}
