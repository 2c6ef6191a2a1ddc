package lines

import (
	"cmp"
	"context"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/internal/cores"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
)

// task is the work on one block or batch. Its results are set once done is closed.
type task[T any] struct {
	done   chan struct{}
	result T
	err    error
}

func (t *task[T]) run(work func() (T, error)) {
	defer close(t.done)
	t.err = format.Contained(func() (err error) {
		t.result, err = work()
		return err
	})
}

// blocksAhead, for each core, keeps the cores busy while whoever takes the results waits for one of them.
const blocksAhead = 6

// inOrder works on the blocks of files in parallel. Next gives the results in order, and then the zero T.
// Cancelling ctx frees all that it holds.
func inOrder[T any](
	ctx context.Context, files filesystem.FileSystem, of []plan.File, l *Layout, work func(*Block) (T, error),
) (next func() (T, error)) {
	pending := make(chan *task[T], blocksAhead*cores.Count())
	start := func(b *Block) error {
		t := &task[T]{done: make(chan struct{})}
		select {
		case pending <- t:
		case <-ctx.Done():
			return ErrEnough
		}
		go t.run(func() (T, error) { return work(b) })
		return nil
	}
	var failure error
	go func() {
		defer close(pending)
		failure = format.Contained(func() error { return l.EachBlock(ctx, files, of, start) })
	}()
	return func() (none T, _ error) {
		t, more := <-pending
		if !more {
			return none, cmp.Or(failure, ctx.Err())
		}
		<-t.done
		return t.result, t.err
	}
}

// Survey works on all blocks of some files, and hands merge the results in order.
func Survey[T any](
	ctx context.Context, files filesystem.FileSystem, of []plan.File, l *Layout,
	work func(*Block) (*T, error), merge func(*T),
) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	next := inOrder(ctx, files, of, l, work)
	for {
		result, err := next()
		switch {
		case ctx.Err() != nil:
			return diag.Interrupted(ctx)
		case result == nil || err != nil:
			return err
		}
		merge(result)
	}
}
