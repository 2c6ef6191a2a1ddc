package warehouse

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/incql/incql/backends/storage/internal/localfs"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// ledgerFormat goes up with every change of the files that an older reader would misread.
const ledgerFormat = 3

// savedSnapshot is the whole catalog at a version. Paths within the warehouse are relative, so that it can be moved.
type savedSnapshot struct {
	Format  int          `json:"format"`
	Version int64        `json:"version"`
	Entries []savedEntry `json:"entries"`
}

// savedChange is a line of the log.
type savedChange struct {
	Version int64        `json:"version"`
	Entries []savedEntry `json:"entries,omitempty"`
	// Witness marks entries that go with a change of files, and count only if that path appears.
	// The next line settles it.
	Witness string `json:"witness,omitempty"`
	// Garbage lists the folders of dropped tables. They are gone if there is a next line.
	Garbage []string `json:"garbage,omitempty"`
}

// savedEntry is a table, a view or a function if it has a name, and otherwise a database or a catalog.
type savedEntry struct {
	Catalog  string `json:"catalog,omitempty"` // empty for the built-in one
	Database string `json:"database,omitempty"`
	Name     string `json:"name,omitempty"`
	Function bool   `json:"function,omitempty"`
	Dropped  bool   `json:"dropped,omitempty"`

	Comment       string            `json:"comment,omitempty"`
	Location      string            `json:"location,omitempty"`
	Schema        json.RawMessage   `json:"schema,omitempty"`
	Format        string            `json:"format,omitempty"`
	Spelling      string            `json:"spelling,omitempty"`
	Options       map[string]string `json:"options,omitempty"`
	PartitionedBy []string          `json:"partitioned_by,omitempty"`
	Buckets       *ingress.Buckets  `json:"buckets,omitempty"`
	Unmodelled    string            `json:"unmodelled,omitempty"`
	Managed       bool              `json:"managed,omitempty"`
	Unrecovered   bool              `json:"unrecovered,omitempty"`
	Properties    map[string]string `json:"properties,omitempty"`

	SQL             string              `json:"sql,omitempty"`
	Settings        map[string]string   `json:"settings,omitempty"`
	QueryNames      []string            `json:"query_names,omitempty"`
	QueryCatalog    string              `json:"query_catalog,omitempty"`
	QueryDatabase   string              `json:"query_database,omitempty"`
	Binding         ingress.BindingKind `json:"binding,omitempty"`
	Collation       string              `json:"collation,omitempty"`
	AddedPartitions []string            `json:"added_partitions,omitempty"`
	Statistics      *plan.Statistics    `json:"statistics,omitempty"`
}

// formatOne is the one file of format 1, which also held a change that was under way.
type formatOne struct {
	Catalog formatOneContents  `json:"catalog"`
	Next    *formatOneContents `json:"next"`
	Witness string             `json:"witness"`
	Garbage []string           `json:"garbage"`
}

type formatOneContents struct {
	Databases map[string]savedEntry `json:"databases"`
	Tables    []savedEntry          `json:"tables"`
}

// migrated returns the entries of a file of format 1, and what is left to do.
func (l *ledger) migrated(data []byte) (entries []savedEntry, unfinished savedChange, _ error) {
	var old formatOne
	if err := json.Unmarshal(data, &old); err != nil {
		return nil, unfinished, err
	}
	if old.Next != nil && localfs.Exists(l.absolute(old.Witness)) {
		old.Catalog = *old.Next
	}
	for _, name := range slices.Sorted(maps.Keys(old.Catalog.Databases)) {
		database := old.Catalog.Databases[name]
		database.Database = name
		entries = append(entries, database)
	}
	return append(entries, old.Catalog.Tables...), savedChange{Garbage: old.Garbage}, nil
}

func (l *ledger) relative(path string) string {
	return strings.TrimPrefix(path, l.folder+string(filepath.Separator))
}

