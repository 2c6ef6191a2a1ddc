package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// gathered spells an aggregate or window function. Only our own functions take further options.
func (l *lowering) gathered(n *plan.AggregateCall, s *scope, options ...*pb.FunctionOption) *invocation {
	c := &site{n.Call, l, s}
	if n.IgnoreNulls {
		options = append(options, option("ignore_nulls", "TRUE"))
	}
	if len(options) == 0 {
		return c.spell()
	}
	f := c.own()
	f.options = append(f.options, options...)
	return f
}

func invocationOf(distinct bool) pb.AggregateFunction_AggregationInvocation {
	if distinct {
		return pb.AggregateFunction_AGGREGATION_INVOCATION_DISTINCT
	}
	return pb.AggregateFunction_AGGREGATION_INVOCATION_ALL
}

func (l *lowering) measure(f *invocation, n *plan.AggregateCall, s *scope) *pb.AggregateRel_Measure {
	out := &pb.AggregateRel_Measure{Measure: &pb.AggregateFunction{
		FunctionReference: l.declare(f.urn, f.name, false), Arguments: f.arguments(), Options: f.options,
		OutputType: l.dataType(f.result, f.nullable),
		Phase:      pb.AggregationPhase_AGGREGATION_PHASE_INITIAL_TO_RESULT, Invocation: invocationOf(n.Distinct),
		Sorts: l.sortFields(n.Order, s),
	}}
	if n.Distinct {
		l.need(function.ReadsDistinctMeasures)
		for _, arg := range n.Call.Args {
			l.checkKey("DISTINCT", arg.Type())
		}
	}
	if n.Filter != nil {
		l.need(function.ReadsFilteredMeasures)
		out.Filter = l.expr(n.Filter, s)
	}
	return out
}

// groupings fills in the keys of an aggregate, and returns the field of each. A key that is in no set has none.
func (l *lowering) groupings(n *plan.Aggregate, out *pb.AggregateRel, s *scope) map[plan.ColumnID]int32 {
	sets := n.Sets
	if sets == nil && len(n.Keys) > 0 {
		sets = [][]int{make([]int, len(n.Keys))}
		for i := range n.Keys {
			sets[0][i] = i
		}
	}
	fields := map[plan.ColumnID]int32{}
	for _, set := range sets {
		grouping := &pb.AggregateRel_Grouping{}
		for _, i := range set {
			key := n.Keys[i]
			if _, known := fields[key.Column.ID]; !known {
				l.checkKey("grouping", key.Column.Type)
				fields[key.Column.ID] = int32(len(out.GroupingExpressions))
				out.GroupingExpressions = append(out.GroupingExpressions, l.ofFixedType(l.expr(key.Value, s), key.Value))
			}
			grouping.ExpressionReferences = append(grouping.ExpressionReferences, uint32(fields[key.Column.ID]))
		}
		out.Groupings = append(out.Groupings, grouping)
	}
	return fields
}

// withPlainOperands has a projection below an aggregate compute its keys and the arguments of its measures.
func (l *lowering) withPlainOperands(rel *pb.AggregateRel, input *table) {
	var items []computed
	hold := func(e *pb.Expression) *pb.Expression {
		items = append(items, computed{&plan.Column{}, e})
		return field(input.width + int32(len(items)-1))
	}
	rel.GroupingExpressions = xslices.Map(rel.GroupingExpressions, hold)
	for _, m := range rel.Measures {
		for _, argument := range m.Measure.Arguments {
			argument.ArgType = &pb.FunctionArgument_Value{Value: hold(argument.GetValue())}
		}
	}
	rel.Input = input.extend(items).rel
	if l.reads(function.ReadsInlineKeys) && len(rel.Groupings) > 0 {
		rel.Groupings[0].GroupingExpressions = rel.GroupingExpressions //nolint:staticcheck // it reads no other
	}
}

