//go:build cgo

package duckdb

import (
	"strings"

	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/incql/incql/backends/duckdb/internal/sqlgen"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// load copies a Local relation's rows into a temporary table.
// DuckDB's scan of Arrow data ignores filters and can be read only once.
func (r *run) load(table sqlgen.Table) (err error) {
	defer diag.Catch(&err)
	var columns []string
	var logical []duck.LogicalType
	for i, field := range sqlgen.Storage(table.Schema).Fields {
		columns, logical = append(columns, sqlgen.FieldName(i)+" "+sqlgen.TypeName(field.Type)),
			append(logical, logicalType(field.Type))
	}
	defer destroyTypes(logical)
	if err := execute(r.connection,
		"CREATE TEMPORARY TABLE "+table.Name+" ("+strings.Join(columns, ", ")+")"); err != nil {
		return err
	}
	var appender duck.Appender
	defer duck.AppenderDestroy(&appender)
	check := func(state duck.State) {
		if state != duck.StateSuccess {
			panic(translate(duck.AppenderError(appender)))
		}
	}
	check(duck.AppenderCreateExt(r.connection, "temp", "main", table.Name, &appender))
	chunk := duck.CreateDataChunk(logical)
	defer duck.DestroyDataChunk(&chunk)
	for _, stream := range table.Streams {
		_, batches, err := arrowtypes.Decode(stream)
		if err != nil {
			return err
		}
		for _, batch := range batches {
			rows := arrowtypes.Row(batch, table.Schema)
			for start, size := 0, int(duck.VectorSize()); start < int(batch.NumRows()) && r.ctx.Err() == nil; start += size {
				refill(chunk, &rows, start, min(size, int(batch.NumRows())-start))
				check(duck.AppendDataChunk(appender, chunk))
			}
		}
	}
	check(duck.AppenderClose(appender))
	return r.ctx.Err()
}

func refill(chunk duck.DataChunk, rows *vector.Column, from, count int) {
	defer unmetered()()
	duck.DataChunkReset(chunk)
	fillChunk(chunk, rows, from, count)
}

// logicalType returns what sqlgen.TypeName names. The caller destroys it.
func logicalType(t *types.Type) duck.LogicalType {
	var children []duck.LogicalType
	defer func() { destroyTypes(children) }()
	switch t = sqlgen.Storage(t); t.Kind {
	case types.KindDecimal:
		return duck.CreateDecimalType(uint8(t.Precision), uint8(t.Scale))
	case types.KindArray:
		children = append(children, logicalType(t.Element))
		return duck.CreateListType(children[0])
	case types.KindMap:
		children = append(children, logicalType(t.Key), logicalType(t.Element))
		return duck.CreateMapType(children[0], children[1])
	case types.KindStruct:
		var names []string
		for i, field := range t.Fields {
			children, names = append(children, logicalType(field.Type)), append(names, sqlgen.FieldName(i))
		}
		return duck.CreateStructType(children, names)
	}
	return duck.CreateLogicalType([...]duck.Type{
		types.KindBoolean: duck.TypeBoolean, types.KindByte: duck.TypeTinyInt, types.KindShort: duck.TypeSmallInt,
		types.KindInt: duck.TypeInteger, types.KindLong: duck.TypeBigInt, types.KindFloat: duck.TypeFloat,
		types.KindDouble: duck.TypeDouble, types.KindString: duck.TypeVarchar, types.KindBinary: duck.TypeBlob,
		types.KindDate: duck.TypeDate, types.KindTimestampNTZ: duck.TypeTimestamp,
	}[t.Kind])
}

func destroyTypes(logical []duck.LogicalType) {
	for i := range logical {
		duck.DestroyLogicalType(&logical[i])
	}
}
