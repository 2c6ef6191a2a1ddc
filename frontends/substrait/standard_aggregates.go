package substrait

import (
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

func count(c *site) ingress.Expr {
	c.option("overflow", "SILENT", "SATURATE", "ERROR") // no input is that long
	if len(c.args) == 0 {
		c.args = append(c.args, constant(c.meta, types.Int, int64(1)))
	}
	return as("count", 1)(c)
}

func anyValue(c *site) ingress.Expr {
	c.arity(1)
	skipsNulls := c.option("ignore_nulls", "TRUE", "FALSE") != "FALSE"
	return c.result(c.builtin("any_value", c.args[0], constant(c.meta, types.Boolean, skipsNulls)), anything)
}

func sumOrZero(c *site) ingress.Expr {
	sum := arithmetic("sum", 1)(c)
	return c.result(ingress.Builtin(c.meta.Origin, "coalesce", sum, constant(c.meta, types.Byte, int64(0))))
}

// average truncates if its result is an integer. Without an output type, that of integers could be either.
func average(c *site) ingress.Expr {
	c.numberOptions()
	switch {
	case c.declared.Result == nil:
		return as("avg", 1, fractional)(c)
	case !c.declared.Result.IsIntegral():
		return as("avg", 1, numeric)(c)
	}
	c.arity(1)
	sum, rows := c.under(c.builtin("sum", c.args...), integral), c.builtin("count", c.args...)
	return c.result(ingress.Builtin(c.meta.Origin, "div", sum, rows))
}

// spread is std_dev or variance, whose distribution is an argument, or in older plans an option.
func spread(name string) rule {
	return func(c *site) ingress.Expr {
		c.option("rounding", "TIE_TO_EVEN")
		distribution := c.word()
		if distribution == "" {
			distribution = c.option("distribution", "SAMPLE", "POPULATION")
		}
		suffix, known := map[string]string{"SAMPLE": "_samp", "POPULATION": "_pop"}[distribution]
		if !known {
			panic(c.refuse("no known distribution"))
		}
		return as(name+suffix, 1, numeric)(c)
	}
}

func offsetRow(name string) rule {
	return func(c *site) ingress.Expr {
		c.arity(1, 2, 3)
		return as(name, many)(c)
	}
}
