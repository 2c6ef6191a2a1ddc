package sql

import (
	"fmt"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

// set: TIME ZONE (LOCAL | zone) | CATALOG name | (VARIABLE | VAR) assignments | (key ('=' value)?)?
func (p *parser) set() ingress.Command {
	switch {
	case p.accept("TIME", "ZONE"):
		p.use("set_config", 0)
		set := &ingress.SetConfig{Key: "spark.sql.session.timeZone", MachineZone: p.accept("LOCAL")}
		if !set.MachineZone {
			set.Value = new(p.timeZone())
		}
		return set
	case p.is("CATALOG") && p.ahead(1).key != "=":
		p.use("use", 0)
		if p.next(); p.peek().kind == tokenString {
			return &ingress.Use{Name: ingress.Path{p.stringValue()}, Catalog: true}
		}
		return &ingress.Use{Name: ingress.Path{p.name()}, Catalog: true}
	case (p.is("VARIABLE") || p.is("VAR")) && (p.ahead(1).isName() || p.ahead(1).key == "("):
		p.next()
		return p.setVariables()
	case p.inScript:
		return p.setVariables()
	case p.is("-", "V"):
		p.use("show_object", p.at)
	}
	p.use("set_config", 0)
	key, value, assigned := strings.Cut(p.rest(), "=")
	set := &ingress.SetConfig{Key: p.configKey(key), Statement: true}
	if assigned {
		// The value is the text as it stands, quotes and comments included. Only backticks are taken off.
		if value = strings.TrimSpace(value + p.lexer.text[p.tokens[p.at-1].end:p.lexer.at]); isBackquoted(value) {
			value = unquoteName(value)
		}
		if set.Value = &value; set.Key == "" {
			p.fail(0, diag.InvalidSetSyntax, "SET needs a key before the '='")
		}
	}
	return set
}

// rest returns the text from the next token to the end of the statement.
func (p *parser) rest() string {
	start := p.at
	p.skipRest()
	text := p.span(start).Text()
	p.checkSubstitution(text, start)
	return text
}

func isBackquoted(text string) bool {
	return len(text) > 1 && text[0] == '`' && text[len(text)-1] == '`'
}

func (p *parser) configKey(text string) string {
	if text = strings.TrimSpace(text); isBackquoted(text) {
		return unquoteName(text)
	}
	for _, c := range []byte(strings.ToUpper(text)) {
		if !isWordByte(c) && c != '.' && c != ':' {
			p.fail(0, diag.InvalidSetSyntax, "the key %q needs backticks; write SET key or SET key=value", text)
		}
	}
	return text
}

// timeZone: string | interval
func (p *parser) timeZone() string {
	const second, widest = int64(1e6), 18 * 3600
	start := p.at
	if !p.is("INTERVAL") {
		return p.stringValue()
	}
	interval := p.interval()
	micros, sign := interval.Value.(int64), '+'
	seconds := micros / second
	if seconds < 0 {
		seconds, sign = -seconds, '-'
	}
	if interval.Type.Kind != types.KindDayTime || seconds > widest || micros%second != 0 {
		p.fail(start, diag.InvalidIntervalFormatTimezoneIntervalOutOfRange, "a zone is whole seconds, within 18 hours of UTC")
	}
	if seconds == 0 {
		return "Z"
	}
	return strings.TrimSuffix(fmt.Sprintf("%c%02d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60), ":00")
}

// setVariables: assignment, ... | '(' path, ... ')' '=' '(' query ')'
func (p *parser) setVariables() ingress.Command {
	start := p.at
	p.use("variable", 0)
	if p.is("(") {
		names := group(p, p.columnName)
		p.expect("=")
		return &ingress.SetVariables{Names: names, Query: p.parenthesizedQuery()}
	}
	var names []*ingress.Name
	var values []ingress.Expr
	for _, a := range list(p, p.assignment) {
		names, values = append(names, &ingress.Name{Meta: a.Meta, Parts: a.Column}), append(values, a.Value)
	}
	row := &ingress.Project{Meta: p.meta(start), Input: &ingress.OneRow{Meta: p.meta(start)}, Items: values}
	return &ingress.SetVariables{Names: names, Query: row}
}

// useDatabase: (CATALOG | DATABASE | SCHEMA | NAMESPACE)? path
func (p *parser) useDatabase() ingress.Command {
	p.use("use", 0)
	isCatalog := p.ahead(1).isName() && p.acceptAny("CATALOG", "DATABASE", "SCHEMA", "NAMESPACE") == "CATALOG"
	return &ingress.Use{Name: p.objectPath(), Catalog: isCatalog}
}

// declare: (OR REPLACE)? (VARIABLE | VAR)? path, ... type? ((DEFAULT | '=') expr)?
func (p *parser) declare() ingress.Command {
	p.use("variable", 0)
	declare := &ingress.DeclareVariable{Replace: p.accept("OR", "REPLACE")}
	if p.ahead(1).isName() {
		p.acceptAny("VARIABLE", "VAR")
	}
	declare.Names = list(p, p.columnName)
	if p.peek().isName() && !p.is("DEFAULT") {
		declare.Type = p.dataType()
	}
	if p.acceptAny("DEFAULT", "=") != "" {
		declare.Default = p.expr()
	} else if declare.Type == nil {
		p.fail(0, diag.InvalidSQLSyntaxVariableTypeOrDefaultRequired, "a variable needs a type or a default")
	}
	return declare
}

// executeImmediate: IMMEDIATE expr (INTO path, ...)? (USING (namedExpr, ... | '(' namedExpr, ... ')'))?
func (p *parser) executeImmediate() ingress.Command {
	p.use("execute_immediate", 0)
	p.expect("IMMEDIATE")
	execute := &ingress.ExecuteImmediate{Text: p.expr()}
	if p.accept("INTO") {
		execute.Into = list(p, p.columnName)
	}
	switch {
	case !p.accept("USING"):
	case p.is("(") && !p.peek().query && p.afterGroup().kind == tokenEnd:
		execute.Args = group(p, p.namedExpr)
	default:
		execute.Args = list(p, p.namedExpr)
	}
	return execute
}
