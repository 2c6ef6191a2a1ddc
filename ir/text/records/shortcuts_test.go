package records

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

func textFrom(r *rand.Rand, most int, parts ...string) string {
	var text strings.Builder
	for range r.IntN(most + 1) {
		text.WriteString(pick(r, parts...))
	}
	return text.String()
}

func someScalarType(r *rand.Rand) *types.Type {
	return pick(r, types.Byte, types.Int, types.Long, types.Float, types.Double, types.Decimal(5, 2), types.Boolean,
		types.String, types.Date, types.Timestamp)
}

func someNumber(r *rand.Rand) string {
	return pick(r, "0", "-0", "1", "200", "-7", "1.255", "1e2", "0.0", "3000000000", "12345678901234567890", "-1.5")
}

func TestAGridHasTheFieldsOfEachRecord(t *testing.T) {
	r, grids := rand.New(rand.NewPCG(1, 2)), 0
	var g Grid
	for range 10_000 {
		s := newSplitter(Options{"sep": pick(r, ",", "\t", `\u0000`), "nullValue": pick(r, "", "NA"), "comment": "#"})
		width, lines := 1+r.IntN(4), make([]string, 1+r.IntN(6))
		for i := range lines {
			fields := make([]string, width)
			for j := range fields {
				fields[j] = textFrom(r, 12, "a", "bc", " ", "\\", "é", "-", "\x01", "\x0b")
			}
			if lines[i] = strings.Join(fields, s.delimiter); r.IntN(10) == 0 {
				lines[i] = pick(r, "#", s.delimiter, `"`, "\r", "\n") + lines[i]
			}
		}
		text := strings.Join(lines, "\n") + pick(r, "", "\n")
		if !s.Cut(&g, text, width) {
			continue
		}
		grids++
		lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		for i, line := range lines {
			got := make([]string, width)
			for j := range got {
				got[j] = g.Field(i, j)
			}
			if want, _ := s.Record(nil, line, false); !slices.Equal(got, want) || s.Skips(line) || g.Rows() != len(lines) {
				t.Fatalf("%q: got %q, want %q", line, got, want)
			}
		}
	}
	if grids < 3000 {
		t.Errorf("only %d texts were grids", grids)
	}
}

func TestFieldsAreAppendedAsTheyAreParsed(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		c, of := NewCSV(Options{pick(r, "nullValue", "nanValue", "x"): "1"}, "Asia/Tokyo"), someScalarType(r)
		field := pick(r, someNumber(r), textFrom(r, 4, "1", "0", ".", "-", " ", "e", ","), "true", "2026-01-31", "NaN")
		out := vector.NewBuilder(of)
		ok := c.Appender(of)(field, out)
		column := out.Column()
		want, isValue := c.Parser(of)(field)
		if a, b := value.Describe(column.Value(0), of), value.Describe(want, of); a != b || ok != isValue {
			t.Fatalf("%q as %s: got %s, want %s", field, of, a, b)
		}
		if inference := c.Inference(); isPlainValueOf(of, field) && of != types.Byte {
			if widened := inference.Merge(of, inference.typeOf(field, of.Kind)); widened != of {
				t.Fatalf("%q widens %s to %s", field, of, widened)
			}
		}
	}
}

func TestRecordsAreWrittenFieldByField(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	row := types.Struct(types.Field{Type: types.String}, types.Field{Type: types.Double}, types.Field{Type: types.String})
	for range 20_000 {
		trims := pick(r, "true", "false")
		w := NewCSVWriter(Options{
			"sep": pick(r, ",", ",", " ", ".", "a ", "||"), "quote": pick(r, `"`, `"`, " "), "comment": pick(r, "#", "1"),
			"ignoreLeadingWhiteSpace": trims, "ignoreTrailingWhiteSpace": trims,
		}, row, "UTC")
		text := func() string {
			return textFrom(r, 12, "a", "bcd", "é", " ", pick(r, "x", ",", `"`, "\n", "#", "|", "\t"))
		}
		values := []value.Value{text(), float64(r.IntN(300)) / 8, text()}
		var want []byte
		for j, v := range values {
			want = w.field(w.delimited(want, j), j, value.Text(v, row.Fields[j].Type, nil), false)
		}
		column := vector.Constant(values, row)
		if got := w.Row(nil, &column, 0); string(got) != string(want) || !bytes.Equal(w.Rows(&column)(nil, 0), want) {
			t.Fatalf("%q: got %q, want %q", values, got, want)
		}
	}
}

