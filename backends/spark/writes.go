package spark

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/plan"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/ir/types"
)

const overwriteModeOption = "partitionOverwriteMode"

// remoteWrite has the cluster run the query and write its rows, none of which come here.
type remoteWrite struct {
	job
	adapter *Adapter
	text    string
	// answer is the schema of the rows that the statement gives, if any.
	answer *types.Type
	// after are the statements that complete a new table.
	after []string
}

func (w *remoteWrite) String() string { return w.text }

func (w *remoteWrite) Observed() (string, []evidence.ObservedRule) {
	return w.adapter.observed(w.settings)
}

func (w *remoteWrite) Run(ctx context.Context, _ catalog.Provider) (array.RecordReader, error) {
	if w.answer != nil {
		return w.answered(ctx)
	}
	if err := w.adapter.complete(ctx, w.job); err != nil {
		return nil, err
	}
	for _, sql := range w.after {
		if err := w.adapter.complete(ctx, statement(sql)); err != nil {
			return nil, err
		}
	}
	return backends.Written(-1), nil
}

func (w *remoteWrite) answered(ctx context.Context) (array.RecordReader, error) {
	change := w.job
	change.changes = true
	result, err := w.adapter.execute(ctx, change)
	if err != nil {
		return nil, err
	}
	return backends.Answered(result.reader(w.answer)), nil
}

// Write implements catalog.Provider.
func (*Adapter) Write(context.Context, *plan.Write, catalog.Run) error {
	return diag.Unsupported("sending a cluster the rows of another engine")
}

func (a *Adapter) lowerWrite(authored *plan.Plan) (_ backends.Program, err error) {
	defer diag.Catch(&err)
	write, query := authored.Write(), authored.Query()
	if err := checkWrite(write); err != nil {
		return nil, err
	}
	checkAvroCalendar(write)
	lowered := &remoteWrite{adapter: a, job: job{settings: defaultSettings}}
	switch target := write.Target; {
	case write.Table != nil && !write.Declares && target.Provider != plan.Cluster:
		return nil, diag.New(diag.IncqlUncovered, "the table %s is not the cluster's", target).WithHint("write to its path")
	case write.Upkeep != nil:
		return nil, diag.New(diag.IncqlUncovered, "%s does not run on a cluster", write.Verb)
	case write.Verb == plan.VerbDropPartition:
		return nil, errPartitions
	case write.Clauses != nil:
		lowered.changeRows(write, authored.WithEffect().Query())
	case query == nil:
		lowered.text = "TRUNCATE TABLE " + qualified(target.Name) + partitionClause(write, false)
		lowered.plan = rootPlan(sqlRelation(lowered.text))
	case len(target.Schema.Fields) == 0:
		return nil, diag.New(diag.EmptySchemaNotSupportedForDatasource, "rows without columns cannot be written")
	case target.Provider == plan.Cluster:
		lowered.insert(write, query)
	default:
		lowered.save(write, query)
	}
	lowered.needs.variables = textNeeds(lowered.text).variables
	lowered.needs.writes = []string{write.Target.Format}
	lowered.needs.timeType = lowered.needs.timeType || hasTime(write.Target.Schema)
	lowered.needs.overwrites = write.Mode == plan.WriteOverwrite || write.Mode == plan.WriteOverwritePartitions
	lowered.settings.binaryStyle = string(write.Settings.BinaryStyle)
	lowered.settings.dynamicOverwrite = write.Mode == plan.WriteOverwritePartitions
	return lowered, nil
}

// checkWrite lets a cluster's logged table do what plain files cannot: change rows, and be overwritten by its own.
func checkWrite(write *plan.Write) error {
	isLogged := write.Target.Provider == plan.Cluster && formats.Named(write.Target.Format).Logged
	err := catalog.CheckWrite(write)
	if write.Clauses != nil || isLogged && err != nil && diag.From(err).Code == diag.UnsupportedOverwriteTable {
		return nil
	}
	return err
}

