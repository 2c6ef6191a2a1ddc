package jsontext

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// Scanner steps through standard JSON without building it. What it takes, each Syntax takes with the same meaning.
// So a reader can try it first, and parse the text anew if a step fails.
type Scanner struct {
	text string
	at   int
}

// NewScanner starts at the beginning of a text.
func NewScanner(text string) Scanner { return Scanner{text: text} }

// Peek skips spaces, and returns the next byte, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

// AtEnd reports whether only spaces are left.
func (s *Scanner) AtEnd() bool { return s.Peek() == 0 && s.at == len(s.text) }

// Accept takes a mark, if it comes next.
func (s *Scanner) Accept(mark byte) bool {
	if s.Peek() != mark {
		return false
	}
	s.at++
	return true
}

// AcceptText takes a text, if it comes next.
func (s *Scanner) AcceptText(text string) bool {
	if s.Peek(); len(s.text)-s.at < len(text) || s.text[s.at:s.at+len(text)] != text {
		return false
	}
	s.at += len(text)
	return true
}

// Next is called before each item of an array or an object, and takes the comma or the closing mark.
func (s *Scanner) Next(closer byte, isFirst bool) (more, ok bool) {
	switch c := s.Peek(); {
	case c == closer:
		s.at++
		return false, true
	case isFirst:
		return true, true
	case c == ',':
		s.at++
		return true, true
	}
	return false, false
}

var endsPlainText = func() (ends [256]bool) {
	for c := range ends {
		ends[c] = c < ' ' || c == '"' || c == '\\'
	}
	return ends
}()

// Quoted takes a string.
func (s *Scanner) Quoted() (string, bool) {
	if s.Peek() != '"' {
		return "", false
	}
	text, start := s.text, s.at+1
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	data, end := unsafe.Slice(unsafe.StringData(text), len(text)), start
	for ; end+8 <= len(data); end += 8 { // eight bytes at once, of which the first that is marked is sure
		word := binary.LittleEndian.Uint64(data[end:])
		quotes, escapes := word^(ones*'"'), word^(ones*'\\')
		if found := ((word-ones*' ')&^word | (quotes-ones)&^quotes | (escapes-ones)&^escapes) & highs; found != 0 {
			end += bits.TrailingZeros64(found) / 8
			break
		}
	}
	for end < len(text) && !endsPlainText[text[end]] {
		end++
	}
	if end < len(text) && text[end] == '"' {
		s.at = end + 1
		return text[start:end], true
	}
	p := parser{rest: text[s.at:]}
	unescaped, ok := p.quoted()
	s.at = len(text) - len(p.rest)
	return unescaped, ok
}

// Key takes the key of an object's item, and the colon.
func (s *Scanner) Key() (string, bool) {
	key, ok := s.Quoted()
	return key, ok && s.Accept(':')
}

// Natural takes a number of up to nine digits, if a comma or a closing mark follows at once.
func (s *Scanner) Natural() (n int64, ok bool) {
	text, end := s.text, s.at
	for ; end < len(text) && text[end]-'0' <= 9; end++ {
		n = 10*n + int64(text[end]-'0')
	}
	count := end - s.at
	if count == 0 || count > 9 || count > 1 && text[s.at] == '0' || end == len(text) ||
		text[end] != ',' && text[end] != '}' && text[end] != ']' {
		return 0, false
	}
	s.at = end
	return n, true
}

// Word takes a number, true, false or null. Next tells whether it really ends there.
func (s *Scanner) Word() (string, bool) {
	first := s.Peek()
	start := s.at
	switch first {
	case 't':
		return "true", s.AcceptText("true")
	case 'f':
		return "false", s.AcceptText("false")
	case 'n':
		return "null", s.AcceptText("null")
	case '-':
		s.at++
	}
	whole := s.digits()
	ok := whole == 1 || whole > 1 && s.text[s.at-whole] != '0'
	if s.skip('.') {
		ok = ok && s.digits() > 0
	}
	if s.skip('e') || s.skip('E') {
		_ = s.skip('+') || s.skip('-')
		ok = ok && s.digits() > 0
	}
	return s.text[start:s.at], ok
}

func (s *Scanner) digits() int {
	text, end := s.text, s.at
	for end < len(text) && text[end]-'0' <= 9 {
		end++
	}
	count := end - s.at
	s.at = end
	return count
}

func (s *Scanner) skip(mark byte) bool {
	found := s.at < len(s.text) && s.text[s.at] == mark
	if found {
		s.at++
	}
	return found
}

// Deepest is how many levels Value takes. A reader may have gone as deep before it, and stay within Parse's limit.
const Deepest = deepest/2 - 1

// Value takes any value, and returns it as it is written.
func (s *Scanner) Value() (string, bool) {
	s.Peek()
	start := s.at
	ok := s.skipValue(0)
	return s.text[start:s.at], ok
}

func (s *Scanner) skipValue(depth int) (ok bool) {
	opener := s.Peek()
	if opener == '"' {
		_, ok = s.Quoted()
		return ok
	}
	if opener != '{' && opener != '[' {
		_, ok = s.Word()
		return ok
	}
	s.at++
	closer := opener + ('}' - '{')
	for isFirst := true; depth < Deepest; isFirst = false {
		if more, ok := s.Next(closer, isFirst); !more {
			return ok
		}
		if opener == '{' {
			if _, ok = s.Key(); !ok {
				return false
			}
		}
		if !s.skipValue(depth + 1) {
			return false
		}
	}
	return false
}
