// Package json reads and writes JSON files as Spark does. Package records parses and converts their text.
package json

import (
	"context"
	"iter"
	"slices"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/backends/storage/internal/lines"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// Format is JSON.
var Format format.Format = jsonFormat{prepare}

type jsonFormat struct{ lines.Reader }

func (jsonFormat) Holds(*types.Type) bool { return true }

// file finds the records of JSON files: a line each, or with multiLine a file each.
type file struct {
	lines.Layout
	*records.JSON
}

func newFile(source *plan.Source) (_ *file, err error) {
	defer diag.Catch(&err)
	o := records.Options(source.Options)
	multiLine := o.Flag("multiLine", false)
	layout, err := lines.NewLayout(o, multiLine)
	if err != nil {
		return nil, err
	}
	f := &file{layout, records.NewJSON(o, source.Mode.TimeZone)}
	_, isEncoded := o.Lookup("encoding", "charset")
	f.Whole = multiLine
	f.FollowsMark, f.KeepsBadBytes, f.Verbatim = !isEncoded, !isEncoded, !isEncoded
	return f, nil
}

func (f *file) records(b *lines.Block) iter.Seq[lines.Span] {
	return func(yield func(lines.Span) bool) {
		for record := range f.Records(b) {
			if !f.IsEmpty(b.At(record)) && !yield(record) {
				return
			}
		}
	}
}

// StartsWithRecord reports whether the first line of a block, if it has one, is a whole record of the source.
func StartsWithRecord(source *plan.Source, b *lines.Block) (_ bool, err error) {
	defer diag.Catch(&err)
	f, err := newFile(source)
	if err != nil {
		return false, err
	}
	for line := range f.records(b) {
		return f.Inference().AddRecord(&records.Shape{}, b.At(line)), nil
	}
	return true, nil
}

func (jsonFormat) Infer(
	ctx context.Context, files filesystem.FileSystem, source *plan.Source,
) (_ *types.Type, err error) {
	defer diag.Catch(&err)
	if len(source.Files) == 0 {
		return nil, nil
	}
	f, err := newFile(source)
	if err != nil {
		return nil, err
	}
	o := records.Options(source.Options)
	if err := lines.CheckSample(o); err != nil {
		return nil, err
	}
	inference, mode, corrupt := f.Inference(), o.Mode(), o.CorruptColumn()
	shape := func(b *lines.Block) (*records.Shape, error) {
		var part records.Shape
		for record := range f.records(b) {
			switch {
			case inference.AddRecord(&part, b.At(record)):
			case mode == records.Permissive:
				part.AddText(corrupt)
			case mode == records.FailFast:
				return nil, diag.New(diag.MalformedRecordInParsingWithoutSuggestion,
					"%s: %.200q is no JSON object", b.Place(record), b.At(record))
			}
		}
		return &part, nil
	}
	return format.RememberedOf(ctx, files, source, func() (*types.Type, error) {
		var all records.Shape
		if err := lines.Survey(ctx, files, source.Files, &f.Layout, shape, all.Merge); err != nil {
			return nil, err
		}
		return inference.Schema(&all), nil
	})
}

func prepare(source *plan.Source, wanted []int) (_ *lines.Parser, err error) {
	defer diag.Catch(&err)
	f, err := newFile(source)
	if err != nil {
		return nil, err
	}
	corrupt, err := lines.CorruptPlace(source, wanted)
	if err != nil {
		return nil, err
	}
	if source.Schema.Contains(func(t *types.Type) bool { return t.Key != nil && t.Key.Kind != types.KindString }) {
		return nil, diag.Unsupported("reading JSON as a map whose keys are not strings")
	}
	row := lines.RowType(source, wanted, corrupt)
	try, read := f.Shortcut(row), f.Reader(types.Array(row, false))
	parse := func(b *lines.Block, rows *vector.Builder, done lines.Done) error {
		for record := range f.records(b) {
			var fault string
			if text := b.At(record); !try(text, rows) {
				v, isClean := read(text)
				fault = appendRows(rows, v, isClean)
			}
			if err := done(record, fault); err != nil {
				return err
			}
		}
		return nil
	}
	mode := records.Options(source.Options).Mode()
	return &lines.Parser{Layout: f.Layout, Parse: parse, Corrupt: corrupt, Mode: mode}, nil
}

// appendRows takes what was read of a record as an array of rows. It returns why that is malformed, if it is.
func appendRows(rows *vector.Builder, v value.Value, isClean bool) (fault string) {
	all, _ := v.([]value.Value)
	if v == nil || slices.ContainsFunc(all, func(row value.Value) bool { return row == nil }) {
		all = []value.Value{make([]value.Value, len(rows.Parts))}
		fault = "it is no JSON object, and no array of them"
	} else if !isClean {
		fault = "a value does not fit its column"
	}
	for _, row := range all {
		rows.Value(row)
	}
	return fault
}

func (jsonFormat) Encoder(o records.Options, schema *types.Type, mode *plan.Mode) (_ format.Encoder, err error) {
	defer diag.Catch(&err)
	write := records.NewJSONWriter(o, schema, mode.TimeZone)
	return lines.NewEncoder(o, schema, ".json", nil, func(rows *vector.Column) lines.Line {
		return func(out []byte, i int) ([]byte, bool) { return write(out, rows, i), true }
	})
}
