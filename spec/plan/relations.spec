// Relation is an analyzed table. Its columns have ids and types; no name in it is looked up again.
family Relation

// Read yields fields of a source: columns[i] is the source's field number fields[i].
// The scan pass finds its splits. Before that they are nil, as they stay if the source is out of reach.
node Read : Relation { source *Source; fields []int; columns []*Column; splits []Split } print "read {source} {columns}"

// Values is an inline table. One row and no columns is the input of a SELECT without FROM.
node Values : Relation { rows [][]Expr; columns []*Column } print "values {columns} = {rows}"

// Local holds rows as Arrow IPC streams, in order, whose fields match the columns by position.
node Local : Relation { streams []bytes; columns []*Column } print "local {columns}"

// Range counts from start up to, and without, end. Partitions, if positive, says into how many the rows are divided.
node Range : Relation { start int64; end int64; step int64; partitions int64; column *Column } print "range {column} from {start} to {end} step {step}"

// Ref is one use of a shared definition: columns[i] is that definition's output column sources[i].
node Ref : Relation { definition DefinitionID; sources []ColumnID; columns []*Column } print "ref {definition} {columns}"

// Assignment gives a column its value. If the value refers to the same column id, it passes that column through.
node Assignment { column *Column; value Expr } print ""

// Project computes its whole output from its input, and keeps the row order.
node Project : Relation { input Relation; items []Assignment } print "project {items}"

// Filter keeps the rows whose predicate is true, in order; false and null both drop a row.
node Filter : Relation { input Relation; predicate Expr } print "filter {predicate}"

// Aggregate yields its keys, then its measures, each an AggregateCall or a Grouping.
// With sets, which list ordinals of keys, it groups once for each set. Only with neither keys nor sets does empty input give a row.
// With per_partition it has neither, and gives a row for each partition, until the rewrite pass spells that out.
node Aggregate : Relation { input Relation; keys []Assignment; sets [][]int; measures []Assignment; per_partition bool }
    print "aggregate {measures}[ by {keys}][ sets {sets}][{per_partition?} per_partition]"

// Window appends one column for each item, which is a WindowCall.
node Window : Relation { input Relation; items []Assignment } print "window {items}"

// Generate appends the columns of a generator, and repeats each row for every row that it makes.
// With outer, a row that makes none stays, with nulls. The rewrite pass turns it into Unnest.
node Generate : Relation { input Relation; generator Call; outer bool; columns []*Column }
    print "generate[{outer?} outer] {columns} = {generator}"

// Unnest appends an array's element, and its position from 0 if asked for, and repeats each row for every element.
node Unnest : Relation { input Relation; array Expr; outer bool; element *Column; position *Column }
    print "unnest[{outer?} outer] {element}[ at {position}] = {array}"

// JoinKind says which rows a join keeps. Semi and anti joins yield only the left side's columns.
enum JoinKind { inner, left, right, full, semi, anti }

// Join pairs the rows that meet its condition, or all rows without one. Outer lists the left columns that the right side reads.
node Join : Relation { left Relation; right Relation; kind JoinKind; condition Expr; outer []*Column }
    print "join {kind}[ lateral({outer})][ on {condition}]"

// SetKind is a set operator.
enum SetKind { union, intersect, except }

// SetOperation combines its inputs by position. Nulls equal each other. Only a union has more than two inputs.
node SetOperation : Relation { kind SetKind; all bool; inputs []Relation; columns []*Column } print "{kind}[{all?} all] {columns}"

// Recursion starts from its anchor, and repeats its step on the rows of the last round until there are none.
// More than max_rounds rounds are an error, and so are max_rows rows unless a limit stands above. A bound of -1 is none.
node Recursion : Relation { anchor Relation; step Relation; name DefinitionID; max_rounds int64; max_rows int64; columns []*Column }
    print "recursion {name} {columns}"

// LastRound stands, in the step of the recursion with that name, for the rows of the round before.
node LastRound : Relation { name DefinitionID; columns []*Column } print "last_round {name} {columns}"

// Distinct keeps one row for each value of the columns in on, or of all columns if on is empty.
node Distinct : Relation { input Relation; on []ColumnRef } print "distinct[ on {on}]"

// Sort orders its input. With partial it orders each partition, until the rewrite pass spells that out.
node Sort : Relation { input Relation; keys []SortKey; partial bool } print "sort[{partial?} partial] {keys}"

// SpreadKind is how a repartition picks a row's partition.
enum SpreadKind {
    round_robin
    hash
    range
    // Neighbouring partitions are merged, so there may be fewer than were asked for.
    coalesce
    // The one key is the partition, as it was when the rows were cached.
    kept
}

// Repartition spreads the rows over count partitions. The rewrite pass turns it into a column where that is observed.
node Repartition : Relation { input Relation; spread SpreadKind; count int64; keys []SortKey; adaptive *Adaptive }
    print "repartition {spread} {count}[ by {keys}]"

// Limit skips offset rows and keeps count rows, all if count is -1. With tail it keeps the last count rows.
node Limit : Relation { input Relation; count int64; offset int64; tail bool } print "limit {count}[ offset {offset}][{tail?} tail]"

// Sample keeps the rows whose draw lies in [lower, upper). A seed gives a row the same draw each time.
// The rewrite pass sets draw, the expression that makes it.
node Sample : Relation { input Relation; lower float; upper float; replacement bool; seed *int64; draw Expr }
