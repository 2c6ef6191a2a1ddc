package records

import (
	"regexp"
	"strings"
	"sync"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

var (
	xmlName     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_][\pL\d_.\-]*$`) })
	xmlEscapes  = strings.NewReplacer("&", "&amp;", "<", "&lt;", "]]>", "]]&gt;")
	xmlUnusual  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\x00-\x1f\x7f-\x{9f}>]`) })
	xmlInQuotes = strings.NewReplacer(`"`, "&quot;")
)

// An xmlWriter returns the elements of a value that is not null, each after the text that starts its line.
type xmlWriter func(v value.Value, lineStart string) string

// Writer returns what writes a struct as one element.
func (x *XML) Writer(t *types.Type) func(value.Value) string {
	write := x.writer(x.options.Text("rowTag", "ROW"), t)
	return func(row value.Value) string { return write(row, "\n")[1:] }
}

func checkedName(name string) string {
	if !xmlName().MatchString(name) {
		panic(diag.Unsupported("writing the name %q as XML", name))
	}
	return name
}

func (x *XML) escapingPrinter(t *types.Type) func(value.Value) string {
	if t.IsNested() || t.Kind == types.KindBinary || t.IsInterval() || t.Kind == types.KindCalendarInterval {
		panic(diag.Unsupported("writing the type %s as XML text", t.SQL()))
	}
	printer := x.printer(t)
	return func(v value.Value) string {
		text := printer(v)
		if xmlUnusual().MatchString(text) {
			panic(diag.Unsupported("writing %.100q, which has a control character or a >, as XML", text))
		}
		return xmlEscapes.Replace(text)
	}
}

func (x *XML) writer(name string, t *types.Type) xmlWriter {
	switch checkedName(name); {
	case t.Kind == types.KindStruct:
		return x.structWriter(name, t)
	case t.Kind == types.KindArray && t.Element.Kind != types.KindArray:
		element := x.writer(name, t.Element)
		return func(v value.Value, lineStart string) string {
			var out strings.Builder
			for _, item := range v.([]value.Value) {
				if item != nil {
					out.WriteString(element(item, lineStart))
				}
			}
			return out.String()
		}
	}
	printer := x.escapingPrinter(t)
	return func(v value.Value, lineStart string) string {
		return lineStart + "<" + name + ">" + printer(v) + "</" + name + ">"
	}
}

func (x *XML) structWriter(name string, t *types.Type) xmlWriter {
	const attributes, text, elements = 0, 1, 2
	places, writers := make([]int, len(t.Fields)), make([]xmlWriter, len(t.Fields))
	for i, f := range t.Fields {
		attribute, isAttribute := strings.CutPrefix(f.Name, x.prefix)
		if !isAttribute && f.Name != x.valueTag {
			places[i], writers[i] = elements, x.writer(f.Name, f.Type)
			continue
		}
		printer := x.escapingPrinter(f.Type)
		places[i], writers[i] = text, func(v value.Value, _ string) string { return printer(v) }
		if f.Name != x.valueTag {
			start := " " + checkedName(attribute) + `="`
			places[i], writers[i] = attributes, func(v value.Value, _ string) string {
				return start + xmlInQuotes.Replace(printer(v)) + `"`
			}
		}
	}
	return func(v value.Value, lineStart string) string {
		var parts [3]string
		for i, item := range v.([]value.Value) {
			if item != nil {
				parts[places[i]] += writers[i](item, lineStart+"    ")
			}
		}
		start := lineStart + "<" + name + parts[attributes]
		switch {
		case parts[text] != "" && parts[elements] != "":
			panic(diag.Unsupported("writing the XML element %s, which mixes text with elements,", name))
		case parts[elements] != "":
			return start + ">" + parts[elements] + lineStart + "</" + name + ">"
		case parts[text] != "":
			return start + ">" + parts[text] + "</" + name + ">"
		}
		return start + "/>"
	}
}
