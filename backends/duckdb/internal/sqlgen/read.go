package sqlgen

import (
	"fmt"
	"strings"

	"github.com/incql/incql/ir/plan"
)

// ScanFunction is the engine's table function that yields a Scan, as ScanFunction(run, index) with its index in
// Query.Scans.
const ScanFunction = "incql_scan"

// Scan is splits whose rows the provider hands to the engine.
type Scan struct {
	Read   *plan.Read
	Splits []plan.Split
	// InAnyOrder lets several threads take the rows.
	InAnyOrder bool
}

// Estimate is a guess at the number of rows, for the order of joins.
func (s Scan) Estimate() (rows int64) {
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
		// Few rows stay in order, so that a tie or a sum of doubles comes out the same in each run of a test.
		const manyRows = 100_000
		scan := &g.query.Scans[scans]
		scan.InAnyOrder = !ordered && g.sharing == 0 && scan.Estimate() > manyRows
	}
	b.natural = true
	return b
}

func (g *generator) scan(n *plan.Read, splits []plan.Split, outer *scope) *block {
	g.query.Scans = append(g.query.Scans, Scan{Read: n, Splits: splits})
	call := fmt.Sprintf("%s(%s, %d /* %s */)", ScanFunction, runMark, len(g.query.Scans)-1, n.Source.Format)
	return g.table(call, n.Columns, nil, outer)
}
