# Plain and logged formats are read and written by backends/storage. A logged table keeps its own definition,
# and takes changes of single rows. One with by_path may stand in the place of a database,
# as in parquet.`path`. An option has other names after "or", a default for the page, and a config key that sets it.

// Columnar files, which an engine may read by itself.
format parquet "Parquet" plain by_path
// Delimited text.
format csv "CSV" plain by_path
// A record on each line, or one document in each file.
format json "JSON" plain by_path
// A row for each line, in the one column `value`.
format text "text" plain by_path
// Rows in a binary encoding, behind their schema.
format avro "Avro" plain by_path
// A row for each element with a given name.
format xml "XML" plain by_path
// Tables with a log of versions.
format delta "Delta Lake" logged by_path

format orc "ORC" by_path
format binaryfile "binary files" by_path
format iceberg "Iceberg"
format hudi "Hudi"
format hive "Hive"
format image "images"
format libsvm "LIBSVM"
format jdbc "JDBC"
format kafka "Kafka"
format noop "no output"

options "Every format" {
    // The folder below which names such as `year=2024` are partition columns.
    read basePath
    // Only files whose names match this pattern are read.
    read pathGlobFilter
    // Reads all subfolders, and takes none for a partition.
    read recursiveFileLookup = "false"
    // Only files that were changed before a time such as `2024-01-31T12:00:00` are read.
    read modifiedBefore
    // Only files that were changed after it are read.
    read modifiedAfter
    // Refused unless it is false.
    read ignoreCorruptFiles = "false"
    // Refused unless it is false.
    read ignoreMissingFiles = "false"
    // If false, partition columns without a declared type are strings.
    read inferPartitionTypes = "true" key "spark.sql.sources.partitionColumnTypeInference.enabled"
    // The string column that takes the text of a malformed record.
    read columnNameOfCorruptRecord = "_corrupt_record" key "spark.sql.columnNameOfCorruptRecord"
    // The zone of timestamps that name none, in text and in the names of folders. The default is the session's.
    read write timeZone
    // With `dynamic`, an overwrite replaces only the partitions that get rows.
    write partitionOverwriteMode = "static" key "spark.sql.sources.partitionOverwriteMode"
    // If positive, the most rows in a file.
    write maxRecordsPerFile = "0" key "spark.sql.files.maxRecordsPerFile"
    // An overwrite gives a Delta table the columns and the partitioning of the frame. It has no effect on plain files.
    write overwriteSchema
}

options "Parquet" for parquet {
    // Infers the schema from all files, and not from the first.
    read mergeSchema = "false" key "spark.sql.parquet.mergeSchema"
    // The calendar of old dates and INT64 timestamps in a file that Spark did not write:
    // `CORRECTED`, `LEGACY`, or `EXCEPTION` to fail at one.
    read datetimeRebaseMode = "CORRECTED" key "spark.sql.parquet.datetimeRebaseModeInRead"
    // The same for INT96 timestamps.
    read int96RebaseMode = "CORRECTED" key "spark.sql.parquet.int96RebaseModeInRead"
    // `snappy`, `zstd`, `gzip`, `brotli`, `lz4_raw` or `none`. `lz4` writes `LZ4_RAW` too.
    write compression or parquet.compression = "snappy" key "spark.sql.parquet.compression.codec"

    // Infers a string for a binary column that has no annotation.
    read setting "spark.sql.parquet.binaryAsString"
    // If false, a timestamp that is not marked as an instant is inferred as one all the same.
    read setting "spark.sql.parquet.inferTimestampNTZ.enabled"
    // Infers `VOID` for a column of nulls only.
    read setting "spark.sql.parquet.reader.respectUnknownTypeAnnotation.enabled"
    // Infers `BIGINT` for timestamps in nanoseconds.
    read setting "spark.sql.legacy.parquet.nanosAsLong"
    // If false, the type of an INT96 column is not inferred.
    read setting "spark.sql.parquet.int96AsTimestamp"
    // At an old date, `EXCEPTION` fails the write and `LEGACY` writes it in the Julian calendar.
    write setting "spark.sql.parquet.datetimeRebaseModeInWrite"
    // The same for timestamps, unless `outputTimestampType` names another type than `INT96`.
    write setting "spark.sql.parquet.int96RebaseModeInWrite"
    // `TIMESTAMP_MICROS`, which is the default here, `TIMESTAMP_MILLIS` or `INT96`.
    write setting "spark.sql.parquet.outputTimestampType"
}

