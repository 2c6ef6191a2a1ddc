package plan

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

// The names that Spark gives its built-in catalog and namespaces.
const (
	DefaultCatalog   = "spark_catalog"
	DefaultNamespace = "default"
	GlobalNamespace  = "global_temp"
)

// TableName names a table or a view, in lower case.
// Without an Object it names a namespace, and without that too a catalog.
type TableName struct {
	Catalog, Namespace, Object string
	// IsFunction sets a function apart from a table of the same name. Without an Object, it names those of a namespace.
	IsFunction bool
}

// Parent returns the name of what holds the object. That of a catalog is the zero name.
func (n TableName) Parent() TableName {
	switch {
	case n.Object != "":
		return TableName{Catalog: n.Catalog, Namespace: n.Namespace}
	case n.Namespace != "":
		return TableName{Catalog: n.Catalog}
	}
	return TableName{}
}

// Child undoes Parent.
func (n TableName) Child(name string) TableName {
	switch name = strings.ToLower(name); {
	case n.Namespace != "":
		n.Object = name
	case n.Catalog != "":
		n.Namespace = name
	default:
		n.Catalog = name
	}
	return n
}

// Qualified returns every part that the name has.
func (n TableName) Qualified() ingress.Path {
	return slices.DeleteFunc(ingress.Path{n.Catalog, n.Namespace, n.Object}, func(part string) bool { return part == "" })
}

// Path is Qualified without the built-in catalog.
func (n TableName) Path() ingress.Path {
	if n.Catalog == DefaultCatalog && n.Namespace != "" {
		n.Catalog = ""
	}
	return n.Qualified()
}

func (n TableName) String() string { return strings.Join(n.Path(), ".") }

// IsTemporary reports whether a view belongs to sessions, and to no catalog.
func (n TableName) IsTemporary() bool { return n.Catalog == "" && n.Object != "" }

// Namespace is a database, or a catalog. Its managed tables lie under Location, if that is set.
type Namespace struct {
	Comment, Location string
	Properties        map[string]string
	// Collation is the default of its new tables and views.
	Collation string
	// Folder is where its tables go if it has no Location. A catalog that knows it sets it, and does not store it.
	Folder string
}

// Table is a catalog's entry for a table, or for a view or a function if it has SQL. It is immutable.
type Table struct {
	Name       TableName
	Source     *Source // of a view, only the name and the schema are set
	Comment    string
	Properties map[string]string
	// Spelling is the format as its author wrote it, if that is not in lower case.
	Spelling string

	SQL string
	// Settings are the config keys under which a view was made, and which govern its query.
	Settings map[string]string
	// QueryNames are the names that a view's query gave its columns, and QueryNamespace is the one that was
	// current for it. A stored view may lack both.
	QueryNames     []string
	QueryNamespace TableName

	// Binding is empty in a view from before there was a choice, which compensates.
	Binding ingress.BindingKind
	// Collation is that of the strings which name none: a table's new columns, or the literals of a view.
	Collation string

	// AddedPartitions are those of ADD PARTITION, sorted. They count even without files, and if Unrecovered.
	AddedPartitions []string
	Statistics      *Statistics

	// Managed says that the catalog chooses the table's location, and that dropping the table deletes its files.
	Managed bool
	// Home is the location of a new table's namespace.
	Home string
	// Inferred says that the statement which declares the table left its columns to its files.
	Inferred bool
	// Unrecovered says that the table was declared over partitions that exist, which Spark hides until MSCK REPAIR TABLE.
	Unrecovered bool
}

// Statistics are what ANALYZE TABLE has found. They hold for as long as the table's files are the same.
type Statistics struct {
	Files string `json:"files"`
	Bytes int64  `json:"bytes"`
	Rows  *int64 `json:"rows,omitempty"`
	// Columns has the figures of each, as DESCRIBE labels and shows them.
	Columns map[string]map[string]string `json:"columns,omitempty"`
}

// Schema returns the table's columns as a struct.
func (t *Table) Schema() *types.Type { return t.Source.Schema }

// IsView reports whether the entry is a view's.
func (t *Table) IsView() bool { return t.SQL != "" }

// Clone returns a copy that may be changed, as may its source.
func (t *Table) Clone() *Table {
	next := *t
	next.Source = new(*t.Source)
	return &next
}

// SameLayout reports whether files that were written for the other table suit this one.
func (t *Table) SameLayout(other *Table) bool {
	a, b := t.Source, other.Source
	if formats.Named(a.Format).Logged { // its log has the layout
		return a.Format == b.Format
	}
	return t.SQL == other.SQL && a.Format == b.Format && a.Schema.Equal(b.Schema) &&
		slices.Equal(a.PartitionedBy, b.PartitionedBy) && a.Buckets.Equal(b.Buckets, strings.EqualFold)
}

// Location returns the table's path, or "" if it has none.
func (t *Table) Location() string {
	if len(t.Source.Paths) == 0 {
		return ""
	}
	return t.Source.Paths[0]
}

func (t *Table) String() string {
	text := t.Name.String()
	if t.Schema() != nil {
		text += " " + t.Schema().String()
	}
	if t.Source.Format != "" {
		text += " using " + t.Source.Format
	}
	if len(t.Source.PartitionedBy) > 0 {
		text += " by " + strings.Join(t.Source.PartitionedBy, ", ")
	}
	return text
}
