package gen

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/incql/incql/internal/xslices"
)

var errorClasses = []string{
	"analysis", "parse", "arithmetic", "number_format", "date_time", "index", "illegal_argument",
	"unsupported_operation", "no_such_element", "upgrade", "runtime", "python", "general",
}

func (g *generator) conditions() []*decl {
	found := g.decls(func(d *decl) bool { return d.Condition != nil })
	slices.SortStableFunc(found, func(a, b *decl) int { return strings.Compare(a.Condition.Code, b.Condition.Code) })
	return found
}

func (g *generator) emitDiagnostics() {
	names := declared{}
	var constants, cases, parameters []jen.Code
	for _, d := range g.conditions() {
		c := d.Condition
		g.declare(names, d.Pos, c.Code)
		if !slices.Contains(errorClasses, c.Class) {
			g.reject(d.Pos, "unknown error class %s: use one of %s", c.Class, strings.Join(errorClasses, ", "))
		}
		constants = append(constants, documented(d.Doc).Id(exported(c.Code)).Id("Code").Op("=").Lit(c.Code))
		cases = append(cases, jen.Case(jen.Id(exported(c.Code))).
			Block(jen.Return(jen.Id("Class"+exported(c.Class)), jen.Lit(c.SQLState))))
		if c.IsSparks {
			parameters = append(parameters, jen.Case(jen.Id(exported(c.Code))).
				Block(jen.Return(jen.Lit(strings.Join(c.Parameters, " ")), jen.True())))
		}
	}
	g.writeGo("ir/diag", "codes", func(out *jen.File) {
		out.Comment("The error classes.")
		out.Const().Defs(xslices.Map(errorClasses, func(c string) jen.Code {
			return jen.Id("Class" + exported(c)).Id("Class").Op("=").Lit(c)
		})...)
		out.Comment("The diagnostic codes.")
		out.Const().Defs(constants...)
		out.Var().Id("codes").Op("=").Index().Id("Code").Add(rows(xslices.Map(g.conditions(), func(d *decl) jen.Code {
			return jen.Lit(d.Condition.Code)
		})))
		out.Func().Params(jen.Id("c").Id("Code")).Id("facts").Params().Params(jen.Id("Class"), jen.String()).Block(
			jen.Switch(jen.Id("c")).Block(cases...),
			jen.Return(jen.Id("ClassGeneral"), jen.Lit("")),
		)
	})
	g.writeGo("ir/diag", "parameters", func(out *jen.File) {
		out.Comment("Parameters returns the names in Spark's own message for a code, between spaces, if Spark has that code.")
		out.Func().Params(jen.Id("c").Id("Code")).Id("Parameters").Params().Params(jen.String(), jen.Bool()).Block(
			jen.Switch(jen.Id("c")).Block(parameters...),
			jen.Return(jen.Lit(""), jen.False()),
		)
	})
	g.writePage("diagnostics", "Diagnostic codes", func(out *page) {
		out.line("\nA code that does not start with `INCQL_` is Spark's error condition of the same name.")
		out.table("Code", "Class", "SQLSTATE", "Note")
		for _, d := range g.conditions() {
			out.row(code(d.Condition.Code), d.Condition.Class, d.Condition.SQLState, prose(d.Doc))
		}
	})
}
