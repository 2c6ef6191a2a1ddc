package spark

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
)

func (g *generator) relation(rel plan.Relation) *block {
	b := g.operator(rel)
	if outline := g.plan.Outline; outline != nil && outline.JoinHints[rel.Info().ID] != "" && g.enclosed == 0 {
		return g.hinted(b, strings.ToUpper(outline.JoinHints[rel.Info().ID]))
	}
	return b
}

func (g *generator) operator(rel plan.Relation) *block {
	switch n := rel.(type) {
	case *plan.Read:
		return g.read(n)
	case *plan.Values:
		return g.values(n)
	case *plan.Local:
		return g.local(n)
	case *plan.Range:
		return g.counter(n)
	case *plan.Ref:
		return g.ref(n)
	case *plan.Project:
		return g.project(g.relation(n.Input), xslices.Map(n.Items, g.assignment))
	case *plan.Filter:
		return g.add(g.relation(n.Input), where, "WHERE", g.expr(n.Predicate))
	case *plan.Aggregate:
		return g.aggregate(n)
	case *plan.Window:
		return g.project(g.relation(n.Input),
			append(xslices.Map(n.Input.Output(), name), xslices.Map(n.Items, g.assignment)...))
	case *plan.Generate:
		return g.generate(n)
	case *plan.Join:
		return g.join(n)
	case *plan.SetOperation:
		return g.setOperation(n)
	case *plan.Recursion:
		return g.recursion(n)
	case *plan.LastRound:
		return &block{rest: fmt.Sprintf("recursion%d AS %s(%s)", n.Name, g.fresh("t"), commas(xslices.Map(n.Columns, name)))}
	case *plan.Distinct:
		return g.distinct(n)
	case *plan.Sort:
		if n.Partial {
			return g.add(g.relation(n.Input), orderBy, "SORT BY", g.sortKeys(n.Keys))
		}
		return g.add(g.relation(n.Input), orderBy, "ORDER BY", g.sortKeys(n.Keys))
	case *plan.Repartition:
		return g.repartition(n)
	case *plan.Limit:
		return g.limit(n)
	case *plan.Sample:
		return g.sample(n)
	}
	panic(uncovered(rel, "the operator %s", rel.NodeKind()))
}

func (g *generator) assignment(item *plan.Assignment) string {
	if item.Passes() {
		return name(item.Column)
	}
	return g.expr(item.Value) + " AS " + name(item.Column)
}

// exactly lowers a relation to a SELECT of its columns, and no others.
func (g *generator) exactly(rel plan.Relation) *block {
	if _, isProject := rel.(*plan.Project); isProject {
		return g.relation(rel)
	}
	return g.project(g.relation(rel), xslices.Map(rel.Output(), name))
}

// within lowers something that may read the columns around it, and so must stay in its place.
func within[T any](g *generator, lower func() T) T {
	g.enclosed++
	defer func() { g.enclosed-- }()
	return lower()
}

func (g *generator) aggregate(n *plan.Aggregate) *block {
	b, keys := g.relation(n.Input), make([]string, len(n.Keys))
	var computed, items []string
	for i, key := range n.Keys {
		if ref, ok := key.Value.(*plan.ColumnRef); ok && !slices.Contains(keys, g.expr(ref)) {
			keys[i] = g.expr(ref)
		} else {
			keys[i] = g.fresh("key")
			computed = append(computed, g.expr(key.Value)+" AS "+keys[i])
		}
		if slices.ContainsFunc(n.Sets, func(set []int) bool { return slices.Contains(set, i) }) || n.Sets == nil {
			items = append(items, keys[i]+" AS "+name(key.Column))
		} else {
			items = append(items, literal(nil, key.Column.Type)+" AS "+name(key.Column))
		}
	}
	if computed != nil {
		b = g.project(b, append(xslices.Map(n.Input.Output(), name), computed...))
	}
	for _, m := range n.Measures {
		if bits, ok := m.Value.(*plan.Grouping); ok {
			items = append(items, groupingBits(bits, n, keys)+" AS "+name(m.Column))
		} else {
			items = append(items, g.assignment(m))
		}
	}
	if items == nil {
		items = []string{"count(*) AS " + g.fresh("none")}
	}
	switch b = g.project(b, items); {
	case n.Sets != nil:
		sets := xslices.Map(n.Sets, func(set []int) string {
			return "(" + commas(xslices.Map(set, func(i int) string { return keys[i] })) + ")"
		})
		b.rest += "\nGROUP BY GROUPING SETS (" + commas(sets) + ")"
	case len(keys) > 0:
		b.rest += "\nGROUP BY " + commas(keys)
	}
	return g.upTo(b, where)
}

func groupingBits(bits *plan.Grouping, n *plan.Aggregate, keys []string) string {
	sql := "0L"
	for i, key := range bits.Keys {
		bit := "grouping(" + keys[key] + ")"
		if n.Sets == nil {
			bit = "0"
		} else if !slices.ContainsFunc(n.Sets, func(set []int) bool { return slices.Contains(set, key) }) {
			bit = "1"
		}
		sql += fmt.Sprintf(" | shiftleft(CAST(%s AS BIGINT), %d)", bit, len(bits.Keys)-1-i)
	}
	return sql
}

