package sql

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
)

// describe: QUERY? query | DATABASE EXTENDED? path | TABLE? (EXTENDED | FORMATTED)? path partition name?
func (p *parser) describe() ingress.Command {
	p.use("describe", 0)
	if p.ahead(1).kind != tokenEnd && p.ahead(1).key != "." {
		p.refuseAny("describe_object", "FUNCTION", "CATALOG", "PROCEDURE")
		if p.acceptAny("DATABASE", "SCHEMA", "NAMESPACE") != "" {
			return &ingress.DescribeDatabase{Extended: p.accept("EXTENDED"), Name: p.objectPath()}
		}
		if p.accept("QUERY") || !p.accept("TABLE") && p.atQuery() {
			return &ingress.Describe{Query: p.query()}
		}
	}
	describe := &ingress.Describe{Extended: p.acceptAny("EXTENDED", "FORMATTED") != "", Table: p.objectPath()}
	if p.is("PARTITION", "(") {
		describe.Partition = p.fixedPartition()
	}
	if p.peek().isName() && !p.is("AS", "JSON") {
		describe.Column = p.name()
	}
	switch {
	case p.is("."):
		p.fail(p.at, diag.InvalidStatement, "DESCRIBE takes a column, and no field of one")
	case p.is("AS", "JSON") || describe.Partition != nil && (describe.Extended || describe.Column != ""):
		p.use("describe_object", p.at)
	}
	return describe
}

// show: (TABLES | VIEWS | DATABASES | FUNCTIONS | CATALOGS) ((FROM | IN) path)? (LIKE? string)? | COLUMNS showColumns |
// PARTITIONS path partition | TBLPROPERTIES showProperties | CURRENT NAMESPACE | CREATE TABLE path (AS SERDE)?
func (p *parser) show() ingress.Command {
	p.use("show", 0)
	if p.accept("TABLE", "EXTENDED") {
		return p.showTableDetails()
	}
	if p.accept("CREATE", "TABLE") {
		return &ingress.ShowCreate{Table: p.objectPath(), AsSerde: p.accept("AS", "SERDE")}
	}
	p.refuseAny("show_object", "CREATE", "TABLE", "PROCEDURES")
	show := &ingress.Show{Kind: ingress.ObjectDatabase}
	switch maker := p.acceptAny("ALL", "USER", "SYSTEM"); {
	case maker != "" && !p.is("FUNCTIONS"):
		p.expected("'FUNCTIONS'")
	case maker != "ALL":
		show.Maker = ingress.MakerKind(strings.ToLower(maker))
	}
	switch p.expectAny("TABLES", "VIEWS", "DATABASES", "SCHEMAS", "NAMESPACES", "FUNCTIONS", "COLUMNS", "PARTITIONS",
		"CATALOGS", "CURRENT", "TBLPROPERTIES") {
	case "CATALOGS":
		show.Kind = ingress.ObjectCatalog
	case "CURRENT":
		p.expectAny("NAMESPACE", "DATABASE", "SCHEMA")
		return &ingress.ShowCurrent{}
	case "TBLPROPERTIES":
		return p.showProperties()
	case "TABLES":
		show.Kind = ingress.ObjectTable
	case "VIEWS":
		show.Kind = ingress.ObjectView
	case "FUNCTIONS":
		show.Kind = ingress.ObjectFunction
	case "PARTITIONS":
		return &ingress.ShowPartitions{Table: p.objectPath(), Partition: p.fixedPartition()}
	case "COLUMNS":
		return p.showColumns()
	}
	if show.Kind != ingress.ObjectCatalog && p.acceptAny("FROM", "IN") != "" {
		show.Database = p.objectPath()
	}
	switch like := p.accept("LIKE"); {
	case show.Kind == ingress.ObjectFunction && p.peek().isName():
		show.Pattern = new(p.path().Last())
	case like || p.peek().kind != tokenEnd:
		show.Pattern = new(p.stringValue())
	}
	return show
}

// showTableDetails: ((FROM | IN) path)? LIKE string
func (p *parser) showTableDetails() ingress.Command {
	show := &ingress.ShowTableDetails{}
	if p.acceptAny("FROM", "IN") != "" {
		show.Database = p.objectPath()
	}
	p.expect("LIKE")
	show.Pattern = p.stringValue()
	p.refuseAny("show_object", "PARTITION")
	return show
}

// showColumns: (FROM | IN) path ((FROM | IN) path)?
func (p *parser) showColumns() ingress.Command {
	p.expectAny("FROM", "IN")
	table := p.objectPath()
	if p.acceptAny("FROM", "IN") == "" {
		return &ingress.ShowColumns{Table: table}
	}
	start := p.at
	database := p.objectPath()
	if len(table) == 1 {
		table = append(database, table[0])
	} else if !strings.EqualFold(table[len(table)-2], database.Last()) {
		p.fail(start, diag.ShowColumnsWithConflictNamespace, "%s is not in the database %s", table, database)
	}
	return &ingress.ShowColumns{Table: table}
}

// showProperties: path ('(' (string | path) ')')?
func (p *parser) showProperties() ingress.Command {
	show := &ingress.ShowProperties{Table: p.objectPath()}
	if p.accept("(") {
		if p.peek().kind == tokenString {
			show.Key = new(p.stringValue())
		} else {
			show.Key = new(strings.Join(p.path(), "."))
		}
		p.expect(")")
	}
	return show
}
