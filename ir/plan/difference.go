package plan

import "github.com/incql/incql/ir/diag"

// Difference is an edge, such as NaN or an overflow, at which a lowered plan does not have Spark's meaning.
type Difference struct {
	Origin diag.Origin
	// Within is the operator.
	Within NodeID
	// Subject is a function's name in backticks, or words for another part of the plan.
	Subject, How string
}
