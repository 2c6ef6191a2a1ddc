# What `compile --target` may write. docs/spec.md explains the words. A call that is not here is uncovered.

# It also runs all of the target `substrait`, whose entries come first.
consumer standard "standard Substrait" {
    reads references, subqueries, scalar_subqueries, grouping_sets, set_operations, any_join, limits, windows
    reads distinct_measures, filtered_measures, values, every_type, lambdas, commands, computed_keys, try_casts, nullability
    reads timestamp_constants, computed_types, range_offsets, repeated_names, any_union, any_depth

    casts integral to integral, decimal, string
    casts integral, decimal to floating differs "the last digit of a long number may differ"
    casts decimal to decimal differs "a cast to fewer digits may round otherwise"
    casts string to integral, decimal, double, date differs "only plain text is sure to be read as Spark reads it"
    casts date to string, timestamp_ntz
    casts timestamp_ntz to date

    "=" on floating = "comparison.equal:any_any" differs "NaN and negative zero may compare otherwise"
    "<" on floating = "comparison.lt:any_any" differs "NaN and negative zero may compare otherwise"
    "<=" on floating = "comparison.lte:any_any" differs "NaN and negative zero may compare otherwise"
    ">" on floating = "comparison.gt:any_any" differs "NaN and negative zero may compare otherwise"
    ">=" on floating = "comparison.gte:any_any" differs "NaN and negative zero may compare otherwise"
    "in" on floating = rule anyEqual
    "<=>" = rule equalOrBothNull
    greatest, least on plain = "comparison.{name}_skip_null:any"

    "+", "-", "*", "/" on decimal in ansi = rule anyDecimals differs "the last digit may be rounded otherwise"
    "/" on double = rule quotient
    div on bigint = rule quotient
    "%" on integral = rule remainder
    round on double, int = rule roundedDouble
    floor, ceil on double = "rounding.{name} -> double" differs "NaN, or a value past BIGINT, fails"
    power = "arithmetic.power" differs "the last digit may differ"

    upper, lower = "string.{name}" differs "letters outside ASCII may change case otherwise"
    length on string = "string.char_length -> bigint"
    startswith on string = "string.starts_with"
    endswith on string = "string.ends_with"
    contains on string = "string.contains"
    btrim, ltrim, rtrim on string = rule trimmed

    "+", "-" on date, int, yearmonth = rule movedDate
    year = "datetime.extract:req_date @YEAR -> bigint"
    quarter = "datetime.extract:req_req_date @QUARTER @ONE -> bigint"
    month = "datetime.extract:req_req_date @MONTH @ONE -> bigint"
    day = "datetime.extract:req_req_date @DAY @ONE -> bigint"

    avg on decimal = rule widerAverage differs "the last digit may be rounded otherwise"
    min, max on floating = "arithmetic.{name}" differs "NaN may be passed over"
    stddev_samp = "arithmetic.std_dev:req_fp64 @SAMPLE" differs "the last digits may differ"
    stddev_pop = "arithmetic.std_dev:req_fp64 @POPULATION" differs "the last digits may differ"
    var_samp = "arithmetic.variance:req_fp64 @SAMPLE" differs "the last digits may differ"
    var_pop = "arithmetic.variance:req_fp64 @POPULATION" differs "the last digits may differ"
}

# It finds functions by bare name, works out their types itself, and takes no heed of options.
consumer datafusion "DataFusion" {
    reads scalar_subqueries, any_join, limits, windows, distinct_measures, filtered_measures, values
    reads timestamp_constants, computed_types, any_union, columns_by_name
    ignores "overflow=ERROR" differs "an overflow may wrap around, where Spark fails"

    casts integral, decimal to integral, decimal, string
    casts floating to integral
    casts integral, decimal to floating differs "the last digit of a long number may differ"
    casts floating to decimal differs "the last digit may be rounded otherwise"
    casts string to integral, decimal, double, date differs "only plain text is sure to be read as Spark reads it"
    casts boolean to integral, string
    casts date to string
    casts timestamp_ntz to date

    takes "=", "<", "<=", ">", ">=", "in", not, isnull, isnotnull, coalesce, when, div, abs
    takes round, floor, ceil
    takes substring, like, upper, lower, length, startswith, endswith, contains, ltrim, rtrim
    takes count, sum, avg, min, max, bool_and, bool_or, row_number, rank, dense_rank, percent_rank, cume_dist, lag, lead

    "and", "or" = rule unmergedConnective
    "<=>" = rule equalOrBothNull
    "+", "-", "*" on integral, floating = rule asInTheStandard
    "/" on double = rule quotient
    "%" on integral = rule remainder
    "+", "-", "*" on decimal = rule exactDecimals
    "+", "-", "*" on decimal in ansi = rule everyDigit differs "a result of more than 15 whole digits may fail"
    "/" on decimal in ansi = rule cutQuotient
    "/" on decimal in ansi = rule quotientOfDoubles differs "only 15 digits are right"
    exp, sin, cos, tan, atan = "arithmetic.{name}" differs "the last digit may differ"
    negative on integral, decimal, floating = rule subtractedFromZero
    round on decimal, int = rule roundingCast
    greatest, least on plain = "extension:org.apache.datafusion:functions.{name}"
    concat on string = rule pairedText
    btrim on string = "extension:org.apache.datafusion:functions.btrim"
    "+", "-", datediff on date, int = rule countingDays
    "+", "-" on date, yearmonth = rule movedDate
    year, quarter, month, day = "extension:org.apache.datafusion:functions.date_part '{name}'"

    avg on decimal = rule cutAverage
    min, max on string, boolean, timestamp, timestamp_ntz = "extension:org.apache.datafusion:functions.{name}"
    stddev_samp, stddev_pop, var_samp, var_pop = "extension:org.apache.datafusion:functions.{name}" differs "the last digits may differ"
}

# It predates the keys by reference and the counts as expressions of today's Substrait, and reads neither.
consumer acero "Acero" {
    reads inline_keys, repeated_names

    casts integral to integral, string
    casts bigint to double differs "a number past 2^53 fails"
    casts decimal to double differs "the last digit of a long number may differ"
    casts date to string

    takes "=", "<", "<=", ">", ">=", not, isnull, isnotnull, coalesce
    takes abs, "&", "|", "^", round, floor, ceil
    takes startswith, endswith, contains, year, count

    "and", "or" = rule pairedConnective
    when = rule ifSurely
    negative on integral, floating = rule asInTheStandard
    negative on decimal = "arithmetic.negate"
    "in" = rule anyEqual
    "<=>" = rule equalOrBothNull
    "+", "-", "*" on integral, floating = rule asInTheStandard
    "+", "-", "*" on decimal = rule exactDecimals
    "/" on double = rule quotient
    "/" on decimal in ansi = rule quotientOfDoubles differs "only 15 digits are right"
    exp, sin, cos, tan, atan = "arithmetic.{name}" differs "the last digit may differ"
    like = rule affix
    "+", "-", datediff on date, int = rule countingDays

    sum on integral = "arithmetic.sum" differs "an overflow wraps around"
    sum on double = "arithmetic.sum"
    sum on decimal in ansi = "arithmetic_decimal.sum -> decimal38"
    avg on double = "arithmetic.avg"
    avg on decimal = rule averageOfDoubles differs "only 15 digits are right"
    min, max on plain = "arithmetic.{name}"
    min, max on floating = "arithmetic.{name}" differs "NaN is passed over"
}
