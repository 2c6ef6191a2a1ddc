package records

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// CSVWriter writes rows as CSV records.
type CSVWriter struct {
	*Splitter
	lineBreak              string
	names                  []string
	writers                []Writer
	quoteAll, escapeQuotes bool
	// areBare marks the columns in which no value needs quotes.
	areBare []bool
	// dropsSpaces says that those at the ends of a value are left out, and mean nothing.
	dropsSpaces bool
}

// NewCSVWriter reads the options of a CSV writer.
func NewCSVWriter(o Options, schema *types.Type, sessionZone string) *CSVWriter {
	w := &CSVWriter{
		Splitter: newSplitter(o), quoteAll: o.Flag("quoteAll", false), escapeQuotes: o.Flag("escapeQuotes", true),
	}
	w.trimLeading, w.trimTrailing = o.Flag("ignoreLeadingWhiteSpace", true), o.Flag("ignoreTrailingWhiteSpace", true)
	w.emptyText, w.comment = o.Text("emptyValue", `""`), o.character("comment", '#')
	w.lineBreak = o.Text("lineSep", "\n")
	w.dropsSpaces = w.trimLeading && w.trimTrailing && !strings.Contains(w.delimiter, " ") && w.quote != ' ' &&
		w.comment != ' '
	spelled := newSpelling(o, sessionZone)
	for _, f := range schema.Fields {
		write := printing(w.printer(spelled, f.Type))
		if f.Type.Kind != types.KindBinary && !f.Type.IsNested() {
			write = spelled.writer(f.Type)
		}
		w.names, w.writers = append(w.names, f.Name), append(w.writers, write)
		marks := string([]byte{w.quote, w.comment, w.delimiter[0]})
		w.areBare = append(w.areBare,
			f.Type.IsNumeric() && !w.quoteAll && !strings.ContainsAny(marks, "0123456789+-.ENaInfity"))
	}
	return w
}

// printer writes a nested value as a cast to a string does, but with the writer's spelling of its parts and of null.
func (w *CSVWriter) printer(spelled spelling, t *types.Type) func(value.Value) string {
	if t.Kind == types.KindBinary {
		style := spelled.options.binaryStyle()
		return func(v value.Value) string { return style.Format(v.([]byte)) }
	} else if !t.IsNested() {
		return spelled.printer(t)
	}
	var parts []func(value.Value) string
	for _, f := range t.Fields {
		parts = append(parts, w.printer(spelled, f.Type))
	}
	for _, part := range []*types.Type{t.Key, t.Element} {
		if part != nil {
			parts = append(parts, w.printer(spelled, part))
		}
	}
	_, spellsNull := spelled.options.Lookup("nullValue")
	spaced := func(part int, v value.Value) string {
		if v != nil {
			return " " + parts[min(part, len(parts)-1)](v)
		} else if spellsNull {
			return " " + w.nullText
		}
		return ""
	}
	return func(v value.Value) string {
		var items []string
		if m, ok := v.(value.Map); ok {
			for i, key := range m.Keys {
				items = append(items, spaced(0, key)+" ->"+spaced(1, m.Values[i]))
			}
		} else {
			for i, item := range v.([]value.Value) {
				items = append(items, spaced(i, item))
			}
		}
		text := strings.Join(items, ",")
		if parts, _ := v.([]value.Value); len(parts) == 0 || parts[0] != nil || t.Kind == types.KindStruct {
			text = strings.TrimPrefix(text, " ") // Spark keeps the space before a null that starts an array
		}
		if t.Kind == types.KindArray {
			return "[" + text + "]"
		}
		return "{" + text + "}"
	}
}

// Header appends the record of the columns' names.
func (w *CSVWriter) Header(out []byte) []byte {
	for i, name := range w.names {
		out = w.field(w.delimited(out, i), i, name, false)
	}
	return out
}

// Row is the Writer of a record, without a line break.
func (w *CSVWriter) Row(out []byte, row *vector.Column, i int) []byte {
	return w.row(out, row, i, w.areBare)
}

// Rows is Row for a batch in Arrow's layout, whose strings it searches for what needs quotes all at once.
func (w *CSVWriter) Rows(rows *vector.Column) func(out []byte, i int) []byte {
	areBare := slices.Clone(w.areBare)
	for j, c := range rows.Parts {
		has := func(b byte) bool { return bytes.IndexByte(c.Texts, b) >= 0 }
		if c.Type.Kind == types.KindString && !w.quoteAll {
			areBare[j] = !slices.ContainsFunc([]byte{'\n', '\r', w.quote, w.delimiter[0]}, has)
		}
	}
	return func(out []byte, i int) []byte { return w.row(out, rows, i, areBare) }
}

