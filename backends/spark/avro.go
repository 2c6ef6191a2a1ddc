package spark

import (
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/avro"
	"github.com/incql/incql/ir/types"
)

// avroWithSchema spells out the schema that a value's type gives. The casts in our SQL may make more of it nullable,
// and so change the bytes.
func avroWithSchema(c *site) string {
	if constant(c.Arg("json")) != nil {
		return ""
	}
	schema := avro.SchemaOf(types.Field{Name: avro.DefaultName, Type: c.Params[0], Nullable: c.MayBeNull}, "")
	return c.apply([]string{c.g.expr(c.Args[0]), quote(schema.Text)})
}

// checkAvroCalendar refuses a write that depends on a key which the cluster is not given.
func checkAvroCalendar(write *plan.Write) {
	target := write.Target
	if target.Format == "avro" && write.Settings.RebasesAvro && target.Schema.Contains((*types.Type).IsDateTime) {
		panic(diag.New(diag.IncqlUncovered, "the Spark adapter writes the dates of Avro in the usual calendar only").
			WithHint("set both keys spark.sql.avro.datetimeRebaseMode* to CORRECTED"))
	}
}
