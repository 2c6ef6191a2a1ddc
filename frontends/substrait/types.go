package substrait

import (
	"strconv"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/incql/incql/ir/limit"
	"github.com/incql/incql/ir/types"
)

// microseconds is the precision of Spark's times, timestamps and intervals.
const microseconds = 6

// dataType returns Spark's type for the values of a Substrait type, which an owner must have.
func (d *decoder) dataType(owner proto.Message, t *pb.Type) *types.Type {
	if t == nil {
		panic(d.invalid(owner, "a type is missing"))
	}
	switch k := t.Kind.(type) {
	case *pb.Type_Bool:
		return types.Boolean
	case *pb.Type_I8_:
		return types.Byte
	case *pb.Type_I16_:
		return types.Short
	case *pb.Type_I32_:
		return types.Int
	case *pb.Type_I64_:
		return types.Long
	case *pb.Type_Fp32:
		return types.Float
	case *pb.Type_Fp64:
		return types.Double
	case *pb.Type_Decimal_:
		return d.decimal(t, k.Decimal.Precision, k.Decimal.Scale)
	case *pb.Type_String_, *pb.Type_Varchar, *pb.Type_FixedChar_:
		return types.String
	case *pb.Type_Binary_, *pb.Type_FixedBinary_:
		return types.Binary
	case *pb.Type_Date_:
		return types.Date
	case *pb.Type_Timestamp_:
		return types.TimestampNTZ
	case *pb.Type_TimestampTz:
		return types.Timestamp
	case *pb.Type_Time_:
		return types.Time(microseconds)
	case *pb.Type_PrecisionTimestamp_:
		return d.precise(t, k.PrecisionTimestamp.Precision, types.TimestampNTZ)
	case *pb.Type_PrecisionTimestampTz:
		return d.precise(t, k.PrecisionTimestampTz.Precision, types.Timestamp)
	case *pb.Type_PrecisionTime_:
		return d.precise(t, k.PrecisionTime.Precision, types.Time(microseconds))
	case *pb.Type_IntervalYear_:
		return types.YearToMonth
	case *pb.Type_IntervalDay_:
		return d.precise(t, k.IntervalDay.GetPrecision(), types.DayToSecond)
	case *pb.Type_IntervalCompound_:
		return d.precise(t, k.IntervalCompound.Precision, types.CalendarInterval)
	case *pb.Type_List_:
		return d.listType(k.List)
	case *pb.Type_Map_:
		return d.mapType(k.Map)
	case *pb.Type_Struct_:
		return d.structType(k.Struct)
	case *pb.Type_UserDefined_:
		return d.ownType(t, k.UserDefined.TypeReference, k.UserDefined.TypeParameters)
	}
	panic(d.unsupported(t, "the type %s", variant(t, "kind")))
}

func (d *decoder) decimal(at proto.Message, precision, scale int32) *types.Type {
	if precision < 1 || precision > types.MaxPrecision || scale < 0 || scale > precision {
		panic(d.invalid(at, "there is no decimal<%d, %d>", precision, scale))
	}
	return types.Decimal(int(precision), int(scale))
}

func (d *decoder) precise(at *pb.Type, precision int32, t *types.Type) *types.Type {
	if precision < 0 || precision > microseconds {
		panic(d.unsupported(at, "the type %s<%d>", variant(at, "kind"), precision).
			WithHint("Spark counts in microseconds"))
	}
	return t
}

func (d *decoder) listType(t *pb.Type_List) *types.Type {
	return types.Array(d.dataType(t, t.Type), isNullable(t.Type))
}

func (d *decoder) mapType(t *pb.Type_Map) *types.Type {
	return types.Map(d.dataType(t, t.Key), d.dataType(t, t.Value), isNullable(t.Value))
}

func (d *decoder) structType(t *pb.Type_Struct) *types.Type {
	d.limits.Enforce(limit.Columns, len(t.GetTypes()), d.envelope.Origin)
	fields := make([]types.Field, len(t.GetTypes()))
	for i, part := range t.GetTypes() {
		fields[i] = types.Field{Name: fieldName(i), Type: d.dataType(t, part), Nullable: isNullable(part)}
	}
	return types.Struct(fields...)
}

// fieldName is what Spark calls a field that nobody has named.
func fieldName(i int) string { return "col" + strconv.Itoa(i+1) }

func (d *decoder) ownType(at proto.Message, anchor uint32, parameters []*pb.Type_Parameter) *types.Type {
	declared, ok := d.types[anchor]
	switch {
	case !ok:
		panic(d.invalid(at, "no type has the anchor %d", anchor))
	case len(parameters) > 0:
	case declared == declaration{ownURN, "void"}:
		return types.Void
	case declared == declaration{ownURN, "variant"}:
		return types.Variant
	}
	panic(d.unsupported(at, "the type %s", declared))
}

func (d *decoder) schema(owner proto.Message, s *pb.NamedStruct) *types.Type {
	if s == nil {
		panic(d.invalid(owner, "a schema is missing"))
	}
	named, rest, enough := d.structType(s.Struct).WithNames(s.Names)
	if !enough || len(rest) > 0 {
		panic(d.invalid(s, "a schema needs one name for each of its fields, and for those within them"))
	}
	return named
}

// details returns the message of a type's kind, or nil.
func details(t *pb.Type) proto.Message {
	m := t.ProtoReflect()
	field := m.WhichOneof(m.Descriptor().Oneofs().ByName("kind"))
	if field == nil || field.Message() == nil {
		return nil
	}
	return m.Get(field).Message().Interface()
}

func isNullable(t *pb.Type) bool {
	kind, ok := details(t).(interface{ GetNullability() pb.Type_Nullability })
	return !ok || kind.GetNullability() != pb.Type_NULLABILITY_REQUIRED
}

// isNarrower reports whether a type has fewer values than Spark's type for it, so that a cast to it would cut them.
func isNarrower(t *pb.Type) bool {
	switch k := details(t).(type) {
	case *pb.Type_Decimal:
		return false
	case *pb.Type_IntervalDay:
		return k.Precision != nil && *k.Precision < microseconds
	case interface{ GetPrecision() int32 }:
		return k.GetPrecision() < microseconds
	case interface{ GetLength() int32 }:
		return true
	case *pb.Type_List:
		return isNarrower(k.Type)
	case *pb.Type_Map:
		return isNarrower(k.Key) || isNarrower(k.Value)
	case *pb.Type_Struct:
		for _, part := range k.Types {
			if isNarrower(part) {
				return true
			}
		}
	}
	return false
}
