// Package format declares what a file format does, and holds what all of them share.
package format

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
)

// Format reads and writes one kind of file. The sources that it is given have their Files and their Mode.
type Format interface {
	// Holds reports whether Spark's format can hold a column of the type.
	Holds(t *types.Type) bool
	// Lacks reports whether ours cannot, at any depth, although Spark's may.
	Lacks(t *types.Type) bool
	// Infer returns the schema of a source's files, or nil if they cannot tell.
	Infer(ctx context.Context, files filesystem.FileSystem, source *plan.Source) (*types.Type, error)
	// Check checks the options of a read against its schema. It opens no file.
	Check(source *plan.Source) error
	// Splits divides some of a read's files, none of which is empty.
	Splits(ctx context.Context, files filesystem.FileSystem, read *plan.Read, of []plan.File) ([]plan.Split, error)
	// Open is catalog.Provider's.
	Open(ctx context.Context, files filesystem.FileSystem, read *plan.Read, of []plan.File) (array.RecordReader, error)
	// Encoder checks the options of a write.
	Encoder(o records.Options, schema *types.Type, mode *plan.Mode) (Encoder, error)
}

// NullAware is a Format whose files tell which values can be null. Its Encoder gets the types of the query.
type NullAware interface{ TellsNulls() }

// Encoder writes the files of one write.
type Encoder struct {
	Extension string
	Start     func(io.Writer) (Writer, error)
}

// Writer writes one file. Close does not close the io.Writer beneath it.
type Writer interface {
	Write(arrow.RecordBatch) error
	Close() error
}

// WithFile opens a listed file for the time of a call.
func WithFile(ctx context.Context, files filesystem.FileSystem, path string, use func(filesystem.File) error) error {
	file, err := files.Open(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return diag.New(diag.FailedReadFileFileNotExist, "%v", err).
			WithHint("it was removed after the files were listed: read the path anew, or run REFRESH TABLE on its view")
	}
	if err != nil {
		return Failure(diag.FailedReadFileNoHint, err)
	}
	defer func() { _ = file.Close() }() // it was only read
	return use(file)
}

// Failure gives an error a code, unless it is nil or has one.
func Failure(code diag.Code, err error) error {
	if _, hasCode := errors.AsType[*diag.Diagnostic](err); hasCode || err == nil {
		return err
	}
	return diag.New(code, "%v", err)
}

// Contained turns any panic of an action into an error, as nothing else on a format's own goroutine would.
func Contained(action func() error) error { return diag.Contain("reading or writing a file", action) }

// Reading is WithFile for a use that may raise diagnostics. It adds the name of the file to any error.
func Reading(ctx context.Context, files filesystem.FileSystem, path string, use func(filesystem.File) error) error {
	return WithFile(ctx, files, path, func(data filesystem.File) error {
		err := Failure(diag.InvalidArgument, Contained(func() error { return use(data) }))
		if err == nil || ctx.Err() != nil {
			return err
		}
		named := *diag.From(err)
		named.Message = path + ": " + named.Message
		if named.Code == diag.InvalidArgument {
			named.Code = diag.FailedReadFileNoHint
		}
		return &named
	})
}

// Writing runs an action that may raise diagnostics. A value that does not fit its file fails the task, as in Spark.
func Writing(action func() error) error {
	err := Contained(action)
	misfits := []diag.Code{diag.InvalidArgument, diag.AvroCannotWriteNullField}
	if err != nil && slices.Contains(misfits, diag.From(err).Code) {
		failed := *diag.From(err)
		failed.Code = diag.TaskWriteFailed
		return &failed
	}
	return err
}
