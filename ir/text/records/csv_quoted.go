package records

import (
	"strings"
	"unicode/utf8"

	"github.com/incql/incql/ir/diag"
)

// quoted reads a field that starts with a quote.
func (c *cursor) quoted() string {
	c.at++
	start := c.at
	if length := strings.IndexByte(c.text[start:], c.quote); length >= 0 {
		if c.at += length + 1; c.atFieldEnd() && c.isSimple(c.text[start:start+length]) {
			c.unsettled = c.long || length == 0 && c.escape == c.quote
			return c.text[start : start+length]
		}
	}
	if c.at, c.unsettled = start, true; c.atEnd() && !c.tidy {
		return string(c.quote)
	}
	// Without an escape, quotes right after the opening one are text.
	for c.escape == 0 && !c.atEnd() && c.text[c.at] == c.quote {
		c.at++
	}
	return (&quotedField{cursor: c, field: []byte(c.text[start:c.at])}).read()
}

// checkUnread refuses a quoted field, just read, that Spark may end elsewhere if no column needs it.
// It then stops at a quote that follows no escape, and takes no heed of an escape that is itself escaped.
func (c *cursor) checkUnread(opening int) {
	for at := opening + 1; at < len(c.text) && !c.long; at++ {
		if c.text[at] == c.quote && c.text[at-1] != c.escape {
			if at+1 != c.at && strings.HasPrefix(c.text[at+1:], c.delimiter) {
				c.refuse("a field whose end Spark finds elsewhere if the query leaves out its column")
			}
			return
		}
	}
}

// isSimple reports whether the text between a field's first two quotes, of which the second has just been read, is its
// value.
func (c *cursor) isSimple(content string) bool {
	if content == "" {
		return c.escape != 0 || !c.atEnd() && !c.long
	}
	if at := strings.IndexByte(content, c.escape); at >= 0 {
		if content[len(content)-1] == c.escape || strings.Contains(content[at:], string([]byte{c.escape, c.escapeEscape})) {
			return false
		}
	}
	return c.fragile == "" || !c.long && !c.lines && !c.atEnd() || !strings.ContainsAny(content, c.fragile)
}

// quotedField reads a quoted field that has escapes or stray quotes. Spark takes any text as some field.
type quotedField struct {
	*cursor
	field []byte
	// pending is a mark, a quote or an escape, whose meaning the next character decides.
	pending byte
	// owed counts the escapes that have followed a stray quote.
	// For each, Spark drops the next delimiter and other escapes until then.
	owed int
	// stray says that a stray quote was kept as text, after which the field may also end behind any mark.
	stray, mayEnd bool
	// inText says that the last character was no mark. A mark behind such text does not let the field end.
	inText bool
}

func (q *quotedField) read() string {
	for ; !q.atEnd(); q.at++ {
		switch ch := q.text[q.at]; {
		case q.owed > 0 && q.atFieldEnd():
			q.dropFieldEnd()
		case q.atFieldEnd() && (q.pending == q.quote || q.mayEnd):
			q.unsettled = q.pending != 0 || !q.isMark(q.text[q.at-1])
			return string(q.field)
		case strings.IndexByte(q.fragile, ch) >= 0 && (q.pending != q.quote || q.untilQuote || q.owed > 0):
			q.takeFragile(ch)
		case q.isMark(ch):
			q.takeMark(ch)
		case q.pending == q.quote && q.owed == 0:
			if field, ended := q.afterQuote(); ended {
				return field
			}
		default:
			if q.pending == q.quote || q.pending != 0 && q.owed == 0 {
				q.field = append(q.field, q.pending)
			}
			q.field, q.pending, q.mayEnd, q.inText = append(q.field, ch), 0, false, true
		}
	}
	if q.pending != q.quote && q.strict && q.tidy {
		panic(diag.New(diag.MalformedRecordInParsingWithoutSuggestion, "a quote is never closed"))
	}
	return string(q.field)
}

func (q *quotedField) isMark(ch byte) bool { return ch == q.quote || ch == q.escape && ch != 0 }

