package delta

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"golang.org/x/sync/errgroup"

	"github.com/incql/incql/backends/storage/internal/deltalog"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/internal/cores"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
)

// rowChange applies the effect of a write: it writes the new rows, and takes the old ones out of the files that they
// are in.
type rowChange struct {
	*change
	data, feed *fileWriter // feed is nil for a table without one
	touched    map[int64]*touchedFile
	counts     map[plan.RowAction]int64
}

// touchedFile has the rows of a file that each action has named.
type touchedFile struct {
	seen, updated, deleted roaring64.Bitmap

	// The rest is the outcome.
	actions []deltalog.Action
	copied  int64
}

func (c *change) changeRows(ctx context.Context, write *plan.Write) error {
	r := &rowChange{change: c, touched: map[int64]*touchedFile{}, counts: map[plan.RowAction]int64{}}
	if err := c.complete(ctx, func() error { return r.fill(ctx, write) }); err != nil {
		return asOfStatement(err, write)
	}
	inserted, updated, deleted := r.counts[plan.RowInserted], r.counts[plan.RowUpdated], r.counts[plan.RowDeleted]
	switch write.Mode {
	case plan.WriteMerge:
		c.run.Answer(inserted+updated+deleted, updated, deleted, inserted)
	case plan.WriteUpdate, plan.WriteDelete:
		c.run.Answer(updated + deleted)
	}
	return nil
}

