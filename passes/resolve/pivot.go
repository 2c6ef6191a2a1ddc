package resolve

import (
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/passes/internal/bind"
)

// maxPivotValues is Spark's limit on the values that a pivot finds by itself.
const maxPivotValues = 10000

type pivotValue struct {
	name    string
	literal *plan.Literal
}

// pivot is an aggregate with one filtered copy of each measure for each value.
func (r *resolver) pivot(input *frame, n *ingress.Pivot, o outside) *frame {
	s := &scope{outside: o, input: input}
	column, measures := r.expr(n.Column, s), make([]plan.Expr, len(n.Measures))
	requireOrderable(column.Type(), "PIVOT")
	if column.Type().HasCollation() { // whose values Spark does not find
		panic(diag.Unsupported("a pivot on a string with a collation").WithHint("pivot on lower(...) COLLATE UTF8_BINARY"))
	}
	// Where every measure is a number or a boolean, Spark leaves a cell without rows null, even a count.
	emptyIsNull := true
	for i, node := range n.Measures {
		if measures[i] = r.expr(node, s); !hasAggregate(measures[i]) {
			panic(diag.New(diag.InvalidQuery, "a measure of a pivot needs an aggregate function").At(node.Info().Origin))
		}
		emptyIsNull = emptyIsNull && (measures[i].Type().IsNumeric() || measures[i].Type().Kind == types.KindBoolean)
	}
	list, g := r.newList(input), r.newGrouping(input)
	for _, node := range n.Keys {
		list.add(node, o)
	}
	if n.ImplicitKeys {
		for _, f := range unused(input.fields, append(slices.Clip(measures), column)) {
			list.pass(f)
		}
	}
	for i := range list.items {
		g.addKey(list.standalone(i), false)
	}
	if r.Open && len(n.Values) == 0 { // the data names the cells
		cells := &plan.Either{}
		for _, measure := range measures {
			cells.Options = append(cells.Options, r.cell(measure, r.Call("isnotnull", column), false))
		}
		list.define(types.RestName, cells)
		return r.grouped(g, list, nil).ungrouped()
	}
	for _, v := range r.pivotValues(input, column, n.Values, o) {
		matches := r.Call("<=>", column, v.literal)
		for i, measure := range measures {
			name := v.name
			if alias, ok := n.Measures[i].(*ingress.Alias); ok && len(measures) > 1 {
				name += "_" + alias.Names[0]
			} else if len(measures) > 1 {
				name += "_" + r.namer.Name(measure)
			}
			list.define(name, r.cell(measure, matches, emptyIsNull))
		}
	}
	return r.grouped(g, list, nil).ungrouped()
}

// unused returns the fields that none of the expressions reads.
func unused(fields []field, exprs []plan.Expr) []field {
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
		return slices.ContainsFunc(exprs, func(e plan.Expr) bool {
			return contains(e, func(ref *plan.ColumnRef) bool { return ref.Column.ID == f.column.ID })
		})
	})
}

func (r *resolver) cell(measure, matches plan.Expr, emptyIsNull bool) plan.Expr {
	cell := plan.Transform(measure, func(node plan.Node) plan.Node {
		call, ok := node.(*plan.AggregateCall)
		if !ok {
			return node
		}
		call = new(*call)
		call.Filter = r.both(call.Filter, matches)
		if !emptyIsNull && call.Call.Signature.Is(function.Picks) {
			call.IgnoreNulls = true
		}
		return call
	})
	if call, ok := cell.(*plan.AggregateCall); !emptyIsNull || ok && call.Call.Signature.Null == "always" {
		return cell
	}
	rows := &plan.AggregateCall{Call: r.Call("count", bind.Literal(types.Int, int64(1))), Filter: matches}
	return r.Call("when", r.Call(">", rows, bind.Literal(types.Long, int64(0))), cell)
}

func (r *resolver) pivotValues(input *frame, column plan.Expr, nodes []ingress.Expr, o outside) (values []pivotValue) {
	name := func(l *plan.Literal) string {
		if l.Value == nil {
			return "null"
		}
		return value.Text(l.Value, l.Of, r.namer.Zone)
	}
	if len(nodes) == 0 {
		for _, v := range r.distinctValues(input, column) {
			literal := bind.Literal(column.Type(), v)
			values = append(values, pivotValue{name(literal), literal})
		}
	}
	listed := map[string]bool{}
	for _, node := range nodes {
		written := r.Fold(r.expr(node, constantScope(o)))
		if written == nil {
			panic(diag.New(diag.NonLiteralPivotValues, "the values of a pivot must be constant").At(node.Info().Origin))
		}
		if !bind.CanCast(written.Of, column.Type().AsNullable(), plan.Legacy) {
			panic(diag.New(diag.PivotValueDataTypeMismatch, "a value of the type %s cannot match a column of the type %s",
				written.Of.SQL(), column.Type().SQL()))
		}
		v := pivotValue{name(written), written}
		if !column.Type().HasUnknown() {
			v.literal = r.Fold(bind.Implicit(written, column.Type(), r.Mode))
		}
		if alias, ok := node.(*ingress.Alias); ok {
			v.name = alias.Names[0]
		}
		key := value.Describe(v.literal.Value, v.literal.Of)
		if listed[key] { // Spark fails, or shifts the cells, depending on the measures
			panic(diag.Unsupported("a pivot that lists the value %s twice", name(written)).At(node.Info().Origin))
		}
		values, listed[key] = append(values, v), true
	}
	return values
}

// distinctValues runs a query for the values of an expression, in order.
func (r *resolver) distinctValues(input *frame, e plan.Expr) []value.Value {
	if r.Data == nil {
		panic(diag.Unsupported("a pivot without values, where no query may run,").WithHint("list the values"))
	}
	key := r.columns.Assign("value", e)
	sorted := &plan.Sort{
		Input: &plan.Aggregate{Input: input.rel, Keys: []*plan.Assignment{key}},
		Keys:  []*plan.SortKey{{Key: key.Column.Ref(), NullsFirst: true}},
	}
	rows := diag.Must(r.Data.Rows(r.plan(leaf(&plan.Limit{Input: sorted, Count: maxPivotValues + 1}, nil))))
	if len(rows) > maxPivotValues {
		panic(diag.New(diag.IncqlLimit, "the pivot column has more than %d values", maxPivotValues).
			WithHint("list the values"))
	}
	return slices.Concat(rows...)
}
