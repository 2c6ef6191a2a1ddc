package avro

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// Encoder appends a row of a column. It is safe for concurrent use.
type Encoder func(out []byte, c *vector.Column, i int) []byte

// NewEncoder returns what writes values of a type by a schema.
func (o *Options) NewEncoder(t *types.Type, s *Schema, calendar Calendar) Encoder {
	return binding{o, calendar, "", new(int)}.encoder(t, s)
}

func appendLong[N int | int64](out []byte, n N) []byte { return binary.AppendVarint(out, int64(n)) }

func appendBytes(out, data []byte) []byte { return append(appendLong(out, len(data)), data...) }

// nullWriter returns what appends a null of a schema.
func (b binding) nullWriter(s *Schema) func(out []byte) []byte {
	at := slices.IndexFunc(s.branches, isNull)
	return func(out []byte) []byte {
		switch {
		case isNull(s):
			return out
		case at < 0:
			panic(diag.New(diag.AvroCannotWriteNullField, "%s is null, and in Avro it is %s", b.place(), s))
		}
		return appendLong(out, at)
	}
}

func (b binding) encoder(t *types.Type, s *Schema) Encoder {
	null, encode := b.nullWriter(s), b.presentEncoder(t, s)
	return func(out []byte, c *vector.Column, i int) []byte {
		if t.Kind == types.KindVoid || c.IsNull(i) {
			return null(out)
		}
		return encode(out, c, i)
	}
}

// presentEncoder takes only rows that are not null.
func (b binding) presentEncoder(t *types.Type, s *Schema) Encoder {
	switch {
	case t.Kind == types.KindVoid && (isNull(s) || s.kind == "union" && len(s.members()) == 0):
		return nil
	case s.kind == "union":
		return b.unionEncoder(t, s)
	case t.Kind == types.KindStruct && s.kind == "record":
		return b.recordEncoder(t, s)
	case t.Kind == types.KindArray && s.kind == "array":
		return arrayEncoder(b.within("element").encoder(t.Element, s.element))
	case t.Kind == types.KindMap && s.kind == "map" && t.Key.Kind == types.KindString:
		return mapEncoder(b.within("value").encoder(t.Element, s.element))
	}
	if encode := b.scalarEncoder(t, s); encode != nil {
		return encode
	}
	panic(b.mismatch(s, t))
}

func (b binding) branchEncoder(t *types.Type, union, branch *Schema) Encoder {
	at, encode := slices.Index(union.branches, branch), b.presentEncoder(t, branch)
	return func(out []byte, c *vector.Column, i int) []byte { return encode(appendLong(out, at), c, i) }
}

// unionEncoder writes, of a struct with a field for each member, the first field that is not null.
func (b binding) unionEncoder(t *types.Type, s *Schema) Encoder {
	members := s.members()
	if len(members) == 1 {
		return b.branchEncoder(t, s, members[0])
	}
	if wider := widest(members); wider != nil && primitiveTypes[wider.kind].Kind == t.Kind {
		return b.branchEncoder(t, s, wider)
	}
	if t.Kind != types.KindStruct || len(t.Fields) != len(members) {
		panic(b.mismatch(s, t))
	}
	null, encoders := b.nullWriter(s), make([]Encoder, len(members))
	for at, f := range t.Fields {
		if !b.ByPosition && f.Name != fmt.Sprint("member", at) {
			panic(invalid("%s is a union in Avro, so its fields must be member0, member1 and so on", b.place()))
		}
		encoders[at] = b.within(f.Name).branchEncoder(f.Type, s, members[at])
	}
	return func(out []byte, c *vector.Column, i int) []byte {
		for at, encode := range encoders {
			if !c.Parts[at].IsNull(i) {
				return encode(out, &c.Parts[at], i)
			}
		}
		return null(out)
	}
}

func (b binding) recordEncoder(t *types.Type, s *Schema) Encoder {
	encoders := make([]Encoder, len(s.fields))
	for part, f := range t.Fields {
		at, inner := b.fieldFor(s, f.Name, part), b.within(f.Name)
		if at < 0 {
			panic(invalid("the Avro schema lacks %s", inner.place()))
		}
		encode := inner.encoder(f.Type, s.fields[at].schema)
		encoders[at] = func(out []byte, c *vector.Column, i int) []byte { return encode(out, &c.Parts[part], i) }
	}
	for at, f := range s.fields {
		if encoders[at] != nil {
			continue
		}
		null := slices.IndexFunc(f.schema.branches, isNull)
		if null < 0 {
			panic(invalid("the Avro schema needs %s, which the data lacks", b.within(f.name).place()))
		}
		encoders[at] = func(out []byte, _ *vector.Column, _ int) []byte { return appendLong(out, null) }
	}
	return func(out []byte, c *vector.Column, i int) []byte {
		for _, encode := range encoders {
			out = encode(out, c, i)
		}
		return out
	}
}

func arrayEncoder(element Encoder) Encoder {
	return func(out []byte, c *vector.Column, i int) []byte {
		from, to := c.Span(i)
		if to > from {
			out = appendLong(out, to-from)
		}
		for at := from; at < to; at++ {
			out = element(out, &c.Parts[0], at)
		}
		return append(out, 0)
	}
}

func mapEncoder(element Encoder) Encoder {
	return func(out []byte, c *vector.Column, i int) []byte {
		from, to := c.Span(i)
		if to > from {
			out = appendLong(out, to-from)
		}
		keys := make([]string, to-from)
		for at := range keys {
			keys[at] = c.Parts[0].Text(from + at)
		}
		for _, at := range writeOrder(keys) {
			out = element(appendBytes(out, c.Parts[0].Bytes(from+at)), &c.Parts[1], from+at)
		}
		return append(out, 0)
	}
}