func (r *rowChange) fill(ctx context.Context, write *plan.Write) (err error) {
	if r.data, err = r.newWriter(false); err != nil {
		return err
	}
	if r.Metadata.IsOn(deltalog.ChangeFeed) && r.changesData {
		r.feed, _ = r.newWriter(true) // its options are the same
	}
	err = r.run.Rows(func(batch arrow.RecordBatch) error {
		if err := r.checkRows(write, batch); err != nil {
			return err
		}
		return r.take(ctx, batch)
	})
	if err = errors.Join(err, r.data.finish()); r.feed != nil {
		err = errors.Join(err, r.feed.finish())
		r.Actions = append(r.Actions, r.feed.actions()...)
	}
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cores.Count())
	numbers := slices.Sorted(maps.Keys(r.touched))
	for _, number := range numbers {
		group.Go(func() error {
			return format.Contained(func() error { return r.takeOut(ctx, r.before.source.Files[number], r.touched[number]) })
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var copied int64
	for _, number := range numbers {
		r.Actions, copied = append(r.Actions, r.touched[number].actions...), copied+r.touched[number].copied
	}
	r.Actions = append(r.Actions, r.data.actions()...)
	r.noteIdentities()
	r.measure(write.Mode, copied)
	return nil
}

var feedKinds = map[plan.RowAction]string{plan.RowInserted: "insert", plan.RowUpdated: "update_postimage"}

func (r *rowChange) take(ctx context.Context, batch arrow.RecordBatch) error {
	columns, width := batch.Columns(), len(r.schema.Fields)
	longs := func(at int) []int64 { return columns[width+at].(*array.Int64).Int64Values() }
	actions, files, numbers := longs(0), longs(1), longs(2)
	for start, end := 0, 0; start < len(actions); start = end {
		for end < len(actions) && actions[end] == actions[start] {
			end++
		}
		action := plan.RowAction(actions[start])
		if action == plan.RowsOfSource {
			r.counts[action] = numbers[start]
			continue
		}
		r.counts[action] += int64(end - start)
		for row := start; row < end && action != plan.RowInserted; row++ {
			if err := r.touch(action, files[row], uint64(numbers[row])); err != nil {
				return err
			}
		}
		for _, w := range []*fileWriter{r.data, r.feed} {
			if kind := feedKinds[action]; w != nil && kind != "" {
				if err := w.add(ctx, columns, start, end, kind); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *rowChange) touch(action plan.RowAction, number int64, row uint64) error {
	file := r.touched[number]
	if file == nil {
		file = &touchedFile{}
		r.touched[number] = file
	}
	if !file.seen.CheckedAdd(row) {
		return diag.New(diag.DeltaMultipleSourceRowMatchingTargetRowInMerge,
			"several rows of the source match one row of %s", r.Read.Location).WithHint("drop the source's duplicates first")
	}
	switch action {
	case plan.RowUpdated:
		file.updated.Add(row)
	case plan.RowDeleted:
		file.deleted.Add(row)
	}
	return nil
}

// takeOut removes the updated and the deleted rows from a file: by a deletion vector, or by a copy of the others.
func (r *rowChange) takeOut(ctx context.Context, file plan.File, t *touchedFile) error {
	if t.updated.IsEmpty() && t.deleted.IsEmpty() {
		return nil
	}
	add := r.before.adds[file.Path]
	gone, err := r.Read.Deleted(ctx, add.Vector)
	if err != nil {
		return err
	}
	gone.Or(roaring64.Or(&t.updated, &t.deleted))
	t.actions = []deltalog.Action{{Remove: add.Removal(r.changesData)}}
	for kind, rows := range map[string]*roaring64.Bitmap{"update_preimage": &t.updated, "delete": &t.deleted} {
		if file.Selection = (&plan.Selection{Rows: rows, Keeps: true}); r.feed != nil && !rows.IsEmpty() {
			w, err := r.copyRows(ctx, kind, file)
			if err != nil {
				return err
			}
			t.actions = append(t.actions, w.actions()...)
		}
	}
	s := statisticsOf(add)
	switch {
	case s.Rows != nil && *s.Rows == int64(gone.GetCardinality()):
		return nil
	case s.Rows != nil && r.Metadata.IsOn(deltalog.Vectors) && r.Protocol.Has(deltalog.DeletionVectors):
		marked, err := r.withVector(ctx, add, s, gone)
		t.actions = append(t.actions, deltalog.Action{Add: marked})
		return err
	}
	file.Selection = &plan.Selection{Rows: gone}
	w, err := r.copyRows(ctx, "", file)
	if err == nil {
		t.actions, t.copied = append(t.actions, w.actions()...), w.rows
	}
	return err
}

func (c *change) withVector(
	ctx context.Context, add *deltalog.Add, s *statistics, gone *roaring64.Bitmap,
) (*deltalog.Add, error) {
	vector, name, content := deltalog.EncodeVector(gone)
	file, err := c.create(ctx, name)
	if err != nil {
		return nil, err
	}
	_, err = file.Write(content)
	marked := *add
	s.IsTight = new(false)
	marked.Vector, marked.DataChange, marked.Stats = vector, c.changesData, new(deltalog.JSON(s))
	return &marked, errors.Join(err, file.Close())
}

// copyRows writes the selected rows of some files of one partition anew. With a kind, they go to the change feed.
func (c *change) copyRows(ctx context.Context, kind string, files ...plan.File) (*fileWriter, error) {
	w, err := c.newWriter(kind != "")
	if err != nil {
		return nil, err
	}
	read, err := c.readAsNow(ctx, files)
	if err != nil {
		return nil, err
	}
	err = c.run.Read(ctx, read, func(batch arrow.RecordBatch) error {
		return w.add(ctx, batch.Columns(), 0, int(batch.NumRows()), kind)
	})
	return w, errors.Join(err, w.finish())
}

// readAsNow reads files under the table's new schema, which may have gained columns.
func (c *change) readAsNow(ctx context.Context, files []plan.File) (*plan.Read, error) {
	source := *c.before.source
	now := &rows{Snapshot: c.Read, layout: c.layout, source: &source}
	source.Schema, source.Pinned = c.schema.AsNullable(), now
	return now.whole(ctx, files...)
}

func (r *rowChange) measure(mode plan.WriteKind, copied int64) {
	var added, removed int64
	for _, action := range r.Actions {
		if action.Add != nil {
			added++
		} else if action.Remove != nil {
			removed++
		}
	}
	inserted, updated, deleted := r.counts[plan.RowInserted], r.counts[plan.RowUpdated], r.counts[plan.RowDeleted]
	r.Metrics = map[string]int64{"numAddedFiles": added, "numRemovedFiles": removed, "numCopiedRows": copied}
	switch mode {
	case plan.WriteDelete:
		r.Metrics["numDeletedRows"] = deleted
	case plan.WriteUpdate:
		r.Metrics["numUpdatedRows"] = updated
	case plan.WriteMerge:
		r.Metrics = map[string]int64{
			"numSourceRows": r.counts[plan.RowsOfSource], "numOutputRows": inserted + updated + copied,
			"numTargetRowsInserted": inserted, "numTargetRowsUpdated": updated, "numTargetRowsDeleted": deleted,
			"numTargetRowsCopied": copied, "numTargetFilesAdded": added, "numTargetFilesRemoved": removed,
		}
	default:
		r.Metrics["numDeletedRows"], r.Metrics["numOutputRows"], r.Metrics["numFiles"] = deleted, inserted+copied, added
	}
}
