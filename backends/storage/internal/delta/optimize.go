package delta

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"golang.org/x/sync/errgroup"

	"github.com/incql/incql/backends/storage/internal/deltalog"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/backends/storage/internal/parquet"
	"github.com/incql/incql/internal/cores"
	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// mostDeleted is the share of deleted rows from which a file is worth rewriting by itself.
const mostDeleted = 0.05

// optimizer moves rows to other files, and changes none.
type optimizer struct {
	*change
	*plan.Upkeep
	isPurge, isClustered bool
	// keys are the columns that rows are arranged by, if any.
	keys      [][]string
	fileBytes int64
}

// bin is some files of one partition, which are rewritten together.
type bin struct {
	files   []plan.File
	written []*deltalog.Add
}

func (c *change) optimize(ctx context.Context, write *plan.Write) error {
	began := time.Now()
	o := &optimizer{change: c, Upkeep: write.Upkeep, isPurge: write.Verb == plan.VerbReorg, keys: write.Upkeep.Columns}
	o.fileBytes, c.changesData = min(cmp.Or(o.FileBytes, fileBytes), fileBytes), false
	if err := o.chooseKeys(); err != nil {
		return err
	}
	bins, err := o.bins(ctx)
	if err != nil {
		return err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(cores.Count())
	for _, b := range bins {
		group.Go(func() error { return format.Contained(func() error { return o.rewrite(groupCtx, b) }) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var removed, added []*deltalog.Add
	for _, b := range bins {
		for _, file := range b.files {
			removed = append(removed, c.before.adds[file.Path])
			c.Remove(c.before.adds[file.Path], false)
		}
		for _, add := range b.written {
			if added = append(added, add); o.isClustered && !o.isPurge {
				add.Clustering = new("liquid")
			}
			c.Actions = append(c.Actions, deltalog.Action{Add: add})
		}
	}
	o.describe(removed, added)
	answer := deltalog.Object{}
	answer.Set("path", uriOf(c.Read.Location))
	answer.Set("metrics", o.metrics(bins, removed, added, began))
	c.run.Answer(rowOf(answer, write.Answer)...)
	return nil
}

func (o *optimizer) chooseKeys() error {
	clusterKeys := o.clusterPaths(o.Read)
	switch o.isClustered = len(clusterKeys) > 0; {
	case o.Protocol.Has(deltalog.Clustering) && o.keys != nil:
		return diag.New(diag.DeltaClusteringWithZorderBy, "a clustered table takes no ZORDER BY").
			WithHint("use ALTER TABLE CLUSTER BY")
	case o.Full && !o.isClustered:
		return diag.New(diag.DeltaOptimizeFullNotSupported, "OPTIMIZE FULL needs a table with clustering columns")
	}
	w, err := o.newWriter(false)
	if err != nil {
		return err
	}
	for _, key := range o.keys {
		if physical, t := follow(key, o.schema, o.physical); physical == nil || !w.measured(physical) || !t.IsOrderable() {
			return diag.New(diag.DeltaZorderingOnColumnWithoutStats, "%s has no statistics to skip files by", ingress.Path(key))
		}
	}
	if o.isClustered && !o.isPurge {
		o.keys = xslices.Map(clusterKeys, func(key ingress.Path) []string { return key })
	}
	return nil
}

func (o *optimizer) bins(ctx context.Context) (bins []*bin, _ error) {
	byFolder := map[string][]plan.File{}
	for _, file := range o.Files {
		isWanted, err := o.isCandidate(ctx, file)
		if err != nil {
			return nil, err
		} else if isWanted {
			byFolder[file.Folder] = append(byFolder[file.Folder], file)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		var size int64
		for i, file := range byFolder[folder] {
			if size += file.Size; i == 0 || size > o.fileBytes && o.keys == nil {
				bins, size = append(bins, &bin{}), file.Size
			}
			last := bins[len(bins)-1]
			last.files = append(last.files, file)
		}
	}
	return slices.DeleteFunc(bins, func(b *bin) bool { return !o.isWorthwhile(b) }), nil
}

func (o *optimizer) isCandidate(ctx context.Context, file plan.File) (bool, error) {
	add := o.before.adds[file.Path]
	switch {
	case o.isPurge && add.Vector == nil:
		return o.holdsDroppedColumn(ctx, file)
	case o.isPurge, o.Full, o.Columns != nil, o.isClustered && add.Clustering == nil:
		return true, nil
	}
	return file.Size < o.fileBytes || isSparse(add), nil
}

func isSparse(add *deltalog.Add) bool {
	rows := statisticsOf(add).Rows
	return add.Vector != nil && (rows == nil || float64(add.Vector.Cardinality) > mostDeleted*float64(*rows))
}

func (o *optimizer) isWorthwhile(b *bin) bool {
	first := o.before.adds[b.files[0].Path]
	isNew := func(file plan.File) bool { return o.before.adds[file.Path].Clustering == nil }
	switch {
	case o.isPurge, o.Full, o.Columns != nil, isSparse(first):
		return true
	case o.isClustered:
		return slices.ContainsFunc(b.files, isNew)
	}
	return len(b.files) > 1
}

func (o *optimizer) holdsDroppedColumn(ctx context.Context, file plan.File) (bool, error) {
	if o.mapping == "none" {
		return false, nil
	}
	stored, err := parquet.Format.Infer(ctx, o.Read.Files, &plan.Source{Files: []plan.File{file}, Mode: o.mode})
	if err != nil || stored == nil {
		return false, err
	}
	isOfFeed := func(f types.Field) bool { return f.Name == changeTypeColumn }
	return hasMore(types.Struct(slices.DeleteFunc(slices.Clone(stored.Fields), isOfFeed)...), o.physical), nil
}

// hasMore reports whether a type has a field that another lacks.
func hasMore(t, other *types.Type) bool {
	return slices.ContainsFunc(t.Parts(), func(f types.Field) bool {
		parts := other.Parts()
		i := fieldNamed(types.Struct(parts...), f.Name)
		return i < 0 || hasMore(f.Type, parts[i].Type)
	})
}

func (o *optimizer) rewrite(ctx context.Context, b *bin) (err error) {
	files := slices.Clone(b.files)
	for i := range files {
		if files[i].Selection, err = o.before.liveRows(ctx, o.before.adds[files[i].Path].Vector); err != nil {
			return err
		}
	}
	b.written, err = o.arrange(ctx, files, o.keys)
	return err
}

// arrange writes the rows of some files anew, so that each file covers a narrow range of every key. It sorts by the
// first key, cuts the result into slabs, and arranges each slab by the further keys.
func (o *optimizer) arrange(ctx context.Context, files []plan.File, keys [][]string) (tiles []*deltalog.Add, _ error) {
	sorted, err := o.writeSorted(ctx, files, keys)
	if err != nil || len(keys) < 2 {
		return sorted, err
	}
	slabs := int(math.Round(math.Pow(float64(len(sorted)), 1/float64(len(keys)))))
	if slabs < 2 {
		return sorted, nil
	}
	for adds := range slices.Chunk(sorted, (len(sorted)+slabs-1)/slabs) {
		slab := make([]plan.File, len(adds))
		for i, add := range adds {
			if slab[i], err = o.before.fileOf(add); err != nil {
				return nil, err
			}
		}
		more, err := o.arrange(ctx, slab, keys[1:])
		if err != nil {
			return nil, err
		}
		for _, file := range slab {
			_ = o.Read.Files.Remove(ctx, file.Path) // no version names it, so VACUUM removes what is left
		}
		tiles = append(tiles, more...)
	}
	return tiles, nil
}

func (o *optimizer) writeSorted(ctx context.Context, files []plan.File, keys [][]string) ([]*deltalog.Add, error) {
	w, err := o.newWriter(false)
	if err != nil {
		return nil, err
	}
	read, err := o.readAsNow(ctx, files)
	if err != nil {
		return nil, err
	}
	var query plan.Relation = read
	if keys != nil {
		var rows, size int64
		for _, split := range read.Splits {
			rows, size = rows+split.Rows, size+split.Size
		}
		count := max(1, size/o.fileBytes)
		w.mostRows = (rows + count - 1) / count
		query = &plan.Sort{
			Input: read, Keys: xslices.Map(keys, func(key []string) *plan.SortKey { return sortKey(read, key) }),
		}
	}
	err = o.run.Read(ctx, query, func(batch arrow.RecordBatch) error {
		return w.add(ctx, batch.Columns(), 0, int(batch.NumRows()), "")
	})
	err = errors.Join(err, w.finish())
	return w.files, err
}

func sortKey(read *plan.Read, path []string) *plan.SortKey {
	var key plan.Expr = read.Columns[fieldNamed(read.Source.Schema, path[0])].Ref()
	for _, name := range path[1:] {
		i := fieldNamed(key.Type(), name)
		key = &plan.GetField{Input: key, Ordinal: i, Name: name, Result: key.Type().Fields[i].Type, MayBeNull: true}
	}
	return &plan.SortKey{Key: key, NullsFirst: true}
}

// describe fills in the entry of the history.
func (o *optimizer) describe(removed, added []*deltalog.Add) {
	predicates := []string{}
	if o.Predicate != "" {
		predicates = append(predicates, o.Predicate)
	}
	o.Operation, o.Parameters["predicate"] = "OPTIMIZE", deltalog.JSON(predicates)
	if o.isPurge {
		o.Operation, o.Parameters["applyPurge"] = "REORG", "true"
	} else {
		o.Parameters["zOrderBy"], o.Parameters["clusterBy"] = deltalog.JSON(append([]string{}, namesOf(o.Columns)...)), "[]"
		o.Parameters["auto"] = "false"
	}
	if o.isClustered && !o.isPurge {
		o.Parameters["clusterBy"], o.Parameters["isFull"] = deltalog.JSON(namesOf(o.keys)), strconv.FormatBool(o.Full)
	}
	vectors, _ := vectorsOf(removed)
	o.Metrics = map[string]int64{
		"numAddedFiles": int64(len(added)), "numAddedBytes": sizeOf(added), "numDeletionVectorsRemoved": vectors,
		"numRemovedFiles": int64(len(removed)), "numRemovedBytes": sizeOf(removed),
	}
	sizes := sortedSizes(added)
	for i, name := range []string{"min", "p25", "p50", "p75", "max"} {
		if len(sizes) > 0 {
			o.Metrics[name+"FileSize"] = sizes[min(len(sizes)*i/4, len(sizes)-1)]
		}
	}
}

func sortedSizes(files []*deltalog.Add) []int64 {
	return slices.Sorted(slices.Values(xslices.Map(files, func(add *deltalog.Add) int64 { return add.Size })))
}

func vectorsOf(files []*deltalog.Add) (count, rows int64) {
	for _, add := range files {
		if add.Vector != nil {
			count, rows = count+1, rows+add.Vector.Cardinality
		}
	}
	return count, rows
}

type object = map[string]any

func sizeMetrics(files []*deltalog.Add) object {
	metrics := object{"avg": 0, "totalFiles": len(files), "totalSize": sizeOf(files)}
	if sizes := sortedSizes(files); len(sizes) > 0 {
		metrics["min"], metrics["max"] = sizes[0], sizes[len(sizes)-1]
		metrics["avg"] = float64(sizeOf(files)) / float64(len(files))
	}
	return metrics
}

// metrics are those of the statement's answer.
func (o *optimizer) metrics(bins []*bin, removed, added []*deltalog.Add, began time.Time) object {
	partitions := map[string]bool{}
	for _, b := range bins {
		partitions[b.files[0].Folder] = true
	}
	columns, measured := int64(len(o.schema.Fields)), o.Metadata.Number(deltalog.IndexedColumns)
	metrics := object{
		"numFilesAdded": len(added), "numFilesRemoved": len(removed),
		"filesAdded": sizeMetrics(added), "filesRemoved": sizeMetrics(removed),
		"partitionsOptimized": len(partitions), "numBins": len(bins), "numBatches": 1,
		"totalConsideredFiles": len(o.Files), "totalFilesSkipped": len(o.Files) - len(removed),
		"preserveInsertionOrder": false, "startTimeMs": began.UnixMilli(), "endTimeMs": time.Now().UnixMilli(),
		"numFilesSkippedToReduceWriteAmplification": 0, "numBytesSkippedToReduceWriteAmplification": 0,
		"totalClusterParallelism": cores.Count(), "totalScheduledTasks": 0,
		"numTableColumns": columns, "numTableColumnsWithStats": min(columns, measured),
	}
	if count, rows := vectorsOf(removed); count > 0 {
		metrics["deletionVectorStats"] = object{"numDeletionVectorsRemoved": count, "numDeletionVectorRowsRemoved": rows}
	}
	if o.Columns != nil {
		all := object{"num": len(removed), "size": sizeOf(removed)}
		metrics["zOrderStats"] = object{
			"strategyName": "all", "inputCubeFiles": object{"num": 0, "size": 0}, "inputOtherFiles": all,
			"inputNumCubes": 0, "mergedFiles": all, "numOutputCubes": len(bins),
		}
	}
	return metrics
}
