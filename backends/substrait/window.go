package substrait

import (
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// windows casts the results in a projection of its own, since consumers look for a window function only at the top.
func (l *lowering) windows(n *plan.Window, outer *scope) *table {
	t := l.relation(n.Input, outer)
	var calls, casts []computed
	for i, item := range n.Items {
		value := l.expr(item.Value, t.scope(outer))
		if cast := value.GetCast(); cast != nil && l.consumer != nil {
			casts = append(casts, computed{item.Column, value})
			value, cast.Input = cast.Input, field(t.width+int32(i))
		}
		calls = append(calls, computed{item.Column, value})
	}
	return t.extend(calls).extend(casts)
}

// window applies a function to whole partitions.
func (l *lowering) window(f *invocation, partition []*pb.Expression) *pb.Expression {
	return &pb.Expression{RexType: &pb.Expression_WindowFunction_{WindowFunction: &pb.Expression_WindowFunction{
		FunctionReference: l.declare(f.urn, f.name,
			false), Arguments: f.arguments(), Options: f.options, OutputType: l.dataType(f.result, f.nullable),
		Phase: pb.AggregationPhase_AGGREGATION_PHASE_INITIAL_TO_RESULT, Invocation: invocationOf(false),
		Partitions: partition,
		BoundsType: pb.Expression_WindowFunction_BOUNDS_TYPE_ROWS,
		LowerBound: bound(plan.BoundUnboundedPreceding, nil), UpperBound: bound(plan.BoundUnboundedFollowing, nil),
	}}}
}

func (l *lowering) windowCall(n *plan.WindowCall, s *scope) *pb.Expression {
	if n.Function.Filter != nil || len(n.Function.Order) > 0 {
		panic(uncovered(n, "FILTER or WITHIN GROUP in a window function"))
	}
	l.need(function.ReadsWindows)
	for _, key := range n.Partition {
		l.checkKey("partitioning", key.Type())
	}
	frame := n.Frame
	var options []*pb.FunctionOption
	if frame != nil && (!isWhole(frame.StartOffset) || !isWhole(frame.EndOffset)) {
		options = append(options,
			option("range", boundText(frame.Start, frame.StartOffset)+" AND "+boundText(frame.End, frame.EndOffset)))
		frame = nil
	}
	if frame != nil && frame.Range && (frame.StartOffset != nil || frame.EndOffset != nil) {
		l.need(function.ReadsRangeOffsets)
	}
	f := l.gathered(n.Function, s, options...)
	out := l.window(f, l.exprs(n.Partition, s))
	call := out.GetWindowFunction()
	call.Sorts, call.Invocation = l.sortFields(n.Order, s), invocationOf(n.Function.Distinct)
	if frame != nil {
		call.LowerBound, call.UpperBound = bound(frame.Start, frame.StartOffset), bound(frame.End, frame.EndOffset)
		if frame.Range && len(n.Order) > 0 {
			call.BoundsType = pb.Expression_WindowFunction_BOUNDS_TYPE_RANGE
		}
	}
	return l.retype(out, f, n.Function.Call)
}

func isWhole(offset *plan.Literal) bool { return offset == nil || offset.Of.IsIntegral() }

func boundText(kind plan.BoundKind, offset *plan.Literal) string {
	words := strings.ToUpper(strings.ReplaceAll(string(kind), "_", " "))
	if offset == nil {
		return words
	}
	text := value.Text(offset.Value, offset.Of, nil)
	if offset.Of.Kind == types.KindCalendarInterval {
		text = "INTERVAL '" + text + "'"
	}
	return text + " " + words
}

func bound(kind plan.BoundKind, offset *plan.Literal) *pb.Expression_WindowFunction_Bound {
	var rows int64
	if offset != nil {
		rows, _ = offset.Value.(int64)
	}
	out := &pb.Expression_WindowFunction_Bound{}
	switch {
	case kind == plan.BoundUnboundedPreceding || kind == plan.BoundUnboundedFollowing:
		out.Kind = &pb.Expression_WindowFunction_Bound_Unbounded_{Unbounded: &pb.Expression_WindowFunction_Bound_Unbounded{}}
	case rows == 0: // Substrait's offsets are positive
		out.Kind = &pb.Expression_WindowFunction_Bound_CurrentRow_{
			CurrentRow: &pb.Expression_WindowFunction_Bound_CurrentRow{},
		}
	case kind == plan.BoundPreceding:
		out.Kind = &pb.Expression_WindowFunction_Bound_Preceding_{
			Preceding: &pb.Expression_WindowFunction_Bound_Preceding{Offset: rows},
		}
	default:
		out.Kind = &pb.Expression_WindowFunction_Bound_Following_{
			Following: &pb.Expression_WindowFunction_Bound_Following{Offset: rows},
		}
	}
	return out
}
