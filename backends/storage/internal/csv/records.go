package csv

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/incql/incql/backends/storage/internal/lines"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
)

// File finds the records of CSV files.
type File struct {
	lines.Layout
	*records.CSV
	// CheckHeader, if set, is given the header of each file.
	CheckHeader func(b *lines.Block, names []string) error

	multiLine, header, tidy bool
	skipLines               int
	maxColumns, maxChars    int
	// lineBreak is the option lineSep, under multiLine.
	lineBreak string
}

// NewFile checks the options that decide what the records are.
func NewFile(o records.Options, mode *plan.Mode) (_ *File, err error) {
	defer diag.Catch(&err)
	f := &File{
		CSV:        records.NewCSV(o, mode.TimeZone),
		multiLine:  o.Flag("multiLine", false),
		header:     o.Flag("header", false),
		tidy:       o.Flag("tidy", false),
		skipLines:  int(o.Int("skipLines", 0)),
		maxColumns: int(o.Int("maxColumns", 20480)),
		maxChars:   int(o.Int("maxCharsPerColumn", -1)),
	}
	if f.Layout, err = lines.NewLayout(o, f.multiLine); err != nil {
		return nil, err
	}
	if f.multiLine {
		o.Only("lineSep", "\n", "\r\n", "\r")
		f.lineBreak, f.Separator, f.Cut = f.Separator, "", f.wholeRecords
	}
	f.Preamble = func() lines.Skipper { return f.skipper(f.header) }
	return f, nil
}

// skipper takes the lines to skip, and then the header, off the blocks of one file.
func (f *File) skipper(header bool) lines.Skipper {
	left := f.skipLines
	return func(b *lines.Block) (done bool, _ error) {
		for ; left > 0 && b.Text != ""; left-- {
			length, skip := f.LineEnd(b.Text, true)
			b.Drop(length + skip)
		}
		if !header {
			return left == 0, nil
		}
		record, names, err := f.firstRecord(b)
		if record.End == 0 || err != nil {
			return false, err
		}
		if f.CheckHeader != nil {
			err = f.CheckHeader(b, names)
		}
		b.Drop(record.End)
		return true, err
	}
}

// firstRecord returns an empty span if a block has no record.
func (f *File) firstRecord(b *lines.Block) (record lines.Span, fields []string, err error) {
	err = f.EachRecord(b, func(at lines.Span, found []string) error {
		record, fields = at, found
		return lines.ErrEnough
	})
	return record, fields, err
}

