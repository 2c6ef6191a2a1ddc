package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// largestCopy is the most nodes that the value of a Let may have, to be written out at each use.
func (l *lowering) largestCopy() int {
	if l.consumer == nil {
		return 24
	}
	return 200
}

// scope is what an expression can read: the fields of a row, the parameters of a lambda, or the variable of a Let.
type scope struct {
	outer  *scope
	fields map[plan.ColumnID]int32
	params []*plan.Column
	let    *plan.Let
	size   int // of the Let's value, with the variables in it written out
}

func (l *lowering) exprs(list []plan.Expr, s *scope) []*pb.Expression {
	return xslices.Map(list, func(e plan.Expr) *pb.Expression { return l.expr(e, s) })
}

func (l *lowering) expr(e plan.Expr, s *scope) *pb.Expression {
	if l.consumer != nil {
		defer l.enter(e)()
		l.checkType(e.Type())
	}
	switch n := e.(type) {
	case *plan.Literal:
		return l.constant(n.Value, n.Of, false)
	case *plan.ColumnRef:
		return l.column(n.Column, s)
	case *plan.Call:
		return l.call(n, s)
	case *plan.Cast:
		return l.cast(n, s)
	case *plan.GetField:
		return fieldOf(l.expr(n.Input, s), int32(n.Ordinal))
	case *plan.Lambda:
		return &pb.Expression{RexType: &pb.Expression_Lambda_{Lambda: l.lambda(n.Params, n.Body, s)}}
	case *plan.Let:
		return l.let(n, s)
	case *plan.WindowCall:
		return l.windowCall(n, s)
	case *plan.Subquery:
		return &pb.Expression{RexType: &pb.Expression_Subquery_{Subquery: l.subquery(n, s)}}
	}
	panic(uncovered(e, "the expression %s", e.NodeKind()))
}

func segment(ordinal int32) *pb.Expression_ReferenceSegment {
	return &pb.Expression_ReferenceSegment{ReferenceType: &pb.Expression_ReferenceSegment_StructField_{
		StructField: &pb.Expression_ReferenceSegment_StructField{Field: ordinal},
	}}
}

// field reads a field of the input row.
func field(ordinal int32) *pb.Expression {
	return &pb.Expression{RexType: &pb.Expression_Selection{Selection: &pb.Expression_FieldReference{
		ReferenceType: &pb.Expression_FieldReference_DirectReference{DirectReference: segment(ordinal)}, RootType: inputRow,
	}}}
}

var inputRow = &pb.Expression_FieldReference_RootReference_{
	RootReference: &pb.Expression_FieldReference_RootReference{},
}

// sharedField is field for a reference that nobody changes.
func (l *lowering) sharedField(ordinal int32) *pb.Expression {
	out := l.fields[ordinal]
	if out == nil {
		out = field(ordinal)
		l.fields[ordinal] = out
	}
	return out
}

// fieldOf reads a field of a struct, and takes the struct's expression over unless that is shared.
func fieldOf(input *pb.Expression, ordinal int32) *pb.Expression {
	if input.GetSelection().GetRootReference() != nil {
		input = proto.CloneOf(input)
	}
	last := input.GetSelection().GetDirectReference().GetStructField()
	if last == nil {
		out := field(ordinal)
		out.GetSelection().RootType = &pb.Expression_FieldReference_Expression{Expression: input}
		return out
	}
	for last.Child != nil {
		last = last.Child.GetStructField()
	}
	last.Child = segment(ordinal)
	return input
}

func (l *lowering) column(c *plan.Column, from *scope) *pb.Expression {
	var rows, lambdas uint32
	for s := from; s != nil; s = s.outer {
		switch {
		case s.let != nil:
			if s.let.Variable.ID == c.ID {
				return l.expr(s.let.Value, from)
			}
		case s.params != nil:
			if i := slices.IndexFunc(s.params, func(p *plan.Column) bool { return p.ID == c.ID }); i >= 0 {
				out := field(int32(i))
				out.GetSelection().RootType = &pb.Expression_FieldReference_LambdaParameterReference_{
					LambdaParameterReference: &pb.Expression_FieldReference_LambdaParameterReference{StepsOut: lambdas},
				}
				return out
			}
			lambdas++
		default:
			if ordinal, ok := s.fields[c.ID]; ok {
				if rows == 0 {
					return l.sharedField(ordinal)
				}
				out := field(ordinal)
				out.GetSelection().RootType = &pb.Expression_FieldReference_OuterReference_{
					OuterReference: &pb.Expression_FieldReference_OuterReference{StepsOut: rows},
				}
				return out
			}
			rows++
		}
	}
	panic(diag.New(diag.InternalError, "the column %s is out of scope", c))
}

func (l *lowering) lambda(params []*plan.Column, body plan.Expr, s *scope) *pb.Expression_Lambda {
	l.need(function.ReadsLambdas)
	return &pb.Expression_Lambda{
		Parameters: l.dataType(plan.Schema(params), false).GetStruct(), Body: l.expr(body, &scope{outer: s, params: params}),
	}
}

