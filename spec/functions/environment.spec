// The name of the account that runs the query.
scalar current_user() string { alias user, session_user; is clocked; kernel accountName }

// The release of Spark that IncQL follows, and its revision.
scalar version() string { expand "4.1.2 f0bb2e6a47d0ebda424ffd633fcea8644a597954" }

// The URI of the file that the row comes from, or the empty string.
scalar input_file_name() string {
    is nondeterministic, names_file; null never
    partial "it is refused above a join, an aggregate, a sort, a limit or a repartition; a cached frame keeps its files"
}

// Where the row's block starts in its file, or -1.
scalar input_file_block_start() bigint {
    is nondeterministic, names_file; null never; partial "a file over 4 MiB, which Spark may split, is refused"
}

// The length of the row's block, or -1.
scalar input_file_block_length() bigint {
    is nondeterministic, names_file; null never; partial "a file over 4 MiB, which Spark may split, is refused"
}

// The result of a static Java method.
scalar reflect { alias java_method, try_reflect; unsupported "it calls a Java method" }

// A conversion from or to Protobuf.
scalar from_protobuf { alias to_protobuf; unsupported "IncQL has no Protobuf format" }

// A function of geometries or geographies.
scalar st_asbinary { alias st_geogfromwkb, st_geomfromwkb, st_setsrid, st_srid; unsupported "IncQL has no spatial types" }

// A transform that partitions a table.
scalar bucket { alias years, months, days, hours; unsupported "tables are partitioned only by columns" }

// The value that underlies one of a user-defined type.
scalar unwrap_udt { alias vector_to_array, array_to_vector; unsupported "IncQL has no user-defined types" }

// The sketch behind DataFrame.stat.bloomFilter.
scalar bloom_filter_agg { unsupported "it is internal to Spark" }

// A table of facts about Spark itself.
generator collations { alias sql_keywords, python_worker_logs; unsupported "it lists facts about Spark itself" }
