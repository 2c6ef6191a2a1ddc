package bind

import (
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// Cast returns a cast that the author asked for, if Spark allows it in that mode.
func Cast(input plan.Expr, to *types.Type, mode *plan.Mode) *plan.Cast {
	from := input.Type()
	diag.Check(to.CheckMapKeys())
	if !CanCast(from, to, mode.Errors) {
		panic(castError(from, to, mode.Errors))
	}
	nullable := input.Nullable() || MayGiveNull(from, to)
	if mode.Errors == plan.Try {
		nullable = input.Nullable() || !CanUpCast(from, to) && (!isString(from) || to.Kind != types.KindBinary)
		to = to.AsNullable()
	}
	return &plan.Cast{Input: input, To: to, MayBeNull: nullable, Mode: mode}
}

// Implicit returns e as a value of a type, with a cast if it needs one.
func Implicit(e plan.Expr, to *types.Type, mode *plan.Mode) plan.Expr {
	if e.Type().Equal(to) {
		return e
	}
	if lambda, ok := e.(*plan.Lambda); ok {
		return &plan.Lambda{Meta: lambda.Meta, Params: lambda.Params, Body: Implicit(lambda.Body, to, mode)}
	}
	return &plan.Cast{
		Meta: plan.Meta{From: e.Info().From}, Input: e, To: to, Implicit: true, Mode: mode.Session(),
		MayBeNull: e.Nullable() || MayGiveNull(e.Type(), to),
	}
}

// Spell returns the call with each argument cast to its parameter's type.
func Spell(call *plan.Call) *plan.Call {
	spelled := call
	for i, arg := range call.Args {
		if cast := Implicit(arg, call.Params[i], call.Mode); cast != arg {
			if spelled == call {
				spelled = new(*call)
				spelled.Args = slices.Clone(call.Args)
			}
			spelled.Args[i] = cast
		}
	}
	return spelled
}

func castError(from, to *types.Type, errors plan.Errors) *diag.Diagnostic {
	fail := func(code diag.Code) *diag.Diagnostic {
		return diag.New(code, "cannot cast %s to %s", from.SQL(), to.SQL())
	}
	switch {
	case from.IsNumeric() && to.Kind == types.KindDate:
		return fail(diag.DatatypeMismatchCastWithFuncSuggestion).WithHint("use date_from_unix_date")
	case from.Kind == types.KindDate && to.IsNumeric():
		return fail(diag.DatatypeMismatchCastWithFuncSuggestion).WithHint("use unix_date")
	case errors == plan.ANSI && CanCast(from, to, plan.Legacy):
		return fail(diag.DatatypeMismatchCastWithConfSuggestion).WithHint("only with ANSI mode off is this cast allowed")
	}
	return fail(diag.DatatypeMismatchCastWithoutSuggestion)
}

// CanCast reports whether Spark allows a cast under that treatment of errors.
func CanCast(from, to *types.Type, errors plan.Errors) bool {
	isNumber := func(t *types.Type) bool { return t.IsNumeric() || t.Kind == types.KindBoolean }
	isExact := func(t *types.Type) bool { return t.IsIntegral() || t.Kind == types.KindDecimal }
	switch {
	case from.Kind == types.KindVoid || isString(to) || eitherUnknown(from, to):
		return true
	case from.IsNested() && from.Kind == to.Kind:
		return canCastNested(from, to, errors)
	case from.Kind == to.Kind:
		return true
	case from.Kind == types.KindVariant:
		return fitsVariant(to, true)
	case to.Kind == types.KindVariant:
		return fitsVariant(from, false)
	case isString(from):
		return !to.IsNested() && to.Kind != types.KindVoid
	case isNumber(from) && isNumber(to), from.IsDateTime() && to.IsDateTime(),
		from.IsNumeric() && to.Kind == types.KindTimestamp, from.Kind == types.KindTimestamp && to.IsNumeric(),
		(from.IsInterval() || from.Kind == types.KindTime) && isExact(to), isExact(from) && to.IsInterval():
		return true
	}
	return errors == plan.Legacy && (from.IsIntegral() && to.Kind == types.KindBinary ||
		(from.Kind == types.KindDate || from.Kind == types.KindTimestamp) && isNumber(to) ||
		from.Kind == types.KindBoolean && to.Kind == types.KindTimestamp)
}

func canCastNested(from, to *types.Type, errors plan.Errors) bool {
	part := func(from, to *types.Type, fromNull, toNull bool) bool {
		mayBeNull := fromNull || errors == plan.Legacy && MayGiveNull(from, to)
		return CanCast(from, to, errors) && (toNull || !mayBeNull)
	}
	if from.Kind == types.KindStruct {
		return slices.EqualFunc(from.Fields, to.Fields, func(a, b types.Field) bool {
			return part(a.Type, b.Type, a.Nullable, b.Nullable)
		})
	}
	if from.Key != nil && errors == plan.Try && !CanUpCast(from.Key, to.Key) && MayGiveNull(from.Key, to.Key) {
		return false
	}
	return part(from.Element, to.Element, from.ContainsNull, to.ContainsNull) &&
		(from.Key == nil || part(from.Key, to.Key, false, false))
}

func fitsVariant(t *types.Type, objects bool) bool {
	return !t.Contains(func(t *types.Type) bool {
		return t.IsInterval() || t.Kind == types.KindCalendarInterval || t.Kind == types.KindTime ||
			t.Kind == types.KindMap && (!objects || !isString(t.Key)) || t.Kind == types.KindStruct && !objects
	})
}

// MayGiveNull reports whether Spark makes a cast nullable although its input is not. ANSI mode does not change that.
func MayGiveNull(from, to *types.Type) bool {
	switch {
	case from.Kind == types.KindVoid || from.Equal(to):
		return false
	case from.Kind == types.KindVariant:
		return true
	case isString(from):
		return !isString(to) && to.Kind != types.KindBinary
	case isString(to):
		return false
	case from.Kind == types.KindTimestamp && (to.Kind == types.KindDate || to.IsIntegral()):
		return to.IsIntegral() && to.Kind != types.KindLong
	case from.Kind == types.KindDate:
		return to.Kind != types.KindTimestamp
	case to.Kind == types.KindDecimal:
		gainsDigit := from.Kind == types.KindDecimal && to.Precision-to.Scale > from.Precision-from.Scale
		return !gainsDigit && !holds(to, from)
	}
	return to.Kind == types.KindDate || to.Kind == types.KindCalendarInterval ||
		from.IsFloating() && to.Kind == types.KindTimestamp ||
		from.IsNumeric() && !from.IsIntegral() && to.IsIntegral()
}

// holds reports whether a decimal has room for every value of a type.
func holds(decimal, t *types.Type) bool {
	switch {
	case t.Kind == types.KindBoolean:
		t = types.Decimal(1, 0)
	case t.IsIntegral() || t.Kind == types.KindDecimal:
		t = t.AsDecimal()
	default:
		return false
	}
	return decimal.Precision-decimal.Scale >= t.Precision-t.Scale && decimal.Scale >= t.Scale
}

// CanUpCast reports whether Spark counts a cast as one that loses nothing.
func CanUpCast(from, to *types.Type) bool {
	switch {
	case from.Equal(to) || from.Kind == types.KindVoid || eitherUnknown(from, to):
		return true
	case from.IsNumeric() && to.Kind == types.KindDecimal:
		return holds(to, from)
	case from.Kind == types.KindDecimal && to.IsIntegral():
		return holds(to.AsDecimal(), from) && from.Precision < to.AsDecimal().Precision
	case from.IsNumeric() && to.IsNumeric():
		return from.Kind != types.KindDecimal && from.Kind < to.Kind
	case from.IsDateTime() && to.IsDateTime():
		return to.Kind != types.KindDate
	case from.Kind == types.KindStruct && to.Kind == types.KindStruct:
		return slices.EqualFunc(from.Fields, to.Fields, func(a, b types.Field) bool { return CanUpCast(a.Type, b.Type) })
	case from.IsNested() && from.Kind == to.Kind:
		return CanUpCast(from.Element, to.Element) && (from.Key == nil || CanUpCast(from.Key, to.Key))
	}
	return isString(to) && !from.IsNested() || from.IsInterval() && from.Kind == to.Kind ||
		from.Kind == types.KindTimestamp && to.Kind == types.KindLong || from.Kind == types.KindLong &&
		to.Kind == types.KindTimestamp
}

// CanStore reports whether Spark's ANSI store assignment puts a value of one type into a column of another.
func CanStore(from, to *types.Type) bool {
	switch {
	case eitherUnknown(from, to):
		return true
	case from.Kind == types.KindStruct && to.Kind == types.KindStruct:
		return slices.EqualFunc(from.Fields, to.Fields, func(a, b types.Field) bool { return CanStore(a.Type, b.Type) })
	case from.IsNested() && from.Kind == to.Kind:
		return CanStore(from.Element, to.Element) && (from.Key == nil || CanStore(from.Key, to.Key))
	}
	return from.Kind == to.Kind || from.Kind == types.KindVoid || isString(to) && !from.IsNested() ||
		from.IsNumeric() && to.IsNumeric() || from.IsDateTime() && to.IsDateTime()
}
