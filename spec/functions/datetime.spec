// The instant at which the query started.
scalar current_timestamp() timestamp { alias now; is clocked; duckdb "make_timestamp(epoch_us(get_current_timestamp()))" }

// The date on which the query started, in the session's zone.
scalar current_date() date { alias curdate; is clocked; display "current_date()"; expand cast(current_timestamp() as date) }

// What the session zone's clock showed when the query started.
scalar localtimestamp() timestamp_ntz { is clocked; expand cast(current_timestamp() as timestamp_ntz) }

// The session's time zone.
scalar current_timezone() string { is zoned; expand rule sessionZone }

// The year of a date.
scalar year(date date) int { duckdb "year({date})"; kernel dateField }

// The quarter of a date, from 1.
scalar quarter(date date) int { duckdb "quarter({date})"; kernel dateField }

// The month of a date, from 1.
scalar month(date date) int { duckdb "month({date})"; kernel dateField }

// The day of the month.
scalar day(date date) int { alias dayofmonth; duckdb "day({date})"; kernel dateField }

// The day of the year, from 1.
scalar dayofyear(date date) int { duckdb "dayofyear({date})"; kernel dateField }

// The day of the week, from 1 for Sunday.
scalar dayofweek(date date) int { duckdb "dayofweek({date}) + 1"; kernel dateField }

// The day of the week, from 0 for Monday.
scalar weekday(date date) int { duckdb "isodow({date}) - 1"; kernel dateField }

// The ISO 8601 week.
scalar weekofyear(date date) int { duckdb "weekofyear({date})"; kernel dateField }

// The year to which the ISO 8601 week belongs.
scalar yearofweek(date date) int { is internal; duckdb "isoyear({date})"; kernel dateField }

// The first three letters of the day of the week.
scalar dayname(date date) string { expand substring("MonTueWedThuFriSatSun", weekday(date) * 3 + 1, 3) }

// The first three letters of the month.
scalar monthname(date date) string { expand substring("JanFebMarAprMayJunJulAugSepOctNovDec", month(date) * 3 - 2, 3) }

// The hour on the session zone's clock.
scalar hour {
    is zoned
    sig(ts timestamp) int { duckdb "hour({ts:wall})"; kernel clockField }
    sig(exact ts timestamp_ntz) int { duckdb "hour({ts:wall})"; kernel clockField }
    sig(exact t time) int { expand hour(on_first_day(t)) }
}

// The minute on the session zone's clock.
scalar minute {
    is zoned
    sig(ts timestamp) int { duckdb "minute({ts:wall})"; kernel clockField }
    sig(exact ts timestamp_ntz) int { duckdb "minute({ts:wall})"; kernel clockField }
    sig(exact t time) int { expand minute(on_first_day(t)) }
}

// The whole second on the session zone's clock.
scalar second {
    is zoned
    sig(ts timestamp) int { duckdb "second({ts:wall})"; kernel clockField }
    sig(exact ts timestamp_ntz) int { duckdb "second({ts:wall})"; kernel clockField }
    sig(exact t time) int { expand second(on_first_day(t)) }
}

// The second with its fraction.
scalar exact_second { is internal, zoned; kernel clockField; sig(ts timestamp) decimal(8,6); sig(exact ts timestamp_ntz) decimal(8,6) }

// The day of the week, from 1 for Monday.
scalar iso_weekday(date date) int { is internal; expand weekday(date) + 1 }

// A field of a date, a timestamp or an interval, named by a constant.
scalar extract {
    alias date_part, datepart; is ignores_collation; display rule extraction
    sig(const field string, exact source time) any { bind clockField; expand extract(field, on_first_day(source)) }
    sig(const field string, exact source interval) any { bind intervalField; kernel intervalField }
    sig(const field string, exact source calendar_interval) any { bind intervalField; kernel intervalField }
    sig(const field string, source any) any { bind extractField; expand rule extractField }
}

// The date that many days later.
scalar date_add(date date, days any) date { alias dateadd; bind wholeDays; display "date_add({args})"; expand date + days }

// The date that many days earlier.
scalar date_sub(date date, days any) date { bind wholeDays; expand date - days }

// The number of days from start to end.
scalar datediff(end date, start date) int { alias date_diff; duckdb "{end} - {start}"; kernel daysBetween }

