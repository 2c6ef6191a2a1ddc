package backends

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/value"
)

// LowerLocal is Lower for an engine that only runs queries. The provider takes the rows of a write from it.
func LowerLocal(rewritten *plan.Plan, lower func(query *plan.Plan) (Program, error)) (Program, error) {
	write, query := rewritten.Write(), rewritten.Query()
	if write == nil {
		return lower(query)
	}
	if err := catalog.CheckWrite(write); err != nil {
		return nil, err
	}
	if query == nil {
		return localWrite{write, nil, lower}, nil
	}
	rows, err := lower(query)
	return localWrite{write, rows, lower}, err
}

type localWrite struct {
	write *plan.Write
	query Program // nil if the write has no input
	lower func(query *plan.Plan) (Program, error)
}

func (w localWrite) String() string {
	if w.query == nil {
		return plan.Line(w.write)
	}
	return plan.Line(w.write) + "\n" + w.query.String()
}

func (w localWrite) Run(ctx context.Context, tables catalog.Provider) (array.RecordReader, error) {
	var count int64
	var answer [][]value.Value
	run := catalog.Run{Answer: func(row ...value.Value) { answer = append(answer, row) }}
	run.Read = func(ctx context.Context, read plan.Relation, receive func(arrow.RecordBatch) error) error {
		query, err := w.lower(&plan.Plan{Root: read, LastColumn: plan.ColumnID(len(read.Output()))})
		if err != nil {
			return err
		}
		return runInto(ctx, query, tables, receive)
	}
	if w.query != nil {
		run.Rows = func(receive func(arrow.RecordBatch) error) error {
			return runInto(ctx, w.query, tables, func(batch arrow.RecordBatch) error {
				count += batch.NumRows()
				return receive(batch)
			})
		}
	}
	if err := tables.Write(ctx, w.write, run); err != nil {
		return nil, err
	}
	if w.write.Answer == nil {
		return Written(count), nil
	}
	batch := arrowtypes.Batch(w.write.Answer, answer)
	defer batch.Release()
	reader, err := array.NewRecordReader(batch.Schema(), []arrow.RecordBatch{batch})
	return written{reader, count}, err
}

func runInto(ctx context.Context, query Program, tables catalog.Provider, receive func(arrow.RecordBatch) error) error {
	reader, err := query.Run(ctx, tables)
	if err != nil {
		return err
	}
	return drain(reader, receive)
}

// written is the result of a write. Its rows are only its answer.
type written struct {
	array.RecordReader
	count int64
}

// Answered returns the result of a write whose rows were not seen, and which has an answer.
func Answered(answer array.RecordReader) array.RecordReader { return written{answer, -1} }

// Written returns the result of a write of so many rows, or of -1 if they were not seen.
func Written(count int64) array.RecordReader {
	none, _ := array.NewRecordReader(arrow.NewSchema(nil, nil), nil) // only a batch could be at fault
	return written{none, count}
}
