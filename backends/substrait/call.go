package substrait

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// invocation is a call as Substrait has it. Its result may be wider than Spark's, and is then cast.
type invocation struct {
	urn, name string
	enums     []string // arguments that come before the values
	args      []*pb.Expression
	options   []*pb.FunctionOption
	result    *types.Type
	nullable  bool
	// special, if set, is an expression of Substrait's own that stands for the whole call.
	special *pb.Expression
}

// site is a call that is being lowered.
type site struct {
	*plan.Call
	l     *lowering
	scope *scope
}

// A rule spells a call in standard Substrait, or returns nil to decline.
type rule func(*site) *invocation

func (l *lowering) call(n *plan.Call, s *scope) *pb.Expression {
	f := (&site{n, l, s}).spell()
	if f.special != nil {
		return f.special
	}
	return l.retype(l.scalar(f), f, n)
}

func (c *site) spell() *invocation {
	lowerings := c.Signature.Lowerings
	if len(lowerings) != 1 || lowerings[0].Target != ruleTarget {
		lowerings = c.l.lowerings(c.Call)
	}
	for _, lowering := range lowerings {
		var f *invocation
		if lowering.Rule == "" {
			f = c.standard(lowering.Template, c.Args...)
		} else if f = rules(lowering.Rule)(c); f == nil {
			continue
		}
		c.l.differs(c.subject(), lowering.Differs)
		return f
	}
	return c.own()
}

func (c *site) subject() string { return "`" + c.Function() + "`" }

// standard applies a template: FILE.NAME[:SIGNATURE] [@ENUM...] ['TEXT'] [OPTION=VALUE...] [-> RESULT].
// FILE is a standard extension, or a whole URN.
func (c *site) standard(template string, args ...plan.Expr) *invocation {
	template, result, declared := strings.Cut(strings.ReplaceAll(template, "{name}", c.Function()), " -> ")
	words := strings.Fields(template)
	dot := strings.LastIndexByte(words[0], '.')
	f := &invocation{
		urn: words[0][:dot], name: words[0][dot+1:], args: c.l.exprs(args, c.scope), result: c.Result, nullable: c.MayBeNull,
	}
	if !strings.Contains(f.urn, ":") {
		f.urn = standardURN + f.urn
		if c.Signature.Function.Kind == function.Scalar && c.Signature.Null != "never" {
			f.nullable = slices.ContainsFunc(args, plan.Expr.Nullable)
		}
	}
	if !strings.Contains(f.name, ":") {
		f.name += ":" + strings.Join(xslices.Map(args, func(e plan.Expr) string { return shortName(e.Type()) }), "_")
	}
	for _, word := range words[1:] {
		switch name, choice, _ := strings.Cut(word, "="); word[0] {
		case '@':
			f.enums = append(f.enums, word[1:])
		case '\'':
			f.args = slices.Insert(f.args, 0, c.l.constant(strings.Trim(word, "'"), types.String, false))
		default:
			f.options = append(f.options, option(name, choice))
			// Consumers check the overflow of decimals in any case.
			if c.l.consumer != nil && (c.Result.Kind != types.KindDecimal || c.Signature.Function.Kind != function.Scalar) {
				c.l.differs(c.subject(), c.l.consumer.Ignores[word])
			}
		}
	}
	if declared {
		widest := types.Decimal(types.MaxPrecision, c.Result.Scale)
		f.result = map[string]*types.Type{
			"int": types.Int, "bigint": types.Long, "double": types.Double, "decimal38": widest, "same": c.Result,
		}[result]
		f.nullable = true
	}
	return f
}

var operatorWords = map[string]string{
	"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder", "&": "bitwise_and", "|": "bitwise_or",
	"^": "bitwise_xor",
	"~": "bitwise_not", "=": "equal", "<=>": "null_safe_equal", "<": "lt", "<=": "lte", ">": "gt", ">=": "gte",
}

