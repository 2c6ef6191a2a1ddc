package python

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/util"
	"golang.org/x/sync/semaphore"
)

// queueBytes is how far one end of a queue may be ahead of the other.
const queueBytes = 16 << 20

// queue passes batches in Go's memory from one goroutine to another.
type queue struct {
	batches chan arrow.RecordBatch
	room    *semaphore.Weighted
	err     error // set before batches is closed
}

func newQueue() *queue {
	const mostBatches = 256
	return &queue{batches: make(chan arrow.RecordBatch, mostBatches), room: semaphore.NewWeighted(queueBytes)}
}

func weightOf(batch arrow.RecordBatch) int64 { return min(util.TotalRecordSize(batch), queueBytes) }

// put fails only if ctx has ended.
func (q *queue) put(ctx context.Context, batch arrow.RecordBatch) error {
	if err := q.room.Acquire(ctx, weightOf(batch)); err != nil {
		return err
	}
	select {
	case q.batches <- batch:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (q *queue) close(err error) {
	q.err = err
	close(q.batches)
}

// take returns nil at the end.
func (q *queue) take(ctx context.Context) (arrow.RecordBatch, error) {
	select {
	case batch, more := <-q.batches:
		if !more {
			return nil, q.err
		}
		q.room.Release(weightOf(batch))
		return batch, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
