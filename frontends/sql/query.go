package sql

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

func (p *parser) atQuery() bool {
	switch p.peek().key {
	case "SELECT", "WITH", "VALUES", "FROM", "TABLE":
		return true
	}
	return p.peek().query
}

// query: with? queryBody
func (p *parser) query() ingress.Relation {
	defer p.restore(p.depth)
	p.deepen()
	with := p.with()
	return within(with, p.queryBody())
}

func (p *parser) parenthesizedQuery() ingress.Relation {
	p.expect("(")
	query := p.query()
	p.expect(")")
	return query
}

// with: (WITH RECURSIVE? definition, ...)?. The caller supplies the body.
func (p *parser) with() *ingress.With {
	start := p.at
	if !p.accept("WITH") {
		return nil
	}
	p.use("common_table_expression", start)
	recursive := p.ahead(1).key != "AS" && p.accept("RECURSIVE")
	if recursive {
		p.use("recursive_cte", start)
	}
	definitions := list(p, p.definition)
	seen := make(map[string]bool, len(definitions))
	for _, d := range definitions {
		if seen[strings.ToLower(d.Name)] {
			p.failAt(d.Origin, diag.DuplicatedCteNames, "WITH defines `%s` twice", d.Name)
		}
		seen[strings.ToLower(d.Name)] = true
	}
	return &ingress.With{Meta: p.meta(start), Definitions: definitions, Recursive: recursive}
}

func within(with *ingress.With, body ingress.Relation) ingress.Relation {
	if with == nil {
		return body
	}
	whole := *with
	whole.Body = body
	return &whole
}

// definition: name ('(' name, ... ')')? (MAX RECURSION LEVEL integer)? AS? '(' query ')'
func (p *parser) definition() *ingress.Definition {
	start := p.at
	d := &ingress.Definition{Name: p.name()}
	if p.is("(") && !p.peek().query {
		d.Columns = group(p, p.name)
	}
	d.Meta = p.meta(start)
	if p.accept("MAX", "RECURSION", "LEVEL") {
		d.MaxRecursion = new(p.integerValue())
	}
	p.accept("AS")
	d.Query = p.parenthesizedQuery()
	return d
}

// queryBody: union ('|>' pipeOperator union)* resultClauses.
// A pipe operator's result is the first operand of the union after it.
func (p *parser) queryBody() ingress.Relation {
	query := p.union(p.intersection(p.queryPrimary()))
	for p.accept("|>") {
		p.deepen()
		query = p.union(p.intersection(p.pipeOperator(query)))
	}
	return p.resultClauses(query)
}

// union: intersection ((UNION | EXCEPT | MINUS) (ALL | DISTINCT)? intersection)*. The first operand is read already.
func (p *parser) union(left ingress.Relation) ingress.Relation {
	var chain *ingress.SetOperation // the union that this call made last, which a like one extends
	for p.is("UNION") || p.is("EXCEPT") || p.is("MINUS") || p.is("INTERSECT") {
		operation := p.setOperator()
		right := p.intersection(p.queryPrimary())
		if chain != nil && operation.Kind == ingress.SetUnion && operation.All == chain.All {
			chain.Inputs = append(chain.Inputs, right)
			continue
		}
		operation.Inputs = []ingress.Relation{left, right}
		if left, chain = operation, operation; operation.Kind != ingress.SetUnion {
			p.deepen()
			chain = nil
		}
	}
	return left
}

// intersection: queryPrimary (INTERSECT (ALL | DISTINCT)? queryPrimary)*. The first operand is read already.
func (p *parser) intersection(left ingress.Relation) ingress.Relation {
	defer p.restore(p.depth)
	for p.is("INTERSECT") && !p.Rules.FlatSetOperators {
		p.deepen()
		operation := p.setOperator()
		operation.Inputs = []ingress.Relation{left, p.queryPrimary()}
		left = operation
	}
	return left
}

func (p *parser) setOperator() *ingress.SetOperation {
	start, kind := p.at, ingress.SetExcept
	p.use("set_operation", start)
	switch p.next().key {
	case "UNION":
		kind = ingress.SetUnion
	case "INTERSECT":
		kind = ingress.SetIntersect
	}
	all := p.acceptAny("ALL", "DISTINCT") == "ALL"
	return &ingress.SetOperation{Meta: p.meta(start), Kind: kind, All: all}
}

