package resolve

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/passes/internal/bind"
)

func (r *resolver) expr(node ingress.Expr, s *scope) plan.Expr {
	previous := r.enter(node)
	var e plan.Expr
	if r.Tolerate == nil {
		e = r.dispatchExpr(node, s)
	} else {
		e = r.exprOrGuess(node, s)
	}
	r.countFields(e.Type())
	if needsTimeType(e) {
		r.requireTimeType()
	}
	if meta := e.Info(); meta.From == nil {
		meta.From = node
	}
	r.at = previous
	return e
}

func (r *resolver) exprs(nodes []ingress.Expr, s *scope) []plan.Expr {
	resolved := make([]plan.Expr, 0, len(nodes))
	for _, node := range nodes {
		if expanded, ok := r.expandStar(node, s); ok {
			for _, item := range expanded {
				resolved = append(resolved, item.value)
			}
		} else {
			resolved = append(resolved, r.expr(node, s))
		}
	}
	return resolved
}

func (r *resolver) dispatchExpr(node ingress.Expr, s *scope) plan.Expr {
	switch n := node.(type) {
	case *ingress.Literal:
		return bind.Literal(n.Type.WithDefaultCollation(r.collation), n.Value)
	case *ingress.TypedLiteral:
		return r.typedLiteral(n)
	case *ingress.Name:
		return r.name(n, s)
	case *ingress.Position:
		return bind.Literal(types.Int, int64(n.Number))
	case *ingress.RowID:
		return r.rowID(n, s)
	case *ingress.Stored:
		return r.storedValue(n, s)
	case *ingress.InputColumn:
		return s.input.fields[n.Index].column.Ref()
	case *ingress.OuterColumn:
		return r.outerColumn(n, s)
	case *ingress.FieldAt:
		return r.fieldByPosition(n, s)
	case *ingress.Let:
		return r.let(n, s)
	case *ingress.Declared:
		return r.declared(n, s)
	case *ingress.Alias:
		if len(n.Names) != 1 {
			panic(diag.New(diag.MultiAliasWithoutGenerator, "only a generator takes several names"))
		}
		return r.expr(n.Input, s)
	case *ingress.Call:
		return r.call(n, s)
	case *ingress.Cast:
		return r.cast(n, s)
	case *ingress.Extract:
		return r.extract(r.expr(n.Input, s), r.expr(n.Key, s))
	case *ingress.UpdateField:
		return r.updateField(n, s)
	case *ingress.Over:
		return r.over(n, s)
	case *ingress.Subquery:
		return r.subquery(n, s)
	case *ingress.Star, *ingress.NamePattern:
		if expanded, _ := r.expandStar(node, s); len(expanded) == 1 {
			return expanded[0].value
		}
		panic(diag.New(diag.InvalidUsageOfStarOrRegex, "a star cannot stand here"))
	case *ingress.Lambda:
		panic(diag.New(diag.InvalidLambdaFunctionCallNonHigherOrderFunction,
			"a lambda can only be an argument of a higher-order function"))
	case *ingress.NamedArgument:
		panic(diag.New(diag.NamedParametersNotSupported, "an argument cannot be passed by name here"))
	case *ingress.GroupingSets:
		panic(diag.New(diag.UnsupportedGroupingExpression, "grouping sets can only stand in GROUP BY"))
	}
	panic(diag.Unsupported("the expression %s", node.NodeKind()))
}

func (r *resolver) typedLiteral(n *ingress.TypedLiteral) plan.Expr {
	var v int64
	var ok bool
	switch n.Type.Kind {
	case types.KindDate:
		v, ok = value.ParseDate(n.Text)
	case types.KindTimestamp:
		v, ok = value.ParseTimestamp(n.Text, r.namer.Zone)
	case types.KindTimestampNTZ:
		v, ok = value.ParseTimestampNTZ(n.Text)
	case types.KindTime:
		v, ok = value.ParseTime(n.Text)
	}
	switch word := strings.ToLower(strings.TrimSpace(n.Text)); {
	case ok:
		return bind.Literal(n.Type, v)
	case word == "epoch" && n.Type.IsDateTime():
		return bind.Literal(n.Type, int64(0))
	case word == "now" || word == "today" || word == "yesterday" || word == "tomorrow":
		panic(diag.Unsupported("the literal '%s'", word).WithHint("use current_date or current_timestamp"))
	}
	panic(diag.New(diag.InvalidTypedLiteral, "'%s' is no valid %s", n.Text, n.Type.SQL()))
}

func (r *resolver) cast(n *ingress.Cast, s *scope) plan.Expr {
	mode := r.Mode
	switch n.Kind {
	case ingress.CastANSI:
		mode = mode.With(plan.ANSI)
	case ingress.CastLegacy:
		mode = mode.With(plan.Legacy)
	case ingress.CastTry:
		mode = mode.With(plan.Try)
	}
	return bind.Cast(r.argument(n.Input, s), n.Type.Plain().WithDefaultCollation(r.collation), mode)
}

// condition resolves a predicate. An untyped null is no boolean here, as in Spark.
func (r *resolver) condition(node ingress.Expr, s *scope, code diag.Code) plan.Expr {
	e := r.expr(node, s)
	if e.Type().Kind != types.KindBoolean && e.Type().Kind != types.KindUnknown {
		panic(diag.New(code, "the condition `%s` has the type %s, not BOOLEAN", r.namer.Name(e), e.Type().SQL()).
			At(node.Info().Origin))
	}
	return e
}

// constantScope is where an expression has no input.
func constantScope(o outside) *scope { return &scope{outside: o, input: oneRow()} }
