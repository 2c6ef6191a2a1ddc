package rewrite

import (
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/fold"
	"github.com/incql/incql/passes/internal/bind"
)

// Spark evaluates the arguments of a call in turn, and stops at a null: date_add(d, CAST(s AS INT)) casts s only where
// d is not null. An engine evaluates them all, so an argument that may fail, or that draws a number, goes into a CASE.

const (
	// largestTest is the most nodes of an argument that is evaluated a second time, to test it for null.
	largestTest = 24
	// largestSpared is the most nodes of an argument that goes into a CASE, where an engine cannot cut it into steps.
	largestSpared = 150
	// mostTests bounds the tests in front of one argument.
	mostTests = 16
)

// spareArguments guards the arguments of the calls in a relation's own expressions.
func spareArguments(c *bind.Context, rel plan.Relation) plan.Node {
	var visit func(plan.Node) plan.Node
	visit = func(node plan.Node) plan.Node {
		switch n := node.(type) {
		case plan.Relation, *plan.ColumnRef, *plan.Literal:
			return node
		case *plan.Call:
			if n = n.MapChildren(visit).(*plan.Call); len(n.Args) < 2 || !isStrict(n) && !n.Signature.Is(function.TestsFirst) {
				return n
			}
			guarded := spared(c, n)
			if guarded == n || n.Signature.Is(function.Comparison|function.TestsFirst) && mayJoin(rel, n) {
				return n
			}
			return guarded
		}
		return node.MapChildren(visit)
	}
	return rel.MapChildren(visit)
}

// isStrict reports whether a null argument makes the call null.
func isStrict(call *plan.Call) bool {
	s := call.Signature
	return s.Function.Kind == function.Scalar && s.Function.Python == nil && !s.Is(function.SeesNulls|function.Lazy)
}

// mayJoin reports whether an engine may join by a comparison, for which it must see both sides bare.
func mayJoin(rel plan.Relation, comparison *plan.Call) bool {
	filter, ok := rel.(*plan.Filter)
	if !ok {
		return rel.NodeKind() == plan.KindJoin
	}
	own := filter.Input.Output()
	joins := slices.ContainsFunc(plan.ColumnsRead(comparison), func(c *plan.Column) bool { return !hasColumn(own, c) })
	plan.Walk(filter.Input, func(node plan.Node) bool {
		_, isRelation := node.(plan.Relation)
		joins = joins || node.NodeKind() == plan.KindJoin
		return isRelation && !joins
	})
	return joins
}

func hasColumn(columns []*plan.Column, column *plan.Column) bool {
	return slices.ContainsFunc(columns, func(c *plan.Column) bool { return c.ID == column.ID })
}

func spared(c *bind.Context, call *plan.Call) *plan.Call {
	testsFirst := call.Signature.Is(function.TestsFirst)
	if !testsFirst && slices.ContainsFunc(call.Signature.Params, func(p function.Param) bool { return p.Variadic }) {
		return call // such as concat, which evaluates every argument
	}
	for i, arg := range call.Args {
		earlier := call.Args[:i]
		if call.Signature.Is(function.Divides) {
			earlier = call.Args[i+1:]
		} else if testsFirst {
			earlier = call.Args[:min(i, 1)]
		}
		if !slices.ContainsFunc(earlier, plan.Expr.Nullable) || !needsSparing(arg) {
			continue
		}
		if isFolded(arg) && !fold.IsConstant(call) {
			continue // Spark folds it before any row
		}
		var present plan.Expr
		for _, e := range nullSources(earlier) {
			if test := c.Apply("isnotnull", e); present == nil {
				present = test
			} else {
				present = c.Apply("and", present, test)
			}
		}
		if present != nil && arg.Type().Kind != types.KindVoid {
			call = new(*call)
			call.Args = slices.Clone(call.Args)
			call.Args[i] = c.Apply("when", present, arg)
		}
	}
	return call
}

func needsSparing(arg plan.Expr) bool {
	size, overflows := 0, false
	plan.Walk(arg, func(node plan.Node) bool {
		call, ok := node.(*plan.Call)
		size, overflows = size+1, overflows || ok && overflowsDecimal(call)
		return size <= largestSpared
	})
	return size <= largestSpared && arg.NodeKind() != plan.KindLambda && (overflows || plan.MayFail(arg) || draws(arg))
}

// overflowsDecimal reports whether a result may not fit its type. One with digits to spare always does.
func overflowsDecimal(call *plan.Call) bool {
	return call.Mode.Errors == plan.ANSI && call.Result.Precision == types.MaxPrecision &&
		slices.Contains(call.Signature.Raises, diag.NumericValueOutOfRangeWithSuggestion)
}

// isFolded reports whether Spark evaluates an expression once, ahead of the rows. It never does so with raise_error.
func isFolded(e plan.Expr) bool {
	literal, err := fold.Constant(e)
	return literal != nil || err != nil && diag.From(err).Code != diag.UserRaisedException
}

// draws reports whether an expression moves on a generator whose values a seed fixes.
func draws(e plan.Expr) (found bool) {
	plan.Walk(e, func(node plan.Node) bool {
		call, ok := node.(*plan.Call)
		found = found || ok && call.Signature.Is(function.Nondeterministic) && call.Signature.Kernel != ""
		return !found
	})
	return found
}

// nullSources returns cheap expressions of which a null one makes one of the given ones null.
func nullSources(exprs []plan.Expr) (sources []plan.Expr) {
	queue := slices.Clone(exprs)
	for steps := 0; len(queue) > 0 && len(sources) < mostTests && steps < 4*mostTests; steps++ {
		e := queue[0]
		if queue = queue[1:]; !e.Nullable() || e.NodeKind() == plan.KindLambda {
			continue
		}
		if isCheap(e) {
			sources = append(sources, e)
			continue
		}
		switch n := e.(type) {
		case *plan.Cast:
			queue = append(queue, n.Input)
		case *plan.GetField:
			queue = append(queue, n.Input)
		case *plan.Call:
			if isStrict(n) {
				queue = append(queue, n.Args...)
			}
		}
	}
	return sources
}

func isCheap(e plan.Expr) bool {
	size := 0
	plan.Walk(e, func(node plan.Node) bool {
		switch n := node.(type) {
		case *plan.Subquery, *plan.Lambda, *plan.Let:
			size += largestTest
		case *plan.Call:
			if n.Signature.Is(function.Nondeterministic) || n.Signature.Function.Python != nil {
				size += largestTest
			}
		}
		size++
		return size <= largestTest
	})
	return size <= largestTest
}
