package sql

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/limit"
	"github.com/incql/incql/ir/profile"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota // a semicolon, or the end of the text
	tokenWord
	tokenQuotedName
	tokenString
	tokenNumber
	tokenSymbol
	tokenUnclosed // a quote or a comment that runs to the end of the text
)

type token struct {
	key        string // a word or a symbol, in upper case; empty for other kinds
	start, end int32
	// link is the index of the ")" that closes a "(", and the number of a "?" from 0.
	link  int32
	kind  tokenKind
	query bool // a "(" that holds a query
}

// lexer cuts a text into tokens, one statement at a time.
type lexer struct {
	source *diag.Source
	text   string
	upper  string // text with ASCII letters in upper case, at the same offsets
	at     int
	inHint bool
	tokens []token
}

func newLexer(source *diag.Source) lexer {
	upper := []byte(source.Text)
	for i, c := range upper {
		if 'a' <= c && c <= 'z' {
			upper[i] = c - 'a' + 'A'
		}
	}
	return lexer{source: source, text: source.Text, upper: string(upper)}
}

func (l *lexer) here() diag.Origin {
	return diag.Origin{Source: l.source, Start: int32(l.at), End: int32(l.at)}
}

// statement returns the tokens up to the next semicolon. The last is a tokenEnd. They last until the next call.
func (l *lexer) statement(rules *profile.Rules, limits *limit.Set) []token {
	if past := limits.Check(limit.TextBytes, len(l.text)); past != nil {
		l.at = len(l.text)
		panic(past)
	}
	if l.tokens == nil {
		l.tokens = make([]token, 0, min((len(l.text)-l.at)/4+2, 4096))
	}
	tokens, markers := l.tokens[:0], int32(0)
	var open []int
	l.inHint = false
	for l.skipSpace(); l.at < len(l.text) && l.text[l.at] != ';'; l.skipSpace() {
		t := l.scan(rules.DoubleQuotedNames && rules.ANSI)
		tokens = append(tokens, t)
		switch {
		case t.kind != tokenSymbol:
		case t.key == "?":
			tokens[len(tokens)-1].link = markers
			markers++
		case t.key == "(":
			open = append(open, len(tokens)-1)
		case t.key == ")" && len(open) > 0:
			tokens[open[len(open)-1]].link, open = int32(len(tokens)-1), open[:len(open)-1]
		}
	}
	end := int32(l.at)
	if len(tokens) > 0 && l.at == len(l.text) {
		end = tokens[len(tokens)-1].end
	}
	tokens = append(tokens, token{kind: tokenEnd, start: end, end: end})
	for _, i := range open {
		tokens[i].link = int32(len(tokens) - 1)
	}
	markQueries(tokens)
	l.tokens = tokens
	return tokens
}

// markQueries tells ((SELECT 1) UNION ...) from ((SELECT 1) + 1) in one sweep, so that the parser never backtracks.
func markQueries(tokens []token) {
	for i := len(tokens) - 3; i >= 0; i-- {
		if tokens[i].key != "(" {
			continue
		}
		first, second := tokens[i+1], tokens[i+2]
		switch first.key {
		case "SELECT", "FROM", "WITH", "TABLE", "VALUES":
			// These words are also legal column names.
			tokens[i].query = second.kind != tokenSymbol || strings.Contains("(*-+~!?:", second.key) || second.key == "/*+"
		case "(":
			switch tokens[min(int(first.link)+1, len(tokens)-1)].key {
			case ")", "UNION", "INTERSECT", "EXCEPT", "MINUS", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "LIMIT", "OFFSET", "|>":
				tokens[i].query = first.query
			}
		}
	}
}

// skipSeparators moves past space, comments and semicolons, and reports whether any text is left.
func (l *lexer) skipSeparators() bool {
	for l.skipSpace(); l.byteAt(l.at) == ';'; l.skipSpace() {
		l.at++
	}
	return l.at < len(l.text)
}

func (l *lexer) byteAt(i int) byte {
	if i < len(l.text) {
		return l.upper[i]
	}
	return 0
}

func (l *lexer) skipSpace() {
	for l.at < len(l.text) {
		switch c := l.text[l.at]; {
		case c == ' ' || '\t' <= c && c <= '\r':
			l.at++
		case c == '-' && l.byteAt(l.at+1) == '-':
			l.skipLine()
		case c == '/' && l.byteAt(l.at+1) == '*' && l.byteAt(l.at+2) != '+':
			if !l.skipComment() {
				return
			}
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(l.text[l.at:])
			if !unicode.IsSpace(r) && r != '\uFEFF' {
				return
			}
			l.at += size
		default:
			return
		}
	}
}

