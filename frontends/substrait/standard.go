package substrait

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/incql/incql/ir/ingress"
)

// The classes of operands.
const (
	anything   = ingress.OperandAnything
	alike      = ingress.OperandAlike
	boolean    = ingress.OperandBoolean
	integral   = ingress.OperandIntegral
	fractional = ingress.OperandFractional
	numeric    = ingress.OperandNumeric
	text       = ingress.OperandText
	wall       = ingress.OperandWall
)

// A rule spells a standard function with Spark's. It takes the options that it honours.
type rule func(*site) ingress.Expr

// standardFunction is a function of the standard extensions.
type standardFunction struct {
	// files are those that declare it, as "arithmetic" stands for functions_arithmetic.
	// It has none if only DataFusion does.
	files []string
	rule  rule
}

func in(files string, r rule) standardFunction { return standardFunction{strings.Fields(files), r} }

const numbers = "arithmetic arithmetic_decimal"

var standardFunctions = sync.OnceValue(func() map[string]standardFunction {
	all := map[string]standardFunction{
		"equal": in("comparison", as("=", 2, alike)), "not_equal": in("comparison", negated(as("=", 2, alike))),
		"lt": in("comparison datetime", as("<", 2, alike)), "lte": in("comparison datetime", as("<=", 2, alike)),
		"gt": in("comparison datetime", as(">", 2, alike)), "gte": in("comparison datetime", as(">=", 2, alike)),
		"is_not_distinct_from": in("comparison", as("<=>", 2, alike)),
		"is_distinct_from":     in("comparison", negated(as("<=>", 2, alike))),
		"between":              in("comparison", as("between", 3, alike)),
		"is_null":              in("comparison", as("isnull", 1)), "is_not_null": in("comparison", as("isnotnull", 1)),
		"is_true": in("comparison", is(true)), "is_not_true": in("comparison", negated(is(true))),
		"is_false": in("comparison", is(false)), "is_not_false": in("comparison", negated(is(false))),
		"nullif": in("comparison", as("nullif", 2, alike)), "coalesce": in("comparison", as("coalesce", many, alike)),
		"least_skip_null":    in("comparison", as("least", many, alike)),
		"greatest_skip_null": in("comparison", as("greatest", many, alike)),

		"and": in("boolean", connective("and", true)), "or": in("boolean", connective("or", false)),
		"not": in("boolean", as("not", 1, boolean)), "xor": in("boolean", negated(as("=", 2, boolean))),
		"bool_and": in("boolean", as("bool_and", 1, boolean)), "bool_or": in("boolean", as("bool_or", 1, boolean)),

		"add": in(numbers+" datetime", shift("+")), "subtract": in(numbers+" datetime", shift("-")),
		"multiply": in(numbers, arithmetic("*", 2)), "divide": in(numbers, divide), "modulus": in(numbers, modulus),
		"negate": in("arithmetic", arithmetic("negative", 1)), "abs": in(numbers, arithmetic("abs", 1)),
		"power": in("arithmetic", as("power", 2, fractional)), "sign": in("arithmetic", as("signum", 1, numeric)),
		"bitwise_and": in("arithmetic", as("&", 2, integral)), "bitwise_or": in("arithmetic", as("|", 2, integral)),
		"bitwise_xor": in("arithmetic", as("^", 2, integral)), "bitwise_not": in("arithmetic", as("~", 1, integral)),
		"ceil": in("rounding_decimal", rounded("ceil")), "floor": in("rounding_decimal", rounded("floor")),
		"round": in("rounding rounding_decimal", round),

		"concat": in("string", concat), "like": in("string", like), "substring": in("string", substring),
		"starts_with": in("string", search("startswith", 2)), "ends_with": in("string", search("endswith", 2)),
		"contains": in("string", search("contains", 2)), "strpos": in("string", search("instr", 2)),
		"replace": in("string", search("replace", 3)),
		"lower":   in("string", changeCase("lower")), "upper": in("string", changeCase("upper")),
		"char_length": in("string", as("length", 1, text)), "octet_length": in("string", as("octet_length", 1, text)),
		"bit_length": in("string", as("bit_length", 1, text)), "reverse": in("string", as("reverse", 1, text)),

		"extract": in("datetime", extract), "date_part": in("", datePart),

		"count":     in("aggregate_generic aggregate_decimal_output", count),
		"any_value": in("aggregate_generic", anyValue),
		"sum":       in(numbers, arithmetic("sum", 1)), "sum0": in(numbers, sumOrZero), "avg": in(numbers, average),
		"min": in(numbers+" datetime", as("min", 1)), "max": in(numbers+" datetime", as("max", 1)),
		"std_dev": in("arithmetic", spread("stddev")), "variance": in("arithmetic", spread("var")),

		"stddev": in("", as("stddev_samp", 1, numeric)), "stddev_pop": in("", as("stddev_pop", 1, numeric)),
		"var": in("", as("var_samp", 1, numeric)), "var_pop": in("", as("var_pop", 1, numeric)),

		"ntile": in("arithmetic", as("ntile", 1, integral)), "nth_value": in("arithmetic", as("nth_value", 2)),
		"first_value": in("arithmetic", as("first_value", 1)), "last_value": in("arithmetic", as("last_value", 1)),
		"lag": in("arithmetic", offsetRow("lag")), "lead": in("arithmetic", offsetRow("lead")),
	}
	for _, name := range []string{"row_number", "rank", "dense_rank", "percent_rank", "cume_dist"} {
		all[name] = in("arithmetic", as(name, 0))
	}
	for _, name := range strings.Fields("sqrt exp sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh") {
		all[name] = in("arithmetic", floating(name))
	}
	return all
})

func (c *site) standard() ingress.Expr {
	f, known := standardFunctions()[c.function.name]
	if c.isBare() {
		known = known && (len(f.files) > 0 || c.isFromDataFusion())
	} else {
		known = slices.Contains(f.files, c.function.standardFile())
	}
	if !known {
		c.use("the function "+c.function.String(), c.message)
	}
	c.use("standard_function", c.message)
	c.declared.Converts = true
	return f.rule(c)
}

func (c *site) isBare() bool { return c.function.extension == "" }

// many stands for any number of arguments but none.
const many = -1

func (c *site) arity(counts ...int) {
	if !slices.Contains(counts, len(c.args)) && (counts[0] != many || len(c.args) == 0) {
		panic(c.refuse(strconv.Itoa(len(c.args)) + " arguments"))
	}
}

// as is the rule of a function that means what one of Spark's does.
func as(name string, count int, operands ...ingress.OperandKind) rule {
	return func(c *site) ingress.Expr {
		c.arity(count)
		return c.result(c.builtin(name, c.args...), operands...)
	}
}

func negated(r rule) rule { return func(c *site) ingress.Expr { return not(r(c)) } }
