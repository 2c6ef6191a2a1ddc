// The number of elements or entries. Without ANSI mode, that of null is -1.
scalar size {
    alias cardinality; is carries_collation, sees_nulls; bind collectionSize; kernel collectionSize
    sig(exact xs array) int { duckdb in legacy "coalesce(len({xs}), -1)"; duckdb "len({xs})" }
    sig(exact m map) int { duckdb in legacy "coalesce(CAST(cardinality({m}) AS INTEGER), -1)"; duckdb "cardinality({m})" }
}

// Whether an element equals x; null if none does and one is null.
scalar array_contains(exact xs array<T:orderable>, exact x T) boolean {
    expand in collated rule onKeys
    bind searchArray; kernel arrayContains
    duckdb "CASE WHEN list_contains({xs}, {x}) THEN true WHEN {x} IS NOT NULL AND list_count({xs}) = len({xs}) THEN false END"
}

// The elements that are not null.
scalar array_compact(xs array<T>) array<T!> {
    is carries_collation; duckdb "list_filter({xs}, lambda $x: $x IS NOT NULL)"; kernel compactArray
}

// The elements joined by a delimiter. Nulls are left out, or replaced.
scalar array_join(xs array<string>, exact delimiter string, optional exact replacement string) string {
    is keeps_collation; kernel joinArray
}

// The element at a position counted from 1, or from the end if negative; or the value of a key.
scalar element_at {
    is carries_collation
    null always
    sig(xs array<T>, exact position int) T {
        bind typedArguments; raises INVALID_ARRAY_INDEX_IN_ELEMENT_AT, INVALID_INDEX_OF_ZERO; kernel elementAt
        duckdb "CASE WHEN {position} = 0 OR {position} NOT BETWEEN -len({xs}) AND len({xs}) THEN {kernel} ELSE list_extract({xs}, {position}) END"
    }
    sig(m map<K, V>, exact key K) V { bind matchingKey; expand get_map_value(m, key) }
}

// element_at, with null for a position outside the array.
scalar try_element_at {
    is carries_collation
    null always
    sig(xs array<T>, exact position int) T {
        bind typedArguments; raises INVALID_INDEX_OF_ZERO; kernel elementAt
        duckdb "CASE WHEN {position} = 0 THEN {kernel} ELSE list_extract({xs}, {position}) END"
    }
    sig(m map<K, V>, exact key K) V { bind matchingKey; expand get_map_value(m, key) }
}

// The element at a position counted from 0, or null if there is none.
scalar get(xs array<T>, index int) T {
    is carries_collation
    null always; bind typedArray; duckdb "list_extract({xs}, CASE WHEN {index} >= 0 THEN CAST({index} AS BIGINT) + 1 END)"; kernel itemOrNull
}

// The elements of the inner arrays, or null if one of those is null.
scalar flatten(arrays array<array<T>>) array<T> {
    is carries_collation
    bind flattenArrays; duckdb "CASE WHEN list_count({arrays}) = len({arrays}) THEN flatten({arrays}) END"; kernel flattenArrays
}

// The elements in order, with nulls as the least.
scalar sort_array(xs array<T:orderable>, const exact ascending boolean = true) array<T> {
    expand in collated rule sortedByKeys; duckdb rule sortArray; kernel sortArray
}

// The values from start to stop, both included, a step apart.
scalar sequence(start any, stop any, optional step any) array { is zoned; bind sequenceOf; kernel sequenceOf }

// The keys of a map, in order.
scalar map_keys(m map<K, V>) array<K?> { is carries_collation; duckdb "map_keys({m})"; kernel mapKeys }

// The values of a map, in order.
scalar map_values(m map<K, V>) array<V?> { is carries_collation; duckdb "map_values({m})"; kernel mapValues }
