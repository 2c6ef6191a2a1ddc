// The sum of two numbers or intervals, or a date or time moved forward.
scalar "+" {
    duckdb rule arithmetic; kernel add
    is arithmetic, commutative, zoned
    display "({a} + {b})"
    sig(exact a T:floating, exact b T) T
    sig(a T:integral, b T) T { raises ARITHMETIC_OVERFLOW, BINARY_ARITHMETIC_OVERFLOW }
    sig(exact a decimal, exact b decimal) decimal { bind addDecimals; raises NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION }
    sig(exact a T:interval, exact b T) T
    sig(exact a calendar_interval, exact b calendar_interval) calendar_interval
    sig(exact a date, exact b int) date { display "date_add({a}, {b})" }
    sig(exact a date, b yearmonth) date { display "{a} + {b}" }
    sig(exact a date, b daytime) date { bind shiftDate; display "date_add({a}, extractansiintervaldays({b}))"; expand a + cast(b as int) }
    sig(exact a date, b calendar_interval) date { display "{a} + {b}" }
    sig(exact a timestamp, b interval) timestamp { display "{a} + {b}" }
    sig(exact a timestamp, b calendar_interval) timestamp { display "{a} + {b}" }
    sig(exact a timestamp_ntz, b interval) timestamp_ntz { display "{a} + {b}" }
    sig(exact a timestamp_ntz, b calendar_interval) timestamp_ntz { display "{a} + {b}" }
    sig(exact a time, b daytime) time { bind shiftTime; display "{a} + {b}" }
    sig(exact a string, b daytime) string { null always; display "{a} + {b}"; expand cast(a as timestamp) + b }
    sig(exact a string, b calendar_interval) string { null always; display "{a} + {b}"; expand cast(a as timestamp) + b }
    sig(exact a int, exact b date) date { bind swapOperands }
    sig(a interval, b timestamp) any { bind swapOperands }
    sig(a interval, exact b time) any { bind swapOperands }
    sig(a calendar_interval, b timestamp) any { bind swapOperands }
}

// The difference of two numbers, intervals, dates or times, or a date or time moved back.
scalar "-" {
    duckdb rule arithmetic; kernel subtract
    is arithmetic, zoned
    display "({a} - {b})"
    sig(exact a T:floating, exact b T) T
    sig(a T:integral, b T) T { raises ARITHMETIC_OVERFLOW, BINARY_ARITHMETIC_OVERFLOW }
    sig(exact a decimal, exact b decimal) decimal { bind addDecimals; raises NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION }
    sig(exact a T:interval, exact b T) T
    sig(exact a calendar_interval, exact b calendar_interval) calendar_interval
    sig(a date, b date) daytime { bind daysBetween }
    sig(a timestamp, b timestamp) day_to_second
    sig(exact a timestamp_ntz, b timestamp_ntz) day_to_second
    sig(a timestamp_ntz, exact b timestamp_ntz) day_to_second { expand a - b }
    sig(exact a timestamp, exact b timestamp_ntz) day_to_second { expand cast(a as timestamp_ntz) - b }
    sig(exact a timestamp_ntz, exact b timestamp) day_to_second { expand a - cast(b as timestamp_ntz) }
    sig(exact a time, exact b time) daytime { bind timeBetween; display "{a} - {b}" }
    sig(exact a date, exact b int) date { display "date_sub({a}, {b})"; expand rule daysEarlier }
    sig(exact a date, b yearmonth) date { display "{a} - {b}"; expand a + negative(b) }
    sig(exact a date, b daytime) date { bind shiftDate; display "date_add({a}, (- extractansiintervaldays({b})))"; expand a + negative(b) }
    sig(exact a date, b calendar_interval) date { display "{a} - {b}"; expand a + negative(b) }
    sig(exact a timestamp, b interval) timestamp { display "{a} - {b}"; expand a + negative(b) }
    sig(exact a timestamp, b calendar_interval) timestamp { display "{a} - {b}"; expand a + negative(b) }
    sig(exact a timestamp_ntz, b interval) timestamp_ntz { display "{a} - {b}"; expand a + negative(b) }
    sig(exact a timestamp_ntz, b calendar_interval) timestamp_ntz { display "{a} - {b}"; expand a + negative(b) }
    sig(exact a time, b daytime) time { bind shiftTime; display "{a} - {b}"; expand a + negative(b) }
    sig(exact a string, b daytime) string { null always; display "{a} - {b}"; expand a + negative(b) }
    sig(exact a string, b calendar_interval) string { null always; display "{a} - {b}"; expand a + negative(b) }
}

