// Package jsontext reads and writes JSON as Spark's JSON functions do: single quotes and raw control characters are
// allowed, keys keep their order and may repeat, and whatever follows the first value is ignored.
package jsontext

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/incql/incql/ir/value"
)

// Kind is the kind of a JSON value.
type Kind uint8

// The kinds. A Word is a number, true or false.
const (
	Null Kind = iota
	Word
	String
	Array
	Object
)

// Node is a JSON value.
type Node struct {
	Kind  Kind
	Key   string // within an object
	Text  string // of a string; of a word, an array or an object, as it was written
	Items []Node
}

const deepest = 1000

// Syntax is what a parser takes besides standard JSON.
type Syntax struct {
	SingleQuotes, ControlCharacters, AnyEscape bool
	Comments, BareKeys                         bool
	LeadingZeros, NonNumbers                   bool // 007; NaN and Infinity
	// Whole takes nothing after the first value.
	Whole bool
}

type parser struct {
	Syntax
	rest string
}

// Parse reads the first value of a text, as the JSON functions do.
func Parse(text string) (Node, bool) {
	return Syntax{SingleQuotes: true, ControlCharacters: true}.Parse(text)
}

// Parse reads the first value of a text.
func (s Syntax) Parse(text string) (Node, bool) {
	p := parser{s, text}
	root, ok := p.value(0)
	if root.Kind == Word && p.rest != "" && p.rest[0] > ' ' && p.isNumber(root.Text) {
		// as in 1,2: only a space ends a number that stands alone
		return root, false
	}
	return root, ok && (!s.Whole || s.IsEmpty(p.rest))
}

// IsEmpty reports whether a text has only spaces and comments.
func (s Syntax) IsEmpty(text string) bool {
	if text != "" && text[0] == '{' {
		return false
	}
	p := parser{s, text}
	p.skipSpace()
	return p.rest == ""
}

func (p *parser) skipSpace() {
	for p.rest != "" {
		switch c := p.rest[0]; {
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
			p.rest = p.rest[1:]
		case c != '/' || !p.Comments:
			return
		case strings.HasPrefix(p.rest, "//"):
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		case strings.HasPrefix(p.rest, "/*") && strings.Contains(p.rest[2:], "*/"):
			_, p.rest, _ = strings.Cut(p.rest[2:], "*/")
		default:
			return
		}
	}
}

func (p *parser) accept(mark string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, mark)
	return found
}

func (p *parser) atQuote() bool {
	return p.rest != "" && (p.rest[0] == '"' || p.rest[0] == '\'' && p.SingleQuotes)
}

func (p *parser) value(depth int) (node Node, ok bool) {
	p.skipSpace()
	switch start := p.rest; {
	case depth > deepest || start == "":
		return Node{}, false
	case p.atQuote():
		text, ok := p.quoted()
		return Node{Kind: String, Text: text}, ok
	case start[0] == '[' || start[0] == '{':
		if p.rest = start[1:]; start[0] == '[' {
			node, ok = p.items(Array, "]", depth)
		} else {
			node, ok = p.items(Object, "}", depth)
		}
		node.Text = start[:len(start)-len(p.rest)]
		return node, ok
	}
	switch {
	case p.keyword("null"):
		return Node{}, true
	case p.keyword("true"):
		return Node{Kind: Word, Text: "true"}, true
	case p.keyword("false"):
		return Node{Kind: Word, Text: "false"}, true
	}
	switch word := p.word(); word {
	case "NaN", "Infinity", "+Infinity", "-Infinity", "+INF", "-INF":
		return Node{Kind: Word, Text: word}, p.NonNumbers
	default:
		return Node{Kind: Word, Text: word}, p.isNumber(word)
	}
}

// keyword takes a word that anything ends but a further character of a name.
func (p *parser) keyword(word string) bool {
	rest, found := strings.CutPrefix(p.rest, word)
	if !found {
		return false
	}
	if next, _ := utf8.DecodeRuneInString(rest); next == '_' || unicode.IsLetter(next) || unicode.IsDigit(next) {
		return false
	}
	p.rest = rest
	return true
}

func (p *parser) word() (word string) {
	end := 0
	for end < len(p.rest) && p.rest[end] > ' ' && strings.IndexByte(",:]}/", p.rest[end]) < 0 {
		end++
	}
	word, p.rest = p.rest[:end], p.rest[end:]
	return word
}

