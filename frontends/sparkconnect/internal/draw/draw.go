// Package draw writes rows and schemas as the text that DataFrame.show, a notebook and printSchema display.
package draw

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/incql/incql/ir/budget"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

const minColumnWidth = 3

// Grid is the text of a table's cells.
type Grid struct {
	header []string
	rows   [][]string
	more   bool // rows were left out
	right  bool // cells are aligned to the right
}

// NewGrid shows up to limit of the rows. If truncate is positive, it is the most characters in a cell.
func NewGrid(
	schema *types.Type, rows [][]value.Value, zone *time.Location, style value.BinaryStyle, limit, truncate int,
) *Grid {
	g := &Grid{more: len(rows) > limit, right: truncate > 0}
	for _, f := range schema.Fields {
		g.header = append(g.header, types.EscapeControls(f.Name))
	}
	for _, row := range rows[:min(len(rows), limit)] {
		cells := make([]string, len(row))
		for i, v := range row {
			cells[i] = shorten(types.EscapeControls(style.Show(v, schema.Fields[i].Type, zone)), truncate)
		}
		g.rows = append(g.rows, cells)
	}
	return g
}

// shorten counts in UTF-16 units, as Spark does.
func shorten(text string, most int) string {
	units := utf16.Encode([]rune(text))
	switch {
	case most <= 0 || len(units) <= most:
		return text
	case most <= len("..."):
		return prefix(units, most)
	}
	return prefix(units, most-len("...")) + "..."
}

// prefix returns the first units as text. Java writes half a pair as a question mark.
func prefix(units []uint16, count int) string {
	if utf16.DecodeRune(rune(units[count-1]), rune(units[count])) != unicode.ReplacementChar {
		return string(utf16.Decode(units[:count-1])) + "?"
	}
	return string(utf16.Decode(units[:count]))
}

// wide holds the ranges of East Asian characters that take two columns.
var wide = [][2]rune{
	{0x1100, 0x115F}, {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3}, {0xF900, 0xFAFF}, {0xFE10, 0xFE19}, {0xFE30, 0xFE6F},
	{0xFF00, 0xFF60}, {0xFFE0, 0xFFE6},
}

func width(text string) (columns int) {
	for _, r := range text {
		columns += utf16.RuneLen(r)
		for _, span := range wide {
			if r >= span[0] && r <= span[1] {
				columns++
			}
		}
	}
	return columns
}

func widest(texts []string) int {
	most := minColumnWidth
	for _, text := range texts {
		most = max(most, width(text))
	}
	return most
}

func pad(text string, columns int, right bool) string {
	if right {
		return strings.Repeat(" ", columns-width(text)) + text
	}
	return text + strings.Repeat(" ", columns-width(text))
}

// makeRoom raises INCQL_LIMIT for a drawing that is too large to build and send. One wide cell widens every row.
func makeRoom(size int) {
	if err := budget.Check(4 * int64(size)); err != nil {
		panic(err)
	}
}

func (g *Grid) footer() string {
	switch {
	case !g.more:
		return ""
	case len(g.rows) == 1:
		return "only showing top 1 row"
	}
	return fmt.Sprintf("only showing top %d rows", len(g.rows))
}

// Table draws a box with a line for each row.
func (g *Grid) Table() string {
	widths, dashes := make([]int, len(g.header)), make([]string, len(g.header))
	for i, name := range g.header {
		widths[i] = max(minColumnWidth, width(name))
		for _, row := range g.rows {
			widths[i] = max(widths[i], width(row[i]))
		}
		dashes[i] = strings.Repeat("-", widths[i])
	}
	line := func(cells []string) string {
		padded := make([]string, len(cells))
		for i, cell := range cells {
			padded[i] = pad(cell, widths[i], g.right)
		}
		return "|" + strings.Join(padded, "|") + "|\n"
	}
	rule := "+" + strings.Join(dashes, "+") + "+\n"
	makeRoom(len(rule) * len(g.rows))
	var out strings.Builder
	out.WriteString(rule + line(g.header) + rule)
	for _, row := range g.rows {
		out.WriteString(line(row))
	}
	return out.String() + rule + g.footer()
}

// Records draws a block for each row, with a line for each column.
func (g *Grid) Records() string {
	if len(g.rows) == 0 {
		return "(0 rows)"
	}
	nameWidth, cellWidth := widest(g.header), minColumnWidth
	for _, row := range g.rows {
		cellWidth = max(cellWidth, widest(row))
	}
	makeRoom(len(g.rows) * (len(g.header) + 1) * (nameWidth + cellWidth))
	var out strings.Builder
	for i, row := range g.rows {
		title := fmt.Sprintf("-RECORD %d", i)
		out.WriteString(title + strings.Repeat("-", max(0, nameWidth+cellWidth+5-len(title))) + "\n")
		for j, cell := range row {
			out.WriteString(" " + pad(g.header[j], nameWidth, false) + " | " + pad(cell, cellWidth, false) + " \n")
		}
	}
	return out.String() + g.footer()
}

var markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")

// HTML draws the table for a notebook.
func (g *Grid) HTML() string {
	var out strings.Builder
	line := func(tag string, cells []string) {
		out.WriteString("<tr>")
		for _, cell := range cells {
			fmt.Fprintf(&out, "<%s>%s</%[1]s>", tag, markup.Replace(cell))
		}
		out.WriteString("</tr>\n")
	}
	out.WriteString("<table border='1'>\n")
	line("th", g.header)
	for _, row := range g.rows {
		line("td", row)
	}
	out.WriteString("</table>\n")
	if g.more {
		out.WriteString(g.footer() + "\n")
	}
	return out.String()
}
