package lines

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// Parser reads some fields of a source's records.
type Parser struct {
	Layout
	// Parse appends the rows of each record of a block, and calls done after each record.
	// A row is a struct of the wanted fields, but for the column for malformed records.
	Parse func(b *Block, rows *vector.Builder, done Done) error
	// Corrupt is the place among the wanted fields of the column for malformed records, or -1.
	Corrupt int
	Mode    records.Mode
}

// Done takes the part of the block's text that the latest rows came from, and why that is malformed, if it is.
type Done func(record Span, fault string) error

// Reader checks a source's options, and readies the parser of some of its fields.
// It is the part of a format.Format that reads.
type Reader func(source *plan.Source, wanted []int) (*Parser, error)

// Lacks implements format.Format.
func (Reader) Lacks(t *types.Type) bool {
	return t.Kind == types.KindVariant || t.Kind == types.KindTime
}

// Check implements format.Format.
func (r Reader) Check(source *plan.Source) error {
	_, err := r(source, format.StoredFields(source))
	return err
}

// Splits makes one of each file.
func (r Reader) Splits(
	_ context.Context, _ filesystem.FileSystem, read *plan.Read, of []plan.File,
) ([]plan.Split, error) {
	if _, err := r.scanner(read); err != nil {
		return nil, err
	}
	return format.WholeFiles(read, of), nil
}

// Open implements format.Format.
func (r Reader) Open(
	ctx context.Context, files filesystem.FileSystem, read *plan.Read, of []plan.File,
) (array.RecordReader, error) {
	s, err := r.scanner(read)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	return arrowtypes.NewReader(plan.Schema(read.Columns), stop, inOrder(ctx, files, of, &s.Layout, s.batch)), nil
}

// scanner makes the batches of a read.
type scanner struct {
	*Parser
	read *plan.Read
	row  *types.Type
}

func (r Reader) scanner(read *plan.Read) (*scanner, error) {
	wanted := format.WantedFields(read)
	parser, err := r(read.Source, wanted)
	if err != nil {
		return nil, err
	}
	if err := CheckWanted(wanted, parser.Corrupt); err != nil {
		return nil, err
	}
	return &scanner{Parser: parser, read: read, row: RowType(read.Source, wanted, parser.Corrupt)}, nil
}

// CheckWanted takes the fields that a query reads, and the CorruptPlace among them.
func CheckWanted(wanted []int, corrupt int) error {
	if len(wanted) == 1 && corrupt == 0 {
		return diag.New(diag.UnsupportedFeatureQueryOnlyCorruptRecordColumn,
			"a query cannot read the column for malformed records and no other").
			WithHint("cache the frame first, so that all of its columns count")
	}
	return nil
}

func (s *scanner) batch(b *Block) (_ arrow.RecordBatch, err error) {
	defer func() {
		if d, ok := errors.AsType[*diag.Diagnostic](err); ok && d.Code == diag.IncqlLimit && d.Hint == "" {
			err = d.WithHint("see %s", b.File.Path)
		}
	}()
	defer diag.Catch(&err)
	rows, malformed, kept := vector.NewBuilder(s.row), vector.NewBuilder(types.String), 0
	rows.Reserve(b.lines + 1)
	err = s.Parse(b, rows, func(record Span, fault string) error {
		switch {
		case fault == "":
		case s.Mode == records.DropMalformed:
			rows.Truncate(kept)
		case s.Mode == records.FailFast:
			return b.Malformed(record, fault)
		}
		for kept = rows.Len(); s.Corrupt >= 0 && malformed.Len() < kept; {
			if fault == "" {
				malformed.Null()
			} else {
				malformed.Text(strings.ToValidUTF8(b.At(record), "\uFFFD"))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	b.recycle()
	wanted := rows.Parts
	if s.Corrupt >= 0 {
		wanted = slices.Insert(wanted, s.Corrupt, malformed)
	}
	return format.WantedBatch(s.read, b.File, wanted, kept), nil
}

// RowType returns the type of the rows that a Parser appends.
func RowType(source *plan.Source, wanted []int, corrupt int) *types.Type {
	if corrupt >= 0 {
		wanted = slices.Delete(slices.Clone(wanted), corrupt, corrupt+1)
	}
	return format.FieldsAt(source.Schema, wanted)
}

// CorruptPlace returns where the column for malformed records is among the wanted fields, or -1.
func CorruptPlace(source *plan.Source, wanted []int) (int, error) {
	name, fields := records.Options(source.Options).CorruptColumn(), source.Schema.Fields
	place := slices.IndexFunc(wanted, func(i int) bool { return fields[i].Name == name })
	if place >= 0 && fields[wanted[place]].Type.Kind != types.KindString {
		return 0, diag.New(diag.InvalidCorruptRecordType,
			"the column %s takes malformed records, and must be a string", types.QuoteName(name))
	}
	return place, nil
}

// CheckSample checks samplingRatio. Inference then sees all records: they are one of the samples that it allows,
// and the one that no record can contradict.
func CheckSample(o records.Options) error {
	text := o.Text("samplingRatio", "1")
	if ratio, ok := value.ParseFloat(text, 64); ok && ratio > 0 {
		return nil
	}
	return records.Invalid("samplingRatio", text, "a number above 0")
}
