package resolve

import (
	"math"
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// reaching returns the scope of a filter or a sort, which may use what its input has dropped.
func reaching(input *frame, o outside) *scope {
	return &scope{outside: o, input: input, reaches: true, group: input.group}
}

// reached makes the input yield the measures and keys that an expression of a filter or a sort needs.
func (s *scope) reached(e plan.Expr) plan.Expr {
	if s.group == nil {
		return e
	}
	return s.group.hoist(e, unresolvedIn(s.input), s.input.rel)
}

func (r *resolver) filter(input *frame, node ingress.Expr, o outside) *frame {
	s := reaching(input, o)
	predicate := s.reached(r.condition(node, s, diag.DatatypeMismatchFilterNotBoolean))
	return input.through(&plan.Filter{Input: input.rel, Predicate: predicate})
}

func (r *resolver) limit(input *frame, n *ingress.Limit, o outside) *frame {
	limit := &plan.Limit{Input: input.rel, Count: -1}
	if n.Count != nil {
		limit.Count = r.rowCount(n.Count, "LIMIT", o)
	}
	if n.Offset != nil {
		limit.Offset = r.rowCount(n.Offset, "OFFSET", o)
	}
	if limit.Count+limit.Offset > math.MaxInt32 {
		panic(diag.New(diag.SumOfLimitAndOffsetExceedsMaxInt, "LIMIT and OFFSET add up to more than %d", math.MaxInt32))
	}
	return input.through(limit).ungrouped()
}

// ungrouped keeps a filter or a sort above f from adding measures to an aggregate below it.
func (f *frame) ungrouped() *frame {
	f.group = nil
	return f
}

func (r *resolver) rowCount(node ingress.Expr, clause string, o outside) int64 {
	s := constantScope(o)
	s.refusesRoutines = diag.UnsupportedSQLUDFUsage
	literal := r.Fold(r.expr(node, s))
	var d *diag.Diagnostic
	switch {
	case literal == nil:
		d = diag.New(diag.InvalidLimitLikeExpressionIsUnfoldable, "%s must be constant", clause)
	case literal.Of.Kind != types.KindInt:
		d = diag.New(diag.InvalidLimitLikeExpressionDataType, "%s must be an INT, not %s", clause, literal.Of.SQL())
	case literal.Value == nil:
		d = diag.New(diag.InvalidLimitLikeExpressionIsNull, "%s cannot be null", clause)
	case literal.Value.(int64) < 0:
		d = diag.New(diag.InvalidLimitLikeExpressionIsNegative, "%s cannot be negative", clause)
	default:
		return literal.Value.(int64)
	}
	panic(d.At(node.Info().Origin))
}

func (r *resolver) tail(input *frame, n *ingress.Tail) *frame {
	if n.Count < 0 {
		panic(diag.New(diag.InvalidLimitLikeExpressionIsNegative, "the number of last rows cannot be negative"))
	}
	return input.through(&plan.Limit{Input: input.rel, Count: n.Count, Tail: true}).ungrouped()
}

func (r *resolver) sample(input *frame, n *ingress.Sample) *frame {
	const slack = 1e-6 // as Spark allows for rounding
	if fraction := n.Upper - n.Lower; !(fraction >= -slack) || fraction > 1+slack && !n.Replacement {
		panic(diag.New(diag.InvalidQuery, "the fraction of a sample must lie between 0 and 1, and is %v", fraction))
	}
	sample := &plan.Sample{Input: input.rel, Lower: n.Lower, Upper: n.Upper, Replacement: n.Replacement, Seed: n.Seed}
	if n.Sorted {
		sample.Input = sortedWithin(input)
	}
	return input.through(sample).ungrouped()
}

// sortedWithin sorts each partition by all the columns that can be compared.
func sortedWithin(input *frame) plan.Relation {
	sort := &plan.Sort{Input: input.rel, Partial: true}
	for _, column := range input.columns() {
		if column.Type.IsOrderable() {
			sort.Keys = append(sort.Keys, &plan.SortKey{Key: column.Ref(), NullsFirst: true})
		}
	}
	if sort.Keys == nil {
		return input.rel
	}
	return sort
}

func (r *resolver) distinct(input *frame, names []string) *frame {
	if len(names) == 0 {
		requireComparable(input.columns())
		distinct := &plan.Distinct{Input: r.exact(input)}
		result := leaf(distinct, nil)
		for i, f := range input.fields {
			result.fields[i].qualifier = f.qualifier
		}
		result.inputs = []*frame{input}
		return result
	}
	r.want(input, names...)
	distinct := &plan.Distinct{Input: input.rel}
	for _, name := range names {
		fields := r.called(input, name)
		if len(fields) == 0 {
			panic(unresolvedColumn(ingress.Path{name}, input))
		}
		for _, f := range fields {
			requireComparable([]*plan.Column{f.column})
			distinct.On = append(distinct.On, f.column.Ref())
		}
	}
	return input.through(distinct).ungrouped()
}

// requireComparable rejects the columns that DISTINCT and set operations cannot compare.
func requireComparable(columns []*plan.Column) {
	for _, column := range columns {
		if column.Type.Contains(func(t *types.Type) bool { return t.Kind == types.KindMap || t.Kind == types.KindVariant }) {
			panic(diag.New(diag.UnsupportedFeatureSetOperationOnMapType, "rows cannot be compared on `%s`, of the type %s",
				column.Name, column.Type.SQL()))
		}
	}
}

// checkAliases raises the errors that Spark has of its own for the column aliases of some relations.
func (r *resolver) checkAliases(input *frame, n *ingress.Named) {
	code := map[ingress.Kind]diag.Code{
		ingress.KindTableFunction: diag.NumTableValueAliasesMismatch,
		ingress.KindValues:        diag.InvalidInlineTableNumColumnsMismatch,
	}
	isAlias := len(n.Name) > 0 && len(n.Columns) > 0 // toDF gives no name
	if isAlias && len(n.Columns) != len(input.fields) && code[n.Input.NodeKind()] != "" && !r.isOpen(input) {
		panic(diag.New(code[n.Input.NodeKind()], "%d names are given to %d columns", len(n.Columns), len(input.fields)))
	}
}

// named qualifies a frame's columns, and with names renames them.
func (r *resolver) named(input *frame, qualifier ingress.Path, names []string) *frame {
	result := input.through(input.rel)
	result.read = input.read
	if len(names) > 0 && r.isOpen(input) {
		result = r.byPosition(input, names)
	} else if len(names) > 0 || len(qualifier) == 0 {
		if len(names) != len(input.fields) {
			panic(diag.New(diag.AssignmentArityMismatch, "%d names are given to %d columns", len(names), len(input.fields)))
		}
		list := r.newList(input)
		for i, f := range input.fields {
			list.define(names[i], f.column.Ref())
		}
		result = r.finish(list, input.rel)
	}
	if len(qualifier) > 0 {
		result.fields = slices.Clone(result.fields)
		for i := range result.fields {
			result.fields[i].qualifier = qualifier
		}
		result.hidden, result.below, result.group = nil, nil, nil
	}
	return result
}
