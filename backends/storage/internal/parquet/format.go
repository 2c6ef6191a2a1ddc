package parquet

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"golang.org/x/sync/errgroup"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// Format is Parquet.
var Format format.Format = parquetFormat{}

type parquetFormat struct{}

func (parquetFormat) Holds(*types.Type) bool { return true }

func (parquetFormat) Lacks(t *types.Type) bool { return t.Kind == types.KindTime }

func (parquetFormat) Check(source *plan.Source) error {
	_, err := newReadOptions(source)
	return err
}

// facts is what is remembered of a file.
type facts struct {
	*Footer
	pagesAreSafe atomic.Bool // false too before the first check
}

func footerOf(ctx context.Context, files filesystem.FileSystem, path string) (*facts, error) {
	return format.Remembered(ctx, files, "footer", []string{path}, func() (*facts, error) {
		f := &facts{}
		return f, format.WithFile(ctx, files, path, func(data filesystem.File) (err error) {
			f.Footer, _, err = open(path, data, data.Size())
			return err
		})
	})
}

// footersAtOnce is how many footers are read side by side from a remote store.
const footersAtOnce = 16

// readFootersAhead has remote footers remembered. It stops at an error, which whoever needs that footer will meet.
func readFootersAhead(ctx context.Context, files filesystem.FileSystem, of []plan.File) {
	if _, isRemote := files.(filesystem.Remote); !isRemote {
		return
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(footersAtOnce)
	for i := 0; i < min(len(of), format.MaxRemembered) && ctx.Err() == nil; i++ {
		group.Go(func() error {
			_, err := footerOf(ctx, files, of[i].Path)
			return err
		})
	}
	_ = group.Wait()
}

func (f *facts) checkPages(ctx context.Context, files filesystem.FileSystem) (areSafe bool, err error) {
	if !f.pagesAreSafe.Load() {
		err = format.WithFile(ctx, files, f.name, func(data filesystem.File) error {
			f.pagesAreSafe.Store(f.HasSafePages(data))
			return nil
		})
	}
	return f.pagesAreSafe.Load(), err
}

// pageCheckBytes bounds the files of a read whose page headers are checked.
// Without it, a query for a few rows would touch all of a table.
const pageCheckBytes = 1 << 30

// Splits makes one of each file that has rows, and checks its footer against the fields of the read.
func (parquetFormat) Splits(
	ctx context.Context, files filesystem.FileSystem, read *plan.Read, of []plan.File,
) (splits []plan.Split, _ error) {
	o, err := newReadOptions(read.Source)
	if err != nil {
		return nil, err
	}
	local, err := format.LocalPaths(ctx, files, of)
	if err != nil {
		return nil, err
	}
	readFootersAhead(ctx, files, of)
	wanted, budget := storedColumns(read), int64(pageCheckBytes)
	for _, file := range of {
		footer, err := footerOf(ctx, files, file.Path)
		if err != nil {
			return nil, err
		}
		layout, err := footer.Native(wanted, o)
		if err != nil {
			return nil, err
		}
		isNative := layout != nil && local[file.Path] != ""
		if isNative && file.Size <= budget {
			budget -= file.Size
			if isNative, err = footer.checkPages(ctx, files); err != nil {
				return nil, err
			}
		}
		split := plan.Split{File: file, Rows: footer.Rows}
		if isNative {
			layout.Path = local[file.Path]
			split.Parquet = layout
		}
		if footer.Rows > 0 {
			splits = append(splits, split)
		}
	}
	return splits, nil
}

// storedColumns returns those fields of a read that are no partition columns.
func storedColumns(read *plan.Read) *types.Type {
	isPartition := func(i int) bool { return read.Source.Partition(i) >= 0 }
	return format.FieldsAt(read.Source.Schema, slices.DeleteFunc(slices.Clone(read.Fields), isPartition))
}

// Open decodes the files one after another, a little ahead of the engine.
func (parquetFormat) Open(
	ctx context.Context, files filesystem.FileSystem, read *plan.Read, of []plan.File,
) (array.RecordReader, error) {
	o, err := newReadOptions(read.Source)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	d := decoder{files: files, read: read, options: o, batches: make(chan arrow.RecordBatch, 2)}
	var failure error
	go func() {
		defer close(d.batches)
		for i := 0; i < len(of) && failure == nil && ctx.Err() == nil; i++ {
			failure = format.Contained(func() error { return d.decode(ctx, &of[i]) })
		}
	}()
	return arrowtypes.NewReader(plan.Schema(read.Columns), stop, func() (arrow.RecordBatch, error) {
		if batch, more := <-d.batches; more {
			return batch, nil
		}
		return nil, cmp.Or(ctx.Err(), failure)
	}), nil
}

// decoder makes the batches of a read.
type decoder struct {
	files   filesystem.FileSystem
	read    *plan.Read
	options readOptions
	batches chan arrow.RecordBatch
}

func (d decoder) decode(ctx context.Context, file *plan.File) error {
	var first int64 // the number of the batch's first row
	wanted := storedColumns(d.read)
	emit := func(columns []valueReader, rows int) error {
		var numbers []int64
		for row := range int64(rows) {
			if file.Selection.Has(first + row) {
				numbers = append(numbers, first+row)
			}
		}
		stored := make([]*vector.Builder, len(columns))
		for i, next := range columns {
			stored[i] = vector.NewBuilder(wanted.Fields[i].Type)
			stored[i].Reserve(len(numbers))
			for row := range int64(rows) {
				if v := next(); file.Selection.Has(first + row) {
					stored[i].Value(v)
				}
			}
		}
		if first += int64(rows); numbers == nil {
			return nil
		}
		select {
		case d.batches <- format.Batch(d.read, file, stored, len(numbers), numbers):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return format.WithFile(ctx, d.files, file.Path, func(data filesystem.File) error {
		return readFile(file.Path, data, wanted, d.options, emit)
	})
}
