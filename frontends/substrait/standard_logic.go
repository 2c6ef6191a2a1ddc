package substrait

import (
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

func is(truth bool) rule {
	return func(c *site) ingress.Expr {
		c.arity(1)
		return c.result(c.builtin("<=>", c.args[0], constant(c.meta, types.Boolean, truth)), boolean)
	}
}

// connective takes any number of operands, and is the neutral value for none.
func connective(name string, neutral bool) rule {
	return func(c *site) ingress.Expr {
		if len(c.args) == 0 {
			c.args = append(c.args, constant(c.meta, types.Boolean, neutral))
		}
		var chain ingress.Expr
		for _, arg := range c.args {
			operand := c.under(arg)
			operand.Result = types.Boolean
			if chain == nil {
				chain = operand
			} else {
				chain = c.builtin(name, chain, operand)
			}
		}
		if c.fold != nil {
			panic(c.invalid(c.message, "%s is another kind of function", name))
		}
		return c.result(chain)
	}
}
