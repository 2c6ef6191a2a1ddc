package kernel

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

var concatenate = checked(func(call *plan.Call, args []value.Value) (value.Value, error) {
	switch call.Result.Kind {
	case types.KindString:
		return strings.Join(allAs[string](args), ""), nil
	case types.KindBinary:
		return slices.Concat(allAs[[]byte](args)...), nil
	}
	return slices.Concat(allAs[[]value.Value](args)...), nil
})

func allAs[T any](values []value.Value) []T {
	all := make([]T, len(values))
	for i, v := range values {
		all[i] = v.(T)
	}
	return all
}

var substring = always(func(args list) (value.Value, error) {
	position, length := args[1].(int64), args[2].(int64)
	if text, ok := args[0].(string); ok {
		return string(section([]rune(text), position, length)), nil
	}
	data := args[0].([]byte)
	if int64(len(data))+position+length < math.MinInt32 && position < 0 {
		return nil, diag.Unsupported("a section of bytes with the length %d, whose end overflows in Spark,", length)
	}
	return section(data, position, length), nil
})

// section counts the length from the position even where that lies before the start.
func section[T any](items []T, position, length int64) []T {
	start, size := max(position-1, 0), int64(len(items))
	if position < 0 {
		start = size + position
	}
	from, end := min(max(start, 0), size), start+length
	if _, isBinary := any(items).([]byte); isBinary { // Spark reckons with bytes in 32 bits
		if end = value.Wrap(end, 32); value.Wrap(size-start, 32) < length {
			end = size
		}
	}
	return items[from:min(max(end, from), size)]
}

var (
	upperCase = changingCase('a', cases.Upper)
	lowerCase = changingCase('A', cases.Lower)
)

// changingCase takes the first of the ASCII letters that change.
func changingCase(first byte, caser func(language.Tag, ...cases.Option) cases.Caser) rowBinder {
	return func(*plan.Call) (RowFunc, error) {
		return func(r *Row) error {
			if out, ok := appendInOtherCase(r.Out.Texts(), r.Bytes(0), first); ok {
				r.Out.EndText(out)
			} else {
				r.Out.Text(caser(language.Und).String(r.Text(0)))
			}
			return nil
		}, nil
	}
}

// appendInOtherCase changes eight letters at a time. It fails for a text beyond ASCII.
func appendInOtherCase(out, text []byte, first byte) ([]byte, bool) {
	const ones, highs, letters = 0x0101010101010101, 0x8080808080808080, 26
	fromFirst, pastLast := ones*uint64(0x80-first), ones*uint64(0x80-first-letters)
	var seen uint64
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		changed := (word + fromFirst) &^ (word + pastLast) & highs
		out, seen = binary.LittleEndian.AppendUint64(out, word^changed>>2), seen|word
	}
	for _, b := range text {
		if seen |= uint64(b); b-first < letters {
			b ^= 'a' - 'A'
		}
		out = append(out, b)
	}
	return out, seen&highs == 0
}

var titleCase = appending(func(out []byte, text string) []byte {
	if isASCII(text) {
		out = append(out, text...)
		title := out[len(out)-len(text):]
		for i, b := range title {
			if small := b | 0x20; small >= 'a' && small <= 'z' {
				if title[i] = small; i == 0 || title[i-1] == ' ' {
					title[i] -= 'a' - 'A'
				}
			}
		}
		return out
	}
	words, lower, title := strings.Split(text, " "), cases.Lower(language.Und), cases.Title(language.Und)
	for i, word := range words {
		_, size := utf8.DecodeRuneInString(word)
		words[i] = title.String(word[:size]) + lower.String(word)[len(lower.String(word[:size])):]
	}
	return append(out, strings.Join(words, " ")...)
})

func isASCII(text string) bool { return len(text) == utf8.RuneCountInString(text) }

// textOf returns a string, or the bytes of a binary as one.
func textOf(v value.Value) string {
	if bytes, ok := v.([]byte); ok {
		return string(bytes)
	}
	return v.(string)
}

func textTest(test func(text, part string) bool) binder {
	return pure2(func(text, part value.Value) bool { return test(textOf(text), textOf(part)) })
}

var (
	containsPart = textTest(strings.Contains)
	startsWith   = textTest(strings.HasPrefix)
	endsWith     = textTest(strings.HasSuffix)

	byteCount = pure1(func(text string) int64 { return int64(len(text)) })
	lengthOf  = pure1(func(str value.Value) int64 {
		if text, ok := str.(string); ok {
			return int64(utf8.RuneCountInString(text))
		}
		return int64(len(str.([]byte)))
	})
	firstCodePoint = pure1(func(text string) int64 {
		r, _ := utf8.DecodeRuneInString(cmp.Or(text, "\x00"))
		return int64(r)
	})
	character = pure1(func(n int64) string {
		if n < 0 {
			return ""
		}
		return string(rune(n % 256))
	})
	replaceText = pure3(func(text, part, replacement string) string {
		if part == "" {
			return text
		}
		return strings.ReplaceAll(text, part, replacement)
	})
	positionOf = pure2(func(text, part string) int64 { return positionFrom(text, part, 1) })
	findInSet  = pure2(func(text, list string) int64 { return int64(slices.Index(strings.Split(list, ","), text) + 1) })
)

