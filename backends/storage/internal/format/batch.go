package format

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/vector"
)

// Batch makes a batch of a read from so many rows of one file. Stored has each field that is no partition column.
// RowNumbers has the number of each row in the file, where the format offers that.
func Batch(read *plan.Read, file *plan.File, stored []*vector.Builder, rows int, rowNumbers []int64) arrow.RecordBatch {
	schema := arrowtypes.Schema(plan.Schema(read.Columns), arrowtypes.UTC)
	columns := make([]arrow.Array, len(read.Fields))
	for i, field := range read.Fields {
		column := vector.NewBuilder(read.Columns[i].Type)
		switch at := read.Source.Partition(field); {
		case read.Source.IsRowNumber(field):
			for _, number := range rowNumbers {
				column.Int(number)
			}
		case at >= 0:
			column.Reserve(rows)
			for range rows {
				column.Value(file.Partition[at])
			}
		default:
			column, stored = stored[0], stored[1:]
		}
		columns[i] = arrowtypes.Array(column, schema.Field(i).Type)
	}
	return array.NewRecordBatch(schema, columns, int64(rows))
}
