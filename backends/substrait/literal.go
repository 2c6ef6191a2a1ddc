package substrait

import (
	"math/big"
	"slices"
	"unicode/utf8"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

func (l *lowering) constant(v value.Value, t *types.Type, nullable bool) *pb.Expression {
	if text, ok := v.(string); ok && !utf8.ValidString(text) { // protobuf holds no such string
		l.needOwnExtension("a string that is not valid UTF-8")
		bytes := l.constant([]byte(text), types.Binary, false)
		return l.scalar(&invocation{
			urn: ownURN, name: "spark_cast:any", args: []*pb.Expression{bytes}, result: t, nullable: nullable,
		})
	}
	return &pb.Expression{RexType: &pb.Expression_Literal_{Literal: l.literal(v, t, nullable)}}
}

func (l *lowering) literal(v value.Value, t *types.Type, nullable bool) *pb.Expression_Literal {
	out := &pb.Expression_Literal{Nullable: nullable}
	switch v := v.(type) {
	case nil:
		out.Nullable, out.LiteralType = false, &pb.Expression_Literal_Null{Null: l.dataType(t, true)}
	case bool:
		out.LiteralType = &pb.Expression_Literal_Boolean{Boolean: v}
	case int64:
		if t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampNTZ {
			l.need(function.ReadsTimestampConstants)
		}
		setInteger(out, v, t)
	case float64:
		if out.LiteralType = (&pb.Expression_Literal_Fp64{Fp64: v}); t.Kind == types.KindFloat {
			out.LiteralType = &pb.Expression_Literal_Fp32{Fp32: float32(v)}
		}
	case *big.Int:
		decimal := &pb.Expression_Literal_Decimal{
			Value: littleEndian(v), Precision: int32(t.Precision), Scale: int32(t.Scale),
		}
		out.LiteralType = &pb.Expression_Literal_Decimal_{Decimal: decimal}
	case string:
		if !utf8.ValidString(v) {
			panic(diag.New(diag.IncqlUncovered, "Substrait cannot express a nested string that is not valid UTF-8"))
		}
		out.LiteralType = &pb.Expression_Literal_String_{String_: v}
	case []byte:
		out.LiteralType = &pb.Expression_Literal_Binary{Binary: v}
	case value.Interval:
		out.LiteralType = &pb.Expression_Literal_IntervalCompound_{IntervalCompound: &pb.Expression_Literal_IntervalCompound{
			IntervalYearToMonth: yearsAndMonths(int64(v.Months)), IntervalDayToSecond: daysAndSeconds(v.Days, v.Micros),
		}}
	case value.Variant:
		parts := []*pb.Expression_Literal{l.literal(v.Value, types.Binary, false), l.literal(v.Metadata, types.Binary, false)}
		out.LiteralType = &pb.Expression_Literal_UserDefined_{UserDefined: &pb.Expression_Literal_UserDefined{
			TypeAnchorType: &pb.Expression_Literal_UserDefined_TypeReference{TypeReference: l.declare(ownURN, t.String(), true)},
			Val:            &pb.Expression_Literal_UserDefined_Struct{Struct: &pb.Expression_Literal_Struct{Fields: parts}},
		}}
	case value.Map:
		l.setMap(out, v, t)
	case []value.Value:
		l.setItems(out, v, t)
	}
	return out
}

func setInteger(out *pb.Expression_Literal, n int64, t *types.Type) {
	switch t.Kind {
	case types.KindByte:
		out.LiteralType = &pb.Expression_Literal_I8{I8: int32(n)}
	case types.KindShort:
		out.LiteralType = &pb.Expression_Literal_I16{I16: int32(n)}
	case types.KindInt:
		out.LiteralType = &pb.Expression_Literal_I32{I32: int32(n)}
	case types.KindDate:
		out.LiteralType = &pb.Expression_Literal_Date{Date: int32(n)}
	case types.KindTimestampNTZ:
		out.LiteralType = &pb.Expression_Literal_PrecisionTimestamp_{
			PrecisionTimestamp: &pb.Expression_Literal_PrecisionTimestamp{Precision: microseconds, Value: n},
		}
	case types.KindTimestamp:
		out.LiteralType = &pb.Expression_Literal_PrecisionTimestampTz{
			PrecisionTimestampTz: &pb.Expression_Literal_PrecisionTimestamp{Precision: microseconds, Value: n},
		}
	case types.KindTime:
		out.LiteralType = &pb.Expression_Literal_PrecisionTime_{
			PrecisionTime: &pb.Expression_Literal_PrecisionTime{Precision: microseconds, Value: n},
		}
	case types.KindYearMonth:
		out.LiteralType = &pb.Expression_Literal_IntervalYearToMonth_{IntervalYearToMonth: yearsAndMonths(n)}
	case types.KindDayTime:
		out.LiteralType = &pb.Expression_Literal_IntervalDayToSecond_{
			IntervalDayToSecond: daysAndSeconds(int32(n/value.MicrosPerDay), n%value.MicrosPerDay),
		}
	default:
		out.LiteralType = &pb.Expression_Literal_I64{I64: n}
	}
}

func yearsAndMonths(months int64) *pb.Expression_Literal_IntervalYearToMonth {
	return &pb.Expression_Literal_IntervalYearToMonth{Years: int32(months / 12), Months: int32(months % 12)}
}

func daysAndSeconds(days int32, micros int64) *pb.Expression_Literal_IntervalDayToSecond {
	seconds := value.FloorDiv(micros, value.MicrosPerSecond)
	if seconds != int64(int32(seconds)) {
		panic(diag.New(diag.IncqlUncovered, "Substrait cannot express an interval of %d seconds", seconds))
	}
	return &pb.Expression_Literal_IntervalDayToSecond{
		Days: days, Seconds: int32(seconds), Subseconds: value.FloorMod(micros, value.MicrosPerSecond),
		PrecisionMode: &pb.Expression_Literal_IntervalDayToSecond_Precision{Precision: microseconds},
	}
}

// littleEndian returns n in 16 bytes of two's complement.
func littleEndian(n *big.Int) []byte {
	encoded := new(big.Int).Mod(n, new(big.Int).Lsh(big.NewInt(1), 128)).FillBytes(make([]byte, 16))
	slices.Reverse(encoded)
	return encoded
}

func (l *lowering) setMap(out *pb.Expression_Literal, m value.Map, t *types.Type) {
	if len(m.Keys) == 0 {
		out.LiteralType = &pb.Expression_Literal_EmptyMap{EmptyMap: l.dataType(t, out.Nullable).GetMap()}
		return
	}
	entries := make([]*pb.Expression_Literal_Map_KeyValue, len(m.Keys))
	for i, key := range m.Keys {
		entries[i] = &pb.Expression_Literal_Map_KeyValue{
			Key: l.literal(key, t.Key, false), Value: l.literal(m.Values[i], t.Element, t.ContainsNull),
		}
	}
	out.LiteralType = &pb.Expression_Literal_Map_{Map: &pb.Expression_Literal_Map{KeyValues: entries}}
}

func (l *lowering) setItems(out *pb.Expression_Literal, items []value.Value, t *types.Type) {
	switch {
	case t.Kind == types.KindStruct:
		fields := make([]*pb.Expression_Literal, len(items))
		for i, f := range t.Fields {
			fields[i] = l.literal(items[i], f.Type, f.Nullable)
		}
		out.LiteralType = &pb.Expression_Literal_Struct_{Struct: &pb.Expression_Literal_Struct{Fields: fields}}
	case len(items) == 0:
		out.LiteralType = &pb.Expression_Literal_EmptyList{EmptyList: l.dataType(t, out.Nullable).GetList()}
	default:
		elements := xslices.Map(items, func(v value.Value) *pb.Expression_Literal {
			return l.literal(v, t.Element, t.ContainsNull)
		})
		out.LiteralType = &pb.Expression_Literal_List_{List: &pb.Expression_Literal_List{Values: elements}}
	}
}
