// Package vector reads and builds columns of values without boxing them.
// A Column lies in memory that Arrow or an engine owns, and a Builder makes one in Arrow's layout.
package vector

import (
	"unsafe"

	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// The widths that tell the two layouts of texts and lists apart.
const (
	// OffsetWidth is Arrow's: where each row starts, and then where the last one ends.
	OffsetWidth = 4
	// ViewWidth is DuckDB's: a TextView or a ListView for each row.
	ViewWidth = 16
)

// Column is a view of values. It is safe for concurrent use. The texts that it returns lie in its memory.
type Column struct {
	Type *types.Type
	// Valid, unless it is nil, has a bit for each row, from the bit ValidFrom on. That of a null is clear.
	Valid     []byte
	ValidFrom int
	// Data has Width bytes for each row. A boolean takes one byte, and a decimal 2 to 16.
	Data  []byte
	Width int
	// Texts is what the offsets of strings and binaries point into.
	Texts []byte
	// Parts has the types that PartTypes names. Those of a struct have a row for each of its own.
	Parts []Column

	// shift takes each row of a constant to the first.
	shift uint8
	boxed value.Value // of a constant
}

// PartTypes returns the types of the columns that a type's values are made of.
func PartTypes(t *types.Type) []*types.Type {
	switch t.Kind {
	case types.KindArray:
		return []*types.Type{t.Element}
	case types.KindMap:
		return []*types.Type{t.Key, t.Element}
	case types.KindVariant:
		return []*types.Type{types.Binary, types.Binary}
	case types.KindCalendarInterval:
		return []*types.Type{types.Int, types.Int, types.Long}
	}
	var parts []*types.Type
	for _, f := range t.Fields {
		parts = append(parts, f.Type)
	}
	return parts
}

// Shape is how the values of a type are laid out.
type Shape uint8

// The shapes.
const (
	Fixed  Shape = iota
	Text         // a string or a binary
	List         // an array or a map
	Struct       // also a variant and a calendar interval
)

// ShapeOf returns the shape of a type.
func ShapeOf(t *types.Type) Shape {
	switch t.Kind {
	case types.KindString, types.KindBinary, types.KindUnknown:
		return Text
	case types.KindArray, types.KindMap:
		return List
	case types.KindStruct, types.KindVariant, types.KindCalendarInterval:
		return Struct
	}
	return Fixed
}

// Constant returns a column that has one value in every row.
func Constant(v value.Value, t *types.Type) Column {
	b := NewBuilder(t)
	b.Value(v)
	c := b.Column()
	c.repeatFirstRow()
	c.boxed = v
	return c
}

func (c *Column) repeatFirstRow() {
	c.shift = 63
	if ShapeOf(c.Type) == Struct {
		for i := range c.Parts {
			c.Parts[i].repeatFirstRow()
		}
	}
}

func (c *Column) row(i int) int { return i >> (c.shift & 63) }

func at[T any](c *Column, i int) *T { return (*T)(unsafe.Pointer(&c.Data[c.row(i)*c.Width])) }

// IsNull reports whether a row is null. The other methods take only rows that are not.
func (c *Column) IsNull(i int) bool {
	if c.Valid == nil {
		return false
	}
	bit := uint(c.row(i) + c.ValidFrom)
	return c.Valid[bit/8]>>(bit%8)&1 == 0
}

// Bool returns a boolean.
func (c *Column) Bool(i int) bool { return c.Data[c.row(i)] != 0 }

// Int returns a value of a type that value.Value holds as an int64.
func (c *Column) Int(i int) int64 {
	p := at[int8](c, i)
	switch c.Width {
	case 8:
		return *(*int64)(unsafe.Pointer(p))
	case 4:
		return int64(*(*int32)(unsafe.Pointer(p)))
	case 2:
		return int64(*(*int16)(unsafe.Pointer(p)))
	}
	return int64(*p)
}

// Float returns a float or a double.
func (c *Column) Float(i int) float64 {
	if c.Width == 4 {
		return float64(*at[float32](c, i))
	}
	return *at[float64](c, i)
}

// Decimal returns a decimal, unscaled.
func (c *Column) Decimal(i int) value.Int128 {
	if c.Width == 16 {
		return *at[value.Int128](c, i)
	}
	return value.Widen(c.Int(i))
}

// Narrow copies the first rows of integers or decimals, with a stand-in for each null. It fails if one needs 128 bits.
func (c *Column) Narrow(rows []int64, null int64) bool {
	var excess int64
	switch {
	case c.Valid != nil || c.shift != 0 || c.Width < 8:
		for i := range rows {
			if rows[i] = null; !c.IsNull(i) {
				n := c.Decimal(i)
				rows[i], excess = int64(n.Low), excess|(n.High^int64(n.Low)>>63)
			}
		}
	case c.Width == 8:
		copy(rows, slice[int64](c)[:len(rows)])
	default:
		for i, n := range slice[value.Int128](c)[:len(rows)] {
			rows[i], excess = int64(n.Low), excess|(n.High^int64(n.Low)>>63)
		}
	}
	return excess == 0
}

func slice[T any](c *Column) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(c.Data))), len(c.Data)/c.Width)
}

