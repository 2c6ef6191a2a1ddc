package lines

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/util"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// lineWriter writes a line for each row.
type lineWriter struct {
	out       io.Writer
	closers   []io.Closer // from the outermost
	schema    *types.Type
	separator string
	record    Record
	// opening is written before the first row, and closing after the last.
	opening, closing []byte
	hasRows          bool
	// pending has the batches that are being encoded and written, in order.
	pending      []pendingBatch
	pendingBytes int64
}

type pendingBatch struct {
	*task[struct{}]
	bytes int64
}

// Record takes a batch as a column of structs. It is safe for concurrent use.
type Record func(rows *vector.Column) Line

// Line appends a row, and reports whether that makes a line.
type Line func(out []byte, i int) ([]byte, bool)

// NewEncoder returns the encoder of files with a line for each row, below the header if there is one.
func NewEncoder(
	o records.Options, schema *types.Type, extension string, header []byte, record Record,
) (format.Encoder, error) {
	return newEncoder(o, extension, header, lineWriter{schema: schema, record: record})
}

// NewEnclosingEncoder returns the encoder of files whose rows stand between two texts. A file without rows is empty.
func NewEnclosingEncoder(
	o records.Options, schema *types.Type, extension string, opening, closing []byte, record Record,
) (format.Encoder, error) {
	return newEncoder(o, extension, nil, lineWriter{schema: schema, record: record, opening: opening, closing: closing})
}

func newEncoder(o records.Options, extension string, header []byte, model lineWriter) (_ format.Encoder, err error) {
	defer diag.Catch(&err)
	separator := o.Text("lineSep", "\n")
	if separator == "" {
		return format.Encoder{}, records.Invalid("lineSep", separator, "at least one character")
	}
	charset, _, err := encodingOf(o)
	if err != nil {
		return format.Encoder{}, err
	}
	compression, err := codecOf(o)
	if err != nil {
		return format.Encoder{}, err
	}
	start := func(out io.Writer) (_ format.Writer, err error) {
		w := new(model)
		w.out, w.separator = out, separator
		if compression.start != nil {
			compressed, err := compression.start(out)
			if err != nil {
				return nil, err
			}
			w.wrap(compressed)
		}
		if charset != nil {
			w.wrap(transform.NewWriter(w.out, encoderOf(charset)))
		}
		if header != nil {
			_, err = io.WriteString(w.out, string(header)+separator)
		}
		return w, err
	}
	return format.Encoder{Extension: extension + compression.extension, Start: start}, nil
}

// encoderOf writes a character that the encoding lacks as a question mark, as Java does.
func encoderOf(charset encoding.Encoding) transform.Transformer {
	page, ok := charset.(*charmap.Charmap)
	if !ok {
		return charset.NewEncoder()
	}
	return transform.Chain(runes.Map(func(r rune) rune {
		if _, has := page.EncodeRune(r); !has {
			return '?'
		}
		return r
	}), page.NewEncoder())
}

func (w *lineWriter) wrap(outer io.WriteCloser) {
	w.out, w.closers = outer, slices.Insert(w.closers, 0, io.Closer(outer))
}

// buffers holds the text of batches that has been written, for that of later ones.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Write encodes batches side by side. An error in one may come from a later call.
func (w *lineWriter) Write(batch arrow.RecordBatch) error {
	const fewRows = 512 // as where a write has many files open
	// An engine makes rows in bursts, and stands still until they are taken.
	const mostPendingBytes = 16 << 20
	if w.opening != nil && !w.hasRows && batch.NumRows() > 0 {
		w.hasRows = true
		if _, err := w.out.Write(w.opening); err != nil {
			return err
		}
	}
	var earlier *task[struct{}]
	if len(w.pending) > 0 {
		earlier = w.pending[len(w.pending)-1].task
	}
	t := pendingBatch{&task[struct{}]{done: make(chan struct{})}, max(1, util.TotalRecordSize(batch))}
	w.pending, w.pendingBytes = append(w.pending, t), w.pendingBytes+t.bytes
	batch.Retain()
	write := func() (_ struct{}, err error) {
		buffer := buffers.Get().(*[]byte)
		defer buffers.Put(buffer)
		defer batch.Release()
		failure := format.Writing(func() error {
			*buffer = w.encode((*buffer)[:0], batch)
			return nil
		})
		if earlier != nil {
			<-earlier.done
			err = earlier.err
		}
		if err = cmp.Or(err, failure); err == nil {
			_, err = w.out.Write(*buffer)
		}
		return struct{}{}, err
	}
	if batch.NumRows() < fewRows {
		t.run(write)
		return w.wait(0)
	}
	go t.run(write)
	return w.wait(mostPendingBytes)
}

func (w *lineWriter) encode(text []byte, batch arrow.RecordBatch) []byte {
	record := w.record(new(arrowtypes.Row(batch, w.schema)))
	for i := range int(batch.NumRows()) {
		var isLine bool
		if text, isLine = record(text, i); isLine {
			text = append(text, w.separator...)
		}
	}
	return text
}

// wait returns once at most so many bytes are pending. After an error, none is.
func (w *lineWriter) wait(most int64) (err error) {
	for w.pendingBytes > most || len(w.pending) > 0 && err != nil {
		<-w.pending[0].done
		err = cmp.Or(err, w.pending[0].err)
		w.pendingBytes -= w.pending[0].bytes
		w.pending = slices.Delete(w.pending, 0, 1)
	}
	return err
}

func (w *lineWriter) Close() error {
	err := w.wait(0)
	if err == nil && w.hasRows {
		_, err = w.out.Write(w.closing)
	}
	for _, closer := range w.closers {
		err = errors.Join(err, closer.Close())
	}
	return err
}
