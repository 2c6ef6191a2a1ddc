// Package expand replaces a call by its definition in terms of other functions.
package expand

import (
	"slices"

	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/passes/internal/bind"
)

// A rule returns the expansion of a call, built with Context.Apply, or nil to decline.
// The arguments have their parameters' types. An argument that it repeats goes through Context.Once.
type rule func(c *bind.Context, call *plan.Call) plan.Expr

// Call returns the first expansion that applies to a call whose casts are spelled out, or nil.
// Calls within it are not expanded.
func Call(c *bind.Context, call *plan.Call) plan.Expr {
	isCollated := IsByCollation(call)
	for _, expansion := range call.Signature.Expansions {
		if isCollated && expansion.Mode != function.CollatedMode || !isCollated && !call.Mode.Selects(expansion.Mode) {
			continue
		}
		var body plan.Expr
		if expansion.Rule != "" {
			body = rules(expansion.Rule)(c.In(call.Mode), call)
		} else {
			body = instantiate(c, call, expansion.Body, 0)
		}
		if body != nil && call.Signature.Function.Kind == function.Generator {
			return body
		} else if body != nil {
			return resultOf(call, body)
		}
	}
	return nil
}

// IsByCollation reports whether only an expansion gives the value of a call, as its kernel knows of no collation.
func IsByCollation(call *plan.Call) bool {
	return call.Signature.ExpandsCollated() && call.IsCollated()
}

// resultOf casts an expansion to the type of its call, under the call's own treatment of errors.
func resultOf(call *plan.Call, body plan.Expr) plan.Expr {
	if body.Type().Equal(call.Result) {
		return body
	}
	return &plan.Cast{Input: body, To: call.Result, MayBeNull: true, Implicit: true, Mode: call.Mode}
}

// instantiate binds once each argument, from the given one on, that the term repeats.
func instantiate(c *bind.Context, call *plan.Call, term *function.Term, from int) plan.Expr {
	if kind := call.Signature.Function.Kind; kind == function.Aggregate || kind == function.Window {
		return c.Instantiate(call, term)
	}
	for i := from; i < len(call.Args); i++ {
		if bind.Mentions(term, call.Signature.ParamAt(i).Name) < 2 {
			continue
		}
		applies := true
		bound := c.Once(call.Args[i], func(arg plan.Expr) plan.Expr {
			next := *call
			next.Args = slices.Clone(call.Args)
			next.Args[i] = arg
			body := instantiate(c, &next, term, i+1)
			applies = body != nil
			return body
		})
		if !applies {
			return nil
		}
		return bound
	}
	return c.Instantiate(call, term)
}
