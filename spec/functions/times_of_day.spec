# Functions of the type TIME, which needs spark.sql.timeType.enabled.

// The time of day with these fields.
scalar make_time(hours int, minutes int, seconds decimal(16,6)) time {
    null always; raises DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION; bind exactTime; kernel makeTime
}

// The time of day at which the query started, in the session's zone, with so many fractional digits.
scalar current_time(const precision int = 6) time {
    is clocked, zoned; null never; bind timeOfPrecision; expand clock_of(localtimestamp())
}

// Reads a time of day, by a pattern if one is given.
scalar to_time {
    null always; raises CANNOT_PARSE_TIME; bind exactTime
    sig(exact str string) time { expand coalesce(try_to_time(str), unparsed_time(str)) }
    sig(exact str string, exact pattern string) time {
        expand if(isnull(pattern), null, coalesce(try_to_time(str, pattern), unparsed_time(str)))
    }
}

// As to_time, with null for a text that does not fit.
scalar try_to_time {
    null always; bind exactTime; display "try_to_time(to_time({args}))"
    sig(exact str string) time { expand try_cast(str as time) }
    sig(exact str string, exact pattern string) time { expand clock_of(wall_time_or_null(str, pattern)) }
}

// The time with the fields below a unit set to zero.
scalar time_trunc(unit string, exact t time) time {
    null always; raises INVALID_PARAMETER_VALUE.TIME_UNIT; bind timeOfArgument
    expand time_of_micros(micros_of_time(t) - micros_of_time(t) % time_unit_length(unit))
}

// The number of whole units from one time of day to another.
scalar time_diff(unit string, exact start time, exact end time) bigint {
    null always; raises INVALID_PARAMETER_VALUE.TIME_UNIT
    expand div(micros_of_time(end) - micros_of_time(start), time_unit_length(unit))
}

// The microseconds since midnight.
scalar micros_of_time(t time) bigint { is internal, modeless; duckdb "{t}"; kernel sameNumber }

// Undoes micros_of_time.
scalar time_of_micros(n bigint) time { is internal, modeless; bind exactTime; duckdb "{n}"; kernel sameNumber }

// The time of day of a timestamp.
scalar clock_of(wall timestamp_ntz) time { is internal, modeless; bind exactTime; kernel timeOfWall }

// A time of day on the first day of 1970, cut to its precision, to read its fields from.
scalar on_first_day(t time) timestamp_ntz { is internal, modeless; kernel onFirstDay }

// Reads a timestamp by a pattern, and leaves any zone in the text aside.
scalar wall_time_or_null(x string, pattern string) timestamp_ntz { is internal, try; null always; kernel parseTime }

// The microseconds of a unit.
scalar time_unit_length(unit string) bigint { is internal; raises INVALID_PARAMETER_VALUE.TIME_UNIT; kernel timeUnitLength }

// Raises the error of to_time.
scalar unparsed_time(str string) time { is internal; null always; raises CANNOT_PARSE_TIME; bind exactTime; kernel unparsedTime }
