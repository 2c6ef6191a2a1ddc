package records

import (
	"cmp"
	"strings"
	"unicode/utf16"

	"github.com/incql/incql/ir/diag"
)

// Splitter cuts CSV text into records and fields.
type Splitter struct {
	delimiter                   string
	quote, escape, escapeEscape byte
	comment                     byte
	trimLeading, trimTrailing   bool
	trims                       func(rune) bool
	// long says that the delimiter has several characters, for which Spark has another parser.
	long bool
	// nullText stands for a field with nothing in it, and emptyText for one with nothing between its quotes.
	nullText, emptyText string
	// untilQuote makes a stray quote an ordinary character, where by default it ends the quoting.
	untilQuote bool
	// strict makes a stray quote an error.
	strict bool
	// lenient refuses nothing.
	lenient bool
	// tidy leaves out Spark's quirks, and with strict makes an unclosed quote an error.
	tidy bool
	// fragile holds the characters that Spark drops from a quoted field, or not, by what follows the field.
	fragile string
	// unread marks the fields that no column needs.
	unread []bool
}

var delimiterEscapes = map[string]string{
	`\t`: "\t", `\r`: "\r", `\b`: "\b", `\f`: "\f", `\"`: `"`, `\'`: "'", `\\`: `\`, `\u0000`: "\x00",
}

func delimiterOf(o Options) (delimiter string) {
	written, ok := o.Lookup("sep", "delimiter")
	if !ok {
		return ","
	}
	for rest := written; rest != ""; {
		taken, meant := rest[:1], rest[:1]
		for escape, character := range delimiterEscapes {
			if strings.HasPrefix(rest, escape) {
				taken, meant = escape, character
			}
		}
		if taken == `\` {
			panic(Invalid("sep", written, `no other escapes than \t, \r, \b, \f, \", \', \\ and \u0000`))
		}
		delimiter, rest = delimiter+meant, rest[len(taken):]
	}
	if delimiter == "" {
		panic(Invalid("sep", written, "at least one character"))
	}
	return delimiter
}

// newSplitter reads the options that shape records.
func newSplitter(o Options) *Splitter {
	tidy := o.Flag("tidy", false)
	s := &Splitter{
		delimiter: delimiterOf(o), quote: o.character("quote", '"'), escape: o.character("escape", '\\'),
		comment:     o.character("comment", 0),
		trimLeading: o.Flag("ignoreLeadingWhiteSpace", tidy), trimTrailing: o.Flag("ignoreTrailingWhiteSpace", tidy),
		nullText: o.Text("nullValue", ""), emptyText: o.Text("emptyValue", ""), tidy: tidy,
	}
	s.long = len(utf16.Encode([]rune(s.delimiter))) > 1
	if s.trims = isBlank; tidy { // which loses no control character
		s.trims = func(r rune) bool { return r == ' ' || r == '\t' }
	}
	if s.escape != s.quote {
		s.escapeEscape = s.escape
	}
	s.escapeEscape = o.character("charToEscapeQuoteEscaping", s.escapeEscape)
	for _, ch := range []byte{s.escape, s.escapeEscape} {
		if !tidy && (ch == 0 || ch != s.escape && ch != s.quote) {
			s.fragile += string(ch)
		}
	}
	switch handling := o.Choice("unescapedQuoteHandling", "STOP_AT_DELIMITER", "STOP_AT_DELIMITER",
		"STOP_AT_CLOSING_QUOTE", "RAISE_ERROR", "BACK_TO_DELIMITER", "SKIP_VALUE"); handling {
	case "STOP_AT_CLOSING_QUOTE":
		s.untilQuote = true
	case "RAISE_ERROR":
		s.strict = true
	case "BACK_TO_DELIMITER", "SKIP_VALUE":
		panic(diag.Unsupported("the option unescapedQuoteHandling with the value %s", handling))
	}
	return s
}

// Skips reports whether a line holds no record: it is blank, or a comment.
func (s *Splitter) Skips(line string) bool {
	return s.IsComment(line) || line == "" || line[0] <= ' ' && strings.TrimLeftFunc(line, isBlank) == ""
}

// IsIgnored reports whether a line has only blanks that the options ignore at the start of a field.
func (s *Splitter) IsIgnored(line string) bool {
	return s.trimLeading && strings.TrimLeftFunc(line, s.trims) == "" && !strings.Contains(line, s.delimiter)
}

// IsComment reports whether a text starts with a comment.
func (s *Splitter) IsComment(text string) bool {
	return s.comment != 0 && text != "" && text[0] == s.comment
}

// EndsInDoubt reports whether a record ends in a blank field that Spark takes as null or as empty by its buffers and
// by the record before. That is so at the end of a file under multiLine, and else only if all fields are blank.
func (s *Splitter) EndsInDoubt(record string, endsFile bool) bool {
	if s.nullText == s.emptyText || s.tidy {
		return false
	}
	last := record
	if at := strings.LastIndex(record, s.delimiter); at >= 0 {
		last = record[at+len(s.delimiter):]
	}
	isIgnored := s.trimLeading || s.trimTrailing && endsFile
	return hasOnlyBlanks(last) && (last != "" && isIgnored || last == "" && s.long) &&
		(endsFile || hasOnlyBlanks(strings.ReplaceAll(record, s.delimiter, "")))
}