options "Delta Lake" for delta {
    // The version that is read.
    read versionAsOf
    // Reads the last version that was committed by this time.
    read timestampAsOf
    // Reads the changes of rows, and not the rows.
    read readChangeFeed or readChangeData = "false"
    // The first version whose changes are read.
    read startingVersion
    // The same as a time.
    read startingTimestamp
    // The last version whose changes are read.
    read endingVersion
    // The same as a time.
    read endingTimestamp
    // The table gains the columns and fields that it lacks. The key holds for `INSERT` and `MERGE` too.
    write mergeSchema = "false" key "spark.databricks.delta.schema.autoMerge.enabled"
    // An overwrite replaces only the rows that meet this condition, which each new row must meet.
    write replaceWhere
    // If false, the write only moves rows to other files, and the change feed leaves it out.
    write dataChange = "true"
    // A note for the table's history.
    write userMetadata key "spark.databricks.delta.commitInfo.userMetadata"
    // Names the writer, for `txnVersion`.
    write txnAppId key "spark.databricks.delta.write.txnAppId"
    // The write does nothing if its writer has committed this number, or a greater one.
    write txnVersion key "spark.databricks.delta.write.txnVersion"
    // As for Parquet.
    write compression = "snappy" key "spark.sql.parquet.compression.codec"
    // Has no effect.
    write optimizeWrite
}

options "CSV, JSON and text" for csv, json, text {
    // What ends a line. By default a reader takes any of `\n`, `\r\n` and `\r`, and a writer `\n`.
    read write lineSep
    // `UTF-8`, `ISO-8859-1`, `US-ASCII`, `UTF-16`, `UTF-16BE`, `UTF-16LE` or `UTF-32`. Text takes only the first.
    read write encoding or charset = "UTF-8"
    // `gzip`, `zstd`, `deflate` or `none`. A reader goes by the ending: `.gz`, `.bz2`, `.zst` or `.deflate`.
    write compression or codec = "none"
}

options "CSV and JSON" for csv, json {
    // What cannot be read is null under `PERMISSIVE`. `DROPMALFORMED` drops its record, and `FAILFAST` fails.
    read mode = "PERMISSIVE"
    // A CSV record may have several lines, and a JSON file is one document.
    read multiLine = "false"
    // Must be above 0. Inference sees every record all the same.
    read samplingRatio = "1"
    // A pattern such as `dd.MM.yyyy`.
    read write dateFormat
    // The pattern of a `TIMESTAMP`.
    read write timestampFormat
    // The pattern of a `TIMESTAMP_NTZ`.
    read write timestampNTZFormat
    // Reads what does not fit its pattern as a cast would.
    read enableDateTimeParsingFallback
    // Any other than English is refused.
    read write locale = "en-US"
    // Refused.
    read singleVariantColumn
    // Not in Spark. Follows a byte order mark, and allows code pages such as `windows-1252` as `encoding`.
    // CSV: trims spaces, drops empty rows and empty last fields, and reads `inf` and `nan`.
    // JSON: allows nothing after a record.
    read tidy = "false"

    // With `LEGACY`, dates and timestamps are read and written as in Spark 2, unless `tidy` is set.
    read write setting "spark.sql.legacy.timeParserPolicy"
}

options "CSV" for csv {
    // What separates fields.
    read write sep or delimiter = ","
    // The character around a field that holds a separator.
    read write quote = "\""
    // The character that makes a quote within quotes text.
    read write escape = "\\"
    // The character that makes the `escape` text.
    read write charToEscapeQuoteEscaping
    // Lines that start with this character are passed over.
    read write comment
    // The first record of each file names the columns.
    read write header = "false"
    // Trims the start of a field. It is false for a reader, and true for a writer.
    read write ignoreLeadingWhiteSpace
    // The same for its end.
    read write ignoreTrailingWhiteSpace
    // The text of a null. The default is none at all.
    read write nullValue
    // The text of an empty string. A writer's default is `""`.
    read write emptyValue
    // Infers types from all records. Otherwise every column is a string.
    read inferSchema = "false"
    // Lets inference find dates.
    read preferDate = "true"
    // If false, each file's header must have the names of the schema.
    read enforceSchema = "true"
    // If false, a record with too many or too few fields is malformed whichever columns a query reads.
    // It is true unless `multiLine` is.
    read columnPruning
    // The text of a NaN.
    read nanValue = "NaN"
    // The text of infinity.
    read positiveInf = "Inf"
    // The text of negative infinity.
    read negativeInf = "-Inf"
    // A record with more fields fails the read.
    read maxColumns = "20480"
    // A longer field fails the read.
    read maxCharsPerColumn
    // Also `STOP_AT_CLOSING_QUOTE` or `RAISE_ERROR`. `BACK_TO_DELIMITER` and `SKIP_VALUE` are refused.
    read unescapedQuoteHandling = "STOP_AT_DELIMITER"
    // Has no effect.
    read maxMalformedLogPerPartition
    // Has no effect.
    read inputBufferSize
    // Quotes a field that holds a quote.
    write escapeQuotes = "true"
    // Quotes every field.
    write quoteAll = "false"
    // Three letters that end the names of the files.
    write extension = "csv"
    // Not in Spark. How many lines come before the header.
    read skipLines = "0"
    // Not in Spark. What starts the fraction of a number.
    read decimalMark
    // Not in Spark. What separates thousands.
    read groupMark
    // Not in Spark. Texts, separated by commas, that are null in any column but a string.
    read missingValues

    // How a binary is spelled.
    write setting "spark.sql.binaryOutputStyle"
}

