# Keys that few jobs set, with Spark's defaults.

# Keys whose other values would change results, or which queries are valid.
config "spark.sql.alwaysInlineCommonExpr" bool "false" fixed
config "spark.sql.analyzer.allowSubqueryExpressionsInLambdasOrHigherOrderFunctions" bool "false" fixed
config "spark.sql.analyzer.dontDeduplicateExpressionIfExprIdInOutput" bool "true" fixed
config "spark.sql.analyzer.preferColumnOverLcaInArrayIndex" bool "true" fixed
config "spark.sql.analyzer.scalarSubqueryAllowGroupByColumnEqualToConstant" bool "true" fixed
config "spark.sql.analyzer.sqlFunctionResolution.applyConfOverrides" bool "true" fixed
config "spark.sql.analyzer.unionIsResolvedWhenDuplicatesPerChildResolved" bool "true" fixed
config "spark.sql.analyzer.uniqueNecessaryMetadataColumns" bool "true" fixed
config "spark.sql.assumeAnsiFalseIfNotPersisted.enabled" bool "true" fixed
config "spark.sql.csv.parser.columnPruning.enabled" bool "true" fixed on read "csv"
config "spark.sql.defaultColumn.allowedProviders" string "csv,json,orc,parquet" fixed
config "spark.sql.defaultColumn.enabled" bool "true" fixed
config "spark.sql.defaultColumn.useNullsForMissingDefaultValues" bool "true" fixed
config "spark.sql.enforceTypeCoercionBeforeUnionDeduplication.enabled" bool "true" fixed
config "spark.sql.execution.arrow.pyspark.validateSchema.enabled" bool "false" fixed
config "spark.sql.execution.pythonUDF.arrow.legacy.fallbackOnUDT" bool "false" fixed
config "spark.sql.execution.pythonUDF.pandas.intToDecimalCoercionEnabled" bool "false" fixed
config "spark.sql.files.ignoreInvalidPartitionPaths" bool "false" fixed on read
config "spark.sql.files.supportSecondOffsetFormat" bool "true" fixed on read
config "spark.sql.geospatial.enabled" bool "false" fixed
config "spark.sql.icu.caseMappings.enabled" bool "true" fixed
config "spark.sql.json.enableExactStringParsing" bool "true" fixed
config "spark.sql.json.enablePartialResults" bool "true" fixed
config "spark.sql.jsonGenerator.writeNullIfWithDefaultValue" bool "true" fixed
config "spark.sql.lateralColumnAlias.enableImplicitResolution" bool "true" fixed
config "spark.sql.mapZipWithUsesJavaCollections" bool "true" fixed
config "spark.sql.mergeNestedTypeCoercion.enabled" bool "false" fixed
config "spark.sql.operatorPipeSyntaxEnabled" bool "true" fixed
config "spark.sql.optimizer.decorrelateExistsSubqueryLegacyIncorrectCountHandling.enabled" bool "false" fixed on subquery
config "spark.sql.optimizer.decorrelateInnerQuery.enabled" bool "true" fixed on subquery
config "spark.sql.optimizer.decorrelateJoinPredicate.enabled" bool "true" fixed on subquery
config "spark.sql.optimizer.decorrelateLimit.enabled" bool "true" fixed on subquery
config "spark.sql.optimizer.decorrelateOffset.enabled" bool "true" fixed on subquery
config "spark.sql.optimizer.decorrelatePredicateSubqueriesInJoinPredicate.enabled" bool "true" fixed on subquery
config "spark.sql.optimizer.decorrelateSetOps.enabled" bool "true" fixed on subquery
config "spark.sql.optimizer.decorrelateSubqueryLegacyIncorrectCountHandling.enabled" bool "false" fixed on subquery
config "spark.sql.optimizer.decorrelateSubqueryPreventConstantHoldingForCountBug.enabled" bool "true" fixed on subquery
config "spark.sql.optimizer.decorrelateUnionOrSetOpUnderLimit.enabled" bool "true" fixed on subquery
config "spark.sql.optimizer.enableCsvExpressionOptimization" bool "true" fixed
config "spark.sql.optimizer.enableJsonExpressionOptimization" bool "true" fixed
config "spark.sql.optimizer.excludeSubqueryRefsFromRemoveRedundantAliases.enabled" bool "true" fixed
config "spark.sql.optimizer.metadataOnly" bool "false" fixed
config "spark.sql.optimizer.optimizeOneRowRelationSubquery" bool "true" fixed on subquery
config "spark.sql.optimizer.optimizeOneRowRelationSubquery.alwaysInline" bool "true" fixed on subquery
config "spark.sql.optimizer.optimizeUncorrelatedInSubqueriesInJoinCondition.enabled" bool "true" fixed
config "spark.sql.optimizer.preserveAliasMetadataWhenCollapsingProjects" bool "true" fixed
config "spark.sql.optimizer.pullOutNestedDataOuterRefExpressions.enabled" bool "true" fixed on subquery
config "spark.sql.optimizer.scalarSubqueryUseSingleJoin" bool "true" fixed on subquery
config "spark.sql.optimizer.wrapExistsInAggregateFunction" bool "true" fixed on subquery
config "spark.sql.orderingAwareLimitOffset" bool "true" fixed
config "spark.sql.parser.eagerEvalOfUnresolvedInlineTable" bool "true" fixed
config "spark.sql.preserveCharVarcharTypeInfo" bool "false" fixed
config "spark.sql.prioritizeOrdinalResolutionInSort.enabled" bool "true" fixed
config "spark.sql.runCollationTypeCastsBeforeAliasAssignment.enabled" bool "true" fixed
config "spark.sql.scripting.continueHandlerEnabled" bool "false" fixed
config "spark.sql.scripting.enabled" bool "true" fixed
config "spark.sql.selfJoinAutoResolveAmbiguity" bool "true" fixed
config "spark.sql.stableDerivedColumnAlias.enabled" bool "false" fixed
config "spark.sql.timeType.enabled" bool "false" edge
config "spark.sql.tvf.allowMultipleTableArguments.enabled" bool "false" fixed
config "spark.sql.useCommonExprIdForAlias" bool "true" fixed
config "spark.sql.variant.allowDuplicateKeys" bool "false" fixed
config "spark.sql.variant.allowReadingShredded" bool "true" fixed on read "parquet"
config "spark.sql.variant.inferShreddingSchema" bool "true" fixed on write "parquet"
config "spark.sql.variant.shredding.maxSchemaDepth" int "50" fixed on write "parquet"
config "spark.sql.variant.shredding.maxSchemaWidth" int "300" fixed on write "parquet"
config "spark.sql.variant.writeShredding.enabled" bool "true" fixed on write "parquet"
config "spark.sql.hive.convertCTAS" bool "false" fixed
config "spark.sql.hive.manageFilesourcePartitions" bool "true" fixed on read
config "spark.sql.parquet.ignoreVariantAnnotation" bool "false" fixed on read "parquet"
config "spark.sql.parquet.variant.annotateLogicalType.enabled" bool "true" fixed on write "parquet"
config "spark.sql.runSQLOnFiles" bool "true" fixed
config "spark.sql.sources.validatePartitionColumns" bool "true" fixed on read
config "spark.sql.timeTravelTimestampKey" string "timestampAsOf" fixed on read
config "spark.sql.timeTravelVersionKey" string "versionAsOf" fixed on read
config "spark.sql.variant.forceShreddingSchemaForTest" fixed on write "parquet"
config "spark.sql.view.maxNestedViewDepth" int "100" fixed

