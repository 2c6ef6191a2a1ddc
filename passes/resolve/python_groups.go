package resolve

import (
	"slices"
	"strconv"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

// mapGroups gathers each group's rows in an array, calls the function with the arrays and the keys, and unnests what it
// returns.
func (r *resolver) mapGroups(n *ingress.MapGroups, o outside) *frame {
	aggregate, rows, keys := r.gathered(n.Input, n.Keys, o)
	aggregate.PerPartition = n.Python.TakesPartitions()
	if plan.Schema(keys).HasCollation() {
		panic(diag.Unsupported("giving a Python function groups by a string with a collation"))
	}
	rel, args := plan.Relation(aggregate), []plan.Expr{rows}
	if n.Other != nil {
		other, otherRows, otherKeys := r.gathered(n.Other, n.OtherKeys, o)
		if !slices.EqualFunc(keys, otherKeys, func(a, b *plan.Column) bool { return a.Type.Equal(b.Type) }) {
			panic(diag.New(diag.InvalidQuery, "the two sides of a cogroup must have keys of the same number and types"))
		}
		join := &plan.Join{Left: rel, Right: other, Kind: plan.JoinFull}
		rel, args = join, []plan.Expr{rows.Column.AsNullable().Ref(), otherRows.Column.AsNullable().Ref()}
		for i, key := range keys {
			join.Condition = r.both(join.Condition, r.Call("<=>", key.Ref(), otherKeys[i].Ref()))
			args = append(args, r.Call("coalesce", key.AsNullable().Ref(), otherKeys[i].AsNullable().Ref()))
		}
		if len(keys) == 0 {
			join.Condition = bind.Literal(types.Boolean, true)
		}
	} else {
		for _, key := range keys {
			args = append(args, key.Ref())
		}
	}
	call := r.pythonCall(r.pythonFunction(n.Python, &ingress.Call{Python: n.Python}), args, nil, nil)
	call.From = n
	return r.generated(rel, r.Call("inline", call), n.Python.Result.Element.Fields)
}

// gathered returns an aggregate with a row for each group, the array of the group's rows, and the keys.
func (r *resolver) gathered(
	node ingress.Relation, keyNodes []ingress.Expr, o outside,
) (*plan.Aggregate, *plan.ColumnRef, []*plan.Column) {
	input := r.relation(node, o)
	aggregate := &plan.Aggregate{Input: input.rel}
	for i, key := range r.exprs(keyNodes, &scope{outside: o, input: input}) {
		requireGroupable(key.Type())
		aggregate.Keys = append(aggregate.Keys, r.columns.Assign("key"+strconv.Itoa(i), key))
	}
	var names []string
	var values []plan.Expr
	for _, f := range input.fields {
		names, values = append(names, f.column.Name), append(values, f.column.Ref())
	}
	aggregate.Measures = []*plan.Assignment{r.columns.Assign("rows", r.measureOf("collect_list", r.Struct(names, values)))}
	return aggregate, aggregate.Measures[0].Column.Ref(), aggregate.Output()[:len(aggregate.Keys)]
}
