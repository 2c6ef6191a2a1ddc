package xmltext

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
)

// EventKind is the kind of an event.
type EventKind uint8

// The kinds.
const (
	Start EventKind = iota
	End
	Characters // with any CDATA beside them. A comment parts two
	Finish     // of the document
	Broken     // the document is not well formed here
	CutShort   // it ends within an element or a tag
)

// Event is one step through a document. Names keep their prefixes.
type Event struct {
	Kind       EventKind
	Name       string
	Attributes []Pair
	// Text is the characters, or what is wrong.
	Text string
}

// Pair is an attribute.
type Pair struct{ Name, Value string }

// IsFault reports whether the event is an error in the document.
func (e *Event) IsFault() bool { return e.Kind >= Broken }

// Reader streams the events of a document in UTF-8. It passes over a DOCTYPE, and so fetches and expands no entity.
// After an unknown entity or an end tag that closes nothing, it goes on as Spark's parser does.
// It raises a refusal if it is asked to go on after any other fault.
type Reader struct {
	in      *source
	decoder *xml.Decoder
	offset  int64 // of the decoder, at the end of the last token
	ahead   *token
	next    Event
	hasNext bool

	open     []string
	hasRoot  bool
	hasBegun bool
	// resume, if set, readies the reader after a fault, and reports whether it can go on.
	resume func() bool
	fault  string
	// lead starts the next characters.
	lead string
	// afterEnd says that the last token was an end. After a fault there, Spark's parser loses count of the elements.
	afterEnd bool
}

type token struct {
	xml.Token
	written []byte
	err     error
}

// NewReader returns a reader that raises, as a diagnostic, any error of its input.
func NewReader(in *bufio.Reader) *Reader {
	r := &Reader{in: &source{Reader: in, line: 1, room: mostRecordBytes}}
	r.restart()
	return r
}

// restart makes a new decoder, since one that has failed stays so.
func (r *Reader) restart() {
	r.decoder, r.offset, r.in.kept = newDecoder(r.in), 0, r.in.kept[:0]
}

// Line returns the number of the line that has been reached.
func (r *Reader) Line() int { return r.in.line }

// Release says that nobody holds on to what has been read.
func (r *Reader) Release() { r.in.room = mostRecordBytes }

// Peek returns the next event, and leaves it unless it is a fault. The event holds until the next call.
func (r *Reader) Peek() *Event {
	if !r.hasNext {
		r.next = r.read()
		r.hasNext = !r.next.IsFault()
	}
	return &r.next
}

// Next takes the next event.
func (r *Reader) Next() Event {
	e := *r.Peek()
	r.hasNext = false
	return e
}

func (r *Reader) token() token {
	if t := r.ahead; t != nil {
		r.ahead = nil
		return *t
	}
	t, err := r.decoder.RawToken()
	length := int(r.decoder.InputOffset() - r.offset)
	written := r.in.kept[:length]
	r.offset, r.in.kept = r.decoder.InputOffset(), r.in.kept[length:]
	if fault := overlooked(t, written); err == nil && fault != "" {
		t, err = nil, &xml.SyntaxError{Msg: fault}
	}
	return token{t, written, err}
}

func (r *Reader) broken(resume func() bool, format string, args ...any) Event {
	r.fault, r.resume = fmt.Sprintf("line %d: ", r.in.line)+fmt.Sprintf(format, args...), resume
	return Event{Kind: Broken, Text: r.fault}
}

func (r *Reader) read() Event {
	if r.fault != "" && (r.resume == nil || !r.resume()) {
		panic(diag.Unsupported("going on in XML that is not well formed (%s), which Spark garbles,", r.fault))
	}
	r.fault = ""
	for {
		t, isFirst := r.token(), !r.hasBegun
		r.hasBegun = true
		if _, isText := t.Token.(xml.CharData); r.lead != "" || isText && len(r.open) > 0 {
			return r.characters(t)
		}
		if t.err != nil {
			return r.failure(t, bytes.LastIndexByte(t.written, '&') == 0)
		}
		switch inner := t.Token.(type) {
		case xml.StartElement:
			return r.start(inner, t.written)
		case xml.EndElement:
			return r.end(fullName(inner.Name))
		case xml.CharData:
			if len(bytes.Trim(t.written, spaces)) > 0 {
				return r.broken(nil, "there is text outside the outermost element")
			}
		case xml.ProcInst:
			if strings.EqualFold(inner.Target, "xml") && !isFirst {
				return r.broken(nil, "the declaration is not at the start")
			}
		case xml.Directive:
			if r.hasRoot || !bytes.HasPrefix(inner, []byte("DOCTYPE")) {
				return r.broken(nil, "%.20q is out of place", t.written)
			}
		}
		r.afterEnd = false
	}
}

