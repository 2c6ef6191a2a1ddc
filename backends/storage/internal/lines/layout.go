package lines

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
)

const (
	blockBytes = 256 << 10
	// maxRecordBytes bounds what one record, or a file that is read as one, holds in memory.
	maxRecordBytes = 1 << 30
	byteOrderMark  = "\uFEFF"
)

// Layout is how a text file is cut into records.
type Layout struct {
	encoding encoding.Encoding // nil for UTF-8
	// FollowsMark lets a byte order mark choose UTF-16, where no encoding is named.
	FollowsMark bool
	// KeepsBadBytes leaves bytes that are no UTF-8 to the parser, and KeepsMark a byte order mark.
	KeepsBadBytes, KeepsMark bool
	// Separator ends a line. Without one, any of \n, \r\n and \r does.
	Separator string
	// Whole makes each file one block.
	Whole bool
	// Cut, if set, returns the length of the whole records at the start of a text, where one may have several lines.
	Cut func(text string) int
	// Preamble, if set, returns a new Skipper for each file.
	Preamble func() Skipper
}

// Skipper takes a header off the first blocks of a file, and reports when that is done.
type Skipper func(*Block) (done bool, _ error)

// NewLayout reads the options that every text format has.
func NewLayout(o records.Options, multiLine bool) (_ Layout, err error) {
	defer diag.Catch(&err)
	separator, isGiven := o.Lookup("lineSep")
	if isGiven && separator == "" {
		return Layout{}, records.Invalid("lineSep", separator, "at least one character")
	}
	named, isWide, err := encodingOf(o)
	if err != nil {
		return Layout{}, err
	}
	tidy := o.Flag("tidy", false)
	if isWide && !multiLine && !isGiven && !tidy {
		return Layout{}, diag.Unsupported("reading UTF-16 or UTF-32 by lines, which Spark cuts within characters,").
			WithHint("set the option multiLine or lineSep")
	}
	_, isNamed := o.Lookup("encoding", "charset")
	return Layout{encoding: named, FollowsMark: tidy && !isNamed, Separator: separator}, nil
}

// Lines yields the lines of a block, without their separators.
func (l *Layout) Lines(b *Block) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		returns := l.Separator == "" && strings.IndexByte(b.Text, '\r') >= 0
		for start := 0; start < len(b.Text); {
			length, skip := l.LineEnd(b.Text[start:], returns)
			if !yield(Span{start, start + length}) {
				return
			}
			start += length + skip
		}
	}
}

// LineEnd returns the length of a text's first line, and of the separator after it.
func (l *Layout) LineEnd(text string, returns bool) (length, skip int) {
	switch {
	case l.Separator != "":
		length, skip = strings.Index(text, l.Separator), len(l.Separator)
	case !returns:
		length, skip = strings.IndexByte(text, '\n'), 1
	default:
		length, skip = strings.IndexAny(text, "\r\n"), 1
		if length >= 0 && strings.HasPrefix(text[length:], "\r\n") {
			skip = 2
		}
	}
	if length < 0 {
		return len(text), 0
	}
	return length, skip
}

// complete returns the length of the whole records at the start of some data that has more to come.
func (l *Layout) complete(data []byte) (length int) {
	switch {
	case l.Whole:
		return 0
	case l.Cut != nil:
		return l.Cut(string(data))
	case l.Separator != "":
		for at := 0; at >= 0; { // from the start, as a separator may overlap itself
			if at = bytes.Index(data[length:], []byte(l.Separator)); at >= 0 {
				length += at + len(l.Separator)
			}
		}
		return length
	}
	return bytes.LastIndexAny(bytes.TrimSuffix(data, []byte("\r")), "\r\n") + 1
}

// Records yields the lines of a block, or all of it if the layout is Whole.
func (l *Layout) Records(b *Block) iter.Seq[Span] {
	if l.Whole {
		return slices.Values([]Span{{0, len(b.Text)}})
	}
	return l.Lines(b)
}

// ErrEnough, from a visitor of blocks or of records, ends the visit without an error.
var ErrEnough = errors.New("enough has been read")

