package resolve

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
)

// showCreate answers with a statement that would make a table or a view again, laid out as Spark's is.
func (r *resolver) showCreate(c *ingress.ShowCreate) *answer {
	found := r.requireObject(c.Table)
	var clauses []string
	switch table := found.Table; {
	case found.View != nil:
		panic(diag.New(diag.ExpectPermanentViewNotTemp, "%s is a temporary view", c.Table))
	case found.isView():
		clauses = r.viewClauses(table)
	case r.Open && !formats.Named(table.Source.Format).Plain:
	case !formats.Named(table.Source.Format).Plain || table.Source.Provider != "" || table.Source.Unmodelled != "":
		panic(diag.Unsupported("SHOW CREATE TABLE for %s, which is no table of plain files,", c.Table).
			WithHint("use DESCRIBE EXTENDED"))
	case c.AsSerde:
		panic(diag.New(diag.UnsupportedShowCreateTableOnDataSourceTableWithAsSerde, "%s is no table of Hive", c.Table))
	default:
		clauses = tableClauses(table)
	}
	clauses = slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" })
	return newAnswer(textField("createtab_stmt")).with(strings.Join(clauses, "\n") + "\n")
}

func tableClauses(table *plan.Table) []string {
	source := table.Source
	clauses := []string{
		"CREATE TABLE " + quotedName(table.Name.Qualified()) + " " + onLines(xslices.Map(source.Schema.Fields, columnDDL)),
		"USING " + cmp.Or(table.Spelling, source.Format),
		propertiesDDL("OPTIONS", source.Options), namesDDL("PARTITIONED BY", source.PartitionedBy),
	}
	if buckets := source.Buckets; buckets != nil {
		clauses = append(clauses, namesDDL("CLUSTERED BY", buckets.Columns), namesDDL("SORTED BY", buckets.SortedBy),
			fmt.Sprintf("INTO %d BUCKETS", buckets.Count))
	}
	clauses = append(clauses, textDDL("COMMENT", table.Comment), textDDL("COLLATION", table.Collation))
	if !table.Managed {
		clauses = append(clauses, textDDL("LOCATION", asURI(strings.Join(source.PublicPaths(), ""))))
	}
	return append(clauses, propertiesDDL("TBLPROPERTIES", table.Properties))
}

func (r *resolver) viewClauses(view *plan.Table) []string {
	columns := xslices.Map(view.Schema().Fields, func(f types.Field) string {
		return types.QuoteName(f.Name) + commentDDL(f)
	})
	binding := ""
	if r.rules.ViewBindings {
		binding = "WITH SCHEMA " + spelledBinding(r.bindingOf(view))
	}
	return []string{
		"CREATE VIEW " + quotedName(view.Name.Path()) + " " + onLines(columns),
		textDDL("COMMENT", view.Comment), propertiesDDL("TBLPROPERTIES", view.Properties), binding, "AS " + view.SQL,
	}
}

func quotedName(path ingress.Path) string {
	return strings.Join(xslices.Map(path, types.QuoteName), ".")
}

func onLines(entries []string) string { return "(\n  " + strings.Join(entries, ",\n  ") + ")" }

func columnDDL(f types.Field) string {
	text := types.QuoteName(f.Name) + " " + typeDDL(f.Type)
	if f.Type.HasLengths() { // Spark keeps such a type as text, without comments
		text = types.QuoteName(f.Name) + " " + f.Type.AsNullable().SQL()
	}
	var declared columnNotes
	if json.Unmarshal([]byte(f.Metadata), &declared) == nil && declared.Default != "" {
		text += " DEFAULT " + declared.Default
	}
	return text + commentDDL(f)
}

// typeDDL has the comments of fields, and lets each be null, as files do.
func typeDDL(t *types.Type) string {
	switch t.Kind {
	case types.KindArray:
		return "ARRAY<" + typeDDL(t.Element) + ">"
	case types.KindMap:
		return "MAP<" + typeDDL(t.Key) + ", " + typeDDL(t.Element) + ">"
	case types.KindStruct:
		return "STRUCT<" + strings.Join(xslices.Map(t.Fields, func(f types.Field) string {
			return types.QuoteName(f.Name) + ": " + typeDDL(f.Type) + commentDDL(f)
		}), ", ") + ">"
	}
	return t.SQL()
}

func commentDDL(f types.Field) string {
	if comment, ok := columnComment(f).(string); ok {
		return " COMMENT " + quotedText(comment)
	}
	return ""
}

func quotedText(text string) string { return "'" + strings.ReplaceAll(text, "'", `\'`) + "'" }

func textDDL(keyword, text string) string {
	if text == "" {
		return ""
	}
	return keyword + " " + quotedText(text)
}

func namesDDL(keyword string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return keyword + " (" + strings.Join(xslices.Map(names, types.QuoteName), ", ") + ")"
}

func propertiesDDL(keyword string, properties map[string]string) string {
	if len(properties) == 0 {
		return ""
	}
	return keyword + " " + onLines(xslices.Map(slices.Sorted(maps.Keys(properties)), func(key string) string {
		return quotedText(key) + " = " + quotedText(profile.Redact(key, properties[key]))
	}))
}
