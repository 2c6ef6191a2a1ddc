package substrait

import (
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/types"
)

// microseconds is the precision of Spark's timestamps and intervals.
const microseconds int32 = 6

func nullability(nullable bool) pb.Type_Nullability {
	if nullable {
		return pb.Type_NULLABILITY_NULLABLE
	}
	return pb.Type_NULLABILITY_REQUIRED
}

// flatType tells apart the Substrait types that hold no other.
type flatType struct {
	kind             types.Kind
	precision, scale uint8
	nullable         bool
}

// dataType returns a message that the plan may hold in many places.
func (l *lowering) dataType(t *types.Type, nullable bool) *pb.Type {
	if t.IsNested() {
		return l.newType(t, nullable)
	}
	key := flatType{t.Kind, uint8(t.Precision), uint8(t.Scale), nullable}
	out := l.flatTypes[key]
	if out == nil {
		out = l.newType(t, nullable)
		l.flatTypes[key] = out
	}
	return out
}

func (l *lowering) newType(t *types.Type, nullable bool) *pb.Type {
	if t.Kind == types.KindVoid && l.consumer != nil { // any type holds its nulls
		t = types.Int
	}
	n, out := nullability(nullable), &pb.Type{}
	switch t.Kind {
	case types.KindBoolean:
		out.Kind = &pb.Type_Bool{Bool: &pb.Type_Boolean{Nullability: n}}
	case types.KindByte:
		out.Kind = &pb.Type_I8_{I8: &pb.Type_I8{Nullability: n}}
	case types.KindShort:
		out.Kind = &pb.Type_I16_{I16: &pb.Type_I16{Nullability: n}}
	case types.KindInt:
		out.Kind = &pb.Type_I32_{I32: &pb.Type_I32{Nullability: n}}
	case types.KindLong:
		out.Kind = &pb.Type_I64_{I64: &pb.Type_I64{Nullability: n}}
	case types.KindDecimal:
		out.Kind = &pb.Type_Decimal_{
			Decimal: &pb.Type_Decimal{Precision: int32(t.Precision), Scale: int32(t.Scale), Nullability: n},
		}
	case types.KindFloat:
		out.Kind = &pb.Type_Fp32{Fp32: &pb.Type_FP32{Nullability: n}}
	case types.KindDouble:
		out.Kind = &pb.Type_Fp64{Fp64: &pb.Type_FP64{Nullability: n}}
	case types.KindString:
		out.Kind = &pb.Type_String_{String_: &pb.Type_String{Nullability: n}}
	case types.KindBinary:
		out.Kind = &pb.Type_Binary_{Binary: &pb.Type_Binary{Nullability: n}}
	case types.KindDate:
		out.Kind = &pb.Type_Date_{Date: &pb.Type_Date{Nullability: n}}
	case types.KindTimestampNTZ:
		out.Kind = &pb.Type_PrecisionTimestamp_{
			PrecisionTimestamp: &pb.Type_PrecisionTimestamp{Precision: microseconds, Nullability: n},
		}
	case types.KindTimestamp:
		out.Kind = &pb.Type_PrecisionTimestampTz{
			PrecisionTimestampTz: &pb.Type_PrecisionTimestampTZ{Precision: microseconds, Nullability: n},
		}
	case types.KindTime:
		out.Kind = &pb.Type_PrecisionTime_{PrecisionTime: &pb.Type_PrecisionTime{Precision: microseconds, Nullability: n}}
	case types.KindYearMonth:
		out.Kind = &pb.Type_IntervalYear_{IntervalYear: &pb.Type_IntervalYear{Nullability: n}}
	case types.KindDayTime:
		out.Kind = &pb.Type_IntervalDay_{IntervalDay: &pb.Type_IntervalDay{Precision: new(microseconds), Nullability: n}}
	case types.KindCalendarInterval:
		out.Kind = &pb.Type_IntervalCompound_{
			IntervalCompound: &pb.Type_IntervalCompound{Precision: microseconds, Nullability: n},
		}
	case types.KindArray:
		out.Kind = &pb.Type_List_{List: &pb.Type_List{Type: l.dataType(t.Element, t.ContainsNull), Nullability: n}}
	case types.KindMap:
		out.Kind = &pb.Type_Map_{
			Map: &pb.Type_Map{Key: l.dataType(t.Key, false), Value: l.dataType(t.Element, t.ContainsNull), Nullability: n},
		}
	case types.KindStruct:
		fields := xslices.Map(t.Fields, func(f types.Field) *pb.Type { return l.dataType(f.Type, f.Nullable) })
		out.Kind = &pb.Type_Struct_{Struct: &pb.Type_Struct{Types: fields, Nullability: n}}
	case types.KindVoid, types.KindVariant:
		out.Kind = &pb.Type_UserDefined_{
			UserDefined: &pb.Type_UserDefined{TypeReference: l.declare(ownURN, t.String(), true), Nullability: n},
		}
	}
	return out
}

func (l *lowering) schema(t *types.Type) *pb.NamedStruct {
	if l.schemas[t] == nil {
		l.schemas[t] = &pb.NamedStruct{
			Names: fieldNames(t, make([]string, 0, len(t.Fields))), Struct: l.dataType(t, false).GetStruct(),
		}
	}
	return l.schemas[t]
}

// fieldNames appends the names of all the fields within a type, depth first.
func fieldNames(t *types.Type, names []string) []string {
	if t == nil {
		return names
	}
	for _, f := range t.Fields {
		names = fieldNames(f.Type, append(names, strings.ToValidUTF8(f.Name, "\uFFFD")))
	}
	return fieldNames(t.Element, fieldNames(t.Key, names))
}

// shortName is how the compound name of a function spells the type of an argument.
func shortName(t *types.Type) string {
	switch t.Kind {
	case types.KindBoolean:
		return "bool"
	case types.KindByte:
		return "i8"
	case types.KindShort:
		return "i16"
	case types.KindInt:
		return "i32"
	case types.KindLong:
		return "i64"
	case types.KindFloat:
		return "fp32"
	case types.KindDouble:
		return "fp64"
	case types.KindDecimal:
		return "dec"
	case types.KindString:
		return "str"
	case types.KindBinary:
		return "vbin"
	case types.KindDate:
		return "date"
	case types.KindTimestampNTZ:
		return "pts"
	case types.KindTimestamp:
		return "ptstz"
	}
	return "any"
}

// losesDetail reports whether Spark's type says more than Substrait's: the names of fields, or the range of an interval
// or a time.
func losesDetail(t *types.Type) bool {
	return t.Contains(func(t *types.Type) bool {
		return t.Kind == types.KindStruct || t.Kind == types.KindTime && t.Precision != int(microseconds) ||
			t.IsInterval() && !t.Equal(types.YearToMonth) && !t.Equal(types.DayToSecond)
	})
}
