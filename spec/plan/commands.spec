# A command is the root of its plan, and has no columns.

// WriteKind says what a write does to a target that exists.
enum WriteKind {
    // It fails.
    create
    ignore
    append
    overwrite
    // It replaces the partitions that get rows, and keeps the others.
    overwrite_partitions
    // For these three, the input is all that the table holds afterwards.
    delete
    update
    merge
    // The rows stay as they are, and the verb says what changes.
    keep
}

// VerbKind names a statement that only some kinds of table take.
enum VerbKind {
    replace_table, write_to, truncate, drop_partition
    set_properties, unset_properties, add_columns, drop_columns, rename_column, change_column
    add_constraint, drop_constraint, cluster_by, optimize, reorg, vacuum, restore, clone, convert
}

// Write puts the rows of its input, if it has one, into a path or a table. The target's schema is in the order of the input.
node Write : Relation {
    mode WriteKind; target *Source
    // Table is the catalog's entry, if the target has one. With declares, the write makes it or replaces it.
    table *Table; declares bool
    // Afterwards, if set, becomes the entry once the rows are written.
    afterwards *Table
    // Partition limits an overwrite to the partitions that have these values, spelled as in a folder's name.
    partition options
    verb VerbKind; if_exists bool
    // Sources are those that the input reads, as analysis found them.
    sources []*Source
    settings *Mode
    // With by_task, which the rewrite pass sets, the input ends with one more column, an ascending int.
    // It numbers the input's partitions, each of which gets files of its own.
    by_task bool
    input Relation

    // The rest is of logged tables. If the table exists, the target is pinned to the version that the write starts from.
    // Defines replaces the table's definition, with its columns. With reshapes, only the columns become the target's.
    defines *TableDefinition; reshapes bool
    // Effect has a row for each that the write adds, changes or removes: its new values, and then the RowFields.
    // The rewrite pass puts it in the place of the input, and sets by_row.
    effect Relation; by_row bool
    // Clauses are set if a cluster changes the rows by itself. The effect then has the condition and the values of each,
    // for the table's rows, or for their inner join with the source of a merge.
    clauses []*Clause
    // Rules are what new rows must meet. The effect marks a row that does not.
    rules []*Rule
    // Predicate is the condition of a change of rows. An overwrite that has one replaces only the rows that meet it.
    predicate string
    // Numbers names the identity columns that the write has given values.
    numbers []string
    // Answer is the schema of the rows that the statement gives, if any.
    answer *types.Type
    // Upkeep has the arguments of a verb that the provider carries out by itself. An input only tells lineage then.
    upkeep *Upkeep
} print "write {mode} {target}[ {verb}][{declares?} declares][ partition {partition}][{by_task?} by_task][{by_row?} by_row]"

// ChangeKind is what a change does to its object. With none, IF EXISTS or IF NOT EXISTS has left nothing to do.
enum ChangeKind { create, replace, alter, drop, none }

// CatalogChange changes a table, a view, a function, a namespace or a catalog, as the name says. A name without a catalog is that of something temporary.
node CatalogChange : Relation {
    kind ChangeKind; name TableName
    // Before is the table as analysis found it, and after as it is to be, which may be under another name.
    before *Table; after *Table
    namespace *Namespace
    // If_absent lets a creation do nothing if another session came first.
    if_absent bool
    cascade bool
    // Query defines a view. It is analyzed, and not run.
    query Relation
} print "catalog {kind} {name}[ as {after}][{cascade?} cascade]"
