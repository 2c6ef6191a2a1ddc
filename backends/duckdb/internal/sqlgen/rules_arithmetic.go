package sqlgen

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/incql/incql/ir/kernel"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// unless returns a template that gives the kernel the rows for which a test holds. Empty tests never hold.
func unless(native string, tests ...string) string {
	if tests = slices.DeleteFunc(tests, func(test string) bool { return test == "" }); len(tests) == 0 {
		return native
	}
	return "CASE WHEN " + strings.Join(tests, " OR ") + " THEN {kernel} ELSE " + native + " END"
}

// outside tests whether an integer argument's size passes a limit.
func (c *call) outside(i int, limit int64) string {
	if n, ok := c.constant(i).(int64); ok && n >= -limit && n <= limit {
		return ""
	}
	return fmt.Sprintf("%s NOT BETWEEN -%d AND %[2]d", operand(i), limit)
}

// arithmetic lowers +, - and *.
func arithmetic(c *call) string {
	native, t := "({a} "+c.Function()+" {b})", c.Params[0]
	switch {
	case t.Kind == types.KindDecimal:
		return decimalArithmetic(c)
	case t.IsFloating() || t.IsIntegral() && c.Mode.Errors == plan.ANSI:
		if c.exact = true; t.IsIntegral() && (c.constant(0) != nil || c.constant(1) != nil) {
			// DuckDB moves the constant of an operator out of a comparison or a sum, and the overflow with it.
			// It leaves a function alone.
			return map[string]string{"+": "add", "-": "subtract", "*": "multiply"}[c.Function()] + "({a}, {b})"
		}
		return native
	case t.IsIntegral() || t.IsInterval() && c.Function() != "*":
		limit := int64(math.MaxInt64) >> (65 - value.Bits(t))
		if c.Function() == "*" {
			limit >>= value.Bits(t)/2 - 1
		}
		return unless(native, c.outside(0, limit), c.outside(1, limit))
	case t.IsDateTime() && (t.Kind != types.KindTimestamp || isUTC(c.Mode)):
		return calendarArithmetic(c)
	}
	return ""
}

func calendarArithmetic(c *call) string {
	const years = 100_000 // DuckDB's range is three times that
	switch c.Params[1].Kind {
	case types.KindInt:
		return unless("{a} + {b}", c.outside(1, 365*years))
	case types.KindYearMonth:
		return unless("CAST({a} + to_months({b}) AS {type})", c.outside(1, 12*years))
	case types.KindDayTime:
		return unless("{a} + to_microseconds({b})", c.outside(1, 365*years*value.MicrosPerDay))
	case types.KindDate:
		return fmt.Sprintf("({a} - {b}) * %d", value.MicrosPerDay)
	case types.KindTimestamp, types.KindTimestampNTZ:
		return "epoch_us({a}) - epoch_us({b})"
	}
	return ""
}

// digits returns an argument's decimal type, with the precision of its value if it is constant.
func (c *call) digits(i int) *types.Type {
	if n, ok := c.constant(i).(*big.Int); ok {
		return types.Decimal(max(len(strings.TrimPrefix(n.String(), "-")), c.Params[i].Scale), c.Params[i].Scale)
	}
	return c.Params[i]
}

