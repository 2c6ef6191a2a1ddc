package resolve

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

func (r *resolver) tableFunction(n *ingress.TableFunction, o outside) *frame {
	if n.Python != nil {
		return r.pythonTable(n.Python, n, o)
	}
	if routine := r.routine(n.Name, false); routine != nil {
		if routine.Python != nil && routine.Python.IsTable() {
			return r.pythonTable(routine.Python, n, o)
		}
		return r.callTableRoutine(routine, n, o)
	}
	if strings.EqualFold(n.Name.String(), "range") {
		return r.rangeTable(r.exprs(n.Args, constantScope(o)))
	}
	if name := strings.ToLower(n.Name.String()); name == "table_changes" || name == "table_changes_by_path" {
		return r.tableChanges(name, n, o)
	}
	call := &ingress.Call{Meta: n.Meta, Name: n.Name, Args: n.Args}
	if !r.isGenerator(call) {
		panic(diag.New(diag.UnresolvableTableValuedFunction, "there is no table function `%s`", n.Name))
	}
	s := constantScope(o)
	generate := r.generate(r.function(call), call, nil, false, s)
	generate.Input = s.input.rel
	return leaf(generate, nil)
}

// rangeTable resolves range(end) and range(start, end[, step[, partitions]]).
func (r *resolver) rangeTable(args []plan.Expr) *frame {
	if len(args) < 1 || len(args) > 4 {
		panic(diag.New(diag.WrongNumArgsWithoutSuggestion, "range takes 1 to 4 arguments, not %d", len(args)))
	}
	bounds := []int64{0, 0, 1, 0}
	for i, arg := range args {
		if !arg.Type().IsNumeric() && arg.Type().Kind != types.KindString {
			panic(diag.New(diag.UnexpectedInputType, "argument %d of range needs a number, and has the type %s",
				i+1, arg.Type().SQL()))
		}
		literal := r.Fold(bind.Implicit(arg, types.Long, r.Mode))
		if literal == nil || literal.Value == nil {
			panic(diag.New(diag.NonFoldableArgument,
				"argument %d of range must be a constant that is not null", i+1))
		}
		bounds[i] = literal.Value.(int64)
	}
	if len(args) == 1 {
		bounds[0], bounds[1] = 0, bounds[0]
	}
	if bounds[2] == 0 {
		panic(diag.New(diag.FailedFunctionCall, "the step of range cannot be 0"))
	}
	if len(args) == 4 {
		bounds[3] = partitionCount(bounds[3])
	}
	id := r.columns.New(types.Field{Name: "id", Type: types.Long})
	return leaf(&plan.Range{Start: bounds[0], End: bounds[1], Step: bounds[2], Partitions: bounds[3], Column: id}, nil)
}
