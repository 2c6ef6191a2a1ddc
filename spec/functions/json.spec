// What a path such as $.a[0] picks from a JSON text, as text. Null if nothing matches or the text is malformed.
scalar get_json_object(exact json string, exact path string) string { is ignores_collation; null always; kernel jsonAtPath }

// One row with the values of the named keys of a JSON object, as text.
generator json_tuple(json any, keys any...) struct { is one_row; bind jsonTuple; expand rule jsonTuple }

// The value of one key of a JSON object, as text.
scalar json_member(json string, key string) string { is internal; null always; kernel jsonMember }

// The value that a JSON text spells, in the type that a schema names. It takes the options of the JSON reader.
scalar from_json(exact json string, const schema any, const optional options any) any {
    is ignores_collation, zoned; null always; bind parsedJSON; display rule parsedJSON; raises MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION; kernel fromJSON
}

// A struct, an array, a map or a variant as JSON text. It takes the options of the JSON writer.
scalar to_json(x any, const optional options any) string {
    is ignores_collation, zoned; null always; bind printedJSON; display "to_json({x})"; kernel toJSON
}

// The type that the JSON reader infers for a text.
scalar schema_of_json(const exact json string, const optional options any) string {
    null never; bind sampleText; display "schema_of_json({json})"; kernel jsonSchema
}

// The number of elements of a JSON array, or null for any other text.
scalar json_array_length(exact json string) int { is ignores_collation; null always; kernel jsonArrayLength }

// The keys of a JSON object, or null for any other text.
scalar json_object_keys(exact json string) array<string?> { null always; kernel jsonObjectKeys }
