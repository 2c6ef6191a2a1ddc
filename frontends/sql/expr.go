package sql

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

// namedExpr: expr (AS? (name | '(' name, ... ')'))?
func (p *parser) namedExpr() ingress.Expr {
	start := p.at
	e := p.expr()
	var names []string
	switch explicit := p.accept("AS"); {
	case p.is("("):
		names = group(p, p.name)
	case explicit || p.atAlias():
		names = []string{p.name()}
	default:
		return e
	}
	return &ingress.Alias{Meta: p.meta(start), Input: e, Names: names}
}

// expr: conjunction (OR conjunction)*
func (p *parser) expr() ingress.Expr {
	defer p.restore(p.depth)
	p.deepen()
	start := p.at
	left := p.conjunction()
	for p.accept("OR") {
		left = p.builtin(start, "or", left, p.conjunction())
	}
	return left
}

// conjunction: negation (AND negation)*
func (p *parser) conjunction() ingress.Expr {
	start := p.at
	left := p.negation()
	for p.accept("AND") {
		left = p.builtin(start, "and", left, p.negation())
	}
	return left
}

// negation: (NOT | '!') negation | predicate
func (p *parser) negation() ingress.Expr {
	start := p.at
	if p.acceptAny("NOT", "!") == "" {
		return p.predicate()
	}
	defer p.restore(p.depth)
	p.deepen()
	return p.builtin(start, "not", p.negation())
}

// The binding powers of the binary operators, from the weakest.
const (
	powerCompare = iota + 1
	powerBitOr
	powerBitXor
	powerBitAnd
	powerShift
	powerAdd
	powerMultiply
)

// operator returns the function, the binding power and the token count of the next binary operator. None has power 0.
func (p *parser) operator() (name string, power, width int) {
	switch key := p.peek().key; key {
	case "=", "==", "<>", "!=":
		return "=", powerCompare, 1
	case "<", "<=", ">=", "<=>":
		return key, powerCompare, 1
	case "!<":
		return ">=", powerCompare, 1
	case "!>":
		return "<=", powerCompare, 1
	case ">":
		for width = 1; width < 3 && p.ahead(width).key == ">" && p.ahead(width).start == p.ahead(width-1).end; {
			width++
		}
		if width == 1 {
			return key, powerCompare, 1
		}
		return ">>>"[:width], powerShift, width
	case "|":
		return key, powerBitOr, 1
	case "^":
		return key, powerBitXor, 1
	case "&":
		return key, powerBitAnd, 1
	case "<<":
		return key, powerShift, 1
	case "+", "-":
		return key, powerAdd, 1
	case "||":
		return "concat", powerAdd, 1
	case "*", "/", "%":
		return key, powerMultiply, 1
	case "DIV":
		if after := p.ahead(1); after.kind != tokenEnd && after.key != "," && after.key != "FROM" {
			return "div", powerMultiply, 1
		}
	}
	return "", 0, 0
}

// value: unary (operator unary)*, over the operators that bind more tightly than floor.
func (p *parser) value(floor int) ingress.Expr {
	defer p.restore(p.depth)
	start := p.at
	left := p.unary()
	for {
		name, power, width := p.operator()
		if power <= floor {
			return left
		}
		if name != "+" {
			p.deepen()
		}
		negated := p.is("<>") || p.is("!=")
		p.at += width
		left = p.negateIf(negated, start, p.builtin(start, name, left, p.value(power)))
	}
}

// unary: ('-' | '+' | '~') unary | postfix
func (p *parser) unary() ingress.Expr {
	start, name := p.at, "~"
	switch key := p.peek().key; {
	case key == "-" && p.ahead(1).kind != tokenNumber:
		name = "negative"
	case key == "+":
		name = "positive"
	case key != "~":
		return p.postfix()
	}
	defer p.restore(p.depth)
	p.deepen()
	p.next()
	return p.builtin(start, name, p.unary())
}

// postfix: primary ('[' value ']' | '.' name | '::' type | COLLATE collation)*
func (p *parser) postfix() ingress.Expr {
	defer p.restore(p.depth)
	start := p.at
	for e := p.primary(); ; p.deepen() {
		switch at := p.at; p.peek().key {
		case "[":
			p.next()
			p.deepen()
			key := p.value(0)
			p.expect("]")
			e = &ingress.Extract{Meta: p.meta(start), Input: e, Key: key}
		case ".":
			p.next()
			field := p.name()
			if name, ok := e.(*ingress.Name); ok && !name.Indirect && !name.Frame.Valid { // (a).b is a.b
				e = &ingress.Name{Meta: p.meta(start), Parts: append(slices.Clip(name.Parts), field)}
			} else {
				e = &ingress.Extract{Meta: p.meta(start), Input: e, Key: p.literal(at+1, types.String, field)}
			}
		case "::":
			p.next()
			t := p.dataType()
			e = &ingress.Cast{Meta: p.meta(start), Input: e, Type: t, Kind: ingress.CastSession}
		case ":":
			e = p.variantPath(start, e)
		default:
			if !p.is("COLLATE") || !p.ahead(1).isName() || p.ahead(1).key == "FROM" {
				return e
			}
			p.next()
			p.collation()
			name := p.span(p.at - 1).Text() // as written, which is how a generated name has it
			e = p.builtin(start, "collate", e, p.literal(at+1, types.BinaryString, strings.Trim(name, "`")))
		}
	}
}
