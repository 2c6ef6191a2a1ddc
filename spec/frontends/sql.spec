// SQLFrontend is the frontend for Spark SQL text.
frontend sql {
    protocol "Spark SQL" "4.1" profile "spark-4"
    session "the statements of a script share one session, and each command commits a new snapshot of it."

    supported select, values, join, lateral_join, lateral_view, set_operation, common_table_expression, recursive_cte
    supported subquery, grouping_sets, window, pivot, unpivot, table_function, pipe_syntax, parameter, identifier_clause
    partially_supported hint "hints, DISTRIBUTE BY and CLUSTER BY change how a query runs only on a Spark cluster"
    partially_supported tablesample "the rows drawn differ from Spark's"

    supported set_config, use, variable, execute_immediate, create_view, create_table, create_database, create_function
    supported insert, drop, show, explain
    partially_supported describe "the details of a table or a database have no owner and no times"
    partially_supported alter_table "a table of plain files gains no column with a default, and no partition with a location of its own"
    supported truncate, refresh, cache
    partially_supported delete, update, merge "only for Delta tables"

    partially_supported collation "not on the keys of maps, CHAR or VARCHAR; searching only under UTF8_LCASE"
    unsupported unset_substitution "only a config key that is set, and is no secret, can stand in ${...}"
    supported variant_path
    supported time_travel
    unsupported stream "there is no streaming"
    unsupported transform "it runs a shell command"
    unsupported table_argument "no table function takes a table"
    unsupported sample_by_size "sample by PERCENT, ROWS or BUCKET x OUT OF y"
    unsupported geospatial_type "there are no GEOMETRY and GEOGRAPHY types"
    supported sql_scripting
    unsupported procedure "there are no procedures"
    unsupported multi_select "join the queries with UNION ALL"
    unsupported multi_insert "write one INSERT for each table"
    analyzed insert_directory "create a table with a LOCATION"
    partially_supported insert_replace, generated_column, schema_evolution "only for Delta tables"
    supported create_table_like
    analyzed hive_format "declare the table with USING"
    supported bucketing
    partially_supported clustering "only for Delta tables"
    analyzed partition_transform "tables are partitioned by plain columns only"
    analyzed access_control "there are no users, privileges, masks or row filters"
    supported maintenance, table_history, shallow_clone
    analyzed deep_clone "use SHALLOW CLONE, or CREATE TABLE AS"
    analyzed drop_feature, generate_manifest, fsck, delta_statistics, vacuum_lite, vacuum_inventory, upgrade_uniform, sync_identity "run it with Delta Lake"
    analyzed add_resource "there is no JVM"
    analyzed qualify "filter a subquery"
    analyzed table_constraint "only NOT NULL and DEFAULT are kept"
    unsupported jvm_function, resource "there is no JVM"
    partially_supported statistics "none are kept of partitions, or for ANALYZE TABLES"
    supported alter_column, alter_properties
    partially_supported alter_constraint, alter_clustering "only of Delta tables"
    analyzed alter_metadata "drop the object and create it again"
    unsupported alter_object "drop the object and create it again"
    unsupported describe_object, show_object "functions, catalogs and config keys are not described, and nothing is as JSON"
    unsupported explain_command "only queries are explained"
    unsupported hive_command "it needs a Hive metastore"
}
