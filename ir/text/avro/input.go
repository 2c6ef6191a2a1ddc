package avro

import (
	"encoding/binary"
	"math"

	"github.com/incql/incql/ir/diag"
)

// Some values take no bytes, so a few bytes can declare any amount of work. These bound it.
const (
	freeSteps, stepsPerByte = 1 << 24, 64
	deepestValue            = 1000
)

// Input is encoded values, one after the other.
type Input struct {
	data         []byte
	steps, depth int
}

// NewInput returns the input of some bytes, which it does not copy.
func NewInput(data []byte) *Input {
	return &Input{data: data, steps: freeSteps + stepsPerByte*len(data)}
}

// Len returns the number of bytes that are left.
func (in *Input) Len() int { return len(in.data) }

func (in *Input) step() {
	if in.steps--; in.steps < 0 {
		panic(diag.New(diag.IncqlLimit, "Avro data declares far more values than it has bytes"))
	}
}

func (in *Input) take(length int64) (taken []byte) {
	if length < 0 || length > int64(len(in.data)) {
		panic(invalid("a value declares %d bytes, where %d are left", length, len(in.data)))
	}
	taken, in.data = in.data[:length], in.data[length:]
	return taken
}

func (in *Input) varint(mostBytes int) uint64 {
	n, length := binary.Uvarint(in.data)
	if length <= 0 || length > mostBytes {
		panic(invalid("a number is cut short or too long"))
	}
	in.data = in.data[length:]
	return n
}

func (in *Input) long() int64 {
	n := in.varint(binary.MaxVarintLen64)
	return int64(n>>1) ^ -int64(n&1)
}

func (in *Input) int() int64 {
	n := uint32(in.varint(binary.MaxVarintLen32))
	return int64(n>>1) ^ -int64(n&1)
}

func (in *Input) float() float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(in.take(4))))
}

func (in *Input) double() float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(in.take(8)))
}

func (in *Input) bytes() []byte { return in.take(in.long()) }

// choice reads the place of a union's branch or of an enum's symbol.
func (in *Input) choice(count int) int {
	i := in.int()
	if i < 0 || i >= int64(count) {
		panic(invalid("a union or an enum has no choice %d", i))
	}
	return int(i)
}

// items yields once for each item of an array or a map, which the caller reads.
func (in *Input) items(yield func() bool) {
	for count := in.long(); count != 0; count = in.long() {
		if count < 0 { // the size in bytes follows
			count = -count
			in.long()
		}
		for range count {
			if in.step(); !yield() {
				return
			}
		}
	}
}

func (in *Input) skip(s *Schema) {
	in.step()
	switch s.kind {
	case "null":
	case "boolean":
		in.take(1)
	case "int", "enum":
		in.int()
	case "long":
		in.long()
	case "float":
		in.take(4)
	case "double":
		in.take(8)
	case "string", "bytes":
		in.bytes()
	case "fixed":
		in.take(int64(s.size))
	case "union":
		in.skip(s.branches[in.choice(len(s.branches))])
	default:
		in.skipNested(s)
	}
}

func (in *Input) skipNested(s *Schema) {
	if in.depth++; in.depth > deepestValue {
		panic(diag.New(diag.IncqlLimit, "an Avro value is nested more than %d levels deep", deepestValue))
	}
	for _, f := range s.fields {
		in.skip(f.schema)
	}
	if s.element != nil {
		for range in.items {
			if s.kind == "map" {
				in.bytes()
			}
			in.skip(s.element)
		}
	}
	in.depth--
}
