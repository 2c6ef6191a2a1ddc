//go:build cgo

package duckdb

import (
	"unsafe"

	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/incql/incql/backends/duckdb/internal/sqlgen"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// width returns the bytes that DuckDB takes for a row of a type that is no struct.
func width(t *types.Type) int {
	switch {
	case vector.ShapeOf(t) != vector.Fixed:
		return vector.ViewWidth
	case t.Kind == types.KindBoolean:
		return 1
	case t.Kind != types.KindDecimal:
		return value.Bits(sqlgen.Storage(t)) / 8
	case t.Precision <= 4:
		return 2
	case t.Precision <= 9:
		return 4
	case t.Precision <= 18:
		return 8
	}
	return 16
}

// columnOf returns a view of so many rows of a flat vector.
func columnOf(v duck.Vector, t *types.Type, count int) vector.Column {
	c, shape := vector.Column{Type: t}, vector.ShapeOf(t)
	if validity := duck.VectorGetValidity(v); validity != nil {
		c.Valid = unsafe.Slice((*byte)(validity), (count+7)/8)
	}
	if shape != vector.Struct && count > 0 {
		c.Width = width(t)
		c.Data = unsafe.Slice((*byte)(duck.VectorGetData(v)), count*c.Width)
	}
	if shape == vector.List {
		count = int(duck.ListVectorGetSize(v))
	}
	for j, part := range vector.PartTypes(t) {
		c.Parts = append(c.Parts, columnOf(partOf(v, t, j), part, count))
	}
	return c
}

// partOf returns the vector of one of a type's vector.PartTypes.
func partOf(v duck.Vector, t *types.Type, j int) duck.Vector {
	switch t.Kind {
	case types.KindArray:
		return duck.ListVectorGetChild(v)
	case types.KindMap:
		v = duck.ListVectorGetChild(v)
	}
	return duck.StructVectorGetChild(v, duck.IdxT(j))
}
