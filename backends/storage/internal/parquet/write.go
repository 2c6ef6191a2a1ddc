package parquet

import (
	"io"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/rebase"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// A row group ends at either size, which bounds what a writer holds in memory.
const (
	rowGroupRows  = 128 << 10
	rowGroupBytes = 64 << 20
)

type codec struct {
	compression compress.Compression
	extension   string
}

var codecs = map[string]codec{
	"none":         {compress.Codecs.Uncompressed, ""},
	"uncompressed": {compress.Codecs.Uncompressed, ""},
	"snappy":       {compress.Codecs.Snappy, ".snappy"},
	"gzip":         {compress.Codecs.Gzip, ".gz"},
	"zstd":         {compress.Codecs.Zstd, ".zstd"},
	"brotli":       {compress.Codecs.Brotli, ".br"},
	"lz4":          {compress.Codecs.Lz4Raw, ".lz4raw"},
	"lz4_raw":      {compress.Codecs.Lz4Raw, ".lz4raw"},
}

// encoder starts the files of one write.
type encoder struct {
	schema *types.Type
	codec  codec
	times  times
}

func (parquetFormat) Encoder(o records.Options, schema *types.Type, mode *plan.Mode) (_ format.Encoder, err error) {
	defer diag.Catch(&err)
	e := &encoder{schema: schema.Plain().AsNullable(), times: newTimes(o, mode)}
	if e.codec, err = codecOption(o); err != nil {
		return format.Encoder{}, err
	}
	return format.Encoder{Extension: e.codec.extension + ".parquet", Start: e.start}, nil
}

func codecOption(o records.Options) (codec, error) {
	name, isGiven := o.Lookup("compression", "parquet.compression")
	if !isGiven {
		name = "snappy"
	}
	if chosen, ok := codecs[strings.ToLower(name)]; ok {
		return chosen, nil
	}
	if strings.EqualFold(name, "lzo") {
		return codec{}, diag.Unsupported("the codec lzo")
	}
	return codec{}, diag.New(diag.CodecNotAvailableWithAvailableCodecsSuggestion, "there is no codec %q", name).
		WithHint("use snappy, zstd, gzip, brotli, lz4 or none")
}

// writer writes a file that Spark reads back with the same schema.
type writer struct {
	*encoder
	out                io.Writer
	file               *pqarrow.FileWriter // nil until the first rows have shown how to encode them
	stored             *types.Type
	layout, fileLayout *arrow.Schema
}

// start begins a file.
func (e *encoder) start(out io.Writer) (format.Writer, error) {
	stored := storedType(e.schema)
	layout := arrow.NewSchema(withFieldIDs(arrowtypes.Schema(stored, arrowtypes.UTC).Fields(), stored.Fields), nil)
	return &background{file: &writer{e, out, nil, stored, layout, e.times.fileLayout(layout)}}, nil
}

// open takes the file's first rows, which may be nil.
func (w *writer) open(first arrow.RecordBatch) error {
	properties, err := w.properties(w.layout, first)
	if err != nil {
		return err
	}
	unclosable := struct{ io.Writer }{w.out}
	conversions := pqarrow.NewArrowWriterProperties(pqarrow.WithDeprecatedInt96Timestamps(true))
	if w.file, err = pqarrow.NewFileWriter(w.fileLayout, unclosable, properties, conversions); err != nil {
		return err
	}
	// The version tells Spark that the calendar is the Gregorian one, unless a mark says otherwise.
	for _, pair := range append(w.times.marks(), [2]string{rebase.VersionKey, rebase.Version}) {
		if err := w.file.AppendKeyValueMetadata(pair[0], pair[1]); err != nil {
			return err
		}
	}
	return w.file.AppendKeyValueMetadata(sparkSchemaKey, w.schema.JSON())
}

// sampleRows is how many values show whether a dictionary pays.
const sampleRows = 2048

// rarelyRepeats reports whether a column's first values are nearly all different. A dictionary of such a column saves
// little, and takes most of the time of writing it.
func rarelyRepeats(column arrow.Array, t *types.Type) bool {
	if column.Len() < sampleRows/2 || t.IsNested() {
		return false
	}
	seen, count := map[any]bool{}, min(column.Len(), sampleRows)
	for row := range count {
		seen[value.Key(arrowtypes.Value(column, row, t))] = true
	}
	return len(seen) > count*9/10
}

func (e *encoder) properties(layout *arrow.Schema, first arrow.RecordBatch) (*pq.WriterProperties, error) {
	properties := []pq.WriterProperty{
		pq.WithCompression(e.codec.compression), pq.WithMaxRowGroupLength(rowGroupRows),
		pq.WithStoreDecimalAsInteger(true), pq.WithRootName("spark_schema"),
	}
	leaves, err := pqarrow.ToParquet(layout, pq.NewWriterProperties(properties...), pqarrow.DefaultWriterProps())
	if err != nil {
		return nil, err
	}
	for i, field := range e.schema.Fields {
		if first != nil && rarelyRepeats(first.Column(i), storedType(field.Type)) {
			properties = append(properties, pq.WithDictionaryFor(field.Name, false))
		}
	}
	// The library leaves NaN out of a minimum and a maximum, and readers that go by them would lose its rows.
	for _, leaf := range leaves.Columns() {
		if leaf.PhysicalType() == pq.Types.Float || leaf.PhysicalType() == pq.Types.Double {
			properties = append(properties, pq.WithStatsFor(leaf.Path(), false))
		}
	}
	return pq.NewWriterProperties(properties...), nil
}

// write adds rows whose columns match the schema by position.
func (w *writer) write(batch arrow.RecordBatch) error {
	for i, field := range w.schema.Fields {
		if err := w.times.check(batch.Column(i), field); err != nil {
			return err
		}
	}
	batch = arrowtypes.ConformTo(batch, w.stored, w.layout)
	defer batch.Release()
	if w.file == nil {
		if err := w.open(batch); err != nil {
			return err
		}
	}
	batch = w.times.stored(batch, w.fileLayout)
	defer batch.Release()
	if w.file.RowGroupTotalBytesWritten() > rowGroupBytes {
		w.file.NewBufferedRowGroup()
	}
	return w.file.WriteBuffered(batch)
}

// close writes the footer.
func (w *writer) close() error {
	if w.file == nil {
		if err := w.open(nil); err != nil {
			return err
		}
	}
	return w.file.Close()
}

// storedType returns the type that a file stores: an interval is a count of months or of microseconds.
func storedType(t *types.Type) *types.Type {
	switch t.Kind {
	case types.KindYearMonth:
		return types.Int
	case types.KindDayTime:
		return types.Long
	case types.KindArray:
		return types.Array(storedType(t.Element), true)
	case types.KindMap:
		return types.Map(storedType(t.Key), storedType(t.Element), true)
	case types.KindStruct:
		fields := slices.Clone(t.Fields)
		for i, f := range fields {
			fields[i].Type = storedType(f.Type)
		}
		return types.Struct(fields...)
	}
	return t
}
