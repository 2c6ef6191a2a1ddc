package gen

import (
	"cmp"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
	"github.com/dave/jennifer/jen"

	"github.com/incql/incql/internal/xslices"
)

var (
	functionFlags = []string{
		"internal", "lazy", "nondeterministic", "clocked", "sees_nulls", "try", "slow", "named", "modeless",
		"arithmetic", "comparison", "equality", "connective", "commutative", "pads_chars", "divides", "tests_first",
		"unguarded", "builds_struct", "chooses", "counts_rows", "names_partition", "names_file",
		"branches", "obscures", "zoned", "shows_nullability",
		"ordered", "within_group", "order_as_argument", "sorts", "skips_nulls", "picks", "own_distinct", "grouping",
		"by_peers", "offset", "range_framed", "scans",
		"positional", "buckets", "table_only", "one_row", "deals",
		"carries_collation", "keeps_collation", "leads_collation", "ignores_collation",
		"searches_lowered", "changes_case", "collates",
	}
	nullRules = []string{"if_any", "if_all", "if_first", "if_legacy", "never", "always"}

	// ruleOwners says, for each property that can name a Go rule, which package holds those rules.
	ruleOwners = map[string]struct{ dir, table, ruleType, adapter string }{
		"bind":        {"passes/internal/bind", "rules", "rule", ""},
		"display":     {"passes/internal/display", "rules", "rule", ""},
		"expand":      {"passes/internal/expand", "rules", "rule", ""},
		"kernel":      {"ir/kernel", "kernels", "anyBinder", "ofBinder"},
		"slow kernel": {"ir/kernel", "slowKernels", "anyBinder", "ofSlowBinder"},
		"duckdb":      {"backends/duckdb/internal/sqlgen", "duckdbRules", "rule", ""},
		"spark":       {"backends/spark", "rules", "rule", ""},
		"datafusion":  {"backends/datafusion", "rules", "rule", ""},
		"substrait":   {"backends/substrait", "rules", "rule", ""},
	}

	placeholder = regexp.MustCompile(`\{([a-z_]\w*)(?::[^}]*)?\}`)
	// templateWords may stand in a template besides the parameters.
	templateWords = []string{"name", "args", "type", "zone", "distinct", "order", "over", "nulls", "error", "kernel"}
)

// functionTable checks and emits the functions, and collects the Go rules that they name.
type functionTable struct {
	*generator
	names declared
	codes map[string]bool
	rules map[string]map[string]bool
}

// signatures returns each signature with its own properties followed by the function's.
func (f *functionDecl) signatures() []*signatureDecl {
	all := f.Signatures
	if f.Only != nil {
		all = append([]*signatureDecl{{Head: f.Only}}, all...)
	}
	return xslices.Map(all, func(s *signatureDecl) *signatureDecl {
		return &signatureDecl{Head: s.Head, Properties: slices.Concat(s.Properties, f.Properties)}
	})
}

func (f *functionDecl) aliases() []string {
	return slices.Concat(xslices.Map(f.Properties, func(p *propertyDecl) []string { return p.Aliases })...)
}

func (f *functionDecl) refusal() string {
	return cmp.Or(xslices.Map(f.Properties, func(p *propertyDecl) string { return p.Refusal })...)
}

func (f *functionDecl) internal() bool {
	return slices.ContainsFunc(f.Properties, func(p *propertyDecl) bool { return slices.Contains(p.Flags, "internal") })
}

func (g *generator) emitFunctions() {
	t := &functionTable{generator: g, names: declared{}, codes: map[string]bool{}, rules: map[string]map[string]bool{}}
	t.rules["kernel"], t.rules["slow kernel"], t.rules["duckdb"] = map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, d := range g.conditions() {
		t.codes[d.Condition.Code] = true
	}
	for _, d := range g.decls(func(d *decl) bool { return d.Function != nil }) {
		for _, name := range append(d.Function.aliases(), d.Function.Name) {
			g.declare(t.names, d.Pos, name)
		}
	}
	var families []jen.Code
	for _, file := range g.files {
		if file.group != "functions" {
			continue
		}
		family := jen.Id("family" + exported(file.name))
		families = append(families, family)
		g.writeGo("ir/function", file.name, func(out *jen.File) {
			out.Var().Add(family).Op("=").Index().Op("*").Id("Function").Add(rows(xslices.Map(file.Decls, t.function)))
		})
	}
	g.writeGo("ir/function", "families", func(out *jen.File) {
		out.Var().Id("families").Op("=").Index().Index().Op("*").Id("Function").Add(rows(families))
	})
	t.emitTargets()
	t.emitRuleTables()
	g.writePage("functions", "Functions", g.describeFunctions)
}

func (t *functionTable) function(d *decl) jen.Code {
	f := d.Function
	switch {
	case f == nil:
		t.reject(d.Pos, "spec/functions holds only functions")
		return nil
	case len(d.Doc) == 0:
		t.reject(d.Pos, "%s needs a doc comment", f.Name)
	case len(f.signatures()) == 0 && f.refusal() == "":
		t.reject(d.Pos, "%s needs a signature, or a reason why it is unsupported", f.Name)
	}
	var entry keyed
	entry.text("Name", f.Name)
	entry.texts("Aliases", f.aliases())
	entry.set("Kind", jen.Id(exported(f.Kind)))
	entry.text("Unsupported", f.refusal())
	entry.set("Signatures", jen.Index().Op("*").Id("Signature").Add(rows(xslices.Map(f.signatures(), t.signature))))
	return entry.code()
}

