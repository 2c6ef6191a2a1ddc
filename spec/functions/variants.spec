// The variant that a JSON text spells.
scalar parse_json(exact json string) variant {
    is ignores_collation; raises MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION; kernel parseVariant
}

// parse_json, with null for a malformed text.
scalar try_parse_json(exact json string) variant { is ignores_collation, try; null always; kernel parseVariant }

// Whether a variant holds JSON's null; false of SQL's.
scalar is_variant_null(v variant) boolean { is sees_nulls; null never; kernel isVariantNull }

// What a path such as $.a[0] picks from a variant, cast to the named type, or null if nothing is there.
scalar variant_get(v variant, exact path string, const optional exact target string) any {
    is zoned; null always; bind variantPart; display "{name}({v}, {path})"; raises INVALID_VARIANT_CAST, INVALID_VARIANT_GET_PATH; kernel variantAtPath
}

// variant_get, with null where the cast fails.
scalar try_variant_get(v variant, exact path string, const optional exact target string) any {
    is zoned; null always; bind variantPart; display "{name}({v}, {path})"; raises INVALID_VARIANT_GET_PATH; kernel variantAtPath
}

// A struct, an array or a map as a variant, in which structs and maps are objects.
scalar to_variant_object(x any) variant { bind variantObject; kernel toVariant }

// The type of what a variant holds.
scalar schema_of_variant(v variant) string { kernel variantSchema }

// The type that holds all of the variants.
aggregate schema_of_variant_agg(v variant) string { null never; kernel commonVariantSchema }

// A row for each element of a variant's array, or for each field of its object.
generator variant_explode(input variant) struct<pos int, key string?, value variant> {
    alias variant_explode_outer; is named, table_only; expand variant_items(input)
}

// The elements or fields of a variant, with their positions and keys.
scalar variant_items(v variant) array<struct<pos int, key string?, value variant>> { is internal; kernel variantItems }
