package sqlgen

import (
	"fmt"
	"slices"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/kernel"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// A pivot is an aggregate with a filtered copy of each measure for each value, which would cost rows times values.
// So it is grouped by the value's number too, and each group's cells are then spread over an array.

// fewestCells is how many cells a measure needs for that to pay.
const fewestCells = 8

type pivot struct {
	column   plan.Expr
	values   map[string]int // the number of each, by its vector.Column.AppendKey
	measures []*plan.AggregateCall
	cells    []cell // one for each measure of the aggregate
}

type cell struct {
	measure, value int
	empty          value.Value // of a group that has no such row
}

// pivotOf returns nil unless all measures of an aggregate are cells of one pivot.
func pivotOf(n *plan.Aggregate) *pivot {
	if len(n.Measures) < fewestCells || len(n.Sets) > 0 {
		return nil
	}
	p, measures, column := &pivot{values: map[string]int{}}, map[string]int{}, ""
	for _, m := range n.Measures {
		call, isCall := m.Value.(*plan.AggregateCall)
		if !isCall || call.Filter == nil || isPython(call) || hasDraw(call) || hasSubquery(call) {
			return nil
		}
		measure, tested, v := withoutMatch(call)
		empty, isKnown := valueOfNoRows(call)
		if measure == nil || !isKnown {
			return nil
		}
		if p.column == nil {
			p.column, column = tested, plan.Format(tested)
		} else if plan.Format(tested) != column {
			return nil
		}
		constant := vector.Constant(v, tested.Type())
		c := cell{numberOf(measures, plan.Format(measure)), numberOf(p.values, string(constant.AppendKey(nil, 0))), empty}
		if p.cells = append(p.cells, c); c.measure == len(p.measures) {
			p.measures = append(p.measures, measure)
		}
	}
	if len(p.cells) < fewestCells*len(p.measures) {
		return nil
	}
	return p
}

func numberOf(numbers map[string]int, key string) int {
	if _, known := numbers[key]; !known {
		numbers[key] = len(numbers)
	}
	return numbers[key]
}

// withoutMatch takes the last condition, which must be `tested <=> v`, off a measure's filter.
func withoutMatch(call *plan.AggregateCall) (measure *plan.AggregateCall, tested plan.Expr, v value.Value) {
	measure = new(*call)
	measure.Filter = nil
	match, _ := call.Filter.(*plan.Call)
	if match != nil && match.Function() == "and" && len(match.Args) == 2 {
		measure.Filter = match.Args[0]
		match, _ = match.Args[1].(*plan.Call)
	}
	if match == nil || match.Function() != "<=>" {
		return nil, nil, nil
	}
	tested = match.Args[0]
	literal, isLiteral := match.Args[1].(*plan.Literal)
	isGuarded := measure.Filter != nil && plan.MayFail(tested)
	if !isLiteral || isGuarded || literal.Value != nil && TypeName(literal.Of) != TypeName(tested.Type()) {
		return nil, nil, nil
	}
	return measure, tested, literal.Value
}

func valueOfNoRows(call *plan.AggregateCall) (v value.Value, isKnown bool) {
	switch t := call.Type(); {
	case call.Call.Signature.Null == "always":
		return nil, true
	case call.Nullable():
		return nil, false
	case t.IsIntegral():
		return int64(0), true
	}
	return []value.Value{}, call.Type().Kind == types.KindArray
}

func (g *generator) pivot(b *block, n *plan.Aggregate, p *pivot) *block {
	b = g.open(b, p.column)
	number, isListed := g.temporary(types.Int), g.temporary(types.Boolean)
	tested := g.evaluate(b, p.column)
	lookUp := &Callback{Params: []*types.Type{tested.of}, Result: types.Int, Bind: fixedVector(kernel.Numbering(p.values))}
	b.columns[number.ID] = derive(g.callback("pivot value", "", lookUp, []string{tested.sql}), types.Int, tested)
	b = g.nest(b)
	b.columns[isListed.ID] = derive("("+b.columns[number.ID].sql+" IS NOT NULL)", types.Boolean)

	byValue := &plan.Aggregate{Keys: append(slices.Clip(n.Keys), number.Pass())}
	for _, measure := range p.measures {
		byValue.Measures = append(byValue.Measures, &plan.Assignment{Column: g.temporary(measure.Type()), Value: measure})
	}
	b = g.nest(g.grouped(b, byValue, isListed.Ref()))

	// The second aggregate has no measures of the plan's, so the arrays are added to it here.
	below := b.columns
	b = g.grouped(b, &plan.Aggregate{Keys: xslices.Map(n.Keys, func(key *plan.Assignment) *plan.Assignment {
		return key.Column.Pass()
	})}, nil)
	arrays := xslices.Map(byValue.Measures, func(m *plan.Assignment) *plan.Column {
		t := m.Column.Type
		array := g.temporary(types.Array(t, true))
		spread := &Callback{
			Params: []*types.Type{types.Array(structOf(types.Int, t), false)}, Result: array.Type,
			Bind: fixedVector(kernel.Spreading(len(p.values))),
		}
		cells := "list(" + packStruct([]string{below[number.ID].sql, below[m.Column.ID].sql}) + ")"
		b.columns[array.ID] = derive(g.callback("pivot cells", "", spread, []string{cells}), array.Type)
		return array
	})
	b = g.nest(b)
	for i, c := range p.cells {
		column := n.Measures[i].Column
		sql := fmt.Sprintf("%s[%d]", b.columns[arrays[c.measure].ID].sql, c.value+1)
		if c.empty != nil {
			sql = "coalesce(" + sql + ", " + literalSQL(c.empty, column.Type) + ")"
		}
		b.columns[column.ID] = derive(sql, column.Type)
	}
	for _, array := range arrays {
		delete(b.columns, array.ID)
	}
	return b
}
