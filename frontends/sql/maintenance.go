package sql

import (
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
)

// maintenance reads a statement that looks after tables, or the cluster. It returns nil if none comes next.
func (p *parser) maintenance() ingress.Command {
	switch p.peek().key {
	case "OPTIMIZE":
		return p.optimize()
	case "COMMENT":
		return p.comment()
	case "ANALYZE":
		return p.analyze()
	case "VACUUM":
		return p.vacuum()
	case "RESTORE":
		return p.restoreTable()
	case "REORG":
		return p.reorg()
	case "CONVERT":
		return p.convert()
	case "FSCK":
		p.use("fsck", 0)
		p.expect("FSCK", "REPAIR", "TABLE")
		return p.onlyAnalyzed("fsck", p.maintained())
	case "GENERATE":
		p.use("generate_manifest", 0)
	case "GRANT", "REVOKE", "DENY":
		p.use("access_control", 0)
	case "ADD":
		p.use("add_resource", 0)
		p.next()
		p.expectAny("JAR", "JARS", "FILE", "FILES", "ARCHIVE", "ARCHIVES")
	default:
		return nil
	}
	p.skipRest()
	return &ingress.Maintain{}
}

// onlyAnalyzed passes over the rest of a statement on a table, of which a run refuses the feature.
func (p *parser) onlyAnalyzed(feature string, table ingress.Path) *ingress.Maintain {
	p.use(feature, p.at)
	p.skipRest()
	return &ingress.Maintain{Table: table}
}

// comment: COMMENT ON (TABLE | VIEW | COLUMN | name) path IS (string | NULL)
func (p *parser) comment() ingress.Command {
	p.expect("COMMENT", "ON")
	kind, name, text := p.next().key, p.columnName(), ""
	if p.expect("IS"); !p.accept("NULL") {
		text = p.stringValue()
	}
	switch last := len(name.Parts) - 1; {
	case kind == "TABLE":
		p.use("alter_properties", 0)
		return &ingress.SetProperties{Table: name.Parts, Set: map[string]string{"comment": text}}
	case kind == "DATABASE" || kind == "SCHEMA" || kind == "NAMESPACE":
		return &ingress.AlterDatabase{Name: name.Parts, Comment: &text}
	case kind == "COLUMN" && last == 0:
		p.failAt(name.Origin, diag.ParseSyntaxError, "the column needs the name of its table in front")
	case kind == "COLUMN":
		p.use("alter_column", 0)
		column := &ingress.Name{Meta: name.Meta, Parts: name.Parts[last:]}
		return &ingress.ChangeColumns{Table: name.Parts[:last], Columns: []*ingress.Name{column}, Comment: &text}
	}
	if p.use("alter_metadata", 0); kind == "VIEW" {
		return &ingress.Maintain{Table: name.Parts}
	}
	return &ingress.Maintain{}
}

// analyze: ANALYZE (TABLE path partition | TABLES ((FROM | IN) path)?) COMPUTE STATISTICS
// (NOSCAN | FOR COLUMNS name, ... | FOR ALL COLUMNS)?
func (p *parser) analyze() ingress.Command {
	p.use("statistics", 0)
	p.next()
	analyze := &ingress.AnalyzeTable{}
	if p.expectAny("TABLE", "TABLES") == "TABLE" {
		analyze.Table, analyze.Partition = p.objectPath(), p.partition()
	} else if p.acceptAny("FROM", "IN") != "" {
		analyze.Database = p.objectPath()
	}
	if p.expect("COMPUTE"); p.accept("DELTA") {
		p.use("delta_statistics", p.at-1)
	}
	p.expect("STATISTICS")
	analyze.NoScan = p.accept("NOSCAN")
	switch {
	case analyze.NoScan || analyze.Table == nil:
	case p.accept("FOR", "ALL", "COLUMNS"):
		analyze.AllColumns = true
	case p.accept("FOR", "COLUMNS"):
		analyze.Columns = list(p, p.name)
	}
	return analyze
}
