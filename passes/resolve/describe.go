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
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
)

func (r *resolver) describeObject(c *ingress.Describe) *answer {
	output := newAnswer(textField("col_name"), textField("data_type"), optionalTextField("comment"))
	list := func(fields []types.Field) {
		for _, f := range fields {
			output.with(f.Name, f.Type.String(), columnComment(f))
		}
	}
	if c.Query != nil {
		list(r.schemaOf(c.Query).Fields)
		return output
	}
	found := r.requireObject(c.Table)
	if c.Column != "" {
		return r.describeColumn(found, c)
	}
	if c.Partition != nil {
		r.requirePartition(found, c.Partition)
	}
	schema := r.shownSchema(found)
	if found.Table != nil && r.hasLog(found.Table) { // Delta shows no lengths
		schema = schema.Plain()
	}
	if list(schema.Fields); found.Table == nil {
		return output
	}
	if source := found.Table.Source; len(source.PartitionedBy) > 0 {
		output.with("# Partition Information", "", "").with("# col_name", "data_type", "comment")
		for _, name := range source.PartitionedBy {
			list(schema.Fields[r.columnIndex(source.Schema, name):][:1])
		}
	}
	if c.Extended {
		output.with("", "", "").with("# Detailed Table Information", "", "")
		for _, detail := range r.detailsOf(found.Table) {
			output.with(detail[0], detail[1], "")
		}
	}
	addDefaults(output, found.schema())
	return output
}

func (r *resolver) requirePartition(found *Object, clause []*ingress.PartitionValue) {
	if found.isView() {
		panic(diag.New(diag.ForbiddenOperation, "%s is a view, which has no partitions", found.Name))
	}
	if r.Open {
		return
	}
	if name := r.partitionName(found.Table, clause); !slices.Contains(r.partitions(found.Table), name) {
		panic(diag.New(diag.PartitionsNotFound, "%s has no partition %s", found.Name, name))
	}
}

// shownSchema gives a view that evolves the columns of now, as long as its query resolves.
func (r *resolver) shownSchema(found *Object) *types.Type {
	schema := found.schema()
	if view := found.Table; view != nil && view.IsView() && evolves(r.bindingOf(view)) {
		_ = catching(func() { schema = r.schemaOf(&ingress.Table{Name: view.Name.Qualified()}) })
	}
	return schema
}

func addDefaults(output *answer, schema *types.Type) {
	listed := false
	for _, f := range schema.Fields {
		var declared columnNotes
		if json.Unmarshal([]byte(f.Metadata), &declared) != nil || declared.Default == "" {
			continue
		}
		if !listed {
			output.with("", "", "").with("# Column Default Values", "", "")
		}
		output.with(f.Name, f.Type.String(), declared.Default)
		listed = true
	}
}

// detailsOf returns those of Spark's details that the catalog keeps, each with its label.
func (r *resolver) detailsOf(table *plan.Table) [][2]string {
	size, binding := "", ""
	if statistics := r.statisticsOf(table); statistics != nil {
		if size = fmt.Sprintf("%d bytes", statistics.Bytes); statistics.Rows != nil {
			size += fmt.Sprintf(", %d rows", *statistics.Rows)
		}
	}
	if table.IsView() && r.rules.ViewBindings {
		binding = spelledBinding(r.bindingOf(table))
	}
	buckets, count := &ingress.Buckets{}, ""
	if own := table.Source.Buckets; own != nil {
		buckets, count = own, fmt.Sprint(own.Count)
	}
	details := [][2]string{
		{"Catalog", table.Name.Catalog}, {"Database", table.Name.Namespace}, {"Table", table.Name.Object},
		{"Type", tableType(table)}, {"Provider", cmp.Or(table.Spelling, table.Source.Format)},
		{"Num Buckets", count}, {"Bucket Columns", quotedList(buckets.Columns)},
		{"Sort Columns", quotedList(buckets.SortedBy)},
		{"Comment", table.Comment}, {"Collation", table.Collation}, {"View Text", table.SQL}, {"View Schema Mode", binding},
		{"Table Properties", bracketed(table.Properties, ", ")}, {"Statistics", size},
		{"Location", asURI(table.Location())}, {"Storage Properties", bracketed(table.Source.Options, ", ")},
	}
	if table.Source.Definition != nil { // Spark has other details of a table that keeps its own definition
		details = [][2]string{
			{"Name", table.Name.Qualified().String()}, {"Type", tableType(table)}, {"Comment", table.Comment},
			{"Location", asURI(table.Location())}, {"Provider", table.Source.Format},
			{"Is_managed_location", map[bool]string{true: "true"}[table.Managed]},
			{"Table Properties", bracketed(shownProperties(table), ",")},
		}
	}
	return slices.DeleteFunc(details, func(detail [2]string) bool { return detail[1] == "" })
}