// The product of two numbers, or of an interval and a number.
scalar "*" {
    duckdb rule arithmetic; kernel multiply
    is arithmetic, commutative
    display "({a} * {b})"
    sig(exact a T:floating, exact b T) T
    sig(a T:integral, b T) T { raises ARITHMETIC_OVERFLOW, BINARY_ARITHMETIC_OVERFLOW }
    sig(exact a decimal, exact b decimal) decimal { bind multiplyDecimals; raises NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION }
    sig(a yearmonth, b numeric) year_to_month
    sig(a daytime, b numeric) day_to_second
    sig(a calendar_interval, b double) calendar_interval { display "multiply_interval({a}, {b})" }
    sig(a numeric, b interval) any { bind swapOperands }
    sig(a numeric, b calendar_interval) any { bind swapOperands }
}

// The quotient of two numbers, which is never an integer, or of an interval and a number.
scalar "/" {
    duckdb rule division; kernel divide
    is arithmetic, divides
    display "({a} / {b})"
    sig(exact a double, exact b double) double { null always; raises DIVIDE_BY_ZERO }
    sig(exact a decimal, exact b decimal) decimal { null always; bind divideDecimals; raises DIVIDE_BY_ZERO, NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION }
    sig(a yearmonth, b numeric) year_to_month
    sig(a daytime, b numeric) day_to_second
    sig(a calendar_interval, b double) calendar_interval { display "divide_interval({a}, {b})" }
}

// The quotient without its fraction.
scalar div {
    duckdb rule division; kernel divideWhole
    is arithmetic, divides; null always; raises DIVIDE_BY_ZERO, ARITHMETIC_OVERFLOW
    display "({a} div {b})"
    sig(exact a bigint, exact b bigint) bigint
    sig(exact a decimal, exact b decimal) bigint
    sig(exact a T:interval, exact b T) bigint
}

// The remainder of a division, with the sign of a.
scalar "%" {
    duckdb rule division; kernel remainder
    alias mod; is arithmetic, divides; null always; raises REMAINDER_BY_ZERO
    display rule operator
    sig(exact a T:floating, exact b T) T
    sig(a T:integral, b T) T
    sig(exact a decimal, exact b decimal) decimal { bind remainderDecimals }
}

// The value with the other sign.
scalar negative {
    duckdb rule signChange; kernel negate
    display rule operator
    sig(x T:integral) T { raises ARITHMETIC_OVERFLOW }
    sig(x T:numeric) T
    sig(x T:interval) T
    sig(x calendar_interval) calendar_interval
    sig(exact x void) double { expand cast(x as double) }
}

// The value itself.
scalar positive {
    display "(+ {x})"; expand x
    sig(x T:numeric) T
    sig(x T:interval) T
    sig(x calendar_interval) calendar_interval
}

// The bits that are set in both integers.
scalar "&"(a T:integral, b T) T { is arithmetic; display rule operator; duckdb "{a} & {b}"; kernel bitAnd }

// The bits that are set in either integer.
scalar "|"(a T:integral, b T) T { is arithmetic; display rule operator; duckdb "{a} | {b}"; kernel bitOr }

// The bits that are set in just one of the integers.
scalar "^"(a T:integral, b T) T { is arithmetic; display rule operator; duckdb "xor({a}, {b})"; kernel bitXor }

