package xmltext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/incql/incql/ir/diag"
)

// Style is how an Output writes.
type Style struct {
	// Indent, unless it is empty, puts each element on a line of its own.
	Indent      string
	ChecksNames bool
	// Highest, unless it is 0, is the first character that the encoding lacks.
	Highest rune
}

// Output writes XML byte for byte as Spark does. It raises a diagnostic for what XML cannot hold.
type Output struct {
	Style
	Bytes []byte
	Depth int
	// inTag says that the last start tag has not been closed, and afterEnd that the last tag was an end.
	inTag, afterEnd bool
}

func unwritable(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.InvalidArgument, "XML cannot hold "+format, args...)
}

func (o *Output) name(name string) {
	isValid := true
	for i, r := range name {
		isLater := unicode.IsDigit(r) || r == '.' || r == '-'
		switch {
		case o.Highest != 0 && r >= o.Highest:
			panic(unwritable("the name %q in this encoding", name))
		case r >= utf8.RuneSelf && o.ChecksNames && !isAllowedName(name):
			isValid = false
		case r < utf8.RuneSelf && !unicode.IsLetter(r) && r != '_' && (i == 0 || !isLater):
			isValid = false
		}
	}
	if name == "" || o.ChecksNames && !isValid {
		panic(unwritable("the name %q", name).WithHint("rename it, or set the option validateName to false"))
	}
	o.Bytes = append(o.Bytes, name...)
}

func isAllowedName(name string) bool {
	_, err := newDecoder(strings.NewReader("<" + name + ">")).RawToken()
	return err == nil
}

func (o *Output) closeTag() {
	if o.inTag {
		o.Bytes, o.inTag = append(o.Bytes, '>'), false
	}
}

func (o *Output) newLine() {
	o.Text("\n")
	for range o.Depth {
		o.Text(o.Indent)
	}
}

// Start opens an element.
func (o *Output) Start(name string) {
	if o.Indent != "" && o.Depth > 0 {
		o.newLine()
	}
	o.closeTag()
	o.Bytes = append(o.Bytes, '<')
	o.name(name)
	o.Depth, o.inTag, o.afterEnd = o.Depth+1, true, false
}

// End closes the element that is open.
func (o *Output) End(name string) {
	if o.Depth--; o.Indent != "" && o.afterEnd {
		o.newLine()
	}
	if o.inTag {
		o.Bytes = append(o.Bytes, "/>"...)
	} else {
		o.Bytes = append(append(append(o.Bytes, "</"...), name...), '>')
	}
	o.inTag, o.afterEnd = false, true
}

// Attribute adds one to the element that has just been opened.
func (o *Output) Attribute(name, text string) {
	if !o.inTag {
		panic(unwritable("the attribute %s behind the content of its element", name))
	}
	o.Bytes = append(o.Bytes, ' ')
	o.name(name)
	o.Bytes = append(o.Bytes, `="`...)
	for _, r := range text {
		switch r {
		case '"':
			o.Bytes = append(o.Bytes, "&quot;"...)
		case '\t', '\n':
			o.reference(r)
		default:
			o.character(r)
		}
	}
	o.Bytes = append(o.Bytes, '"')
}

// Text writes characters.
func (o *Output) Text(text string) {
	// Spark escapes a > wherever it cannot see that no ] comes before it: at the start, and in a text that is not
	// short also behind a reference and at the start of each chunk.
	const shortText, chunk = 12, 512
	o.closeTag()
	isLong := strings.Contains(text, ">") && len(utf16.Encode([]rune(text))) >= shortText
	units, mayClose := 0, true
	for _, r := range text {
		before := len(o.Bytes)
		switch {
		case r == '>' && (mayClose || units%chunk == 0):
			o.Bytes = append(o.Bytes, "&gt;"...)
		case r >= 0x7f && r <= 0x9f:
			o.reference(r)
		default:
			o.character(r)
		}
		units, mayClose = units+utf16.RuneLen(r), r == ']' || isLong && o.Bytes[before] == '&'
	}
}

func (o *Output) reference(r rune) { o.Bytes = fmt.Appendf(o.Bytes, "&#x%x;", r) }

func (o *Output) character(r rune) {
	switch {
	case r == '<':
		o.Bytes = append(o.Bytes, "&lt;"...)
	case r == '&':
		o.Bytes = append(o.Bytes, "&amp;"...)
	case o.Highest != 0 && r > 0xffff:
		panic(diag.Unsupported("writing %q as XML in this encoding, where Spark makes a file that nothing reads,", r))
	case r == '\r', r == 0xfffe, r == 0xffff, o.Highest != 0 && r >= o.Highest:
		o.reference(r)
	case r < ' ' && r != '\t' && r != '\n':
		panic(unwritable("the control character %U", r))
	default:
		o.Bytes = utf8.AppendRune(o.Bytes, r)
	}
}
