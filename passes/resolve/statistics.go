package resolve

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// columnFigures are the labels of a column's statistics, in the order in which DESCRIBE shows them.
var columnFigures = []string{"min", "max", "num_nulls", "distinct_count", "avg_col_len", "max_col_len", "histogram"}

// filesStamp tells one state of a table's files from the next.
func filesStamp(source *plan.Source) (stamp string, bytes int64) {
	var latest int64
	for _, file := range source.Files {
		bytes, latest = bytes+file.Size, max(latest, file.Modified)
	}
	return fmt.Sprint(len(source.Files), bytes, latest), bytes
}

// statisticsOf returns a table's statistics, or nil if it has none or its files have changed since.
func (r *resolver) statisticsOf(table *plan.Table) *plan.Statistics {
	if table == nil || table.Statistics == nil {
		return nil
	}
	if stamp, _ := filesStamp(r.tableSource(table)); stamp != table.Statistics.Files {
		return nil
	}
	return table.Statistics
}

// measured returns the change that gives a table of plain files its statistics.
func (r *resolver) measured(table *plan.Table, c *ingress.AnalyzeTable) plan.Relation {
	next := plan.Statistics{Columns: map[string]map[string]string{}}
	if known := r.statisticsOf(table); known != nil {
		next.Rows = known.Rows
		maps.Copy(next.Columns, known.Columns)
	}
	next.Files, next.Bytes = filesStamp(r.tableSource(table))
	var columns []types.Field
	exprs := []string{"count(*)"}
	for _, f := range table.Schema().Fields {
		if c.AllColumns || slices.ContainsFunc(c.Columns, func(name string) bool { return r.rules.SameName(name, f.Name) }) {
			columns, exprs = append(columns, f), append(exprs, figuresSQL(f)...)
		}
	}
	if !c.NoScan {
		items := xslices.Map(exprs, func(sql string) ingress.Expr {
			return diag.Must(r.analysis.Parser.Expr(&diag.Source{Name: "<statistics>", Text: sql}))
		})
		row := r.rowsNow(&ingress.Project{Input: &ingress.Table{Name: c.Table}, Items: items})[0]
		next.Rows, row = new(row[0].(int64)), row[1:]
		for _, f := range columns {
			next.Columns[f.Name] = map[string]string{}
			for _, label := range columnFigures {
				if text, ok := row[0].(string); ok {
					next.Columns[f.Name][label] = text
				}
				row = row[1:]
			}
		}
	}
	change := r.alteration(table)
	change.After.Statistics = &next
	return change
}

// figuresSQL returns an aggregate of the type STRING for each of the columnFigures.
func figuresSQL(f types.Field) []string {
	column, size := "`"+strings.ReplaceAll(f.Name, "`", "``")+"`", strconv.Itoa(valueSize(f.Type))
	least, most, meanLength, longest := "min("+column+")", "max("+column+")", size, size
	switch f.Type.Kind {
	case types.KindString, types.KindBinary:
		least, most = "NULL", "NULL"
		meanLength = "coalesce(ceil(avg(length(" + column + "))), " + size + ")"
		longest = "coalesce(max(length(" + column + ")), " + size + ")"
	case types.KindTimestamp, types.KindTimestampNTZ:
		pattern := "'yyyy-MM-dd HH:mm:ss.SSSSSS Z'"
		if f.Type.Kind == types.KindTimestampNTZ {
			pattern = "'yyyy-MM-dd HH:mm:ss.SSSSSS'"
		}
		least, most = "date_format("+least+", "+pattern+")", "date_format("+most+", "+pattern+")"
	}
	count := "count(" + column + ")"
	distinct := "least(approx_count_distinct(" + column + "), " + count + ")"
	return xslices.Map([]string{least, most, "count(*) - " + count, distinct, meanLength, longest, "NULL"},
		func(sql string) string { return "CAST(" + sql + " AS STRING)" })
}

// valueSize is the number of bytes that Spark assumes for a value.
func valueSize(t *types.Type) int {
	const longestSmallDecimal = 18
	if t.Kind == types.KindDecimal && t.Precision > longestSmallDecimal {
		return 16
	}
	size := map[types.Kind]int{
		types.KindBoolean: 1, types.KindByte: 1, types.KindShort: 2, types.KindInt: 4, types.KindFloat: 4, types.KindDate: 4,
		types.KindLong: 8, types.KindDouble: 8, types.KindDecimal: 8, types.KindTimestamp: 8, types.KindTimestampNTZ: 8,
		types.KindString: 20, types.KindBinary: 100,
	}[t.Kind]
	if size == 0 {
		panic(diag.New(diag.UnsupportedFeatureAnalyzeUnsupportedColumnType, "the type %s has no statistics", t.SQL()))
	}
	return size
}
