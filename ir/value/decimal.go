package value

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"sync"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
)

// Rounding says which way a quotient that is not whole goes.
type Rounding uint8

// The ways to round.
const (
	HalfUp Rounding = iota // a tie goes away from zero
	HalfEven
	Floor
	Ceiling
	Down // toward zero
)

var powersOfTen = sync.OnceValue(func() (powers [4 * types.MaxPrecision]*big.Int) {
	powers[0] = big.NewInt(1)
	for i := 1; i < len(powers); i++ {
		powers[i] = new(big.Int).Mul(powers[i-1], big.NewInt(10))
	}
	return powers
})

// Pow10 returns ten to the power n. Like every value, the result must not be changed.
func Pow10(n int) *big.Int {
	if n < 4*types.MaxPrecision {
		return powersOfTen()[n]
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// goesAway reports whether a quotient that is not whole moves away from zero.
func (r Rounding) goesAway(negative, pastHalf, isHalf, isOdd bool) bool {
	switch r {
	case HalfUp:
		return pastHalf || isHalf
	case HalfEven:
		return pastHalf || isHalf && isOdd
	case Floor:
		return negative
	case Ceiling:
		return !negative
	}
	return false
}

// Divide returns a/b, rounded to a whole number.
func Divide(a, b *big.Int, rounding Rounding) *big.Int {
	quotient, rest := new(big.Int).QuoRem(a, b, new(big.Int))
	if rest.Sign() == 0 {
		return quotient
	}
	sign, half := a.Sign()*b.Sign(), rest.Lsh(rest, 1).CmpAbs(b)
	if rounding.goesAway(sign < 0, half > 0, half == 0, quotient.Bit(0) == 1) {
		quotient.Add(quotient, rest.SetInt64(int64(sign)))
	}
	return quotient
}

// Rescale returns an unscaled decimal at another scale. Either scale may be negative.
func Rescale(unscaled *big.Int, from, to int, rounding Rounding) *big.Int {
	switch {
	case from == to || unscaled.Sign() == 0:
		return unscaled
	case from < to:
		return new(big.Int).Mul(unscaled, Pow10(to-from))
	}
	// Dropping more digits than there are gives the same result, however many more.
	return Divide(unscaled, Pow10(min(from-to, unscaled.BitLen()/3+2)), rounding)
}

// FitDecimal rounds an unscaled decimal half up to the type's scale, and fails if it then has too many digits.
func FitDecimal(unscaled *big.Int, scale int, to *types.Type) (Value, error) {
	if scale < -1000 && unscaled.Sign() != 0 { // 1e2000000000 must not be written out
		return nil, diag.New(diag.NumericValueOutOfRangeWithSuggestion, "%sE+%d does not fit in %s",
			unscaled, -scale, to.SQL())
	}
	fitted := Rescale(unscaled, scale, to.Scale, HalfUp)
	if fitted.CmpAbs(Pow10(to.Precision)) >= 0 {
		return nil, diag.New(diag.NumericValueOutOfRangeWithSuggestion, "%s does not fit in %s",
			PlainDecimal(Rescale(unscaled, scale, max(scale, 0), Down), scale), to.SQL())
	}
	return fitted, nil
}

// ParseDecimal reads digits with an optional sign, point and exponent. The scale is negative for "1e3".
func ParseDecimal(text string) (unscaled *big.Int, scale int, ok bool) {
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		exponent, err := strconv.ParseInt(text[i+1:], 10, 32)
		if err != nil {
			return nil, 0, false
		}
		text, scale = text[:i], -int(exponent)
	}
	text, negative := cutSign(text)
	whole, fraction, _ := strings.Cut(text, ".")
	if !allDigits(whole + fraction) {
		return nil, 0, false
	}
	// Reading takes quadratic time. Past any type's precision, digits only break ties, which one digit can do for all.
	const mostDigits = 2000
	digits := whole + fraction
	if len(digits) > mostDigits {
		digits = "0" + strings.TrimLeft(digits, "0")
	}
	if dropped := len(digits) - mostDigits - 1; dropped > 0 {
		last := "0"
		if strings.Trim(digits[mostDigits:], "0") != "" {
			last = "1"
		}
		digits, scale = digits[:mostDigits]+last, scale-dropped
	}
	if small, err := strconv.ParseInt(digits, 10, 64); err == nil { // several times faster
		unscaled = big.NewInt(small)
	} else {
		unscaled, _ = new(big.Int).SetString(digits, 10)
	}
	if negative {
		unscaled.Neg(unscaled)
	}
	return unscaled, scale + len(fraction), true
}

// DoubleToDecimal returns the decimal that a finite double prints as.
func DoubleToDecimal(x float64) (unscaled *big.Int, scale int) {
	unscaled, scale, _ = ParseDecimal(FormatFloat(x, 64))
	return unscaled, scale
}

// DecimalToFloat returns the nearest number of that many bits, 32 or 64.
func DecimalToFloat(unscaled *big.Int, scale, bits int) float64 {
	if bits == 64 && unscaled.BitLen() <= 53 && scale >= 0 && scale <= 22 {
		return float64(unscaled.Int64()) / math.Pow10(scale) // both are exact, so this rounds once
	}
	x, _ := strconv.ParseFloat(unscaled.String()+"e"+strconv.Itoa(-scale), bits) // out of range is an infinity
	return x
}

// ScientificDecimal writes a decimal as Java does: with an exponent once it is below a millionth.
func ScientificDecimal(unscaled *big.Int, scale int) string {
	digits, negative := strings.CutPrefix(unscaled.String(), "-")
	exponent := len(digits) - 1 - scale
	if exponent >= -6 {
		return PlainDecimal(unscaled, scale)
	}
	if len(digits) > 1 {
		digits = digits[:1] + "." + digits[1:]
	}
	return signed(negative, digits+"E"+strconv.Itoa(exponent))
}

// LowBits returns the lowest 64 bits of a number, in two's complement.
func LowBits(n *big.Int) int64 {
	if n.IsInt64() {
		return n.Int64()
	}
	return int64(new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
}

// PlainDecimal writes an unscaled decimal with all of its scale's digits, and no exponent.
func PlainDecimal(unscaled *big.Int, scale int) string {
	digits, negative := strings.CutPrefix(unscaled.String(), "-")
	if scale > 0 {
		digits = strings.Repeat("0", max(0, scale+1-len(digits))) + digits
		digits = digits[:len(digits)-scale] + "." + digits[len(digits)-scale:]
	}
	if negative {
		return "-" + digits
	}
	return digits
}
