package python

import (
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow/util"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// Sorting takes the engine as long as a quick function takes for all groups. So rows that are few enough are put
// with their group here.

// mostHeldBytes bounds those rows, and the work that is lost where they turn out to be more.
const mostHeldBytes = 64 << 20

// splitHeld reports false, before it has started any job, if there are too many rows.
func (s *splitter) splitHeld(open Opener) bool {
	reader := diag.Must(open(s.ctx))
	defer reader.Release()
	first := vector.NewBuilder(s.input) // has the keys and the partition of each group
	var groups [][]*vector.Builder      // have the rows of each side
	var key []byte
	for numbers, size := map[string]int{}, int64(0); reader.Next(); {
		row := arrowtypes.Row(reader.RecordBatch(), s.input)
		b := s.view(row.Parts)
		size += util.TotalRecordSize(reader.RecordBatch())
		for i := range int(reader.RecordBatch().NumRows()) {
			key = b.key.AppendKey(key[:0], i)
			group, isKnown := numbers[string(key)]
			if !isKnown {
				group, numbers[string(key)] = len(groups), len(groups)
				first.Copy(&row, i)
				groups = append(groups, xslices.Map(b.sides, func(side vector.Column) *vector.Builder {
					return vector.NewBuilder(side.Type)
				}))
				size += emptySize(s.input)
			}
			if size > mostHeldBytes {
				return false
			}
			for side, rows := range groups[group] {
				if !b.sides[side].IsNull(i) {
					rows.Copy(&b.sides[side], i)
				}
			}
		}
	}
	diag.Check(reader.Err())
	starts := s.view(first.Column().Parts)
	for group, sides := range groups {
		s.begin(&starts, group)
		for side, rows := range sides {
			column := rows.Column()
			for i := range rows.Len() {
				diag.Check(s.gatherer.add(side, &column, i))
			}
		}
		diag.Check(s.gatherer.end())
		groups[group] = nil
	}
	return true
}

// emptySize is about what a builder takes besides its rows.
func emptySize(t *types.Type) int64 {
	size := int64(unsafe.Sizeof(vector.Builder{}))
	for _, part := range vector.PartTypes(t) {
		size += emptySize(part)
	}
	return size
}
