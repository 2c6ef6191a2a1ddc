package sqlgen

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// mostTieBreakers bounds the keys that an earlier order adds to a later one.
const mostTieBreakers = 8

// relation lowers a relation that may read the columns in outer. Unless ordered, nobody looks at its row order.
func (g *generator) relation(rel plan.Relation, outer *scope, ordered bool) *block {
	if outer == nil && g.breaks[rel] {
		return g.apart(rel, ordered)
	}
	switch n := rel.(type) {
	case *plan.Read:
		return g.read(n, outer, ordered)
	case *plan.Values:
		return g.values(n, outer)
	case *plan.Local:
		return g.local(n, outer)
	case *plan.Range:
		return g.counter(n, outer)
	case *plan.Ref:
		return g.ref(n, outer, ordered)
	case *plan.Project:
		return g.project(g.relation(n.Input, outer, ordered || slices.ContainsFunc(n.Items, hasDraw)), n.Items)
	case *plan.Filter:
		return g.filter(g.relation(n.Input, outer, ordered || hasDraw(n.Predicate)), n.Predicate)
	case *plan.Aggregate:
		return g.aggregate(n, outer)
	case *plan.Window:
		return g.window(g.ownColumns(n.Input, outer, ordered || slices.ContainsFunc(n.Items, hasDraw)), n)
	case *plan.Unnest:
		if b := g.streamedPython(n, outer); b != nil {
			return b
		}
		return g.unnest(g.relation(n.Input, outer, ordered), n)
	case *plan.Join:
		return g.join(n, outer)
	case *plan.SetOperation:
		return g.setOperation(n, outer, ordered)
	case *plan.Recursion:
		return g.recursion(n, outer)
	case *plan.LastRound:
		return g.lastRound(n, outer)
	case *plan.Distinct:
		return g.distinct(g.relation(n.Input, outer, len(n.On) > 0), n)
	case *plan.Sort:
		return g.sort(g.relation(n.Input, outer, false), n.Keys)
	case *plan.Limit:
		if n.Count >= 0 && !n.Tail {
			g.limitRecursions(n.Input, n.Count+n.Offset)
		} else if n.Count < 0 && n.Offset == 0 {
			g.limitRecursions(n.Input, -1)
		}
		return g.limit(g.relation(n.Input, outer, true), n)
	case *plan.Sample:
		return g.sample(g.relation(n.Input, outer, true), n)
	}
	panic(uncovered(rel, "the operator %s", rel.NodeKind()))
}

// ownColumns is relation for the input of an aggregate or a window, in which no column may stand for one of the outer
// query: SQL would give the function to that query.
func (g *generator) ownColumns(rel plan.Relation, outer *scope, ordered bool) *block {
	b := g.relation(rel, outer, ordered)
	passesOuter := func(node plan.Node) bool {
		item, ok := node.(*plan.Assignment)
		return ok && slices.ContainsFunc(plan.ColumnsRead(item), func(c *plan.Column) bool {
			_, found := outer.find(c.ID)
			return found
		})
	}
	if outer != nil && contains(rel, passesOuter) {
		return g.nest(b)
	}
	return b
}

func valuesOf(items []*plan.Assignment) []plan.Expr {
	return xslices.Map(items, func(item *plan.Assignment) plan.Expr { return item.Value })
}

func (g *generator) project(b *block, items []*plan.Assignment) *block {
	b, values := g.stage(b, valuesOf(items))
	var computed []plan.Node
	for i, e := range values {
		if !items[i].Passes() {
			computed = append(computed, e)
		}
	}
	if len(computed) > 0 || b.distinct != "" || b.closed && len(items) == 0 {
		b = g.open(b, computed...)
	}
	columns := make(map[plan.ColumnID]fragment, len(items))
	for i, item := range items {
		columns[item.Column.ID] = g.evaluate(b, values[i])
	}
	b.columns = columns
	return b
}

func (g *generator) filter(b *block, predicate plan.Expr) *block {
	if conjuncts := plan.Conjuncts(predicate); len(conjuncts) > 1 && hasDraw(predicate) {
		// A draw is made for the rows that the conjuncts before it keep. Nothing moves below it, so join keys go first.
		isKey := func(e plan.Expr) bool { return isJoinKey(e) && !hasDraw(e) }
		keys := slices.DeleteFunc(slices.Clone(conjuncts), func(e plan.Expr) bool { return !isKey(e) })
		for _, conjunct := range append(keys, slices.DeleteFunc(conjuncts, isKey)...) {
			b = g.filter(b, conjunct)
		}
		return b
	}
	b, staged := g.stage(b, []plan.Expr{predicate})
	b = g.open(b, staged[0])
	guards := slices.Clone(b.where)
	for _, conjunct := range guardedOperands(staged[0], "and") {
		f := g.evaluate(b, conjunct)
		if mayRaise(conjunct) && !isJoinKey(conjunct) {
			f.sql = guarded(f.sql, guards, " AND ", "")
		}
		if b.where = append(b.where, f.sql); isSteady(f) {
			guards = append(guards, f.sql)
		} else {
			b.closed = true // it must not move above a join
		}
	}
	return b
}

