package sql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

// insert: INSERT (INTO | OVERWRITE) TABLE? path partition (BY NAME | '(' name, ... ')')? (REPLACE WHERE expr)? query
func (p *parser) insert(with *ingress.With) ingress.Command {
	p.use("insert", p.at)
	p.expect("INSERT")
	insert := &ingress.Insert{Overwrite: p.expectAny("INTO", "OVERWRITE") == "OVERWRITE"}
	if p.is("LOCAL", "DIRECTORY") || p.is("DIRECTORY") && (p.ahead(1).kind == tokenString || p.ahead(1).key == "USING") {
		return p.insertDirectory(with)
	}
	p.accept("TABLE")
	insert.Table, insert.Partition = p.objectPath(), p.partition()
	if p.is("IF") {
		p.use("insert_replace", p.at)
		p.expect("IF", "NOT", "EXISTS")
		insert.Replacing = p.literal(p.at-1, types.Boolean, false) // no row that exists
	}
	if insert.ByName = p.accept("BY", "NAME"); !insert.ByName && p.is("(") && !p.peek().query {
		insert.Columns = group(p, p.name)
	}
	if p.is("REPLACE") {
		p.use("insert_replace", p.at)
		p.expect("REPLACE", "WHERE")
		insert.Overwrite, insert.Replacing = true, p.expr()
	}
	insert.Query = within(with, p.query())
	return insert
}

// insertDirectory: LOCAL? DIRECTORY string? (USING path (OPTIONS properties)? | hiveClause*) query
func (p *parser) insertDirectory(with *ingress.With) ingress.Command {
	p.use("insert_directory", p.at)
	p.accept("LOCAL")
	p.expect("DIRECTORY")
	save := &ingress.Save{Mode: ingress.SaveOverwrite}
	if !p.is("USING") {
		save.Path = p.stringValue()
	}
	var hive hiveFormat
	for p.hiveClause(&hive) {
	}
	if save.Format = cmp.Or(hive.name(), "hive"); p.accept("USING") {
		save.Format = p.format()
	}
	if p.accept("OPTIONS") {
		save.Options = p.properties()
	}
	save.Path = cmp.Or(save.Path, takePath(save.Options))
	save.Query = within(with, p.query())
	return save
}

// partition: (PARTITION '(' (name ('=' literal)?), ... ')')?
func (p *parser) partition() []*ingress.PartitionValue {
	if !p.accept("PARTITION") {
		return nil
	}
	seen := map[string]bool{}
	return group(p, func() *ingress.PartitionValue {
		start := p.at
		entry := &ingress.PartitionValue{Column: p.name()}
		key := entry.Column
		if !p.Rules.CaseSensitive {
			key = strings.ToLower(key)
		}
		if seen[key] {
			p.fail(start, diag.DuplicateKey, "the partition column `%s` is given twice", entry.Column)
		}
		seen[key] = true
		if p.accept("=") {
			at := p.at
			switch entry.Value = p.primary(); entry.Value.(type) {
			case *ingress.Literal, *ingress.TypedLiteral:
			default:
				p.fail(at, diag.ParseSyntaxError, "the value of a partition is a literal")
			}
		}
		entry.Meta = p.meta(start)
		return entry
	})
}

// fixedPartition is a partition in which each column has a value.
func (p *parser) fixedPartition() []*ingress.PartitionValue {
	entries := p.partition()
	for _, entry := range entries {
		if entry.Value == nil {
			p.failAt(entry.Origin, diag.InvalidSQLSyntaxEmptyPartitionValue,
				"the partition column `%s` needs a value", entry.Column)
		}
	}
	return entries
}

// target: path (AS? name)?
func (p *parser) target() (table ingress.Path, alias string) {
	if table = p.objectPath(); p.accept("AS") || p.atTableAlias() {
		alias = p.name()
	}
	if p.is("(") {
		p.fail(p.at, diag.ColumnAliasesNotAllowed, "the columns of the table that is changed cannot be renamed")
	}
	return table, alias
}

// condition: (keyword expr)?
func (p *parser) condition(keyword string) ingress.Expr {
	if p.accept(keyword) {
		return p.expr()
	}
	return nil
}

// assignment: path '=' expr
func (p *parser) assignment() *ingress.Assignment {
	start := p.at
	column := p.path()
	p.expect("=")
	value := p.expr()
	return &ingress.Assignment{Meta: p.meta(start), Column: column, Value: value}
}

