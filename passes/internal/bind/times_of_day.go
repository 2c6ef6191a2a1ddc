package bind

import (
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

const finestTime = 6

func exactTime(_ *Context, call *plan.Call) { call.Result = types.Time(finestTime) }

func timeOfArgument(_ *Context, call *plan.Call) { call.Result = call.Params[len(call.Params)-1] }

func timeOfPrecision(c *Context, call *plan.Call) {
	digits, ok := c.constant(call, 0).Value.(int64)
	if !ok || digits < 0 || digits > finestTime {
		panic(diag.New(diag.DatatypeMismatchValueOutOfRange, "a time has 0 to %d fractional digits", finestTime))
	}
	call.Result = types.Time(int(digits))
}

func clockField(c *Context, call *plan.Call) {
	field, isKnown := c.constant(call, 0).Value.(string)
	switch unit, ok := value.FieldUnit(field); {
	case !isKnown:
		call.Result = types.Double
	case !ok || unit < types.Hour:
		panic(unknownField(field, call.Params[1]))
	case unit == types.Second:
		call.Result = types.Decimal(8, 6)
	default:
		call.Result = types.Int
	}
}
