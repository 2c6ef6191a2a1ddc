# The functions that Spark SQL does not spell NAME(ARGUMENTS). In a template, {0} is the first argument.
target spark {
    "+", "-", "*", "/", "%", div, "&", "|", "^", "=", "<=>", "<", "<=", ">", ">=", "and", "or" = rule infix
    "~" = "(~ {0})"
    not = "(NOT {0})"
    isnull = "({0} IS NULL)"
    isnotnull = "({0} IS NOT NULL)"
    between = "({0} BETWEEN {1} AND {2})"
    "in" = rule inList
    frequent_items = "approx_top_k({0}, {2}, {2}).item"
    when = rule caseWhen
    like, ilike = rule like
    struct = rule namedStruct
    to_avro = rule avroWithSchema
    get_array_item, get_map_value = "{0}[{1}]"
    timestampadd, timestampdiff = rule bareUnit
    sorted_maps = "{0}"
    window_time = "({0}['end'] - INTERVAL 1 MICROSECOND)"
    percentile_cont, percentile_disc, mode = rule distribution
    first, last, lag, lead, nth_value = rule skippingNulls
}
