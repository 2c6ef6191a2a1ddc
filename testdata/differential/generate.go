package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/types"
)

// generator draws the expressions of one seed. Those that ran serve as arguments of later ones.
type generator struct {
	*rand.Rand
	settings   []string
	signatures [][]*function.Signature // by function; none stands for a cast
	earlier    map[string][]probe      // by type
	columns    int
}

func newGenerator(seed uint64, only *regexp.Regexp) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), earlier: map[string][]probe{}}
	zone := g.pick("UTC", "UTC", "America/New_York", "Australia/Lord_Howe")
	g.settings = []string{
		fmt.Sprint("SET spark.sql.ansi.enabled = ", seed%2 == 0), "SET spark.sql.session.timeZone = " + zone,
		"SET spark.sql.timeType.enabled = true",
	}
	for _, f := range function.All() {
		drawn := slices.DeleteFunc(slices.Clone(f.Signatures), func(s *function.Signature) bool {
			return s.Is(function.Internal|function.Nondeterministic|function.Clocked) || s.Restriction != "" ||
				slices.Contains(notDrawn, f.Name)
		})
		if len(drawn) > 0 && only.MatchString(f.Name) {
			g.signatures = append(g.signatures, slices.Repeat([][]*function.Signature{drawn}, (len(drawn)+2)/3)...)
		}
	}
	if only.MatchString("cast") {
		g.signatures = append(g.signatures, make([][]*function.Signature, 30)...)
	}
	return g
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) offer(p probe, t *types.Type) {
	if p.shape == projected && p.depth < 2 && !p.inexact {
		g.earlier[t.String()] = append(g.earlier[t.String()], p)
	}
}

func (g *generator) newName() string {
	g.columns++
	return fmt.Sprint("c", g.columns)
}

// renamed gives a probe's columns new names, as it needs when their values have changed.
func (g *generator) renamed(p probe) probe {
	p.columns = slices.Clone(p.columns)
	for i, c := range p.columns {
		p.columns[i].name = g.newName()
		p.text = regexp.MustCompile(`\b`+c.name+`\b`).ReplaceAllString(p.text, p.columns[i].name)
	}
	return p
}

// call is an expression that is being drawn.
type call struct {
	*generator
	probe
	name      string
	variables map[string]*types.Type
}

func (g *generator) draw() probe {
	c := &call{generator: g, variables: map[string]*types.Type{}}
	signatures := g.signatures[g.IntN(len(g.signatures))]
	if signatures == nil {
		c.text = fmt.Sprintf("%s(%s AS %s)",
			g.pick("CAST", "CAST", "TRY_CAST"), c.operand(c.typeIn(function.ClassAny), false), c.typeIn(function.ClassAny).SQL())
		return c.probe
	}
	s := signatures[g.IntN(len(signatures))]
	c.name, c.inexact = s.Function.Name, inexact.MatchString(s.Function.Name)
	c.text = c.spell(s, c.arguments(s))
	switch s.Function.Kind {
	case function.Aggregate:
		// Without code generation, Spark garbles a string with a collation that it holds for a group.
		holds := s.Is(function.Chooses) || c.name == "min" || c.name == "max"
		if holds && strings.Contains(fmt.Sprint(c.text, c.probe.columns), "COLLATE") {
			return g.draw()
		}
		c.aggregate(s)
	case function.Window:
		c.over("")
	case function.Generator:
		c.shape = generated
	}
	return c.probe
}

