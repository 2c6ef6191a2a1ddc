# The commands that change or inspect one table.

// AddColumns adds columns to a table, or fields to its structs.
node AddColumns : Command { table Path; columns []NewColumn }

// NewColumn comes last in the table, or in the struct that within names, unless it is given a place.
node NewColumn { within Path; column ColumnDefinition; first bool; after string }
    print "[{within}.]{column}[{first?} first][ after {after}]"

// ChangeColumns drops columns, or changes what is given of one. A name may lead into a struct.
node ChangeColumns : Command {
    table Path; columns []Name; drop bool; to string; type *types.Type; if_exists bool
    // Default is SQL text. An empty one takes the default off.
    comment *string; default *string
    set_not_null bool; drop_not_null bool; first bool; after string
}

// SetProperties gives a table properties, or takes some off. Its comment is the property "comment".
// A Delta table's protocol follows "delta.minReaderVersion", "delta.minWriterVersion" and "delta.feature.NAME".
// View tells ALTER VIEW from ALTER TABLE.
node SetProperties : Command { table Path; set options; unset []string; view bool }

// SetLocation points a table at other files.
node SetLocation : Command { table Path; location string }

// BindView changes what a view does when the columns of its query change.
node BindView : Command { view Path; binding BindingKind }

// AddPartitions makes partitions of a table known. They may have no files yet.
node AddPartitions : Command { table Path; partitions [][]PartitionValue; if_not_exists bool }

// ShowCreate gives the statement that makes a table or a view.
node ShowCreate : Command { table Path; as_serde bool }

// AddConstraint has a condition, whose SQL is text, hold for each row of a table.
node AddConstraint : Command { table Path; name string; condition Expr; text string }

// DropConstraint undoes AddConstraint.
node DropConstraint : Command { table Path; name string; if_exists bool }

// ClusterBy names the columns by which Optimize arranges a table. There may be none.
node ClusterBy : Command { table Path; columns []Name }

// TagColumn gives tags to a column, or takes them off. Each is a key, or "key=value".
node TagColumn : Command { table Path; column Name; tags []string; unset bool }

// Maintain changes neither the columns of its table, if it has one, nor rows that analysis could follow.
// Its expressions and its partition must fit the table. Unmodelled is as in CreateTable.
node Maintain : Command { table Path; exprs []Expr; partition []PartitionValue; unmodelled string }

// LoggedTable is its input, a read of the named table, which must be one of a logged format.
node LoggedTable : Relation { input Relation; name Path; format string }

// AskLogged asks whether a path lies in a table of a logged format.
node AskLogged : Command { format string; path string }

// AnalyzeTable asks for the statistics of a table, or without one for those of a database's tables.
node AnalyzeTable : Command { table Path; database Path; partition []PartitionValue; columns []string; all_columns bool; no_scan bool }

// ShowTableDetails lists the tables of a database that match a pattern, each with a text of its details.
node ShowTableDetails : Command { database Path; pattern string }

// RenameTable gives a table or a view another name. View tells ALTER VIEW from ALTER TABLE.
node RenameTable : Command { table Path; to Path; view bool }

// DropPartition removes the partitions that have these values.
node DropPartition : Command { table Path; partition []PartitionValue; if_exists bool }

// Truncate removes the rows of a table, or of the partitions that have these values.
node Truncate : Command { table Path; partition []PartitionValue }

// ShowColumns lists the names of a table's columns.
node ShowColumns : Command { table Path }

// ShowProperties lists a table's properties, or one of them.
node ShowProperties : Command { table Path; key *string }

// ShowPartitions lists a table's partitions, or those that have these values.
node ShowPartitions : Command { table Path; partition []PartitionValue }

// Delete removes the rows for which the predicate is true, or all rows.
node Delete : Command { table Path; alias string; predicate Expr }

// Update assigns to the rows for which the predicate is true, or to all rows.
node Update : Command { table Path; alias string; assignments []Assignment; predicate Expr }

// Assignment gives a column, or a field of one, a value.
node Assignment { column Path; value Expr } print "{column} = {value}"

// Merge changes a table by the rows of a source that match, or do not match, its rows.
// With evolves, the table gains the columns that the actions assign.
node Merge : Command { table Path; alias string; source Relation; condition Expr; actions []MergeAction; evolves bool }

// MatchKind is the rows that a MergeAction applies to.
enum MatchKind { both, source_only, target_only }

// MergeAction deletes, or else updates or inserts. Without assignments it takes every column from the source by name.
node MergeAction { when MatchKind; condition Expr; delete bool; assignments []Assignment }
    print "when {when}[ and {condition}][{delete?} delete][ set({assignments})]"

// FitTable gives rows the columns of the table that they are written to: in its order, cast to its types, and with its defaults.
// The input's columns match by name, or else by position: the listed columns, or all that the partition does not fix.
node FitTable : Relation { input Relation; table Path; schema *types.Type; columns []string; by_name bool; partition []PartitionValue }
