package kernel

import (
	"math"
	"math/bits"
	"sync"

	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// A bulk computes a decimal for each row in one loop, since a call for each would cost more than the arithmetic.
// What it leaves in the place of a null does not count. If one row is beyond it, it reports false for all.
type bulk func(args []vector.Column, results []value.Int128) bool

// operand is a factor or a divisor: an argument, or else a power of ten.
type operand struct{ arg, power int }

func argumentAt(i int) operand { return operand{arg: i} }
func tenTo(power int) operand  { return operand{arg: -1, power: power} }

// narrowDigits is the most digits that 64 bits always hold.
const narrowDigits = 18

// load reports whether each row fits in 64 bits. A null becomes 1, which no operation fails at.
func (o operand) load(args []vector.Column, rows []int64) bool {
	if o.arg >= 0 {
		return args[o.arg].Narrow(rows, 1)
	}
	factor, _ := value.Ten(o.power)
	for i := range rows {
		rows[i] = int64(factor.Low)
	}
	return true
}

var operandRows = sync.Pool{New: func() any { return new([]int64) }}

// bulkMulDiv returns the bulk of a*b/c, rounded half up, in 64 bits. It is nil if a constant does not fit in those.
// If it were inlined, the compiler would inline nothing into the loop.
//
//go:noinline
func bulkMulDiv(a, b, c operand, result *types.Type) bulk {
	if min(a.power, b.power, c.power) < 0 || max(a.power, b.power, c.power) > narrowDigits {
		return nil
	}
	largest := uint64(math.MaxInt64)
	if limit, _ := value.Ten(result.Precision); result.Precision <= narrowDigits {
		largest = limit.Low - 1
	}
	return func(args []vector.Column, results []value.Int128) bool {
		count, room := len(results), operandRows.Get().(*[]int64)
		defer operandRows.Put(room)
		if len(*room) < 3*count {
			*room = make([]int64, 3*count)
		}
		x, y, z := (*room)[:count], (*room)[count:][:count], (*room)[2*count:][:count]
		if !a.load(args, x) || !b.load(args, y) || !c.load(args, z) {
			return false
		}
		for i := range results {
			sign, divisor := (x[i]^y[i]^z[i])>>63, magnitude(z[i])
			high, low := bits.Mul64(magnitude(x[i]), magnitude(y[i]))
			if high >= divisor {
				return false
			}
			quotient, rest := bits.Div64(high, low, divisor)
			if quotient >= largest {
				return false
			}
			_, belowHalf := bits.Sub64(rest, divisor-rest, 0) // without a branch, which no processor could predict
			results[i] = value.Widen((int64(quotient+1-belowHalf) ^ sign) - sign)
		}
		return true
	}
}

func magnitude(n int64) uint64 { return uint64((n ^ n>>63) - n>>63) }

// bulkRescale takes the first argument, a decimal or an integer, to a decimal type.
func bulkRescale(scale int, to *types.Type) bulk {
	return bulkMulDiv(argumentAt(0), tenTo(max(to.Scale-scale, 0)), tenTo(max(scale-to.Scale, 0)), to)
}

//go:noinline
func bulkFromFloats(to *types.Type) bulk {
	return func(args []vector.Column, results []value.Int128) bool {
		for i := range results {
			if c := &args[0]; !c.IsNull(i) {
				n, ok := value.DoubleToInt128(c.Float(i), to.Scale, value.HalfUp)
				if results[i] = n; !ok || !n.Fits(to.Precision) {
					return false
				}
			}
		}
		return true
	}
}

// try appends all rows, or none.
func (b bulk) try(args []vector.Column, nullable []*vector.Column, count int, out *vector.Builder) bool {
	before := out.Len()
	if !b(args, out.Decimals(count)) {
		out.Truncate(before)
		return false
	}
	for i := 0; nullable != nil && i < count; i++ {
		if hasNull(nullable, i) {
			out.MakeNull(before + i)
		}
	}
	return true
}
