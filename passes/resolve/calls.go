package resolve

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
	"github.com/incql/incql/passes/internal/display"
)

// castNames are the functions that are casts: int(x) is CAST(x AS INT).
var castNames = map[string]*types.Type{
	"boolean": types.Boolean, "tinyint": types.Byte, "smallint": types.Short, "int": types.Int, "bigint": types.Long,
	"float": types.Float, "double": types.Double, "decimal": types.Decimal(10, 0), "date": types.Date,
	"timestamp": types.Timestamp,
	"time":      types.Time(6), "binary": types.Binary, "string": types.String,
}

func (r *resolver) call(n *ingress.Call, s *scope) plan.Expr {
	if routine := r.routine(n.Name, n.Syntax || n.Python != nil); routine != nil && routine.Python == nil {
		return r.callRoutine(routine, n, s)
	}
	name := strings.ToLower(n.Name.Last())
	if e := r.sessionCall(name, n, s); e != nil {
		return e
	}
	f := r.function(n)
	switch {
	case f.Kind == function.Aggregate:
		return r.aggregateCall(f, n, s)
	case f.Kind == function.Window:
		panic(diag.New(diag.WindowFunctionWithoutOverClause, "the window function %s needs an OVER clause", name))
	case f.Is(function.Buckets):
		return r.timeWindow(f, n, s)
	case f.Kind == function.Generator && s.list != nil:
		panic(diag.New(diag.UnsupportedGeneratorNestedInExpressions, "the generator %s must be a whole select item", name))
	case f.Kind == function.Generator:
		panic(diag.New(diag.UnsupportedGeneratorOutsideSelect, "the generator %s can only stand in a select list", name))
	}
	rejectAggregateSyntax(n)
	if f.Is(function.NamesFile) {
		return r.fileFunction(f.Name, n, s)
	}
	if f.Name == "struct" {
		return r.newStruct(n, s)
	}
	call := r.bindCall(f, n, s)
	if literal := bind.Decided(call); literal != nil {
		return literal
	}
	if f.Name == "arrays_zip" {
		nameZippedFields(call, n.Args)
	}
	if n.Syntax && name == "negative" {
		call.Name = "-"
	}
	return r.underRules(call)
}

// nameZippedFields gives the fields of arrays_zip the aliases of its arguments, and their names as they were written.
func nameZippedFields(call *plan.Call, args []ingress.Expr) {
	if call.Result.Kind == types.KindUnknown {
		return
	}
	if fields := call.Result.Element.Fields; len(fields) == len(args) {
		for i, arg := range args {
			switch arg := arg.(type) {
			case *ingress.Alias:
				fields[i].Name = arg.Names[0]
			case *ingress.Name:
				fields[i].Name = arg.Parts.Last()
			}
		}
	}
}

func rejectAggregateSyntax(n *ingress.Call) {
	if n.Distinct || n.Filter != nil || n.Nulls == ingress.NullsIgnore || n.WithinGroup != nil {
		panic(unsupportedSyntax(n, "DISTINCT, FILTER, IGNORE NULLS or WITHIN GROUP"))
	}
}

func unsupportedSyntax(n *ingress.Call, syntax string) *diag.Diagnostic {
	return diag.New(diag.InvalidSQLSyntaxFunctionWithUnsupportedSyntax, "the function %s does not take %s", n.Name, syntax)
}

