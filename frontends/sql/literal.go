package sql

import (
	"encoding/hex"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

func (p *parser) literal(start int, t *types.Type, v any) *ingress.Literal {
	return &ingress.Literal{Meta: p.meta(start), Type: t, Value: v}
}

// number: '-'? digits with an optional fraction, exponent and suffix (Y, S, L, F, D or BD)
func (p *parser) number() *ingress.Literal {
	start, negative := p.at, p.accept("-")
	if p.peek().kind != tokenNumber {
		p.expected("a number")
	}
	t := p.next()
	text := p.lexer.upper[t.start:t.end]
	if negative {
		text = "-" + text
	}
	digits := strings.TrimRight(text, "YSLFDB")
	switch suffix := text[len(digits):]; {
	case suffix == "Y":
		return p.integer(start, digits, types.Byte, 8)
	case suffix == "S":
		return p.integer(start, digits, types.Short, 16)
	case suffix == "L":
		return p.integer(start, digits, types.Long, 64)
	case suffix == "F":
		return p.floating(start, digits, types.Float, 32)
	case suffix == "D" || suffix == "" && strings.Contains(digits, "E"):
		return p.floating(start, digits, types.Double, 64)
	case suffix == "" && !strings.Contains(digits, "."):
		if n, err := strconv.ParseInt(digits, 10, 64); err == nil && n == int64(int32(n)) {
			return p.literal(start, types.Int, n)
		} else if err == nil {
			return p.literal(start, types.Long, n)
		}
	}
	return p.decimal(start, digits)
}

func (p *parser) integer(start int, digits string, t *types.Type, bits int) *ingress.Literal {
	n, err := strconv.ParseInt(digits, 10, bits)
	if err != nil {
		p.fail(start, diag.InvalidNumericLiteralRange, "the number is out of range for %s", t)
	}
	return p.literal(start, t, n)
}

func (p *parser) floating(start int, digits string, t *types.Type, bits int) *ingress.Literal {
	f, err := strconv.ParseFloat(digits, bits)
	if err != nil {
		p.fail(start, diag.InvalidNumericLiteralRange, "the number is out of range for %s", t)
	}
	return p.literal(start, t, f)
}

// decimal gives a literal the fewest digits that hold it as written: 0.050 is a decimal(3,3).
func (p *parser) decimal(start int, text string) *ingress.Literal {
	text, negative := strings.CutPrefix(text, "-")
	mantissa, exponent, _ := strings.Cut(text, "E")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	shift, _ := strconv.ParseInt(exponent, 10, 32) // absent is 0, and too large is the largest
	digits, scale := strings.TrimLeft(whole+fraction, "0"), len(fraction)-int(shift)
	precision := max(max(1, len(digits))-min(scale, 0), scale)
	if precision > types.MaxPrecision {
		p.fail(start, diag.DecimalPrecisionExceedsMaxPrecision, "the number has %d digits, and a decimal holds %d",
			precision, types.MaxPrecision)
	}
	unscaled, _ := new(big.Int).SetString("0"+digits+strings.Repeat("0", -min(scale, 0)), 10)
	if negative {
		unscaled.Neg(unscaled)
	}
	return p.literal(start, types.Decimal(precision, max(scale, 0)), unscaled)
}

// integerValue: a number or a parameter that is an integer
func (p *parser) integerValue() int64 {
	start := p.at
	if p.peek().kind == tokenNumber || p.is("-") || p.is("?") || p.is(":") {
		if literal, ok := p.primary().(*ingress.Literal); ok && literal.Type.IsIntegral() && literal.Value != nil {
			return literal.Value.(int64)
		}
	}
	p.at = start
	p.expected("an integer")
	return 0
}

// stringValue: (string | parameter)+. Strings that follow each other are one.
func (p *parser) stringValue() string {
	parts := []string{p.stringPart()}
	for p.peek().kind == tokenString || p.is(":") && p.Named[p.text(p.ahead(1))] != nil {
		parts = append(parts, p.stringPart())
	}
	return strings.ToValidUTF8(strings.Join(parts, ""), "\uFFFD")
}

func (p *parser) stringPart() string {
	start := p.at
	if p.is("?") || p.is(":") {
		if literal, ok := p.parameter().(*ingress.Literal); ok && literal.Type.Kind == types.KindString &&
			literal.Value != nil {
			return literal.Value.(string)
		}
		p.at = start
	}
	if p.peek().kind != tokenString {
		p.expected("a string")
	}
	quoted := p.text(p.next())
	p.checkSubstitution(quoted, start)
	if p.Rules.RawStrings && quoted[0] == quoted[len(quoted)-1] {
		return quoted[1 : len(quoted)-1]
	}
	return unquoteString(quoted)
}

func unquoteString(quoted string) string {
	quote := quoted[len(quoted)-1]
	if quoted[0] != quote { // a raw string
		return quoted[2 : len(quoted)-1]
	}
	text := quoted[1 : len(quoted)-1]
	if strings.IndexByte(text, '\\') < 0 && strings.IndexByte(text, quote) < 0 {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			decoded, size := unescape(text[i+1:])
			out, i = append(out, decoded...), i+size
		case quote:
			out, i = append(out, quote), i+1
		default:
			out = append(out, text[i])
		}
	}
	return string(out)
}

