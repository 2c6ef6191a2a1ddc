package substrait

import (
	"math"
	"math/big"
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

func (d *decoder) literal(owner proto.Message, l *pb.Expression_Literal) *ingress.Literal {
	if l == nil {
		panic(d.invalid(owner, "a literal is missing"))
	}
	v, t := d.constant(l)
	return &ingress.Literal{Meta: d.meta(l), Type: t, Value: v}
}

//nolint:staticcheck // producers still write the older times and timestamps
func (d *decoder) constant(l *pb.Expression_Literal) (value.Value, *types.Type) {
	switch k := l.GetLiteralType().(type) {
	case *pb.Expression_Literal_Null:
		return nil, d.dataType(l, k.Null)
	case *pb.Expression_Literal_Boolean:
		return k.Boolean, types.Boolean
	case *pb.Expression_Literal_I8:
		return d.within(l, big.NewInt(int64(k.I8)), math.MinInt8, math.MaxInt8), types.Byte
	case *pb.Expression_Literal_I16:
		return d.within(l, big.NewInt(int64(k.I16)), math.MinInt16, math.MaxInt16), types.Short
	case *pb.Expression_Literal_I32:
		return int64(k.I32), types.Int
	case *pb.Expression_Literal_I64:
		return k.I64, types.Long
	case *pb.Expression_Literal_Fp32:
		return float64(k.Fp32), types.Float
	case *pb.Expression_Literal_Fp64:
		return k.Fp64, types.Double
	case *pb.Expression_Literal_Decimal_:
		return d.decimalValue(k.Decimal)
	case *pb.Expression_Literal_String_:
		return k.String_, types.String
	case *pb.Expression_Literal_FixedChar:
		return k.FixedChar, types.String
	case *pb.Expression_Literal_VarChar_:
		return k.VarChar.Value, types.String
	case *pb.Expression_Literal_Binary:
		return append([]byte{}, k.Binary...), types.Binary
	case *pb.Expression_Literal_FixedBinary:
		return append([]byte{}, k.FixedBinary...), types.Binary
	case *pb.Expression_Literal_Date:
		return int64(k.Date), types.Date
	case *pb.Expression_Literal_Timestamp:
		return k.Timestamp, types.TimestampNTZ
	case *pb.Expression_Literal_TimestampTz:
		return k.TimestampTz, types.Timestamp
	case *pb.Expression_Literal_Time:
		return d.timeOfDay(l, k.Time, microseconds)
	case *pb.Expression_Literal_PrecisionTime_:
		return d.timeOfDay(l, k.PrecisionTime.Value, k.PrecisionTime.Precision)
	case *pb.Expression_Literal_PrecisionTimestamp_:
		return d.long(l, d.micros(l, k.PrecisionTimestamp.Value, k.PrecisionTimestamp.Precision)), types.TimestampNTZ
	case *pb.Expression_Literal_PrecisionTimestampTz:
		return d.long(l, d.micros(l, k.PrecisionTimestampTz.Value, k.PrecisionTimestampTz.Precision)), types.Timestamp
	case *pb.Expression_Literal_IntervalYearToMonth_:
		return d.months(l, k.IntervalYearToMonth), types.YearToMonth
	case *pb.Expression_Literal_IntervalDayToSecond_:
		total := new(big.Int).Mul(big.NewInt(int64(k.IntervalDayToSecond.Days)), big.NewInt(value.MicrosPerDay))
		return d.long(l, total.Add(total, d.seconds(l, k.IntervalDayToSecond))), types.DayToSecond
	case *pb.Expression_Literal_IntervalCompound_:
		months, days := k.IntervalCompound.IntervalYearToMonth, k.IntervalCompound.IntervalDayToSecond
		return value.Interval{
			Months: int32(d.months(l, months)), Days: days.GetDays(), Micros: d.long(l, d.seconds(l, days)),
		}, types.CalendarInterval
	case *pb.Expression_Literal_EmptyList:
		return []value.Value{}, d.listType(k.EmptyList)
	case *pb.Expression_Literal_EmptyMap:
		return value.Map{}, d.mapType(k.EmptyMap)
	case *pb.Expression_Literal_List_:
		elements, element := d.items(l, k.List.Values)
		return elements, types.Array(element.Type, element.Nullable)
	case *pb.Expression_Literal_Map_:
		return d.mapValue(l, k.Map)
	case *pb.Expression_Literal_Struct_:
		return d.structValue(k.Struct)
	case *pb.Expression_Literal_UserDefined_:
		return d.variantValue(k.UserDefined), types.Variant
	}
	panic(d.unsupported(l, "a literal of the type %s", variant(l, "literal_type")))
}

func (d *decoder) within(at proto.Message, n *big.Int, low, high int64) int64 {
	if !n.IsInt64() || n.Int64() < low || n.Int64() > high {
		panic(d.invalid(at, "a literal is out of the range of its type"))
	}
	return n.Int64()
}

func (d *decoder) long(at proto.Message, n *big.Int) int64 {
	return d.within(at, n, math.MinInt64, math.MaxInt64)
}

// micros converts a count of 10^-precision seconds.
func (d *decoder) micros(at proto.Message, count int64, precision int32) *big.Int {
	const picoseconds = 12
	if precision < 0 || precision > picoseconds {
		panic(d.invalid(at, "there is no precision %d", precision))
	}
	n := new(big.Int).Mul(big.NewInt(count), value.Pow10(microseconds))
	if _, rest := n.QuoRem(n, value.Pow10(int(precision)), new(big.Int)); rest.Sign() != 0 {
		panic(d.unsupported(at, "a literal with a fraction of a microsecond"))
	}
	return n
}

func (d *decoder) timeOfDay(at proto.Message, count int64, precision int32) (value.Value, *types.Type) {
	return d.within(at, d.micros(at, count, precision), 0, value.MicrosPerDay-1), types.Time(microseconds)
}

func (d *decoder) months(at proto.Message, i *pb.Expression_Literal_IntervalYearToMonth) int64 {
	return d.within(at, big.NewInt(int64(i.GetYears())*12+int64(i.GetMonths())), math.MinInt32, math.MaxInt32)
}

// seconds returns all of an interval but its days, in microseconds.
func (d *decoder) seconds(at proto.Message, i *pb.Expression_Literal_IntervalDayToSecond) *big.Int {
	//nolint:staticcheck // the older form of the fraction
	whole := int64(i.GetSeconds())*value.MicrosPerSecond + int64(i.GetMicroseconds())
	fraction := d.micros(at, i.GetSubseconds(), i.GetPrecision())
	return fraction.Add(fraction, big.NewInt(whole))
}

func (d *decoder) decimalValue(l *pb.Expression_Literal_Decimal) (value.Value, *types.Type) {
	const size = 16 // bytes of two's complement, the lowest first
	t := d.decimal(l, l.Precision, l.Scale)
	if len(l.Value) != size {
		panic(d.invalid(l, "a decimal has %d bytes, and not %d", len(l.Value), size))
	}
	digits := slices.Clone(l.Value)
	slices.Reverse(digits)
	n := new(big.Int).SetBytes(digits)
	if n.Bit(8*size-1) == 1 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), 8*size))
	}
	if n.CmpAbs(value.Pow10(t.Precision)) >= 0 {
		panic(d.invalid(l, "a decimal has more digits than its type"))
	}
	return n, t
}

