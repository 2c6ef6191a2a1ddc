package resolve

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// isOnCluster reports whether a cluster is to change the rows by itself. It is told the clauses, and not their effect.
func (c *rowChange) isOnCluster() bool {
	return c.table.Source.Provider == plan.Cluster && formats.Named(c.table.Source.Format).Logged && !c.Open
}

// clausesOfEachRow completes a DELETE or an UPDATE.
func (c *rowChange) clausesOfEachRow(write *plan.Write, action *ingress.MergeAction) {
	rows := c.queryFrame(c.rows)
	write.Answer = countsOf("num_affected_rows")
	c.setClauses(write, rows, []*ingress.MergeAction{action}, func(ingress.MatchKind) *frame { return rows })
}

// clausesOfMerge completes a MERGE. A clause without a match sees only the side that has the row.
func (c *rowChange) clausesOfMerge(write *plan.Write, m *ingress.Merge, source *types.Type) {
	if m.Evolves {
		panic(diag.Unsupported("MERGE WITH SCHEMA EVOLUTION into a cluster's table"))
	}
	both := c.queryFrame(c.join(m, c.rows, m.Source, ingress.JoinInner))
	var actions []*ingress.MergeAction
	actions = append(actions, c.spelledOut(actionsWhen(m, ingress.MatchBoth), source, c.width(), "")...)
	actions = append(actions, c.spelledOut(actionsWhen(m, ingress.MatchSourceOnly), source, 0, "")...)
	actions = append(actions, actionsWhen(m, ingress.MatchTargetOnly)...)
	sides := map[ingress.MatchKind]*frame{
		ingress.MatchBoth: both, ingress.MatchTargetOnly: both.inputs[0], ingress.MatchSourceOnly: both.inputs[1],
	}
	write.Answer = countsOf("num_affected_rows", "num_updated_rows", "num_deleted_rows", "num_inserted_rows")
	c.setClauses(write, both, actions, func(when ingress.MatchKind) *frame { return sides[when] })
}

// setClauses leaves the values uncast, since the table's format has its own rules for storing them.
func (c *rowChange) setClauses(
	write *plan.Write, rows *frame, actions []*ingress.MergeAction, side func(ingress.MatchKind) *frame,
) {
	c.refuseUnsentKeys()
	if policy, _ := c.session.Profile.Get("spark.sql.storeAssignmentPolicy"); !strings.EqualFold(policy, "ANSI") {
		panic(diag.Unsupported("changing the rows of a cluster's table under the store assignment policy %s", policy))
	}
	list := c.newList(rows)
	for _, action := range actions {
		s := &scope{input: side(action.When)}
		clause := &plan.Clause{When: action.When, Deletes: action.Delete, IsConditional: action.Condition != nil}
		var condition ingress.Expr = &ingress.Literal{Meta: c.meta, Type: types.Boolean, Value: true}
		if clause.IsConditional {
			condition = action.Condition
		}
		list.define("condition", c.condition(condition, s, diag.DatatypeMismatchFilterNotBoolean))
		for _, a := range action.Assignments {
			clause.Columns = append(clause.Columns, c.withoutQualifier(a.Column))
			list.define("value", c.expr(a.Value, s))
		}
		write.Clauses = append(write.Clauses, clause)
	}
	values := c.finish(list, rows.rel)
	c.stamp(values.rel, c.rows)
	write.Effect = c.plan(values).Root
}
