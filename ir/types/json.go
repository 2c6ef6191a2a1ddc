package types

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/incql/incql/ir/diag"
)

// jsonType is a nested type in Spark's JSON form. Any other type is a string.
type jsonType struct {
	Type              string          `json:"type"`
	Fields            *[]jsonField    `json:"fields,omitempty"`
	ElementType       json.RawMessage `json:"elementType,omitempty"`
	ContainsNull      *bool           `json:"containsNull,omitempty"`
	KeyType           json.RawMessage `json:"keyType,omitempty"`
	ValueType         json.RawMessage `json:"valueType,omitempty"`
	ValueContainsNull *bool           `json:"valueContainsNull,omitempty"`
}

type jsonField struct {
	Name     string          `json:"name"`
	Type     json.RawMessage `json:"type"`
	Nullable *bool           `json:"nullable"`
	Metadata json.RawMessage `json:"metadata"`
}

// jsonNames are the names that differ from those of String.
var jsonNames = map[Kind]string{KindByte: "byte", KindShort: "short", KindInt: "integer", KindLong: "long"}

// JSON returns the type in Spark's JSON form, as DataType.json does.
func (t *Type) JSON() string {
	var form any = cmp.Or(jsonNames[t.Kind], t.String())
	switch t.Kind {
	case KindArray:
		form = jsonType{Type: "array", ElementType: []byte(t.Element.JSON()), ContainsNull: &t.ContainsNull}
	case KindMap:
		form = jsonType{
			Type: "map", KeyType: []byte(t.Key.JSON()), ValueType: []byte(t.Element.JSON()), ValueContainsNull: &t.ContainsNull,
		}
	case KindStruct:
		fields := make([]jsonField, len(t.Fields))
		for i, f := range t.Fields {
			f := collationsToMetadata(f)
			fields[i] = jsonField{f.Name, []byte(f.Type.JSON()), &f.Nullable, []byte(cmp.Or(f.Metadata, "{}"))}
		}
		form = jsonType{Type: "struct", Fields: &fields}
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(form); err != nil {
		panic(diag.New(diag.InvalidJSONDataType, "the metadata of a field is no JSON: %v", err))
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// FromJSON reads a type in Spark's JSON form.
func FromJSON(text string) (t *Type, err error) {
	defer diag.Catch(&err)
	return new(jsonReader).read([]byte(text)), nil
}

// jsonReader counts what it has read, since each level reads and copies all that is within it.
type jsonReader struct{ bytes int }

func (r *jsonReader) read(text []byte) *Type {
	const most = 64 << 20
	if r.bytes += len(text); r.bytes > most {
		panic(diag.New(diag.IncqlLimit,
			"a data type in JSON is too long for how deeply it nests: its levels hold more than %d MiB", most>>20))
	}
	var name string
	if json.Unmarshal(text, &name) == nil {
		return leafFromJSON(name)
	}
	var form jsonType
	if json.Unmarshal(text, &form) == nil {
		switch {
		case form.Type == "array":
			return Array(r.read(form.ElementType), unlessFalse(form.ContainsNull))
		case form.Type == "map":
			return Map(r.read(form.KeyType), r.read(form.ValueType), unlessFalse(form.ValueContainsNull))
		case form.Type == "struct" && form.Fields != nil:
			fields := make([]Field, len(*form.Fields))
			for i, f := range *form.Fields {
				field := Field{f.Name, r.read(f.Type), unlessFalse(f.Nullable), metadataFromJSON(f.Metadata)}
				fields[i] = collationsFromMetadata(field)
			}
			return Struct(fields...)
		case form.Type == "udt":
			panic(diag.Unsupported("a user-defined type"))
		}
	}
	panic(diag.New(diag.InvalidJSONDataType, "%.100q is no data type in JSON", text))
}

func unlessFalse(flag *bool) bool { return flag == nil || *flag }

func metadataFromJSON(text []byte) string {
	var entries map[string]json.RawMessage
	var compact bytes.Buffer
	if json.Unmarshal(text, &entries) != nil || len(entries) == 0 || json.Compact(&compact, text) != nil {
		return ""
	}
	return compact.String()
}

func leafFromJSON(name string) *Type {
	var a, b int
	scans := func(format string, into ...any) bool {
		_, err := fmt.Sscanf(strings.ReplaceAll(name, " ", ""), format, into...)
		return err == nil
	}
	switch {
	case name == "decimal":
		return Decimal(10, 0)
	case scans("decimal(%d,%d)", &a, &b) && 0 <= b && b <= a && a <= MaxPrecision:
		return Decimal(a, b)
	case scans("time(%d)", &a) && 0 <= a && a <= 6:
		return Time(a)
	case scans("char(%d)", &a) && a > 0, scans("varchar(%d)", &a) && a > 0:
		return Char(a, name[0] == 'c')
	case strings.HasPrefix(name, "string collate "):
		return Collated(diag.Must(ParseCollation(strings.TrimPrefix(name, "string collate "))))
	case strings.HasPrefix(name, "geo"):
		panic(diag.Unsupported("the type %s", name))
	}
	leaves := []*Type{
		Void, Boolean, Byte, Short, Int, Long, Float, Double, String, Binary, Date, Timestamp, TimestampNTZ,
		CalendarInterval, Variant,
	}
	for from := Year; from <= Second; from++ {
		for to := from; to <= Second && (from > Month || to <= Month); to++ {
			leaves = append(leaves, Interval(from, to))
		}
	}
	for _, t := range leaves {
		if name == cmp.Or(jsonNames[t.Kind], t.String()) {
			return t
		}
	}
	panic(diag.New(diag.InvalidJSONDataType, "%.100q is no data type in JSON", name))
}
