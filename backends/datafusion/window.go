package datafusion

import (
	"math"
	"math/big"
	"slices"

	"github.com/incql/incql/backends/internal/calls"
	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// window leaves the rows sorted by the last window's keys, as Spark does, if they had keys or form one partition.
func (g *generator) window(n *plan.Window, d *domain) *table {
	t := g.relation(n.Input, d)
	s, order := g.on(t), t.order
	for _, item := range n.Items {
		call := item.Value.(*plan.WindowCall)
		partition := s.sortKeys(xslices.Map(call.Partition, func(e plan.Expr) *plan.SortKey {
			return &plan.SortKey{Key: e, NullsFirst: true}
		}))
		keys := s.sortKeys(call.Order)
		m := &measures{g: g, over: s.over(call, keys)}
		m.over.Partition = append(xslices.Map(partition, func(k *plan.SortKey) plan.Expr { return k.Key }),
			t.refs(d.columns())...)
		result := s.gathered(call.Function, m, thenBy(keys, t.order))
		g.windows(t, m)
		column := g.hold(t, result)[0]
		if t.columns[item.Column.ID] = column; len(t.order) > 0 || len(partition) == 0 {
			order = thenBy(slices.Concat(partition, keys), t.order)
		}
	}
	t.order = order
	return t
}

// windows appends window functions to a table. The casts settle types, such as that of a rank, which is unsigned.
func (g *generator) windows(t *table, m *measures) {
	g.extend(t, m.inputs)
	g.extend(t, xslices.Map(m.calls, func(call *plan.Assignment) *plan.Assignment {
		if call.Column.Type.IsNumeric() {
			return &plan.Assignment{Column: call.Column, Value: convert(call.Value, call.Column.Type)}
		}
		return call
	}))
}

// over returns the order and the frame of a window.
func (s scope) over(n *plan.WindowCall, keys []*plan.SortKey) *plan.WindowCall {
	frame := n.Frame
	switch {
	case n.Function.Call.Signature.Is(function.ByPeers):
		return &plan.WindowCall{Order: withPeers(keys)}
	case frame == nil || frame.Start == plan.BoundUnboundedPreceding && frame.End == plan.BoundUnboundedFollowing:
		return &plan.WindowCall{Order: thenBy(keys, s.t.order)}
	case side(frame.Start, frame.StartOffset) > side(frame.End, frame.EndOffset):
		panic(uncovered(n, "a frame that starts after its end"))
	case !frame.Range:
		return &plan.WindowCall{Order: thenBy(keys, s.t.order), Frame: frame}
	case frame.StartOffset == nil && frame.EndOffset == nil:
		return &plan.WindowCall{Order: withPeers(keys), Frame: frame}
	}
	key, of := *keys[0], n.Order[0].Key.Type()
	offset := func(literal *plan.Literal) *plan.Literal {
		if literal == nil {
			return nil
		}
		if day := value.UnitSize(types.Day); of.Kind == types.KindDate &&
			literal.Of.Equal(types.Interval(types.Day, types.Day)) {
			return &plan.Literal{Of: types.Long, Value: literal.Value.(int64) / day}
		}
		countsUnits := literal.Of.IsIntegral() && (of.IsIntegral() || of.Kind == types.KindDate) ||
			literal.Of.IsInterval() && literal.Of.Kind == of.Kind ||
			literal.Of.Kind == types.KindDayTime &&
				(of.Kind == types.KindTimestampNTZ || of.Kind == types.KindTimestamp && n.Function.Call.Mode.TimeZone == "UTC")
		if !countsUnits {
			panic(uncovered(n, "a RANGE frame over %s with an offset of the type %s", of.SQL(), literal.Of.SQL()))
		}
		return &plan.Literal{Of: types.Long, Value: literal.Value}
	}
	whole := &plan.Frame{
		Range: true, Start: frame.Start, StartOffset: offset(frame.StartOffset), End: frame.End,
		EndOffset: offset(frame.EndOffset),
	}
	units := convert(key.Key, types.Long)
	if of.IsIntegral() {
		units = s.g.withinReach(units, of, whole, key.Descending)
	} else if of.Kind == types.KindDate {
		units = s.g.compute("a day's number", types.Long, func(args []value.Value) value.Value { return args[0] },
			plain(key.Key))
	}
	// The consumer makes offsets unsigned, and silently widens the frame if the key is not.
	wide := types.Decimal(20, 0)
	biased := native("add", wide, convert(s.g.hold(s.t, units)[0].Ref(), wide),
		constant(new(big.Int).Lsh(big.NewInt(1), 63), wide))
	key.Key = native("arrow_cast", types.Long, biased, constant("UInt64", types.String))
	return &plan.WindowCall{Order: []*plan.SortKey{&key}, Frame: whole}
}

// withPeers spells binaries in hex digits, which have their order. The engine finds no peers among binaries.
func withPeers(keys []*plan.SortKey) []*plan.SortKey {
	return xslices.Map(keys, func(k *plan.SortKey) *plan.SortKey {
		if k = new(*k); k.Key.Type().Kind == types.KindBinary {
			k.Key = native("encode", types.String, k.Key, constant("hex", types.String))
		}
		return k
	})
}

// side is -1 for a bound before the current row, 1 for one after it, and 0 for the row itself.
func side(kind plan.BoundKind, offset *plan.Literal) int {
	switch {
	case kind == plan.BoundCurrentRow || offset != nil && offset.Value == int64(0):
		return 0
	case kind == plan.BoundPreceding || kind == plan.BoundUnboundedPreceding:
		return -1
	}
	return 1
}

// withinReach makes a key raise where a bound of its frame lies outside the key's type.
func (g *generator) withinReach(key plan.Expr, of *types.Type, frame *plan.Frame, descending bool) plan.Expr {
	most := int64(math.MaxInt64) >> (64 - value.Bits(of))
	overflow := g.invoke(&callback{label: "a frame's bound", volatile: true, result: types.Long,
		apply: applying(func(args []value.Value) (value.Value, error) {
			return nil, diag.New(diag.ArithmeticOverflow, "a bound of the frame of the key %d does not fit in %s",
				args[0], of.SQL())
		})}, plain(key))
	var branches []plan.Expr
	check := func(kind plan.BoundKind, offset *plan.Literal) {
		switch {
		case offset == nil:
		case (kind == plan.BoundPreceding) != descending:
			branches = append(branches, test("lt", key, constant(-most-1+offset.Value.(int64), types.Long)), overflow)
		default:
			branches = append(branches, test("gt", key, constant(most-offset.Value.(int64), types.Long)), overflow)
		}
	}
	check(frame.Start, frame.StartOffset)
	check(frame.End, frame.EndOffset)
	return when(append(branches, key)...)
}

// positional adds a window function whose arguments after the first must stay literals.
func (c *site) positional(name string, result *types.Type, args ...plan.Expr) plan.Expr {
	return c.measures.addCall(&plan.AggregateCall{Call: native(name, result, args...)})
}

func ranking(c *site) plan.Expr {
	return c.positional(c.Function(), c.Result, values(c.operands())...)
}

// offsetRow tells a missing row from a null by looking up a mark too, since the engine takes only a constant default.
func offsetRow(c *site) plan.Expr {
	offset, ok := calls.Constant[int64](c.Args[1])
	switch {
	case !ok || c.ignoreNulls:
		return nil
	case offset == 0:
		return c.expr(c.Args[0])
	}
	at := func(e plan.Expr) plan.Expr {
		return c.positional(c.Function(), e.Type(), c.measures.input(e), integer(int(offset)))
	}
	return when(test("is_null", at(integer(1))), c.lazily().expr(c.Args[2]), at(c.expr(c.Args[0])))
}

func edgeOfFrame(c *site) plan.Expr {
	if over := c.measures.over; over == nil || c.ignoreNulls || c.filter != nil || over.Frame != nil && over.Frame.Range {
		return nil
	}
	return c.measures.add(c.Function()+"_value", storage(c.Result), c.expr(c.Args[0]))
}
