//go:build cgo

package duckdb

import (
	"context"
	"slices"
	"sync"

	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/incql/incql/backends/duckdb/internal/sqlgen"
	"github.com/incql/incql/backends/internal/python"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/kernel"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// raisedMark is the message of every error from a callback. The run keeps the diagnostic itself.
const raisedMark = "raised by an IncQL kernel"

// register adds the function through which SQL reaches every callback with this one's result type.
func register(connection duck.Connection, callback *sqlgen.Callback) bool {
	f := duck.CreateScalarFunction()
	defer duck.DestroyScalarFunction(&f)
	number, anything, result := logicalType(types.Int), duck.CreateLogicalType(duck.TypeAny), logicalType(callback.Result)
	defer destroyTypes([]duck.LogicalType{number, anything, result})
	duck.ScalarFunctionSetName(f, callback.Function())
	duck.ScalarFunctionAddParameter(f, number)
	duck.ScalarFunctionAddParameter(f, number)
	duck.ScalarFunctionSetVarargs(f, anything)
	duck.ScalarFunctionSetReturnType(f, result)
	duck.ScalarFunctionSetSpecialHandling(f)
	if callback.Volatile {
		duck.ScalarFunctionSetVolatile(f)
	}
	duck.ScalarFunctionSetFunction(f, callbackPointer())
	return duck.RegisterScalarFunction(connection, f) == duck.StateSuccess
}

// serve evaluates a callback on one chunk, on whichever of DuckDB's threads asks.
func serve(info duck.FunctionInfo, input duck.DataChunk, output duck.Vector) {
	count := int(duck.DataChunkGetSize(input))
	if count == 0 {
		return
	}
	header := func(column duck.IdxT) int32 {
		return *(*int32)(duck.VectorGetData(duck.DataChunkGetVector(input, column)))
	}
	found, ok := runs.Load(header(0))
	if !ok {
		duck.ScalarFunctionSetError(info, "the query has ended")
		return
	}
	r, index := found.(*run), header(1)
	if err := r.evaluators[index].evaluate(r.ctx, input, output, count); err != nil {
		raised := *diag.From(err) // a kernel may return one diagnostic to many threads
		r.raised.Store(raised.At(r.query.Callbacks[index].Origin))
		duck.ScalarFunctionSetError(info, raisedMark)
	}
}

// argument returns the vector of a callback's parameter, which follows the numbers of the run and the callback.
func argument(input duck.DataChunk, index int) duck.Vector {
	return duck.DataChunkGetVector(input, duck.IdxT(index+2))
}

// contain turns a panic into an error, as none can unwind through DuckDB.
func contain(err *error) {
	switch raised := recover().(type) {
	case nil:
	case *diag.Diagnostic:
		*err = raised
	default:
		*err = diag.New(diag.InternalError, "a kernel failed: %v", raised)
	}
}

// evaluator is a callback of one run.
type evaluator struct {
	*sqlgen.Callback
	kernel *kernel.Vector
	python *python.Call
	// args has the constant arguments, and places the place of each parameter among the others.
	args     []vector.Column
	places   []int
	builders sync.Pool
}

func (r *run) newEvaluator(callback *sqlgen.Callback) (_ *evaluator, err error) {
	defer diag.Catch(&err)
	e := &evaluator{Callback: callback, args: make([]vector.Column, len(callback.Params)+len(callback.Constants))}
	e.builders.New = func() any { return vector.NewBuilder(callback.Result) }
	for i := range e.args {
		if constant := callback.Constants[i]; constant != nil {
			e.args[i] = vector.Constant(constant.Value, constant.Of)
		} else {
			e.places = append(e.places, i)
		}
	}
	if callback.Python != nil {
		e.python = r.bindPython(callback)
	} else {
		e.kernel, err = callback.Bind(r.ctx)
	}
	return e, err
}

func (r *run) bindPython(c *sqlgen.Callback) *python.Call {
	return r.engine.pool.Bind(r.ctx, r.number, c.Python, c.Params, c.TimeZone)
}

func (e *evaluator) evaluate(ctx context.Context, input duck.DataChunk, output duck.Vector, count int) (err error) {
	defer contain(&err)
	args := slices.Clone(e.args)
	for j, t := range e.Params {
		args[e.places[j]] = columnOf(argument(input, j), t, count)
	}
	out := results{output: output, pending: e.builders.Get().(*vector.Builder)}
	if e.python != nil {
		err = e.python.Apply(ctx, args, count, out.pending, out.drain)
	} else {
		err = e.kernel.Evaluate(ctx, args, count, out.pending, out.drain)
	}
	if err != nil {
		return err
	}
	if out.flush(); out.total == 0 { // a builder that has been large is left to the collector
		e.builders.Put(out.pending)
	}
	return nil
}
