package parquet

import (
	"cmp"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/arrow/util"

	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/internal/xslices"
)

// A block ends at either size. The library's cost for each call is high, so an engine's batches are too small for it.
const (
	blockRows  = 32 << 10
	blockBytes = 4 << 20
)

// background encodes one block of rows while its caller makes the next. An error comes with a later call.
type background struct {
	file *writer

	waiting     []arrow.RecordBatch
	rows, bytes int64
	// running gives the outcome of the block in progress, if there is one.
	running chan error
	failure error
}

// Write implements format.Writer.
func (b *background) Write(batch arrow.RecordBatch) error {
	if len(b.waiting) > 0 && !batch.Schema().Equal(b.waiting[0].Schema()) {
		b.flush()
	}
	batch.Retain()
	b.waiting = append(b.waiting, batch)
	b.rows, b.bytes = b.rows+batch.NumRows(), b.bytes+util.TotalRecordSize(batch)
	if b.rows >= blockRows || b.bytes >= blockBytes {
		b.flush()
	}
	return b.failure
}

func (b *background) wait() {
	if b.running != nil {
		b.failure, b.running = cmp.Or(b.failure, <-b.running), nil
	}
}

// flush starts on the waiting rows, once those before them are done.
func (b *background) flush() {
	block, done := b.waiting, make(chan error, 1)
	b.wait()
	b.waiting, b.rows, b.bytes, b.running = nil, 0, 0, done
	isWanted := b.failure == nil && block != nil
	go func() {
		var err error
		if isWanted {
			err = format.Contained(func() error { return b.encode(block) })
		}
		for _, batch := range block {
			batch.Release()
		}
		done <- err
	}()
}

func (b *background) encode(block []arrow.RecordBatch) error {
	const fewBatches = 8 // whose calls cost less than copying them into one
	if len(block) <= fewBatches {
		for _, batch := range block {
			if err := b.file.write(batch); err != nil {
				return err
			}
		}
		return nil
	}
	columns := make([]arrow.Array, block[0].NumCols())
	for i := range columns {
		parts := xslices.Map(block, func(batch arrow.RecordBatch) arrow.Array { return batch.Column(i) })
		joined, err := array.Concatenate(parts, memory.DefaultAllocator)
		if err != nil {
			return err
		}
		defer joined.Release()
		columns[i] = joined
	}
	batch := array.NewRecordBatch(block[0].Schema(), columns, -1)
	defer batch.Release()
	return b.file.write(batch)
}

// Close implements format.Writer.
func (b *background) Close() error {
	b.flush()
	b.wait()
	return cmp.Or(b.failure, format.Contained(b.file.close))
}
