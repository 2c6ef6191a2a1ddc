// The row's number in its partition, from 1.
window row_number() int { is ordered; null never; duckdb "@row_number()" }

// One more than the number of rows that sort before this one.
window rank(optional ignored any...) int { is ordered, by_peers; null never; bind withoutArguments; display "RANK()"; duckdb "@rank()" }

// One more than the number of distinct keys that sort before this row's.
window dense_rank(optional ignored any...) int { is ordered, by_peers; null never; bind withoutArguments; display "DENSE_RANK()"; duckdb "@dense_rank()" }

// The value offset rows before this one, or the default if there is no such row.
window lag(x T, const offset int = 1, fallback any = null, const optional ignore_nulls any) T {
    is carries_collation
    duckdb rule offsetRow
    is ordered, skips_nulls, offset, chooses; bind offsetRow; display "lag({x}, {offset}, {fallback})"
}

// The value offset rows after this one, or the default if there is no such row.
window lead(x T, const offset int = 1, fallback any = null, const optional ignore_nulls any) T {
    is carries_collation
    duckdb rule offsetRow
    is ordered, skips_nulls, offset, chooses; bind offsetRow; display "lead({x}, {offset}, {fallback})"
}

// The rank as a fraction: 0 for the first row and 1 for the last.
window percent_rank(optional ignored any...) double { is ordered, by_peers; null never; bind withoutArguments; display "PERCENT_RANK()"; duckdb "@percent_rank()" }

// The fraction of the partition's rows that do not sort after this one.
window cume_dist() double { is ordered, by_peers, range_framed; null never; duckdb "@cume_dist()" }

// Which of that many groups of nearly equal size holds the row, from 1.
window ntile(const exact groups int = 1) int { is ordered; null never; bind bucketCount; duckdb "@ntile({groups})" }

// The value in the frame's row with that number, counted from 1.
window nth_value(x T, const offset int, const optional ignore_nulls any) T {
    is carries_collation, skips_nulls, picks, chooses; null always; bind positiveConstant; display "nth_value({x}, {offset})"; duckdb rule offsetRow
}
