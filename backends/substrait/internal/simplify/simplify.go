// Package simplify rewrites a plan into the operators that a consumer of Substrait reads.
// What it cannot rewrite it leaves as it is, for the lowering to refuse.
package simplify

import (
	"slices"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

type simplifier struct {
	consumer *function.Consumer
	columns  plan.Columns
}

// For returns a plan with the same rows.
func For(consumer *function.Consumer, rewritten *plan.Plan) *plan.Plan {
	s := &simplifier{consumer, plan.Columns{Last: rewritten.LastColumn}}
	for _, step := range []func(plan.Node) plan.Node{s.withoutSubqueries, s.withoutSets, s.withPlainKeys} {
		rewritten = rewritten.MapTrees(func(rel plan.Relation) plan.Relation { return plan.Transform(rel, step) })
	}
	return rewritten
}

func (s *simplifier) lacks(form function.Form) bool { return !slices.Contains(s.consumer.Reads, form) }

// assign gives a value a new column.
func (s *simplifier) assign(e plan.Expr) *plan.Assignment {
	return &plan.Assignment{Column: s.columns.New(types.Field{Name: "c", Type: e.Type(), Nullable: true}), Value: e}
}

// call applies a function to arguments that have its parameters' types. It stands at the place of another node.
func call(at plan.Node, name string, result *types.Type, args ...plan.Expr) *plan.Call {
	c := &plan.Call{
		Signature: function.Lookup(name).Signatures[0], Name: name, Args: args, Params: xslices.Map(args, plan.Expr.Type),
		Result: result, MayBeNull: true, Mode: &plan.Mode{Errors: plan.ANSI},
	}
	c.Meta = *at.Info()
	return c
}

func test(at plan.Node, name string, args ...plan.Expr) plan.Expr {
	return call(at, name, types.Boolean, args...)
}

func number(n int) plan.Expr { return &plan.Literal{Of: types.Long, Value: int64(n)} }

// all returns nil for no tests.
func all(tests []plan.Expr) (joined plan.Expr) {
	for _, next := range tests {
		if joined != nil {
			next = test(next, "and", joined, next)
		}
		joined = next
	}
	return joined
}

func filtered(input plan.Relation, tests []plan.Expr) plan.Relation {
	if len(tests) == 0 {
		return input
	}
	return &plan.Filter{Meta: *input.Info(), Input: input, Predicate: all(tests)}
}

func passed(columns []*plan.Column) []*plan.Assignment {
	return xslices.Map(columns, (*plan.Column).Pass)
}

func extended(input plan.Relation, items []*plan.Assignment) plan.Relation {
	if len(items) == 0 {
		return input
	}
	return &plan.Project{Meta: *input.Info(), Input: input, Items: append(passed(input.Output()), items...)}
}

// only drops the columns that a rewrite has added.
func only(input plan.Relation, columns []*plan.Column) plan.Relation {
	return &plan.Project{Meta: *input.Info(), Input: input, Items: passed(columns)}
}

func has(columns []*plan.Column, column *plan.Column) bool {
	return slices.ContainsFunc(columns, func(c *plan.Column) bool { return c.ID == column.ID })
}

// reads reports whether a node, with all below it, uses one of some columns.
func reads(node plan.Node, columns []*plan.Column) (found bool) {
	plan.Walk(node, func(n plan.Node) bool {
		ref, ok := n.(*plan.ColumnRef)
		found = found || ok && has(columns, ref.Column)
		return !found
	})
	return found
}

// sides splits an equality into the operand that reads only the given columns, and the one that reads none of them.
func sides(e plan.Expr, columns []*plan.Column) (own, other plan.Expr, ok bool) {
	equality, isCall := e.(*plan.Call)
	if !isCall || equality.Function() != "=" {
		return nil, nil, false
	}
	isOther := func(c *plan.Column) bool { return !has(columns, c) }
	for i, own := range equality.Args {
		if other := equality.Args[1-i]; !slices.ContainsFunc(plan.ColumnsRead(own), isOther) && !reads(other, columns) {
			return own, other, true
		}
	}
	return nil, nil, false
}
