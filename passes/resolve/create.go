package resolve

import (
	"cmp"
	"strings"

	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// newTable returns the catalog's entry for a table in a namespace that exists. Without a path it is managed.
func (r *resolver) newTable(path ingress.Path, source *plan.Source) *plan.Table {
	table := &plan.Table{Name: r.tableName(path), Source: source, Managed: len(source.Paths) == 0}
	if parent := r.namespace(r.requireNamespace(table.Name.Parent())); parent != nil {
		table.Home = parent.Location
	}
	r.requireValidName(table.Name)
	if table.Managed && r.Setup && strings.Contains(table.Home, ":/") { // its files are there, and not ours
		source.Paths, table.Managed = []string{table.Home + "/" + table.Name.Object}, false
	}
	source.Name = table.Name.Path()
	return table
}

// requireValidName checks the parts of a new name, which may become those of folders.
func (r *resolver) requireValidName(name plan.TableName) {
	allowed := "abcdefghijklmnopqrstuvwxyz0123456789_"
	if r.Open || r.Setup { // as other catalogs than Spark's own do
		allowed += "-"
	}
	for _, part := range name.Qualified() {
		if strings.Trim(part, allowed) != "" {
			panic(invalidName(part))
		}
	}
}

func invalidName(name string) *diag.Diagnostic {
	return diag.New(diag.InvalidSchemaOrRelationName,
		"%s is no name for a table or a database, which has only letters, digits and _", types.QuoteName(name))
}

func (r *resolver) createTable(c *ingress.CreateTable) plan.Relation {
	if c = new(*c); !r.isPath(c.Name) {
		c.Collation = r.defaultCollation(c.Name, c.Collation)
	}
	if c.Columns = collatedColumns(c.Columns, c.Collation); c.Query != nil {
		r = r.collating(c.Collation)
	}
	if r.isPath(c.Name) {
		return r.createAtPath(c)
	}
	source := r.newSource(c.Format, c.Location, c.Options, c.PartitionedBy)
	source.Buckets, source.Unmodelled = c.Buckets, c.Unmodelled
	table := r.newTable(c.Name, source)
	table.Comment, table.Properties, table.Collation = c.Comment, c.Properties, c.Collation
	table.Spelling = c.Spelling
	if c.Like != nil && c.Format == "" {
		if like := r.requireObject(c.Like); !like.isView() && r.hasLog(like.Table) {
			source.Format = like.Table.Source.Format
		}
	}
	if r.isLogged(source) {
		return r.createLogged(c, table)
	}
	r.refuseLoggedClauses(c)
	switch {
	case c.Query != nil:
		write := &plan.Write{Mode: plan.WriteCreate, Table: table}
		if c.Replace {
			write.Mode, write.Verb = plan.WriteOverwrite, plan.VerbReplaceTable
		} else if c.IfNotExists {
			write.Mode = plan.WriteIgnore
		}
		return r.fillTable(write, c.Query, c.Keys)
	case c.IfNotExists && r.findQualified(table.Name) != nil:
		return unchanged(table.Name)
	case c.Like != nil:
		r.copyLayout(source, r.requireObject(c.Like), c.Format == "")
	case len(c.Columns) > 0:
		r.defineColumns(source, c)
	case table.Managed && r.Open: // Delta Lake takes its columns from the first write
		source.Schema = types.Struct(types.Rest())
	case table.Managed:
		panic(diag.New(diag.UnableToInferSchema, "the table %s has neither columns nor a location", c.Name))
	case c.Buckets != nil:
		panic(diag.New(diag.InvalidQuery, "a table with buckets must list its columns"))
	}
	r.describeTable(table)
	return r.declare(table, c.Replace, c.IfNotExists)
}

func (r *resolver) defineColumns(source *plan.Source, c *ingress.CreateTable) {
	source.Schema = types.Struct(definedFields(c.Columns)...)
	requireDistinctNames(source.Schema, r.rules)
	r.checkDefaults(c.Columns)
	r.requireKeys(source.Schema, c.Keys)
	source.PartitionedBy = r.partitionColumns(source)
	source.Buckets = r.bucketsOf(source)
	source.Schema = partitionsLast(source)
}

// copyLayout is CREATE TABLE LIKE.
func (r *resolver) copyLayout(source *plan.Source, like *Object, withFormat bool) {
	if source.Schema = like.schema(); like.isView() {
		return
	}
	other := like.Table.Source
	source.PartitionedBy, source.Buckets = other.PartitionedBy, other.Buckets
	source.Unmodelled = cmp.Or(source.Unmodelled, other.Unmodelled)
	if withFormat && other.Format != "" {
		source.Format, source.Options = other.Format, other.Options
	}
}

// createAtPath is CREATE TABLE format.`path`, a write that no catalog hears of.
func (r *resolver) createAtPath(c *ingress.CreateTable) plan.Relation {
	target, mode := r.newSource(c.Name[0], c.Name[1], c.Options, c.PartitionedBy), plan.WriteCreate
	if c.Replace {
		mode = plan.WriteOverwrite
	} else if c.IfNotExists {
		mode = plan.WriteIgnore
	}
	switch {
	case r.isLogged(target):
		return r.createLogged(c, &plan.Table{Source: target})
	case c.Query != nil:
		return r.savePath(target, mode, c.Query)
	case len(c.Columns) == 0:
		return unchanged(plan.TableName{})
	}
	r.defineColumns(target, c)
	return r.newWrite(&plan.Write{Mode: mode, Target: target})
}

// describeTable completes a new table from its files, and checks its options.
func (r *resolver) describeTable(table *plan.Table) {
	source := table.Source
	table.Inferred = source.Schema == nil
	described, err := r.describe(*source)
	switch {
	case table.Inferred:
	case err != nil && (r.Setup || r.Data == nil): // a table that is never read may lie anywhere
		return
	case err == nil && !described.IsDescribed(): // the provider has not looked
		return
	}
	source.Schema, source.PartitionedBy = diag.Must(described, err).Schema, described.PartitionedBy
	hasFiles := len(described.Files) > 0
	table.Unrecovered = len(source.PartitionedBy) > 0 && hasFiles && !r.Setup
}

func (r *resolver) declare(table *plan.Table, replace, ifAbsent bool) *plan.CatalogChange {
	switch old := r.findQualified(table.Name); {
	case old == nil:
	case ifAbsent:
		return unchanged(table.Name)
	case !replace || old.isView() != table.IsView():
		panic(catalog.AlreadyExists(table.Name))
	}
	change := &plan.CatalogChange{Kind: plan.ChangeCreate, Name: table.Name, After: table, IfAbsent: ifAbsent}
	if replace {
		change.Kind = plan.ChangeReplace
	}
	return change
}

func (r *resolver) createNamespace(c *ingress.CreateDatabase) plan.Relation {
	name := r.namespaceName(c.Name)
	if c.Catalog {
		name = plan.TableName{}.Child(strings.Join(c.Name, "."))
	}
	switch {
	case c.Name.Last() == "":
		panic(invalidName(""))
	case name.Namespace == plan.GlobalNamespace || strings.Contains(name.Namespace, "."):
		panic(diag.New(diag.InvalidQuery, "a database cannot be named %s", c.Name))
	case c.Catalog && c.Location != "":
		panic(diag.Unsupported("a catalog with a LOCATION"))
	}
	r.requireValidName(name)
	if exists := r.hasNamespace(name); exists && (c.IfNotExists || r.Setup) {
		return unchanged(name)
	} else if exists {
		panic(catalog.AlreadyExists(name))
	}
	namespace := &plan.Namespace{Comment: c.Comment, Properties: c.Properties, Collation: c.Collation}
	if c.Location != "" {
		namespace.Location = r.locate(c.Location)
	}
	return &plan.CatalogChange{Kind: plan.ChangeCreate, Name: name, Namespace: namespace, IfAbsent: c.IfNotExists}
}
