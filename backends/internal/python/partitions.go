package python

import (
	"context"
	"errors"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/incql/incql/backends/internal/worker"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/vector"
)

// The size of the batches that a function over partitions is given. Both are Spark's defaults.
const (
	batchRows  = 10_000
	batchBytes = 64 << 20
)

// partitionGatherer streams each partition through one call.
type partitionGatherer struct {
	*splitter
	batch *vector.Builder
	input *queue
	// feeding ends once the call has, which may be before it has read all rows.
	feeding context.Context
}

func (g *partitionGatherer) begin(key *vector.Column, i int, partition int64) error {
	keys, input := vector.NewBuilder(g.keyType), newQueue()
	keys.Copy(key, i)
	feeding, done := context.WithCancel(g.ctx)
	g.input, g.feeding = input, feeding
	err := g.start(func(results *queue) error {
		defer done()
		var position int64
		return g.stream(g.ctx, partition, input, func(made arrow.Array) error {
			first := position
			position += int64(made.Len())
			return results.put(g.ctx, resultBatch(keys, []int{made.Len()}, first, made))
		})
	})
	if err != nil {
		done()
	}
	return err
}

func (g *partitionGatherer) add(_ int, row *vector.Column, i int) error {
	const rowsPerCheck = 16
	if g.batch == nil {
		g.batch = vector.NewBuilder(g.arguments.Fields[0].Type.Element)
		g.batch.Reserve(batchRows)
	}
	g.batch.Copy(row, i)
	if rows := g.batch.Len(); rows == batchRows || rows%rowsPerCheck == 0 && g.batch.Size() >= batchBytes {
		return g.flush()
	}
	return nil
}

func (g *partitionGatherer) end() error {
	err := g.flush()
	g.input.close(err)
	return err
}

func (g *partitionGatherer) flush() error {
	batch := g.batch
	if g.batch = nil; batch != nil {
		_ = g.input.put(g.feeding, arrowtypes.Wrapped(batch, g.zone)) // a call that has ended needs no more
	}
	return g.ctx.Err()
}

// stream makes one call that reads batches and yields others.
// It takes no slot of the pool: its input may need them all.
func (c *Call) stream(ctx context.Context, partition int64, input *queue, yield func(arrow.Array) error) error {
	w, err := c.pool.worker(c.environment)
	if err != nil {
		return err
	}
	defer c.pool.workers.Put(w)
	feeding, enough := context.WithCancel(ctx)
	fed := make(chan error, 1)
	isFeeding := false
	_, err = w.converse(ctx, c, partition, func() (kind byte, payload []byte, err error) {
		if err := w.Send(frameStart, nil); err != nil {
			return 0, nil, err
		}
		isFeeding = true
		go func() { fed <- w.feed(feeding, input) }()
		for kind, payload, err = w.Receive(); kind == framePart; kind, payload, err = w.Receive() {
			_, batches, err := arrowtypes.Decode(payload)
			if err == nil {
				err = yield(batches[0].Column(0))
			}
			if err != nil {
				w.Stop()
				return 0, nil, err
			}
		}
		return kind, payload, err
	})
	if enough(); isFeeding {
		if failure := <-fed; failure != nil && !errors.Is(failure, worker.ErrEnded) {
			return failure
		}
	}
	return err
}

// feed sends batches until they end, or ctx does.
func (w *process) feed(ctx context.Context, input *queue) error {
	for {
		batch, _ := input.take(ctx) // whoever failed to fill the queue says so
		if batch == nil {
			return w.Send(frameEnd, nil)
		}
		payload, err := arrowtypes.Encode(batch.Schema(), batch)
		if err == nil {
			err = w.Send(frameRows, payload)
		}
		if err != nil {
			w.Stop()
			return err
		}
	}
}
