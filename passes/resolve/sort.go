package resolve

import (
	"strconv"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
)

func (r *resolver) sort(input *frame, n *ingress.Sort, o outside) *frame {
	s := reaching(input, o)
	s.sorts, s.refusesRoutines = true, diag.UnsupportedSQLUDFUsage
	var keys []*plan.SortKey
	for _, node := range n.Keys {
		for _, e := range r.orderValues(node.Key, len(n.Keys) == 1, s) {
			keys = append(keys, sortKey(e, node))
		}
	}
	if len(keys) == 0 {
		return input.through(input.rel)
	}
	return input.through(&plan.Sort{Input: input.rel, Keys: keys, Partial: n.Partial})
}

func (r *resolver) orderValues(node ingress.Expr, alone bool, s *scope) []plan.Expr {
	fields := s.input.fields
	switch n := node.(type) {
	case *ingress.Position:
		if !r.rules.OrderByOrdinal {
			break
		}
		if n.Number < 1 || n.Number > len(fields) {
			panic(diag.New(diag.OrderByPosOutOfRange, "ORDER BY %d is not among the %d select items", n.Number, len(fields)).
				At(n.Origin))
		}
		r.recordPosition(n, profile.KeyOrderByOrdinal, evidence.DimensionOrdering)
		return []plan.Expr{fields[n.Number-1].column.Ref()}
	case *ingress.Name:
		if alone && r.meansAll(n, s) {
			return r.exprs([]ingress.Expr{&ingress.Star{}}, s)
		}
	}
	return []plan.Expr{s.reached(r.expr(node, s))}
}

func (r *resolver) sortKeys(nodes []*ingress.SortKey, s *scope) []*plan.SortKey {
	var keys []*plan.SortKey
	for _, node := range nodes {
		keys = append(keys, sortKey(r.expr(node.Key, s), node))
	}
	return keys
}

func sortKey(e plan.Expr, n *ingress.SortKey) *plan.SortKey {
	requireOrderable(e.Type(), "ORDER BY")
	return &plan.SortKey{
		Key: e, Descending: n.Descending, NullsFirst: n.Nulls == ingress.PlaceFirst || n.Nulls == "" && !n.Descending,
	}
}

func requireOrderable(t *types.Type, clause string) {
	if !t.IsOrderable() {
		panic(diag.New(diag.DatatypeMismatchInvalidOrderingType, "%s cannot compare values of the type %s", clause, t.SQL()))
	}
}

// recordPosition notes that a number was taken for an item of the select list, and not for a constant.
func (r *resolver) recordPosition(n *ingress.Position, key string, dimension evidence.Dimension) {
	number := strconv.Itoa(n.Number)
	r.record(plan.Binding{
		Kind: evidence.BindingIdentifier, From: n, Subject: number, Result: "select item " + number,
		ConfigKey: key, Dimension: dimension,
	})
}