// save writes to a path, or makes a table.
func (w *remoteWrite) save(write *plan.Write, authored *plan.Plan) {
	target := write.Target
	query := lowerAs(authored, xslices.Map(target.Schema.Fields, func(f types.Field) string { return f.Name }))
	operation := &pb.WriteOperation{
		Input: query.relation(), Source: &target.Format, Options: map[string]string{},
		PartitioningColumns: target.PartitionedBy, Mode: saveModes[write.Mode],
	}
	maps.Copy(operation.Options, target.Options)
	if buckets := target.Buckets; buckets != nil {
		operation.BucketBy = &pb.WriteOperation_BucketBy{BucketColumnNames: buckets.Columns, NumBuckets: int32(buckets.Count)}
		operation.SortColumnNames = buckets.SortedBy
	}
	command := &pb.Command{CommandType: &pb.Command_WriteOperation{WriteOperation: operation}}
	w.text, w.job = plan.Line(write)+"\n"+query.String(), query.job(&pb.Plan{OpType: &pb.Plan_Command{Command: command}})
	if write.Table == nil {
		operation.SaveType = &pb.WriteOperation_Path{Path: target.Paths[0]}
		return
	}
	operation.SaveType = &pb.WriteOperation_Table{Table: &pb.WriteOperation_SaveTable{
		TableName: qualified(target.Name), SaveMethod: pb.WriteOperation_SaveTable_TABLE_SAVE_METHOD_SAVE_AS_TABLE,
	}}
	operation.Input = withLengths(operation.Input, write.Table.Schema())
	if len(target.Paths) > 0 {
		operation.Options["path"] = target.Paths[0]
	}
	if properties := tableProperties(write.Table); properties != "" {
		w.after = append(w.after, "ALTER TABLE "+qualified(target.Name)+" SET TBLPROPERTIES "+properties)
	}
}

// withLengths notes the CHAR and VARCHAR columns as Spark does, so that a table made of the rows has those types.
func withLengths(rows *pb.Relation, schema *types.Type) *pb.Relation {
	noted := &pb.WithColumns{Input: rows}
	for _, f := range schema.Fields {
		if f.Type.HasLengths() {
			note, _ := json.Marshal(map[string]string{types.LengthsKey: f.Type.SQL()})
			noted.Aliases = append(noted.Aliases, &pb.Expression_Alias{
				Expr: columnExpression(identifier(f.Name)), Name: []string{f.Name}, Metadata: new(string(note)),
			})
		}
	}
	if noted.Aliases == nil {
		return rows
	}
	return &pb.Relation{RelType: &pb.Relation_WithColumns{WithColumns: noted}}
}

var saveModes = map[plan.WriteKind]pb.WriteOperation_SaveMode{
	plan.WriteCreate: pb.WriteOperation_SAVE_MODE_ERROR_IF_EXISTS, plan.WriteIgnore: pb.WriteOperation_SAVE_MODE_IGNORE,
	plan.WriteAppend: pb.WriteOperation_SAVE_MODE_APPEND, plan.WriteOverwrite: pb.WriteOperation_SAVE_MODE_OVERWRITE,
	plan.WriteOverwritePartitions: pb.WriteOperation_SAVE_MODE_OVERWRITE,
}

// insert writes to a table that exists. The query has all the table's columns, also those that PARTITION fixes.
func (w *remoteWrite) insert(write *plan.Write, authored *plan.Plan) {
	target := write.Target
	refuseOptions(target)
	free := &plan.Project{Input: authored.Root}
	for i, column := range authored.Root.Output() {
		if _, fixed := write.Partition[target.Schema.Fields[i].Name]; !fixed {
			free.Items = append(free.Items, column.Pass())
		}
	}
	authored.Root = free
	query, verb := lowerAs(authored, nil), "OVERWRITE"
	if write.Mode == plan.WriteAppend {
		verb = "INTO"
	}
	query.text = fmt.Sprintf("INSERT %s %s%s\n%s", verb, qualified(target.Name), partitionClause(write, true), query.text)
	w.text, w.job = query.String(), query.job(rootPlan(query.relation()))
}

func refuseOptions(target *plan.Source) {
	for option := range target.Options {
		if !strings.EqualFold(option, overwriteModeOption) {
			panic(diag.New(diag.IncqlUncovered,
				"the Spark adapter cannot send the option %s with a write to a table that exists", option))
		}
	}
}

// partitionClause gives the fixed values. An insert must name the other partition columns too.
func partitionClause(write *plan.Write, withDynamic bool) string {
	var fixed []string
	for _, name := range write.Target.PartitionedBy {
		switch text, ok := write.Partition[name]; {
		case text == catalog.NullPartition:
			fixed = append(fixed, identifier(name)+" = NULL")
		case ok:
			fixed = append(fixed, identifier(name)+" = "+quote(text))
		case withDynamic:
			fixed = append(fixed, identifier(name))
		}
	}
	if len(write.Partition) == 0 {
		return ""
	}
	return " PARTITION (" + commas(fixed) + ")"
}
