// A row for each element or entry. Under the name explode_outer, an empty or null input gives a row of nulls.
generator explode {
    alias explode_outer; is carries_collation, named; bind typedArray
    sig(collection array<T>) struct<col T> { expand collection }
    sig(collection map<K, V>) struct<key K, value V> { expand map_entries(collection) }
}

// explode, with each row's position from 0 in front.
generator posexplode {
    alias posexplode_outer; is carries_collation, named, positional; bind typedArray
    sig(collection array<T>) struct<pos int, col T> { expand collection }
    sig(collection map<K, V>) struct<pos int, key K, value V> { expand map_entries(collection) }
}

// A row for each struct of an array, with its fields as columns.
generator inline(input array<struct>) struct { alias inline_outer; is carries_collation, named; bind inlineStructs; expand input }

// The values laid out in n rows, filled up with nulls.
generator stack(const exact n int, values any...) struct { is carries_collation, deals; bind stackRows; expand rule stackRows }
