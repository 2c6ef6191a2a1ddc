package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// table returns a block over SQL whose columns, by position, are the given ones and then the keys of its order.
func (g *generator) table(sql string, columns []*plan.Column, order []orderKey, outer *scope) *block {
	b := newBlock("", outer)
	var names []string
	for _, c := range columns {
		names = append(names, g.fresh("c"))
		b.columns[c.ID] = named(names[len(names)-1], c.Type)
	}
	for _, k := range order {
		names = append(names, g.fresh("c"))
		k.fragment = named(names[len(names)-1], k.of)
		b.order = append(b.order, k)
	}
	if b.from = sql + " AS " + g.fresh("t"); len(names) > 0 {
		b.from += "(" + commas(names) + ")"
	}
	return b
}

func byPosition() []orderKey { return []orderKey{{fragment: fragment{of: types.Long}}} }

func (g *generator) values(n *plan.Values, outer *scope) *block {
	if len(n.Rows) == 0 {
		return g.empty(n.Columns, outer)
	}
	if len(n.Rows) == 1 && len(n.Columns) == 0 {
		b := newBlock("", outer)
		b.natural = true
		return b
	}
	rows := make([]string, len(n.Rows))
	constant := true
	for i, row := range n.Rows {
		cells := xslices.Map(row, func(e plan.Expr) string {
			f := g.expr(e, outer.with(nil))
			constant = constant && f.literal != nil
			return f.sql
		})
		rows[i] = commas(append(cells, strconv.Itoa(i)))
	}
	sql := "(VALUES (" + strings.Join(rows, "), (") + "))"
	if !constant && outer != nil {
		sql = "(SELECT " + strings.Join(rows, " UNION ALL SELECT ") + ")" // VALUES cannot be correlated
	}
	b := g.table(sql, n.Columns, []orderKey{{fragment: fragment{of: types.Int}}}, outer)
	b.natural = constant
	return b
}

func (g *generator) empty(columns []*plan.Column, outer *scope) *block {
	nulls := xslices.Map(columns, func(c *plan.Column) string { return literalSQL(nil, c.Type) })
	return g.table("(SELECT "+commas(append(nulls, "true"))+" WHERE false)", columns, nil, outer)
}

func (g *generator) local(n *plan.Local, outer *scope) *block {
	if rows := fewRows(n); rows != nil {
		return g.values(&plan.Values{Meta: n.Meta, Columns: n.Columns, Rows: rows}, outer)
	}
	g.query.Inline = false
	table := Table{Name: g.fresh("local"), Schema: plan.Schema(n.Columns), Streams: n.Streams}
	shared := slices.IndexFunc(g.query.Tables, func(t Table) bool {
		return len(n.Streams) > 0 && len(t.Streams) == len(n.Streams) && &t.Streams[0] == &n.Streams[0] &&
			t.Schema.Equal(table.Schema)
	})
	if shared >= 0 {
		table = g.query.Tables[shared]
	} else {
		g.query.Tables = append(g.query.Tables, table)
	}
	var items []string
	for i := range n.Columns {
		items = append(items, FieldName(i))
	}
	b := g.table("(SELECT "+commas(append(items, "rowid"))+" FROM "+table.Name+")", n.Columns, byPosition(), outer)
	b.natural = true
	return b
}

// fewRows returns as literals the rows that DuckDB parses in less time than it takes to make a table, and nil for any
// others.
func fewRows(n *plan.Local) (rows [][]plan.Expr) {
	const mostBytes, mostCells = 4096, 32
	unfit := func(c *plan.Column) bool { return !c.Type.IsNumeric() && c.Type.Kind != types.KindString }
	if len(n.Streams) != 1 || len(n.Streams[0]) > mostBytes || len(n.Columns) == 0 ||
		slices.ContainsFunc(n.Columns, unfit) {
		return nil
	}
	_, batches, err := arrowtypes.Decode(n.Streams[0])
	if err != nil || len(batches) != 1 || batches[0].NumRows() > int64(mostCells/len(n.Columns)) {
		return nil
	}
	for _, row := range arrowtypes.Rows(batches[0], plan.Schema(n.Columns)) {
		cells := make([]plan.Expr, len(row))
		for i, c := range n.Columns {
			cells[i] = &plan.Literal{Value: row[i], Of: c.Type}
		}
		rows = append(rows, cells)
	}
	return rows
}

func (g *generator) counter(n *plan.Range, outer *scope) *block {
	b := g.table(fmt.Sprintf("range(%d, %d, %d)", n.Start, n.End, n.Step), n.Output(), nil, outer)
	b.order, b.natural = []orderKey{{fragment: b.columns[n.Column.ID], descending: n.Step < 0}}, true
	return b
}

// definition is a shared relation. One that is used twice becomes a common table expression at its first use.
type definition struct {
	body  plan.Relation
	uses  int
	name  string
	order []orderKey

	materialized bool
}

func (g *generator) ref(n *plan.Ref, outer *scope, ordered bool) *block {
	d := g.definitions[n.Definition]
	var b *block
	if d.uses == 1 {
		b = g.relation(d.body, nil, ordered)
		b.outer = outer
	} else {
		if d.name == "" {
			g.sharing++
			g.define(d, ordered)
			g.sharing--
		}
		b = g.table(d.name, d.body.Output(), d.order, outer)
	}
	columns := make(map[plan.ColumnID]fragment, len(n.Columns))
	for i, c := range n.Columns {
		columns[c.ID] = b.columns[n.Sources[i]]
	}
	b.columns = columns
	return b
}

func (g *generator) define(d *definition, ordered bool) {
	b := g.relation(d.body, nil, ordered)
	items := xslices.Map(d.body.Output(), func(c *plan.Column) string { return b.columns[c.ID].sql })
	items = append(items, xslices.Map(b.order, orderKey.text)...)
	for i := range items {
		items[i] += " AS " + g.fresh("c")
	}
	d.name, d.order = g.fresh("shared"), b.order
	keyword := " AS ("
	if d.materialized {
		keyword = " AS MATERIALIZED ("
	}
	g.with = append(g.with, d.name+keyword+b.render(items, false)+")")
}
