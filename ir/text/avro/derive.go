package avro

import (
	"fmt"
	"strings"

	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// DefaultName is that of the outermost record.
const DefaultName = "topLevelRecord"

var writtenSchemas = map[types.Kind]string{
	types.KindVoid: `"null"`, types.KindBoolean: `"boolean"`, types.KindByte: `"int"`, types.KindShort: `"int"`,
	types.KindInt: `"int"`, types.KindLong: `"long"`, types.KindFloat: `"float"`, types.KindDouble: `"double"`,
	types.KindString: `"string"`, types.KindBinary: `"bytes"`,

	types.KindDate:         `{"type":"int","logicalType":"date"}`,
	types.KindTimestamp:    `{"type":"long","logicalType":"timestamp-micros"}`,
	types.KindTimestampNTZ: `{"type":"long","logicalType":"local-timestamp-micros"}`,
}

// SchemaOf returns the schema that Spark writes a field with. A record in it takes the field's name.
func SchemaOf(f types.Field, namespace string) *Document { return Parse(nullableText(f, namespace)) }

func nullableText(f types.Field, namespace string) string {
	text := schemaText(f.Type, f.Name, namespace)
	if f.Nullable && f.Type.Kind != types.KindVoid {
		return "[" + text + `,"null"]`
	}
	return text
}

func schemaText(t *types.Type, name, namespace string) string {
	inner := strings.TrimPrefix(namespace+"."+name, ".")
	element := types.Field{Name: name, Type: t.Element, Nullable: t.ContainsNull}
	switch {
	case writtenSchemas[t.Kind] != "":
		return writtenSchemas[t.Kind]
	case t.Kind == types.KindDecimal:
		size := value.Pow10(t.Precision).BitLen()/8 + 1
		return fmt.Sprintf(`{"type":"fixed",%s,"size":%d,"logicalType":"decimal","precision":%d,"scale":%d}`,
			naming("fixed", inner), size, t.Precision, t.Scale)
	case t.Kind == types.KindYearMonth:
		return fmt.Sprintf(`{"type":"int",%q:%q}`, sparkTypeProperty, t)
	case t.Kind == types.KindDayTime:
		return fmt.Sprintf(`{"type":"long",%q:%q}`, sparkTypeProperty, t)
	case t.Kind == types.KindArray:
		return `{"type":"array","items":` + nullableText(element, namespace) + "}"
	case t.Kind == types.KindMap && t.Key.Kind == types.KindString:
		return `{"type":"map","values":` + nullableText(element, namespace) + "}"
	case t.Kind != types.KindStruct:
		panic(invalid("Avro cannot hold the type %s", t.SQL()))
	}
	fields := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		fields[i] = fmt.Sprintf(`{"name":%s,"type":%s}`, value.QuoteJSON(f.Name), nullableText(f, inner))
	}
	return fmt.Sprintf(`{"type":"record",%s,"fields":[%s]}`, naming(name, namespace), strings.Join(fields, ","))
}

func naming(name, namespace string) string {
	namespace, name = splitName(qualified(name, namespace))
	if namespace == "" {
		return `"name":` + value.QuoteJSON(name)
	}
	return `"name":` + value.QuoteJSON(name) + `,"namespace":` + value.QuoteJSON(namespace)
}
