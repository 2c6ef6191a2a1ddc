// Package csv reads and writes CSV files as Spark does. Package records splits and converts their text.
package csv

import (
	"fmt"
	"slices"

	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/backends/storage/internal/lines"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

// Format is CSV.
var Format format.Format = csvFormat{prepare}

type csvFormat struct{ lines.Reader }

func (csvFormat) Holds(t *types.Type) bool { return !t.IsNested() && t.Kind != types.KindVoid }

// column is a wanted column, with its place in a record.
type column struct {
	types.Field
	field int
	parse func(string, *vector.Builder) bool
}

// parser converts the wanted fields of records.
type parser struct {
	*File
	columns []column
	// names are those of all the columns that a record has.
	names []string
	// counts says that a record with more or fewer fields is malformed.
	counts bool
}

func prepare(source *plan.Source, wanted []int) (_ *lines.Parser, err error) {
	defer diag.Catch(&err)
	o, p := records.Options(source.Options), &parser{}
	if p.File, err = NewFile(o, source.Mode); err != nil {
		return nil, err
	}
	var unread []bool
	for _, i := range format.StoredFields(source) {
		field := source.Schema.Fields[i]
		if field.Name == o.CorruptColumn() {
			continue
		}
		isWanted := slices.Contains(wanted, i)
		if isWanted {
			p.columns = append(p.columns, column{field, len(p.names), p.Appender(field.Type)})
		}
		p.names, unread = append(p.names, field.Name), append(unread, !isWanted)
	}
	if !o.Flag("enforceSchema", true) {
		p.CheckHeader = func(b *lines.Block, header []string) error {
			if format.SameNames(header, p.names, source.Mode) {
				return nil
			}
			return diag.New(diag.FailedReadFileNoHint,
				"%s has the header %q, and the schema has %q", b.File.Path, header, p.names)
		}
	}
	// Spark counts the fields of a record only if it reads them all.
	p.counts = len(p.columns) == len(p.names) || !o.Flag("columnPruning", !p.multiLine)
	if !p.counts && !p.multiLine && !p.tidy {
		p.Splitter = p.Skipping(unread)
	}
	corrupt, err := lines.CorruptPlace(source, wanted)
	if err != nil {
		return nil, err
	}
	return &lines.Parser{Layout: p.Layout, Parse: p.parse, Corrupt: corrupt, Mode: o.Mode()}, nil
}

func (p *parser) parseGrid(grid *records.Grid, rows *vector.Builder) bool {
	count := grid.Rows()
	for i, c := range p.columns {
		for row := range count {
			if !c.parse(grid.Field(row, c.field), rows.Parts[i]) {
				return false
			}
		}
	}
	for range count {
		rows.End()
	}
	return true
}

func (p *parser) parse(b *lines.Block, rows *vector.Builder, done lines.Done) error {
	if p.asGrid(b, len(p.names), func(grid *records.Grid) bool { return p.parseGrid(grid, rows) }) {
		return done(lines.Span{End: len(b.Text)}, "")
	}
	rows.Truncate(0)
	return p.EachRecord(b, func(record lines.Span, fields []string) error {
		var fault string
		if p.tidy {
			fields = WithoutEmptyEnd(fields, len(p.names))
		}
		if p.counts && len(fields) != len(p.names) {
			fault = fmt.Sprintf("there are %d fields for %d columns", len(fields), len(p.names))
		}
		for i := range p.columns {
			if c := &p.columns[i]; c.field >= len(fields) {
				rows.Parts[i].Null()
			} else if !c.parse(fields[c.field], rows.Parts[i]) && fault == "" {
				fault = fmt.Sprintf("%.60q is no %s for the column %s",
					fields[c.field], c.Type.SQL(), types.QuoteName(c.Name))
			}
		}
		rows.End()
		return done(record, fault)
	})
}