func (w *CSVWriter) row(out []byte, row *vector.Column, i int, areBare []bool) []byte {
	for j, write := range w.writers {
		out = w.delimited(out, j)
		switch c, start := &row.Parts[j], len(out); {
		case c.IsNull(i):
			out = w.field(out, j, w.nullText, true)
		case c.Type.Kind == types.KindString:
			if text := w.withoutSpaces(c.Bytes(i)); w.hasPlainEnds(text) && (areBare[j] || w.isBare(text)) {
				out = append(out, text...)
			} else {
				out = w.field(out, j, c.Text(i), false)
			}
		default:
			out = write(out, c, i)
			if text := out[start:]; !areBare[j] && (!w.hasPlainEnds(text) || !w.isBare(text)) {
				out = w.field(out[:start], j, string(text), false)
			}
		}
	}
	return out
}

// hasPlainEnds reports whether field would trim nothing off a text, nor take it for empty or for a comment.
func (w *CSVWriter) hasPlainEnds(text []byte) bool {
	return len(text) > 0 && text[0] > ' ' && text[0] != w.comment && text[len(text)-1] > ' '
}

func (w *CSVWriter) delimited(out []byte, i int) []byte {
	switch {
	case i == 0:
		return out
	case len(w.delimiter) == 1:
		return append(out, w.delimiter[0])
	}
	return append(out, w.delimiter...)
}

func (w *CSVWriter) withoutSpaces(text []byte) []byte {
	for w.dropsSpaces && len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	for w.dropsSpaces && len(text) > 0 && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// isBare reports whether a text surely needs no quotes. It looks at eight bytes at once.
func (w *CSVWriter) isBare(text []byte) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	if w.quoteAll {
		return false
	}
	quote, delimiter := w.quote, w.delimiter[0]
	if len(text) < 8 {
		return !slices.ContainsFunc(text, func(b byte) bool { return b < ' ' || b == quote || b == delimiter })
	}
	var found uint64
	for at := 0; at < len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[min(at, len(text)-8):])
		quotes, delimiters := word^(ones*uint64(quote)), word^(ones*uint64(delimiter))
		found |= (word-ones*' ')&^word | (quotes-ones)&^quotes | (delimiters-ones)&^delimiters
	}
	return found&highs == 0
}

func (w *CSVWriter) field(out []byte, i int, text string, isNull bool) []byte {
	isEmpty := !isNull && (text == "" || (w.trimLeading || w.trimTrailing) && strings.TrimLeftFunc(text, isBlank) == "")
	if isEmpty && text != "" && !w.trimLeading {
		panic(diag.Unsupported("writing a value of only blanks, which Spark garbles if it trims the end alone,").
			WithHint("give ignoreLeadingWhiteSpace and ignoreTrailingWhiteSpace one value"))
	} else if isEmpty {
		text = w.emptyText
	}
	if (isNull || isEmpty) && len(text) == 2 && text[0] == w.quote && text[1] == w.quote {
		return append(out, text...)
	}
	// Spark looks for a comment mark before it trims the start, and for other reasons to quote before it trims the end.
	quoted := i == 0 && w.IsComment(text)
	if w.trimLeading {
		text = strings.TrimLeftFunc(text, isBlank)
	}
	if quoted = quoted || w.needsQuotes(text); w.trimTrailing {
		text = strings.TrimRightFunc(text, isBlank)
	}
	if !quoted {
		return append(out, text...)
	}
	out = append(out, w.quote)
	for _, ch := range []byte(strings.ReplaceAll(text, "\n", w.lineBreak)) {
		if ch == w.quote {
			out = append(out, w.escape)
		} else if ch == w.escape && w.escapeEscape != 0 {
			out = append(out, w.escapeEscape)
		}
		out = append(out, ch)
	}
	return append(out, w.quote)
}

func (w *CSVWriter) needsQuotes(text string) bool {
	if w.quoteAll || strings.Contains(text, w.delimiter) {
		return true
	}
	for j, ch := range []byte(text) {
		if ch == '\n' || ch == '\r' || ch == w.quote && (w.escapeQuotes || j == 0) {
			return true
		}
	}
	return false
}
