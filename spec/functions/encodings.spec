// The bytes in Base64, in lines of 76 characters.
scalar base64(bytes binary) string {
    is ignores_collation
    duckdb "CASE WHEN octet_length({bytes}) > 57 THEN {kernel} ELSE to_base64({bytes}) END"; kernel toBase64
}

// The bytes that Base64 spells. Other characters are ignored.
scalar unbase64(str string) binary { is ignores_collation; kernel fromBase64 }

// The string's bytes in a character set.
scalar encode(str string, charset string) binary {
    is ignores_collation; null always; raises INVALID_PARAMETER_VALUE.CHARSET, MALFORMED_CHARACTER_CODING; kernel encodeText
}

// The string that bytes spell in a character set; or the result after the first search value that equals x, or else the default.
scalar decode {
    sig(bytes binary, charset string) string { null always; raises INVALID_PARAMETER_VALUE.CHARSET, MALFORMED_CHARACTER_CODING; kernel decodeText }
    sig(x any, search any, rest any...) any { is lazy, sees_nulls; bind searchedCase; expand rule searchedCase }
}

// The bytes that a string spells in hex (the default), base64 or utf-8.
scalar to_binary(str string, const optional format string) binary { null always; bind binaryFormat; raises CONVERSION_INVALID_INPUT; kernel toBinary }

// to_binary, or null if that fails.
scalar try_to_binary(str string, const optional format string) binary { is try; null always; kernel toBinary }

// Whether the bytes are valid UTF-8.
scalar is_valid_utf8 { is ignores_collation; null always; kernel isValidText; sig(str string) boolean; sig(exact str binary) boolean }

// The string, with U+FFFD for each sequence that is not valid UTF-8.
scalar make_valid_utf8 { is keeps_collation; null always; kernel makeValidText; sig(str string) string; sig(exact str binary) string }

// The string, which must be valid UTF-8.
scalar validate_utf8 { is keeps_collation; null always; raises INVALID_UTF8_STRING; kernel validText; sig(str string) string; sig(exact str binary) string }

// The string, or null unless it is valid UTF-8.
scalar try_validate_utf8 { is keeps_collation; is try; null always; kernel validText; sig(str string) string; sig(exact str binary) string }

// The bytes, encrypted with AES in the mode GCM, CBC or ECB. The result starts with the initialization vector, which is random unless given.
scalar aes_encrypt(input binary, secret key binary, mode string = "GCM", padding string = "DEFAULT", secret iv binary = "", secret aad binary = "") binary {
    is obscures; null always; raises INVALID_PARAMETER_VALUE.AES_KEY_LENGTH, UNSUPPORTED_FEATURE.AES_MODE; kernel encrypt
}

// The bytes that aes_encrypt was given.
scalar aes_decrypt(input binary, secret key binary, mode string = "GCM", padding string = "DEFAULT", secret aad binary = "") binary {
    null always; raises INVALID_PARAMETER_VALUE.AES_KEY_LENGTH, INVALID_PARAMETER_VALUE.AES_CRYPTO_ERROR, UNSUPPORTED_FEATURE.AES_MODE; kernel decrypt
}

// aes_decrypt, or null if that fails.
scalar try_aes_decrypt(input binary, secret key binary, mode string = "GCM", padding string = "DEFAULT", secret aad binary = "") binary {
    is try; null always; kernel decrypt
}
