package sqlgen

import (
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// longestLiteral is the most elements that an array is written out with.
const longestLiteral = 256

// quote makes text a string literal (') or a name ("). It is the only way by which a user's text enters a statement.
// Text beyond printable ASCII goes as bytes in a literal, since DuckDB's parser rewrites some Unicode spaces.
func quote(text, mark string) string {
	switch {
	case !utf8.ValidString(text):
		panic(InvalidText())
	case mark == "'" && strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' && !strconv.IsPrint(r) }):
		return "decode(" + blob([]byte(text)) + ")"
	case strings.Contains(text, runMark):
		panic(diag.New(diag.IncqlUncovered, "DuckDB cannot read the column %q, whose name has a zero byte", text))
	}
	return mark + strings.ReplaceAll(text, mark, mark+mark) + mark
}

// InvalidText is the refusal of a string that DuckDB cannot hold.
func InvalidText() *diag.Diagnostic {
	return diag.New(diag.IncqlUncovered, "DuckDB cannot hold a string that is not valid UTF-8").
		WithHint("keep such data as BINARY")
}

func blob(bytes []byte) string { return "unhex('" + hex.EncodeToString(bytes) + "')" }

func (g *generator) literal(v value.Value, t *types.Type) fragment {
	f := fragment{of: t, literal: &plan.Literal{Of: t, Value: v}, weight: 1}
	const longestText = 1 << 20 // the statement is copied many times, and DuckDB's parser has no limit on memory
	if items, _ := v.([]value.Value); len(items) > longestLiteral || value.Size(v) > longestText {
		f.sql = g.callback("constant", "", &Callback{
			Result: t, Bind: fixed(func([]value.Value) (value.Value, error) { return v, nil }),
		}, nil)
	} else {
		f.sql = literalSQL(v, t)
	}
	return f
}

func literalSQL(v value.Value, t *types.Type) string {
	switch v := v.(type) {
	case bool:
		return strconv.FormatBool(v)
	case int64:
		CheckFinite(v, t)
		return integerSQL(v, Storage(t))
	case float64:
		return "'" + strconv.FormatFloat(v, 'g', -1, value.Bits(t)) + "'::" + TypeName(t)
	case *big.Int:
		return "'" + value.PlainDecimal(v, t.Scale) + "'::" + TypeName(t)
	case string:
		return quote(v, "'")
	case []byte:
		return blob(v)
	case value.Interval:
		return literalSQL([]value.Value{int64(v.Months), int64(v.Days), v.Micros}, intervalStorage)
	case value.Variant:
		return literalSQL([]value.Value{v.Value, v.Metadata}, variantStorage)
	case value.Map:
		return "map(" + literalSQL(v.Keys, types.Array(t.Key, false)) + ", " +
			literalSQL(v.Values, types.Array(t.Element, true)) + ")"
	case []value.Value:
		if t.Kind == types.KindArray {
			return cast("["+commas(xslices.Map(v, func(item value.Value) string { return literalSQL(item, t.Element) }))+"]", t)
		}
		fields := make([]string, len(v))
		for i, field := range v {
			fields[i] = literalSQL(field, t.Fields[i].Type)
		}
		return packStruct(fields)
	}
	return "NULL::" + TypeName(t)
}

func integerSQL(n int64, t *types.Type) string {
	digits := strconv.FormatInt(n, 10)
	if n < 0 {
		digits = "(" + digits + ")"
	}
	const firstDate, lastDate = -719162, 2932896 // of the years 1 and 9999
	switch {
	case t.Kind == types.KindDate && n >= firstDate && n <= lastDate:
		return "DATE '" + value.FormatDate(n) + "'"
	case t.Kind == types.KindDate:
		return "(DATE '1970-01-01' + " + digits + ")"
	case t.Kind == types.KindTimestampNTZ:
		return "make_timestamp(" + digits + ")"
	case t.Kind == types.KindInt && n > math.MinInt32:
		return digits
	}
	return digits + "::" + TypeName(t)
}

// StringLiteral returns valid UTF-8 as a string in DuckDB's SQL.
func StringLiteral(text string) string { return quote(text, "'") }

// CheckFinite panics with a refusal for a date or a timestamp at the very end of its range, which DuckDB takes for
// infinity.
func CheckFinite(n int64, t *types.Type) {
	if !t.IsDateTime() {
		return
	}
	if last := Infinity(t); n >= last || n <= -last {
		panic(diag.New(diag.IncqlUncovered, "DuckDB cannot hold the %s %s", t.SQL(), value.Text(n, t, time.UTC)))
	}
}

// Infinity returns the date or the timestamp that DuckDB takes for that.
func Infinity(t *types.Type) int64 { return math.MaxInt64 >> (64 - value.Bits(t)) }
