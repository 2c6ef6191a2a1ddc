package sqlgen

import (
	"context"
	"fmt"
	"slices"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/kernel"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// limitRecursions notes the recursions of which a relation's first rows need only as many, so that they can stop early
// as in Spark.
// With -1 it takes all rows, however many there are.
func (g *generator) limitRecursions(rel plan.Relation, rows int64) {
	switch n := rel.(type) {
	case *plan.Recursion:
		g.enough[n] = rows
	case *plan.Project:
		g.limitRecursions(n.Input, rows)
	case *plan.SetOperation:
		if n.Kind == plan.SetUnion && n.All {
			for _, input := range n.Inputs {
				g.limitRecursions(input, rows)
			}
		}
	}
}

// recursion gives the working table a column that counts the rounds, and one that counts the rows of the rounds before.
func (g *generator) recursion(n *plan.Recursion, outer *scope) *block {
	name := g.fresh("recursion")
	g.rounds[n.Name] = name
	rows, underLimit := g.enough[n]
	limited, bounded := underLimit && rows >= 0, !underLimit && n.MaxRows >= 0
	before := "(SELECT max(rows_before) + count(*) FROM " + name + ")"
	if limited { // a round that nobody needs must not fail
		g.rounds[n.Name] = fmt.Sprintf("(FROM %s WHERE %s < %d)", name, before, rows)
	}
	selection := func(rel plan.Relation, b *block, counters []string) string {
		return b.render(append(xslices.Map(rel.Output(), func(c *plan.Column) string { return b.columns[c.ID].typed() }),
			counters...), false)
	}
	anchor := g.open(g.relation(n.Anchor, outer, false))
	around := g.round
	g.round = "(SELECT max(level) FROM " + name + ")"
	step := g.nest(g.relation(n.Step, outer, false))
	g.round = around
	level := "(SELECT max(level) + 1 FROM " + name + ")"
	if n.MaxRounds >= 0 {
		// Only a row that the step yields may raise. In WHERE, the engine could make this test ahead of the step's own.
		tooDeep := diag.New(diag.RecursionLevelLimitExceeded, "the recursive query is not done after %d rounds", n.MaxRounds).
			At(n.Origin())
		level = fmt.Sprintf("CASE WHEN %[1]s > %d THEN %s ELSE %[1]s END", level, n.MaxRounds, g.raise(tooDeep, types.Long))
	}
	tooMany := diag.New(diag.RecursionRowLimitExceeded, "the recursive query is not done after %d rows", n.MaxRows).
		WithHint("put a LIMIT on it, or raise spark.sql.cteRecursionRowLimit").At(n.Origin())
	result := "FROM " + name
	if bounded { // the step ends a recursion that would go on, and the result counts the last round
		level = fmt.Sprintf("CASE WHEN %s >= %d THEN %s ELSE %s END", before, n.MaxRows, g.raise(tooMany, types.Long), level)
		result += fmt.Sprintf(" QUALIFY CASE WHEN row_number() OVER () >= %d THEN %s ELSE true END",
			n.MaxRows, g.raise(tooMany, types.Boolean))
	}
	var header []string
	for i := range n.Columns {
		header = append(header, FieldName(i))
	}
	header, first, next := append(header, "level"), []string{"1::BIGINT"}, []string{level}
	if limited || bounded {
		header, first, next = append(header, "rows_before"), append(first, "0::BIGINT"), append(next, before)
	}
	if limited {
		step.where = append(step.where, fmt.Sprintf("%s < %d", before, rows))
	}
	sql := fmt.Sprintf("(WITH RECURSIVE %[1]s(%s) AS (\n(%s)\nUNION ALL\n(%s))\n%s)",
		name, commas(header), selection(n.Anchor, anchor, first), selection(n.Step, step, next), result)
	return g.table(sql, n.Columns, byPosition(), outer)
}

func (g *generator) lastRound(n *plan.LastRound, outer *scope) *block {
	return g.table(g.rounds[n.Name], n.Columns, nil, outer)
}

// reseeded returns the template of a seeded draw in the step of a recursion. As in Spark, each round starts a generator
// of its own, from a seed that is one higher than that of the round before.
func (c *call) reseeded() string {
	original, at := c.Call, c.Signature.ParamIndex("seed")
	callback := &Callback{
		Params: append(slices.Clone(c.Params), types.Long), Result: c.Result, Volatile: true, Origin: c.Origin(),
	}
	callback.Bind = func(ctx context.Context) (*kernel.Vector, error) {
		draw, err := kernel.Bind(ctx, original)
		return kernel.Boxed(func(args []value.Value) (value.Value, error) {
			last := len(args) - 1
			seed, _ := args[at].(int64)
			round, _ := args[last].(int64)
			shifted := slices.Clone(args[:last])
			shifted[at] = seed + round - 1
			return draw(shifted)
		}), err
	}
	c.traits |= subquery
	return c.g.callback(c.label(), "", callback, append(c.all(), c.g.round))
}
