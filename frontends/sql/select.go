package sql

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
)

// selectList is a SELECT clause, which is read before the input that it applies to.
type selectList struct {
	ingress.Meta
	hints    []*ingress.Hint
	distinct bool
	items    []ingress.Expr
}

// selectQuery: selectClause fromClause? lateralView* (WHERE expr)? groupBy? (HAVING expr)? windowClause.
// With an input, the FROM clause came first.
func (p *parser) selectQuery(input ingress.Relation) ingress.Relation {
	clause := p.selectClause()
	switch {
	case input == nil && p.is("FROM"):
		input = p.fromClause()
	case input == nil:
		input = &ingress.OneRow{Meta: clause.Meta}
	}
	input = p.where(p.lateralViews(p.withJoinHints(input, clause.hints)))
	if start := p.at; p.Rules.HavingAsWhere && p.accept("HAVING") {
		project, condition := &ingress.Project{Meta: clause.Meta, Input: input, Items: clause.items}, p.expr()
		return p.finishSelect(clause, &ingress.Filter{Meta: p.meta(start), Input: project, Predicate: condition})
	}
	if !p.is("GROUP") && !p.is("HAVING") {
		return p.finishSelect(clause, &ingress.Project{Meta: clause.Meta, Input: input, Items: clause.items})
	}
	aggregate := &ingress.Aggregate{Meta: clause.Meta, Input: input, Grouping: ingress.GroupingKeys, Items: clause.items}
	if p.accept("GROUP") {
		p.expect("BY")
		aggregate.Grouping, aggregate.Keys = p.groupBy()
	}
	if p.accept("HAVING") {
		aggregate.Having = p.expr()
	}
	return p.finishSelect(clause, aggregate)
}

func (p *parser) finishSelect(clause selectList, selection ingress.Relation) ingress.Relation {
	query := p.windowClause(selection)
	if p.Dry && p.is("QUALIFY") {
		query = p.qualify(query, selection)
	}
	if clause.distinct {
		query = &ingress.Distinct{Meta: clause.Meta, Input: query}
	}
	for _, hint := range slices.Backward(clause.hints) { // the first has the last word
		if ingress.IsPartitioningHint(hint.Name) {
			hint.Input, query = query, hint
		}
	}
	return query
}

// withJoinHints puts each hint for a join around the table that it names, as in /*+ BROADCAST(t) */.
func (p *parser) withJoinHints(from ingress.Relation, hints []*ingress.Hint) ingress.Relation {
	var name ingress.Path
	switch n := from.(type) {
	case *ingress.Join:
		if len(hints) > 0 && !n.Lateral {
			n.Left, n.Right = p.withJoinHints(n.Left, hints), p.withJoinHints(n.Right, hints)
		}
		return from
	case *ingress.Table:
		name = n.Name
	case *ingress.Named:
		name = n.Name
	}
	isNamed := func(arg ingress.Expr) bool {
		given, ok := arg.(*ingress.Name)
		return ok && len(given.Parts) <= len(name) &&
			slices.EqualFunc(given.Parts, name[len(name)-len(given.Parts):], p.Rules.SameName)
	}
	for _, hint := range hints {
		if ingress.JoinStrategy(hint.Name) != "" && slices.ContainsFunc(hint.Keys, isNamed) {
			return &ingress.Hint{Meta: hint.Meta, Input: from, Name: hint.Name}
		}
	}
	return from
}

// qualify: QUALIFY expr. A condition with a window function of its own becomes one more of the selection's items.
func (p *parser) qualify(query, selection ingress.Relation) ingress.Relation {
	const name = "__qualify"
	start := p.at
	p.use("qualify", start)
	p.next()
	condition := p.expr()
	meta := p.meta(start)
	if !slices.ContainsFunc(p.tokens[start:p.at], func(t token) bool { return t.key == "OVER" }) {
		return &ingress.Filter{Meta: meta, Input: query, Predicate: condition}
	}
	item := &ingress.Alias{Meta: meta, Input: condition, Names: []string{name}}
	switch n := selection.(type) {
	case *ingress.Project:
		n.Items = append(n.Items, item)
	case *ingress.Aggregate:
		n.Items = append(n.Items, item)
	}
	filter := &ingress.Filter{Meta: meta, Input: query, Predicate: &ingress.Name{Meta: meta, Parts: ingress.Path{name}}}
	return &ingress.Drop{Meta: meta, Input: filter, Names: []string{name}}
}

// selectClause: SELECT hints* (DISTINCT | ALL)? namedExpr, ...
func (p *parser) selectClause() (clause selectList) {
	start := p.at
	p.use("select", start)
	p.expect("SELECT")
	for p.is("/*+") {
		clause.hints = append(clause.hints, p.hints()...)
	}
	if p.is("TRANSFORM", "(") && p.ahead(int(p.ahead(1).link)+1-p.at).key == "USING" {
		p.use("transform", p.at)
	}
	if after := p.ahead(1).key; after != "," && after != "FROM" && after != "." {
		clause.distinct = p.acceptAny("DISTINCT", "ALL") == "DISTINCT"
	}
	clause.items = list(p, func() ingress.Expr {
		if p.tokens[p.at-1].key == "," && p.is("FROM") && p.ahead(1).isName() && p.ahead(1).key != "FROM" &&
			p.ahead(1).key != "AS" {
			p.fail(p.at-1, diag.TrailingCommaInSelect, "the select list ends with a comma")
		}
		defer func(outer bool) { p.inSelectList = outer }(p.inSelectList)
		p.inSelectList = true
		return p.namedExpr()
	})
	clause.Meta = p.meta(start)
	return clause
}

// hints: '/*+' (name ('(' postfix, ... ')')? ','?)+ '*/'.
// It returns those that partition, whose arguments must be valid, and those for joins.
func (p *parser) hints() (hints []*ingress.Hint) {
	p.use("hint", p.at)
	for p.next(); !p.accept("*/"); p.accept(",") {
		start := p.at
		if p.is("IDENTIFIER", "(") {
			p.fail(start, diag.ParseSyntaxError, "IDENTIFIER cannot give the name of a hint")
		}
		name := strings.ToLower(p.name())
		var args []ingress.Expr
		if p.is("(") {
			args = group(p, p.expr)
		}
		if ingress.IsPartitioningHint(name) || ingress.JoinStrategy(name) != "" {
			hints = append(hints, &ingress.Hint{Meta: p.meta(start), Name: name, Keys: args})
		}
	}
	return hints
}

// where: (WHERE expr)?
func (p *parser) where(input ingress.Relation) ingress.Relation {
	start := p.at
	if !p.accept("WHERE") {
		return input
	}
	predicate := p.expr()
	return &ingress.Filter{Meta: p.meta(start), Input: input, Predicate: predicate}
}