func (l *ledger) absolute(path string) string {
	if path == "" || filepath.IsAbs(path) || strings.Contains(path, ":/") {
		return path
	}
	return filepath.Join(l.folder, path)
}

func savedCatalog(name plan.TableName) string {
	if name.Catalog == plan.DefaultCatalog {
		return ""
	}
	return name.Catalog
}

func restoredName(catalog, database, object string) plan.TableName {
	return plan.TableName{Catalog: cmp.Or(catalog, plan.DefaultCatalog), Namespace: database, Object: object}
}

func (l *ledger) saved(entries []catalog.Entry) []savedEntry {
	saved := make([]savedEntry, len(entries))
	for i, entry := range entries {
		s := &saved[i]
		switch t := entry.Table; {
		case t != nil:
			*s = savedEntry{
				Comment: t.Comment, Location: l.relative(t.Location()), Schema: json.RawMessage(t.Schema().JSON()),
				Format: t.Source.Format, Options: t.Source.Options, PartitionedBy: t.Source.PartitionedBy,
				Buckets: t.Source.Buckets, Unmodelled: t.Source.Unmodelled, Spelling: t.Spelling,
				Managed: t.Managed, Unrecovered: t.Unrecovered, Properties: t.Properties,
				SQL: t.SQL, Settings: t.Settings, QueryNames: t.QueryNames,
				QueryCatalog: savedCatalog(t.QueryNamespace), QueryDatabase: t.QueryNamespace.Namespace,
				Binding: t.Binding, Collation: t.Collation, AddedPartitions: t.AddedPartitions, Statistics: t.Statistics,
			}
		case entry.Namespace != nil:
			s.Comment, s.Location = entry.Namespace.Comment, l.relative(entry.Namespace.Location)
			s.Properties, s.Collation = entry.Namespace.Properties, entry.Namespace.Collation
		default:
			s.Dropped = true
		}
		s.Catalog, s.Database, s.Name = savedCatalog(entry.Name), entry.Name.Namespace, entry.Name.Object
		s.Function = entry.Name.IsFunction
	}
	return saved
}

func (l *ledger) restored(saved []savedEntry) ([]catalog.Entry, error) {
	entries := make([]catalog.Entry, len(saved))
	for i, s := range saved {
		entry := &entries[i]
		entry.Name = restoredName(s.Catalog, s.Database, s.Name)
		entry.Name.IsFunction = s.Function
		switch {
		case s.Dropped:
		case s.Name == "":
			entry.Namespace = &plan.Namespace{
				Comment: s.Comment, Location: l.absolute(s.Location), Properties: s.Properties, Collation: s.Collation,
			}
		default:
			if entry.Table = l.restoredTable(entry.Name, s); entry.Table == nil {
				return nil, fmt.Errorf("the entry of %s is not valid", entry.Name)
			}
		}
	}
	return entries, nil
}

func (l *ledger) restoredTable(name plan.TableName, s savedEntry) *plan.Table {
	schema, err := types.FromJSON(string(s.Schema))
	if err != nil || s.Database == "" || s.Managed && s.Location == "" {
		return nil
	}
	source := &plan.Source{
		Name: name.Path(), Schema: schema, Format: s.Format, Options: s.Options, PartitionedBy: s.PartitionedBy,
		Buckets: s.Buckets, Unmodelled: s.Unmodelled,
	}
	if s.Location != "" {
		source.Paths = []string{l.absolute(s.Location)}
	}
	table := &plan.Table{
		Name: name, Source: source, Comment: s.Comment, Properties: s.Properties, Spelling: s.Spelling,
		Managed: s.Managed, Unrecovered: s.Unrecovered,
		SQL: s.SQL, Settings: s.Settings, QueryNames: s.QueryNames,
		Binding: s.Binding, Collation: s.Collation, AddedPartitions: s.AddedPartitions, Statistics: s.Statistics,
	}
	if s.QueryDatabase != "" {
		table.QueryNamespace = restoredName(s.QueryCatalog, s.QueryDatabase, "")
	}
	return table
}
