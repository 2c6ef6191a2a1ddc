package sql

import (
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

// createFunction: (IF NOT EXISTS)? path functionDefinition
func (p *parser) createFunction(replace, temporary bool) ingress.Command {
	ifNotExists, name := p.ifNotExists(), p.objectPath()
	p.refuseAny("jvm_function", "AS")
	p.use("create_function", 0)
	switch {
	case replace && ifNotExists:
		p.fail(0, diag.InvalidSQLSyntaxCreateRoutineWithIfNotExistsAndReplace, "IF NOT EXISTS does not go with OR REPLACE")
	case temporary && len(name) > 1:
		p.fail(0, diag.InvalidSQLSyntaxCreateTempFuncWithDatabase, "the name of a temporary function has one part")
	}
	f := p.functionDefinition()
	f.Name, f.Temporary, f.Replace, f.IfNotExists = name, temporary, replace, ifNotExists
	return f
}

// functionDefinition: '(' parameter, ... ')' (RETURNS (type | TABLE ('(' field, ... ')')?))? trait* RETURN
// (query | expr)
func (p *parser) functionDefinition() *ingress.CreateFunction {
	start := p.at
	f := &ingress.CreateFunction{Params: optionalGroup(p, p.functionParameter)}
	isTable := p.accept("RETURNS", "TABLE")
	if isTable && p.is("(") {
		f.Returns = types.Struct(group(p, p.field)...)
	} else if !isTable && p.accept("RETURNS") {
		f.Returns = p.dataType()
	}
	for !p.accept("RETURN") {
		p.functionTrait(f)
	}
	isQuery := p.atQuery() && (!p.is("(") || isTable || p.afterGroup().kind == tokenEnd)
	switch body := p.at; {
	case isTable && !isQuery:
		p.fail(body, diag.UserDefinedFunctionsSQLTableUDFBodyMustBeAQuery, "a table function returns a query")
	case isTable:
		f.Query = p.query()
	case isQuery:
		query := p.query()
		f.Body = valueOf(query, p.meta(body))
	default:
		f.Body = p.expr()
	}
	if p.marker == "" {
		f.Text = p.span(start).Text()
	}
	return f
}

// valueOf returns the expression that a query of one value is. As in Spark, one without FROM is no subquery.
func valueOf(query ingress.Relation, meta ingress.Meta) ingress.Expr {
	list, ok := query.(*ingress.Project)
	if ok && len(list.Items) == 1 && list.Input.NodeKind() == ingress.KindOneRow {
		return list.Items[0]
	}
	return &ingress.Subquery{Meta: meta, Kind: ingress.SubqueryScalar, Query: query}
}

// functionParameter: column, which is neither generated nor constrained
func (p *parser) functionParameter() *ingress.ColumnDefinition {
	param := p.column()
	switch {
	case p.is("GENERATED"):
		p.fail(p.at, diag.InvalidSQLSyntaxCreateFuncWithGeneratedColumnsAsParameters, "a parameter cannot be generated")
	case p.atConstraint() || p.is("UNIQUE") || p.is("REFERENCES"):
		p.fail(p.at, diag.InvalidSQLSyntaxCreateFuncWithColumnConstraints, "a parameter takes no constraint")
	}
	return param
}

// functionTrait reads a clause that describes a SQL function, and does not change what it returns.
func (p *parser) functionTrait(f *ingress.CreateFunction) {
	switch {
	case p.accept("COMMENT"):
		f.Comment = p.stringValue()
	case p.accept("CONTAINS", "SQL"):
		f.Access = ingress.AccessNoData
	case p.accept("READS", "SQL", "DATA"):
		f.Access = ingress.AccessData
	case p.accept("LANGUAGE", "SQL"), p.accept("DETERMINISTIC"), p.accept("NOT", "DETERMINISTIC"),
		p.accept("CALLED", "ON", "NULL", "INPUT"):
	default:
		p.expected("'RETURN'")
	}
}
