// Package types defines Spark's data types. A Type is immutable; those without parameters are single values.
package types

import "slices"

// Kind is a type without its parameters. Numeric kinds are in order of width.
type Kind uint8

// The kinds.
const (
	KindVoid Kind = iota
	KindBoolean
	KindByte
	KindShort
	KindInt
	KindLong
	KindDecimal
	KindFloat
	KindDouble
	KindString
	KindBinary
	KindDate
	KindTimestampNTZ
	KindTimestamp
	KindTime
	KindYearMonth
	KindDayTime
	KindCalendarInterval
	KindVariant
	KindUnknown // of what an open input does not declare
	KindArray
	KindMap
	KindStruct
)

// Unit is a field of an interval type.
type Unit uint8

// The units, from the largest.
const (
	Year Unit = iota
	Month
	Day
	Hour
	Minute
	Second
)

// MaxPrecision is the most digits that a decimal can have.
const MaxPrecision = 38

// Type is a data type.
type Type struct {
	Kind      Kind
	Precision int  // of a decimal, or the fractional digits of a time
	Scale     int  // of a decimal
	From, To  Unit // of an interval
	Length    int  // of a string declared as CHAR or VARCHAR; otherwise 0
	Padded    bool // CHAR, and not VARCHAR
	// Collation is that of a string, unless it compares by its bytes.
	Collation string

	Key          *Type // of a map
	Element      *Type // an array's element, or a map's value
	ContainsNull bool  // whether Element may be null
	Fields       []Field
}

// Field is a field of a struct, or a column of a schema.
type Field struct {
	Name     string
	Type     *Type
	Nullable bool
	Metadata string // a JSON object, or empty
}

// The types without parameters, and the widest two intervals.
var (
	Void             = &Type{Kind: KindVoid}
	Boolean          = &Type{Kind: KindBoolean}
	Byte             = &Type{Kind: KindByte}
	Short            = &Type{Kind: KindShort}
	Int              = &Type{Kind: KindInt}
	Long             = &Type{Kind: KindLong}
	Float            = &Type{Kind: KindFloat}
	Double           = &Type{Kind: KindDouble}
	String           = &Type{Kind: KindString}
	Binary           = &Type{Kind: KindBinary}
	Date             = &Type{Kind: KindDate}
	Timestamp        = &Type{Kind: KindTimestamp}
	TimestampNTZ     = &Type{Kind: KindTimestampNTZ}
	CalendarInterval = &Type{Kind: KindCalendarInterval}
	Variant          = &Type{Kind: KindVariant}
	Unknown          = &Type{Kind: KindUnknown}
	YearToMonth      = &Type{Kind: KindYearMonth, From: Year, To: Month}
	DayToSecond      = &Type{Kind: KindDayTime, From: Day, To: Second}
)

// Decimal returns decimal(precision, scale).
func Decimal(precision, scale int) *Type {
	return &Type{Kind: KindDecimal, Precision: precision, Scale: scale}
}

// Time returns the type of a time of day with that many fractional digits.
func Time(precision int) *Type { return &Type{Kind: KindTime, Precision: precision} }

// Interval returns the year-month or day-time interval with those fields.
func Interval(from, to Unit) *Type {
	if from <= Month {
		return &Type{Kind: KindYearMonth, From: from, To: to}
	}
	return &Type{Kind: KindDayTime, From: from, To: to}
}

// Char returns char(length) if padded, or else varchar(length). Only tables keep these; see Plain.
func Char(length int, padded bool) *Type {
	return &Type{Kind: KindString, Length: length, Padded: padded}
}

// Array returns array<element>.
func Array(element *Type, containsNull bool) *Type {
	return &Type{Kind: KindArray, Element: element, ContainsNull: containsNull}
}

// Map returns map<key, value>.
func Map(key, value *Type, valueContainsNull bool) *Type {
	return &Type{Kind: KindMap, Key: key, Element: value, ContainsNull: valueContainsNull}
}

// Struct returns a struct of the fields, which is also how a schema is held.
func Struct(fields ...Field) *Type { return &Type{Kind: KindStruct, Fields: fields} }

// IsIntegral reports whether t is tinyint, smallint, int or bigint.
func (t *Type) IsIntegral() bool { return t.Kind >= KindByte && t.Kind <= KindLong }

// IsFloating reports whether t is float or double.
func (t *Type) IsFloating() bool { return t.Kind == KindFloat || t.Kind == KindDouble }

// IsNumeric reports whether t is integral, decimal or floating.
func (t *Type) IsNumeric() bool { return t.Kind >= KindByte && t.Kind <= KindDouble }

// IsDateTime reports whether t is a date or one of the timestamps.
func (t *Type) IsDateTime() bool { return t.Kind >= KindDate && t.Kind <= KindTimestamp }

// IsInterval reports whether t is a year-month or day-time interval.
func (t *Type) IsInterval() bool { return t.Kind == KindYearMonth || t.Kind == KindDayTime }

// IsNested reports whether t is an array, a map or a struct.
func (t *Type) IsNested() bool { return t.Kind >= KindArray }

// IsOrderable reports whether values of t can be compared.
func (t *Type) IsOrderable() bool {
	return !t.Contains(func(t *Type) bool {
		return t.Kind == KindMap || t.Kind == KindVariant || t.Kind == KindCalendarInterval
	})
}

// Contains reports whether t, or a type within it, passes test.
func (t *Type) Contains(test func(*Type) bool) bool {
	return test(t) || t.Key != nil && t.Key.Contains(test) || t.Element != nil && t.Element.Contains(test) ||
		slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.Contains(test) })
}

// Equal reports whether values of t and other need no cast: nullability within them is left aside, field names are not.
func (t *Type) Equal(other *Type) bool {
	if t == other || t == nil || other == nil {
		return t == other
	}
	return t.Kind == other.Kind && t.Precision == other.Precision && t.Scale == other.Scale &&
		t.From == other.From && t.To == other.To && t.Length == other.Length && t.Padded == other.Padded &&
		t.Collation == other.Collation &&
		t.Key.Equal(other.Key) && t.Element.Equal(other.Element) &&
		slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) })
}

// AsNullable returns t with every element, value and field nullable.
func (t *Type) AsNullable() *Type { return t.rebuild(func(leaf *Type) *Type { return leaf }, true) }

// Plain returns t with each CHAR and VARCHAR as a string, as queries see them.
func (t *Type) Plain() *Type {
	return t.rebuild(func(leaf *Type) *Type {
		if leaf.Length > 0 {
			return String
		}
		return leaf
	}, false)
}

func (t *Type) rebuild(leaf func(*Type) *Type, nullable bool) *Type {
	switch t.Kind {
	case KindArray:
		return Array(t.Element.rebuild(leaf, nullable), t.ContainsNull || nullable)
	case KindMap:
		return Map(t.Key.rebuild(leaf, nullable), t.Element.rebuild(leaf, nullable), t.ContainsNull || nullable)
	case KindStruct:
		fields := slices.Clone(t.Fields)
		for i, f := range fields {
			fields[i].Type, fields[i].Nullable = f.Type.rebuild(leaf, nullable), f.Nullable || nullable
		}
		return Struct(fields...)
	}
	return leaf(t)
}

// AsDecimal returns the decimal that holds every value of an integral or decimal type.
func (t *Type) AsDecimal() *Type {
	if t.Kind == KindDecimal {
		return t
	}
	return Decimal([...]int{KindByte: 3, KindShort: 5, KindInt: 10, KindLong: 20}[t.Kind], 0)
}
