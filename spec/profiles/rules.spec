// ANSI makes overflow, division by zero and bad casts errors, and picks the stricter coercion rules.
config "spark.sql.ansi.enabled" bool "true" rule ansi in ansi_mode
// CaseSensitive makes names match only in the same case.
config "spark.sql.caseSensitive" bool "false" rule case_sensitive in identifier_resolution
// TimeZone is the zone in which timestamps are read and shown.
config "spark.sql.session.timeZone" zone "UTC" rule time_zone in time
// PrecisionLoss lets decimal arithmetic give up scale to keep integer digits.
config "spark.sql.decimalOperations.allowPrecisionLoss" bool "true" rule precision_loss in decimals
// DuplicateKeys says what building a map with a repeated key does.
config "spark.sql.mapKeyDedupPolicy" string "EXCEPTION" rule duplicate_keys in ansi_mode of "EXCEPTION", "LAST_WIN"
// OrderByOrdinal makes an integer in ORDER BY stand for a select item.
config "spark.sql.orderByOrdinal" bool "true" rule order_by_ordinal in ordering
// GroupByOrdinal makes an integer in GROUP BY stand for a select item.
config "spark.sql.groupByOrdinal" bool "true" rule group_by_ordinal in identifier_resolution
// GroupByAliases lets GROUP BY name a select item's alias.
config "spark.sql.groupByAliases" bool "true" rule group_by_aliases in identifier_resolution
// DoubleQuotedNames makes "x" a name and not a string, in ANSI mode.
config "spark.sql.ansi.doubleQuotedIdentifiers" bool "false" rule double_quoted_names in identifier_resolution
// TimeParser is LEGACY if patterns of dates and times are those of Spark 2. EXCEPTION is refused.
config "spark.sql.legacy.timeParserPolicy" string "CORRECTED" rule time_parser in time rare of "LEGACY", "CORRECTED"
    refusing "EXCEPTION"

// ViewBindings lets a view have a WITH SCHEMA clause.
config "spark.sql.legacy.viewSchemaBindingMode" bool "true" rule view_bindings in coercion rare

// ViewCompensation makes COMPENSATION, and not BINDING, the default of that clause.
config "spark.sql.legacy.viewSchemaCompensation" bool "true" rule view_compensation in coercion rare

// RawStrings leaves the backslashes of string literals as they are.
config "spark.sql.parser.escapedStringLiterals" bool "false" rule raw_strings in coercion rare

// DatabaseCollations lets a database have a default collation.
config "spark.sql.collation.schemaLevel.enabled" bool "false" rule database_collations in collation rare

// TimestampType is what TIMESTAMP means.
config "spark.sql.timestampType" string "TIMESTAMP_LTZ" rule timestamp_type in time rare of "TIMESTAMP_LTZ", "TIMESTAMP_NTZ"

// StorePolicy is LEGACY if an insert into plain files takes any cast, and gives null where that fails.
config "spark.sql.storeAssignmentPolicy" string "ANSI" rule store_policy in coercion rare
    of "ANSI", "LEGACY" refusing "STRICT"

// ConcatAsText makes concat give a string for binaries.
config "spark.sql.function.concatBinaryAsString" bool "false" rule concat_as_text in coercion rare

// EltAsText makes elt give a string for binaries.
config "spark.sql.function.eltOutputAsString" bool "false" rule elt_as_text in coercion rare

// SizeOfNull makes the size of null -1, unless ANSI mode is on.
config "spark.sql.legacy.sizeOfNull" bool "true" rule size_of_null in null_and_nan rare

// QuotedPatterns makes a name in backticks in a select list a regular expression.
config "spark.sql.parser.quotedRegexColumnNames" bool "false" rule quoted_patterns in identifier_resolution rare

// FlatSetOperators gives INTERSECT the precedence of UNION.
config "spark.sql.legacy.setopsPrecedence.enabled" bool "false" rule flat_set_operators in ordering rare

// HavingAsWhere makes HAVING without GROUP BY a filter.
config "spark.sql.legacy.parser.havingWithoutGroupByAsWhere" bool "false" rule having_as_where in identifier_resolution rare

// BareCount lets count take no argument, and give 0.
config "spark.sql.legacy.allowParameterlessCount" bool "false" rule bare_count in function_aliases rare

// CountOfTable lets count take t.*, for all the columns of t.
config "spark.sql.legacy.allowStarWithSingleTableIdentifierInCount" bool "false" rule count_of_table in function_aliases rare
