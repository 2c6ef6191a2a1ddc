package records

import (
	"maps"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/xmltext"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// XML reads, infers and writes one record as XML. It refuses the shapes on which Spark's reader, which
// streams, depends on where it stopped: text beside elements, and values that do not fit their fields.
type XML struct {
	spelling
	prefix, valueTag string
	noAttributes     bool
}

// NewXML reads the options of an XML reader or writer.
func NewXML(o Options, sessionZone string) *XML {
	o.Only("ignoreSurroundingSpaces", "true")
	o.Only("ignoreNamespace", "false")
	o.Only("inferSchema", "true")
	o.Only("prefersDecimal", "false")
	o.Only("preferDate", "true")
	o.Only("validateName", "true")
	for _, name := range []string{"rowValidationXSDPath", "wildcardColName", "nullValue", "indent"} {
		o.Only(name)
	}
	x := &XML{
		newSpelling(o, sessionZone), o.Text("attributePrefix", "_"), o.Text("valueTag", "_VALUE"),
		o.Flag("excludeAttribute", false),
	}
	if x.prefix == "" || x.valueTag == "" || x.valueTag == x.prefix {
		panic(diag.Unsupported("an empty attributePrefix or valueTag, or one that equals the other"))
	}
	return x
}

func rootOf(text string) *xmltext.Node {
	document, err := xmltext.Parse(text)
	if err != nil && !diag.From(err).IsRefusal() {
		panic(diag.Unsupported("reading malformed XML, such as %.100q,", text))
	} else if err != nil {
		panic(diag.From(err))
	}
	return document.Children[slices.IndexFunc(document.Children, isElement)]
}

func isElement(n *xmltext.Node) bool { return n.Kind == xmltext.Element }

func trimmed(n *xmltext.Node) string { return strings.TrimFunc(n.String(), isBlank) }

// members returns an element's attributes, and its elements or else its text, under the names of their fields.
func (x *XML) members(n *xmltext.Node) map[string][]*xmltext.Node {
	members, nested := map[string][]*xmltext.Node{}, slices.ContainsFunc(n.Children, isElement)
	for _, a := range n.Attributes {
		if !x.noAttributes {
			members[x.prefix+a.FullName()] = []*xmltext.Node{a}
		}
	}
	for _, child := range n.Children {
		switch {
		case isElement(child):
			members[child.FullName()] = append(members[child.FullName()], child)
		case child.Kind != xmltext.Text || trimmed(child) == "":
		case nested || members[x.valueTag] != nil:
			panic(diag.Unsupported("the XML element %s, which mixes text with other content,", n.FullName()))
		default:
			members[x.valueTag] = []*xmltext.Node{child}
		}
	}
	return members
}

// Reader returns what reads a text as a struct.
// A value that does not fit its field is malformed in the mode FAILFAST, and refused otherwise.
func (x *XML) Reader(t *types.Type) func(text string) (v value.Value, clean bool) {
	read := x.structReader(t)
	return func(text string) (value.Value, bool) { return read(rootOf(text)) }
}

type xmlReader func(*xmltext.Node) (v value.Value, clean bool)

func (x *XML) reader(t *types.Type) xmlReader {
	var parse parser
	switch {
	case t.Kind == types.KindStruct:
		return x.structReader(t)
	case t.Kind == types.KindString:
		parse = func(text string) (value.Value, bool) { return text, true }
	case t.Kind == types.KindBoolean:
		parse = func(text string) (value.Value, bool) {
			return parseBoolean(strings.NewReplacer("1", "true", "0", "false").Replace(text))
		}
	case t.IsDateTime():
		x.refuseLegacyTime(t)
		parse = x.timeParser(t).boxed
	case t.IsNumeric():
		number := (&CSV{nan: "NaN", infinity: "Infinity", minusInfinity: "-Infinity"}).numberParser(t)
		parse = func(text string) (value.Value, bool) {
			v, ok := number(text)
			if !ok && t.IsFloating() && strings.ContainsAny(text, "0123456789") {
				panic(diag.Unsupported("reading %.100q from XML as a number", text))
			}
			return v, ok
		}
	default:
		panic(diag.Unsupported("reading XML as the type %s", t.SQL()))
	}
	return func(n *xmltext.Node) (value.Value, bool) {
		if slices.ContainsFunc(n.Children, isElement) {
			panic(diag.Unsupported("reading the XML element %s, which holds elements, as %s", n.FullName(), t.SQL()))
		}
		if trimmed(n) == "" && t.Kind != types.KindString {
			return nil, true
		}
		if v, ok := parse(trimmed(n)); ok {
			return v, true
		}
		return nil, false
	}
}

func (x *XML) structReader(t *types.Type) xmlReader {
	readers := make([]xmlReader, len(t.Fields))
	for i, f := range t.Fields {
		if f.Type.Kind == types.KindArray {
			f.Type = f.Type.Element
		}
		readers[i] = x.reader(f.Type)
	}
	return func(n *xmltext.Node) (value.Value, bool) {
		row, members := make([]value.Value, len(readers)), x.members(n)
		for i, f := range t.Fields {
			for name := range members {
				if name != f.Name && strings.EqualFold(name, f.Name) {
					panic(diag.Unsupported("reading the XML name %s into the field %s, which differs in case,", name, f.Name))
				}
			}
			for _, member := range members[f.Name] {
				v, ok := readers[i](member)
				if !ok && x.options.Mode() == FailFast {
					return nil, false
				} else if !ok {
					panic(diag.Unsupported("reading %.100q from XML as the field %s, which it does not fit,", member.String(), f.Name))
				}
				if items, _ := row[i].([]value.Value); f.Type.Kind == types.KindArray {
					row[i] = append(items, v)
				} else {
					row[i] = v
				}
			}
		}
		return row, true
	}
}

// TypeOf returns the struct that holds a text's record.
func (x *XML) TypeOf(text string) *types.Type { return x.structOf([]*xmltext.Node{rootOf(text)}) }

// structOf returns the struct that holds each of the elements.
func (x *XML) structOf(elements []*xmltext.Node) *types.Type {
	all, repeated := map[string][]*xmltext.Node{}, map[string]bool{}
	for _, element := range elements {
		for name, nodes := range x.members(element) {
			all[name], repeated[name] = append(all[name], nodes...), repeated[name] || len(nodes) > 1
		}
	}
	var fields []types.Field
	for _, name := range slices.SortedFunc(maps.Keys(all), value.CompareUTF16) {
		if slices.ContainsFunc(fields, func(f types.Field) bool { return strings.EqualFold(f.Name, name) }) {
			panic(diag.Unsupported("inferring XML names that differ only in case, such as %s,", name))
		}
		t := x.typeOf(all[name])
		if repeated[name] {
			t = types.Array(t, true)
		}
		fields = append(fields, types.Field{Name: name, Type: t, Nullable: true})
	}
	return types.Struct(fields...)
}

func (x *XML) typeOf(nodes []*xmltext.Node) *types.Type {
	common := types.Void
	for _, n := range nodes {
		if members := x.members(n); len(members) > 1 || len(members) == 1 && members[x.valueTag] == nil {
			return x.structOf(nodes)
		}
		switch t := x.scalarType(trimmed(n)); {
		case t.Kind == types.KindVoid || t == common:
		case common.Kind == types.KindVoid:
			common = t
		case t.IsNumeric() && common.IsNumeric():
			common = WiderNumber(common, t)
		case t.IsDateTime() && common.IsDateTime():
			common = types.Timestamp
		default:
			common = types.String
		}
	}
	if common.Kind == types.KindVoid {
		return types.String
	}
	return common
}

func (x *XML) scalarType(text string) *types.Type {
	_, isBoolean := parseBoolean(text)
	dates := timeOptions[types.KindDate]
	switch number := NumberType(text); {
	case text == "":
		return types.Void
	case number != nil && number.IsIntegral():
		return types.Long
	case number != nil && !strings.ContainsAny(text[len(text)-1:], "dDfF"):
		return types.Double
	case isBoolean:
		return types.Boolean
	case x.legacy && strings.ContainsAny(text, "0123456789"):
		x.refuseLegacyTime(types.Timestamp)
	case x.patternParser(types.Date, x.options.Text(dates.name, dates.written)).reads(text):
		return types.Date
	case x.timeParser(types.Timestamp).reads(text):
		return types.Timestamp
	}
	return types.String
}

func (x *XML) refuseLegacyTime(t *types.Type) {
	if x.isLegacy(t) {
		panic(diag.Unsupported("reading dates and timestamps from XML with %s set to LEGACY", timeParserKey))
	}
}
