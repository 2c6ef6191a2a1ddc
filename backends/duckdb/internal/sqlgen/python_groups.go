package sqlgen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/kernel"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// The plan gives a Python function each group, or each partition, as an array, and unnests the array that it returns.
// The engine would hold all of those arrays at once. So the rows are sorted by a query of their own, stream through
// the function, and come back as a scan.

// Grouped is a Python function over the rows of a query, in the layout that python.Call.OverGroups takes and gives.
type Grouped struct {
	Rows *Query
	// Unsorted is Rows without the sort, where running both would call no client's function twice.
	Unsorted *Query
	Call     *Callback
	Keys     int
}

// groups is the input of such a function.
type groups struct {
	sides      []*plan.Aggregate
	partitions *plan.Range     // all that there are, where some may have no rows
	projects   []*plan.Project // over the keys, from the lowest
}

// groupsOf returns nil for an input that does anything else with the groups, such as sorting them.
func groupsOf(rel plan.Relation) *groups {
	switch n := rel.(type) {
	case *plan.Aggregate:
		if len(n.Measures) == 1 && len(n.Sets) == 0 {
			return &groups{sides: []*plan.Aggregate{n}}
		}
	case *plan.Project:
		if below := groupsOf(n.Input); below != nil && !slices.ContainsFunc(n.Items, hasDraw) {
			below.projects = append(below.projects, n)
			return below
		}
	case *plan.Join:
		left, right := groupsOf(n.Left), groupsOf(n.Right)
		partitions, isRange := n.Left.(*plan.Range)
		switch {
		case right == nil || right.projects != nil:
		case isRange:
			return &groups{sides: right.sides, partitions: partitions}
		case left != nil && left.projects == nil:
			return &groups{sides: slices.Concat(left.sides, right.sides)}
		}
	}
	return nil
}

// streamedPython returns nil unless it can lower an Unnest in this way.
func (g *generator) streamedPython(n *plan.Unnest, outer *scope) *block {
	call, isCall := n.Array.(*plan.Call)
	if !isCall || call.Signature.Function.Python == nil || !call.Signature.Function.Python.TakesGroups() {
		return nil
	}
	input := groupsOf(n.Input)
	if input == nil || n.Outer || outer != nil || len(g.rounds) > 0 {
		return nil
	}
	keys := xslices.Map(input.sides[0].Keys, func(key *plan.Assignment) *plan.Column {
		return g.temporary(key.Column.Type)
	})
	position := n.Position
	if position == nil {
		position = g.temporary(types.Int)
	}
	columns := append(slices.Clip(keys), n.Element, position)
	rows := func(sorted bool) *Query {
		return diag.Must(lowerRoot(g.plan, n, choices{mayBet: true}, func(g *generator) (*block, []*plan.Column) {
			return g.rowsOfGroups(input, call, sorted)
		}))
	}
	grouped := &Grouped{Rows: rows(len(keys) > 0), Call: pythonCallback(call), Keys: len(keys)}
	if len(keys) > 0 && input.partitions == nil && grouped.Rows.FirstPython() == nil {
		grouped.Unsorted = rows(false)
	}
	g.query.Inline = false
	g.query.Scans = append(g.query.Scans, Scan{Schema: plan.Schema(columns), Grouped: grouped})
	b := g.table(fmt.Sprintf("%s(%s, %d /* python */)", ScanFunction, runMark, len(g.query.Scans)-1), columns, nil, nil)
	b.natural = true
	own := g.groupColumns(b, input, keys)
	own[n.Element.ID], own[position.ID] = b.columns[n.Element.ID], b.columns[position.ID]
	b.columns = own
	return b
}

