// The elements for which f is true. It may take the position from 0 too.
scalar filter {
    is carries_collation
    sig(xs array<T>, f fn(T) boolean) array<T> { duckdb "list_filter({xs}, lambda $x: {f:$x})" }
    sig(xs array<T>, f fn(T, int) boolean) array<T> { duckdb "list_filter({xs}, lambda $x, $i: {f:$x, $i - 1})" }
}

// Whether f is true of an element; null if it is true of none and null of one.
scalar exists(xs array<T>, f fn(T) boolean) boolean { is carries_collation; bind quantifier; expand rule someElement }

// Whether f is true of every element; null if it is false of none and null of one.
scalar forall(xs array<T>, f fn(T) boolean) boolean { is carries_collation; bind quantifier; expand rule everyElement }

// The start, merged with each element in turn, and then passed to finish.
scalar aggregate {
    alias reduce; is carries_collation, sees_nulls; null always; display rule reduction
    sig(xs array<T>, start A, merge fn(A?, T) A) A { duckdb rule reduction }
    sig(xs array<T>, start A, merge fn(A?, T) A, finish fn(A?) R) R {
        expand when(isnotnull(xs), get(transform(array(aggregate(xs, start, merge)), finish), 0))
    }
}

// The entries for which f is true.
scalar map_filter(m map<K, V>, f fn(K, V) boolean) map<K, V> {
    is carries_collation
    duckdb "map_from_entries(list_filter(map_entries({m}), lambda $e: {f:$e.key, $e.value}))"
}

// The map with what f gives for each entry as its key.
scalar transform_keys(m map<K, V>, f fn(K, V) R) map<R, V> { bind checkMapKey; raises NULL_MAP_KEY, DUPLICATED_MAP_KEY; expand rule transformKeys }

// The map with what f gives for each entry as its value.
scalar transform_values(m map<K, V>, f fn(K, V) R) map<K, R> {
    is carries_collation
    duckdb "map(map_keys({m}), list_transform(map_entries({m}), lambda $e: {f:$e.key, $e.value}))"
}

// The array of what f gives for the elements at each position. Nulls fill up the shorter array.
scalar zip_with(a array<T>, b array<U>, f fn(T?, U?) R) array<R> { is carries_collation; expand rule zipWith }

// A map of the keys of both maps, and what f gives for each key and its two values.
scalar map_zip_with(exact a map<K:orderable, V>, exact b map<K, W>, f fn(K, V?, W?) R) map<K, R> { expand rule zipMapsWith }

// The elements in order, with nulls last; or in the order of a comparator, which gives a negative number if its first parameter goes first.
scalar array_sort {
    display rule sorting
    sig(xs array<T:orderable>) array<T> {
        expand in collated rule sortedByKeys; bind typedArray; duckdb rule sortArray; kernel sortNullsLast
    }
    sig(xs array<T>, comparator fn(T, T) int) array<T> { is carries_collation; raises COMPARATOR_RETURNS_NULL; expand rule sortWith }
}

// The elements in the order of verdicts, which holds what a comparator gives for each pair of them.
scalar sort_by_verdicts(xs array<T>, verdicts array<array<int>>) array<T> { is internal; raises COMPARATOR_RETURNS_NULL; kernel sortByVerdicts }

// The array, if it is short enough for a comparator to be evaluated on every pair of its elements.
scalar comparable_items(xs array<T>) array<T> { is internal; kernel comparableItems }
