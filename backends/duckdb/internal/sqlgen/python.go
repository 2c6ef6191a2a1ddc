package sqlgen

import (
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

func isPython(e plan.Expr) bool {
	call, ok := e.(*plan.AggregateCall)
	return ok && call.Call.Signature.Function.Python != nil
}

// pythonCallback is volatile, so that the engine neither calls it while planning nor copies it into a filter.
func pythonCallback(c *plan.Call) *Callback {
	return &Callback{
		Python: c.Signature.Function.Python, TimeZone: c.Mode.TimeZone, Params: c.Params, Result: c.Result, Volatile: true,
		Origin: c.Origin(),
	}
}

// FirstPython returns a call of a client's function that the query makes, or nil if it makes none.
func (q *Query) FirstPython() *Callback {
	for _, callback := range q.Callbacks {
		if callback.Python != nil {
			return callback
		}
	}
	for _, scan := range q.Scans {
		if scan.Grouped != nil {
			return scan.Grouped.Call
		}
	}
	return nil
}

// python returns the template that calls a client's function.
// An aggregate gets one array with a struct of its arguments for each row.
func (c *call) python() string {
	callback, args := pythonCallback(c.Call), c.all()
	if c.gathering != nil {
		callback.Params, args = []*types.Type{types.Array(structOf(c.Params...), false)},
			[]string{"@list(" + packStruct(args) + ")"}
	}
	c.exact, c.traits = true, c.traits|costly
	return c.g.callback("python", "", callback, args)
}
