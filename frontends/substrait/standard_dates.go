package substrait

import (
	"strings"

	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

// component is a part of a date or a time. One that is indexed counts from 1 in Spark, and from 0 or 1 in a plan.
type component struct {
	function string
	indexed  bool
}

var components = map[string]component{
	"YEAR": {"year", false}, "QUARTER": {"quarter", true}, "MONTH": {"month", true}, "DAY": {"day", true},
	"DAY_OF_YEAR": {"dayofyear", true}, "SUNDAY_DAY_OF_WEEK": {"dayofweek", true}, "ISO_WEEK": {"weekofyear", true},
	"HOUR": {"hour", false}, "MINUTE": {"minute", false}, "SECOND": {"second", false},
}

func (c *site) word() (word string) {
	if len(c.words) > 0 {
		word, c.words = c.words[0], c.words[1:]
	}
	return word
}

func extract(c *site) ingress.Expr {
	name := c.word()
	part, known := components[name]
	if !known {
		panic(c.refuse("the component " + name))
	}
	c.arity(1)
	value := c.under(c.builtin(part.function, c.args...), wall)
	if !part.indexed {
		return c.result(value)
	}
	indexing := c.word()
	if indexing == "" {
		indexing = c.option("indexing", "ONE", "ZERO")
	}
	if indexing == "" && c.plan.GetVersion().GetProducer() == "ibis-substrait" { // it never says, and counts from 1
		indexing = "ONE"
	}
	switch indexing {
	case "ONE":
		return c.result(value)
	case "ZERO":
		return c.result(c.builtin("-", value, constant(c.meta, types.Int, int64(1))))
	}
	panic(c.refuse(name + " and no indexing"))
}

// datePart is DataFusion's extract, which counts from 1.
func datePart(c *site) ingress.Expr {
	c.arity(2)
	name, _ := c.literalAt(0).(string)
	switch name = strings.ToUpper(name); name {
	case "YEAR", "QUARTER", "MONTH", "DAY", "HOUR", "MINUTE":
		return c.result(c.builtin(components[name].function, c.args[1]), wall)
	}
	panic(c.refuse("this part"))
}
