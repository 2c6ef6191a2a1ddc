package spark

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/fold"
)

// read takes a table that was declared without data for the cluster's table of that name.
func (g *generator) read(n *plan.Read) *block {
	source := n.Source
	if rows := keptOf(n); rows != nil {
		return g.cached(n, rows)
	}
	table := qualified(source.Name)
	if len(source.Paths) > 0 || len(source.Name) == 0 {
		files := filesRelation(source)
		table = g.input(source.String(), files)
		if source.Files != nil {
			g.query.listed = append(g.query.listed, listedRead{source, files.GetRead().GetDataSource()})
		}
	}
	if source.IsDescribed() && source.Format != "parquet" && source.Mode.TimeZone != g.query.settings.timeZone {
		panic(uncovered(n, "a read of %s in another time zone than that of its query", source))
	}
	items := make([]string, len(n.Columns))
	for i, c := range n.Columns {
		field := source.Schema.Fields[n.Fields[i]]
		if items[i] = identifier(field.Name); source.Provider != plan.Cluster && len(source.Paths) == 0 {
			items[i] = typed(items[i], c.Type)
		}
		items[i] += " AS " + name(c)
	}
	return g.project(&block{rest: table}, items)
}

func (g *generator) cached(n *plan.Read, rows *kept) *block {
	read := rows.under(g.query.settings)
	g.query.kept = append(g.query.kept, read)
	g.limitRecursion(n, read.query.settings.recursionRows)
	items := make([]string, len(n.Columns))
	for i, c := range n.Columns {
		items[i] = keptField(n.Fields[i]) + " AS " + name(c)
	}
	return g.project(&block{rest: rows.view}, items)
}

func qualified(path []string) string { return strings.Join(xslices.Map(path, identifier), ".") }

// checkOptions refuses the options that stand for a config key, and that Spark's readers take only from the key.
func checkOptions(source *plan.Source) {
	for option, setting := range source.Options {
		key := option
		if strings.EqualFold(option, "inferPartitionTypes") {
			key = keyPartitionTypes
		}
		if strings.HasPrefix(key, "spark.sql.") && !strings.EqualFold(setting, profile.Lookup(key).Default) {
			panic(diag.New(diag.IncqlUncovered, "the Spark adapter cannot read %s under %s = %s", source, key,
				profile.Redact(key, setting)))
		}
	}
}

func filesRelation(source *plan.Source) *pb.Relation {
	checkOptions(source)
	files := &pb.Read_DataSource{Format: &source.Format, Options: source.Options, Paths: source.Paths}
	if source.Schema != nil {
		files.Schema = new(source.Schema.JSON())
	}
	return &pb.Relation{RelType: &pb.Relation_Read{Read: &pb.Read{ReadType: &pb.Read_DataSource_{DataSource: files}}}}
}

func (g *generator) input(description string, relation *pb.Relation) string {
	g.query.inputs = append(g.query.inputs, input{g.fresh("incql_input"), description, relation})
	return g.query.inputs[len(g.query.inputs)-1].name
}

func (g *generator) values(n *plan.Values) *block {
	names, rows := xslices.Map(n.Columns, name), xslices.Map(n.Rows, g.exprs)
	if len(rows) == 0 {
		rows = [][]string{xslices.Map(n.Columns, func(c *plan.Column) string { return literal(nil, c.Type) })}
	}
	if len(names) == 0 {
		names, rows = []string{g.fresh("none")}, slices.Repeat([][]string{{"1"}}, len(rows))
	}
	var b *block
	switch {
	case len(rows) == 1 && !isConstantRow(n):
		b = g.nested("SELECT "+commas(rows[0]), 0, names...)
	case len(names) == 1: // VALUES would take a lone struct for a row
		b = g.nested("VALUES "+commas(xslices.Map(rows, func(row []string) string { return "struct(" + row[0] + ")" })), 0,
			names...)
	default:
		b = g.nested("VALUES ("+strings.Join(xslices.Map(rows, commas), "), (")+")", 0, names...)
	}
	if len(n.Rows) == 0 {
		return g.add(b, where, "WHERE false")
	}
	return b
}

// isConstantRow reports whether one row can stay VALUES.
// From a SELECT, Spark would copy its constants into a GROUP BY, and keep -0.0 there.
func isConstantRow(n *plan.Values) bool {
	return len(n.Columns) > 0 && len(n.Rows) == 1 &&
		!slices.ContainsFunc(n.Rows[0], func(e plan.Expr) bool { return !fold.IsConstant(e) })
}

func (g *generator) counter(n *plan.Range) *block {
	args := fmt.Sprintf("%dL, %dL, %dL", n.Start, n.End, n.Step)
	if n.Partitions > 0 {
		args += fmt.Sprintf(", %d", n.Partitions)
	}
	return &block{rest: "range(" + args + ") AS " + g.fresh("t") + "(" + name(n.Column) + ")"}
}

// local sends the rows as one Arrow stream.
func (g *generator) local(n *plan.Local) *block {
	fields := xslices.Map(n.Columns, func(c *plan.Column) types.Field {
		return types.Field{Name: name(c), Type: c.Type, Nullable: c.Nullable}
	})
	schema, rows := types.Struct(fields...), int64(0)
	var batches []arrow.RecordBatch
	for _, stream := range n.Streams {
		_, more, err := arrowtypes.Decode(stream)
		if err != nil {
			panic(diag.From(err))
		}
		for _, batch := range more {
			batches, rows = append(batches, arrowtypes.Conform(batch, schema, arrowtypes.UTC)), rows+batch.NumRows()
		}
	}
	if rows == 0 || len(fields) == 0 {
		return g.values(&plan.Values{Columns: n.Columns, Rows: make([][]plan.Expr, rows)})
	}
	data, err := arrowtypes.Encode(arrowtypes.Schema(schema, arrowtypes.UTC), batches...)
	if err != nil {
		panic(diag.From(err))
	}
	local := &pb.LocalRelation{Data: data, Schema: new(schema.JSON())}
	return &block{rest: g.input("local rows", &pb.Relation{RelType: &pb.Relation_LocalRelation{LocalRelation: local}})}
}

// ref makes a definition a common table expression at its first use.
func (g *generator) ref(n *plan.Ref) *block {
	if g.shared[n.Definition] == "" {
		around := g.enclosed
		g.enclosed = 0
		body := g.exactly(g.plan.Definition(n.Definition).Body).sql()
		g.enclosed, g.shared[n.Definition] = around, g.fresh("shared")
		g.with = append(g.with, g.shared[n.Definition]+" AS ("+body+")")
	}
	items := make([]string, len(n.Columns))
	for i, c := range n.Columns {
		items[i] = name(&plan.Column{ID: n.Sources[i]}) + " AS " + name(c)
	}
	return g.project(&block{rest: g.shared[n.Definition]}, items)
}
