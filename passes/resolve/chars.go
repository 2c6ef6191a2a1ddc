package resolve

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/incql/incql/ir/budget"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// plainField returns a table's column as a query sees it.
func plainField(f types.Field) types.Field {
	if f.Type.Length > 0 {
		metadata := map[string]any{}
		_ = json.Unmarshal([]byte(f.Metadata), &metadata) // there may be none
		metadata[types.LengthsKey] = f.Type.String()
		f.Metadata = string(diag.Must(json.Marshal(metadata)))
	}
	f.Type = f.Type.Plain()
	return f
}

// charLength returns n for a column of the type CHAR(n), and otherwise 0.
func charLength(e plan.Expr) (length int) {
	if ref, ok := e.(*plan.ColumnRef); ok {
		if _, declared, found := strings.Cut(ref.Column.Metadata, `"`+types.LengthsKey+`":`); found {
			_, _ = fmt.Sscanf(declared, `"char(%d)`, &length) // a VARCHAR leaves it 0
		}
	}
	return length
}

// padded gives the operands of a comparison or of IN one length, if they are CHAR columns and constant strings.
func (r *resolver) padded(f *function.Function, args []plan.Expr) []plan.Expr {
	compares := f.Is(function.Comparison | function.PadsChars)
	if !compares || !slices.ContainsFunc(args, func(e plan.Expr) bool { return charLength(e) > 0 }) {
		return args
	}
	lengths := make([]int, len(args))
	for i, arg := range args {
		if lengths[i] = charLength(arg); lengths[i] > 0 {
			continue
		}
		literal := r.Fold(arg)
		if literal == nil || literal.Value != nil && literal.Of.Kind != types.KindString {
			return args
		}
		text, _ := literal.Value.(string)
		lengths[i] = utf8.RuneCountInString(text)
	}
	for i, arg := range args {
		if missing := slices.Max(lengths) - lengths[i]; missing > 0 {
			if err := budget.Check(4 * int64(missing)); err != nil {
				panic(err)
			}
			args[i] = r.Call("concat", arg, &plan.Literal{Of: types.String, Value: strings.Repeat(" ", missing)})
			r.spelled[args[i]] = func() string { return r.namer.Name(arg) }
		}
	}
	return args
}

// tableColumns returns the columns of a table that a query makes. One that was a CHAR or a VARCHAR stays so.
func (r *resolver) tableColumns(target *plan.Source) *types.Type {
	fields := slices.Clone(partitionsLast(target).Fields)
	for i, f := range fields {
		var notes map[string]any
		_ = json.Unmarshal([]byte(f.Metadata), &notes) // there may be none
		if declared, ok := notes[types.LengthsKey].(string); ok && f.Type.Kind == types.KindString {
			if t, err := r.analysis.Parser.Type(&diag.Source{Text: declared}); err == nil && t.Length > 0 {
				fields[i].Type = t
			}
		}
	}
	return types.Struct(fields...)
}
