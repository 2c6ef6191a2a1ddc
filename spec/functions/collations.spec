# Collations. A function takes a string that has one only if its entry says how: by a flag, or by an expansion "in collated".

// The string under another collation.
scalar collate(exact str string, exact const collation string) string { is collates; bind recollation; expand str }

// The name of a string's collation.
scalar collation(exact str string) string { is sees_nulls; null never; expand in collated rule collationName; expand rule collationName }

// A value that compares by its bytes as the argument does under its collations.
scalar comparable(x any) any { is internal, sees_nulls, carries_collation; bind keyType; expand rule collationKeys }

// The value, with strings that compare by their bytes.
scalar uncollated(x any) any { is internal, carries_collation; bind withoutCollations; expand x }

// Bytes that are ordered as the strings are under a collation.
scalar collation_key(str string, const collation string) binary { is internal, modeless; kernel collationKey }

// locate under UTF8_LCASE.
scalar lcase_locate(part string, str string, start int) int { is internal, modeless, ignores_collation; kernel lowerLocate }

// endswith under UTF8_LCASE.
scalar lcase_endswith(str string, part string) boolean { is internal, modeless, ignores_collation; kernel lowerEndsWith }

// The parts between the delimiters, under UTF8_LCASE.
scalar lcase_split(str string, delimiter string) array<string> { is internal, modeless, ignores_collation; kernel lowerSplit }

// substring_index under UTF8_LCASE.
scalar lcase_substring_index(str string, delimiter string, n int) string {
    is internal, modeless, ignores_collation; kernel lowerSubstringIndex
}

// ltrim under UTF8_LCASE.
scalar lcase_ltrim(str string, characters string) string { is internal, modeless, ignores_collation; kernel lowerTrimStart }

// rtrim under UTF8_LCASE.
scalar lcase_rtrim(str string, characters string) string { is internal, modeless, ignores_collation; kernel lowerTrimEnd }
