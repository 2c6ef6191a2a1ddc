package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
)

// refuseLoggedClauses is for a table of plain files, which only a dry run or a declaration may give them.
func (r *resolver) refuseLoggedClauses(c *ingress.CreateTable) {
	isGenerated := func(f types.Field) bool { return rulesOf(f).Generated != "" || rulesOf(f).isIdentity() }
	isPlain := formats.Named(r.newSource(c.Format, "", nil, nil).Format).Plain
	switch {
	case r.Open || r.Setup || !isPlain && r.Data == nil:
	case len(c.Keys) > 0:
		panic(diag.Unsupported("clustering a table that is no Delta table"))
	case slices.ContainsFunc(definedFields(c.Columns), isGenerated):
		panic(diag.Unsupported("a generated column in a table that is no Delta table"))
	}
}

// createLogged is CREATE TABLE for a logged table. One without a name stands for its path.
func (r *resolver) createLogged(c *ingress.CreateTable, table *plan.Table) plan.Relation {
	write := &plan.Write{Mode: plan.WriteCreate, Table: table, Declares: table.Name != plan.TableName{}}
	var old *Object
	if write.Declares {
		old = r.findQualified(table.Name)
	}
	if old != nil && !c.Replace {
		return r.declare(table, false, c.IfNotExists)
	} else if old != nil {
		old := r.requireSameFormat(old, table.Source)
		table.Source.Paths, table.Managed = old.Source.Paths, old.Managed
	}
	source, found := table.Source, r.loggedAt(table.Source)
	exists := old != nil || !write.Declares && found != nil
	switch {
	case c.MustExist && !exists:
		panic(NotFound(c.Name))
	case c.MustExist:
		write.Mode, write.Verb = plan.WriteOverwrite, plan.VerbReplaceTable
	case c.Replace:
		write.Mode = plan.WriteOverwrite
	case exists && c.IfNotExists:
		return unchanged(table.Name)
	case exists:
		panic(diag.New(diag.TableOrViewAlreadyExists, "there is a table at %s already", table.Location()))
	case c.IfNotExists && found == nil:
		write.Mode = plan.WriteIgnore
	}
	write.Defines = &plan.TableDefinition{Comment: c.Comment, Properties: maps.Clone(c.Properties)}
	maps.DeleteFunc(write.Defines.Properties, func(key, _ string) bool { return key == "comment" || key == "location" })
	switch {
	case c.Query != nil:
		write.Input = r.writtenQuery(source, c.Query)
		r.keepOwnRules(c, write, c.Query)
	case c.Like != nil:
		r.copyDefinition(write, r.requireObject(c.Like))
	case len(c.Columns) > 0:
		r.defineColumns(source, c)
		r.checkColumnRules(source)
	case c.Replace:
		panic(diag.New(diag.DeltaSchemaNotProvided, "%s needs columns or a query", c.Name))
	default:
		source.Schema = types.Struct()
		source.PartitionedBy = r.partitionColumns(source)
	}
	if len(c.Keys) > 0 {
		write.Defines.ClusteredBy = r.clusterKeys(source.Schema, c.Keys)
	}
	if found != nil && c.Query == nil && old == nil && !c.MustExist {
		requireSameDefinition(source, write.Defines, found)
		if !write.Declares { // Delta Lake keeps the rows, though the statement says OR REPLACE
			return unchanged(table.Name)
		}
		source.Schema, source.PartitionedBy = found.Schema, found.PartitionedBy
		return r.declare(table, false, c.IfNotExists)
	}
	write.Target = new(*source)
	return r.definingWrite(write)
}

// copyDefinition is CREATE TABLE LIKE.
func (r *resolver) copyDefinition(write *plan.Write, like *Object) {
	r.copyLayout(write.Table.Source, like, false)
	if like.isView() || !r.hasLog(like.Table) {
		return
	}
	definition := *like.Table.Source.Definition
	definition.Properties = maps.Clone(definition.Properties)
	maps.DeleteFunc(definition.Properties, func(key, _ string) bool {
		return isKeptByTable(key) || strings.HasPrefix(key, "delta.constraints.")
	})
	for _, f := range definition.Schema.Fields {
		if rulesOf(f).isIdentity() || rulesOf(f).Default != "" {
			panic(diag.Unsupported("LIKE a table with an identity column or a default"))
		}
	}
	if len(write.Defines.Properties) > 0 {
		panic(diag.Unsupported("TBLPROPERTIES beside LIKE a Delta table").WithHint("use ALTER TABLE afterwards"))
	}
	write.Defines = &definition
}

