package substrait

import (
	"math/big"
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/backends/internal/calls"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// The rules here serve only consumers. They compose a call of the functions that a consumer has.

const dataFusionURN = "extension:org.apache.datafusion:functions"

var strict = &plan.Mode{Errors: plan.ANSI}

// as is a cast of the rule's own, which the consumer need not declare.
func as(e plan.Expr, to *types.Type) plan.Expr {
	if e.Type().Equal(to) {
		return e
	}
	return &plan.Cast{Input: e, To: to, MayBeNull: e.Nullable()}
}

// apply is a call of another function of Spark, on arguments that have its parameters' types.
func (c *site) apply(name string, result *types.Type, args ...plan.Expr) *plan.Call {
	return &plan.Call{
		Meta: c.Meta, Signature: function.Lookup(name).Signatures[0], Name: name, Args: args, Result: result,
		MayBeNull: true, Mode: strict,
	}
}

// spelled is a call by a template.
func (c *site) spelled(template string, result *types.Type, args ...plan.Expr) *plan.Call {
	lowering := function.Lowering{Target: ruleTarget, Template: template}
	signature := &function.Signature{Function: c.Signature.Function, Lowerings: []function.Lowering{lowering}}
	return &plan.Call{Meta: c.Meta, Signature: signature, Args: args, Result: result, MayBeNull: true, Mode: strict}
}

// ruleTarget marks the template of a call that a rule has made.
const ruleTarget = "rule"

func (c *site) is(e plan.Expr) *invocation { return &invocation{special: c.l.expr(e, c.scope)} }

// pairwise joins operands two at a time, in a balanced tree.
func (c *site) pairwise(template string, result *types.Type, operands []plan.Expr) plan.Expr {
	if len(operands) == 1 {
		return operands[0]
	}
	half := len(operands) / 2
	return c.spelled(template, result,
		c.pairwise(template, result, operands[:half]), c.pairwise(template, result, operands[half:]))
}

func pairedConnective(c *site) *invocation {
	return c.is(c.pairwise("boolean.{name}:bool", types.Boolean, plan.Operands(c.Call, c.Function())))
}

// unmergedConnective hides from DataFusion's optimizer the lists that test one column, since it merges them as if
// that were never null. A plain OR of lists comes out right.
func unmergedConnective(c *site) *invocation {
	operands, lists := plan.Operands(c.Call, c.Function()), map[plan.ColumnID]int{}
	for i, operand := range operands {
		if column, negates := listed(operand); column != nil && (negates || c.Function() == "and") {
			if lists[column.ID]++; lists[column.ID] > 1 || negates {
				one := &plan.Literal{Of: types.Byte, Value: int64(1)}
				operands[i] = c.spelled("comparison.equal:any_any", types.Boolean, as(operand, types.Byte), one)
			}
		}
	}
	return c.standard("boolean.{name}:bool", operands...)
}

// listed returns the nullable column that a test compares with constants, if it does nothing else.
func listed(test plan.Expr) (column *plan.Column, negates bool) {
	isList := true
	plan.Walk(test, func(node plan.Node) bool {
		switch n := node.(type) {
		case *plan.Call:
			isList = isList &&
				(n.Function() == "in" || n.Function() == "not" || n.Signature.Is(function.Equality|function.Connective))
			negates = negates || n.Function() == "not"
		case *plan.ColumnRef:
			isList = isList && n.Nullable() && (column == nil || column.ID == n.Column.ID)
			column = n.Column
		}
		return isList
	})
	if !isList {
		return nil, false
	}
	return column, negates
}

// pairedText is || in DataFusion, whose concat passes over nulls.
func pairedText(c *site) *invocation {
	if len(c.Args) == 0 {
		return nil
	}
	return c.is(c.pairwise(dataFusionURN+".str_concat", types.String, c.Args))
}

// ifSurely is for a consumer that gives null for a null condition.
func ifSurely(c *site) *invocation {
	call := *c.Call
	call.Args = slices.Clone(c.Args)
	for i := 0; i < len(call.Args)-1; i += 2 {
		call.Args[i] = c.apply("coalesce", types.Boolean, call.Args[i], &plan.Literal{Of: types.Boolean, Value: false})
	}
	return ifThen(&site{&call, c.l, c.scope})
}

// anyEqual is IN for a consumer that has no lists, or drops their nulls.
func anyEqual(c *site) *invocation {
	var tests []plan.Expr
	for _, option := range c.Args[1:] {
		tests = append(tests, c.apply("=", types.Boolean, c.Args[0], option))
	}
	if len(tests) == 0 {
		return nil
	}
	return c.is(c.pairwise("boolean.or:bool", types.Boolean, tests))
}

func equalOrBothNull(c *site) *invocation {
	isNull := func(e plan.Expr) plan.Expr { return c.apply("isnull", types.Boolean, e) }
	return c.is(c.apply("coalesce", types.Boolean, c.apply("=", types.Boolean, c.Args...),
		c.apply("and", types.Boolean, isNull(c.Args[0]), isNull(c.Args[1]))))
}

// affix is LIKE for a pattern that has % only at its ends.
func affix(c *site) *invocation {
	pattern, isConstant := calls.Constant[string](c.Args[1])
	escape, _ := calls.Constant[string](c.Args[2])
	text := strings.Trim(pattern, "%")
	if !isConstant || text == "" || strings.ContainsAny(text, `%_\`) || strings.Contains(pattern, escape) {
		return nil
	}
	name := map[[2]bool]string{
		{false, false}: "=", {false, true}: "startswith", {true, false}: "endswith", {true, true}: "contains",
	}[[2]bool{strings.HasPrefix(pattern, "%"), strings.HasSuffix(pattern, "%")}]
	return c.is(c.apply(name, types.Boolean, c.Args[0], &plan.Literal{Of: types.String, Value: text}))
}

// divisor is null in the place of zero, so that no consumer fails on a row that a condition would have spared.
func (c *site) divisor() plan.Expr {
	b := c.Args[1]
	zero := zeroOf(b.Type())
	if literal, ok := b.(*plan.Literal); ok && (literal.Value == nil || value.Compare(literal.Value, zero.Value) != 0) {
		return b
	}
	if c.Mode.Errors == plan.ANSI {
		c.l.differs(c.subject(), "a zero divisor gives null, where Spark fails")
	}
	isZero := c.spelled("comparison.equal:any_any", types.Boolean, b, zero)
	if b.Type().IsFloating() { // negative zero too
		isZero.Args[0] = c.spelled("arithmetic.abs", b.Type(), b)
	}
	return c.apply("when", b.Type(), isZero, &plan.Literal{Of: b.Type()}, b)
}

func quotient(c *site) *invocation {
	return c.is(c.spelled("arithmetic.divide", c.Result, c.Args[0], c.divisor()))
}

func remainder(c *site) *invocation {
	return c.is(c.spelled("arithmetic.modulus", c.Result, c.Args[0], c.divisor()))
}

func quotientOfDoubles(c *site) *invocation {
	quotient := c.spelled("arithmetic.divide", types.Double, as(c.Args[0], types.Double), as(c.divisor(), types.Double))
	return c.is(as(quotient, c.Result))
}

// anyDecimals takes the type that the standard gives a sum, a product or a quotient, which is Spark's unless Spark
// is told to lose no precision.
func anyDecimals(c *site) *invocation {
	if !c.Mode.PrecisionLoss {
		return nil
	}
	args := slices.Clone(c.Args)
	if c.Function() == "/" {
		args[1] = c.divisor()
	}
	return c.is(c.spelled("arithmetic_decimal."+operatorWords[c.Function()]+" overflow=ERROR", c.Result, args...))
}

// everyDigit is for a consumer that keeps the whole scale of a sum or a product, and rounds in a cast as Spark does.
func everyDigit(c *site) *invocation {
	a, b := c.Args[0].Type(), c.Args[1].Type()
	scale := max(a.Scale, b.Scale)
	if c.Function() == "*" {
		scale = a.Scale + b.Scale
	}
	if scale > types.MaxPrecision-leastWholeDigits {
		return nil
	}
	exact := types.Decimal(types.MaxPrecision, scale)
	return c.is(as(c.spelled("arithmetic_decimal."+operatorWords[c.Function()], exact, c.Args...), c.Result))
}

const (
	// leastWholeDigits is what a step must leave before the point, for its overflow to be an edge.
	leastWholeDigits = 15
	// addedScale is what DataFusion adds to the scale of a dividend, or of the values of an average.
	addedScale = 4
)

// cutQuotient has DataFusion cut the quotient one digit behind Spark's last, so that the cast rounds it exactly.
func cutQuotient(c *site) *invocation {
	a := c.Args[0].Type()
	scale := max(a.Scale, c.Result.Scale+1-addedScale)
	if room := types.MaxPrecision - scale - addedScale - c.Args[1].Type().Scale; room < a.Precision-a.Scale {
		if room < leastWholeDigits {
			return nil
		}
		c.l.differs(c.subject(), "a dividend of more than 15 whole digits may fail")
	}
	cut := c.spelled("arithmetic_decimal.divide", types.Decimal(types.MaxPrecision, scale+addedScale),
		as(c.Args[0], types.Decimal(types.MaxPrecision, scale)), c.divisor())
	return c.is(as(cut, c.Result))
}

// averageAt averages decimals of a scale, and says that the result has another.
func (c *site) averageAt(scale, resultScale int) *invocation {
	if max(scale, resultScale) > types.MaxPrecision-leastWholeDigits {
		return nil
	}
	f := c.standard("arithmetic_decimal.avg", as(c.Args[0], types.Decimal(types.MaxPrecision, scale)))
	f.result, f.nullable = types.Decimal(types.MaxPrecision, resultScale), true
	return f
}

// widerAverage is for a consumer whose average has the scale of its values.
func widerAverage(c *site) *invocation { return c.averageAt(c.Result.Scale, c.Result.Scale) }

func averageOfDoubles(c *site) *invocation {
	return c.standard("arithmetic.avg -> double", as(c.Args[0], types.Double))
}

// cutAverage is cutQuotient for an average.
func cutAverage(c *site) *invocation {
	return c.averageAt(max(c.Args[0].Type().Scale, c.Result.Scale+1-addedScale), c.Result.Scale+1)
}

// roundingCast is for a consumer whose cast to a smaller scale rounds half away from zero.
func roundingCast(c *site) *invocation {
	if digits, ok := calls.Constant[int64](c.Args[1]); !ok || digits < 0 {
		return nil
	}
	return c.is(as(c.Args[0], c.Result))
}

// roundedDouble is exact for whole numbers. At other digits Spark goes by the shortest text of the double.
func roundedDouble(c *site) *invocation {
	digits, ok := calls.Constant[int64](c.Args[1])
	if !ok || digits < 0 || digits > leastWholeDigits {
		return nil
	}
	if digits > 0 {
		c.l.differs(c.subject(), "a half such as 2.675 may be rounded the other way")
	}
	rounded := c.spelled("rounding.round rounding=TIE_AWAY_FROM_ZERO -> same", c.Result, c.Args...)
	return c.standard("arithmetic.add", rounded, zeroOf(c.Result)) // Spark gives no negative zero
}

// countingDays moves or subtracts dates as counts of days, for a consumer that casts between the two.
func countingDays(c *site) *invocation {
	name := "subtract"
	if c.Function() == "+" {
		name = "add"
	}
	if c.Args[0].Type().Kind != types.KindDate || c.Result.Kind != types.KindDate && c.Result.Kind != types.KindInt {
		return nil
	}
	return c.is(as(c.spelled("arithmetic."+name, types.Int, as(c.Args[0], types.Int), as(c.Args[1], types.Int)), c.Result))
}

// movedDate adds or subtracts a constant count of days or months.
func movedDate(c *site) *invocation {
	count, ok := calls.Constant[int64](c.Args[1])
	if !ok || c.Args[0].Type().Kind != types.KindDate || c.Result.Kind != types.KindDate {
		return nil
	}
	if c.Function() == "-" {
		count = -count
	}
	f := &invocation{urn: standardURN + "datetime", name: "add:date_iyear", result: types.Date, nullable: c.MayBeNull}
	step := &pb.Expression_Literal{}
	if c.Args[1].Type().IsIntegral() {
		f.name, f.result = "add:date_iday", types.TimestampNTZ
		step.LiteralType = &pb.Expression_Literal_IntervalDayToSecond_{IntervalDayToSecond: daysAndSeconds(int32(count), 0)}
	} else {
		setInteger(step, count, types.YearToMonth)
	}
	f.args = []*pb.Expression{c.l.expr(c.Args[0], c.scope), {RexType: &pb.Expression_Literal_{Literal: step}}}
	return f
}

// trimmed spells out the characters, which are the last argument in the standard.
func trimmed(c *site) *invocation {
	text, characters := c.Arg("str"), c.Arg("characters")
	if characters == nil {
		characters = &plan.Literal{Of: types.String, Value: " "}
	}
	return c.standard("string."+strings.TrimPrefix(c.Function(), "b"), text, characters)
}

// asInTheStandard takes the spelling of the target substrait, for only some of a function's types.
func asInTheStandard(c *site) *invocation {
	if found := c.Lowerings("substrait"); len(found) > 0 && found[0].Rule == "" {
		return c.standard(found[0].Template, c.Args...)
	}
	return nil
}

// subtractedFromZero negates. A double is multiplied, which also gives zero its sign.
func subtractedFromZero(c *site) *invocation {
	t := c.Args[0].Type()
	if t.IsFloating() {
		return c.standard("arithmetic.multiply", c.Args[0], &plan.Literal{Of: t, Value: -1.0})
	}
	if t.IsIntegral() && c.Mode.Errors == plan.ANSI {
		c.l.differs(c.subject(), "the least integer stays as it is, where Spark fails")
	}
	if t.Precision > 34 {
		c.l.differs(c.subject(), "Spark keeps only 34 digits")
	}
	wider := c.spelled(dataFusionURN+".subtract", t, zeroOf(t), c.Args[0])
	return &invocation{special: c.l.convert(c.l.expr(wider, c.scope), t, true)}
}

func zeroOf(t *types.Type) *plan.Literal {
	switch {
	case t.IsFloating():
		return &plan.Literal{Of: t, Value: 0.0}
	case t.IsIntegral():
		return &plan.Literal{Of: t, Value: int64(0)}
	}
	return &plan.Literal{Of: t, Value: new(big.Int)}
}
