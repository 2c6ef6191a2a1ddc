package function

import "github.com/incql/incql/ir/types"

// Consumer is a program that reads Substrait, with its default settings. spec/targets declares what it accepts.
type Consumer struct {
	Name, Title string
	// Target is that of its own lowerings.
	Target string
	Reads  []Form
	// Takes are the functions that it runs as the standard defines them.
	Takes []string
	// Ignores has the options, as NAME=VALUE, that it takes no heed of, and what follows from that.
	Ignores map[string]string
	Casts   []Conversion
}

// Conversion is some casts that a consumer runs.
type Conversion struct {
	From, To []types.Kind
	Differs  string
}

// Form is a part of Substrait that not every consumer reads rightly. Its value names it in a refusal.
type Form string

// The forms. A plan does without the first group, by other means or by a refusal.
const (
	ReadsReferences         Form = "a shared subtree"
	ReadsSubqueries         Form = "this subquery"
	ReadsScalarSubqueries   Form = "a subquery that stands for one value"
	ReadsGroupingSets       Form = "grouping sets"
	ReadsSetOperations      Form = "INTERSECT ALL or EXCEPT ALL"
	ReadsAnyJoin            Form = "this join, which needs more than one equal key"
	ReadsLimits             Form = "LIMIT or OFFSET"
	ReadsWindows            Form = "a window function"
	ReadsRangeOffsets       Form = "a RANGE frame with an offset"
	ReadsDistinctMeasures   Form = "DISTINCT in an aggregate function"
	ReadsFilteredMeasures   Form = "FILTER in an aggregate function"
	ReadsValues             Form = "inline rows"
	ReadsEveryType          Form = "an interval, a time of day or a nested type"
	ReadsTimestampConstants Form = "a constant timestamp"
	ReadsLambdas            Form = "a lambda"
	ReadsCommands           Form = "a write or a definition"
	ReadsComputedKeys       Form = "an expression as a key or as the argument of a measure"
	ReadsComputedTypes      Form = "further steps on a decimal or a timestamp that the plan has computed"
	ReadsTryCasts           Form = "a cast that gives null where it fails"

	// It reads the keys of groups only in a field that Substrait has removed.
	ReadsInlineKeys Form = "inline keys"
	// Two columns of its result may have one name.
	ReadsRepeatedNames Form = "repeated names"
	// It joins the inputs of a union by position, whatever names it has made up for their fields.
	ReadsAnyUnion Form = "any union"
	// It checks the nullability of types, so a cast must change it.
	ReadsNullability Form = "nullability"
	// It finds a table's columns by name, so a read lists only those that it needs.
	ReadsColumnsByName Form = "a part of a table's columns"
	// It decodes messages at any depth. Protobuf's libraries stop at 100 by default.
	ReadsAnyDepth Form = "a plan that nests so deeply"
)
