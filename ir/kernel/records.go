package kernel

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// optionsOf returns the options of a reader or a writer. Like those, it raises its diagnostics by panicking.
func optionsOf(call *plan.Call) records.Options {
	given, _ := constantOf(call.Arg("options")).(value.Map)
	o := records.OptionsOf(call.Name, given)
	o[records.BinaryStyleKey] = string(call.Mode.BinaryStyle)
	o.SetLegacyTime(call.Mode.LegacyTime)
	o.CheckFlags(call.Function()[strings.LastIndex(call.Function(), "_")+1:])
	return o
}

// withOptions adapts a function of one value under the options of a reader or a writer.
func withOptions(prepare func(call *plan.Call, o records.Options) func(value.Value) value.Value) boxedBinder {
	return func(call *plan.Call) (_ Func, err error) {
		defer diag.Catch(&err)
		run := prepare(call, optionsOf(call))
		return func(args list) (_ value.Value, err error) {
			defer diag.Catch(&err)
			return run(args[0]), nil
		}, nil
	}
}

// writing adapts the writer of a format. Where that writes nothing, the result is null.
func writing(prepare func(o records.Options, t *types.Type, sessionZone string) records.Writer) rowBinder {
	return func(call *plan.Call) (_ RowFunc, err error) {
		defer diag.Catch(&err)
		write := prepare(optionsOf(call), call.Params[0], call.Mode.TimeZone)
		return func(r *Row) (err error) {
			defer diag.Catch(&err)
			if out := write(r.Out.Texts(), &r.Args[0], r.At); len(out) > len(r.Out.Texts()) {
				r.Out.EndText(out)
			} else {
				r.Out.Null()
			}
			return nil
		}, nil
	}
}

// A recordReader returns what can be read of a text, and whether that is all of it.
type recordReader = func(text string) (v value.Value, clean bool)

// noRecord is what a reader makes of a text that is malformed, and yet not kept as a corrupt record.
type noRecord struct{}

// readRecords treats a malformed text as the options say. The reader's type lacks the field that takes such a text.
func readRecords(
	call *plan.Call, o records.Options, newReader func(*types.Type) recordReader,
) func(value.Value) value.Value {
	mode, t := o.FunctionMode(call.Name, records.Permissive), call.Result
	corrupt := slices.IndexFunc(t.Fields, func(f types.Field) bool { return f.Name == o.CorruptColumn() })
	if corrupt >= 0 {
		if t.Fields[corrupt].Type.Kind != types.KindString {
			panic(diag.New(diag.InvalidCorruptRecordType, "the field %s must be a string", o.CorruptColumn()))
		}
		t = types.Struct(slices.Delete(slices.Clone(t.Fields), corrupt, corrupt+1)...)
	}
	read := newReader(t)
	return func(text value.Value) value.Value {
		v, clean := read(text.(string))
		if !clean && mode == records.FailFast {
			panic(diag.New(diag.MalformedRecordInParsingWithoutSuggestion, "%s cannot read %.200q as %s",
				call.Name, text, t.SQL()).
				WithHint("the mode PERMISSIVE gives null for what cannot be read"))
		}
		if _, skipped := v.(noRecord); skipped {
			v, clean = make(list, len(t.Fields)), true
		} else if !clean && v == nil && t.Kind == types.KindStruct {
			v = make(list, len(t.Fields))
		}
		if row, ok := v.(list); ok && corrupt >= 0 {
			return slices.Insert(row, corrupt, orNull(text, !clean && text != ""))
		}
		return v
	}
}

var fromJSON = shortened(fromAnyJSON, func(call *plan.Call) Shortcut {
	o, t := optionsOf(call), call.Result
	if !t.IsNested() || slices.ContainsFunc(t.Fields, func(f types.Field) bool { return f.Name == o.CorruptColumn() }) {
		return nil
	}
	read := records.NewJSON(o, call.Mode.TimeZone).Shortcut(t)
	return func(r *Row) bool { return read(r.Text(0), r.Out) }
})

var fromAnyJSON = withOptions(func(call *plan.Call, o records.Options) func(value.Value) value.Value {
	format := records.NewJSON(o, call.Mode.TimeZone)
	return readRecords(call, o, func(t *types.Type) recordReader {
		if t.Kind == types.KindVariant {
			return func(text string) (value.Value, bool) {
				v, _ := variantOfJSON(call, text)
				return v, v != nil
			}
		}
		read := format.Reader(t)
		return func(text string) (value.Value, bool) {
			if format.IsEmpty(text) {
				return nil, true
			}
			return read(text)
		}
	})
})

var toJSON = writing(records.NewJSONWriter)

func inferredSchema(call *plan.Call, text value.Value, t *types.Type) value.Value {
	if t == nil {
		panic(diag.New(diag.InvalidArgument, "%s cannot read %.200q", call.Name, text))
	}
	return t.SQL()
}

var jsonSchema = withOptions(func(call *plan.Call, o records.Options) func(value.Value) value.Value {
	inference := records.NewJSON(o, call.Mode.TimeZone).Inference()
	return func(text value.Value) value.Value { return inferredSchema(call, text, inference.TypeOf(text.(string))) }
})

var fromCSV = withOptions(func(call *plan.Call, o records.Options) func(value.Value) value.Value {
	format := records.NewCSV(o, call.Mode.TimeZone)
	return readRecords(call, o, func(t *types.Type) recordReader {
		parsers := make([]recordReader, len(t.Fields))
		for i, f := range t.Fields {
			parsers[i] = format.Parser(f.Type)
		}
		return func(text string) (value.Value, bool) {
			if text == "" || format.IsComment(text) {
				return noRecord{}, false
			}
			if format.EndsInDoubt(text, false) {
				panic(records.BlankInDoubt(text))
			}
			fields, _ := format.Record(nil, text, false)
			row, clean := make(list, len(parsers)), len(fields) == len(parsers)
			for i, field := range fields[:min(len(fields), len(row))] {
				v, ok := parsers[i](field)
				row[i], clean = v, clean && ok
			}
			return row, clean
		}
	})
})

var toCSV = writing(func(o records.Options, t *types.Type, sessionZone string) records.Writer {
	return records.NewCSVWriter(o, t, sessionZone).Row
})

var csvSchema = withOptions(func(call *plan.Call, o records.Options) func(value.Value) value.Value {
	inference := records.NewCSV(o, call.Mode.TimeZone).Inference()
	return func(text value.Value) value.Value {
		if text == "" {
			return inferredSchema(call, text, nil)
		}
		record, _ := inference.Record(nil, text.(string), false)
		fields := make([]types.Field, len(record))
		for i, name := range inference.Names(record, false, true) {
			if fields[i] = (types.Field{
				Name: name, Type: inference.Widen(types.Void, record[i]), Nullable: true,
			}); fields[i].Type == types.Void {
				fields[i].Type = types.String
			}
		}
		return types.Struct(fields...).SQL()
	}
})
