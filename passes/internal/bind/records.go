package bind

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// namedType returns the type that argument i spells, in DDL or in JSON.
func (c *Context) namedType(call *plan.Call, i int) *types.Type {
	text, ok := c.constant(call, i).Value.(string)
	if !ok {
		panic(diag.New(diag.InvalidSchemaNonStringLiteral, "the schema of %s must be a constant string", call.Name))
	}
	schema, err := types.FromJSON(text)
	if err != nil {
		schema, err = c.Parser.Type(&diag.Source{Name: "schema", Text: text})
	}
	if err != nil && (diag.From(err).Code == diag.UnsupportedDatatype ||
		diag.From(err).Code == diag.DatatypeMissingSize) && isColumnList(text) {
		panic(diag.New(diag.ParseSyntaxError, "the schema of %s is not valid: %s", call.Name, diag.From(err).Message))
	} else if err != nil {
		panic(diag.From(err))
	}
	if !schema.Equal(schema.Plain()) {
		panic(diag.New(diag.UnsupportedCharOrVarcharAsString, "the schema of %s cannot have a CHAR or a VARCHAR", call.Name))
	}
	return schema.AsNullable()
}

// isColumnList reports whether a schema starts with a name and a type.
// Spark reports any mistake in one as that of a single type.
func isColumnList(schema string) bool {
	words := strings.Fields(schema)
	return len(words) > 1 && !strings.ContainsAny(words[0], "<(")
}

func checkOptions(call *plan.Call) {
	options := call.Arg("options")
	if options == nil {
		return
	}
	switch t := options.Type(); {
	case t.Kind != types.KindMap:
		panic(diag.New(diag.InvalidOptionsNonMapFunction, "the options of %s must be a call of map", call.Name))
	case (!isString(t.Key) || !isString(t.Element)) && t.Key.Kind != types.KindVoid:
		panic(diag.New(diag.InvalidOptionsNonStringType, "the options of %s must be strings, not %s", call.Name, t.SQL()))
	}
}

func parsedJSON(c *Context, call *plan.Call) {
	checkOptions(call)
	switch call.Result = c.namedType(call, 1); {
	case !call.Result.IsNested() && call.Result.Kind != types.KindVariant:
		panic(diag.New(diag.DatatypeMismatchInvalidJSONSchema, "the schema of %s must be a struct, an array or a map, not %s",
			call.Name, call.Result.SQL()))
	case call.Result.Contains(ofKind(types.KindTime)):
		panic(diag.New(diag.UnsupportedDatatype, "%s cannot read a value of the type TIME", call.Name))
	case call.Result.Contains(hasOtherKeys):
		panic(diag.New(diag.DatatypeMismatchInvalidJSONMapKeyType,
			"the keys of a map in the schema of %s must be strings", call.Name))
	}
}

func hasOtherKeys(t *types.Type) bool { return t.Key != nil && !isString(t.Key) }

func parsedRow(c *Context, call *plan.Call) {
	checkOptions(call)
	if call.Result = c.namedType(call, 1); call.Result.Contains(ofKind(types.KindVariant)) {
		panic(diag.Unsupported("a variant in the schema of %s", call.Name))
	} else if call.Result.Kind != types.KindStruct {
		panic(diag.New(diag.InvalidSchemaNonStructType, "the schema of %s must be a struct, not %s",
			call.Name, call.Result.SQL()))
	}
}

func parsedCSV(c *Context, call *plan.Call) {
	parsedRow(c, call)
	for _, f := range call.Result.Fields {
		if f.Type.IsNested() {
			panic(diag.New(diag.UnsupportedDatatype, "from_csv cannot read a field of the type %s", f.Type.SQL()))
		}
	}
}

func parsedXML(c *Context, call *plan.Call) {
	if parsedRow(c, call); call.Result.Contains(hasOtherKeys) {
		panic(diag.New(diag.DatatypeMismatchInvalidXmlMapKeyType,
			"the keys of a map in the schema of %s must be strings", call.Name))
	}
}

// checkPrinted refuses TIME, which Spark prints as a count of nanoseconds or not at all.
func checkPrinted(call *plan.Call) {
	if checkOptions(call); call.Params[0].Contains(ofKind(types.KindTime)) {
		panic(diag.Unsupported("%s of a value of the type TIME", call.Name))
	}
}

func printedJSON(_ *Context, call *plan.Call) {
	checkPrinted(call)
	if t := call.Params[0]; t.Kind == types.KindVoid {
		call.Params[0] = types.Variant
	} else if !t.IsNested() && t.Kind != types.KindVariant {
		panic(diag.New(diag.DatatypeMismatchInvalidJSONSchema,
			"to_json needs a struct, an array, a map or a variant, not %s", t.SQL()))
	}
}

func printedRow(_ *Context, call *plan.Call) {
	checkPrinted(call)
	if t := call.Params[0]; t.Contains(ofKind(types.KindVariant)) {
		panic(diag.Unsupported("%s of a variant", call.Name))
	} else if t.Kind == types.KindVoid && call.Function() == "to_csv" {
		call.Params[0] = types.Struct()
	} else if t.Kind != types.KindStruct {
		panic(wrongType(call.Name, 0, "a struct", t))
	}
}

func sampleText(c *Context, call *plan.Call) {
	if checkOptions(call); c.constant(call, 0).Value == nil {
		panic(diag.New(diag.DatatypeMismatchUnexpectedNull, "the text of %s cannot be null", call.Name))
	}
}
