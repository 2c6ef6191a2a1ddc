package kernel

import (
	"math/big"
	"strings"
	"time"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/datetime"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// badTime is the result for a value that is no time.
// A try_ function gives null for that, but still raises for a bad pattern or zone.
func badTime(call *plan.Call, err error) (value.Value, error) {
	switch {
	case diag.From(err).IsRefusal() || diag.From(err).Code == diag.DatetimeOverflow:
		return nil, err
	case strings.HasPrefix(call.Function(), "try_"):
		return nil, nil
	}
	return failure(call, err)
}

func dateOf(args []value.Value) (int64, error) {
	date, ok := value.MakeDate(int(args[0].(int64)), int(args[1].(int64)), int(args[2].(int64)))
	if !ok {
		return 0, diag.New(diag.DatetimeFieldOutOfBoundsWithSuggestion,
			"there is no date with the year %d, the month %d and the day %d", args[:3]...)
	}
	return date, nil
}

var makeDate = checked(func(call *plan.Call, args []value.Value) (value.Value, error) {
	date, err := dateOf(args)
	if err != nil {
		return badTime(call, err)
	}
	return date, nil
})

// timeOfDay takes the second 60 as the start of the next minute.
func timeOfDay(hour, minute, micros int64) (int64, error) {
	micros = value.Wrap(micros, 32) // Spark holds them in an int
	switch {
	case hour < 0 || hour > 23 || minute < 0 || minute > 59 || micros < 0 || micros >= 61*value.MicrosPerSecond:
		return 0, diag.New(diag.DatetimeFieldOutOfBoundsWithSuggestion,
			"there is no time with the hour %d, the minute %d and the second %g",
			hour, minute, float64(micros)/value.MicrosPerSecond)
	case micros > value.MicrosPerMinute:
		return 0, diag.New(diag.InvalidFractionOfSecond, "the second 60 cannot have a fraction")
	}
	return hour*value.MicrosPerHour + minute*value.MicrosPerMinute + micros, nil
}

var makeTimestamp = zoned(func(call *plan.Call, zone *time.Location, args []value.Value) (_ value.Value, err error) {
	if id, named := args[len(args)-1].(string); named {
		if zone, err = namedZone(id); err != nil {
			return nil, err
		}
	} else if call.Result.Kind == types.KindTimestampNTZ {
		zone = time.UTC
	}
	date, micros := args[0].(int64), int64(0)
	if call.Params[0].Kind != types.KindDate {
		if date, err = dateOf(args); err == nil {
			micros, err = timeOfDay(args[3].(int64), args[4].(int64), args[5].(*big.Int).Int64())
		}
	} else if len(args) > 1 {
		micros = args[1].(int64)
	}
	if err != nil {
		return badTime(call, err)
	}
	midnight, inRange := value.Midnight(date)
	if wall, fits := addIntegers(midnight, micros); inRange && fits {
		return value.FromWall(wall, zone), nil
	}
	return nil, diag.New(diag.DatetimeOverflow, "%s is outside the range of timestamps", value.FormatDate(date))
})

// weighted sums the parts of an interval, and reports whether each step fits in that many bits.
// Seconds are microseconds already.
func weighted(parts []value.Value, bits int, weights ...int64) (sum int64, fits bool) {
	fits = true
	for i, part := range parts {
		n, isWhole := part.(int64)
		if !isWhole {
			n = part.(*big.Int).Int64()
		}
		term, termFits := multiplyIntegers(n, weights[i])
		next, sumFits := addIntegers(sum, term)
		sum, fits = next, fits && termFits && sumFits && value.Wrap(term, bits) == term && value.Wrap(next, bits) == next
	}
	return sum, fits
}

func makingInterval(bits int, weights ...int64) boxedBinder {
	return checked(func(call *plan.Call, args []value.Value) (value.Value, error) {
		if sum, fits := weighted(args, bits, weights...); fits {
			return sum, nil
		}
		return nil, diag.New(diag.IntervalArithmeticOverflowWithoutSuggestion,
			"the result of %s does not fit in an interval", call.Name)
	})
}

var (
	makeYearMonth = makingInterval(32, 12, 1)
	makeDayTime   = makingInterval(64, value.MicrosPerDay, value.MicrosPerHour, value.MicrosPerMinute, 1)
)

var makeInterval = checked(func(call *plan.Call, args []value.Value) (value.Value, error) {
	months, monthsFit := weighted(args[:2], 32, 12, 1)
	days, daysFit := weighted(args[2:4], 32, 7, 1)
	micros, microsFit := weighted(args[4:], 64, value.MicrosPerHour, value.MicrosPerMinute, 1)
	if !monthsFit || !daysFit || !microsFit {
		return failure(call, diag.New(diag.ArithmeticOverflow, "the result of %s does not fit in an interval", call.Name))
	}
	return value.Interval{Months: int32(months), Days: int32(days), Micros: micros}, nil
})

var formatTime = preparedRows(1, func(call *plan.Call, source string) (RowFunc, error) {
	pattern, err := datetime.NewFormatter(source, call.Mode.LegacyTime)
	zone := zoneOf(call.Mode)
	return func(r *Row) error {
		out, err := pattern.Append(r.Out.Texts(), r.Int(0), zone)
		if err == nil {
			r.Out.EndText(out)
		}
		return err
	}, err
})

var parseTime = preparedRows(1, func(call *plan.Call, source string) (RowFunc, error) {
	switch from := call.Params[0]; {
	case from.Kind == types.KindDate:
		zone := zoneOf(call.Mode)
		return func(r *Row) error {
			r.Out.Int(value.FromWall(r.Int(0)*value.MicrosPerDay, zone))
			return nil
		}, nil
	case from.Kind != types.KindString:
		return func(r *Row) error { return r.give(r.Value(0), nil) }, nil
	case call.Mode.LegacyTime && call.Result.Kind != types.KindTimestampNTZ:
		run, err := parseLegacyTime(call, source)
		return rowsOf(run), err
	}
	pattern, err := datetime.Compile(source, true)
	if err != nil && call.Result.Kind == types.KindTimestampNTZ &&
		diag.From(err).Code == diag.InconsistentBehaviorCrossVersionDatetimePatternRecognition {
		// Spark 2 had no such type
		err = diag.New(diag.InvalidDatetimePatternWithSuggestion, "'%s' is no pattern to read by", source)
	}
	session := zoneFor(call.Result, call.Mode)
	return func(r *Row) error {
		wall, zone, err := pattern.Parse(r.Text(0))
		if err != nil {
			return r.give(badTime(call, err))
		}
		if zone == nil || call.Result.Kind == types.KindTimestampNTZ {
			zone = session
		}
		r.Out.Int(value.FromWall(wall, zone))
		return nil
	}, err
})

func parseLegacyTime(call *plan.Call, source string) (Func, error) {
	pattern, err := datetime.CompileLegacy(source, datetime.Simple)
	zone := zoneOf(call.Mode)
	return func(args []value.Value) (value.Value, error) {
		instant, err := pattern.Parse(args[0].(string), zone)
		if err != nil {
			return badTime(call, err)
		}
		return instant, nil
	}, err
}

// legacyDateText refuses the years that Spark 2 wrote without their sign.
func legacyDateText(convert func(value.Value) (value.Value, error)) func(value.Value) (value.Value, error) {
	return func(v value.Value) (value.Value, error) {
		if date, isDate := v.(int64); isDate {
			if year, _, _ := value.Civil(date); year < 1 || year > 9999 {
				return nil, diag.Unsupported("writing the year %d under the legacy time parser", year)
			}
		}
		return convert(v)
	}
}
