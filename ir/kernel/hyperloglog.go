package kernel

import (
	_ "embed"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// Sketch is HyperLogLog++ with 2^precision registers.
// Its estimate depends on no order and on no partitions, so it can be Spark's.
type Sketch struct {
	Precision int
	of        *types.Type
}

// SketchOf returns the sketch of a call of approx_count_distinct.
func SketchOf(call *plan.Call) Sketch {
	deviation, given := constantOf(call.Arg("deviation")).(float64)
	if !given {
		deviation = 0.05
	}
	return Sketch{int(math.Ceil(2 * math.Log(1.106/deviation) / math.Ln2)), call.Params[0]}
}

// rankBits is the low bits of a mark, which hold a rank.
const rankBits = 6

// Mark gives the register that the one argument falls into and the rank that it has there, as one number.
func (s Sketch) Mark(r *Row) error {
	r.Out.Int(s.mark(&r.Args[0], r.At))
	return nil
}

func (s Sketch) mark(c *vector.Column, i int) int64 {
	hash := uint64(xxHash64.value(c, i, hashSeed))
	return int64(hash>>(64-s.Precision))<<rankBits | int64(bits.LeadingZeros64(hash<<s.Precision|1<<(s.Precision-1))+1)
}

// Estimate returns the number of distinct values that left the marks, which may repeat.
func (s Sketch) Estimate(marks []value.Value) int64 {
	ordered := slices.Sorted(slices.Values(allAs[int64](marks)))
	size := math.Ldexp(1, s.Precision)
	empty, sum := size, 0.0
	for i, mark := range ordered {
		if i == len(ordered)-1 || ordered[i+1]>>rankBits != mark>>rankBits {
			empty, sum = empty-1, sum+math.Ldexp(1, -int(mark&(1<<rankBits-1)))
		}
	}
	alpha := 0.7213 / (1 + 1.079/size)
	if s.Precision <= 6 {
		alpha = [...]float64{4: 0.673, 5: 0.697, 6: 0.709}[s.Precision]
	}
	estimate, linear := alpha*size*size/(sum+empty), size*math.Log(size/empty)
	switch measured, known := biases()[s.Precision]; {
	case empty > 0 && (estimate <= 2.5*size || known && linear <= measured.threshold):
		estimate = linear
	case known && estimate < 5*size:
		estimate -= measured.near(estimate)
	}
	return int64(math.Floor(estimate + 0.5))
}

func distinctEstimate(call *plan.Call) (Func, error) {
	s := SketchOf(call)
	return func(args list) (value.Value, error) {
		marks, values := make(list, len(args[0].(list))), vector.Constant(args[0], types.Array(s.of, false))
		for i := range marks {
			marks[i] = s.mark(&values.Parts[0], i)
		}
		return s.Estimate(marks), nil
	}, nil
}

// bias is how far raw estimates were measured to be off, at one precision.
type bias struct {
	threshold        float64
	estimates, sizes []float64
}

// near averages the bias of the six nearest estimates.
func (b bias) near(estimate float64) (mean float64) {
	const neighbours = 6
	at, _ := slices.BinarySearch(b.estimates, estimate)
	low := max(at-neighbours+1, 0)
	high := min(low+neighbours, len(b.estimates))
	for high < len(b.estimates) && math.Abs(estimate-b.estimates[high]) < math.Abs(estimate-b.estimates[low]) {
		low, high = low+1, high+1
	}
	for _, size := range b.sizes[low:high] {
		mean += size
	}
	return mean / float64(high-low)
}

//go:embed hyperloglog.txt
var measuredBiases string

var biases = sync.OnceValue(func() map[int]bias {
	byPrecision := map[int]bias{}
	for line := range strings.Lines(measuredBiases) {
		if line[0] == '#' {
			continue
		}
		var b bias
		for i, field := range strings.Fields(line) {
			switch n, _ := strconv.ParseFloat(field, 64); {
			case i == 0:
				b.threshold = n
			case i%2 == 1:
				b.estimates = append(b.estimates, n)
			default:
				b.sizes = append(b.sizes, n)
			}
		}
		byPrecision[4+len(byPrecision)] = b
	}
	return byPrecision
})
