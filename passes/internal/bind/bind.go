// Package bind gives a call its signature and types, by Spark's rules of coercion. It raises diagnostics by panicking.
package bind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// Context is what binding needs besides the call.
type Context struct {
	Mode    *plan.Mode
	Columns *plan.Columns
	// Fold evaluates an expression, or returns nil if it is not constant.
	Fold func(plan.Expr) *plan.Literal
	// Parser reads schemas that arguments spell as text. Only the resolve pass has one.
	Parser ingress.Parser
	// Open says that arguments may have unknown types.
	Open bool

	// isExpanding says that the calls are the spec's own, which it knows to honour collations.
	isExpanding bool
}

// In returns the context with another mode.
func (c *Context) In(mode *plan.Mode) *Context {
	if c.Mode == mode {
		return c
	}
	next := *c
	next.Mode = mode
	return &next
}

// A rule refines a call that has matched its signature: it may change Params, Result and MayBeNull, or replace the
// whole call.
// The arguments are not cast yet.
type rule func(c *Context, call *plan.Call)

// Pending stands for a lambda until the types of its parameters are known.
type Pending struct {
	*plan.Lambda
	Arity   int
	Resolve func(params []types.Field) *plan.Lambda
}

// Call binds a call of the built-in function with that name.
func (c *Context) Call(name string, args ...plan.Expr) *plan.Call {
	return c.Bind(function.Lookup(name), name, args)
}

// Bind picks the signature of f that needs the mildest casts. Name is how the author spelled the function.
func (c *Context) Bind(f *function.Function, name string, args []plan.Expr) *plan.Call {
	if f.Unsupported != "" {
		panic(diag.New(diag.IncqlUnsupported, "the function %s is not supported: %s", name, f.Unsupported))
	}
	if c.Open && !f.Is(function.BuildsStruct) && slices.ContainsFunc(args, isUnknown) {
		return c.bindUnknown(f, name, args)
	}
	if slices.ContainsFunc(args, hasCollation) {
		return c.bindCollated(f, name, args)
	}
	call := c.bindPlain(f, name, args)
	if call.Result != nil && call.Result.Key != nil { // a lambda may have made the keys
		diag.Check(call.Result.CheckMapKeys())
	}
	return call
}

func (c *Context) bindPlain(f *function.Function, name string, args []plan.Expr) *plan.Call {
	if first := f.Signatures[0]; len(args) == 2 && first.Is(function.Arithmetic|function.Comparison) {
		args = c.operands(first, name, args[0], args[1])
	}
	var best, closest match
	for _, signature := range f.Signatures {
		if !takes(signature, len(args)) {
			continue
		}
		m := match{Context: c, signature: signature, args: args}
		switch m.run(); {
		case m.failure == "" && (best.signature == nil || m.cost < best.cost):
			best = m
		case m.failure != "" && (closest.signature == nil || m.progress() > closest.progress()):
			closest = m
		}
		if best.signature != nil && best.cost == free {
			break
		}
	}
	switch {
	case best.signature != nil:
		return best.call(name)
	case closest.signature != nil:
		panic(closest.diagnostic(name))
	}
	panic(wrongArity(f, name, len(args)))
}

func wrongArity(f *function.Function, name string, count int) *diag.Diagnostic {
	return diag.New(diag.WrongNumArgsWithoutSuggestion, "%s takes %s arguments, not %d", name, arities(f), count)
}

func required(s *function.Signature) int {
	if i := slices.IndexFunc(s.Params, func(p function.Param) bool { return p.Optional || p.Default != nil }); i >= 0 {
		return i
	}
	return len(s.Params)
}

func isVariadic(s *function.Signature) bool {
	return len(s.Params) > 0 && s.Params[len(s.Params)-1].Variadic
}

func takesLambda(s *function.Signature) bool {
	return slices.ContainsFunc(s.Params, func(p function.Param) bool { return p.Type.Class == function.ClassLambda })
}

func takes(s *function.Signature, count int) bool {
	return count >= required(s) && (count <= len(s.Params) || isVariadic(s))
}

func arities(f *function.Function) string {
	var counts []string
	for _, s := range f.Signatures {
		if isVariadic(s) {
			counts = append(counts, strconv.Itoa(required(s))+" or more")
			continue
		}
		for n := required(s); n <= len(s.Params); n++ {
			counts = append(counts, strconv.Itoa(n))
		}
	}
	slices.Sort(counts)
	return strings.Join(slices.Compact(counts), " or ")
}

