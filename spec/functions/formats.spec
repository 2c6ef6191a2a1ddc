// The values, written as Java's Formatter does: %s, %5d, %.2f and so on.
scalar format_string(format string, optional values any...) string {
    alias printf; is keeps_collation, leads_collation, sees_nulls; null if_first; bind formatArguments; kernel formatString
}

// The number with commas and that many digits after the point, or by a pattern of Java's DecimalFormat such as #,##0.00.
scalar format_number {
    is ignores_collation
    null always; kernel formatNumber
    sig(exact x numeric, exact digits int) string
    sig(exact x numeric, exact pattern string) string
}

// The number that a string spells in a format such as $9,999.00.
scalar to_number(str string, const format string) decimal {
    is ignores_collation; bind numberFormat; raises INVALID_FORMAT.MISMATCH_INPUT; kernel parseNumber
}

// to_number, or null if the string does not match.
scalar try_to_number(str string, const format string) decimal {
    is ignores_collation, try; null always; bind numberFormat; kernel parseNumber
}

// A number in a format of to_number, a date or a timestamp by a pattern of date_format, or bytes as base64, hex or utf-8.
scalar to_char {
    is ignores_collation
    alias to_varchar
    sig(x decimal, const format string) string { bind numberFormat; display "to_char({args})"; kernel printNumber }
    sig(exact x timestamp, format string) string { display "date_format({args})"; expand date_format(x, format) }
    sig(exact x timestamp_ntz, format string) string { display "date_format({args})"; expand date_format(x, format) }
    sig(exact x date, format string) string { display "date_format({args})"; expand date_format(x, format) }
    sig(exact x binary, const format string) string { bind printedBinary }
}
