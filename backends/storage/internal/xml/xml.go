// Package xml reads and writes XML files as Spark does. Package records parses and converts their text.
package xml

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/backends/storage/internal/lines"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// Format is XML.
var Format format.Format = xmlFormat{}

type xmlFormat struct{}

func (xmlFormat) Holds(t *types.Type) bool {
	return !t.Contains(func(t *types.Type) bool { return t.Kind == types.KindTime })
}

func (xmlFormat) Lacks(t *types.Type) bool { return t.Kind == types.KindVariant }

// newXML raises a diagnostic for a bad option.
func newXML(o records.Options, mode *plan.Mode) *records.XML {
	if _, isGiven := o.Lookup("rowTag"); !isGiven {
		panic(diag.New(diag.XmlRowTagMissing, "XML files need the option rowTag, the name of the element that is a row"))
	}
	o.Only("multiLine", "true")
	o.Only("tidy", "false")
	diag.Check(lines.CheckSample(o))
	return records.NewXML(o, mode.TimeZone, mode.CaseSensitive)
}

func malformed(fault *records.XMLFault) *diag.Diagnostic {
	return diag.New(diag.FailedReadFileNoHint, "[MALFORMED_RECORD_IN_PARSING] %s", fault.Reason).
		WithHint("with the mode PERMISSIVE, what cannot be read is null")
}

func (xmlFormat) Infer(
	ctx context.Context, files filesystem.FileSystem, source *plan.Source,
) (_ *types.Type, err error) {
	defer diag.Catch(&err)
	o := records.Options(source.Options)
	x := newXML(o, source.Mode)
	if len(source.Files) == 0 {
		return nil, nil
	}
	inference, mode := x.Inference(), o.Mode()
	add := func(path string, data filesystem.File) error {
		for in := openDocument(ctx, path, data); ; {
			start, fault := x.NextRow(in)
			if start != nil {
				fault = inference.AddRow(in, start)
			}
			switch {
			case start != nil && fault == nil:
				continue
			case fault != nil && mode == records.FailFast:
				return diag.New(diag.MalformedRecordInParsingWithoutSuggestion, "%s", fault.Reason)
			case fault != nil && mode == records.Permissive:
				inference.AddCorruptColumn()
			}
			return nil
		}
	}
	return format.RememberedOf(ctx, files, source, func() (*types.Type, error) {
		fetched := 0
		for i, file := range source.Files {
			if i == fetched {
				fetched = diag.Must(format.FetchAhead(ctx, files, source.Files, i))
			}
			if file.Size > 0 {
				diag.Check(format.Reading(ctx, files, file.Path, func(data filesystem.File) error {
					return add(file.Path, data)
				}))
			}
		}
		return inference.Schema(), nil
	})
}

// scanner reads some fields of a source's rows.
type scanner struct {
	*records.XMLReader
	mode records.Mode
	// row is a struct of the wanted fields, in which corrupt is the place of that for malformed records, or -1.
	row     *types.Type
	corrupt int
}

func newScanner(source *plan.Source, wanted []int) (_ *scanner, err error) {
	defer diag.Catch(&err)
	o, corrupt := records.Options(source.Options), diag.Must(lines.CorruptPlace(source, wanted))
	reader := newXML(o, source.Mode).Reader(lines.RowType(source, wanted, corrupt))
	return &scanner{reader, o.Mode(), format.FieldsAt(source.Schema, wanted), corrupt}, nil
}

func (xmlFormat) Check(source *plan.Source) error {
	_, err := newScanner(source, format.StoredFields(source))
	return err
}

func (xmlFormat) Splits(
	_ context.Context, _ filesystem.FileSystem, read *plan.Read, of []plan.File,
) ([]plan.Split, error) {
	wanted := format.WantedFields(read)
	s, err := newScanner(read.Source, wanted)
	if err != nil {
		return nil, err
	}
	return format.WholeFiles(read, of), lines.CheckWanted(wanted, s.corrupt)
}

func (xmlFormat) Open(
	ctx context.Context, files filesystem.FileSystem, read *plan.Read, of []plan.File,
) (array.RecordReader, error) {
	s, err := newScanner(read.Source, format.WantedFields(read))
	if err != nil {
		return nil, err
	}
	scan := func(ctx context.Context, file *plan.File, data filesystem.File, emit func(arrow.RecordBatch)) error {
		rows := vector.NewBuilder(s.row)
		flush := func() {
			emit(format.WantedBatch(read, file, rows.Parts, rows.Len()))
			rows = vector.NewBuilder(s.row)
		}
		s.eachRow(ctx, file.Path, data, func(row []value.Value, isMalformed bool) {
			if rows.Value(row); format.IsFull(rows) || isMalformed && s.corrupt >= 0 {
				flush()
			}
		})
		if rows.Len() > 0 {
			flush()
		}
		return nil
	}
	return format.Stream(ctx, files, read, of, scan), nil
}

// eachRow ends with the first record that is not well formed, as Spark does.
func (s *scanner) eachRow(
	ctx context.Context, path string, data filesystem.File, visit func(row []value.Value, isMalformed bool),
) {
	in := openDocument(ctx, path, data)
	whole := sync.OnceValue(func() string { return wholeText(path, data) })
	for {
		var row []value.Value
		start, fault := s.NextRow(in)
		if start != nil {
			row, fault = s.Row(in, start)
		} else if fault == nil {
			return
		}
		isLast := row == nil
		switch {
		case fault != nil && s.mode == records.FailFast:
			panic(malformed(fault))
		case isLast && !fault.InDocument:
			panic(diag.New(diag.FailedReadFileNoHint, "%s", fault.Reason).
				WithHint("whatever the mode, the attributes and the text of a row's own element must fit their columns"))
		case isLast:
			row = make([]value.Value, len(s.row.Fields))
		case s.corrupt >= 0:
			row = slices.Insert(row, s.corrupt, nil)
		}
		if fault == nil || s.mode == records.Permissive {
			if fault != nil && s.corrupt >= 0 {
				row[s.corrupt] = whole()
			}
			visit(row, fault != nil)
		}
		if isLast {
			return
		}
	}
}

// highestCharacters has the first character that an encoding lacks.
var highestCharacters = map[string]rune{"US-ASCII": 0x80, "ISO-8859-1": 0x100}

func (xmlFormat) Encoder(o records.Options, schema *types.Type, mode *plan.Mode) (_ format.Encoder, err error) {
	defer diag.Catch(&err)
	encoding, _ := o.Lookup("encoding", "charset")
	w := newXML(o, mode).Writer(schema, highestCharacters[strings.ToUpper(encoding)])
	var opening, closing []byte
	diag.Check(format.Writing(func() error {
		opening, closing = w.Enclosure()
		return nil
	}))
	return lines.NewEnclosingEncoder(o, schema, ".xml", opening, closing, func(rows *vector.Column) lines.Line {
		var boxer vector.Boxer
		return func(out []byte, i int) ([]byte, bool) { return w.Append(out, boxer.Value(rows, i), 1), false }
	})
}