func (q *quotedField) takeMark(ch byte) {
	q.mayEnd, q.inText = q.stray && !q.inText, false
	switch {
	case q.pending == 0:
		q.pending = ch
	case ch == q.escape && q.pending == q.escapeEscape, ch == q.quote && q.pending == q.escape:
		q.field, q.pending = append(q.field, ch), 0
	case ch == q.pending:
		q.field = append(q.field, ch)
	default: // an escape behind a quote, which counts twice
		q.rejectStray(true)
		if q.field, q.pending, q.owed = append(q.field, q.quote, ch), ch, q.owed+1; q.escapeEscape == ch {
			q.pending = 0
		}
	}
}

// takeFragile reads charToEscapeQuoteEscaping and the escape behind it.
func (q *quotedField) takeFragile(ch byte) {
	if ch != 0 && !q.lines && q.pending == 0 && q.owed == 0 && q.at+1 < len(q.text) && q.text[q.at+1] == q.escape {
		q.at++
		q.field, q.mayEnd, q.inText = append(q.field, q.escape), q.stray, false
		return
	}
	q.refuse("U+0000 or the charToEscapeQuoteEscaping within quotes, where Spark may drop it")
	q.field, q.pending = append(q.field, ch), 0
}

func (q *quotedField) dropFieldEnd() {
	if q.atDelimiter() {
		q.at += len(q.delimiter) - 1
	} else if strings.HasPrefix(q.text[q.at:], "\r\n") {
		q.at++
	}
	q.owed--
	q.pending, q.mayEnd, q.inText = 0, q.stray && q.owed == 0, false
}

// afterQuote reads what follows a quote and is no mark.
// Blanks up to the end of the field are dropped; else the quote was a stray one.
func (q *quotedField) afterQuote() (field string, ended bool) {
	start := q.at
	for !q.atFieldEnd() && isBlank(rune(q.text[q.at])) {
		q.at++
	}
	if q.long && strings.IndexByte(q.text[start:min(q.at+1, len(q.text))], q.delimiter[0]) >= 0 &&
		(!q.atDelimiter() || isBlank(rune(q.delimiter[0]))) {
		q.refuse("a part of a delimiter of several characters behind a quote")
	}
	if q.atFieldEnd() {
		return string(q.field), true
	}
	blanks, ch := q.text[start:q.at], q.text[q.at]
	q.rejectStray(blanks != "" || q.untilQuote || q.trimTrailing || strings.ContainsFunc(q.delimiter, isBlank))
	q.field = append(append(q.field, q.quote), blanks...)
	if !q.untilQuote {
		return q.giveUp(blanks != ""), true
	}
	if q.pending = ch; !q.isMark(ch) {
		size := unitSize(q.text[q.at:])
		q.field, q.pending, q.at = append(q.field, q.text[q.at:q.at+size]...), 0, q.at+size-1
	}
	q.stray, q.mayEnd, q.inText = q.stray || blanks == "", false, false
	return "", false
}

// unitSize returns the bytes of what Spark takes for a text's first character. One past U+FFFF counts as two.
func unitSize(text string) int {
	_, size := utf8.DecodeRuneInString(text)
	return min(size, utf8.UTFMax-1)
}

// giveUp puts back the opening quote, and goes on to the next delimiter.
func (q *quotedField) giveUp(afterBlanks bool) string {
	rest := q.bare()
	// At the end of the text, "a" b"c is "a" b"c".
	if size := unitSize(rest); afterBlanks && q.atEnd() && !q.tidy && rest[0] != q.quote &&
		len(rest) > size && rest[size] == q.quote {
		rest += string(q.quote)
	}
	return string(q.quote) + string(q.field) + q.trimmed(rest)
}

// rejectStray stops at a stray quote if the options say so, or if it is of a kind that Spark garbles under a long
// delimiter.
func (q *quotedField) rejectStray(garbled bool) {
	if q.strict {
		panic(diag.New(diag.MalformedRecordInParsingWithoutSuggestion, "a quote within a quoted field is not escaped"))
	}
	if q.long && garbled {
		q.refuse("a stray quote and a delimiter of several characters")
	}
}
