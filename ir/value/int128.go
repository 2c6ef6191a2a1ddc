package value

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/holiman/uint256"

	"github.com/incql/incql/ir/types"
)

// Int128 is an unscaled decimal, as Arrow and DuckDB hold it. Its arithmetic allocates nothing.
// Where that reports failure, the arithmetic of big integers has the answer or the error.
type Int128 struct {
	Low  uint64
	High int64
}

// Widen returns a number in 128 bits.
func Widen(n int64) Int128 { return Int128{uint64(n), n >> 63} }

// Int128Of returns the lowest 128 bits of a number.
func Int128Of(n *big.Int) Int128 {
	if n.IsInt64() {
		return Widen(n.Int64())
	}
	return Int128{uint64(LowBits(n)), LowBits(new(big.Int).Rsh(n, 64))}
}

// Int64 returns the lowest 64 bits, and whether they are the whole number.
func (a Int128) Int64() (int64, bool) { return int64(a.Low), a.High == int64(a.Low)>>63 }

// Big returns the number as a Value holds it.
func (a Int128) Big() *big.Int {
	if n, ok := a.Int64(); ok {
		return big.NewInt(n)
	}
	n := big.NewInt(a.High)
	return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(a.Low))
}

// Negated returns -a. No decimal is the one number that has no negative.
func (a Int128) Negated() Int128 {
	low, borrow := bits.Sub64(0, a.Low, 0)
	return Int128{low, -a.High - int64(borrow)}
}

func (a Int128) abs() Int128 {
	if a.High < 0 {
		return a.Negated()
	}
	return a
}

// Add returns a+b.
func (a Int128) Add(b Int128) (Int128, bool) {
	low, carry := bits.Add64(a.Low, b.Low, 0)
	high := a.High + b.High + int64(carry)
	return Int128{low, high}, (a.High^high)&(b.High^high) >= 0
}

var tens = func() (powers [types.MaxPrecision + 1]Int128) {
	powers[0].Low = 1
	for i := 1; i < len(powers); i++ {
		carry, low := bits.Mul64(powers[i-1].Low, 10)
		powers[i] = Int128{low, powers[i-1].High*10 + int64(carry)}
	}
	return powers
}()

// Ten returns ten to a power from 0 to 38.
func Ten(power int) (Int128, bool) {
	if uint(power) >= uint(len(tens)) {
		return Int128{}, false
	}
	return tens[power], true
}

// Fits reports whether a has at most that many digits.
func (a Int128) Fits(precision int) bool {
	size, limit := a.abs(), tens[precision]
	return uint64(size.High) < uint64(limit.High) || size.High == limit.High && size.Low < limit.Low
}

// MulDiv returns a*b/c, rounded once. It fails if c is zero.
func MulDiv(a, b, c Int128, rounding Rounding) (Int128, bool) {
	negative := a.High^b.High^c.High < 0
	a, b, c = a.abs(), b.abs(), c.abs()
	high, low := bits.Mul64(a.Low, b.Low)
	if a.High|b.High|c.High != 0 || high >= c.Low {
		return mulDivWide(a, b, c, negative, rounding)
	}
	quotient := Int128{Low: low}
	if c.Low != 1 {
		var rest uint64
		quotient.Low, rest = bits.Div64(high, low, c.Low)
		other := c.Low - rest
		if rest != 0 && rounding.goesAway(negative, rest > other, rest == other, quotient.Low&1 == 1) {
			quotient, _ = quotient.Add(Int128{Low: 1})
		}
	}
	if negative {
		return quotient.Negated(), true
	}
	return quotient, true
}

