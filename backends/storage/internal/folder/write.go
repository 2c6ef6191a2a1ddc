package folder

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"sort"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/google/uuid"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// partWriter writes the rows of one write as part files below a folder. It has one file open at a time.
type partWriter struct {
	create     func(name string) (io.WriteCloser, error) // by a path within the folder
	id         string
	source     *plan.Source
	zone       *time.Location
	encoder    format.Encoder
	stored     []int
	partitions []int
	maxRows    int64
	byTask     bool

	// written lists the files so far, by their paths within the folder.
	written []string
	parts   map[string]int // how many of them each task has in each folder, by the start of their paths
	task    int64          // the partition of the input that is being written
	folder  string
	rows    int64
	file    io.WriteCloser
	buffer  *bufio.Writer
	out     format.Writer
}

// newPartWriter checks all of a write that does not depend on the rows.
func newPartWriter(write *plan.Write) (_ *partWriter, err error) {
	defer diag.Catch(&err)
	source, mode := write.Target, write.Settings
	w := &partWriter{
		id: uuid.NewString(), source: source, stored: format.StoredFields(source),
		byTask: write.ByTask, parts: map[string]int{},
	}
	if w.encoder, err = newEncoder(source, fileSchema(write, w.stored), mode); err != nil {
		return nil, err
	}
	o := records.Options(source.Options)
	w.zone, w.maxRows = o.Zone(mode.TimeZone), o.Int("maxRecordsPerFile", 0)
	for _, name := range source.PartitionedBy {
		isNamed := func(f types.Field) bool { return f.Name == name }
		w.partitions = append(w.partitions, slices.IndexFunc(source.Schema.Fields, isNamed))
	}
	return w, nil
}

// fileSchema returns the fields of a write's files.
func fileSchema(write *plan.Write, stored []int) *types.Type {
	schema := format.FieldsAt(write.Target.Schema, stored)
	if _, tellsNulls := implemented[write.Target.Format].(format.NullAware); tellsNulls && write.Input != nil {
		columns := write.Stored()
		for i, at := range stored {
			if f, own := &schema.Fields[i], columns[at]; own.Type.AsNullable().Equal(f.Type) {
				f.Type, f.Nullable = own.Type, own.Nullable
			}
		}
	}
	return schema
}

// fill runs the write's query into a folder.
func (w *partWriter) fill(
	ctx context.Context, files filesystem.FileSystem, root string, rows catalog.Rows,
) (err error) {
	if rows == nil {
		return nil
	}
	w.create = func(name string) (io.WriteCloser, error) {
		return files.Create(ctx, filesystem.Join(root, name), false)
	}
	defer func() { err = errors.Join(err, w.finishFile()) }()
	if len(w.partitions) == 0 { // even without rows there is a file, which keeps the schema
		if err := w.startFile(0, ""); err != nil {
			return err
		}
	}
	if err := rows(w.add); err != nil {
		return err
	}
	return ctx.Err()
}

func (w *partWriter) add(batch arrow.RecordBatch) error {
	columns := batch.Columns()
	task, taskEnd := int64(0), 0
	for start, total := 0, int(batch.NumRows()); start < total; {
		if start == taskEnd {
			task, taskEnd = w.taskRun(columns, start, total)
		}
		folder, end := w.run(columns, start, taskEnd)
		if w.out == nil || task != w.task || folder != w.folder || w.maxRows > 0 && w.rows >= w.maxRows {
			if err := w.startFile(task, folder); err != nil {
				return err
			}
		}
		if w.maxRows > 0 {
			end = min(end, start+int(w.maxRows-w.rows))
		}
		if err := w.writeRows(columns, start, end); err != nil {
			return err
		}
		start = end
	}
	return nil
}

// taskRun returns the task of the row start, and where its rows end.
func (w *partWriter) taskRun(columns []arrow.Array, start, end int) (task int64, _ int) {
	if !w.byTask {
		return 0, end
	}
	taskOf := func(row int) int64 { return arrowtypes.Value(columns[len(columns)-1], row, types.Int).(int64) }
	task = taskOf(start)
	return task, start + sort.Search(end-start, func(i int) bool { return taskOf(start+i) != task })
}

// run returns the folder of the row start, and where the rows of that partition end.
func (w *partWriter) run(columns []arrow.Array, start, end int) (folder string, _ int) {
	for _, i := range w.partitions {
		field, column := w.source.Schema.Fields[i], columns[i]
		v := arrowtypes.Value(column, start, field.Type)
		for row := start + 1; row < end; row++ {
			if !value.Equal(v, arrowtypes.Value(column, row, field.Type)) {
				end = row
			}
		}
		folder = path.Join(folder, catalog.PartitionName(field.Name, catalog.PartitionText(v, field.Type, w.zone)))
	}
	return folder, end
}

func (w *partWriter) writeRows(columns []arrow.Array, start, end int) error {
	fields, slice := make([]arrow.Field, len(w.stored)), make([]arrow.Array, len(w.stored))
	for j, i := range w.stored {
		slice[j] = array.NewSlice(columns[i], int64(start), int64(end))
		defer slice[j].Release()
		fields[j] = arrow.Field{Type: slice[j].DataType(), Nullable: true}
	}
	batch := array.NewRecordBatch(arrow.NewSchema(fields, nil), slice, int64(end-start))
	defer batch.Release()
	w.rows += batch.NumRows()
	return w.out.Write(batch)
}

func (w *partWriter) startFile(task int64, folder string) (err error) {
	if err := w.finishFile(); err != nil {
		return err
	}
	prefix := path.Join(folder, fmt.Sprintf("part-%05d", task))
	name := fmt.Sprintf("%s-%s-c%03d%s", prefix, w.id, w.parts[prefix], w.encoder.Extension)
	if w.source.Buckets != nil { // the task is the bucket, which Spark takes from the name
		name = fmt.Sprintf("%s-%s_%05d.c%03d%s", prefix, w.id, task, w.parts[prefix], w.encoder.Extension)
	}
	w.parts[prefix]++
	if w.file, err = w.create(name); err != nil {
		return err
	}
	if w.buffer == nil {
		w.buffer = bufio.NewWriterSize(nil, 1<<16)
	}
	w.buffer.Reset(w.file)
	w.written, w.task, w.folder, w.rows = append(w.written, name), task, folder, 0
	w.out, err = w.encoder.Start(w.buffer)
	return err
}

func (w *partWriter) finishFile() (err error) {
	if w.out != nil {
		err = w.out.Close()
	}
	if w.file != nil {
		err = errors.Join(err, w.buffer.Flush(), w.file.Close())
	}
	w.out, w.file = nil, nil
	return err
}