// EachRecord visits the fields of each record of a block, in a list that the next record overwrites.
func (f *File) EachRecord(b *lines.Block, visit func(record lines.Span, fields []string) error) (err error) {
	var fields []string
	var record lines.Span
	defer func() { err = placed(err, b, record) }()
	defer diag.Catch(&err)
	for line := range f.Lines(b) {
		if line.Start < record.End {
			continue
		}
		skips, err := f.skips(b, line)
		if err != nil {
			return err
		}
		if skips {
			continue
		}
		// What came before a block is not known, unless it is the first.
		followsQuote := f.EndsInQuote(b.At(record)) || record.End == 0 && b.LineOf(lines.Span{}) > 1
		record = line
		if f.multiLine {
			fields, record, err = f.acrossLines(fields[:0], b, line)
		} else {
			fields, err = f.withinLine(fields[:0], b.At(line))
		}
		endsFile := f.multiLine && b.Last && len(b.Text)-record.End <= len(b.LineBreak)
		if (endsFile || followsQuote && !f.multiLine) && f.EndsInDoubt(b.At(record), endsFile) {
			return records.BlankInDoubt(b.At(record))
		}
		if err == nil && (len(fields) > f.maxColumns || f.maxChars >= 0) {
			err = f.checkLimits(b, record, fields)
		}
		if err == nil && (!f.tidy || slices.ContainsFunc(fields, HasText)) {
			err = visit(record, fields)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var grids = sync.Pool{New: func() any { return new(records.Grid) }}

// asGrid visits a block as a grid, if it is one. If that fails in any way, EachRecord has the rows or the error.
func (f *File) asGrid(b *lines.Block, width int, visit func(*records.Grid) bool) (ok bool) {
	if f.multiLine || f.tidy || f.Separator != "" || f.maxChars >= 0 || width > f.maxColumns {
		return false
	}
	grid := grids.Get().(*records.Grid)
	defer grids.Put(grid)
	defer diag.Catch(new(error))
	return f.CSV.Cut(grid, b.Text, width) && visit(grid)
}

// placed adds the record's place to an error of the splitter, which knows none.
func placed(err error, b *lines.Block, record lines.Span) error {
	if err == nil || errors.Is(err, lines.ErrEnough) {
		return nil
	}
	d := diag.From(err)
	if d.Code == diag.MalformedRecordInParsingWithoutSuggestion {
		return b.Malformed(record, d.Message)
	}
	if d.IsRefusal() && d.Hint == "" {
		return new(*d).WithHint("see %s", b.Place(record))
	}
	return err
}

// skips reports whether no record starts at a line.
func (f *File) skips(b *lines.Block, line lines.Span) (bool, error) {
	text := b.At(line)
	if !f.multiLine {
		return f.Skips(text), nil
	}
	if text != "" && !f.IsComment(text) && (line.End == len(b.Text) || !f.IsIgnored(text)) {
		return false, nil
	}
	return true, f.checkLineBreak(b, line)
}

// withinLine appends the fields of a line.
func (f *File) withinLine(fields []string, line string) ([]string, error) {
	if len(f.Separator) > 1 && utf8.RuneCountInString(f.Separator) > 1 && !f.tidy && strings.Contains(line, "\n") {
		if _, length := f.Record(nil, line, true); length < len(line) { // Spark loses what follows
			return nil, diag.Unsupported(
				"reading CSV with a line feed outside quotes and a lineSep of several characters")
		}
	}
	fields, _ = f.Record(fields, line, false)
	return fields, nil
}

// acrossLines appends the fields of the record that starts at a line, and returns all of that record.
func (f *File) acrossLines(fields []string, b *lines.Block, line lines.Span) ([]string, lines.Span, error) {
	fields, length := f.Record(fields, b.Text[line.Start:], true)
	record := lines.Span{Start: line.Start, End: line.Start + length}
	if record.End > line.End && b.LineBreak != "" && f.lineBreak == "" {
		for i, field := range fields {
			fields[i] = strings.ReplaceAll(field, b.LineBreak, "\n")
		}
	}
	return fields, record, f.checkLineBreak(b, record)
}

// checkLineBreak refuses a record that ends unlike the file's first line.
// Under multiLine, Spark may take that ending for text.
func (f *File) checkLineBreak(b *lines.Block, record lines.Span) error {
	rest, usual := b.Text[record.End:], cmp.Or(f.lineBreak, b.LineBreak)
	_, size := f.LineEnd(rest, true)
	endsFile := rest == "\n" && b.Last
	if f.tidy || rest == "" || rest[:size] == usual || endsFile {
		return nil
	}
	line := b.LineOf(lines.Span{Start: record.End})
	return diag.Unsupported("reading %s with multiLine, where line %d ends in %q and not in %q,",
		b.File.Path, line, rest[:size], usual).WithHint("give the file one kind of line ending")
}

// HasText reports whether a field is more than blanks.
func HasText(field string) bool { return strings.TrimSpace(field) != "" }

// WithoutEmptyEnd drops the empty fields at the end of a record, down to a width.
func WithoutEmptyEnd(fields []string, width int) []string {
	for len(fields) > width && !HasText(fields[len(fields)-1]) {
		fields = fields[:len(fields)-1]
	}
	return fields
}

func (f *File) checkLimits(b *lines.Block, record lines.Span, fields []string) error {
	isLong := func(field string) bool { return utf8.RuneCountInString(field) > f.maxChars }
	if len(fields) > f.maxColumns || f.maxChars >= 0 && slices.ContainsFunc(fields, isLong) {
		return diag.New(diag.FailedReadFileNoHint,
			"%s: the record is past the option maxColumns or maxCharsPerColumn", b.Place(record))
	}
	return nil
}

// wholeRecords returns the length of the records of a text that surely end within it.
func (f *File) wholeRecords(text string) (length int) {
	var fields []string
	lenient := f.Lenient()
	for {
		rest := text[length:]
		end, skip := f.LineEnd(rest, true)
		if !f.IsComment(rest) && lenient.HasQuote(rest[:end]) {
			fields, end = lenient.Record(fields[:0], rest, true)
			_, skip = f.LineEnd(rest[end:], true)
		}
		if end+skip >= len(rest) {
			return length
		}
		length += end + skip
	}
}