func (l *lowering) aggregate(n *plan.Aggregate, outer *scope) *table {
	if n.Sets != nil {
		l.need(function.ReadsGroupingSets)
	}
	input := l.relation(n.Input, outer)
	s, rel := input.scope(outer), &pb.AggregateRel{Common: direct(), Input: input.rel}
	out := &table{rel: &pb.Rel{RelType: &pb.Rel_Aggregate{Aggregate: rel}}, fields: l.groupings(n, rel, s)}
	out.width = int32(len(rel.GroupingExpressions))
	add := func(f *invocation, call *plan.AggregateCall) int32 {
		rel.Measures = append(rel.Measures, l.measure(f, call, s))
		out.width++
		return out.width - 1
	}
	var later []computed
	for _, m := range n.Measures {
		if call, ok := m.Value.(*plan.AggregateCall); ok {
			leave := l.enter(call.Call)
			f := l.gathered(call, s)
			if len(f.args) == 1 && f.result.Equal(call.Type()) && len(call.Call.Args) == 1 {
				f.args[0] = l.ofFixedType(f.args[0], call.Call.Args[0])
			}
			out.fields[m.Column.ID] = add(f, call)
			if leave(); l.needsRetyping(f, call.Call) {
				later = append(later, computed{m.Column, l.retype(field(out.width-1), f, call.Call)})
			}
		}
	}
	// For an empty grouping set, Substrait makes a row of no input, and Spark does not.
	hasEmptySet := slices.ContainsFunc(n.Sets, func(set []int) bool { return len(set) == 0 })
	if hasEmptySet || out.width == 0 {
		rows := add(&invocation{
			urn: standardURN + "aggregate_generic", name: "count:any", args: []*pb.Expression{l.integer(1)}, result: types.Long,
		}, &plan.AggregateCall{})
		if hasEmptySet {
			out.filter(l.compare("gt", field(rows), l.constant(int64(0), types.Long, false)))
		}
	}
	if !l.reads(function.ReadsComputedKeys) {
		l.withPlainOperands(rel, input)
	}
	for _, m := range n.Measures {
		if bits, ok := m.Value.(*plan.Grouping); ok {
			later = append(later, computed{m.Column, l.groupingBits(bits, n.Sets, out.width)})
		}
	}
	if len(n.Sets) > 1 {
		out.width++ // the number of the row's set
	}
	for _, key := range n.Keys {
		if _, grouped := out.fields[key.Column.ID]; !grouped {
			later = append(later, computed{key.Column, l.constant(nil, key.Column.Type, true)})
		}
	}
	return out.extend(later)
}

func (l *lowering) integer(n int) *pb.Expression { return l.constant(int64(n), types.Int, false) }

// groupingBits looks the bits up by the number of the row's set, which is in the field setNumber.
func (l *lowering) groupingBits(n *plan.Grouping, sets [][]int, setNumber int32) *pb.Expression {
	bitsOf := func(set []int) *pb.Expression { return l.constant(n.Bits(set), types.Long, false) }
	switch len(sets) {
	case 0:
		return bitsOf(n.Keys)
	case 1:
		return bitsOf(sets[0])
	}
	choice := &pb.Expression_IfThen{Else: bitsOf(sets[len(sets)-1])}
	for i, set := range sets[:len(sets)-1] {
		choice.Ifs = append(choice.Ifs, &pb.Expression_IfThen_IfClause{
			If: l.compare("equal", field(setNumber), l.integer(i)), Then: bitsOf(set),
		})
	}
	return &pb.Expression{RexType: &pb.Expression_IfThen_{IfThen: choice}}
}

func (l *lowering) distinct(n *plan.Distinct, outer *scope) *table {
	columns := n.Output()
	switch {
	case len(columns) == 0:
		return l.limit(&plan.Limit{Input: n.Input, Count: 1}, outer)
	case len(n.On) == 0:
		return l.aggregate(&plan.Aggregate{Input: n.Input, Keys: xslices.Map(columns, (*plan.Column).Pass)}, outer)
	}
	l.need(function.ReadsWindows)
	for _, key := range n.On {
		l.checkKey("dropping duplicates", key.Type())
	}
	out := l.relation(n.Input, outer)
	keys := xslices.Map(n.On, func(ref *plan.ColumnRef) *pb.Expression { return l.expr(ref, out.scope(outer)) })
	number := l.window(&invocation{
		urn: standardURN + "arithmetic", name: "row_number:", result: types.Long, nullable: true,
	}, keys)
	out = out.extend([]computed{{&plan.Column{}, number}})
	return out.filter(l.compare("equal", l.convert(field(out.width-1), types.Long, false),
		l.constant(int64(1), types.Long, false)))
}