// EachBlock visits the blocks of files, in order.
func (l *Layout) EachBlock(
	ctx context.Context, files filesystem.FileSystem, of []plan.File, visit func(*Block) error,
) error {
	fetched := 0
	for i := range of {
		if i == fetched {
			var err error
			if fetched, err = format.FetchAhead(ctx, files, of, i); err != nil {
				return err
			}
		}
		if of[i].Size == 0 {
			continue
		}
		err := format.WithFile(ctx, files, of[i].Path, func(data filesystem.File) error {
			return l.readFile(&of[i], io.NewSectionReader(data, 0, data.Size()), visit)
		})
		if errors.Is(err, ErrEnough) {
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// decoded returns the text of a file as UTF-8, unless it claims to be that and is not.
func (l *Layout) decoded(name string, raw io.Reader) (io.Reader, error) {
	in, err := Decompressed(name, raw)
	switch {
	case err != nil:
		return nil, err
	case l.encoding != nil:
		return l.encoding.NewDecoder().Reader(in), nil
	case l.FollowsMark:
		return transform.NewReader(bufio.NewReaderSize(in, blockBytes), unicode.BOMOverride(transform.Nop)), nil
	}
	return in, nil
}

// unreadable is nil for the end of a file.
func unreadable(file *plan.File, err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	if _, hasCode := errors.AsType[*diag.Diagnostic](err); hasCode {
		return err
	}
	return diag.New(diag.FailedReadFileNoHint, "%s cannot be read: %v", file.Path, err)
}

func (l *Layout) readFile(file *plan.File, raw io.Reader, visit func(*Block) error) error {
	in, err := l.decoded(file.Path, raw)
	if err != nil {
		return unreadable(file, err)
	}
	c := cutter{Layout: l, file: file, line: 1}
	if l.Preamble != nil {
		c.skip = l.Preamble()
	}
	data := make([]byte, 0, min(blockBytes, file.Size+1))
	for {
		data, err = fill(in, data)
		length, isLast := len(data), errors.Is(err, io.EOF)
		if err == nil {
			length = l.complete(data)
		} else if !isLast {
			return unreadable(file, err)
		}
		if length > 0 {
			if err := c.emit(data[:length], isLast, visit); err != nil {
				return err
			}
		} else if len(data) > maxRecordBytes {
			return diag.New(diag.IncqlLimit,
				"%s has, from line %d on, a record of more than %d bytes", file.Path, c.line, maxRecordBytes)
		}
		if isLast {
			return nil
		}
		data = data[:copy(data, data[length:])]
		data = slices.Grow(data, max(len(data), blockBytes-len(data)))
	}
}

// fill reads until the data has no room left.
// Unlike io.ReadFull, it tells the end of a file from a compressed one that is cut short.
func fill(in io.Reader, data []byte) (_ []byte, err error) {
	for n := 0; err == nil && len(data) < cap(data); data = data[:len(data)+n] {
		n, err = in.Read(data[len(data):cap(data)])
	}
	return data, err
}

// cutter makes the blocks of one file.
type cutter struct {
	*Layout
	file      *plan.File
	line      int
	begun     bool
	lineBreak string
	skip      Skipper // nil once it is done
}

func (c *cutter) emit(data []byte, isLast bool, visit func(*Block) error) (err error) {
	if !c.begun && c.FollowsMark && bytes.IndexByte(data[:min(len(data), 4)], 0) >= 0 {
		return diag.Unsupported("reading %s, which is neither UTF-8 nor UTF-16 with a byte order mark,", c.file.Path).
			WithHint("set the option encoding, to UTF-16LE, UTF-16BE or UTF-32")
	}
	if !c.KeepsBadBytes && !utf8.Valid(data) {
		if data, err = unicode.UTF8.NewDecoder().Bytes(data); err != nil {
			return unreadable(c.file, err)
		}
	}
	b := &Block{File: c.file, Last: isLast, line: c.line, lines: bytes.Count(data, []byte("\n"))}
	b.setText(data)
	if !c.begun {
		if !c.KeepsMark {
			b.Text = strings.TrimPrefix(b.Text, byteOrderMark)
		}
		end, size := c.LineEnd(b.Text, true)
		c.begun, c.lineBreak = true, strings.Clone(b.Text[end:end+size])
	}
	b.LineBreak = c.lineBreak
	c.line += b.lines
	if c.skip != nil {
		done, err := c.skip(b)
		if err != nil {
			return err
		}
		if done {
			c.skip = nil
		}
	}
	return visit(b)
}
