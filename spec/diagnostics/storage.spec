error ALL_PARTITION_COLUMNS_NOT_ALLOWED analysis "KD005" spark()
error AVRO_CANNOT_WRITE_NULL_FIELD runtime "22004" spark(name, dataType)
error CODEC_SHORT_NAME_NOT_FOUND illegal_argument "42704" spark(codecName)
error INVALID_COLUMN_NAME_AS_PATH analysis "46121" spark(datasource, columnName)
error STDS_INVALID_OPTION_VALUE.WITH_MESSAGE analysis "42616" spark(optionName, message)
error XML_ROW_TAG_MISSING analysis "42KDF" spark(rowTag)
error CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION illegal_argument "56038" spark(codecName, availableCodecs)
error CONFLICTING_DIRECTORY_STRUCTURES runtime "KD009" spark(discoveredBasePaths)
error CONFLICTING_PARTITION_COLUMN_NAMES runtime "KD009" spark(distinctPartColLists, suspiciousPaths)
error DATA_SOURCE_NOT_FOUND general "42K02" spark(provider)
error EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE analysis "0A000" spark(format)
error EXCEED_LIMIT_LENGTH runtime "54006" spark(limit)
error EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE analysis "42809" spark(operation, viewName)
error EXPECT_TABLE_NOT_VIEW.USE_ALTER_VIEW analysis "42809" spark(operation, viewName)
error EXPECT_VIEW_NOT_TABLE.USE_ALTER_TABLE analysis "42809" spark(tableName, operation)
error FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH general "KD001" spark(path, column, expectedType, actualType)
error INCOMPATIBLE_DATA_FOR_TABLE.AMBIGUOUS_COLUMN_NAME analysis "KD000" spark(tableName, colName)
error INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS analysis "KD000" spark(tableName, extraColumns)
error INCONSISTENT_BEHAVIOR_CROSS_VERSION.READ_ANCIENT_DATETIME upgrade "42K0B" spark(format, config, option)
error INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS analysis "21S01" spark(tableName, tableColumns, dataColumns)
error INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS analysis "21S01" spark(tableName, tableColumns, dataColumns)
error INVALID_CORRUPT_RECORD_TYPE analysis "42804" spark(columnName, actualType)
error INVALID_PARTITION_COLUMN_DATA_TYPE analysis "0A000" spark(type)
error NON_PARTITION_COLUMN analysis "42000" spark(columnName)
error INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY analysis "42601" spark(name)
error INVALID_PARTITION_VALUE runtime "42846" spark(value, dataType, columnName)
error INVALID_SCHEMA_OR_RELATION_NAME analysis "42602" spark(name)
error LOCATION_ALREADY_EXISTS runtime "42710" spark(identifier, location)
error PARTITIONS_NOT_FOUND analysis "428FT" spark(partitionList, tableName)
error PATH_ALREADY_EXISTS analysis "42K04" spark(outputPath)
error TASK_WRITE_FAILED general "58030" spark(path)
error UNSUPPORTED_FEATURE.QUERY_ONLY_CORRUPT_RECORD_COLUMN analysis "0A000" spark()
error UNSUPPORTED_OVERWRITE.TABLE analysis "42902" spark(table)
// An option of a reader or a writer has a value that it does not take.
error INVALID_OPTION illegal_argument "22023"
// A file under --catalog can be read in more than one way.
error AMBIGUOUS_FILE analysis "42KD9"
// The catalog of a warehouse cannot be read or written.
error WAREHOUSE_FAILED general "58030"
// A Python UDF raised an exception, or its worker died.
error PYTHON_EXCEPTION python "38000"
error NOT_A_PARTITIONED_TABLE analysis "42809" spark(operation, tableIdentWithDB)
// A path leads out of the folder of --root.
error PATH_OUTSIDE_ROOT analysis "42501"
error COLUMN_NOT_FOUND analysis "42703" spark(colName, caseSensitiveConfig)
error EXPECT_PERMANENT_VIEW_NOT_TEMP analysis "42809" spark(operation, viewName)
error INVALID_BUCKET_COUNT analysis "22003" spark(bucketingMaxBuckets, numBuckets)
error SORT_BY_WITHOUT_BUCKETING analysis "42601" spark()
error UNSUPPORTED_FEATURE.ANALYZE_VIEW analysis "0A000" spark()