// BlankInDoubt is the refusal of a record that EndsInDoubt.
func BlankInDoubt(record string) *diag.Diagnostic {
	return diag.Unsupported("reading the CSV text %.100q with a nullValue that is not the emptyValue, "+
		"either of which Spark may give its blank last field,", record)
}

// EndsInQuote reports whether a line may leave Spark's parser in the state that EndsInDoubt is about.
func (s *Splitter) EndsInQuote(line string) bool { return line != "" && line[len(line)-1] == s.quote }

func hasOnlyBlanks(text string) bool { return strings.TrimLeftFunc(text, isBlank) == "" }

// HasQuote reports whether a text holds the quote character.
func (s *Splitter) HasQuote(text string) bool { return strings.IndexByte(text, s.quote) >= 0 }

// Lenient returns a splitter that raises nothing, for a text that may be cut short.
func (s *Splitter) Lenient() *Splitter {
	lenient := *s
	lenient.strict, lenient.lenient = false, true
	return &lenient
}

// Skipping returns a splitter for a read that has no use for the marked fields.
func (s *Splitter) Skipping(unread []bool) *Splitter {
	skipping := *s
	skipping.unread = unread
	return &skipping
}

func isBlank(r rune) bool { return r <= ' ' }

// Record appends the fields of a text's first record to a list, and returns the record's length without its line break.
// Only quotes hide a line break, and only if the text has several lines.
func (s *Splitter) Record(fields []string, text string, lines bool) (_ []string, length int) {
	c := cursor{Splitter: s, text: text, lines: lines}
	for i := 0; ; i++ {
		if fields = append(fields, c.field(i < len(s.unread) && s.unread[i])); !c.atDelimiter() {
			return fields, c.at
		}
		c.at += len(s.delimiter)
	}
}

// cursor reads one record. Its odd rules are those of Spark's parser, which the recorded cases of csv_quotes.py pin.
type cursor struct {
	*Splitter
	text  string
	at    int
	lines bool
	// unsettled says that the last field with anything in it was quoted, and not simply so.
	unsettled bool
}

func (c *cursor) atEnd() bool { return c.at == len(c.text) }

func (c *cursor) atDelimiter() bool { return strings.HasPrefix(c.text[c.at:], c.delimiter) }

func (c *cursor) atFieldEnd() bool {
	if c.atEnd() {
		return true
	}
	ch := c.text[c.at]
	return ch == c.delimiter[0] && c.atDelimiter() || c.lines && (ch == '\n' || ch == '\r')
}

// refuse stops at a record that Spark garbles, in ways that depend on its buffers or on the records before.
func (c *cursor) refuse(what string) {
	if !c.lenient && !c.tidy {
		panic(diag.Unsupported("reading the CSV text %.100q, which has %s,", c.text, what))
	}
}

func (c *cursor) field(unread bool) string {
	start := c.at
	for c.trimLeading && !c.atFieldEnd() && c.trims(rune(c.text[c.at])) {
		c.at++
	}
	if c.long && c.trimLeading {
		c.checkLeadingBlanks(start)
	}
	switch {
	case c.atEnd() && (c.at > start || c.long) && c.unsettled && !c.tidy:
		return c.emptyText
	case c.atFieldEnd():
		return c.nullText
	case c.text[c.at] == c.quote && c.quote != 0:
		opening := c.at
		field := c.quoted()
		if unread {
			c.checkUnread(opening)
		}
		return cmp.Or(field, c.emptyText)
	case c.text[c.at] == c.quote:
		c.refuse("a field that starts with U+0000, the quote where there is none")
	}
	c.unsettled = false
	field := c.bare()
	switch {
	case c.tidy:
	case c.long && c.atEnd() && field[len(field)-1] == c.quote: // a||12" ends in 12""
		return field + string(c.quote)
	case c.long && c.atEnd():
		return field
	case c.long || c.atEnd():
		return cmp.Or(c.trimmed(field), c.emptyText)
	}
	return cmp.Or(c.trimmed(field), c.nullText)
}

// checkLeadingBlanks refuses the places where Spark, as it skips blanks, takes a part of a long delimiter along.
func (c *cursor) checkLeadingBlanks(start int) {
	if !c.atEnd() && c.text[c.at] == c.delimiter[0] &&
		(isBlank(rune(c.delimiter[0])) || c.at > start && !c.atDelimiter()) {
		c.refuse("blanks to ignore that run into a delimiter of several characters")
	}
}

// bare reads to the end of the field.
func (c *cursor) bare() string {
	start := c.at
	if len(c.delimiter) > 1 || c.lines {
		for !c.atFieldEnd() {
			c.at += max(c.partOfDelimiter(), 1)
		}
	} else if n := strings.IndexByte(c.text[start:], c.delimiter[0]); n >= 0 {
		c.at += n
	} else {
		c.at = len(c.text)
	}
	return c.text[start:c.at]
}

// partOfDelimiter returns how much of the delimiter comes next. Spark seeks no other within that, so |||; holds no ||;.
func (c *cursor) partOfDelimiter() (length int) {
	for rest := c.text[c.at:]; length < min(len(rest), len(c.delimiter)) && rest[length] == c.delimiter[length]; {
		length++
	}
	return length
}

func (c *cursor) trimmed(field string) string {
	if c.trimTrailing {
		return strings.TrimRightFunc(field, c.trims)
	}
	return field
}
