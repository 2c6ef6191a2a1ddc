package delta

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"golang.org/x/sync/errgroup"

	"github.com/incql/incql/backends/storage/internal/deltalog"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/internal/cores"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
)

// convert starts a log over Parquet files, which stay as they are.
func (c *change) convert(ctx context.Context, write *plan.Write) error {
	if err := c.define(write); err != nil {
		return err
	}
	if c.mapping != "none" {
		return diag.Unsupported("converting Parquet files to a table with column mapping")
	}
	from := write.Upkeep.From
	files := slices.DeleteFunc(slices.Clone(from.Files), func(file plan.File) bool { return file.Size == 0 })
	for _, file := range files {
		name, isBelow := strings.CutPrefix(file.Path, strings.TrimSuffix(c.Read.Location, "/")+"/")
		if !isBelow {
			return diag.New(diag.InvalidQuery, "%s is no folder to convert", c.Read.Location)
		}
		add := &deltalog.Add{Path: deltalog.Escape(name), Size: file.Size, Modified: file.Modified, DataChange: true}
		add.Partition, _ = c.spellPartition(file.Partition)
		c.Actions = append(c.Actions, deltalog.Action{Add: add})
	}
	c.Operation, c.Metrics["numConvertedFiles"] = "CONVERT", int64(len(files))
	c.Parameters = map[string]string{
		"numFiles": fmt.Sprint(len(files)), "partitionedBy": deltalog.JSON(c.Metadata.PartitionColumns),
		"collectStats": fmt.Sprint(!write.Upkeep.NoStatistics), "sourceFormat": "parquet",
	}
	if write.Upkeep.NoStatistics {
		return nil
	}
	table := &rows{Snapshot: c.Read, layout: c.layout}
	table.source = &plan.Source{
		Format: formatName, Schema: c.schema.AsNullable(), PartitionedBy: c.partitionedBy, Mode: c.mode, Pinned: table,
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cores.Count())
	for i, action := range c.Actions[len(c.Actions)-len(files):] {
		group.Go(func() error {
			return format.Contained(func() error { return c.measureFile(ctx, table, files[i], action.Add) })
		})
	}
	return group.Wait()
}

// measureFile reads the rows, as the statistics in a Parquet footer follow other rules than Delta's.
func (c *change) measureFile(ctx context.Context, table *rows, file plan.File, add *deltalog.Add) error {
	w, err := c.newWriter(false)
	if err != nil {
		return err
	}
	read, err := table.whole(ctx, file)
	if err != nil {
		return err
	}
	s, gatherers := statistics{Rows: new(int64)}, newGatherers(w.fields, nil, w.measured)
	err = c.run.Read(ctx, read, func(batch arrow.RecordBatch) error {
		*s.Rows += batch.NumRows()
		for _, g := range gatherers {
			i := w.stored[g.place]
			g.add(dropVoids(batch.Column(i), c.schema.Fields[i].Type), nil)
		}
		return nil
	})
	s.Least, s.Most, s.Nulls = gathered(gatherers)
	add.Stats = new(deltalog.JSON(s))
	return err
}
