// Package kernel evaluates Spark's functions on single values and on columns. A kernel folds constants during
// analysis, and runs inside an engine that has no faithful spelling of the function.
package kernel

import (
	"context"
	"slices"
	"time"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/value"
)

// Func evaluates one call on one row. It is safe for concurrent use, changes no argument, and does not keep the slice.
type Func func(args []value.Value) (value.Value, error)

// forms is a kernel in the one form that it is written in, or in both.
type forms struct {
	boxed Func
	rows  RowFunc
	bulk  bulk // besides another
}

func (f forms) unboxed() RowFunc {
	if f.rows == nil {
		return rowsOf(f.boxed)
	}
	return f.rows
}

// A binder makes the kernel of a call, whose arguments have the types in Params. It may prepare literal arguments.
// The kernel of a signature that is slow gives up soon after ctx ends.
type (
	binder          = func(*plan.Call) (forms, error)
	boxedBinder     = func(*plan.Call) (Func, error)
	rowBinder       = func(*plan.Call) (RowFunc, error)
	slowBinder      = func(ctx context.Context, call *plan.Call) (Func, error)
	slowFormsBinder = func(ctx context.Context, call *plan.Call) (forms, error)
	slowRowBinder   = func(ctx context.Context, call *plan.Call) (RowFunc, error)

	// anyBinder is what the generated tables make of each of them.
	anyBinder func(ctx context.Context, call *plan.Call) (forms, error)
)

func ofBinder[B binder | boxedBinder | rowBinder](bind B) anyBinder {
	return func(_ context.Context, call *plan.Call) (f forms, err error) {
		switch bind := any(bind).(type) {
		case binder:
			f, err = bind(call)
		case boxedBinder:
			f.boxed, err = bind(call)
		case rowBinder:
			f.rows, err = bind(call)
		}
		return f, err
	}
}

func ofSlowBinder[B slowFormsBinder | slowBinder | slowRowBinder](bind B) anyBinder {
	return func(ctx context.Context, call *plan.Call) (f forms, err error) {
		switch bind := any(bind).(type) {
		case slowFormsBinder:
			f, err = bind(ctx, call)
		case slowBinder:
			f.boxed, err = bind(ctx, call)
		case slowRowBinder:
			f.rows, err = bind(ctx, call)
		}
		return f, err
	}
}

func formsOf(ctx context.Context, call *plan.Call) (_ forms, exists bool, _ error) {
	bind := kernels(call.Signature.Kernel)
	if bind == nil {
		if bind = slowKernels(call.Signature.Kernel); bind == nil {
			return forms{}, false, nil
		}
	}
	f, err := bind(ctx, call)
	return f, err == nil && (f.boxed != nil || f.rows != nil), err
}

// Bind returns the call's kernel, or nil if its signature has none. Unless the signature sees nulls, a null
// argument gives null. In try mode, so does an error. The kernel keeps to the budget, and stops when ctx ends.
func Bind(ctx context.Context, call *plan.Call) (Func, error) {
	f, exists, err := formsOf(ctx, call)
	if !exists {
		return nil, err
	}
	if f.boxed == nil {
		f.boxed = funcOf(call, f.rows)
	}
	run, strict, quiet := budgeted(ctx, call, f.boxed), isStrict(call), isQuiet(call)
	return func(args []value.Value) (value.Value, error) {
		if strict && slices.ContainsFunc(args, isNull) {
			return nil, nil
		}
		result, err := run(args)
		switch {
		case err == nil:
			return result, nil
		case quiet && isForgiven(ctx, err):
			return nil, nil
		}
		return nil, err
	}, nil
}

// BindVector is Bind for an engine.
func BindVector(ctx context.Context, call *plan.Call) (*Vector, error) {
	f, exists, err := formsOf(ctx, call)
	if !exists {
		return nil, err
	}
	v := &Vector{Strict: isStrict(call), Quiet: isQuiet(call), bulk: f.bulk}
	v.Run, v.unchecked = budgetedRows(ctx, call, f)
	return v, nil
}

func isStrict(call *plan.Call) bool { return !call.Signature.Is(function.SeesNulls) }

func isQuiet(call *plan.Call) bool {
	return call.Signature.Is(function.Try) || call.Mode.Errors == plan.Try
}

// isForgiven reports whether try mode gives null for an error.
func isForgiven(ctx context.Context, err error) bool {
	return ctx.Err() == nil && !diag.From(err).IsRefusal()
}

func zoneOf(mode *plan.Mode) *time.Location {
	if zone, ok := value.Zone(mode.TimeZone); ok {
		return zone
	}
	return time.UTC
}

func isNull(v value.Value) bool { return v == nil }

// isLegacy reports whether the call wraps around or gives null where ANSI mode raises.
func isLegacy(call *plan.Call) bool {
	return call.Mode.Errors == plan.Legacy && !call.Signature.Is(function.Try)
}

// failure is the result of a call that raises in ANSI mode, and gives null in legacy mode.
func failure(call *plan.Call, err error) (value.Value, error) {
	if isLegacy(call) {
		return nil, nil
	}
	return nil, err
}
