package sql

import (
	"fmt"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

// primary: literal | parameter | star | parenthesized | case | EXISTS '(' query ')' | lambda | call | path
func (p *parser) primary() ingress.Expr {
	start, t, after := p.at, p.peek(), p.ahead(1)
	switch {
	case t.kind == tokenNumber || t.key == "-":
		return p.number()
	case t.kind == tokenString || t.key == ":" && after.isName() && p.ahead(2).kind == tokenString:
		return p.literal(start, types.String, p.stringValue())
	case t.key == "?" || t.key == ":":
		return p.parameter()
	case t.key == "*":
		return p.star(start, nil)
	case t.key == "(":
		return p.parenthesized()
	case !t.isName() || t.key == "FROM" && after.isName() && after.key != "FROM" && after.key != "AS":
		p.expected("an expression")
	case after.key == "->":
		return p.lambda(start, []string{p.name()})
	}
	if e := p.keywordExpr(); e != nil {
		return e
	}
	if t.kind == tokenWord && after.kind == tokenString {
		return p.typedLiteral()
	}
	if p.is("IDENTIFIER", "(") && p.tokens[after.link+1].key != "(" {
		// The clause is a whole name. What follows it is a field of that column.
		path := p.identifierClause()
		return &ingress.Name{Meta: p.meta(start), Parts: path, Indirect: true}
	}
	path := p.path()
	switch {
	case p.is("("):
		return p.call(start, path)
	case p.accept("."):
		return p.star(start, path)
	case p.Rules.QuotedPatterns && p.inSelectList && p.tokens[p.at-1].kind == tokenQuotedName:
		if len(path) > 2 {
			panic(diag.Unsupported("a pattern after a qualifier of several parts").At(p.span(start)))
		}
		return &ingress.NamePattern{Meta: p.meta(start), Qualifier: path[:len(path)-1], Pattern: path.Last()}
	}
	return &ingress.Name{Meta: p.meta(start), Parts: path}
}

// keywordExpr parses an expression that a keyword starts, or returns nil if the next word is a plain name.
func (p *parser) keywordExpr() ingress.Expr {
	start, after := p.at, p.ahead(1)
	switch key := p.peek().key; key {
	case "NULL":
		p.next()
		return p.literal(start, types.Void, nil)
	case "TRUE", "FALSE":
		p.next()
		return p.literal(start, types.Boolean, key == "TRUE")
	case "CASE":
		if after.kind != tokenEnd && after.key != "," && after.key != ")" && after.key != "." && after.key != "FROM" &&
			after.key != "AS" {
			return p.caseExpr()
		}
	case "EXISTS":
		if after.query {
			p.next()
			return p.subquery(start, ingress.SubqueryExists, nil)
		}
	case "INTERVAL":
		if p.atInterval() {
			return p.interval()
		}
	default:
		if after.key == "(" {
			return p.specialCall(key)
		}
	}
	return nil
}

// star: '*' (EXCEPT '(' path, ... ')')?
func (p *parser) star(start int, qualifier ingress.Path) ingress.Expr {
	p.expect("*")
	var except []*ingress.Name
	if p.is("EXCEPT", "(") && !p.ahead(1).query {
		p.next()
		except = group(p, p.columnName)
	}
	return &ingress.Star{Meta: p.meta(start), Qualifier: qualifier, Except: except}
}

// parenthesized: '(' query ')' | '(' name, ... ')' '->' expr | '(' expr ')' | '(' namedExpr, namedExpr, ... ')'
func (p *parser) parenthesized() ingress.Expr {
	start := p.at
	switch {
	case p.peek().query:
		return p.subquery(start, ingress.SubqueryScalar, nil)
	case p.afterGroup().key == "->" && p.ahead(2).key == ",": // one parameter takes no parentheses
		return p.lambda(start, group(p, p.name))
	}
	fields := group(p, p.namedExpr)
	if len(fields) > 1 {
		return p.builtin(start, "struct", fields...)
	}
	if _, aliased := fields[0].(*ingress.Alias); aliased {
		p.at -= 2
		p.expected("')'")
	}
	return fields[0]
}

func (p *parser) lambda(start int, params []string) ingress.Expr {
	p.expect("->")
	body := p.expr()
	return &ingress.Lambda{Meta: p.meta(start), Params: params, Body: body}
}

func (p *parser) subquery(start int, kind ingress.SubqueryKind, operands []ingress.Expr) ingress.Expr {
	p.use("subquery", start)
	query := p.parenthesizedQuery()
	return &ingress.Subquery{Meta: p.meta(start), Kind: kind, Query: query, Operands: operands}
}

// caseExpr: CASE expr? (WHEN expr THEN expr)+ (ELSE expr)? END
func (p *parser) caseExpr() ingress.Expr {
	start := p.at
	p.next()
	var subject ingress.Expr
	if !p.is("WHEN") {
		subject = p.expr()
	}
	var args []ingress.Expr
	for len(args) == 0 || p.is("WHEN") {
		p.expect("WHEN")
		at := p.at
		condition := p.expr()
		if subject != nil {
			condition = p.builtin(at, "=", subject, condition)
		}
		p.expect("THEN")
		args = append(args, condition, p.expr())
	}
	if p.accept("ELSE") {
		args = append(args, p.expr())
	}
	p.expect("END")
	return p.builtin(start, "when", args...)
}

// variantPath: ':' (name | '[' key ']') ('.' name | '[' key ']')*. Its value is named after the last field.
func (p *parser) variantPath(start int, input ingress.Expr) ingress.Expr {
	p.use("variant_path", p.at)
	p.expect(":")
	path, name := "$", ""
	for first := true; first || p.is(".") || p.is("["); first = false {
		if !p.accept("[") {
			p.accept(".")
			name = p.name()
			path, name = path+"."+name, name[strings.LastIndex(name, ".")+1:]
			continue
		}
		key, _ := p.value(0).(*ingress.Literal)
		if key == nil || key.Type.Kind != types.KindString && !key.Type.IsIntegral() {
			p.expected("a position or a key")
		} else if text, isKey := key.Value.(string); isKey {
			path, name = path+"['"+text+"']", text
		} else {
			path += fmt.Sprintf("[%v]", key.Value)
		}
		p.expect("]")
	}
	get := p.builtin(start, "variant_get", input, p.literal(start, types.String, path))
	if name == "" {
		return get
	}
	return &ingress.Alias{Meta: get.Meta, Input: get, Names: []string{name}}
}