func mulDivWide(a, b, c Int128, negative bool, rounding Rounding) (Int128, bool) {
	x, y, divisor := uint256.Int{a.Low, uint64(a.High)}, uint256.Int{b.Low, uint64(b.High)},
		uint256.Int{c.Low, uint64(c.High)}
	if divisor.IsZero() {
		return Int128{}, false
	}
	var quotient, rest uint256.Int
	quotient.DivMod(x.Mul(&x, &y), &divisor, &rest)
	half := rest.Lsh(&rest, 1).Cmp(&divisor)
	if !rest.IsZero() && rounding.goesAway(negative, half > 0, half == 0, quotient[0]&1 == 1) {
		quotient.AddUint64(&quotient, 1)
	}
	result := Int128{quotient[0], int64(quotient[1])}
	if negative {
		result = result.Negated()
	}
	return result, quotient.BitLen() < 128
}

// Rescale returns a decimal at another scale.
func (a Int128) Rescale(from, to int, rounding Rounding) (Int128, bool) {
	factor, ok := Ten(max(to-from, from-to))
	switch {
	case from == to || !ok:
		return a, ok
	case from < to:
		return MulDiv(a, factor, tens[0], rounding)
	}
	return MulDiv(a, tens[0], factor, rounding)
}

// Fit is FitDecimal.
func (a Int128) Fit(scale int, to *types.Type) (Int128, bool) {
	fitted, ok := a.Rescale(scale, to.Scale, HalfUp)
	return fitted, ok && fitted.Fits(to.Precision)
}

// Double is DecimalToFloat for 64 bits. It fails unless one division of exact doubles gives that.
func (a Int128) Double(scale int) (float64, bool) {
	n, ok := a.Int64()
	return float64(n) / math.Pow10(scale), ok && n < 1<<53 && n > -1<<53 && scale >= 0 && scale <= 22
}

// AppendPlain appends what PlainDecimal returns, for a scale that a type can have.
func (a Int128) AppendPlain(out []byte, scale int) []byte {
	const lowDigits = 19
	if a.High < 0 {
		out, a = append(out, '-'), a.Negated()
	}
	var room [2 * lowDigits]byte
	digits := room[:0]
	if a.High == 0 {
		digits = strconv.AppendUint(digits, a.Low, 10)
	} else {
		high, low := bits.Div64(uint64(a.High), a.Low, tens[lowDigits].Low)
		digits = strconv.AppendUint(digits, high, 10)
		for power := lowDigits - 1; power >= 0; power-- {
			digits = append(digits, byte('0'+low/tens[power].Low%10))
		}
	}
	whole := len(digits) - scale
	switch {
	case scale == 0:
		return append(out, digits...)
	case whole > 0:
		return append(append(append(out, digits[:whole]...), '.'), digits[whole:]...)
	}
	for out = append(out, "0."...); whole < 0; whole++ {
		out = append(out, '0')
	}
	return append(out, digits...)
}

// DoubleToInt128 rounds the decimal that a double prints as to a scale, to the nearest.
func DoubleToInt128(x float64, scale int, rounding Rounding) (Int128, bool) {
	// Away from a tie, the binary value rounds as its printed digits do.
	scaled := x * math.Pow10(scale)
	if nearest := math.RoundToEven(scaled); math.Abs(scaled) < 1e12 && math.Abs(scaled-nearest) < 0.499 {
		return Widen(int64(nearest)), true
	}
	return printedToInt128(x, scale, rounding)
}

func printedToInt128(x float64, scale int, rounding Rounding) (Int128, bool) {
	// A decimal of up to 15 digits is the one that the nearest double prints as.
	if millionths := math.RoundToEven(x * 1e6); math.Abs(millionths) < 1e15 && millionths/1e6 == x {
		return Widen(int64(millionths)).Rescale(6, scale, rounding)
	}
	if !printsPlainly(x) {
		return Int128{}, false
	}
	var room [32]byte
	plain, ok := ScanPlain(string(strconv.AppendFloat(room[:0], x, 'f', -1, 64)))
	if !ok {
		return Int128{}, false
	}
	return Widen(plain.Unscaled()).Rescale(plain.Scale, scale, rounding)
}
