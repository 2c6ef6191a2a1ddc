package spark

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/plan"
)

func (g *generator) recursion(n *plan.Recursion) *block {
	if g.unbounded[n] {
		g.limitRecursion(n, "-1")
	} else {
		g.limitRecursion(n, strconv.FormatInt(n.MaxRows, 10))
	}
	return within(g, func() *block {
		return g.nested(fmt.Sprintf(
			"WITH RECURSIVE recursion%[1]d(%s) MAX RECURSION LEVEL %d AS (\n(%s)\nUNION ALL\n(%s))\nSELECT * FROM recursion%[1]d",
			n.Name, commas(xslices.Map(n.Columns, name)), min(uint64(n.MaxRounds), math.MaxInt32), g.exactly(n.Anchor).
				sql(), g.exactly(n.Step).sql()), 0)
	})
}

// limitRecursion notes the most rows of a recursive query, if any, which Spark takes from its session.
func (g *generator) limitRecursion(n plan.Node, rows string) {
	if rows != "" && g.recursionRows != "" && g.recursionRows != rows {
		panic(uncovered(n, "recursive queries with two limits on their rows"))
	}
	g.recursionRows = cmp.Or(rows, g.recursionRows)
}

// liftRowLimits marks the recursions below a LIMIT ALL. Spark does not see them through the SELECTs of our SQL.
func (g *generator) liftRowLimits(rel plan.Relation) {
	switch n := rel.(type) {
	case *plan.Recursion:
		g.unbounded[n] = true
	case *plan.Project:
		g.liftRowLimits(n.Input)
	case *plan.Ref:
		g.liftRowLimits(g.plan.Definition(n.Definition).Body)
	case *plan.SetOperation:
		if n.Kind == plan.SetUnion && n.All {
			for _, input := range n.Inputs {
				g.liftRowLimits(input)
			}
		}
	}
}
