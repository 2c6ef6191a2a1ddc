// Package folder provides the tables that are only files: it lists them, finds their partitions, and publishes writes.
// docs/files.md describes what users see.
package folder

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/scan"
)

// Provider holds rows in plain files, of any format and on any file system.
type Provider struct {
	Mounts filesystem.Mounts
	// Precious, if set, returns folders that no write may take with it.
	Precious func() []string
}

var _ catalog.Provider = Provider{}

// Locate implements catalog.Provider. Every path that a client gives comes through here.
func (p Provider) Locate(path string) (string, error) { return p.Mounts.Of(path).Locate(path) }

// Describe returns the source with full paths, its files, and their schema unless it has one.
func (p Provider) Describe(ctx context.Context, source plan.Source, mode *plan.Mode) (*plan.Source, error) {
	f, err := formatFor(&source)
	if err != nil {
		return nil, err
	}
	source.Paths = slices.Clone(source.Paths)
	for i, path := range source.Paths {
		if source.Paths[i], err = p.Locate(path); err != nil {
			return nil, err
		}
	}
	source.Mode = mode
	files, partitions, err := p.List(ctx, &source)
	if err != nil {
		return nil, err
	}
	source.Files = files
	fields, err := p.storedFields(ctx, f, &source, partitions)
	if err != nil {
		return nil, err
	}
	if err := checkDistinct(fields, mode); err != nil {
		return nil, err
	}
	source.PartitionedBy = nil
	for _, column := range partitions {
		source.PartitionedBy = append(source.PartitionedBy, column.Name)
		// A partition column takes the place of a stored one with its name.
		if i := format.FieldIndex(fields, column.Name, mode); i >= 0 {
			fields[i] = column
		} else {
			fields = append(fields, column)
		}
	}
	source.Schema = types.Struct(fields...).AsNullable()
	if err := f.checkTypes(format.FieldsAt(source.Schema, format.StoredFields(&source))); err != nil {
		return nil, err
	}
	if err := f.Check(&source); err != nil {
		return nil, err
	}
	return &source, nil
}

// storedFields returns the columns that a listed source's files hold, as declared or else as inferred.
func (p Provider) storedFields(
	ctx context.Context, f titled, source *plan.Source, partitions []types.Field,
) ([]types.Field, error) {
	if source.Schema != nil {
		isPartition := func(f types.Field) bool { return format.FieldIndex(partitions, f.Name, source.Mode) >= 0 }
		return slices.DeleteFunc(slices.Clone(source.Schema.Fields), isPartition), nil
	}
	files, err := p.Mounts.OfAll(source.Paths)
	if err != nil {
		return nil, err
	}
	inferred, err := f.Infer(ctx, files, source)
	if err != nil {
		return nil, err
	}
	if inferred == nil {
		paths := strings.Join(source.Paths, ", ")
		return nil, diag.New(diag.UnableToInferSchema, "there is no %s file in %s", f.title, paths).
			WithHint("give a schema")
	}
	return slices.Clone(inferred.Fields), nil
}

// Partitions returns the folders of a described source's files.
func (Provider) Partitions(_ context.Context, source *plan.Source) (folders []string, _ error) {
	for _, file := range source.Files {
		folders = append(folders, file.Folder)
	}
	slices.Sort(folders)
	return slices.Compact(folders), nil
}

// Splits leaves out the partitions that fail a filter, and opens none of their files.
func (p Provider) Splits(ctx context.Context, read *plan.Read, filters []plan.Expr) ([]plan.Split, error) {
	matching := scan.MatchingFiles(read, filters, read.Source.Files)
	if len(matching) == 0 {
		return nil, nil
	}
	f, files, err := p.readerOf(read.Source)
	if err != nil {
		return nil, err
	}
	// Spark reads the largest first, which decides the rows of a LIMIT without an order.
	matching = WithoutEmpty(matching)
	slices.SortStableFunc(matching, func(a, b plan.File) int { return cmp.Compare(b.Size, a.Size) })
	return f.Splits(ctx, files, read, matching)
}

// WithoutEmpty returns the files that have bytes.
func WithoutEmpty(files []plan.File) []plan.File {
	return slices.DeleteFunc(slices.Clone(files), func(file plan.File) bool { return file.Size == 0 })
}

// Open implements catalog.Provider.
func (p Provider) Open(ctx context.Context, read *plan.Read, splits []plan.Split) (array.RecordReader, error) {
	f, files, err := p.readerOf(read.Source)
	if err != nil {
		return nil, err
	}
	opened := make([]plan.File, len(splits))
	for i, split := range splits {
		opened[i] = split.File
	}
	return f.Open(ctx, files, read, opened)
}

func (p Provider) readerOf(source *plan.Source) (format.Format, filesystem.FileSystem, error) {
	f, err := formatNamed(source.Format)
	if err != nil {
		return nil, nil, err
	}
	files, err := p.Mounts.OfAll(source.Paths)
	return f.Format, files, err
}
