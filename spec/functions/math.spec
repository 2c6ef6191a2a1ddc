// The value without its sign.
scalar abs {
    duckdb rule signChange; kernel absolute
    sig(x T:integral) T { raises ARITHMETIC_OVERFLOW }
    sig(x T:numeric) T
    sig(x T:interval) T
    sig(exact x void) double { expand cast(x as double) }
}

// -1, 0 or 1, by the sign of the value.
scalar signum {
    alias sign; null always; display rule capitals
    sig(x double) double { duckdb "CASE WHEN {x} = 0 OR isnan({x}) THEN {x} ELSE sign({x}) END"; kernel realFunction }
    sig(x T:interval) double { expand signum(cast(cast(x as decimal(38,6)) as double)) }
}

// The remainder of a division, which is not negative if b is positive.
scalar pmod {
    is arithmetic, divides; null always; raises REMAINDER_BY_ZERO; duckdb rule division; kernel positiveRemainder
    sig(exact a T:floating, exact b T) T
    sig(a T:integral, b T) T
    sig(exact a decimal, exact b decimal) decimal { bind remainderDecimals }
}

// a + b, or null on overflow.
scalar try_add(a any, b any) any { is try; bind tryOperator; expand rule tryOperator }

// a - b, or null on overflow.
scalar try_subtract(a any, b any) any { is try; bind tryOperator; expand rule tryOperator }

// a * b, or null on overflow.
scalar try_multiply(a any, b any) any { is try; bind tryOperator; expand rule tryOperator }

// a / b, or null on overflow or if b is zero.
scalar try_divide(a any, b any) any { is try; bind tryOperator; expand rule tryOperator }

// a % b, or null if b is zero.
scalar try_mod(a any, b any) any { is try; bind tryOperator; expand rule tryOperator }

// The nearest number with that many digits after the point; a tie goes away from zero.
scalar round(x T:numeric, const digits int = 0) T {
    null always; bind roundDecimal; raises ARITHMETIC_OVERFLOW; duckdb rule rounding; kernel roundHalfUp
}

// The nearest number with that many digits after the point; a tie goes to the even one.
scalar bround(x T:numeric, const digits int = 0) T {
    null always; bind roundDecimal; raises ARITHMETIC_OVERFLOW; duckdb rule rounding; kernel roundHalfEven
}

// The greatest whole number, or number with that many digits after the point, that is not above x.
scalar floor {
    null always; kernel roundDown
    sig(x double) bigint { display rule capitals; duckdb "CASE WHEN abs({x}) < 9e18 THEN CAST(floor({x}) AS BIGINT) ELSE {kernel} END" }
    sig(exact x bigint) bigint { display rule capitals; expand x }
    sig(exact x decimal) decimal { display rule capitals; bind wholeDecimal; duckdb "floor({x})" }
    sig(x decimal, const exact digits int) decimal { bind roundDecimal; duckdb rule rounding }
}

// The least whole number, or number with that many digits after the point, that is not below x.
scalar ceil {
    alias ceiling; null always; kernel roundUp
    sig(x double) bigint { display rule capitals; duckdb "CASE WHEN abs({x}) < 9e18 THEN CAST(ceil({x}) AS BIGINT) ELSE {kernel} END" }
    sig(exact x bigint) bigint { display rule capitals; expand x }
    sig(exact x decimal) decimal { display rule capitals; bind wholeDecimal; duckdb "ceil({x})" }
    sig(x decimal, const exact digits int) decimal { bind roundDecimal; duckdb rule rounding }
}

// Euler's number.
scalar e() double { display "E()"; expand 2.718281828459045 }

// The ratio of a circle's circumference to its diameter.
scalar pi() double { display "PI()"; expand 3.141592653589793 }

// x to the power y.
scalar power(x double, y double) double {
    alias pow; display rule capitals; duckdb "CASE WHEN isfinite({y}) THEN pow({x}, {y}) ELSE {kernel} END"; kernel power
}

// The natural logarithm, or null unless x is positive.
scalar ln(x double) double { null always; kernel naturalLog }

// The logarithm to a base, or else to e; null unless both are positive.
scalar log {
    null always
    sig(x double) double { display "LOG(E(), {x})"; expand ln(x) }
    sig(base double, x double) double {
        display "LOG({args})"; kernel logToBase
    }
}

// The logarithm to base 2, or null unless x is positive.
scalar log2(x double) double { null always; display "LOG2({x})"; expand log(2.0, x) }

// The logarithm to base 10, or null unless x is positive.
scalar log10(x double) double { null always; display "LOG10({x})"; kernel decimalLog }

// ln(1 + x), accurate near 0.
scalar log1p(x double) double { null always; display "LOG1P({x})"; kernel logOfOnePlus }

// The length of the vector (x, y).
scalar hypot(x double, y double) double { display "HYPOT({args})"; kernel hypotenuse }

