package resolve

import (
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

// grouping is an Aggregate in the making. The clauses above it add the measures that they need.
type grouping struct {
	*resolver
	node     *plan.Aggregate
	input    *frame
	plain    map[plan.ColumnID]int // the keys that are columns
	computed []int                 // the other keys
	measures map[uint64][]*plan.Assignment
	defined  map[plan.ColumnID]plan.Expr // the select items, over the input
	closed   bool                        // a clause above may add no measure but grouping and grouping_id
}

func (r *resolver) newGrouping(input *frame) *grouping {
	return &grouping{
		resolver: r, node: &plan.Aggregate{}, input: input,
		plain: map[plan.ColumnID]int{}, measures: map[uint64][]*plan.Assignment{}, defined: map[plan.ColumnID]plan.Expr{},
	}
}

func isKind[N ingress.Expr](node ingress.Expr) bool {
	_, ok := node.(N)
	return ok
}

func (r *resolver) aggregate(input *frame, n *ingress.Aggregate, o outside) *frame {
	hasSets := slices.ContainsFunc(n.Keys, isKind[*ingress.GroupingSets])
	if hasSets {
		// Any key may be null in a total, and so may what the select list computes from it.
		input = input.through(input.rel)
		input.fields = asNullable(input.fields)
	}
	if slices.ContainsFunc(n.Keys, isSessionWindow) {
		n = new(*n)
		input, n.Keys = r.withSessions(input, n.Keys, o)
		n.Items = slices.Clone(n.Items)
		for i, item := range n.Items {
			n.Items[i] = sessionColumn(item)
		}
	}
	for _, key := range n.Keys {
		// window(...) adds a column that the select list may name.
		if call, ok := unaliased(key).(*ingress.Call); ok && call.Name.String() == "window" {
			r.expr(call, &scope{outside: o, input: input})
		}
	}
	if r.rules.GroupByOrdinal && slices.ContainsFunc(n.Keys, isKind[*ingress.Position]) &&
		slices.ContainsFunc(n.Items, isKind[*ingress.Star]) {
		panic(diag.New(diag.StarGroupByPos, "GROUP BY cannot count positions in a select list with a star"))
	}
	list := r.newList(input)
	for i, node := range n.Items {
		if n.Piped {
			list.addPiped(n, i, o)
		} else {
			list.add(node, o)
		}
	}
	g := r.newGrouping(input)
	s := &scope{outside: o, input: input}
	if r.rules.GroupByAliases {
		s.aliases = list
	}
	keys := n.Keys
	if n.Grouping == ingress.GroupingAll {
		keys = []ingress.Expr{&ingress.Name{Meta: n.Meta, Parts: ingress.Path{"all"}}}
	}
	if len(keys) == 1 && !n.Piped && r.meansAll(keys[0], s) {
		g.keysFromItems(list)
	} else {
		g.addKeys(keys, list, hasSets, s)
	}
	var having plan.Expr
	if n.Having != nil {
		if list.hasWindow && list.levels > 0 {
			panic(diag.New(diag.UnsupportedFeatureLateralColumnAliasInAggregateWithWindowAndHaving,
				"a select item cannot use the alias of another in a query with both a window function and HAVING"))
		}
		having = r.expr(n.Having, &scope{outside: o, input: input, aliases: list, group: g})
		if kind := having.Type().Kind; kind != types.KindBoolean && kind != types.KindUnknown {
			having = bind.Cast(having, types.Boolean, r.Mode) // unlike WHERE
		}
	}
	return r.grouped(g, list, having)
}

func isWindowTime(call *plan.Call) bool { return call.Function() == "window_time" }

// grouped puts the Aggregate, HAVING and the select list together.
func (r *resolver) grouped(g *grouping, list *selectList, having plan.Expr) *frame {
	g.node.Input = g.input.rel
	for i, it := range list.items {
		e := it.expr()
		if contains(e, isWindowTime) && !contains[*plan.AggregateCall](e, nil) &&
			!slices.ContainsFunc(g.node.Keys, func(key *plan.Assignment) bool { return contains(key.Value, isWindowTime) }) {
			panic(diag.New(diag.MissingAggregation, "window_time cannot stand in the select list that groups by the window").
				WithHint("call it in an outer query"))
		}
		hoisted := g.hoist(e, g.notGrouped, nil)
		if it.value != nil {
			g.defined[it.column.ID] = e
			list.items[i].value, it.column.Nullable = hoisted, hoisted.Nullable()
		} else if key := hoisted.(*plan.ColumnRef).Column; key.ID != it.column.ID {
			list.items[i].column = new(*key)
			list.items[i].column.Name = it.column.Name
			g.defined[key.ID] = e
		}
	}
	for _, generate := range list.generators {
		generate.Generator = g.hoist(generate.Generator, g.notGrouped, nil).(*plan.Call)
	}
	for _, key := range g.node.Keys {
		selected := func(it item) bool {
			return contains(it.expr(), func(ref *plan.ColumnRef) bool { return ref.Column.ID == key.Column.ID })
		}
		if contains(key.Value, isCorrelatedValue) && !slices.ContainsFunc(list.items, selected) {
			panic(diag.New(diag.UnsupportedSubqueryExpressionCategoryMustAggregateCorrelatedScalarSubquery,
				"a correlated subquery in GROUP BY must be selected too"))
		}
	}
	// Spark lets a sort add measures only where no further select list stands between it and the aggregate.
	rel, open := plan.Relation(g.node), !list.hasWindow
	if having != nil {
		having = g.hoist(having, unresolvedIn(&frame{fields: fieldsOfItems(list.items)}), nil)
		rel, open = &plan.Filter{Input: rel, Predicate: having}, open && g.selects(list, having)
	}
	keys := &frame{rel: g.node, inputs: []*frame{g.input}}
	for _, f := range g.input.fields {
		if i, ok := g.plain[f.column.ID]; ok {
			keys.fields = append(keys.fields, field{g.node.Keys[i].Column, f.qualifier})
		}
	}
	result := r.finish(list, rel)
	if result.below, g.closed = keys, !open; open || g.node.Sets != nil {
		result.group = g
	}
	return result
}

// selects reports whether the select list has every key and measure that a hoisted expression reads.
func (g *grouping) selects(list *selectList, node plan.Node) bool {
	e, ok := node.(plan.Expr)
	if !ok || slices.ContainsFunc(list.items, func(it item) bool { return same(it.expr(), e) }) {
		return true
	}
	if ref, ok := e.(*plan.ColumnRef); ok {
		return !slices.ContainsFunc(g.node.Output(), func(c *plan.Column) bool { return c.ID == ref.Column.ID })
	}
	all := true
	e.EachChild(func(child plan.Node) { all = all && g.selects(list, child) })
	return all
}

func fieldsOfItems(items []item) []field {
	fields := make([]field, len(items))
	for i, it := range items {
		fields[i] = it.field
	}
	return fields
}

func (g *grouping) notGrouped(column *plan.Column) *diag.Diagnostic {
	if len(g.node.Keys) == 0 && g.node.Sets == nil {
		return diag.New(diag.MissingGroupBy,
			"`%s` stands beside an aggregate function, and there is no GROUP BY", column.Name)
	}
	return diag.New(diag.MissingAggregation,
		"`%s` is neither a grouping key nor inside an aggregate function", column.Name).
		WithHint("add it to GROUP BY, or wrap it in any_value")
}

// unresolvedIn is the error of a clause above an aggregate that names a column which is no key.
func unresolvedIn(output *frame) func(*plan.Column) *diag.Diagnostic {
	return func(column *plan.Column) *diag.Diagnostic { return unresolvedColumn(ingress.Path{column.Name}, output) }
}

// key returns the ordinal of the key that equals e, or -1.
func (g *grouping) key(e plan.Expr) int {
	if ref, ok := e.(*plan.ColumnRef); ok {
		if i, ok := g.plain[ref.Column.ID]; ok {
			return i
		}
		return -1
	}
	for _, i := range g.computed {
		if same(g.node.Keys[i].Value, e) {
			return i
		}
	}
	return -1
}

// covers reports whether a column, or a field within one, has one value in each group.
func (g *grouping) covers(e plan.Expr) bool {
	get, ok := e.(*plan.GetField)
	return g.key(e) >= 0 || ok && g.covers(get.Input)
}

// overInput puts the values of select items in the place of their columns.
func (g *grouping) overInput(e plan.Expr) plan.Expr {
	return plan.Transform(e, func(node plan.Node) plan.Node {
		if ref, ok := node.(*plan.ColumnRef); ok && g.defined[ref.Column.ID] != nil {
			return g.defined[ref.Column.ID]
		}
		return node
	})
}

// hoist rewrites an expression over the input to one over the Aggregate's keys and measures.
// If top is set, the expression stands above it, and may also use the select items.
func (g *grouping) hoist(e plan.Expr, loose func(*plan.Column) *diag.Diagnostic, top plan.Relation) plan.Expr {
	yield := func(column *plan.Column, at plan.Node) *plan.ColumnRef {
		if top != nil {
			column = g.carry(top, g.node, column)
		}
		return &plan.ColumnRef{Meta: *at.Info(), Column: column}
	}
	var hoist func(plan.Node) plan.Node
	hoist = func(node plan.Node) plan.Node {
		switch n := node.(type) {
		case *plan.Literal:
			return n
		case *plan.WindowCall:
			call := *n.MapChildren(func(child plan.Node) plan.Node {
				if child == plan.Node(n.Function) {
					return n.Function.MapChildren(hoist)
				}
				return hoist(child)
			}).(*plan.WindowCall)
			return &call
		case *plan.AggregateCall:
			if top != nil && g.closed && !strings.HasPrefix(n.Call.Function(), "grouping") {
				panic(diag.New(diag.UnresolvedColumnWithSuggestion, "%s cannot read the aggregate's input here", n.Call.Name).
					WithHint("select it under an alias, and use that").At(n.Origin()))
			} else if top != nil {
				n = g.overInput(n).(*plan.AggregateCall)
			}
			return bind.Implicit(yield(g.measure(n), n), n.Type(), n.Call.Mode)
		case plan.Relation:
			return n
		}
		if e, ok := node.(plan.Expr); ok {
			if _, isRef := e.(*plan.ColumnRef); top != nil && !isRef && len(g.computed) > 0 {
				e = g.overInput(e)
			}
			if i := g.key(e); i >= 0 {
				return yield(g.node.Keys[i].Column, node)
			}
		}
		switch n := node.(type) {
		case *plan.ColumnRef:
			if g.input.column(n.Column.ID) != nil {
				panic(loose(n.Column).At(n.Origin()))
			}
		case *plan.Subquery:
			return replaceColumns(n.MapChildren(hoist).(plan.Expr), func(c *plan.Column) *plan.Column {
				if !slices.ContainsFunc(n.Outer, func(outer *plan.Column) bool { return outer.ID == c.ID }) {
					return nil
				}
				return hoist(c.Ref()).(*plan.ColumnRef).Column
			})
		}
		next := node.MapChildren(hoist)
		if next != node && g.node.Sets != nil {
			bind.RefreshNullability(next)
		}
		return next
	}
	return hoist(e).(plan.Expr)
}

// measure returns the column that holds an aggregate's value.
func (g *grouping) measure(call *plan.AggregateCall) *plan.Column {
	if contains(call, func(inner *plan.AggregateCall) bool { return inner != call }) {
		panic(diag.New(diag.NestedAggregateFunction, "an aggregate function cannot stand in the argument of another").
			At(call.Origin()))
	}
	e := plan.Expr(call)
	if call.Call.Signature.Is(function.Grouping) {
		e = g.groupingBits(call.Call)
	}
	bucket := digest(e)
	for _, earlier := range g.measures[bucket] {
		if same(earlier.Value, e) {
			return earlier.Column
		}
	}
	measure := g.columns.Assign(call.Call.Name, e)
	g.node.Measures, g.measures[bucket] = append(g.node.Measures, measure), append(g.measures[bucket], measure)
	return measure.Column
}

func (g *grouping) groupingBits(call *plan.Call) plan.Expr {
	if g.node.Sets == nil {
		panic(diag.New(diag.UnsupportedGroupingExpression, "%s needs GROUPING SETS, ROLLUP or CUBE", call.Name).
			At(call.Origin()))
	}
	bits := &plan.Grouping{Meta: call.Meta}
	for _, arg := range call.Args {
		bits.Keys = append(bits.Keys, g.key(arg))
	}
	if call.Function() == "grouping" {
		if bits.Keys[0] < 0 {
			panic(diag.New(diag.GroupingColumnMismatch, "the argument of grouping is no grouping key").At(call.Origin()))
		}
		return bits
	}
	all := xslices.Ordinals(len(g.node.Keys))
	if len(bits.Keys) > 0 && !slices.Equal(bits.Keys, all) {
		panic(diag.New(diag.GroupingIDColumnMismatch, "the arguments of grouping_id must be the grouping keys, in order").
			At(call.Origin()))
	}
	bits.Keys = all
	return bits
}

func hasAggregate(e plan.Expr) bool { return contains[*plan.AggregateCall](e, nil) }

func requireGroupable(t *types.Type) {
	if t.Contains(func(t *types.Type) bool { return t.Kind == types.KindVariant }) {
		panic(diag.New(diag.DatatypeMismatchInvalidOrderingType, "rows cannot be grouped by a value of the type %s", t.SQL()))
	}
}
