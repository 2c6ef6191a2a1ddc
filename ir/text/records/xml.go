package records

import (
	"bufio"
	"maps"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/xmltext"
	"github.com/incql/incql/ir/types"
)

// XML reads, infers and writes records as XML.
type XML struct {
	spelling
	RowTag string

	prefix, valueTag                 string
	noAttributes, noNamespaces, trim bool
	caseSensitive                    bool
	// nullText stands for null, if hasNullText.
	nullText    string
	hasNullText bool
}

// NewXML reads the options of an XML reader or writer.
func NewXML(o Options, sessionZone string, caseSensitive bool) *XML {
	o.Only("rowValidationXSDPath")
	o.Only("useLegacyXMLParser", "false")
	// XML has no enableDateTimeParsingFallback. Its dates go strictly by a pattern, unless preferDate is off.
	_, hasPattern := o.Lookup("dateFormat")
	spelled := Options{}
	maps.Copy(spelled, o)
	maps.DeleteFunc(spelled, func(name, _ string) bool {
		return strings.EqualFold(name, "enableDateTimeParsingFallback")
	})
	if !hasPattern && o.Flag("preferDate", true) {
		spelled["dateFormat"] = timeOptions[types.KindDate].written
	}
	x := &XML{
		spelling: newSpelling(spelled, sessionZone), RowTag: strings.TrimFunc(o.Text("rowTag", "ROW"), isBlank),
		prefix: o.Text("attributePrefix", "_"), valueTag: o.Text("valueTag", "_VALUE"),
		noAttributes: o.Flag("excludeAttribute", false), noNamespaces: o.Flag("ignoreNamespace", false),
		trim: o.Flag("ignoreSurroundingSpaces", true), caseSensitive: caseSensitive,
	}
	x.nullText, x.hasNullText = o.Lookup("nullValue")
	if x.RowTag == "" {
		panic(Invalid("rowTag", x.RowTag, "a name"))
	}
	if x.valueTag == "" || x.valueTag == x.prefix {
		panic(Invalid("valueTag", x.valueTag, "a name other than the attributePrefix"))
	}
	for _, name := range []string{"rowTag", "rootTag", "declaration"} {
		if text := o.Text(name, ""); strings.HasPrefix(text, "<") || strings.HasSuffix(text, ">") {
			panic(Invalid(name, text, "a text without angle brackets"))
		}
	}
	return x
}

// XMLFault is why a record is malformed.
type XMLFault struct {
	Reason string
	// IsPartial says that there is a row all the same, and that reading can go on.
	IsPartial bool
	// InDocument says that the XML is not well formed. Otherwise a value does not fit its field.
	InDocument bool
}

func documentFault(e *xmltext.Event) *XMLFault { return &XMLFault{Reason: e.Text, InDocument: true} }

// NextRow passes over all before the next element with the row tag, and takes its start.
// It returns neither a start nor a fault at the end, even if that comes early.
func (x *XML) NextRow(in *xmltext.Reader) (*xmltext.Event, *XMLFault) {
	for {
		in.Release()
		switch e := in.Next(); {
		case e.Kind == xmltext.Start && x.nameOf(e.Name) == x.RowTag:
			return &e, nil
		case e.Kind == xmltext.Finish || e.Kind == xmltext.CutShort:
			return nil, nil
		case e.IsFault():
			return nil, documentFault(&e)
		}
	}
}

// openText takes the start of a text's outermost element.
func openText(text string) (*xmltext.Reader, *xmltext.Event, *XMLFault) {
	in := xmltext.NewReader(bufio.NewReaderSize(strings.NewReader(text), min(len(text), 4096)))
	e := in.Next()
	if e.IsFault() {
		return nil, nil, documentFault(&e)
	}
	return in, &e, nil
}

func (x *XML) nameOf(written string) string {
	if x.noNamespaces {
		return written[strings.LastIndexByte(written, ':')+1:]
	}
	return written
}

// folded returns what two names share if they mean one field.
func (x *XML) folded(name string) string {
	if x.caseSensitive {
		return name
	}
	return strings.ToLower(name)
}

// attributes returns those of an element that count, under the names of their fields.
func (x *XML) attributes(start *xmltext.Event) (named []xmltext.Pair) {
	for i := 0; i < len(start.Attributes) && !x.noAttributes; i++ {
		a := start.Attributes[i]
		named = append(named, xmltext.Pair{Name: x.prefix + x.nameOf(a.Name), Value: a.Value})
	}
	return named
}

func (x *XML) trimmed(text string) string {
	if x.trim {
		return strings.TrimFunc(text, isBlank)
	}
	return text
}

func (x *XML) isNull(text string) bool { return x.hasNullText && text == x.nullText }

func (x *XML) refuseLegacyTime(t *types.Type) {
	if x.isLegacy(t) {
		panic(diag.Unsupported("reading dates and timestamps from XML with %s set to LEGACY", timeParserKey))
	}
}
