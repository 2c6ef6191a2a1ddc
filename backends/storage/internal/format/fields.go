package format

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// StoredFields returns the places in a source's schema of the columns that its files hold.
func StoredFields(source *plan.Source) (places []int) {
	for i := range source.Schema.Fields {
		if source.Partition(i) < 0 {
			places = append(places, i)
		}
	}
	return places
}

// FieldsAt returns a struct of some of a schema's fields.
func FieldsAt(schema *types.Type, places []int) *types.Type {
	fields := make([]types.Field, len(places))
	for i, at := range places {
		fields[i] = schema.Fields[at]
	}
	return types.Struct(fields...)
}

func sameName(a, b string, mode *plan.Mode) bool {
	return a == b || !mode.CaseSensitive && strings.EqualFold(a, b)
}

// SameNames compares names as the mode does.
func SameNames(a, b []string, mode *plan.Mode) bool {
	return slices.EqualFunc(a, b, func(x, y string) bool { return sameName(x, y, mode) })
}

// FieldIndex returns the place of the field with a name, or -1.
func FieldIndex(fields []types.Field, name string, mode *plan.Mode) int {
	return slices.IndexFunc(fields, func(f types.Field) bool { return sameName(f.Name, name, mode) })
}

// WantedFields returns those of StoredFields that a read needs.
func WantedFields(read *plan.Read) []int {
	return slices.DeleteFunc(StoredFields(read.Source), func(i int) bool { return !slices.Contains(read.Fields, i) })
}
