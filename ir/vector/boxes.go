package vector

import (
	"unsafe"

	"github.com/incql/incql/ir/budget"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// Boxer copies rows out of columns as values. Its time would go mostly into allocating, so many values share one
// allocation. The zero Boxer is ready.
type Boxer struct {
	ints     boxes[int64]
	floats   boxes[float64]
	texts    boxes[string]
	binaries boxes[[]byte]
	block    byteBlock
	meter    budget.Meter
}

// Value returns a row, which may be null. It panics with a diagnostic if there is no room for the value.
func (b *Boxer) Value(c *Column, i int) value.Value {
	if c.boxed != nil {
		return c.boxed
	}
	b.meter = budget.Meter{}
	return b.value(c, i)
}

// Value is Boxer.Value for a row here and there.
func (c *Column) Value(i int) value.Value {
	var b Boxer
	return b.Value(c, i)
}

func (b *Boxer) value(c *Column, i int) value.Value {
	if c.IsNull(i) {
		return nil
	}
	switch c.Type.Kind {
	case types.KindVoid:
		return nil
	case types.KindBoolean:
		return c.Bool(i)
	case types.KindFloat, types.KindDouble:
		return b.floats.box(c.Float(i))
	case types.KindDecimal:
		return c.Decimal(i).Big()
	case types.KindString, types.KindUnknown:
		return b.texts.box(b.block.text(c.Bytes(i)))
	case types.KindBinary:
		return b.binaries.box(b.block.copy(c.Bytes(i)))
	case types.KindArray:
		return b.elements(c, i, 0)
	case types.KindMap:
		return value.Map{Keys: b.elements(c, i, 0), Values: b.elements(c, i, 1)}
	case types.KindVariant:
		return value.Variant{Value: b.block.copy(c.Parts[0].Bytes(i)), Metadata: b.block.copy(c.Parts[1].Bytes(i))}
	case types.KindCalendarInterval:
		return value.Interval{Months: int32(c.Parts[0].Int(i)), Days: int32(c.Parts[1].Int(i)), Micros: c.Parts[2].Int(i)}
	case types.KindStruct:
		fields := make([]value.Value, len(c.Parts))
		for j := range fields {
			fields[j] = b.value(&c.Parts[j], i)
		}
		return fields
	}
	return b.ints.box(c.Int(i))
}

func (b *Boxer) elements(c *Column, i, part int) []value.Value {
	from, to := c.Span(i)
	if err := b.meter.Add(int64(to-from+2) * value.SlotSize); err != nil {
		panic(err)
	}
	items := make([]value.Value, to-from)
	for j := range items {
		items[j] = b.value(&c.Parts[part], from+j)
	}
	return items
}

// boxes makes values as a conversion to value.Value does, which puts a copy on the heap and points to it.
type boxes[T int64 | float64 | string | []byte] struct {
	free []T
	size int // of the last allocation
}

func (b *boxes[T]) box(x T) value.Value {
	const most = 64
	if len(b.free) == 0 {
		b.size = min(2*b.size+1, most)
		b.free = make([]T, b.size)
	}
	var zero T
	v, slot := value.Value(zero), &b.free[0]
	*slot, b.free = x, b.free[1:]
	(*struct{ of, data unsafe.Pointer })(unsafe.Pointer(&v)).data = unsafe.Pointer(slot)
	return v
}

// byteBlock copies short strings and binaries.
type byteBlock struct {
	free []byte
	size int // of the last allocation
}

func (b *byteBlock) copy(data []byte) []byte {
	const most = 4096
	if len(data) > most/16 {
		return append([]byte{}, data...)
	}
	if len(b.free) <= len(data) {
		b.size = min(2*b.size+len(data)+1, most)
		b.free = make([]byte, b.size)
	}
	n := copy(b.free, data)
	copied := b.free[:n:n]
	b.free = b.free[n:]
	return copied
}

func (b *byteBlock) text(data []byte) string {
	copied := b.copy(data)
	return unsafe.String(unsafe.SliceData(copied), len(copied))
}
