package avro

import (
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// Decoder appends the next value of an input. It is safe for concurrent use.
type Decoder func(in *Input, out *vector.Builder)

// NewDecoder returns what reads values of a schema as a type, by way of the option avroSchema if that is given.
func (o *Options) NewDecoder(written *Schema, t *types.Type, calendar Calendar) Decoder {
	expected := o.Expected(written)
	if t.Kind == types.KindStruct && len(t.Fields) > 0 {
		if expected.kind != "record" {
			panic(invalid("a row needs an Avro record, and not a %s", expected))
		}
		for i, f := range t.Fields { // Spark rejects a recursive field even if the type takes only a part of it
			if at := o.fieldFor(expected, f.Name, i); at >= 0 {
				o.TypeOf(expected.fields[at].schema)
			}
		}
	}
	return binding{o, calendar, "", new(int)}.decoder(written, expected, t)
}

// Expected returns the schema that values of a schema are read by.
func (o *Options) Expected(written *Schema) *Schema {
	if o.Given != nil {
		return o.Given.Schema
	}
	return written
}

// binding joins one place of a type to that of a schema.
type binding struct {
	*Options
	calendar Calendar
	path     string
	parts    *int
}

func (b binding) within(name string) binding {
	if *b.parts++; *b.parts > mostParts {
		panic(diag.New(diag.IncqlLimit, "an Avro schema has more than %d parts", mostParts))
	}
	if b.path != "" {
		b.path += "."
	}
	b.path += types.QuoteName(name)
	return b
}

func (b binding) place() string {
	if b.path == "" {
		return "the value"
	}
	return "the field " + b.path
}

func (b binding) mismatch(s *Schema, t *types.Type) *diag.Diagnostic {
	return invalid("%s is %s in Avro, which does not go with the type %s", b.place(), s, t.SQL())
}

// unresolved fails only when a value comes, since the data may never take that branch of a union.
func (b binding) unresolved(written, expected *Schema) Decoder {
	return func(*Input, *vector.Builder) {
		panic(invalid("%s was written as %s, and avroSchema expects %s", b.place(), written, expected))
	}
}

func appendNull(_ *Input, out *vector.Builder) { out.Null() }

func (b binding) decoder(written, expected *Schema, t *types.Type) Decoder {
	switch {
	case written.kind == "union":
		branches := make([]Decoder, len(written.branches))
		for i, branch := range written.branches {
			branches[i] = b.decoder(branch, expected, t)
		}
		return func(in *Input, out *vector.Builder) { branches[in.choice(len(branches))](in, out) }
	case expected.kind == "union":
		return b.branchDecoder(written, expected, t)
	case !resolves(written, expected):
		return b.unresolved(written, expected)
	case expected.kind == "record" && t.Kind == types.KindStruct:
		return b.recordDecoder(written, expected, t)
	case expected.kind == "array" && t.Kind == types.KindArray:
		return arrayDecoder(b.within("element").decoder(written.element, expected.element, t.Element))
	case expected.kind == "map" && t.Kind == types.KindMap && t.Key.Kind == types.KindString:
		element := b.within("value").decoder(written.element, expected.element, t.Element)
		return mapDecoder(written.element, element, expected.javaKeys)
	}
	if decode := b.scalarDecoder(written, expected, t); decode != nil {
		return decode
	}
	panic(b.mismatch(expected, t))
}

func (b binding) branchDecoder(written, union *Schema, t *types.Type) Decoder {
	branch, members := branchFor(written, union), union.members()
	wider := widest(members)
	switch {
	case branch == nil:
		return b.unresolved(written, union)
	case isNull(branch):
		return appendNull
	case len(members) == 1, wider != nil && primitiveTypes[wider.kind].Kind == t.Kind:
		return b.decoder(written, branch, t)
	case t.Kind != types.KindStruct || len(t.Fields) != len(members):
		panic(b.mismatch(union, t))
	}
	at := slices.Index(members, branch)
	decode := b.within(t.Fields[at].Name).decoder(written, branch, t.Fields[at].Type)
	return func(in *Input, out *vector.Builder) {
		for i, part := range out.Parts {
			if i == at {
				decode(in, part)
			} else {
				part.Null()
			}
		}
		out.End()
	}
}

func (b binding) recordDecoder(written, expected *Schema, t *types.Type) Decoder {
	type step struct {
		part   int
		decode Decoder
	}
	steps := make([]step, len(written.fields)) // in the order of the bytes, and then those that read none
	sources := sourceFields(written, expected)
	for i, f := range t.Fields {
		at, inner := b.fieldFor(expected, f.Name, i), b.within(f.Name)
		switch {
		case at < 0:
			steps = append(steps, step{i, appendNull})
		case sources[at] < 0:
			steps = append(steps, step{i, inner.defaultDecoder(expected.fields[at], f.Type)})
		case steps[sources[at]].decode != nil:
			panic(diag.Unsupported("reading %s and another field from one field of Avro", inner.place()))
		default:
			decode := inner.decoder(written.fields[sources[at]].schema, expected.fields[at].schema, f.Type)
			steps[sources[at]] = step{i, decode}
		}
	}
	return func(in *Input, out *vector.Builder) {
		for i, s := range steps {
			if s.decode == nil {
				in.skip(written.fields[i].schema)
			} else {
				s.decode(in, out.Parts[s.part])
			}
		}
		out.End()
	}
}

func (b binding) defaultDecoder(f field, t *types.Type) Decoder {
	encoded, err := f.encodeDefault()
	if err != nil {
		panic(invalid("the default of %s is not valid: %v", b.place(), err))
	}
	decode := b.decoder(f.schema, f.schema, t)
	return func(_ *Input, out *vector.Builder) { decode(NewInput(encoded), out) }
}

// checkSize stops a collection whose few bytes stand for more memory than there is.
func checkSize(items *vector.Builder) {
	if items.Len()%checkEvery == 0 && (items.Len() > mostItems || items.Size() > mostBytes) {
		panic(tooLarge())
	}
}

const checkEvery, mostItems, mostKeys, mostBytes = 256, 1 << 26, 1 << 22, 1 << 29

func tooLarge() *diag.Diagnostic {
	return diag.New(diag.IncqlLimit,
		"an Avro array or map has more than %d items, %d keys or %d bytes", mostItems, mostKeys, mostBytes)
}

func arrayDecoder(element Decoder) Decoder {
	return func(in *Input, out *vector.Builder) {
		for range in.items {
			element(in, out.Parts[0])
			checkSize(out.Parts[0])
		}
		out.End()
	}
}

// mapDecoder goes over the values twice, since Spark has the entries in another order than the bytes.
func mapDecoder(written *Schema, element Decoder, javaKeys bool) Decoder {
	return func(in *Input, out *vector.Builder) {
		var keys []string
		values := map[string][]byte{}
		for range in.items {
			key := string(checkedText(in.bytes()))
			if _, isRepeated := values[key]; !isRepeated {
				keys = append(keys, key)
			}
			if values[key] = in.data; len(keys) > mostKeys {
				panic(tooLarge())
			}
			in.skip(written)
		}
		rest := in.data
		for _, i := range readOrder(keys, javaKeys) {
			out.Parts[0].Text(keys[i])
			in.data = values[keys[i]]
			element(in, out.Parts[1])
			checkSize(out.Parts[1])
		}
		in.data = rest
		out.End()
	}
}
