//go:build cgo

package duckdb

import (
	"context"
	"runtime/cgo"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/incql/incql/backends/duckdb/internal/sqlgen"
	"github.com/incql/incql/backends/internal/python"
	"github.com/incql/incql/internal/cores"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// scanning is one pass of DuckDB over a scan.
type scanning struct {
	run  *run
	scan sqlgen.Scan

	mutex  sync.Mutex
	reader array.RecordReader
	rows   *vector.Column // the reader's batch
	used   int            // of its rows
	done   bool
}

// registerScan adds the table function through which SQL reaches every scan.
func registerScan(connection duck.Connection) bool {
	f, number := duck.CreateTableFunction(), logicalType(types.Int)
	defer duck.DestroyTableFunction(&f)
	defer duck.DestroyLogicalType(&number)
	duck.TableFunctionSetName(f, sqlgen.ScanFunction)
	duck.TableFunctionAddParameter(f, number)
	duck.TableFunctionAddParameter(f, number)
	setScanCallbacks(f)
	return duck.RegisterTableFunction(connection, f) == duck.StateSuccess
}

// bindScan declares the columns of the scan that the arguments name.
func bindScan(info duck.BindInfo) {
	argument := func(i duck.IdxT) int32 {
		v := duck.BindGetParameter(info, i)
		defer duck.DestroyValue(&v)
		return duck.GetInt32(v)
	}
	found, ok := runs.Load(argument(0))
	if !ok {
		duck.BindSetError(info, "the query has ended")
		return
	}
	s := &scanning{run: found.(*run), scan: found.(*run).query.Scans[argument(1)]}
	for i, field := range sqlgen.Storage(s.scan.Schema).Fields {
		column := logicalType(field.Type)
		duck.BindAddResultColumn(info, sqlgen.FieldName(i), column)
		duck.DestroyLogicalType(&column)
	}
	duck.BindSetCardinality(info, duck.IdxT(s.scan.Estimate()), false)
	duck.BindSetBindData(info, boxHandle(cgo.NewHandle(s)), freeHandlePointer())
}

func startScan(info duck.InitInfo) {
	bound := unboxHandle(duck.InitGetBindData(info)).Value().(*scanning)
	s, threads := &scanning{run: bound.run, scan: bound.scan}, 1 // which keeps the order of rows
	if s.scan.InAnyOrder {
		threads = cores.Count()
	}
	duck.InitSetMaxThreads(info, duck.IdxT(threads))
	duck.InitSetInitData(info, boxHandle(cgo.NewHandle(s)), freeHandlePointer())
}

func continueScan(info duck.FunctionInfo, output duck.DataChunk) {
	s := unboxHandle(duck.FunctionGetInitData(info)).Value().(*scanning)
	if err := s.fill(output); err != nil {
		raised := new(*diag.From(err))
		if s.scan.Grouped != nil {
			raised = raised.At(s.scan.Grouped.Call.Origin)
		}
		s.run.raised.Store(raised)
		duck.FunctionSetError(info, raisedMark)
	}
}

// fill leaves the chunk empty only at the end of the scan.
func (s *scanning) fill(output duck.DataChunk) (err error) {
	defer contain(&err)
	p, err := s.take()
	if p.batch == nil {
		return err
	}
	defer p.batch.Release()
	fillChunk(output, p.rows, p.from, p.count)
	return nil
}

// portion is the rows of one chunk. Its holder releases the batch.
type portion struct {
	batch       arrow.RecordBatch
	rows        *vector.Column
	from, count int
}

func (s *scanning) take() (portion, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	batch, err := s.unused()
	if batch == nil {
		return portion{}, err
	}
	if s.used == 0 {
		s.rows = new(arrowtypes.Row(batch, s.scan.Schema))
	}
	p := portion{batch, s.rows, s.used, min(int(duck.VectorSize()), int(batch.NumRows())-s.used)}
	s.used += p.count
	batch.Retain()
	return p, nil
}

// unused returns a batch with rows that the engine has not had, or nil at the end.
func (s *scanning) unused() (arrow.RecordBatch, error) {
	if s.done {
		return nil, nil
	}
	if s.reader == nil {
		reader, err := s.open()
		if err != nil {
			return nil, err
		}
		s.reader = reader
		s.run.readers.Store(s, nil)
	} else if batch := s.reader.RecordBatch(); s.used < int(batch.NumRows()) {
		return batch, nil
	}
	if s.used = 0; nextWithRows(s.reader) {
		return s.reader.RecordBatch(), nil
	}
	s.done = true
	defer s.close()
	return nil, s.reader.Err()
}

func (s *scanning) open() (array.RecordReader, error) {
	r, grouped := s.run, s.scan.Grouped
	if grouped == nil {
		return r.tables.Open(r.ctx, s.scan.Read, s.scan.Splits)
	}
	opener := func(query *sqlgen.Query) python.Opener {
		if query == nil {
			return nil
		}
		return func(ctx context.Context) (array.RecordReader, error) { return r.engine.run(ctx, query, r.tables) }
	}
	input := python.Groups{
		Schema: grouped.Rows.Schema, Keys: grouped.Keys, Sorted: opener(grouped.Rows), Unsorted: opener(grouped.Unsorted),
	}
	return r.bindPython(grouped.Call).OverGroups(r.ctx, input, s.scan.Schema), nil
}

func (s *scanning) close() {
	if _, isOpen := s.run.readers.LoadAndDelete(s); isOpen {
		s.reader.Release()
	}
}
