package vector

import (
	"encoding/binary"
	"math"

	"github.com/incql/incql/ir/types"
)

// AppendKey appends bytes that two rows of one type share exactly if Spark puts them in one group.
func (c *Column) AppendKey(out []byte, i int) []byte {
	if c.IsNull(i) {
		return append(out, 0)
	}
	out = append(out, 1)
	from, to := i, i+1
	switch shape := ShapeOf(c.Type); {
	case shape == Text:
		text := c.Bytes(i)
		return append(binary.AppendUvarint(out, uint64(len(text))), text...)
	case shape == List:
		from, to = c.Span(i)
		out = binary.AppendUvarint(out, uint64(to-from))
	case shape == Struct:
	case c.Type.Kind == types.KindDecimal:
		n := c.Decimal(i)
		return binary.AppendVarint(binary.AppendUvarint(out, n.Low), n.High)
	case c.Type.IsFloating():
		x := c.Float(i) + 0 // which takes the sign off a zero
		if math.IsNaN(x) {
			x = math.NaN()
		}
		return binary.LittleEndian.AppendUint64(out, math.Float64bits(x))
	default:
		return binary.AppendVarint(out, c.Int(i))
	}
	for j := range c.Parts {
		for k := from; k < to; k++ {
			out = c.Parts[j].AppendKey(out, k)
		}
	}
	return out
}
