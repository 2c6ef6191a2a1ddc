package expand

import (
	"cmp"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

func collationName(_ *bind.Context, call *plan.Call) plan.Expr {
	return bind.Literal(types.String, "SYSTEM.BUILTIN."+cmp.Or(call.Params[0].Collation, types.BinaryCollation))
}

func collationKeys(c *bind.Context, call *plan.Call) plan.Expr {
	x, t := call.Args[0], call.Params[0]
	switch {
	case !t.HasCollation():
		return x
	case t.Kind == types.KindString:
		return c.Apply("collation_key", c.Apply("uncollated", x), bind.Literal(types.String, t.Collation))
	case t.Kind == types.KindArray:
		return c.Apply("transform", x, c.Lambda([]string{"element"}, func(params []plan.Expr) plan.Expr {
			return c.Apply("comparable", params[0])
		}))
	}
	return c.Once(x, func(x plan.Expr) plan.Expr {
		var entries []plan.Expr
		for i, f := range call.Result.Fields {
			entries = append(entries, bind.Literal(types.String, f.Name), c.Apply("comparable", bind.Field(x, i)))
		}
		return c.Apply("when", c.Apply("isnotnull", x), c.Apply("named_struct", entries...))
	})
}

// onKeys calls the function again with each argument's comparable value.
func onKeys(c *bind.Context, call *plan.Call) plan.Expr {
	return c.Apply(call.Function(), xslices.Map(call.Args, func(arg plan.Expr) plan.Expr {
		return c.Apply("comparable", arg)
	})...)
}

// extremeOfAll is greatest and least.
func extremeOfAll(c *bind.Context, call *plan.Call) plan.Expr {
	name := "array_max"
	if call.Function() == "least" {
		name = "array_min"
	}
	return c.Apply(name, c.Apply("array", call.Args...))
}

// sortedByKeys is sort_array, and array_sort, which puts nulls last. Equal elements keep their order.
func sortedByKeys(c *bind.Context, call *plan.Call) plan.Expr {
	isAscending, hasNullsLast := true, call.Function() == "array_sort"
	if ascending := call.Arg("ascending"); ascending != nil {
		isAscending = c.Fold(ascending).Value != false
	}
	name := func(text string) plan.Expr { return bind.Literal(types.String, text) }
	return c.Once(call.Args[0], func(xs plan.Expr) plan.Expr {
		entries := c.Apply("transform", xs, c.Lambda([]string{"element", "i"}, func(params []plan.Expr) plan.Expr {
			x, place := params[0], params[1]
			if !isAscending {
				place = c.Apply("negative", place)
			}
			isLast := c.Apply("and", bind.Literal(types.Boolean, hasNullsLast), c.Apply("isnull", x))
			return c.Apply("named_struct", name("last"), isLast, name("key"), c.Apply("comparable", x), name("place"), place,
				name("element"), c.Apply("uncollated", x))
		}))
		sorted := c.Apply("sort_array", entries, bind.Literal(types.Boolean, isAscending))
		return c.Apply("transform", sorted, c.Lambda([]string{"entry"}, func(params []plan.Expr) plan.Expr {
			return bind.Field(params[0], len(params[0].Type().Fields)-1)
		}))
	})
}
