// SubstraitFrontend is the frontend for Substrait plans.
frontend substrait {
    protocol "Substrait" "0.85" profile "spark-4"
    session "a plan finds its tables in the session that it is given. Its calls carry their own settings."

    supported Rel.read, Rel.filter, Rel.project, Rel.fetch, Rel.sort, Rel.cross, Rel.set, Rel.window, Rel.reference
    partially_supported Rel.aggregate "a measure with no phase is taken to run from its input to its result"
    partially_supported Rel.join "no single joins"
    partially_supported Rel.extension_leaf, Rel.extension_single, Rel.extension_multi "only the incql.* relations"
    partially_supported Rel.write "only INSERT and CTAS, as the root, and with no output"
    partially_supported Rel.ddl "only as the root, to create a table, or to drop a table or a view"
    unsupported Rel.update "use SQL's UPDATE"
    unsupported Rel.hash_join, Rel.merge_join, Rel.nested_loop_join, Rel.exchange, Rel.expand "it is a physical operator"

    supported ReadRel.named_table, ReadRel.virtual_table, ReadRel.filter, ReadRel.best_effort_filter
    partially_supported ReadRel.projection "only of whole columns"
    unsupported ReadRel.local_files, ReadRel.extension_table, ReadRel.iceberg_table "read a named table"

    supported Expression.literal, Expression.if_then, Expression.switch_expression, Expression.singular_or_list
    supported Expression.nested, Expression.lambda, Expression.lambda_invocation, Expression.window_function
    supported Expression.scalar_function
    partially_supported Expression.selection "only of the fields of structs, and at most one query outwards"
    partially_supported Expression.cast "it rounds, parses and prints as Spark does in UTC"
    partially_supported Expression.subquery "no UNIQUE, and of the comparisons only = ANY and <> ALL"
    unsupported Expression.multi_or_list "spell it with AND and OR"
    unsupported Expression.dynamic_parameter, Plan.parameter_bindings "put the values in the plan"
    unsupported Expression.enum, ScalarFunction.args, AggregateFunction.args, WindowFunction.args "use arguments"

    partially_supported standard_function "what the standard leaves open, such as rounding and the order of NaN, is as in Spark"
    supported spark_function

    supported RelCommon.emit
    partially_supported RelCommon.hint, AdvancedExtension.optimization "it changes no result, and is not used"
    unsupported AdvancedExtension.enhancement "it changes the meaning in a way that only its author knows"
    unsupported Plan.type_aliases "spell the types out"
    unsupported type_variation "only DataFusion's layouts of strings and binaries are known"
}
