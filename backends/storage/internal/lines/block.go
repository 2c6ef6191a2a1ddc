// Package lines holds what the formats that are text share: codecs, encodings, and cutting files into blocks of
// records that are parsed in parallel.
package lines

import (
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
)

// Block is some whole records of a file, as UTF-8.
type Block struct {
	File *plan.File
	Text string
	// LineBreak is the first one in the file, if it has been found.
	LineBreak string
	Last      bool // of its file

	line  int // the number of its first line
	lines int
	// memory, if set, is beneath Text.
	memory *[blockBytes]byte
}

// spareMemory is that of blocks which have been parsed. The collector would run for every few blocks without it.
var spareMemory = sync.Pool{New: func() any { return new([blockBytes]byte) }}

// setText copies data.
func (b *Block) setText(data []byte) {
	if len(data) < blockBytes/2 || len(data) > blockBytes {
		b.Text = string(data)
		return
	}
	b.memory = spareMemory.Get().(*[blockBytes]byte)
	b.Text = unsafe.String(&b.memory[0], copy(b.memory[:], data))
}

// recycle is for a block of whose text nobody has kept a part.
func (b *Block) recycle() {
	if b.memory != nil {
		spareMemory.Put(b.memory)
	}
	b.Text, b.memory = "", nil
}

// Span is the bytes [Start, End) of a block's text.
type Span struct{ Start, End int }

// At returns the text of a span.
func (b *Block) At(s Span) string { return b.Text[s.Start:s.End] }

// LineOf returns the number in the file of the line on which a span starts.
func (b *Block) LineOf(s Span) int { return b.line + strings.Count(b.Text[:s.Start], "\n") }

// Place names the file and the line of a span.
func (b *Block) Place(s Span) string { return fmt.Sprintf("%s, line %d", b.File.Path, b.LineOf(s)) }

// Drop takes the first bytes off a block.
func (b *Block) Drop(length int) {
	b.line += strings.Count(b.Text[:length], "\n")
	b.Text = b.Text[length:]
}

// Malformed is the error of a record under the mode FAILFAST.
func (b *Block) Malformed(record Span, fault string) error {
	return diag.New(diag.FailedReadFileNoHint,
		"[MALFORMED_RECORD_IN_PARSING] %s: %s, in the record %.200q", b.Place(record), fault, b.At(record)).
		WithHint("with the mode PERMISSIVE, what cannot be read is null")
}
