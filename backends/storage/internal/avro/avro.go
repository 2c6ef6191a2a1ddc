// Package avro reads and writes Avro's container files as Spark does. The package of that name in ir/text has the
// schemas and the values.
package avro

import (
	"context"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/avro"
	"github.com/incql/incql/ir/text/rebase"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// Format is Avro.
var Format format.Format = avroFormat{}

type avroFormat struct{}

func (avroFormat) Holds(t *types.Type) bool {
	return !t.Contains(func(t *types.Type) bool { return t.Kind == types.KindVariant || t.Kind == types.KindTime })
}

func (avroFormat) Lacks(*types.Type) bool { return false }

type readOptions struct {
	*avro.Options
	rebaseMode rebase.Mode
	anyEnding  bool
}

func newReadOptions(source *plan.Source) (_ readOptions, err error) {
	defer diag.Catch(&err)
	o := records.Options(source.Options)
	return readOptions{
		Options:    avro.NewOptions(o, source.Mode.CaseSensitive),
		rebaseMode: o.RebaseMode("datetimeRebaseMode"),
		anyEnding:  o.Flag("ignoreExtension", true),
	}, nil
}

// taken returns those of some files that are read.
func (o readOptions) taken(files []plan.File) []plan.File {
	return slices.DeleteFunc(slices.Clone(files), func(file plan.File) bool {
		return file.Size == 0 || !o.anyEnding && !strings.HasSuffix(file.Path, ".avro")
	})
}

// calendar returns what a header says, or else the options. Spark compares the versions as text.
func (o readOptions) calendar(header map[string]string) avro.Calendar {
	version, isSparks := header[rebase.VersionKey]
	_, isMarked := header[rebase.LegacyKey]
	calendar := avro.Calendar{Mode: o.rebaseMode, Zone: header[rebase.ZoneKey]}
	if isSparks && (version < "3.0.0" || isMarked) {
		calendar.Mode = rebase.Legacy
	} else if isSparks {
		calendar.Mode = rebase.Corrected
	}
	return calendar
}

func (o readOptions) rowType(schema *avro.Schema) *types.Type {
	t := o.TypeOf(schema)
	if t.Kind != types.KindStruct {
		panic(diag.New(diag.InvalidArgument, "the Avro schema is %s, and a table needs a record", schema))
	}
	return t
}

// Infer goes by the first file alone, as Spark does.
func (avroFormat) Infer(
	ctx context.Context, files filesystem.FileSystem, source *plan.Source,
) (t *types.Type, err error) {
	defer diag.Catch(&err)
	o := diag.Must(newReadOptions(source))
	if o.Given != nil {
		return o.rowType(o.Given.Schema), nil
	}
	taken := o.taken(source.Files)
	if len(taken) == 0 {
		return nil, nil
	}
	err = format.Reading(ctx, files, taken[0].Path, func(data filesystem.File) error {
		t = o.rowType(openContainer(data).schema)
		return nil
	})
	return t, err
}

func (avroFormat) Check(source *plan.Source) error {
	_, err := newReadOptions(source)
	return err
}

func (avroFormat) Splits(
	_ context.Context, _ filesystem.FileSystem, read *plan.Read, of []plan.File,
) ([]plan.Split, error) {
	o, err := newReadOptions(read.Source)
	if err != nil {
		return nil, err
	}
	// Spark counts the places among the columns that a query needs, and so gives one the values of another.
	if wanted := format.WantedFields(read); o.ByPosition &&
		!slices.Equal(wanted, format.StoredFields(read.Source)[:len(wanted)]) {
		return nil, diag.Unsupported("positionalFieldMatching in a query that leaves out an earlier column").
			WithHint("cache the frame first, so that all of its columns are read")
	}
	return format.WholeFiles(read, o.taken(of)), nil
}

func (avroFormat) Open(
	ctx context.Context, files filesystem.FileSystem, read *plan.Read, of []plan.File,
) (array.RecordReader, error) {
	o, err := newReadOptions(read.Source)
	if err != nil {
		return nil, err
	}
	row := format.FieldsAt(read.Source.Schema, format.WantedFields(read))
	scan := func(_ context.Context, file *plan.File, data filesystem.File, emit func(arrow.RecordBatch)) error {
		c := openContainer(data)
		decode, rows := o.NewDecoder(c.schema, row, o.calendar(c.header)), vector.NewBuilder(row)
		flush := func() {
			emit(format.WantedBatch(read, file, rows.Parts, rows.Len()))
			rows = vector.NewBuilder(row)
		}
		for count, block := range c.blocks {
			in := avro.NewInput(block)
			for range count {
				if decode(in, rows); format.IsFull(rows) {
					flush()
				}
			}
			if in.Len() > 0 {
				return damaged("a block has more bytes than its %d records", count)
			}
		}
		if rows.Len() > 0 {
			flush()
		}
		return nil
	}
	return format.Stream(ctx, files, read, of, scan), nil
}
