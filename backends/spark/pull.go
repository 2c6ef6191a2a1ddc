package spark

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
)

// Pattern selects tables of one catalog, by wildcards for their databases and their names.
type Pattern struct{ catalog, database, table string }

// ParsePattern reads DATABASE, DATABASE.TABLE or CATALOG.DATABASE.TABLE.
func ParsePattern(text string) (Pattern, error) {
	parts := strings.Split(strings.ToLower(text), ".")
	if len(parts) == 1 {
		parts = append(parts, "*")
	}
	if len(parts) == 2 {
		parts = slices.Insert(parts, 0, plan.DefaultCatalog)
	}
	isBad := func(part string) bool {
		_, err := path.Match(part, "")
		return part == "" || err != nil
	}
	if len(parts) > 3 || slices.ContainsFunc(parts, isBad) {
		return Pattern{}, fmt.Errorf("the pattern %q is not DATABASE, DATABASE.TABLE or CATALOG.DATABASE.TABLE", text)
	}
	if strings.ContainsAny(parts[0], "*?[") {
		return Pattern{}, errors.New("a pattern names its catalog in full, since a cluster does not list them all")
	}
	return Pattern{parts[0], parts[1], parts[2]}, nil
}

func matches(pattern, name string) bool {
	ok, _ := path.Match(pattern, name) // ParsePattern has checked it
	return ok
}

// Pull writes a CREATE TABLE for each table and view that a pattern selects, in the order of their names.
// One that cannot be declared goes to skip, so that a broken view does not cost the rest.
func (a *Adapter) Pull(ctx context.Context, pattern Pattern, out io.Writer, skip func(plan.TableName, error)) error {
	names, err := a.selected(ctx, pattern)
	if err != nil {
		return err
	}
	separator := ""
	for _, name := range names {
		ddl, err := a.declaration(ctx, name)
		switch {
		case err != nil && (ctx.Err() != nil || diag.From(err).Code == diag.BackendFailed):
			return diag.New(diag.From(err).Code, "%s: %s", name, diag.From(err).Message)
		case err != nil:
			skip(name, err)
		case ddl != "":
			if _, err := io.WriteString(out, separator+ddl+";\n"); err != nil {
				return err
			}
			separator = "\n"
		}
	}
	if separator == "" {
		return diag.New(diag.TableOrViewNotFound, "the cluster at %s has no table to declare in %s.%s.%s",
			a.address.hostPort, pattern.catalog, pattern.database, pattern.table)
	}
	return nil
}

func (a *Adapter) selected(ctx context.Context, pattern Pattern) (names []plan.TableName, err error) {
	databases, err := a.List(ctx, plan.TableName{Catalog: pattern.catalog})
	if err != nil {
		return nil, err
	}
	for _, database := range databases {
		if !matches(pattern.database, database.Namespace) {
			continue
		}
		tables, err := a.List(ctx, database)
		if err != nil {
			return nil, err
		}
		isOther := func(name plan.TableName) bool { return !matches(pattern.table, name.Object) }
		names = append(names, slices.DeleteFunc(tables, isOther)...)
	}
	return names, nil
}

// declaration returns "" for a name that has gone, or is that of a temporary view.
// It leaves out whatever may hold a secret: the location, options, properties, defaults and the query of a view.
func (a *Adapter) declaration(ctx context.Context, name plan.TableName) (_ string, err error) {
	defer diag.Catch(&err)
	table, err := a.Table(ctx, name)
	if err != nil || table == nil {
		return "", err
	}
	source := table.Source
	sql := "CREATE TABLE " + qualified(name.Path()) + " (\n  " +
		strings.Join(xslices.Map(source.Schema.Fields, declaredColumn), ",\n  ") + "\n)"
	switch source.Format {
	case "view":
		sql = "-- A view on the cluster.\n" + sql
	case "unknown", "managed", "external": // the cluster names no format
	default:
		sql += "\nUSING " + types.QuoteName(source.Format)
	}
	if len(source.PartitionedBy) > 0 {
		sql += "\nPARTITIONED BY (" + commas(xslices.Map(source.PartitionedBy, identifier)) + ")"
	}
	if textNeeds(sql).variables {
		return "", diag.Unsupported("declaring a name with ${ in it, which DDL takes for a variable,")
	}
	return sql + publicComment(table.Comment), nil
}

func declaredColumn(f types.Field) string {
	var metadata struct {
		Comment string `json:"comment"`
	}
	_ = json.Unmarshal([]byte(f.Metadata), &metadata) // most columns have none
	f.Metadata = ""
	return columnDefinition(f) + publicComment(metadata.Comment)
}

func publicComment(text string) string {
	if profile.SuggestsSecret(text) || strings.Contains(text, "://") {
		return ""
	}
	return clauseIf("COMMENT", text)
}
