package records

import (
	"math"
	"strconv"
	"strings"

	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// CSV reads the fields of CSV records as values. It is safe for concurrent use.
type CSV struct {
	*Splitter
	spelling
	nan, infinity, minusInfinity string
	// anyCase reads inf and nan too, as pandas writes them.
	anyCase bool
	// decimalMark and groupMark, if set, are how the file writes numbers.
	decimalMark, groupMark string
	// missing lists more texts that stand for null in a column of any type but string.
	missing []string
}

// NewCSV reads the options of a CSV reader.
func NewCSV(o Options, sessionZone string) *CSV {
	c := &CSV{
		Splitter: newSplitter(o), spelling: newSpelling(o, sessionZone),
		nan: o.Text("nanValue", "NaN"), infinity: o.Text("positiveInf", "Inf"), minusInfinity: o.Text("negativeInf", "-Inf"),
		decimalMark: o.Text("decimalMark", ""), groupMark: o.Text("groupMark", ""), anyCase: o.Flag("tidy", false),
	}
	if missing, ok := o.Lookup("missingValues"); ok {
		c.missing = strings.Split(missing, ",")
	}
	return c
}

// Parser returns what reads a field as a value of the type, and reports whether it is one.
func (c *CSV) Parser(t *types.Type) func(field string) (value.Value, bool) {
	parse, missing := c.parser(t), c.missing
	if t.Kind == types.KindString {
		missing = nil
	}
	return func(field string) (value.Value, bool) {
		if field == c.nullText {
			return nil, true
		}
		if v, ok := parse(field); ok {
			return v, true
		}
		for _, text := range missing {
			if field == text {
				return nil, true
			}
		}
		return nil, false
	}
}

// Appender is Parser for a column. It appends a null for a field that is no value of the type.
func (c *CSV) Appender(t *types.Type) func(field string, out *vector.Builder) bool {
	parse, try := c.Parser(t), c.shortcut(t)
	if t.Kind == types.KindString {
		return func(field string, out *vector.Builder) bool {
			if field == c.nullText {
				out.Null()
			} else {
				out.Text(field)
			}
			return true
		}
	}
	return func(field string, out *vector.Builder) bool {
		if try != nil && field != c.nullText && try(field, out) {
			return true
		}
		v, ok := parse(field)
		out.Value(v)
		return ok
	}
}

func (c *CSV) shortcut(t *types.Type) shortcut {
	switch {
	case t.Kind == types.KindBoolean:
		return booleanShortcut
	case t.IsDateTime():
		return c.timeParser(t).shortcut
	case t.IsNumeric() && c.decimalMark+c.groupMark == "" &&
		!strings.ContainsAny(c.nan+c.infinity+c.minusInfinity, "0123456789"):
		return numberShortcut(t)
	}
	return nil
}

func (c *CSV) parser(t *types.Type) parser {
	switch {
	case t.IsNumeric() && c.decimalMark+c.groupMark != "":
		parse := c.numberParser(t)
		return func(text string) (value.Value, bool) {
			if plain, ok := PlainNumber(text, c.decimalMark, c.groupMark); ok {
				return parse(plain)
			}
			return nil, false
		}
	case t.IsNumeric():
		return c.numberParser(t)
	case t.IsDateTime():
		return c.timeParser(t).boxed
	case t.Kind == types.KindString:
		return func(text string) (value.Value, bool) { return text, true }
	case t.Kind == types.KindBoolean:
		return parseBoolean
	}
	return c.otherParser(t)
}

func parseBoolean(text string) (value.Value, bool) {
	yes := strings.EqualFold(text, "true")
	return yes, yes || strings.EqualFold(text, "false")
}

func (c *CSV) numberParser(t *types.Type) parser {
	if t.Kind == types.KindDecimal {
		return decimalParser(t)
	}
	bits := value.Bits(t)
	if t.IsIntegral() {
		return func(text string) (value.Value, bool) {
			n, err := strconv.ParseInt(text, 10, bits)
			return n, err == nil
		}
	}
	return func(text string) (value.Value, bool) {
		switch text {
		case c.nan:
			return math.NaN(), true
		case c.infinity:
			return math.Inf(1), true
		case c.minusInfinity:
			return math.Inf(-1), true
		}
		if c.anyCase {
			return value.ParseFloat(text, bits)
		}
		return parseFloat(text, bits)
	}
}

// PlainNumber respells a number that has these marks with a point and no groups. Groups must be of three digits.
func PlainNumber(text, decimalMark, groupMark string) (string, bool) {
	if decimalMark == "" {
		decimalMark = "."
	}
	whole, fraction, hasFraction := strings.Cut(text, decimalMark)
	if groupMark != "" && strings.Contains(whole, groupMark) {
		groups := strings.Split(whole, groupMark)
		for i, group := range groups {
			if lead := strings.TrimLeft(group, "+-"); i == 0 && (lead == "" || len(lead) > 3 || lead[0] == '0') ||
				i > 0 && len(group) != 3 {
				return "", false
			}
		}
		whole = strings.Join(groups, "")
	}
	if strings.ContainsAny(whole, ".,") || strings.ContainsAny(fraction, ".,") {
		return "", false
	} else if hasFraction {
		return whole + "." + fraction, true
	}
	return whole, true
}

// Names returns the names of the columns: those of a header, made distinct, or without one _c0, _c1 and so on.
func (c *CSV) Names(first []string, isHeader, caseSensitive bool) []string {
	fold, count := strings.ToLower, map[string]int{}
	if caseSensitive {
		fold = strings.Clone
	}
	for _, name := range first {
		count[fold(name)]++
	}
	names := make([]string, len(first))
	for i, name := range first {
		switch {
		case !isHeader || name == "" || name == c.nullText:
			name = "_c" + strconv.Itoa(i)
		case count[fold(name)] > 1:
			name += strconv.Itoa(i)
		}
		names[i] = strings.Clone(name)
	}
	return names
}
