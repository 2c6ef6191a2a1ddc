// Package python runs clients' Python functions in a pool of worker processes, with which it exchanges Arrow.
package python

import (
	"context"
	"encoding/json"
	"strconv"
	"sync/atomic"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/backends/internal/worker"
	"github.com/incql/incql/internal/cores"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/types"
)

// Pool starts workers as they are needed, up to one for each core, and one for each call that streams.
// It is safe for concurrent use.
type Pool struct {
	workers  worker.Pool[*process]
	slots    chan struct{}
	lastCall atomic.Int64
}

// NewPool returns a pool for an interpreter that has PySpark, pandas and pyarrow. It starts nothing yet.
func NewPool(interpreter string) *Pool {
	start := func() (*process, error) { return startProcess(interpreter) }
	return &Pool{
		workers: worker.Pool[*process]{Start: start, MostIdle: 2 * cores.Count()},
		slots:   make(chan struct{}, cores.Count()),
	}
}

// Close ends the idle workers, and the others when their calls return.
func (p *Pool) Close() error {
	p.workers.Close()
	return nil
}

// Call is one use of a function in one query. A worker unpickles it anew, so no query sees what another left in its
// closure.
type Call struct {
	pool        *Pool
	function    *function.Python
	id          int64
	arguments   *types.Type
	zone        string
	query       int32
	environment backends.PythonEnvironment
}

// Bind readies a function for arguments of these types, in the environment of ctx. Query is a number for its stage.
func (p *Pool) Bind(ctx context.Context, query int32, f *function.Python, params []*types.Type, zone string) *Call {
	if f.Partition == function.PartitionArgument {
		params = params[:len(params)-1]
	}
	fields := make([]types.Field, len(params))
	for i, t := range params {
		fields[i] = types.Field{Name: "_" + strconv.Itoa(i), Type: t}
	}
	return &Call{
		pool: p, function: f, id: p.lastCall.Add(1), arguments: types.Struct(fields...).AsNullable(), zone: zone,
		query: query, environment: backends.PythonOf(ctx),
	}
}

// definition returns what a worker needs before the first rows: a description, the code, and the Arrow type of the
// result.
func (c *Call) definition() ([][]byte, error) {
	f := c.function
	result := types.Struct(types.Field{Name: "result", Type: f.Result}).AsNullable()
	declared := result
	if f.IsTable() { // whose nulls are checked
		declared = types.Struct(types.Field{Name: "result", Type: f.Result})
	}
	description, err := json.Marshal(map[string]any{
		"form": f.Form, "version": f.Version, "keywords": append([]string{}, f.Keywords...), "safe": !f.Unsafe,
		"zone":      c.zone,
		"arguments": json.RawMessage(c.arguments.JSON()), "result": json.RawMessage(declared.JSON()),
		"stage": c.query, "environment": c.environment,
	})
	if err != nil {
		return nil, err
	}
	layout, err := arrowtypes.Encode(arrowtypes.Schema(result, c.zone))
	return [][]byte{description, f.Command, layout}, err
}

func (p *Pool) take(ctx context.Context, environment backends.PythonEnvironment) (*process, error) {
	select {
	case p.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	w, err := p.worker(environment)
	if err != nil {
		<-p.slots
	}
	return w, err
}

func (p *Pool) worker(environment backends.PythonEnvironment) (*process, error) {
	w, err := p.workers.TakeIf(func(w *process) bool { return w.suits(environment) })
	if err == nil {
		w.enter(environment)
	}
	return w, err
}

func (p *Pool) put(w *process) {
	p.workers.Put(w)
	<-p.slots
}
