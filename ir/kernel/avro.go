package kernel

import (
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/avro"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

func avroParsing(call *plan.Call) *avro.Parsing {
	schema, _ := constantOf(call.Arg("json")).(string)
	return avro.NewParsing(call.Name, schema, optionsOf(call), call.Mode.CaseSensitive)
}

func fromAvro(call *plan.Call) (_ RowFunc, err error) {
	defer diag.Catch(&err)
	read := avroParsing(call).Reader()
	return func(r *Row) error {
		if r.Args[0].IsNull(r.At) {
			r.Out.Null()
			return nil
		}
		return read(r.Args[0].Bytes(r.At), r.Out)
	}, nil
}

func toAvro(call *plan.Call) (_ RowFunc, err error) {
	defer diag.Catch(&err)
	var schema *avro.Document
	if text, isGiven := constantOf(call.Arg("json")).(string); isGiven {
		schema = avro.Parse(text)
	}
	// As in Spark, a schema that does not go with the type fails only a value that is not null.
	var encode avro.Encoder
	mismatch := func() (err error) {
		defer diag.Catch(&err)
		encode = avro.NewValueEncoder(call.Params[0], call.MayBeNull, schema, call.Mode.CaseSensitive)
		return nil
	}()
	return func(r *Row) (err error) {
		defer diag.Catch(&err)
		switch {
		case call.Params[0].Kind == types.KindVoid || r.Args[0].IsNull(r.At):
			r.Out.Null()
		case mismatch != nil:
			return mismatch
		default:
			r.Out.EndText(encode(r.Out.Texts(), &r.Args[0], r.At))
		}
		return nil
	}, nil
}

func avroSchema(call *plan.Call) (_ Func, err error) {
	defer diag.Catch(&err)
	text := avroParsing(call).Type.SQL()
	return func(list) (value.Value, error) { return text, nil }, nil
}
