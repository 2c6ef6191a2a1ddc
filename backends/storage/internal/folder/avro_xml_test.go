package folder

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// sampler draws types and values. For XML it leaves out what that cannot tell from null, and arrays within collections.
type sampler struct {
	*rand.Rand
	forXML bool
}

func (s sampler) structType(depth int) *types.Type {
	fields := make([]types.Field, 1+s.IntN(4))
	for i := range fields {
		fields[i] = types.Field{Name: fmt.Sprint("f", i), Type: s.anyType(depth+1, true), Nullable: true}
	}
	return types.Struct(fields...)
}

func (s sampler) anyType(depth int, mayBeArray bool) *types.Type {
	switch kind := s.IntN(2 + 2*depth); {
	case kind == 0:
		return s.structType(depth)
	case kind == 1 && mayBeArray:
		return types.Array(s.anyType(depth+1, !s.forXML), true)
	case kind == 2:
		return types.Map(types.String, s.anyType(depth+1, !s.forXML), true)
	}
	scalars := []*types.Type{
		types.Boolean, types.Int, types.Long, types.Float, types.Double, types.String, types.Binary, types.Date,
		types.Timestamp, types.TimestampNTZ, types.Decimal(3+s.IntN(36), s.IntN(4)),
	}
	return scalars[s.IntN(len(scalars))]
}

func (s sampler) value(t *types.Type) value.Value {
	if !s.forXML && s.IntN(6) == 0 {
		return nil
	}
	count := s.IntN(7)
	if s.forXML {
		count++
	}
	switch t.Kind {
	case types.KindStruct:
		return s.row(t)
	case types.KindArray:
		items := make([]value.Value, count)
		for i := range items {
			items[i] = s.value(t.Element)
		}
		return items
	case types.KindMap:
		var m value.Map
		for _, key := range s.Perm(count) {
			m.Keys, m.Values = append(m.Keys, fmt.Sprint("k", key)), append(m.Values, s.value(t.Element))
		}
		return m
	}
	return s.scalar(t, count)
}

func (s sampler) scalar(t *types.Type, length int) value.Value {
	text, pieces := "", []string{"é", "😀", "<", "&", "]]>", `"`, "\r\n", " "}
	for range length {
		text += "a" + pieces[s.IntN(len(pieces))] + "z"
	}
	switch t.Kind {
	case types.KindBoolean:
		return s.IntN(2) == 0
	case types.KindInt, types.KindDate:
		return s.Int64N(1<<20) - 1<<19
	case types.KindLong:
		return int64(s.Uint64()) >> s.IntN(64)
	case types.KindFloat, types.KindDouble:
		return float64(float32(s.NormFloat64()))
	case types.KindString:
		return text
	case types.KindBinary:
		return []byte(text)
	case types.KindDecimal:
		n := new(big.Int).Lsh(big.NewInt(int64(s.Uint64())), uint(s.IntN(70)))
		return n.Rem(n, value.Pow10(t.Precision))
	}
	return (s.Int64N(1<<41) - 1<<40) * 1000 // whole milliseconds
}

func (s sampler) row(t *types.Type) []value.Value {
	row := make([]value.Value, len(t.Fields))
	for i, f := range t.Fields {
		row[i] = s.value(f.Type)
	}
	return row
}

func encoded(t *testing.T, source plan.Source, rows [][]value.Value) (name string, data []byte) {
	t.Helper()
	var out bytes.Buffer
	encoder := must(newEncoder(&source, source.Schema, utc))
	writer := must(encoder.Start(&out))
	if err := errors.Join(writer.Write(arrowtypes.Batch(source.Schema, rows)), writer.Close()); err != nil {
		t.Fatal(err)
	}
	return "part" + encoder.Extension, out.Bytes()
}

// readFile returns the rows of one file, or the first error on the way to them.
func readFile(t *testing.T, source plan.Source, name string, data []byte) (rows [][]value.Value, _ error) {
	provider := mounted(fstest.MapFS{name: {Data: data}})
	source.Paths = []string{"mem://bucket/" + name}
	described, err := provider.Describe(t.Context(), source, utc)
	if err != nil {
		return nil, err
	}
	read := &plan.Read{Source: described, Columns: new(plan.Columns).NewEach(described.Schema.Fields)}
	for i := range read.Columns {
		read.Fields = append(read.Fields, i)
	}
	reader := must(provider.Open(t.Context(), read, must(provider.Splits(t.Context(), read, nil))))
	defer reader.Release()
	for reader.Next() {
		rows = append(rows, arrowtypes.Rows(reader.RecordBatch(), described.Schema)...)
	}
	return rows, reader.Err()
}

func sameRow(a, b []value.Value) bool { return value.Equal(value.SortMaps(a), value.SortMaps(b)) }

