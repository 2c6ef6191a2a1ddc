package resolve

import (
	"regexp"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// answer is the rows of a command that only asks about the catalog or the session.
type answer struct {
	fields []types.Field
	rows   [][]value.Value
}

func (r *resolver) answer(command ingress.Command) *answer {
	switch c := command.(type) {
	case *ingress.Describe:
		return r.describeObject(c)
	case *ingress.DescribeHistory:
		return r.describeHistory(c)
	case *ingress.DescribeDatabase:
		return r.describeNamespace(c)
	case *ingress.ShowProperties:
		return r.showProperties(c)
	case *ingress.ShowPartitions:
		return r.showPartitions(c)
	case *ingress.ShowCurrent:
		current := r.session.Namespace
		return newAnswer(textField("catalog"), textField("namespace")).with(current.Catalog, current.Namespace)
	case *ingress.Show:
		return r.show(c)
	case *ingress.ShowTableDetails:
		return r.showTableDetails(c)
	case *ingress.ShowCreate:
		return r.showCreate(c)
	case *ingress.ShowColumns:
		return r.showColumns(c)
	case *ingress.AskLogged:
		return r.askLogged(c)
	case *ingress.AskCatalog:
		return r.askCatalog(c)
	}
	panic(diag.Unsupported("the command %s", command.NodeKind()))
}

func newAnswer(fields ...types.Field) *answer { return &answer{fields: fields} }

func (a *answer) with(row ...value.Value) *answer {
	a.rows = append(a.rows, row)
	return a
}

func (a *answer) values(columns *plan.Columns) *plan.Values {
	values := &plan.Values{Columns: columns.NewEach(a.fields)}
	for _, row := range a.rows {
		cells := make([]plan.Expr, len(row))
		for i, v := range row {
			cells[i] = &plan.Literal{Of: a.fields[i].Type, Value: v}
		}
		values.Rows = append(values.Rows, cells)
	}
	return values
}

func textField(name string) types.Field { return types.Field{Name: name, Type: types.String} }

func optionalTextField(name string) types.Field {
	return types.Field{Name: name, Type: types.String, Nullable: true}
}

func flagField(name string) types.Field { return types.Field{Name: name, Type: types.Boolean} }

func orNull(text string) value.Value {
	if text == "" {
		return nil
	}
	return text
}

// fitsPattern reports whether a name fits the pattern of SHOW: alternatives between "|", in which "*" is any text.
func fitsPattern(pattern *string, name string) bool {
	if pattern == nil {
		return true
	}
	for alternative := range strings.SplitSeq(strings.TrimSpace(*pattern), "|") {
		compiled, err := regexp.Compile("(?i)^(?:" + strings.ReplaceAll(alternative, "*", ".*") + ")$")
		if err == nil && compiled.MatchString(name) {
			return true
		}
	}
	return false
}
