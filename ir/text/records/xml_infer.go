package records

import (
	"slices"
	"strconv"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/xmltext"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// XMLInference finds the struct that holds the records that it is given.
type XMLInference struct {
	*XML
	all                   xmlShape
	typed, prefersDecimal bool
	date, timestamp       timeParser
}

// xmlShape is what has been seen under one name: a scalar, or else members.
type xmlShape struct {
	name     string
	scalar   *types.Type
	members  map[string]*xmlShape // by their folded names
	repeated bool
}

func newStructShape() xmlShape { return xmlShape{members: map[string]*xmlShape{}} }

// Inference returns one that has seen nothing.
func (x *XML) Inference() *XMLInference {
	n := &XMLInference{
		XML: x, all: newStructShape(),
		typed: x.options.Flag("inferSchema", true), prefersDecimal: x.options.Flag("prefersDecimal", false),
	}
	if n.typed && !x.legacy {
		n.date, n.timestamp = x.timeParser(types.Date), x.timeParser(types.Timestamp)
	}
	return n
}

// AddRow takes the rest of an element, unless the document is not well formed there.
func (n *XMLInference) AddRow(in *xmltext.Reader, start *xmltext.Event) *XMLFault {
	row := newStructShape()
	for _, a := range n.attributes(start) {
		n.add(&row, n.attributeShape(a))
	}
	fault := n.addMembers(in, &row)
	if fault == nil {
		n.merge(&n.all, &row)
	}
	return fault
}

// AddText takes the outermost element of a text.
func (n *XMLInference) AddText(text string) *XMLFault {
	in, start, fault := openText(text)
	if fault != nil {
		return fault
	}
	return n.AddRow(in, start)
}

// AddCorruptColumn is for a record that is malformed.
func (n *XMLInference) AddCorruptColumn() {
	row := newStructShape()
	n.add(&row, &xmlShape{name: n.options.CorruptColumn(), scalar: types.String})
	n.merge(&n.all, &row)
}

// Schema returns the struct, whose fields are in the order of their names.
func (n *XMLInference) Schema() *types.Type { return n.all.asType() }

func (s *xmlShape) asType() *types.Type {
	t := s.scalar
	if t == nil {
		var fields []types.Field
		for _, member := range s.members {
			fields = append(fields, types.Field{Name: member.name, Type: member.asType(), Nullable: true})
		}
		slices.SortFunc(fields, func(a, b types.Field) int { return value.CompareUTF16(a.Name, b.Name) })
		t = types.Struct(fields...)
	} else if t.Kind == types.KindVoid {
		t = types.String
	}
	if s.repeated {
		return types.Array(t, true)
	}
	return t
}

func (n *XMLInference) addMembers(in *xmltext.Reader, s *xmlShape) *XMLFault {
	for {
		switch e := in.Next(); {
		case e.IsFault():
			return documentFault(&e)
		case e.Kind == xmltext.Start:
			member, fault := n.elementShape(in, &e)
			if fault != nil {
				return fault
			}
			n.add(s, member)
		case e.Kind != xmltext.Characters:
			return nil
		case !hasOnlyBlanks(e.Text):
			n.add(s, &xmlShape{name: n.valueTag, scalar: n.scalarType(e.Text)})
		}
	}
}

func (n *XMLInference) elementShape(in *xmltext.Reader, start *xmltext.Event) (*xmlShape, *XMLFault) {
	first := in.Peek()
	if first.IsFault() {
		return nil, documentFault(first)
	}
	s, startsWithText := new(newStructShape()), first.Kind == xmltext.Characters
	if fault := n.addMembers(in, s); fault != nil {
		return nil, fault
	}
	attributes := n.attributes(start)
	for _, a := range attributes {
		if s.members[n.folded(a.Name)] != nil {
			panic(diag.Unsupported("inferring the XML element %s, in which %s stands for two things,",
				start.Name, a.Name))
		}
		n.add(s, n.attributeShape(a))
	}
	text := s.members[n.folded(n.valueTag)]
	if len(s.members) == 0 {
		s = &xmlShape{scalar: types.Void}
	} else if len(s.members) == 1 && startsWithText && text != nil && text.scalar != nil && !text.repeated {
		s = text
	}
	s.name = n.nameOf(start.Name)
	return s, nil
}

func (n *XMLInference) attributeShape(a xmltext.Pair) *xmlShape {
	if n.isNull(n.trimmed(a.Value)) {
		a.Value = ""
	}
	return &xmlShape{name: a.Name, scalar: n.scalarType(a.Value)}
}

// add takes one more member of one element, where a name that comes again makes an array.
func (n *XMLInference) add(s, member *xmlShape) {
	key := n.folded(member.name)
	member.repeated = s.members[key] != nil
	n.put(s, key, member)
}

func (n *XMLInference) put(s *xmlShape, key string, member *xmlShape) {
	const mostFields = 1 << 16
	if known := s.members[key]; known != nil {
		n.merge(known, member)
	} else if s.members[key] = member; len(s.members) > mostFields {
		panic(diag.New(diag.IncqlLimit, "an XML element has members with more than %d names", mostFields))
	}
}

// merge widens a shape to hold another, which it takes over.
func (n *XMLInference) merge(s, other *xmlShape) {
	s.repeated = s.repeated || other.repeated
	switch {
	case s.scalar != nil && other.scalar != nil:
		s.scalar = widerXMLScalar(s.scalar, other.scalar)
		return
	case s.scalar == nil && other.scalar == nil:
		for key, member := range other.members {
			n.put(s, key, member)
		}
		return
	}
	scalar := other.scalar
	if scalar == nil {
		scalar, s.scalar, s.members = s.scalar, nil, other.members
	}
	if text := s.members[n.folded(n.valueTag)]; text != nil && text.name == n.valueTag {
		n.merge(text, &xmlShape{scalar: scalar})
	} else if scalar.Kind != types.KindVoid {
		s.scalar, s.members = types.String, nil
	}
}

func widerXMLScalar(a, b *types.Type) *types.Type {
	switch {
	case b.Kind == types.KindVoid || a.Equal(b):
		return a
	case a.Kind == types.KindVoid:
		return b
	case a.IsNumeric() && b.IsNumeric():
		return WiderNumber(a, b)
	case a.IsDateTime() && b.IsDateTime():
		return types.Timestamp
	}
	return types.String
}

func (n *XMLInference) scalarType(text string) *types.Type {
	if !n.typed {
		return types.String
	}
	if text = n.trimmed(text); text == "" {
		return types.Void
	}
	if number := n.numberType(text); number != nil {
		return number
	}
	switch _, isBoolean := parseBoolean(text); {
	case isBoolean:
		return types.Boolean
	case n.legacy && strings.ContainsAny(text, "0123456789"):
		n.refuseLegacyTime(types.Timestamp)
	case n.date.reads(text):
		return types.Date
	case n.timestamp.reads(text):
		return types.Timestamp
	}
	return types.String
}

func (n *XMLInference) numberType(text string) *types.Type {
	digitsOnly, _ := cutSign(text)
	if digitsOnly == "" || !strings.Contains("0123456789.", digitsOnly[:1]) ||
		strings.ContainsAny(text[len(text)-1:], "dDfF") {
		return nil
	}
	if _, err := strconv.ParseInt(digitsOnly, 10, 64); err == nil {
		return types.Long
	}
	if n.prefersDecimal {
		unscaled, scale, ok := scanDecimal(text)
		if ok && scale >= 0 && max(digits(unscaled), scale) <= types.MaxPrecision {
			return types.Decimal(max(digits(unscaled), scale), scale)
		}
	}
	if _, ok := parseFloat(digitsOnly, 64); ok {
		return types.Double
	}
	return nil
}
