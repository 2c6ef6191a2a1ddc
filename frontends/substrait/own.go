package substrait

import (
	"cmp"
	"strings"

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
	if fold := c.fold; fold != nil && c.option("ignore_nulls", "TRUE", "FALSE") == "TRUE" {
		c.fold = func(call *ingress.Call, f *function.Function) ingress.Expr {
			call.Nulls = ingress.NullsIgnore
			return fold(call, f)
		}
	}
	return c.result(c.builtin(name, c.args...))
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

// readTypes gives the arguments what Substrait's types lack: the names of fields, and the ranges of intervals and times.
// The option reads "(TYPE, ...) -> TYPE".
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
		t, err := c.parser.Type(&diag.Source{Text: text})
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
