package kernel

import (
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

func xmlOf(call *plan.Call, o records.Options) *records.XML {
	return records.NewXML(o, call.Mode.TimeZone, call.Mode.CaseSensitive)
}

var fromXML = withOptions(func(call *plan.Call, o records.Options) func(value.Value) value.Value {
	fields := call.Result.Fields
	corrupt := slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == o.CorruptColumn() })
	if corrupt >= 0 && corrupt < len(fields)-1 {
		panic(diag.Unsupported("from_xml with fields behind %s, whose values Spark shifts,", o.CorruptColumn()).
			WithHint("make it the last field"))
	}
	read := readRecords(call, o, func(t *types.Type) recordReader { return xmlOf(call, o).Reader(t).Text })
	return func(text value.Value) value.Value {
		row := read(text)
		if corrupt >= 0 && text == "" { // which other formats do not keep
			row.(list)[corrupt] = text
		}
		return row
	}
})

var toXML = withOptions(func(call *plan.Call, o records.Options) func(value.Value) value.Value {
	writer := xmlOf(call, o).Writer(call.Params[0], 0)
	return func(row value.Value) value.Value { return string(writer.Append(nil, row, 0)) }
})

var xmlSchema = withOptions(func(call *plan.Call, o records.Options) func(value.Value) value.Value {
	format, mode := xmlOf(call, o), o.FunctionMode(call.Name, records.Permissive)
	return func(text value.Value) value.Value {
		inference := format.Inference()
		if fault := inference.AddText(text.(string)); fault != nil && mode == records.FailFast {
			panic(diag.New(diag.MalformedRecordInParsingWithoutSuggestion, "%s: %s", call.Name, fault.Reason))
		} else if fault != nil {
			inference.AddCorruptColumn()
		}
		return inference.Schema().SQL()
	}
})
