package bind

import (
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/avro"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// avroArgument returns the value of argument i, which is nil if that is null or absent.
func (c *Context) avroArgument(call *plan.Call, i int, wanted string, fits func(*types.Type) bool) value.Value {
	if i >= len(call.Args) {
		return nil
	}
	t, literal := call.Args[i].Type(), c.Fold(call.Args[i])
	if literal == nil || t.Kind != types.KindVoid && !fits(t) {
		panic(diag.New(diag.DatatypeMismatchTypeCheckFailureWithHint,
			"argument %d of %s must be a constant %s", i+1, call.Name, wanted))
	}
	return literal.Value
}

func isOptionMap(t *types.Type) bool {
	return t.Kind == types.KindMap && (t.Key.Kind == types.KindVoid || isString(t.Key) && isString(t.Element))
}

// avroType returns the type that the schema in argument i stands for, under the options after it.
func (c *Context) avroType(call *plan.Call, i int) *types.Type {
	schema, _ := c.avroArgument(call, i, "string", isString).(string)
	given, _ := c.avroArgument(call, i+1, "map of strings", isOptionMap).(value.Map)
	return avro.NewParsing(call.Name, schema, records.OptionsOf(call.Name, given), c.Mode.CaseSensitive).Type
}

func refuseAvroRebase(call *plan.Call, t *types.Type) {
	if call.Mode.RebasesAvro && t.Contains((*types.Type).IsDateTime) {
		panic(diag.Unsupported("%s of dates or timestamps under spark.sql.avro.datetimeRebaseMode*", call.Name).
			WithHint("set both keys to CORRECTED. from_avro takes the option datetimeRebaseMode"))
	}
}

func parsedAvro(c *Context, call *plan.Call) {
	call.Result = c.avroType(call, 1)
	refuseAvroRebase(call, call.Result)
}

func printedAvro(c *Context, call *plan.Call) {
	c.avroArgument(call, 1, "string", isString)
	refuseAvroRebase(call, call.Params[0])
}

func typedAvro(c *Context, call *plan.Call) { c.avroType(call, 0) }