// The integer with every bit flipped.
scalar "~"(x T:integral) T { display "~{x}"; duckdb "~{x}"; kernel bitNot }

// The bits moved left by n, modulo the width.
scalar shiftleft { alias "<<"; display rule operator; sig(x int, n int) int; sig(exact x bigint, n int) bigint; kernel shiftLeft }

// The bits moved right by n, keeping the sign.
scalar shiftright {
    alias ">>"; display rule operator; sig(x int, n int) int; sig(exact x bigint, n int) bigint
    duckdb rule shiftBits; kernel shiftRight
}

// The bits moved right by n, filling with zeros.
scalar shiftrightunsigned { alias ">>>"; display rule operator; sig(x int, n int) int; sig(exact x bigint, n int) bigint; kernel shiftRightUnsigned }

// Whether two values are equal. NaN equals NaN, and within nested values null equals null.
scalar "=" {
    expand in collated rule onKeys
    alias "=="; is comparison, equality, commutative; display "({a} = {b})"; sig(a T:orderable, b T) boolean
    duckdb "{a} = {b}"; kernel equal
}

// Whether two values are equal or both null.
scalar "<=>"(a T:orderable, b T) boolean {
    expand in collated rule onKeys
    is comparison, sees_nulls, equality, commutative; null never; display rule operator
    duckdb "{a} IS NOT DISTINCT FROM {b}"; kernel equal
}

// Whether a sorts before b.
scalar "<"(a T:orderable, b T) boolean {
    expand in collated rule onKeys; is comparison; display rule operator; duckdb "{a:key} < {b:key}"; kernel less
}

// Whether a does not sort after b.
scalar "<="(a T:orderable, b T) boolean {
    expand in collated rule onKeys; is comparison; display rule operator; duckdb "{a:key} <= {b:key}"; kernel lessOrEqual
}

// Whether a sorts after b.
scalar ">"(a T:orderable, b T) boolean {
    expand in collated rule onKeys; is comparison; display rule operator; duckdb "{a:key} > {b:key}"; kernel greater
}

// Whether a does not sort before b.
scalar ">="(a T:orderable, b T) boolean {
    expand in collated rule onKeys; is comparison; display rule operator; duckdb "{a:key} >= {b:key}"; kernel greaterOrEqual
}

// False if either is false, or else null if either is null.
scalar "and"(exact a boolean, exact b boolean) boolean { is comparison, lazy, sees_nulls, connective, commutative; display "({a} AND {b})"; duckdb "{a} AND {b}" }

// True if either is true, or else null if either is null.
scalar "or"(exact a boolean, exact b boolean) boolean { is comparison, lazy, sees_nulls, connective, commutative; display "({a} OR {b})"; duckdb "{a} OR {b}" }

// The other truth value.
scalar not(x boolean) boolean { is modeless; alias "!"; display "(NOT {x})"; duckdb "NOT {x}"; kernel not }

// Whether the value is null.
scalar isnull(x any) boolean {
    is carries_collation, sees_nulls, modeless; null never; display "({x} IS NULL)"; duckdb "{x} IS NULL"; kernel isMissing
}

// Whether the value is not null.
scalar isnotnull(x any) boolean {
    is carries_collation, sees_nulls, modeless; null never; display "({x} IS NOT NULL)"; duckdb "{x} IS NOT NULL"; kernel isPresent
}

// Whether x equals one of the candidates; null if none does and one is null.
scalar "in"(x any, optional candidates any...) boolean {
    expand in collated rule onKeys
    is tests_first, sees_nulls, pads_chars, modeless; bind inList; display "({x} IN ({candidates}))"
    duckdb rule inList; kernel inList
}

// Whether x lies from low to high, both included.
scalar between(x any, low any, high any) any {
    is sees_nulls, tests_first, pads_chars, modeless; expand x >= low and x <= high
}
