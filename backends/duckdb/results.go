//go:build cgo

package duckdb

import (
	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/vector"
)

// largestChunk bounds what one callback builds for one chunk of rows, all of which DuckDB holds at once.
const largestChunk = 2 << 30

// results hands a callback's values to DuckDB in parts, so that Go never holds all of a large chunk.
type results struct {
	output  duck.Vector
	pending *vector.Builder
	written int
	total   int64
}

// drain is flush for values that have grown large.
func (r *results) drain() error {
	need := r.pending.Size()
	if r.total += need; r.total > largestChunk {
		return diag.New(diag.IncqlLimit, "the values of %d rows in a row take more than %d GiB",
			r.written+r.pending.Len(), largestChunk>>30)
	}
	if r.pending.Type.IsNested() {
		need = max(2*need, r.total/2) // DuckDB's views are wider, and the elements of all rows move when a vector grows
	}
	if !hasRoom(need) {
		return outOfMemory("the values of a function do not fit")
	}
	r.flush()
	return nil
}

func (r *results) flush() {
	column := r.pending.Column()
	transfer{count: r.pending.Len(), start: r.written}.write(r.output, &column)
	r.written += r.pending.Len()
	r.pending.Truncate(0)
}
