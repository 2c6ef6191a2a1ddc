# Config keys other than the rules. The files of this folder name every key of Spark 4.1 under spark.sql, since any
# other is taken for one that Spark never reads. Of two patterns that match a key, the later one counts.

# Keys that the PySpark client reads.
config "spark.connect.session.planCompression.defaultAlgorithm" string "ZSTD" edge of "ZSTD", "NONE"
config "spark.connect.session.planCompression.threshold" int "10485760" edge
config "spark.python.sql.dataFrameDebugging.enabled" bool "true" edge
config "spark.sql.connect.serverStacktrace.enabled" bool "true" edge
config "spark.sql.execution.arrow.pyspark.selfDestruct.enabled" bool "false" edge
config "spark.sql.execution.pandas.convertToArrowArraySafely" bool "true" edge
config "spark.sql.execution.pandas.inferPandasDictAsMap" bool "false" edge
config "spark.sql.execution.pandas.structHandlingMode" string "legacy" edge of "legacy", "row", "dict"
config "spark.sql.execution.pyspark.binaryAsBytes" bool "true" edge
config "spark.sql.execution.pythonUDF.arrow.enabled" bool "false" edge
config "spark.sql.execution.pythonUDTF.arrow.enabled" bool "false" edge
config "spark.sql.pyspark.inferNestedDictAsStruct.enabled" bool "false" edge
config "spark.sql.pyspark.jvmStacktrace.enabled" bool "false" edge
config "spark.sql.pyspark.legacy.inferArrayTypeFromFirstElement.enabled" bool "false" edge
config "spark.sql.pyspark.legacy.inferMapTypeFromFirstPair.enabled" bool "false" edge
config "spark.sql.pyspark.plotting.max_rows" int "1000" edge
config "spark.sql.repl.eagerEval.enabled" bool "false" edge
config "spark.sql.repl.eagerEval.maxNumRows" int "20" edge
config "spark.sql.repl.eagerEval.truncate" int "20" edge
config "spark.sql.session.localRelationBatchOfChunksSizeBytes" int "1073741824" edge
config "spark.sql.session.localRelationCacheThreshold" int "1048576" edge
config "spark.sql.session.localRelationChunkSizeBytes" int "16777216" edge
config "spark.sql.session.localRelationChunkSizeRows" int "10000" edge
config "spark.sql.session.localRelationSizeLimit" int "3221225472" edge
// The format of a read or a table that names none.
config "spark.sql.sources.default" string "parquet" edge

# Keys that stand for an option of readers and writers.
config "spark.sql.columnNameOfCorruptRecord" string "_corrupt_record" edge
config "spark.sql.files.maxRecordsPerFile" int "0" edge
config "spark.sql.legacy.parquet.nanosAsLong" bool "false" edge
config "spark.sql.parquet.binaryAsString" bool "false" edge
config "spark.sql.avro.compression.codec" string "snappy" edge
config "spark.sql.avro.datetimeRebaseModeInRead" string "CORRECTED" edge of "EXCEPTION", "LEGACY", "CORRECTED"
    formerly "spark.sql.legacy.avro.datetimeRebaseModeInRead"
config "spark.sql.avro.datetimeRebaseModeInWrite" string "CORRECTED" edge of "EXCEPTION", "LEGACY", "CORRECTED"
    formerly "spark.sql.legacy.avro.datetimeRebaseModeInWrite"
config "spark.sql.binaryOutputStyle" string edge of "UTF-8", "BASIC", "BASE64", "HEX", "HEX_DISCRETE"
config "spark.sql.parquet.compression.codec" string "snappy" edge
config "spark.sql.parquet.datetimeRebaseModeInRead" string "CORRECTED" edge of "EXCEPTION", "LEGACY", "CORRECTED"
    formerly "spark.sql.legacy.parquet.datetimeRebaseModeInRead"
