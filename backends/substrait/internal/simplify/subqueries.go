package simplify

import (
	"slices"

	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// withoutSubqueries makes joins of the subqueries in a filter or a projection. Consumers plan few correlated shapes,
// and confuse a table's columns with those of the same table outside.
func (s *simplifier) withoutSubqueries(node plan.Node) plan.Node {
	if !s.lacks(function.ReadsSubqueries) {
		return node
	}
	switch n := node.(type) {
	case *plan.Filter:
		if !holdsSubquery(n.Predicate) {
			return n
		}
		tests := plan.Conjuncts(n.Predicate)
		rows := &joiner{s, filtered(n.Input, slices.DeleteFunc(slices.Clone(tests), holdsSubquery))}
		for _, test := range tests {
			if holdsSubquery(test) && !rows.restrict(test) {
				test = rows.expr(test, true)
				rows.rel = only(filtered(rows.rel, []plan.Expr{test}), n.Output())
			}
		}
		return rows.rel
	case *plan.Project:
		rows, next := &joiner{s, n.Input}, *n
		next.Items = slices.Clone(n.Items)
		for i, item := range n.Items {
			if holdsSubquery(item.Value) {
				next.Items[i] = &plan.Assignment{Column: item.Column, Value: rows.expr(item.Value, false)}
			}
		}
		next.Input = rows.rel
		return &next
	}
	return node
}

func holdsSubquery(e plan.Expr) (found bool) {
	plan.Walk(e, func(node plan.Node) bool {
		found = found || node.NodeKind() == plan.KindSubquery
		return !found
	})
	return found
}

// joiner is the rows that subqueries are joined to.
type joiner struct {
	*simplifier
	rel plan.Relation
}

func (j *joiner) join(at *plan.Subquery, kind plan.JoinKind, right plan.Relation, tests []plan.Expr) {
	j.rel = &plan.Join{Meta: at.Meta, Left: j.rel, Right: right, Kind: kind, Condition: all(tests)}
}

// restrict applies EXISTS or IN, or its negation, as a semi or an anti join.
func (j *joiner) restrict(e plan.Expr) bool {
	kind := plan.JoinSemi
	if negation, ok := e.(*plan.Call); ok && negation.Function() == "not" {
		kind, e = plan.JoinAnti, negation.Args[0]
	}
	n, ok := e.(*plan.Subquery)
	if !ok || n.Kind == plan.SubqueryScalar || slices.ContainsFunc(n.Operands, holdsSubquery) {
		return false
	}
	right, tests, ok := pullUp(n.Query, n.Outer)
	if !ok {
		return false
	}
	for i, operand := range n.Operands {
		member := n.Query.Output()[i].Ref()
		matches := test(n, "=", operand, member)
		for _, side := range []plan.Expr{operand, member} {
			if kind == plan.JoinAnti && side.Nullable() { // NOT IN is not true where a null might match
				matches = test(n, "or", matches, test(n, "isnull", side))
			}
		}
		tests = append(tests, matches)
	}
	j.join(n, kind, right, tests)
	return true
}

// expr puts columns in the places of subqueries. Where it only selects rows, false may stand for null.
func (j *joiner) expr(e plan.Expr, onlySelects bool) plan.Expr {
	call, isCall := e.(*plan.Call)
	onlySelectsWithin := onlySelects && isCall && call.Signature.Is(function.Connective)
	e = e.MapChildren(func(child plan.Node) plan.Node {
		if operand, ok := child.(plan.Expr); ok && child.NodeKind() != plan.KindLambda && holdsSubquery(operand) {
			return j.expr(operand, onlySelectsWithin)
		}
		return child
	}).(plan.Expr)
	n, ok := e.(*plan.Subquery)
	isAround := func(c *plan.Column) bool { return !has(j.rel.Output(), c) }
	switch {
	case !ok || slices.ContainsFunc(plan.ColumnsRead(n), isAround):
		return e
	case n.Kind == plan.SubqueryScalar:
		return j.scalar(n)
	case n.Kind == plan.SubqueryExists || onlySelects || !n.MayBeNull:
		return j.membership(n)
	}
	return e
}

// keyed turns equalities between inner and outer values into the keys to group by, and the tests to join by.
func (j *joiner) keyed(tests []plan.Expr, inner plan.Relation) (keys []*plan.Assignment, on []plan.Expr, ok bool) {
	for _, e := range tests {
		own, outer, ok := sides(e, inner.Output())
		if !ok {
			return nil, nil, false
		}
		keys = append(keys, j.assign(own))
		on = append(on, test(e, "=", outer, keys[len(keys)-1].Column.Ref()))
	}
	return keys, on, true
}

// joinGroups keeps every row, since a row meets at most one group.
func (j *joiner) joinGroups(at *plan.Subquery, groups *plan.Aggregate, on []plan.Expr) {
	if groups.Meta = at.Meta; len(on) == 0 {
		j.join(at, plan.JoinInner, groups, nil)
	} else {
		j.join(at, plan.JoinLeft, groups, on)
	}
}

func (j *joiner) membership(n *plan.Subquery) plan.Expr {
	inner, tests, isPulled := pullUp(n.Query, n.Outer)
	if !isPulled {
		return n
	}
	for i, operand := range n.Operands {
		tests = append(tests, test(n, "=", n.Query.Output()[i].Ref(), operand))
	}
	keys, on, ok := j.keyed(tests, inner)
	if !ok {
		return n
	}
	count := j.assign(&plan.AggregateCall{Call: call(n, "count", types.Long, number(1))})
	j.joinGroups(n, &plan.Aggregate{Input: inner, Keys: keys, Measures: []*plan.Assignment{count}}, on)
	return test(n, ">", orZero(n, count.Column), number(0))
}

func orZero(at plan.Node, count *plan.Column) plan.Expr {
	return call(at, "coalesce", types.Long, count.Ref(), number(0))
}

// scalar takes a subquery that computes its value from the measures of all its rows.
func (j *joiner) scalar(n *plan.Subquery) plan.Expr {
	value, rel := plan.Expr(n.Query.Output()[0].Ref()), n.Query
	for project, ok := rel.(*plan.Project); ok; project, ok = rel.(*plan.Project) {
		value, rel = substitute(value, project.Items), project.Input
	}
	total, ok := rel.(*plan.Aggregate)
	if !ok || len(total.Keys) > 0 || total.Sets != nil || holdsSubquery(value) {
		return n
	}
	inner, tests, isPulled := pullUp(total.Input, n.Outer)
	if !isPulled || slices.ContainsFunc(total.Measures, func(m *plan.Assignment) bool { return reads(m, n.Outer) }) {
		return n
	}
	keys, on, ok := j.keyed(tests, inner)
	if !ok {
		return n
	}
	// A row without a group gets nulls. Of the measures that consumers run, only a count of no rows is not null.
	var counts []*plan.Assignment
	for _, m := range total.Measures {
		if !m.Column.Nullable && len(on) > 0 {
			counts = append(counts, &plan.Assignment{Column: m.Column, Value: orZero(n, m.Column)})
		}
	}
	j.joinGroups(n, &plan.Aggregate{Input: inner, Keys: keys, Measures: total.Measures}, on)
	return substitute(value, counts)
}

func substitute(e plan.Expr, items []*plan.Assignment) plan.Expr {
	return plan.Transform[plan.Node](e, func(node plan.Node) plan.Node {
		if ref, ok := node.(*plan.ColumnRef); ok {
			if i := slices.IndexFunc(items, func(a *plan.Assignment) bool { return a.Column.ID == ref.Column.ID }); i >= 0 {
				return items[i].Value
			}
		}
		return node
	}).(plan.Expr)
}

// pullUp takes the tests that read outer columns out of a relation, which gains the columns that those need.
func pullUp(rel plan.Relation, outer []*plan.Column) (_ plan.Relation, tests []plan.Expr, ok bool) {
	if !reads(rel, outer) {
		return rel, nil, true
	}
	switch n := rel.(type) {
	case *plan.Filter:
		input, tests, ok := pullUp(n.Input, outer)
		if !ok {
			return nil, nil, false
		}
		var own []plan.Expr
		for _, test := range factored(n.Predicate) {
			if reads(test, outer) {
				tests = append(tests, test)
			} else {
				own = append(own, test)
			}
		}
		return filtered(input, own), tests, !slices.ContainsFunc(tests, holdsSubquery)
	case *plan.Project:
		input, tests, ok := pullUp(n.Input, outer)
		if !ok || slices.ContainsFunc(n.Items, func(item *plan.Assignment) bool { return reads(item, outer) }) {
			return nil, nil, false
		}
		next := &plan.Project{Meta: n.Meta, Input: input, Items: slices.Clone(n.Items)}
		for _, c := range input.Output() {
			if !has(next.Output(), c) && len(tests) > 0 && reads(all(tests), []*plan.Column{c}) {
				next.Items = append(next.Items, c.Pass())
			}
		}
		return next, tests, true
	}
	return nil, nil, false
}

// factored returns the conjuncts of a predicate, and takes a test out of an OR whose every branch has it.
func factored(predicate plan.Expr) (tests []plan.Expr) {
	for _, conjunct := range plan.Conjuncts(predicate) {
		branches := plan.Operands(conjunct, "or")
		common := plan.Conjuncts(branches[0])[0]
		isCommon := func(e plan.Expr) bool { return plan.Format(e) == plan.Format(common) }
		var rest plan.Expr
		for _, branch := range branches {
			parts := plan.Conjuncts(branch)
			i := slices.IndexFunc(parts, isCommon)
			if i < 0 || len(parts) == 1 {
				rest = nil
				break
			}
			if others := all(slices.Delete(parts, i, i+1)); rest == nil {
				rest = others
			} else {
				rest = test(conjunct, "or", rest, others)
			}
		}
		if rest == nil {
			tests = append(tests, conjunct)
		} else {
			tests = append(tests, common, rest)
		}
	}
	return tests
}
