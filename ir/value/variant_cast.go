package value

import (
	"encoding/base64"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
)

// TreeOf returns a value as a variant holds it. The keys of a map are strings.
func TreeOf(v Value, t *types.Type) Tree {
	tree := Tree{Kind: t.Kind}
	add := func(key string, v Value, t *types.Type) {
		item := TreeOf(v, t)
		item.Key = key
		tree.Items = append(tree.Items, item)
	}
	switch v := v.(type) {
	case nil:
		return Tree{}
	case Variant:
		tree, err := v.Tree()
		if err != nil {
			panic(diag.From(err))
		}
		return tree
	case Map:
		tree.Kind = types.KindStruct
		for i, key := range v.Keys {
			add(key.(string), v.Values[i], t.Element)
		}
	case []Value:
		for i, item := range v {
			if t.Kind == types.KindStruct {
				add(t.Fields[i].Name, item, t.Fields[i].Type)
			} else {
				add("", item, t.Element)
			}
		}
	default:
		if tree.Value, tree.Scale = v, t.Scale; t.IsIntegral() {
			tree.Kind = types.KindLong
		}
	}
	return tree
}

// Type returns the type of a scalar. A decimal has just the digits that it holds.
func (t Tree) Type() *types.Type {
	if n, ok := t.Value.(*big.Int); ok {
		return types.Decimal(max(len(strings.TrimPrefix(n.String(), "-")), t.Scale), t.Scale)
	}
	return &types.Type{Kind: t.Kind}
}

// Trimmed returns a decimal without the zeros at the end of its fraction, as Spark reads it, and any other tree as it
// is.
func (t Tree) Trimmed() Tree {
	for n, ok := t.Value.(*big.Int); ok && t.Scale > 0; t.Scale-- {
		shorter, rest := new(big.Int).QuoRem(n, Pow10(1), new(big.Int))
		if rest.Sign() != 0 {
			break
		}
		n, t.Value = shorter, shorter
	}
	return t
}

// Field returns the field of an object with that key.
func (t Tree) Field(key string) (Tree, bool) {
	if i := slices.IndexFunc(t.Items, func(item Tree) bool { return item.Key == key }); i >= 0 &&
		t.Kind == types.KindStruct {
		return t.Items[i], true
	}
	return Tree{}, false
}

// JSON writes the tree without spaces.
func (t Tree) JSON(zone *time.Location) string {
	switch t = t.Trimmed(); t.Kind {
	case types.KindArray, types.KindStruct:
		parts := make([]string, len(t.Items))
		for i, item := range t.Items {
			if parts[i] = item.JSON(zone); t.Kind == types.KindStruct {
				parts[i] = QuoteJSON(item.Key) + ":" + parts[i]
			}
		}
		if t.Kind == types.KindStruct {
			return "{" + strings.Join(parts, ",") + "}"
		}
		return "[" + strings.Join(parts, ",") + "]"
	case types.KindBinary:
		return QuoteJSON(base64.StdEncoding.EncodeToString(t.Value.([]byte)))
	case types.KindTimestamp:
		return QuoteJSON(Text(t.Value, types.Timestamp, zone) + time.UnixMicro(t.Value.(int64)).In(zone).Format("-07:00"))
	case types.KindString, types.KindDate, types.KindTimestampNTZ:
		return QuoteJSON(Text(t.Value, t.Type(), zone))
	}
	if x, ok := t.Value.(float64); ok && x-x != 0 {
		return QuoteJSON(FormatFloat(x, 64))
	}
	return Text(t.Value, t.Type(), zone)
}

// QuoteJSON writes a string as JSON.
func QuoteJSON(text string) string { return string(AppendJSON(make([]byte, 0, len(text)+2), text)) }

// AppendJSON appends what QuoteJSON returns.
func AppendJSON(out []byte, text string) []byte {
	out = append(out, '"')
	done := 0
	for at := range len(text) {
		b := text[at]
		if b >= ' ' && b != '"' && b != '\\' {
			continue
		}
		out, done = append(out, text[done:at]...), at+1
		if i := strings.IndexByte("\"\\\b\f\n\r\t", b); i >= 0 {
			out = append(out, '\\', `"\bfnrt`[i])
		} else {
			out = fmt.Appendf(out, `\u%04X`, b)
		}
	}
	return append(append(out, text[done:]...), '"')
}

// FromTree casts what a variant holds to a type. In try mode, each part that does not fit is null.
func (c Casting) FromTree(t Tree, to *types.Type) (Value, error) {
	switch {
	case to.Kind == types.KindVariant:
		return t.Variant(), nil
	case t.Kind == types.KindVoid:
		return nil, nil
	case t.Value == nil && to.Kind == types.KindString:
		return t.JSON(c.Zone), nil
	case t.Kind == types.KindArray && to.Kind == types.KindArray, t.Kind == types.KindStruct && to.IsNested() &&
		to.Kind != types.KindArray:
		return c.fromItems(t, to)
	}
	if scalar := t.Trimmed(); t.Value != nil && scalarFits(scalar, to) {
		if v, err := (Casting{Zone: c.Zone}).Cast(scalar.Type(), to)(scalar.Value); v != nil && err == nil {
			return v, nil
		}
	}
	if c.Try {
		return nil, nil
	}
	return nil, diag.New(diag.InvalidVariantCast, "the variant %.200s cannot be cast to %s", t.JSON(c.Zone), to.SQL()).
		WithHint("try_variant_get gives null for such values")
}

// scalarFits reports whether ANSI mode allows the cast, and a number of seconds is within the range of timestamps.
func scalarFits(t Tree, to *types.Type) bool {
	from := t.Type()
	isNumber := func(t *types.Type) bool { return t.IsNumeric() || t.Kind == types.KindBoolean }
	if to.Kind == types.KindTimestamp && from.IsNumeric() {
		seconds, isDecimal := t.Value.(*big.Int)
		if n, isWhole := t.Value.(int64); isWhole {
			seconds, isDecimal = big.NewInt(n), true
		}
		return !isDecimal || Rescale(seconds, t.Scale, 6, Down).IsInt64()
	}
	return !to.IsNested() && (from.Kind == to.Kind || from.Kind == types.KindString || to.Kind == types.KindString ||
		isNumber(from) && isNumber(to) || from.IsDateTime() && to.IsDateTime() || from.Kind == types.KindTimestamp &&
		to.IsNumeric())
}

func (c Casting) fromItems(t Tree, to *types.Type) (_ Value, err error) {
	if to.Kind == types.KindStruct {
		row := make([]Value, len(to.Fields))
		for i, f := range to.Fields {
			if item, found := t.Field(f.Name); found && err == nil {
				row[i], err = c.FromTree(item, f.Type)
			}
		}
		return row, err
	}
	keys, values := make([]Value, len(t.Items)), make([]Value, len(t.Items))
	for i, item := range t.Items {
		keys[i] = item.Key
		if values[i], err = c.FromTree(item, to.Element); err != nil {
			return nil, err
		}
	}
	if to.Kind == types.KindMap {
		return Map{Keys: keys, Values: values}, nil
	}
	return values, nil
}