// let copies a small value to its uses, since few consumers know lambdas. A large or random one is a lambda's argument.
func (l *lowering) let(n *plan.Let, s *scope) *pb.Expression {
	if size := s.sizeOf(n.Value, l.largestCopy()); size <= l.largestCopy() && plan.IsDeterministic(n.Value) {
		return l.expr(n.Body, &scope{outer: s, let: n, size: size})
	}
	return &pb.Expression{RexType: &pb.Expression_LambdaInvocation_{LambdaInvocation: &pb.Expression_LambdaInvocation{
		Lambda:    l.lambda([]*plan.Column{n.Variable}, n.Body, s),
		Arguments: &pb.Expression_Nested_Struct{Fields: []*pb.Expression{l.expr(n.Value, s)}},
	}}}
}

// sizeOf counts the nodes that e is lowered to, until there are more than some.
func (s *scope) sizeOf(e plan.Expr, most int) (size int) {
	plan.Walk(e, func(node plan.Node) bool {
		size++
		if ref, ok := node.(*plan.ColumnRef); ok {
			for around := s; around != nil; around = around.outer {
				if around.let != nil && around.let.Variable.ID == ref.Column.ID {
					size += around.size
				}
			}
		}
		return size <= most
	})
	return size
}

func (l *lowering) subquery(n *plan.Subquery, s *scope) *pb.Expression_Subquery {
	if n.Kind != plan.SubqueryScalar || len(n.Outer) > 0 {
		l.need(function.ReadsSubqueries)
	}
	l.need(function.ReadsScalarSubqueries)
	if n.Kind == plan.SubqueryScalar && !n.Query.Output()[0].Nullable { // it would take the value of no rows for never null
		l.need(function.ReadsSubqueries)
	}
	if n.Kind == plan.SubqueryIn {
		for _, operand := range n.Operands {
			l.checkKey("IN", operand.Type())
		}
	}
	switch n.Kind {
	case plan.SubqueryExists:
		return &pb.Expression_Subquery{SubqueryType: &pb.Expression_Subquery_SetPredicate_{SetPredicate: &pb.Expression_Subquery_SetPredicate{
			PredicateOp: pb.Expression_Subquery_SetPredicate_PREDICATE_OP_EXISTS, Tuples: l.relation(n.Query, s).rel,
		}}}
	case plan.SubqueryIn:
		return &pb.Expression_Subquery{SubqueryType: &pb.Expression_Subquery_InPredicate_{InPredicate: &pb.Expression_Subquery_InPredicate{
			Needles: l.exprs(n.Operands, s), Haystack: l.exactly(n.Query, s),
		}}}
	}
	return &pb.Expression_Subquery{
		SubqueryType: &pb.Expression_Subquery_Scalar_{Scalar: &pb.Expression_Subquery_Scalar{Input: l.exactly(n.Query, s)}},
	}
}

// cast uses Substrait's own cast only where nothing is rounded, parsed or printed, since the standard leaves those
// open.
func (l *lowering) cast(n *plan.Cast, s *scope) *pb.Expression {
	input, from := l.expr(n.Input, s), n.Input.Type()
	switch {
	case n.Mode == nil: // a rule's own
		return l.convert(input, n.To, n.MayBeNull)
	case l.consumer != nil && from.Kind == types.KindVoid:
		return l.constant(nil, n.To, true)
	case l.consumer != nil:
		l.checkCast(n)
	case !isPlainCast(from, n.To, n.Mode):
		return l.scalar(&invocation{
			urn: ownURN, name: "spark_cast:any", args: []*pb.Expression{input}, result: n.To, nullable: n.MayBeNull,
			options: settings(n.Mode, []*types.Type{from}, n.To),
		})
	}
	out := l.convert(input, n.To, n.MayBeNull)
	if n.Mode.Errors != plan.ANSI && n.MayBeNull && l.reads(function.ReadsTryCasts) {
		out.GetCast().FailureBehavior = pb.Expression_Cast_FAILURE_BEHAVIOR_RETURN_NULL
	}
	return out
}

func isPlainCast(from, to *types.Type, mode *plan.Mode) bool {
	switch {
	case from.Equal(to):
		return true
	case from.IsIntegral() && to.IsIntegral():
		return from.Kind < to.Kind || mode.Errors != plan.Legacy
	case to.Kind == types.KindDecimal:
		return from.IsIntegral() || from.Kind == types.KindDecimal && from.Scale <= to.Scale
	}
	return from.IsNumeric() && to.Kind == types.KindDouble
}

func (l *lowering) convert(input *pb.Expression, to *types.Type, nullable bool) *pb.Expression {
	return &pb.Expression{RexType: &pb.Expression_Cast_{Cast: &pb.Expression_Cast{
		Input: input, Type: l.dataType(to, nullable), FailureBehavior: pb.Expression_Cast_FAILURE_BEHAVIOR_THROW_EXCEPTION,
	}}}
}

func (l *lowering) sortFields(keys []*plan.SortKey, s *scope) []*pb.SortField {
	return xslices.Map(keys, func(k *plan.SortKey) *pb.SortField {
		l.checkKey("sorting", k.Key.Type())
		direction := pb.SortField_SORT_DIRECTION_ASC_NULLS_LAST
		switch {
		case k.Descending && k.NullsFirst:
			direction = pb.SortField_SORT_DIRECTION_DESC_NULLS_FIRST
		case k.Descending:
			direction = pb.SortField_SORT_DIRECTION_DESC_NULLS_LAST
		case k.NullsFirst:
			direction = pb.SortField_SORT_DIRECTION_ASC_NULLS_FIRST
		}
		return &pb.SortField{Expr: l.expr(k.Key, s), SortKind: &pb.SortField_Direction{Direction: direction}}
	})
}
