package csv

import (
	"context"
	"slices"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/backends/storage/internal/lines"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
)

func (csvFormat) Infer(ctx context.Context, files filesystem.FileSystem, source *plan.Source) (*types.Type, error) {
	if len(source.Files) == 0 {
		return nil, nil
	}
	f, err := NewFile(source.Options, source.Mode)
	if err != nil {
		return nil, err
	}
	in := inference{f, ctx, files, source}
	return format.RememberedOf(ctx, files, source, in.schema)
}

// inference finds the schema of one source.
type inference struct {
	*File
	ctx    context.Context
	files  filesystem.FileSystem
	source *plan.Source
}

func (in inference) schema() (_ *types.Type, err error) {
	defer diag.Catch(&err)
	first, text, err := in.first()
	if err != nil {
		return nil, err
	}
	found := slices.Repeat([]*types.Type{types.Void}, len(first))
	if records.Options(in.source.Options).Flag("inferSchema", false) {
		if err := in.widen(found, text); err != nil {
			return nil, err
		}
	}
	fields := make([]types.Field, len(first))
	for i, name := range in.Names(first, in.header, in.source.Mode.CaseSensitive) {
		fields[i] = types.Field{Name: name, Type: found[i], Nullable: true}
		if found[i].Kind == types.KindVoid {
			fields[i].Type = types.String
		}
	}
	return types.Struct(fields...), nil
}

// withHeaders returns the layout in which a header is a record.
func (f *File) withHeaders() *lines.Layout {
	layout := f.Layout
	layout.Preamble = func() lines.Skipper { return f.skipper(false) }
	return &layout
}

// first returns the first record of the files and its text, or nil if there is none.
func (in inference) first() (fields []string, text string, err error) {
	err = in.withHeaders().EachBlock(in.ctx, in.files, in.source.Files, func(b *lines.Block) error {
		record, found, err := in.firstRecord(b)
		if record.End == 0 || err != nil {
			return err
		}
		fields, text = found, b.At(record)
		return lines.ErrEnough
	})
	return fields, text, err
}

// widen makes the types hold every record. As in Spark, a header counts as a record unless it is the first file's.
func (in inference) widen(found []*types.Type, first string) error {
	if err := lines.CheckSample(in.source.Options); err != nil {
		return err
	}
	rules, layout := in.Inference(), &in.Layout
	if !in.multiLine {
		layout = in.withHeaders()
	}
	work := func(b *lines.Block) (*[]*types.Type, error) {
		part := slices.Repeat([]*types.Type{types.Void}, len(found))
		if in.asGrid(b, len(part), func(grid *records.Grid) bool { return in.widenByGrid(rules, part, grid, first) }) {
			return &part, nil
		}
		part = slices.Repeat([]*types.Type{types.Void}, len(found))
		return &part, in.EachRecord(b, func(record lines.Span, fields []string) error {
			if !in.multiLine && in.header && b.At(record) == first {
				return nil
			}
			for i, field := range fields[:min(len(fields), len(part))] {
				part[i] = rules.Widen(part[i], field)
			}
			return nil
		})
	}
	return lines.Survey(in.ctx, in.files, in.source.Files, layout, work, func(part *[]*types.Type) {
		for i, t := range *part {
			found[i] = rules.Merge(found[i], t)
		}
	})
}

func (in inference) widenByGrid(rules *records.CSVTypes, found []*types.Type, grid *records.Grid, first string) bool {
	for column, t := range found {
		for row := 0; row < grid.Rows() && t.Kind != types.KindString; row++ {
			if wider := rules.Widen(t, grid.Field(row, column)); wider != t && (!in.header || grid.Line(row) != first) {
				t = wider
			}
		}
		found[column] = t
	}
	return true
}
