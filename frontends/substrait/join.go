package substrait

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

var joinKinds = map[pb.JoinRel_JoinType]ingress.JoinKind{
	pb.JoinRel_JOIN_TYPE_INNER: ingress.JoinInner, pb.JoinRel_JOIN_TYPE_OUTER: ingress.JoinFull,
	pb.JoinRel_JOIN_TYPE_LEFT: ingress.JoinLeft, pb.JoinRel_JOIN_TYPE_RIGHT: ingress.JoinRight,
	pb.JoinRel_JOIN_TYPE_LEFT_SEMI: ingress.JoinSemi, pb.JoinRel_JOIN_TYPE_RIGHT_SEMI: ingress.JoinSemi,
	pb.JoinRel_JOIN_TYPE_LEFT_ANTI: ingress.JoinAnti, pb.JoinRel_JOIN_TYPE_RIGHT_ANTI: ingress.JoinAnti,
}

func (d *decoder) join(j *pb.JoinRel, outer *scope) table {
	left, right := d.relation(j, j.Left, outer), d.relation(j, j.Right, outer)
	both := &scope{width: left.width + right.width, outer: outer}
	switch j.Type {
	case pb.JoinRel_JOIN_TYPE_RIGHT_SEMI, pb.JoinRel_JOIN_TYPE_RIGHT_ANTI, pb.JoinRel_JOIN_TYPE_RIGHT_MARK:
		if j.PostJoinFilter != nil { // the standard does not say how it counts the fields
			panic(d.unsupported(j, "a post_join_filter with %s", j.Type))
		}
		left, right = right, left
		both.column = func(meta ingress.Meta, index int) ingress.Expr {
			return &ingress.InputColumn{Meta: meta, Index: (index + left.width) % both.width}
		}
	}
	var t table
	switch kind, isPlain := joinKinds[j.Type]; {
	case isPlain && j.Expression == nil && d.isFromDataFusion(): // it leaves out a condition that always holds
		t = joined(d.meta(j), kind, left, right, constant(d.meta(j), types.Boolean, true))
	case isPlain:
		t = joined(d.meta(j), kind, left, right, d.expr(j, j.Expression, both))
	case j.Type == pb.JoinRel_JOIN_TYPE_LEFT_MARK || j.Type == pb.JoinRel_JOIN_TYPE_RIGHT_MARK:
		t = d.markJoin(j, left, right, both)
	default:
		panic(d.unsupported(j, "%s", j.Type))
	}
	if j.PostJoinFilter != nil {
		return t.filter(d.expr(j, j.PostJoinFilter, t.scope(outer)))
	}
	return t
}

func joined(meta ingress.Meta, kind ingress.JoinKind, left, right table, condition ingress.Expr) table {
	join := &ingress.Join{Meta: meta, Left: left.rel, Right: right.rel, Kind: kind, Condition: condition}
	if kind == ingress.JoinSemi || kind == ingress.JoinAnti {
		return table{join, left.width}
	}
	return table{join, left.width + right.width}
}

// markJoin adds to each row whether it has a partner, or null if the condition is null for some and true for none.
func (d *decoder) markJoin(j *pb.JoinRel, marked, other table, both *scope) table {
	if both.outer != nil {
		panic(d.unsupported(j, "%s in a subquery", j.Type))
	}
	inner := &scope{width: both.width, column: func(meta ingress.Meta, index int) ingress.Expr {
		index = both.field(meta, index).(*ingress.InputColumn).Index
		if index < marked.width {
			return &ingress.OuterColumn{Meta: meta, Index: index}
		}
		return &ingress.InputColumn{Meta: meta, Index: index - marked.width}
	}}
	meta, condition := d.meta(j), d.expr(j, j.Expression, inner)
	mark := exists(other.filter(condition))
	if !d.isFromDataFusion() { // whose mark stands for EXISTS, and is never null
		unknown := exists(other.filter(strict("is_null", ingress.Builtin(meta.Origin, "isnull", condition))))
		mark = strict("if_then", ingress.Builtin(meta.Origin, "when", mark, constant(meta, types.Boolean, true),
			unknown, constant(meta, types.Boolean, nil), constant(meta, types.Boolean, false)))
	}
	return d.project(meta, marked, append(columns(meta, 0, marked.width), mark))
}

func exists(t table) ingress.Expr {
	return &ingress.Subquery{Meta: *t.rel.Info(), Kind: ingress.SubqueryExists, Query: t.rel}
}
