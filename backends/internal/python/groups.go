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

// OverGroups runs a function that takes groups or partitions, on as many workers as there are cores.
//
// Open gives rows in which those of a group lie together. The first columns are so many keys.
// Then comes a struct for each side of the
// function, which is null in the rows of any other, and last the partition.
// The result has the keys, a struct that the function made, and its position in its group. It is in the same order.
func (c *Call) OverGroups(
	ctx context.Context, input, result *types.Type, keys int, open func(context.Context) (array.RecordReader, error),
) array.RecordReader {
	ctx, stop := context.WithCancel(ctx)
	s := &splitter{
		Call: c, ctx: ctx, input: input, keyType: types.Struct(input.Fields[:keys]...),
		jobs: make(chan *queue, cores.Count()-1),
	}
	var failure error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer close(s.jobs)
		if failure = contained(func() error { return s.split(open) }); failure != nil {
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

func contained(work func() error) (err error) {
	defer func() {
		if raised := recover(); raised != nil {
			err = diag.New(diag.InternalError, "passing rows to a Python function failed: %v", raised)
		}
	}()
	defer diag.Catch(&err)
	return work()
}

// splitter cuts sorted rows into groups, and starts the jobs that give those to workers.
type splitter struct {
	*Call
	ctx            context.Context
	input, keyType *types.Type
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

func (s *splitter) split(open func(context.Context) (array.RecordReader, error)) error {
	reader, err := open(s.ctx)
	if err != nil {
		return err
	}
	defer reader.Release()
	var g gatherer = &groupGatherer{splitter: s}
	if s.function.TakesPartitions() {
		g = &partitionGatherer{splitter: s}
	}
	var key, last []byte
	for keys := len(s.keyType.Fields); reader.Next(); {
		columns := arrowtypes.Row(reader.RecordBatch(), s.input).Parts
		keyColumn := &vector.Column{Type: s.keyType, Parts: columns[:keys]}
		sides, partition := columns[keys:len(columns)-1], columns[len(columns)-1:]
		for i := range int(reader.RecordBatch().NumRows()) {
			if key = keyColumn.AppendKey(key[:0], i); !bytes.Equal(key, last) {
				if last != nil {
					diag.Check(g.end())
				}
				diag.Check(g.begin(keyColumn, i, s.partitionOf(partition, i)))
				key, last = last, key
			}
			for side := range sides {
				if !sides[side].IsNull(i) {
					diag.Check(g.add(side, &sides[side], i))
				}
			}
		}
	}
	if diag.Check(reader.Err()); last != nil {
		diag.Check(g.end())
	}
	return g.flush()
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
