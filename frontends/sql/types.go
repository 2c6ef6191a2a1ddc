package sql

import (
	"encoding/json"
	"math"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
)

const maxTimePrecision = 6

// dataType: ARRAY '<' type '>' | MAP '<' type ',' type '>' | STRUCT '<' field, ... '>' | INTERVAL units? | name
// ('(' integer, ... ')')?
func (p *parser) dataType() *types.Type {
	defer p.restore(p.depth)
	p.deepen()
	start := p.at
	if !p.peek().isName() {
		p.expected("a type")
	}
	switch word := strings.ToUpper(p.name()); word {
	case "ARRAY":
		p.openType(start, diag.IncompleteTypeDefinitionArray, "ARRAY<INT>")
		element := p.dataType()
		p.expect(">")
		return types.Array(element, true)
	case "MAP":
		p.openType(start, diag.IncompleteTypeDefinitionMap, "MAP<STRING, INT>")
		key := p.dataType()
		p.expect(",")
		value := p.dataType()
		p.expect(">")
		if err := types.Map(key, value, true).CheckMapKeys(); err != nil {
			panic(diag.From(err).At(p.span(start)))
		}
		return types.Map(key, value, true)
	case "STRUCT":
		if p.accept("<>") || p.accept("<", ">") {
			return types.Struct()
		}
		p.openType(start, diag.IncompleteTypeDefinitionStruct, "STRUCT<a: INT>")
		fields := list(p, p.field)
		p.expect(">")
		return types.Struct(fields...)
	case "INTERVAL":
		return p.intervalType(start)
	case "GEOMETRY", "GEOGRAPHY":
		p.use("geospatial_type", start)
		return nil
	default:
		return p.atomicType(start, word)
	}
}

func (p *parser) openType(start int, code diag.Code, example string) {
	if !p.accept("<") {
		p.fail(start, code, "the type needs its contents, as in %s", example)
	}
}

// field: name ':'? type (NOT NULL)? (COMMENT string)?
func (p *parser) field() types.Field {
	field := types.Field{Name: p.name()}
	p.accept(":")
	field.Type = p.dataType()
	field.Nullable = !p.accept("NOT", "NULL")
	if p.accept("COMMENT") {
		comment, _ := json.Marshal(map[string]string{"comment": p.stringValue()}) // strings always marshal
		field.Metadata = string(comment)
	}
	return field
}

// intervalType: (unit (TO unit)?)?
func (p *parser) intervalType(start int) *types.Type {
	from, _, ok := intervalUnit(p.acceptAny("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"))
	switch {
	case !ok:
		return types.CalendarInterval
	case !p.accept("TO"):
		return types.Interval(from, from)
	}
	to, _, _ := intervalUnit(p.expectAny("MONTH", "HOUR", "MINUTE", "SECOND"))
	if from >= to || from <= types.Month && to > types.Month {
		p.fail(start, diag.InvalidStatement, "there is no interval from %s to %s", from, to)
	}
	return types.Interval(from, to)
}

func (p *parser) atomicType(start int, word string) *types.Type {
	var sizes []int
	if p.is("(") {
		sizes = group(p, func() int {
			if p.is("-") {
				p.expected("a size")
			}
			return int(min(p.integerValue(), math.MaxInt32))
		})
	}
	t := p.sizedType(start, word, sizes)
	if t == nil && sizes == nil {
		t = plainType(word)
	}
	switch {
	case word == "UNKNOWN" && p.Open:
		return types.Unknown
	case t == nil:
		p.fail(start, diag.UnsupportedDatatype, "there is no type %s", p.span(start).Text())
	case t == types.Timestamp && p.accept("WITHOUT", "TIME", "ZONE"):
		return types.TimestampNTZ
	case t.Kind == types.KindTime:
		p.accept("WITHOUT", "TIME", "ZONE")
	case word == "TIMESTAMP" && p.Rules.WallTimestamps():
		return types.TimestampNTZ
	case t.Kind == types.KindString && p.accept("COLLATE"):
		return p.collatedType(start, t)
	}
	return t
}

// collatedType: collation
func (p *parser) collatedType(start int, t *types.Type) *types.Type {
	collated := types.Collated(p.collation())
	switch {
	case t.Length == 0:
		return collated
	case collated.Collation == "":
	case p.Dry && p.declared != nil:
		p.unmodelled("collation", "a collation for CHAR or VARCHAR")
	default:
		panic(diag.Unsupported("a collation for CHAR or VARCHAR").WithHint("use STRING").At(p.span(start)))
	}
	return t
}

func (p *parser) sizedType(start int, word string, sizes []int) *types.Type {
	switch {
	case (word == "DECIMAL" || word == "DEC" || word == "NUMERIC") && len(sizes) <= 2:
		size := [2]int{10, 0}
		copy(size[:], sizes)
		if size[0] > types.MaxPrecision {
			p.fail(start, diag.DecimalPrecisionExceedsMaxPrecision, "a decimal holds at most %d digits", types.MaxPrecision)
		}
		if size[0] == 0 && size[1] == 0 {
			panic(diag.Unsupported("a decimal without digits").At(p.span(start)))
		}
		if size[1] > size[0] {
			p.fail(start, diag.InvalidStatement, "a decimal's scale cannot be more than its precision")
		}
		return types.Decimal(size[0], size[1])
	case (word == "CHAR" || word == "CHARACTER" || word == "VARCHAR") && len(sizes) <= 1:
		if sizes == nil {
			p.fail(start, diag.DatatypeMissingSize, "%s needs a length, as in %[1]s(10)", word)
		}
		return types.Char(sizes[0], word != "VARCHAR")
	case word == "TIME" && len(sizes) <= 1:
		precision := append(sizes, maxTimePrecision)[0]
		if precision > maxTimePrecision {
			p.fail(start, diag.UnsupportedTimePrecision, "a time has at most %d fractional digits", maxTimePrecision)
		}
		return types.Time(precision)
	}
	return nil
}

func plainType(word string) *types.Type {
	switch word {
	case "BOOLEAN":
		return types.Boolean
	case "TINYINT", "BYTE":
		return types.Byte
	case "SMALLINT", "SHORT":
		return types.Short
	case "INT", "INTEGER":
		return types.Int
	case "BIGINT", "LONG":
		return types.Long
	case "FLOAT", "REAL":
		return types.Float
	case "DOUBLE":
		return types.Double
	case "STRING":
		return types.String
	case "BINARY":
		return types.Binary
	case "DATE":
		return types.Date
	case "TIMESTAMP", "TIMESTAMP_LTZ":
		return types.Timestamp
	case "TIMESTAMP_NTZ":
		return types.TimestampNTZ
	case "VARIANT":
		return types.Variant
	case "VOID":
		return types.Void
	}
	return nil
}