// The date that many months later. A day that the month lacks becomes its last.
scalar add_months(date date, months int) date {
    duckdb "CASE WHEN {months} NOT BETWEEN -99999 AND 99999 OR {date} NOT BETWEEN DATE '0001-01-01' AND DATE '9999-12-31' THEN {kernel} ELSE CAST({date} + to_months({months}) AS DATE) END"
    kernel addMonths
}

// The months from start to end: whole if they have the same day or are both the last, or else with 31 days to a month and rounded to 8 digits.
scalar months_between(end timestamp, start timestamp, round boolean = true) double { is zoned; kernel monthsBetween }

// The last day of the date's month.
scalar last_day(date date) date { duckdb "last_day({date})"; kernel lastDay }

// The first later date that is the named day of the week.
scalar next_day(date date, day string) date { is ignores_collation; null always; raises ILLEGAL_DAY_OF_WEEK; kernel nextDay }

// The first day of the date's year, quarter, month or week; null for another unit.
scalar trunc(date date, unit string) date { is ignores_collation; null always; duckdb rule truncateTime; kernel truncateDate }

// The start of the timestamp's year, quarter, month, week, day, hour, minute, second or millisecond; null for another unit.
scalar date_trunc(unit string, ts timestamp) timestamp {
    is ignores_collation, zoned; null always; duckdb rule truncateTime; kernel truncateTimestamp
}

// The timestamp moved by a number of units.
scalar timestampadd {
    is ignores_collation, zoned; raises DATETIME_OVERFLOW; kernel addUnits
    sig(const unit string, n bigint, ts timestamp) timestamp
    sig(const unit string, n bigint, exact ts timestamp_ntz) timestamp_ntz
}

// The whole units from start to end, on the session zone's clock.
scalar timestampdiff(const unit string, start timestamp, end timestamp) bigint { is ignores_collation, zoned; kernel unitsBetween }

// The instant at which a UTC clock shows what the zone's clock shows at ts.
scalar from_utc_timestamp(ts timestamp, zone string) timestamp { is ignores_collation; raises INVALID_TIMEZONE; kernel fromUTC }

// The instant at which the zone's clock shows what a UTC clock shows at ts.
scalar to_utc_timestamp(ts timestamp, zone string) timestamp { is ignores_collation; raises INVALID_TIMEZONE; kernel toUTC }

// What the target zone's clock shows when that of the source, by default the session's, shows ts.
scalar convert_timezone {
    raises INVALID_TIMEZONE
    sig(source string, target string, ts timestamp_ntz) timestamp_ntz { kernel convertZone }
    sig(target string, ts timestamp_ntz) timestamp_ntz {
        display "convert_timezone(current_timezone(), {args})"; expand convert_timezone(current_timezone(), target, ts)
    }
}

// The days since 1970-01-01.
scalar unix_date(exact date date) int { duckdb "{date} - DATE '1970-01-01'"; kernel sameNumber }

// The date that many days after 1970-01-01.
scalar date_from_unix_date(days int) date { duckdb "CASE WHEN {days} NOT BETWEEN -999999999 AND 999999999 THEN {kernel} ELSE DATE '1970-01-01' + {days} END"; kernel sameNumber }

// The microseconds since 1970-01-01 00:00 UTC.
scalar unix_micros(exact ts timestamp) bigint { duckdb "epoch_us({ts})"; kernel sameNumber }

// The whole milliseconds since 1970-01-01 00:00 UTC.
scalar unix_millis(exact ts timestamp) bigint { duckdb rule sinceEpoch; kernel sinceEpoch }

// The whole seconds since 1970-01-01 00:00 UTC.
scalar unix_seconds(exact ts timestamp) bigint { duckdb rule sinceEpoch; kernel sinceEpoch }

// The instant that many microseconds after 1970-01-01 00:00 UTC.
scalar timestamp_micros(n integral) timestamp { duckdb rule afterEpoch; kernel afterEpoch }

// The instant that many milliseconds after 1970-01-01 00:00 UTC.
scalar timestamp_millis(n integral) timestamp { duckdb rule afterEpoch; kernel afterEpoch }

// The instant that many seconds after 1970-01-01 00:00 UTC.
scalar timestamp_seconds {
    kernel afterEpoch
    sig(n integral) timestamp { duckdb rule afterEpoch }
    sig(exact n floating) timestamp { null always }
    sig(exact n decimal) timestamp
}

