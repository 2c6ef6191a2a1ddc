//go:build cgo

package duckdb

import (
	"cmp"
	"strings"

	"github.com/incql/incql/backends/duckdb/internal/sqlgen"
	"github.com/incql/incql/ir/diag"
)

// translate gives an error of the engine Spark's condition.
// One that valid SQL of ours cannot cause is an internal error.
func translate(message string) *diag.Diagnostic {
	message, _, _ = strings.Cut(strings.ToValidUTF8(message, "\uFFFD"), "\n\n")
	kind, detail, _ := strings.Cut(message, " Error: ")
	has := func(text string) bool { return strings.Contains(detail, text) }
	switch {
	case kind == "Out of Range" && (has("of INT8") || has("of INT16")):
		return diag.New(diag.BinaryArithmeticOverflow, "%s", detail)
	case kind == "Out of Range" && strings.HasPrefix(detail, "Overflow"), kind == "Conversion" &&
		strings.HasPrefix(detail, "Type INT128"):
		return diag.New(diag.ArithmeticOverflow, "%s", detail).WithHint("the try_ functions give null on overflow")
	case kind == "Invalid Input" && strings.HasPrefix(detail, "More than one row returned by a subquery"):
		return diag.New(diag.ScalarSubqueryTooManyRows, "a subquery that stands for one value returned more than one row")
	case kind == "Invalid Input" && has("Map keys must be unique"):
		return diag.New(diag.IncqlUncovered, "DuckDB cannot hold a map with equal keys, such as a cast may make")
	case kind == "Not implemented" && has("correlated"):
		return diag.New(diag.IncqlUncovered, "DuckDB cannot plan a subquery of this plan: %s", detail)
	case kind == "Conversion" && has("Failure in decode"):
		return sqlgen.InvalidText()
	case detail == sqlgen.FarInt96:
		return diag.New(diag.IncqlUncovered, "%s", detail)
	case kind == "Out of Memory", strings.Contains(message, "bad_alloc"):
		return outOfMemory(cmp.Or(detail, message))
	case has("Max expression depth"), kind == "Parser" && has("memory exhausted"):
		return sqlgen.TooDeep()
	case kind == "IO" && (has("No files found") || has("No such file")):
		return diag.New(diag.FailedReadFileFileNotExist, "%s", detail)
	case kind == "IO", kind == "Permission", kind != "Binder" && kind != "Parser" &&
		(has("arquet") || has("magic bytes") || has("TProtocol")):
		return diag.New(diag.FailedReadFileNoHint, "%s", detail)
	case kind == "Out of Range", kind == "Conversion" && (has("out of range") || has("overflow")) &&
		(has("imestamp") || has("Date")):
		return diag.New(diag.IncqlUncovered, "a value is outside the range that DuckDB handles: %s", detail)
	}
	return diag.New(diag.InternalError, "DuckDB failed: %s", message)
}

func outOfMemory(detail string) *diag.Diagnostic {
	return diag.New(diag.IncqlLimit, "the query needs more memory than DuckDB may use: %s", detail).
		WithHint("--memory-limit sets how much that is")
}
