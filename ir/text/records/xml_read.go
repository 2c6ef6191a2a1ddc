package records

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/xmltext"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// XMLReader reads elements as structs of one type. It is safe for concurrent use.
//
// It takes events as Spark does, and like Spark leaves them where they are when a value does not fit. The end of that
// value's element then ends the struct around it: <r><a>x</a><b>1</b></r> as "a INT, b INT" has no b.
type XMLReader struct {
	*XML
	row      *xmlType
	failFast bool
}

// xmlType is a type with what reads it.
type xmlType struct {
	*types.Type
	parse parser
	// element is that of an array or a map.
	element *xmlType
	fields  []*xmlType
	places  map[string]int // of the fields, by their folded names
	// text and wildcard are the places of the fields for characters and for unknown elements, or -1.
	text, wildcard int
}

// Reader returns the reader of a struct.
func (x *XML) Reader(t *types.Type) *XMLReader {
	return &XMLReader{x, x.readType(t), strings.EqualFold(x.options.Text("mode", ""), string(FailFast))}
}

func (x *XML) readType(t *types.Type) *xmlType {
	r := &xmlType{Type: t, parse: x.textParser(t)}
	if t.Element != nil {
		if t.Element.Kind == types.KindArray || t.Key != nil && t.Key.Kind != types.KindString {
			panic(diag.Unsupported("reading XML as the type %s", t.SQL()))
		}
		r.element = x.readType(t.Element)
	}
	r.places = make(map[string]int, len(t.Fields))
	for i, f := range t.Fields {
		r.fields, r.places[x.folded(f.Name)] = append(r.fields, x.readType(f.Type)), i
	}
	placeOf := func(name string) int {
		return slices.IndexFunc(t.Fields, func(f types.Field) bool { return f.Name == name })
	}
	r.text, r.wildcard = placeOf(x.valueTag), placeOf(x.options.Text("wildcardColName", "xs_any"))
	if r.wildcard >= 0 {
		if own := r.fields[r.wildcard]; own.item().Kind != types.KindString {
			panic(diag.Unsupported("the wildcard column of XML as the type %s", own.SQL()))
		}
	}
	return r
}

// item returns the type of what one element gives a field of this type.
func (t *xmlType) item() *xmlType {
	if t.Kind == types.KindArray {
		return t.element
	}
	return t
}

// Row reads the rest of an element. It returns no row with a fault, unless that is partial.
func (r *XMLReader) Row(in *xmltext.Reader, start *xmltext.Event) ([]value.Value, *XMLFault) {
	c := &xmlCursor{XMLReader: r, in: in}
	row := c.newRow(r.row)
	if fault := c.setAttributes(row, r.row, start); fault != nil {
		return nil, fault
	}
	fault := c.members(row, r.row)
	if fault != nil && !fault.IsPartial {
		return nil, fault
	}
	return row, fault
}

// Text reads the outermost element of a text, and reports whether that is not malformed.
func (r *XMLReader) Text(text string) (v value.Value, clean bool) {
	in, start, fault := openText(text)
	if fault != nil {
		return nil, false
	}
	row, fault := r.Row(in, start)
	if row == nil {
		return nil, false
	}
	return row, fault == nil
}

// xmlCursor reads one record.
type xmlCursor struct {
	*XMLReader
	in     *xmltext.Reader
	values int
}

// count bounds the memory of a record, in which each <a/> may stand for a wide struct.
func (c *xmlCursor) count(values int) {
	const mostValues = 1 << 25
	if c.values += values; c.values > mostValues {
		panic(diag.New(diag.IncqlLimit, "an XML record has more than %d values", mostValues).
			WithHint("choose a rowTag that lies deeper"))
	}
}

func (c *xmlCursor) newRow(t *xmlType) []value.Value {
	c.count(len(t.fields))
	return make([]value.Value, len(t.fields))
}

func (c *xmlCursor) misfit(what string, t *xmlType) *XMLFault {
	return &XMLFault{Reason: fmt.Sprintf("line %d: %.100q is no %s", c.in.Line(), what, t.SQL())}
}

func (c *xmlCursor) parsed(text string, t *xmlType) (value.Value, *XMLFault) {
	v, ok := t.parse(text)
	if !ok {
		return nil, c.misfit(text, t)
	}
	return v, nil
}

func (c *xmlCursor) setAttributes(row []value.Value, t *xmlType, start *xmltext.Event) (fault *XMLFault) {
	for _, a := range c.attributes(start) {
		if at, ok := t.places[c.folded(a.Name)]; ok && fault == nil {
			row[at], fault = c.parsed(a.Value, t.fields[at])
		}
	}
	return fault
}

// set gives a field a value, or one more if it is an array.
func (c *xmlCursor) set(row []value.Value, t *xmlType, at int, v value.Value) {
	if items, _ := row[at].([]value.Value); t.fields[at].Kind == types.KindArray {
		c.count(1)
		v = append(items, v)
	}
	row[at] = v
}

