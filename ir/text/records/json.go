package records

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/jsontext"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// JSON reads JSON texts as values. It is safe for concurrent use.
type JSON struct {
	spelling
	syntax jsontext.Syntax
	// Verbatim keeps an array, an object or a number that is read as a string just as it was written.
	Verbatim bool
}

// NewJSON reads the options of a JSON reader.
func NewJSON(o Options, sessionZone string) *JSON {
	return &JSON{spelling: newSpelling(o, sessionZone), syntax: jsontext.Syntax{
		SingleQuotes: o.Flag("allowSingleQuotes", true), ControlCharacters: o.Flag("allowUnquotedControlChars", false),
		AnyEscape: o.Flag("allowBackslashEscapingAnyCharacter", false), Comments: o.Flag("allowComments", false),
		BareKeys: o.Flag("allowUnquotedFieldNames", false), LeadingZeros: o.Flag("allowNumericLeadingZeros", false),
		NonNumbers: o.Flag("allowNonNumericNumbers", true), Whole: o.Flag("tidy", false),
	}}
}

// IsEmpty reports whether a text holds no value, and so no record.
func (j *JSON) IsEmpty(text string) bool { return j.syntax.IsEmpty(text) }

func (j *JSON) parse(text string) (jsontext.Node, bool) {
	root, ok := j.syntax.Parse(text)
	return root, ok && utf8.ValidString(text)
}

// converter gives a JSON value a type. If it is not clean, the value is null or, of a struct, has some fields null.
type converter func(*jsontext.Node) (v value.Value, clean bool)

// Reader returns what reads a text as one value of the type.
// If the text is malformed, the value is what could be read of it.
func (j *JSON) Reader(t *types.Type) func(text string) (v value.Value, clean bool) {
	convert := j.converter(t)
	return func(text string) (value.Value, bool) {
		root, ok := j.parse(text)
		if !ok || root.Kind == jsontext.Null && t.Kind != types.KindVariant {
			return nil, false
		}
		if t.Kind == types.KindArray && t.Element.Kind == types.KindStruct && root.Kind == jsontext.Object {
			root = jsontext.Node{Kind: jsontext.Array, Items: []jsontext.Node{root}}
		}
		return convert(&root)
	}
}

func (j *JSON) converter(t *types.Type) converter {
	convert := j.presentConverter(t)
	return func(n *jsontext.Node) (value.Value, bool) {
		if n.Kind == jsontext.Null && t.Kind != types.KindVariant {
			return nil, true
		}
		v, clean := convert(n)
		if !clean && !t.IsNested() {
			return nil, false
		}
		return v, clean
	}
}

func (j *JSON) presentConverter(t *types.Type) converter {
	switch {
	case t.Kind == types.KindStruct:
		return j.structConverter(t)
	case t.IsNested():
		return j.collectionConverter(t)
	case t.Kind == types.KindVariant:
		return func(n *jsontext.Node) (value.Value, bool) {
			tree, ok := n.Tree()
			return tree.Variant(), ok
		}
	case t.Kind == types.KindVoid:
		return func(*jsontext.Node) (value.Value, bool) { return nil, false }
	case t.Kind == types.KindString:
		return func(n *jsontext.Node) (value.Value, bool) {
			if n.Kind == jsontext.String || j.Verbatim {
				return n.Text, true
			}
			return n.String(), true
		}
	}
	word, quoted := j.wordParser(t), j.stringParser(t)
	return func(n *jsontext.Node) (value.Value, bool) {
		switch {
		case n.Kind == jsontext.Word && word != nil:
			return word(n.Text)
		case n.Kind == jsontext.String && quoted != nil:
			return quoted(n.Text)
		}
		return nil, false
	}
}

