package resolve

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
)

// alteration returns a change whose After is a copy of the catalog's entry, for the caller to edit.
func (r *resolver) alteration(table *plan.Table) *plan.CatalogChange {
	change := &plan.CatalogChange{Kind: plan.ChangeAlter, Name: table.Name, Before: table, After: table.Clone()}
	if table.Source.Pinned != nil && table.Name != (plan.TableName{}) { // the entry holds no version
		entry := diag.Must(r.Catalog.Table(r.ctx(), table.Name))
		if entry == nil {
			panic(NotFound(table.Name.Path()))
		}
		change.After = entry.Clone()
		change.After.Source.Schema, change.After.Source.PartitionedBy = table.Schema(), table.Source.PartitionedBy
	}
	return change
}

// refuseLogged raises Spark's error for a statement that suits only tables of plain files.
func (r *resolver) refuseLogged(table *plan.Table, code diag.Code, statement string) {
	if !table.IsView() && r.isLogged(table.Source) {
		panic(diag.New(code, "%s does not suit %s, whose log lists its files", statement, table.Source))
	}
}

func (r *resolver) renameTable(c *ingress.RenameTable) plan.Relation {
	found := r.requireObject(c.Table)
	switch {
	case found.View != nil:
		return renameTemporaryView(found, c.To)
	case c.View && !found.isView():
		panic(diag.New(diag.ExpectViewNotTableUseAlterTable, "%s is a table", c.Table).WithHint("use ALTER TABLE"))
	case !c.View && found.isView():
		panic(diag.New(diag.ExpectTableNotViewUseAlterView, "%s is a view", c.Table).WithHint("use ALTER VIEW"))
	case found.Name == plan.TableName{} && !r.Open:
		panic(diag.New(diag.InvalidQuery, "%s is a path, which cannot be renamed", c.Table))
	case c.To.Last() == "":
		panic(invalidName(""))
	}
	to := found.Name.Parent().Child(c.To.Last())
	r.requireValidName(to)
	switch {
	case len(c.To) > 1 && r.tableName(c.To) != to:
		panic(diag.New(diag.InvalidQuery, "%s cannot be moved to another database", c.Table))
	case r.findQualified(to) != nil:
		panic(catalog.AlreadyExists(to))
	}
	change := r.alteration(found.Table)
	change.After.Name, change.After.Source.Name = to, to.Path()
	if parent := r.namespace(to.Parent()); parent != nil {
		change.After.Home = parent.Location
	}
	return change
}

func renameTemporaryView(found *Object, to ingress.Path) plan.Relation {
	if found.Name.Namespace != "" || len(to) > 1 {
		panic(diag.Unsupported("renaming a global temporary view, or moving a temporary one to a database,"))
	}
	after := &plan.Table{Name: plan.TableName{Object: strings.ToLower(to[0])}, Source: &plan.Source{Name: to}}
	return &plan.CatalogChange{Kind: plan.ChangeAlter, Name: found.Name, After: after}
}

func (r *resolver) refresh(c *ingress.Refresh) plan.Relation {
	if c.Table == nil {
		return unchanged(plan.TableName{})
	}
	found := r.requireObject(c.Table)
	if c.Recover && found.Table != nil {
		r.refuseLogged(found.Table, diag.NotSupportedCommandForV2Table, "MSCK REPAIR TABLE")
	}
	switch {
	case !c.Recover || r.Open && found.schema().IsOpen():
		return unchanged(found.Name)
	case found.isView() || len(found.Table.Source.PartitionedBy) == 0:
		panic(diag.New(diag.NotAPartitionedTable, "%s has no partitions to recover", c.Table))
	case !found.Table.Unrecovered:
		r.partitions(found.Table) // a provider that cannot list them cannot recover them
		return unchanged(found.Name)
	}
	change := r.alteration(found.Table)
	change.After.Unrecovered = false
	return change
}

func (r *resolver) dropObject(c *ingress.DropObject) plan.Relation {
	switch c.Kind {
	case ingress.ObjectTable, ingress.ObjectView:
		return r.dropRelation(c)
	case ingress.ObjectFunction:
		return r.dropFunction(c)
	case ingress.ObjectDatabase:
		return r.dropNamespace(c, r.namespaceName(c.Name))
	case ingress.ObjectCatalog:
		return r.dropNamespace(c, plan.TableName{}.Child(strings.Join(c.Name, ".")))
	}
	panic(diag.Unsupported("dropping a %s", c.Kind))
}

// dropRelation drops a view or a table. With Temporary set, it leaves the catalog alone.
func (r *resolver) dropRelation(c *ingress.DropObject) plan.Relation {
	found := r.findObject(c.Name)
	isMissing := found == nil || c.Temporary && found.View == nil
	switch {
	case isMissing && (c.IfExists || r.Open && !c.Temporary):
		return unchanged(r.tableName(c.Name))
	case isMissing:
		panic(NotFound(c.Name))
	case found.Table != nil && found.isView() != (c.Kind == ingress.ObjectView):
		panic(diag.New(diag.WrongCommandForObjectType, "%s is no %s", found.Name, c.Kind))
	}
	return &plan.CatalogChange{Kind: plan.ChangeDrop, Name: found.Name, Before: found.Table}
}

func (r *resolver) dropNamespace(c *ingress.DropObject, name plan.TableName) plan.Relation {
	switch {
	case name.Namespace == plan.DefaultNamespace || name == plan.TableName{Catalog: plan.DefaultCatalog}:
		panic(diag.New(diag.UnsupportedFeatureDropDatabase, "the default %s cannot be dropped", c.Kind))
	case c.IfExists && !r.hasNamespace(name):
		return unchanged(name)
	case name.Namespace != "":
		r.requireNamespace(name)
	case name.Catalog == "" || !r.hasNamespace(name):
		panic(r.catalogNotFound(name))
	}
	if !c.Cascade && r.holdsTables(name) {
		panic(catalog.NotEmpty(name))
	}
	return &plan.CatalogChange{Kind: plan.ChangeDrop, Name: name, Cascade: c.Cascade}
}

func (r *resolver) holdsTables(name plan.TableName) bool {
	return r.storedFunctions(name) != nil || slices.ContainsFunc(r.childNames(name), func(child string) bool {
		return name.Namespace != "" || r.holdsTables(name.Child(child))
	})
}
