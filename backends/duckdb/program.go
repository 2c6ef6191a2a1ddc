package duckdb

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/util"

	"github.com/incql/incql/backends/duckdb/internal/sqlgen"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/budget"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
)

type program struct {
	*sqlgen.Query
	engine *engine
}

func (p program) Run(ctx context.Context, tables catalog.Provider) (array.RecordReader, error) {
	if p.Bare != nil {
		return p.readBare(ctx, tables)
	}
	return p.engine.run(ctx, p.Query, tables)
}

// readBare is like a run of the engine: it fails early if the first batch does, and keeps to the budget.
func (p program) readBare(ctx context.Context, tables catalog.Provider) (array.RecordReader, error) {
	rows, err := tables.Open(ctx, p.Bare.Read, p.Bare.Splits)
	if err != nil {
		return nil, err
	}
	more := nextWithRows(rows)
	if !more && rows.Err() != nil {
		defer rows.Release()
		return nil, canceledOr(ctx, rows.Err())
	}
	layout, isFirst := arrowtypes.Schema(p.Schema, arrowtypes.UTC), true
	return arrowtypes.NewReader(p.Schema, rows.Release, func() (arrow.RecordBatch, error) {
		if !isFirst {
			more = nextWithRows(rows)
		}
		if isFirst = false; !more || ctx.Err() != nil {
			return nil, canceledOr(ctx, rows.Err())
		}
		if err := checkRoomFor(rows.RecordBatch()); err != nil {
			return nil, err
		}
		return arrowtypes.ConformTo(rows.RecordBatch(), p.Schema, layout), nil
	}), nil
}

func nextWithRows(rows array.RecordReader) bool {
	for rows.Next() {
		if rows.RecordBatch().NumRows() > 0 {
			return true
		}
	}
	return false
}

// checkRoomFor allows for the copies that the receiver of a batch makes, to convert it and to encode it.
func checkRoomFor(batch arrow.RecordBatch) error {
	return budget.Check(2 * util.TotalRecordSize(batch))
}

func canceledOr(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return diag.New(diag.OperationCanceled, "the query was canceled")
	}
	return err
}
