package value

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"github.com/incql/incql/ir/types"
)

// Bits returns the width of an integral, floating, date or interval type.
func Bits(t *types.Type) int {
	switch t.Kind {
	case types.KindByte:
		return 8
	case types.KindShort:
		return 16
	case types.KindInt, types.KindFloat, types.KindDate, types.KindYearMonth:
		return 32
	}
	return 64
}

// Wrap keeps the lowest bits of n, as a signed number. A number fits a width if that leaves it unchanged.
func Wrap(n int64, bits int) int64 { return n << (64 - bits) >> (64 - bits) }

// Saturate drops the fraction as Java does: NaN is 0, and a number out of range is the nearest that fits.
func Saturate(x float64, bits int) int64 {
	switch limit := math.Ldexp(1, bits-1); {
	case math.IsNaN(x):
		return 0
	case x >= limit:
		return math.MaxInt64 >> (64 - bits)
	case x <= -limit:
		return math.MinInt64 >> (64 - bits)
	}
	return int64(x)
}

// FloorDiv divides by a positive number, rounding toward negative infinity.
func FloorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// FloorMod returns what FloorDiv leaves over, which is never negative.
func FloorMod(a, b int64) int64 { return a - FloorDiv(a, b)*b }

// FormatFloat writes a float (32 bits) or a double (64) as Java does, such as "100.0" or "1.0E7".
func FormatFloat(x float64, bits int) string {
	var room [32]byte
	return string(AppendFloat(room[:0], x, bits))
}

// AppendFloat appends what FormatFloat returns.
func AppendFloat(out []byte, x float64, bits int) []byte {
	switch cents := math.RoundToEven(x * 100); {
	case cents >= 1 && cents < 1e9 && cents/100 == x && bits == 64: // as most amounts are, whose digits need no search
		n := uint64(cents)
		out = append(AppendInt(out, int64(n/100)), '.', byte('0'+n/10%10), byte('0'+n%10))
		if n%10 == 0 {
			return out[:len(out)-1]
		}
		return out
	case printsPlainly(x):
		if out = strconv.AppendFloat(out, x, 'f', -1, bits); x == math.Trunc(x) {
			return append(out, ".0"...)
		}
		return out
	case math.IsNaN(x):
		return append(out, "NaN"...)
	case math.IsInf(x, 0):
		return append(out, signed(x < 0, "Infinity")...)
	}
	digits, exponent := javaDigits(math.Abs(x), bits)
	if digits = strings.TrimRight(digits, "0"); len(digits) == 1 {
		digits += "0"
	}
	return append(out, signed(x < 0, digits[:1]+"."+digits[1:]+"E"+strconv.Itoa(exponent))...)
}

// printsPlainly reports whether Java writes a number in its shortest digits, and without an exponent.
func printsPlainly(x float64) bool {
	size := math.Abs(x)
	return x == 0 || size >= 1e-3 && size < 1e7
}

// javaDigits returns the digits that Java 17 prints, and the first one's power of ten.
// They are the shortest that read back, except for numbers with gaps above one, and for powers of two.
func javaDigits(x float64, bits int) (string, int) {
	precision, least := 53, -1074
	if bits == 32 {
		precision, least = 24, -149
	}
	fraction, power := math.Frexp(x)
	switch gap := max(power-precision, least); {
	case gap > 0 && power <= 63:
		dropped := int(float64(max(gap-2, 0)) * math.Log10(2))
		digits := Divide(big.NewInt(int64(x)), Pow10(dropped), HalfUp).String()
		return digits, len(digits) - 1 + dropped
	case fraction == 0.5:
		return digitsWithin(x, gap-2)
	case gap > 0:
		return digitsWithin(x, gap-1)
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, bits), "e")
	power, _ = strconv.Atoi(exponent)
	return strings.Replace(mantissa, ".", "", 1), power
}

// digitsWithin returns the fewest digits, and at least two, that are nearer to x than two to the power of margin.
func digitsWithin(x float64, margin int) (string, int) {
	exact := new(big.Rat).SetFloat64(x)
	limit, _ := new(big.Float).SetMantExp(big.NewFloat(1), margin).Rat(nil)
	for count := 1; ; count++ {
		text := strconv.FormatFloat(x, 'e', count, 64)
		near, _ := new(big.Rat).SetString(text)
		if near.Abs(near.Sub(near, exact)).Cmp(limit) < 0 {
			mantissa, exponent, _ := strings.Cut(text, "e")
			power, _ := strconv.Atoi(exponent)
			return strings.Replace(mantissa, ".", "", 1), power
		}
	}
}

// ParseFloat reads a float (32 bits) or a double (64) as a cast from a string does.
func ParseFloat(text string, bits int) (float64, bool) {
	if x, ok := plainDouble(text); ok && bits == 64 {
		return x, true
	}
	text = strings.TrimFunc(text, func(r rune) bool { return r <= ' ' })
	body, _ := cutSign(text)
	if body == "" || body[0] != '.' && !isDigit(body[0]) {
		switch lower := strings.ToLower(text); {
		case lower == "nan" || body == "NaN":
			return math.NaN(), true
		case strings.EqualFold(body, "inf") || strings.EqualFold(body, "infinity"):
			x, err := strconv.ParseFloat(lower, bits)
			return x, err == nil
		}
		return 0, false
	}
	if strings.ContainsRune("dDfF", rune(text[len(text)-1])) {
		text = text[:len(text)-1]
	}
	x, err := strconv.ParseFloat(text, bits)
	return x, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.Contains(text, "_")
}

// parseInteger reads a whole number. If lenient, it drops a fraction.
func parseInteger(text string, bits int, lenient bool) (int64, bool) {
	text = trimBlank(text)
	if whole, fraction, found := strings.Cut(text, "."); found && lenient && allDigits("0"+fraction) {
		if digits, _ := cutSign(whole); digits == "" {
			return 0, true
		}
		text = whole
	}
	n, err := strconv.ParseInt(text, 10, bits)
	return n, err == nil
}

func parseBoolean(text string) (result, ok bool) {
	switch strings.ToLower(trimBlank(text)) {
	case "t", "true", "y", "yes", "1":
		return true, true
	case "f", "false", "n", "no", "0":
		return false, true
	}
	return false, false
}

// trimBlank removes ASCII spaces and control characters from both ends.
func trimBlank(text string) string {
	if last := len(text) - 1; last >= 0 && isDigit(text[0]) && isDigit(text[last]) {
		return text
	}
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' || r == 0x7f })
}

func cutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func signed(negative bool, text string) string {
	if negative {
		return "-" + text
	}
	return text
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func countDigits(text string) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

func allDigits(text string) bool { return text != "" && countDigits(text) == len(text) }

// asciiDigit turns a digit of any script into its ASCII form, as Java does when it reads a decimal.
func asciiDigit(r rune) rune {
	for _, digits := range unicode.Nd.R16 {
		if r <= '9' {
			break
		} else if r >= rune(digits.Lo) && r <= rune(digits.Hi) {
			return '0' + (r-rune(digits.Lo))%10
		}
	}
	return r
}
