package sql

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
)

// createView: (IF NOT EXISTS)? path ('(' column, ... ')')? (USING name (OPTIONS properties)? | viewClause* AS query)
func (p *parser) createView(replace bool, scope ingress.ScopeKind) ingress.Command {
	p.use("create_view", 0)
	view := &ingress.CreateView{Scope: scope, Replace: replace, IfNotExists: p.ifNotExists(), Name: p.declaredName()}
	switch temporary := scope != ingress.ScopePermanent; {
	case view.IfNotExists && (replace || temporary):
		p.fail(0, diag.InvalidStatement, "IF NOT EXISTS goes with neither OR REPLACE nor TEMPORARY")
	case temporary && len(view.Name) > 1:
		p.fail(0, diag.TempViewNameTooManyNameParts, "the name of a temporary view has one part, unlike %s", view.Name)
	case temporary && (p.is("USING") || p.is("(") && p.afterGroup().key == "USING"):
		view.Query = p.files()
		return view
	}
	if p.is("(") {
		view.Columns = group(p, func() *ingress.ColumnDefinition {
			start := p.at
			return p.columnOptions(start, &ingress.ColumnDefinition{Name: p.name()})
		})
	}
	for !p.accept("AS") {
		p.viewClause(view)
	}
	view.Query, view.Text = p.viewQuery()
	return view
}

// viewClause: COMMENT string | TBLPROPERTIES properties | schemaBinding | DEFAULT COLLATION name
func (p *parser) viewClause(view *ingress.CreateView) {
	isTemporary := view.Scope != ingress.ScopePermanent
	switch {
	case p.accept("COMMENT"):
		view.Comment = p.stringValue()
	case p.is("TBLPROPERTIES") && isTemporary:
		p.fail(p.at, diag.InvalidStatement, "a temporary view has no properties")
	case p.accept("TBLPROPERTIES"):
		view.Properties = p.properties()
	case p.is("WITH", "SCHEMA") && isTemporary:
		p.fail(p.at, diag.UnsupportedFeatureTemporaryViewWithSchemaBindingMode, "a temporary view takes no WITH SCHEMA")
	case p.is("WITH", "SCHEMA"):
		view.Binding = p.schemaBinding()
	case p.accept("DEFAULT", "COLLATION"):
		view.Collation = p.collation()
	default:
		p.expected("'AS'")
	}
}

// schemaBinding: WITH SCHEMA (BINDING | COMPENSATION | TYPE? EVOLUTION)
func (p *parser) schemaBinding() ingress.BindingKind {
	p.expect("WITH", "SCHEMA")
	if p.accept("TYPE", "EVOLUTION") {
		return ingress.BindingTypeEvolution
	}
	return ingress.BindingKind(strings.ToLower(p.expectAny("BINDING", "COMPENSATION", "EVOLUTION")))
}

// viewQuery reads a query and its text. One with parameters has no text that could be parsed again.
func (p *parser) viewQuery() (query ingress.Relation, text string) {
	start := p.at
	if query = p.query(); p.marker == "" {
		text = p.span(start).Text()
	}
	return query, text
}

// viewChange: propertyChange | schemaBinding | AS? query. It returns nil for any other.
func (p *parser) viewChange(name ingress.Path) ingress.Command {
	switch {
	case p.is("SET", "TBLPROPERTIES") || p.is("UNSET", "TBLPROPERTIES"):
		change := p.propertyChange(name)
		change.View = true
		return change
	case p.is("WITH", "SCHEMA"):
		return &ingress.BindView{View: name, Binding: p.schemaBinding()}
	case p.accept("AS") || p.atQuery():
		view := &ingress.CreateView{Name: name, Scope: ingress.ScopePermanent, Replace: true, Alters: true}
		view.Query, view.Text = p.viewQuery()
		return view
	}
	return nil
}
