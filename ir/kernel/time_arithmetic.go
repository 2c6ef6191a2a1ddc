package kernel

import (
	"math"
	"math/big"
	"time"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// clockOf returns the zone whose calendar applies to the first argument.
func clockOf(call *plan.Call) *time.Location { return zoneFor(call.Params[0], call.Mode) }

func zoneFor(t *types.Type, mode *plan.Mode) *time.Location {
	if t.Kind == types.KindTimestamp {
		return zoneOf(mode)
	}
	return time.UTC
}

// addTimes moves a date or a time by an interval, or adds calendar intervals. It is nil for a signature that expands.
func addTimes(call *plan.Call) Func {
	if len(call.Signature.Expansions) > 0 {
		return nil
	}
	zone, by := clockOf(call), call.Params[1]
	return func(args []value.Value) (value.Value, error) {
		step := asCalendarInterval(args[1], by)
		switch call.Params[0].Kind {
		case types.KindCalendarInterval:
			return combineIntervals(call, args[0].(value.Interval), step, addIntegers)
		case types.KindTime:
			return moveTime(args[0].(int64), args[1].(int64))
		case types.KindDate:
			return moveDate(call, args[0].(int64), step)
		}
		return moveTimestamp(args[0].(int64), step, zone)
	}
}

// moveTime adds microseconds to a time of day. Spark adds nanoseconds, which overflow sooner.
func moveTime(time, micros int64) (value.Value, error) {
	const mostMicros = math.MaxInt64 / 1000
	moved, fits := addIntegers(time, micros)
	switch {
	case !fits || micros < -mostMicros || moved > mostMicros:
		return nil, diag.New(diag.ArithmeticOverflow, "the interval is too long to add to a time")
	case moved < 0 || moved >= value.MicrosPerDay:
		return nil, diag.New(diag.DatetimeOverflow, "the interval moves the time %s out of its day", value.FormatTime(time))
	}
	return moved, nil
}

func asCalendarInterval(v value.Value, t *types.Type) value.Interval {
	switch t.Kind {
	case types.KindCalendarInterval:
		return v.(value.Interval)
	case types.KindYearMonth:
		return value.Interval{Months: int32(v.(int64))}
	case types.KindDayTime:
		return value.Interval{Days: int32(v.(int64) / value.MicrosPerDay), Micros: v.(int64) % value.MicrosPerDay}
	}
	return value.Interval{Days: int32(v.(int64))}
}

func moveDate(call *plan.Call, date int64, step value.Interval) (value.Value, error) {
	if step.Micros != 0 && !isLegacy(call) {
		return nil, diag.New(diag.InvalidIntervalWithMicrosecondsAddition,
			"a date cannot be moved by %s, which is not whole days", step)
	}
	date = value.AddMonths(date, int64(step.Months)) + int64(step.Days) + value.FloorDiv(step.Micros, value.MicrosPerDay)
	if value.Wrap(date, 32) != date && !call.Params[1].IsIntegral() {
		return nil, diag.New(diag.ArithmeticOverflow, "moving the date by %s leaves the range of dates", step)
	}
	return value.Wrap(date, 32), nil
}

// moveTimestamp adds months and days on the zone's calendar, and the rest as elapsed time.
func moveTimestamp(instant int64, step value.Interval, zone *time.Location) (value.Value, error) {
	inRange := true
	if step.Months != 0 || step.Days != 0 {
		wall := value.ToWall(instant, zone)
		date := value.AddMonths(value.FloorDiv(wall, value.MicrosPerDay), int64(step.Months)) + int64(step.Days)
		offset := wall - instant
		midnight, ok := value.Midnight(date)
		instant, inRange = atOffset(midnight+value.FloorMod(wall, value.MicrosPerDay), offset, zone), ok
	}
	if moved, fits := addIntegers(instant, step.Micros); fits && inRange {
		return moved, nil
	}
	return nil, diag.New(diag.ArithmeticOverflow, "moving the timestamp by %s leaves the range of timestamps", step)
}

// atOffset returns the instant at which a zone's clock shows a time. One that occurs twice keeps the offset.
func atOffset(wall, offset int64, zone *time.Location) int64 {
	if value.ToWall(wall-offset, zone) == wall {
		return wall - offset
	}
	return value.FromWall(wall, zone)
}

// subtractTimes gives the interval between two dates or times, as their zone's clock shows them.
func subtractTimes(call *plan.Call) Func {
	if len(call.Signature.Expansions) > 0 {
		return nil
	}
	zone := clockOf(call)
	return func(args []value.Value) (value.Value, error) {
		if a, ok := args[0].(value.Interval); ok {
			return combineIntervals(call, a, args[1].(value.Interval), subtractIntegers)
		}
		n, fits := subtractIntegers(value.ToWall(args[0].(int64), zone), value.ToWall(args[1].(int64), zone))
		if call.Params[0].Kind == types.KindDate {
			n, fits = multiplyIntegers(n, value.MicrosPerDay)
		}
		return fitInteger(call, n, fits)
	}
}

func combineIntervals(
	call *plan.Call, a, b value.Interval, combine func(a, b int64) (int64, bool),
) (value.Value, error) {
	months, _ := combine(int64(a.Months), int64(b.Months))
	days, _ := combine(int64(a.Days), int64(b.Days))
	micros, fits := combine(a.Micros, b.Micros)
	if !isLegacy(call) && (!fits || value.Wrap(months, 32) != months || value.Wrap(days, 32) != days) {
		return nil, diag.New(diag.ArithmeticOverflow, "the result of %s does not fit in an interval", call.Name)
	}
	return value.Interval{Months: int32(months), Days: int32(days), Micros: micros}, nil
}

// scaleInterval multiplies or divides an interval by a number, and rounds half up.
func scaleInterval(call *plan.Call, divides bool) Func {
	return func(args []value.Value) (value.Value, error) {
		calendar, isCalendar := args[0].(value.Interval)
		if divides && isZero(args[1]) {
			if isCalendar && isLegacy(call) {
				return nil, nil
			}
			return nil, diag.New(diag.IntervalDividedByZero, "division of an interval by zero").
				WithHint("try_divide gives null instead")
		}
		scaled := func(n int64) float64 {
			if divides {
				return float64(n) / args[1].(float64)
			}
			return float64(n) * args[1].(float64)
		}
		if isCalendar {
			return scaledCalendarInterval(call, scaled(int64(calendar.Months)), scaled(int64(calendar.Days)),
				scaled(calendar.Micros))
		}
		var factor *big.Int
		switch number := args[1].(type) {
		case float64:
			x := math.Round(scaled(args[0].(int64)))
			return fitInteger(call, value.Saturate(x, 64), x >= math.MinInt64 && x < math.MaxInt64)
		case int64:
			factor = big.NewInt(number)
		case *big.Int:
			factor = number
		}
		unit := value.Pow10(call.Params[1].Scale)
		if divides {
			factor, unit = unit, factor
		}
		exact := value.Divide(new(big.Int).Mul(big.NewInt(args[0].(int64)), factor), unit, value.HalfUp)
		return fitInteger(call, value.LowBits(exact), exact.IsInt64())
	}
}

// scaledCalendarInterval drops a fraction of a month, and turns that of a day into microseconds.
func scaledCalendarInterval(call *plan.Call, months, days, micros float64) (value.Value, error) {
	outside := func(x float64) bool { return x >= math.MaxInt32+1 || x <= math.MinInt32-1 }
	if !isLegacy(call) && (outside(months) || outside(days)) {
		return nil, diag.New(diag.ArithmeticOverflow, "the result of %s does not fit in an interval", call.Name)
	}
	whole := value.Saturate(days, 32)
	micros += value.MicrosPerDay * (days - float64(whole))
	return value.Interval{
		Months: int32(value.Saturate(months, 32)), Days: int32(whole), Micros: value.Saturate(math.Floor(micros+0.5), 64),
	}, nil
}

// Reach returns the function that gives the microseconds from a timestamp to where an interval moves it on the calendar
// of a mode's zone.
func Reach(by *plan.Literal, backwards bool, mode *plan.Mode) Func {
	step, zone := asCalendarInterval(by.Value, by.Of), zoneOf(mode)
	if backwards {
		step = value.Interval{Months: -step.Months, Days: -step.Days, Micros: -step.Micros}
	}
	return func(args list) (value.Value, error) {
		instant, _ := args[0].(int64)
		moved, err := moveTimestamp(instant, step, zone)
		if err != nil {
			return nil, err
		}
		return max(moved.(int64)-instant, instant-moved.(int64)), nil
	}
}
