// Expr is an unresolved expression.
family Expr

// Literal is a constant, held as ir/value describes.
node Literal : Expr { type *types.Type; value any } print ""

// TypedLiteral is a date or time literal such as TIMESTAMP'2024-01-01', whose value depends on the session's zone.
node TypedLiteral : Expr { type *types.Type; text string } print "{type}'{text}'"

// Name refers to a column, a field of one, a lambda variable or a session variable.
node Name : Expr {
    parts Path
    // Frame is the client plan whose output holds the name, as in df.x.
    frame ClientID
    // Primary picks the leftmost relation's column, if a joined relation has one of the same name.
    primary bool
    // Indirect says that an IDENTIFIER clause gave the name.
    indirect bool
} print "{parts}[@{frame}]"

// Star expands to the columns of the input, of a relation or of a struct.
node Star : Expr { qualifier Path; except []Name; frame ClientID } print "[{qualifier}.]*[@{frame}][ except({except})]"

// NamePattern expands to the columns whose name matches a regular expression.
node NamePattern : Expr { pattern string; qualifier Path; frame ClientID }

// Position is an integer in GROUP BY or ORDER BY that may stand for a select item, counted from 1.
node Position : Expr { number int } print "position({number})"

// RowID is the number of a row in its file, or with file the number of that. Only analysis makes one.
node RowID : Expr { file bool } print "row_id([{file?}file])"

// StoreKind is how the fields of two structs pair up. With by_name a missing one is null, and with all_names an error.
enum StoreKind { by_position, by_name, all_names }

// Stored is a value as a column of a logged table takes it. Only analysis makes one.
node Stored : Expr { input Expr; type *types.Type; kind StoreKind; column string } print "stored({input} as {type} {kind})"

// InputColumn is a visible column of the input, counted from 0. It is exact where names repeat.
node InputColumn : Expr { index int } print "input({index})"

// Alias names an expression. Only a generator takes several names. Metadata is a JSON object.
node Alias : Expr { input Expr; names []string; metadata string } print "{input} as {names}"

// NullsKind says what an aggregate or window function does with null inputs.
enum NullsKind { ignore, respect }

// Call applies a function or an operator, such as "+", "and", "in", "like" or "when", to arguments.
node Call : Expr {
    name Path
    args []Expr
    // Syntax marks a call that the frontend made from special syntax: it may name an internal function.
    syntax bool
    distinct bool
    nulls NullsKind
    filter Expr
    within_group []SortKey
    // Python is the function itself, if the client sent its code along.
    python *function.Python
} print "{name}([{distinct?}distinct ]{args})[ {nulls} nulls][ within({within_group})][ filter({filter})]"

// NamedArgument is name => value in a call.
node NamedArgument : Expr { name string; value Expr } print "{name} => {value}"

// CastKind says what a failed cast does.
enum CastKind { session, ansi, legacy, try }

// Cast converts a value to a type.
node Cast : Expr { input Expr; type *types.Type; kind CastKind } print "cast({input} as {type} in {kind})"

// Extract reads a struct field, an array element or a map value.
node Extract : Expr { input Expr; key Expr } print "extract({input}, {key})"

// UpdateField adds or replaces a struct's field, or drops it if there is no value.
node UpdateField : Expr { input Expr; path Path; value Expr }

// Lambda is the function argument of a higher-order function.
node Lambda : Expr { params []string; body Expr } print "({params}) -> {body}"

// Over evaluates a function over a window.
node Over : Expr { function Expr; window WindowSpec } print "{function} over {window}"

// WindowSpec is a window's rows, or the name of a window.
node WindowSpec { name string; partition []Expr; order []SortKey; frame Frame }
    print "({name}[partition {partition};][order {order};][{frame}])"

// BoundKind is where a frame starts or ends.
enum BoundKind { unbounded_preceding, preceding, current_row, following, unbounded_following }

// Frame is the rows around the current one, by position or by the range of the order key.
node Frame { range bool; start BoundKind; start_offset Expr; end BoundKind; end_offset Expr }
    print "[{range?}range ][{start_offset} ]{start} to [{end_offset} ]{end}"

// PlaceKind is where nulls sort. Unset, they come first in ascending order and last in descending order.
enum PlaceKind { first, last }

// SortKey is one key of an order.
node SortKey { key Expr; descending bool; nulls PlaceKind } print "{key}[{descending?} desc][ nulls {nulls}]"

// SetsKind is how GroupingSets forms its sets.
enum SetsKind { listed, rollup, cube }

// GroupingSets is a ROLLUP, CUBE or GROUPING SETS element of GROUP BY. A listed set may hold one nested element.
// Order, if set, lists every key first: it fixes the bits of grouping_id, and may hold keys that no set has.
node GroupingSets : Expr { kind SetsKind; sets [][]Expr; order []Expr } print "{kind}({sets})[ of({order})]"

// SubqueryKind is what a subquery expression yields.
enum SubqueryKind { scalar, exists, in }

// Subquery is a query inside an expression. Operands are the left side of IN.
node Subquery : Expr { kind SubqueryKind; query Relation; operands []Expr } print "{kind}({operands})"
