package records

import (
	"encoding/base64"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// NewJSONWriter reads the options of a JSON writer. What it returns writes a null too.
func NewJSONWriter(o Options, t *types.Type, sessionZone string) Writer {
	o.Only("pretty", "false")
	o.Only("writeNonAsciiCharacterAsCodePoint", "false")
	return jsonWriters{newSpelling(o, sessionZone), o.Flag("ignoreNullFields", true)}.of(t)
}

type jsonWriters struct {
	spelling
	omitNulls bool
}

func (w jsonWriters) of(t *types.Type) Writer {
	write := w.present(t)
	return func(out []byte, c *vector.Column, i int) []byte {
		if c.IsNull(i) || t.Kind == types.KindVoid {
			return append(out, "null"...)
		}
		return write(out, c, i)
	}
}

func (w jsonWriters) present(t *types.Type) Writer {
	switch t.Kind {
	case types.KindStruct:
		return w.object(t)
	case types.KindMap:
		return w.entries(t)
	case types.KindArray:
		return w.array(t)
	case types.KindString:
		return func(out []byte, c *vector.Column, i int) []byte { return value.AppendJSON(out, c.Text(i)) }
	case types.KindBinary:
		return func(out []byte, c *vector.Column, i int) []byte {
			return append(base64.StdEncoding.AppendEncode(append(out, '"'), c.Bytes(i)), '"')
		}
	}
	write := w.writer(t)
	switch {
	case t.IsFloating():
		inQuotes := quoting(write)
		return func(out []byte, c *vector.Column, i int) []byte {
			if x := c.Float(i); x-x != 0 {
				return inQuotes(out, c, i)
			}
			return write(out, c, i)
		}
	case t.IsNumeric() || t.Kind == types.KindBoolean || t.Kind == types.KindVariant:
		return write
	}
	return quoting(write)
}

// quoting makes a string of what a writer appends.
func quoting(write Writer) Writer {
	return func(out []byte, c *vector.Column, i int) []byte {
		start := len(out)
		out = write(append(out, '"'), c, i)
		for _, b := range out[start+1:] {
			if b < ' ' || b == '"' || b == '\\' {
				return value.AppendJSON(out[:start], string(out[start+1:]))
			}
		}
		return append(out, '"')
	}
}

// closed puts a mark in the place of the comma after the last item, if there is one.
func closed(out []byte, mark byte) []byte {
	if last := len(out) - 1; out[last] == ',' {
		out = out[:last]
	}
	return append(out, mark)
}

func (w jsonWriters) array(t *types.Type) Writer {
	element := w.of(t.Element)
	return func(out []byte, c *vector.Column, i int) []byte {
		out = append(out, '[')
		for at, end := c.Span(i); at < end; at++ {
			out = append(element(out, &c.Parts[0], at), ',')
		}
		return closed(out, ']')
	}
}

func (w jsonWriters) object(t *types.Type) Writer {
	keys, fields := make([]string, len(t.Fields)), make([]Writer, len(t.Fields))
	for j, f := range t.Fields {
		keys[j], fields[j] = value.QuoteJSON(f.Name)+":", w.of(f.Type)
	}
	return func(out []byte, c *vector.Column, i int) []byte {
		out = append(out, '{')
		for j, write := range fields {
			if field := &c.Parts[j]; !w.omitNulls || !field.IsNull(i) {
				out = append(write(append(out, keys[j]...), field, i), ',')
			}
		}
		return closed(out, '}')
	}
}

// entries writes a map. Spark spells a date or a time that is a key as the number that it holds.
func (w jsonWriters) entries(t *types.Type) Writer {
	keyType := t.Key
	if keyType.IsDateTime() || keyType.IsInterval() {
		keyType = types.Long
	} else if keyType.IsNested() || keyType.Kind == types.KindBinary {
		panic(diag.Unsupported("writing a map with keys of the type %s as JSON", keyType.SQL()))
	}
	key, element := quoting(w.writer(keyType)), w.of(t.Element)
	return func(out []byte, c *vector.Column, i int) []byte {
		out = append(out, '{')
		for at, end := c.Span(i); at < end; at++ {
			out = append(element(append(key(out, &c.Parts[0], at), ':'), &c.Parts[1], at), ',')
		}
		return closed(out, '}')
	}
}
