package sql

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
)

// create: (OR REPLACE)? (GLOBAL? TEMPORARY)? (VIEW | FUNCTION | EXTERNAL? TABLE | DATABASE | CATALOG) ...
func (p *parser) create() ingress.Command {
	replace, scope := p.accept("OR", "REPLACE"), ingress.ScopePermanent
	if p.accept("GLOBAL") {
		if p.expectAny("TEMPORARY", "TEMP"); !p.is("VIEW") {
			p.expected("'VIEW'")
		}
		scope = ingress.ScopeGlobal
	} else if p.acceptAny("TEMPORARY", "TEMP") != "" {
		scope = ingress.ScopeTemporary
	}
	p.refuseAny("stream", "STREAMING", "MATERIALIZED", "FLOW")
	p.refuseAny("hive_command", "INDEX", "ROLE", "MACRO")
	external := p.accept("EXTERNAL")
	if external && !p.is("TABLE") {
		p.expected("'TABLE'")
	}
	switch kind := p.expectAny("VIEW", "FUNCTION", "TABLE", "DATABASE", "SCHEMA", "NAMESPACE", "CATALOG"); {
	case kind == "VIEW":
		return p.createView(replace, scope)
	case kind == "FUNCTION":
		return p.createFunction(replace, scope != ingress.ScopePermanent)
	case scope != ingress.ScopePermanent:
		p.fail(0, diag.InvalidStatement, "a %s cannot be temporary; use CREATE TEMPORARY VIEW", kind)
	case kind == "TABLE":
		return p.createTable(replace, external)
	case replace:
		p.fail(0, diag.ParseSyntaxError, "a %s cannot be replaced", strings.ToLower(kind))
	case kind == "CATALOG":
		created := p.createDatabase()
		created.Catalog = true
		return created
	}
	return p.createDatabase()
}

func (p *parser) ifNotExists() bool { return p.accept("IF", "NOT", "EXISTS") }

// files: ('(' field, ... ')')? USING path (OPTIONS properties)?
func (p *parser) files() ingress.Relation {
	start, files := p.at, &ingress.Files{}
	if p.is("(") {
		files.Schema = types.Struct(group(p, p.field)...)
	}
	p.expect("USING")
	files.Format = p.format()
	if p.accept("OPTIONS") {
		files.Options = p.properties()
	}
	if path := takePath(files.Options); path != "" {
		files.Paths = []string{path}
	}
	files.Meta = p.meta(start)
	return files
}

// createDatabase: (IF NOT EXISTS)? path
// (COMMENT string | LOCATION string | WITH DBPROPERTIES properties | DEFAULT COLLATION name)*
func (p *parser) createDatabase() *ingress.CreateDatabase {
	p.use("create_database", 0)
	database := &ingress.CreateDatabase{IfNotExists: p.ifNotExists(), Name: p.objectPath()}
	for {
		switch p.acceptAny("COMMENT", "LOCATION", "WITH", "DEFAULT") {
		case "COMMENT":
			database.Comment = p.stringValue()
		case "LOCATION":
			database.Location = p.stringValue()
		case "WITH":
			p.expectAny("DBPROPERTIES", "PROPERTIES")
			database.Properties = p.properties()
		case "DEFAULT":
			database.Collation = p.databaseCollation()
		default:
			return database
		}
	}
}

// databaseCollation: COLLATION name
func (p *parser) databaseCollation() string {
	if p.expect("COLLATION"); !p.Rules.DatabaseCollations && !p.Dry {
		p.fail(p.at-1, diag.UnsupportedFeatureSchemaLevelCollations, "a database takes a collation only with %s",
			profile.KeyDatabaseCollations)
	}
	return p.collation()
}
