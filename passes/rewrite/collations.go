package rewrite

import (
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/passes/internal/bind"
)

// collator makes each operator that compares values do so by their collations' keys. Calls see to their own.
type collator struct{ *bind.Context }

func hasCollation(column *plan.Column) bool { return column.Type.HasCollation() }

func (c collator) key(e plan.Expr) plan.Expr {
	if !e.Type().HasCollation() {
		return e
	}
	return c.Apply("comparable", e)
}

// node rewrites a node whose children are rewritten already.
func (c collator) node(node plan.Node) plan.Node {
	switch n := node.(type) {
	case *plan.SortKey:
		if n.Key.Type().HasCollation() {
			return &plan.SortKey{Meta: n.Meta, Key: c.key(n.Key), Descending: n.Descending, NullsFirst: n.NullsFirst}
		}
	case *plan.WindowCall:
		if slices.ContainsFunc(n.Partition, func(e plan.Expr) bool { return e.Type().HasCollation() }) {
			call := *n
			call.Partition = xslices.Map(n.Partition, c.key)
			return &call
		}
	case *plan.AggregateCall:
		if n.Distinct && n.Call.IsCollated() && !n.Call.Signature.ExpandsCollated() {
			panic(diag.Unsupported("%s with DISTINCT over a string with a collation", n.Call.Name).At(n.Origin()))
		}
	case *plan.Subquery:
		if n.Kind == plan.SubqueryIn && slices.ContainsFunc(n.Query.Output(), hasCollation) {
			in := *n
			in.Operands = xslices.Map(n.Operands, c.key)
			in.Query = &plan.Project{Meta: *n.Query.Info(), Input: n.Query, Items: c.keys(n.Query.Output())}
			return &in
		}
	case *plan.Aggregate:
		return c.aggregate(n)
	case *plan.Distinct:
		return c.distinct(n)
	case *plan.SetOperation:
		return c.setOperation(n)
	}
	return node
}

func (c collator) keys(columns []*plan.Column) []*plan.Assignment {
	return xslices.Map(columns, func(column *plan.Column) *plan.Assignment {
		return c.Columns.Assign("key", c.key(column.Ref()))
	})
}

// aggregate groups by keys, and gives each group the first of its values.
func (c collator) aggregate(n *plan.Aggregate) plan.Relation {
	if !slices.ContainsFunc(n.Keys, func(key *plan.Assignment) bool { return hasCollation(key.Column) }) {
		return n
	}
	grouped, items := *n, passAll(n.Output())
	grouped.Keys, grouped.Measures = slices.Clone(n.Keys), slices.Clone(n.Measures)
	for i, key := range n.Keys {
		if !hasCollation(key.Column) {
			continue
		}
		first := c.Columns.Assign("first", c.Apply("first", key.Value))
		grouped.Keys[i], grouped.Measures = c.Columns.Assign("key", c.key(key.Value)), append(grouped.Measures, first)
		value := plan.Expr(first.Column.Ref())
		if n.Sets != nil { // it is null in a total
			grouped.Keys[i].Column.Nullable = true
			value = c.Apply("when", c.Apply("isnotnull", grouped.Keys[i].Column.Ref()), value)
		}
		items[i] = &plan.Assignment{Column: key.Column, Value: value}
	}
	return &plan.Project{Meta: n.Meta, Input: &grouped, Items: items}
}

func (c collator) distinct(n *plan.Distinct) plan.Relation {
	columns := n.Input.Output()
	compared := columns
	if len(n.On) > 0 {
		compared = xslices.Map(n.On, func(ref *plan.ColumnRef) *plan.Column { return ref.Column })
	}
	if !slices.ContainsFunc(compared, hasCollation) {
		return n
	}
	keys := c.keys(compared)
	distinct := &plan.Distinct{
		Meta: n.Meta, Input: &plan.Project{Meta: n.Meta, Input: n.Input, Items: append(passAll(columns), keys...)},
		On: xslices.Map(keys, func(key *plan.Assignment) *plan.ColumnRef { return key.Column.Ref() }),
	}
	return &plan.Project{Meta: n.Meta, Input: distinct, Items: passAll(columns)}
}

func (c collator) setOperation(n *plan.SetOperation) plan.Relation {
	switch {
	case !slices.ContainsFunc(n.Columns, hasCollation) || n.Kind == plan.SetUnion && n.All:
		return n
	case n.All:
		panic(diag.Unsupported("%s ALL of strings with a collation", strings.ToUpper(string(n.Kind))).At(n.Origin()))
	case n.Kind == plan.SetUnion:
		all := *n
		all.All = true
		return c.distinct(&plan.Distinct{Meta: n.Meta, Input: &all})
	}
	join := &plan.Join{Meta: n.Meta, Left: n.Inputs[0], Right: n.Inputs[1], Kind: plan.JoinSemi}
	if n.Kind == plan.SetExcept {
		join.Kind = plan.JoinAnti
	}
	kept, right := &plan.Project{Meta: n.Meta, Input: join}, join.Right.Output()
	for i, column := range join.Left.Output() {
		test := c.Apply("<=>", column.Ref(), right[i].Ref())
		if join.Condition != nil {
			test = c.Apply("and", join.Condition, test)
		}
		join.Condition = test
		kept.Items = append(kept.Items, &plan.Assignment{Column: n.Columns[i], Value: column.Ref()})
	}
	return c.distinct(&plan.Distinct{Meta: n.Meta, Input: kept})
}
