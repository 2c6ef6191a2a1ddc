package bind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	collations "github.com/incql/incql/ir/text/collation"
	"github.com/incql/incql/ir/types"
)

// strength says which collation wins where several meet.
type strength int

const (
	byDefault strength = iota // of a literal
	implicit                  // of a column
	explicit                  // of COLLATE
)

func hasStrings(t *types.Type) bool { return t.Contains(isString) }

func hasCollation(e plan.Expr) bool {
	_, isPending := e.(*Pending)
	return !isPending && e.Type().HasCollation()
}

func strengthOf(e plan.Expr) (strongest strength) {
	switch n := e.(type) {
	case *plan.Literal:
		return byDefault
	case *plan.Cast:
		switch _, isVariable := n.Input.(*plan.Literal); {
		case !hasStrings(n.Input.Type()):
			return byDefault
		case n.Implicit && (!isVariable || !n.To.Equal(n.Input.Type())):
			return strengthOf(n.Input)
		}
	case *plan.GetField:
		return strengthOf(n.Input)
	case *plan.AggregateCall:
		return strengthOf(n.Call)
	case *plan.Call:
		if n.Signature.Is(function.Collates) {
			return explicit
		}
		for i, arg := range n.Args {
			if hasStrings(arg.Type()) && hasStrings(n.Params[i]) {
				if n.Signature.Is(function.IgnoresCollation) && hasCollation(arg) { // Spark still goes by the argument's
					panic(diag.Unsupported("joining the result of %s over a collation with another collation", n.Name).
						WithHint("give the result a COLLATE"))
				}
				strongest = max(strongest, strengthOf(arg))
			}
		}
		return strongest
	}
	return implicit
}

// commonCollation returns the collation under which some arguments meet.
// It is not ok if they need no new one: a struct with several may meet its like.
func commonCollation(f *function.Function, args []plan.Expr) (collation string, ok bool) {
	var best []string
	strongest, isMixed := byDefault, false
	for _, arg := range args {
		own := slices.Compact(arg.Type().Collations())
		if own == nil {
			continue
		}
		isMixed = isMixed || len(own) > 1
		if s := strengthOf(arg); s > strongest {
			strongest, best = s, own
		} else if s == strongest {
			best = append(best, own...)
		}
	}
	switch best = slices.Compact(best); {
	case isMixed || best == nil:
		return "", false
	case len(best) == 1:
		return best[0], true
	case strongest == explicit:
		panic(diag.New(diag.CollationMismatchExplicit, "the arguments of %s name different collations", f.Name))
	case f.Is(function.Comparison | function.SearchesLowered):
		panic(diag.New(diag.IndeterminateCollationInExpression, "the arguments of %s have different collations", f.Name).
			WithHint("choose one with COLLATE"))
	}
	panic(diag.Unsupported("a call of %s with strings of different collations", f.Name).WithHint("choose one with COLLATE"))
}

func withCollation(e plan.Expr, collation string, mode *plan.Mode) plan.Expr {
	to := e.Type().WithCollation(collation)
	if literal, ok := e.(*plan.Literal); ok && !to.Equal(literal.Of) {
		return &plan.Literal{Meta: literal.Meta, Of: to, Value: literal.Value}
	}
	if cast, ok := e.(*plan.Cast); ok && !to.Equal(cast.To) && !hasStrings(cast.Input.Type()) {
		return Implicit(cast.Input, to, cast.Mode) // Spark makes the cast anew, and so leaves it out of the name
	}
	return Implicit(e, to, mode)
}

// meeting returns the places of the arguments whose strings must have one collation: those that share a parameter's
// type variable, or else those that the function compares or puts together.
func meeting(s *function.Signature, args []plan.Expr) (places []int) {
	if s.Is(function.IgnoresCollation | function.Collates | function.BuildsStruct) {
		return nil
	}
	if s.Is(function.LeadsCollation) {
		return []int{0}
	}
	takesAny := s.Is(function.Comparison|function.PadsChars|function.TestsFirst|function.Branches|function.KeepsCollation) &&
		!takesLambda(s)
	first := ""
	for i, arg := range args {
		if _, isPending := arg.(*Pending); isPending || !hasStrings(arg.Type()) {
			continue
		}
		switch pattern := s.ParamAt(i).Type; {
		case pattern.Type != nil && !hasStrings(pattern.Type):
		case variableOf(pattern) == "":
			if takesAny || pattern.Type != nil {
				places = append(places, i)
			}
		case first == "" || first == variableOf(pattern):
			first, places = variableOf(pattern), append(places, i)
		}
	}
	return places
}

// variableOf returns the type variable of a parameter, or that of its elements.
func variableOf(p *function.Pattern) string {
	if p.Class == function.ClassArray && p.Args != nil {
		return variableOf(p.Args[0])
	}
	return p.Variable
}

