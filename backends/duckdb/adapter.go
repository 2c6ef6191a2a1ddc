// Package duckdb runs plans on an embedded DuckDB. Built without cgo, it lowers plans and cannot run them.
package duckdb

import (
	"errors"
	"fmt"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/backends/duckdb/internal/sqlgen"
	"github.com/incql/incql/backends/internal/python"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/passes"
)

// Options configures the engine. The zero value takes DuckDB's defaults, and may read any file.
type Options struct {
	Threads     int
	MemoryLimit string   // such as "4GB"; beyond it, DuckDB spills to a private temporary folder
	Roots       []string // if set, the only folders whose files the engine may read
	Python      string   // the interpreter that runs clients' functions, which are refused without it
}

// Adapter is a backends.Adapter. It opens the engine when the first program runs.
type Adapter struct{ engine *engine }

// New returns an adapter with an engine of its own.
func New(options Options) *Adapter {
	return &Adapter{engine: &engine{options: options, pool: python.NewPool(options.Python)}}
}

// Name returns "duckdb".
func (a *Adapter) Name() string { return "duckdb" }

// Version returns the version of DuckDB that the SQL is written for, which is the one linked.
func (a *Adapter) Version() string { return "1.5.6" }

// Lower returns a unit's query as DuckDB's SQL. It needs no engine.
func Lower(unit *passes.Unit) (fmt.Stringer, error) { return sqlgen.DuckDB(unit.Plan) }

// Lower returns the plan as DuckDB's SQL.
func (a *Adapter) Lower(unit *passes.Unit) (backends.Program, error) {
	return backends.LowerLocal(unit.Plan, func(rewritten *plan.Plan) (backends.Program, error) {
		return a.lowerQuery(rewritten, unit.Plan.Write() != nil)
	})
}

func (a *Adapter) lowerQuery(rewritten *plan.Plan, isWritten bool) (backends.Program, error) {
	query, err := sqlgen.DuckDB(rewritten)
	if err != nil {
		return nil, err
	}
	if callback := query.FirstPython(); callback != nil && a.engine.options.Python == "" {
		return nil, diag.New(diag.IncqlUnsupported,
			"the Python function %s is the client's code, which runs only with --python PATH", callback.Python).
			At(callback.Origin)
	}
	query.IsWritten = isWritten
	return program{query, a.engine}, nil
}

// Close stops the queries that still run, and frees the engine once their readers are released.
func (a *Adapter) Close() error { return errors.Join(a.engine.close(), a.engine.pool.Close()) }