func quotedList(names []string) string {
	if len(names) == 0 {
		return ""
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func (r *resolver) showTableDetails(c *ingress.ShowTableDetails) *answer {
	output := newAnswer(textField("namespace"), textField("tableName"), flagField("isTemporary"), textField("information"))
	for _, found := range r.relations(c.Database, &c.Pattern) {
		output.with(found.Name.Namespace, found.Name.Object, found.View != nil, r.information(found))
	}
	return output
}

// information is the text of SHOW TABLE EXTENDED, which tools such as dbt parse.
func (r *resolver) information(found *Object) string {
	details := [][2]string{{"Table", found.Name.Object}, {"Type", "VIEW"}}
	if found.View == nil {
		if found.Table.Source == nil { // its files cannot be read
			return "Table: " + found.Name.Object + "\n"
		}
		details = r.detailsOf(found.Table)
		if partitions := quotedList(found.Table.Source.PartitionedBy); partitions != "" {
			details = append(details, [2]string{"Partition Columns", partitions})
		}
	}
	var text strings.Builder
	for _, detail := range append(details, [2]string{"Schema", types.Tree(found.schema(), 0)}) {
		text.WriteString(detail[0] + ": " + detail[1] + "\n")
	}
	return text.String()
}

func tableType(table *plan.Table) string {
	switch {
	case table.SQL != "":
		return "VIEW"
	case table.Managed:
		return "MANAGED"
	}
	return "EXTERNAL"
}

func asURI(path string) string {
	if strings.HasPrefix(path, "/") {
		return "file:" + path
	}
	return path
}

func bracketed(properties map[string]string, separator string) string {
	if len(properties) == 0 {
		return ""
	}
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		entries = append(entries, key+"="+profile.Redact(key, properties[key]))
	}
	return "[" + strings.Join(entries, separator) + "]"
}

func newInfoTable() *answer { return newAnswer(textField("info_name"), textField("info_value")) }

func (r *resolver) describeColumn(found *Object, c *ingress.Describe) *answer {
	i := r.columnIndex(found.schema(), c.Column)
	if i < 0 {
		panic(diag.New(diag.UnresolvedColumnWithSuggestion, "%s has no column %s", c.Table, types.QuoteName(c.Column)))
	}
	f := found.schema().Fields[i]
	output := newInfoTable().with("col_name", f.Name).with("data_type", f.Type.String()).
		with("comment", cmp.Or(columnComment(f), any("NULL")))
	if c.Extended {
		if found.Table != nil && found.Table.Source.Provider == plan.Cluster {
			panic(diag.Unsupported("showing the statistics of a cluster's table"))
		}
		figures := cmp.Or(r.statisticsOf(found.Table), &plan.Statistics{}).Columns[f.Name]
		for _, label := range columnFigures {
			output.with(label, cmp.Or(figures[label], "NULL"))
		}
	}
	return output
}

func (r *resolver) describeNamespace(c *ingress.DescribeDatabase) *answer {
	name := r.requireNamespace(r.namespaceName(c.Name))
	namespace := cmp.Or(r.namespace(name), &plan.Namespace{})
	output := newInfoTable().with("Catalog Name", name.Catalog).with("Namespace Name", name.Namespace).
		with("Comment", namespace.Comment)
	if namespace.Collation != "" {
		output.with("Collation", namespace.Collation)
	}
	if output.with("Location", asURI(cmp.Or(namespace.Location, namespace.Folder))); !c.Extended {
		return output
	}
	pairs := xslices.Map(slices.Sorted(maps.Keys(namespace.Properties)), func(key string) string {
		return "(" + key + "," + profile.Redact(key, namespace.Properties[key]) + ")"
	})
	if len(pairs) == 0 {
		return output.with("Properties", "")
	}
	return output.with("Properties", "("+strings.Join(pairs, ", ")+")")
}

func shownProperties(table *plan.Table) map[string]string {
	properties := map[string]string{}
	if maps.Copy(properties, table.Properties); table.Source.Definition != nil {
		maps.Copy(properties, table.Source.Definition.Implied)
	}
	return properties
}

func (r *resolver) showProperties(c *ingress.ShowProperties) *answer {
	output, found := newAnswer(textField("key"), textField("value")), r.requireObject(c.Table)
	if found.Table == nil {
		return output
	}
	properties := shownProperties(found.Table)
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		if c.Key == nil || *c.Key == key {
			output.with(key, profile.Redact(key, properties[key]))
		}
	}
	if c.Key != nil && output.rows == nil {
		output.with(*c.Key, fmt.Sprintf("Table %s does not have property: %s", found.Name.Qualified(), *c.Key))
	}
	return output
}
