// Package fold evaluates constant expressions during analysis, with the kernels that also run them inside an engine.
package fold

import (
	"context"
	"time"

	"github.com/incql/incql/ir/budget"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/kernel"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/internal/bind"
	"github.com/incql/incql/passes/internal/expand"
)

const (
	// LargestLiteral bounds a constant that is worth writing into a plan. An engine computes a larger one itself.
	LargestLiteral = 64 << 10
	// patience is how long Constant waits for a slow kernel.
	patience = time.Second
)

// Constant returns the value of an expression, or nil if it is not constant.
// It serves those who can do without the value.
// The error is the one that evaluating it raises, or a refusal if it is large, takes long, or calls a function that
// only an engine can evaluate.
func Constant(e plan.Expr) (literal *plan.Literal, err error) {
	defer diag.Catch(&err)
	return (&folder{ctx: budget.OnlySmall, hurried: true}).literal(e), nil
}

// For returns Constant for a pass, which raises its diagnostics by panicking, and waits until the request is
// interrupted.
func For(env *passes.Environment) func(plan.Expr) *plan.Literal {
	ctx := env.Context
	if ctx == nil {
		ctx = context.Background()
	}
	return func(e plan.Expr) *plan.Literal { return (&folder{ctx: ctx}).literal(e) }
}

func (f *folder) literal(e plan.Expr) *plan.Literal {
	if literal, ok := e.(*plan.Literal); ok {
		return literal
	}
	if !IsConstant(e) {
		return nil
	}
	if f.Columns == nil {
		// The variables of expansions get ids that no plan uses.
		f.Context = bind.Context{Columns: &plan.Columns{Last: -1 << 30}, Fold: f.literal}
	}
	return &plan.Literal{Meta: *e.Info(), Of: e.Type(), Value: f.evaluate(e)}
}

// IsConstant reports whether an expression has one value, whatever the row and whenever it runs.
func IsConstant(e plan.Expr) bool {
	var variables map[plan.ColumnID]bool
	constant := true
	plan.Walk(e, func(node plan.Node) bool {
		switch n := node.(type) {
		case *plan.Literal, *plan.Cast, *plan.GetField:
		case *plan.Collected:
			constant = constant && !n.Of.HasUnknown()
		case *plan.Call:
			constant = constant && n.Signature.Function.Kind == function.Scalar && n.Signature.Function.Python == nil &&
				!n.Signature.Is(function.Nondeterministic|function.Clocked)
		case *plan.Let:
			if variables == nil {
				variables = map[plan.ColumnID]bool{}
			}
			variables[n.Variable.ID] = true
		case *plan.ColumnRef:
			constant = constant && variables[n.Column.ID]
		default:
			constant = false
		}
		return constant
	})
	return constant
}

type folder struct {
	bind.Context
	ctx       context.Context
	hurried   bool
	built     budget.Meter
	variables map[plan.ColumnID]value.Value
}

func (f *folder) evaluate(e plan.Expr) value.Value {
	switch e := e.(type) {
	case *plan.Literal:
		return e.Value
	case *plan.Collected:
		return f.evaluate(e.Value)
	case *plan.ColumnRef:
		return f.variables[e.Column.ID]
	case *plan.Let:
		if f.variables == nil {
			f.variables = map[plan.ColumnID]value.Value{}
		}
		f.variables[e.Variable.ID] = f.evaluate(e.Value)
		return f.evaluate(e.Body)
	case *plan.Cast:
		if input := f.evaluate(e.Input); input != nil {
			return raise(e)(kernel.Cast(e.Input.Type(), e.To, e.Mode)(input))
		}
		return nil
	case *plan.GetField:
		if e.Input.Type().Fields == nil {
			break
		}
		if fields, ok := f.evaluate(e.Input).([]value.Value); ok {
			return fields[e.Ordinal]
		}
		return nil
	case *plan.Call:
		return f.call(f.FoldConstants(bind.Spell(e)))
	}
	panic(diag.Unsupported("a %s in an expression that must be constant", e.NodeKind()).At(e.Info().Origin()))
}

func raise(at plan.Node) func(value.Value, error) value.Value {
	return func(v value.Value, err error) value.Value {
		if err != nil {
			panic(diag.From(err).At(at.Info().Origin()))
		}
		return v
	}
}

func (f *folder) call(call *plan.Call) value.Value {
	if v, ok := f.conditional(call); ok {
		return v
	}
	ctx := f.ctx
	if ctx.Err() != nil {
		panic(diag.Interrupted(ctx))
	}
	if f.hurried && call.Signature.Is(function.Slow) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	run, err := kernel.Bind(ctx, call)
	raise(call)(nil, err)
	if run == nil || expand.IsByCollation(call) {
		if body := expand.Call(&f.Context, call); body != nil {
			return f.evaluate(body)
		}
		panic(diag.Unsupported("calling %s in an expression that must be constant", call.Name).At(call.Origin()))
	}
	args := make([]value.Value, len(call.Args))
	for i, arg := range call.Args {
		args[i] = f.evaluate(arg)
	}
	result, err := run(args)
	switch {
	case err == nil:
		err = f.built.Add(value.Size(result))
	case f.hurried && ctx.Err() != nil:
		err = diag.New(diag.IncqlLimit, "the constant call of %s took more than %s", call.Name, patience)
	}
	return raise(call)(result, err)
}

// conditional evaluates the functions that leave arguments alone, which a kernel cannot.
func (f *folder) conditional(call *plan.Call) (result value.Value, ok bool) {
	args := call.Args
	switch call.Function() {
	case "when":
		for ; len(args) > 1; args = args[2:] {
			if f.evaluate(args[0]) == true {
				return f.evaluate(args[1]), true
			}
		}
		fallthrough
	case "coalesce":
		for ; result == nil && len(args) > 0; args = args[1:] {
			result = f.evaluate(args[0])
		}
		return result, true
	case "and", "or":
		decisive := call.Function() == "or"
		result = !decisive
		for _, arg := range args {
			if v := f.evaluate(arg); v == decisive {
				return v, true
			} else if v == nil {
				result = nil
			}
		}
		return result, true
	}
	return nil, false
}
