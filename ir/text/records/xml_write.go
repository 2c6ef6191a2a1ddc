package records

import (
	"strconv"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/xmltext"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// XMLWriter writes structs of one type as elements. It is safe for concurrent use.
type XMLWriter struct {
	*XML
	style    xmltext.Style
	row      *xmlPart
	itemName string
}

// xmlPart is a type with what spells its values.
type xmlPart struct {
	*types.Type
	// print is nil for a nested type.
	print func(value.Value) string
	parts []*xmlPart // the fields, or the element
}

// Writer returns the writer of a struct. A character from highest on is written as a reference, unless that is 0.
func (x *XML) Writer(t *types.Type, highest rune) *XMLWriter {
	if x.prefix == "" {
		panic(Invalid("attributePrefix", "", "at least one character when XML is written"))
	}
	style := xmltext.Style{
		Indent: x.options.Text("indent", "    "), ChecksNames: x.options.Flag("validateName", true), Highest: highest,
	}
	return &XMLWriter{x, style, x.part(t), x.options.Text("arrayElementName", "item")}
}

func (x *XML) part(t *types.Type) *xmlPart {
	p := &xmlPart{Type: t}
	switch {
	case t.Element != nil:
		p.parts = []*xmlPart{x.part(t.Element)}
	case t.Kind == types.KindStruct:
		for _, f := range t.Fields {
			p.parts = append(p.parts, x.part(f.Type))
		}
	case t.Kind == types.KindBinary:
		style := x.options.binaryStyle()
		p.print = func(v value.Value) string { return style.Format(v.([]byte)) }
	case t.IsInterval() || t.Kind == types.KindCalendarInterval:
		panic(diag.Unsupported("writing the type %s as XML text", t.SQL()))
	default:
		p.print = x.printer(t)
	}
	return p
}

// Append appends a row, as a text of its own at the depth 0, and as a part of a file at the depth 1.
func (w *XMLWriter) Append(out []byte, row value.Value, depth int) []byte {
	o := &xmltext.Output{Style: w.style, Bytes: out, Depth: depth}
	if w.element(o, w.RowTag, w.row, row); w.style.Indent == "" {
		o.Text("\n")
	}
	return o.Bytes
}

// Enclosure returns what stands before the rows of a file, and what after them.
func (w *XMLWriter) Enclosure() (opening, closing []byte) {
	o := &xmltext.Output{Style: w.style}
	declaration := w.options.Text("declaration", `version="1.0" encoding="UTF-8" standalone="yes"`)
	if declaration != "" {
		if strings.Contains(declaration, "?>") {
			panic(Invalid("declaration", declaration, "a text without ?>"))
		}
		o.Bytes = []byte("<?xml " + declaration + "?>\n")
	}
	rootTag := w.options.Text("rootTag", "ROWS")
	words := strings.Split(strings.TrimRight(rootTag, " "), " ")
	if len(words)-1 > smallMap {
		panic(diag.Unsupported("a rootTag with more than %d attributes", smallMap))
	}
	o.Start(words[0])
	for i, word := range words[1:] {
		name, text, _ := strings.Cut(word, "=")
		isRepeated := strings.Contains(strings.Join(words[:i+1], " "), " "+name+"=")
		if text == "" || strings.Contains(text, "=") || isRepeated {
			panic(Invalid("rootTag", rootTag, `a name, and then attributes such as a="1" without spaces in them`))
		}
		o.Attribute(name, strings.NewReplacer(`"`, "", "'", "").Replace(text))
	}
	if closing = []byte("\n</" + words[0] + ">"); w.style.Indent == "" {
		o.Text("\n")
		return o.Bytes, closing[1:]
	}
	o.Text("")
	return o.Bytes, closing
}

func (w *XMLWriter) isAttribute(name string) bool {
	return strings.HasPrefix(name, w.prefix) && name != w.valueTag
}

// member writes a field of a struct, an entry of a map, or an item of an array within an array.
func (w *XMLWriter) member(o *xmltext.Output, name string, p *xmlPart, v value.Value) {
	switch {
	case w.isAttribute(name) && v != nil:
		o.Attribute(name[len(w.prefix):], rawText(v, p.Type))
	case w.isAttribute(name):
		if w.hasNullText {
			o.Attribute(name[len(w.prefix):], w.nullText)
		}
	case p.Kind == types.KindArray && v != nil:
		for _, item := range v.([]value.Value) {
			w.element(o, name, p.parts[0], item)
		}
	default:
		w.element(o, name, p, v)
	}
}

// rawText is for attributes and keys, which Spark spells as it holds them. So a date is its count of days.
func rawText(v value.Value, t *types.Type) string {
	switch {
	case t.IsDateTime():
		return strconv.FormatInt(v.(int64), 10)
	case t.IsNumeric() || t.Kind == types.KindString || t.Kind == types.KindBoolean:
		return spelling{}.printer(t)(v)
	}
	panic(diag.Unsupported("writing the type %s as an attribute or a key of XML", t.SQL()))
}

func (w *XMLWriter) element(o *xmltext.Output, name string, p *xmlPart, v value.Value) {
	switch {
	case v == nil && !w.hasNullText:
	case name == w.valueTag:
		w.content(o, p, v)
	default:
		o.Start(name)
		w.content(o, p, v)
		o.End(name)
	}
}

func (w *XMLWriter) content(o *xmltext.Output, p *xmlPart, v value.Value) {
	switch {
	case v == nil:
		o.Text(w.nullText)
	case p.print != nil:
		o.Text(p.print(v))
	case p.Kind == types.KindArray:
		for _, item := range v.([]value.Value) {
			w.member(o, w.itemName, p.parts[0], item)
		}
	default:
		w.members(o, p, v, true)
		w.members(o, p, v, false)
	}
}

// members writes those of a struct or a map that are attributes, or else the others.
func (w *XMLWriter) members(o *xmltext.Output, p *xmlPart, v value.Value, attributes bool) {
	m, _ := v.(value.Map)
	for i, key := range m.Keys {
		if name := rawText(key, p.Key); w.isAttribute(name) == attributes {
			w.member(o, name, p.parts[0], m.Values[i])
		}
	}
	for i, f := range p.Fields {
		if w.isAttribute(f.Name) == attributes {
			w.member(o, f.Name, p.parts[i], v.([]value.Value)[i])
		}
	}
}
