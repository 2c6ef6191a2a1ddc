package dry

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/records"
	"github.com/incql/incql/ir/types"
)

// readBack gives a source the schema that it would find in the files of a write. Spark infers some types from the data.
func readBack(source, written *plan.Source) {
	var stored, partitions []types.Field
	for i, field := range written.Schema.Fields {
		if written.Partition(i) < 0 {
			stored = append(stored, field)
		}
	}
	for _, name := range written.PartitionedBy {
		if field, ok := fieldNamed(written.Schema, name); ok && !strings.Contains(source.Paths[0], "/"+name+"=") {
			partitions = append(partitions, field)
		}
	}
	isPartition := func(field types.Field) bool { return slices.Contains(written.PartitionedBy, field.Name) }
	guessed, given := false, source.Schema
	if given != nil {
		stored = slices.DeleteFunc(slices.Clone(given.Fields), isPartition)
	} else {
		stored, guessed = storedAs(source, stored)
	}
	for i, field := range partitions {
		source.PartitionedBy = append(source.PartitionedBy, field.Name)
		if own, ok := fieldNamed(given, field.Name); ok {
			partitions[i] = own
		} else if formats.Named(source.Format).Plain {
			partitions[i].Type, guessed = inferredAs(field.Type, types.Int), true
		}
	}
	source.Schema, source.Guessed = types.Struct(append(stored, partitions...)...), guessed
}

// fieldNamed finds a column of a schema, which may be nil.
func fieldNamed(schema *types.Type, name string) (_ types.Field, ok bool) {
	if schema != nil {
		if i := slices.IndexFunc(schema.Fields, func(f types.Field) bool { return f.Name == name }); i >= 0 {
			return schema.Fields[i], true
		}
	}
	return types.Field{}, false
}

// storedAs returns the columns that a read without a schema finds in files of its format.
func storedAs(source *plan.Source, fields []types.Field) (_ []types.Field, guessed bool) {
	switch source.Format {
	case "text":
		return []types.Field{{Name: "value", Type: types.String}}, false
	case "csv":
		if types.Struct(fields...).IsOpen() && !isOn(source, "header") {
			return openSchema(source).Fields, false
		}
		for i := range fields {
			if fields[i].Type = inferredAs(fields[i].Type, types.Int); !isOn(source, "inferSchema") {
				fields[i].Type = types.String
			}
			if !isOn(source, "header") {
				fields[i].Name = fmt.Sprintf("_c%d", i)
			}
		}
		return fields, isOn(source, "inferSchema")
	case "json":
		return asInferred(types.Struct(fields...), false).Fields, true
	case "xml":
		return asInferred(types.Struct(fields...), true).Fields, true
	case "avro":
		return asAvro(types.Struct(fields...)).Fields, false
	}
	return fields, false
}

// inferredAs returns the type that Spark usually infers from the text of a type's values.
func inferredAs(t, integer *types.Type) *types.Type {
	switch {
	case t.IsIntegral():
		return integer
	case t.IsNumeric():
		return types.Double
	}
	return t
}

// asAvro widens the integers that Avro lacks.
func asAvro(t *types.Type) *types.Type {
	if t.Kind == types.KindByte || t.Kind == types.KindShort {
		return types.Int
	}
	if !t.IsNested() {
		return t
	}
	stored := *t
	if t.Element != nil {
		stored.Element = asAvro(t.Element)
	}
	stored.Fields = slices.Clone(t.Fields)
	for i, f := range t.Fields {
		stored.Fields[i].Type = asAvro(f.Type)
	}
	return &stored
}

// asInferred is inferredAs for JSON and XML, whose fields come in the order of their names.
func asInferred(t *types.Type, infersTimes bool) *types.Type {
	switch {
	case t.Kind == types.KindArray:
		return types.Array(asInferred(t.Element, infersTimes), true)
	case t.Kind == types.KindStruct:
		byName := func(a, b types.Field) int { return strings.Compare(a.Name, b.Name) }
		fields := slices.SortedFunc(slices.Values(t.Fields), byName)
		for i := range fields {
			fields[i].Type = asInferred(fields[i].Type, infersTimes)
		}
		return types.Struct(fields...)
	case t.IsNumeric() || t.Kind == types.KindBoolean || t.Kind == types.KindMap:
		return inferredAs(t, types.Long)
	case infersTimes && t.Kind == types.KindDate:
		return t
	case infersTimes && t.IsDateTime():
		return types.Timestamp
	}
	return types.String
}

func isOn(source *plan.Source, option string) bool {
	setting, _ := records.Options(source.Options).Lookup(option)
	return strings.EqualFold(setting, "true")
}
