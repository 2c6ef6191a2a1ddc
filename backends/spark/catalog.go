package spark

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/plan"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/ir/sparktypes"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// schemaOf has the cluster analyze a relation.
func (a *Adapter) schemaOf(
	ctx context.Context, relation *pb.Relation, with settings, need needs,
) (schema *types.Type, err error) {
	defer diag.Catch(&err)
	err = a.inSession(ctx, with, need, func(s *session) error {
		response, err := s.AnalyzePlan(ctx, &pb.AnalyzePlanRequest{
			SessionId: s.id, ClientObservedServerSideSessionId: s.serverID, UserContext: s.user, ClientType: s.agent,
			Analyze: &pb.AnalyzePlanRequest_Schema_{Schema: &pb.AnalyzePlanRequest_Schema{Plan: rootPlan(relation)}},
		})
		if err == nil {
			schema = sparktypes.Type(response.GetSchema().GetSchema(), func(text string) *types.Type {
				panic(diag.Unsupported("the type %s", text))
			})
		}
		return err
	})
	if err != nil && diag.From(err).Code == "UNSUPPORTED_TIME_TYPE" && !need.timeType { // only the schema could tell
		need.timeType = true
		return a.schemaOf(ctx, relation, with, need)
	}
	return schema, err
}

func isMissing(err error) bool {
	return err != nil && slices.Contains([]diag.Code{diag.TableOrViewNotFound, diag.SchemaNotFound}, diag.From(err).Code)
}