func (p *parser) isNumber(word string) bool {
	digits := func() (count int) {
		for count < len(word) && word[count] >= '0' && word[count] <= '9' {
			count++
		}
		word = word[count:]
		return count
	}
	skip := func(marks string) bool {
		found := word != "" && strings.IndexByte(marks, word[0]) >= 0
		if found {
			word = word[1:]
		}
		return found
	}
	skip("-")
	zero := strings.HasPrefix(word, "0")
	if whole := digits(); whole == 0 || whole > 1 && zero && !p.LeadingZeros || skip(".") && digits() == 0 {
		return false
	}
	if skip("eE") {
		skip("+-")
		return digits() > 0 && word == ""
	}
	return word == ""
}

func (p *parser) key() (string, bool) {
	if p.skipSpace(); p.atQuote() {
		return p.quoted()
	}
	word := p.word()
	return word, p.BareKeys && word != "" && !strings.ContainsAny(word, `!"%&'().;<=>?[\^{|~`)
}

func (p *parser) items(kind Kind, closer string, depth int) (Node, bool) {
	node := Node{Kind: kind}
	for !p.accept(closer) {
		if node.Items != nil && !p.accept(",") {
			return node, false
		}
		var key string
		if kind == Object {
			var ok bool
			if key, ok = p.key(); !ok || !p.accept(":") {
				return node, false
			}
		}
		item, ok := p.value(depth + 1)
		if !ok {
			return node, false
		}
		item.Key = key
		node.Items = append(node.Items, item)
	}
	return node, true
}

func (p *parser) quoted() (string, bool) {
	quote := p.rest[0]
	var done []byte
	for p.rest = p.rest[1:]; ; {
		end := 0
		for end < len(p.rest) && p.rest[end] != quote && p.rest[end] != '\\' && (p.rest[end] >= ' ' || p.ControlCharacters) {
			end++
		}
		plain := p.rest[:end]
		if p.rest = p.rest[end:]; p.rest != "" && p.rest[0] == quote {
			if p.rest = p.rest[1:]; done == nil {
				return plain, true
			}
			return string(append(done, plain...)), true
		}
		escaped, ok := p.escapes()
		if done = append(append(done, plain...), escaped...); !ok {
			return "", false
		}
	}
}

// escapes reads a run of escapes, in which two may spell one character.
func (p *parser) escapes() (string, bool) {
	var units []uint16
	for len(p.rest) > 1 && p.rest[0] == '\\' {
		if i := strings.IndexByte(`"'\/bfnrt`, p.rest[1]); i >= 0 {
			units, p.rest = append(units, uint16("\"'\\/\b\f\n\r\t"[i])), p.rest[2:]
			continue
		}
		if r, size := utf8.DecodeRuneInString(p.rest[1:]); r != 'u' && p.AnyEscape {
			units, p.rest = utf16.AppendRune(units, r), p.rest[1+size:]
			continue
		}
		if p.rest[1] != 'u' || len(p.rest) < 6 {
			return "", false
		}
		unit, err := strconv.ParseUint(p.rest[2:6], 16, 16)
		if err != nil {
			return "", false
		}
		units, p.rest = append(units, uint16(unit)), p.rest[6:]
	}
	return string(utf16.Decode(units)), units != nil
}

// String writes the value without spaces. A number that is no plain integer goes through a double.
func (n Node) String() string {
	switch n.Kind {
	case Null:
		return "null"
	case String:
		return value.QuoteJSON(n.Text)
	case Word:
		if x, ok := value.ParseFloat(n.Text, 64); ok && strings.ContainsAny(n.Text, ".eENI") {
			return Number(x, 64)
		} else if n.Text == "-0" {
			return "0"
		}
		return n.Text
	}
	parts := make([]string, len(n.Items))
	for i, item := range n.Items {
		if parts[i] = item.String(); n.Kind == Object {
			parts[i] = value.QuoteJSON(item.Key) + ":" + parts[i]
		}
	}
	if n.Kind == Object {
		return "{" + strings.Join(parts, ",") + "}"
	}
	return List(parts)
}

// List writes an array of values that are written already.
func List(parts []string) string { return "[" + strings.Join(parts, ",") + "]" }

// Number writes a float or a double, in quotes unless it is finite.
func Number(x float64, bits int) string {
	if x-x != 0 {
		return value.QuoteJSON(value.FormatFloat(x, bits))
	}
	return value.FormatFloat(x, bits)
}
