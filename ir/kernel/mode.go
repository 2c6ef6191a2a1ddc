package kernel

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"slices"

	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

var mostFrequent = checked(func(call *plan.Call, args []value.Value) (value.Value, error) {
	present := slices.DeleteFunc(slices.Clone(args[call.Signature.ParamIndex("x")].([]value.Value)), isNull)
	all, ordered := tallies(present), call.Arg("descending") != nil
	switch {
	case len(all) == 0:
		return nil, nil
	case ordered && args[len(args)-1] == true:
		slices.Reverse(all)
	case !ordered && args[1] != true && isTied(all):
		all = inTableOrder(inArrivalOrder(all, present), call.Result)
	}
	return slices.MaxFunc(all, byCount).value, nil
})

// ModeOfCounts returns the mode of a map from values to their counts, as if the rows had come in the map's order.
func ModeOfCounts(counts value.Map, t *types.Type) value.Value {
	if len(counts.Keys) == 0 {
		return nil
	}
	all := make([]tally, len(counts.Keys))
	for i, v := range counts.Keys {
		all[i] = tally{v, counts.Values[i].(int64)}
	}
	if isTied(all) {
		all = inTableOrder(all, t)
	}
	return slices.MaxFunc(all, byCount).value
}

func byCount(a, b tally) int { return cmp.Compare(a.count, b.count) }

// isTied reports whether several values are the most frequent.
func isTied(all []tally) bool {
	most := slices.MaxFunc(all, byCount).count
	isMost := func(t tally) bool { return t.count == most }
	return slices.ContainsFunc(all[slices.IndexFunc(all, isMost)+1:], isMost)
}

func inArrivalOrder(all []tally, values []value.Value) (sorted []tally) {
	byKey := make(map[any]tally, len(all))
	for _, t := range all {
		byKey[value.Key(t.value)] = t
	}
	for _, v := range values {
		if t, first := byKey[value.Key(v)]; first {
			sorted = append(sorted, t)
			delete(byKey, value.Key(v))
		}
	}
	return sorted
}

// inTableOrder returns the values in the order of Spark's hash table, whose first wins a tie.
// Spark fills one table from the rows, a second from that one's bytes, and a third by merging.
func inTableOrder(all []tally, t *types.Type) []tally {
	if t.IsNested() || t.Kind == types.KindBinary { // the JVM hashes bytes by their address
		return all
	}
	for range 3 {
		slots := make([]tally, 64)
		for i, item := range all {
			if place(slots, item, t); float64(i+1) > 0.7*float64(len(slots)) {
				old := occupied(slots)
				slots = make([]tally, 2*len(slots))
				for _, moved := range old {
					place(slots, moved, t)
				}
			}
		}
		all = occupied(slots)
	}
	return all
}

func occupied(slots []tally) []tally {
	return slices.DeleteFunc(slots, func(slot tally) bool { return slot.count == 0 })
}

func place(slots []tally, item tally, t *types.Type) {
	mask := len(slots) - 1
	at := int(value.Murmur(binary.LittleEndian.AppendUint32(nil, javaHash(item.value, t)), 0)) & mask
	for step := 1; slots[at].count != 0; step++ {
		at = (at + step) & mask
	}
	slots[at] = item
}

// javaHash is the hashCode of a value on the JVM. For decimals it holds up to 15 digits.
func javaHash(v value.Value, t *types.Type) uint32 {
	switch v := v.(type) {
	case bool:
		return map[bool]uint32{true: 1231, false: 1237}[v]
	case string:
		return value.Murmur([]byte(v), hashSeed)
	case int64:
		if t.Kind == types.KindTime {
			v *= 1000
		}
		if value.Bits(t) < 64 {
			return uint32(v)
		}
		return halves(v)
	case float64:
		return halves(canonicalBits(v, t)) // the upper half of a float's is empty
	case *big.Int:
		return narrowestHash(value.DecimalToFloat(v, t.Scale, 64))
	}
	return 0
}

func halves(n int64) uint32 { return uint32(n) ^ uint32(n>>32) }

// narrowestHash hashes a number as Scala does: as the narrowest type that holds it.
func narrowestHash(x float64) uint32 {
	switch {
	case x == float64(int32(x)):
		return uint32(int32(x))
	case x == math.Trunc(x) && math.Abs(x) < 1<<63:
		return halves(int64(x))
	case x == float64(float32(x)):
		return math.Float32bits(float32(x))
	}
	return halves(int64(math.Float64bits(x)))
}
