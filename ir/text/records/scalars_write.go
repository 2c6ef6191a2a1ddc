package records

import (
	"math/big"
	"strconv"
	"time"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/datetime"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// Writer appends the text of a column's row. It is safe for concurrent use.
type Writer func(out []byte, c *vector.Column, i int) []byte

// printer returns what writes a value that is neither null nor nested.
func (s spelling) printer(t *types.Type) func(value.Value) string {
	switch {
	case t.Kind == types.KindDecimal:
		return func(v value.Value) string { return value.ScientificDecimal(v.(*big.Int), t.Scale) }
	case t.IsDateTime():
		write := s.timeWriter(t)
		return func(v value.Value) string { return string(write(nil, v.(int64))) }
	}
	return func(v value.Value) string { return value.Text(v, t, s.zone) }
}

// writer is printer for a column.
func (s spelling) writer(t *types.Type) Writer {
	const mostPlainScale = 6 // beyond it, a decimal may have an exponent
	switch {
	case t.Kind == types.KindString:
		return func(out []byte, c *vector.Column, i int) []byte { return append(out, c.Bytes(i)...) }
	case t.Kind == types.KindBoolean:
		return func(out []byte, c *vector.Column, i int) []byte { return strconv.AppendBool(out, c.Bool(i)) }
	case t.IsIntegral():
		return func(out []byte, c *vector.Column, i int) []byte { return value.AppendInt(out, c.Int(i)) }
	case t.IsFloating():
		bits := value.Bits(t)
		return func(out []byte, c *vector.Column, i int) []byte { return value.AppendFloat(out, c.Float(i), bits) }
	case t.IsDateTime():
		write := s.timeWriter(t)
		return func(out []byte, c *vector.Column, i int) []byte { return write(out, c.Int(i)) }
	}
	boxed := printing(s.printer(t))
	if t.Kind != types.KindDecimal {
		return boxed
	}
	return func(out []byte, c *vector.Column, i int) []byte {
		if n := c.Decimal(i); t.Scale <= mostPlainScale || !n.Fits(t.Scale-mostPlainScale) {
			return n.AppendPlain(out, t.Scale)
		}
		return boxed(out, c, i)
	}
}

func printing(printer func(value.Value) string) Writer {
	return func(out []byte, c *vector.Column, i int) []byte { return append(out, printer(c.Value(i))...) }
}

func (s spelling) timeWriter(t *types.Type) func(out []byte, n int64) []byte {
	var pattern datetime.Formatter
	zone, unit := s.zone, int64(1)
	if option := timeOptions[t.Kind]; s.isLegacy(t) {
		pattern = s.legacyPattern(t)
	} else if pattern = compile(s.options.Text(option.name, option.written), false); t.Kind != types.KindTimestamp {
		zone = time.UTC
	}
	if t.Kind == types.KindDate {
		unit = value.MicrosPerDay
	}
	return func(out []byte, n int64) []byte { return diag.Must(pattern.Append(out, n*unit, zone)) }
}
