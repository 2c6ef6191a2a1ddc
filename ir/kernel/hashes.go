package kernel

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"math"
	"math/big"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

var (
	md5Digest  = appending(func(out, data []byte) []byte { sum := md5.Sum(data); return appendDigest(out, sum[:]) })
	sha1Digest = appending(func(out, data []byte) []byte { sum := sha1.Sum(data); return appendDigest(out, sum[:]) })
	checksum   = pure1(func(data []byte) int64 { return int64(crc32.ChecksumIEEE(data)) })

	murmurHash = hashing(murmur3)
	xxHash     = hashing(xxHash64)
)

func sha2Digest(*plan.Call) (RowFunc, error) {
	return func(r *Row) error {
		var sum []byte
		switch data := r.Bytes(0); r.Int(1) {
		case 224:
			sum = new(sha256.Sum224(data))[:]
		case 0, 256:
			sum = new(sha256.Sum256(data))[:]
		case 384:
			sum = new(sha512.Sum384(data))[:]
		case 512:
			sum = new(sha512.Sum512(data))[:]
		default:
			r.Out.Null()
			return nil
		}
		r.Out.EndText(appendDigest(r.Out.Texts(), sum))
		return nil
	}, nil
}

var hexPairs = func() (pairs [256][2]byte) {
	for b := range pairs {
		hex.Encode(pairs[b][:], []byte{byte(b)})
	}
	return pairs
}()

// appendDigest is hex.AppendEncode for a multiple of four bytes. That would take half as long as SHA-256 itself.
func appendDigest(out, sum []byte) []byte {
	start := len(out)
	out = slices.Grow(out, 2*len(sum))[:start+2*len(sum)]
	for i := range len(sum) / 4 {
		from, to := (*[4]byte)(sum[4*i:]), (*[4][2]byte)(unsafe.Pointer(&out[start+8*i]))
		to[0], to[1], to[2], to[3] = hexPairs[from[0]], hexPairs[from[1]], hexPairs[from[2]], hexPairs[from[3]]
	}
	return out
}

// hasher is an algorithm. It is no func value, through which every value's bytes would escape to the heap.
type hasher int

const (
	murmur3 hasher = iota
	xxHash64
)

// bytes hashes one value. Its hash is the seed of the next.
func (h hasher) bytes(data []byte, seed int64) int64 {
	if h == murmur3 {
		return int64(int32(value.Murmur(data, uint32(seed))))
	}
	var digest xxhash.Digest
	digest.ResetWithSeed(uint64(seed))
	_, _ = digest.Write(data) // it never fails
	return int64(digest.Sum64())
}

const hashSeed = 42

func hashing(h hasher) rowBinder {
	return func(*plan.Call) (RowFunc, error) {
		return func(r *Row) error {
			hash := int64(hashSeed)
			for i := range r.Args {
				hash = h.value(&r.Args[i], r.At, hash)
			}
			r.Out.Int(hash)
			return nil
		}, nil
	}
}

func (h hasher) word(n int64, size int, seed int64) int64 {
	var data [8]byte
	binary.LittleEndian.PutUint64(data[:], uint64(n))
	return h.bytes(data[:max(size, 32)/8], seed)
}

func (h hasher) value(c *vector.Column, i int, seed int64) int64 {
	if c.IsNull(i) {
		return seed
	}
	switch t := c.Type; t.Kind {
	case types.KindVoid, types.KindVariant:
		return seed
	case types.KindString, types.KindBinary:
		return h.bytes(c.Bytes(i), seed)
	case types.KindBoolean:
		return h.word(c.Int(i), 32, seed)
	case types.KindTime:
		return h.word(c.Int(i)*1000, 64, seed) // Spark holds nanoseconds
	case types.KindFloat, types.KindDouble:
		return h.word(canonicalBits(c.Float(i), t), value.Bits(t), seed)
	case types.KindDecimal:
		if t.Precision <= 18 {
			return h.word(int64(c.Decimal(i).Low), 64, seed)
		}
		return h.bytes(twosComplement(c.Decimal(i).Big()), seed)
	case types.KindCalendarInterval:
		return h.word(c.Parts[0].Int(i), 32, h.word(c.Parts[1].Int(i), 32, h.word(c.Parts[2].Int(i), 64, seed)))
	case types.KindStruct:
		return h.parts(c, i, i+1, seed)
	case types.KindArray, types.KindMap:
		from, to := c.Span(i)
		return h.parts(c, from, to, seed)
	}
	return h.word(c.Int(i), 8*c.Width, seed)
}

func (h hasher) parts(c *vector.Column, from, to int, seed int64) int64 {
	for i := from; i < to; i++ {
		for j := range c.Parts {
			seed = h.value(&c.Parts[j], i, seed)
		}
	}
	return seed
}

// canonicalBits gives both zeros the same bits, and every NaN.
func canonicalBits(x float64, t *types.Type) int64 {
	switch {
	case x == 0:
		return 0
	case math.IsNaN(x):
		x = math.Float64frombits(0x7ff8 << 48)
	}
	if t.Kind == types.KindFloat {
		return int64(math.Float32bits(float32(x)))
	}
	return int64(math.Float64bits(x))
}

// twosComplement returns the fewest bytes that hold a number and its sign, the highest first.
func twosComplement(n *big.Int) []byte {
	if n.Sign() >= 0 {
		return n.FillBytes(make([]byte, n.BitLen()/8+1))
	}
	bytes := twosComplement(new(big.Int).Not(n))
	for i := range bytes {
		bytes[i] = ^bytes[i]
	}
	return bytes
}
