package records

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// textParser returns what reads an attribute or some characters as a value of the type, which may be null.
func (x *XML) textParser(t *types.Type) parser {
	parse := x.scalarParser(t)
	return func(text string) (value.Value, bool) {
		if text = x.trimmed(text); x.isNull(text) {
			return nil, true
		}
		if v, ok := parse(text); ok {
			return v, true
		}
		if t.IsNumeric() && strings.ContainsFunc(text, func(r rune) bool { return r > '9' && unicode.IsDigit(r) }) {
			panic(diag.Unsupported("reading %.100q, whose digits are not ASCII, from XML as a number", text))
		}
		return nil, false
	}
}

func (x *XML) scalarParser(t *types.Type) parser {
	switch {
	case t.Kind == types.KindString:
		return func(text string) (value.Value, bool) { return text, true }
	case t.Kind == types.KindVoid:
		return func(string) (value.Value, bool) { return nil, true }
	case t.Kind == types.KindBinary:
		return x.options.binaryStyle().Parse
	case t.Kind == types.KindBoolean:
		return func(text string) (value.Value, bool) {
			if text == "1" || text == "0" {
				return text == "1", true
			}
			return parseBoolean(text)
		}
	case t.IsDateTime():
		x.refuseLegacyTime(t)
		return x.timeParser(t).boxed
	case t.Kind == types.KindDecimal:
		return decimalParser(t)
	case t.IsIntegral():
		return xmlIntegerParser(value.Bits(t))
	case t.IsFloating():
		return xmlFloatParser(value.Bits(t))
	}
	return func(string) (value.Value, bool) { return nil, false }
}

// cutSign takes off one sign. Spark reads the rest as a number, which may have another.
func cutSign(text string) (rest string, isNegative bool) {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func xmlIntegerParser(bits int) parser {
	return func(text string) (value.Value, bool) {
		isNegative := false
		if bits >= 32 { // so the least int and the least bigint are out of range
			text, isNegative = cutSign(text)
		}
		n, err := strconv.ParseInt(text, 10, bits)
		if isNegative {
			n = value.Wrap(-n, bits)
		}
		return n, err == nil
	}
}

// numberStart is what Java's NumberFormat takes of a text such as "1,234.5 kg".
var numberStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(NaN|-?(∞|(,*\d[\d,]*(\.\d*)?|,*\.\d+)(E-?\d+)?))`)
})

func xmlFloatParser(bits int) parser {
	return func(text string) (value.Value, bool) {
		text, isNegative := cutSign(text)
		x, ok := parseFloat(text, bits)
		if !ok {
			start := strings.ReplaceAll(numberStart().FindString(text), ",", "")
			x, ok = parseFloat(strings.Replace(start, "∞", "Infinity", 1), 64)
			if bits == 32 {
				x = float64(float32(x))
			}
		}
		if isNegative && !math.IsNaN(x) {
			x = -x
		}
		return x, ok
	}
}
