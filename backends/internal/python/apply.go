package python

import (
	"context"
	"maps"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/budget"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/vector"
)

// requestBytes is about how much goes to a worker at once.
const requestBytes = 24 << 20

// Apply appends the function's value for each of so many rows, as kernel.Vector does. Cancelling ctx ends the worker.
func (c *Call) Apply(
	ctx context.Context, args []vector.Column, count int, out *vector.Builder, drain func() error,
) error {
	for start := 0; start < count; {
		requests, owners := c.requests(args, start, count)
		for _, partition := range slices.Sorted(maps.Keys(requests)) {
			if err := c.send(ctx, partition, requests[partition]); err != nil {
				return err
			}
		}
		for _, r := range owners {
			out.Copy(&r.results, r.taken)
			if r.taken++; out.Size() > budget.Small {
				if err := drain(); err != nil {
					return err
				}
			}
		}
		start += len(owners)
	}
	return nil
}

// request is some rows of one partition.
type request struct {
	rows    *vector.Builder
	results vector.Column
	taken   int
}

// requests takes rows from start on, until they are large. Owners has the request of each row that it took.
func (c *Call) requests(args []vector.Column, start, count int) (byPartition map[int64]*request, owners []*request) {
	last := len(c.arguments.Fields)
	row := vector.Column{Type: c.arguments, Parts: args[:last]}
	byPartition = map[int64]*request{}
	var current *request
	for i, size, partition := start, int64(0), int64(0); i < count && size < requestBytes; i++ {
		if own := c.partitionOf(args[last:], i); current == nil || own != partition {
			if partition = own; byPartition[partition] == nil {
				byPartition[partition] = &request{rows: vector.NewBuilder(c.arguments)}
			}
			current = byPartition[partition]
		}
		size += row.Size(i)
		current.rows.Copy(&row, i)
		owners = append(owners, current)
	}
	return byPartition, owners
}

func (c *Call) partitionOf(extra []vector.Column, i int) int64 {
	switch {
	case c.function.Partition == function.PartitionUnknown:
		return unknownPartition
	case c.function.Partition == function.OnlyPartition || extra[0].IsNull(i):
		return 0
	}
	return extra[0].Int(i)
}

func (c *Call) send(ctx context.Context, partition int64, r *request) error {
	batch := arrowtypes.Built(r.rows, c.zone)
	results, err := c.exchange(ctx, partition, batch)
	if err != nil {
		return err
	}
	if results.Len() != r.rows.Len() {
		return diag.New(diag.PythonException, "the Python function %s returned %d values for %d rows",
			c.function, results.Len(), r.rows.Len())
	}
	r.results = arrowtypes.Column(results, c.function.Result)
	return nil
}

// exchange has some worker answer a batch of arguments.
func (c *Call) exchange(ctx context.Context, partition int64, batch arrow.RecordBatch) (arrow.Array, error) {
	request, err := arrowtypes.Encode(batch.Schema(), batch)
	if err != nil {
		return nil, err
	}
	w, err := c.pool.take(ctx, c.environment)
	if err != nil {
		return nil, err
	}
	response, err := w.exchange(ctx, c, partition, request)
	if c.pool.put(w); err != nil {
		return nil, err
	}
	_, batches, err := arrowtypes.Decode(response)
	if err != nil {
		return nil, err
	}
	return batches[0].Column(0), nil
}
