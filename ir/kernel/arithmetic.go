package kernel

import (
	"math"
	"math/big"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// operator is one arithmetic operator on each kind of number.
type operator struct {
	integers func(a, b int64) (result int64, fits bool) // the result wraps around
	floats   func(a, b float64) float64
	decimals func(a, b *big.Int, call *plan.Call) (unscaled *big.Int, scale int)
	byZero   diag.Code // of a division
	// short, if set, makes the faster forms for decimals, of which either may be nil.
	short func(*plan.Call) (Shortcut, bulk)
}

func (o operator) bind(call *plan.Call) (forms, error) {
	if o.short != nil && call.Params[0].Kind == types.KindDecimal {
		try, all := o.short(call)
		f := withShortcut(o.plain(call), try)
		f.bulk = all
		return f, nil
	}
	return forms{boxed: o.plain(call)}, nil
}

func (o operator) plain(call *plan.Call) Func {
	var run Func
	switch t := call.Params[0]; {
	case t.IsFloating():
		run = func(args []value.Value) (value.Value, error) {
			return roundedTo(call.Result, o.floats(args[0].(float64), args[1].(float64))), nil
		}
	case t.Kind == types.KindDecimal:
		run = func(args []value.Value) (value.Value, error) {
			unscaled, scale := o.decimals(args[0].(*big.Int), args[1].(*big.Int), call)
			if call.Result.IsIntegral() {
				return value.LowBits(unscaled), nil
			}
			return fitDecimal(call, unscaled, scale)
		}
	default:
		run = func(args []value.Value) (value.Value, error) {
			n, fits := o.integers(args[0].(int64), args[1].(int64))
			return fitInteger(call, n, fits)
		}
	}
	if o.byZero == "" {
		return run
	}
	return func(args []value.Value) (value.Value, error) {
		if isZero(args[1]) {
			return failure(call, diag.New(o.byZero, "division by zero").WithHint("try_divide and try_mod give null instead"))
		}
		return run(args)
	}
}

func isZero(v value.Value) bool {
	if n, ok := v.(*big.Int); ok {
		return n.Sign() == 0
	}
	return v == int64(0) || v == 0.0
}

func roundedTo(t *types.Type, x float64) float64 {
	if t.Kind == types.KindFloat {
		return float64(float32(x))
	}
	return x
}

func fitDecimal(call *plan.Call, unscaled *big.Int, scale int) (value.Value, error) {
	v, err := value.FitDecimal(unscaled, scale, call.Result)
	if err != nil {
		return failure(call, err)
	}
	return v, nil
}

// fitInteger returns an integer or an interval of the call's type.
// Only an integer may wrap around, and only in legacy mode.
func fitInteger(call *plan.Call, n int64, fits bool) (value.Value, error) {
	t := call.Result
	wrapped := value.Wrap(n, value.Bits(t))
	code := diag.ArithmeticOverflow
	switch name := call.Function(); {
	case fits && wrapped == n || t.IsIntegral() && isLegacy(call):
		return wrapped, nil
	case t.IsInterval() && name == "negative":
		code = diag.IntervalArithmeticOverflowWithoutSuggestion
	case t.IsInterval() && name != "abs":
		code = diag.IntervalArithmeticOverflowWithSuggestion
	case value.Bits(t) < 32 && (name == "+" || name == "-" || name == "*"):
		code = diag.BinaryArithmeticOverflow
	}
	return nil, diag.New(code, "the result of %s does not fit in %s", call.Name, t.SQL())
}

// aligned returns two decimal arguments at the larger of their scales.
func aligned(a, b *big.Int, call *plan.Call) (x, y *big.Int, scale int) {
	left, right := call.Params[0].Scale, call.Params[1].Scale
	scale = max(left, right)
	return value.Rescale(a, left, scale, value.Down), value.Rescale(b, right, scale, value.Down), scale
}

func atCommonScale(f func(z, x, y *big.Int) *big.Int) func(a, b *big.Int, call *plan.Call) (*big.Int, int) {
	return func(a, b *big.Int, call *plan.Call) (*big.Int, int) {
		x, y, scale := aligned(a, b, call)
		return f(new(big.Int), x, y), scale
	}
}

func addIntegers(a, b int64) (int64, bool)      { return a + b, (a+b > a) == (b > 0) }
func subtractIntegers(a, b int64) (int64, bool) { return a - b, (a-b < a) == (b > 0) }

func multiplyIntegers(a, b int64) (int64, bool) {
	return a * b, a == 0 || a*b/a == b && (a != -1 || b != math.MinInt64)
}

func add(call *plan.Call) (forms, error) {
	if !isAmount(call.Params[0]) {
		return forms{boxed: addTimes(call)}, nil
	}
	return operator{
		integers: addIntegers, floats: func(a, b float64) float64 { return a + b },
		decimals: atCommonScale((*big.Int).Add), short: addDecimals,
	}.bind(call)
}

func subtract(call *plan.Call) (forms, error) {
	if !isAmount(call.Params[0]) {
		return forms{boxed: subtractTimes(call)}, nil
	}
	return operator{
		integers: subtractIntegers, floats: func(a, b float64) float64 { return a - b },
		decimals: atCommonScale((*big.Int).Sub), short: subtractDecimals,
	}.bind(call)
}

// isAmount reports whether values of t add up as numbers do.
func isAmount(t *types.Type) bool { return t.IsNumeric() || t.IsInterval() }

func multiply(call *plan.Call) (forms, error) {
	if !call.Params[0].IsNumeric() {
		return forms{boxed: scaleInterval(call, false)}, nil
	}
	return operator{
		integers: multiplyIntegers, floats: func(a, b float64) float64 { return a * b }, short: multiplyDecimals,
		decimals: func(a, b *big.Int, call *plan.Call) (*big.Int, int) {
			return new(big.Int).Mul(a, b), call.Params[0].Scale + call.Params[1].Scale
		},
	}.bind(call)
}

func divide(call *plan.Call) (forms, error) {
	if !call.Params[0].IsNumeric() {
		return forms{boxed: scaleInterval(call, true)}, nil
	}
	return operator{
		byZero: diag.DivideByZero, floats: func(a, b float64) float64 { return a / b }, short: divideDecimals,
		decimals: func(a, b *big.Int, call *plan.Call) (*big.Int, int) {
			shift := call.Result.Scale + call.Params[1].Scale - call.Params[0].Scale
			return value.Divide(value.Rescale(a, 0, max(shift, 0), value.Down), value.Rescale(b, 0, max(-shift, 0), value.Down),
				value.HalfUp), call.Result.Scale
		},
	}.bind(call)
}

func divideWhole(call *plan.Call) (Func, error) {
	run := operator{
		byZero: diag.DivideByZero, decimals: atCommonScale((*big.Int).Quo),
		integers: func(a, b int64) (int64, bool) { return a / b, a != math.MinInt64 || b != -1 },
	}.plain(call)
	a, b := call.Params[0], call.Params[1]
	if a.Precision-a.Scale+b.Scale <= types.MaxPrecision {
		return run, nil
	}
	// The quotient of decimals must fit in a decimal before it wraps around to a bigint.
	return func(args list) (value.Value, error) {
		dividend := value.Rescale(args[0].(*big.Int), a.Scale, a.Scale+b.Scale, value.Down)
		if divisor := args[1].(*big.Int); divisor.Sign() != 0 {
			quotient := value.Rescale(new(big.Int).Quo(dividend, divisor), a.Scale, 0, value.Down)
			if _, err := value.FitDecimal(quotient, 0, types.Decimal(types.MaxPrecision, 0)); err != nil {
				return failure(call, err)
			}
		}
		return run(args)
	}, nil
}

func remainder(call *plan.Call) (forms, error) {
	return operator{
		byZero: diag.RemainderByZero, floats: math.Mod, decimals: atCommonScale((*big.Int).Rem), short: decimalRemainder,
		integers: func(a, b int64) (int64, bool) { return a % b, true },
	}.bind(call)
}

// positiveRemainder adds the divisor to a negative remainder, so with a negative divisor it may stay negative.
func positiveRemainder(call *plan.Call) (forms, error) {
	return operator{
		byZero: diag.RemainderByZero,
		integers: func(a, b int64) (int64, bool) {
			if a%b >= 0 {
				return a % b, true
			}
			return value.Wrap(a%b+b, max(32, value.Bits(call.Result))) % b, true
		},
		floats: func(a, b float64) float64 {
			if a = math.Mod(a, b); a < 0 {
				return math.Mod(roundedTo(call.Result, a+b), b)
			}
			return a
		},
		decimals: atCommonScale(func(z, a, b *big.Int) *big.Int {
			if z.Rem(a, b).Sign() < 0 {
				z.Rem(z.Add(z, b), b)
			}
			return z
		}),
	}.bind(call)
}

var negate = checked1(func(call *plan.Call, x value.Value) (value.Value, error) {
	switch x := x.(type) {
	case float64:
		return -x, nil
	case *big.Int:
		return negateDecimal(call, x)
	case value.Interval:
		return combineIntervals(call, value.Interval{}, x, subtractIntegers)
	}
	return fitInteger(call, -x.(int64), x != int64(math.MinInt64))
})

// NegatedDigits is how many digits of a decimal Spark keeps when it changes the sign.
const NegatedDigits = 34

func negateDecimal(call *plan.Call, x *big.Int) (value.Value, error) {
	lost := max(len(new(big.Int).Abs(x).String())-NegatedDigits, 0)
	v, err := value.FitDecimal(value.Rescale(new(big.Int).Neg(x), lost, 0, value.HalfEven),
		call.Result.Scale-lost, call.Result)
	if err != nil {
		return nil, diag.New(diag.NumericValueOutOfRangeWithoutSuggestion,
			"%s rounds to %d digits, and then does not fit in %s", call.Name, NegatedDigits, call.Result.SQL())
	}
	return v, nil
}

var absolute = checked1(func(call *plan.Call, x value.Value) (value.Value, error) {
	switch x := x.(type) {
	case float64:
		return math.Abs(x), nil
	case *big.Int:
		if x.Sign() < 0 {
			return negateDecimal(call, x)
		}
		return x, nil
	}
	return fitInteger(call, max(x.(int64), -x.(int64)), x != int64(math.MinInt64))
})