// The date with that year, month and day.
scalar make_date(year int, month int, day int) date {
    null if_legacy; raises DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION; kernel makeDate
    duckdb "CASE WHEN {year} BETWEEN 1 AND 9999 AND {month} BETWEEN 1 AND 12 AND {day} BETWEEN 1 AND 28 THEN make_date({args}) ELSE {kernel} END"
}

// The instant at which the clock of a zone, by default the session's, shows those fields.
scalar make_timestamp {
    is zoned; raises DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION, INVALID_FRACTION_OF_SECOND; kernel makeTimestamp
    sig(year int, month int, day int, hour int, minute int, second decimal(16,6), optional zone string) timestamp { null if_legacy }
    sig(exact date date, optional exact time time, optional zone string) timestamp { display "make_timestamp({args})" }
}

// make_timestamp, which takes no date without a time.
scalar make_timestamp_ltz {
    is zoned; raises DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION, INVALID_FRACTION_OF_SECOND; kernel makeTimestamp
    sig(year int, month int, day int, hour int, minute int, second decimal(16,6), optional zone string) timestamp { null if_legacy }
    sig(exact date date, exact time time, optional zone string) timestamp { display "make_timestamp({args})" }
}

// make_timestamp, or null if a field is out of range.
scalar try_make_timestamp {
    is zoned; kernel makeTimestamp
    sig(year int, month int, day int, hour int, minute int, second decimal(16,6), optional zone string) timestamp {
        null always; display "{name}({year}, {month}, {day}, {hour}, {minute}, {second})"
    }
    sig(exact date date, optional exact time time, optional zone string) timestamp
}

// make_timestamp_ltz, or null if a field is out of range.
scalar try_make_timestamp_ltz {
    is zoned; kernel makeTimestamp
    sig(year int, month int, day int, hour int, minute int, second decimal(16,6), optional zone string) timestamp { null always }
    sig(exact date date, exact time time, optional zone string) timestamp { display "make_timestamp({args})" }
}

// The timestamp_ntz with those fields.
scalar make_timestamp_ntz {
    raises DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION, INVALID_FRACTION_OF_SECOND; kernel makeTimestamp
    sig(year int, month int, day int, hour int, minute int, second decimal(16,6)) timestamp_ntz { null if_legacy }
    sig(exact date date, exact time time) timestamp_ntz { null always }
}

// make_timestamp_ntz, or null if a field is out of range.
scalar try_make_timestamp_ntz {
    null always; kernel makeTimestamp
    sig(year int, month int, day int, hour int, minute int, second decimal(16,6)) timestamp_ntz
    sig(exact date date, exact time time) timestamp_ntz { display "try_make_timestamp_ntz(make_timestamp_ntz({args}))" }
}

// The year-month interval of those parts.
scalar make_ym_interval(years int = 0, months int = 0) year_to_month { raises INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION; kernel makeYearMonth }

// The day-time interval of those parts.
scalar make_dt_interval(days int = 0, hours int = 0, minutes int = 0, optional seconds decimal(18,6)) day_to_second {
    display rule zeroSeconds; raises INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION; kernel makeDayTime
}

// The calendar interval of those parts.
scalar make_interval(years int = 0, months int = 0, weeks int = 0, days int = 0, hours int = 0, minutes int = 0, optional seconds decimal(18,6)) calendar_interval {
    null if_legacy; display rule zeroSeconds; raises ARITHMETIC_OVERFLOW; kernel makeInterval
}

// make_interval, or null on overflow.
scalar try_make_interval(years int, months int = 0, weeks int = 0, days int = 0, hours int = 0, minutes int = 0, optional seconds decimal(18,6)) calendar_interval {
    is try; null always; display rule zeroSeconds; kernel makeInterval
}

// A row for each bucket of that duration which holds the time. Buckets start a slide apart, counted from 1970-01-01 00:00 UTC plus the offset.
generator window(ts any, const duration any, const optional slide any, const optional offset any) struct { is buckets; bind timeBuckets; expand rule timeBuckets }

// The buckets of window, with its lengths in microseconds.
scalar time_buckets(ts T, const duration bigint, const slide bigint, const offset bigint) array<struct<start T?, end T?>> {
    is internal; duckdb rule timeBuckets; kernel timeBuckets
}

// The last microsecond of a bucket of window.
scalar window_time(bucket struct<start T, end T>) T { null always; expand rule bucketTime }

// A bucket for each run of rows without a gap of that duration. The analyzer resolves it as a key of GROUP BY.
scalar session_window { unsupported "it is supported only as a key of GROUP BY" }
