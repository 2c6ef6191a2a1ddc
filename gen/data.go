package gen

import (
	"go/token"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/incql/incql/internal/xslices"
)

// dataGroups are the folders of spec/ that declare enums, nodes and records, each for the package ir/GROUP.
var dataGroups = []string{"evidence", "ingress", "plan"}

// handWritten lists the types that a data package declares in Go, and that its nodes may hold.
var handWritten = map[string][]string{
	"ingress": {"Buckets", "ClientID", "Deferred", "Kept", "Path"},
	"plan": {
		"Column", "ColumnID", "DefinitionID", "Mode", "Namespace", "Source", "Split", "Table", "TableDefinition", "TableName",
		"Rule", "Upkeep", "Adaptive", "Clause",
	},
}

var primitives = map[string]func() *jen.Statement{
	"string":  jen.String,
	"bool":    jen.Bool,
	"int":     jen.Int,
	"int64":   jen.Int64,
	"float":   jen.Float64,
	"any":     jen.Any,
	"bytes":   func() *jen.Statement { return jen.Index().Byte() },
	"options": func() *jen.Statement { return jen.Map(jen.String()).String() },
}

// dataPackage is the declarations of one data group, by name.
type dataPackage struct {
	*generator
	name  string
	types map[string]*decl
}

func (d *decl) dataName() string {
	switch {
	case d.Enum != nil:
		return d.Enum.Name
	case d.Node != nil:
		return d.Node.Name
	case d.Record != nil:
		return d.Record.Name
	}
	return d.Family
}

func (g *generator) dataPackage(group string) (*dataPackage, []*specFile) {
	p := &dataPackage{generator: g, name: group, types: map[string]*decl{}}
	files := slices.DeleteFunc(slices.Clone(g.files), func(f *specFile) bool { return f.group != group })
	for _, file := range files {
		for _, d := range file.Decls {
			p.types[d.dataName()] = d
		}
	}
	return p, files
}

func (g *generator) emitData() {
	for _, group := range dataGroups {
		p, files := g.dataPackage(group)
		names := declared{}
		for _, file := range files {
			g.writeGo("ir/"+group, file.name, func(out *jen.File) {
				for _, d := range file.Decls {
					g.declare(names, d.Pos, d.dataName())
					p.emitDecl(out, d)
				}
			})
		}
		g.writePage(group, "Reference: "+group, func(out *page) {
			for _, file := range files {
				p.describe(out, file)
			}
		})
	}
}

func (p *dataPackage) emitDecl(out *jen.File, d *decl) {
	if len(d.Doc) == 0 {
		p.reject(d.Pos, "%s needs a doc comment", d.dataName())
	}
	switch {
	case d.Enum != nil:
		p.emitEnum(out, d)
	case d.Record != nil:
		out.Add(documented(d.Doc)).Type().Id(d.Record.Name).Struct(p.fields(d.Record)...)
		if p.name == "evidence" {
			p.emitFill(out, d.Record)
			p.emitAppendJSON(out, d.Record)
		}
	case d.Node != nil:
		p.emitNode(out, d)
	case d.Family != "":
		out.Add(documented(d.Doc)).Type().Id(d.Family).
			Interface(jen.Id(strings.ToLower(d.Family)), jen.Id("is"+d.Family).Params())
	default:
		p.reject(d.Pos, "spec/%s holds only enums, families, nodes and records", p.name)
	}
	out.Line()
}

// emitEnum names each constant after its enum, less a final "Kind": JoinKind's inner is JoinInner.
func (p *dataPackage) emitEnum(out *jen.File, d *decl) {
	names := declared{}
	out.Add(documented(d.Doc)).Type().Id(d.Enum.Name).String()
	out.Commentf("The values of %s.", d.Enum.Name)
	out.Const().Defs(xslices.Map(d.Enum.Values, func(v *enumValue) jen.Code {
		p.declare(names, v.Pos, v.Name)
		return documented(v.Doc).Id(strings.TrimSuffix(d.Enum.Name, "Kind") + exported(v.Name)).Id(d.Enum.Name).
			Op("=").Lit(v.Name)
	})...)
}

func (p *dataPackage) fields(s *structDecl) []jen.Code {
	names := declared{}
	return xslices.Map(s.Fields, func(f *fieldDecl) jen.Code {
		p.declare(names, f.Pos, f.Name)
		field := documented(f.Doc).Id(exported(f.Name)).Add(p.goType(f))
		if p.name != "evidence" {
			return field
		}
		tag := f.Name
		if f.Optional {
			tag += ",omitempty"
		}
		return field.Tag(map[string]string{"json": tag})
	})
}

func (p *dataPackage) goType(f *fieldDecl) jen.Code {
	out := jen.Null()
	for range f.Lists {
		out.Index()
	}
	local := p.types[f.Type]
	if f.Pointer || local != nil && local.Node != nil {
		out.Op("*")
	}
	if pkg, name, foreign := strings.Cut(f.Type, "."); foreign {
		if !token.IsIdentifier(pkg) || !token.IsIdentifier(name) {
			p.reject(f.Pos, "unknown type %s", f.Type)
		}
		return out.Add(ours("ir/"+pkg, name))
	}
	if primitive, ok := primitives[f.Type]; ok {
		return out.Add(primitive())
	}
	if local == nil && !slices.Contains(handWritten[p.name], f.Type) {
		p.reject(f.Pos, "unknown type %s", f.Type)
	}
	return out.Id(f.Type)
}

func (p *dataPackage) describe(out *page, file *specFile) {
	out.line("\n## %s", exported(file.name))
	out.table("Name", "Holds", "Meaning")
	for _, d := range file.Decls {
		var holds []string
		if d.Enum != nil {
			holds = xslices.Map(d.Enum.Values, func(v *enumValue) string { return code(v.Name) })
		}
		for _, s := range []*structDecl{d.Node, d.Record} {
			if s != nil {
				holds = xslices.Map(s.Fields, func(f *fieldDecl) string { return code(f.Name) })
			}
		}
		out.row(code(d.dataName()), strings.Join(holds, ", "), prose(d.Doc))
	}
}