// The angle of the point (x, y).
scalar atan2(y double, x double) double { display "ATAN2({args})"; duckdb "atan2({y} + 0, {x} + 0)"; kernel angle }

// An angle in radians, in degrees.
scalar degrees(x double) double { null always; display "DEGREES({x})"; expand x * 57.29577951308232 }

// An angle in degrees, in radians.
scalar radians(x double) double { null always; display "RADIANS({x})"; expand x * 0.017453292519943295 }

// The sine of an angle in radians.
scalar sin(x double) double { null always; display "SIN({x})"; duckdb "CASE WHEN isinf({x}) THEN {kernel} ELSE sin({x}) END"; kernel realFunction }

// The cosine of an angle in radians.
scalar cos(x double) double { null always; display "COS({x})"; duckdb "CASE WHEN isinf({x}) THEN {kernel} ELSE cos({x}) END"; kernel realFunction }

// The tangent of an angle in radians.
scalar tan(x double) double { null always; display "TAN({x})"; duckdb "CASE WHEN isinf({x}) THEN {kernel} ELSE tan({x}) END"; kernel realFunction }

// One over the tangent.
scalar cot(x double) double { null always; display "COT({x})"; duckdb "CASE WHEN isinf({x}) THEN {kernel} ELSE 1 / tan({x}) END"; kernel realFunction }

// One over the cosine.
scalar sec(x double) double { null always; display "SEC({x})"; duckdb "CASE WHEN isinf({x}) THEN {kernel} ELSE 1 / cos({x}) END"; kernel realFunction }

// One over the sine.
scalar csc(x double) double { null always; display "CSC({x})"; duckdb "CASE WHEN isinf({x}) THEN {kernel} ELSE 1 / sin({x}) END"; kernel realFunction }

// The angle with that sine, or NaN if there is none.
scalar asin(x double) double { null always; display "ASIN({x})"; duckdb "CASE WHEN abs({x}) > 1 THEN {kernel} ELSE asin({x}) END"; kernel realFunction }

// The angle with that cosine, or NaN if there is none.
scalar acos(x double) double { null always; display "ACOS({x})"; duckdb "CASE WHEN abs({x}) > 1 THEN {kernel} ELSE acos({x}) END"; kernel realFunction }

// The angle with that tangent.
scalar atan(x double) double { null always; display "ATAN({x})"; duckdb "atan({x})"; kernel realFunction }

// The hyperbolic sine.
scalar sinh(x double) double { null always; display "SINH({x})"; kernel realFunction }

// The hyperbolic cosine.
scalar cosh(x double) double { null always; display "COSH({x})"; kernel realFunction }

// The hyperbolic tangent.
scalar tanh(x double) double { null always; display "TANH({x})"; kernel realFunction }

// The inverse of sinh.
scalar asinh(x double) double { null always; display "ASINH({x})"; kernel realFunction }

// The inverse of cosh.
scalar acosh(x double) double { null always; display "ACOSH({x})"; kernel realFunction }

// The inverse of tanh.
scalar atanh(x double) double { null always; display "ATANH({x})"; kernel realFunction }

// e to the power x.
scalar exp(x double) double { null always; display "EXP({x})"; kernel realFunction }

// exp(x) - 1, accurate near 0.
scalar expm1(x double) double { null always; display "EXPM1({x})"; kernel realFunction }

// The square root, or NaN of a negative number.
scalar sqrt(x double) double { null always; display "SQRT({x})"; duckdb "CASE WHEN {x} < 0 THEN {kernel} ELSE sqrt({x}) END"; kernel realFunction }

// The cube root.
scalar cbrt(x double) double { null always; display "CBRT({x})"; kernel realFunction }

// The nearest whole number, and the even one in a tie.
scalar rint(x double) double { null always; kernel realFunction }

// The product of 1 to n, or null unless n is from 0 to 20.
scalar factorial(n int) bigint { null always; kernel factorial }

// Which of count equal buckets between two bounds holds x: from 1, with 0 and count + 1 for what lies outside.
scalar width_bucket {
    null always; kernel widthBucket
    sig(x double, from double, to double, count bigint) bigint
    sig(x yearmonth, from yearmonth, to yearmonth, count bigint) bigint { bind typedBounds }
    sig(x daytime, from daytime, to daytime, count bigint) bigint { bind typedBounds }
}

// A number's binary digits, in two's complement.
scalar bin(n bigint) string { kernel binaryDigits }

// A number's hexadecimal digits, or those of each byte.
scalar hex { is keeps_collation, leads_collation; kernel hexDigits; sig(x bigint) string; sig(exact x binary) string; sig(x string) string }

// The bytes that hexadecimal digits spell, or null if there is another character.
scalar unhex(digits string) binary { is ignores_collation; null always; kernel fromHex }

// A number's digits in another base. The number is unsigned, unless the new base is negative.
scalar conv(digits string, from int, to int) string { is keeps_collation, leads_collation; null always; raises ARITHMETIC_OVERFLOW; kernel convertBase }
