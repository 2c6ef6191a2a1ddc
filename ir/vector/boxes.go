//go:build cgo

package duckdb

import (
	"unsafe"

	"github.com/incql/incql/ir/value"
)

// A kernel's time would go mostly into allocating its arguments. So many values share one allocation.

// boxes makes values as a conversion to value.Value does, which puts a copy on the heap and points to it.
type boxes[T int64 | float64 | string | []byte] struct{ free []T }

func (b *boxes[T]) box(x T) value.Value {
	const size = 64
	if len(b.free) == 0 {
		b.free = make([]T, size)
	}
	var zero T
	v, slot := value.Value(zero), &b.free[0]
	*slot, b.free = x, b.free[1:]
	(*struct{ of, data unsafe.Pointer })(unsafe.Pointer(&v)).data = unsafe.Pointer(slot)
	return v
}

// byteBlock copies short strings and binaries.
type byteBlock struct{ free []byte }

func (b *byteBlock) copy(data []byte) []byte {
	const size = 4096
	if len(data) > size/16 {
		return append([]byte{}, data...)
	}
	if len(b.free) <= len(data) {
		b.free = make([]byte, size)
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