var locate = always(func(args []value.Value) (value.Value, error) {
	switch {
	case args[2] == nil:
		return int64(0), nil
	case args[0] == nil || args[1] == nil:
		return nil, nil
	}
	return positionFrom(args[1].(string), args[0].(string), args[2].(int64)), nil
})

// positionFrom finds the empty part at 1, wherever the search starts.
func positionFrom(text, part string, start int64) int64 {
	if start < 1 {
		return 0
	} else if part == "" {
		return 1
	}
	position := int64(0)
	for at := range text {
		if position++; position < start {
			continue
		}
		if before, _, found := strings.Cut(text[at:], part); found {
			return position + int64(utf8.RuneCountInString(before))
		}
		break
	}
	return 0
}

var joinStrings = always(func(args []value.Value) (value.Value, error) {
	if args[0] == nil {
		return nil, nil
	}
	var parts []value.Value
	for _, arg := range args[1:] {
		if items, ok := arg.([]value.Value); ok {
			parts = append(parts, items...)
		} else {
			parts = append(parts, arg)
		}
	}
	return strings.Join(allAs[string](slices.DeleteFunc(parts, isNull)), args[0].(string)), nil
})

var overlay = always(func(args []value.Value) (value.Value, error) {
	position, length := args[2].(int64), args[3].(int64)
	if text, ok := args[0].(string); ok {
		return string(overlaid([]rune(text), []rune(args[1].(string)), position, length)), nil
	}
	return overlaid(args[0].([]byte), args[1].([]byte), position, length), nil
})

func overlaid[T any](items, replacement []T, position, length int64) []T {
	if length < 0 {
		length = int64(len(replacement))
	}
	return slices.Concat(section(items, 1, value.Wrap(position-1, 32)), replacement,
		section(items, value.Wrap(position+length, 32), math.MaxInt32))
}

func trimming(call *plan.Call) (RowFunc, error) {
	atStart, atEnd := call.Function() != "rtrim", call.Function() != "ltrim"
	str := call.Signature.ParamIndex("str")
	if len(call.Args) == 1 {
		return func(r *Row) error {
			text := r.Text(0)
			for atStart && text != "" && text[0] == ' ' {
				text = text[1:]
			}
			for atEnd && text != "" && text[len(text)-1] == ' ' {
				text = text[:len(text)-1]
			}
			r.Out.Text(text)
			return nil
		}, nil
	}
	return func(r *Row) error {
		r.Out.Text(trimmed(r.Text(str), r.Text(1-str), atStart, atEnd))
		return nil
	}, nil
}

func trimmed(text, characters string, atStart, atEnd bool) string {
	const few = 64
	if len(characters) > few {
		isAmong := among(characters)
		if atStart {
			text = strings.TrimLeftFunc(text, isAmong)
		}
		if atEnd {
			text = strings.TrimRightFunc(text, isAmong)
		}
		return text
	}
	if atStart {
		text = strings.TrimLeft(text, characters)
	}
	if atEnd {
		text = strings.TrimRight(text, characters)
	}
	return text
}

// among returns the test for the characters of a text, which takes no longer if they are many.
func among(characters string) func(rune) bool {
	set := map[rune]bool{}
	for _, r := range characters {
		set[r] = true
	}
	return func(r rune) bool { return set[r] }
}

// longestText bounds the memory that one string takes.
const longestText = 1 << 28

func checkSize(size int64) error {
	if size > longestText {
		return diag.New(diag.IncqlLimit, "a string would have a length of %d, and the limit is %d", size, longestText)
	}
	return nil
}

var repeatText = always(func(args list) (value.Value, error) {
	text, n := args[0].(string), args[1].(int64)
	if err := checkSize(int64(len(text)) * n); err != nil {
		return nil, err
	}
	return strings.Repeat(text, int(max(n, 0))), nil
})

var fitText = always(func(args []value.Value) (value.Value, error) {
	text := args[0].(string)
	excess := max(0, utf8.RuneCountInString(text)-int(args[1].(int64)))
	if excess > len(text)-len(strings.TrimRight(text, " ")) {
		return nil, diag.New(diag.ExceedLimitLength,
			"the value %.60q is too long for the column %s, of the type %s", text, args[2], args[3])
	}
	return text[:len(text)-excess], nil
})

