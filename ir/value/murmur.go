package value

import (
	"encoding/binary"
	"math/bits"
)

// Murmur is MurmurHash3 as Spark has it: each byte after the last whole word is mixed in as a signed word of its own.
func Murmur(data []byte, hash uint32) uint32 {
	mix := func(word uint32) {
		hash = bits.RotateLeft32(hash^bits.RotateLeft32(word*0xcc9e2d51, 15)*0x1b873593, 13)*5 + 0xe6546b64
	}
	size := uint32(len(data))
	for ; len(data) >= 4; data = data[4:] {
		mix(binary.LittleEndian.Uint32(data))
	}
	for _, b := range data {
		mix(uint32(int8(b)))
	}
	hash ^= size
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return hash ^ hash>>16
}
