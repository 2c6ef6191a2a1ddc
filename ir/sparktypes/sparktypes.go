// Package sparktypes converts types to and from their Spark Connect messages. It raises diagnostics as panics.
package sparktypes

import (
	"cmp"
	"encoding/json"

	"github.com/incql/incql/ir/diag"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/ir/types"
)

// Type decodes a data type. Parse reads one that comes as text.
func Type(t *pb.DataType, parse func(string) *types.Type) *types.Type {
	switch kind := t.GetKind().(type) {
	case *pb.DataType_String_:
		if collation := kind.String_.GetCollation(); collation != "" && collation != types.BinaryCollation {
			return types.Collated(diag.Must(types.ParseCollation(collation)))
		}
		return types.String
	case *pb.DataType_Char_:
		return types.Char(Within("length", &kind.Char.Length, 0, 1, 1<<30), true)
	case *pb.DataType_VarChar_:
		return types.Char(Within("length", &kind.VarChar.Length, 0, 1, 1<<31-1), false)
	case *pb.DataType_Decimal_:
		precision := Within("precision", kind.Decimal.Precision, 10, 1, types.MaxPrecision)
		return types.Decimal(precision, Within("scale", kind.Decimal.Scale, 0, 0, precision))
	case *pb.DataType_Time_:
		return types.Time(Within("precision", kind.Time.Precision, 6, 0, 6))
	case *pb.DataType_YearMonthInterval_:
		return interval(kind.YearMonthInterval.StartField, kind.YearMonthInterval.EndField, types.Year, types.Month)
	case *pb.DataType_DayTimeInterval_:
		return interval(kind.DayTimeInterval.StartField, kind.DayTimeInterval.EndField, types.Day, types.Second)
	case *pb.DataType_Array_:
		return types.Array(Type(kind.Array.GetElementType(), parse), kind.Array.GetContainsNull())
	case *pb.DataType_Map_:
		return types.Map(Type(kind.Map.GetKeyType(), parse), Type(kind.Map.GetValueType(), parse),
			kind.Map.GetValueContainsNull())
	case *pb.DataType_Struct_:
		fields := make([]types.Field, len(kind.Struct.GetFields()))
		for i, f := range kind.Struct.GetFields() {
			fields[i] = types.Field{
				Name: f.GetName(), Type: Type(f.GetDataType(), parse), Nullable: f.GetNullable(),
				Metadata: Metadata(f.GetMetadata()),
			}
		}
		return types.Struct(fields...)
	case *pb.DataType_Unparsed_:
		return parse(kind.Unparsed.GetDataTypeString())
	}
	return plainType(t)
}

func plainType(t *pb.DataType) *types.Type {
	switch t.GetKind().(type) {
	case *pb.DataType_Null:
		return types.Void
	case *pb.DataType_Binary_:
		return types.Binary
	case *pb.DataType_Boolean_:
		return types.Boolean
	case *pb.DataType_Byte_:
		return types.Byte
	case *pb.DataType_Short_:
		return types.Short
	case *pb.DataType_Integer_:
		return types.Int
	case *pb.DataType_Long_:
		return types.Long
	case *pb.DataType_Float_:
		return types.Float
	case *pb.DataType_Double_:
		return types.Double
	case *pb.DataType_Date_:
		return types.Date
	case *pb.DataType_Timestamp_:
		return types.Timestamp
	case *pb.DataType_TimestampNtz:
		return types.TimestampNTZ
	case *pb.DataType_CalendarInterval_:
		return types.CalendarInterval
	case *pb.DataType_Variant_:
		return types.Variant
	}
	panic(diag.New(diag.InvalidRequest, "a data type is missing"))
}

// Metadata checks a field's metadata, and returns it as types.Field holds it.
func Metadata(text string) string {
	var entries map[string]json.RawMessage
	if text != "" && json.Unmarshal([]byte(text), &entries) != nil {
		panic(diag.New(diag.InvalidRequest, "the metadata %.100q is no JSON object", text))
	}
	if len(entries) == 0 {
		return ""
	}
	return text
}

// Within returns a parameter of a type, which must lie from least to most, or absent if it is not set.
func Within(name string, field *int32, absent, least, most int) int {
	if field == nil {
		return absent
	}
	if int(*field) < least || int(*field) > most {
		panic(diag.New(diag.InvalidRequest, "a type's %s is %d, and must lie between %d and %d", name, *field, least, most))
	}
	return int(*field)
}

func interval(start, end *int32, first, last types.Unit) *types.Type {
	span := int(last - first)
	from, to := Within("start field", start, 0, 0, span), span
	if start != nil {
		to = Within("end field", end, from, from, span)
	}
	return types.Interval(first+types.Unit(from), first+types.Unit(to))
}

