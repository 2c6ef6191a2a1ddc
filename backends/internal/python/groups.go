package python

import (
	"bytes"
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/internal/cores"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/budget"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// Groups is the input of a function that takes groups or partitions.
type Groups struct {
	// Schema has so many Keys first. Then comes a struct for each side of the function, which is null in the rows of
	// any other, and last the partition.
	Schema *types.Type
	Keys   int
	// Sorted gives the rows of each group together. Unsorted, if set, gives the same rows, and may be run besides.
	Sorted, Unsorted Opener
}

// Opener starts a query.
type Opener func(context.Context) (array.RecordReader, error)

// OverGroups runs such a function on as many workers as there are cores. The result has the keys, a struct that the
// function made, and its position in its group. The groups come in the order of their first rows.
func (c *Call) OverGroups(ctx context.Context, input Groups, result *types.Type) array.RecordReader {
	ctx, stop := context.WithCancel(ctx)
	s := &splitter{
		Call: c, ctx: ctx, input: input.Schema, keyType: types.Struct(input.Schema.Fields[:input.Keys]...),
		jobs: make(chan *queue, cores.Count()-1),
	}
	s.gatherer = &groupGatherer{splitter: s}
	if c.function.TakesPartitions() {
		s.gatherer = &partitionGatherer{splitter: s}
	}
	var failure error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer close(s.jobs)
		if failure = contained(func() error { return s.split(input) }); failure != nil {
			stop()
		}
	}()
	var current *queue
	next := func() (batch arrow.RecordBatch, err error) {
		for batch == nil && err == nil {
			if current == nil {
				if current = <-s.jobs; current == nil {
					break
				}
			}
			if batch, err = current.take(ctx); batch == nil {
				current = nil
			}
		}
		if batch == nil && (err == nil || ctx.Err() != nil) { // the input has ended, and may have failed
			if <-ended; failure != nil {
				return nil, failure
			}
			return nil, ctx.Err()
		}
		return batch, err
	}
	return arrowtypes.NewReader(result, func() { stop(); <-ended }, next)
}

func contained(work func() error) error {
	return diag.Contain("passing rows to a Python function", work)
}

// splitter cuts rows into groups, and starts the jobs that give those to workers.
type splitter struct {
	*Call
	ctx            context.Context
	input, keyType *types.Type
	gatherer       gatherer
	// jobs has the results of each job, in order. One more is being read.
	jobs chan *queue
}

// A gatherer makes jobs of groups.
type gatherer interface {
	// begin starts a group at a row. The last one, if there was any, has ended.
	begin(key *vector.Column, i int, partition int64) error
	add(side int, row *vector.Column, i int) error
	end() error
	// flush starts what is left.
	flush() error
}

// inputBatch is the columns of a batch of the input.
type inputBatch struct {
	key              vector.Column
	sides, partition []vector.Column
}

func (s *splitter) view(columns []vector.Column) inputBatch {
	keys, last := len(s.keyType.Fields), len(columns)-1
	return inputBatch{vector.Column{Type: s.keyType, Parts: columns[:keys]}, columns[keys:last], columns[last:]}
}

func (s *splitter) begin(b *inputBatch, i int) {
	diag.Check(s.gatherer.begin(&b.key, i, s.partitionOf(b.partition, i)))
}

func (s *splitter) add(b *inputBatch, i int) {
	for side := range b.sides {
		if !b.sides[side].IsNull(i) {
			diag.Check(s.gatherer.add(side, &b.sides[side], i))
		}
	}
}

func (s *splitter) split(input Groups) error {
	if input.Unsorted == nil || !s.splitHeld(input.Unsorted) {
		s.splitSorted(input.Sorted)
	}
	return s.gatherer.flush()
}