// members reads into a struct up to the next end of an element. A fault within a member makes the struct partial.
func (c *xmlCursor) members(row []value.Value, t *xmlType) (first *XMLFault) {
	for {
		switch e := c.in.Next(); {
		case e.IsFault():
			return documentFault(&e)
		case e.Kind == xmltext.Start:
			if fault := c.member(row, t, &e); fault != nil && first == nil {
				first, fault.IsPartial = fault, true
			}
			if first != nil && c.failFast {
				return first
			}
		case e.Kind != xmltext.Characters:
			return first
		case t.text >= 0 && !hasOnlyBlanks(e.Text):
			v, fault := c.parsed(e.Text, t.fields[t.text].item())
			if fault != nil {
				return fault
			}
			c.set(row, t, t.text, v)
		}
	}
}

func (c *xmlCursor) member(row []value.Value, t *xmlType, start *xmltext.Event) (fault *XMLFault) {
	at, isKnown := t.places[c.folded(c.nameOf(start.Name))]
	if !isKnown {
		if at = t.wildcard; at < 0 {
			return c.skip()
		}
	}
	var v value.Value
	switch own := t.fields[at]; {
	case own.item().Kind == types.KindStruct:
		v, fault = c.attributed(own.item(), start)
	case own.Kind == types.KindArray: // a map in an array gets no attributes
		v, fault = c.content(own.element, nil)
	default:
		v, fault = c.content(own, start.Attributes)
	}
	if fault == nil {
		c.set(row, t, at, v)
	}
	return fault
}

// attributed reads a struct that is a member of another. An attribute wins over an element with its name.
func (c *xmlCursor) attributed(t *xmlType, start *xmltext.Event) (value.Value, *XMLFault) {
	row := c.newRow(t)
	if fault := c.setAttributes(row, t, start); fault != nil { // before any event is taken
		return nil, fault
	}
	clear(row)
	if fault := c.members(row, t); fault != nil {
		return nil, fault
	}
	return row, c.setAttributes(row, t, start)
}

// content reads the rest of an element as a type other than an array.
func (c *xmlCursor) content(t *xmlType, attributes []xmltext.Pair) (value.Value, *XMLFault) {
	e := c.in.Peek()
	takesBlanks := t.Kind == types.KindString || t.Kind == types.KindStruct
	for !takesBlanks && e.Kind == xmltext.Characters && hasOnlyBlanks(e.Text) {
		c.in.Next()
		e = c.in.Peek()
	}
	switch {
	case e.IsFault():
		return nil, documentFault(e)
	case e.Kind == xmltext.End:
		if c.in.Next(); t.Kind == types.KindString && !c.isNull("") {
			return "", nil
		}
		return nil, nil
	case t.Kind == types.KindStruct:
		row := c.newRow(t)
		return row, c.members(row, t)
	case t.Kind == types.KindString:
		return c.markup(t)
	case e.Kind == xmltext.Start && t.Kind == types.KindMap:
		return c.entries(t.element, attributes)
	case e.Kind == xmltext.Start:
		return nil, c.misfit("<"+e.Name+">", t)
	}
	v, fault := c.parsed(e.Text, t)
	if fault != nil {
		return nil, fault
	}
	c.in.Next()
	return v, c.end(t)
}

// end takes the end of an element whose value has been read.
func (c *xmlCursor) end(t *xmlType) *XMLFault {
	for {
		switch e := c.in.Next(); {
		case e.IsFault():
			return documentFault(&e)
		case e.Kind == xmltext.End:
			return nil
		case e.Kind != xmltext.Characters || !hasOnlyBlanks(e.Text):
			return c.misfit("a value with more behind it", t)
		}
	}
}

func (c *xmlCursor) skip() *XMLFault {
	for depth := 1; depth > 0; {
		switch e := c.in.Next(); {
		case e.IsFault():
			return documentFault(&e)
		case e.Kind == xmltext.Start:
			depth++
		case e.Kind != xmltext.Characters:
			depth--
		}
	}
	return nil
}

// markup reads the rest of an element as a string, with any tags in it. As in Spark, nothing is escaped again.
func (c *xmlCursor) markup(t *xmlType) (value.Value, *XMLFault) {
	var text strings.Builder
	for depth := 0; ; {
		switch e := c.in.Next(); {
		case e.IsFault():
			return nil, documentFault(&e)
		case e.Kind == xmltext.Characters:
			text.WriteString(e.Text)
		case e.Kind == xmltext.Start:
			depth++
			text.WriteString("<" + e.Name)
			for _, a := range e.Attributes {
				text.WriteString(" " + a.Name + `="` + a.Value + `"`)
			}
			text.WriteByte('>')
		case depth == 0:
			return c.parsed(text.String(), t)
		default:
			depth--
			text.WriteString("</" + e.Name + ">")
		}
	}
}