// Table returns a table or a view of the cluster's catalog. A view is a table to Prism: the cluster expands it.
func (a *Adapter) Table(ctx context.Context, name plan.TableName) (*plan.Table, error) {
	if view := a.views.Get(name).Table; view != nil || name.IsFunction || strings.Contains(name.Namespace, ".") {
		return view, nil
	}
	path := name.Path()
	table := &pb.Read_NamedTable_{NamedTable: &pb.Read_NamedTable{UnparsedIdentifier: qualified(path)}}
	need := textNeeds(qualified(path))
	schema, err := a.schemaOf(ctx, &pb.Relation{RelType: &pb.Relation_Read{Read: &pb.Read{ReadType: table}}},
		defaultSettings, need)
	switch {
	case isMissing(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	restoreLengths(schema)
	found := &plan.Table{
		Name: name, Source: &plan.Source{Name: path, Schema: schema, Format: "unknown", Provider: plan.Cluster},
	}
	if err = a.describeTable(ctx, found); isMissing(err) { // a name like csv.`path`, which is read as files
		return nil, nil
	}
	return found, err
}

// lengthNote is how a query's schema remembers that a string was declared as CHAR or VARCHAR.
var lengthNote = regexp.MustCompile(`"` + types.LengthsKey + `": ?"(?i:(var)?char)\((\d+)\)"`)

func restoreLengths(schema *types.Type) {
	for i, f := range schema.Fields {
		if note := lengthNote.FindStringSubmatch(f.Metadata); note != nil {
			length, _ := strconv.Atoi(note[2])
			schema.Fields[i].Type = types.Char(length, note[1] == "")
		}
	}
}

// describeTable adds what writes and DESCRIBE need to know.
func (a *Adapter) describeTable(ctx context.Context, table *plan.Table) error {
	sql := "DESCRIBE TABLE EXTENDED " + qualified(table.Source.Name)
	lines, err := a.names(ctx, sql+" AS JSON", 0)
	var details tableDetails
	switch {
	case err != nil && diag.From(err).Class != diag.ClassAnalysis:
		return err
	case err != nil: // only tables of the built-in kind can be described so
		rows, err := a.texts(ctx, sql, 2)
		if err != nil {
			return err
		}
		details = detailsOf(rows)
	case len(lines) != 1 || json.Unmarshal([]byte(lines[0]), &details) != nil:
		return nil
	}
	table.Comment, table.Properties, table.Managed = details.Comment, details.Properties, details.Type == "MANAGED"
	table.Source.Format = strings.ToLower(cmp.Or(details.Provider, details.Type, table.Source.Format))
	table.Source.PartitionedBy = details.PartitionColumns
	return nil
}

type tableDetails struct {
	Provider, Type, Comment string
	PartitionColumns        []string          `json:"partition_columns"`
	Properties              map[string]string `json:"table_properties"`
}

// detailsOf reads the sections that follow the columns in the rows of DESCRIBE TABLE EXTENDED.
func detailsOf(rows [][]string) (details tableDetails) {
	section := ""
	for _, row := range rows {
		switch label, text := row[0], row[1]; {
		case label == "" || strings.HasPrefix(label, "# ") && text == "":
			section = label
		case section == "# Partition Information" && label != "# col_name":
			details.PartitionColumns = append(details.PartitionColumns, unquoted(label))
		case section != "# Detailed Table Information":
		case label == "Provider":
			details.Provider = text
		case label == "Type":
			details.Type = text
		case label == "Comment":
			details.Comment = text
		}
	}
	return details
}

func unquoted(name string) string {
	if len(name) > 1 && name[0] == '`' && name[len(name)-1] == '`' {
		return strings.ReplaceAll(name[1:len(name)-1], "``", "`")
	}
	return name
}

// List implements catalog.Catalog.
func (a *Adapter) List(ctx context.Context, parent plan.TableName) ([]plan.TableName, error) {
	if parent.IsFunction {
		return a.views.List(ctx, parent)
	}
	sql, column := "SHOW CATALOGS", 0
	if parent.Namespace != "" {
		sql, column = "SHOW TABLES IN "+qualified(parent.Path()), 1
	} else if parent.Catalog != "" {
		sql = "SHOW DATABASES IN " + identifier(parent.Catalog)
	}
	names, err := a.names(ctx, sql, column)
	if err != nil && !isMissing(err) {
		return nil, err
	}
	children := xslices.Map(names, parent.Child)
	if parent.Namespace != "" {
		views, _ := a.views.List(ctx, parent) // memory cannot fail
		children = append(children, views...)
	}
	return catalog.Sorted(children), nil
}

// Namespace implements catalog.Catalog.
func (a *Adapter) Namespace(ctx context.Context, name plan.TableName) (*plan.Namespace, error) {
	var exists bool
	var err error
	if name.Namespace == "" && name.Catalog != plan.DefaultCatalog { // SHOW CATALOGS lists only those that were used
		var classes []string
		classes, err = a.names(ctx, "SET "+identifier("spark.sql.catalog."+name.Catalog), 1)
		exists = len(classes) == 1 && classes[0] != "<undefined>"
	} else {
		var siblings []plan.TableName
		siblings, err = a.List(ctx, name.Parent())
		exists = slices.Contains(siblings, name)
	}
	if !exists {
		return nil, err
	}
	return &plan.Namespace{}, nil
}

// Locate returns the path as it is, since it names a place as the cluster sees it.
func (*Adapter) Locate(path string) (string, error) { return path, nil }

var errPartitions = diag.Unsupported("listing, recovering or dropping the partitions of a cluster's table")

// Partitions implements catalog.Provider.
func (*Adapter) Partitions(context.Context, *plan.Source) ([]string, error) {
	return nil, errPartitions
}

// Splits returns none, since the cluster divides its reads itself.
func (*Adapter) Splits(context.Context, *plan.Read, []plan.Expr) ([]plan.Split, error) {
	return nil, nil
}

// Open implements catalog.Provider.
func (*Adapter) Open(_ context.Context, read *plan.Read, _ []plan.Split) (array.RecordReader, error) {
	return nil, diag.Unsupported("reading the cluster's %s with another engine", read.Source)
}

// names returns one column of a listing, sorted.
func (a *Adapter) names(ctx context.Context, sql string, column int) ([]string, error) {
	rows, err := a.texts(ctx, sql, column+1)
	names := xslices.Map(rows, func(row []string) string { return row[column] })
	slices.Sort(names)
	return names, err
}

// texts runs a listing, and returns its first columns, which are strings.
func (a *Adapter) texts(ctx context.Context, sql string, columns int) (rows [][]string, err error) {
	result, err := a.execute(ctx, statement(sql))
	if err != nil {
		return nil, err
	}
	schema := types.Struct(slices.Repeat([]types.Field{{Type: types.String, Nullable: true}}, columns)...)
	reader := result.reader(schema)
	defer reader.Release()
	for reader.Next() {
		for _, row := range arrowtypes.Rows(reader.RecordBatch(), schema) {
			rows = append(rows, xslices.Map(row, func(cell value.Value) string {
				text, _ := cell.(string)
				return text
			}))
		}
	}
	return rows, reader.Err()
}

// Describe has the cluster find the schema of files, at paths as the cluster sees them.
func (a *Adapter) Describe(ctx context.Context, source plan.Source, mode *plan.Mode) (_ *plan.Source, err error) {
	defer diag.Catch(&err)
	if len(source.Name) > 0 && source.Schema != nil { // a table's files are looked at when it is read
		return &source, nil
	}
	source.Mode, source.Files = mode, nil
	if source.Schema, err = a.schemaOf(ctx, filesRelation(&source), settingsOf(mode), readNeeds(&source)); err != nil {
		return nil, err
	}
	if len(source.Name) > 0 || !formats.Named(source.Format).Plain { // a table is read as it is at each query
		return &source, nil
	}
	files, err := a.filesOf(ctx, &source)
	source.Files = make([]plan.File, len(files))
	for i, file := range files {
		source.Files[i].Path = file
	}
	return &source, err
}
