package kernel

import (
	"context"

	"github.com/incql/incql/ir/budget"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/regex"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// Row is the arguments of a call in one row of some columns, and the place for its result.
// The texts that it returns lie in the columns' memory, and must not be kept.
type Row struct {
	Args []vector.Column
	At   int
	Out  *vector.Builder

	boxer vector.Boxer
	// The rows of a batch take turns with these.
	values []value.Value
	key    []byte
	places []int
	search regex.Search
}

// RowFunc evaluates one call on one row, and appends the result unless it fails. It is safe for concurrent use.
type RowFunc func(*Row) error

// Bool returns an argument.
func (r *Row) Bool(arg int) bool { return r.Args[arg].Bool(r.At) }

// Int returns an argument.
func (r *Row) Int(arg int) int64 { return r.Args[arg].Int(r.At) }

// Float returns an argument.
func (r *Row) Float(arg int) float64 { return r.Args[arg].Float(r.At) }

// Decimal returns an argument.
func (r *Row) Decimal(arg int) value.Int128 { return r.Args[arg].Decimal(r.At) }

// Text returns an argument.
func (r *Row) Text(arg int) string { return r.Args[arg].Text(r.At) }

// Bytes returns an argument.
func (r *Row) Bytes(arg int) []byte { return r.Args[arg].Bytes(r.At) }

// Value returns a copy of an argument.
func (r *Row) Value(arg int) value.Value { return r.boxer.Value(&r.Args[arg], r.At) }

func (r *Row) boxed() []value.Value {
	r.values = r.values[:0]
	for arg := range r.Args {
		r.values = append(r.values, r.Value(arg))
	}
	return r.values
}

// give appends what a Func has returned.
func (r *Row) give(v value.Value, err error) error {
	if err == nil {
		r.Out.Value(v)
	}
	return err
}

// giveInt, giveFloat and giveDecimal end a shortcut.

func (r *Row) giveInt(n int64, ok bool) bool {
	if ok {
		r.Out.Int(n)
	}
	return ok
}

func (r *Row) giveFloat(x float64, ok bool) bool {
	if ok {
		r.Out.Float(x)
	}
	return ok
}

func (r *Row) giveDecimal(n value.Int128, ok bool) bool {
	if ok {
		r.Out.Decimal(n)
	}
	return ok
}

// Via evaluates the row with a Func.
func (r *Row) Via(f Func) error { return r.give(f(r.boxed())) }

func rowsOf(f Func) RowFunc { return func(r *Row) error { return r.Via(f) } }

func funcOf(call *plan.Call, run RowFunc) Func {
	return func(args []value.Value) (_ value.Value, err error) {
		defer diag.Catch(&err)
		r := &Row{Args: make([]vector.Column, len(args)), Out: vector.NewBuilder(call.Result)}
		for i, v := range args {
			r.Args[i] = vector.Constant(v, call.Params[i])
		}
		if err := run(r); err != nil {
			return nil, err
		}
		result := r.Out.Column()
		return result.Value(0), nil
	}
}

// Vector is the form of a kernel that an engine calls with many rows at once.
type Vector struct {
	Run RowFunc
	// Strict gives null for a row with a null argument, without asking Run.
	Strict bool
	// Quiet gives null for an error that is no refusal.
	Quiet bool

	bulk      bulk    // if set, it is tried first
	unchecked RowFunc // see budgetedRows
}

// Boxed returns the Vector of a Func that sees nulls.
func Boxed(f Func) *Vector { return &Vector{Run: rowsOf(f)} }

// Shortened returns the strict Vector of a Func and its shortcut, which may be nil.
func Shortened(plain Func, try Shortcut) *Vector {
	return &Vector{Run: withShortcut(plain, try).unboxed(), Strict: true}
}

// Evaluate appends a result for each of so many rows. Whenever the results have grown large, drain must take them.
// It panics with a diagnostic if a value does not fit in memory.
func (v *Vector) Evaluate(
	ctx context.Context, args []vector.Column, count int, out *vector.Builder, drain func() error,
) error {
	var nullable []*vector.Column
	for i := range args {
		if v.Strict && args[i].Valid != nil {
			nullable = append(nullable, &args[i])
		}
	}
	if v.bulk != nil && count > 0 && v.bulk.try(args, nullable, count, out) {
		return nil
	}
	run, rowsPerCheck := v.Run, 16
	if v.unchecked != nil && areShort(args, count) {
		run = v.unchecked
	} else if MayBeLarge(out.Type) {
		rowsPerCheck = 1
	}
	r := &Row{Args: args, Out: out}
	for r.At < count {
		if err := v.upTo(ctx, run, r, min(r.At+rowsPerCheck, count), nullable); err != nil {
			return err
		}
		if out.Size() > budget.Small {
			if err := drain(); err != nil {
				return err
			}
		}
		if ctx.Err() != nil {
			return diag.Interrupted(ctx)
		}
	}
	return nil
}

func (v *Vector) upTo(ctx context.Context, run RowFunc, r *Row, end int, nullable []*vector.Column) error {
	if len(nullable) == 0 && !v.Quiet {
		for ; r.At < end; r.At++ {
			if err := run(r); err != nil {
				return err
			}
		}
	}
	for ; r.At < end; r.At++ {
		before := r.Out.Len()
		if hasNull(nullable, r.At) {
			r.Out.Null()
		} else if err := run(r); err != nil {
			if !v.Quiet || !isForgiven(ctx, err) {
				return err
			}
			r.Out.Truncate(before)
			r.Out.Null()
		}
	}
	return nil
}

func hasNull(columns []*vector.Column, row int) bool {
	for _, c := range columns {
		if c.IsNull(row) {
			return true
		}
	}
	return false
}
