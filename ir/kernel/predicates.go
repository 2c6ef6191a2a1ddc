package kernel

import (
	"math"
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/value"
)

func comparison(holds func(order int) bool) boxedBinder {
	return always(func(args []value.Value) (value.Value, error) { return holds(value.Compare(args[0], args[1])), nil })
}

var (
	equal          = comparison(func(order int) bool { return order == 0 })
	less           = comparison(func(order int) bool { return order < 0 })
	lessOrEqual    = comparison(func(order int) bool { return order <= 0 })
	greater        = comparison(func(order int) bool { return order > 0 })
	greaterOrEqual = comparison(func(order int) bool { return order >= 0 })

	not       = pure1(func(x bool) bool { return !x })
	isMissing = always(func(args []value.Value) (value.Value, error) { return args[0] == nil, nil })
	isPresent = always(func(args []value.Value) (value.Value, error) { return args[0] != nil, nil })
	isNaN     = always(func(args []value.Value) (value.Value, error) {
		return args[0] != nil && math.IsNaN(args[0].(float64)), nil
	})

	greatest = always(func(args list) (value.Value, error) { return extremeItem(args, 1), nil })
	least    = always(func(args list) (value.Value, error) { return extremeItem(args, -1), nil })
)

var inList = always(func(args []value.Value) (value.Value, error) {
	x, candidates := args[0], args[1:]
	found := x != nil && slices.ContainsFunc(candidates, func(v value.Value) bool { return value.Equal(x, v) })
	if !found && len(candidates) > 0 && slices.ContainsFunc(args, isNull) {
		return nil, nil
	}
	return found, nil
})

var raiseError = checked(func(_ *plan.Call, args []value.Value) (value.Value, error) {
	message, ok := args[0].(string)
	if !ok {
		message = "null"
	}
	return nil, diag.New(diag.UserRaisedException, "%s", message)
})
