package format

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/internal/xslices"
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

// WantedBatch is Batch for a column of each of WantedFields.
func WantedBatch(read *plan.Read, file *plan.File, wanted []*vector.Builder, rows int) arrow.RecordBatch {
	places := WantedFields(read)
	stored := slices.DeleteFunc(slices.Clone(read.Fields), func(i int) bool { return read.Source.Partition(i) >= 0 })
	columns := xslices.Map(stored, func(field int) *vector.Builder { return wanted[slices.Index(places, field)] })
	return Batch(read, file, columns, rows, nil)
}

// IsFull reports whether the rows that are being built make a batch.
func IsFull(rows *vector.Builder) bool {
	const mostRows, mostBytes, checkEvery = 8192, 8 << 20, 16
	return rows.Len() >= mostRows || rows.Len()%checkEvery == 0 && rows.Size() > mostBytes
}
