package resolve

import (
	"cmp"
	"slices"

	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
)

// requireDry refuses what only a dry run can take.
func (r *resolver) requireDry(what string) {
	if !r.Open {
		panic(diag.Unsupported("%s", what))
	}
}

// checkAgainst resolves expressions over the columns of a table, for their errors alone.
func (r *resolver) checkAgainst(table ingress.Path, exprs ...ingress.Expr) {
	if len(exprs) > 0 {
		r.schemaOf(&ingress.Project{Input: &ingress.Table{Name: table}, Items: exprs})
	}
}

func (r *resolver) maintain(c *ingress.Maintain) plan.Relation {
	if c.Table == nil {
		return unchanged(plan.TableName{})
	}
	found := r.requireObject(c.Table)
	r.checkAgainst(c.Table, c.Exprs...)
	if len(c.Partition) > 0 {
		r.partitionValues(r.requireTable(found), c.Partition)
	}
	if c.Unmodelled == "" || !r.Setup || found.isView() {
		return unchanged(found.Name)
	}
	change := r.alteration(found.Table)
	change.After.Source.Unmodelled = cmp.Or(found.Table.Source.Unmodelled, c.Unmodelled)
	return change
}

// tagColumn changes nothing: tags are kept in the evidence.
func (r *resolver) tagColumn(c *ingress.TagColumn) plan.Relation {
	found := r.requireObject(c.Table)
	if found.View != nil {
		panic(diag.New(diag.ExpectPermanentViewNotTemp, "%s is a temporary view, which takes no tags", c.Table))
	}
	r.checkAgainst(c.Table, c.Column)
	change := unchanged(found.Name)
	change.Before = found.Table
	return change
}

// analyzeTable keeps statistics only of a whole table of plain files. They change no result.
func (r *resolver) analyzeTable(c *ingress.AnalyzeTable) plan.Relation {
	if c.Table == nil {
		return unchanged(r.requireNamespace(r.namespaceName(c.Database)))
	}
	found := r.requireObject(c.Table)
	switch {
	case found.View != nil:
		panic(diag.New(diag.ExpectPermanentViewNotTemp, "%s is a temporary view, and this needs a table", c.Table))
	case found.isView():
		panic(diag.New(diag.UnsupportedFeatureAnalyzeView, "%s is a view, and this needs a table", c.Table))
	}
	r.refuseLogged(found.Table, diag.NotSupportedCommandForV2Table, "ANALYZE TABLE")
	schema := found.schema()
	for _, name := range c.Columns {
		if r.columnIndex(schema, name) < 0 && !schema.IsOpen() {
			panic(diag.New(diag.ColumnNotFound, "%s has no column `%s`", c.Table, name).Suggest(name, fieldNames(schema)))
		}
	}
	wanted := r.partitionValues(found.Table, c.Partition)
	isWanted := func(name string) bool { return catalog.InPartition(name, wanted) }
	if len(wanted) > 0 && !r.Open && !r.Setup && !slices.ContainsFunc(r.partitions(found.Table), isWanted) {
		panic(diag.New(diag.PartitionsNotFound, "%s has no such partition", c.Table))
	}
	if table := r.plainTarget(c.Table); table != nil && r.Data != nil && len(wanted) == 0 {
		return r.measured(table, c)
	}
	return unchanged(found.Name)
}
