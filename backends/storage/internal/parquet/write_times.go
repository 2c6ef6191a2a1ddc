package parquet

import (
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/rebase"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// The types that a timestamp may be stored as.
const (
	asInt96  = "INT96"
	asMicros = "TIMESTAMP_MICROS"
	asMillis = "TIMESTAMP_MILLIS"
)

// times says how one write stores dates and timestamps.
type times struct {
	// The modes say what becomes of dates and of timestamps on which the two calendars differ.
	dateMode, instantMode rebase.Mode
	instantType, zone     string
}

func newTimes(o records.Options, mode *plan.Mode) times {
	t := times{
		dateMode:    o.RebaseMode("spark.sql.parquet.datetimeRebaseModeInWrite"),
		instantMode: o.RebaseMode("spark.sql.parquet.int96RebaseModeInWrite"), // by default, Spark writes INT96
		instantType: o.Text("spark.sql.parquet.outputTimestampType", ""),
		zone:        mode.TimeZone,
	}
	switch {
	case t.instantType == asMicros || t.instantType == asMillis:
		t.instantMode = t.dateMode
	case (t.dateMode == rebase.Legacy) != (t.instantMode == rebase.Legacy):
		t.instantType = asInt96 // only it can have another calendar than dates
	case t.instantType == "":
		t.instantType = asMicros
	}
	return t
}

// marks returns the keys and values by which a footer tells a reader of the legacy calendar.
func (t times) marks() (pairs [][2]string) {
	if t.dateMode == rebase.Legacy {
		pairs = append(pairs, [2]string{rebase.LegacyKey, ""})
	}
	if t.instantMode == rebase.Legacy && t.instantType == asInt96 {
		pairs = append(pairs, [2]string{sparkLegacyInt96Key, ""})
	}
	if pairs != nil {
		pairs = append(pairs, [2]string{rebase.ZoneKey, t.zone})
	}
	return pairs
}

// check fails for a value that its mode does not let us write.
func (t times) check(column arrow.Array, field types.Field) error {
	// Outside UTC, Spark rebases in the zone of its own machine, and reads back in that of the session.
	isModelled := t.instantMode != rebase.Legacy || t.zone == "UTC" || t.zone == "Etc/UTC"
	takesAll := isModelled && t.dateMode != rebase.Exception && t.instantMode != rebase.Exception
	if takesAll || !field.Type.Contains((*types.Type).IsDateTime) {
		return nil
	}
	var failure error
	visit := func(count int64, kind types.Kind) {
		isOldInstant := kind == types.KindTimestamp && count < rebase.FirstModernInstant
		isOldDate := kind == types.KindDate && count < rebase.FirstModernDate
		switch {
		case isOldDate && t.dateMode == rebase.Exception, isOldInstant && t.instantMode == rebase.Exception:
			failure = diag.New(diag.TaskWriteFailed,
				"%s holds a date before 1582-10-15 or a timestamp before 1900, which old readers would shift",
				types.QuoteName(field.Name)).WithHint("set the rebase modes for writing to CORRECTED")
		case isOldInstant && !isModelled:
			failure = diag.Unsupported("writing a timestamp before 1900, as %s holds, in the legacy calendar of %s",
				types.QuoteName(field.Name), t.zone).WithHint("set the rebase modes for writing to CORRECTED")
		}
	}
	for i := 0; i < column.Len() && failure == nil; i++ {
		eachCount(arrowtypes.Value(column, i, field.Type), field.Type, visit)
	}
	return failure
}

// eachCount visits the whole numbers within a value.
func eachCount(v value.Value, t *types.Type, visit func(int64, types.Kind)) {
	switch v := v.(type) {
	case int64:
		visit(v, t.Kind)
	case value.Map:
		for i, key := range v.Keys {
			eachCount(key, t.Key, visit)
			eachCount(v.Values[i], t.Element, visit)
		}
	case []value.Value:
		for i, part := range v {
			if t.Kind == types.KindStruct {
				eachCount(part, t.Fields[i].Type, visit)
			} else {
				eachCount(part, t.Element, visit)
			}
		}
	}
}

// withUnit returns fields whose instants have another unit. A timestamp without a zone keeps its own.
func withUnit(fields []arrow.Field, unit arrow.TimeUnit) []arrow.Field {
	fields = slices.Clone(fields)
	for i, field := range fields {
		fields[i].Type = typeWithUnit(field.Type, unit)
	}
	return fields
}

func typeWithUnit(t arrow.DataType, unit arrow.TimeUnit) arrow.DataType {
	switch t := t.(type) {
	case *arrow.TimestampType:
		if t.TimeZone != "" {
			return &arrow.TimestampType{Unit: unit, TimeZone: t.TimeZone}
		}
	case *arrow.MapType:
		entry := withUnit([]arrow.Field{t.KeyField(), t.ItemField()}, unit)
		return arrow.MapOfFields(entry[0], entry[1])
	case *arrow.ListType:
		return arrow.ListOfField(withUnit(t.Fields(), unit)[0])
	case *arrow.StructType:
		return arrow.StructOf(withUnit(t.Fields(), unit)...)
	}
	return t
}

// fileLayout returns the schema from which the library derives that of the file. It takes nanoseconds for INT96.
func (t times) fileLayout(layout *arrow.Schema) *arrow.Schema {
	switch t.instantType {
	case asInt96:
		return arrow.NewSchema(withUnit(layout.Fields(), arrow.Nanosecond), nil)
	case asMillis:
		return arrow.NewSchema(withUnit(layout.Fields(), arrow.Millisecond), nil)
	}
	return layout
}

// storedBatch has the schema of a file. Its instants for INT96 stay microseconds, which reach beyond the year 2262.
type storedBatch struct {
	arrow.RecordBatch
	schema *arrow.Schema
}

func (b storedBatch) Schema() *arrow.Schema { return b.schema }

// stored returns a batch with the counts that the file holds. The caller releases it.
func (t times) stored(batch arrow.RecordBatch, file *arrow.Schema) arrow.RecordBatch {
	layout := batch.Schema()
	if t.instantType == asMillis {
		layout = file
	}
	columns := make([]arrow.Array, batch.NumCols())
	for i := range columns {
		data := t.storedData(batch.Column(i).Data(), layout.Field(i).Type)
		columns[i] = array.MakeFromData(data)
		data.Release()
		defer columns[i].Release()
	}
	return storedBatch{array.NewRecordBatch(layout, columns, batch.NumRows()), file}
}

func (t times) storedData(data arrow.ArrayData, to arrow.DataType) arrow.ArrayData {
	var children []arrow.ArrayData
	buffers := slices.Clone(data.Buffers())
	switch to := to.(type) {
	case arrow.NestedType:
		for i, field := range to.Fields() {
			child := t.storedData(data.Children()[i], field.Type)
			defer child.Release()
			children = append(children, child)
		}
	case *arrow.Date32Type:
		if t.dateMode == rebase.Legacy {
			buffers[1] = mapped[int32](buffers[1], rebase.LegacyDate)
		}
	case *arrow.TimestampType:
		if to.TimeZone != "" && (t.instantMode == rebase.Legacy || t.instantType == asMillis) {
			buffers[1] = mapped[int64](buffers[1], t.storedInstant)
		}
	}
	return array.NewData(to, data.Len(), buffers, children, data.NullN(), data.Offset())
}

func mapped[T int32 | int64](counts *memory.Buffer, change func(int64) int64) *memory.Buffer {
	if counts == nil {
		return nil
	}
	changed := slices.Clone(arrow.GetData[T](counts.Bytes()))
	for i, count := range changed {
		changed[i] = T(change(int64(count)))
	}
	return memory.NewBufferBytes(arrow.GetBytes(changed))
}

func (t times) storedInstant(micros int64) int64 {
	if t.instantMode == rebase.Legacy {
		micros = rebase.LegacyInstant(micros)
	}
	if t.instantType == asMillis {
		return value.FloorDiv(micros, int64(time.Millisecond/time.Microsecond))
	}
	return micros
}
