package avro

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// A few named types can stand for a huge one, so the type of a schema has limits of its own.
const mostParts, deepestType = 100_000, 200

// customDecimal is Spark's own logical type for a decimal in a long.
const customDecimal = "custom-decimal"

var primitiveTypes = map[string]*types.Type{
	"null": types.Void, "boolean": types.Boolean, "int": types.Int, "long": types.Long, "float": types.Float,
	"double": types.Double, "string": types.String, "enum": types.String, "bytes": types.Binary, "fixed": types.Binary,
}

var logicalTypes = map[string]*types.Type{
	"date": types.Date, "timestamp-millis": types.Timestamp, "timestamp-micros": types.Timestamp,
	"local-timestamp-millis": types.TimestampNTZ, "local-timestamp-micros": types.TimestampNTZ,
}

// TypeOf returns the type that Spark gives a schema.
func (o *Options) TypeOf(s *Schema) *types.Type {
	return (&typer{Options: o, open: map[*Schema]int{}}).field("", s).Type
}

type typer struct {
	*Options
	// open counts how often each record encloses the place that is being typed.
	open         map[*Schema]int
	parts, depth int
}

// field has no type where recursiveFieldMaxDepth cuts the schema off.
func (y *typer) field(name string, s *Schema) types.Field {
	y.parts++
	y.depth++
	if y.parts > mostParts || y.depth > deepestType {
		panic(diag.New(diag.IncqlLimit, "an Avro schema has more than %d parts or %d levels", mostParts, deepestType))
	}
	defer func() { y.depth-- }()
	f := types.Field{Name: name, Nullable: isNull(s) || slices.ContainsFunc(s.branches, isNull)}
	switch s.kind {
	case "record":
		f.Type = y.record(s)
	case "union":
		f.Type = y.union(s.members())
	case "array", "map":
		if element := y.field("", s.element); element.Type != nil && s.kind == "map" {
			f.Type = types.Map(types.String, element.Type, element.Nullable)
		} else if element.Type != nil {
			f.Type = types.Array(element.Type, element.Nullable)
		}
	default:
		f.Type = scalarType(s)
	}
	return f
}

func (y *typer) record(s *Schema) *types.Type {
	if depth := y.open[s]; depth > 0 && y.recursionDepth <= 0 {
		panic(invalid("the Avro record %s holds itself", s.name).
			WithHint("set the option recursiveFieldMaxDepth, from 1 to %d", mostRecursionDepth))
	} else if depth > 0 && depth >= y.recursionDepth {
		return nil
	}
	y.open[s]++
	defer func() { y.open[s]-- }()
	var fields []types.Field
	for _, f := range s.fields {
		if typed := y.field(f.name, f.schema); typed.Type != nil {
			fields = append(fields, typed)
		}
	}
	return types.Struct(fields...)
}

func (y *typer) union(members []*Schema) *types.Type {
	if len(members) == 1 {
		return y.field("", members[0]).Type
	}
	if wider := widest(members); wider != nil {
		return primitiveTypes[wider.kind]
	}
	var fields []types.Field
	for i, member := range members {
		name := fmt.Sprint("member", i)
		if _, short := splitName(member.name); y.stableNames {
			name = y.memberPrefix + short
		}
		if slices.ContainsFunc(fields, func(f types.Field) bool { return strings.EqualFold(f.Name, name) }) {
			panic(invalid("two members of an Avro union would be named %s", name))
		}
		if t := y.field(name, member).Type; t != nil {
			fields = append(fields, types.Field{Name: name, Type: t, Nullable: true})
		}
	}
	return types.Struct(fields...)
}

func scalarType(s *Schema) *types.Type {
	switch {
	case s.logical == customDecimal:
		panic(diag.Unsupported("the logical type %s of Avro", customDecimal))
	case s.logical == "decimal" && s.precision > types.MaxPrecision:
		panic(diag.New(diag.DecimalPrecisionExceedsMaxPrecision,
			"an Avro decimal has %d digits, and a decimal at most %d", s.precision, types.MaxPrecision))
	case s.logical == "decimal":
		return types.Decimal(s.precision, s.scale)
	case logicalTypes[s.logical] != nil:
		return logicalTypes[s.logical]
	case s.sparkType == "" || s.kind != "int" && s.kind != "long":
		return primitiveTypes[s.kind]
	}
	t, err := types.FromJSON(value.QuoteJSON(strings.ToLower(s.sparkType)))
	if err != nil || !t.IsInterval() {
		panic(diag.Unsupported("an Avro %s whose %s is %q", s.kind, sparkTypeProperty, s.sparkType))
	}
	return t
}