// InlineBytes is the length up to which a TextView holds its text in place of Prefix and Pointer.
const InlineBytes = 12

// TextView is a text as DuckDB holds it.
type TextView struct {
	Length  uint32
	Prefix  [4]byte
	Pointer uintptr
}

// Bytes returns the text.
func (v *TextView) Bytes() []byte {
	if v.Length <= InlineBytes {
		return unsafe.Slice(&v.Prefix[0], v.Length)
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&v.Pointer)), v.Length)
}

// ListView is a list as DuckDB holds it.
type ListView struct{ Offset, Length uint64 }

// Bytes returns a string or a binary.
func (c *Column) Bytes(i int) []byte {
	if c.Width == ViewWidth {
		return at[TextView](c, i).Bytes()
	}
	bounds := at[[2]int32](c, i)
	return c.Texts[bounds[0]:bounds[1]:bounds[1]]
}

// Text returns a string or a binary.
func (c *Column) Text(i int) string {
	data := c.Bytes(i)
	return unsafe.String(unsafe.SliceData(data), len(data))
}

// Longest returns a length that none of the first so many texts exceeds.
func (c *Column) Longest(count int) (length int) {
	if c.shift != 0 {
		count = min(count, 1)
	}
	if c.Width == ViewWidth && c.Valid == nil {
		for _, view := range slice[TextView](c)[:count] {
			length = max(length, int(view.Length))
		}
		return length
	}
	for i := range count {
		if !c.IsNull(i) {
			length = max(length, len(c.Bytes(i)))
		}
	}
	return length
}

// Span returns the rows [from, to) of Parts that are the elements of an array or a map.
// With offsets, it takes a null too, and gives the bounds of a text in Texts.
func (c *Column) Span(i int) (from, to int) {
	if c.Width == ViewWidth {
		view := at[ListView](c, i)
		return int(view.Offset), int(view.Offset + view.Length)
	}
	bounds := at[[2]int32](c, i)
	return int(bounds[0]), int(bounds[1])
}

// Size is value.Size of a row, which may be null.
func (c *Column) Size(i int) int64 {
	shape := ShapeOf(c.Type)
	switch {
	case shape == Fixed || c.IsNull(i):
		return value.SlotSize
	case shape == Text:
		return value.SlotSize + int64(len(c.Bytes(i)))
	}
	from, to := i, i+1
	if shape == List {
		from, to = c.Span(i)
	}
	size := int64(2 * value.SlotSize)
	for j := range c.Parts {
		if part := &c.Parts[j]; ShapeOf(part.Type) == Fixed {
			size += int64(to-from) * value.SlotSize
		} else {
			for k := from; k < to; k++ {
				size += part.Size(k)
			}
		}
	}
	return size
}
