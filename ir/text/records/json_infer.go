package records

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/jsontext"
	"github.com/incql/incql/ir/types"
)

// Shape gathers the type of JSON values. The zero Shape has seen only nulls.
type Shape struct {
	scalar  *types.Type
	element *Shape
	fields  map[string]*Shape
	// repeated says that some object has this field twice.
	repeated bool
	// objects counts those that the shape has seen, and lastObject is the latest of its parent's that had this field.
	objects, lastObject int
}

// JSONTypes infers the types of JSON values. It is safe for concurrent use, on shapes of their own.
type JSONTypes struct {
	*JSON
	asStrings, decimals, dropNulls bool
	timestamp                      timeParser // nil unless strings may be timestamps
}

// Inference returns the inference under the reader's options.
func (j *JSON) Inference() *JSONTypes {
	o := j.options
	i := &JSONTypes{
		JSON: j, asStrings: o.Flag("primitivesAsString", false), decimals: o.Flag("prefersDecimal", false),
		dropNulls: o.Flag("dropFieldIfAllNull", false),
	}
	if o.Flag("inferTimestamp", false) {
		i.timestamp = j.timeParser(types.Timestamp)
		if j.legacy {
			i.timestamp = either(j.legacyPatternParser(types.Timestamp), j.castParser(types.TimestampNTZ))
		}
	}
	return i
}

// AddRecord adds an object, or each object of an array, to a shape. It reports false for any other text.
func (i *JSONTypes) AddRecord(s *Shape, text string) bool {
	scanner := jsontext.NewScanner(text)
	if s.fields != nil && scanner.Accept('{') && i.holdsFields(s, &scanner, 0) && scanner.AtEnd() &&
		utf8.ValidString(text) {
		return true
	}
	return i.addParsed(s, text)
}

func (i *JSONTypes) addParsed(s *Shape, text string) bool {
	root, ok := i.parse(text)
	var record Shape
	if !ok {
		return false
	} else if root.Kind == jsontext.Object {
		i.add(s, &root)
		return true
	}
	i.add(&record, &root)
	for record.element != nil {
		record = *record.element
	}
	if record.scalar == nil {
		s.Merge(&record)
	}
	return record.scalar == nil
}

// TypeOf returns the type of one JSON value, or nil if the text is malformed.
func (i *JSONTypes) TypeOf(text string) *types.Type {
	root, ok := i.parse(text)
	if !ok && !i.IsEmpty(text) {
		return nil
	}
	var s Shape
	i.add(&s, &root)
	switch t := i.Type(&s); {
	case t != nil:
		return t
	case s.fields != nil:
		return types.Struct()
	case s.element != nil && s.element.fields != nil:
		return types.Array(types.Struct(), true)
	}
	return types.String
}

// AddText adds a field of the type string to a shape of objects.
func (s *Shape) AddText(name string) {
	s.Merge(&Shape{fields: map[string]*Shape{name: {scalar: types.String}}})
}

func (i *JSONTypes) add(s *Shape, n *jsontext.Node) {
	switch {
	case n.Kind == jsontext.Null || n.Kind == jsontext.String && n.Text == "" || s.scalar == types.String:
	case n.Kind == jsontext.Array && s.scalar == nil && s.fields == nil:
		if s.element == nil {
			s.element = &Shape{}
		}
		for k := range n.Items {
			i.add(s.element, &n.Items[k])
		}
	case n.Kind == jsontext.Object && s.scalar == nil && s.element == nil:
		if s.fields == nil {
			s.fields = map[string]*Shape{}
		}
		s.objects++
		for k := range n.Items {
			field := s.fields[n.Items[k].Key]
			if field == nil {
				field = &Shape{}
				s.fields[strings.Clone(n.Items[k].Key)] = field
			}
			i.add(field, &n.Items[k])
			field.repeated, field.lastObject = field.repeated || field.lastObject == s.objects, s.objects
		}
	default:
		s.Merge(&Shape{scalar: i.scalarType(n)})
	}
}

func (i *JSONTypes) scalarType(n *jsontext.Node) *types.Type {
	if n.Kind == jsontext.String {
		return i.stringType(n.Text)
	}
	if n.Kind != jsontext.Word || i.asStrings {
		return types.String
	}
	if n.Text == "true" || n.Text == "false" {
		return types.Boolean
	}
	fractional := strings.ContainsAny(n.Text, ".eENI")
	if !fractional {
		if _, err := strconv.ParseInt(n.Text, 10, 64); err == nil {
			return types.Long
		}
	}
	if !fractional || i.decimals {
		if _, scale, ok := scanDecimal(n.Text); ok && scale < 0 {
			panic(diag.New(diag.NegativeScaleDisallowed,
				"under prefersDecimal, a number's exponent cannot exceed its digits after the point"))
		}
		if t := decimalType(n.Text); t != nil {
			return t
		}
	}
	return types.Double
}

func (i *JSONTypes) stringType(text string) *types.Type {
	if i.decimals {
		if t := decimalType(text); t != nil {
			return t
		}
	}
	if i.timestamp.reads(text) {
		return types.Timestamp
	}
	return types.String
}

func decimalType(text string) *types.Type {
	if unscaled, scale, ok := scanDecimal(text); ok && scale >= 0 && max(digits(unscaled), scale) <= types.MaxPrecision {
		return types.Decimal(max(digits(unscaled), scale), scale)
	}
	return nil
}

func (s *Shape) isNull() bool { return s.scalar == nil && s.element == nil && s.fields == nil }

// Merge widens the shape to hold another one, which it takes over. Whatever does not fit together is a string.
func (s *Shape) Merge(other *Shape) {
	switch s.repeated = s.repeated || other.repeated; {
	case other.isNull() || s.scalar != nil && s.scalar == other.scalar:
	case s.isNull():
		s.scalar, s.element, s.fields, s.objects = other.scalar, other.element, other.fields, other.objects
	case s.element != nil && other.element != nil:
		s.element.Merge(other.element)
	case s.fields != nil && other.fields != nil:
		for name, field := range other.fields {
			if s.fields[name] == nil {
				s.fields[name] = &Shape{}
			}
			s.fields[name].Merge(field)
		}
	case s.scalar != nil && other.scalar != nil && s.scalar.IsNumeric() && other.scalar.IsNumeric():
		s.scalar = WiderNumber(s.scalar, other.scalar)
	default:
		s.scalar, s.element, s.fields = types.String, nil, nil
	}
}

// Type returns the type of a shape, with fields in the order of their names. It is nil if Spark leaves such values out.
func (i *JSONTypes) Type(s *Shape) *types.Type {
	switch {
	case s.isNull() && !i.dropNulls:
		return types.String
	case s.element != nil:
		if element := i.Type(s.element); element != nil {
			return types.Array(element, true)
		}
	}
	var fields []types.Field
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		if t := i.Type(s.fields[name]); t != nil && name != "" {
			if fields = append(fields, types.Field{Name: name, Type: t, Nullable: true}); s.fields[name].repeated {
				fields = append(fields, fields[len(fields)-1])
			}
		}
	}
	if fields != nil {
		return types.Struct(fields...)
	}
	return s.scalar
}

// Schema returns the columns of a shape of records.
func (i *JSONTypes) Schema(s *Shape) *types.Type {
	if t := i.Type(s); t != nil && t.Kind == types.KindStruct {
		return t
	}
	return types.Struct()
}
