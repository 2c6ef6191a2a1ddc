package substrait

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

// expr decodes an expression that its owner must have.
func (d *decoder) expr(owner proto.Message, e *pb.Expression, s *scope) ingress.Expr {
	switch k := e.GetRexType().(type) {
	case *pb.Expression_Literal_:
		return d.literal(e, k.Literal)
	case *pb.Expression_Selection:
		return d.selection(k.Selection, s)
	case *pb.Expression_ScalarFunction_:
		return d.scalar(k.ScalarFunction, s)
	case *pb.Expression_WindowFunction_:
		f := k.WindowFunction
		return d.window(f, f.Partitions, f.Sorts, s)
	case *pb.Expression_Cast_:
		return d.cast(k.Cast, s)
	case *pb.Expression_IfThen_:
		var args []ingress.Expr
		for _, clause := range k.IfThen.Ifs {
			args = append(args, d.expr(clause, clause.If, s), d.expr(clause, clause.Then, s))
		}
		return d.choice(e, args, k.IfThen.Else, s)
	case *pb.Expression_SwitchExpression_:
		return d.switchOf(k.SwitchExpression, s)
	case *pb.Expression_SingularOrList_:
		list := k.SingularOrList
		args := append([]ingress.Expr{d.expr(list, list.Value, s)}, d.exprs(list.Options, s)...)
		return strict("singular_or_list", ingress.Builtin(d.origin(list), "in", args...), ingress.OperandAlike)
	case *pb.Expression_Nested_:
		return d.nested(k.Nested, s)
	case *pb.Expression_Subquery_:
		return d.subquery(k.Subquery, s)
	case *pb.Expression_Lambda_:
		return d.lambda(k.Lambda, s)
	case *pb.Expression_LambdaInvocation_:
		return d.invocation(k.LambdaInvocation, s)
	}
	panic(d.invalid(owner, "an expression is missing"))
}

func (d *decoder) exprs(list []*pb.Expression, s *scope) []ingress.Expr {
	decoded := make([]ingress.Expr, len(list))
	for i, e := range list {
		decoded[i] = d.expr(e, e, s)
	}
	return decoded
}

// strict evaluates a call in ANSI mode and in UTC, on operands of some classes.
func strict(name string, e ingress.Expr, operands ...ingress.OperandKind) *ingress.Declared {
	return &ingress.Declared{Meta: *e.Info(), Input: e, Name: name, Operands: operands, Errors: ingress.CastANSI}
}

func constant(meta ingress.Meta, t *types.Type, v any) ingress.Expr {
	return &ingress.Literal{Meta: meta, Type: t, Value: v}
}

func (d *decoder) cast(c *pb.Expression_Cast, s *scope) ingress.Expr {
	to := d.dataType(c, c.Type)
	if isNarrower(c.Type) {
		panic(d.unsupported(c, "a cast to a %s that may cut the value short", variant(c.Type, "kind")))
	}
	out := strict("cast", castTo(to, d.expr(c, c.Input, s), d.meta(c)))
	if c.FailureBehavior == pb.Expression_Cast_FAILURE_BEHAVIOR_RETURN_NULL {
		out.Input.(*ingress.Cast).Kind = ingress.CastTry
	}
	out.Nullable = isNullable(c.Type)
	return out
}

// castTo does not hold a value to the nullability of its parts, which analysis may derive less sharply than a producer.
func castTo(t *types.Type, e ingress.Expr, meta ingress.Meta) *ingress.Cast {
	return &ingress.Cast{Meta: meta, Input: e, Type: t.AsNullable(), Kind: ingress.CastSession}
}

// choice ends pairs of a condition and a value with what holds otherwise, if the plan says.
func (d *decoder) choice(at proto.Message, pairs []ingress.Expr, otherwise *pb.Expression, s *scope) ingress.Expr {
	if len(pairs) == 0 {
		panic(d.invalid(at, "a choice has no clause"))
	}
	if otherwise != nil {
		pairs = append(pairs, d.expr(at, otherwise, s))
	}
	return strict("if_then", ingress.Builtin(d.origin(at), "when", pairs...))
}

func (d *decoder) switchOf(e *pb.Expression_SwitchExpression, s *scope) ingress.Expr {
	match := d.expr(e, e.Match, s)
	var pairs []ingress.Expr
	for _, clause := range e.Ifs {
		equal := ingress.Builtin(d.origin(clause), "=", match, d.literal(clause, clause.If))
		pairs = append(pairs, strict("switch_expression", equal, ingress.OperandAlike), d.expr(clause, clause.Then, s))
	}
	return d.choice(e, pairs, e.Else, s)
}

