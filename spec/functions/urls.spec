// A part of a URL: HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or USERINFO; with a key, its value in the query.
scalar parse_url(exact url string, exact part string, optional exact key string) string {
    is ignores_collation; null always; raises INVALID_URL; is slow; kernel urlPart
}

// parse_url, with null for a malformed URL.
scalar try_parse_url(exact url string, exact part string, optional exact key string) string { is try; null always; is slow; kernel urlPart }

// The text as a form sends it, in application/x-www-form-urlencoded.
scalar url_encode(str string) string { is ignores_collation; null always; kernel encodeURL }

// The text that application/x-www-form-urlencoded spells.
scalar url_decode(str string) string { is ignores_collation; null always; raises CANNOT_DECODE_URL; kernel decodeURL }

// url_decode, with null for a malformed escape.
scalar try_url_decode(str string) string { is try; null always; kernel decodeURL }
