//go:build cgo

package duckdb

import (
	"encoding/binary"
	"fmt"
	"unicode/utf8"
	"unsafe"

	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/incql/incql/backends/duckdb/internal/sqlgen"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// transfer copies the rows [from, from+count) of a column in Arrow's layout to a flat vector, from its row start on.
// Its methods panic with a diagnostic if DuckDB cannot hold a value.
type transfer struct {
	from, count, start int
	// within has the structs around the column that have nulls. DuckDB wants the fields of those to be null.
	within []*vector.Column
}

func rowsAt[T any](v duck.Vector, x transfer) []T {
	return unsafe.Slice((*T)(duck.VectorGetData(v)), x.start+x.count)[x.start:]
}

func (x transfer) isNull(i int) bool {
	for _, c := range x.within {
		if c.IsNull(x.from + i) {
			return true
		}
	}
	return false
}

func (x transfer) write(v duck.Vector, c *vector.Column) {
	if x.count == 0 {
		return
	}
	if c.Valid != nil {
		x.within = append(x.within[:len(x.within):len(x.within)], c)
	}
	x.validity(v)
	switch vector.ShapeOf(c.Type) {
	case vector.Fixed:
		x.fixed(v, c)
	case vector.Text:
		x.texts(v, c)
	case vector.List:
		x.lists(v, c)
	case vector.Struct:
		for j := range c.Parts {
			x.write(partOf(v, c.Type, j), &c.Parts[j])
		}
		if len(c.Parts) == 0 {
			present := vector.Constant(true, types.Boolean)
			x.write(partOf(v, c.Type, 0), &present)
		}
	}
}

func (x transfer) validity(v duck.Vector) {
	if len(x.within) > 0 {
		duck.VectorEnsureValidityWritable(v)
	}
	validity := duck.VectorGetValidity(v)
	if validity == nil {
		return
	}
	bits := unsafe.Slice((*byte)(validity), (x.start+x.count+7)/8)
	for i := range x.count {
		if row := uint(x.start + i); x.isNull(i) {
			bits[row/8] &^= 1 << (row % 8)
		} else {
			bits[row/8] |= 1 << (row % 8)
		}
	}
}

func (x transfer) fixed(v duck.Vector, c *vector.Column) {
	if c.Type.IsDateTime() {
		last := sqlgen.Infinity(c.Type)
		for i := range x.count {
			if n := c.Int(x.from + i); (n >= last || n <= -last) && !x.isNull(i) {
				sqlgen.CheckFinite(n, c.Type)
			}
		}
	}
	switch size := width(c.Type); {
	case size == c.Width && len(c.Data) >= (x.from+x.count)*size:
		data := unsafe.Slice((*byte)(duck.VectorGetData(v)), (x.start+x.count)*size)
		copy(data[x.start*size:], c.Data[x.from*size:])
	case c.Type.Kind == types.KindFloat:
		convert(rowsAt[float32](v, x), x.from, c.Float)
	case c.Type.Kind == types.KindDouble:
		convert(rowsAt[float64](v, x), x.from, c.Float)
	case size == 1:
		narrow(rowsAt[int8](v, x), c, x.from)
	case size == 2:
		narrow(rowsAt[int16](v, x), c, x.from)
	case size == 4:
		narrow(rowsAt[int32](v, x), c, x.from)
	default:
		narrow(rowsAt[int64](v, x), c, x.from)
	}
}

func convert[T float32 | float64](rows []T, from int, read func(int) float64) {
	for i := range rows {
		rows[i] = T(read(from + i))
	}
}

// narrow copies whole numbers of another width, or decimals.
func narrow[T int8 | int16 | int32 | int64](rows []T, c *vector.Column, from int) {
	if c.Width != 16 {
		for i := range rows {
			rows[i] = T(c.Int(from + i))
		}
		return
	}
	for i, n := range unsafe.Slice((*value.Int128)(unsafe.Pointer(&c.Data[0])), len(c.Data)/16)[from:][:len(rows)] {
		rows[i] = T(n.Low)
	}
}

// texts hands DuckDB all bytes as one string, which the vector then owns, and points each long row into it.
func (x transfer) texts(v duck.Vector, c *vector.Column) {
	offsets := unsafe.Slice((*int32)(unsafe.Pointer(&c.Data[0])), len(c.Data)/vector.OffsetWidth)[x.from:][:x.count+1]
	first, views := offsets[0], rowsAt[vector.TextView](v, x)
	all := c.Texts[first:offsets[x.count]]
	var base uintptr
	for i := range views {
		if offsets[i+1]-offsets[i] > vector.InlineBytes {
			if !assignText(v, x.start, all) {
				panic(outOfMemory(fmt.Sprintf("it has no room for %d bytes of strings", len(all))))
			}
			base = views[0].Pointer
			break
		}
	}
	isString := c.Type.Kind == types.KindString
	isValid := !isString || utf8.Valid(all)
	for i := range views {
		at := offsets[i] - first
		text, view := all[at:offsets[i+1]-first], &views[i]
		words := (*[2]uint64)(unsafe.Pointer(view)) // a struct would be put together on the stack, which stalls its copy
		switch length := len(text); {
		case length > vector.InlineBytes:
			words[0] = uint64(length) | uint64(binary.LittleEndian.Uint32(text))<<32
			words[1] = uint64(base + uintptr(at))
		case int(at)+vector.InlineBytes <= len(all): // without the bytes of the next rows
			words[0] = uint64(length) | uint64(binary.LittleEndian.Uint32(all[at:]))&(1<<(8*length)-1)<<32
			words[1] = binary.LittleEndian.Uint64(all[at+4:]) & (1<<(8*max(length-4, 0)) - 1)
		default:
			*view = vector.TextView{Length: uint32(length)}
			copy(view.Bytes(), text)
		}
		isValid = isValid && (!isString || len(text) == 0 || utf8.RuneStart(text[0]))
	}
	for i := 0; !isValid && i < x.count; i++ {
		if !x.isNull(i) && !utf8.Valid(c.Bytes(x.from+i)) {
			panic(sqlgen.InvalidText())
		}
	}
}

func (x transfer) lists(v duck.Vector, c *vector.Column) {
	first, _ := c.Span(x.from)
	_, end := c.Span(x.from + x.count - 1)
	elements := transfer{from: first, count: end - first, start: int(duck.ListVectorGetSize(v))}
	views := rowsAt[vector.ListView](v, x)
	for i := range views {
		from, to := c.Span(x.from + i)
		views[i] = vector.ListView{Offset: uint64(elements.start + from - first), Length: uint64(to - from)}
	}
	size := duck.IdxT(elements.start + elements.count)
	if !reserveList(v, size) || duck.ListVectorSetSize(v, size) != duck.StateSuccess {
		panic(outOfMemory(fmt.Sprintf("it has no room for arrays with %d elements", size)))
	}
	for j := range c.Parts {
		elements.write(partOf(v, c.Type, j), &c.Parts[j])
	}
}

// fillChunk gives a chunk the rows [from, from+count) of a column of structs, with a vector for each field.
func fillChunk(chunk duck.DataChunk, rows *vector.Column, from, count int) {
	x := transfer{from: from, count: count}
	for j := range rows.Parts {
		x.write(duck.DataChunkGetVector(chunk, duck.IdxT(j)), &rows.Parts[j])
	}
	if len(rows.Parts) == 0 {
		present := vector.Constant(true, types.Boolean)
		x.write(duck.DataChunkGetVector(chunk, 0), &present)
	}
	duck.DataChunkSetSize(chunk, duck.IdxT(count))
}
