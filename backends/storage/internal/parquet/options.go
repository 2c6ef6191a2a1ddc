package parquet

import (
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/rebase"
	"github.com/incql/incql/ir/text/records"
)

// ByFieldID is the option under which a field that has an id is found by that, and not by its name.
const ByFieldID = "\x00byFieldID"

// readOptions are the options and the config keys that a read depends on.
type readOptions struct {
	caseSensitive, mergesSchemas                                  bool
	binaryAsString, zonelessAsInstant, nanosAsLong, unknownAsVoid bool
	infersInt96, byID                                             bool
	// The modes count only for a file that Spark did not write.
	datetimeMode, int96Mode rebase.Mode
}

func newReadOptions(source *plan.Source) (_ readOptions, err error) {
	defer diag.Catch(&err)
	o := records.Options(source.Options)
	return readOptions{
		caseSensitive:     source.Mode.CaseSensitive,
		mergesSchemas:     o.Flag("mergeSchema", false),
		binaryAsString:    o.Flag("spark.sql.parquet.binaryAsString", false),
		zonelessAsInstant: !o.Flag("spark.sql.parquet.inferTimestampNTZ.enabled", true),
		nanosAsLong:       o.Flag("spark.sql.legacy.parquet.nanosAsLong", false),
		unknownAsVoid:     o.Flag("spark.sql.parquet.reader.respectUnknownTypeAnnotation.enabled", false),
		infersInt96:       o.Flag("spark.sql.parquet.int96AsTimestamp", true),
		byID:              o.Flag(ByFieldID, false),
		datetimeMode:      o.RebaseMode("datetimeRebaseMode"),
		int96Mode:         o.RebaseMode("int96RebaseMode"),
	}, nil
}
