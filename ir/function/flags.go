package function

import "slices"

// Flags are yes-or-no properties of a signature. Passes and backends test these, and not a function's name.
type Flags uint64

// The flags.
const (
	Internal         Flags = 1 << iota // only expansions and special syntax may call it
	Lazy                               // it may leave arguments after the first unevaluated
	Nondeterministic                   // equal calls may give different values
	Clocked                            // its value is fixed when a query starts
	SeesNulls                          // a null argument does not make the result null
	Try                                // it gives null where ANSI mode would raise
	Slow                               // its kernel may take long on one row, and so is given a context
	Named                              // it takes arguments by name
	Modeless                           // no session setting changes its value

	Arithmetic     // its two operands first get the casts of an arithmetic operator
	Comparison     // its two operands first get the casts of a comparison
	Equality       // it tests whether its operands are equal, so a join may hash them
	Connective     // AND or OR
	Commutative    // its two operands may swap
	PadsChars      // it is no comparison, but gives CHAR operands one length as those do
	Divides        // it evaluates its second argument first
	TestsFirst     // it evaluates its other arguments only where the first is not null
	Unguarded      // it raises for a bad pattern, which no query tests for first
	BuildsStruct   // its arguments, or every second one, become the fields of its result
	Chooses        // its value is that of one of its arguments; of an aggregate, its first in some row
	CountsRows     // it numbers the rows of each partition
	NamesPartition // it is the number of the row's partition, which the rewrite pass puts in its place
	NamesFile      // it tells of the row's file, for which the resolve pass puts a column in its place
	Branches       // its arguments are pairs of a condition and a value, and then perhaps one more value
	Obscures       // its arguments cannot be read from its value, as with a hash or a count
	Zoned          // it reads the session's time zone if it takes or gives a TIMESTAMP, or takes nothing

	ShowsNullability // its value depends on which parts of its argument are nullable

	// What a function does with a string that has a collation. Without one of these, or an expansion "in collated", it
	// is refused.

	CarriesCollation // it moves values and compares none, except through its expansion
	KeepsCollation   // the strings of its result have the collation of its arguments
	LeadsCollation   // only the collation of its first argument counts
	IgnoresCollation // it reads the bytes, and the strings of its result compare by theirs
	SearchesLowered  // its expansion "in collated" holds only for UTF8_LCASE
	ChangesCase      // its result depends on the collation's language
	Collates         // it names the collation of its result

	Ordered         // it needs an ordered window and takes no frame; of an aggregate, it depends on row order
	WithinGroup     // it takes WITHIN GROUP (ORDER BY ...)
	OrderAsArgument // the key of its WITHIN GROUP is what it aggregates
	Sorts           // it sorts its input, so its window takes no order and no frame
	SkipsNulls      // it takes IGNORE NULLS
	Picks           // it gives the value of one row, which may be null
	OwnDistinct     // it drops repeated values by a rule of its own
	Grouping        // it reads the grouping set, and no rows

	ByPeers     // a window function that gives tied rows one value
	Offset      // a window function whose frame is the row at the offset in its second argument
	RangeFramed // a window function whose own frame is a RANGE
	Scans       // a window function that carries state from row to row; scan_NAME computes it for a whole partition

	Positional // a generator whose first column is the element's position
	Buckets    // a generator that may stand anywhere in an expression, and repeats the rows of its operator
	TableOnly  // a generator that may only stand in FROM
	OneRow     // a generator that always makes one row
	Deals      // a generator that deals its arguments after the first out to its columns
)

// Is reports whether the signature has any of the flags.
func (s *Signature) Is(flags Flags) bool { return s.Flags&flags != 0 }

// Is reports whether a signature of the function has any of the flags.
func (f *Function) Is(flags Flags) bool {
	return slices.ContainsFunc(f.Signatures, func(s *Signature) bool { return s.Is(flags) })
}

// CollatedMode marks the expansions of a call whose arguments have a collation.
const CollatedMode = "collated"

// ExpandsCollated reports whether the signature has such an expansion.
func (s *Signature) ExpandsCollated() bool {
	return slices.ContainsFunc(s.Expansions, func(x Expansion) bool { return x.Mode == CollatedMode })
}
