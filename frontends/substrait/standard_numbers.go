package substrait

import (
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

func (c *site) gives(test func(*types.Type) bool) bool {
	return c.declared.Result != nil && test(c.declared.Result)
}

func isDecimal(t *types.Type) bool { return t.Kind == types.KindDecimal }

// errorOption takes an option whose values Spark has only by its error mode: ERROR, and perhaps a lenient one.
// All such options of a call must agree.
func (c *site) errorOption(name, lenient string) {
	var supported []string
	if c.declared.Errors != ingress.CastLegacy {
		supported = append(supported, "ERROR")
	}
	if c.declared.Errors != ingress.CastANSI && lenient != "" {
		supported = append(supported, lenient)
	}
	switch c.option(name, supported...) {
	case "":
	case "ERROR":
		c.declared.Errors = ingress.CastANSI
	default:
		c.declared.Errors = ingress.CastLegacy
	}
}

// numberOptions takes the options that all arithmetic has. Only integers wrap around; floats round as IEEE 754 does.
func (c *site) numberOptions() {
	switch {
	case c.gives((*types.Type).IsIntegral):
		c.errorOption("overflow", "SILENT")
	case c.gives((*types.Type).IsFloating):
		c.option("overflow", "SILENT")
		c.option("rounding", "TIE_TO_EVEN")
	default:
		c.errorOption("overflow", "")
	}
}

// numbers is the class of the operands. An integer result would drop the fraction of any other.
func (c *site) numbers() ingress.OperandKind {
	if c.gives((*types.Type).IsIntegral) {
		return integral
	}
	return numeric
}

func arithmetic(name string, count int) rule {
	return func(c *site) ingress.Expr {
		c.numberOptions()
		return as(name, count, c.numbers())(c)
	}
}

// shift is add or subtract, which also move a date or a timestamp by an interval.
func shift(operator string) rule {
	return func(c *site) ingress.Expr {
		if c.gives((*types.Type).IsDateTime) {
			return as(operator, 2, ingress.OperandInstant, ingress.OperandInterval)(c)
		}
		return arithmetic(operator, 2)(c)
	}
}

// divide truncates integers. The output type tells them from other numbers.
func divide(c *site) ingress.Expr {
	if c.gives((*types.Type).IsIntegral) {
		c.errorOption("on_division_by_zero", "NULL")
		c.errorOption("on_domain_error", "NULL")
		return arithmetic("div", 2)(c)
	}
	c.errorOption("on_division_by_zero", "NULL")
	c.option("on_domain_error", "NAN")
	if c.gives(isDecimal) && c.declared.Errors == ingress.CastLegacy {
		panic(c.refuse("on_division_by_zero = NULL on decimals"))
	}
	c.numberOptions()
	if c.declared.Result == nil {
		return as("/", 2, fractional)(c)
	}
	return as("/", 2, numeric)(c)
}

func modulus(c *site) ingress.Expr {
	c.option("division_type", "TRUNCATE")
	c.option("overflow", "SILENT", "SATURATE", "ERROR") // a remainder always fits
	c.errorOption("on_domain_error", "NULL")
	return as("%", 2, c.numbers())(c)
}

func floating(name string) rule {
	return func(c *site) ingress.Expr {
		c.option("rounding", "TIE_TO_EVEN")
		c.option("on_domain_error", "NAN")
		return as(name, 1, numeric)(c)
	}
}

// rounded is ceil or floor of a decimal. For a float, Spark's give a bigint, which holds no NaN and no large value.
func rounded(name string) rule {
	return func(c *site) ingress.Expr {
		if !c.gives(isDecimal) {
			panic(c.refuse("a result that is no decimal"))
		}
		return as(name, 1, fractional)(c)
	}
}

func round(c *site) ingress.Expr {
	name := "round"
	if c.option("rounding", "TIE_AWAY_FROM_ZERO", "TIE_TO_EVEN") == "TIE_TO_EVEN" {
		name = "bround"
	}
	c.arity(1, 2)
	e := c.under(c.builtin(name, c.args...), numeric, integral)
	if c.declared.Result == nil {
		return e
	}
	return c.under(castTo(c.declared.Result, e, c.meta)) // the standard keeps the scale, with zeros
}
