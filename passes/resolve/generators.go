package resolve

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// generate resolves a generator's call into a Generate that has no input yet.
// Names, if any, replace those of its columns.
func (r *resolver) generate(
	f *function.Function, n *ingress.Call, names []string, outer bool, s *scope,
) *plan.Generate {
	previous := r.enter(n)
	rejectAggregateSyntax(n)
	inner := *s
	inner.refusesRoutines = diag.UnsupportedSQLUDFUsage
	call := r.bindCall(f, n, &inner)
	generate := &plan.Generate{Generator: call, Outer: outer || strings.HasSuffix(call.Name, "_outer")}
	generate.Columns = r.columns.NewEach(generated(call, len(names)))
	if len(names) > 0 && len(names) != len(generate.Columns) {
		panic(diag.New(diag.UdtfAliasNumberMismatch, "%s makes %d columns, and has %d aliases",
			call.Name, len(generate.Columns), len(names)))
	}
	for i, column := range generate.Columns {
		if column.Nullable = column.Nullable || generate.Outer; len(names) > 0 {
			column.Name = names[i]
		}
	}
	r.at = previous
	return generate
}

// generated returns the columns of a generator.
// Where its argument's type decides them, they are as many as it has aliases.
func generated(call *plan.Call, aliases int) []types.Field {
	switch {
	case call.Result.Kind != types.KindUnknown:
		return call.Result.Fields
	case aliases == 0:
		return []types.Field{types.Rest()}
	}
	return slices.Repeat([]types.Field{{Type: types.Unknown, Nullable: true}}, aliases)
}

func (r *resolver) isGenerator(n *ingress.Call) bool {
	f := builtin(n.Name, n.Syntax)
	if f == nil || f.Kind != function.Generator || f.Is(function.Buckets) {
		return false
	}
	return r.routine(n.Name, n.Syntax) == nil && n.Python == nil
}

// requireInSelect rejects the generator that Spark has only as a table function.
func requireInSelect(f *function.Function) {
	if f.Is(function.TableOnly) {
		panic(diag.New(diag.UnresolvedRoutine, "%s is a table function", f.Name).WithHint("call it in FROM, after LATERAL"))
	}
}

// addGenerator reports whether a select item is a generator, and if so adds its columns.
func (l *selectList) addGenerator(node ingress.Expr, names []string, s *scope) bool {
	call, ok := node.(*ingress.Call)
	if !ok || !l.isGenerator(call) {
		return false
	}
	requireInSelect(l.function(call))
	generate := l.generate(l.function(call), call, names, false, s)
	if l.level > 0 {
		panic(diag.Unsupported("a generator over an alias of the same select list").At(call.Origin))
	}
	l.generators = append(l.generators, generate)
	for _, column := range generate.Columns {
		l.defineAlias(column.Name, column.Ref())
	}
	return true
}

func (r *resolver) lateralView(input *frame, n *ingress.LateralView, o outside) *frame {
	f := r.function(n.Generator)
	if f.Kind != function.Generator || f.Is(function.Buckets) {
		panic(diag.New(diag.UnsupportedGeneratorNotGenerator, "%s is no generator", n.Generator.Name))
	}
	requireInSelect(f)
	generate := r.generate(f, n.Generator, n.Columns, n.Outer, &scope{outside: o, input: input})
	generate.Input = input.rel
	result := input.through(generate)
	result.fields, result.group = slices.Concat(input.fields, fieldsOf(generate.Columns, ingress.Path{n.Name})), nil
	return result
}

// timeWindow resolves window(ts, ...), which may stand anywhere in an expression: its operator's input gets a row for
// each window.
func (r *resolver) timeWindow(f *function.Function, n *ingress.Call, s *scope) plan.Expr {
	if earlier, ok := s.input.rel.(*plan.Generate); ok && earlier.Generator.Function() == f.Name {
		// The arguments do not see the earlier call's column, which may hide one that is called window too.
		before := *s
		for before.input.rel == earlier && before.input.below != nil {
			before.input = before.input.below
		}
		if !same(earlier.Generator, r.generate(f, n, nil, false, &before).Generator) {
			panic(diag.New(diag.InvalidQuery, "one operator cannot have two different time windows"))
		}
		return earlier.Columns[0].Ref()
	}
	generate := r.generate(f, n, nil, false, s)
	if s.input.rel == nil || s.group != nil {
		panic(diag.Unsupported("window() in this clause"))
	}
	// The frame is changed in place, for the rest of the operator to see.
	input := s.input
	generate.Input = input.rel
	*input = *new(*input).through(generate)
	input.fields, input.group = append(slices.Clip(input.fields), field{column: generate.Columns[0]}), nil
	input.fields = slices.DeleteFunc(input.fields, func(f field) bool {
		return f.column.Name == "window" && f.column != generate.Columns[0]
	})
	return generate.Columns[0].Ref()
}
