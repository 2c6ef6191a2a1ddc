package parquet

import (
	"context"
	"errors"

	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/rebase"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// batchRows is the most rows in a batch, and the most entries that a cursor decodes at once.
const batchRows = 2048

// emitter takes so many values from each of the columns.
type emitter func(columns []valueReader, rows int) error

// readFile hands emit the wanted columns of a file in batches. It trusts no statistics. The name is for messages.
func readFile(name string, data filesystem.File, wanted *types.Type, o readOptions, emit emitter) (err error) {
	footer, reader, err := open(name, data, data.Size())
	if err != nil || footer.Rows == 0 {
		return err
	}
	root, err := footer.bind(wanted, o)
	if err != nil {
		return err
	}
	defer blame(&err, diag.FailedReadFileNoHint, name+" cannot be read")
	for i := 0; i < reader.NumRowGroups() && err == nil; i++ {
		if group := reader.RowGroup(i); group.NumRows() > 0 {
			err = readGroup(group, root, emit)
		}
	}
	return err
}

func readGroup(group *file.RowGroupReader, root *binding, emit emitter) error {
	a := &assembler{group: group}
	defer a.close()
	readers := a.readers(root.parts)
	for left := group.NumRows(); left > 0; left -= batchRows {
		if err := emit(readers, int(min(left, batchRows))); err != nil {
			return err
		}
	}
	return nil
}

// assembler puts values together from the levels of the leaves of one row group.
// It is recursive, and raises its errors, as the library beneath it does.
type assembler struct {
	group   *file.RowGroupReader
	cursors []*cursor
}

// valueReader returns the next value of a binding, and moves the cursors of all its leaves past it.
type valueReader func() value.Value

func (a *assembler) open(leaf *node) *cursor {
	c := newCursor(a.group, leaf)
	a.cursors = append(a.cursors, c)
	return c
}

func (a *assembler) close() {
	for _, c := range a.cursors {
		_ = c.chunk.Close() // it only frees buffers
	}
}

func (a *assembler) readers(parts []*binding) []valueReader {
	readers := make([]valueReader, len(parts))
	for i, part := range parts {
		readers[i] = a.reader(part)
	}
	return readers
}

func (a *assembler) reader(b *binding) valueReader {
	if b == nil {
		return func() value.Value { return nil }
	}
	if b.convert != nil {
		c := a.open(b.node)
		return func() value.Value {
			if s, ok := c.next(); ok {
				return b.convert(s)
			}
			return nil
		}
	}
	first := len(a.cursors)
	parts := a.readers(b.parts)
	if len(a.cursors) == first {
		return a.presenceReader(b)
	}
	leaves := a.cursors[first:]
	return func() value.Value {
		level := leaves[0].definition()
		switch {
		case level < b.defined:
			skip(leaves)
			return nil
		case b.repeated == nil:
			return record(b.want, parts)
		case level < b.repeated.definition:
			skip(leaves)
			return collection(b.want, nil, []value.Value{})
		}
		var keys, elements []value.Value
		for more := true; more; more = leaves[0].repeats(b.repeated.repetition) {
			if b.want.Kind == types.KindMap {
				keys = append(keys, required(parts[0]()))
			}
			elements = append(elements, parts[len(parts)-1]())
		}
		return collection(b.want, keys, elements)
	}
}

// presenceReader reads a struct of which the file has no wanted field. Any leaf below it tells whether it is null.
func (a *assembler) presenceReader(b *binding) valueReader {
	leaf := b.node
	for !leaf.isLeaf() {
		leaf = leaf.children[0]
	}
	c := a.open(leaf)
	return func() value.Value {
		isNull := c.definition() < b.defined
		for more := true; more; more = c.repeats(b.node.repetition + 1) {
			c.next()
		}
		if isNull {
			return nil
		}
		return make([]value.Value, len(b.parts))
	}
}

// skip passes over a null or an empty list, for which each leaf below has one entry.
func skip(leaves []*cursor) {
	for _, c := range leaves {
		c.next()
	}
}

func record(t *types.Type, parts []valueReader) value.Value {
	if t.Kind == types.KindVariant {
		return value.Variant{Value: required(parts[0]()).([]byte), Metadata: required(parts[1]()).([]byte)}
	}
	fields := make([]value.Value, len(parts))
	for i, read := range parts {
		fields[i] = read()
	}
	return fields
}

func collection(t *types.Type, keys, elements []value.Value) value.Value {
	if t.Kind == types.KindMap {
		return value.Map{Keys: keys, Values: elements}
	}
	return elements
}

func required(v value.Value) value.Value {
	if v == nil {
		panic(errors.New("the key of a map or a part of a variant is null"))
	}
	return v
}

// EachRow visits the wanted columns of a file's rows.
func EachRow(
	ctx context.Context, files filesystem.FileSystem, path string, wanted *types.Type, visit func([]value.Value),
) error {
	o := readOptions{caseSensitive: true, datetimeMode: rebase.Corrected, int96Mode: rebase.Corrected}
	return format.WithFile(ctx, files, path, func(data filesystem.File) error {
		return readFile(path, data, wanted, o, func(columns []valueReader, rows int) error {
			for range rows {
				visit(record(wanted, columns).([]value.Value))
			}
			return ctx.Err()
		})
	})
}