// items decodes the elements of a list, or the keys or values of a map, which must have one type.
func (d *decoder) items(at proto.Message, list []*pb.Expression_Literal) (values []value.Value, of types.Field) {
	if len(list) == 0 || slices.Contains(list, nil) {
		panic(d.invalid(at, "a list or a map lacks values; an empty one has a form of its own"))
	}
	for _, l := range list {
		v, t := d.constant(l)
		switch {
		case of.Type == nil || of.Type.Equal(t):
			of.Type = t
		case of.Type.AsNullable().Equal(t.AsNullable()):
			of.Type = t.AsNullable()
		default:
			panic(d.invalid(l, "a list or a map mixes %s and %s", of.Type.SQL(), t.SQL()))
		}
		values, of.Nullable = append(values, v), of.Nullable || l.Nullable || v == nil
	}
	return values, of
}

func (d *decoder) mapValue(at proto.Message, m *pb.Expression_Literal_Map) (value.Value, *types.Type) {
	var keys, values []*pb.Expression_Literal
	for _, entry := range m.KeyValues {
		keys, values = append(keys, entry.Key), append(values, entry.Value)
	}
	var out value.Map
	var key, element types.Field
	out.Keys, key = d.items(at, keys)
	out.Values, element = d.items(at, values)
	if !key.Type.IsOrderable() || slices.ContainsFunc(out.Keys, func(v value.Value) bool { return v == nil }) {
		panic(d.unsupported(at, "a map with a null key, or with keys that have no order,"))
	}
	sorted := slices.SortedFunc(slices.Values(out.Keys), value.Compare)
	if len(slices.CompactFunc(sorted, func(a, b value.Value) bool { return value.Compare(a, b) == 0 })) < len(keys) {
		panic(d.unsupported(at, "a map with a repeated key"))
	}
	return out, types.Map(key.Type, element.Type, element.Nullable)
}

func (d *decoder) structValue(s *pb.Expression_Literal_Struct) (value.Value, *types.Type) {
	values, fields := make([]value.Value, len(s.Fields)), make([]types.Field, len(s.Fields))
	for i, l := range s.Fields {
		values[i], fields[i].Type = d.constant(l)
		fields[i].Name, fields[i].Nullable = fieldName(i), l.Nullable || values[i] == nil
	}
	return values, types.Struct(fields...)
}

func (d *decoder) variantValue(l *pb.Expression_Literal_UserDefined) value.Value {
	parts := l.GetStruct().GetFields()
	if variant(l, "type_anchor_type") != "type_reference" ||
		d.ownType(l, l.GetTypeReference(), l.TypeParameters) != types.Variant ||
		len(parts) != 2 || len(parts[0].GetBinary()) == 0 || len(parts[1].GetBinary()) == 0 {
		panic(d.unsupported(l, "this literal of a user-defined type"))
	}
	return value.Variant{Value: parts[0].GetBinary(), Metadata: parts[1].GetBinary()}
}