// wordParser reads a number, true or false. It is nil for a type that takes none.
func (j *JSON) wordParser(t *types.Type) parser {
	switch {
	case t.Kind == types.KindBoolean:
		return parseBoolean
	case t.Kind == types.KindDecimal:
		return decimalParser(t)
	case t.Kind == types.KindByte: // Jackson takes 128 to 255 as bytes without a sign
		return func(text string) (value.Value, bool) {
			n, err := strconv.ParseInt(text, 10, 16)
			return int64(int8(n)), err == nil && n >= math.MinInt8 && n <= math.MaxUint8
		}
	case t.IsIntegral():
		return func(text string) (value.Value, bool) {
			n, err := strconv.ParseInt(text, 10, value.Bits(t))
			return n, err == nil
		}
	case t.IsFloating():
		return func(text string) (value.Value, bool) {
			if text == "-0" { // an integer, whose zero has no sign
				return 0.0, true
			}
			return value.ParseFloat(text, value.Bits(t))
		}
	case t.Kind == types.KindTimestamp:
		return func(text string) (value.Value, bool) {
			seconds, err := strconv.ParseInt(text, 10, 64)
			return seconds * value.MicrosPerSecond, err == nil
		}
	}
	return nil
}

func (j *JSON) datesFallBack() bool {
	_, hasPattern := j.options.Lookup(timeOptions[types.KindDate].name)
	return j.options.Flag("enableDateTimeParsingFallback", j.legacy || !hasPattern) && !j.options.Flag("tidy", false)
}

// parseDays reads a date as Spark 1.5 wrote it: the days since 1970, in the old calendar.
func parseDays(text string) (int64, bool) {
	const firstGregorianDay = -141427
	days, err := strconv.ParseInt(text, 10, 32)
	if err == nil && days < firstGregorianDay {
		panic(diag.Unsupported("reading a count of days before 1582 as a date"))
	}
	return days, err == nil
}

// stringParser reads a string. It is nil for a type that takes none.
func (j *JSON) stringParser(t *types.Type) parser {
	switch {
	case t.Kind == types.KindDecimal:
		return decimalParser(t)
	case t.Kind == types.KindDate && j.datesFallBack():
		return either(j.timeParser(t), parseDays).boxed
	case t.IsDateTime():
		return j.timeParser(t).boxed
	case t.IsInterval():
		return j.otherParser(t)
	case t.Kind == types.KindCalendarInterval:
		return func(text string) (value.Value, bool) { return value.ParseCalendarInterval(text) }
	case t.Kind == types.KindBinary:
		return func(text string) (value.Value, bool) {
			decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
			return decoded, err == nil
		}
	case t.IsFloating() && j.syntax.NonNumbers:
		return func(text string) (value.Value, bool) {
			switch text {
			case "NaN", "Infinity", "+Infinity", "-Infinity", "+INF", "-INF":
				return value.ParseFloat(text, 64)
			}
			return nil, false
		}
	}
	return nil
}

func (j *JSON) structConverter(t *types.Type) converter {
	places, fields := make(map[string]int, len(t.Fields)), make([]converter, len(t.Fields))
	for i, f := range t.Fields {
		places[f.Name], fields[i] = i, j.converter(f.Type)
	}
	return func(n *jsontext.Node) (value.Value, bool) {
		if n.Kind != jsontext.Object {
			return nil, false
		}
		row, clean := make([]value.Value, len(fields)), true
		for k := range n.Items {
			if i, wanted := places[n.Items[k].Key]; wanted {
				v, ok := fields[i](&n.Items[k])
				if clean = clean && ok; ok || v != nil {
					row[i] = v
				}
			}
		}
		return row, clean
	}
}

// collectionConverter reads an array or a map. One element that cannot be read at all loses the whole of it.
func (j *JSON) collectionConverter(t *types.Type) converter {
	element, kind := j.converter(t.Element), jsontext.Array
	if t.Kind == types.KindMap {
		kind = jsontext.Object
	}
	return func(n *jsontext.Node) (value.Value, bool) {
		if n.Kind != kind {
			return nil, false
		}
		values, clean := make([]value.Value, len(n.Items)), true
		for i := range n.Items {
			v, ok := element(&n.Items[i])
			if values[i], clean = v, clean && ok; !ok && v == nil {
				return nil, false
			}
		}
		if kind == jsontext.Array {
			return values, clean
		}
		keys := make([]value.Value, len(values))
		for i := range keys {
			keys[i] = n.Items[i].Key
		}
		return value.Map{Keys: keys, Values: values}, clean
	}
}