func (d *decoder) nested(n *pb.Expression_Nested, s *scope) ingress.Expr {
	var args []ingress.Expr
	switch k := n.NestedType.(type) {
	case *pb.Expression_Nested_List_:
		return strict("list", ingress.Builtin(d.origin(n), "array", d.exprs(k.List.Values, s)...), ingress.OperandAlike)
	case *pb.Expression_Nested_Map_:
		for _, entry := range k.Map.KeyValues {
			args = append(args, d.expr(entry, entry.Key, s), d.expr(entry, entry.Value, s))
		}
		return strict("map", ingress.Builtin(d.origin(n), "map", args...))
	case *pb.Expression_Nested_Struct_:
		for i, field := range d.exprs(k.Struct.Fields, s) {
			args = append(args, &ingress.Alias{Meta: *field.Info(), Input: field, Names: []string{fieldName(i)}})
		}
		return strict("struct", &ingress.Call{Meta: d.meta(n), Name: ingress.Path{"struct"}, Args: args})
	}
	panic(d.invalid(n, "a nested expression is empty"))
}

func (d *decoder) subquery(q *pb.Expression_Subquery, s *scope) ingress.Expr {
	of := func(kind ingress.SubqueryKind, rel *pb.Rel, operands ...ingress.Expr) ingress.Expr {
		if kind == ingress.SubqueryIn && len(operands) == 0 {
			panic(d.invalid(q, "IN has nothing to look for"))
		}
		return &ingress.Subquery{Meta: d.meta(q), Kind: kind, Query: d.relation(q, rel, s).rel, Operands: operands}
	}
	switch k := q.SubqueryType.(type) {
	case *pb.Expression_Subquery_Scalar_:
		return of(ingress.SubqueryScalar, k.Scalar.Input)
	case *pb.Expression_Subquery_InPredicate_:
		return of(ingress.SubqueryIn, k.InPredicate.Haystack, d.exprs(k.InPredicate.Needles, s)...)
	case *pb.Expression_Subquery_SetPredicate_:
		if op := k.SetPredicate.PredicateOp; op != pb.Expression_Subquery_SetPredicate_PREDICATE_OP_EXISTS {
			panic(d.unsupported(q, "%s", op))
		}
		return of(ingress.SubqueryExists, k.SetPredicate.Tuples)
	case *pb.Expression_Subquery_SetComparison_:
		c := k.SetComparison
		in := of(ingress.SubqueryIn, c.Right, d.expr(c, c.Left, s))
		switch {
		case c.ComparisonOp == pb.Expression_Subquery_SetComparison_COMPARISON_OP_EQ &&
			c.ReductionOp == pb.Expression_Subquery_SetComparison_REDUCTION_OP_ANY:
			return in
		case c.ComparisonOp == pb.Expression_Subquery_SetComparison_COMPARISON_OP_NE &&
			c.ReductionOp == pb.Expression_Subquery_SetComparison_REDUCTION_OP_ALL:
			return not(in)
		}
		panic(d.unsupported(q, "%s with %s", c.ComparisonOp, c.ReductionOp))
	}
	panic(d.invalid(q, "a subquery is empty"))
}

func not(e ingress.Expr) ingress.Expr {
	return strict("not", ingress.Builtin(e.Info().Origin, "not", e))
}

func (d *decoder) sortKeys(fields []*pb.SortField, s *scope) (keys []*ingress.SortKey) {
	for _, field := range fields {
		key := &ingress.SortKey{Meta: d.meta(field), Key: d.expr(field, field.Expr, s), Nulls: ingress.PlaceLast}
		switch field.GetDirection() {
		case pb.SortField_SORT_DIRECTION_ASC_NULLS_LAST, pb.SortField_SORT_DIRECTION_CLUSTERED: // any order clusters
		case pb.SortField_SORT_DIRECTION_ASC_NULLS_FIRST:
			key.Nulls = ingress.PlaceFirst
		case pb.SortField_SORT_DIRECTION_DESC_NULLS_LAST:
			key.Descending = true
		case pb.SortField_SORT_DIRECTION_DESC_NULLS_FIRST:
			key.Descending, key.Nulls = true, ingress.PlaceFirst
		default:
			panic(d.unsupported(field, "a sort with a comparison function, or with no direction,"))
		}
		keys = append(keys, key)
	}
	return keys
}