func (g *generator) sortKeys(b *block, keys []*plan.SortKey) []orderKey {
	return xslices.Map(keys, func(k *plan.SortKey) orderKey {
		return orderKey{g.sortable(g.evaluate(b, k.Key)), k.Descending, k.NullsFirst}
	})
}

// thenBy returns keys whose ties keep an earlier order, as they do in Spark's stable sort.
func thenBy(keys, earlier []orderKey) []orderKey {
	return slices.Concat(keys, earlier[:min(len(earlier), mostTieBreakers)])
}

func (g *generator) sort(b *block, keys []*plan.SortKey) *block {
	b = g.open(b, nodes(keys)...)
	b.order, b.natural = thenBy(g.sortKeys(b, keys), b.order), false
	if slices.ContainsFunc(b.order, func(k orderKey) bool { return !k.copyable() }) {
		return g.nest(b)
	}
	return b
}

func rowNumber(keys []orderKey) fragment {
	return derive("row_number() OVER ("+orderBy(keys)+")", types.Long)
}

func reversed(keys []orderKey) []orderKey {
	return xslices.Map(keys, func(k orderKey) orderKey { return orderKey{k.fragment, !k.descending, !k.nullsFirst} })
}

func (g *generator) limit(b *block, n *plan.Limit) *block {
	if b.limit != "" {
		b = g.nest(b)
	}
	if n.Tail {
		if len(b.order) == 0 {
			b = g.numbered(b)
		}
		b.order, b.natural = reversed(b.order), false
	}
	b.limit, b.closed = "LIMIT ALL", true
	if n.Count >= 0 {
		b.limit = "LIMIT " + strconv.FormatInt(n.Count, 10)
	}
	if n.Offset > 0 && n.Count < 0 { // in a correlated subquery, DuckDB adds the offset to LIMIT ALL, and overflows
		b.limit = "OFFSET " + strconv.FormatInt(n.Offset, 10)
	} else if n.Offset > 0 {
		b.limit += " OFFSET " + strconv.FormatInt(n.Offset, 10)
	}
	if n.Tail {
		b = g.nest(b)
		b.order = reversed(b.order)
	}
	return b
}

func (g *generator) distinct(b *block, n *plan.Distinct) *block {
	if len(n.On) == 0 {
		b = g.open(b)
		columns := map[plan.ColumnID]fragment{}
		for _, c := range n.Output() {
			columns[c.ID] = g.withoutNegativeZero(b.columns[c.ID])
		}
		b.columns, b.order, b.natural, b.distinct, b.closed = columns, nil, false, "DISTINCT ", true
		return g.nest(b)
	}
	b = g.plain(b, isBare)
	keys := xslices.Map(n.On, func(ref *plan.ColumnRef) string { return g.evaluate(b, ref).sql })
	b.grouping = fmt.Sprintf("QUALIFY row_number() OVER (PARTITION BY %s%s) = 1", commas(keys), orderBy(b.order))
	b.natural, b.closed = false, true
	return b
}

// withoutNegativeZero gives a grouping key the form in which Spark returns it.
func (g *generator) withoutNegativeZero(f fragment) fragment {
	switch {
	case f.of.IsFloating():
		return derive("("+f.sql+" + 0)", f.of, f)
	case f.of.Contains((*types.Type).IsFloating):
		unsigned := &Callback{Params: []*types.Type{f.of}, Result: f.of,
			Bind: fixed(func(args []value.Value) (value.Value, error) {
				return value.WithoutNegativeZero(args[0]), nil
			})}
		return derive(g.callback("unsigned zeros", f.of.String(), unsigned, []string{f.sql}), f.of, f)
	}
	return f
}

func (g *generator) unnest(b *block, n *plan.Unnest) *block {
	b = g.open(b, n.Array)
	b.columns[n.Element.ID] = g.evaluate(b, n.Array)
	return g.spread(b, n.Element, n.Position, n.Outer)
}

// spread replaces the array that the block holds as the column element by its elements, one a row.
func (g *generator) spread(b *block, element, position *plan.Column, outer bool) *block {
	b = g.plain(b, isBare)
	array := b.columns[element.ID]
	elements := array.sql
	if outer {
		elements = fmt.Sprintf("CASE WHEN len(%[1]s) > 0 THEN %[1]s ELSE [NULL] END", array.sql)
	}
	b.columns[element.ID] = derive("unnest("+elements+")", element.Type)
	index := derive("CAST(unnest(range(len("+array.sql+"))) AS INTEGER)", types.Int)
	if position != nil {
		b.columns[position.ID] = index
	}
	if len(b.order) > 0 {
		b.order = append(slices.Clip(b.order), orderKey{fragment: index})
	}
	return g.nest(b)
}

func internal(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.InternalError, format, args...)
}