func (c *call) spell(s *function.Signature, args []string) string {
	name := c.pick(append([]string{c.name, c.name}, s.Function.Aliases...)...)
	switch {
	case name == "in":
		args = append(args, c.operand(c.variables["any"], false))
		return "(" + args[0] + " IN (" + strings.Join(args[1:], ", ") + "))"
	case name == "between":
		return "(" + args[0] + " BETWEEN " + args[1] + " AND " + args[2] + ")"
	case name == "when":
		return "CASE WHEN " + c.operand(types.Boolean, false) + " THEN " + args[0] + " ELSE " + args[1] + " END"
	case name == "min_by" || name == "max_by": // Spark leaves ties open
		args[1] = "struct(" + args[1] + ", id)"
	case name == "timestampadd" || name == "timestampdiff":
		args[0] = strings.Trim(args[0], "'")
	case name == "extract":
		return "extract(" + strings.Trim(args[0], "'") + " FROM " + args[1] + ")"
	case len(args) == 2 && (name[0] < 'a' || name == "|" || name == "and" || name == "or" || name == "div"):
		return "(" + args[0] + " " + name + " " + args[1] + ")"
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

func (c *call) aggregate(s *function.Signature) {
	if c.shape = grouped; c.oneIn(4) && !s.Is(function.WithinGroup) && c.name != "collect_set" {
		c.over(c.pick("", " ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING", " ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING"))
	} else if c.oneIn(6) {
		c.text += " FILTER (WHERE " + c.operand(types.Boolean, false) + ")"
	}
	if c.name == "collect_set" {
		c.text = "sort_array(" + c.text + ")"
	}
}

func (c *call) over(frame string) {
	key := func() string { return c.column(c.edgeValues(c.typeIn(function.ClassOrderable))) }
	var partition string
	if c.oneIn(3) {
		partition = "PARTITION BY " + key() + " "
	}
	c.text += " OVER (" + partition + "ORDER BY " + key() + c.pick("", " DESC", " NULLS LAST", " DESC NULLS FIRST") +
		", id" + frame + ")"
	c.shape = windowed
}

func (c *call) arguments(s *function.Signature) (args []string) {
	for _, param := range s.Params {
		if (param.Optional || param.Default != nil) && c.oneIn(3) {
			break
		}
		for again := true; again; again = param.Variadic && len(args) < 5 && c.oneIn(2) ||
			c.name == "map" && len(args)%2 == 1 {
			args = append(args, c.argument(param))
		}
	}
	return args
}

func (c *call) argument(param function.Param) string {
	if param.Type.Class == function.ClassLambda {
		return c.lambda(param.Type.Args)
	}
	t := c.typeOf(param.Type)
	if values := hintFor(c.name, param.Name, t); values != nil {
		// Spark's interpreter and its compiled code disagree on a null threshold.
		if param.Const || param.Name == "threshold" || c.oneIn(2) {
			return c.pick(values...)
		}
		return c.column(values)
	}
	if c.oneIn(12) { // an implicit cast, or a mistake
		t = c.typeIn(function.ClassAtomic)
	}
	return c.operand(t, param.Const)
}

func (c *call) operand(t *types.Type, constant bool) string {
	switch earlier := c.earlier[t.String()]; {
	case c.oneIn(60):
		return "NULL"
	case constant || c.oneIn(6):
		return c.pick(c.edgeValues(t)...)
	case len(earlier) > 0 && c.oneIn(5):
		inner := c.renamed(earlier[c.IntN(len(earlier))])
		c.probe.columns, c.depth = append(c.probe.columns, inner.columns...), max(c.depth, inner.depth+1)
		return inner.text
	}
	return c.column(c.edgeValues(t))
}

func (c *call) column(values []string) string {
	drawn := column{name: c.newName()}
	for row := range drawn.values {
		if drawn.values[row] = c.pick(values...); c.oneIn(8) {
			drawn.values[row] = "if(false, " + values[0] + ", NULL)"
		}
	}
	c.probe.columns = append(c.probe.columns, drawn)
	return drawn.name
}

// lambda draws a body that reads its parameters and a column.
func (c *call) lambda(patterns []*function.Pattern) string {
	names, result := []string{"x", "y", "z"}[:len(patterns)-1], patterns[len(patterns)-1]
	i := c.IntN(len(names))
	other := func() string { return c.column(c.edgeValues(c.typeOf(patterns[i]))) }
	var body string
	switch {
	case result.Type == types.Boolean:
		body = names[i] + c.pick(" < ", " = ", " <=> ") + other()
	case result.Type != nil:
		body = "CASE WHEN x < y OR x IS NULL THEN -1 WHEN x <=> y THEN 0 ELSE 1 END"
	case c.variables[result.Variable] != nil:
		body = "if(" + names[len(names)-1] + " IS NULL, " + c.column(c.edgeValues(c.typeOf(result))) + ", x)"
	default:
		body = c.pick("coalesce", "array", "struct", "greatest") + "(" + names[i] + ", " + other() + ")"
	}
	if len(names) == 1 {
		return "x -> " + body
	}
	return "(" + strings.Join(names, ", ") + ") -> " + body
}

func (c *call) typeOf(p *function.Pattern) *types.Type {
	switch {
	case p.Type == types.String && c.oneIn(10):
		return types.Collated(types.LowerCollation)
	case p.Type != nil:
		return p.Type
	case p.Args != nil && p.Class == function.ClassArray:
		return types.Array(c.typeOf(p.Args[0]), true)
	case p.Args != nil && p.Class == function.ClassMap:
		if c.variables[p.Args[0].Variable] == nil {
			c.variables[p.Args[0].Variable] = c.typeIn(function.ClassAtomic)
		}
		return types.Map(c.typeOf(p.Args[0]), c.typeOf(p.Args[1]), true)
	case p.Args != nil:
		var fields []types.Field
		for i, inner := range p.Args {
			fields = append(fields, types.Field{Name: p.Fields[i], Type: c.typeOf(inner), Nullable: true})
		}
		return types.Struct(fields...)
	}
	// Arguments of any type mostly agree, since few calls would be valid otherwise.
	name := p.Variable
	if name == "" && p.Class == function.ClassAny {
		name = "any"
	}
	if name == "" || c.variables[name] == nil {
		c.variables[name] = c.typeIn(p.Class)
	} else if t := c.variables[name]; t.IsNumeric() && c.oneIn(3) {
		return c.typeIn(function.ClassNumeric)
	}
	return c.variables[name]
}

func (g *generator) typeIn(class function.Class) *types.Type {
	part := func() *types.Type { return g.typeIn(function.ClassAtomic) }
	switch nests := (class == function.ClassAny || class == function.ClassOrderable) && g.oneIn(4); {
	case class == function.ClassArray || nests && g.oneIn(2):
		return types.Array(part(), true)
	case class == function.ClassMap || nests && class == function.ClassAny && g.oneIn(2):
		return types.Map(part(), part(), true)
	case class == function.ClassStruct || nests:
		return types.Struct(types.Field{Name: "a", Type: part(), Nullable: true},
			types.Field{Name: "b", Type: part(), Nullable: true})
	}
	for {
		if t := scalarTypes[g.IntN(len(scalarTypes))]; members[class] == nil || members[class](t) {
			return t
		}
	}
}
