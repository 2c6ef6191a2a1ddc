package kernel

import (
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

func calendarOf(date int64) time.Time {
	return time.Unix(date*(value.MicrosPerDay/value.MicrosPerSecond), 0).UTC()
}

// sinceMonday counts from 1970-01-01, a Thursday.
func sinceMonday(date int64) int64 { return value.FloorMod(date+3, 7) }

var calendarFields = map[string]func(time.Time) int{
	"year": time.Time.Year, "day": time.Time.Day, "dayofyear": time.Time.YearDay,
	"quarter":    func(t time.Time) int { return int(t.Month()+2) / 3 },
	"month":      func(t time.Time) int { return int(t.Month()) },
	"dayofweek":  func(t time.Time) int { return int(t.Weekday()) + 1 },
	"weekday":    func(t time.Time) int { return int(t.Weekday()+6) % 7 },
	"weekofyear": func(t time.Time) int { _, week := t.ISOWeek(); return week },
	"yearofweek": func(t time.Time) int { year, _ := t.ISOWeek(); return year },
}

func dateField(call *plan.Call) (forms, error) {
	field := calendarFields[call.Function()]
	return pure1(func(date int64) int64 { return int64(field(calendarOf(date))) })(call)
}

func clockField(call *plan.Call) (forms, error) {
	zone, unit := clockOf(call), unitLengths[call.Function()]
	sinceMidnight := func(ts int64) int64 { return value.FloorMod(value.ToWall(ts, zone), value.MicrosPerDay) }
	if call.Result.Kind == types.KindDecimal {
		return pure1(func(ts int64) *big.Int { return big.NewInt(sinceMidnight(ts) % value.MicrosPerMinute) })(call)
	}
	return pure1(func(ts int64) int64 { return sinceMidnight(ts) / unit % 60 })(call)
}

var intervalField = checked2(func(call *plan.Call, field string, source value.Value) (value.Value, error) {
	parts := asCalendarInterval(source, call.Params[1])
	switch unit, _ := value.FieldUnit(field); unit {
	case types.Year:
		return int64(parts.Months / 12), nil
	case types.Month:
		return int64(parts.Months % 12), nil
	case types.Day:
		return int64(parts.Days) + parts.Micros/value.MicrosPerDay, nil
	case types.Hour:
		return parts.Micros / value.MicrosPerHour % 24, nil
	case types.Minute:
		return parts.Micros / value.MicrosPerMinute % 60, nil
	}
	return big.NewInt(parts.Micros % value.MicrosPerMinute), nil
})

var (
	sameNumber  = pure1(func(n int64) int64 { return n })
	daysBetween = pure2(func(end, start int64) int64 { return value.Wrap(end-start, 32) })
	lastDay     = pure1(endOfMonth)
	addMonths   = checked2(func(_ *plan.Call, date, months int64) (value.Value, error) {
		if moved := value.AddMonths(date, months); value.Wrap(moved, 32) == moved {
			return moved, nil
		}
		return nil, diag.New(diag.ArithmeticOverflow, "moving the date by %d months leaves the range of dates", months)
	})
)

func endOfMonth(date int64) int64 { return value.AddMonths(startOf(date, "month"), 1) - 1 }

// splitWall returns the date and the time of day that a zone's clock shows.
func splitWall(instant int64, zone *time.Location) (date, micros int64) {
	wall := value.ToWall(instant, zone)
	return value.FloorDiv(wall, value.MicrosPerDay), value.FloorMod(wall, value.MicrosPerDay)
}

// monthAndDay counts months from the year 0.
func monthAndDay(date int64) (int64, int64) {
	year, month, day := value.Civil(date)
	return int64(year*12 + month), int64(day)
}

var monthsBetween = zoned(func(_ *plan.Call, zone *time.Location, args []value.Value) (value.Value, error) {
	const secondsPerDay = value.MicrosPerDay / value.MicrosPerSecond
	end, _ := splitWall(args[0].(int64), zone)
	start, _ := splitWall(args[1].(int64), zone)
	endMonth, endDay := monthAndDay(end)
	startMonth, startDay := monthAndDay(start)
	months := float64(endMonth - startMonth)
	if endDay == startDay || min(endDay, startDay) >= 28 && end == endOfMonth(end) && start == endOfMonth(start) {
		return months, nil
	}
	elapsed := func(ts value.Value, date int64) int64 {
		return (ts.(int64) - value.FromWall(date*value.MicrosPerDay, zone)) / value.MicrosPerSecond
	}
	months += float64((endDay-startDay)*secondsPerDay+elapsed(args[0], end)-elapsed(args[1], start)) / (31 * secondsPerDay)
	if args[2] == true {
		return math.Floor(months*1e8+0.5) / 1e8, nil
	}
	return months, nil
})

var nextDay = checked2(func(call *plan.Call, date int64, name string) (value.Value, error) {
	upper := strings.ToUpper(name)
	for day := time.Sunday; day <= time.Saturday; day++ {
		if full := strings.ToUpper(day.String()); upper == full || upper == full[:2] || upper == full[:3] {
			return date + 1 + value.FloorMod(int64(day)-2-sinceMonday(date), 7), nil
		}
	}
	return failure(call, diag.New(diag.IllegalDayOfWeek, "'%s' is no day of the week", name))
})

// TruncationUnit returns the unit that a name stands for in trunc or date_trunc, in lower case, or "" if the call does
// not know it.
func TruncationUnit(call *plan.Call, name string) string {
	switch name = strings.ToLower(name); name {
	case "year", "yyyy", "yy":
		return "year"
	case "month", "mon", "mm":
		return "month"
	case "quarter", "week":
		return name
	case "dd":
		name = "day"
	}
	if unitLengths[name] == 0 || call.Result.Kind == types.KindDate {
		return ""
	}
	return name
}

var (
	unitLengths = map[string]int64{
		"microsecond": 1, "millisecond": 1000, "second": value.MicrosPerSecond, "minute": value.MicrosPerMinute,
		"hour": value.MicrosPerHour, "day": value.MicrosPerDay,
	}
	unitMonths = map[string]int64{"month": 1, "quarter": 3, "year": 12}
)

func startOf(date int64, unit string) int64 {
	if unit == "week" {
		return date - sinceMonday(date)
	}
	year, month, _ := value.Civil(date)
	first, _ := value.MakeDate(year, month-(month-1)%int(unitMonths[unit]), 1)
	return first
}

var truncateDate = checked2(func(call *plan.Call, date int64, name string) (value.Value, error) {
	if unit := TruncationUnit(call, name); unit != "" {
		return startOf(date, unit), nil
	}
	return nil, nil
})

var truncateTimestamp = preparedRows(0, func(call *plan.Call, name string) (RowFunc, error) {
	unit, zone := TruncationUnit(call, name), zoneOf(call.Mode)
	length := unitLengths[unit]
	return func(r *Row) error {
		instant := r.Int(1)
		switch wall := value.ToWall(instant, zone); {
		case unit == "":
			r.Out.Null()
		case length == 0:
			r.Out.Int(value.FromWall(startOf(value.FloorDiv(wall, value.MicrosPerDay), unit)*value.MicrosPerDay, zone))
		default:
			r.Out.Int(atOffset(wall-value.FloorMod(wall, length), wall-instant, zone))
		}
		return nil
	}, nil
})

// unitStep returns the months or the microseconds of a unit of timestampadd.
func unitStep(name string) (months, micros int64, err error) {
	switch unit := strings.ToLower(name); {
	case unit == "week":
		return 0, 7 * value.MicrosPerDay, nil
	case unit == "dayofyear":
		return 0, value.MicrosPerDay, nil
	case unitMonths[unit]+unitLengths[unit] > 0:
		return unitMonths[unit], unitLengths[unit], nil
	}
	return 0, 0, diag.New(diag.InvalidParameterValueDatetimeUnit, "there is no unit of time '%s'", name)
}

var addUnits = prepared(0, func(call *plan.Call, unit string) (Func, error) {
	unitMonths, unitMicros, err := unitStep(unit)
	zone := zoneFor(call.Result, call.Mode)
	return func(args []value.Value) (value.Value, error) {
		months, monthsFit := multiplyIntegers(args[1].(int64), unitMonths)
		micros, microsFit := multiplyIntegers(args[1].(int64), unitMicros)
		step := value.Interval{Months: int32(months), Micros: micros}
		if unitMicros >= value.MicrosPerDay {
			step = asCalendarInterval(micros, types.DayToSecond)
		}
		if moved, err := moveTimestamp(args[2].(int64), step, zone); err == nil && monthsFit && microsFit &&
			value.Wrap(months, 32) == months {
			return moved, nil
		}
		return nil, diag.New(diag.DatetimeOverflow, "adding %d times a %s leaves the range of timestamps", args[1], unit)
	}, err
})

var unitsBetween = prepared(0, func(call *plan.Call, unit string) (Func, error) {
	unitMonths, unitMicros, err := unitStep(unit)
	zone := zoneOf(call.Mode)
	return func(args []value.Value) (value.Value, error) {
		if unitMicros > 0 {
			return (value.ToWall(args[2].(int64), zone) - value.ToWall(args[1].(int64), zone)) / unitMicros, nil
		}
		start, startTime := splitWall(args[1].(int64), zone)
		end, endTime := splitWall(args[2].(int64), zone)
		if end > start && endTime < startTime {
			end--
		} else if end < start && endTime > startTime {
			end++
		}
		startMonth, startDay := monthAndDay(start)
		endMonth, endDay := monthAndDay(end)
		return ((endMonth-startMonth)*32 + endDay - startDay) / 32 / unitMonths, nil
	}, err
})

func namedZone(id string) (*time.Location, error) {
	if zone, ok := value.Zone(id); ok {
		return zone, nil
	}
	return nil, diag.New(diag.InvalidTimezone, "there is no time zone '%s'", id).
		WithHint("name a region such as America/Los_Angeles, or an offset such as +05:30")
}

func shiftingZone(shift func(int64, *time.Location) int64) rowBinder {
	return preparedRows(1, func(_ *plan.Call, id string) (RowFunc, error) {
		zone, err := namedZone(id)
		return func(r *Row) error {
			r.Out.Int(shift(r.Int(0), zone))
			return nil
		}, err
	})
}

var (
	fromUTC = shiftingZone(value.ToWall)
	toUTC   = shiftingZone(value.FromWall)
)

var convertZone = prepared(0, func(_ *plan.Call, id string) (Func, error) {
	source, err := namedZone(id)
	return func(args []value.Value) (value.Value, error) {
		target, err := namedZone(args[1].(string))
		if err != nil {
			return nil, err
		}
		return value.ToWall(value.FromWall(args[2].(int64), source), target), nil
	}, err
})

// EpochUnit returns the microseconds in the unit of a function such as unix_millis or timestamp_seconds.
func EpochUnit(call *plan.Call) int64 {
	switch _, unit, _ := strings.Cut(call.Function(), "_"); unit {
	case "seconds":
		return value.MicrosPerSecond
	case "millis":
		return 1000
	}
	return 1
}

var sinceEpoch = checked1(func(call *plan.Call, ts int64) (value.Value, error) {
	return value.FloorDiv(ts, EpochUnit(call)), nil
})

var afterEpoch = checked1(func(call *plan.Call, n value.Value) (value.Value, error) {
	switch n := n.(type) {
	case float64:
		return orNull(value.Saturate(n*value.MicrosPerSecond, 64), !math.IsNaN(n) && !math.IsInf(n, 0)), nil
	case *big.Int:
		scale := call.Params[0].Scale
		if micros := value.Rescale(n, scale, 6, value.Down); micros.IsInt64() &&
			value.Rescale(micros, 6, scale, value.Down).Cmp(n) == 0 {
			return micros.Int64(), nil
		}
	case int64:
		if micros, fits := multiplyIntegers(n, EpochUnit(call)); fits {
			return micros, nil
		}
	}
	return nil, diag.New(diag.DatetimeOverflow, "no timestamp is exactly %s(%s)",
		call.Name, value.Text(n, call.Params[0], time.UTC))
})

var timeBuckets = always(func(args []value.Value) (value.Value, error) {
	ts, duration, slide, offset := args[0].(int64), args[1].(int64), args[2].(int64), args[3].(int64)
	var buckets []value.Value
	for start := ts - value.FloorMod(ts-offset, slide); ts-start < duration; start -= slide {
		buckets = append(buckets, []value.Value{start, start + duration})
	}
	return buckets, nil
})