// sessionCall resolves the functions that need no catalog entry: casts, and facts of the session.
// For any other it returns nil.
func (r *resolver) sessionCall(name string, n *ingress.Call, s *scope) plan.Expr {
	arity := func(count int) {
		if rejectAggregateSyntax(n); len(n.Args) != count {
			panic(diag.New(diag.WrongNumArgsWithoutSuggestion, "%s takes %d arguments, not %d", name, count, len(n.Args)))
		}
	}
	var fact string
	switch to := castNames[name]; {
	case len(n.Name) > 1 || r.python(n) != nil:
		return nil
	case to != nil:
		arity(1)
		if to == types.Timestamp && r.rules.WallTimestamps() {
			to = types.TimestampNTZ
		}
		cast := bind.Cast(r.expr(n.Args[0], s), to.WithDefaultCollation(r.collation), r.Mode)
		r.spelled[cast] = func() string { return r.namer.Name(cast.Input) }
		return cast
	case name == "current_database" || name == "current_schema":
		name, fact = "current_schema", r.session.Namespace.Namespace
	case n.Syntax && (strings.HasSuffix(name, "likeany") || strings.HasSuffix(name, "likeall")):
		return r.likeMany(name, r.exprs(n.Args, s))
	case n.Syntax && name == "distributed_sequence_id":
		arity(0)
		return r.sequenceID(n, s)
	case name == collectedFunction && r.Open:
		return r.collected(n, s)
	case name == "current_catalog":
		fact = r.session.Namespace.Catalog
	default:
		return nil
	}
	arity(0)
	r.record(plan.Binding{Kind: evidence.BindingFunction, From: n, Subject: name, Result: fact, SessionFact: "database"})
	literal := bind.Literal(types.String.WithDefaultCollation(r.collation), fact)
	r.spelled[literal] = func() string { return name + "()" }
	return literal
}

// likeMany resolves LIKE ANY and LIKE ALL over literal patterns, which Spark names without them.
func (r *resolver) likeMany(name string, args []plan.Expr) (result plan.Expr) {
	connective := "or"
	if strings.HasSuffix(name, "all") {
		connective = "and"
	}
	for _, pattern := range args[1:] {
		test := r.Call("like", args[0], pattern)
		if strings.HasPrefix(name, "not") {
			test = r.Call("not", test)
		}
		if result != nil {
			test = r.Call(connective, result, test)
		}
		result = test
	}
	r.spelled[result] = func() string { return name + "(" + r.namer.Name(args[0]) + ")" }
	return result
}

// builtin returns the built-in function that a call names, or nil.
func builtin(name ingress.Path, syntax bool) *function.Function {
	if f := function.Lookup(strings.ToLower(name.Last())); f != nil && len(name) == 1 && (syntax || !f.IsInternal()) {
		return f
	}
	return nil
}

func (r *resolver) function(n *ingress.Call) *function.Function {
	if p := r.python(n); p != nil {
		if p.IsTable() {
			panic(diag.New(diag.UnresolvedRoutine, "%s is a table function", p).WithHint("call it in FROM, after LATERAL"))
		}
		return r.pythonFunction(p, n)
	}
	f := builtin(n.Name, n.Syntax)
	switch {
	case f == nil && n.Syntax:
		panic(diag.Unsupported("the function %s", n.Name))
	case f == nil:
		panic(diag.New(diag.UnresolvedRoutine, "there is no function `%s`", strings.Join(n.Name, ".")).
			Suggest(n.Name.Last(), function.Names()))
	case r.Evidence && !n.Syntax && n.Name.Last() != f.Name:
		r.record(plan.Binding{
			Kind: evidence.BindingAlias, From: n, Subject: n.Name.Last(), Result: f.Name,
			Dimension: evidence.DimensionFunctionAliases,
		})
	case r.Evidence && !n.Syntax:
		r.record(plan.Binding{
			Kind: evidence.BindingFunction, From: n, Subject: f.Name, Result: f.Name,
			Dimension: evidence.DimensionFunctionAliases,
		})
	}
	return f
}

// newStruct names each field after its argument. A tuple, (a, b), is shown as a call of named_struct.
func (r *resolver) newStruct(n *ingress.Call, s *scope) plan.Expr {
	var names []string
	var values []plan.Expr
	for _, node := range n.Args {
		for _, e := range r.exprs([]ingress.Expr{node}, s) {
			name := display.FieldName(e, len(names))
			switch n := node.(type) {
			case *ingress.Alias:
				name = n.Names[0]
			case *ingress.Name:
				name = n.Parts.Last()
			}
			names, values = append(names, name), append(values, e)
		}
	}
	if !n.Syntax {
		return r.Struct(names, values)
	}
	var entries []plan.Expr
	for i, name := range names {
		entries = append(entries, bind.Literal(types.String, name), values[i])
	}
	return r.Call("named_struct", entries...)
}
