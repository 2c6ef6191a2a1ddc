package avro

import (
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	library "github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/avro"
	"github.com/incql/incql/ir/text/rebase"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
)

func (avroFormat) TellsNulls() {}

func (avroFormat) Encoder(o records.Options, schema *types.Type, mode *plan.Mode) (_ format.Encoder, err error) {
	defer diag.Catch(&err)
	checkNames(schema)
	options := avro.NewOptions(o, mode.CaseSensitive)
	document := options.Given
	if document == nil {
		row := types.Field{Name: o.Text("recordName", avro.DefaultName), Type: schema}
		document = avro.SchemaOf(row, o.Text("recordNamespace", ""))
	}
	calendar := avro.Calendar{Mode: o.RebaseMode("spark.sql.avro.datetimeRebaseModeInWrite"), Zone: mode.TimeZone}
	header := map[string][]byte{rebase.VersionKey: []byte(rebase.Version)}
	if calendar.Mode == rebase.Legacy {
		header[rebase.LegacyKey], header[rebase.ZoneKey] = nil, []byte(calendar.Zone)
	}
	var encode avro.Encoder
	diag.Check(format.Writing(func() error {
		encode = options.NewEncoder(schema, document.Schema, calendar)
		return nil
	}))
	codec, extension := codecOf(o)
	start := func(out io.Writer) (format.Writer, error) {
		file, err := ocf.NewWriter(out, document.Compiled,
			ocf.WithSchema(document.Text), ocf.WithMetadata(header), ocf.WithCodec(newCodec(codec)))
		return &writer{file: file, schema: schema, encode: encode}, err
	}
	return format.Encoder{Extension: extension, Start: start}, nil
}

func checkNames(schema *types.Type) {
	for _, f := range schema.Fields {
		if f.Name == "" || library.JavaNaming(f.Name) != nil {
			panic(diag.New(diag.InvalidColumnNameAsPath, "Avro cannot hold a field named %s", types.QuoteName(f.Name)).
				WithHint("rename it to letters, digits and underscores, with no digit first"))
		}
		checkNames(f.Type)
	}
}

func codecOf(o records.Options) (name, extension string) {
	const hint = "use snappy, deflate, zstandard or uncompressed"
	switch name = strings.ToLower(o.Text("compression", "snappy")); name {
	case "uncompressed":
		return name, ".avro"
	case "snappy", "deflate", "zstandard":
		return name, "." + name + ".avro"
	case "bzip2", "xz":
		panic(diag.Unsupported("writing Avro with the codec %s", name).WithHint(hint))
	}
	panic(diag.New(diag.CodecShortNameNotFound, "Avro has no codec %q", name).WithHint(hint))
}

type writer struct {
	file   *ocf.Writer
	schema *types.Type
	encode avro.Encoder
	record []byte
}

func (w *writer) Write(batch arrow.RecordBatch) error {
	return format.Writing(func() error {
		rows := arrowtypes.Row(batch, w.schema)
		for i := range int(batch.NumRows()) {
			w.record = w.encode(w.record[:0], &rows, i)
			if _, err := w.file.Write(w.record); err != nil {
				return format.Failure(diag.TaskWriteFailed, err)
			}
		}
		return nil
	})
}

func (w *writer) Close() error { return w.file.Close() }
