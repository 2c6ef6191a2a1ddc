// The arguments joined end to end, or null if one is null.
scalar concat {
    is keeps_collation
    kernel concatenate
    sig(optional parts string...) string { duckdb rule concatenate }
    sig(exact parts binary...) binary { bind onlyBinaries; duckdb rule concatenate }
    sig(parts array<T>...) array<T> { bind typedArguments }
}

// The strings, and those in the arrays, joined by a separator. Nulls are left out.
scalar concat_ws(separator string, optional parts any...) string {
    is keeps_collation, sees_nulls; null if_first; bind stringsOrArrays; duckdb rule joinStrings; kernel joinStrings
}

// Up to length characters or bytes from a position, counted from 1, or from the end if negative.
scalar substring {
    is keeps_collation
    alias substr; kernel substring
    sig(str string, position int, length int = 2147483647) string { duckdb rule substring }
    sig(exact str binary, position int, length int = 2147483647) binary
}

// The first characters or bytes.
scalar left {
    is keeps_collation; expand substring(str, 1, length); sig(str string, length int) string; sig(exact str binary, length int) binary
}

// The last characters.
scalar right(str string, length int) string {
    is keeps_collation; null always; expand substring(str, negative(when(length < 0, 0, length)), length)
}

// The string with a part, by default as long as the replacement, replaced from a position on.
scalar overlay {
    is keeps_collation
    kernel overlay
    sig(str string, replacement string, position int, length int = -1) string { bind unmixedText }
    sig(exact str binary, exact replacement binary, position int, length int = -1) binary { bind onlyBinaries }
}

// The string in upper case, by Unicode's full mapping.
scalar upper(str string) string { is keeps_collation, changes_case; alias ucase; kernel upperCase }

// The string in lower case, by Unicode's full mapping.
scalar lower(str string) string { is keeps_collation, changes_case; alias lcase; kernel lowerCase }

// The string in lower case, with a capital at its start and after each space.
scalar initcap(str string) string { kernel titleCase }

// The number of characters or bytes.
scalar length {
    is ignores_collation
    alias len, char_length, character_length; kernel lengthOf
    sig(str string) int { duckdb "length({str})" }
    sig(exact str binary) int { duckdb "octet_length({str})" }
}

// The number of bytes.
scalar octet_length {
    is ignores_collation
    sig(str string) int { duckdb "strlen({str})"; kernel byteCount }
    sig(exact str binary) int { expand length(str) }
}

// The number of bits.
scalar bit_length { is ignores_collation; expand octet_length(str) * 8; sig(str string) int; sig(exact str binary) int }

// The code point of the first character, or 0.
scalar ascii(str string) int { is ignores_collation; duckdb "ascii({str})"; kernel firstCodePoint }

// The character whose code point is n modulo 256, or nothing if n is negative.
scalar chr(n bigint) string { alias char; kernel character }

// Whether the part occurs in the string.
scalar contains {
    kernel containsPart
    sig(str string, part string) boolean { is searches_lowered; expand in collated lcase_locate(part, str, 1) > 0; duckdb rule searching }
    sig(exact str binary, exact part binary) boolean { null always }
}

// Whether the string starts with the part.
scalar startswith {
    kernel startsWith
    sig(str string, part string) boolean {
        is searches_lowered; expand in collated lcase_locate(part, str, 1) = 1; duckdb "starts_with({str}, {part})"
    }
    sig(exact str binary, exact part binary) boolean { null always }
}

// Whether the string ends with the part.
scalar endswith {
    kernel endsWith
    sig(str string, part string) boolean {
        is searches_lowered; expand in collated lcase_endswith(str, part); duckdb "ends_with({str}, {part})"
    }
    sig(exact str binary, exact part binary) boolean { null always }
}

// The position of the part, from 1, or 0.
scalar instr(str string, part string) int {
    is searches_lowered; expand in collated lcase_locate(part, str, 1); duckdb rule searching; kernel positionOf
}

// The first position of the part that is not before start, or 0.
scalar locate(part string, str string, start int = 1) int {
    is searches_lowered; expand in collated if(isnull(start), 0, lcase_locate(part, str, start))
    alias position; is sees_nulls; duckdb rule locating; kernel locate
}

// The position of a string in a list with commas, from 1, or 0.
scalar find_in_set(str string, list string) int {
    is searches_lowered; expand in collated find_in_set(cast(comparable(str) as string), cast(comparable(list) as string)); kernel findInSet
}

// The string without spaces, or the given characters, at both ends.
scalar btrim {
    is keeps_collation; display rule withoutCollations; kernel trimming
    sig(str string) string
    sig(str string, characters string) string { is searches_lowered; expand in collated trim(characters, str) }
}

// The string without spaces, or the given characters, at both ends.
scalar trim {
    sig(str string) string { is keeps_collation; expand btrim(str) }
    sig(characters string, str string) string {
        expand in collated lcase_rtrim(lcase_ltrim(str, characters), characters)
        is searches_lowered, keeps_collation; display "TRIM(BOTH {characters} FROM {str})"; expand btrim(str, characters)
    }
}

