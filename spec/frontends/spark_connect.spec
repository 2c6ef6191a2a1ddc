// SparkConnectFrontend decodes the plans of Spark Connect clients. A feature is an RPC, or a field of a message as Message.field.
// An extension that holds a message of Delta Connect counts by that message's fields.
frontend spark_connect {
    protocol "Spark Connect" "4.1.2" profile "spark-4"
    session "one for each user and session id, with its own config, views, variables, functions and uploaded data, until it is released or has been idle too long"

    supported rpc.ExecutePlan, rpc.AnalyzePlan, rpc.Config, rpc.Interrupt, rpc.ReattachExecute, rpc.ReleaseExecute, rpc.ReleaseSession,
        rpc.CloneSession, rpc.ArtifactStatus, rpc.FetchErrorDetails
    partially_supported rpc.AddArtifacts "jars, classes and copyFromLocalToFs are refused"

    supported Plan.root, Plan.command, Plan.compressed_operation

    supported AnalyzePlanRequest.schema, AnalyzePlanRequest.tree_string, AnalyzePlanRequest.is_local, AnalyzePlanRequest.is_streaming,
        AnalyzePlanRequest.spark_version, AnalyzePlanRequest.ddl_parse, AnalyzePlanRequest.json_to_ddl, AnalyzePlanRequest.get_storage_level
    partially_supported AnalyzePlanRequest.explain "it shows Prism's plans, not Spark's"
    partially_supported AnalyzePlanRequest.input_files "it lists the files of every read, also those that a filter would skip"
    supported AnalyzePlanRequest.persist, AnalyzePlanRequest.unpersist, Catalog.cache_table, Catalog.uncache_table, Catalog.clear_cache
    supported AnalyzePlanRequest.same_semantics, AnalyzePlanRequest.semantic_hash

    supported Relation.read, Relation.sql, Relation.range, Relation.local_relation, Relation.chunked_cached_local_relation,
        Relation.unresolved_table_valued_function, Relation.with_relations, Relation.catalog
    supported Relation.project, Relation.filter, Relation.with_columns, Relation.with_columns_renamed, Relation.drop, Relation.to_df,
        Relation.to_schema, Relation.subquery_alias, Relation.join, Relation.lateral_join, Relation.set_op, Relation.aggregate, Relation.unpivot,
        Relation.transpose, Relation.sort, Relation.limit, Relation.offset, Relation.tail, Relation.deduplicate
    supported Relation.show_string, Relation.html_string
    supported Relation.fill_na, Relation.drop_na, Relation.replace, Relation.describe, Relation.crosstab, Relation.cov, Relation.corr
    partially_supported Relation.summary, Relation.approx_quantile "of many rows, the quantiles are within the same error as Spark's, and may be other values"
    partially_supported Relation.freq_items "if there are more values than 1 / support, the rare ones that it lists are Spark's only if the partitions and their order are"
    partially_supported Relation.sample, Relation.sample_by "a seed gives Spark's rows if the partitions and their order are Spark's, and never with replacement"
    partially_supported Relation.hint "a hint that does not partition is checked; one for joins reaches a Spark cluster, and the others have no effect"
    partially_supported Relation.repartition, Relation.repartition_by_expression "a row's partition is Spark's if a hash picks it, and may otherwise be another"
    partially_supported Relation.collect_metrics "a query of its own computes the metrics over all rows of the observed frame"
    unsupported Relation.cached_local_relation "upgrade the client, or raise spark.sql.session.localRelationCacheThreshold"
    unsupported Relation.as_of_join "in the place of merge_asof, use a join and a window"
    unsupported Relation.parse "use from_csv or from_json"
    partially_supported Relation.cached_remote_relation, Command.checkpoint_command, Command.remove_cached_remote_relation_command
        "the rows are computed at once, and lineage starts anew at them"

    supported Expression.literal, Expression.unresolved_attribute, Expression.unresolved_function, Expression.call_function,
        Expression.named_argument_expression, Expression.expression_string, Expression.unresolved_star, Expression.unresolved_regex,
        Expression.alias, Expression.cast, Expression.sort_order, Expression.lambda_function, Expression.unresolved_named_lambda_variable,
        Expression.window, Expression.unresolved_extract_value, Expression.update_fields, Expression.subquery_expression
    partially_supported Expression.direct_shuffle_partition_id "it is checked, and has no effect"
    partially_supported UnresolvedAttribute.is_metadata_column "a column of the data that is called _metadata hides it"
    unsupported SubqueryExpression.table_arg_options "no table function takes a table"
    unsupported DataType.udt, DataType.geometry, DataType.geography "Prism has no such type"

    supported Command.sql_command, Command.create_dataframe_view
    supported Command.write_operation, Catalog.recover_partitions, Catalog.create_table
    partially_supported Catalog.create_external_table "it is createTable under its old name"
    partially_supported Command.write_operation_v2 "as in Spark, a table of plain files takes only create"
    supported WriteOperation.bucket_by, WriteOperation.sort_column_names
    partially_supported WriteOperation.clustering_columns, WriteOperationV2.clustering_columns, WriteOperationV2.overwrite_condition,
        Command.merge_into_table_command, Expression.merge_action, MergeIntoTableCommand.with_schema_evolution "only for Delta tables"
        "tables of files cannot be changed row by row"

    supported Catalog.current_catalog, Catalog.set_current_catalog, Catalog.list_catalogs, Catalog.current_database,
        Catalog.set_current_database, Catalog.list_databases, Catalog.get_database, Catalog.database_exists, Catalog.list_tables,
        Catalog.get_table, Catalog.table_exists, Catalog.list_columns, Catalog.function_exists, Catalog.drop_temp_view,
        Catalog.drop_global_temp_view, Catalog.is_cached, Catalog.refresh_table, Catalog.refresh_by_path
    partially_supported Catalog.list_functions, Catalog.get_function "functions have no description and no class name"

    supported Command.register_function, Command.register_table_function
    partially_supported Expression.common_inline_user_defined_function, Relation.group_map, Relation.co_group_map
        "the function runs only with --python"
    partially_supported Relation.map_partitions "the function runs only with --python, and each partition must fit in memory"
    partially_supported Relation.common_inline_user_defined_table_function
        "the function runs only with --python, has no analyze method, and each partition must fit in memory"
    unsupported Relation.common_inline_user_defined_data_source, Command.register_data_source "Python data sources do not run"
    unsupported PythonUDF.additional_includes "add the files with addArtifacts"
    unsupported CommonInlineUserDefinedFunction.scalar_scala_udf, CommonInlineUserDefinedFunction.java_udf, GroupMap.sorting_expressions,
        CoGroupMap.input_sorting_expressions, CoGroupMap.other_sorting_expressions "it needs a JVM"
    unsupported GroupMap.initial_input, GroupMap.is_map_groups_with_state, GroupMap.transform_with_state_info "there is no streaming"
    unsupported MapPartitions.profile_id "there is no cluster"
    unsupported Join.join_data_type "joinWith belongs to typed datasets: use join"
    unsupported Expression.typed_aggregate_expression, Command.execute_external_command, DataSource.predicates "it needs a JVM"
    unsupported Read.is_streaming, Deduplicate.within_watermark, Relation.with_watermark, Relation.apply_in_pandas_with_state,
        Command.write_stream_operation_start, Command.streaming_query_command,
        Command.streaming_query_listener_bus_command "there is no streaming"
    partially_supported Command.streaming_query_manager_command "no stream is ever active"
    unsupported StreamingQueryManagerCommand.await_any_termination, StreamingQueryManagerCommand.add_listener,
        StreamingQueryManagerCommand.remove_listener, StreamingQueryManagerCommand.list_listeners "there is no streaming"
    unsupported Relation.ml_relation, Command.ml_command "there is no machine learning library"
    unsupported Command.pipeline_command "there are no declarative pipelines"
    unsupported Command.get_resources_command, Command.create_resource_profile_command "there is no cluster"

    supported DeltaRelation.scan, DeltaRelation.is_delta_table, DeltaRelation.delete_from_table, DeltaRelation.update_table,
        DeltaRelation.merge_into_table, DeltaRelation.describe_history, DeltaRelation.describe_detail, DeltaRelation.convert_to_delta,
        DeltaRelation.restore_table, DeltaRelation.optimize_table
    supported DeltaCommand.create_delta_table, DeltaCommand.vacuum_table, DeltaCommand.upgrade_table_protocol,
        DeltaCommand.add_feature_support
    partially_supported DeltaCommand.clone_table "the clone must be shallow"
    unsupported DeltaCommand.drop_feature_support, DeltaCommand.generate "run it with Delta Lake"
    unsupported Path.hadoop_conf "set the keys in the session"

    unknown Relation.extension, Relation.unknown, Expression.extension, Command.extension, RequestOption.extension
}
