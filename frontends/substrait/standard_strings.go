package substrait

import (
	"strings"

	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

// literalAt returns the value of an argument that is a literal, and nil for any other.
func (c *site) literalAt(i int) any {
	if literal, ok := c.args[i].(*ingress.Literal); ok {
		return literal.Value
	}
	return nil
}

func search(name string, count int) rule {
	return func(c *site) ingress.Expr {
		c.option("case_sensitivity", "CASE_SENSITIVE")
		return as(name, count, text)(c)
	}
}

func changeCase(name string) rule {
	return func(c *site) ingress.Expr {
		c.option("char_set", "UTF8")
		return as(name, 1, text)(c)
	}
}

// concat skips nulls if the plan says so, or if it is DataFusion's own.
func concat(c *site) ingress.Expr {
	c.arity(many)
	nulls := c.option("null_handling", "ACCEPT_NULLS", "IGNORE_NULLS")
	if nulls == "IGNORE_NULLS" || nulls == "" && c.isFromDataFusion() {
		c.args = append([]ingress.Expr{constant(c.meta, types.String, "")}, c.args...)
		return as("concat_ws", many, text)(c)
	}
	return as("concat", many, text)(c)
}

// like has no escape character in the standard. DataFusion adds one as an argument, where null means a backslash.
func like(c *site) ingress.Expr {
	name := "like"
	if c.option("case_sensitivity", "CASE_SENSITIVE", "CASE_INSENSITIVE") == "CASE_INSENSITIVE" {
		name = "ilike"
	}
	if c.isFromDataFusion() && len(c.args) == 3 {
		if escape, ok := c.args[2].(*ingress.Literal); ok && escape.Value == nil {
			c.args = c.args[:2]
		}
		return as(name, many, text)(c)
	}
	c.arity(2)
	if pattern, ok := c.literalAt(1).(string); ok {
		c.args[1] = constant(*c.args[1].Info(), types.String, strings.ReplaceAll(pattern, `\`, `\\`))
	} else {
		one, two := constant(c.meta, types.String, `\`), constant(c.meta, types.String, `\\`)
		c.args[1] = c.under(c.builtin("replace", c.args[1], one, two), text)
	}
	return as(name, 2, text)(c)
}

// substring counts a negative start from the end, as Spark does, which the standard allows unless the plan says
// otherwise. DataFusion does not, and does not say so.
func substring(c *site) ingress.Expr {
	c.arity(2, 3)
	if start, _ := c.literalAt(1).(int64); start >= 1 {
		c.option("negative_start", "WRAP_FROM_END", "LEFT_OF_BEGINNING")
	} else if c.option("negative_start", "WRAP_FROM_END") == "" && c.isFromDataFusion() {
		panic(c.refuse("a start that may be below 1, as DataFusion counts it,"))
	}
	return as("substring", many, text, integral)(c)
}