// The string without spaces, or the given characters, at its start.
scalar ltrim {
    kernel trimming
    sig(str string) string { is keeps_collation }
    sig(characters string, str string) string {
        expand in collated lcase_ltrim(str, characters)
        is searches_lowered, keeps_collation; display "TRIM(LEADING {characters} FROM {str})"
    }
}

// The string without spaces, or the given characters, at its end.
scalar rtrim {
    kernel trimming
    sig(str string) string { is keeps_collation }
    sig(characters string, str string) string {
        expand in collated lcase_rtrim(str, characters)
        is searches_lowered, keeps_collation; display "TRIM(TRAILING {characters} FROM {str})"
    }
}

// The string, cut to a length or filled up to it at its start.
scalar lpad {
    is keeps_collation
    kernel padding
    sig(str string, length int, pad string = " ") string { duckdb rule padding }
    sig(exact str binary, length int, optional exact pad binary) binary { bind onlyBinaries; display rule zeroPadded }
}

// The string, cut to a length or filled up to it at its end.
scalar rpad {
    is keeps_collation
    kernel padding
    sig(str string, length int, pad string = " ") string { duckdb rule padding }
    sig(exact str binary, length int, optional exact pad binary) binary { bind onlyBinaries; display rule zeroPadded }
}

// A value of a CHAR column, filled with spaces up to its length.
scalar char_padded(str string, n int) string { is internal; expand concat(str, repeat(" ", n - length(str))) }

// A value for a CHAR or VARCHAR column, without the spaces at its end that exceed its length.
scalar char_fitted(str string, n int, column string, declared string) string {
    is internal; raises EXCEED_LIMIT_LENGTH
    duckdb "CASE WHEN length({str}) > {n} THEN {kernel} ELSE {str} END"; kernel fitText
}

// n copies of the string.
scalar repeat(str string, n int) string {
    is keeps_collation
    duckdb "CASE WHEN strlen({str}) * {n} > 1000000 THEN {kernel} ELSE repeat({str}, {n}) END"; kernel repeatText
}

// n spaces.
scalar space(n int) string { expand repeat(" ", n) }

// The characters or the elements in the opposite order.
scalar reverse {
    is keeps_collation
    kernel reversed
    sig(str string) string { duckdb "CASE WHEN strlen({str}) > length({str}) THEN {kernel} ELSE reverse({str}) END" }
    sig(xs array<T>) array<T>
}

// The string with each occurrence of a part replaced.
scalar replace(str string, part string, replacement string = "") string {
    expand in collated array_join(lcase_split(str, part), uncollated(replacement))
    is searches_lowered, keeps_collation; duckdb rule replacing; kernel replaceText
}

// The string with each character of from replaced by the one at its position in to, or dropped if there is none.
scalar translate(str string, from string, to string) string { kernel translateText }

// The part with that number between delimiters, counted from 1 or from the end, or the empty string.
scalar split_part(str string, delimiter string, n int) string {
    expand in collated if(isnull(concat(str, delimiter)) or isnull(n), null, nvl(try_element_at(lcase_split(str, delimiter), n), ""))
    is searches_lowered, keeps_collation
    null always; raises INVALID_INDEX_OF_ZERO; kernel splitPart
    duckdb "CASE WHEN ({n} <> 0 AND {delimiter} <> '' AND {str} IS NOT NULL) THEN coalesce(list_extract(string_split({str}, {delimiter}), {n}), '') ELSE {kernel} END"
}

// What comes before the delimiter with that number, or after it if the number is negative and counts from the end.
scalar substring_index(str string, delimiter string, n int) string {
    is searches_lowered, keeps_collation, slow; expand in collated lcase_substring_index(str, delimiter, n); kernel substringIndex
}

// The choice with that number, from 1.
scalar elt {
    is keeps_collation, sees_nulls; null always; raises INVALID_ARRAY_INDEX; kernel choice
    sig(n int, choices string...) string
    sig(n int, exact choices binary...) binary { bind onlyBinaries }
}

// The fewest edits of one character that turn a into b, or -1 if that is more than the threshold.
scalar levenshtein(a string, b string, optional threshold int) int {
    is keeps_collation, sees_nulls, slow; bind definiteThreshold; kernel editDistance
}

// The four-character code of how a word sounds in English.
scalar soundex(exact str string) string { is ignores_collation; kernel soundex }

// Whether the string is digits with a valid Luhn checksum.
scalar luhn_check(str string) boolean { is ignores_collation; null always; kernel luhnCheck }

// The string in single quotes, with a backslash before each quote in it.
scalar quote(str string) string { null always; expand concat("'", replace(str, "'", "\\'"), "'") }

// The string with each capital, small letter, digit and other character replaced. Null keeps that kind.
scalar mask(
    exact str string, const exact upper_char string = "X", const exact lower_char string = "x",
    const exact digit_char string = "n", const exact other_char string = null
) string { is keeps_collation; is named, sees_nulls, obscures; null always; bind maskCharacters; kernel mask }

// The words of each sentence.
scalar sentences { unsupported "it needs Java's rules for the ends of words and sentences" }