# Keys that Spark has removed, and takes only with what was their default.
config "spark.sql.ansi.strictIndexOperator" fixed of "true"
config "spark.sql.execution.pandas.respectSessionTimeZone" fixed of "true"
config "spark.sql.fromJsonForceNullableSchema" fixed of "true"
config "spark.sql.hive.verifyPartitionPath" fixed of "false" on read
config "spark.sql.legacy.allowCreatingManagedTableUsingNonemptyLocation" fixed of "false" on write
config "spark.sql.legacy.compareDateTimestampInTimestamp" fixed of "true"
config "spark.sql.parquet.int64AsTimestampMillis" fixed of "false" on write "parquet"

# Keys that belong to the server.
config "spark.sql.broadcastExchange.maxThreadThreshold" int "128" static
config "spark.sql.cache.serializer" string "org.apache.spark.sql.execution.columnar.DefaultCachedBatchSerializer" static
config "spark.sql.debug" bool "false" static
config "spark.sql.defaultUrlStreamHandlerFactory.enabled" bool "true" static
config "spark.sql.event.truncate.length" int "2147483647" static
config "spark.sql.extensions.test.loadFromCp" bool "true" static
config "spark.sql.filesourceTableRelationCacheSize" int "1000" static
config "spark.sql.legacy.sessionInitWithConfigDefaults" bool "false" static
config "spark.sql.metadataCacheTTLSeconds" string "-1000ms" static
config "spark.sql.resultQueryStage.maxThreadThreshold" int "1024" static
config "spark.sql.shuffleExchange.maxThreadThreshold" int "1024" static
config "spark.sql.sources.disabledJdbcConnProviderList" string "" static
config "spark.sql.sources.schemaStringLengthThreshold" int "4000" static
config "spark.sql.subquery.maxThreadThreshold" int "16" static