func (r *Reader) characters(t token) Event {
	text := []byte(r.lead)
	r.lead, r.afterEnd = "", false
	for ; ; t = r.token() {
		isTag := bytes.HasPrefix(t.written, []byte("<")) && !bytes.HasPrefix(t.written, []byte("<!["))
		if t.err != nil && len(t.written) > 0 && !isTag {
			return r.failure(t, false)
		}
		part, isText := t.Token.(xml.CharData)
		if !isText || t.err != nil {
			r.ahead = &t
			return Event{Kind: Characters, Text: string(text)}
		}
		text = append(text, part...)
	}
}

// failure takes a token that could not be read, and whether an entity at the start of some characters is the cause.
func (r *Reader) failure(t token, isAtStart bool) Event {
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](t.err)
	switch {
	case errors.Is(t.err, io.EOF) && len(r.open) == 0 && r.hasRoot:
		return Event{Kind: Finish}
	case errors.Is(t.err, io.EOF), isSyntax && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return Event{Kind: CutShort, Text: "the document is cut short"}
	case !isSyntax:
		panic(diag.Unsupported("reading this XML (%v)", t.err))
	case syntax.Msg == "invalid UTF-8":
		panic(diag.New(diag.FailedReadFileNoHint, "line %d is not UTF-8", r.in.line).
			WithHint(`name the encoding at the start of the file, as in <?xml version="1.0" encoding="windows-1252"?>`))
	case strings.HasPrefix(syntax.Msg, "expected") && bytes.Count(t.written, []byte(":")) > 1 && isBareTag(t.written):
		panic(diag.Unsupported("the XML name in %.100q, which has several colons,", t.written))
	case strings.HasPrefix(syntax.Msg, "invalid character entity") && t.written[0] != '<' &&
		!bytes.Contains(t.written, []byte("&#")) && !bytes.Equal(r.in.kept, []byte("<")):
		if !isAtStart {
			r.afterEnd = false
			return r.broken(r.skipText, "%s", syntax.Msg)
		}
		return r.broken(func() bool {
			r.restart()
			return !r.afterEnd
		}, "%s", syntax.Msg)
	}
	return r.broken(nil, "%s", syntax.Msg)
}

// isBareTag reports whether the last thing in a part of a tag is a name with several colons.
func isBareTag(written []byte) bool {
	return bytes.Count(written[bytes.LastIndexAny(written, spaces+`<"'`)+1:], []byte(":")) > 1
}

// skipText passes over the rest of the characters in which an entity was unknown, unless they have another.
func (r *Reader) skipText() bool {
	for {
		next, _ := r.in.Peek(len("<!["))
		if len(next) == 0 || next[0] == '<' {
			r.restart()
			return string(next) != "<!["
		}
		if b, _ := r.in.ReadByte(); b == '&' {
			return false
		}
	}
}

func (r *Reader) start(t xml.StartElement, written []byte) Event {
	if r.hasRoot && len(r.open) == 0 {
		return r.broken(nil, "there is a second outermost element")
	}
	if len(r.open) >= deepest {
		panic(tooDeep())
	}
	e := Event{Kind: Start, Name: fullName(t.Name)}
	if len(t.Attr) > mostAttributes {
		panic(diag.New(diag.IncqlLimit, "an XML element has more than %d attributes", mostAttributes))
	}
	for _, a := range attributesOf(t, written) {
		name := fullName(a.Name)
		if slices.ContainsFunc(e.Attributes, func(p Pair) bool { return p.Name == name }) {
			return r.broken(nil, "an element has the attribute %s twice", name)
		}
		e.Attributes = append(e.Attributes, Pair{name, a.Value})
	}
	r.open, r.hasRoot, r.afterEnd = append(r.open, e.Name), true, false
	return e
}

const mostAttributes = 1000

func (r *Reader) end(name string) Event {
	last := len(r.open) - 1
	if last < 0 || r.open[last] != name {
		// Spark's parser stops before the > of the tag, which is then text.
		isResumable := last >= 0 && !r.afterEnd
		return r.broken(func() bool {
			r.lead = ">"
			return isResumable
		}, "</%s> closes no element", name)
	}
	r.open, r.afterEnd = r.open[:last], true
	return Event{Kind: End, Name: name}
}

func fullName(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}
