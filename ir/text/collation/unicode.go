package collation

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
)

// languages are those whose order the library has as Spark's ICU does, for the characters that isKnown takes.
var languages = []string{types.RootCollation, "en", "de", "fr", "it", "nl", "pt", "id", "es", "sv", "cs", "sk", "ro"}

// isKnown reports whether the library, whose tables are older than Spark's, orders a character as Spark does.
func isKnown(r rune) bool {
	return r < 0x180 || unicode.In(r, known)
}

var known = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x300, Hi: 0x304, Stride: 1}, {Lo: 0x391, Hi: 0x3c9, Stride: 1}, {Lo: 0x400, Hi: 0x45f, Stride: 1},
	{Lo: 0x1ea0, Hi: 0x1ef9, Stride: 1}, {Lo: 0x2010, Hi: 0x2026, Stride: 1}, {Lo: 0x20ac, Hi: 0x20ac, Stride: 1},
}}

// respelled has the letters that newer tables take for another letter with an accent. U+034F keeps the library from
// joining the two again.
var respelled = []string{
	"ß", "\u034f\u3099ss", // its mark sorts after every accent
	"Ł", "L\u0335", "ł", "l\u0335", "Ħ", "H\u0335", "ħ", "h\u0335",
	"Ѓ", "Г\u034f\u0301", "ѓ", "г\u034f\u0301", "Ќ", "К\u034f\u0301", "ќ", "к\u034f\u0301",
	"Ї", "І\u034f\u0308", "ї", "і\u034f\u0308", "Ў", "У\u034f\u0306", "ў", "у\u034f\u0306",
}

// respelling also has what differs only in some languages, or only where accents do not count.
func respelling(language string, ignoresAccents bool) *strings.Replacer {
	pairs := slices.Clone(respelled)
	if language != "sv" {
		pairs = append(pairs, "Đ", "D\u0335", "đ", "d\u0335")
	}
	if ignoresAccents {
		pairs = append(pairs, "‘", "'", "’", "'", "‚", "'", "‛", "'", "“", `"`, "”", `"`, "„", `"`, "‟", `"`)
	}
	return strings.NewReplacer(pairs...)
}

func unicodeKey(collation string) (Key, error) {
	name, ignoresAccents := strings.CutSuffix(collation, "_AI")
	name, ignoresCase := strings.CutSuffix(name, "_CI")
	if !slices.Contains(languages, name) {
		return nil, diag.Unsupported("comparing under the collation %s", collation).
			WithHint("use one of %s", strings.Join(languages, ", "))
	}
	level := "level3"
	if ignoresAccents {
		level = "level1"
	} else if ignoresCase {
		level = "level2"
	}
	tag := language.Make(strings.Replace(name, types.RootCollation, "und", 1) + "-u-ks-" + level)
	collators := sync.Pool{New: func() any { return &keyMaker{collator: collate.New(tag, collate.OptionsFromTag(tag))} }}
	hasCaseLevel := ignoresAccents && !ignoresCase
	isUnknown := func(r rune) bool { return !isKnown(r) || r == 'ß' && hasCaseLevel }
	replacer := respelling(name, ignoresAccents)
	return func(out []byte, text string) ([]byte, error) {
		if i := strings.IndexFunc(text, isUnknown); i >= 0 {
			r, _ := utf8.DecodeRuneInString(text[i:])
			return nil, diag.Unsupported("comparing the character %U under the collation %s", r, collation).
				WithHint("use UTF8_LCASE")
		}
		text = replacer.Replace(text)
		maker := collators.Get().(*keyMaker)
		defer collators.Put(maker)
		if out = append(out, maker.key(text)...); hasCaseLevel {
			out = maker.appendCases(out, text)
		}
		return out, nil
	}, nil
}

type keyMaker struct {
	collator *collate.Collator
	buffer   collate.Buffer
}

// key is valid until the next call.
func (m *keyMaker) key(text string) []byte {
	m.buffer.Reset()
	return m.collator.KeyFromString(&m.buffer, text)
}

// appendCases adds ICU's case level to a key of the first level: for each letter's weight, whether it is upper case.
func (m *keyMaker) appendCases(out []byte, text string) []byte {
	const weightBytes, lower, upper = 2, 1, 2
	out = append(out, 0, 0)
	for _, r := range text {
		mark := byte(lower)
		if unicode.IsUpper(r) {
			mark = upper
		}
		for range len(m.key(string(r))) / weightBytes {
			out = append(out, mark)
		}
	}
	return out
}
