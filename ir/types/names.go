package types

import (
	"fmt"
	"strings"
)

var kindNames = [...]string{
	KindVoid: "void", KindBoolean: "boolean", KindByte: "tinyint", KindShort: "smallint", KindInt: "int",
	KindLong:    "bigint",
	KindDecimal: "decimal", KindFloat: "float", KindDouble: "double", KindString: "string", KindBinary: "binary",
	KindDate: "date", KindTimestampNTZ: "timestamp_ntz", KindTimestamp: "timestamp", KindTime: "time",
	KindYearMonth: "interval", KindDayTime: "interval", KindCalendarInterval: "interval", KindVariant: "variant",
	KindUnknown: "unknown", KindArray: "array", KindMap: "map", KindStruct: "struct",
}

func (k Kind) String() string { return kindNames[k] }

func (u Unit) String() string {
	return [...]string{"year", "month", "day", "hour", "minute", "second"}[u]
}

// String returns the type as Spark's simpleString does, such as "array<decimal(10,2)>".
func (t *Type) String() string {
	switch {
	case t.Kind == KindDecimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case t.Kind == KindTime:
		return fmt.Sprintf("time(%d)", t.Precision)
	case t.Collation != "":
		return "string collate " + t.Collation
	case t.Padded:
		return fmt.Sprintf("char(%d)", t.Length)
	case t.Length > 0:
		return fmt.Sprintf("varchar(%d)", t.Length)
	case t.IsInterval() && t.From == t.To:
		return fmt.Sprintf("interval %s", t.From)
	case t.IsInterval():
		return fmt.Sprintf("interval %s to %s", t.From, t.To)
	case t.Kind == KindArray:
		return fmt.Sprintf("array<%s>", t.Element)
	case t.Kind == KindMap:
		return fmt.Sprintf("map<%s,%s>", t.Key, t.Element)
	case t.Kind == KindStruct:
		return "struct<" + t.joinFields(",", func(f Field) string { return f.Name + ":" + f.Type.String() }) + ">"
	}
	return t.Kind.String()
}

// SQL returns the type as Spark writes it in SQL, such as "STRUCT<a: INT NOT NULL>".
func (t *Type) SQL() string {
	switch t.Kind {
	case KindArray:
		return "ARRAY<" + t.Element.SQL() + ">"
	case KindMap:
		return "MAP<" + t.Key.SQL() + ", " + t.Element.SQL() + ">"
	case KindStruct:
		return "STRUCT<" + t.joinFields(", ", func(f Field) string {
			if f.Nullable {
				return QuoteName(f.Name) + ": " + f.Type.SQL()
			}
			return QuoteName(f.Name) + ": " + f.Type.SQL() + " NOT NULL"
		}) + ">"
	}
	if t.Collation != "" {
		return "STRING COLLATE " + t.Collation
	}
	return strings.ToUpper(t.String())
}

func (t *Type) joinFields(separator string, format func(Field) string) string {
	parts := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		parts[i] = format(f)
	}
	return strings.Join(parts, separator)
}

// QuoteName puts a name in backticks, unless it is a plain identifier.
func QuoteName(name string) string {
	special := func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}
	if name != "" && !strings.ContainsFunc(name, special) && (name[0] < '0' || name[0] > '9') {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}
