//go:build cgo

package duckdb

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/backends/duckdb/internal/sqlgen"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// Callbacks find their run by the number that its SQL passes them.
var (
	runs    sync.Map
	lastRun atomic.Int32
)

// run is one execution of a query, and the reader of its result.
type run struct {
	engine     *engine
	query      *sqlgen.Query
	number     int32
	ctx        context.Context
	cancel     context.CancelFunc
	references atomic.Int64

	connection duck.Connection
	busy       sync.Mutex // held by whoever interrupts or closes the connection
	interrupts int        // under busy
	abort      *abortSwitch
	evaluators []*evaluator                    // by the index of their callbacks
	raised     atomic.Pointer[diag.Diagnostic] // by a callback, with the hint and origin that DuckDB's message lacks
	lostBet    bool
	tables     catalog.Provider
	readers    sync.Map // those of the provider that are open, by their *scanning
	misread    bool     // the failure may be that of DuckDB's Parquet reader

	statement duck.PreparedStatement
	result    *duck.Result
	options   duck.ArrowOptions
	schema    *arrow.Schema
	batch     arrow.RecordBatch
	fetched   bool // batch is the first, and has not been handed out
	done      bool
	err       error
}

func newRun(ctx context.Context, e *engine, connection duck.Connection, query *sqlgen.Query) *run {
	r := &run{engine: e, query: query, connection: connection, number: lastRun.Add(1) & (1<<31 - 1)}
	r.schema = arrowtypes.Schema(query.Schema, arrowtypes.UTC)
	r.ctx, r.cancel = context.WithCancel(ctx)
	r.abort = new(abortSwitch)
	r.references.Store(1)
	runs.Store(r.number, r)
	context.AfterFunc(r.ctx, r.interrupt)
	return r
}

// interrupt repeats itself, because DuckDB forgets an interrupt that comes between two statements.
// Each second that it goes unheeded, as it does during planning, the work is aborted.
func (r *run) interrupt() {
	const interruptsPerSecond = 20
	r.busy.Lock()
	defer r.busy.Unlock()
	if r.connection.Ptr != nil {
		duck.Interrupt(r.connection)
		if r.interrupts++; r.interrupts%interruptsPerSecond == 0 {
			r.abort.pull()
		}
		time.AfterFunc(time.Second/interruptsPerSecond, r.interrupt)
	}
}

// offerProgress has the engine keep track of the query, if somebody listens and it has an input to measure.
func (r *run) offerProgress() {
	gauge := backends.GaugeOf(r.ctx)
	if gauge == nil || r.query.Inline ||
		execute(r.connection, "SET enable_progress_bar_print = false; SET enable_progress_bar = true") != nil {
		return
	}
	gauge.Store(new(func() float64 {
		r.busy.Lock()
		defer r.busy.Unlock()
		if r.connection.Ptr == nil {
			return 0
		}
		progress := duck.QueryProgress(r.connection)
		percent, _, _ := duck.QueryProgressTypeMembers(&progress)
		return percent / 100
	}))
}

// start runs the query as far as its first batch.
func (r *run) start(tables catalog.Provider) error {
	r.tables = tables
	for _, callback := range r.query.Callbacks {
		e, err := r.newEvaluator(callback)
		if err != nil {
			return diag.From(err).At(callback.Origin)
		}
		r.evaluators = append(r.evaluators, e)
	}
	for _, table := range r.query.Tables {
		if err := r.load(table); err != nil {
			r.engine.failed()
			return canceledOr(r.ctx, err)
		}
	}
	r.offerProgress()
	if r.query.IsWritten && !r.query.Inline {
		// With the default of 1 MB, only the thread whose rows come next can work. A client is slower than one anyway.
		_ = execute(r.connection, "SET streaming_buffer_size = '32MB'") // it only changes the speed
	}
	if message, ok := r.execute(); !ok {
		return r.failure(message)
	}
	duck.ConnectionGetArrowOptions(r.connection, &r.options)
	r.fetched = r.Next()
	return r.err
}

// execute works on the query until its result can be read.
// While other threads have all tasks, DuckDB's own loop would keep a core busy that parsers or Python could use.
func (r *run) execute() (failure string, ok bool) {
	defer r.abort.arm()()
	if duck.Prepare(r.connection, r.query.SQL(int64(r.number)), &r.statement) != duck.StateSuccess {
		return duck.PrepareError(r.statement), false
	}
	var pending duck.PendingResult
	defer duck.DestroyPending(&pending)
	if duck.PendingPreparedStreaming(r.statement, &pending) != duck.StateSuccess {
		return duck.PendingError(pending), false
	}
	for lastTask := time.Now(); ; {
		switch duck.PendingExecuteTask(pending) {
		case duck.PendingStateError:
			return duck.PendingError(pending), false
		case duck.PendingStateResultReady:
			if r.result = new(duck.Result); duck.ExecutePending(pending, r.result) != duck.StateSuccess {
				return duck.ResultError(r.result), false
			}
			return "", true
		case duck.PendingStateNoTasksAvailable:
			if idle := time.Since(lastTask); idle > time.Millisecond { // a small query ends before that
				time.Sleep(min(idle/10, 2*time.Millisecond))
			}
		default:
			lastTask = time.Now()
		}
	}
}

