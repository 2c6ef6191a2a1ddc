package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// The kinds of ALTER that change only the catalog's entry: of a table of plain files, a view or a database.

// plainTarget returns the table of plain files that a statement of a run names, or nil for any other.
func (r *resolver) plainTarget(name ingress.Path) *plan.Table {
	if r.Open || r.Setup || r.isPath(name) && r.findObject(name) == nil {
		return nil
	}
	table := r.requireTable(r.requireObject(name))
	if formats.Named(table.Source.Format).Logged || table.Source.Provider != "" {
		return nil
	}
	return table
}

func (r *resolver) changeProperties(table *plan.Table, c *ingress.SetProperties) plan.Relation {
	change := r.alteration(table)
	after := change.After
	after.Properties = map[string]string{"comment": table.Comment}
	maps.Copy(after.Properties, table.Properties)
	maps.Copy(after.Properties, c.Set)
	for _, key := range c.Unset {
		delete(after.Properties, key)
	}
	after.Comment = after.Properties["comment"]
	delete(after.Properties, "comment")
	return change
}

// changePlainColumn takes only what leaves the files as they are, as Spark does.
func (r *resolver) changePlainColumn(table *plan.Table, c *ingress.ChangeColumns) plan.Relation {
	column := c.Columns[0]
	if c.Drop && c.IfExists {
		column = nil
	}
	var path []string
	var f types.Field
	if column != nil {
		path, f = r.requireField(table.Schema(), column.Parts, column.Origin)
	}
	switch {
	case c.Drop || c.To != "" || c.First || c.After != "" || c.SetNotNull || c.DropNotNull || len(path) > 1:
		panic(diag.New(diag.UnsupportedFeatureTableOperation,
			"in a table of %s files, only the comment and the default of a column can change", table.Source.Format).
			WithHint("use a Delta table"))
	case slices.Contains(table.Source.PartitionedBy, f.Name):
		panic(diag.New(diag.CannotAlterPartitionColumn, "`%s` is a partition column", f.Name))
	case c.Type != nil && !c.Type.Uncollated().Equal(f.Type.Uncollated()):
		panic(diag.New(diag.NotSupportedChangeColumn, "`%s` cannot change from %s to %s", f.Name, f.Type.SQL(), c.Type.SQL()))
	case c.Type != nil && !c.Type.Equal(f.Type) && table.Source.Buckets != nil:
		panic(diag.Unsupported("changing a collation in a table with buckets"))
	case c.Default != nil:
		r.checkDefaults([]*ingress.ColumnDefinition{{Meta: c.Meta, Name: f.Name, Type: f.Type, Default: *c.Default}})
	}
	change := r.alteration(table)
	change.After.Source.Schema = r.withChange(table.Schema(), path, c)
	return change
}

func (r *resolver) setLocation(c *ingress.SetLocation) plan.Relation {
	table := r.plainTarget(c.Table)
	if table == nil || table.Managed || len(table.Source.PartitionedBy) > 0 {
		panic(diag.Unsupported("moving a table that is managed, partitioned or no table of plain files").
			WithHint("declare a new table at that location"))
	}
	change := r.alteration(table)
	change.After.Source.Paths = []string{r.locate(c.Location)}
	return change
}

// partitionName returns the folder of a partition, whose clause must give every partition column.
func (r *resolver) partitionName(table *plan.Table, clause []*ingress.PartitionValue) string {
	requirePartitioned(table)
	values, columns := r.partitionValues(table, clause), table.Source.PartitionedBy
	if len(values) != len(columns) {
		panic(diag.New(diag.InvalidQuery, "the partition needs a value for each of %s", strings.Join(columns, ", ")))
	}
	return strings.Join(xslices.Map(columns, func(column string) string {
		return catalog.PartitionName(column, values[column])
	}), "/")
}

