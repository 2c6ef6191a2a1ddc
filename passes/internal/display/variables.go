package display

import (
	"math"
	"strings"

	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

var (
	numberSuffixes = map[types.Kind]string{
		types.KindByte: "Y", types.KindShort: "S", types.KindLong: "L", types.KindDouble: "D", types.KindDecimal: "BD",
	}
	stringEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)
)

// Variable returns the generated name of a session variable, which spells its value as SQL.
func (n *Namer) Variable(name string, v value.Value, t *types.Type) string {
	return "variablereference(" + name + "=" + n.source(v, t) + ")"
}

func (n *Namer) source(v value.Value, t *types.Type) string {
	var parts []string
	switch v := v.(type) {
	case nil:
		return choose(t.Kind == types.KindVoid, "NULL", "CAST(NULL AS "+t.SQL()+")")
	case string:
		return "'" + stringEscapes.Replace(v) + "'"
	case float64:
		if t.Kind == types.KindFloat || math.IsNaN(v) || math.IsInf(v, 0) {
			return "CAST('" + value.Text(v, t, n.Zone) + "' AS " + t.SQL() + ")"
		}
	case value.Map:
		for i, key := range v.Keys {
			parts = append(parts, n.source(key, t.Key), n.source(v.Values[i], t.Element))
		}
		return "MAP(" + strings.Join(parts, ", ") + ")"
	case []value.Value:
		for i, item := range v {
			if t.Kind == types.KindStruct {
				parts = append(parts, n.source(t.Fields[i].Name, types.String), n.source(item, t.Fields[i].Type))
			} else {
				parts = append(parts, n.source(item, t.Element))
			}
		}
		return choose(t.Kind == types.KindStruct, "NAMED_STRUCT(", "ARRAY(") + strings.Join(parts, ", ") + ")"
	}
	return n.Name(&plan.Literal{Of: t, Value: v}) + numberSuffixes[t.Kind]
}