func (s *splitter) splitSorted(open Opener) {
	reader := diag.Must(open(s.ctx))
	defer reader.Release()
	var key, last []byte
	for reader.Next() {
		b := s.view(arrowtypes.Row(reader.RecordBatch(), s.input).Parts)
		for i := range int(reader.RecordBatch().NumRows()) {
			if key = b.key.AppendKey(key[:0], i); !bytes.Equal(key, last) {
				if last != nil {
					diag.Check(s.gatherer.end())
				}
				s.begin(&b, i)
				key, last = last, key
			}
			s.add(&b, i)
		}
	}
	if diag.Check(reader.Err()); last != nil {
		diag.Check(s.gatherer.end())
	}
}

// start runs a job once there is room for it.
func (s *splitter) start(job func(results *queue) error) error {
	results := newQueue()
	select {
	case s.jobs <- results:
	case <-s.ctx.Done():
		return s.ctx.Err()
	}
	go func() { results.close(contained(func() error { return job(results) })) }()
	return nil
}

// resultBatch returns rows that the function made. Counts has how many belong to each of the keys.
func resultBatch(keys *vector.Builder, counts []int, first int64, made arrow.Array) arrow.RecordBatch {
	key, repeated, positions := keys.Column(), vector.NewBuilder(keys.Type), vector.NewBuilder(types.Int)
	positions.Reserve(made.Len())
	for group, count := range counts {
		for i := range int64(count) {
			repeated.Copy(&key, group)
			positions.Int(first + i)
		}
	}
	columns := append(arrowtypes.Built(repeated, arrowtypes.UTC).Columns(), made,
		arrowtypes.Array(positions, arrow.PrimitiveTypes.Int32))
	fields := make([]arrow.Field, len(columns))
	for j, column := range columns {
		fields[j] = arrow.Field{Type: column.DataType(), Nullable: true}
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), columns, int64(made.Len()))
}

// groupGatherer packs whole groups into requests.
type groupGatherer struct {
	*splitter
	request, keys *vector.Builder
	partition     int64
	rows          int
}

func (g *groupGatherer) begin(key *vector.Column, i int, partition int64) error {
	// A request is worth its cost from here on. Each group takes pandas about as long as hundreds of rows do.
	const enoughRows, enoughGroups = 16_000, 64
	if g.request != nil && (partition != g.partition || g.rows >= enoughRows || g.keys.Len() >= enoughGroups ||
		g.request.Size() >= requestBytes) {
		if err := g.flush(); err != nil {
			return err
		}
	}
	if g.request == nil {
		g.request, g.keys = vector.NewBuilder(g.arguments), vector.NewBuilder(g.keyType)
		g.partition, g.rows = partition, 0
	}
	g.keys.Copy(key, i)
	for j := range key.Parts {
		g.request.Parts[g.sides()+j].Copy(&key.Parts[j], i)
	}
	return nil
}

func (g *groupGatherer) sides() int { return len(g.arguments.Fields) - len(g.keyType.Fields) }

func (g *groupGatherer) add(side int, row *vector.Column, i int) error {
	const rowsPerCheck = 1 << 12
	g.request.Parts[side].Parts[0].Copy(row, i)
	if g.rows++; g.rows%rowsPerCheck == 0 {
		return budget.Check(g.request.Size()) // for the copy that is sent
	}
	return nil
}

func (g *groupGatherer) end() error {
	for _, side := range g.request.Parts[:g.sides()] {
		side.End()
	}
	g.request.End()
	return nil
}

func (g *groupGatherer) flush() error {
	request, keys, partition := g.request, g.keys, g.partition
	if g.request = nil; request == nil {
		return nil
	}
	return g.start(func(results *queue) error {
		answer, err := g.exchange(g.ctx, partition, arrowtypes.Built(request, g.zone))
		if err != nil {
			return err
		}
		groups, counts := answer.(*array.List), make([]int, keys.Len())
		for i := range counts {
			from, to := groups.ValueOffsets(i)
			counts[i] = int(to - from)
		}
		return results.put(g.ctx, resultBatch(keys, counts, 0, groups.ListValues()))
	})
}