// groupColumns returns the output of the groups, for a block with their keys. The arrays are null.
func (g *generator) groupColumns(b *block, input *groups, keys []*plan.Column) map[plan.ColumnID]fragment {
	columns := map[plan.ColumnID]fragment{}
	for _, side := range input.sides {
		for i, key := range side.Keys {
			columns[key.Column.ID] = b.columns[keys[i].ID]
		}
		rows := side.Measures[0].Column
		columns[rows.ID] = g.literal(nil, rows.Type)
	}
	if input.partitions != nil {
		key := b.columns[keys[0].ID]
		columns[input.partitions.Column.ID] = derive(cast(key.sql, types.Long), types.Long, key)
	}
	for _, project := range input.projects {
		below := &scope{columns: columns}
		columns = map[plan.ColumnID]fragment{}
		for _, item := range project.Items {
			columns[item.Column.ID] = g.expr(item.Value, below)
		}
	}
	return columns
}

// rowsOfGroups returns the keys, a struct for each side, which is null in the rows of any other, and the partition.
func (g *generator) rowsOfGroups(input *groups, call *plan.Call, sorted bool) (*block, []*plan.Column) {
	keys := xslices.Map(input.sides[0].Keys, func(key *plan.Assignment) *plan.Column {
		return g.temporary(key.Column.Type)
	})
	rows := xslices.Map(input.sides, func(side *plan.Aggregate) *plan.Column {
		return g.temporary(side.Measures[0].Column.Type.Element)
	})
	columns := slices.Concat(keys, rows)
	var branches []*block
	for i, side := range input.sides {
		branches = append(branches, g.rowsOfSide(side, keys, rows, i, sorted || len(rows) > 1))
	}
	if input.partitions != nil {
		b := g.counter(input.partitions, nil)
		b.columns[keys[0].ID] = derive(cast(b.order[0].sql, keys[0].Type), keys[0].Type)
		b.columns[rows[0].ID] = g.literal(nil, rows[0].Type)
		branches = append(branches, b)
	}
	b := branches[0]
	if len(branches) > 1 {
		selections := xslices.Map(branches, func(b *block) string {
			items := xslices.Map(columns, func(c *plan.Column) string { return b.columns[c.ID].typed() })
			return "(" + b.render(append(items, b.order[0].sql), false) + ")"
		})
		b = g.table("("+strings.Join(selections, "\nUNION ALL\n")+")", columns, byPosition(), nil)
	}
	if sorted {
		group := b.columns[keys[0].ID]
		if input.partitions == nil {
			group = g.groupNumber(xslices.Map(keys, func(key *plan.Column) fragment { return b.columns[key.ID] }))
		}
		b.order, b.natural = slices.Concat([]orderKey{{fragment: group}}, b.order), false
	}
	partition := g.temporary(types.Int)
	b.columns[partition.ID] = g.literal(nil, types.Int)
	if call.Signature.Function.Python.Partition == function.PartitionArgument {
		b.columns[partition.ID] = g.expr(call.Args[len(call.Args)-1], &scope{columns: g.groupColumns(b, input, keys)})
	}
	return b, append(columns, partition)
}

// groupNumber returns an integer for each group, which DuckDB sorts by far sooner than by a string or by several keys.
func (g *generator) groupNumber(keys []fragment) fragment {
	numbering := &Callback{
		Params: xslices.Map(keys, func(key fragment) *types.Type { return key.of }), Result: types.Int,
		Bind: func(context.Context) (*kernel.Vector, error) { return kernel.FirstSeen(), nil },
	}
	return derive(g.callback("group number", "", numbering, xslices.Map(keys, fragment.text)), types.Int, keys...)
}

// rowsOfSide returns an open block. If numbered, its one key is the number of the row.
func (g *generator) rowsOfSide(side *plan.Aggregate, keys, rows []*plan.Column, own int, numbered bool) *block {
	b := g.relation(side.Input, nil, true)
	if numbered {
		b = g.numbered(b)
	}
	row := side.Measures[0].Value.(*plan.AggregateCall).Call.Args[0]
	b = g.open(b, append(nodes(side.Keys), row)...)
	for i, key := range side.Keys {
		b.columns[keys[i].ID] = g.withoutNegativeZero(g.evaluate(b, key.Value))
	}
	for i, column := range rows {
		if b.columns[column.ID] = g.literal(nil, column.Type); i == own {
			b.columns[column.ID] = g.evaluate(b, row)
		}
	}
	return g.nest(b)
}
