package resolve

import (
	"cmp"
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/passes/internal/bind"
)

func (r *resolver) outerColumn(n *ingress.OuterColumn, s *scope) plan.Expr {
	if s.outer == nil {
		panic(diag.Unsupported("a reference to an outer query here"))
	}
	return s.outer.read(r, s.outer.scope.input.fields[n.Index].column.Ref())
}

func (r *resolver) fieldByPosition(n *ingress.FieldAt, s *scope) plan.Expr {
	input := r.expr(n.Input, s)
	t := input.Type()
	if n.Index >= len(t.Fields) {
		panic(diag.New(diag.InvalidQuery, "%s has no field %d", t.SQL(), n.Index))
	}
	f := t.Fields[n.Index]
	return &plan.GetField{
		Input: input, Ordinal: n.Index, Name: f.Name, Result: f.Type, MayBeNull: f.Nullable || input.Nullable(),
	}
}

func (r *resolver) let(n *ingress.Let, s *scope) plan.Expr {
	bound := r.columns.Assign(n.Name, r.expr(n.Value, s))
	r.variables[bound.Column.ID] = true
	inner := *s
	inner.locals = &local{name: n.Name, value: bound.Column.Ref(), next: s.locals}
	return &plan.Let{Variable: bound.Column, Value: bound.Value, Body: r.expr(n.Body, &inner)}
}

func (r *resolver) declared(n *ingress.Declared, s *scope) plan.Expr {
	mode := &plan.Mode{
		Errors: plan.Errors(n.Errors), LegacySession: n.Errors == ingress.CastLegacy, PrecisionLoss: true,
		TimeZone: cmp.Or(n.TimeZone, "UTC"), LegacyTime: n.LegacyTime, BinaryStyle: value.BinaryStyle(n.BinaryStyle),
		LastKeyWins: n.LastKeyWins, CaseSensitive: n.CaseSensitive,
	}
	if *mode == *r.Mode {
		mode = r.Mode
	}
	inner := *r
	inner.Context = r.In(mode)
	e := inner.expr(n.Input, s)
	if call := callOf(e); call != nil {
		checkOperands(n, call)
	}
	if n.Result != nil {
		e = inner.asDeclared(e, n)
	}
	if n.Nullable && !e.Nullable() {
		if cast, ok := e.(*plan.Cast); ok && n.Input.NodeKind() == ingress.KindCast {
			cast.MayBeNull = true
			return cast
		}
		return &plan.Cast{Input: e, To: e.Type(), MayBeNull: true, Mode: mode}
	}
	return e
}

func callOf(e plan.Expr) *plan.Call {
	switch e := e.(type) {
	case *plan.Call:
		return e
	case *plan.AggregateCall:
		return e.Call
	case *plan.WindowCall:
		return e.Function.Call
	}
	return nil
}

// checkOperands keeps Spark's coercion from giving a meaning to a call that has none, such as 1 + '2'.
func checkOperands(n *ingress.Declared, call *plan.Call) {
	if len(n.Operands) == 0 {
		return
	}
	var first *types.Type
	for i, arg := range call.Args {
		for cast, ok := arg.(*plan.Cast); ok && cast.Implicit; cast, ok = arg.(*plan.Cast) {
			arg = cast.Input
		}
		t := arg.Type()
		if t.Kind == types.KindVoid {
			continue
		}
		first = cmp.Or(first, t)
		if !isOperand(n.Operands[min(i, len(n.Operands)-1)], t, first) {
			panic(diag.Unsupported("%s with %s as argument %d", n.Name, t.SQL(), i+1))
		}
	}
}

func isOperand(class ingress.OperandKind, t, first *types.Type) bool {
	switch class {
	case ingress.OperandAlike:
		return t.Kind == first.Kind || t.IsNumeric() && first.IsNumeric() || isWall(t) && isWall(first)
	case ingress.OperandBoolean:
		return t.Kind == types.KindBoolean
	case ingress.OperandIntegral:
		return t.IsIntegral()
	case ingress.OperandFractional:
		return t.IsNumeric() && !t.IsIntegral()
	case ingress.OperandNumeric:
		return t.IsNumeric()
	case ingress.OperandText:
		return t.Kind == types.KindString
	case ingress.OperandWall:
		return isWall(t)
	case ingress.OperandInstant:
		return t.IsDateTime()
	case ingress.OperandInterval:
		return t.IsInterval() || t.Kind == types.KindCalendarInterval
	}
	return true
}

func isWall(t *types.Type) bool { return t.Kind == types.KindDate || t.Kind == types.KindTimestampNTZ }

// asDeclared gives a value its declared type, but never makes up digits that were rounded away.
func (r *resolver) asDeclared(e plan.Expr, n *ingress.Declared) plan.Expr {
	to := n.Result
	lacksDigits := func() bool {
		from := e.Type()
		return from.Kind == types.KindDecimal && (to.IsFloating() || to.Kind == types.KindDecimal && from.Scale < to.Scale)
	}
	if call, ok := e.(*plan.Call); ok && lacksDigits() && n.Input.NodeKind() == ingress.KindCall && len(call.Args) == 2 {
		exact := *r.Mode
		exact.PrecisionLoss = false
		again := r.In(&exact).Bind(call.Signature.Function, call.Name, call.Args)
		again.Meta, e = call.Meta, again
	}
	from := e.Type()
	switch converts := from.IsNumeric() && to.IsNumeric() || from.IsDateTime() && to.IsDateTime(); {
	case sameLayout(from, to):
		return e
	case from.Kind == types.KindVoid, n.Converts && converts && !lacksDigits():
		return bind.Cast(e, to.AsNullable(), r.Mode)
	}
	panic(diag.Unsupported("%s with the result %s, where it has %s,", n.Name, to.SQL(), from.SQL()))
}

// sameLayout compares types without what a typed plan does not say: the names of fields, collations, lengths, and the
// range of an interval or a time. Nor does it compare nullability, which is derived anew.
func sameLayout(a, b *types.Type) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == types.KindDecimal:
		return a.Equal(b)
	case a.Kind == types.KindMap:
		return sameLayout(a.Key, b.Key) && sameLayout(a.Element, b.Element)
	case a.Kind == types.KindArray:
		return sameLayout(a.Element, b.Element)
	}
	return slices.EqualFunc(a.Fields, b.Fields, func(x, y types.Field) bool { return sameLayout(x.Type, y.Type) })
}
