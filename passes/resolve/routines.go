package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/passes/internal/bind"
)

// routine returns the temporary or the permanent function with that name, or nil.
// A temporary one hides a built-in one, except in special syntax, and that hides a permanent one.
func (r *resolver) routine(name ingress.Path, syntax bool) *session.Function {
	if syntax {
		return nil
	}
	if len(name) == 1 {
		key := strings.ToLower(name[0])
		if f := r.session.Functions[key]; f != nil || builtin(name, false) != nil || isSpecialCall(key) {
			return f
		}
	}
	return r.storedRoutine(r.functionName(name))
}

// isSpecialCall reports whether a built-in function is one that has no entry in the spec.
func isSpecialCall(name string) bool {
	switch name {
	case "current_database", "current_schema", "current_catalog", "range", "table_changes", collectedFunction:
		return true
	}
	return castNames[name] != nil
}

func (r *resolver) functionName(path ingress.Path) plan.TableName {
	if len(path) > maxQualifier {
		panic(diag.New(diag.IdentifierTooManyNameParts, "the name of a function has at most three parts, unlike %s", path))
	}
	name := r.tableName(path)
	name.IsFunction = true
	return name
}

// storedRoutine returns a function of the catalog, or nil. As in Spark, its body finds tables as its caller would.
func (r *resolver) storedRoutine(name plan.TableName) *session.Function {
	f, isKnown := r.routines[name]
	if isKnown || r.Catalog == nil {
		return f
	}
	if entry := diag.Must(r.Catalog.Table(r.ctx(), name)); entry != nil {
		made := diag.Must(r.session.Profile.WithRules(entry.Settings))
		text := &diag.Source{Name: "<function " + name.Object + ">", Text: entry.SQL}
		definition := diag.Must(r.analysis.Parser.Under(&made.Rules).Function(text))
		f = &session.Function{Name: name.Object, Stored: name, Definition: WithResult(definition, entry), Profile: made}
	}
	r.routines[name] = f
	return f
}

// callRoutine puts a SQL function's body in the place of the call.
func (r *resolver) callRoutine(f *session.Function, n *ingress.Call, s *scope) plan.Expr {
	if f.Definition.Body == nil {
		panic(diag.New(diag.NotAScalarFunction, "%s is a table function", f))
	}
	if s.refusesRoutines != "" {
		panic(diag.New(s.refusesRoutines, "the SQL function %s cannot be called here", f).
			WithHint("select it under an alias, and use that"))
	}
	rejectAggregateSyntax(n)
	args := r.routineArguments(f, n, n.Args, s)
	call := r.inlineValue(f, args)
	r.spelled[call] = func() string {
		if !slices.ContainsFunc(n.Args, isKind[*ingress.NamedArgument]) {
			args = args[:len(n.Args)] // defaults show only beside named arguments
		}
		return f.String() + "(" + strings.Join(xslices.Map(args, r.namer.Name), ", ") + ")"
	}
	return call
}

// inlineValue resolves the body of a scalar function. An argument that is not deterministic is evaluated once.
func (r *resolver) inlineValue(f *session.Function, args []plan.Expr) plan.Expr {
	if i := slices.IndexFunc(args, func(arg plan.Expr) bool { return !plan.IsDeterministic(arg) }); i >= 0 {
		if ingress.HasSubquery(f.Definition.Body, r.Limits) {
			panic(diag.Unsupported("an argument that is not deterministic, for a SQL function with a subquery,"))
		}
		return r.Once(args[i], func(once plan.Expr) plan.Expr {
			return r.inlineValue(f, slices.Concat(args[:i], []plan.Expr{once}, args[i+1:]))
		})
	}
	inner := r.parameterScope(f, args)
	defer r.descend(f)()
	within := r.within(f)
	body := within.expr(f.Definition.Body, inner)
	r.countInlined(body)
	call := bind.Cast(body, cmp.Or(f.Definition.Returns, body.Type()), within.Mode)
	call.MayBeNull = true
	return call
}

