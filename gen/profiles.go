package gen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
	"github.com/dave/jennifer/jen"

	"github.com/incql/incql/internal/xslices"
)

// checkEnumValue rejects a value that the named enum of spec/evidence lacks.
func (g *generator) checkEnumValue(pos lexer.Position, enum, value string) {
	evidence, _ := g.dataPackage("evidence")
	d := evidence.types[enum]
	if d == nil || d.Enum == nil ||
		!slices.ContainsFunc(d.Enum.Values, func(v *enumValue) bool { return v.Name == value }) {
		g.reject(pos, "%s is no value of the enum %s", value, enum)
	}
}

func (g *generator) emitProfiles() {
	configs := g.decls(func(d *decl) bool { return d.Config != nil })
	profiles := g.decls(func(d *decl) bool { return d.Profile != nil })
	known := declared{}
	g.writeGo("ir/profile", "keys", func(out *jen.File) {
		out.Var().Id("keys").Op("=").Index().Id("Key").Add(rows(xslices.Map(configs, func(d *decl) jen.Code {
			g.declare(known, d.Pos, d.Config.Key)
			if d.Config.Former != "" {
				g.declare(known, d.Pos, d.Config.Former)
			}
			if d.Config.On != nil && d.Config.Effect != "fixed" {
				g.reject(d.Pos, "only a fixed key is refused on a read or a write")
			}
			return configEntry(d.Config)
		})))
		g.emitRules(out, configs)
		out.Var().Id("presets").Op("=").Index().Id("preset").Add(rows(xslices.Map(profiles, func(d *decl) jen.Code {
			settings := jen.Dict{}
			for _, s := range d.Profile.Settings {
				if _, ok := known[s.Key]; !ok {
					g.reject(s.Pos, "unknown config key %s", s.Key)
				}
				settings[jen.Lit(s.Key)] = jen.Lit(s.Value)
			}
			return jen.Values(jen.Lit(d.Profile.Name), jen.Map(jen.String()).String().Values(settings))
		})))
	})
	g.writePage("configuration", "Profiles and config keys", func(out *page) { describeProfiles(out, profiles, configs) })
}

func configEntry(c *configDecl) jen.Code {
	var entry keyed
	entry.text("Name", c.Key)
	entry.text("Type", c.Type)
	if c.Default != nil {
		entry.text("Default", *c.Default)
		entry.flag("HasDefault", true)
	}
	entry.set("Effect", jen.Id("Effect"+exported(cmp.Or(c.Effect, "rule"))))
	entry.text("Dimension", c.Dimension)
	entry.flag("IsRare", c.Rare)
	entry.texts("Choices", c.Choices)
	entry.texts("Refused", c.Refused)
	entry.text("Former", c.Former)
	entry.texts("On", c.On)
	entry.texts("Formats", c.Formats)
	return entry.code()
}

func (g *generator) emitRules(out *jen.File, configs []*decl) {
	var fields, names, cases []jen.Code
	for _, d := range configs {
		c := d.Config
		if c.Rule == "" {
			continue
		}
		g.checkEnumValue(d.Pos, "Dimension", c.Dimension)
		if c.Default == nil {
			g.reject(d.Pos, "the rule %s needs a type and a default", c.Rule)
		}
		name, goType, value := exported(c.Rule), jen.String(), jen.Id("value")
		if c.Type == "bool" {
			goType, value = jen.Bool(), jen.Id("value").Op("==").Lit("true")
		}
		fields = append(fields, documented(d.Doc).Id(name).Add(goType))
		names = append(names, jen.Id("Key"+name).Op("=").Lit(c.Key))
		cases = append(cases, jen.Case(jen.Id("Key"+name)).Block(jen.Id("r").Dot(name).Op("=").Add(value)))
	}
	out.Comment("Rules are the settings that decide what a plan means.")
	out.Type().Id("Rules").Struct(fields...)
	out.Comment("The config keys that set the rules.")
	out.Const().Defs(names...)
	out.Func().Params(jen.Id("r").Op("*").Id("Rules")).Id("set").Params(jen.List(jen.Id("key"), jen.Id("value")).String()).
		Block(jen.Switch(jen.Id("key")).Block(cases...))
}

func describeProfiles(out *page, profiles, configs []*decl) {
	out.table("Profile", "Sets", "Meaning")
	for _, d := range profiles {
		sets := xslices.Map(d.Profile.Settings, func(s *profileSetting) string { return code(s.Key + "=" + s.Value) })
		out.row(code(d.Profile.Name), strings.Join(sets, ", "), prose(d.Doc))
	}
	out.line(`
A key's effect is one of these. A key that is not listed is one that Spark never reads: it is stored, with a warning.

- **rule**: it changes what plans mean, and is modelled.
- **edge**: a client, a reader or a writer reads it, or it sets a limit.
- **tuning**: it is stored and changes no row. A few decide [partitions](../partitions.md).
- **fixed**: it would change results and is not modelled, so only the default is accepted. With "on read" or
  "on write", any value can be set, and the read or the write is refused, except in a dry run. With "on
  subquery", a correlated subquery is, and with "on with", a nested WITH.
- **static**: a session cannot set it.`)
	out.table("Key", "Default", "Effect", "Meaning")
	for _, d := range configs {
		c := d.Config
		name, effect := code(c.Key), cmp.Or(c.Effect, "rule")
		if c.Former != "" {
			name += ", formerly " + code(c.Former)
		}
		if c.On != nil {
			effect += " on " + strings.Join(c.On, " and ")
		}
		if c.Formats != nil {
			effect += " of " + strings.Join(c.Formats, ", ")
		}
		out.row(name, code(*cmp.Or(c.Default, new(""))), effect, prose(d.Doc))
	}
}
