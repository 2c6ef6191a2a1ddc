package folder

import (
	"cmp"
	"io"
	"strings"

	"github.com/incql/incql/backends/storage/internal/avro"
	"github.com/incql/incql/backends/storage/internal/csv"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/backends/storage/internal/json"
	"github.com/incql/incql/backends/storage/internal/parquet"
	"github.com/incql/incql/backends/storage/internal/text"
	"github.com/incql/incql/backends/storage/internal/xml"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// implemented has the code of each format that spec/formats.spec declares as plain.
var implemented = map[string]format.Format{
	"parquet": parquet.Format,
	"csv":     csv.Format,
	"json":    json.Format,
	"text":    text.Format,
	"avro":    avro.Format,
	"xml":     xml.Format,
}

// titled is a format, and its name in messages.
type titled struct {
	format.Format
	title string
}

func formatNamed(name string) (titled, error) {
	if f := implemented[name]; f != nil {
		return titled{f, formats.Named(name).Title}, nil
	}
	return titled{}, formats.Refusal(name)
}

// formatFor also checks the names of a source's options.
func formatFor(source *plan.Source) (titled, error) {
	f, err := formatNamed(source.Format)
	if err != nil {
		return titled{}, err
	}
	return f, formats.CheckOptions(source.Options)
}

// NewWriter starts one file of a format, with the default options.
func NewWriter(name string, out io.Writer, schema *types.Type) (format.Writer, error) {
	encoder, err := newEncoder(&plan.Source{Format: name}, schema, &plan.Mode{TimeZone: "UTC"})
	if err != nil {
		return nil, err
	}
	return encoder.Start(out)
}

// newEncoder checks that a target's format can write files with a schema, under the target's options.
func newEncoder(target *plan.Source, schema *types.Type, mode *plan.Mode) (format.Encoder, error) {
	f, err := formatFor(target)
	if err == nil {
		err = f.checkWritable(schema, mode)
	}
	if err != nil {
		return format.Encoder{}, err
	}
	return f.Encoder(target.Options, schema, mode)
}

func (f titled) checkTypes(schema *types.Type) error {
	isInterval := func(t *types.Type) bool { return t.Kind == types.KindCalendarInterval }
	for _, field := range schema.Fields {
		name, t := types.QuoteName(field.Name), field.Type
		if !f.Holds(t) || t.Contains(isInterval) {
			return diag.New(diag.UnsupportedDataTypeForDatasource,
				"%s cannot hold the column %s, of the type %s", f.title, name, t.SQL())
		}
		if t.Contains(f.Lacks) {
			return diag.Unsupported("the column %s, of the type %s, in a file", name, t.SQL())
		}
	}
	return nil
}

func (f titled) checkWritable(schema *types.Type, mode *plan.Mode) error {
	if schema.Contains(func(t *types.Type) bool { return t.Kind == types.KindStruct && len(t.Fields) == 0 }) {
		return diag.New(diag.EmptySchemaNotSupportedForDatasource,
			"%s cannot hold rows or structs without fields", f.title)
	}
	if err := cmp.Or(checkDistinct(schema.Fields, mode), f.checkTypes(schema)); err != nil {
		return err
	}
	for _, field := range schema.Fields {
		if field.Type.IsNested() && !field.Type.Equal(field.Type.Plain()) {
			return diag.Unsupported("writing CHAR or VARCHAR within the column %s", types.QuoteName(field.Name))
		}
	}
	return nil
}

func checkDistinct(fields []types.Field, mode *plan.Mode) error {
	seen := make(map[string]bool, len(fields))
	for _, f := range fields {
		name := f.Name
		if !mode.CaseSensitive {
			name = strings.ToLower(name)
		}
		if seen[name] {
			return diag.New(diag.ColumnAlreadyExists,
				"files cannot have two columns or fields named %s", types.QuoteName(f.Name))
		}
		seen[name] = true
		t := f.Type
		for t.Element != nil {
			t = t.Element
		}
		if err := checkDistinct(t.Fields, mode); err != nil {
			return err
		}
	}
	return nil
}