config "spark.sql.parquet.datetimeRebaseModeInWrite" string "CORRECTED" edge of "EXCEPTION", "LEGACY", "CORRECTED"
    formerly "spark.sql.legacy.parquet.datetimeRebaseModeInWrite"
config "spark.sql.parquet.inferTimestampNTZ.enabled" bool "true" edge
config "spark.sql.parquet.int96AsTimestamp" bool "true" edge
config "spark.sql.parquet.int96RebaseModeInRead" string "CORRECTED" edge of "EXCEPTION", "LEGACY", "CORRECTED"
    formerly "spark.sql.legacy.parquet.int96RebaseModeInRead"
config "spark.sql.parquet.int96RebaseModeInWrite" string "CORRECTED" edge of "EXCEPTION", "LEGACY", "CORRECTED"
    formerly "spark.sql.legacy.parquet.int96RebaseModeInWrite"
config "spark.sql.parquet.mergeSchema" bool "false" edge
// Unless the session sets it, timestamps are written as TIMESTAMP_MICROS.
config "spark.sql.parquet.outputTimestampType" string "INT96" edge of "INT96", "TIMESTAMP_MICROS", "TIMESTAMP_MILLIS"
config "spark.sql.parquet.reader.respectUnknownTypeAnnotation.enabled" bool "false" edge
config "spark.sql.sources.partitionColumnTypeInference.enabled" bool "true" edge
config "spark.sql.sources.partitionOverwriteMode" string "STATIC" edge of "STATIC", "DYNAMIC"

# Keys that bound a recursive query.
// The most rounds of a recursive query without MAX RECURSION LEVEL, or -1 for any number.
config "spark.sql.cteRecursionLevelLimit" int "100" edge
// The number of rows at which a recursive query without a LIMIT fails, or -1 for none.
config "spark.sql.cteRecursionRowLimit" int "1000000" edge

# Keys that tune Spark's own engine.
config "spark.sql.adaptive.enabled" bool "true" tuning
config "spark.sql.analyzer.maxIterations" int "100" tuning
config "spark.sql.autoBroadcastJoinThreshold" string "10485760b" tuning
config "spark.sql.broadcastTimeout" string "300" tuning
config "spark.sql.constraintPropagation.enabled" bool "true" tuning
config "spark.sql.csv.filterPushdown.enabled" bool "true" tuning
config "spark.sql.defaultCacheStorageLevel" string "MEMORY_AND_DISK" tuning
config "spark.sql.exchange.reuse" bool "true" tuning
config "spark.sql.execution.arrow.localRelationThreshold" string "50331648b" tuning
config "spark.sql.execution.arrow.maxBytesPerBatch" string "67108864b" tuning
config "spark.sql.execution.arrow.maxRecordsPerBatch" int "10000" tuning
config "spark.sql.execution.arrow.pyspark.enabled" bool "false" tuning formerly "spark.sql.execution.arrow.enabled"
config "spark.sql.execution.arrow.pyspark.fallback.enabled" bool "true" tuning
    formerly "spark.sql.execution.arrow.fallback.enabled"
config "spark.sql.execution.topKSortFallbackThreshold" int "2147483632" tuning
config "spark.sql.files.maxPartitionBytes" string "134217728b" tuning
config "spark.sql.files.maxPartitionNum" tuning
config "spark.sql.files.minPartitionNum" tuning
config "spark.sql.files.openCostInBytes" string "4194304b" tuning
config "spark.sql.json.filterPushdown.enabled" bool "true" tuning
config "spark.sql.leafNodeDefaultParallelism" tuning
config "spark.sql.maxBroadcastTableSize" string "8589934592b" tuning
config "spark.sql.maxMetadataStringLength" int "100" tuning
config "spark.sql.maxPlanStringLength" string "2147483632b" tuning
config "spark.sql.maxSinglePartitionBytes" string "134217728b" tuning
config "spark.sql.parquet.aggregatePushdown" tuning
config "spark.sql.parquet.columnarReaderBatchSize" tuning
config "spark.sql.parquet.enableNestedColumnVectorizedReader" tuning
config "spark.sql.parquet.enableNullTypeVectorizedReader" tuning
config "spark.sql.parquet.enableVectorizedReader" tuning
config "spark.sql.parquet.fieldId.read.ignoreMissing" tuning
config "spark.sql.parquet.pushdown.inFilterThreshold" tuning
config "spark.sql.parquet.recordLevelFilter.enabled" tuning
config "spark.sql.pyspark.worker.logging.enabled" bool "false" tuning
config "spark.sql.shuffle.partitions" count "200" tuning
config "spark.sql.shuffledHashJoinFactor" int "3" tuning
config "spark.sql.streaming.*" tuning

