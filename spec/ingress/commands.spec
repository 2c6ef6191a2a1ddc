// Command is a request that reads or changes the session or the catalog, and is no relational computation.
family Command

// SetConfig sets a config key, or without a value shows it. With no key it shows every key that is set.
// Statement marks a SET in SQL, which takes no variable for a key.
// With machine_zone, the value is the time zone of the machine that runs the command.
node SetConfig : Command { key string; value *string; statement bool; machine_zone bool }

// ResetConfig gives a key, or every key, its default again.
node ResetConfig : Command { key string }

// Use makes a database, or a catalog, the current one.
node Use : Command { name Path; catalog bool }

// ScopeKind is who sees a view, and for how long.
enum ScopeKind { temporary, global, permanent }

// BindingKind is what a view does when the columns of its query change.
enum BindingKind {
    // It keeps its types, and takes only casts that lose nothing.
    binding
    // It keeps its types, and takes any ANSI cast.
    compensation
    // It keeps its columns, with their new types.
    type_evolution
    // It has the new columns.
    evolution
}

// CreateView names a query.
node CreateView : Command {
    name Path; scope ScopeKind; replace bool; if_not_exists bool; columns []ColumnDefinition; comment string; properties options
    binding BindingKind; collation string
    // Alters marks ALTER VIEW ... AS, which gives a view that exists, temporary or not, another query.
    alters bool
    // Cached caches the view, as CACHE TABLE ... AS does, and eager computes its rows at once.
    cached bool; eager bool
    query Relation
    // Text is the query's SQL. A view that has it resolves its names anew at each use; any other keeps what they meant.
    text string
} print "create_view {name} {scope}[{replace?} replace][{if_not_exists?} if_not_exists][ ({columns})]"

// ColumnDefinition is a column of CREATE TABLE or CREATE VIEW. Default and generated are SQL text.
// Metadata, a JSON object, is that of a client's field, and stands in the place of default and comment.
node ColumnDefinition { name string; type *types.Type; not_null bool; default string; comment *string; metadata string; generated string }
    print "{name}[ {type}][{not_null?} not null][ default {default}]"

// CreateTable declares a table, and with a query fills it.
node CreateTable : Command {
    name Path; replace bool; if_not_exists bool; columns []ColumnDefinition
    // Must_exist marks REPLACE TABLE, which makes no new one.
    must_exist bool
    format string; options options; location string; partitioned_by []string; properties options; comment string
    buckets *Buckets; collation string
    // Spelling is the format as it was written, if that is not in lower case.
    spelling string
    // Keys are the columns that other clauses name, such as a constraint. In a plan that runs, they are those of CLUSTER BY.
    keys []string
    // Unmodelled names a feature of the table that only analysis can do without.
    unmodelled string
    // Like is the table whose columns and layout it takes.
    like Path
    query Relation
}

// ObjectKind is what a command creates, drops or lists.
enum ObjectKind { table, view, database, function, variable, catalog, column }

// DropObject removes a named object.
node DropObject : Command { kind ObjectKind; name Path; if_exists bool; temporary bool; cascade bool }

// CreateDatabase makes a database, or a catalog.
node CreateDatabase : Command { name Path; if_not_exists bool; comment string; location string; catalog bool; properties options; collation string }

// AlterDatabase changes what is given of a database. It adds to its properties.
node AlterDatabase : Command { name Path; comment *string; location string; properties options; collation string }

// Insert adds the rows of a query to a table, by position unless by_name is set or columns are listed.
node Insert : Command {
    table Path; columns []string; partition []PartitionValue; overwrite bool; by_name bool; query Relation
    // Format is the one that the writer of insertInto names. Only with its own does a logged table get the options.
    format string; options options
    // V2 marks a call of writeTo, which Spark takes for no table of plain files.
    v2 bool
    // Replacing limits an overwrite to the rows for which it is true.
    replacing Expr
}

// SaveKind says what a write does to a target that exists.
enum SaveKind {
    // It fails.
    create
    ignore
    append
    overwrite
    // It replaces the partitions that get rows, and keeps the others.
    overwrite_partitions
}

// Save writes the rows of a frame to a path, or to a table that it makes if need be. It appends to a table by name.
node Save : Command {
    table Path; path string; format string; options options; mode SaveKind; partitioned_by []string; buckets *Buckets
    // Keys are the columns of clusterBy.
    keys []string
    query Relation
}

// PartitionValue is one entry of a PARTITION clause. It is dynamic if it has no value.
node PartitionValue { column string; value Expr } print "{column}[={value}]"

// DeclareVariable makes variables of the session, or of the script's block.
node DeclareVariable : Command { names []Name; replace bool; type *types.Type; default Expr }

// SetVariables assigns the columns of a query's one row to session variables.
node SetVariables : Command { names []Name; query Relation }

// AccessKind is what a SQL function declares that it reads.
enum AccessKind { no_data, data }

// CreateFunction defines a SQL function with an expression, or a table function with a query.
node CreateFunction : Command {
    name Path; temporary bool; replace bool; if_not_exists bool; params []ColumnDefinition
    returns *types.Type; body Expr; query Relation; access AccessKind; comment string
    // Text is the SQL from the parameters on, unless it has parameter markers.
    text string
} print "create_function {name}({params})[{temporary?} temporary][{replace?} replace][{if_not_exists?} if_not_exists][ returns {returns}][ = {body}]"

// RegisterFunction gives a Python function a name in the session.
node RegisterFunction : Command { python *function.Python }

// ExecuteImmediate runs the statement that a string expression holds. Arguments with an alias bind by name.
node ExecuteImmediate : Command { text Expr; args []Expr; into []Name }

// Describe lists the columns of a table or of a query, or the facts of one column.
node Describe : Command { table Path; extended bool; query Relation; column string; partition []PartitionValue }

// DescribeDatabase lists the facts of a database.
node DescribeDatabase : Command { name Path; extended bool }

// ShowCurrent names the current catalog and database.
node ShowCurrent : Command {}

// MakerKind is who has made a function.
enum MakerKind { user, system }

// Show lists the objects of a kind, in a database and matching a pattern if those are given.
node Show : Command { kind ObjectKind; database Path; pattern *string; maker MakerKind }

// Explain shows a query's plan or evidence. Mode is a lower-case word, such as "extended" or "lineage".
node Explain : Command { mode string; query Relation }

// Cache has the rows of a table or a frame kept from their first use, or with eager from now. With remove it frees them.
// With neither a table nor a query, it frees all.
node Cache : Command { table Path; query Relation; remove bool; if_exists bool; level string; eager bool }

// QuestionKind is what AskCatalog wants to know.
enum QuestionKind { current, exists, get, list, cached }

// AskCatalog is a call of the catalog API that changes nothing. For a list, name is the database or the table that holds the objects.
node AskCatalog : Command { question QuestionKind; kind ObjectKind; name Path; pattern *string }

// CatalogAnswer is the rows of such a call, as the input of another relation.
node CatalogAnswer : Relation { call AskCatalog }

// Refresh has the files of a table, a view or a path listed anew, and what was cached of them computed anew.
// With recover, it shows the partitions that lie at the table's location.
node Refresh : Command { table Path; path string; recover bool }

// Checkpoint runs a query, and keeps its rows in the session under an id. Without a query it lets them go.
node Checkpoint : Command { id string; query Relation }