// unescape decodes the text after a backslash, and says how many of its bytes that took.
func unescape(text string) (decoded string, size int) {
	code := func(from, to, base int) (rune, bool) {
		if to > len(text) {
			return 0, false
		}
		n, err := strconv.ParseUint(text[from:to], base, 31)
		return rune(n), err == nil
	}
	if r, ok := code(1, 5, 16); ok && text[0] == 'u' {
		if low, ok := code(7, 11, 16); ok && text[5:7] == `\u` && utf16.DecodeRune(r, low) != utf8.RuneError {
			return string(utf16.DecodeRune(r, low)), 11
		}
		if utf16.IsSurrogate(r) {
			r = '?' // as Java encodes half a pair
		}
		return string(r), 5
	}
	if r, ok := code(1, 9, 16); ok && text[0] == 'U' {
		return string(r), 9
	}
	if r, ok := code(0, 3, 8); ok && r < utf8.RuneSelf {
		return string(r), 3
	}
	if i := strings.IndexByte("0bnrtZ", text[0]); i >= 0 {
		return "\x00\b\n\r\t\x1a"[i : i+1], 1
	}
	if text[0] == '%' || text[0] == '_' { // kept for LIKE
		return `\` + text[:1], 1
	}
	return text[:1], 1
}

// namesZone reports whether the text of a timestamp means one instant in every zone.
func namesZone(text string) bool {
	here, ok := value.ParseTimestamp(text, time.UTC)
	there, _ := value.ParseTimestamp(text, time.FixedZone("", 1))
	return ok && here == there
}

// typedLiteral: (DATE | TIME | TIMESTAMP | TIMESTAMP_LTZ | TIMESTAMP_NTZ | X) string
func (p *parser) typedLiteral() ingress.Expr {
	start, word := p.at, p.next().key
	text := p.stringValue()
	var t *types.Type
	switch word {
	case "DATE":
		t = types.Date
	case "TIME":
		t = types.Time(maxTimePrecision)
	case "TIMESTAMP", "TIMESTAMP_LTZ":
		if t = types.Timestamp; word == "TIMESTAMP" && p.Rules.WallTimestamps() && !namesZone(text) {
			t = types.TimestampNTZ
		}
	case "TIMESTAMP_NTZ":
		t = types.TimestampNTZ
	case "X":
		bytes, err := hex.DecodeString(strings.Repeat("0", len(text)%2) + text)
		if err != nil {
			p.fail(start, diag.InvalidTypedLiteral, "%q is not hexadecimal", text)
		}
		return p.literal(start, types.Binary, bytes)
	default:
		p.fail(start, diag.UnsupportedTypedLiteral, "there are no literals of type %s", word)
	}
	return &ingress.TypedLiteral{Meta: p.meta(start), Type: t, Text: text}
}