// bindCollated binds a call in which some argument has a collation.
func (c *Context) bindCollated(f *function.Function, name string, args []plan.Expr) *plan.Call {
	hasLambda := slices.ContainsFunc(args, func(e plan.Expr) bool { _, ok := e.(*Pending); return ok })
	signature := f.Signatures[max(0, slices.IndexFunc(f.Signatures, func(s *function.Signature) bool {
		return takes(s, len(args)) && takesLambda(s) == hasLambda
	}))]
	if !hasLambda { // the call without collations shows the signature
		signature = c.bindPlain(f, name, xslices.Map(args, func(e plan.Expr) plan.Expr {
			return Implicit(e, e.Type().Uncollated(), c.Mode)
		})).Signature
	} else if !takes(signature, len(args)) {
		panic(wrongArity(f, name, len(args)))
	}
	places := meeting(signature, args)
	if f.Kind == function.Aggregate && signature.Is(function.KeepsCollation) && len(args) > 1 &&
		!isVoid(args[1]) && !args[0].Type().Equal(args[1].Type()) {
		panic(diag.New(diag.DatatypeMismatchDataDiffTypes, "the arguments of %s must have one collation", name))
	}
	collation, hasOne := commonCollation(f, xslices.Map(places, func(i int) plan.Expr { return args[i] }))
	args = slices.Clone(args)
	for _, i := range places {
		if hasOne {
			args[i] = withCollation(args[i], collation, c.Mode)
		}
	}
	call := c.bindPlain(f, name, args)
	if signature = call.Signature; signature.Is(function.KeepsCollation|function.SearchesLowered) && collation != "" ||
		signature.ExpandsCollated() && collation != "" {
		for i := range call.Args {
			if i > 0 && signature.Is(function.LeadsCollation) {
				break
			}
			if isPlainString := signature.ParamAt(i).Type.Type != nil; isPlainString && hasStrings(call.Params[i]) {
				call.Params[i] = call.Params[i].WithCollation(collation)
				if i >= len(args) { // a default
					call.Args[i] = withCollation(call.Args[i], collation, c.Mode)
				}
			}
		}
	}
	if signature.Is(function.KeepsCollation) && hasOne {
		call.Result = call.Result.WithCollation(collation)
	}
	c.checkCollated(call, collation)
	return call
}

// checkCollated refuses a call that might not honour its collation.
func (c *Context) checkCollated(call *plan.Call, collation string) {
	s := call.Signature
	if err := call.Result.CheckMapKeys(); err != nil {
		panic(err)
	}
	readsStrings := slices.ContainsFunc(xslices.Ordinals(len(call.Args)), func(i int) bool {
		return call.Args[i].Type().HasCollation() && hasStrings(call.Params[i])
	})
	castsStrings := slices.ContainsFunc(xslices.Ordinals(len(call.Args)), func(i int) bool {
		return call.Args[i].Type().HasCollation() && !hasStrings(call.Params[i])
	})
	const stated = function.CarriesCollation | function.KeepsCollation | function.IgnoresCollation | function.Collates
	switch {
	case s.Is(function.Arithmetic) && !c.isExpanding && !call.Result.IsNumeric():
		panic(diag.Unsupported("moving a date or a time by a string with a collation").WithHint("cast the string"))
	case castsStrings && s.Is(function.KeepsCollation|function.SearchesLowered): // Spark lets its collation count
		panic(diag.Unsupported("a string with a collation as a number of %s", call.Name).WithHint("cast the string"))
	case s.Is(function.Offset) && len(call.Args) > 2 && hasStrings(call.Args[2].Type()) &&
		!slices.Equal(call.Args[0].Type().Collations(), call.Args[2].Type().Collations()):
		panic(diag.Unsupported("%s with a default of another collation", call.Name).WithHint("give both one COLLATE"))
	case !readsStrings || c.isExpanding || s.Is(function.LeadsCollation) && collation == "":
	case s.Is(function.KeepsCollation) && isVoid(call.Args[0]) && call.Params[0].Kind == types.KindArray:
		panic(diag.Unsupported("%s of an untyped null and a string with a collation", call.Name))
	case s.Is(function.SearchesLowered) && strings.Contains(collation, "_AI") && !strings.Contains(collation, "_CI"):
		panic(diag.New(diag.DatatypeMismatchUnexpectedInputType, "%s takes no collation that ignores only accents", call.Name))
	case s.Is(function.SearchesLowered) && collation != types.LowerCollation:
		panic(diag.Unsupported("%s under the collation %s", call.Name, collation).WithHint("use UTF8_LCASE or UTF8_BINARY"))
	case s.Is(function.ChangesCase) && !strings.HasPrefix(collation, "UTF8_"):
		diag.Must(collations.KeyOf(collation)) // each of its languages has the usual cases
	case !s.Is(stated) && !s.ExpandsCollated():
		panic(diag.Unsupported("%s of a string with a collation", call.Name).WithHint("add COLLATE UTF8_BINARY"))
	}
}

func recollation(c *Context, call *plan.Call) {
	name, ok := c.constant(call, 1).Value.(string)
	if !ok {
		panic(diag.New(diag.CollationInvalidName, "the name of a collation cannot be null"))
	}
	call.Result = types.Collated(diag.Must(types.ParseCollation(name)))
}

func withoutCollations(_ *Context, call *plan.Call) { call.Result = call.Params[0].Uncollated() }

// keyType puts BINARY in the place of each string that has a collation.
func keyType(_ *Context, call *plan.Call) {
	var key func(t *types.Type) *types.Type
	key = func(t *types.Type) *types.Type {
		switch {
		case !t.HasCollation():
			return t
		case t.Kind == types.KindString:
			diag.Must(collations.KeyOf(t.Collation))
			return types.Binary
		case t.Kind == types.KindArray:
			return types.Array(key(t.Element), true)
		case t.Kind == types.KindMap:
			panic(diag.Unsupported("comparing maps whose values have a collation"))
		}
		return types.Struct(xslices.Map(xslices.Ordinals(len(t.Fields)), func(i int) types.Field {
			return types.Field{Name: "f" + strconv.Itoa(i), Type: key(t.Fields[i].Type), Nullable: true}
		})...)
	}
	call.Result = key(call.Params[0])
}
