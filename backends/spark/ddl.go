package spark

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// plainDefault matches the defaults that may be sent as the client wrote them: a number, a word or a simple string.
var plainDefault = regexp.MustCompile(`^(?i:-?\d+(\.\d+)?|true|false|null|(date ?|timestamp ?)?'[^'\\]*')$`)

func clauseIf(keyword, text string) string {
	if text == "" {
		return ""
	}
	return " " + keyword + " " + quote(text)
}

func pairs(entries map[string]string) string {
	if len(entries) == 0 {
		return ""
	}
	return "(" + commas(xslices.Map(slices.Sorted(maps.Keys(entries)), func(key string) string {
		return quote(key) + " = " + quote(entries[key])
	})) + ")"
}

// Apply implements catalog.Catalog.
func (a *Adapter) Apply(ctx context.Context, change *plan.CatalogChange) (err error) {
	defer diag.Catch(&err)
	if table := cmp.Or(change.After, change.Before); change.Name.IsFunction || table != nil && table.IsView() {
		return a.views.Apply(ctx, change)
	}
	if err := catalog.CheckChange(change); err != nil {
		return err
	}
	ddl := statement(statementOf(change))
	if table := change.After; table != nil {
		ddl.needs.timeType = hasTime(table.Schema())
		ddl.needs.reads = []string{table.Source.Format} // the cluster may infer its columns
	}
	if err := a.complete(ctx, ddl); err != nil || change.Kind != plan.ChangeDrop {
		return err
	}
	return a.views.Apply(ctx, change)
}

func statementOf(change *plan.CatalogChange) string {
	name := qualified(change.Name.Path())
	switch {
	case change.Name.Namespace == "":
		panic(diag.Unsupported("making or dropping a catalog of a cluster"))
	case change.Kind == plan.ChangeReplace:
		return "CREATE OR REPLACE" + strings.TrimPrefix(createTable(change.After), "CREATE")
	case change.Kind == plan.ChangeDrop && change.Name.Object == "":
		return "DROP DATABASE " + name + " CASCADE"
	case change.Kind == plan.ChangeDrop:
		return "DROP TABLE " + name
	case change.Namespace != nil && (change.Kind == plan.ChangeAlter || change.Namespace.Collation != ""):
		panic(diag.Unsupported("altering a cluster's database, or giving it a collation,"))
	case change.Namespace != nil:
		return "CREATE DATABASE " + name + clauseIf("COMMENT", change.Namespace.Comment) +
			clauseIf("LOCATION", change.Namespace.Location) + databaseProperties(change.Namespace)
	case change.Kind == plan.ChangeCreate:
		return createTable(change.After)
	case change.After.Name != change.Name:
		return "ALTER TABLE " + name + " RENAME TO " + qualified(change.After.Source.Name)
	}
	return "ALTER TABLE " + name + " ADD COLUMNS (" + addedColumns(change.Before, change.After) + ")"
}

func databaseProperties(database *plan.Namespace) string {
	if len(database.Properties) == 0 {
		return ""
	}
	return " WITH DBPROPERTIES " + pairs(database.Properties)
}

func createTable(table *plan.Table) string {
	source := table.Source
	sql := "CREATE TABLE " + qualified(source.Name)
	if !table.Inferred { // else only the cluster knows which columns are partitions
		sql += " (" + commas(xslices.Map(source.Schema.Fields, columnDefinition)) + ")"
	}
	if sql += " USING " + identifier(source.Format); len(source.Options) > 0 {
		sql += " OPTIONS " + pairs(source.Options)
	}
	if len(source.PartitionedBy) > 0 {
		sql += " PARTITIONED BY (" + commas(xslices.Map(source.PartitionedBy, identifier)) + ")"
	}
	if buckets := source.Buckets; buckets != nil {
		sql += " CLUSTERED BY (" + commas(xslices.Map(buckets.Columns, identifier)) + ")"
		if len(buckets.SortedBy) > 0 {
			sql += " SORTED BY (" + commas(xslices.Map(buckets.SortedBy, identifier)) + ")"
		}
		sql += fmt.Sprintf(" INTO %d BUCKETS", buckets.Count)
	}
	if len(table.Properties) > 0 {
		sql += " TBLPROPERTIES " + pairs(table.Properties)
	}
	return sql + clauseIf("LOCATION", table.Location()) + clauseIf("COMMENT", table.Comment)
}

// tableProperties returns the properties and the comment of a table that a write has made.
func tableProperties(table *plan.Table) string {
	properties := map[string]string{}
	if maps.Copy(properties, table.Properties); table.Comment != "" {
		properties["comment"] = table.Comment
	}
	return pairs(properties)
}

func addedColumns(old, next *plan.Table) string {
	added := slices.DeleteFunc(slices.Clone(next.Schema().Fields), func(f types.Field) bool {
		return slices.ContainsFunc(old.Schema().Fields, func(known types.Field) bool { return known.Name == f.Name })
	})
	return commas(xslices.Map(added, columnDefinition))
}

func columnDefinition(f types.Field) string {
	var metadata struct {
		Default string `json:"CURRENT_DEFAULT"`
		Comment string `json:"comment"`
	}
	_ = json.Unmarshal([]byte(f.Metadata), &metadata) // most columns have none
	sql := identifier(f.Name) + " " + typeName(f.Type)
	if !f.Nullable {
		sql += " NOT NULL"
	}
	if metadata.Default != "" {
		if !plainDefault.MatchString(metadata.Default) {
			panic(diag.New(diag.IncqlUncovered, "the Spark adapter cannot send the default of %s, which is no plain literal",
				types.QuoteName(f.Name)))
		}
		sql += " DEFAULT " + metadata.Default
	}
	return sql + clauseIf("COMMENT", metadata.Comment)
}
