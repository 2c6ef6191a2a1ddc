// The number of elements.
scalar array_size(exact xs array) int { is carries_collation; duckdb "len({xs})"; kernel collectionSize }

// The array with x at its end.
scalar array_append(exact xs array<T>, exact x T) array<T?> {
    is carries_collation, sees_nulls; null if_first; bind addition; kernel appendItem
    duckdb "CASE WHEN {xs} IS NOT NULL THEN list_concat({xs}, [{x}]) END"
}

// The array with x at its start.
scalar array_prepend(exact xs array<T>, exact x T) array<T?> {
    is carries_collation, sees_nulls; null if_first; bind addition; kernel prependItem
    duckdb "CASE WHEN {xs} IS NOT NULL THEN list_concat([{x}], {xs}) END"
}

// The array with x at a position counted from 1, or from the end if negative. Nulls fill a gap.
scalar array_insert(exact xs array<T>, exact position int, exact x T) array<T?> {
    is carries_collation, sees_nulls; bind insertion; raises INVALID_INDEX_OF_ZERO; kernel insertItem
}

// The elements other than x.
scalar array_remove(exact xs array<T:orderable>, exact x T) array<T> {
    expand in collated if(isnull(x), null, filter(xs, fn(y) not(y <=> x))); bind removal; kernel removeItem
}

// An array that holds x that many times.
scalar array_repeat(x T, count int) array<T> { is carries_collation, sees_nulls; bind repetition; kernel repeatItem }

// The position, from 1, of the first element that equals x, or 0.
scalar array_position(exact xs array<T:orderable>, exact x T) bigint { expand in collated rule onKeys; bind addition; kernel itemPosition }

// The greatest element that is not null.
scalar array_max(xs array<T:orderable>) T {
    expand in collated get(xs, cast(array_position(comparable(xs), array_max(comparable(xs))) as int) - 1)
    null always; duckdb rule extremeItem; kernel greatestItem
}

// The least element that is not null.
scalar array_min(xs array<T:orderable>) T {
    expand in collated get(xs, cast(array_position(comparable(xs), array_min(comparable(xs))) as int) - 1)
    null always; duckdb rule extremeItem; kernel leastItem
}

// The first of each value, in order.
scalar array_distinct(xs array<T:orderable>) array<T> {
    expand in collated filter(xs, fn(x, i) not(exists(slice(xs, 1, i), fn(y) y <=> x))); kernel distinctItems
}

// The distinct elements of a and then b.
scalar array_union(exact a array<T:orderable>, exact b array<T>) array<T> {
    expand in collated array_distinct(concat(a, b)); bind matchingElements; kernel arrayUnion
}

// The distinct elements of a that b has too.
scalar array_intersect(exact a array<T:orderable>, exact b array<T>) array<T> {
    expand in collated if(isnull(b), null, array_distinct(filter(a, fn(x) exists(b, fn(y) y <=> x))))
    bind intersection; kernel arrayIntersection
}

// The distinct elements of a that b lacks.
scalar array_except(exact a array<T:orderable>, exact b array<T>) array<T> {
    expand in collated if(isnull(b), null, array_distinct(filter(a, fn(x) not(exists(b, fn(y) y <=> x)))))
    bind difference; kernel arrayDifference
}

// Whether two arrays share an element; null if they do not, neither is empty, and one holds a null.
scalar arrays_overlap(exact a array<T:orderable>, exact b array<T>) boolean {
    expand in collated rule onKeys; bind overlap; kernel arraysOverlap
}

// A struct for each position, of the arrays' elements there. Nulls fill up the shorter ones.
scalar arrays_zip(optional arrays array...) array { is carries_collation; bind zipArrays; kernel zipArrays }

// Up to length elements from a position, counted from 1, or from the end if negative.
scalar slice(xs array<T>, start int, length int) array<T> {
    is carries_collation
    raises INVALID_PARAMETER_VALUE.START, INVALID_PARAMETER_VALUE.LENGTH; kernel sliceArray
    duckdb "CASE WHEN {start} > 0 AND {length} >= 0 THEN list_slice({xs}, {start}, CAST({start} AS BIGINT) + {length} - 1) ELSE {kernel} END"
}

// The elements in a random order.
scalar shuffle(xs array<T>, const optional exact seed bigint) array<T> {
    is carries_collation, nondeterministic; bind typedArray; display "shuffle({xs})"; kernel shuffleArray
    partial "a seed gives Spark's draws if the partitions and their order are Spark's"
}
