package resolve

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// The kinds of ALTER TABLE that leave the columns as they are, and that only a logged table takes.

func (r *resolver) alteredTable(name ingress.Path, change string) *plan.Table {
	return r.loggedTarget(name, change, diag.IncqlUnsupported, diag.DeltaMissingDeltaTable)
}

func (r *resolver) setProperties(c *ingress.SetProperties) plan.Relation {
	if c.View {
		return r.setViewProperties(c)
	}
	if table := r.plainTarget(c.Table); table != nil {
		return r.changeProperties(table, c)
	}
	table := r.alteredTable(c.Table, "changing a property or a comment")
	switch {
	case table == nil:
		return r.maintain(&ingress.Maintain{Table: c.Table})
	case c.Unset != nil:
		return r.upkeepOf(table, plan.VerbUnsetProperties, &plan.Upkeep{Unset: c.Unset})
	}
	return r.upkeepOf(table, plan.VerbSetProperties, &plan.Upkeep{Set: c.Set})
}

func hasCheck(table *plan.Table, name string) bool {
	isNamed := func(check plan.Check) bool { return strings.EqualFold(check.Name, name) }
	return slices.ContainsFunc(table.Source.Definition.Checks, isNamed)
}

func (r *resolver) addConstraint(c *ingress.AddConstraint) plan.Relation {
	table := r.alteredTable(c.Table, "ADD CONSTRAINT")
	if table == nil {
		return r.maintain(&ingress.Maintain{
			Table: c.Table, Exprs: []ingress.Expr{c.Condition}, Unmodelled: "a CHECK constraint",
		})
	}
	if hasCheck(table, c.Name) {
		panic(diag.New(diag.DeltaConstraintAlreadyExists, "%s has a constraint `%s` already", c.Table, c.Name))
	}
	if ingress.HasSubquery(c.Condition, r.Limits) {
		panic(diag.New(diag.DeltaUnsupportedExpressionCheckConstraint, "a constraint cannot hold a subquery"))
	}
	meta := ingress.Meta{Origin: c.Origin}
	// Later writes know the columns without the table's name.
	rows := &ingress.Named{Meta: meta, Input: &ingress.Table{Meta: meta, Name: c.Table}, Name: ingress.Path{"\x00"}}
	found := r.schemaOf(&ingress.Project{Meta: meta, Input: rows, Items: []ingress.Expr{c.Condition}})
	if len(found.Fields) != 1 || found.Fields[0].Type.Kind != types.KindBoolean {
		panic(diag.New(diag.DeltaNonBooleanCheckConstraint, "the constraint `%s` is neither true nor false", c.Name))
	}
	yes := &ingress.Literal{Meta: meta, Type: types.Boolean, Value: true}
	fails := ingress.Builtin(meta.Origin, "not", ingress.Builtin(meta.Origin, "<=>", c.Condition, yes))
	count := &ingress.Project{
		Meta: meta, Input: &ingress.Filter{Meta: meta, Input: rows, Predicate: fails},
		Items: []ingress.Expr{ingress.Builtin(meta.Origin, "count", yes)},
	}
	if failing := r.rowsNow(count)[0][0].(int64); failing > 0 {
		panic(diag.New(diag.DeltaNewCheckConstraintViolation, "%d rows of %s do not meet the constraint (%s)",
			failing, c.Table, c.Text))
	}
	return r.upkeepOf(table, plan.VerbAddConstraint, &plan.Upkeep{Check: plan.Check{Name: c.Name, SQL: c.Text}})
}

func (r *resolver) dropConstraint(c *ingress.DropConstraint) plan.Relation {
	table := r.alteredTable(c.Table, "DROP CONSTRAINT")
	if table == nil {
		return r.maintain(&ingress.Maintain{Table: c.Table})
	}
	if !c.IfExists && !hasCheck(table, c.Name) {
		panic(diag.New(diag.DeltaConstraintDoesNotExist, "%s has no constraint `%s`", c.Table, c.Name))
	}
	return r.upkeepOf(table, plan.VerbDropConstraint, &plan.Upkeep{Check: plan.Check{Name: c.Name}})
}

func (r *resolver) clusterBy(c *ingress.ClusterBy) plan.Relation {
	table := r.alteredTable(c.Table, "CLUSTER BY")
	if table == nil {
		return r.maintain(&ingress.Maintain{Table: c.Table, Exprs: namesAsExprs(c.Columns)})
	}
	if len(table.Source.PartitionedBy) > 0 {
		panic(diag.New(diag.DeltaAlterTableClusterByOnPartitionedTableNotAllowed, "%s is partitioned", c.Table))
	}
	upkeep := &plan.Upkeep{}
	for _, name := range c.Columns {
		path, _, exists := r.fieldAt(table.Schema(), name.Parts)
		if !exists {
			panic(diag.New(diag.DeltaColumnNotFoundInSchema, "%s has no column %s", c.Table, name.Parts).At(name.Origin))
		}
		upkeep.Columns = append(upkeep.Columns, path)
	}
	return r.upkeepOf(table, plan.VerbClusterBy, upkeep)
}
