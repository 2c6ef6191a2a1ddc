package records

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unsafe"
)

// Grid is the fields of lines that all have the same number of them, and no quotes.
// It lets a reader take one column after another, and pass over those that it has no use for.
type Grid struct {
	text, nullText string
	width          int
	// ends has -1, and then the place of the delimiter or the line feed after each field.
	ends []int32
}

// Rows returns the number of lines.
func (g *Grid) Rows() int { return (len(g.ends) - 1) / g.width }

// Field returns a field as Record does.
func (g *Grid) Field(row, column int) string {
	bounds := g.ends[row*g.width+column:][:2]
	if bounds[0]+1 == bounds[1] {
		return g.nullText
	}
	return g.text[bounds[0]+1 : bounds[1]]
}

// Line returns a line, without its line feed.
func (g *Grid) Line(row int) string { return g.text[g.ends[row*g.width]+1 : g.ends[(row+1)*g.width]] }

// Cut makes a grid of lines that end in a line feed, in the memory of the one before. It reports false for a text
// whose lines are not all records of that width, with nothing but delimiters to look out for.
func (s *Splitter) Cut(g *Grid, text string, width int) bool {
	if len(s.delimiter) != 1 || s.delimiter == "\n" || s.trimLeading || s.trimTrailing || width == 0 ||
		text == "" || len(text) >= math.MaxInt32 || s.HasQuote(text) || strings.IndexByte(text, '\r') >= 0 {
		return false
	}
	g.text, g.nullText, g.width = text, s.nullText, width
	g.ends = appendEnds(append(g.ends[:0], -1), text, s.delimiter[0])
	lines := strings.Count(text, "\n")
	if text[len(text)-1] != '\n' {
		g.ends, lines = append(g.ends, int32(len(text))), lines+1
	}
	if len(g.ends)-1 != lines*width {
		return false
	}
	for row := range lines {
		start, end := g.ends[row*width]+1, int(g.ends[(row+1)*width])
		mayBeSkipped := text[start] <= ' ' || text[start] == s.comment
		if end < len(text) && text[end] != '\n' || mayBeSkipped && s.Skips(g.Line(row)) {
			return false
		}
	}
	return true
}

// appendEnds finds the delimiters and line feeds of 64 bytes at once. A search for each would end in a branch that no
// processor can predict.
func appendEnds(ends []int32, text string, delimiter byte) []int32 {
	const ones, lows, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	data, delimiters := unsafe.Slice(unsafe.StringData(text), len(text)), ones*uint64(delimiter)
	at := 0
	for ; at+64 <= len(data); at += 64 {
		var found uint64
		for block, i := (*[64]byte)(data[at:]), 0; i < 64; i += 8 {
			word := binary.LittleEndian.Uint64(block[i&56:])
			a, b := word^delimiters, word^(ones*'\n')
			zeros := ^(((a&lows+lows)|a)&((b&lows+lows)|b) | lows) // the highest bit of each byte that is zero in either
			found = found>>8 | zeros*gather&(0xff<<56)
		}
		count := len(ends)
		ends = slices.Grow(ends, 64)[:count+bits.OnesCount64(found)]
		for i := count; i < len(ends); i++ {
			ends[i], found = int32(at+bits.TrailingZeros64(found)), found&(found-1)
		}
	}
	for ; at < len(data); at++ {
		if data[at] == delimiter || data[at] == '\n' {
			ends = append(ends, int32(at))
		}
	}
	return ends
}
