package kernel

import (
	"math"
	"math/big"

	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// These are the shortcuts of decimal arithmetic. Each declines a row that overflows 128 bits, or its type.

// atOneScale returns the shortcut of an operation on two decimals of the same scale.
func atOneScale(f func(a, b value.Int128) (value.Int128, bool)) func(*plan.Call) (Shortcut, bulk) {
	return func(call *plan.Call) (Shortcut, bulk) {
		left, right := call.Params[0].Scale, call.Params[1].Scale
		scale := max(left, right)
		return func(r *Row) bool {
			a, aFits := r.Decimal(0).Rescale(left, scale, value.Down)
			b, bFits := r.Decimal(1).Rescale(right, scale, value.Down)
			exact, ok := f(a, b)
			return aFits && bFits && ok && r.giveDecimal(exact.Fit(scale, call.Result))
		}, nil
	}
}

var (
	addDecimals      = atOneScale(value.Int128.Add)
	subtractDecimals = atOneScale(func(a, b value.Int128) (value.Int128, bool) { return a.Add(b.Negated()) })
	decimalRemainder = atOneScale(func(a, b value.Int128) (value.Int128, bool) {
		x, xFits := a.Int64()
		y, yFits := b.Int64()
		if !xFits || !yFits || y == 0 {
			return value.Int128{}, false
		}
		return value.Widen(x % y), true
	})
)

func multiplyDecimals(call *plan.Call) (Shortcut, bulk) {
	power := call.Params[0].Scale + call.Params[1].Scale - call.Result.Scale
	dropped, ok := value.Ten(power)
	if !ok {
		return nil, nil
	}
	return func(r *Row) bool {
		n, ok := value.MulDiv(r.Decimal(0), r.Decimal(1), dropped, value.HalfUp)
		return r.giveDecimal(n, ok && n.Fits(call.Result.Precision))
	}, bulkMulDiv(argumentAt(0), argumentAt(1), tenTo(power), call.Result)
}

func divideDecimals(call *plan.Call) (Shortcut, bulk) {
	power := call.Result.Scale + call.Params[1].Scale - call.Params[0].Scale
	added, ok := value.Ten(power)
	if !ok {
		return nil, nil
	}
	return func(r *Row) bool {
		n, ok := value.MulDiv(r.Decimal(0), added, r.Decimal(1), value.HalfUp)
		return r.giveDecimal(n, ok && n.Fits(call.Result.Precision))
	}, bulkMulDiv(argumentAt(0), tenTo(power), argumentAt(1), call.Result)
}

// roundingShortcut rounds a decimal, or a double to the nearest, to a constant number of digits after the point.
func roundingShortcut(call *plan.Call, rounding value.Rounding) Shortcut {
	from, digits, isKnown := call.Params[0], int64(0), true
	if len(call.Args) > 1 {
		digits, isKnown = constantOf(call.Args[1]).(int64)
	}
	toNearest := rounding == value.HalfUp || rounding == value.HalfEven
	switch {
	case !isKnown || digits < 0 || digits > types.MaxPrecision:
	case from.Kind == types.KindDecimal && call.Result.Scale == min(from.Scale, int(digits)):
		return func(r *Row) bool {
			n, ok := r.Decimal(0).Rescale(from.Scale, call.Result.Scale, rounding)
			return r.giveDecimal(n, ok && n.Fits(call.Result.Precision))
		}
	case from.Kind == types.KindDouble && call.Result.Kind == types.KindDouble && toNearest:
		return func(r *Row) bool {
			n, ok := value.DoubleToInt128(r.Float(0), int(digits), rounding)
			return ok && r.giveFloat(n.Double(int(digits)))
		}
	}
	return nil
}

// Fitting returns the shortcut of value.FitDecimal for the first argument.
func Fitting(scale int, to *types.Type) Shortcut {
	return func(r *Row) bool { return r.giveDecimal(r.Decimal(0).Fit(scale, to)) }
}

// Mean returns the kernel that takes the sum of some decimals of one scale and their count, and gives their average.
func Mean(scale int, result *types.Type) (Func, Shortcut) {
	const exactDigits = 15
	// Spark's optimizer averages short decimals as doubles, which shows in how a tie rounds.
	asDouble := result.Precision <= exactDigits
	plain := func(args list) (value.Value, error) {
		sum, count := args[0].(*big.Int), args[1].(int64)
		if asDouble {
			unscaled, scale := value.DoubleToDecimal(value.DecimalToFloat(sum, 0, 64) / float64(count) / math.Pow10(scale))
			return value.FitDecimal(unscaled, scale, result)
		}
		mean := value.Divide(value.Rescale(sum, scale, result.Scale, value.Down), big.NewInt(count), value.HalfUp)
		return value.FitDecimal(mean, result.Scale, result)
	}
	added, isLonger := value.Ten(result.Scale - scale)
	return plain, func(r *Row) bool {
		if !asDouble {
			n, ok := value.MulDiv(r.Decimal(0), added, value.Widen(r.Int(1)), value.HalfUp)
			return isLonger && r.giveDecimal(n, ok && n.Fits(result.Precision))
		}
		sum, isExact := r.Decimal(0).Double(0)
		n, ok := value.DoubleToInt128(sum/float64(r.Int(1))/math.Pow10(scale), result.Scale, value.HalfUp)
		return isExact && r.giveDecimal(n, ok && n.Fits(result.Precision))
	}
}
