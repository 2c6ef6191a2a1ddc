package resolve

import (
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// aggregateCall resolves an aggregate that is no window function.
func (r *resolver) aggregateCall(f *function.Function, n *ingress.Call, s *scope) plan.Expr {
	if s.inFilter {
		panic(diag.New(diag.InvalidAggregateFilterContainsAggregate, "an aggregate function cannot stand in FILTER"))
	} else if s.inAggregate {
		panic(diag.New(diag.NestedAggregateFunction, "an aggregate function cannot stand in the argument of another"))
	}
	inner, outerReads := *s, s.outer.count()
	var outerColumns []*plan.Column
	if s.outer != nil {
		outerColumns = slices.Clip(s.outer.columns)
	}
	inner.inAggregate = true
	call := r.foldingCall(f, n, &inner)
	rejectLambdaVariables(call, s)
	if s.outer.count() > outerReads {
		checkOuterAggregate(call, s)
		s.outer.columns = outerColumns
		return s.outer.read(r, call)
	}
	if contains[*plan.WindowCall](call, nil) {
		panic(diag.New(diag.InvalidQuery, "a window function cannot stand in the argument of an aggregate function"))
	}
	if slices.ContainsFunc(call.Call.Args, func(e plan.Expr) bool { return !plan.IsDeterministic(e) }) {
		panic(diag.New(diag.AggregateFunctionWithNondeterministicExpression,
			"the argument of %s is not deterministic", n.Name))
	}
	if s.list != nil {
		s.list.hasAggregate = true
	}
	return call
}

// checkOuterAggregate checks an aggregate function over a column of the enclosing query.
func checkOuterAggregate(call *plan.AggregateCall, s *scope) {
	switch {
	case contains(call, func(ref *plan.ColumnRef) bool { return s.input.column(ref.Column.ID) != nil }):
		panic(diag.New(diag.UnsupportedSubqueryExpressionCategoryAggregateFunctionMixedOuterLocalReferences,
			"an aggregate function cannot mix its own query's columns with those of the enclosing query"))
	case s.list != nil:
		panic(diag.New(diag.UnsupportedSubqueryExpressionCategoryCorrelatedReference,
			"a select list cannot aggregate a column of the enclosing query"))
	}
}

// foldingCall resolves a call of an aggregate or window function, with its modifiers.
func (r *resolver) foldingCall(f *function.Function, n *ingress.Call, s *scope) (call *plan.AggregateCall) {
	if f.Name == "count" && len(n.Args) == 1 && !n.Distinct {
		if star, ok := n.Args[0].(*ingress.Star); ok && len(star.Qualifier) == 0 && star.Except == nil && !star.Frame.Valid {
			n = new(*n)
			n.Args = []ingress.Expr{&ingress.Literal{Meta: star.Meta, Type: types.Int, Value: int64(1)}}
		} else if ok && len(star.Qualifier) > 0 && !r.rules.CountOfTable &&
			r.tryName(&ingress.Name{Parts: star.Qualifier}, s) == nil {
			panic(diag.New(diag.InvalidQuery, "count cannot take %s.*", star.Qualifier).
				WithHint("use count(*), or list the columns"))
		}
	}
	if f.Name == "count" && len(n.Args) == 0 && r.rules.BareCount {
		n = new(*n)
		n.Args = []ingress.Expr{&ingress.Literal{Meta: n.Meta, Type: types.Void}}
		defer func() { r.spelled[call] = func() string { return "count()" } }()
	}
	if f.Is(function.OrderAsArgument) {
		n = orderAsArguments(f, n)
	}
	call = &plan.AggregateCall{
		Call: r.bindCall(f, n, s), Distinct: n.Distinct, IgnoreNulls: n.Nulls == ingress.NullsIgnore,
	}
	signature := call.Call.Signature
	switch {
	case call.IgnoreNulls && !signature.Is(function.SkipsNulls):
		panic(unsupportedSyntax(n, "IGNORE NULLS"))
	case n.WithinGroup != nil && !signature.Is(function.WithinGroup):
		panic(unsupportedSyntax(n, "WITHIN GROUP"))
	case f.Kind == function.Window && (n.Distinct || n.Filter != nil):
		panic(unsupportedSyntax(n, "DISTINCT or FILTER"))
	}
	if flag := call.Call.Arg("ignore_nulls"); flag != nil && signature.Is(function.SkipsNulls) && n.Nulls == "" {
		call.IgnoreNulls = r.Fold(flag).Value == true
	}
	if n.Filter != nil {
		call.Filter = r.aggregateFilter(n.Filter, s)
	}
	if call.Order = r.sortKeys(n.WithinGroup, s); n.Distinct && len(call.Order) > 0 {
		checkDistinctOrder(call)
	}
	return call
}

// checkDistinctOrder rejects an order by anything but the distinct values themselves, as they are before any cast.
func checkDistinctOrder(call *plan.AggregateCall) {
	x := call.Call.Args[0]
	if len(call.Order) > 1 || !same(call.Order[0].Key, x) || !x.Type().Equal(call.Call.Params[0]) {
		panic(diag.New(diag.InvalidWithinGroupExpressionMismatchWithDistinctInput,
			"with DISTINCT, the only key of WITHIN GROUP must be the argument of %s, in the type %s",
			call.Call.Name, call.Call.Params[0].SQL()))
	}
}

func (r *resolver) aggregateFilter(node ingress.Expr, s *scope) plan.Expr {
	inner := *s
	inner.inFilter = true
	filter := r.condition(node, &inner, diag.InvalidAggregateFilterNotBoolean)
	switch origin := node.Info().Origin; {
	case !plan.IsDeterministic(filter):
		panic(diag.New(diag.InvalidAggregateFilterNonDeterministic, "the condition of FILTER must be deterministic").
			At(origin))
	case contains[*plan.WindowCall](filter, nil):
		panic(diag.New(diag.InvalidAggregateFilterContainsWindowFunction, "a window function cannot stand in FILTER").
			At(origin))
	}
	return filter
}

// rejectLambdaVariables refuses an aggregate or window call that reads a variable of a lambda around it, as it is
// computed outside of that.
func rejectLambdaVariables(call plan.Expr, s *scope) {
	for l := s.locals; l != nil && l.routine == ""; l = l.next {
		if contains(call, func(ref *plan.ColumnRef) bool { return ref.Column.ID == l.value.(*plan.ColumnRef).Column.ID }) {
			panic(diag.Unsupported("an aggregate or window function over the lambda variable `%s`", l.name))
		}
	}
}

// orderAsArguments turns f(a) WITHIN GROUP (ORDER BY x DESC) into f(a, x, true): the key is what such a function
// aggregates.
func orderAsArguments(f *function.Function, n *ingress.Call) *ingress.Call {
	first := n.Args
	isMode := !f.Is(function.Sorts) // the others are percentiles
	switch {
	case isMode && len(n.Args) > 2 || !isMode && len(n.Args) != 1:
		panic(diag.New(diag.WrongNumArgsWithoutSuggestion, "%s does not take %d arguments", f.Name, len(n.Args)))
	case n.Distinct && (isMode || n.WithinGroup != nil):
		panic(diag.New(diag.InvalidWithinGroupExpressionDistinctUnsupported, "%s does not take DISTINCT", f.Name))
	case isMode && len(n.Args) > 0 && n.WithinGroup == nil:
		return n
	case n.WithinGroup == nil:
		panic(diag.New(diag.InvalidWithinGroupExpressionWithinGroupMissing, "%s needs WITHIN GROUP (ORDER BY ...)", f.Name))
	case len(n.WithinGroup) != 1 || isMode && len(n.Args) > 0:
		panic(diag.New(diag.InvalidWithinGroupExpressionWrongNumOrderings,
			"this call of %s has too many keys in WITHIN GROUP", f.Name))
	case isMode:
		first = []ingress.Expr{&ingress.Literal{Meta: n.Meta, Type: types.Void}}
	}
	key, call := n.WithinGroup[0], *n
	call.Args, call.WithinGroup = []ingress.Expr{
		first[0], key.Key, &ingress.Literal{Meta: n.Meta, Type: types.Boolean, Value: key.Descending},
	}, nil
	return &call
}
