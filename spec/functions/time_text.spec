// A timestamp as the session zone's clock shows it, written by a pattern such as yyyy-MM-dd.
scalar date_format(ts timestamp, pattern string) string {
    is ignores_collation, zoned; bind formatPattern; duckdb rule formatTime; kernel formatTime
}

// The instant that many seconds after 1970-01-01 00:00 UTC, written by a pattern.
scalar from_unixtime(seconds bigint, pattern string = "yyyy-MM-dd HH:mm:ss") string {
    is ignores_collation
    null always; expand rule fromUnixTime
}

// The date that a string spells, as a cast reads it or by a pattern.
scalar to_date {
    is ignores_collation
    null if_legacy; raises CAST_INVALID_INPUT, CANNOT_PARSE_TIMESTAMP
    sig(x any) date { null always; bind timeSource; expand cast(x as date) }
    sig(x any, pattern string) date { bind timeSource; expand cast(to_timestamp(x, pattern) as date) }
}

// to_date, or null if the string is malformed.
scalar try_to_date {
    is ignores_collation
    null always; bind timeSource
    sig(x any) date { expand try_cast(x as date) }
    sig(x any, pattern string) date { expand cast(try_to_timestamp(x, pattern) as date) }
}

// The timestamp that a string spells, as a cast reads it or by a pattern.
scalar to_timestamp {
    is ignores_collation, zoned; alias to_timestamp_ltz; null if_legacy; raises CAST_INVALID_INPUT, CANNOT_PARSE_TIMESTAMP; bind timeSource
    sig(x any) timestamp { expand cast(x as timestamp) }
    sig(x any, pattern string) timestamp { expand rule withoutPattern; duckdb rule parseTime; kernel parseTime }
}

// to_timestamp, or null if the string is malformed.
scalar try_to_timestamp {
    is ignores_collation, zoned; null always; bind timeSource
    sig(x any) timestamp { expand rule legacyCast }
    sig(x any, pattern string) timestamp { expand rule withoutPattern; duckdb rule parseTime; kernel parseTime }
}

// The timestamp_ntz that a string spells, as a cast reads it or by a pattern.
scalar to_timestamp_ntz {
    is ignores_collation
    null if_legacy; raises CAST_INVALID_INPUT, CANNOT_PARSE_TIMESTAMP; bind timeSource
    sig(x any) timestamp_ntz { expand cast(x as timestamp_ntz) }
    sig(x any, pattern string) timestamp_ntz { expand rule withoutPattern; duckdb rule parseTime; kernel parseTime }
}

// The seconds from 1970-01-01 00:00 UTC to a time, which may be a string in a pattern, or to the start of the query.
scalar unix_timestamp {
    is ignores_collation
    alias to_unix_timestamp; null if_legacy; raises CANNOT_PARSE_TIMESTAMP
    sig() bigint { is clocked; display "{name}(current_timestamp(), yyyy-MM-dd HH:mm:ss)"; expand unix_seconds(current_timestamp()) }
    sig(x any, exact pattern string = "yyyy-MM-dd HH:mm:ss") bigint { is sees_nulls; bind timeSource; expand rule unixTimestamp }
}
