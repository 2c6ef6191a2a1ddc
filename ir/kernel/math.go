package kernel

import (
	"encoding/hex"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// realFunction is each function from one double to a double, by its name.
func realFunction(call *plan.Call) (forms, error) {
	return pure1(map[string]func(float64) float64{
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sinh": strictSinh, "cosh": strictCosh, "tanh": strictTanh,
		"asinh": func(x float64) float64 { return areaFunction(x, 1) },
		"acosh": func(x float64) float64 { return areaFunction(x, -1) },
		"atanh": func(x float64) float64 { return 0.5 * (math.Log1p(x) - math.Log1p(-x)) },
		"exp":   strictExp, "expm1": expMinusOne, "sqrt": math.Sqrt, "cbrt": math.Cbrt, "rint": math.RoundToEven,
		"cot": func(x float64) float64 { return 1 / math.Tan(x) },
		"sec": func(x float64) float64 { return 1 / math.Cos(x) },
		"csc": func(x float64) float64 { return 1 / math.Sin(x) },
		"signum": func(x float64) float64 {
			if x == 0 || math.IsNaN(x) {
				return x
			}
			return math.Copysign(1, x)
		},
	}[call.Function()])(call)
}

// expMinusOne avoids math.Expm1 at the end of its range, where that overflows one step early.
func expMinusOne(x float64) float64 {
	if y := math.Expm1(x); !math.IsInf(y, 1) {
		return y
	}
	return strictExp(x)
}

// areaFunction is log(x + sqrt(x*x + shift)), as Spark computes asinh and acosh.
func areaFunction(x, shift float64) float64 {
	switch {
	case shift < 0 && x < 1:
		return math.NaN()
	case math.Abs(x) >= math.Sqrt(math.MaxFloat64):
		return math.Copysign(strictLog(math.Abs(x))+math.Ln2, x)
	}
	return strictLog(x + math.Sqrt(float64(x*x)+shift))
}

// logarithm gives null at and below the asymptote.
func logarithm(asymptote float64, f func(float64) float64) binder {
	return pure1(func(x float64) value.Value {
		if x <= asymptote {
			return nil
		}
		return f(x)
	})
}

var (
	naturalLog   = logarithm(0, strictLog)
	logOfOnePlus = logarithm(-1, math.Log1p)
	decimalLog   = logarithm(0, strictLog10)
	logToBase    = pure2(func(base, x float64) value.Value {
		if base <= 0 || x <= 0 {
			return nil
		}
		return strictLog(x) / strictLog(base)
	})
	power = pure2(func(x, y float64) float64 {
		if math.IsNaN(y) || math.Abs(x) == 1 && math.IsInf(y, 0) {
			return math.NaN() // as in Java, and unlike C
		}
		return math.Pow(x, y)
	})
	hypotenuse = pure2(math.Hypot)
	angle      = pure2(func(y, x float64) float64 { return math.Atan2(y+0, x+0) })
)

var factorial = pure1(func(n int64) value.Value {
	if n < 0 || n > 20 {
		return nil
	}
	return new(big.Int).MulRange(1, n).Int64()
})

// rounder rounds to the digits in the second argument, or to a whole number.
func rounder(rounding value.Rounding) binder {
	return func(call *plan.Call) (forms, error) {
		plain, err := roundAny(rounding)(call)
		try := roundingShortcut(call, rounding)
		f := withShortcut(plain, try)
		if try != nil && rounding == value.HalfUp && call.Result.Kind == types.KindDecimal {
			f.bulk = bulkRescale(call.Params[0].Scale, call.Result)
		}
		return f, err
	}
}

func roundAny(rounding value.Rounding) boxedBinder {
	return checked(func(call *plan.Call, args []value.Value) (value.Value, error) {
		digits := 0
		if len(args) > 1 {
			digits = int(max(min(args[1].(int64), 400), -400)) // further than any double's digits go
		}
		round := func(unscaled *big.Int, scale int) (*big.Int, int) {
			return value.Rescale(unscaled, scale, min(scale, digits), rounding), min(scale, digits)
		}
		switch x := args[0].(type) {
		case *big.Int:
			rounded, scale := round(x, call.Params[0].Scale)
			v, err := value.FitDecimal(rounded, scale, call.Result)
			if err != nil {
				return nil, diag.New(diag.NumericValueOutOfRangeWithoutSuggestion, "the result of %s does not fit in %s",
					call.Name, call.Result.SQL())
			}
			return v, nil
		case int64:
			rounded, scale := round(big.NewInt(x), 0)
			whole := value.Rescale(rounded, scale, 0, rounding)
			return fitInteger(call, value.LowBits(whole), whole.IsInt64())
		}
		switch x := args[0].(float64); {
		case call.Result.Kind == types.KindLong && rounding == value.Floor:
			return value.Saturate(math.Floor(x), 64), nil
		case call.Result.Kind == types.KindLong:
			return value.Saturate(math.Ceil(x), 64), nil
		case math.IsNaN(x) || math.IsInf(x, 0):
			return x, nil
		default:
			rounded, scale := round(value.DoubleToDecimal(x))
			return value.DecimalToFloat(rounded, scale, value.Bits(call.Result)), nil
		}
	})
}

var (
	roundHalfUp   = rounder(value.HalfUp)
	roundHalfEven = rounder(value.HalfEven)
	roundDown     = rounder(value.Floor)
	roundUp       = rounder(value.Ceiling)
)

var widthBucket = always(func(args []value.Value) (value.Value, error) {
	x, from, to, count := asDouble(args[0]), asDouble(args[1]), asDouble(args[2]), args[3].(int64)
	if count <= 0 || count == math.MaxInt64 || math.IsNaN(x) || from == to || math.IsNaN(from-from+to-to) {
		return nil, nil
	}
	if from > to {
		x, from, to = -x, -from, -to
	}
	switch {
	case x < from:
		return int64(0), nil
	case x >= to:
		return count + 1, nil
	}
	return value.Saturate(float64(count)*(x-from)/(to-from), 64) + 1, nil
})

// asDouble reads a double, or anything that is held as an int64.
func asDouble(v value.Value) float64 {
	if n, ok := v.(int64); ok {
		return float64(n)
	}
	return v.(float64)
}

var binaryDigits = pure1(func(n int64) string { return strconv.FormatUint(uint64(n), 2) })

func hexDigits(call *plan.Call) (RowFunc, error) {
	const digits = "0123456789ABCDEF"
	if !isText(call.Params[0]) {
		return func(r *Row) error {
			r.Out.Text(strings.ToUpper(strconv.FormatUint(uint64(r.Int(0)), 16)))
			return nil
		}, nil
	}
	return func(r *Row) error {
		out := slices.Grow(r.Out.Texts(), 2*len(r.Bytes(0)))
		for _, b := range r.Bytes(0) {
			out = append(out, digits[b>>4], digits[b&15])
		}
		r.Out.EndText(out)
		return nil
	}, nil
}

var fromHex = pure1(func(digits string) value.Value {
	bytes, err := hex.DecodeString(strings.Repeat("0", len(digits)%2) + digits)
	if err != nil {
		return nil
	}
	return bytes
})

// convertBase reads digits up to the first that is none, as an unsigned 64-bit number.
// A negative target base makes it signed.
var convertBase = checked(func(call *plan.Call, args []value.Value) (value.Value, error) {
	text, from, to := strings.Trim(args[0].(string), " "), args[1].(int64), args[2].(int64)
	if text == "" || from < 2 || from > 36 || max(to, -to) < 2 || max(to, -to) > 36 {
		return nil, nil
	}
	text, negative := strings.CutPrefix(text, "-")
	if end := strings.IndexFunc(text, func(r rune) bool {
		_, err := strconv.ParseUint(string(r), int(from), 8)
		return err != nil
	}); end >= 0 {
		text = text[:end]
	}
	n, err := strconv.ParseUint("0"+text, int(from), 64) // the largest, on overflow
	if err != nil && !isLegacy(call) {
		return nil, diag.New(diag.ArithmeticOverflow, "%s does not fit in 64 bits", text)
	}
	switch large := n > math.MaxInt64; {
	case to > 0 && negative && large:
		n = math.MaxUint64
	case to > 0 && negative, to < 0 && large:
		n, negative = -n, true
	}
	digits := strings.ToUpper(strconv.FormatUint(n, int(max(to, -to))))
	if negative && to < 0 {
		digits = "-" + digits
	}
	return digits, nil
})
