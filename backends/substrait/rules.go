package substrait

import (
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/backends/internal/calls"
	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
)

// connective makes one call of a run of ANDs or ORs, so that its length does not become depth.
func connective(c *site) *invocation {
	var operands []plan.Expr
	plan.Walk(c.Call, func(node plan.Node) bool {
		if call, ok := node.(*plan.Call); ok && call.Signature == c.Signature {
			return true
		}
		operands = append(operands, node.(plan.Expr))
		return false
	})
	return c.standard("boolean.{name}:bool", operands...)
}

func coalesce(c *site) *invocation {
	if len(c.Args) == 1 {
		return &invocation{special: c.l.expr(c.Args[0], c.scope)}
	}
	return c.standard("comparison.coalesce:any", c.Args...)
}

func ifThen(c *site) *invocation {
	args, out := c.l.exprs(c.Args, c.scope), &pb.Expression_IfThen{}
	for ; len(args) > 1; args = args[2:] {
		out.Ifs = append(out.Ifs, &pb.Expression_IfThen_IfClause{If: args[0], Then: args[1]})
	}
	if len(args) == 0 {
		args = append(args, c.l.constant(nil, c.Result, true))
	}
	out.Else = args[0]
	return &invocation{special: &pb.Expression{RexType: &pb.Expression_IfThen_{IfThen: out}}}
}

func orList(c *site) *invocation {
	if len(c.Args) == 1 {
		return nil
	}
	nullable := slices.ContainsFunc(c.Args, plan.Expr.Nullable)
	args := xslices.Map(c.Args, func(e plan.Expr) *pb.Expression { return c.l.held(e, nullable, c.scope) })
	list := &pb.Expression_SingularOrList{Value: args[0], Options: args[1:]}
	return &invocation{special: &pb.Expression{RexType: &pb.Expression_SingularOrList_{SingularOrList: list}}}
}

func nestedList(c *site) *invocation {
	if len(c.Args) == 0 {
		return &invocation{special: c.l.constant([]any{}, c.Result, false)}
	}
	elements := xslices.Map(c.Args, func(e plan.Expr) *pb.Expression {
		return c.l.held(e, c.Result.ContainsNull, c.scope)
	})
	list := &pb.Expression_Nested{
		NestedType: &pb.Expression_Nested_List_{List: &pb.Expression_Nested_List{Values: elements}},
	}
	return &invocation{special: &pb.Expression{RexType: &pb.Expression_Nested_{Nested: list}}}
}

func nestedStruct(c *site) *invocation {
	fields := &pb.Expression_Nested_Struct{Fields: c.l.exprs(c.Args, c.scope)}
	nested := &pb.Expression_Nested{NestedType: &pb.Expression_Nested_Struct_{Struct: fields}}
	return &invocation{special: &pb.Expression{RexType: &pb.Expression_Nested_{Nested: nested}}}
}

// held lowers a value for a place whose values must all have one nullability.
func (l *lowering) held(e plan.Expr, nullable bool, s *scope) *pb.Expression {
	if literal, ok := e.(*plan.Literal); ok {
		return l.constant(literal.Value, literal.Of, nullable)
	}
	if e.Nullable() != nullable && l.reads(function.ReadsNullability) {
		return l.convert(l.expr(e, s), e.Type(), nullable)
	}
	return l.expr(e, s)
}

// exactDecimals takes the sums and products that have room for every digit.
// The standard does not say how others are rounded.
func exactDecimals(c *site) *invocation {
	if !calls.KeepsEveryDigit(c.Call) {
		return nil
	}
	return c.standard("arithmetic_decimal."+operatorWords[c.Function()]+" overflow=ERROR", c.Args...)
}

func concatenate(c *site) *invocation {
	if len(c.Args) == 0 {
		return nil
	}
	return c.standard("string.concat:str null_handling=ACCEPT_NULLS", c.Args...)
}

// substring takes a positive position and a length that is not negative, on which all engines agree.
func substring(c *site) *invocation {
	position, _ := calls.Constant[int64](c.Args[1])
	if length, ok := calls.Constant[int64](c.Args[2]); !ok || length < 0 || position < 1 {
		return nil
	}
	return c.standard("string.substring", c.Args...)
}

// like takes a pattern that escapes nothing, since the standard function has no escape character.
func like(c *site) *invocation {
	escape, _ := calls.Constant[string](c.Args[2])
	if pattern, ok := calls.Constant[string](c.Args[1]); !ok || strings.ContainsAny(pattern, escape+`\`) {
		return nil
	}
	return c.standard("string.like case_sensitivity=CASE_SENSITIVE", c.Args[:2]...)
}

func count(c *site) *invocation {
	if len(c.Args) != 1 {
		return nil
	}
	return c.standard("aggregate_generic.count:any", c.Args...)
}

func offsetRow(c *site) *invocation {
	if skips, _ := calls.Constant[bool](c.Arg("ignore_nulls")); skips || c.Args[1].Nullable() ||
		!c.Args[2].Type().Equal(c.Result) {
		return nil
	}
	return c.standard("arithmetic.{name}:any_i32_any -> same", c.Args[:3]...)
}
