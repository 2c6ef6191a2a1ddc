package substrait

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/ir/ingress"
)

// scope is what an expression can read.
type scope struct {
	width int
	// column, if set, finds the fields of a row that analysis has in another order.
	column func(meta ingress.Meta, index int) ingress.Expr
	// outer is the row around a subquery.
	outer *scope
	// lambdas holds the parameters of each lambda around, the innermost last.
	lambdas [][]string
}

func (s *scope) field(meta ingress.Meta, index int) ingress.Expr {
	if s.column != nil {
		return s.column(meta, index)
	}
	return &ingress.InputColumn{Meta: meta, Index: index}
}

func (d *decoder) selection(ref *pb.Expression_FieldReference, s *scope) ingress.Expr {
	if ref.GetMaskedReference() != nil {
		panic(d.unsupported(ref, "a masked_reference"))
	}
	var e ingress.Expr
	if root := ref.GetExpression(); root != nil {
		e = d.expr(ref, root, s)
	}
	for segment := ref.GetDirectReference(); ; segment = segment.GetStructField().Child {
		field := segment.GetStructField()
		switch {
		case field == nil:
			panic(d.unsupported(ref, "a reference by %s", variant(segment, "reference_type")))
		case field.Field < 0:
			panic(d.invalid(ref, "there is no field %d", field.Field))
		case e == nil:
			e = d.rootField(ref, int(field.Field), s)
		default:
			e = &ingress.FieldAt{Meta: d.meta(ref), Input: e, Index: int(field.Field)}
		}
		if field.Child == nil {
			return e
		}
	}
}

func (d *decoder) rootField(ref *pb.Expression_FieldReference, index int, s *scope) ingress.Expr {
	meta := d.meta(ref)
	among := func(width int) {
		if index >= width {
			panic(d.invalid(ref, "there is no field %d among %d", index, width))
		}
	}
	switch root := ref.RootType.(type) {
	case *pb.Expression_FieldReference_LambdaParameterReference_:
		steps := int(root.LambdaParameterReference.StepsOut)
		if steps >= len(s.lambdas) {
			panic(d.invalid(ref, "no lambda lies %d steps out", steps))
		}
		params := s.lambdas[len(s.lambdas)-1-steps]
		among(len(params))
		return &ingress.Name{Meta: meta, Parts: ingress.Path{params[index]}}
	case *pb.Expression_FieldReference_OuterReference_:
		if steps := root.OuterReference.StepsOut; steps == 0 || s.outer == nil {
			panic(d.invalid(ref, "no query lies %d steps out", steps))
		} else if steps == 1 {
			among(s.outer.width)
			if column, ok := s.outer.field(meta, index).(*ingress.InputColumn); ok {
				return &ingress.OuterColumn{Meta: meta, Index: column.Index}
			}
		}
		panic(d.unsupported(ref, "a reference past the query right around a subquery"))
	}
	among(s.width) // older producers leave the root out
	return s.field(meta, index)
}

// lambda leaves the types of the parameters to analysis, which takes them from the arguments.
func (d *decoder) lambda(l *pb.Expression_Lambda, s *scope) *ingress.Lambda {
	var params []string
	for range d.structType(l.Parameters).Fields {
		params = append(params, d.newName("$x"))
	}
	inner := *s
	inner.lambdas = append(s.lambdas[:len(s.lambdas):len(s.lambdas)], params)
	return &ingress.Lambda{Meta: d.meta(l), Params: params, Body: d.expr(l, l.Body, &inner)}
}

func (d *decoder) invocation(call *pb.Expression_LambdaInvocation, s *scope) ingress.Expr {
	args := d.exprs(call.Arguments.GetFields(), s)
	if call.Lambda == nil || len(args) != len(call.Lambda.Parameters.GetTypes()) {
		panic(d.invalid(call, "an invocation needs a lambda, and an argument for each of its parameters"))
	}
	lambda := d.lambda(call.Lambda, s)
	body := lambda.Body
	for i, arg := range args {
		body = &ingress.Let{Meta: lambda.Meta, Name: lambda.Params[i], Value: arg, Body: body}
	}
	return body
}