options "JSON" for json {
    // Infers a string for every number and boolean.
    read primitivesAsString = "false"
    // Infers a decimal, where one fits, for a number with a fraction.
    read prefersDecimal = "false"
    // Infers timestamps from strings.
    read inferTimestamp = "false"
    // Inference leaves out a field that is always null or empty.
    read dropFieldIfAllNull = "false"
    // Comments as in Java.
    read allowComments = "false"
    // `{a: 1}`.
    read allowUnquotedFieldNames = "false"
    // `{'a': 'b'}`.
    read allowSingleQuotes = "true"
    // `007`.
    read allowNumericLeadingZeros = "false"
    // `NaN` and `Infinity`.
    read allowNonNumericNumbers = "true"
    // `"\$"`.
    read allowBackslashEscapingAnyCharacter = "false"
    // A raw tab, or another control character, within a string.
    read allowUnquotedControlChars = "false"
    // Leaves out the fields that are null.
    write ignoreNullFields = "true"
    // Refused unless it is false.
    write pretty = "false"
    // Refused unless it is false.
    write writeNonAsciiCharacterAsCodePoint = "false"
}

options "Text" for text {
    // A row for each file.
    read wholetext = "false"
}

options "Avro" for avro {
    // A schema in JSON. A reader resolves each file's own against it, with its defaults, aliases and wider types.
    // A writer writes by it, and so can make enums, fixed sizes and unions.
    read write avroSchema
    // Refused.
    read write avroSchemaUrl
    // Matches the fields of the frame to those of Avro by their places, and not by their names.
    read write positionalFieldMatching = "false"
    // If false, only files that end in `.avro` are read.
    read ignoreExtension = "true"
    // The calendar of old dates and timestamps in a file that Spark did not write:
    // `CORRECTED`, `LEGACY`, or `EXCEPTION` to fail at one.
    read datetimeRebaseMode = "CORRECTED" key "spark.sql.avro.datetimeRebaseModeInRead"
    // Names the members of a union by their types, as in `member_int`, and not `member0`.
    read enableStableIdentifiersForUnionType = "false"
    // What starts such a name.
    read stableIdentifierPrefixForUnionType = "member_"
    // From 1 to 15: how many levels of a record that holds itself are read. Without it, such a schema is an error.
    read recursiveFieldMaxDepth
    // The name of the outermost record.
    write recordName = "topLevelRecord"
    // Its namespace.
    write recordNamespace
    // `snappy`, `deflate`, `zstandard` or `uncompressed`. A reader takes `bzip2` too. `xz` is refused.
    write compression = "snappy" key "spark.sql.avro.compression.codec"

    // At an old date, `EXCEPTION` fails the write and `LEGACY` writes it in the Julian calendar.
    write setting "spark.sql.avro.datetimeRebaseModeInWrite"
}

options "XML" for xml {
    // The name of the elements that are rows. It must be given.
    read write rowTag
    // What starts the name of a field that is an attribute.
    read write attributePrefix = "_"
    // The field for the text of an element that has attributes or children.
    read write valueTag = "_VALUE"
    // The text of a null. Without it, a writer leaves a null out.
    read write nullValue
    // A pattern such as `dd.MM.yyyy`.
    read write dateFormat
    // The pattern of a `TIMESTAMP`.
    read write timestampFormat
    // The pattern of a `TIMESTAMP_NTZ`.
    read write timestampNTZFormat
    // Any other than English is refused.
    read write locale = "en-US"
    // `PERMISSIVE`, `DROPMALFORMED` or `FAILFAST`.
    read mode = "PERMISSIVE"
    // If false, every value is inferred as a string.
    read inferSchema = "true"
    // Must be above 0. Inference sees every record all the same.
    read samplingRatio = "1"
    // Infers a decimal, where one fits, for a number with a fraction.
    read prefersDecimal = "false"
    // If false and without a `dateFormat`, a date is whatever a cast takes for one.
    read preferDate = "true"
    // Passes over attributes.
    read excludeAttribute = "false"
    // Takes the prefixes off names.
    read ignoreNamespace = "false"
    // Trims values.
    read ignoreSurroundingSpaces = "true"
    // The string or array of strings that takes the elements for which a struct has no field.
    read wildcardColName = "xs_any"
    // Refused.
    read rowValidationXSDPath
    // Refused.
    read singleVariantColumn
    // Refused unless it is true.
    read multiLine = "true"
    // Refused unless it is false.
    read useLegacyXMLParser = "false"
    // The outermost element, with up to four attributes: `books lang="en"`.
    write rootTag = "ROWS"
    // What stands between `<?xml` and `?>`. If it is empty, there is no such line.
    write declaration = "version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\""
    // The name of the items of an array within an array.
    write arrayElementName = "item"
    // What indents each level: by default four spaces. If it is empty, each row is one line.
    write indent
    // If false, a name that XML does not allow is written all the same.
    write validateName = "true"
    // As for CSV. The `declaration` should name it too: as in Spark, a reader goes by the file alone.
    write encoding or charset = "UTF-8"
    // As for CSV.
    write compression = "none"

    // How a binary is spelled.
    read write setting "spark.sql.binaryOutputStyle"
    // With `LEGACY`, dates and timestamps are written as in Spark 2, and reading them is refused.
    read write setting "spark.sql.legacy.timeParserPolicy"
}