// decimalArithmetic is exact in DuckDB for as long as the result has 38 digits at its full scale.
// A product is native only in 64 bits.
func decimalArithmetic(c *call) string {
	a, b, operator := c.digits(0), c.digits(1), " "+c.Function()+" "
	wholeA, wholeB := a.Precision-a.Scale, b.Precision-b.Scale
	scale, whole := max(a.Scale, b.Scale), max(wholeA, wholeB)+1
	if c.Function() == "*" {
		scale, whole = a.Scale+b.Scale, wholeA+wholeB
	}
	room := min(types.MaxPrecision-scale, c.Result.Precision-c.Result.Scale)
	if room < 1 || scale > c.Result.Scale { // see isWide
		return ""
	}
	if left, right := narrowForm(c.operands[0]),
		narrowForm(c.operands[1]); left != "" && right != "" && scale == c.Result.Scale &&
		scale < narrowDigits && c.Result.Precision >= narrowDigits && len(left)+len(right) <= 4*longestCopy {
		c.narrow = "(" + left + operator + right + ")"
	}
	isNarrow := whole+scale <= narrowDigits && !isWide(c.Params[0]) && !isWide(c.Params[1])
	if c.Function() == "*" && (!isNarrow || whole > room) {
		return ""
	}
	native := "{a}" + operator + "{b}"
	if whole+scale > narrowDigits && max(c.Params[0].Precision, c.Params[1].Precision) <= narrowDigits {
		// or DuckDB would stay in 64 bits, and overflow
		native = cast("{a}", types.Decimal(narrowDigits+1, a.Scale)) + operator + "{b}"
	}
	if whole <= room {
		return native
	}
	return unless("CAST("+native+" AS {type})", c.beyond(0, room-1), c.beyond(1, room-1))
}

func (c *call) beyond(i, digits int) string {
	if t := c.digits(i); t.Precision-t.Scale <= digits {
		return ""
	}
	return beyond(operand(i), c.Params[i], digits)
}

// division lowers /, div, % and pmod, but for decimals: see isWide.
func division(c *call) string {
	t := c.Params[0]
	unsafe := "{b} = 0"
	switch divisor := c.constant(1).(type) {
	case int64:
		if divisor > 0 {
			unsafe = ""
		}
	case float64:
		if divisor != 0 {
			unsafe = ""
		}
	}
	if t.IsIntegral() && unsafe != "" {
		unsafe = "{b} BETWEEN -1 AND 0" // the least integer overflows when divided by -1
	}
	switch name := c.Function(); {
	case name == "pmod" && t.IsIntegral():
		return unless("CASE WHEN {a} % {b} < 0 THEN {a} % {b} + {b} ELSE {a} % {b} END",
			strings.Replace(unsafe, "BETWEEN -1 AND", "<=", 1))
	case name == "pmod" || !t.IsIntegral() && !t.IsFloating():
		return ""
	case name == "div":
		return unless("{a} // {b}", unsafe)
	}
	return unless("{a} {name} {b}", unsafe)
}

// signChange lowers negative and abs.
func signChange(c *call) string {
	native := "abs({x})"
	if c.Function() == "negative" {
		native = "-{x}"
	}
	switch t := c.Result; {
	case t.Kind == types.KindCalendarInterval:
		return ""
	case t.Precision > kernel.NegatedDigits:
		return unless(native, "abs({x}) >= "+literalSQL(value.Pow10(kernel.NegatedDigits), t))
	case t.IsInterval() || t.IsIntegral() && c.Mode.Errors != plan.ANSI:
		return unless(native, c.outside(0, math.MaxInt64>>(64-value.Bits(t))))
	}
	return native
}

// rounding lowers round, bround, floor and ceil with a number of digits.
func rounding(c *call) string {
	digits, known := c.constant(1).(int64)
	t := c.Params[0]
	switch nearest := strings.HasSuffix(c.Function(), "round"); {
	case !known || digits < 0:
	case t.IsIntegral(),
		t.Kind == types.KindDecimal && (c.Function() == "round" && !isWide(t) || int(digits) >= t.Scale):
		return "{x}"
	case t.Kind == types.KindDouble && nearest && digits <= 15:
		// Away from a tie, the binary value rounds as its printed digits do.
		scaled := fmt.Sprintf("({x} * 1e%d)", digits)
		return fmt.Sprintf(
			"CASE WHEN abs(%[1]s) < 1e12 AND abs(%[1]s - round(%[1]s)) < 0.499 THEN round(%[1]s) / 1e%d + 0 ELSE {kernel} END",
			scaled, digits)
	}
	return ""
}

// shiftBits lowers a shift to the right by a constant. DuckDB's left shift fails where Spark's wraps around.
func shiftBits(c *call) string {
	if n, ok := c.constant(1).(int64); ok {
		return fmt.Sprintf("{x} >> %d", n&int64(value.Bits(c.Result)-1))
	}
	return ""
}
