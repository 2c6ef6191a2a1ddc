package kernel

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/value"
)

// patterns keeps what was made of the recent values of an argument that is costly to read.
type patterns[F any] struct {
	call    *plan.Call
	prepare func(call *plan.Call, pattern string) (F, error)
	kept    sync.Map
	count   atomic.Int64
}

const longestPattern = 1 << 20

// constant returns what is made of argument i, if that is a valid constant.
func (p *patterns[F]) constant(i int) (run F, _ bool) {
	pattern, ok := constantOf(p.call.Args[i]).(string)
	if !ok || len(pattern) > longestPattern {
		return run, false
	}
	run, err := p.prepare(p.call, pattern)
	return run, err == nil
}

func (p *patterns[F]) get(pattern string) (run F, err error) {
	const mostKept, usualPattern = 256, 256
	if kept, ok := p.kept.Load(pattern); ok {
		return kept.(F), nil
	}
	if len(pattern) > longestPattern {
		return run, diag.New(diag.IncqlLimit, "a pattern has %d bytes, and the limit is %d", len(pattern), longestPattern)
	}
	pattern = strings.Clone(pattern) // it may lie in an engine's memory
	if run, err = p.prepare(p.call, pattern); err != nil {
		return run, err
	}
	if p.count.Add(int64(1+len(pattern)/usualPattern)) >= mostKept {
		p.count.Store(0)
		p.kept.Clear()
	}
	p.kept.Store(pattern, run)
	return run, nil
}

// prepared adapts a function whose argument i is a pattern that is costly to read.
func prepared(i int, prepare func(call *plan.Call, pattern string) (Func, error)) boxedBinder {
	return func(call *plan.Call) (Func, error) {
		recent := &patterns[Func]{call: call, prepare: prepare}
		if run, ok := recent.constant(i); ok {
			return run, nil
		}
		return func(args []value.Value) (value.Value, error) {
			run, err := recent.get(args[i].(string))
			if err != nil {
				return nil, err
			}
			return run(args)
		}, nil
	}
}

// preparedRows is prepared for a function of rows.
func preparedRows(i int, prepare func(call *plan.Call, pattern string) (RowFunc, error)) rowBinder {
	return func(call *plan.Call) (RowFunc, error) {
		recent := &patterns[RowFunc]{call: call, prepare: prepare}
		if run, ok := recent.constant(i); ok {
			return run, nil
		}
		return func(r *Row) error {
			run, err := recent.get(r.Text(i))
			if err != nil {
				return err
			}
			return run(r)
		}, nil
	}
}

// preparedSlow is prepared for a slow function.
func preparedSlow(i int, prepare func(ctx context.Context, call *plan.Call, pattern string) (Func, error)) slowBinder {
	return func(ctx context.Context, call *plan.Call) (Func, error) {
		return prepared(i, func(call *plan.Call, pattern string) (Func, error) { return prepare(ctx, call, pattern) })(call)
	}
}

// preparedSlowRows is preparedRows for a slow function.
func preparedSlowRows(i int, prepare func(ctx context.Context, pattern string) (RowFunc, error)) slowRowBinder {
	return func(ctx context.Context, call *plan.Call) (RowFunc, error) {
		return preparedRows(i, func(_ *plan.Call, pattern string) (RowFunc, error) { return prepare(ctx, pattern) })(call)
	}
}
