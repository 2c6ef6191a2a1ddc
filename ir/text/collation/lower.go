package collation

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// appendLower appends a text as UTF8_LCASE sees it: each character in lower case, whatever stands around it.
func appendLower(out []byte, text string) []byte {
	for _, r := range text {
		switch r {
		case 'İ':
			out = append(out, "i\u0307"...)
		case 'ς':
			out = append(out, "σ"...)
		default:
			out = utf8.AppendRune(out, unicode.ToLower(r))
		}
	}
	return out
}

// Lower returns what UTF8_LCASE compares.
func Lower(text string) string { return string(appendLower(nil, text)) }

// Lowered is a text that is searched under UTF8_LCASE. A match consists of its whole characters.
type Lowered struct {
	lower string
	// offsets has, for each byte of lower and for its end, the place in the text. It is -1 within a character.
	offsets []int32
}

// NewLowered prepares a text for searching.
func NewLowered(text string) Lowered {
	lower, offsets := make([]byte, 0, len(text)), make([]int32, 0, len(text)+1)
	for at, r := range text {
		lower, offsets = appendLower(lower, string(r)), append(offsets, int32(at))
		for len(offsets) < len(lower) {
			offsets = append(offsets, -1)
		}
	}
	return Lowered{string(lower), append(offsets, int32(len(text)))}
}

// Matches yields the bounds in the text of each match of a part that is not empty, in order. They may overlap.
func (l Lowered) Matches(part string) iter.Seq2[int, int] {
	part = Lower(part)
	return func(yield func(int, int) bool) {
		for from := 0; part != ""; from++ {
			found := strings.Index(l.lower[from:], part)
			if found < 0 {
				return
			}
			from += found
			start, end := l.offsets[from], l.offsets[from+len(part)]
			if start >= 0 && end >= 0 && !yield(int(start), int(end)) {
				return
			}
		}
	}
}
