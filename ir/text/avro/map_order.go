package avro

import (
	"math/bits"
	"slices"
	"unicode/utf16"
)

// Spark passes a map through one of Java's hash tables, on its way both from and to Avro.

// readOrder returns the places of a map's keys, in the order in which Spark reads them.
func readOrder(keys []string, javaKeys bool) []int {
	const firstBuckets = 16
	if javaKeys {
		return tableOrder(keys, firstBuckets, stringHash)
	}
	return tableOrder(keys, firstBuckets, utf8Hash)
}

// writeOrder is readOrder for writing.
func writeOrder(keys []string) []int {
	return tableOrder(keys, 1<<bits.Len(uint(max(len(keys), 1)-1)), stringHash)
}

func utf8Hash(key string) uint32 {
	hash := uint32(1)
	for i := range len(key) {
		hash = 31*hash + uint32(int8(key[i]))
	}
	return hash
}

func stringHash(key string) (hash uint32) {
	for _, unit := range utf16.Encode([]rune(key)) {
		hash = 31*hash + uint32(unit)
	}
	return hash
}

// tableOrder goes through the buckets of a table that doubles whenever it is over three quarters full.
func tableOrder(keys []string, buckets int, hashOf func(string) uint32) []int {
	for len(keys) > buckets*3/4 {
		buckets *= 2
	}
	order, bucketOf := make([]int, len(keys)), make([]int, len(keys))
	for i, key := range keys {
		hash := hashOf(key)
		order[i], bucketOf[i] = i, int(hash^hash>>16)&(buckets-1)
	}
	slices.SortStableFunc(order, func(a, b int) int { return bucketOf[a] - bucketOf[b] })
	return order
}