// callTableRoutine resolves a SQL table function.
func (r *resolver) callTableRoutine(f *session.Function, n *ingress.TableFunction, o outside) *frame {
	if f.Definition == nil || f.Definition.Query == nil {
		panic(diag.New(diag.NotATableFunction, "%s is a scalar function", f))
	}
	args := r.routineArguments(f, n, n.Args, constantScope(o))
	if slices.ContainsFunc(args, func(arg plan.Expr) bool { return !plan.IsDeterministic(arg) }) {
		panic(diag.Unsupported("an argument of a SQL table function that is not deterministic"))
	}
	return leaf(r.exact(r.inlineQuery(f, args)), ingress.Path{f.Name})
}

// inlineQuery resolves the body of a table function. Its parameters reach it as an enclosing query's columns would.
func (r *resolver) inlineQuery(f *session.Function, args []plan.Expr) *frame {
	inner := r.parameterScope(f, args)
	defer r.descend(f)()
	within := r.within(f)
	result := within.relation(f.Definition.Query, outside{outer: &correlation{scope: inner}})
	r.countInlined(result.rel)
	returns := f.Definition.Returns
	if returns == nil {
		return result
	}
	if len(returns.Fields) != len(result.fields) {
		panic(diag.New(diag.UserDefinedFunctionsReturnColumnCountMismatch, "%s declares %d columns, and its query has %d",
			f, len(returns.Fields), len(result.fields)))
	}
	list := r.newList(result)
	for i, declared := range returns.Fields {
		list.define(declared.Name, bind.Cast(result.fields[i].column.Ref(), declared.Type, within.Mode))
	}
	return r.finish(list, result.rel)
}

// routineArguments returns an argument for each parameter of a SQL function.
func (r *resolver) routineArguments(f *session.Function, call ingress.Node, nodes []ingress.Expr, s *scope) []plan.Expr {
	r.record(plan.Binding{
		Kind: evidence.BindingFunction, From: call, Subject: f.Name, Result: f.String(), SessionFact: f.Fact(),
	})
	r.readsData = r.readsData || f.Definition.Access == ingress.AccessData
	var args []plan.Expr
	var named []*ingress.NamedArgument
	for _, node := range nodes {
		if arg, ok := node.(*ingress.NamedArgument); ok {
			named = append(named, arg)
		} else if named != nil {
			panic(positionalAfterNamed(f.Name))
		} else {
			args = append(args, r.expr(node, s))
		}
	}
	params := f.Definition.Params
	wrongCount := diag.New(diag.WrongNumArgsWithoutSuggestion, "%s takes %d arguments, not %d", f, len(params), len(nodes))
	if len(nodes) > len(params) {
		panic(wrongCount)
	}
	names := xslices.Map(params, func(param *ingress.ColumnDefinition) string { return param.Name })
	args = r.placeByName(f.Name, names, args, named, s)
	args = append(args, make([]plan.Expr, len(params)-len(args))...)
	defer r.descend(f)() // a default may call functions too
	for i, param := range params {
		switch {
		case args[i] != nil:
		case param.Default != "":
			args[i] = r.expr(r.defaultArgument(param), constantScope(outside{}))
		case named != nil:
			panic(missingParameter(f.Name, param.Name))
		default:
			panic(wrongCount)
		}
	}
	return args
}

func (r *resolver) defaultArgument(param *ingress.ColumnDefinition) ingress.Expr {
	return diag.Must(r.analysis.Parser.Expr(&diag.Source{Name: "<default of " + param.Name + ">", Text: param.Default}))
}

// parameterScope returns the scope of a SQL function's body.
func (r *resolver) parameterScope(f *session.Function, args []plan.Expr) *scope {
	inner := constantScope(outside{})
	for i, param := range f.Definition.Params {
		value := bind.Cast(args[i], param.Type, r.Mode)
		inner.locals = &local{name: param.Name, routine: f.Name, value: value, next: inner.locals}
	}
	return inner
}

// within returns the resolver of a SQL function's body.
func (r *resolver) within(f *session.Function) *resolver {
	if f.Profile == r.session.Profile && r.session.Locals == nil {
		return r
	}
	snapshot := *r.session
	snapshot.Profile, snapshot.Locals = f.Profile, nil
	return r.under(&snapshot)
}

// descend guards against a function that calls itself. The caller runs the result when the body is resolved.
func (r *resolver) descend(f *session.Function) (leave func()) {
	if _, busy := r.shared[f]; busy {
		panic(diag.New(diag.CyclicFunctionReference, "the function %s calls itself", f))
	}
	r.shared[f] = nil
	return func() { delete(r.shared, f) }
}
