package main

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/types"
)

var scalarTypes = []*types.Type{
	types.Boolean, types.Byte, types.Short, types.Int, types.Int, types.Long, types.Float, types.Double, types.Double,
	types.Decimal(5, 2), types.Decimal(18, 6), types.Decimal(38, 0), types.Decimal(38, 18), types.String,
	types.String, types.String,
	types.Binary, types.Date, types.Timestamp, types.TimestampNTZ, types.YearToMonth, types.DayToSecond,
	types.Time(6), types.Collated(types.LowerCollation), types.Collated("UNICODE_CI"),
}

var members = map[function.Class]func(*types.Type) bool{
	function.ClassNumeric:   (*types.Type).IsNumeric,
	function.ClassIntegral:  (*types.Type).IsIntegral,
	function.ClassFloating:  (*types.Type).IsFloating,
	function.ClassInterval:  (*types.Type).IsInterval,
	function.ClassDecimal:   func(t *types.Type) bool { return t.Kind == types.KindDecimal },
	function.ClassTime:      func(t *types.Type) bool { return t.Kind == types.KindTime },
	function.ClassDaytime:   func(t *types.Type) bool { return t.Kind == types.KindDayTime },
	function.ClassYearmonth: func(t *types.Type) bool { return t.Kind == types.KindYearMonth },
}

// each puts each of the texts, which bars separate, in the place of a template's #.
func each(template, texts string) (all []string) {
	for text := range strings.SplitSeq(texts, "¦") {
		all = append(all, strings.ReplaceAll(template, "#", text))
	}
	return all
}

// The clocks of New York skip 2024-03-10 02:30 and repeat 2024-11-03 01:30; those of Lord Howe skip 2024-10-06 02:15.
const instants = "1970-01-01 00:00:00¦1969-12-31 23:59:59.999999¦2024-02-29 12:34:56.789¦2024-03-10 " +
	"02:30:00¦2024-11-03 01:30:00¦" +
	"2024-10-06 02:15:00¦2023-01-31 23:59:59¦2020-12-31 00:00:00.000001¦1900-01-01 00:00:00¦9999-12-30 23:59:59"

var edges = map[types.Kind][]string{
	types.KindVoid:    {"NULL"},
	types.KindBoolean: {"true", "false"},
	types.KindByte:    each("#Y", "0¦1¦-1¦7¦127¦-128"),
	types.KindShort:   each("#S", "0¦1¦-2¦300¦32767¦-32768"),
	types.KindInt:     each("#", "0¦1¦-1¦2¦3¦-3¦5¦12¦31¦64¦2024¦2147483647¦-2147483648"),
	types.KindLong: each("#L",
		"0¦1¦-1¦3¦-7¦65¦1700000000¦4294967296¦9007199254740993¦9223372036854775807¦-9223372036854775808"),
	types.KindFloat: each("float('#')", "0¦-0.0¦1¦0.1¦-2.5¦16777216¦3.4028235E38¦1.4E-45¦NaN¦Infinity¦-Infinity"),
	types.KindDouble: each("double('#')",
		"0¦-0.0¦1¦-1¦0.1¦0.5¦2.5¦-3.5¦1234.5678¦1e7¦1e-5¦9.3e18¦1.7976931348623157E308¦4.9E-324¦NaN¦Infinity¦-Infinity"),
	types.KindString: each("'#'",
		`¦ ¦a¦abc¦ABC def¦ a b ¦a,b,,c¦é¦Straße¦İı¦日本語¦😀x¦a\nb¦%_¦\\¦it\'s¦0¦1¦-7¦ 12 ¦1.50¦1e3¦2147483648¦true¦NaN¦null¦`+
			`2024-02-29¦2024-03-10 02:30:00¦2024-1-5T1:2:3Z`),
	types.KindBinary: each("X'#'", "¦00¦61¦616263¦C3A9¦3132¦2061¦7F00"),
	types.KindDate: each("DATE'#'",
		"1970-01-01¦1969-12-31¦2024-02-29¦2023-01-31¦2024-03-10¦2021-01-03¦2024-12-30¦1582-10-10¦0001-01-01¦9999-12-31"),
	types.KindTime:         each("TIME'#'", "00:00:00¦00:00:00.000001¦09:08:01.5¦12:00:00¦23:59:59.999999"),
	types.KindTimestamp:    each("TIMESTAMP'#'", instants),
	types.KindTimestampNTZ: each("TIMESTAMP_NTZ'#'", instants),
	types.KindYearMonth:    each("INTERVAL '#' YEAR TO MONTH", "0-0¦0-1¦-0-1¦1-0¦-2-11¦100-6¦178956970-7"),
	types.KindDayTime: each("INTERVAL '#' DAY TO SECOND",
		"0 0:0:0¦1 0:0:0¦-0 0:0:0.000001¦0 1:30:0¦-31 23:59:59.5¦36500 0:0:1"),
	types.KindCalendarInterval: each("make_interval(#)", "0¦0, 1¦0, 0, 0, 1¦-1, 1, 0, -2, 3, 4, 5.5"),
	types.KindVariant: each("parse_json('#')",
		`null¦1¦-2.50¦1e300¦"1"¦"x"¦true¦[1,"a",null]¦{"a":{"b":[1]},"c":1.5}¦[]`),
}

// edgeValues returns the SQL of values of a type.
func (g *generator) edgeValues(t *types.Type) (values []string) {
	typed := "CAST(# AS " + t.SQL() + ")"
	if t.Kind == types.KindDecimal {
		most := strings.Repeat("9", t.Precision-t.Scale) + "." + strings.Repeat("9", t.Scale)
		least := "0." + strings.Repeat("0", max(t.Scale-1, 0)) + "1"
		return each(typed, "0¦1¦-1¦2.5¦-0.5¦12.345¦59.99¦100¦'"+most+"'¦'-"+most+"'¦'"+least+"'")
	} else if t.Collation != "" {
		return each("CAST('#' AS "+t.SQL()+")",
			"¦ ¦a¦A¦a ¦abc¦ABC¦aBc def¦a,B,,c¦é¦É¦e¦Straße¦STRASSE¦İı¦i¦1¦-7¦true¦2024-02-29")
	} else if !t.IsNested() {
		return edges[t.Kind]
	}
	part := func(t *types.Type) string {
		if g.oneIn(6) {
			return "NULL"
		}
		return g.pick(g.edgeValues(t)...)
	}
	for size := range 5 {
		var parts []string
		for _, f := range t.Fields {
			parts = append(parts, part(f.Type))
		}
		for i := 0; i < size && t.Element != nil; i++ {
			if keys := g.keys(t); keys == nil {
				parts = append(parts, part(t.Element))
			} else if i < len(keys) {
				parts = append(parts, keys[(size+i)%len(keys)], part(t.Element))
			}
		}
		values = append(values, each(typed, t.Kind.String()+"("+strings.Join(parts, ", ")+")")...)
	}
	return values
}

// keys returns distinct keys of a map, or nil for an array.
func (g *generator) keys(t *types.Type) []string {
	if t.Key == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(g.edgeValues(t.Key)), func(key string) bool {
		return strings.Contains(key, "-0.") || strings.Contains(key, "'0.")
	})
}
