//go:build cgo

package duckdb

import (
	"context"
	"sync"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/backends/duckdb/internal/sqlgen"
	"github.com/incql/incql/backends/internal/python"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
)

// engine runs queries on a database. Each run has a connection, and so temporary tables, of its own.
type engine struct {
	options Options
	pool    *python.Pool

	mutex    sync.Mutex
	database *database // nil before the first run, and after a fatal error
	runs     map[*run]*database
	closed   bool
}

func (e *engine) run(ctx context.Context, query *sqlgen.Query, tables catalog.Provider) (array.RecordReader, error) {
	r, err := e.connect(ctx, query)
	if err != nil {
		return nil, err
	}
	if err = r.start(tables); err == nil {
		return r, nil
	}
	r.Release()
	var again func() (*sqlgen.Query, error)
	if r.lostBet {
		again = query.Widened
	} else if r.misread {
		again = query.Reread // our own reader either reads the files, or names the one that is damaged
	}
	if again == nil {
		return nil, err
	}
	second, err := again()
	if err != nil {
		return nil, err
	}
	second.IsWritten = query.IsWritten
	return e.run(ctx, second, tables)
}

func (e *engine) connect(ctx context.Context, query *sqlgen.Query) (_ *run, err error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.closed {
		return nil, diag.New(diag.OperationCanceled, "the engine has been closed")
	}
	if e.database == nil {
		if e.database, err = openDatabase(e.options); err != nil {
			return nil, err
		}
	}
	connection, err := e.database.connect(query)
	if err != nil {
		e.dropIfBroken()
		return nil, err
	}
	r := newRun(ctx, e, connection, query)
	if e.runs == nil {
		e.runs = map[*run]*database{}
	}
	e.runs[r] = e.database
	e.database.runs++
	return r, nil
}

// failed is told of each error of DuckDB's, since after a fatal one the database would fail every later query.
func (e *engine) failed() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.dropIfBroken()
}

func (e *engine) dropIfBroken() {
	if e.database != nil && !e.database.answers() {
		_ = e.drop() // only its temporary folder can stay behind
	}
}

// drop leaves the database to the runs that still use it.
func (e *engine) drop() error {
	old := e.database
	e.database = nil
	if old == nil || old.runs > 0 {
		return nil
	}
	return old.free()
}

func (e *engine) close() error {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.closed = true
	for r := range e.runs {
		r.cancel()
	}
	return e.drop()
}

// finished frees a dropped database after its last run.
func (e *engine) finished(r *run) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	used := e.runs[r]
	delete(e.runs, r)
	used.runs--
	if used != e.database && used.runs == 0 {
		_ = used.free() // nobody is left to tell
	}
}