var padding = checked(func(call *plan.Call, args []value.Value) (value.Value, error) {
	length, atStart := args[1].(int64), call.Function() == "lpad"
	if err := checkSize(length); err != nil {
		return nil, err
	}
	if text, ok := args[0].(string); ok {
		return string(padded([]rune(text), []rune(args[2].(string)), int(length), atStart)), nil
	}
	if length < 0 {
		return nil, diag.New(diag.InvalidArgument, "%s cannot give bytes the length %d", call.Name, length)
	}
	pad := []byte{0}
	if len(args) > 2 {
		pad = args[2].([]byte)
	}
	return padded(args[0].([]byte), pad, int(length), atStart), nil
})

func padded[T any](items, pad []T, length int, atStart bool) []T {
	missing := length - len(items)
	if missing <= 0 || len(pad) == 0 {
		return section(items, 1, int64(length))
	}
	filler := slices.Repeat(pad, missing/len(pad)+1)[:missing]
	if atStart {
		return append(filler, items...)
	}
	return slices.Concat(items, filler)
}

var reversed = pure1(func(v value.Value) value.Value {
	if text, ok := v.(string); ok {
		characters := []rune(text)
		slices.Reverse(characters)
		return string(characters)
	}
	items := slices.Clone(v.([]value.Value))
	slices.Reverse(items)
	return items
})

var translateText = shortened(translateAny, translateASCII)

func translateAny(call *plan.Call) (Func, error) {
	from, _ := constantOf(call.Args[1]).(string)
	to, _ := constantOf(call.Args[2]).(string)
	usual := translation(from, to)
	return func(args []value.Value) (value.Value, error) {
		if args[1] == from && args[2] == to {
			return usual.Replace(args[0].(string)), nil
		}
		return translation(args[1].(string), args[2].(string)).Replace(args[0].(string)), nil
	}, nil
}

// translateASCII works byte by byte, where both sets of characters are constant and in ASCII.
func translateASCII(call *plan.Call) Shortcut {
	from, fromIsKnown := constantOf(call.Args[1]).(string)
	to, toIsKnown := constantOf(call.Args[2]).(string)
	if !fromIsKnown || !toIsKnown || strings.ContainsFunc(from+to, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return nil
	}
	var becomes [256]byte
	var dropped [256]bool
	replacer := translation(from, to)
	for b := range becomes {
		if counterpart := replacer.Replace(string([]byte{byte(b)})); counterpart == "" {
			dropped[b] = true
		} else {
			becomes[b] = counterpart[0]
		}
	}
	return func(r *Row) bool {
		out := r.Out.Texts()
		for _, b := range r.Bytes(0) {
			if !dropped[b] {
				out = append(out, becomes[b])
			}
		}
		r.Out.EndText(out)
		return true
	}
}

// translation drops a character that has no counterpart, or whose counterpart is a zero.
func translation(from, to string) *strings.Replacer {
	var pairs []string
	counterparts := strings.Split(to, "")
	for i, character := range strings.Split(from, "") {
		if pairs = append(pairs, character, ""); i < len(counterparts) {
			pairs[2*i+1] = strings.Trim(counterparts[i], "\x00")
		}
	}
	return strings.NewReplacer(pairs...)
}

var splitPart = always(func(args []value.Value) (value.Value, error) {
	parts, n := []string{args[0].(string)}, args[2].(int64)
	if args[1] != "" {
		parts = strings.Split(parts[0], args[1].(string))
	}
	if n == 0 {
		return nil, zeroPosition()
	}
	return strings.Join(section(parts, n, 1), ""), nil
})

func substringIndex(ctx context.Context, _ *plan.Call) (RowFunc, error) {
	return func(r *Row) error {
		r.Out.Text(upToDelimiter(ctx, r.Text(0), r.Text(1), r.Int(2)))
		if ctx.Err() != nil {
			return diag.Interrupted(ctx)
		}
		return nil
	}, nil
}

// upToDelimiter counts delimiters that overlap, too.
func upToDelimiter(ctx context.Context, text, delimiter string, n int64) string {
	if delimiter == "" || n == 0 {
		return ""
	}
	if n < 0 {
		at := len(text) - len(delimiter) + 1
		for ; n < 0; n++ {
			if at = strings.LastIndex(text[:at+len(delimiter)-1], delimiter); at < 0 || ctx.Err() != nil {
				return text
			}
		}
		return text[at+len(delimiter):]
	}
	at := -1
	for ; n > 0; n-- {
		next := strings.Index(text[at+1:], delimiter)
		if at += next + 1; next < 0 || ctx.Err() != nil {
			return text
		}
	}
	return text[:at]
}

var choice = checked(func(call *plan.Call, args []value.Value) (value.Value, error) {
	switch n, known := args[0].(int64); {
	case !known:
		return nil, nil
	case n < 1 || n >= int64(len(args)):
		return failure(call, diag.New(diag.InvalidArrayIndex, "elt has the choices 1 to %d, and no choice %d",
			len(args)-1, n))
	default:
		return args[n], nil
	}
})
