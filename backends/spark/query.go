package spark

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/ir/types"
)

// Query is one SELECT in Spark SQL, with generated names and explicit casts, and what must be sent along with it.
type Query struct {
	schema   *types.Type
	text     string
	inputs   []input
	settings settings
	needs    needs
	listed   []listedRead
	kept     []keptRead
}

// input is a relation that SQL cannot spell, files or local rows, which the text reads under a name.
type input struct {
	name, description string
	relation          *pb.Relation
}

// String returns the query as a script.
func (q *Query) String() string {
	var out strings.Builder
	for _, pair := range q.settings.config() {
		fmt.Fprintf(&out, "SET %s = %s;\n", pair[0], pair[1])
	}
	for _, in := range q.inputs {
		fmt.Fprintf(&out, "-- %s is %q\n", in.name, in.description)
	}
	return out.String() + q.text
}

func (q *Query) relation() *pb.Relation {
	root := sqlRelation(q.text)
	if len(q.inputs) == 0 {
		return root
	}
	references := xslices.Map(q.inputs, func(in input) *pb.Relation {
		return &pb.Relation{
			RelType: &pb.Relation_SubqueryAlias{SubqueryAlias: &pb.SubqueryAlias{Input: in.relation, Alias: in.name}},
		}
	})
	return &pb.Relation{
		RelType: &pb.Relation_WithRelations{WithRelations: &pb.WithRelations{Root: root, References: references}},
	}
}

// job returns the job for a plan of the protocol that holds the query's relation.
func (q *Query) job(request *pb.Plan) job {
	return job{plan: request, settings: q.settings, needs: q.needs, listed: q.listed, kept: q.kept}
}

func rootPlan(root *pb.Relation) *pb.Plan { return &pb.Plan{OpType: &pb.Plan_Root{Root: root}} }

func sqlRelation(text string) *pb.Relation {
	return &pb.Relation{RelType: &pb.Relation_Sql{Sql: &pb.SQL{Query: text}}}
}

// generator holds the state of one lowering. Its methods raise diagnostics by panicking.
type generator struct {
	query         *Query
	plan          *plan.Plan
	names         int
	with          []string
	shared        map[plan.DefinitionID]string
	variables     map[plan.ColumnID]string
	recursionRows string
	unbounded     map[*plan.Recursion]bool
	enclosed      int // how many subqueries, lateral joins and recursions lie around the relation in hand
}

// Lower lowers an authored plan to Spark SQL. It needs no cluster.
func Lower(authored *plan.Plan) (_ *Query, err error) {
	defer diag.Catch(&err)
	return lowerAs(authored, nil), nil
}

// lowerAs gives the result's columns those names, if any.
func lowerAs(authored *plan.Plan, names []string) *Query {
	return lowerUnder(authored, names, outermostSettings(authored))
}

func lowerUnder(authored *plan.Plan, names []string, with settings) *Query {
	g := newGenerator(authored, with)
	outputs := xslices.Map(authored.Root.Output(), func(c *plan.Column) string { return typed(name(c), c.Type) })
	for i := range names {
		outputs[i] += " AS " + identifier(names[i])
	}
	return g.finish(g.project(g.relation(authored.Root), outputs).sql())
}

func newGenerator(authored *plan.Plan, with settings) *generator {
	with.recursionRows = "" // the plan's own recursions tell
	return &generator{
		query: &Query{schema: authored.Schema(), settings: with}, plan: authored,
		shared: map[plan.DefinitionID]string{}, variables: map[plan.ColumnID]string{},
		unbounded: map[*plan.Recursion]bool{},
	}
}

func (g *generator) finish(sql string) *Query {
	g.query.text, g.query.settings.recursionRows = g.withShared(sql), g.recursionRows
	g.query.needs = needsOf(g.plan, g.query.String())
	return g.query
}

// withShared puts the common table expressions in front of a query.
func (g *generator) withShared(sql string) string {
	if len(g.with) == 0 {
		return sql
	}
	return "WITH " + strings.Join(g.with, ",\n") + "\n" + sql
}

func (g *generator) fresh(prefix string) string {
	g.names++
	return prefix + strconv.Itoa(g.names)
}

// name is a column's name in the SQL. Ids are unique in a plan, so no name needs a qualifier.
func name(c *plan.Column) string { return "c" + strconv.Itoa(int(c.ID)) }

func uncovered(node plan.Node, format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.IncqlUncovered, "the Spark adapter cannot send %s", fmt.Sprintf(format, args...)).
		At(node.Info().Origin())
}

func commas(items []string) string { return strings.Join(items, ", ") }
