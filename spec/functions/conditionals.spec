// CASE: the value after the first true condition, or else the last argument if their number is odd.
scalar when(condition any, branches any...) any {
    is carries_collation, lazy, sees_nulls, modeless, chooses, branches; bind caseWhen; display rule caseWhen; duckdb rule caseWhen
}

// a if the condition is true, or else b.
scalar if(exact condition boolean, a T, b T) any {
    is carries_collation, lazy, sees_nulls, modeless, chooses, branches; display "(IF({args}))"; expand when(condition, a, b)
}

// The first argument that is not null.
scalar coalesce(values T...) T { is carries_collation, lazy, sees_nulls, modeless, chooses; null if_all; duckdb "coalesce({values})" }

// a, or b if a is null.
scalar nvl(a T, b T) T { alias ifnull; is carries_collation, lazy, sees_nulls, chooses; null if_all; expand coalesce(a, b) }

// a if the test is not null, or else b.
scalar nvl2(test any, a T, b T) any { is carries_collation, lazy, sees_nulls, branches; expand when(isnotnull(test), a, b) }

// Null if a equals b, or else a.
scalar nullif(a T, b any) any { is sees_nulls, tests_first; null always; expand when(a = b, null, a) }

// Null if the value is zero, or else the value.
scalar nullifzero(x any) any { is sees_nulls; null always; expand nullif(x, 0) }

// Zero if the value is null, or else the value.
scalar zeroifnull(x any) any { is sees_nulls; expand coalesce(x, 0) }

// a, or b if a is NaN.
scalar nanvl {
    is lazy, sees_nulls; expand when(isnan(a), b, a)
    sig(a double, b double) double
    sig(exact a float, exact b float) float { bind floatsOnly }
}

// Whether the value is NaN; false of null.
scalar isnan(x double) boolean { is sees_nulls; null never; duckdb "coalesce(isnan({x}), false)"; kernel isNaN }

// Whether two values are equal or both null.
scalar equal_null(a any, b any) any { is carries_collation, sees_nulls; expand a <=> b }

// The argument that sorts last, leaving out nulls.
scalar greatest(exact first T:orderable, exact others T...) T {
    expand in collated rule extremeOfAll; is sees_nulls; null if_all; duckdb rule flatOnly; kernel greatest
}

// The argument that sorts first, leaving out nulls.
scalar least(exact first T:orderable, exact others T...) T {
    expand in collated rule extremeOfAll; is sees_nulls; null if_all; duckdb rule flatOnly; kernel least
}

// Fails with a message.
scalar raise_error(message string) void {
    is ignores_collation, sees_nulls; null always; display "raise_error(USER_RAISED_EXCEPTION, map(errorMessage, {message}))"; raises USER_RAISED_EXCEPTION; kernel raiseError
}

// Null if the condition is true; otherwise it fails with a message.
scalar assert_true(exact condition boolean, optional message string) void {
    is ignores_collation, lazy, sees_nulls; null always; raises USER_RAISED_EXCEPTION; display rule assertion; expand rule assertion
}

// The name of the value's type.
scalar typeof(x any) string { is ignores_collation, sees_nulls; null never; expand rule typeName }
