package resolve

import (
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

// storing converts values for a column of a logged table. Delta takes any cast that ANSI mode allows.
type storing struct {
	*resolver
	*ingress.Stored
}

func (r *resolver) storedValue(n *ingress.Stored, s *scope) plan.Expr {
	e := r.expr(n.Input, s)
	if hasAggregate(e) && !contains[*plan.WindowCall](e, nil) && !contains[*plan.Subquery](e, nil) {
		panic(diag.New(diag.UnsupportedExprForOperator, "the value of `%s` cannot be an aggregate", n.Column))
	}
	return storing{r, n}.convert(e, n.Type.Plain().AsNullable())
}

func (s storing) convert(e plan.Expr, to *types.Type) plan.Expr {
	from := e.Type()
	hasStruct := from.Contains(func(t *types.Type) bool { return t.Kind == types.KindStruct })
	switch {
	case from.Equal(to):
		return e
	case from.Kind != to.Kind || !hasStruct || s.Kind == ingress.StoreByPosition:
		mode := *s.Mode.With(plan.ANSI)
		mode.Storing = true
		cast := bind.Cast(e, to, &mode)
		cast.Implicit = true
		return cast
	case from.Kind == types.KindArray:
		return s.each("transform", e, []string{"element"}, 0, to.Element)
	case from.Kind == types.KindMap:
		if !from.Key.Equal(to.Key) {
			e = s.each("transform_keys", e, []string{"key", "value"}, 0, to.Key)
		}
		return s.each("transform_values", e, []string{"key", "value"}, 1, to.Element)
	}
	sources := s.pairs(from, to)
	return s.rebuilt(e, func(old plan.Expr) (names []string, values []plan.Expr) {
		for i, field := range to.Fields {
			if sources[i] < 0 {
				values = append(values, bind.Literal(field.Type, nil))
			} else {
				values = append(values, s.convert(presentField(old, sources[i]), field.Type))
			}
		}
		return fieldNames(to), values
	})
}

// each converts one of the parameters that a higher-order function gives its lambda.
func (s storing) each(function string, e plan.Expr, params []string, at int, to *types.Type) plan.Expr {
	return s.Call(function, e, s.Lambda(params, func(refs []plan.Expr) plan.Expr { return s.convert(refs[at], to) }))
}

// pairs returns for each field of a column's struct the value's field that fills it, or -1.
func (s storing) pairs(from, to *types.Type) (sources []int) {
	for _, field := range to.Fields {
		sources = append(sources, fieldAt(from, field.Name))
	}
	isLost := func(i int) bool { return !slices.Contains(sources, i) }
	lacksField := s.Kind == ingress.StoreAllNames && slices.Contains(sources, -1)
	if lacksField || slices.ContainsFunc(xslices.Ordinals(len(from.Fields)), isLost) {
		panic(diag.New(diag.DeltaUpdateSchemaMismatchExpression, "`%s` takes %s, and not %s", s.Column, to.SQL(), from.SQL()))
	}
	return sources
}

// fieldAt returns the place of a field, or -1. It ignores case, as Delta does whatever the session says.
func fieldAt(t *types.Type, name string) int {
	return slices.IndexFunc(t.Fields, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
}
