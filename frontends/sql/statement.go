package sql

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
)

// statement: script | query | with? change | command
func (p *parser) statement() ingress.Node {
	if p.peek().kind == tokenEnd {
		p.fail(p.at, diag.ParseEmptyStatement, "there is no statement")
	}
	if p.is("BEGIN") {
		return p.script()
	}
	start := p.at
	with := p.with()
	var command ingress.Command
	switch {
	case p.atQuery() || p.is("("):
		query := within(with, p.queryBody())
		p.refuseAny("multi_insert", "INSERT")
		return query
	case with == nil && p.atHistory(0) && p.Dry: // whose rows count as data that was not read
		return p.history()
	case with == nil && p.atHistory(0):
		command = &ingress.DescribeHistory{History: p.history()}
	case p.is("INSERT"):
		command = p.insert(with)
	case p.is("MERGE"):
		command = p.merge(with)
	case with != nil && (p.is("DELETE") || p.is("UPDATE")):
		panic(diag.Unsupported("WITH before %s", p.peek().key).WithHint("put it in the subquery that needs it").
			At(p.span(start)))
	case with != nil:
		p.expected("a query")
	default:
		command = p.command()
	}
	command.Info().Origin = p.span(start)
	return command
}

func (p *parser) command() ingress.Command {
	p.refuseAny("procedure", "CALL")
	if command := p.maintenance(); command != nil {
		return command
	}
	if p.is("SET", "TAG", "ON", "COLUMN") || p.is("UNSET", "TAG", "ON", "COLUMN") {
		return p.setTag()
	}
	p.refuseAny("resource", "LIST")
	p.refuseAny("hive_command", "LOAD", "EXPORT", "IMPORT", "LOCK", "UNLOCK", "START", "COMMIT", "ROLLBACK")
	switch p.next().key {
	case "SET":
		return p.set()
	case "RESET":
		p.use("set_config", 0)
		return &ingress.ResetConfig{Key: p.configKey(p.rest())}
	case "USE":
		return p.useDatabase()
	case "DECLARE":
		return p.declare()
	case "EXECUTE":
		return p.executeImmediate()
	case "CREATE":
		return p.create()
	case "REPLACE":
		p.expect("TABLE")
		return p.createTable(true, false)
	case "DROP":
		return p.drop()
	case "ALTER":
		return p.alter()
	case "DELETE":
		return p.deleteRows()
	case "UPDATE":
		return p.update()
	case "TRUNCATE":
		p.use("truncate", 0)
		p.expect("TABLE")
		return &ingress.Truncate{Table: p.objectPath(), Partition: p.fixedPartition()}
	case "REFRESH", "MSCK", "REPAIR":
		return p.refresh()
	case "CACHE", "UNCACHE", "CLEAR":
		return p.cache()
	case "DESCRIBE", "DESC":
		return p.describe()
	case "SHOW":
		return p.show()
	case "EXPLAIN":
		return p.explain()
	}
	p.at = 0
	p.expected("a statement")
	return nil
}

// explain: (EXTENDED | FORMATTED | CODEGEN | COST | LINEAGE | EVIDENCE)? query
func (p *parser) explain() ingress.Command {
	p.use("explain", 0)
	mode := strings.ToLower(p.acceptAny("EXTENDED", "FORMATTED", "CODEGEN", "COST", "LINEAGE", "EVIDENCE"))
	if mode == "" {
		mode = "simple"
	}
	p.refuseAny("explain_command", "CREATE", "INSERT", "DROP", "ALTER", "MERGE", "UPDATE", "DELETE", "SET", "SHOW",
		"DESCRIBE", "DESC")
	return &ingress.Explain{Mode: mode, Query: p.query()}
}

// cache: CACHE LAZY? TABLE path (OPTIONS properties)? (AS? query)? | UNCACHE TABLE (IF EXISTS)? path | CLEAR CACHE
func (p *parser) cache() ingress.Command {
	p.use("cache", 0)
	switch p.tokens[0].key {
	case "CLEAR":
		p.expect("CACHE")
		return &ingress.Cache{Remove: true}
	case "UNCACHE":
		p.expect("TABLE")
		return &ingress.Cache{Remove: true, IfExists: p.accept("IF", "EXISTS"), Table: p.objectPath()}
	}
	eager := !p.accept("LAZY")
	p.expect("TABLE")
	name := p.objectPath()
	if p.accept("OPTIONS") {
		p.properties() // they choose a storage level, which changes no result
	}
	if !p.accept("AS") && !p.atQuery() {
		return &ingress.Cache{Table: name, Eager: eager}
	}
	view := &ingress.CreateView{Name: name, Scope: ingress.ScopeTemporary, Cached: true, Eager: eager}
	view.Query, view.Text = p.viewQuery()
	return view
}

// refresh: (REFRESH | MSCK? REPAIR) TABLE path (SYNC PARTITIONS)?
func (p *parser) refresh() ingress.Command {
	p.use("refresh", 0)
	if p.tokens[0].key == "MSCK" {
		p.expect("REPAIR")
	}
	if !p.accept("TABLE") {
		p.use("resource", 0)
	}
	refresh := &ingress.Refresh{Table: p.declaredName(), Recover: p.tokens[0].key != "REFRESH"}
	if !p.accept("SYNC", "PARTITIONS") && p.Dry && p.acceptAny("ADD", "DROP", "SYNC") != "" {
		p.expectAny("PARTITIONS", "METADATA")
	}
	return refresh
}
