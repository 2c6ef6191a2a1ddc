package avro

import (
	"math"
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

const microsPerMilli = 1000

// scalarDecoder returns nil if Spark does not read the expected schema as the type.
func (b binding) scalarDecoder(written, expected *Schema, t *types.Type) Decoder {
	if expected.logical == customDecimal {
		scalarType(expected) // which refuses it
	}
	switch kind := expected.kind; {
	case kind == "null" && t.Kind == types.KindVoid:
		return appendNull
	case kind == "boolean" && t.Kind == types.KindBoolean:
		return func(in *Input, out *vector.Builder) { out.Bool(in.take(1)[0] == 1) }
	case kind == "float" && t.IsFloating(), (kind == "int" || kind == "double") && t.Kind == types.KindDouble:
		return floatDecoder(written, kind == "float")
	case kind == "int" || kind == "long":
		convert, read := b.integerConversion(expected, t), (*Input).long
		if written.kind == "int" {
			read = (*Input).int
		}
		if convert != nil {
			return func(in *Input, out *vector.Builder) { out.Int(convert(read(in))) }
		}
	case kind == "string" && t.Kind == types.KindString:
		return func(in *Input, out *vector.Builder) { out.Bytes(checkedText(in.bytes())) }
	case kind == "enum" && t.Kind == types.KindString:
		return b.enumDecoder(written, expected)
	case kind == "bytes" || kind == "fixed":
		return b.bytesDecoder(expected, t)
	}
	return nil
}

func checkedText(text []byte) []byte {
	if !utf8.Valid(text) {
		panic(diag.Unsupported("reading the Avro string %.40q, which is not UTF-8,", text))
	}
	return text
}

func floatDecoder(written *Schema, isSingle bool) Decoder {
	switch {
	case written.kind == "double":
		return func(in *Input, out *vector.Builder) { out.Float(in.double()) }
	case written.kind == "float":
		return func(in *Input, out *vector.Builder) { out.Float(in.float()) }
	case isSingle:
		return func(in *Input, out *vector.Builder) { out.Float(float64(float32(in.long()))) }
	}
	return func(in *Input, out *vector.Builder) { out.Float(float64(in.long())) }
}

// microsPerUnit returns 0 unless a long can hold the type of timestamp. One without a logical type counts milliseconds.
func microsPerUnit(s *Schema, t *types.Type) int64 {
	switch {
	case s.logical == "":
		return microsPerMilli
	case logicalTypes[s.logical] == nil || logicalTypes[s.logical].Kind != t.Kind:
		return 0
	case s.logical == "timestamp-millis" || s.logical == "local-timestamp-millis":
		return microsPerMilli
	}
	return 1
}

func (b binding) integerConversion(s *Schema, t *types.Type) conversion {
	isInt := s.kind == "int"
	switch {
	case t.Kind == types.KindLong, !isInt && t.Kind == types.KindDayTime,
		isInt && (t.Kind == types.KindInt || t.Kind == types.KindYearMonth):
		return unchanged
	case !t.IsDateTime() || scalarType(s).IsInterval():
		return nil
	}
	dates, instants := b.readCalendar()
	unit := microsPerUnit(s, t)
	switch {
	case t.Kind == types.KindDate && isInt:
		return dates
	case t.Kind == types.KindDate: // as early releases of Spark wrote dates
		return func(millis int64) int64 { return int64(int32(millis / (value.MicrosPerDay / microsPerMilli))) }
	case t.Kind == types.KindTimestampNTZ && s.logical == "date":
		return func(days int64) int64 { return b.scaled(dates(days), value.MicrosPerDay) }
	case isInt || unit == 0:
		return nil
	case t.Kind == types.KindTimestampNTZ:
		instants = unchanged
	}
	if unit == 1 {
		return instants
	}
	return func(count int64) int64 { return instants(b.scaled(count, unit)) }
}

func (b binding) scaled(count, unit int64) int64 {
	if count > math.MaxInt64/unit || count < math.MinInt64/unit {
		panic(invalid("%s holds %d, which is past the range of a timestamp", b.place(), count))
	}
	return count * unit
}

func (b binding) enumDecoder(written, expected *Schema) Decoder {
	symbols := slices.Clone(written.symbols)
	for i, symbol := range symbols {
		if written != expected && !slices.Contains(expected.symbols, symbol) {
			symbols[i] = expected.otherSymbol
		}
	}
	return func(in *Input, out *vector.Builder) {
		i := in.choice(len(symbols))
		if symbols[i] == "" {
			panic(invalid("%s holds the symbol %s, which avroSchema lacks", b.place(), written.symbols[i]))
		}
		out.Text(symbols[i])
	}
}

func (b binding) bytesDecoder(s *Schema, t *types.Type) Decoder {
	read := (*Input).bytes
	if s.kind == "fixed" {
		read = func(in *Input) []byte { return in.take(int64(s.size)) }
	}
	if t.Kind == types.KindBinary {
		return func(in *Input, out *vector.Builder) { out.Bytes(read(in)) }
	}
	if t.Kind != types.KindDecimal || s.logical != "decimal" || s.precision-s.scale > t.Precision-t.Scale {
		return nil
	}
	limit := value.Pow10(scalarType(s).Precision)
	return func(in *Input, out *vector.Builder) {
		data := read(in)
		unscaled := new(big.Int).SetBytes(data)
		if len(data) > 0 && int8(data[0]) < 0 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
		}
		if len(data) == 0 || unscaled.CmpAbs(limit) >= 0 {
			panic(invalid("%s holds no decimal of %d digits", b.place(), s.precision))
		}
		if fitted, err := value.FitDecimal(unscaled, s.scale, t); err == nil {
			out.Value(fitted)
		} else { // it was rounded up to another digit
			out.Null()
		}
	}
}
