package resolve

import (
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

// correlation collects the columns that a subquery reads from the query right around it.
// As in Spark, it sees no further.
type correlation struct {
	scope   *scope
	columns []*plan.Column
	reads   int
}

func (c *correlation) count() int {
	if c == nil {
		return 0
	}
	return c.reads
}

func (c *correlation) name(r *resolver, n *ingress.Name) plan.Expr {
	if c == nil {
		return nil
	}
	e := r.columnName(n, c.scope)
	if e != nil {
		r.spellOuter(e, c.scope.input)
	}
	if e == nil && c.scope.group != nil {
		e = r.aliasName(n, c.scope)
	}
	if e == nil {
		e = r.localName(n, c.scope, true)
	}
	if e == nil {
		return nil
	}
	return c.read(r, e)
}

// spellOuter gives a column of the enclosing query, or a field within one, the generated name that marks it as outer.
func (r *resolver) spellOuter(e plan.Expr, input *frame) {
	if get, ok := e.(*plan.GetField); ok {
		r.aliases[e] = get.Name
	}
	plan.Walk(e, func(node plan.Node) bool {
		if ref, ok := node.(*plan.ColumnRef); ok {
			r.spelled[ref] = func() string {
				var qualifier ingress.Path
				if i := slices.IndexFunc(input.fields, func(f field) bool { return f.column.ID == ref.Column.ID }); i >= 0 {
					qualifier = slices.Clip(input.fields[i].qualifier)
				}
				return "outer(" + append(qualifier, ref.Column.Name).String() + ")"
			}
		}
		return true
	})
}

// read notes the columns of an expression of the enclosing query, which computes any aggregate in it.
func (c *correlation) read(r *resolver, e plan.Expr) plan.Expr {
	c.reads++
	if g := c.scope.group; hasAggregate(e) {
		if isHaving := g != nil && c.scope.aliases != nil; !isHaving {
			panic(diag.Unsupported("a subquery outside HAVING that reads an aggregate of the enclosing query"))
		}
		e = g.hoist(e, g.notGrouped, nil)
	}
	plan.Walk(e, func(node plan.Node) bool {
		n, ok := node.(*plan.ColumnRef)
		if ok && !r.variables[n.Column.ID] &&
			!slices.ContainsFunc(c.columns, func(seen *plan.Column) bool { return seen.ID == n.Column.ID }) {
			c.columns = append(c.columns, n.Column)
		}
		return true
	})
	return e
}

func (r *resolver) subquery(n *ingress.Subquery, s *scope) plan.Expr {
	if s.locals != nil && s.locals.routine == "" {
		panic(diag.New(diag.UnsupportedSubqueryExpressionCategoryCorrelatedReference, "a subquery cannot stand in a lambda"))
	}
	outer := &correlation{scope: s}
	query := r.relation(n.Query, outside{outer: outer, ctes: s.ctes})
	if len(outer.columns) > 0 {
		diag.Check(r.session.Profile.CheckClause("subquery", "a correlated subquery"))
	}
	subquery := &plan.Subquery{Kind: plan.SubqueryKind(n.Kind), Outer: outer.columns}
	if r.isOpen(query) && n.Kind != ingress.SubqueryExists {
		query = r.byPosition(query, make([]string, max(1, len(n.Operands))))
	}
	switch n.Kind {
	case ingress.SubqueryScalar:
		if subquery.MayBeNull = true; len(query.fields) != 1 {
			panic(diag.New(diag.InvalidSubqueryExpressionScalarSubqueryReturnMoreThanOneOutputColumn,
				"a scalar subquery must have one column, not %d", len(query.fields)))
		}
	case ingress.SubqueryIn:
		query = r.membership(subquery, r.operands(n.Operands, len(query.fields), s), query)
	}
	subquery.Query = r.exact(query)
	return subquery
}

func isCorrelatedValue(n *plan.Subquery) bool {
	return n.Kind == plan.SubqueryScalar && len(n.Outer) > 0
}

// operands resolves the left side of IN. A tuple stands for its parts.
func (r *resolver) operands(nodes []ingress.Expr, width int, s *scope) []plan.Expr {
	if call, ok := nodes[0].(*ingress.Call); ok && len(nodes) == 1 && call.Name.String() == "struct" &&
		(width > 1 || call.Syntax) {
		nodes = call.Args
	}
	return r.exprs(nodes, s)
}

// membership gives both sides of IN their common types.
func (r *resolver) membership(subquery *plan.Subquery, operands []plan.Expr, query *frame) *frame {
	if len(operands) != len(query.fields) {
		panic(diag.New(diag.DatatypeMismatchInSubqueryLengthMismatch, "IN compares %d values with a subquery of %d columns",
			len(operands), len(query.fields)))
	}
	common := make([]*types.Type, len(operands))
	for i, operand := range operands {
		column := query.fields[i].column
		if common[i] = r.WiderByPosition(operand.Type(), column.Type); common[i] == nil {
			panic(diag.New(diag.DatatypeMismatchInSubqueryDataTypeMismatch, "IN cannot compare %s with %s",
				operand.Type().SQL(), column.Type.SQL()))
		}
		requireOrderable(common[i], "IN")
		operands[i] = bind.Implicit(operand, common[i], r.Mode)
		subquery.MayBeNull = subquery.MayBeNull || operands[i].Nullable() || column.Nullable ||
			bind.MayGiveNull(column.Type, common[i])
	}
	subquery.Operands = operands
	return r.widened(query, common)
}
