package bind

import (
	"maps"
	"slices"

	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// Instantiate binds a term of the spec over the arguments of a call, with every cast spelled out. It returns nil if
// the term names an argument that the call lacks. An argument that the term repeats is repeated in the result.
func (c *Context) Instantiate(call *plan.Call, term *function.Term) plan.Expr {
	if call == nil {
		return c.term(term, nil, nil)
	}
	names := map[string][]plan.Expr{}
	for i, param := range call.Signature.Params {
		switch {
		case param.Variadic:
			names[param.Name] = call.Args[min(i, len(call.Args)):]
		case i < len(call.Args):
			names[param.Name] = call.Args[i : i+1]
		case Mentions(term, param.Name) > 0:
			return nil
		}
	}
	return c.In(call.Mode).term(term, names, call)
}

// Mentions counts how often a term may evaluate a parameter. Within a lambda, one mention counts as two.
func Mentions(term *function.Term, name string) int {
	count := 0
	if term.Name == name {
		count++
	}
	for _, arg := range term.Args {
		count += Mentions(arg, name)
	}
	if term.Lambda != nil {
		return 2 * count
	}
	return count
}

func (c *Context) term(t *function.Term, names map[string][]plan.Expr, call *plan.Call) plan.Expr {
	switch {
	case t.Name != "":
		return names[t.Name][0]
	case t.Call != "":
		var args []plan.Expr
		for _, arg := range t.Args {
			if arg.Name != "" {
				args = append(args, names[arg.Name]...)
			} else {
				args = append(args, c.term(arg, names, call))
			}
		}
		return c.Apply(t.Call, args...)
	case t.Cast != nil:
		mode := c.Mode
		if t.Try {
			mode = mode.With(plan.Try)
		}
		input, to := c.term(t.Args[0], names, call), patternType(t.Cast, call)
		if input.Type().Equal(to) {
			return input
		}
		return Cast(input, to, mode)
	case t.Lambda != nil:
		return c.Lambda(t.Lambda, func(params []plan.Expr) plan.Expr {
			inner := maps.Clone(names)
			for i, name := range t.Lambda {
				inner[name] = params[i : i+1]
			}
			return c.term(t.Args[0], inner, call)
		})
	}
	return &plan.Literal{Of: t.Type, Value: t.Value}
}

// patternType returns the type that a cast in an expansion names. A class stands for the call's result type.
func patternType(p *function.Pattern, call *plan.Call) *types.Type {
	m := match{Context: &Context{Mode: call.Mode}, signature: call.Signature, args: call.Args}
	for i, param := range call.Params {
		if pattern := call.Signature.ParamAt(i).Type; pattern.Class != function.ClassLambda {
			m.collect(pattern, param, i, false)
		}
	}
	m.solve()
	if t, _ := m.build(p); t != nil {
		return t.AsNullable()
	}
	return call.Result
}

// Apply binds a call of a built-in function and spells out its casts, as the passes after type need.
func (c *Context) Apply(name string, args ...plan.Expr) plan.Expr {
	expanding := *c
	expanding.isExpanding = true
	call := c.FoldConstants(Spell(expanding.Call(name, args...)))
	if kind := call.Signature.Function.Kind; kind == function.Aggregate || kind == function.Window {
		return &plan.AggregateCall{Call: call}
	}
	return call
}

// FoldConstants returns the call with a literal for each argument that must be constant.
func (c *Context) FoldConstants(call *plan.Call) *plan.Call {
	for i, arg := range call.Args {
		if _, isLiteral := arg.(*plan.Literal); !isLiteral && call.Signature.ParamAt(i).Const {
			if c.Open && c.Fold(arg) == nil { // a value of an unknown type may be a constant
				continue
			}
			call = new(*call)
			call.Args = slices.Clone(call.Args)
			call.Args[i] = c.constant(call, i)
		}
	}
	return call
}

// Lambda returns an argument for a higher-order function. Body is given references to the named parameters.
func (c *Context) Lambda(names []string, body func(params []plan.Expr) plan.Expr) *Pending {
	return &Pending{Arity: len(names), Resolve: func(fields []types.Field) *plan.Lambda {
		lambda, refs := &plan.Lambda{}, make([]plan.Expr, len(fields))
		for i, field := range fields {
			field.Name = names[i]
			lambda.Params = append(lambda.Params, c.Columns.New(field))
			refs[i] = lambda.Params[i].Ref()
		}
		lambda.Body = body(refs)
		return lambda
	}}
}

// Once gives body a value that it may mention many times, and that is evaluated once.
func (c *Context) Once(value plan.Expr, body func(plan.Expr) plan.Expr) plan.Expr {
	switch value.(type) {
	case *plan.ColumnRef, *plan.Literal, *plan.Lambda:
		return body(value)
	}
	variable := c.Columns.Assign("value", value).Column
	return &plan.Let{Variable: variable, Value: value, Body: body(variable.Ref())}
}

// Field returns field i of a struct.
func Field(input plan.Expr, i int) *plan.GetField {
	field := input.Type().Fields[i]
	return &plan.GetField{
		Input: input, Ordinal: i, Name: field.Name, Result: field.Type, MayBeNull: field.Nullable || input.Nullable(),
	}
}

// Literal returns a constant.
func Literal(t *types.Type, value any) *plan.Literal { return &plan.Literal{Of: t, Value: value} }