func TestNestedRowsComeBackFromAvroAndXML(t *testing.T) {
	sources := []plan.Source{
		{Format: "avro"},
		{Format: "avro", Options: map[string]string{"compression": "zstandard", "recordNamespace": "a.b"}},
		{Format: "xml", Options: map[string]string{"rowTag": "r", "mode": "FAILFAST"}},
		{Format: "xml", Options: map[string]string{"rowTag": "f0", "indent": "", "compression": "gzip"}},
	}
	for seed := range 200 {
		source := sources[seed%len(sources)]
		s := sampler{rand.New(rand.NewPCG(1, uint64(seed))), source.Format == "xml"}
		source.Schema = s.structType(0)
		rows := make([][]value.Value, 5)
		if seed < len(sources) { // several blocks and batches
			source.Schema, rows = s.structType(20), make([][]value.Value, 20_000)
		}
		for i := range rows {
			rows[i] = s.row(source.Schema)
		}
		name, data := encoded(t, source, rows)
		schema := source.Schema
		if source.Format == "avro" {
			source.Schema = nil
		}
		if read, err := readFile(t, source, name, data); err != nil || !slices.EqualFunc(read, rows, sameRow) {
			t.Fatalf("seed %d, %s as %s: %v", seed, source.Format, schema, err)
		}
	}
}

func TestADamagedAvroOrXMLFileIsReadOrNamed(t *testing.T) {
	for _, source := range []plan.Source{
		{Format: "avro", Options: map[string]string{"compression": "uncompressed"}},
		{Format: "avro", Options: map[string]string{"compression": "snappy"}},
		{Format: "xml", Options: map[string]string{"rowTag": "r"}},
	} {
		failures := 0
		for seed := range 600 {
			s := sampler{rand.New(rand.NewPCG(2, uint64(seed))), source.Format == "xml"}
			source.Schema = s.structType(1)
			name, data := encoded(t, source, [][]value.Value{s.row(source.Schema), s.row(source.Schema)})
			if at := 1 + s.IntN(len(data)-1); seed%4 == 0 {
				data = data[:at]
			} else {
				data[at] = "\x00\x01\x7f\xff<>&/\"a"[s.IntN(10)]
			}
			_, err := readFile(t, source, name, data)
			if err == nil {
				continue
			}
			if failures++; diag.From(err).Code == diag.InternalError || !strings.Contains(err.Error(), name) {
				t.Fatalf("%s, seed %d: %v", source.Format, seed, err)
			}
		}
		if failures < 50 {
			t.Errorf("%s with %v notices only %d damages", source.Format, source.Options, failures)
		}
	}
}

func long(n int64) string { return string(binary.AppendVarint(nil, n)) }

func sized(text string) string { return long(int64(len(text))) + text }

// avroFile has one field of a type, and one block.
func avroFile(fieldType, codec string, count int64, block string) string {
	schema := `{"type":"record","name":"r","fields":[{"name":"a","type":` + fieldType + `}]}`
	marker := strings.Repeat("m", 16)
	header := long(2) + sized("avro.schema") + sized(schema) + sized("avro.codec") + sized(codec) + long(0)
	return "Obj\x01" + header + marker + long(count) + block + marker
}

func TestHostileFilesAreStopped(t *testing.T) {
	doubled := `{"type":"record","name":"t0","fields":[]}`
	for i := range 60 {
		const twice = `{"type":"record","name":"t%d","fields":[{"name":"a","type":%s},{"name":"b","type":"t%d"}]}`
		doubled = fmt.Sprintf(twice, i+1, doubled, i)
	}
	avro, xml := plan.Source{Format: "avro"}, plan.Source{Format: "xml", Options: map[string]string{"rowTag": "r"}}
	skipping := plan.Source{Format: "avro", Schema: types.Struct(types.Field{Name: "other", Type: types.Int})}
	nulls := sized(long(1<<60) + long(0))
	for _, c := range []struct {
		source        plan.Source
		content, want string
	}{
		{avro, avroFile(`"int"`, "null", 1, long(1<<50)), "declares a part of 1125899906842624"},
		{avro, avroFile(`"string"`, "null", 1, sized(long(1<<50))), "declares 1125899906842624 bytes"},
		{avro, avroFile(`"null"`, "null", 1<<60, sized("")), "declares 1152921504606846976 records"},
		{avro, avroFile(`"int"`, "null", 1, sized("\x00\x00")), "more bytes than its 1 records"},
		{avro, avroFile(`"int"`, "snappy", 1, sized("\xff\xff\xff\xff\x0fabcd")), "no snappy data"},
		{avro, avroFile(`"int"`, "xz", 1, sized("x")), `codec "xz"`},
		{avro, avroFile(doubled, "null", 1, sized("")), "more than 100000 parts"},
		{skipping, avroFile(`{"type":"array","items":"null"}`, "null", 1, nulls), "far more values"},
		{skipping, avroFile(`["null","r"]`, "null", 1, sized(strings.Repeat(long(1), 5000))), "1000 levels"},
		{xml, "<r>" + strings.Repeat("<a>", 5000), "1000 levels"},
		{xml, "<r>\xe9</r>", "line 1 is not UTF-8"},
		{xml, "<\x00r\x00/\x00>\x00", "without a byte order mark"},
		{xml, `<?xml version="1.0" encoding="UTF-16"?><r/>`, "is saved in another"},
		{xml, `<?xml version="1.0" encoding="Shift_JIS"?><r/>`, "save the file as UTF-8"},
	} {
		_, err := readFile(t, c.source, "hostile", []byte(c.content))
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "bucket/hostile") {
			t.Errorf("want %q and the file's name, got %v", c.want, err)
		}
	}
}