# Keys whose other values would change results.
config "spark.sql.allowNamedFunctionArguments" bool "true" fixed
config "spark.sql.analyzer.failAmbiguousSelfJoin" bool "true" fixed
config "spark.sql.ansi.enforceReservedKeywords" bool "false" fixed
config "spark.sql.ansi.relationPrecedence" bool "false" fixed
config "spark.sql.charAsVarchar" bool "false" fixed
config "spark.sql.chunkBase64String.enabled" bool "true" fixed
config "spark.sql.crossJoin.enabled" bool "true" fixed
config "spark.sql.datetime.java8API.enabled" bool "false" fixed
config "spark.sql.defaultCatalog" string "spark_catalog" fixed
config "spark.sql.execution.arrow.useLargeVarTypes" bool "false" fixed
config "spark.sql.files.ignoreCorruptFiles" bool "false" fixed on read
config "spark.sql.files.ignoreMissingFiles" bool "false" fixed on read
config "spark.sql.jsonGenerator.ignoreNullFields" bool "true" fixed
config "spark.sql.legacy.parquet.returnNullStructIfAllFieldsMissing" bool "false" fixed on read "parquet"
config "spark.sql.parquet.fieldId.read.enabled" bool "false" fixed on read "parquet"
config "spark.sql.parquet.fieldId.write.enabled" bool "true" fixed on write "parquet"
config "spark.sql.parquet.int96TimestampConversion" bool "false" fixed on read "parquet"
config "spark.sql.parquet.respectSummaryFiles" bool "false" fixed on read "parquet"
config "spark.sql.parquet.writeLegacyFormat" bool "false" fixed on write "parquet"
config "spark.sql.pivotMaxValues" int "10000" fixed
config "spark.sql.readSideCharPadding" bool "true" fixed
config "spark.sql.retainGroupColumns" bool "true" fixed
config "spark.sql.transposeMaxValues" int "500" fixed
config "spark.sql.variable.substitute" bool "true" fixed

# Keys that belong to the server.
config "spark.sql.catalogImplementation" string "in-memory" static
config "spark.sql.globalTempDatabase" string "global_temp" static
config "spark.sql.queryExecutionListeners" static
config "spark.sql.warehouse.dir" static

# Plug-ins. None is loaded, so only those are accepted that leave plain tables and Spark's own SQL as they are.
// Accepts the extensions of Delta Lake, Iceberg, Hudi and Nessie.
config "spark.sql.extensions" static of
    "io.delta.sql.DeltaSparkSessionExtension",
    "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
    "org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
    "org.projectnessie.spark.extensions.NessieSparkSessionExtensions"
// A catalog and its options. A query that uses it is refused, unless `--catalog` declares a catalog of that name.
config "spark.sql.catalog.*" edge
// Accepts the session catalogs of Delta Lake, Iceberg and Hudi.
config "spark.sql.catalog.spark_catalog" fixed of
    "builtin",
    "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "org.apache.iceberg.spark.SparkSessionCatalog",
    "org.apache.spark.sql.hudi.catalog.HoodieCatalog"
config "spark.sql.catalog.spark_catalog.defaultDatabase" string "default" static
