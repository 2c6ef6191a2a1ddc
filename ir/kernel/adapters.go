package kernel

import (
	"context"
	"time"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// The adapters make a binder of a plain Go function over the Go types of ir/value:
//
//	var hypot = pure2(math.Hypot)
//
// Arguments and results of the types bool, int64, float64, string and []byte pass unboxed between it and an engine.
// A function that may fail or give null returns (value.Value, error), and sees its call: see checked1.

// argument returns what reads an argument as an A.
func argument[A any]() func(*Row, int) A {
	for _, unboxed := range []any{(*Row).Bool, (*Row).Int, (*Row).Float, (*Row).Text, (*Row).Bytes} {
		if read, ok := unboxed.(func(*Row, int) A); ok {
			return read
		}
	}
	return func(r *Row, i int) A { return r.Value(i).(A) }
}

// result returns what appends an R.
func result[R any]() func(*vector.Builder, R) {
	type b = vector.Builder
	for _, unboxed := range []any{(*b).Bool, (*b).Int, (*b).Float, (*b).Text, (*b).Bytes} {
		if write, ok := unboxed.(func(*vector.Builder, R)); ok {
			return write
		}
	}
	return func(out *vector.Builder, v R) { out.Value(v) }
}

func pure1[A, R any](f func(A) R) binder {
	return func(*plan.Call) (forms, error) {
		a, write := argument[A](), result[R]()
		return forms{
			boxed: func(args list) (value.Value, error) { return f(args[0].(A)), nil },
			rows:  func(r *Row) error { write(r.Out, f(a(r, 0))); return nil },
		}, nil
	}
}

func pure2[A, B, R any](f func(A, B) R) binder {
	return func(*plan.Call) (forms, error) {
		a, b, write := argument[A](), argument[B](), result[R]()
		return forms{
			boxed: func(args list) (value.Value, error) { return f(args[0].(A), args[1].(B)), nil },
			rows:  func(r *Row) error { write(r.Out, f(a(r, 0), b(r, 1))); return nil },
		}, nil
	}
}

func pure3[A, B, C, R any](f func(A, B, C) R) binder {
	return func(*plan.Call) (forms, error) {
		a, b, c, write := argument[A](), argument[B](), argument[C](), result[R]()
		return forms{
			boxed: func(args list) (value.Value, error) { return f(args[0].(A), args[1].(B), args[2].(C)), nil },
			rows:  func(r *Row) error { write(r.Out, f(a(r, 0), b(r, 1), c(r, 2))); return nil },
		}, nil
	}
}

// appending adapts a function that appends the string which it makes of its one argument.
func appending[A any](f func(out []byte, a A) []byte) binder {
	return func(*plan.Call) (forms, error) {
		a := argument[A]()
		return forms{
			boxed: func(args list) (value.Value, error) { return string(f(nil, args[0].(A))), nil },
			rows:  func(r *Row) error { r.Out.EndText(f(r.Out.Texts(), a(r, 0))); return nil },
		}, nil
	}
}

func checked1[A any](f func(*plan.Call, A) (value.Value, error)) binder {
	return func(call *plan.Call) (forms, error) {
		a := argument[A]()
		return forms{
			boxed: func(args list) (value.Value, error) { return f(call, args[0].(A)) },
			rows:  func(r *Row) error { return r.give(f(call, a(r, 0))) },
		}, nil
	}
}

func checked2[A, B any](f func(*plan.Call, A, B) (value.Value, error)) binder {
	return func(call *plan.Call) (forms, error) {
		a, b := argument[A](), argument[B]()
		return forms{
			boxed: func(args list) (value.Value, error) { return f(call, args[0].(A), args[1].(B)) },
			rows:  func(r *Row) error { return r.give(f(call, a(r, 0), b(r, 1))) },
		}, nil
	}
}

// checked adapts a function of any number of arguments, which are boxed.
func checked(f func(*plan.Call, []value.Value) (value.Value, error)) boxedBinder {
	return func(call *plan.Call) (Func, error) {
		return func(args []value.Value) (value.Value, error) { return f(call, args) }, nil
	}
}

// always adapts a Func that is the same for every call.
func always(f Func) boxedBinder { return func(*plan.Call) (Func, error) { return f, nil } }

// Shortcut appends the result of a usual row without boxing. It leaves any other alone, and reports false.
type Shortcut func(*Row) bool

// withShortcut gives a Func the rows that its shortcut, which may be nil, declines.
func withShortcut(plain Func, try Shortcut) forms {
	if try == nil {
		return forms{boxed: plain}
	}
	return forms{boxed: plain, rows: func(r *Row) error {
		if try(r) {
			return nil
		}
		return r.Via(plain)
	}}
}

// shortened adapts a binder of a Func and one of its shortcut.
func shortened(bind boxedBinder, shorten func(*plan.Call) Shortcut) binder {
	return func(call *plan.Call) (forms, error) {
		plain, err := bind(call)
		if err != nil {
			return forms{}, err
		}
		return withShortcut(plain, shorten(call)), nil
	}
}

// slow adapts a function that looks at ctx as it goes. Once that has ended, its result does not count.
func slow(f func(ctx context.Context, call *plan.Call, args []value.Value) value.Value) slowBinder {
	return func(ctx context.Context, call *plan.Call) (Func, error) {
		return func(args []value.Value) (value.Value, error) {
			result := f(ctx, call, args)
			if ctx.Err() != nil {
				return nil, diag.Interrupted(ctx)
			}
			return result, nil
		}, nil
	}
}

func orNull[T any](v T, ok bool) value.Value {
	if !ok {
		return nil
	}
	return v
}

// zoned adapts a function that needs the session's time zone.
func zoned(f func(*plan.Call, *time.Location, []value.Value) (value.Value, error)) boxedBinder {
	return func(call *plan.Call) (Func, error) {
		zone := zoneOf(call.Mode)
		return func(args []value.Value) (value.Value, error) { return f(call, zone, args) }, nil
	}
}

// constantOf returns the value of a literal, and nil for any other argument.
func constantOf(arg plan.Expr) value.Value {
	if literal, ok := arg.(*plan.Literal); ok {
		return literal.Value
	}
	return nil
}
