# The standard Substrait functions whose meaning is Spark's. Every other call is a function of our own extension.
# A template is FILE.NAME[:SIGNATURE] [OPTION=VALUE...] [-> RESULT]; docs/spec.md explains it.
target substrait {
    "=" on plain = "comparison.equal:any_any"
    "<=>" on plain = "comparison.is_not_distinct_from:any_any"
    "<" on plain = "comparison.lt:any_any"
    "<=" on plain = "comparison.lte:any_any"
    ">" on plain = "comparison.gt:any_any"
    ">=" on plain = "comparison.gte:any_any"
    isnull = "comparison.is_null:any"
    isnotnull = "comparison.is_not_null:any"
    coalesce = rule coalesce
    "and", "or" = rule connective
    not = "boolean.not"
    when = rule ifThen
    "in" on plain = rule orList
    array = rule nestedList
    struct = rule nestedStruct

    "+" on integral in ansi = "arithmetic.add overflow=ERROR"
    "+" on integral in legacy = "arithmetic.add overflow=SILENT"
    "+" on floating = "arithmetic.add"
    "-" on integral in ansi = "arithmetic.subtract overflow=ERROR"
    "-" on integral in legacy = "arithmetic.subtract overflow=SILENT"
    "-" on floating = "arithmetic.subtract"
    "*" on integral in ansi = "arithmetic.multiply overflow=ERROR"
    "*" on integral in legacy = "arithmetic.multiply overflow=SILENT"
    "*" on floating = "arithmetic.multiply"
    "+", "-", "*" on decimal = rule exactDecimals
    "/" on double in ansi = "arithmetic.divide on_domain_error=NAN on_division_by_zero=ERROR"
    "%" on integral in ansi = "arithmetic.modulus division_type=TRUNCATE overflow=SILENT on_domain_error=ERROR"
    negative on integral in ansi = "arithmetic.negate overflow=ERROR"
    negative on floating = "arithmetic.negate"
    abs on integral in ansi = "arithmetic.abs overflow=ERROR"
    abs on floating = "arithmetic.abs"
    abs on decimal = "arithmetic_decimal.abs"
    "&" = "arithmetic.bitwise_and"
    "|" = "arithmetic.bitwise_or"
    "^" = "arithmetic.bitwise_xor"
    "~" = "arithmetic.bitwise_not"
    exp, sin, cos, tan, sinh, cosh, tanh, atan, asinh = "arithmetic.{name}"
    sqrt, asin, acos, acosh = "arithmetic.{name} on_domain_error=NAN"

    concat on string = rule concatenate
    substring on string, int = rule substring
    like = rule like

    count = rule count
    sum on integral in ansi = "arithmetic.sum overflow=ERROR"
    sum on integral in legacy = "arithmetic.sum overflow=SILENT"
    sum on double = "arithmetic.sum"
    sum on decimal in ansi = "arithmetic_decimal.sum overflow=ERROR -> decimal38"
    avg on double = "arithmetic.avg"
    min, max on integral = "arithmetic.{name}"
    min, max on decimal = "arithmetic_decimal.{name}"
    min, max on date = "datetime.{name}"
    bool_and, bool_or = "boolean.{name}"

    row_number, rank, dense_rank = "arithmetic.{name} -> bigint"
    percent_rank, cume_dist = "arithmetic.{name} -> double"
    ntile = "arithmetic.ntile -> int"
    lag, lead = rule offsetRow
}