func (t *functionTable) signature(s *signatureDecl) jen.Code {
	params := declared{}
	var entry keyed
	entry.list("Params", jen.Id("Param"), xslices.Map(s.Head.Params, func(p *paramDecl) jen.Code {
		t.declare(params, p.Pos, p.Name)
		return t.param(p)
	}))
	entry.set("Result", t.pattern(s.Head.Result))

	var flags []string
	var raises, expansions, lowerings []jen.Code
	seen := map[string]bool{}
	once := func(field, value string) {
		if value != "" && !seen[field] {
			seen[field] = true
			entry.text(field, value)
		}
	}
	kernels := "kernel"
	if slices.ContainsFunc(s.Properties, func(p *propertyDecl) bool { return slices.Contains(p.Flags, "slow") }) {
		kernels = "slow kernel"
	}
	for _, p := range s.Properties {
		t.checkProperty(p)
		once("Null", p.Null)
		once("Lineage", p.Lineage)
		once("Restriction", p.Partial)
		once("Rule", t.rule(p.Pos, "bind", p.Rule))
		once("Kernel", t.rule(p.Pos, kernels, p.Kernel))
		flags = append(flags, p.Flags...)
		raises = append(raises, xslices.Map(p.Raises, func(c string) jen.Code { return ours("ir/diag", exported(c)) })...)
		switch {
		case p.Display != nil && !seen["Display"] && !seen["DisplayRule"]:
			once("Display", t.template(p.Pos, p.Display.Text, params))
			once("DisplayRule", t.rule(p.Pos, "display", p.Display.Rule))
		case p.Expand != nil:
			expansions = append(expansions, t.expansion(p.Pos, p.Expand, params))
		case p.Lowering != nil:
			lowerings = append(lowerings, t.lowering(p.Pos, p.Lowering, params))
		}
	}
	if len(flags) > 0 {
		entry.set("Flags", jen.Id(strings.Join(xslices.Map(flags, exported), " | ")))
	}
	entry.list("Raises", ours("ir/diag", "Code"), raises)
	entry.list("Expansions", jen.Id("Expansion"), expansions)
	entry.list("Lowerings", jen.Id("Lowering"), lowerings)
	return entry.code()
}

func (t *functionTable) checkProperty(p *propertyDecl) {
	if p.Null != "" && !slices.Contains(nullRules, p.Null) {
		t.reject(p.Pos, "unknown null rule %s: use one of %s", p.Null, strings.Join(nullRules, ", "))
	}
	if p.Lineage != "" {
		t.checkEnumValue(p.Pos, "Transformation", p.Lineage)
	}
	for _, flag := range p.Flags {
		if !slices.Contains(functionFlags, flag) {
			t.reject(p.Pos, "unknown flag %s: use one of %s", flag, strings.Join(functionFlags, ", "))
		}
	}
	for _, code := range p.Raises {
		if !t.codes[code] {
			t.reject(p.Pos, "unknown diagnostic code %s", code)
		}
	}
}

func (t *functionTable) param(p *paramDecl) jen.Code {
	if strings.Contains(p.Name, ".") {
		t.reject(p.Pos, "the name of the parameter %s has a dot", p.Name)
	}
	var entry keyed
	entry.text("Name", p.Name)
	entry.set("Type", t.pattern(p.Type))
	for _, modifier := range p.Modifiers {
		entry.flag(exported(modifier), true)
	}
	entry.flag("Variadic", p.Variadic)
	if p.Default != nil {
		entry.set("Default", t.operand(p.Default, nil))
	}
	return entry.code()
}

func (t *functionTable) expansion(pos lexer.Position, e *expandDecl, params declared) jen.Code {
	var entry keyed
	entry.text("Mode", e.Mode)
	entry.text("Rule", t.rule(pos, "expand", e.Rule))
	if e.Body != nil {
		entry.set("Body", t.term(e.Body, params))
	}
	return entry.code()
}

func (t *functionTable) lowering(pos lexer.Position, l *loweringDecl, params declared) jen.Code {
	if _, ok := ruleOwners[l.Target]; l.Body.Rule != "" && !ok {
		t.reject(pos, "the target %s has no Go rules", l.Target)
	}
	var entry keyed
	entry.text("Target", l.Target)
	entry.text("Mode", l.Mode)
	entry.text("Rule", t.rule(pos, l.Target, l.Body.Rule))
	entry.text("Template", t.template(pos, l.Body.Text, params))
	return entry.code()
}

func (t *functionTable) template(pos lexer.Position, text string, params declared) string {
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		if _, ok := params[match[1]]; !ok && !slices.Contains(templateWords, match[1]) {
			t.reject(pos, "the template names %s, which is no parameter", match[0])
		}
	}
	return text
}

func (t *functionTable) rule(pos lexer.Position, property, name string) string {
	if name != "" {
		if !token.IsIdentifier(name) {
			t.reject(pos, "%s is no name in Go", name)
		}
		if t.rules[property] == nil {
			t.rules[property] = map[string]bool{}
		}
		t.rules[property][name] = true
	}
	return name
}

// emitRuleTables writes a lookup into each package that owns rules, so that a rule nobody wrote fails to compile.
func (t *functionTable) emitRuleTables() {
	for property, names := range t.rules {
		owner := ruleOwners[property]
		t.writeGo(owner.dir, snake(owner.table), func(out *jen.File) {
			out.Func().Id(owner.table).Params(jen.Id("name").String()).Id(owner.ruleType).Block(
				jen.Switch(jen.Id("name")).Block(xslices.Map(slices.Sorted(maps.Keys(names)), func(name string) jen.Code {
					rule := jen.Id(name)
					if owner.adapter != "" {
						rule = jen.Id(owner.adapter).Call(rule)
					}
					return jen.Case(jen.Lit(name)).Block(jen.Return(rule))
				})...),
				jen.Return(jen.Nil()),
			)
		})
	}
}

func (p *paramDecl) isOptional() bool { return slices.Contains(p.Modifiers, "optional") }
