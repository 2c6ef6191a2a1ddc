package kernel

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/value"
)

// generators holds the state of a draw. The rewrite pass adds a row's partition to the seed, as Spark does, so the seed
// may vary from row to row, and each seed has a generator of its own.
type generators[G any] struct {
	sync.Mutex
	start  func(seed int64) *G
	bySeed map[int64]*G
	seed   int64 // of the last row
	last   *G
}

func (s *generators[G]) of(seed int64) *G {
	if s.last == nil || seed != s.seed {
		if s.bySeed[seed] == nil {
			s.bySeed[seed] = s.start(seed)
		}
		s.seed, s.last = seed, s.bySeed[seed]
	}
	return s.last
}

// seeded returns a kernel that draws from the generator of an argument, in which null is 0.
// If the call leaves that argument out, the seed is the one given.
func seeded[G any](at int, seed int64, start func(int64) *G, draw func(*G, list) (value.Value, error)) Func {
	all := &generators[G]{start: start, bySeed: map[int64]*G{}}
	return func(args list) (value.Value, error) {
		own := seed
		if at >= 0 && at < len(args) {
			own, _ = args[at].(int64)
		}
		all.Lock()
		defer all.Unlock()
		return draw(all.of(own), args)
	}
}

// drawing binds a function that takes the argument `seed`, or else a random one.
func drawing[G any](start func(int64) *G, draw func(*G, list) (value.Value, error)) boxedBinder {
	return func(call *plan.Call) (Func, error) {
		return seeded(call.Signature.ParamIndex("seed"), rand.Int64(), start, draw), nil
	}
}

// xorShift draws what Spark's XORShiftRandom draws.
type xorShift struct {
	state    uint64
	spare    float64
	hasSpare bool
}

func newXorShift(seed int64) *xorShift {
	const arraySeed = 0x3c074a61
	low := scramble(seed, arraySeed)
	return &xorShift{state: uint64(scramble(seed, low))<<32 | uint64(low)}
}

// scramble is MurmurHash3 of a number's bytes, the highest first.
func scramble(n int64, hash uint32) uint32 {
	return value.Murmur(binary.BigEndian.AppendUint64(nil, uint64(n)), hash)
}

func (g *xorShift) next(count int) uint64 {
	g.state ^= g.state << 21
	g.state ^= g.state >> 35
	g.state ^= g.state << 4
	return g.state & (1<<count - 1)
}

func (g *xorShift) uniform() float64 { return float64(g.next(26)<<27+g.next(27)) / (1 << 53) }

// normal is the polar method, which yields two draws at a time.
func (g *xorShift) normal() float64 {
	if g.hasSpare = !g.hasSpare; !g.hasSpare {
		return g.spare
	}
	for {
		x, y := 2*g.uniform()-1, 2*g.uniform()-1
		if square := x*x + y*y; square < 1 && square != 0 {
			factor := math.Sqrt(-2 * math.Log(square) / square)
			g.spare = y * factor
			return x * factor
		}
	}
}

var (
	drawUniform = drawing(newXorShift, func(g *xorShift, _ list) (value.Value, error) { return g.uniform(), nil })
	drawNormal  = drawing(newXorShift, func(g *xorShift, _ list) (value.Value, error) { return g.normal(), nil })
)

func countRows(call *plan.Call) (Func, error) {
	const positionBits = 33
	first := func(partition int64) *int64 { return new(partition << positionBits) }
	return seeded(call.Signature.ParamIndex("partition"), 0, first, func(next *int64, _ list) (value.Value, error) {
		*next++
		return *next - 1, nil
	}), nil
}

var roundRobinStart = pure2(func(partition, count int64) int64 {
	g := newXorShift(partition)
	return int64(below(uint32(count), func() uint32 { return uint32(g.next(31)) }))
})

var drawText = drawing(newXorShift, func(g *xorShift, args list) (value.Value, error) {
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	length, _ := args[0].(int64)
	if length < 0 {
		return nil, diag.New(diag.InvalidParameterValueLength, "the length of randstr cannot be %d", length)
	} else if err := checkSize(length); err != nil {
		return nil, err
	}
	text := make([]byte, length)
	for i := range text {
		n := int32(g.next(32)) % int32(len(alphabet))
		text[i] = alphabet[max(n, -n)]
	}
	return string(text), nil
})

// twister is the Mersenne Twister MT19937, from which Spark draws UUIDs.
type twister struct {
	state [624]uint32
	at    int
}

func newTwister(seed int64) *twister {
	t := &twister{}
	s, key := &t.state, [...]uint32{uint32(seed >> 32), uint32(seed)}
	s[0] = 19650218
	for i := 1; i < len(s); i++ {
		s[i] = 1812433253*(s[i-1]^s[i-1]>>30) + uint32(i)
	}
	for round, i := 0, 1; round < 2*len(s)-1; round++ {
		if previous := s[i-1] ^ s[i-1]>>30; round < len(s) {
			s[i] = s[i] ^ previous*1664525 + key[round%2] + uint32(round%2)
		} else {
			s[i] = s[i] ^ previous*1566083941 - uint32(i)
		}
		if i++; i == len(s) {
			s[0], i = s[i-1], 1
		}
	}
	s[0] = 1 << 31
	return t
}

func (t *twister) next() uint32 {
	s, i := &t.state, t.at
	t.at = (i + 1) % len(s)
	y := s[i]&(1<<31) | s[t.at]&(1<<31-1)
	s[i] = s[(i+397)%len(s)] ^ y>>1 ^ y&1*0x9908b0df
	y = s[i] ^ s[i]>>11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

var drawUUID = drawing(newTwister, func(t *twister, _ list) (value.Value, error) {
	a, b, c, d := t.next(), t.next(), t.next(), t.next()
	return fmt.Sprintf("%08x-%04x-4%03x-%04x-%04x%08x", a, b>>16, b&0xfff, c>>16&0x3fff|0x8000, c&0xffff, d), nil
})

var shuffleArray = drawing(newTwister, func(t *twister, args list) (value.Value, error) {
	items := slices.Clone(args[0].(list))
	for i := range items {
		j := below(uint32(i+1), func() uint32 { return t.next() >> 1 })
		items[i], items[j] = items[j], items[i]
	}
	return items, nil
})

// below makes a number less than n from draws of 31 bits, as Java's generators do.
func below(n uint32, draw func() uint32) uint32 {
	for {
		bits := draw()
		if n&(n-1) == 0 {
			return uint32(uint64(n) * uint64(bits) >> 31)
		} else if bits-bits%n+n-1 < 1<<31 {
			return bits % n
		}
	}
}
