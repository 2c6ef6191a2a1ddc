// Package sqlgen lowers a rewritten plan to DuckDB's SQL. It needs no engine; docs/duckdb.md describes what it emits.
package sqlgen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// runMark stands for the number of the run. No literal or name holds this character as it is.
const runMark = "\x00"

// Query is one SELECT, and what the engine must be given before it runs.
type Query struct {
	Schema    *types.Type
	Tables    []Table
	Scans     []Scan
	Callbacks []*Callback
	// Inline is set if the statement itself holds all the rows that it reads.
	Inline bool
	// IsWritten says that the result goes to storage, and not to a client.
	IsWritten bool
	// Bare, if set, is a scan whose rows are the result as they are, so that the engine need not see them.
	Bare *Scan
	// Widened, if set, lowers the plan again without the bet that decimals which are summed fit in 64 bits.
	// A lost bet is an overflow error before the first row, and never a different value.
	Widened func() (*Query, error)
	// Reread is set if the engine reads Parquet files by itself.
	// It lowers the plan again with all of them left to our own reader.
	Reread func() (*Query, error)

	text string
}

// Table is a temporary table that holds a Local relation's rows, in the columns f0, f1 and so on.
type Table struct {
	Name    string
	Schema  *types.Type
	Streams [][]byte
}

// SQL returns the statement, with the number by which its callbacks find their run.
func (q *Query) SQL(run int64) string {
	return strings.ReplaceAll(q.text, runMark, strconv.FormatInt(run, 10))
}

// String returns the statement, behind those whose rows it reads through Python.
func (q *Query) String() string {
	var text strings.Builder
	for i, scan := range q.Scans {
		if scan.Grouped != nil {
			fmt.Fprintf(&text, "-- the rows for the Python function of scan %d\n%s;\n", i, scan.Grouped.Rows)
		}
	}
	return text.String() + q.SQL(0)
}

// DuckDB lowers a plan that has been through the rewrite pass.
func DuckDB(p *plan.Plan) (*Query, error) {
	query, err := lowerRoot(p, p.Root, choices{mayBet: true}, func(g *generator) (*block, []*plan.Column) {
		return g.relation(p.Root, nil, true), p.Root.Output()
	})
	if err == nil && len(query.Scans) == 1 && query.Reread == nil && isBareRead(p.Root) {
		query.Bare = &query.Scans[0]
	}
	return query, err
}

// choices are what a second lowering of a plan may do otherwise.
type choices struct{ mayBet, ownParquet bool }

// generator holds the state of one lowering. Its methods raise diagnostics by panicking.
type generator struct {
	plan        *plan.Plan
	query       *Query
	names       int
	callbacks   map[string]int
	definitions map[plan.DefinitionID]*definition
	with        []string
	breaks      map[plan.Relation]bool
	rounds      map[plan.DefinitionID]string
	round       string                    // within the step of a recursion, the SQL of its round, from 1
	enough      map[*plan.Recursion]int64 // how many rows a limit takes of a recursion

	choices
	bet, nativeParquet bool

	openCalls int // around the expression that is being written
	sharing   int // the definitions around the relation that is being written, for whose later uses order may matter
}

// lowerRoot returns the query of the block that build makes of a part of a plan.
func lowerRoot(
	p *plan.Plan, part plan.Relation, chosen choices, build func(*generator) (*block, []*plan.Column),
) (query *Query, err error) {
	defer diag.Catch(&err)
	g := &generator{
		plan: p, query: &Query{Inline: true}, choices: chosen, callbacks: map[string]int{},
		definitions: map[plan.DefinitionID]*definition{}, rounds: map[plan.DefinitionID]string{},
		enough: map[*plan.Recursion]int64{},
	}
	g.survey(part)
	g.breaks = findBreaks(p)
	root, columns := build(g)
	g.query.Schema = plan.Schema(columns)
	outputs := xslices.Map(columns, func(c *plan.Column) string { return root.columns[c.ID].typed() })
	g.query.text = root.render(outputs, true)
	if len(g.with) > 0 {
		g.query.text = "WITH " + strings.Join(g.with, ",\n") + "\n" + g.query.text
	}
	if g.bet {
		g.query.Widened = func() (*Query, error) { return lowerRoot(p, part, choices{ownParquet: chosen.ownParquet}, build) }
	}
	if g.nativeParquet {
		g.query.Reread = func() (*Query, error) {
			return lowerRoot(p, part, choices{mayBet: chosen.mayBet, ownParquet: true}, build)
		}
	}
	return g.query, nil
}

// survey counts the uses of definitions, and rules out a bet where rows can leave before every sum is done.
func (g *generator) survey(root plan.Relation) {
	for _, d := range g.plan.Definitions {
		g.definitions[d.ID] = &definition{body: d.Body}
	}
	var visit func(n plan.Node) bool
	visit = func(n plan.Node) bool {
		switch n := n.(type) {
		case *plan.Ref:
			d := g.definitions[n.Definition]
			if d.uses++; d.uses == 1 {
				plan.Walk(d.body, visit)
			}
		case *plan.Read, *plan.Range:
			g.query.Inline = false
		case *plan.SetOperation, *plan.Recursion:
			g.mayBet = false
		}
		return true
	}
	plan.Walk(root, visit)
}

// fresh returns a name that nothing else in the statement has, so that no name needs a qualifier.
func (g *generator) fresh(prefix string) string {
	g.names++
	return prefix + strconv.Itoa(g.names)
}

func uncovered(node plan.Node, format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.IncqlUncovered, "DuckDB cannot run %s as Spark does", fmt.Sprintf(format, args...)).
		At(node.Info().Origin())
}

func commas(items []string) string { return strings.Join(items, ", ") }