func (g *generator) generate(n *plan.Generate) *block {
	view := "LATERAL VIEW"
	if n.Outer {
		view += " OUTER"
	}
	call, names := g.call(n.Generator, nil), commas(xslices.Map(n.Columns, name))
	if n.Generator.Signature.Is(function.Buckets) { // Spark has it as a scalar function, and repeats the rows itself
		return g.project(g.relation(n.Input), append(xslices.Map(n.Input.Output(), name), call+" AS "+names))
	}
	if one, ok := n.Input.(*plan.Values); ok && len(one.Rows) == 1 && len(one.Columns) == 0 {
		// only this form may read an outer row
		if n.Outer {
			call = strings.Replace(call, "(", "_outer(", 1)
		}
		return &block{rest: call + " AS " + g.fresh("t") + "(" + names + ")"}
	}
	return g.add(g.relation(n.Input), fromLateralView, view, call, g.fresh("t"), "AS", names)
}

var joinWords = map[plan.JoinKind]string{
	plan.JoinInner: "JOIN", plan.JoinLeft: "LEFT JOIN", plan.JoinRight: "RIGHT JOIN", plan.JoinFull: "FULL JOIN",
	plan.JoinSemi: "LEFT SEMI JOIN", plan.JoinAnti: "LEFT ANTI JOIN",
}

func (g *generator) join(n *plan.Join) *block {
	b := g.upTo(g.relation(n.Left), fromJoin)
	var right *block
	if len(n.Outer) > 0 {
		right = within(g, func() *block { lateral := g.relation(n.Right); return g.nested(lateral.sql(), lateral.depth) })
		right.rest = "LATERAL " + right.rest
	} else {
		right = g.upTo(g.relation(n.Right), fromTable)
	}
	b.rest, b.last, b.depth = b.rest+"\n"+joinWords[n.Kind]+" "+right.rest, fromJoin, max(b.depth, right.depth)
	if n.Condition != nil {
		b.rest += " ON " + g.expr(n.Condition)
	}
	return b
}

func (g *generator) setOperation(n *plan.SetOperation) *block {
	operator, depth := "\n"+strings.ToUpper(string(n.Kind)), 0
	if n.All {
		operator += " ALL"
	}
	branches := xslices.Map(n.Inputs, func(input plan.Relation) string {
		b := g.exactly(input)
		depth = max(depth, b.depth)
		return "(" + b.sql() + ")"
	})
	return g.nested(strings.Join(branches, operator+"\n"), depth, xslices.Map(n.Columns, name)...)
}

func (g *generator) distinct(n *plan.Distinct) *block {
	if len(n.On) == 0 {
		b := g.project(g.relation(n.Input), xslices.Map(n.Output(), name))
		b.items = "DISTINCT " + b.items
		return g.upTo(b, where)
	}
	keys := xslices.Map(n.On, func(ref *plan.ColumnRef) string { return name(ref.Column) })
	b := g.project(g.relation(n.Input), xslices.Map(n.Output(), func(c *plan.Column) string {
		if slices.Contains(keys, name(c)) {
			return name(c)
		}
		return "first(" + name(c) + ") AS " + name(c)
	}))
	b.rest += "\nGROUP BY " + commas(keys)
	return g.upTo(b, where)
}

func (g *generator) limit(n *plan.Limit) *block {
	if n.Count < 0 && n.Offset == 0 {
		g.liftRowLimits(n.Input)
	}
	b, count := g.relation(n.Input), "ALL"
	if max(n.Count, 0)+n.Offset > math.MaxInt32 {
		panic(uncovered(n, "a limit past %d rows", math.MaxInt32))
	}
	if n.Count >= 0 {
		count = strconv.FormatInt(n.Count, 10)
	}
	if n.Tail {
		position := g.fresh("position")
		b = g.project(b, append(xslices.Map(n.Output(), name), "monotonically_increasing_id() AS "+position))
		return g.add(g.add(g.add(b, orderBy, "ORDER BY", position, "DESC"), limit, "LIMIT", count), orderBy,
			"ORDER BY", position)
	}
	if n.Offset > 0 {
		count += " OFFSET " + strconv.FormatInt(n.Offset, 10)
	}
	return g.add(b, limit, "LIMIT", count)
}

// sample draws as Spark's own sampler does: one number a row, from the seed plus the partition's index.
func (g *generator) sample(n *plan.Sample) *block {
	if n.Replacement {
		panic(uncovered(n, "a sample with replacement"))
	}
	seed, draw := "", g.fresh("draw")
	if n.Seed != nil {
		seed = strconv.FormatInt(*n.Seed, 10) + "L"
	}
	b := g.project(g.relation(n.Input), append(xslices.Map(n.Output(), name), "rand("+seed+") AS "+draw))
	return g.add(b, where, "WHERE", draw, ">=", double(n.Lower), "AND", draw, "<", double(n.Upper))
}
