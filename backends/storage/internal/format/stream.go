package format

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/internal/cores"
	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
)

// WholeFiles makes a split of each file, and estimates its rows by its size.
func WholeFiles(read *plan.Read, of []plan.File) []plan.Split {
	const bytesPerField = 8
	rowBytes := int64(bytesPerField * max(1, len(read.Source.Schema.Fields)))
	return xslices.Map(of, func(file plan.File) plan.Split {
		return plan.Split{File: file, Rows: 1 + file.Size/rowBytes}
	})
}

// Scan reads one file from its start to its end. It may raise diagnostics, and so may emit.
type Scan func(ctx context.Context, file *plan.File, data filesystem.File, emit func(arrow.RecordBatch)) error

// Stream reads several files side by side, and gives their batches in order.
func Stream(
	ctx context.Context, files filesystem.FileSystem, read *plan.Read, of []plan.File, scan Scan,
) array.RecordReader {
	ctx, stop := context.WithCancel(ctx)
	pending := make(chan *fileStream, cores.Count())
	go func() {
		defer close(pending)
		for i, fetched := 0, 0; i < len(of); i++ {
			s := &fileStream{batches: make(chan arrow.RecordBatch, 2)}
			if i == fetched {
				s.err = Contained(func() (err error) {
					fetched, err = FetchAhead(ctx, files, of, i)
					return err
				})
			}
			select {
			case pending <- s:
				go s.run(ctx, files, &of[i], scan)
			case <-ctx.Done():
				return
			}
		}
	}()
	var current *fileStream
	return arrowtypes.NewReader(plan.Schema(read.Columns), stop, func() (arrow.RecordBatch, error) {
		for {
			if current == nil {
				if current = <-pending; current == nil {
					return nil, ctx.Err()
				}
			}
			if batch, more := <-current.batches; more {
				return batch, nil
			}
			if current.err != nil {
				return nil, current.err
			}
			current = nil
		}
	})
}

// fileStream is the batches of one file. Its error is set once they have ended.
type fileStream struct {
	batches chan arrow.RecordBatch
	err     error
}

func (s *fileStream) run(ctx context.Context, files filesystem.FileSystem, file *plan.File, scan Scan) {
	defer close(s.batches)
	if s.err != nil {
		return
	}
	emit := func(batch arrow.RecordBatch) {
		select {
		case s.batches <- batch:
		case <-ctx.Done():
			diag.Check(diag.Interrupted(ctx))
		}
	}
	s.err = Reading(ctx, files, file.Path, func(data filesystem.File) error { return scan(ctx, file, data, emit) })
}
