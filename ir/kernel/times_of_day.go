package kernel

import (
	"math/big"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/value"
)

// A time of day is held as its microseconds since midnight.
var timeOfWall = pure1(func(wall int64) int64 {
	return wall - value.FloorDiv(wall, value.MicrosPerDay)*value.MicrosPerDay
})

func makeTime(*plan.Call) (Func, error) {
	const minute = 60_000_000
	return func(args []value.Value) (value.Value, error) {
		hours, minutes, micros := args[0].(int64), args[1].(int64), args[2].(*big.Int).Int64()
		if hours < 0 || hours > 23 || minutes < 0 || minutes > 59 || micros < 0 || micros >= minute {
			return nil, diag.New(diag.DatetimeFieldOutOfBoundsWithoutSuggestion,
				"%d hours, %d minutes and %v seconds are no time of day", hours, minutes, float64(micros)/1e6)
		}
		return (hours*60+minutes)*minute + micros, nil
	}, nil
}

var timeUnits = map[string]int64{"HOUR": 3600e6, "MINUTE": 60e6, "SECOND": 1e6, "MILLISECOND": 1e3, "MICROSECOND": 1}

var timeUnitLength = checked1(func(_ *plan.Call, unit string) (value.Value, error) {
	if length, ok := timeUnits[strings.ToUpper(unit)]; ok {
		return length, nil
	}
	return nil, diag.New(diag.InvalidParameterValueTimeUnit, "%q is no unit of a time of day", unit).
		WithHint("use HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND")
})

var unparsedTime = checked1(func(_ *plan.Call, text string) (value.Value, error) {
	return nil, diag.New(diag.CannotParseTime, "%q is no time of day", text).WithHint("try_to_time gives null for it")
})

func onFirstDay(call *plan.Call) (Func, error) {
	const microDigits = 6
	step := value.Pow10(microDigits - call.Params[0].Precision).Int64()
	return func(args []value.Value) (value.Value, error) { return args[0].(int64) / step * step, nil }, nil
}
