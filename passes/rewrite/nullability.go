package rewrite

import (
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/passes/fold"
)

// checkNullability refuses a call whose value shows what is nullable, if Spark's optimizer may decide that anew.
// It does so for a column that some condition tests, and for an expression that it folds.
func checkNullability(query *plan.Plan) {
	var shown []*plan.Call
	isTested := false
	query.MapTrees(func(rel plan.Relation) plan.Relation {
		plan.Walk(rel, func(node plan.Node) bool {
			switch n := node.(type) {
			case *plan.Filter:
				isTested = isTested || readsNullable(n.Predicate)
			case *plan.Join:
				isTested = isTested || n.Condition != nil && readsNullable(n.Condition)
			case *plan.Call:
				if n.Signature.Is(function.ShowsNullability) {
					shown = append(shown, n)
				}
			}
			return true
		})
		return rel
	})
	for _, call := range shown {
		if isTested && readsNullable(call) || holdsNullableConstant(call.Args[0]) {
			panic(diag.Unsupported("%s without a schema, where Spark may rule out nulls and so write other bytes,", call.Name).
				WithHint("give it the schema that the readers expect").At(call.Origin()))
		}
	}
}

func readsNullable(e plan.Expr) bool {
	return slices.ContainsFunc(plan.ColumnsRead(e), func(c *plan.Column) bool { return c.Nullable })
}

func holdsNullableConstant(e plan.Expr) bool {
	if call, ok := e.(*plan.Call); ok && call.Signature.Is(function.BuildsStruct) {
		return slices.ContainsFunc(call.Args, holdsNullableConstant)
	}
	if !e.Nullable() {
		return false
	}
	literal, _ := fold.Constant(e) // an error is raised later
	return literal != nil && literal.Value != nil
}
