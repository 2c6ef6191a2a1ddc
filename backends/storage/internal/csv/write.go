package csv

import (
	"strings"

	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/backends/storage/internal/lines"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/vector"
)

func (csvFormat) Encoder(o records.Options, schema *types.Type, mode *plan.Mode) (_ format.Encoder, err error) {
	defer diag.Catch(&err)
	for _, ours := range []string{"decimalMark", "groupMark", "missingValues", "skipLines", "tidy"} {
		o.Only(ours)
	}
	w, extension := records.NewCSVWriter(o, schema, mode.TimeZone), o.Text("extension", "csv")
	if len(extension) != 3 || strings.Trim(strings.ToLower(extension), "abcdefghijklmnopqrstuvwxyz") != "" {
		return format.Encoder{}, records.Invalid("extension", extension, "three letters")
	}
	var header []byte
	if o.Flag("header", false) {
		header = w.Header(nil)
	}
	return lines.NewEncoder(o, schema, "."+extension, header, func(rows *vector.Column) lines.Line {
		write := w.Rows(rows)
		return func(out []byte, i int) ([]byte, bool) {
			longer := write(out, i)
			return longer, len(longer) > len(out)
		}
	})
}
