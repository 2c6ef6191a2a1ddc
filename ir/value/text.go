package value

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/incql/incql/ir/types"
)

// Show writes a value as a cell of DataFrame.show, before that escapes or shortens it.
func Show(v Value, t *types.Type, zone *time.Location) string {
	return BinarySpaced.Show(v, t, zone)
}

// Text writes a value as a cast to a string does in ANSI mode.
func Text(v Value, t *types.Type, zone *time.Location) string {
	return printer{zone: zone, null: "null"}.text(v, t)
}

type printer struct {
	zone       *time.Location
	null       string
	binary     func([]byte) string // without it, a binary is text
	scientific bool                // a small decimal has an exponent
}

func (p printer) text(v Value, t *types.Type) string {
	switch v := v.(type) {
	case nil:
		return p.null
	case string:
		return v
	case int64:
		return p.integer(v, t)
	case float64:
		return FormatFloat(v, Bits(t))
	case *big.Int:
		if p.scientific {
			return ScientificDecimal(v, t.Scale)
		}
		return PlainDecimal(v, t.Scale)
	case []byte:
		if p.binary != nil {
			return p.binary(v)
		}
		return string(v)
	case Variant:
		if tree, err := v.Tree(); err == nil {
			return tree.JSON(p.zone)
		}
	case Map:
		return "{" + join(len(v.Keys), func(i int) string {
			return p.text(v.Keys[i], t.Key) + " -> " + p.text(v.Values[i], t.Element)
		}) + "}"
	case []Value:
		if t.Kind == types.KindStruct {
			return "{" + join(len(v), func(i int) string { return p.text(v[i], t.Fields[i].Type) }) + "}"
		}
		return "[" + join(len(v), func(i int) string { return p.text(v[i], t.Element) }) + "]"
	}
	return fmt.Sprint(v)
}

func (p printer) integer(n int64, t *types.Type) string {
	switch t.Kind {
	case types.KindDate:
		return FormatDate(n)
	case types.KindTimestamp:
		return FormatTimestamp(ToWall(n, p.zone))
	case types.KindTimestampNTZ:
		return FormatTimestamp(n)
	case types.KindTime:
		return FormatTime(n)
	case types.KindYearMonth, types.KindDayTime:
		return FormatInterval(n, t)
	}
	return strconv.FormatInt(n, 10)
}

func join(count int, item func(int) string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = item(i)
	}
	return strings.Join(parts, ", ")
}