func (r *run) failure(message string) error {
	r.lostBet = strings.HasPrefix(message, "Out of Range Error") && strings.Contains(message, "DECIMAL(18)") ||
		strings.HasPrefix(message, "Conversion Error") && strings.Contains(message, "DECIMAL(18,")
	if raised := r.raised.Load(); raised != nil && strings.Contains(message, raisedMark) {
		return canceledOr(r.ctx, raised)
	}
	r.engine.failed()
	return canceledOr(r.ctx, r.blameParquet(translate(message)))
}

// blameParquet notes a failure that could come from a Parquet file.
// DuckDB's reader has errors of many kinds, which name no file.
func (r *run) blameParquet(failure *diag.Diagnostic) *diag.Diagnostic {
	isSuspect := failure.Code == diag.FailedReadFileNoHint || failure.Code == diag.InternalError ||
		failure.Message == sqlgen.FarInt96
	r.misread = isSuspect && r.query.Reread != nil && r.ctx.Err() == nil
	if r.misread && failure.Code == diag.InternalError {
		return diag.New(diag.FailedReadFileNoHint, "a Parquet file may be damaged: %s", failure.Message)
	}
	return failure
}

func (r *run) Next() bool {
	if r.fetched {
		r.fetched = false
		return true
	}
	r.releaseBatch()
	if r.done {
		return false
	}
	if r.err = canceledOr(r.ctx, nil); r.err == nil {
		r.batch, r.err = r.fetch()
	}
	r.done = r.batch == nil
	return !r.done
}

func (r *run) fetch() (_ arrow.RecordBatch, err error) {
	defer diag.Catch(&err)
	chunk := duck.FetchChunk(*r.result)
	if chunk.Ptr == nil { // the end, or a failure
		if message := duck.ResultError(r.result); message != "" {
			return nil, r.failure(message)
		}
		return nil, nil
	}
	defer duck.DestroyDataChunk(&chunk)
	if !r.query.Schema.Contains(differsInArrow) {
		batch, err := exportChunk(r.options, chunk, r.schema)
		if err != nil {
			return nil, r.blameParquet(diag.From(err))
		}
		return batch, nil
	}
	count := int(duck.DataChunkGetSize(chunk))
	columns := make([]arrow.Array, len(r.query.Schema.Fields))
	for j, field := range r.query.Schema.Fields {
		column, copied := columnOf(duck.DataChunkGetVector(chunk, duck.IdxT(j)), field.Type, count),
			vector.NewBuilder(field.Type)
		for i := range count {
			copied.Copy(&column, i)
		}
		columns[j] = arrowtypes.Array(copied, r.schema.Field(j).Type)
	}
	return array.NewRecordBatch(r.schema, columns, int64(count)), nil
}

// differsInArrow reports whether Spark's Arrow form of a type has another layout than DuckDB's form of its storage.
func differsInArrow(t *types.Type) bool {
	return t.Kind == types.KindVoid || t.Kind == types.KindTime || t.Kind == types.KindCalendarInterval ||
		t.Kind == types.KindStruct && len(t.Fields) == 0
}

func (r *run) releaseBatch() {
	if r.batch != nil {
		r.batch.Release()
		r.batch = nil
	}
}

func (r *run) Schema() *arrow.Schema          { return r.schema }
func (r *run) RecordBatch() arrow.RecordBatch { return r.batch }
func (r *run) Record() arrow.RecordBatch      { return r.batch }
func (r *run) Err() error                     { return r.err }
func (r *run) Retain()                        { r.references.Add(1) }

func (r *run) Release() {
	if r.references.Add(-1) != 0 {
		return
	}
	r.releaseBatch()
	r.done, r.fetched = true, false
	if r.result != nil {
		duck.DestroyResult(r.result)
	}
	duck.DestroyArrowOptions(&r.options)
	duck.DestroyPrepare(&r.statement)
	r.busy.Lock()
	duck.Interrupt(r.connection) // so that closing does not wait for work on rows that nobody will read
	duck.Disconnect(&r.connection)
	r.busy.Unlock()
	r.cancel()
	for s := range r.readers.Range {
		s.(*scanning).close()
	}
	runs.Delete(r.number)
	r.engine.finished(r)
}
