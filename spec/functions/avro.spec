// The value that Avro's binary encoding spells, by a schema in JSON. It takes the options of the Avro reader, and `mode`.
scalar from_avro {
    is sees_nulls; null always; bind parsedAvro; raises MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION; kernel fromAvro
    sig(exact data binary, const json any) any { display "from_avro({data}, {json}, NULL)" }
    sig(exact data binary, const json any, const options any) any
}

// A value in Avro's binary encoding, by a schema in JSON or else by the one that its type gives.
scalar to_avro {
    is sees_nulls; null if_first; bind printedAvro; kernel toAvro
    sig(x any) binary { is shows_nullability; display "to_avro({x}, NULL)" }
    sig(x any, const json any) binary
}

// The type that an Avro schema stands for.
scalar schema_of_avro {
    is sees_nulls; null never; bind typedAvro; kernel avroSchema
    sig(const json any) string { display "schema_of_avro({json}, NULL)" }
    sig(const json any, const options any) string
}