// deleteRows: FROM target (WHERE expr)?
func (p *parser) deleteRows() ingress.Command {
	p.use("delete", 0)
	p.expect("FROM")
	table, alias := p.target()
	return &ingress.Delete{Table: table, Alias: alias, Predicate: p.condition("WHERE")}
}

// update: target SET assignment, ... (WHERE expr)?
func (p *parser) update() ingress.Command {
	p.use("update", 0)
	table, alias := p.target()
	p.expect("SET")
	return &ingress.Update{Table: table, Alias: alias, Assignments: list(p, p.assignment), Predicate: p.condition("WHERE")}
}

// merge: MERGE (WITH SCHEMA EVOLUTION)? INTO target USING relationPrimary ON expr mergeAction+
func (p *parser) merge(with *ingress.With) ingress.Command {
	p.use("merge", p.at)
	p.expect("MERGE")
	merge := &ingress.Merge{Evolves: p.accept("WITH", "SCHEMA", "EVOLUTION")}
	if merge.Evolves {
		p.use("schema_evolution", p.at-3)
	}
	p.expect("INTO")
	merge.Table, merge.Alias = p.target()
	p.expect("USING")
	merge.Source = within(with, p.relationPrimary())
	p.expect("ON")
	merge.Condition = p.expr()
	if !p.is("WHEN") {
		p.fail(p.at, diag.MergeWithoutWhen, "MERGE needs a WHEN clause")
	}
	for p.is("WHEN") {
		action := p.mergeAction()
		if count := len(merge.Actions); count > 0 {
			p.checkOrder(merge.Actions[count-1], action)
		}
		merge.Actions = append(merge.Actions, action)
	}
	return merge
}

var matchOrder = []ingress.MatchKind{ingress.MatchBoth, ingress.MatchSourceOnly, ingress.MatchTargetOnly}

func (p *parser) checkOrder(earlier, later *ingress.MergeAction) {
	at := slices.Index(matchOrder, earlier.When)
	if slices.Index(matchOrder, later.When) < at {
		p.failAt(later.Origin, diag.ParseSyntaxError,
			"the clauses of MERGE come in the order MATCHED, NOT MATCHED, NOT MATCHED BY SOURCE")
	}
	codes := []diag.Code{
		diag.NonLastMatchedClauseOmitCondition, diag.NonLastNotMatchedByTargetClauseOmitCondition,
		diag.NonLastNotMatchedBySourceClauseOmitCondition,
	}
	if earlier.When == later.When && earlier.Condition == nil {
		p.failAt(earlier.Origin, codes[at], "only the last clause of its kind may lack a condition")
	}
}

// mergeAction: WHEN (MATCHED | NOT MATCHED (BY (TARGET | SOURCE))?) (AND expr)? THEN (DELETE | UPDATE SET ('*' |
// assignment, ...) | INSERT inserted)
func (p *parser) mergeAction() *ingress.MergeAction {
	start, action := p.at, &ingress.MergeAction{When: ingress.MatchBoth}
	p.expect("WHEN")
	if p.accept("NOT", "MATCHED", "BY", "SOURCE") {
		action.When = ingress.MatchTargetOnly
	} else if p.accept("NOT", "MATCHED") {
		p.accept("BY", "TARGET")
		action.When = ingress.MatchSourceOnly
	} else {
		p.expect("MATCHED")
	}
	action.Condition = p.condition("AND")
	p.expect("THEN")
	if action.When == ingress.MatchSourceOnly {
		p.expect("INSERT")
		action.Assignments = p.inserted()
	} else if action.Delete = p.expectAny("UPDATE", "DELETE") == "DELETE"; !action.Delete {
		if p.expect("SET"); action.When == ingress.MatchTargetOnly || !p.accept("*") {
			action.Assignments = list(p, p.assignment)
		}
	}
	action.Meta = p.meta(start)
	return action
}

// inserted: '*' | '(' path, ... ')' VALUES '(' expr, ... ')'
func (p *parser) inserted() (assignments []*ingress.Assignment) {
	start := p.at
	if p.accept("*") {
		return nil
	}
	columns := group(p, p.columnName)
	p.expect("VALUES")
	values := group(p, p.expr)
	if len(values) != len(columns) {
		p.fail(start, diag.InvalidStatement, "INSERT lists %d columns and %d values", len(columns), len(values))
	}
	for i, column := range columns {
		assignments = append(assignments, &ingress.Assignment{Meta: column.Meta, Column: column.Parts, Value: values[i]})
	}
	return assignments
}