// skipLine moves past a "--" comment, which a backslash before the line feed continues.
func (l *lexer) skipLine() {
	for ; l.at < len(l.text) && l.text[l.at] != '\n' && l.text[l.at] != '\r'; l.at++ {
		if l.text[l.at] == '\\' && l.byteAt(l.at+1) == '\n' {
			l.at++
		}
	}
}

// skipComment moves past a bracketed comment, which may hold others. It stays put if the comment is not closed.
func (l *lexer) skipComment() bool {
	for i, depth := l.at, 0; i+1 < len(l.text); i++ {
		switch pair := l.text[i : i+2]; {
		case pair == "/*" && l.byteAt(i+2) != '+':
			depth++
			i++
		case pair == "*/":
			i++
			if depth--; depth == 0 {
				l.at = i + 1
				return true
			}
		}
	}
	return false
}

func (l *lexer) scan(doubleQuotedNames bool) token {
	start, kind := l.at, tokenSymbol
	switch c, next := l.upper[start], l.byteAt(start+1); {
	case c == '`' || c == '"' && doubleQuotedNames:
		kind = l.quoted(tokenQuotedName, false)
	case c == '\'' || c == '"':
		kind = l.quoted(tokenString, true)
	case c == 'R' && (next == '\'' || next == '"'):
		kind, l.at = tokenUnclosed, len(l.text)
		if n := strings.IndexByte(l.text[start+2:], next); n >= 0 {
			kind, l.at = tokenString, start+n+3
		}
	case (isDigit(c) || c == '.' && isDigit(next)) && l.number():
		kind = tokenNumber
	case c == '/' && next == '*' && l.byteAt(start+2) != '+':
		kind, l.at = tokenUnclosed, len(l.text)
	case l.word():
		kind = tokenWord
	default:
		l.symbol()
	}
	t := token{kind: kind, start: int32(start), end: int32(l.at)}
	if kind == tokenWord || kind == tokenSymbol {
		t.key = l.upper[start:l.at]
	}
	return t
}

func (l *lexer) quoted(kind tokenKind, backslashes bool) tokenKind {
	var closed bool
	if l.at, closed = closingQuote(l.text, l.at, backslashes); !closed {
		return tokenUnclosed
	}
	return kind
}

// closingQuote returns the offset after the quote that closes the one at start. A doubled quote closes nothing.
func closingQuote(text string, start int, backslashes bool) (end int, closed bool) {
	for i := start + 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && backslashes, text[i] == text[start] && i+1 < len(text) && text[i+1] == text[start]:
			i++
		case text[i] == text[start]:
			return i + 1, true
		}
	}
	return len(text), false
}

// number moves past a number, unless letters follow it: 1st is a name.
func (l *lexer) number() bool {
	whole := l.digits(l.at)
	end := whole
	if l.byteAt(end) == '.' {
		end = l.digits(end + 1)
	}
	if l.byteAt(end) == 'E' {
		exponent := end + 1
		if c := l.byteAt(exponent); c == '+' || c == '-' {
			exponent++
		}
		if isDigit(l.byteAt(exponent)) {
			end = l.digits(exponent)
		}
	}
	switch c := l.byteAt(end); {
	case c == 'B' && l.byteAt(end+1) == 'D':
		end += 2
	case c == 'D' || c == 'F' || end == whole && (c == 'L' || c == 'S' || c == 'Y'):
		end++
	}
	if isWordByte(l.byteAt(end)) {
		return false
	}
	l.at = end
	return true
}

func (l *lexer) digits(i int) int {
	for isDigit(l.byteAt(i)) {
		i++
	}
	return i
}

func (l *lexer) word() bool {
	start := l.at
	for l.at < len(l.text) {
		if c := l.upper[l.at]; isWordByte(c) {
			l.at++
		} else if r, size := utf8.DecodeRuneInString(l.text[l.at:]); c >= utf8.RuneSelf && unicode.IsLetter(r) {
			l.at += size
		} else {
			break
		}
	}
	return l.at > start
}

// symbol moves past an operator or any other character. ">>" is two tokens, since it also closes array<array<int>>.
func (l *lexer) symbol() {
	rest := l.text[l.at:]
	_, size := utf8.DecodeRuneInString(rest)
	switch pair := rest[:min(2, len(rest))]; pair {
	case "/*":
		size, l.inHint = 3, true
	case "*/":
		if l.inHint {
			size, l.inHint = 2, false
		}
	case "<=", ">=", "<>", "!=", "==", "!<", "!>", "<<", "||", "|>", "->", "=>", "::", "${":
		if size = 2; strings.HasPrefix(rest, "<=>") {
			size = 3
		}
	}
	l.at += size
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(upper byte) bool {
	return 'A' <= upper && upper <= 'Z' || upper == '_' || isDigit(upper)
}
