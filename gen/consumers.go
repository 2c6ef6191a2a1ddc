package gen

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"
	"github.com/dave/jennifer/jen"
)

// consumerDecl says what a program that reads Substrait accepts.
type consumerDecl struct {
	Name  string          `parser:"@Ident"`
	Title string          `parser:"@String '{'"`
	Parts []*consumerPart `parser:"@@* '}'"`
}

type consumerPart struct {
	Pos     lexer.Position
	Reads   []string        `parser:"'reads' @Ident (',' @Ident)*"`
	Takes   []string        `parser:"| 'takes' @(Ident|String) (',' @(Ident|String))*"`
	Ignores []string        `parser:"| 'ignores' @String 'differs' @String"`
	Cast    *conversionDecl `parser:"| 'casts' @@"`
	Entry   *attachedDecl   `parser:"| @@"`
}

type conversionDecl struct {
	From    []string `parser:"@Ident (',' @Ident)*"`
	To      []string `parser:"'to' @Ident (',' @Ident)*"`
	Differs string   `parser:"('differs' @String)?"`
}

// consumerTarget keeps the lowerings of a consumer apart from those of the adapter with its name.
func consumerTarget(name string) string { return "consumer " + name }

func (t *functionTable) emitConsumers(isFunction func(string) bool) {
	var consumers []jen.Code
	for _, d := range t.decls(func(d *decl) bool { return d.Consumer != nil }) {
		var reads, casts []jen.Code
		var takes []string
		ignores := jen.Dict{}
		for _, part := range d.Consumer.Parts {
			for _, form := range part.Reads {
				reads = append(reads, jen.Id("Reads"+exported(form)))
			}
			if i := slices.IndexFunc(part.Takes, func(name string) bool { return !isFunction(name) }); i >= 0 {
				t.reject(part.Pos, "unknown function %s: give its own name, not an alias", part.Takes[i])
			}
			takes = append(takes, part.Takes...)
			if part.Ignores != nil {
				ignores[jen.Lit(part.Ignores[0])] = jen.Lit(part.Ignores[1])
			}
			if part.Cast != nil {
				var cast keyed
				cast.list("From", ours("ir/types", "Kind"), t.kinds(part.Pos, part.Cast.From))
				cast.list("To", ours("ir/types", "Kind"), t.kinds(part.Pos, part.Cast.To))
				cast.text("Differs", part.Cast.Differs)
				casts = append(casts, cast.code())
			}
		}
		var consumer keyed
		consumer.text("Name", d.Consumer.Name)
		consumer.text("Title", d.Consumer.Title)
		consumer.text("Target", consumerTarget(d.Consumer.Name))
		consumer.list("Reads", jen.Id("Form"), reads)
		consumer.texts("Takes", takes)
		consumer.set("Ignores", jen.Map(jen.String()).String().Values(ignores))
		consumer.set("Casts", jen.Index().Id("Conversion").Add(rows(casts)))
		consumers = append(consumers, consumer.code())
	}
	t.writeGo("ir/function", "consumers", func(out *jen.File) {
		out.Comment("Consumers returns the programs that a Substrait plan can be written for.")
		out.Func().Id("Consumers").Params().Index().Op("*").Id("Consumer").Block(
			jen.Return(jen.Index().Op("*").Id("Consumer").Add(rows(consumers))))
	})
}
