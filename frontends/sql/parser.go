package sql

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/limit"
	"github.com/incql/incql/ir/profile"
)

// parser is a cursor over one statement's tokens. Its rules raise a diagnostic by panicking, and run catches it.
type parser struct {
	Options
	lexer        *lexer
	plan         *ingress.Plan
	tokens       []token
	at           int
	depth        int
	marker       string // ":" or "?", once a parameter was read
	inSelectList bool
	// declared is the table whose definition is being read, if one is.
	declared *ingress.CreateTable
}

func newParser(lexer *lexer, options Options) *parser {
	if options.Rules == nil {
		options.Rules = profile.DefaultRules()
	}
	return &parser{Options: options, lexer: lexer, plan: &ingress.Plan{Frontend: ingress.SQLFrontend, Dry: options.Dry}}
}

func (p *parser) peek() *token { return &p.tokens[p.at] }

// ahead returns the token n places on, or the end.
func (p *parser) ahead(n int) *token { return &p.tokens[min(p.at+n, len(p.tokens)-1)] }

// afterGroup returns the token after the ")" that closes the current "(".
func (p *parser) afterGroup() *token { return p.ahead(int(p.peek().link) + 1 - p.at) }

func (p *parser) next() *token {
	t := p.peek()
	if t.kind != tokenEnd {
		p.at++
	}
	return t
}

func (p *parser) text(t *token) string { return p.lexer.text[t.start:t.end] }

// is reports whether the next tokens are these keywords or symbols.
func (p *parser) is(keys ...string) bool {
	for i, key := range keys {
		if p.tokens[p.at+i].key != key { // the end token matches nothing, and so stops the loop in range
			return false
		}
	}
	return true
}

// accept moves past the keys if they all come next.
func (p *parser) accept(keys ...string) bool {
	if !p.is(keys...) {
		return false
	}
	p.at += len(keys)
	return true
}

// acceptAny moves past one of the keys, and returns it or "".
func (p *parser) acceptAny(keys ...string) string {
	for _, key := range keys {
		if p.peek().key == key {
			return p.next().key
		}
	}
	return ""
}

func (p *parser) expect(keys ...string) {
	for _, key := range keys {
		p.expectAny(key)
	}
}

func (p *parser) expectAny(keys ...string) string {
	key := p.acceptAny(keys...)
	if key == "" {
		p.expected("'" + strings.Join(keys, "' or '") + "'")
	}
	return key
}

// skipRest moves to the end of the statement.
func (p *parser) skipRest() { p.at = len(p.tokens) - 1 }

// list parses item (',' item)*.
func list[T any](p *parser, item func() T) []T {
	items := append(make([]T, 0, 2), item())
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// group parses '(' item (',' item)* ')'.
func group[T any](p *parser, item func() T) []T {
	p.expect("(")
	items := list(p, item)
	if !p.accept(")") {
		p.expected("',' or ')'")
	}
	return items
}

// optionalGroup is a group that may be empty.
func optionalGroup[T any](p *parser, item func() T) []T {
	if p.accept("(", ")") {
		return nil
	}
	return group(p, item)
}

// span is the text from the token at start to the last one read, or that one token if it is not read yet.
func (p *parser) span(start int) diag.Origin {
	return diag.Origin{Source: p.lexer.source, Start: p.tokens[start].start, End: p.tokens[max(start, p.at-1)].end}
}

func (p *parser) meta(start int) ingress.Meta { return ingress.Meta{Origin: p.span(start)} }

func (p *parser) builtin(start int, name string, args ...ingress.Expr) *ingress.Call {
	return ingress.Builtin(p.span(start), name, args...)
}

// deepen counts one level of nesting. A rule that calls it defers p.restore(p.depth) first.
func (p *parser) deepen() {
	p.depth++
	if past := p.Limits.Check(limit.Depth, p.depth); past != nil {
		panic(past.At(p.span(p.at)))
	}
}

func (p *parser) restore(depth int) { p.depth = depth }

// use records a feature of the coverage table, and stops at one that is not supported.
func (p *parser) use(feature string, start int) {
	if refusal := p.plan.Use(feature, p.span(start)); refusal != nil {
		panic(refusal)
	}
}

// refuseAny uses an unsupported feature if one of the keys comes next.
func (p *parser) refuseAny(feature string, keys ...string) {
	if p.acceptAny(keys...) != "" {
		p.use(feature, p.at-1)
	}
}

func (p *parser) fail(start int, code diag.Code, format string, args ...any) {
	p.failAt(p.span(start), code, format, args...)
}

func (p *parser) failAt(origin diag.Origin, code diag.Code, format string, args ...any) {
	panic(diag.New(code, format, args...).At(origin))
}

// expected raises a syntax error at the next token.
func (p *parser) expected(what string) {
	const shown = 40
	switch t := p.peek(); {
	case t.key == "${":
		p.use("unset_substitution", p.at)
	case t.kind == tokenEnd:
		p.fail(p.at, diag.ParseSyntaxError, "expected %s, but the statement ends here", what)
	case t.kind == tokenUnclosed && p.text(t)[0] == '/':
		p.fail(p.at, diag.UnclosedBracketedComment, "this comment is never closed with */")
	case t.kind == tokenUnclosed:
		p.fail(p.at, diag.ParseSyntaxError, "this quote is never closed")
	default:
		p.fail(p.at, diag.ParseSyntaxError, "expected %s, but found %.*q", what, shown, p.text(t))
	}
}
