// Whether the whole string matches a pattern in which % is any text and _ any character.
scalar like(str string, pattern string, const escape string = "\\") boolean {
    is searches_lowered, leads_collation; expand in collated like(cast(comparable(str) as string), cast(collation_key(pattern, "UTF8_LCASE") as string), escape)
    display rule like; raises INVALID_FORMAT.ESC_IN_THE_MIDDLE, INVALID_FORMAT.ESC_AT_THE_END; duckdb rule like; is slow, unguarded; kernel like
}

// like, ignoring case.
scalar ilike(str string, pattern string, const escape string = "\\") boolean {
    is carries_collation, leads_collation
    display "ilike({str}, {pattern})"; expand like(lower(str), lower(pattern), escape)
}

// Whether a Java regular expression matches a part of the string.
scalar rlike(str string, regexp string) boolean {
    alias regexp, regexp_like; display rule shouted; raises INVALID_PARAMETER_VALUE.PATTERN; duckdb rule regexpMatches; is slow; kernel regexpMatches
}

// A group of the first match, or the empty string.
scalar regexp_extract(str string, regexp string, group int = 1) string {
    raises INVALID_PARAMETER_VALUE.PATTERN, INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX; duckdb rule regexpExtract; is slow; kernel regexpExtract
}

// A group of each match.
scalar regexp_extract_all(str string, regexp string, group int = 1) array<string?> {
    raises INVALID_PARAMETER_VALUE.PATTERN, INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX; duckdb rule regexpExtractAll; is slow; kernel regexpExtractAll
}

// The number of matches.
scalar regexp_count(str string, regexp string) int { expand when(isnotnull(str) and isnotnull(regexp), size(regexp_extract_all(str, regexp, 0))); null if_any }

// The first match, or null if there is none or it is empty.
scalar regexp_substr(str string, regexp string) string { null always; expand nullif(regexp_extract(str, regexp, 0), "") }

// The position of the first match, from 1, or 0. The group plays no part.
scalar regexp_instr(str string, regexp string, group int = 0) int { raises INVALID_PARAMETER_VALUE.PATTERN; is slow; kernel regexpPosition }

// The string with each match from a position on replaced. In the replacement, $1 and ${name} stand for groups.
scalar regexp_replace(str string, regexp string, replacement string, const position int = 1) string {
    bind startPosition; raises INVALID_PARAMETER_VALUE.PATTERN, INVALID_REGEXP_REPLACE; duckdb rule regexpReplace; is slow; kernel regexpReplace
}

// The parts between the matches: at most limit of them, if that is positive.
scalar split(str string, regexp string, limit int = -1) array<string> { duckdb rule regexpSplit; is slow; kernel regexpSplit }

// The map that a text spells, given regular expressions for what ends an entry and what ends a key.
scalar str_to_map(exact text string, exact entry_end string = ",", exact key_end string = ":") map<string, string?> {
    raises DUPLICATED_MAP_KEY; is slow; kernel textToMap
}
