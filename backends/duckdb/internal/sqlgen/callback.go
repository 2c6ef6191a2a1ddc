package sqlgen

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/budget"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/kernel"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/passes/fold"
)

// Callback is Go code that a query calls, as Function(run, index, arguments...) with its index in Query.Callbacks.
type Callback struct {
	Params   []*types.Type
	Result   *types.Type
	Volatile bool
	Origin   diag.Origin
	// Constants has more arguments, by their places. Those of Params fill the other places.
	Constants map[int]*plan.Literal
	// Bind is called once for each run.
	Bind func(context.Context) (*kernel.Vector, error)
	// Python, if set, is called in the place of a kernel, with timestamps in TimeZone.
	Python   *function.Python
	TimeZone string
}

// Function names the engine's function that serves every callback with this result type and volatility.
func (c *Callback) Function() string {
	name := strings.ToLower(TypeName(c.Result))
	if storage := Storage(c.Result); storage.IsNested() {
		digest := fnv.New64a()
		digest.Write([]byte(name))
		name = storage.Kind.String() + "_" + strconv.FormatUint(digest.Sum64(), 36)
	}
	if name = strings.NewReplacer("(", "_", ",", "_", ")", "").Replace(name); c.Volatile {
		name += "_volatile"
	}
	return "kernel_" + name
}

func fixed(f kernel.Func) func(context.Context) (*kernel.Vector, error) {
	return fixedVector(kernel.Boxed(f))
}

func fixedVector(v *kernel.Vector) func(context.Context) (*kernel.Vector, error) {
	return func(context.Context) (*kernel.Vector, error) { return v, nil }
}

// callback returns the SQL that calls c. Callbacks with the same label and key are one; an empty key matches none.
func (g *generator) callback(label, key string, c *Callback, args []string) string {
	index, known := g.callbacks[label+" "+key]
	if !known || key == "" || c.Volatile {
		index = len(g.query.Callbacks)
		g.query.Callbacks = append(g.query.Callbacks, c)
		g.callbacks[label+" "+key] = index
	}
	sql := fmt.Sprintf("%s(%s, %d /* %s */", c.Function(), runMark, index, label)
	for i, arg := range args {
		sql += ", " + cast(arg, c.Params[i]) // the callback reads raw vectors, so the type must be certain
	}
	return sql + ")"
}

// raise returns SQL of that type which fails if a row reaches it.
// Unlike DuckDB's error(), it lets filters move past it.
func (g *generator) raise(d *diag.Diagnostic, t *types.Type) string {
	fail := func([]value.Value) (value.Value, error) { return nil, d }
	return g.callback(string(d.Code), d.Message+t.String(), &Callback{Result: t, Bind: fixed(fail)}, nil)
}

// invoke returns a template that calls a Go function on the values of other templates.
func (c *call) invoke(key string, params []*types.Type, args []string, result *types.Type, f kernel.Func) string {
	return c.invokeVector(key, params, args, result, kernel.Boxed(f))
}

func (c *call) invokeVector(
	key string, params []*types.Type, args []string, result *types.Type, v *kernel.Vector,
) string {
	c.traits |= costly
	key = fmt.Sprint(key, params, result, *c.Mode)
	return c.g.callback(c.label(), key, &Callback{
		Params: params, Result: result, Origin: c.Origin(), Bind: fixedVector(v),
	}, args)
}

func (c *call) label() string { return strings.ReplaceAll(c.Function(), "/", "divide") }

