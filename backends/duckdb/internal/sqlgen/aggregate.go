package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/fold"
)

const ignoreNulls = " IGNORE NULLS"

// gathering is what each aggregate of the engine in a call's template is given besides its arguments.
type gathering struct {
	distinct, ignoreNulls bool
	filter                string
	order                 []orderKey // what the author wrote
	arrival               []orderKey // the order of the input's rows
	over                  string
}

func (g *generator) aggregate(n *plan.Aggregate, outer *scope) *block {
	ordered := slices.ContainsFunc(n.Measures, func(m *plan.Assignment) bool {
		call, ok := m.Value.(*plan.AggregateCall)
		return ok && call.Call.Signature.Is(function.Ordered)
	})
	b := g.ownColumns(n.Input, outer, ordered)
	if p := pivotOf(n); p != nil && outer == nil {
		return g.pivot(b, n, p)
	}
	return g.grouped(b, n, nil)
}

// grouped aggregates a block. The measures see only the rows that pass a test, unless that is nil.
func (g *generator) grouped(b *block, n *plan.Aggregate, test plan.Expr) *block {
	b = g.open(b, slices.Concat(nodes(n.Keys), nodes(n.Measures))...)
	b, keys := g.groupingKeys(b, n)
	columns := make(map[plan.ColumnID]fragment, len(n.Keys)+len(n.Measures))
	grouped := func(key int) bool {
		return len(n.Sets) == 0 || slices.ContainsFunc(n.Sets, func(set []int) bool { return slices.Contains(set, key) })
	}
	for i, key := range n.Keys {
		if columns[key.Column.ID] = g.withoutNegativeZero(named(keys[i], key.Column.Type)); !grouped(i) {
			columns[key.Column.ID] = g.literal(nil, key.Column.Type)
		}
	}
	for _, m := range n.Measures {
		bits, ok := m.Value.(*plan.Grouping)
		if !ok {
			how := gathering{arrival: b.order}
			if test != nil {
				how.filter = g.evaluate(b, test).sql
			}
			columns[m.Column.ID] = g.aggregateCall(m.Value.(*plan.AggregateCall), b, how)
			continue
		}
		terms := []string{"0"}
		for i, key := range bits.Keys {
			term := strconv.FormatUint(1<<(len(bits.Keys)-1-i), 10)
			if grouped(key) {
				term += " * grouping(" + keys[key] + ")"
			}
			terms = append(terms, term)
		}
		columns[m.Column.ID] = derive(cast(strings.Join(terms, " + "), types.Long), types.Long)
	}
	switch {
	case len(n.Sets) > 0:
		sets := xslices.Map(n.Sets, func(set []int) string {
			return "(" + commas(xslices.Map(set, func(key int) string { return keys[key] })) + ")"
		})
		b.grouping = "GROUP BY GROUPING SETS (" + commas(sets) + ") HAVING count(*) > 0"
	case len(keys) > 0:
		b.grouping = "GROUP BY " + commas(keys)
	case slices.ContainsFunc(n.Measures, func(m *plan.Assignment) bool { return isPython(m.Value) }):
		b.grouping = "HAVING count(*) > 0" // as in Spark
	default:
		b.grouping = "HAVING count(*) >= 0" // one row, even if no aggregate stays in the select list
	}
	b.columns, b.order, b.natural, b.closed = columns, nil, false, true
	return b
}

// groupingKeys gives each key a bare name of its own.
func (g *generator) groupingKeys(b *block, n *plan.Aggregate) (*block, []string) {
	holders := xslices.Map(n.Keys, func(key *plan.Assignment) plan.ColumnID { return g.temporary(key.Column.Type).ID })
	ready, seen := true, map[string]bool{}
	for i, key := range n.Keys {
		f := g.evaluate(b, key.Value)
		for len(n.Sets) > 0 && seen[f.sql] {
			f = derive("("+f.sql+")", f.of, f)
		}
		ready, seen[f.sql], b.columns[holders[i]] = ready && f.bare, true, f
	}
	if !ready {
		b = g.nest(b)
	}
	return b, xslices.Map(holders, func(id plan.ColumnID) string { return b.columns[id].sql })
}

func (g *generator) aggregateCall(n *plan.AggregateCall, b *block, how gathering) fragment {
	how.distinct, how.ignoreNulls, how.order = n.Distinct, n.IgnoreNulls, g.sortKeys(b, n.Order)
	c := g.newCall(n.Call, &b.scope)
	filter := derive(how.filter, types.Boolean)
	if n.Filter != nil {
		filter = g.evaluate(b, n.Filter)
		if how.filter != "" {
			filter.sql = "(" + filter.sql + " AND " + how.filter + ")"
		}
	}
	if c.gathering, how.filter = &how, filter.sql; how.filter != "" {
		for i, arg := range c.operands {
			// DuckDB computes arguments for the rows that the filter drops too. Spark does so only for a constant.
			if !arg.bare && arg.literal == nil && !fold.IsConstant(n.Call.Args[i]) {
				c.operands[i] = derive(fmt.Sprintf("CASE WHEN %s THEN %s END", filter.sql, arg.sql), arg.of, filter, arg)
			}
		}
	}
	return c.lower()
}

// gather writes one aggregate of the engine: what a template spells @name(args) or @name(args WHERE condition).
func (c *call) gather(name, args, condition string) string {
	how := c.gathering
	if how.distinct && !strings.HasPrefix(args, "DISTINCT ") {
		args = "DISTINCT " + args
	}
	if c.Signature.Is(function.Ordered) && c.Signature.Function.Kind == function.Aggregate {
		keys := how.order
		if !how.distinct {
			keys = thenBy(keys, how.arrival)
		}
		if args, _ = strings.CutSuffix(args, ignoreNulls); how.ignoreNulls && how.over != "" {
			args += orderBy(keys) + ignoreNulls
		} else {
			args += orderBy(keys)
		}
	}
	var conditions []string
	for _, test := range []string{how.filter, condition} {
		if test != "" {
			conditions = append(conditions, "("+test+")")
		}
	}
	sql := name + "(" + args + ")"
	if len(conditions) > 0 {
		sql += " FILTER (WHERE " + strings.Join(conditions, " AND ") + ")"
	}
	return sql + how.over
}
