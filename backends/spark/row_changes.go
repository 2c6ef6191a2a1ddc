package spark

import (
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
)

// The aliases keep the table's own names apart from the generated ones.
const targetAlias, sourceAlias = "incql_target", "incql_source"

var matchWords = map[ingress.MatchKind]string{
	ingress.MatchBoth: "MATCHED", ingress.MatchSourceOnly: "NOT MATCHED", ingress.MatchTargetOnly: "NOT MATCHED BY SOURCE",
}

// changeRows sends a DELETE, an UPDATE or a MERGE, which the cluster's Delta Lake carries out in one transaction.
func (w *remoteWrite) changeRows(write *plan.Write, values *plan.Plan) {
	refuseOptions(write.Target)
	g := newGenerator(values, settingsOf(write.Settings))
	project, ok := values.Root.(*plan.Project)
	if !ok {
		panic(uncovered(write, "this %s", strings.ToUpper(string(write.Mode))))
	}
	rows, table := project.Input, qualified(write.Target.Name)
	var sql string
	switch join, isJoin := rows.(*plan.Join); {
	case write.Mode == plan.WriteMerge && isJoin:
		sql = "MERGE INTO " + table + " AS " + targetAlias +
			"\nUSING (" + g.exactly(join.Right).sql() + ") AS " + sourceAlias
		for _, c := range join.Right.Output() {
			g.variables[c.ID] = sourceAlias + "." + name(c)
		}
		g.nameTarget(write, join.Left, targetAlias)
		sql += "\nON " + g.expr(join.Condition) + g.mergeClauses(write.Clauses, project.Items)
	case write.Mode == plan.WriteMerge:
		panic(uncovered(write, "this MERGE"))
	default:
		g.nameTarget(write, rows, table)
		sql = "DELETE FROM " + table
		if clause := write.Clauses[0]; !clause.Deletes {
			sql = "UPDATE " + table + " SET " + g.settingOf(clause, project.Items[1:])
		}
		if write.Clauses[0].IsConditional {
			sql += "\nWHERE " + g.expr(project.Items[0].Value)
		}
	}
	query := g.finish(sql)
	w.text, w.job, w.answer = query.String(), query.job(rootPlan(query.relation())), write.Answer
}

// nameTarget makes the columns of the table's rows stand for the table's own.
func (g *generator) nameTarget(write *plan.Write, rows plan.Relation, qualifier string) {
	if len(rows.Output()) != len(write.Target.Schema.Fields) {
		panic(uncovered(write, "a change of rows with a window function or a column of metadata"))
	}
	for _, c := range rows.Output() {
		g.variables[c.ID] = qualifier + "." + identifier(c.Name)
	}
}

func (g *generator) mergeClauses(clauses []*plan.Clause, items []*plan.Assignment) (sql string) {
	for _, clause := range clauses {
		condition, values := items[0], items[1:1+len(clause.Columns)]
		items = items[1+len(values):]
		sql += "\nWHEN " + matchWords[clause.When]
		if clause.IsConditional {
			sql += " AND " + g.expr(condition.Value)
		}
		switch {
		case clause.Deletes:
			sql += " THEN DELETE"
		case clause.When == ingress.MatchSourceOnly:
			columns := xslices.Map(clause.Columns, func(path ingress.Path) string { return qualified(path) })
			given := xslices.Map(values, func(item *plan.Assignment) string { return g.expr(item.Value) })
			sql += " THEN INSERT (" + commas(columns) + ") VALUES (" + commas(given) + ")"
		default:
			sql += " THEN UPDATE SET " + g.settingOf(clause, values)
		}
	}
	return sql
}

func (g *generator) settingOf(clause *plan.Clause, values []*plan.Assignment) string {
	list := make([]string, len(clause.Columns))
	for i, path := range clause.Columns {
		list[i] = qualified(path) + " = " + g.expr(values[i].Value)
	}
	return commas(list)
}