// isKeptByTable tells the properties that no user sets, or that are not stored as properties.
func isKeptByTable(key string) bool {
	prefixes := []string{
		"delta.columnmapping.maxcolumnid", "delta.incommittimestampenablement", "delta.min", "delta.feature.",
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		return strings.HasPrefix(strings.ToLower(key), prefix)
	})
}

// requireSameDefinition compares what a statement says of a table with the one that lies at its location.
func requireSameDefinition(given *plan.Source, definition *plan.TableDefinition, found *plan.Source) {
	own, hasColumns := found.Definition, len(given.Schema.Fields) > 0
	isSame := func(f types.Field) bool {
		i := fieldAt(own.Schema, f.Name)
		return i >= 0 && types.Struct(f).SQL() == types.Struct(own.Schema.Fields[i]).SQL() &&
			columnComment(f) == columnComment(own.Schema.Fields[i])
	}
	settable := func(properties map[string]string) map[string]string {
		kept := map[string]string{}
		for key, setting := range properties {
			if !isKeptByTable(key) {
				kept[strings.ToLower(key)] = setting
			}
		}
		return kept
	}
	fail := func(code diag.Code, what string, has, isGiven any) {
		panic(diag.New(code, "the table at %s has the %s %v, and not %v", found.Paths[0], what, has, isGiven))
	}
	differs := len(given.Schema.Fields) != len(own.Schema.Fields) ||
		slices.ContainsFunc(given.Schema.Fields, func(f types.Field) bool { return !isSame(f) })
	switch {
	case hasColumns && differs:
		fail(diag.DeltaCreateTableSchemeMismatch, "columns", own.Schema.SQL(), given.Schema.SQL())
	case hasColumns && !slices.Equal(given.PartitionedBy, found.PartitionedBy):
		fail(diag.DeltaCreateTableWithDifferentPartitioning, "partition columns", found.PartitionedBy, given.PartitionedBy)
	case hasColumns && !slices.Equal(definition.ClusteredBy, own.ClusteredBy):
		fail(diag.DeltaCreateTableWithDifferentClustering, "clustering columns", own.ClusteredBy, definition.ClusteredBy)
	case len(definition.Properties) > 0 && !maps.Equal(settable(definition.Properties), settable(own.Properties)):
		fail(diag.DeltaCreateTableWithDifferentProperty, "properties", own.Properties, definition.Properties)
	}
}

// clusterKeys returns the columns of CLUSTER BY, as the schema spells them.
func (r *resolver) clusterKeys(schema *types.Type, keys []string) (names []string) {
	r.requireKeys(schema, keys)
	for _, key := range keys {
		t, path := schema, slices.Clone(r.keyPath(schema, key))
		for i, name := range path {
			f := t.Fields[r.ordinal(t, name)]
			t, path[i] = f.Type, f.Name
		}
		names = append(names, path.String())
	}
	return names
}

// addDefaultProperties gives the options of a write the properties that the session sets for new tables.
func (r *resolver) addDefaultProperties(options records.Options) {
	for key, setting := range r.session.Profile.Settings() {
		name, isDefault := strings.CutPrefix(key, "spark.databricks.delta.properties.defaults.")
		if _, isGiven := options.Lookup("delta." + name); isDefault && !isGiven {
			options["delta."+name] = setting
		}
	}
}

// definingWrite completes a write that gives a logged table the columns of its target: it makes the table, or replaces
// it.
func (r *resolver) definingWrite(write *plan.Write) *plan.Write {
	requireNoBuckets(write.Target)
	if write.Defines != nil && len(write.Defines.ClusteredBy) > 0 && len(write.Target.PartitionedBy) > 0 {
		panic(diag.New(diag.InvalidQuery, "a table is clustered or partitioned, and not both"))
	}
	if found := r.loggedAt(write.Target); found != nil {
		write.Target.Pinned = found.Pinned
	}
	write.Reshapes = true
	return r.newWrite(write)
}

func requireNoBuckets(target *plan.Source) {
	if target.Buckets != nil {
		panic(diag.New(diag.InvalidQuery, "a %s table has no buckets", formats.Named(target.Format).Title))
	}
}

func (r *resolver) requireSameFormat(old *Object, given *plan.Source) *plan.Table {
	table := r.requireTable(old)
	if table.Source.Format != given.Format {
		panic(diag.New(diag.InvalidQuery, "the table %s has the format %s, and the write %s",
			table.Name, table.Source.Format, given.Format).WithHint("drop the table first"))
	}
	if given.Paths != nil && given.Paths[0] != table.Location() {
		panic(diag.New(diag.InvalidQuery, "the table %s lies at %s, and not at %s",
			table.Name, table.Location(), given.Paths[0]))
	}
	return table
}
