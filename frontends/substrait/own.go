package substrait

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// operators are the functions of our extension that Spark spells with a sign.
var operators = map[string]string{
	"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "remainder": "%",
	"bitwise_and": "&", "bitwise_or": "|", "bitwise_xor": "^", "bitwise_not": "~",
	"equal": "=", "null_safe_equal": "<=>", "lt": "<", "lte": "<=", "gt": ">", "gte": ">=",
}

// own decodes a function of our extension, which is Spark's function under the settings in its options.
func (c *site) own() ingress.Expr {
	name, isOurs := strings.CutPrefix(c.function.name, "spark_")
	name = cmp.Or(operators[name], name)
	if !isOurs || name != "cast" && function.Lookup(name) == nil {
		c.use("the function "+c.function.String(), c.message)
	}
	c.use("spark_function", c.message)
	c.readSettings()
	c.readTypes()
	if name == "cast" {
		if len(c.args) != 1 || c.declared.Result == nil || c.fold != nil {
			panic(c.invalid(c.message, "spark_cast is a scalar function with one argument and an output type"))
		}
		return c.under(castTo(c.declared.Result, c.args[0], c.meta))
	}
	if fold := c.fold; fold != nil {
		c.fold = func(call *ingress.Call, f *function.Function) ingress.Expr {
			return c.withModifiers(fold(call, f), call, f)
		}
	}
	return c.result(c.builtin(name, c.args...))
}

// withModifiers completes the aggregate or window function e, which holds call, with what only our extension says.
func (c *site) withModifiers(e ingress.Expr, call *ingress.Call, f *function.Function) ingress.Expr {
	if c.option("ignore_nulls", "TRUE", "FALSE") == "TRUE" {
		call.Nulls = ingress.NullsIgnore
	}
	if f.Is(function.OrderAsArgument) && len(c.args) == 3 && call.WithinGroup == nil {
		// f(a, x, true) is f(a) WITHIN GROUP (ORDER BY x DESC).
		descending, ok := c.literalAt(2).(bool)
		if !ok {
			panic(c.refuse("a direction that is no literal"))
		}
		call.Args = c.args[:1]
		if first, ok := c.args[0].(*ingress.Literal); ok && first.Type == types.Void {
			call.Args = nil
		}
		call.WithinGroup = []*ingress.SortKey{{Meta: c.meta, Key: c.args[1], Descending: descending}}
	}
	if over, ok := e.(*ingress.Over); ok && c.options["range"] != nil {
		start, end, _ := strings.Cut(c.text("range"), " AND ")
		frame := &ingress.Frame{Meta: c.meta, Range: true}
		frame.Start, frame.StartOffset = c.spelledBound(start)
		frame.End, frame.EndOffset = c.spelledBound(end)
		over.Window.Frame = frame
	}
	return e
}

// spelledBound reads a bound such as CURRENT ROW or INTERVAL '1' DAY PRECEDING.
func (c *site) spelledBound(text string) (ingress.BoundKind, ingress.Expr) {
	kind := ingress.BoundKind(strings.ToLower(strings.ReplaceAll(text, " ", "_")))
	switch kind {
	case ingress.BoundUnboundedPreceding, ingress.BoundCurrentRow, ingress.BoundUnboundedFollowing:
		return kind, nil
	}
	for _, kind := range []ingress.BoundKind{ingress.BoundPreceding, ingress.BoundFollowing} {
		if amount, ok := strings.CutSuffix(text, " "+strings.ToUpper(string(kind))); ok {
			offset, _ := c.parser.Expr(&diag.Source{Text: amount}) // what fails is no literal
			if literal, ok := offset.(*ingress.Literal); ok {
				return kind, constant(c.meta, literal.Type, literal.Value)
			}
		}
	}
	panic(c.refuse("a range that cannot be read"))
}

func (c *site) readSettings() {
	d := &c.declared
	d.Errors = ingress.CastKind(c.option("errors", "ansi", "legacy", "try"))
	d.LegacyTime = c.option("time_parser", "CORRECTED", "LEGACY") == "LEGACY"
	d.BinaryStyle = c.option("binary_style", "HEX_DISCRETE", "HEX", "BASE64", "BASIC", "UTF-8")
	d.LastKeyWins = c.option("duplicate_keys", "EXCEPTION", "LAST_WIN") == "LAST_WIN"
	d.CaseSensitive = c.option("case_sensitive", "FALSE", "TRUE") == "TRUE"
	d.TimeZone = c.text("time_zone")
	if _, known := value.Zone(cmp.Or(d.TimeZone, "UTC")); !known {
		panic(c.refuse("time_zone = " + d.TimeZone))
	}
}

// text takes an option whose values are not listed.
func (c *site) text(name string) string { return c.option(name, c.options[name]...) }

// readTypes gives the arguments what Substrait's types lack: the names of fields, and the ranges of intervals and
// times. The option reads "(TYPE, ...) -> TYPE".
func (c *site) readTypes() {
	text := c.text("types")
	if text == "" {
		return
	}
	args, result, ok := strings.Cut(strings.TrimPrefix(text, "("), ") -> ")
	spelled := append(splitTypes(args), result)
	if !ok || len(spelled) != len(c.args)+1 {
		panic(c.refuse("types that do not fit its arguments"))
	}
	for i, text := range spelled {
		t, err := c.parser.Type(&diag.Source{Text: fieldNames().ReplaceAllString(text, "$1`$2`:")})
		switch {
		case err != nil:
			panic(c.refuse("types that cannot be read"))
		case i == len(c.args):
			c.declared.Result = t
		case t.Contains(hasDetail):
			c.args[i] = c.detailed(t, c.args[i])
		}
	}
}

// fieldNames finds the names in a type, which the option does not quote.
var fieldNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("([<,])([^<>,:`]+):") })

func hasDetail(t *types.Type) bool {
	return t.Kind == types.KindStruct || t.Kind == types.KindTime || t.IsInterval()
}

func (c *site) detailed(t *types.Type, e ingress.Expr) ingress.Expr {
	if lambda, ok := e.(*ingress.Lambda); ok {
		return &ingress.Lambda{Meta: lambda.Meta, Params: lambda.Params, Body: c.detailed(t, lambda.Body)}
	}
	checked := c.under(e)
	checked.Result = t
	return c.under(castTo(t, checked, c.meta))
}

// splitTypes cuts a list at the commas that lie outside all brackets.
func splitTypes(list string) (parts []string) {
	if list == "" {
		return nil
	}
	depth, start := 0, 0
	for i, char := range list {
		switch {
		case char == '<' || char == '(':
			depth++
		case char == '>' || char == ')':
			depth--
		case char == ',' && depth == 0:
			parts, start = append(parts, list[start:i]), i+1
		}
	}
	return append(parts, list[start:])
}
