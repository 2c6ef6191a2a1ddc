//go:build cgo

package duckdb_test

import (
	"math/rand/v2"
	"testing"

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

func TestHashesOfFlatValuesAgreeWithTheirKernels(t *testing.T) {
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
	for name, result := range map[string]*types.Type{"hash": types.Int, "xxhash64": types.Long} {
		constants := []value.Value{"salt", int64(-7), nil}
		call := &plan.Call{
			Name: name, Signature: function.Lookup(name).Signatures[0], Result: result,
			Mode:   &plan.Mode{Errors: plan.ANSI, TimeZone: "UTC"},
			Params: append([]*types.Type{types.String, types.Int, types.Long}, of...),
		}
		for i, v := range constants {
			call.Args = append(call.Args, &plan.Literal{Of: call.Params[i], Value: v})
		}
		for _, column := range local.Columns {
			call.Args = append(call.Args, column.Ref())
		}
		boxed, err := kernel.Bind(t.Context(), call)
		if err != nil {
			t.Fatalf("%s has no kernel: %v", name, err)
		}
		wantAsKernel(t, &ids, local, rows, call, func(row []value.Value) (value.Value, error) {
			return boxed(append(constants[:3:3], row...))
		})
	}
}
