// Package text reads and writes files whose lines are the values of one column.
package text

import (
	"context"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/backends/storage/internal/lines"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// Format is text.
var Format format.Format = textFormat{prepare}

type textFormat struct{ lines.Reader }

func (textFormat) Holds(t *types.Type) bool { return t.Kind == types.KindString }

func (textFormat) Infer(context.Context, filesystem.FileSystem, *plan.Source) (*types.Type, error) {
	return types.Struct(types.Field{Name: "value", Type: types.String, Nullable: true}), nil
}

// checkShape serves reads and writes.
func checkShape(o records.Options, columns int) (err error) {
	defer diag.Catch(&err)
	if columns != 1 {
		return diag.New(diag.InvalidQuery, "a text file has one column, and this schema has %d", columns)
	}
	o.Only("encoding", "UTF-8") // Spark would apply it to the line separator alone
	return nil
}

func prepare(source *plan.Source, _ []int) (_ *lines.Parser, err error) {
	defer diag.Catch(&err)
	o, p := records.Options(source.Options), &lines.Parser{Corrupt: -1}
	if err := checkShape(o, len(format.StoredFields(source))); err != nil {
		return nil, err
	}
	if p.Layout, err = lines.NewLayout(o, false); err != nil {
		return nil, err
	}
	p.Whole = o.Flag("wholetext", false)
	p.KeepsMark = p.Whole
	p.Parse = func(b *lines.Block, rows *vector.Builder, done lines.Done) error {
		for record := range p.Records(b) {
			for _, column := range rows.Parts { // one, unless the read only counts
				column.Text(b.At(record))
			}
			rows.End()
			if err := done(record, ""); err != nil {
				return err
			}
		}
		return nil
	}
	return p, nil
}

func (textFormat) Encoder(o records.Options, schema *types.Type, _ *plan.Mode) (format.Encoder, error) {
	if err := checkShape(o, len(schema.Fields)); err != nil {
		return format.Encoder{}, err
	}
	return lines.NewEncoder(o, schema, ".txt", nil, func(rows *vector.Column) lines.Line {
		return func(out []byte, i int) ([]byte, bool) {
			if text := &rows.Parts[0]; !text.IsNull(i) {
				out = append(out, text.Bytes(i)...)
			}
			return out, true
		}
	})
}