// call finishes the match that won.
func (m *match) call(name string) *plan.Call {
	s := m.signature
	call := &plan.Call{Signature: s, Name: name, Args: m.args, Params: m.params, Mode: m.Mode}
	if s.Is(function.Try) {
		call.Mode = m.Mode.With(plan.Try)
	}
	for i := range call.Args {
		param := s.ParamAt(i)
		if param.Type.Class == function.ClassLambda {
			m.bindLambda(call, i)
		} else if param.Const {
			m.constant(call, i)
		}
	}
	call.Result, _ = m.build(s.Result)
	call.MayBeNull = nullable(call)
	if call.Result == nil && s.Rule == "" {
		m.typeFromExpansion(call)
	}
	if s.Rule != "" {
		rules(s.Rule)(m.Context, call)
	}
	return call
}

func (c *Context) typeFromExpansion(call *plan.Call) {
	for _, expansion := range call.Signature.Expansions {
		if expansion.Body == nil || !call.Mode.Selects(expansion.Mode) {
			continue
		}
		if body := c.Instantiate(Spell(call), expansion.Body); body != nil {
			call.Result = body.Type()
			if call.Signature.Null == "" {
				call.MayBeNull = body.Nullable()
			}
			return
		}
	}
	panic(diag.New(diag.InternalError, "nothing gives %s a result type", call.Name))
}

// argNullable reports whether argument i may be null once it is cast.
func argNullable(call *plan.Call, i int) bool {
	return call.Args[i].Nullable() || MayGiveNull(call.Args[i].Type(), call.Params[i])
}

func nullable(call *plan.Call) bool {
	some, all := false, true
	for i, arg := range call.Args {
		if _, isLambda := arg.(*plan.Lambda); !isLambda {
			some, all = some || argNullable(call, i), all && argNullable(call, i)
		}
	}
	switch call.Signature.Null {
	case "never":
		return false
	case "always":
		return true
	case "if_all":
		return all
	case "if_first":
		return argNullable(call, 0)
	case "if_legacy":
		return some || call.Mode.Errors != plan.ANSI
	}
	return some
}

// constant returns argument i, cast and evaluated. It is an error if that is not constant.
func (c *Context) constant(call *plan.Call, i int) *plan.Literal {
	literal := c.Fold(Implicit(call.Args[i], call.Params[i], call.Mode))
	if literal == nil {
		name := call.Signature.ParamAt(i).Name
		if name == "schema" {
			panic(diag.New(diag.InvalidSchemaNonStringLiteral, "the schema of %s must be a constant string", call.Name))
		}
		panic(diag.New(diag.DatatypeMismatchNonFoldableInput, "the argument `%s` of %s must be constant", name, call.Name))
	}
	return literal
}

// wrongType rejects argument i. Wanted completes "needs ...".
func wrongType(name string, i int, wanted string, got *types.Type) *diag.Diagnostic {
	return diag.New(diag.DatatypeMismatchUnexpectedInputType, "argument %d of %s needs %s, and has the type %s",
		i+1, name, wanted, got.SQL())
}

func typesOf(exprs []plan.Expr) []*types.Type {
	all := make([]*types.Type, len(exprs))
	for i, e := range exprs {
		all[i] = e.Type()
	}
	return all
}

func listTypes(all []*types.Type) string {
	var names []string
	for _, t := range all {
		if !slices.Contains(names, t.SQL()) {
			names = append(names, t.SQL())
		}
	}
	return strings.Join(names, " and ")
}

// RefreshNullability updates, in place, a node whose children may have become nullable.
func RefreshNullability(node plan.Node) {
	switch n := node.(type) {
	case *plan.Call:
		if n.Function() == "when" {
			n.MayBeNull = len(n.Args)%2 == 0 ||
				slices.ContainsFunc(n.Args, func(e plan.Expr) bool { return e.Nullable() && e.Type().Equal(n.Result) })
		} else {
			n.MayBeNull = n.MayBeNull || nullable(n)
		}
	case *plan.Cast:
		n.MayBeNull = n.MayBeNull || n.Input.Nullable()
	case *plan.GetField:
		n.MayBeNull = n.MayBeNull || n.Input.Nullable()
	}
}
