# The nodes of a plan that its producer has typed, and that counts its columns where others name them.

// DeclaredTable is the columns of a table or a view that a struct type lists, which must have those types.
// If nothing has the name, and nothing is to run, the struct stands for the table.
node DeclaredTable : Relation { name Path; schema *types.Type } print "declared_table {name} {schema}"

// Labeled names the columns of its input and the fields within them, depth first.
node Labeled : Relation { input Relation; names []string } print "labeled {names}"

// OuterColumn is a visible column of the query right around a subquery, counted from 0.
node OuterColumn : Expr { index int } print "outer({index})"

// FieldAt reads the field of a struct at a position, counted from 0.
node FieldAt : Expr { input Expr; index int } print "{input}.{index}"

// Let evaluates value once, and gives it a name within body.
node Let : Expr { name string; value Expr; body Expr } print "let({name} = {value} in {body})"

// OperandKind is a class of types. With alike, the operand is of the class of the first one. Wall is DATE and TIMESTAMP_NTZ.
enum OperandKind { anything, alike, boolean, integral, fractional, numeric, text, wall, instant, interval }

// Declared evaluates a call or a cast under settings of its own, and not under the session's.
node Declared : Expr {
    input Expr
    // Name is what the producer calls the function.
    name string
    // Operands are the classes that the arguments must have before any implicit cast. The last one repeats.
    operands []OperandKind
    // Result, if set, is the type of the value. Only with converts may the call have another, and only a number or a date.
    result *types.Type
    converts bool
    // Nullable says that the value counts as nullable, even if it is never null.
    nullable bool
    errors CastKind
    time_zone string; legacy_time bool; binary_style string; last_key_wins bool; case_sensitive bool
} print "declared({input}[ as {result}] in {errors})"
