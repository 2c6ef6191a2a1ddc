// The 32-bit MurmurHash3 of the values, with the seed 42.
scalar hash(values any...) int { is sees_nulls, obscures; null never; bind hashable; kernel murmurHash }

// The hash that picks a row's partition. Unlike hash, it takes maps.
scalar partition_hash(values any...) int { is internal, sees_nulls; null never; kernel murmurHash }

// The 64-bit xxHash of the values, with the seed 42.
scalar xxhash64(values any...) bigint { is sees_nulls, obscures; null never; bind hashable; kernel xxHash }

// The MD5 digest, in hexadecimal.
scalar md5(bytes binary) string { is ignores_collation, obscures; kernel md5Digest }

// The SHA-1 digest, in hexadecimal.
scalar sha1(bytes binary) string { is ignores_collation, obscures; alias sha; kernel sha1Digest }

// The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal. A size of 0 is 256, and any other gives null.
scalar sha2(bytes binary, bits int) string { is ignores_collation, obscures; null always; kernel sha2Digest }

// The CRC-32 checksum.
scalar crc32(bytes binary) bigint { is ignores_collation, obscures; kernel checksum }
