//go:build cgo

package duckdb_test

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/kernel"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// wantAsKernel compares an expression over the rows with its boxed kernel.
func wantAsKernel(
	t *testing.T, ids *plan.Columns, local *plan.Local, rows [][]value.Value, e plan.Expr, boxed kernel.Func,
) {
	t.Helper()
	got, err := collect(t.Context(), newAdapter(t), &plan.Plan{
		Root: &plan.Project{Input: local, Items: []*plan.Assignment{ids.Assign("c", e)}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range rows {
		want, _ := boxed(row)
		if a, b := value.Describe(got[i][0], e.Type()), value.Describe(want, e.Type()); a != b {
			t.Fatalf("%s of %v: got %s, want %s", e.Type(), row, a, b)
		}
	}
}

func TestNumbersAreReadAsTheirKernelReadsThem(t *testing.T) {
	r, mode := rand.New(rand.NewPCG(5, 6)), &plan.Mode{Errors: plan.Try, TimeZone: "UTC"}
	rows := [][]value.Value{
		{nil}, {"-0"}, {"-0.0"}, {"127"}, {"128"}, {"-128"}, {"9007199254740993"}, {"-9223372036854775808"},
	}
	for range 20_000 {
		text := pick(r, "", "", "-", "+", " ")
		for range r.IntN(22) {
			text += pick(r, string(rune('0'+r.IntN(10))), string(rune('0'+r.IntN(10))), string(rune('0'+r.IntN(10))),
				pick(r, "0", "9", "9", ".", ".", "e", "/", ":"))
		}
		rows = append(rows, []value.Value{text})
	}
	var ids plan.Columns
	local := localOf(t, &ids, rows, types.String)
	for _, to := range []*types.Type{types.Byte, types.Int, types.Long, types.Double} {
		convert := kernel.Cast(types.String, to, mode)
		wantAsKernel(t, &ids, local, rows, &plan.Cast{Input: local.Columns[0].Ref(), To: to, MayBeNull: true, Mode: mode},
			func(row []value.Value) (value.Value, error) { return convert(row[0]) })
	}
}

func TestTheHashOfARowChainsThoseOfItsValues(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	of := []*types.Type{
		types.Byte, types.Short, types.Int, types.Long, types.String, types.Binary, types.Date, types.Timestamp,
		types.TimestampNTZ,
	}
	rows := make([][]value.Value, 3000)
	for i := range rows {
		for _, typ := range of {
			rows[i] = append(rows[i], edgeValue(r, typ))
		}
	}
	var ids plan.Columns
	local := localOf(t, &ids, rows, of...)
	call := &plan.Call{
		Name: "xxhash64", Signature: function.Lookup("xxhash64").Signatures[0], Result: types.Long,
		Mode: &plan.Mode{Errors: plan.ANSI, TimeZone: "UTC"}, Params: of,
	}
	for _, column := range local.Columns {
		call.Args = append(call.Args, column.Ref())
	}
	wantAsKernel(t, &ids, local, rows, call, func(row []value.Value) (value.Value, error) {
		hash := uint64(42)
		for i, v := range row {
			if v != nil {
				digest := xxhash.NewWithSeed(hash)
				_, _ = digest.Write(hashedBytes(v, of[i]))
				hash = digest.Sum64()
			}
		}
		return int64(hash), nil
	})
}

// hashedBytes is a value as Spark hashes it: a long or a timestamp in eight bytes, and any other number in four.
func hashedBytes(v value.Value, t *types.Type) []byte {
	switch t.Kind {
	case types.KindString:
		return []byte(v.(string))
	case types.KindBinary:
		return v.([]byte)
	case types.KindLong, types.KindTimestamp, types.KindTimestampNTZ:
		return binary.LittleEndian.AppendUint64(nil, uint64(v.(int64)))
	}
	return binary.LittleEndian.AppendUint32(nil, uint32(v.(int64)))
}
