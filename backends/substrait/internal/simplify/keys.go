package simplify

import (
	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
)

// holder gives values columns, which a projection below their operator computes.
type holder struct {
	*simplifier
	items []*plan.Assignment
}

func (h *holder) hold(e plan.Expr) plan.Expr {
	if e.NodeKind() == plan.KindColumnRef {
		return e
	}
	h.items = append(h.items, h.assign(e))
	return h.items[len(h.items)-1].Column.Ref()
}

// withPlainKeys makes columns of the keys of sorts and joins, and leaves a join only one equality.
func (s *simplifier) withPlainKeys(node plan.Node) plan.Node {
	switch n := node.(type) {
	case *plan.Sort:
		if s.lacks(function.ReadsComputedKeys) {
			h := &holder{simplifier: s}
			keys := xslices.Map(n.Keys, func(k *plan.SortKey) *plan.SortKey {
				return &plan.SortKey{Key: h.hold(k.Key), Descending: k.Descending, NullsFirst: k.NullsFirst}
			})
			return only(&plan.Sort{Meta: n.Meta, Input: extended(n.Input, h.items), Keys: keys}, n.Output())
		}
	case *plan.Join:
		if s.lacks(function.ReadsAnyJoin) && n.Condition != nil && len(n.Outer) == 0 {
			return s.byEqualKeys(n)
		}
	}
	return node
}

func (s *simplifier) byEqualKeys(n *plan.Join) plan.Relation {
	left, right := &holder{simplifier: s}, &holder{simplifier: s}
	var on, after, ofRight []plan.Expr
	for _, e := range plan.Conjuncts(n.Condition) {
		switch own, other, ok := sides(e, n.Left.Output()); {
		case ok && on == nil && len(plan.ColumnsRead(own)) > 0 && len(plan.ColumnsRead(other)) > 0:
			on = append(on, test(e, "=", left.hold(own), right.hold(other)))
		case n.Kind == plan.JoinInner:
			after = append(after, e)
		case !n.Kind.PadsLeft() && !reads(e, n.Left.Output()):
			ofRight = append(ofRight, e)
		default:
			on = append(on, e)
		}
	}
	join := *n
	join.Left, join.Right = extended(n.Left, left.items), extended(filtered(n.Right, ofRight), right.items)
	join.Condition = all(on)
	return only(filtered(&join, after), n.Output())
}
