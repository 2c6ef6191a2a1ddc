// The number of rows in which no argument is null.
aggregate count(values any...) bigint { expand in collated rule onKeys; is modeless, obscures; null never; duckdb rule count }

// The number of rows in which the condition is true.
aggregate count_if(condition boolean) bigint { is obscures; null never; duckdb "@count({condition} WHERE {condition})" }

// The sum of the values that are not null.
aggregate sum {
    null always; raises ARITHMETIC_OVERFLOW; duckdb rule sum
    sig(x double) double
    sig(x integral) bigint
    sig(exact x decimal) decimal { bind sumDecimals; kernel sumDecimals }
    sig(x T:interval) T
    sig(exact x timestamp) double { expand sum(cast(x as double)) }
}

// The sum, or null on overflow.
aggregate try_sum(x any) any { is try; null always; expand sum(x) }

// The mean of the values that are not null.
aggregate avg {
    alias mean; null always; duckdb rule average
    sig(x double) double
    sig(exact x decimal) decimal { bind averageDecimals; kernel averageDecimals }
    sig(x yearmonth) year_to_month
    sig(x daytime) day_to_second
    sig(exact x timestamp) double { expand avg(cast(x as double)) }
}

// The mean, or null on overflow.
aggregate try_avg(x any) any { is try; null always; expand avg(x) }

// The value that sorts first.
aggregate min(x T:orderable) T {
    expand in collated min_by(uncollated(x), comparable(x)); is modeless; null always; duckdb rule minOrMax; kernel leastItem
}

// The value that sorts last.
aggregate max(x T:orderable) T {
    expand in collated max_by(uncollated(x), comparable(x)); is modeless; null always; duckdb rule minOrMax; kernel greatestItem
}

// The value in a row whose key sorts first. Rows with a null key do not count.
aggregate min_by(x T, key K:orderable) T {
    expand in collated min_by(uncollated(x), comparable(key))
    is sees_nulls, chooses; null always; duckdb rule valueAtExtreme; kernel valueAtExtreme
}

// The value in a row whose key sorts last. Rows with a null key do not count.
aggregate max_by(x T, key K:orderable) T {
    expand in collated max_by(uncollated(x), comparable(key))
    is sees_nulls, chooses; null always; duckdb rule valueAtExtreme; kernel valueAtExtreme
}

// The value in the first row.
aggregate first(x T, const exact ignore_nulls boolean = false) T {
    alias first_value, any_value; is carries_collation, ordered, skips_nulls, picks, chooses; null always; bind definiteFlag; display "{name}({distinct}{x})"; duckdb rule firstOrLast
}

// The value in the last row.
aggregate last(x T, const exact ignore_nulls boolean = false) T {
    alias last_value; is carries_collation, ordered, skips_nulls, picks, chooses; null always; bind definiteFlag; display "{name}({distinct}{x})"; duckdb rule firstOrLast
}

// Whether every value that is not null is true.
aggregate bool_and(x boolean) boolean { alias every; null always; duckdb "@bool_and({x})" }

// Whether any value is true.
aggregate bool_or(x boolean) boolean { alias any, some; null always; duckdb "@bool_or({x})" }

// The values that are not null, in the order of their rows.
aggregate collect_list(x T) array<T!> {
    alias array_agg; is carries_collation, ordered; null never; display "collect_list({distinct}{x})"; duckdb "coalesce(@list({x} WHERE {x} IS NOT NULL), [])"
}

// The distinct values that are not null, in no promised order. As in Spark 4.1, no NaN equals another here.
aggregate collect_set(x T) array<T!> { is own_distinct; null never; bind withoutMaps; duckdb rule distinctValues; kernel distinctValues }

// The values that are not null, joined by a delimiter.
aggregate listagg {
    alias string_agg; is keeps_collation, ordered, within_group, sees_nulls; null always; display rule listing
    sig(x string, const delimiter string = null) string { bind unmixedText; duckdb rule listing }
    sig(exact x binary, const delimiter binary = null) binary { bind joinedBinaries; kernel joinBinaries }
}

// The product of the values.
aggregate product(x double) double { is internal; null always; duckdb "@product({x})"; kernel productOf }
