package plan

import (
	"slices"
	"sync"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

func (n *Literal) Type() *types.Type       { return n.Of }
func (n *ColumnRef) Type() *types.Type     { return n.Column.Type }
func (n *Call) Type() *types.Type          { return n.Result }
func (n *Cast) Type() *types.Type          { return n.To }
func (n *GetField) Type() *types.Type      { return n.Result }
func (n *Lambda) Type() *types.Type        { return n.Body.Type() }
func (n *Let) Type() *types.Type           { return n.Body.Type() }
func (n *AggregateCall) Type() *types.Type { return n.Call.Result }
func (n *Grouping) Type() *types.Type      { return types.Long }
func (n *WindowCall) Type() *types.Type    { return n.Function.Type() }
func (n *Unresolved) Type() *types.Type    { return types.Void }

func (n *Subquery) Type() *types.Type {
	if n.Kind == SubqueryScalar {
		return n.Query.Output()[0].Type
	}
	return types.Boolean
}

func (n *Literal) Nullable() bool       { return n.Value == nil }
func (n *ColumnRef) Nullable() bool     { return n.Column.Nullable }
func (n *Call) Nullable() bool          { return n.MayBeNull }
func (n *Cast) Nullable() bool          { return n.MayBeNull }
func (n *GetField) Nullable() bool      { return n.MayBeNull }
func (n *Lambda) Nullable() bool        { return n.Body.Nullable() }
func (n *Let) Nullable() bool           { return n.Body.Nullable() }
func (n *AggregateCall) Nullable() bool { return n.Call.MayBeNull }
func (n *Grouping) Nullable() bool      { return false }
func (n *WindowCall) Nullable() bool    { return n.Function.Nullable() }
func (n *Subquery) Nullable() bool      { return n.MayBeNull }
func (n *Unresolved) Nullable() bool    { return true }

// Function returns the function's own name, whichever alias the author used.
func (n *Call) Function() string { return n.Signature.Function.Name }

// IsCollated reports whether a parameter has a collation.
func (n *Call) IsCollated() bool { return slices.ContainsFunc(n.Params, (*types.Type).HasCollation) }

// Arg returns the argument of the named parameter, or nil if it was left out.
func (n *Call) Arg(param string) Expr {
	if i := n.Signature.ParamIndex(param); i >= 0 && i < len(n.Args) {
		return n.Args[i]
	}
	return nil
}

// Lowerings returns the spellings for a target that suit the call's mode and arguments, in the order in which to try
// them.
func (n *Call) Lowerings(target string) (found []function.Lowering) {
	for _, list := range [...][]function.Lowering{n.Signature.Lowerings, attached(n.Function())} {
		for _, l := range list {
			misfits := func(arg Expr) bool { return l.On != nil && !slices.Contains(l.On, arg.Type().Kind) }
			if l.Target == target && n.Mode.Selects(l.Mode) && !slices.ContainsFunc(n.Args, misfits) {
				found = append(found, l)
			}
		}
	}
	return found
}

var attachedByName sync.Map

// attached is function.Attached, which builds its list at every call, remembered.
func attached(name string) []function.Lowering {
	if known, ok := attachedByName.Load(name); ok {
		return known.([]function.Lowering)
	}
	list := function.Attached(name)
	if list != nil {
		attachedByName.Store(name, list)
	}
	return list
}

// IsDeterministic reports whether evaluating the node twice on a row gives the same value.
func IsDeterministic(node Node) bool {
	deterministic := true
	Walk(node, func(n Node) bool {
		switch n := n.(type) {
		case *Call:
			deterministic = deterministic && !n.Signature.Is(function.Nondeterministic)
		case *Sample:
			deterministic = deterministic && n.Seed != nil
		}
		return deterministic
	})
	return deterministic
}

// ColumnsRead returns each use of a column by an expression. Of a subquery, those are its operands and outer columns.
func ColumnsRead(node Node) (columns []*Column) {
	Walk(node, func(n Node) bool {
		switch n := n.(type) {
		case *ColumnRef:
			columns = append(columns, n.Column)
		case *Subquery:
			columns = append(columns, n.Outer...)
		case Relation:
			return false
		}
		return true
	})
	return columns
}

// MayFail reports whether evaluating an expression may raise an error that depends on the row.
// It leaves out subqueries, which are planned apart, the casts of a write, which has its own errors, and the overflow
// of decimals, which is rare and dear to guard against.
func MayFail(node Node) (fails bool) {
	Walk(node, func(n Node) bool {
		switch n := n.(type) {
		case *Call:
			fails = fails || n.mayFail()
		case *Cast:
			from := n.Input.Type()
			narrows := !n.Implicit && (from.IsNumeric() && !n.To.IsFloating() || from.IsNested()) ||
				!n.Mode.Storing && n.To.IsIntegral() && from.IsNumeric() && (!from.IsIntegral() || from.Kind > n.To.Kind)
			parses := from.Kind == types.KindString || from.Kind == types.KindVariant
			fails = fails || n.Mode.Errors == ANSI && n.To.Kind != types.KindString && (narrows || parses)
		case Relation:
			return false
		}
		return !fails
	})
	return fails
}

func (n *Call) mayFail() bool {
	if n.Mode.Errors == Try || n.Mode.Errors == Legacy && n.Signature.Is(function.Arithmetic) {
		return false
	}
	return slices.ContainsFunc(n.Signature.Raises, func(code diag.Code) bool {
		return code != diag.NumericValueOutOfRangeWithSuggestion
	})
}

// MayRaise reports whether the call fails on values that a query commonly tests for first, such as a zero divisor.
// An overflow is none. An engine must not evaluate such a call before the operands of AND and OR that precede it.
func (n *Call) MayRaise() bool {
	return !n.Signature.Is(function.Unguarded) && slices.ContainsFunc(n.Signature.Raises, func(code diag.Code) bool {
		return code != diag.ArithmeticOverflow && code != diag.BinaryArithmeticOverflow &&
			code != diag.NumericValueOutOfRangeWithSuggestion
	})
}

// Errors says what an expression does on overflow or bad input.
type Errors string

// The ways to treat errors.
const (
	ANSI   Errors = "ansi"   // raise
	Legacy Errors = "legacy" // wrap around, or give null
	Try    Errors = "try"    // give null wherever ANSI raises
)

// Mode is the settings that a call or a cast is evaluated under, so that no pass after type reads the profile.
type Mode struct {
	Errors        Errors
	LegacySession bool // ANSI mode is off, which decides the implicit casts even within a try_ function
	TimeZone      string
	PrecisionLoss bool // decimal arithmetic may give up scale
	LastKeyWins   bool // a repeated map key is no error
	CaseSensitive bool
	LegacyTime    bool // patterns of dates and times are those of Spark 2
	Storing       bool // a cast fits a value to a table's column, and names an overflow after that
	// BinaryStyle is how CSV and XML spell a binary. It is empty unless the session sets it.
	BinaryStyle value.BinaryStyle
	// RebasesAvro says that a key gives the old dates of Avro another calendar, which only files heed.
	RebasesAvro bool
}

// With returns the mode with another treatment of errors.
func (m *Mode) With(errors Errors) *Mode {
	if m.Errors == errors {
		return m
	}
	next := *m
	next.Errors = errors
	return &next
}

// Session returns the mode with the session's own treatment of errors.
func (m *Mode) Session() *Mode {
	if m.LegacySession {
		return m.With(Legacy)
	}
	return m.With(ANSI)
}

// Selects reports whether an expansion or a lowering that is keyed by mode applies.
func (m *Mode) Selects(mode string) bool { return mode == "" || Errors(mode) == m.Errors }

// Conjuncts returns the tests that a predicate joins with AND, from left to right.
func Conjuncts(predicate Expr) []Expr { return Operands(predicate, "and") }

// Operands flattens nested calls of one function, such as "or".
func Operands(e Expr, function string) []Expr { return appendOperands(nil, e, function) }

func appendOperands(list []Expr, e Expr, function string) []Expr {
	call, ok := e.(*Call)
	if !ok || call.Function() != function {
		return append(list, e)
	}
	for _, arg := range call.Args {
		list = appendOperands(list, arg, function)
	}
	return list
}

// Bits returns the value for the rows of a set.
func (n *Grouping) Bits(set []int) (bits int64) {
	for _, key := range n.Keys {
		if bits <<= 1; !slices.Contains(set, key) {
			bits++
		}
	}
	return bits
}
