package avro

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/records"
)

// Options are what Spark's options say of schemas.
type Options struct {
	// Given is the option avroSchema, or nil.
	Given *Document
	// ByPosition matches fields by their places, and not by their names.
	ByPosition bool

	caseSensitive bool
	// stableNames names the members of a union by their types, after the prefix.
	stableNames    bool
	memberPrefix   string
	recursionDepth int
}

const mostRecursionDepth = 15

// NewOptions reads the options of a file or a function.
func NewOptions(o records.Options, caseSensitive bool) *Options {
	if _, isGiven := o.Lookup("avroSchemaUrl"); isGiven {
		panic(diag.Unsupported("the option avroSchemaUrl").WithHint("give the text of the schema as avroSchema"))
	}
	options := &Options{
		ByPosition:     o.Flag("positionalFieldMatching", false),
		caseSensitive:  caseSensitive,
		stableNames:    o.Flag("enableStableIdentifiersForUnionType", false),
		memberPrefix:   o.Text("stableIdentifierPrefixForUnionType", "member_"),
		recursionDepth: int(o.Int("recursiveFieldMaxDepth", -1)),
	}
	if options.recursionDepth > mostRecursionDepth {
		panic(diag.New(diag.StdsInvalidOptionValueWithMessage,
			"the option recursiveFieldMaxDepth can be at most %d", mostRecursionDepth))
	}
	if text, isGiven := o.Lookup("avroSchema"); isGiven {
		options.Given = Parse(text)
	}
	return options
}

// fieldFor returns the place in a record of the field that stands for field i of a struct, or -1.
func (o *Options) fieldFor(record *Schema, name string, i int) int {
	if o.ByPosition && i < len(record.fields) {
		return i
	}
	found := -1
	for at, f := range record.fields {
		if o.ByPosition || f.name != name && (o.caseSensitive || !strings.EqualFold(f.name, name)) {
			continue
		}
		if found >= 0 {
			panic(invalid("the Avro record %s has several fields that %q could mean", record.name, name))
		}
		found = at
	}
	return found
}

// invalid is the error of bytes, values or types that do not fit a schema. Spark has no name for it.
func invalid(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.InvalidArgument, format, args...)
}