// queryPrimary: select | fromClause select? | TABLE path | values | '(' query ')'
func (p *parser) queryPrimary() ingress.Relation {
	start := p.at
	switch p.peek().key {
	case "SELECT":
		return p.selectQuery(nil)
	case "FROM":
		from := p.fromClause()
		if p.is("SELECT") {
			from = p.selectQuery(from)
			p.refuseAny("multi_select", "SELECT")
		}
		return from
	case "TABLE":
		p.next()
		name := p.objectPath()
		return &ingress.Table{Meta: p.meta(start + 1), Name: name}
	case "VALUES":
		return p.tableAlias(start, p.values())
	case "(":
		return p.parenthesizedQuery()
	}
	p.expected("a query")
	return nil
}

// values: VALUES expr, ...
func (p *parser) values() ingress.Relation {
	start := p.at
	p.use("values", start)
	p.expect("VALUES")
	rows := list(p, func() []ingress.Expr {
		row := rowFields(p.expr())
		for i, e := range row {
			if alias, ok := e.(*ingress.Alias); ok { // Spark names the columns col1, col2 and so on all the same
				row[i] = alias.Input
			}
		}
		return row
	})
	return &ingress.Values{Meta: p.meta(start), Rows: rows}
}

// resultClauses: ordering? windowClause limitClause
func (p *parser) resultClauses(query ingress.Relation) ingress.Relation {
	return p.limitClause(p.windowClause(p.oneOrdering(query)))
}

// oneOrdering: ordering, which no other may follow
func (p *parser) oneOrdering(query ingress.Relation) ingress.Relation {
	query = p.ordering(query)
	if p.is("SORT", "BY") || p.is("CLUSTER", "BY") || p.is("DISTRIBUTE", "BY") {
		p.fail(p.at, diag.UnsupportedFeatureCombinationQueryResultClauses,
			"%s BY cannot follow the clause before it", p.peek().key)
	}
	return query
}

// limitClause: (LIMIT (ALL | expr))? (OFFSET expr)?
func (p *parser) limitClause(query ingress.Relation) ingress.Relation {
	start := p.at
	var count, offset ingress.Expr
	if p.accept("LIMIT") && !p.accept("ALL") {
		count = p.expr()
	}
	if p.accept("OFFSET") {
		offset = p.expr()
	}
	if p.at == start { // LIMIT ALL stays, as it lifts the bound on the rows of a recursion
		return query
	}
	return &ingress.Limit{Meta: p.meta(start), Input: query, Count: count, Offset: offset}
}

// ordering: ORDER BY sortKey, ... | CLUSTER BY expr, ... | (DISTRIBUTE BY expr, ...)? (SORT BY sortKey, ...)?
func (p *parser) ordering(query ingress.Relation) ingress.Relation {
	start := p.at
	if p.accept("ORDER", "BY") {
		return p.sort(start, query, false)
	}
	if clustered := p.accept("CLUSTER", "BY"); clustered || p.accept("DISTRIBUTE", "BY") {
		p.use("hint", start)
		exprs := list(p, p.expr)
		spread, order := make([]*ingress.SortKey, len(exprs)), make([]*ingress.SortKey, len(exprs))
		for i, e := range exprs {
			spread[i] = &ingress.SortKey{Meta: *e.Info(), Key: e}
			order[i] = &ingress.SortKey{Meta: *e.Info(), Key: ordinal(e)}
		}
		query = &ingress.Repartition{Meta: p.meta(start), Input: query, Keys: spread}
		if clustered {
			return &ingress.Sort{Meta: p.meta(start), Input: query, Keys: order, Partial: true}
		}
	}
	if start = p.at; p.accept("SORT", "BY") {
		return p.sort(start, query, true)
	}
	return query
}

func (p *parser) sort(start int, input ingress.Relation, partial bool) ingress.Relation {
	keys := list(p, p.sortKey)
	for _, key := range keys {
		key.Key = ordinal(key.Key)
	}
	return &ingress.Sort{Meta: p.meta(start), Input: input, Keys: keys, Partial: partial}
}

// ordinal turns an integer literal into the position of a select item.
func ordinal(e ingress.Expr) ingress.Expr {
	if literal, ok := e.(*ingress.Literal); ok && literal.Type == types.Int && literal.Value != nil {
		return &ingress.Position{Meta: literal.Meta, Number: int(literal.Value.(int64))}
	}
	return e
}