// kernel returns the template that calls the call's kernel. Constant arguments stay in Go.
func (c *call) kernel() string {
	if _, err := kernel.Bind(context.Background(), c.Call); err != nil {
		panic(diag.From(err).At(c.Origin()))
	}
	if c.gathering != nil {
		return c.aggregateKernel()
	}
	if c.g.round != "" && isDraw(c.Call) && c.Arg("seed") != nil {
		return c.reseeded()
	}
	bound := c.Call
	callback := &Callback{
		Result: c.Result, Volatile: c.Signature.Is(function.Nondeterministic), Origin: c.Origin(),
		Constants: map[int]*plan.Literal{},
	}
	key := fmt.Sprint(slices.Index(c.Signature.Function.Signatures, c.Signature), c.Name, c.Result, *c.Mode)
	var varying []int
	for i, arg := range c.operands[:len(c.Args)] {
		if arg.literal != nil {
			callback.Constants[i], key = arg.literal, key+" "+value.Describe(arg.literal.Value, arg.of)
		} else {
			varying, callback.Params, key = append(varying, i), append(callback.Params, arg.of), key+" "+arg.of.String()
		}
	}
	callback.Bind = func(ctx context.Context) (*kernel.Vector, error) { return kernel.BindVector(ctx, bound) }
	return c.g.callback(c.label(), key, callback, xslices.Map(varying, c.flat))
}

// flat returns the placeholder of a callback's argument. DuckDB would copy each string of a column that it has read
// from a dictionary, to make a flat vector of it. The flat result of greatest only points at them.
func (c *call) flat(i int) string {
	if arg := c.operands[i]; arg.bare && arg.of.Kind == types.KindString && !c.g.query.Inline {
		return "greatest(" + operand(i) + ", NULL::VARCHAR)"
	}
	return operand(i)
}

// aggregateKernel gathers each group's rows in a list.
// The kernel gets, for each parameter that is not const, an array of its values.
func (c *call) aggregateKernel() string {
	var gathered []int
	var present []string
	constants := make([]value.Value, len(c.Args))
	for i := range c.Args {
		if c.Signature.ParamAt(i).Const {
			constants[i] = c.operands[i].literal.Value
			continue
		}
		if gathered = append(gathered, i); !c.Signature.Is(function.SeesNulls) {
			present = append(present, operand(i)+" IS NOT NULL")
		}
	}
	list := packStruct(xslices.Map(gathered, operand))
	if len(present) > 0 {
		list += " WHERE " + strings.Join(present, " AND ")
	}
	bound := c.Call
	row := structOf(xslices.Map(gathered, func(i int) *types.Type { return c.operands[i].of })...)
	callback := &Callback{Params: []*types.Type{types.Array(row, false)}, Result: c.Result, Origin: c.Origin()}
	callback.Bind = func(ctx context.Context) (*kernel.Vector, error) {
		run, err := kernel.Bind(ctx, bound)
		return kernel.Boxed(func(lists []value.Value) (value.Value, error) {
			rows, _ := lists[0].([]value.Value)
			args := slices.Clone(constants)
			for field, i := range gathered {
				args[i] = xslices.Map(rows, func(row value.Value) value.Value { return row.([]value.Value)[field] })
			}
			return run(args)
		}), err
	}
	return c.g.callback(c.label(), "", callback, []string{"@list(" + list + ")"})
}

// fold evaluates a call of constants. An error is left for the rows that reach the call, if any do.
func (c *call) fold() (fragment, bool) {
	if c.gathering != nil || c.Signature.Kernel == "" ||
		c.Signature.Is(function.Nondeterministic|function.Clocked|function.Slow) ||
		slices.ContainsFunc(c.operands, func(f fragment) bool { return f.literal == nil }) {
		return fragment{}, false
	}
	if c.Result.IsFloating() && len(c.Signature.Lowerings) > 0 && !c.Signature.Is(function.Arithmetic) {
		return fragment{}, false // Go's last digit may differ from DuckDB's, and a constant must equal a column that holds it
	}
	run, err := kernel.Bind(budget.OnlySmall, c.Call)
	if err != nil || run == nil {
		return fragment{}, false
	}
	result, err := run(xslices.Map(c.Args, func(e plan.Expr) value.Value { return e.(*plan.Literal).Value }))
	if err != nil || value.Size(result) > fold.LargestLiteral {
		return fragment{}, false
	}
	return c.g.literal(result, c.Result), true
}
