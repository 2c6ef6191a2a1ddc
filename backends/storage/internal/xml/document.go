package xml

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/backends/storage/internal/lines"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/xmltext"
)

const bufferBytes, declarationBytes = 64 << 10, 512

var declaredEncoding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^<\?xml\s[^>]*\sencoding\s*=\s*["']([^"']*)`)
})

// interruptible stops a search for rows that finds none for long.
type interruptible struct {
	io.Reader
	ctx context.Context
}

func (r interruptible) Read(into []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, diag.Interrupted(r.ctx)
	}
	return r.Reader.Read(into)
}

func checkRead(err error) {
	if !errors.Is(err, io.EOF) {
		diag.Check(format.Failure(diag.FailedReadFileNoHint, err))
	}
}

func decompressed(path string, data filesystem.File) io.Reader {
	in, err := lines.Decompressed(path, io.NewSectionReader(data, 0, data.Size()))
	diag.Check(format.Failure(diag.FailedReadFileNoHint, err))
	return in
}

// openDocument goes by a file's byte order mark and its declaration. Spark takes no heed of the option encoding there.
func openDocument(ctx context.Context, path string, data filesystem.File) *xmltext.Reader {
	raw := bufio.NewReaderSize(interruptible{decompressed(path, data), ctx}, bufferBytes)
	mark, err := raw.Peek(2)
	checkRead(err)
	isWide := string(mark) == "\xff\xfe" || string(mark) == "\xfe\xff"
	isMarked := isWide || string(mark) == "\xef\xbb"
	in := raw
	if isMarked {
		in = bufio.NewReaderSize(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)), bufferBytes)
	}
	start, err := in.Peek(declarationBytes)
	checkRead(err)
	if bytes.IndexByte(start[:min(len(start), 4)], 0) >= 0 {
		panic(diag.Unsupported("reading XML in UTF-32, or in UTF-16 without a byte order mark,"))
	}
	declared := declaredEncoding().FindSubmatch(start)
	if declared == nil {
		return xmltext.NewReader(in)
	}
	name := strings.ToUpper(string(declared[1]))
	switch page := lines.CodePage(name); {
	case !isWide && (name == "UTF-8" || name == "UTF8"), isWide && strings.HasPrefix(name, "UTF-16"):
	case isMarked || strings.HasPrefix(name, "UTF-16"):
		panic(diag.Unsupported("reading XML that declares the encoding %s and is saved in another", name).
			WithHint("correct the first line of the file"))
	case name == "US-ASCII" || name == "ASCII":
		in = bufio.NewReaderSize(onlyASCII{in}, bufferBytes)
	case page == nil:
		panic(diag.Unsupported("reading XML in the encoding %.40q", name).WithHint("save the file as UTF-8"))
	default:
		in = bufio.NewReaderSize(page.NewDecoder().Reader(in), bufferBytes)
	}
	return xmltext.NewReader(in)
}

type onlyASCII struct{ io.Reader }

func (r onlyASCII) Read(into []byte) (int, error) {
	n, err := r.Reader.Read(into)
	if bytes.ContainsFunc(into[:n], func(r rune) bool { return r > '\x7f' }) {
		return 0, errors.New("it declares the encoding US-ASCII, and has other characters")
	}
	return n, err
}

// wholeText returns what Spark puts in the column for malformed records: all of the file, taken for UTF-8.
func wholeText(path string, data filesystem.File) string {
	const mostBytes = 64 << 20
	text, err := io.ReadAll(io.LimitReader(unicode.UTF8.NewDecoder().Reader(decompressed(path, data)), mostBytes+1))
	checkRead(err)
	if len(text) > mostBytes {
		panic(diag.New(diag.IncqlLimit,
			"the column for malformed records takes all of an XML file, and this one has more than %d bytes", mostBytes).
			WithHint("leave that column out, or use the mode FAILFAST to find the record"))
	}
	return string(text)
}
