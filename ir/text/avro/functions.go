package avro

import (
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/rebase"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// Parsing is what the arguments of from_avro and of schema_of_avro say.
type Parsing struct {
	Type *types.Type

	options      *Options
	written      *Schema
	calendar     Calendar
	isPermissive bool
}

// NewParsing reads the schema and the options of a function.
func NewParsing(function, schema string, o records.Options, caseSensitive bool) *Parsing {
	p := &Parsing{
		options: NewOptions(o, caseSensitive), written: Parse(schema).Schema,
		calendar:     Calendar{Mode: o.RebaseMode("datetimeRebaseMode")},
		isPermissive: o.FunctionMode(function, records.FailFast) == records.Permissive,
	}
	p.options.ByPosition = false // which only files heed
	if p.Type = p.options.TypeOf(p.options.Expected(p.written)); p.isPermissive {
		p.Type = p.Type.AsNullable()
	}
	return p
}

// Reader returns what appends the value that some bytes start with, and treats malformed ones as the mode says.
func (p *Parsing) Reader() func(data []byte, out *vector.Builder) error {
	var decode Decoder
	mismatch := catch(func() { decode = p.options.NewDecoder(p.written, p.Type, p.calendar) })
	return func(data []byte, out *vector.Builder) error {
		rows, nulls, err := out.Len(), out.Nulls(), mismatch
		if err == nil {
			err = catch(func() { decode(NewInput(data), out) })
		}
		switch {
		case err == nil && out.Nulls() > nulls && p.Type.Kind != types.KindVoid:
			return diag.Unsupported("from_avro of a null outside a record, which Spark takes for a zero or an error,")
		case err == nil || diag.From(err).IsRefusal():
			return err
		case !p.isPermissive:
			return diag.New(diag.MalformedRecordInParsingWithoutSuggestion,
				"from_avro cannot read X'%.50X': %s", data, diag.From(err).Message).
				WithHint("the mode PERMISSIVE gives null for what cannot be read")
		}
		out.Truncate(rows)
		if p.Type.Kind == types.KindStruct {
			out.Value(make([]value.Value, len(p.Type.Fields)))
		} else {
			out.Null()
		}
		return nil
	}
}

func catch(action func()) (err error) {
	defer diag.Catch(&err)
	action()
	return nil
}

// NewValueEncoder returns the encoder of to_avro. Without a schema, a value that may be null is a union with null.
func NewValueEncoder(t *types.Type, nullable bool, schema *Document, caseSensitive bool) Encoder {
	if schema == nil {
		schema = SchemaOf(types.Field{Name: DefaultName, Type: t, Nullable: nullable}, "")
	}
	if t.Kind == types.KindStruct && len(schema.members()) > 1 {
		panic(invalid("a struct needs an Avro record, and not a union"))
	}
	return NewOptions(nil, caseSensitive).NewEncoder(t, schema.Schema, Calendar{Mode: rebase.Corrected})
}
