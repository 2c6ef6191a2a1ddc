package avro

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// scalarEncoder returns nil if Spark does not write the type by the schema.
func (b binding) scalarEncoder(t *types.Type, s *Schema) Encoder {
	switch kind := s.kind; {
	case t.Kind == types.KindBoolean && kind == "boolean":
		return func(out []byte, c *vector.Column, i int) []byte {
			if c.Bool(i) {
				return append(out, 1)
			}
			return append(out, 0)
		}
	case t.Kind == types.KindFloat && kind == "float":
		return func(out []byte, c *vector.Column, i int) []byte {
			return binary.LittleEndian.AppendUint32(out, math.Float32bits(float32(c.Float(i))))
		}
	case t.Kind == types.KindDouble && kind == "double":
		return func(out []byte, c *vector.Column, i int) []byte {
			x := c.Float(i)
			if math.IsNaN(x) {
				return binary.LittleEndian.AppendUint64(out, javaNaN)
			}
			return binary.LittleEndian.AppendUint64(out, math.Float64bits(x))
		}
	case t.Kind == types.KindString && kind == "string", t.Kind == types.KindBinary && kind == "bytes":
		return func(out []byte, c *vector.Column, i int) []byte { return appendBytes(out, c.Bytes(i)) }
	case t.Kind == types.KindString && kind == "enum":
		return func(out []byte, c *vector.Column, i int) []byte {
			at := slices.Index(s.symbols, c.Text(i))
			if at < 0 {
				panic(invalid("%s holds %.100q, which is no symbol of the Avro enum %s", b.place(), c.Text(i), s))
			}
			return appendLong(out, at)
		}
	case t.Kind == types.KindBinary && kind == "fixed":
		return func(out []byte, c *vector.Column, i int) []byte {
			if length := len(c.Bytes(i)); length != s.size {
				panic(invalid("%s holds %d bytes, and in Avro it has %d", b.place(), length, s.size))
			}
			return append(out, c.Bytes(i)...)
		}
	case t.Kind == types.KindDecimal && s.logical == "decimal" && s.precision == t.Precision && s.scale == t.Scale:
		return func(out []byte, c *vector.Column, i int) []byte { return appendDecimal(out, c.Decimal(i), s) }
	}
	if convert := b.storedInteger(t, s); convert != nil {
		return func(out []byte, c *vector.Column, i int) []byte { return appendLong(out, convert(c.Int(i))) }
	}
	return nil
}

// javaNaN is the bits of Java's NaN, which are not those of Go's.
const javaNaN = 0x7ff8 << 48

func (b binding) storedInteger(t *types.Type, s *Schema) conversion {
	dates, instants := b.writeCalendar()
	isLong, unit := t.Kind == types.KindLong || t.Kind == types.KindDayTime, microsPerUnit(s, t)
	switch {
	case s.kind == "int" && t.Kind == types.KindDate:
		return dates
	case s.kind == "int" && !isLong && (t.IsIntegral() || t.Kind == types.KindYearMonth), s.kind == "long" && isLong:
		return unchanged
	case s.kind != "long" || unit == 0:
		return nil
	case t.Kind == types.KindTimestamp:
		return func(micros int64) int64 { return value.FloorDiv(instants(micros), unit) }
	case t.Kind == types.KindTimestampNTZ:
		return func(micros int64) int64 { return value.FloorDiv(micros, unit) }
	}
	return nil
}

// appendDecimal writes two's complement from the high byte on, in as few bytes as may be unless their number is fixed.
func appendDecimal(out []byte, n value.Int128, s *Schema) []byte {
	magnitude := n.Big()
	isNegative := magnitude.Sign() < 0
	if isNegative {
		magnitude.Not(magnitude)
	}
	size := s.size
	if s.kind == "bytes" {
		size = magnitude.BitLen()/8 + 1
		out = appendLong(out, size)
	}
	start := len(out)
	out = append(out, make([]byte, size)...)
	magnitude.FillBytes(out[start:])
	for i := start; isNegative && i < len(out); i++ {
		out[i] = ^out[i]
	}
	return out
}
