// An array of the arguments.
scalar array(optional elements T...) array<T> {
    is carries_collation, sees_nulls, modeless; null never; duckdb "[{elements}]"; kernel listOf
}

// A map of keys and values, given in turn.
scalar map(optional entries any...) map {
    is carries_collation, sees_nulls; null never; bind newMap; raises NULL_MAP_KEY, DUPLICATED_MAP_KEY
    duckdb rule newMap; kernel mapOf
}

// A struct of the arguments, whose fields are named after them.
scalar struct(optional fields any...) struct {
    is carries_collation, sees_nulls, builds_struct, modeless; null never; bind newStruct; display rule newStruct
    duckdb rule newStruct; kernel listOf
}

// A struct of names and values, given in turn.
scalar named_struct(optional entries any...) struct {
    is carries_collation, sees_nulls, builds_struct, modeless; null never; bind namedStruct; expand rule namedStruct
}

// xs[index]: the element at a position counted from 0.
scalar get_array_item(xs array<T>, index integral) T {
    is carries_collation
    duckdb "CASE WHEN {index} < 0 OR {index} >= len({xs}) THEN {kernel} ELSE list_extract({xs}, CAST({index} AS BIGINT) + 1) END"; kernel arrayItem
    is internal; null always; lineage nested_access; raises INVALID_ARRAY_INDEX; display "{xs}[{index}]"
}

// m[key]: the value of a key, or null if the map lacks it.
scalar get_map_value(m map<K, V>, key K) V {
    is carries_collation, internal; null always; lineage nested_access; display "{m}[{key}]"
    duckdb "map_extract_value({m}, {key})"; kernel mapValue
}

// The entries of a map, in order.
scalar map_entries(m map<K, V>) array<struct<key K, value V>> {
    is carries_collation
    duckdb "list_transform(map_entries({m}), lambda $e: struct_pack(f0 := $e.key, f1 := $e.value))"; kernel mapEntries
}

// The array of what f gives for each element, and for its position from 0 if f takes that.
scalar transform {
    is carries_collation
    sig(xs array<T>, f fn(T) U) array<U> { duckdb "list_transform({xs}, lambda $x: {f:$x})" }
    sig(xs array<T>, f fn(T, int) U) array<U> { duckdb "list_transform({xs}, lambda $x, $i: {f:$x, $i - 1})" }
}