func someType(r *rand.Rand, depth int) *types.Type {
	switch kind := r.IntN(6); {
	case depth == 0 || kind > 2:
		return someScalarType(r)
	case kind == 0:
		return types.Array(someType(r, depth-1), true)
	case kind == 1:
		return types.Map(types.String, someType(r, depth-1), true)
	}
	return someStruct(r, depth)
}

func someStruct(r *rand.Rand, depth int) *types.Type {
	fields := make([]types.Field, r.IntN(4))
	for i := range fields {
		fields[i] = types.Field{Name: pick(r, "a", "b", "c", `"`), Type: someType(r, depth-1)}
	}
	return types.Struct(fields...)
}

// someJSON mostly fits a type.
func someJSON(r *rand.Rand, t *types.Type) string {
	var items []string
	switch {
	case r.IntN(15) == 0:
		return pick(r, "null", "null", `""`, "[1, {}]", `{"a": 1.0}`, "'x'", "01", "NaN", "\"\xff\"", "true")
	case t.Kind == types.KindArray:
		for range r.IntN(3) {
			items = append(items, someJSON(r, t.Element))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case t.Kind == types.KindMap:
		t = types.Struct(types.Field{Name: "k", Type: t.Element}, types.Field{Name: "a", Type: t.Element})
	case t.Kind == types.KindBoolean:
		return pick(r, "true", "false")
	case t.IsNumeric():
		return someNumber(r)
	case t.Kind != types.KindStruct:
		return pick(r, `"2026-01-31"`, `"2026-01-31T10:00:00Z"`, `"a\tb"`, `"12"`, "5")
	}
	for _, f := range t.Fields {
		items = append(items, value.QuoteJSON(f.Name)+pick(r, ":", ":", " : ")+someJSON(r, f.Type))
	}
	items = append(items, `"other":[{"x":null}]`)
	r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return "{" + strings.Join(items[r.IntN(2):], ",") + "}"
}

func TestScannedJSONIsWhatTheTreeGives(t *testing.T) {
	r, scanned := rand.New(rand.NewPCG(7, 8)), 0
	for range 3000 {
		j, of := NewJSON(Options{}, "Asia/Tokyo"), someStruct(r, 3)
		j.Verbatim = r.IntN(2) == 0
		try, read, out := j.Shortcut(of), j.Reader(of), vector.NewBuilder(of)
		for range 8 {
			text, rows := someJSON(r, of)+pick(r, "", "", " ", " x"), out.Len()
			if !try(text, out) {
				continue
			}
			scanned++
			column := out.Column()
			want, clean := read(text)
			if a, b := value.Describe(column.Value(rows), of), value.Describe(want, of); a != b || !clean {
				t.Fatalf("%s as %s: got %s, want %s", text, of, a, b)
			}
		}
	}
	if scanned < 5000 {
		t.Errorf("only %d texts were scanned", scanned)
	}
}

func TestSkippedRecordsWouldNotChangeTheSchema(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for range 3000 {
		option := pick(r, "x", "x", "primitivesAsString", "prefersDecimal", "inferTimestamp")
		inference, of := NewJSON(Options{option: "true"}, "UTC").Inference(), someStruct(r, 3)
		add := func(to func(*Shape, string) bool, s *Shape, text string) (ok bool, err error) {
			defer diag.Catch(&err)
			return to(s, text), nil
		}
		var fast, plain Shape
		for range 10 {
			text := someJSON(r, of)
			got, failure := add(inference.AddRecord, &fast, text)
			want, err := add(inference.addParsed, &plain, text)
			if a, b := inference.Schema(&fast), inference.Schema(&plain); got != want || !a.Equal(b) ||
				(failure == nil) != (err == nil) {
				t.Fatalf("after %s: got %s, want %s", text, a, b)
			}
		}
	}
}
