package records

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/incql/incql/ir/text/jsontext"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// decoder appends the scanner's next value. If that is not clean, or not standard, it may leave a part of a row behind.
type decoder func(s *jsontext.Scanner, out *vector.Builder) bool

var scanners = sync.Pool{New: func() any { return new(jsontext.Scanner) }}

// Shortcut returns what appends the value that Reader reads, for a clean text in standard JSON.
// It appends nothing for any other, and reports false. The type is a struct, an array or a map.
func (j *JSON) Shortcut(t *types.Type) func(text string, out *vector.Builder) bool {
	decode := j.presentDecoder(t, 0)
	return func(text string, out *vector.Builder) bool {
		s, rows := scanners.Get().(*jsontext.Scanner), out.Len()
		*s = jsontext.NewScanner(text)
		ok := utf8.ValidString(text) && decode(s, out) && s.AtEnd()
		*s = jsontext.Scanner{}
		if scanners.Put(s); !ok {
			out.Truncate(rows)
		}
		return ok
	}
}

func (j *JSON) decoder(t *types.Type, depth int) decoder {
	decode := j.presentDecoder(t, depth)
	isWhole, isText := t.Kind == types.KindInt || t.Kind == types.KindLong, t.Kind == types.KindString
	return func(s *jsontext.Scanner, out *vector.Builder) bool {
		switch first := s.Peek(); {
		case first == 'n' && t.Kind != types.KindVariant:
			out.Null()
			return s.AcceptText("null")
		case isText && first == '"':
			text, ok := s.Quoted()
			out.Text(text)
			return ok
		case isWhole:
			if n, ok := s.Natural(); ok {
				out.Int(n)
				return true
			}
		}
		return decode(s, out)
	}
}

func (j *JSON) presentDecoder(t *types.Type, depth int) decoder {
	switch {
	case depth >= jsontext.Deepest:
		return func(*jsontext.Scanner, *vector.Builder) bool { return false }
	case t.Kind == types.KindStruct:
		return j.structDecoder(t, depth)
	case t.IsNested():
		return j.collectionDecoder(t, depth)
	}
	parsed := j.parsingDecoder(t)
	var word, quoted shortcut
	switch {
	case t.Kind == types.KindBoolean:
		word = booleanShortcut
	case t.IsNumeric():
		word = numberShortcut(t)
	case t.IsDateTime():
		quoted = j.timeParser(t).shortcut
	}
	return func(s *jsontext.Scanner, out *vector.Builder) bool {
		start := *s
		if word != nil {
			if text, ok := s.Word(); ok && word(text, out) {
				return true
			}
		} else if quoted != nil {
			if text, ok := s.Quoted(); ok && quoted(text, out) {
				return true
			}
		}
		*s = start
		return parsed(s, out)
	}
}

// parsingDecoder gives one value to the converter.
func (j *JSON) parsingDecoder(t *types.Type) decoder {
	convert := j.converter(t)
	return func(s *jsontext.Scanner, out *vector.Builder) bool {
		written, ok := s.Value()
		if !ok {
			return false
		}
		node, _ := j.syntax.Parse(written)
		v, clean := convert(&node)
		if clean {
			out.Value(v)
		}
		return clean
	}
}

func (j *JSON) structDecoder(t *types.Type, depth int) decoder {
	places, fields := make(map[string]int, len(t.Fields)), make([]decoder, len(t.Fields))
	for i, f := range t.Fields {
		places[f.Name], fields[i] = i, j.decoder(f.Type, depth+1)
	}
	// Keys mostly come in the order of the fields, so the next one is tried as it would be written.
	written := make([]string, len(t.Fields)+1)
	for name, i := range places {
		written[i] = value.QuoteJSON(name) + ":"
	}
	return func(s *jsontext.Scanner, out *vector.Builder) bool {
		if !s.Accept('{') {
			return false
		}
		rows, next := out.Len(), 0
		more, ok := s.Next('}', true)
		for ; more; more, ok = s.Next('}', false) {
			i, isWanted := next, written[next] != "" && s.AcceptText(written[next])
			if !isWanted {
				key, ok := s.Key()
				if !ok {
					return false
				}
				i, isWanted = places[key]
			}
			if isWanted {
				isRepeated := out.Parts[i].Len() > rows
				ok, next = !isRepeated && fields[i](s, out.Parts[i]), i+1
			} else {
				_, ok = s.Value()
			}
			if !ok {
				return false
			}
		}
		for _, part := range out.Parts {
			if part.Len() == rows {
				part.Null()
			}
		}
		out.End()
		return ok
	}
}

func (j *JSON) collectionDecoder(t *types.Type, depth int) decoder {
	element, opener, closer := j.decoder(t.Element, depth+1), byte('['), byte(']')
	if t.Kind == types.KindMap {
		opener, closer = '{', '}'
	}
	return func(s *jsontext.Scanner, out *vector.Builder) bool {
		if !s.Accept(opener) {
			return false
		}
		more, ok := s.Next(closer, true)
		for ; more; more, ok = s.Next(closer, false) {
			if t.Kind == types.KindMap {
				key, ok := s.Key()
				if !ok {
					return false
				}
				out.Parts[0].Text(key)
			}
			if !element(s, out.Parts[len(out.Parts)-1]) {
				return false
			}
		}
		out.End()
		return ok
	}
}

// holds reports whether the scanner's next value is standard JSON that would leave a shape as it is.
func (i *JSONTypes) holds(shape *Shape, s *jsontext.Scanner, depth int) bool {
	switch first := s.Peek(); {
	case first == 'n' || shape.scalar == types.String && !i.decimals:
		_, ok := s.Value()
		return ok
	case depth >= jsontext.Deepest:
		return false
	case shape.fields != nil && s.Accept('{'):
		return i.holdsFields(shape, s, depth)
	case shape.element != nil && s.Accept('['):
		more, ok := s.Next(']', true)
		for more && i.holds(shape.element, s, depth+1) {
			more, ok = s.Next(']', false)
		}
		return ok && !more
	case first == '"':
		text, ok := s.Quoted()
		return ok && (text == "" || shape.scalar == types.String || shape.scalar == i.stringType(text))
	}
	word, ok := s.Word()
	switch {
	case !ok || i.asStrings || i.decimals:
		return false
	case word == "true" || word == "false":
		return shape.scalar == types.Boolean
	case shape.scalar == types.Long:
		return len(word) <= 18 && !strings.ContainsAny(word, ".eE")
	}
	return shape.scalar == types.Double
}

func (i *JSONTypes) holdsFields(shape *Shape, s *jsontext.Scanner, depth int) bool {
	shape.objects++
	more, ok := s.Next('}', true)
	for ; more; more, ok = s.Next('}', false) {
		key, ok := s.Key()
		field := shape.fields[key]
		if !ok || field == nil || field.lastObject == shape.objects || !i.holds(field, s, depth+1) {
			return false
		}
		field.lastObject = shape.objects
	}
	return ok
}