// own calls the function of our extension. The prefix keeps a consumer that looks functions up by bare name from
// running its own.
func (c *site) own() *invocation {
	c.l.needOwnExtension("%s of %s", c.subject(), describe(c.Args))
	if function.Lookup(c.Function()) != c.Signature.Function {
		panic(uncovered(c, "the user-defined function %s", c.Name))
	}
	declared := xslices.Map(c.Signature.Params[:min(len(c.Args), len(c.Signature.Params))], func(p function.Param) string {
		if p.Type.Type == nil || p.Type.Type.Kind == types.KindDecimal {
			return "any"
		}
		return shortName(p.Type.Type)
	})
	return &invocation{
		urn: ownURN, name: "spark_" + cmp.Or(operatorWords[c.Function()], c.Function()) + ":" + strings.Join(declared, "_"),
		args: c.l.exprs(c.Args, c.scope), result: c.Result, nullable: c.MayBeNull,
		options: settings(c.Mode, xslices.Map(c.Args, plan.Expr.Type), c.Result),
	}
}

func describe(args []plan.Expr) string {
	return "(" + strings.Join(xslices.Map(args, func(e plan.Expr) string { return e.Type().SQL() }), ", ") + ")"
}

func option(name, choice string) *pb.FunctionOption {
	return &pb.FunctionOption{Name: name, Preference: []string{choice}}
}

// settings returns the options of a function of our extension.
func settings(mode *plan.Mode, args []*types.Type, result *types.Type) []*pb.FunctionOption {
	options := []*pb.FunctionOption{option("errors", strings.ToUpper(string(mode.Errors)))}
	if mode.TimeZone != "" && mode.TimeZone != "UTC" {
		options = append(options, option("time_zone", mode.TimeZone))
	}
	if mode.LegacyTime {
		options = append(options, option("time_parser", "LEGACY"))
	}
	if mode.BinaryStyle != "" {
		options = append(options, option("binary_style", string(mode.BinaryStyle)))
	}
	if mode.LastKeyWins {
		options = append(options, option("duplicate_keys", "LAST_WIN"))
	}
	if mode.CaseSensitive {
		options = append(options, option("case_sensitive", "TRUE"))
	}
	if losesDetail(result) || slices.ContainsFunc(args, losesDetail) {
		options = append(options,
			option("types", fmt.Sprintf("(%s) -> %s", strings.Join(xslices.Map(args, (*types.Type).String), ", "), result)))
	}
	return options
}

func (f *invocation) arguments() []*pb.FunctionArgument {
	arguments := make([]*pb.FunctionArgument, 0, len(f.enums)+len(f.args))
	for _, choice := range f.enums {
		arguments = append(arguments, &pb.FunctionArgument{ArgType: &pb.FunctionArgument_Enum{Enum: choice}})
	}
	for _, e := range f.args {
		arguments = append(arguments, &pb.FunctionArgument{ArgType: &pb.FunctionArgument_Value{Value: e}})
	}
	return arguments
}

func (l *lowering) scalar(f *invocation) *pb.Expression {
	return &pb.Expression{RexType: &pb.Expression_ScalarFunction_{ScalarFunction: &pb.Expression_ScalarFunction{
		FunctionReference: l.declare(f.urn, f.name,
			false), Arguments: f.arguments(), Options: f.options, OutputType: l.dataType(f.result, f.nullable),
	}}}
}

// compare applies a standard comparison to two values that are never null.
func (l *lowering) compare(name string, a, b *pb.Expression) *pb.Expression {
	return l.scalar(&invocation{
		urn: standardURN + "comparison", name: name + ":any_any", args: []*pb.Expression{a, b}, result: types.Boolean,
	})
}

func (l *lowering) needsRetyping(f *invocation, n *plan.Call) bool {
	return f.nullable != n.MayBeNull && l.reads(function.ReadsNullability) || !f.result.Equal(n.Result)
}

// retype gives the result of an invocation Spark's type and nullability.
func (l *lowering) retype(result *pb.Expression, f *invocation, n *plan.Call) *pb.Expression {
	if l.needsRetyping(f, n) {
		return l.convert(result, n.Result, n.MayBeNull)
	}
	return result
}