// FromType encodes a data type.
func FromType(t *types.Type) *pb.DataType {
	out := &pb.DataType{}
	switch t.Kind {
	case types.KindVoid:
		out.Kind = &pb.DataType_Null{Null: &pb.DataType_NULL{}}
	case types.KindBoolean:
		out.Kind = &pb.DataType_Boolean_{Boolean: &pb.DataType_Boolean{}}
	case types.KindByte:
		out.Kind = &pb.DataType_Byte_{Byte: &pb.DataType_Byte{}}
	case types.KindShort:
		out.Kind = &pb.DataType_Short_{Short: &pb.DataType_Short{}}
	case types.KindInt:
		out.Kind = &pb.DataType_Integer_{Integer: &pb.DataType_Integer{}}
	case types.KindLong:
		out.Kind = &pb.DataType_Long_{Long: &pb.DataType_Long{}}
	case types.KindFloat:
		out.Kind = &pb.DataType_Float_{Float: &pb.DataType_Float{}}
	case types.KindDouble:
		out.Kind = &pb.DataType_Double_{Double: &pb.DataType_Double{}}
	case types.KindDecimal:
		out.Kind = &pb.DataType_Decimal_{
			Decimal: &pb.DataType_Decimal{Precision: new(int32(t.Precision)), Scale: new(int32(t.Scale))},
		}
	case types.KindString:
		return fromString(t)
	case types.KindBinary:
		out.Kind = &pb.DataType_Binary_{Binary: &pb.DataType_Binary{}}
	case types.KindDate:
		out.Kind = &pb.DataType_Date_{Date: &pb.DataType_Date{}}
	case types.KindTimestamp:
		out.Kind = &pb.DataType_Timestamp_{Timestamp: &pb.DataType_Timestamp{}}
	case types.KindTimestampNTZ:
		out.Kind = &pb.DataType_TimestampNtz{TimestampNtz: &pb.DataType_TimestampNTZ{}}
	case types.KindTime:
		out.Kind = &pb.DataType_Time_{Time: &pb.DataType_Time{Precision: new(int32(t.Precision))}}
	case types.KindYearMonth:
		fields := &pb.DataType_YearMonthInterval{StartField: new(int32(t.From)), EndField: new(int32(t.To))}
		out.Kind = &pb.DataType_YearMonthInterval_{YearMonthInterval: fields}
	case types.KindDayTime:
		fields := &pb.DataType_DayTimeInterval{
			StartField: new(int32(t.From - types.Day)), EndField: new(int32(t.To - types.Day)),
		}
		out.Kind = &pb.DataType_DayTimeInterval_{DayTimeInterval: fields}
	case types.KindCalendarInterval:
		out.Kind = &pb.DataType_CalendarInterval_{CalendarInterval: &pb.DataType_CalendarInterval{}}
	case types.KindUnknown: // a client has no such type
		return FromType(types.String)
	case types.KindVariant:
		out.Kind = &pb.DataType_Variant_{Variant: &pb.DataType_Variant{}}
	case types.KindArray:
		out.Kind = &pb.DataType_Array_{
			Array: &pb.DataType_Array{ElementType: FromType(t.Element), ContainsNull: t.ContainsNull},
		}
	case types.KindMap:
		out.Kind = &pb.DataType_Map_{
			Map: &pb.DataType_Map{KeyType: FromType(t.Key), ValueType: FromType(t.Element), ValueContainsNull: t.ContainsNull},
		}
	case types.KindStruct:
		fields := make([]*pb.DataType_StructField, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = &pb.DataType_StructField{Name: f.Name, DataType: FromType(f.Type), Nullable: f.Nullable}
			if f.Type.Kind == types.KindUnknown && !types.IsRest(f.Name) {
				fields[i].Metadata = new(`{"incql":"unknown"}`)
			} else if f.Metadata != "" {
				fields[i].Metadata = &f.Metadata
			}
		}
		out.Kind = &pb.DataType_Struct_{Struct: &pb.DataType_Struct{Fields: fields}}
	}
	return out
}

func fromString(t *types.Type) *pb.DataType {
	switch {
	case t.Padded:
		return &pb.DataType{Kind: &pb.DataType_Char_{Char: &pb.DataType_Char{Length: int32(t.Length)}}}
	case t.Length > 0:
		return &pb.DataType{Kind: &pb.DataType_VarChar_{VarChar: &pb.DataType_VarChar{Length: int32(t.Length)}}}
	}
	collation := cmp.Or(t.Collation, types.BinaryCollation)
	return &pb.DataType{Kind: &pb.DataType_String_{String_: &pb.DataType_String{Collation: collation}}}
}
