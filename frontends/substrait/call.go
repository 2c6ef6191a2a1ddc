package substrait

import (
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

// invocation is the message of a scalar, aggregate or window function.
type invocation interface {
	proto.Message
	GetFunctionReference() uint32
	GetArguments() []*pb.FunctionArgument
	GetOptions() []*pb.FunctionOption
	GetOutputType() *pb.Type
}

// folding is the message of an aggregate or window function.
type folding interface {
	invocation
	GetPhase() pb.AggregationPhase
	GetInvocation() pb.AggregateFunction_AggregationInvocation
}

// site is a call that is being decoded. What a function's rule does not take of its options and words is refused.
type site struct {
	*decoder
	message  invocation
	function declaration
	meta     ingress.Meta
	args     []ingress.Expr
	words    []string            // the enum arguments, in upper case
	options  map[string][]string // by their names in lower case
	// declared has the settings and the result type, and no input.
	declared ingress.Declared
	// fold makes an aggregate or window function of a call. It is nil for a scalar function.
	fold func(*ingress.Call, *function.Function) ingress.Expr
}

func (d *decoder) call(
	message invocation, s *scope, fold func(*ingress.Call, *function.Function) ingress.Expr,
) ingress.Expr {
	declared, ok := d.functions[message.GetFunctionReference()]
	if !ok {
		panic(d.invalid(message, "no function has the anchor %d", message.GetFunctionReference()))
	}
	c := &site{
		decoder: d, message: message, function: declared, meta: d.meta(message), options: map[string][]string{}, fold: fold,
	}
	c.declared = ingress.Declared{Meta: c.meta, Name: declared.name}
	c.readArguments(s)
	if t := message.GetOutputType(); t != nil {
		c.declared.Result = d.dataType(message, t)
	}
	var e ingress.Expr
	if declared.extension == ownURN {
		e = c.own()
	} else {
		e = c.standard()
	}
	for _, option := range message.GetOptions() {
		if _, isLeft := c.options[strings.ToLower(option.Name)]; isLeft {
			panic(c.refuse("the option " + option.Name))
		}
	}
	if len(c.words) > 0 {
		panic(c.refuse("the argument " + c.words[0]))
	}
	return e
}

func (c *site) readArguments(s *scope) {
	for _, arg := range c.message.GetArguments() {
		switch k := arg.ArgType.(type) {
		case *pb.FunctionArgument_Enum:
			c.words = append(c.words, strings.ToUpper(k.Enum))
		case *pb.FunctionArgument_Type:
			panic(c.refuse("a type as an argument"))
		default:
			c.args = append(c.args, c.expr(arg, arg.GetValue(), s))
		}
	}
	for _, option := range c.message.GetOptions() {
		name := strings.ToLower(option.Name)
		if c.options[name] != nil || len(option.Preference) == 0 {
			panic(c.invalid(option, "the option %s is repeated, or has no value", option.Name))
		}
		c.options[name] = option.Preference
	}
}

func (c *site) refuse(what string) *diag.Diagnostic {
	return c.unsupported(c.message, "%s with %s", c.function.name, what)
}

// option takes the first of the plan's preferences that is supported. It returns "" if the plan has none.
func (c *site) option(name string, supported ...string) string {
	preferences, isSet := c.options[name]
	if !isSet {
		return ""
	}
	delete(c.options, name)
	for _, preference := range preferences {
		if i := slices.IndexFunc(supported, func(s string) bool { return strings.EqualFold(s, preference) }); i >= 0 {
			return supported[i]
		}
	}
	panic(c.refuse(name + " = " + strings.Join(preferences, " or ")))
}

// builtin calls one of Spark's functions, which must be of the kind that the plan's message is for.
func (c *site) builtin(name string, args ...ingress.Expr) ingress.Expr {
	f, call := function.Lookup(name), ingress.Builtin(c.meta.Origin, name, args...)
	switch {
	case f.Kind == function.Scalar && c.fold == nil:
		return call
	case (f.Kind == function.Aggregate || f.Kind == function.Window) && c.fold != nil && !f.Is(function.Grouping):
		return c.fold(call, f)
	}
	panic(c.invalid(c.message, "%s is another kind of function", c.function.name))
}

// under evaluates a step of the call under its settings, on operands of some classes.
func (c *site) under(e ingress.Expr, operands ...ingress.OperandKind) *ingress.Declared {
	step := c.declared
	step.Input, step.Operands, step.Result = e, operands, nil
	if step.Errors == "" {
		step.Errors = ingress.CastANSI
	}
	return &step
}

// result is under for the last step, which gives the call's value.
func (c *site) result(e ingress.Expr, operands ...ingress.OperandKind) ingress.Expr {
	last := c.under(e, operands...)
	last.Result = c.declared.Result
	return last
}

func (d *decoder) scalar(f *pb.Expression_ScalarFunction, s *scope) ingress.Expr {
	return d.call(f, s, nil)
}

// isDistinct also refuses the phases of a distributed plan. Many producers leave the phase out.
func (d *decoder) isDistinct(f folding) bool {
	if phase := f.GetPhase(); phase != pb.AggregationPhase_AGGREGATION_PHASE_UNSPECIFIED &&
		phase != pb.AggregationPhase_AGGREGATION_PHASE_INITIAL_TO_RESULT {
		panic(d.unsupported(f, "%s", phase))
	}
	return f.GetInvocation() == pb.AggregateFunction_AGGREGATION_INVOCATION_DISTINCT
}

func (d *decoder) measure(m *pb.AggregateRel_Measure, s *scope) ingress.Expr {
	if m.Measure == nil {
		panic(d.invalid(m, "a measure has no function"))
	}
	distinct, order := d.isDistinct(m.Measure), d.sortKeys(m.Measure.Sorts, s)
	var filter ingress.Expr
	if m.Filter != nil {
		filter = d.expr(m, m.Filter, s)
	}
	return d.call(m.Measure, s, func(call *ingress.Call, f *function.Function) ingress.Expr {
		if order != nil && !f.Is(function.WithinGroup) {
			panic(d.unsupported(m, "%s over sorted rows", f.Name))
		}
		call.Distinct, call.WithinGroup, call.Filter = distinct, order, filter
		return call
	})
}

type windowFunction interface {
	folding
	GetBoundsType() pb.Expression_WindowFunction_BoundsType
	GetLowerBound() *pb.Expression_WindowFunction_Bound
	GetUpperBound() *pb.Expression_WindowFunction_Bound
}

func (d *decoder) window(w windowFunction, partition []*pb.Expression, sorts []*pb.SortField, s *scope) ingress.Expr {
	meta, distinct := d.meta(w), d.isDistinct(w)
	spec := ingress.WindowSpec{
		Meta: meta, Partition: d.exprs(partition, s), Order: d.sortKeys(sorts, s), Frame: d.frame(w),
	}
	return d.call(w, s, func(call *ingress.Call, f *function.Function) ingress.Expr {
		spec := spec
		if f.Kind == function.Window && f.Is(function.Ordered) { // no frame changes a rank or an offset
			spec.Frame = nil
		}
		if spec.Order == nil && (f.Kind == function.Window || spec.Frame.Range) { // all rows are peers
			spec.Order = []*ingress.SortKey{{Meta: meta, Key: constant(meta, types.Int, int64(0))}}
		}
		call.Distinct = distinct
		return &ingress.Over{Meta: meta, Function: call, Window: &spec}
	})
}

func (d *decoder) frame(w windowFunction) *ingress.Frame {
	frame := &ingress.Frame{Meta: d.meta(w)}
	frame.Start, frame.StartOffset = d.bound(w.GetLowerBound(), ingress.BoundUnboundedPreceding)
	frame.End, frame.EndOffset = d.bound(w.GetUpperBound(), ingress.BoundUnboundedFollowing)
	isWhole := frame.Start == ingress.BoundUnboundedPreceding && frame.End == ingress.BoundUnboundedFollowing
	if !isWhole && w.GetBoundsType() == pb.Expression_WindowFunction_BOUNDS_TYPE_UNSPECIFIED {
		panic(d.unsupported(w, "a window with bounds and no bounds_type"))
	}
	frame.Range = !isWhole && w.GetBoundsType() == pb.Expression_WindowFunction_BOUNDS_TYPE_RANGE
	return frame
}

func (d *decoder) bound(
	b *pb.Expression_WindowFunction_Bound, unbounded ingress.BoundKind,
) (ingress.BoundKind, ingress.Expr) {
	before, after := b.GetPreceding().GetOffset(), b.GetFollowing().GetOffset()
	switch {
	case b.GetKind() == nil || b.GetUnbounded() != nil:
		return unbounded, nil
	case before < 0 || after < 0:
		panic(d.invalid(b, "the offset of a bound is negative"))
	}
	return ingress.BoundAt(d.meta(b), after-before)
}
