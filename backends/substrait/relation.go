package substrait

import (
	"maps"
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// exactly lowers a relation to one whose fields are its columns.
func (l *lowering) exactly(rel plan.Relation, outer *scope) *pb.Rel {
	return l.relation(rel, outer).keep(rel.Output()).rel
}

// relation lowers a relation that may read the rows in outer.
func (l *lowering) relation(rel plan.Relation, outer *scope) *table {
	if l.consumer != nil {
		defer l.enter(rel)()
		if l.relations++; l.relations > mostRelations {
			l.need(function.ReadsReferences)
		}
	}
	switch n := rel.(type) {
	case *plan.Read:
		return l.read(n)
	case *plan.Values:
		return l.values(n, outer)
	case *plan.Local:
		return l.local(n)
	case *plan.Ref:
		return l.reference(n)
	case *plan.Project:
		return l.project(n, outer)
	case *plan.Filter:
		input := l.relation(n.Input, outer)
		return input.filter(l.expr(n.Predicate, input.scope(outer)))
	case *plan.Aggregate:
		return l.aggregate(n, outer)
	case *plan.Window:
		return l.windows(n, outer)
	case *plan.Join:
		return l.join(n, outer)
	case *plan.SetOperation:
		return l.setOperation(n, outer)
	case *plan.Distinct:
		return l.distinct(n, outer)
	case *plan.Sort:
		t := l.relation(n.Input, outer)
		t.rel = &pb.Rel{
			RelType: &pb.Rel_Sort{
				Sort: &pb.SortRel{Common: direct(), Input: t.rel, Sorts: l.sortFields(n.Keys, t.scope(outer))},
			},
		}
		return t
	case *plan.Limit:
		return l.limit(n, outer)
	}
	return l.extension(rel, outer)
}

func (l *lowering) project(n *plan.Project, outer *scope) *table {
	t := l.relation(n.Input, outer)
	var added []computed
	fields := make(map[plan.ColumnID]int32, len(n.Items))
	for _, item := range n.Items {
		if ref, ok := item.Value.(*plan.ColumnRef); ok {
			if ordinal, local := t.fields[ref.Column.ID]; local {
				fields[item.Column.ID] = ordinal
				continue
			}
		}
		value := l.held(item.Value, item.Column.Nullable || item.Value.Nullable(), t.scope(outer))
		added = append(added, computed{item.Column, l.ofFixedType(value, item.Value)})
	}
	if t.fields = fields; len(added) == 0 {
		return t
	}
	return t.extend(added).keep(n.Output())
}

var joinTypes = map[plan.JoinKind]pb.JoinRel_JoinType{
	plan.JoinInner: pb.JoinRel_JOIN_TYPE_INNER, plan.JoinLeft: pb.JoinRel_JOIN_TYPE_LEFT,
	plan.JoinRight: pb.JoinRel_JOIN_TYPE_RIGHT,
	plan.JoinFull:  pb.JoinRel_JOIN_TYPE_OUTER, plan.JoinSemi: pb.JoinRel_JOIN_TYPE_LEFT_SEMI,
	plan.JoinAnti: pb.JoinRel_JOIN_TYPE_LEFT_ANTI,
}

func (l *lowering) join(n *plan.Join, outer *scope) *table {
	if len(n.Outer) > 0 {
		return l.lateralJoin(n, outer)
	}
	left, right := l.relation(n.Left, outer), l.relation(n.Right, outer)
	both := (&table{fields: maps.Clone(left.fields), width: left.width}).beside(right)
	join := &pb.JoinRel{Common: direct(), Left: left.rel, Right: right.rel, Type: joinTypes[n.Kind]}
	both.rel = &pb.Rel{RelType: &pb.Rel_Join{Join: join}}
	if n.Condition == nil || !l.reads(function.ReadsAnyJoin) && isNoKeyPair(n.Condition) {
		l.need(function.ReadsAnyJoin)
	}
	switch {
	case n.Condition != nil:
		join.Expression = l.expr(n.Condition, both.scope(outer))
	case n.Kind == plan.JoinInner:
		both.rel.RelType = &pb.Rel_Cross{Cross: &pb.CrossRel{Common: direct(), Left: left.rel, Right: right.rel}}
	default:
		join.Expression = l.constant(true, types.Boolean, false)
	}
	if n.Kind == plan.JoinSemi || n.Kind == plan.JoinAnti {
		if left.rel = both.rel; !l.reads(function.ReadsAnyJoin) { // it takes the right side's fields to be there too
			join.Common = emit(xslices.Ordinals(left.width))
		}
		return left
	}
	return both
}

func isNoKeyPair(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return !ok || call.Function() != "=" ||
		slices.ContainsFunc(call.Args, func(arg plan.Expr) bool { return arg.NodeKind() != plan.KindColumnRef })
}

// setOperators holds, for each kind, the operator without ALL and the one with it.
var setOperators = map[plan.SetKind][2]pb.SetRel_SetOp{
	plan.SetUnion:     {pb.SetRel_SET_OP_UNION_DISTINCT, pb.SetRel_SET_OP_UNION_ALL},
	plan.SetIntersect: {pb.SetRel_SET_OP_INTERSECTION_MULTISET, pb.SetRel_SET_OP_INTERSECTION_MULTISET_ALL},
	plan.SetExcept:    {pb.SetRel_SET_OP_MINUS_PRIMARY, pb.SetRel_SET_OP_MINUS_PRIMARY_ALL},
}

func (l *lowering) setOperation(n *plan.SetOperation, outer *scope) *table {
	set := &pb.SetRel{Common: direct(), Op: setOperators[n.Kind][0]}
	if n.All {
		set.Op = setOperators[n.Kind][1]
	}
	if !n.All || n.Kind != plan.SetUnion {
		l.need(function.ReadsSetOperations)
		for _, c := range n.Columns {
			l.checkKey("a set operation", c.Type)
		}
	}
	nullable := make([]bool, len(n.Columns))
	for _, input := range n.Inputs {
		for i, c := range input.Output() {
			nullable[i] = nullable[i] || c.Nullable
		}
	}
	for _, input := range n.Inputs { // strict consumers want one nullability in all inputs
		t, columns := l.relation(input, outer), input.Output()
		var widened []computed
		for i, c := range columns {
			if c.Nullable != nullable[i] && l.reads(function.ReadsNullability) {
				widened = append(widened, computed{c, l.held(c.Ref(), true, t.scope(outer))})
			}
		}
		if t = t.extend(widened).keep(columns); !l.reads(function.ReadsAnyUnion) {
			t = l.alike(t, columns)
		}
		set.Inputs = append(set.Inputs, t.rel)
	}
	return newTable(&pb.Rel{RelType: &pb.Rel_Set{Set: set}}, n.Columns)
}

func (l *lowering) limit(n *plan.Limit, outer *scope) *table {
	l.need(function.ReadsLimits)
	t := l.relation(n.Input, outer)
	if n.Tail {
		l.needOwnExtension("the last rows")
		t.rel = extensionSingle(t.rel, "tail", details{"count": n.Count})
		return t
	}
	fetch := &pb.FetchRel{Common: direct(), Input: t.rel}
	if n.Offset > 0 {
		fetch.OffsetMode = &pb.FetchRel_OffsetExpr{OffsetExpr: l.constant(n.Offset, types.Long, false)}
	}
	if n.Count >= 0 { // without a count, all rows are kept
		fetch.CountMode = &pb.FetchRel_CountExpr{CountExpr: l.constant(n.Count, types.Long, false)}
	}
	t.rel = &pb.Rel{RelType: &pb.Rel_Fetch{Fetch: fetch}}
	return t
}
