// Package sql decodes Spark SQL into the ingress plan, in time linear in the text. It looks no name up.
package sql

import (
	"io"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/limit"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
)

// Options is what decoding needs from the session and the request. The zero value parses with Spark's defaults.
type Options struct {
	Rules  *profile.Rules
	Limits *limit.Set
	// Named and Positional are the values of the parameters :name and ?.
	Named      map[string]ingress.Expr
	Positional []ingress.Expr
	// Open lets a declaration leave a type UNKNOWN, and a table open by a column `*` of that type.
	Open bool
	// Dry takes the features that are analyzed and cannot be run.
	Dry bool
	// Evaluate folds the constant string expression in IDENTIFIER(...). Without it, only literals are taken.
	Evaluate func(ingress.Expr) (string, error)
	// Setting gives the value that stands for ${key}. Without it, there is none.
	Setting func(key string) (string, bool)

	inScript bool
}

// Decode parses one statement. With an error it still returns the plan's envelope, which has no root.
func Decode(source *diag.Source, options Options) (*ingress.Plan, error) {
	script := NewScript(source)
	plan, err := script.Next(options)
	if err == nil && script.More() {
		plan.Root = nil
		return plan, diag.New(diag.ParseSyntaxError, "only one statement is allowed here").At(script.lexer.here())
	}
	return plan, err
}

// Script decodes the statements of a text one at a time, since a SET may change how the next one parses.
type Script struct {
	lexer   lexer
	started bool
}

// NewScript returns a script that stands before the first statement.
func NewScript(source *diag.Source) *Script { return &Script{lexer: newLexer(source)} }

// IsEmpty reports whether a text has only comments and space.
func IsEmpty(source *diag.Source) bool { return !NewScript(source).lexer.skipSeparators() }

// More reports whether Next has a statement or an error to return. A text with no statement at all is an error.
func (s *Script) More() bool { return s.lexer.skipSeparators() || !s.started }

// Next decodes the next statement, as Decode does, or returns io.EOF after the last. It can go on after an error.
func (s *Script) Next(options Options) (*ingress.Plan, error) {
	if !s.More() {
		return nil, io.EOF
	}
	s.started = true
	p := newParser(&s.lexer, options)
	root, err := run(p, (*parser).statement)
	p.plan.Root = root
	return p.plan, err
}

// Parser reads the parts of SQL that turn up outside statements. It implements ingress.Parser.
type Parser struct{ Options }

var _ ingress.Parser = Parser{}

// Query reads a query.
func (p Parser) Query(source *diag.Source) (ingress.Relation, error) {
	return fragment(source, p.Options, (*parser).query)
}

// Expr reads an expression.
func (p Parser) Expr(source *diag.Source) (ingress.Expr, error) {
	return fragment(source, p.Options, (*parser).expr)
}

// Function reads a function's definition, from its parameters on.
func (p Parser) Function(source *diag.Source) (*ingress.CreateFunction, error) {
	return fragment(source, p.Options, (*parser).functionDefinition)
}

// Under returns the parser with other rules.
func (p Parser) Under(rules *profile.Rules) ingress.Parser {
	p.Rules = rules
	return p
}

// NamedExpr reads an expression with an optional alias, as selectExpr takes it.
func (p Parser) NamedExpr(source *diag.Source) (ingress.Expr, error) {
	return fragment(source, p.Options, (*parser).namedExpr)
}

// Path reads a name in parts, such as db.`my table`.
func (p Parser) Path(source *diag.Source) (ingress.Path, error) {
	return fragment(source, p.Options, (*parser).path)
}

// Type reads a type, or a list of columns such as "a INT, b STRING", which gives a struct.
func (p Parser) Type(source *diag.Source) (*types.Type, error) {
	t, typeErr := fragment(source, p.Options, (*parser).dataType)
	if typeErr == nil {
		return t, nil
	}
	looksLikeColumns := false
	t, err := fragment(source, p.Options, func(p *parser) *types.Type {
		second := p.ahead(1)
		looksLikeColumns = second.kind != tokenEnd && second.key != "(" && second.key != "<"
		return types.Struct(list(p, p.field)...)
	})
	// The reading that got further knows better what was meant.
	if err != nil && (!looksLikeColumns || diag.From(typeErr).Origin.Start > diag.From(err).Origin.Start) {
		return nil, typeErr
	}
	return t, err
}

// AttributeName splits a DataFrame column name at the dots outside backticks. Any other character is part of a name.
func AttributeName(name string) (ingress.Path, error) {
	var path ingress.Path
	for rest := name; ; rest = rest[1:] {
		end := strings.IndexAny(rest+".", ".`")
		part, valid := rest[:end], end > 0 || name == ""
		if strings.HasPrefix(rest, "`") {
			if end, valid = closingQuote(rest, 0, false); valid {
				part = unquoteName(rest[:end])
			}
		}
		if rest = rest[end:]; !valid || rest != "" && rest[0] != '.' {
			return nil, diag.New(diag.InvalidAttributeNameSyntax, "the column name %q is not well formed", name).
				WithHint("put backticks around a whole part, and double a backtick inside it")
		}
		if path = append(path, part); rest == "" {
			return path, nil
		}
	}
}

func fragment[T any](source *diag.Source, options Options, rule func(*parser) T) (T, error) {
	lexer := newLexer(source)
	return run(newParser(&lexer, options), func(p *parser) T {
		result := rule(p)
		if p.peek().kind == tokenEnd && lexer.skipSeparators() {
			p.failAt(lexer.here(), diag.ParseSyntaxError, "nothing may follow the semicolon")
		}
		return result
	})
}

// run applies a rule to the next statement's tokens, which it must use up.
func run[T any](p *parser, rule func(*parser) T) (_ T, err error) {
	defer diag.Catch(&err)
	p.tokens = p.lexer.statement(p.Rules, p.Limits)
	p.substitute()
	result := rule(p)
	if p.peek().kind != tokenEnd {
		p.expected("the end of the statement")
	}
	// Dumps and evidence walk a plan before it is analyzed. Only a long text can hold a chain that is too long for that.
	if root, ok := any(result).(ingress.Node); ok && len(p.tokens) > p.Limits.Links() {
		ingress.EnforceSize(root, p.Limits)
	}
	return result, nil
}
