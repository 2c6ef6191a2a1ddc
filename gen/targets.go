package gen

import (
	"maps"
	"slices"

	"github.com/alecthomas/participle/v2/lexer"
	"github.com/dave/jennifer/jen"

	"github.com/incql/incql/internal/xslices"
)

// targetDecl attaches one target's lowerings to functions that are declared elsewhere.
type targetDecl struct {
	Name    string          `parser:"@('substrait'|'datafusion'|'spark') '{'"`
	Entries []*attachedDecl `parser:"@@* '}'"`
}

type attachedDecl struct {
	Pos       lexer.Position
	Functions []string    `parser:"@(Ident|String) (',' @(Ident|String))*"`
	On        []string    `parser:"('on' @Ident (',' @Ident)*)?"`
	Modes     []string    `parser:"('in' @('ansi'|'legacy'|'try') (',' @('ansi'|'legacy'|'try'))*)?"`
	Body      *textOrRule `parser:"'=' @@"`
	Differs   string      `parser:"('differs' @String)?"`
}

// kindsOf lists the kinds of ir/types that each word after "on" stands for.
var kindsOf = map[string][]string{
	"boolean": {"Boolean"}, "int": {"Int"}, "bigint": {"Long"}, "integral": {"Byte", "Short", "Int", "Long"},
	"decimal": {"Decimal"},
	"double":  {"Double"}, "floating": {"Float", "Double"}, "string": {"String"}, "binary": {"Binary"}, "date": {"Date"},
	"timestamp": {"Timestamp"}, "timestamp_ntz": {"TimestampNTZ"},
	"yearmonth": {"YearMonth"}, "interval": {"YearMonth", "DayTime"}, "array": {"Array"},
	// The types whose values every engine compares as Spark does: no NaN, and no nulls within.
	"plain": {
		"Boolean", "Byte", "Short", "Int", "Long", "Decimal", "String", "Binary", "Date", "TimestampNTZ", "Timestamp", "Time",
		"YearMonth", "DayTime",
	},
}

func (t *functionTable) emitTargets() {
	attached := map[string][]jen.Code{}
	for _, d := range t.decls(func(d *decl) bool { return d.Function != nil }) {
		attached[d.Function.Name] = nil
	}
	isFunction := func(name string) bool {
		_, known := attached[name]
		return known
	}
	attach := func(target, ruleOwner string, entry *attachedDecl) {
		lowerings := t.attached(target, ruleOwner, entry)
		for _, name := range entry.Functions {
			if !isFunction(name) {
				t.reject(entry.Pos, "unknown function %s: give its own name, not an alias", name)
			}
			attached[name] = append(attached[name], lowerings...)
		}
	}
	for _, d := range t.decls(func(d *decl) bool { return d.Target != nil }) {
		for _, entry := range d.Target.Entries {
			attach(d.Target.Name, d.Target.Name, entry)
		}
	}
	for _, d := range t.decls(func(d *decl) bool { return d.Consumer != nil }) {
		for _, part := range d.Consumer.Parts {
			if part.Entry != nil {
				attach(consumerTarget(d.Consumer.Name), "substrait", part.Entry)
			}
		}
	}
	t.emitConsumers(isFunction)
	maps.DeleteFunc(attached, func(_ string, lowerings []jen.Code) bool { return lowerings == nil })
	t.writeGo("ir/function", "targets", func(out *jen.File) {
		out.Comment("Attached returns the lowerings that spec/targets gives a function.")
		out.Func().Id("Attached").Params(jen.Id("name").String()).Index().Id("Lowering").Block(
			jen.Switch(jen.Id("name")).Block(xslices.Map(slices.Sorted(maps.Keys(attached)), func(name string) jen.Code {
				return jen.Case(jen.Lit(name)).Block(jen.Return(jen.Index().Id("Lowering").Add(rows(attached[name]))))
			})...),
			jen.Return(jen.Nil()),
		)
	})
}

func (t *functionTable) kinds(pos lexer.Position, classes []string) (kinds []jen.Code) {
	for _, word := range classes {
		if kindsOf[word] == nil {
			t.reject(pos, "unknown class of types %s", word)
		}
		kinds = append(kinds, xslices.Map(kindsOf[word], func(kind string) jen.Code {
			return ours("ir/types", "Kind"+kind)
		})...)
	}
	return kinds
}

func (t *functionTable) attached(target, ruleOwner string, a *attachedDecl) []jen.Code {
	kinds := t.kinds(a.Pos, a.On)
	modes := a.Modes
	if modes == nil {
		modes = []string{""}
	}
	return xslices.Map(modes, func(mode string) jen.Code {
		var entry keyed
		entry.text("Target", target)
		entry.text("Mode", mode)
		entry.list("On", ours("ir/types", "Kind"), kinds)
		entry.text("Rule", t.rule(a.Pos, ruleOwner, a.Body.Rule))
		entry.text("Template", a.Body.Text)
		entry.text("Differs", a.Differs)
		return entry.code()
	})
}