// addPartitions cannot tell a partition that others have written from one that was added, and takes both.
func (r *resolver) addPartitions(c *ingress.AddPartitions) plan.Relation {
	table := r.plainTarget(c.Table)
	if table == nil {
		r.refuseLogged(r.requireTable(r.requireObject(c.Table)),
			diag.InvalidPartitionOperationPartitionManagementIsUnsupported, "ADD PARTITION")
		panic(diag.Unsupported("ADD PARTITION on a cluster's table"))
	}
	change, taken := r.alteration(table), table.AddedPartitions
	if table.Managed {
		taken = r.partitions(table)
	}
	for _, clause := range c.Partitions {
		name := r.partitionName(table, clause)
		if slices.Contains(taken, name) && !c.IfNotExists {
			panic(diag.New(diag.PartitionsAlreadyExist, "%s has the partition %s already", c.Table, name))
		}
		change.After.AddedPartitions = append(slices.Clip(change.After.AddedPartitions), name)
	}
	slices.Sort(change.After.AddedPartitions)
	change.After.AddedPartitions = slices.Compact(change.After.AddedPartitions)
	return change
}

// forgetPartitions has a write take the added partitions that it drops or replaces out of the table's entry.
func forgetPartitions(write *plan.Write) {
	table := write.Table
	if table == nil || write.Declares || write.Mode != plan.WriteOverwrite || write.Verb == plan.VerbTruncate {
		return
	}
	isGone := func(name string) bool { return catalog.InPartition(name, write.Partition) }
	if slices.ContainsFunc(table.AddedPartitions, isGone) {
		write.Afterwards, write.IfExists = table.Clone(), true // it may have no files
		write.Afterwards.AddedPartitions = slices.DeleteFunc(slices.Clone(table.AddedPartitions), isGone)
	}
}

// permanentView returns the entry of a view, or nil for one that an open analysis does not know.
func (r *resolver) permanentView(name ingress.Path, ifTemporary, ifTable diag.Code) *plan.Table {
	switch found := r.requireObject(name); {
	case found.View != nil:
		panic(diag.New(ifTemporary, "%s is a temporary view", name))
	case found.isView():
		return found.Table
	case isUndeclared(found.Table):
		return nil
	}
	panic(diag.New(ifTable, "%s is a table, and this needs a view", name))
}

func (r *resolver) setViewProperties(c *ingress.SetProperties) plan.Relation {
	if view := r.permanentView(c.Table, diag.ExpectPermanentViewNotTemp, diag.ExpectViewNotTableUseAlterTable); view != nil {
		return r.changeProperties(view, c)
	}
	return unchanged(r.tableName(c.Table))
}

func (r *resolver) bindView(c *ingress.BindView) plan.Relation {
	view := r.permanentView(c.View, diag.UnsupportedFeatureTemporaryViewWithSchemaBindingMode,
		diag.ExpectViewNotTableNoAlternative)
	if view == nil {
		return unchanged(r.tableName(c.View))
	}
	change := r.alteration(view)
	change.After.Binding = r.newBinding(c.Binding)
	return change
}

func (r *resolver) alterNamespace(c *ingress.AlterDatabase) plan.Relation {
	name := r.requireNamespace(r.namespaceName(c.Name))
	if r.namespace(name) == nil {
		return unchanged(name)
	}
	next := *r.namespace(name)
	next.Comment = *cmp.Or(c.Comment, &next.Comment)
	next.Collation = cmp.Or(c.Collation, next.Collation)
	isRelative := c.Location != "" && !strings.HasPrefix(c.Location, "/") && !strings.Contains(c.Location, ":/")
	if isRelative && !r.Open && !r.Setup {
		panic(diag.Unsupported("a relative location for a database").WithHint("give the whole path"))
	}
	if c.Location != "" {
		next.Location = r.locate(c.Location)
	}
	properties := map[string]string{}
	maps.Copy(properties, next.Properties)
	maps.Copy(properties, c.Properties)
	next.Properties = properties
	return &plan.CatalogChange{Kind: plan.ChangeAlter, Name: name, Namespace: &next}
}
