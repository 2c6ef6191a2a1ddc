package sqlgen

import (
	"fmt"
	"math"
	"strings"

	"github.com/incql/incql/ir/kernel"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// cast uses DuckDB's own cast for the values on which it agrees with Spark, and the kernel for all others.
func (g *generator) cast(input fragment, n *plan.Cast) fragment {
	from, to := input.of, n.To
	convert := kernel.Cast(from, to, n.Mode)
	if from.Kind == types.KindVoid && input.traits == 0 {
		return g.literal(nil, to)
	}
	if input.literal != nil {
		if v, err := convert(input.literal.Value); err == nil {
			return g.literal(v, to)
		}
	}
	if sameValues(from, to, n.Mode) {
		input.of, input.literal = to, nil
		return input
	}
	slow := func() string {
		callback := &Callback{
			Params: []*types.Type{from}, Result: to, Origin: n.Origin(),
			Bind: fixedVector(kernel.CastVector(from, to, n.Mode)),
		}
		return g.callback("cast", fmt.Sprint(from, to, *n.Mode), callback, []string{input.sql})
	}
	native, unfit := nativeCast(from, to, n.Mode)
	fill := func(template string) string { return strings.ReplaceAll(template, "{x}", input.sql) }
	switch {
	case native != "" && unfit == "":
		f := derive(cast(fill(native), to), to, input)
		if from.Kind == types.KindDecimal && to.Kind == types.KindDecimal && from.Scale == to.Scale {
			f.narrow = narrowForm(input)
		}
		return f
	case from.Kind == types.KindString && to.Kind == types.KindDate && input.copyable() && input.traits&costly == 0:
		return derive("coalesce("+fill(plainDate)+", "+slow()+")", to, input)
	case native != "" && input.copyable() && input.traits&costly == 0:
		return derive("CASE WHEN "+fill(unfit)+" THEN "+slow()+" ELSE "+cast(fill(native), to)+" END", to, input)
	}
	f := derive(slow(), to, input)
	f.traits |= costly
	return f
}

// plainDate is null unless the string {x} is a valid yyyy-MM-dd. That is a cheaper test than writing the date back.
const plainDate = "CASE WHEN {x} GLOB '[1-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]' THEN TRY_CAST({x} AS DATE) END"

// sameValues reports whether a cast changes neither a value nor how DuckDB holds it.
func sameValues(from, to *types.Type, mode *plan.Mode) bool {
	switch {
	case from.Kind != to.Kind:
		return from.IsDateTime() && TypeName(from) == TypeName(to) && isUTC(mode)
	case from.IsInterval():
		return to.To >= from.To
	case from.Kind == types.KindArray:
		return sameValues(from.Element, to.Element, mode)
	case from.Kind == types.KindMap:
		return sameValues(from.Key, to.Key, mode) && sameValues(from.Element, to.Element, mode)
	}
	for i, f := range from.Fields {
		if !sameValues(f.Type, to.Fields[i].Type, mode) {
			return false
		}
	}
	return from.Precision == to.Precision && from.Scale == to.Scale
}

// nativeCast returns what to hand to DuckDB's cast, and the test for the values of {x} that it would get wrong.
func nativeCast(from, to *types.Type, mode *plan.Mode) (native, unfit string) {
	zoned := (from.Kind == types.KindTimestamp || to.Kind == types.KindTimestamp) && !isUTC(mode)
	switch {
	case from.IsNumeric() && to.IsNumeric():
		return numericCast(from, to)
	case from.Kind == types.KindBoolean && (to.IsIntegral() || to.IsFloating() || to.Kind == types.KindString):
		return "{x}", ""
	case from.IsNumeric() && to.Kind == types.KindBoolean:
		return "{x} <> 0", ""
	case from.IsIntegral() && to.Kind == types.KindString:
		return "{x}", ""
	case from.Kind == types.KindDecimal && to.Kind == types.KindString && from.Scale < from.Precision && !isWide(from) &&
		(from.Scale <= 6 || mode.Errors != plan.Legacy):
		return "{x}", ""
	case from.Kind == types.KindString && to.Kind == types.KindBinary:
		return "encode({x})", ""
	case from.Kind == types.KindDouble && to.Kind == types.KindString:
		return "{x}", "abs({x}) < 0.001 OR abs({x}) >= 1e7" // Java writes those with an exponent
	case zoned:
	case from.IsDateTime() && to.Kind == types.KindDate:
		return "{x}", ""
	case from.IsDateTime() && (to.IsDateTime() || to.Kind == types.KindString):
		return "{x}", unusualYear("{x}")
	case from.Kind == types.KindString && to.IsDateTime():
		return "{x}", notCanonical(to)
	case from.Kind == types.KindArray && to.Kind == types.KindArray && !from.Element.IsNested():
		if native, unfit = nativeCast(from.Element, to.Element, mode); native == "{x}" && unfit == "" {
			return native, ""
		}
	}
	return "", ""
}

func numericCast(from, to *types.Type) (native, unfit string) {
	const exactDigits = 15 // of a whole number that a double holds
	switch {
	case to.IsIntegral() && from.IsIntegral() && to.Kind > from.Kind,
		to.IsFloating() && from.IsIntegral(),
		to.Kind == types.KindDouble && (from.Kind == types.KindFloat || from.Precision <= exactDigits):
		return "{x}", ""
	case isWide(from) && to.Kind != types.KindDecimal:
	case to.IsIntegral():
		if native = "{x}"; !from.IsIntegral() {
			native = "trunc({x})"
		}
		limit := int64(math.MaxInt64) >> max(64-value.Bits(to), 11)
		if from.Kind == types.KindDecimal {
			return native, beyond("{x}", from, int(math.Log10(float64(limit))))
		}
		return native, fmt.Sprintf("{x} NOT BETWEEN -%d AND %[1]d", limit>>1)
	case to.Kind == types.KindDouble && from.Scale <= exactDigits:
		return "{x}", beyond("{x}", from, exactDigits-from.Scale)
	case to.Kind == types.KindDecimal && from.Kind == types.KindDecimal && to.Scale < from.Scale:
		if digits := to.Precision - to.Scale; digits > 0 && !isWide(from) {
			return "{x}", beyond("{x}", from, digits-1) // rounding may add a digit
		}
	case to.Kind == types.KindDecimal && from.Kind == types.KindDecimal:
		return "{x}", beyond("{x}", from, to.Precision-to.Scale)
	case to.Kind == types.KindDecimal && from.IsIntegral():
		if digits := to.Precision - to.Scale; digits < min(from.AsDecimal().Precision, 19) {
			return "{x}", fmt.Sprintf("{x} NOT BETWEEN -%s AND %[1]s", "0"+strings.Repeat("9", digits))
		}
		return "{x}", ""
	}
	return "", ""
}

// beyond tests whether a decimal has more than that many digits before its point.
// It is empty if its type rules that out.
func beyond(sql string, t *types.Type, digits int) string {
	if t.Precision-t.Scale <= digits {
		return ""
	}
	return "abs(" + sql + ") >= " + literalSQL(value.Pow10(digits+t.Scale), t)
}

// narrowDigits is the most digits that DuckDB holds in 64 bits.
const narrowDigits = 18

// isWide reports whether DuckDB holds a type in 128 bits, in which it multiplies and divides far
// more slowly than a kernel does.
func isWide(t *types.Type) bool { return t.Kind == types.KindDecimal && t.Precision > narrowDigits }

func narrowForm(f fragment) string {
	if f.of.Precision <= narrowDigits {
		return f.sql
	}
	return f.narrow
}
