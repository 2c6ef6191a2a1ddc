package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// ScanFunction is the engine's table function that yields a Scan, as ScanFunction(run, index) with its index in
// Query.Scans.
const ScanFunction = "incql_scan"

// Scan is rows that the engine is handed: those of some splits, or else those that Grouped makes.
type Scan struct {
	Schema  *types.Type
	Grouped *Grouped
	Read    *plan.Read
	Splits  []plan.Split
	// InAnyOrder lets several threads take the rows.
	InAnyOrder bool
}

// Up to manyRows stay in order, so that a tie or a sum of doubles comes out the same in each run of a test.
const manyRows = 100_000

// Estimate is a guess at the number of rows, for the order of joins.
func (s Scan) Estimate() (rows int64) {
	if s.Grouped != nil {
		return manyRows
	}
	for _, split := range s.Splits {
		rows += split.Rows
	}
	return rows
}

func (g *generator) read(n *plan.Read, outer *scope, ordered bool) *block {
	switch {
	case n.Splits == nil:
		panic(uncovered(n, "a read of the %s files at %s", n.Source.Format, strings.Join(n.Source.Paths, ", ")))
	case len(n.Splits) == 0:
		return g.empty(n.Columns, outer)
	}
	scans := len(g.query.Scans)
	b := g.splits(n, outer)
	if len(g.query.Scans) > scans {
		scan := &g.query.Scans[scans]
		scan.InAnyOrder = !ordered && g.sharing == 0 && scan.Estimate() > manyRows
	}
	b.natural = true
	return b
}

func (g *generator) scan(n *plan.Read, splits []plan.Split, outer *scope) *block {
	g.query.Scans = append(g.query.Scans, Scan{Schema: plan.Schema(n.Columns), Read: n, Splits: splits})
	call := fmt.Sprintf("%s(%s, %d /* %s */)", ScanFunction, runMark, len(g.query.Scans)-1, n.Source.Format)
	return g.table(call, n.Columns, nil, outer)
}

// isBareRead reports whether a relation is a read of text files or of kept rows, with at most other names.
// Only other formats may hold values that the engine would refuse.
func isBareRead(rel plan.Relation) bool {
	if project, ok := rel.(*plan.Project); ok {
		isSame := func(item *plan.Assignment, c *plan.Column) bool {
			ref, isRef := item.Value.(*plan.ColumnRef)
			return isRef && ref.Column.ID == c.ID
		}
		return slices.EqualFunc(project.Items, project.Input.Output(), isSame) && isBareRead(project.Input)
	}
	read, ok := rel.(*plan.Read)
	return ok &&
		(read.Source.Provider == plan.Cache || slices.Contains([]string{"csv", "json", "text"}, read.Source.Format))
}
