package xmltext

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"sync"

	"github.com/incql/incql/ir/diag"
)

// mostRecordBytes bounds what a Reader reads between two calls of Release.
const mostRecordBytes = 256 << 20

// source keeps the bytes of a token as they are written.
type source struct {
	*bufio.Reader
	kept       []byte
	line, room int
}

func (s *source) ReadByte() (byte, error) {
	b, err := s.Reader.ReadByte()
	if err != nil {
		if errors.Is(err, io.EOF) {
			return 0, err
		}
		panic(readFailure(err))
	}
	if s.room--; s.room < 0 {
		panic(diag.New(diag.IncqlLimit, "an XML record at line %d has more than %d bytes", s.line, mostRecordBytes))
	}
	if b == '\n' {
		s.line++
	}
	s.kept = append(s.kept, b)
	return b, nil
}

func readFailure(err error) *diag.Diagnostic {
	if d, hasCode := errors.AsType[*diag.Diagnostic](err); hasCode {
		return d
	}
	return diag.New(diag.FailedReadFileNoHint, "%v", err)
}

// surrogate matches a reference from U+D800 to U+DFFF, which Go would read as U+FFFD.
var surrogate = sync.OnceValue(func() *regexp.Regexp {
	const decimal = `5529[6-9]|55[3-9]\d\d|56\d\d\d|57[0-2]\d\d|573[0-3]\d|5734[0-3]`
	return regexp.MustCompile(`&#(x0*(?i:d[89a-f][0-9a-f]{2})|0*(` + decimal + `));`)
})

// overlooked returns what is wrong with a token that Go's decoder lets pass, if anything is.
func overlooked(t xml.Token, written []byte) string {
	switch t := t.(type) {
	case xml.Comment, xml.ProcInst:
		if bytes.ContainsFunc(written, func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }) {
			return "there is a control character"
		}
	case xml.StartElement:
		if len(t.Attr) > 1 && !hasSpacedAttributes(written) {
			return "two attributes have no space between them"
		}
	}
	isLiteral := bytes.HasPrefix(written, []byte("<!")) || bytes.HasPrefix(written, []byte("<?"))
	if !isLiteral && bytes.Contains(written, []byte("&#")) && surrogate().Match(written) {
		return "a character reference is half of a surrogate pair"
	}
	return ""
}

func hasSpacedAttributes(tag []byte) bool {
	for {
		opening := bytes.IndexAny(tag, `"'`)
		if opening < 0 {
			return true
		}
		if _, tag, _ = bytes.Cut(tag[opening+1:], tag[opening:opening+1]); bytes.IndexAny(tag, spaces+"/>") != 0 {
			return false
		}
	}
}
