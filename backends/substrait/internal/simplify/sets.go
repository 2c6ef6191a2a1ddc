package simplify

import (
	"slices"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// withoutSets leaves only plain groups and UNION ALL.
func (s *simplifier) withoutSets(node plan.Node) plan.Node {
	switch n := node.(type) {
	case *plan.Aggregate:
		if n.Sets != nil && s.lacks(function.ReadsGroupingSets) && !s.lacks(function.ReadsValues) {
			return s.repeated(n)
		}
	case *plan.SetOperation:
		if !n.All && s.lacks(function.ReadsSetOperations) {
			return s.grouped(n)
		}
	}
	return node
}

// repeated pairs each row with the number of each set, and groups by that number and the keys of its set.
func (s *simplifier) repeated(n *plan.Aggregate) plan.Relation {
	set := s.assign(number(0)).Column
	sets := &plan.Values{Meta: n.Meta, Columns: []*plan.Column{set}}
	for i := range n.Sets {
		sets.Rows = append(sets.Rows, []plan.Expr{number(i)})
	}
	setKey := s.assign(set.Ref())
	groups := &plan.Aggregate{
		Meta: n.Meta, Input: &plan.Join{Meta: n.Meta, Left: n.Input, Right: sets, Kind: plan.JoinInner},
		Keys: []*plan.Assignment{setKey},
	}
	for k, key := range n.Keys {
		inSets := []plan.Expr{set.Ref()}
		for i, members := range n.Sets {
			if slices.Contains(members, k) {
				inSets = append(inSets, number(i))
			}
		}
		value := plan.Expr(&plan.Literal{Of: key.Column.Type})
		if len(inSets) > 1 {
			value = call(key.Value, "when", key.Column.Type, test(n, "in", inSets...), key.Value)
		}
		groups.Keys = append(groups.Keys, &plan.Assignment{Column: key.Column, Value: value})
	}
	items := passed(n.Output())
	for i, m := range n.Measures {
		if bits, ok := m.Value.(*plan.Grouping); ok {
			items[len(n.Keys)+i] = &plan.Assignment{Column: m.Column, Value: bitsBySet(n, bits, setKey.Column)}
		} else {
			groups.Measures = append(groups.Measures, m)
		}
	}
	return &plan.Project{Meta: n.Meta, Input: groups, Items: items}
}

func bitsBySet(n *plan.Aggregate, grouping *plan.Grouping, set *plan.Column) plan.Expr {
	var branches []plan.Expr
	for i, members := range n.Sets {
		bits := &plan.Literal{Of: types.Long, Value: grouping.Bits(members)}
		branches = append(branches, test(n, "=", set.Ref(), number(i)), bits)
	}
	return call(n, "when", types.Long, branches...)
}

// grouped groups the rows of all inputs, and sees from which inputs each group has some. So nulls equal each other.
func (s *simplifier) grouped(n *plan.SetOperation) plan.Relation {
	union := &plan.SetOperation{Meta: n.Meta, Kind: plan.SetUnion, All: true, Inputs: n.Inputs}
	groups := &plan.Aggregate{Meta: n.Meta, Input: union}
	for _, c := range n.Columns {
		union.Columns = append(union.Columns, s.assign(c.Ref()).Column)
		groups.Keys = append(groups.Keys, &plan.Assignment{Column: c, Value: union.Columns[len(groups.Keys)].Ref()})
	}
	if n.Kind == plan.SetUnion {
		return groups
	}
	union.Inputs = nil
	for i, input := range n.Inputs {
		union.Inputs = append(union.Inputs, extended(input, []*plan.Assignment{s.assign(number(i))}))
	}
	side := s.assign(number(0)).Column
	union.Columns = append(union.Columns, side)
	groups.Measures = xslices.Map([]string{"min", "max"}, func(name string) *plan.Assignment {
		return s.assign(&plan.AggregateCall{Call: call(n, name, types.Long, side.Ref())})
	})
	first, last := groups.Measures[0].Column.Ref(), groups.Measures[1].Column.Ref()
	kept := test(n, "<", first, last)
	if n.Kind == plan.SetExcept {
		kept = test(n, "=", last, number(0))
	}
	return only(filtered(groups, []plan.Expr{kept}), n.Columns)
}
