package records

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/datetime"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// parser reads one value of a type, or reports that the text is none.
type parser func(text string) (value.Value, bool)

// timeParser is the parser of a date or a timestamp.
type timeParser func(text string) (int64, bool)

func (read timeParser) boxed(text string) (value.Value, bool) { return read(text) }

// reads reports whether there is a parser, and it takes a text.
func (read timeParser) reads(text string) bool {
	if read == nil {
		return false
	}
	_, ok := read(text)
	return ok
}

// spelling is how a format writes and reads dates, times and decimals.
type spelling struct {
	options Options
	zone    *time.Location
	// legacy says that the patterns of dates and timestamps are those of Spark 2, which had no timestamp_ntz.
	legacy bool
}

func newSpelling(o Options, sessionZone string) spelling {
	o.Only("locale", "en-US", "en")
	o.Only("singleVariantColumn")
	return spelling{o, o.Zone(sessionZone), o.HasLegacyTime()}
}

var timeOptions = map[types.Kind]struct{ name, written string }{
	types.KindDate:         {"dateFormat", "yyyy-MM-dd"},
	types.KindTimestamp:    {"timestampFormat", "yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]"},
	types.KindTimestampNTZ: {"timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss[.SSS]"},
}

func compile(source string, parsing bool) *datetime.Pattern {
	pattern, err := datetime.Compile(source, parsing)
	if err != nil {
		panic(diag.From(err))
	}
	return pattern
}

// timeParser reads a date or a timestamp by its option's pattern, or without one as a cast does.
func (s spelling) timeParser(t *types.Type) timeParser {
	if s.isLegacy(t) {
		return s.legacyParser(t)
	}
	source, given := s.options.Lookup(timeOptions[t.Kind].name)
	if !given {
		return s.castParser(t)
	}
	strict := s.patternParser(t, source)
	if t.Kind == types.KindTimestampNTZ || !s.options.Flag("enableDateTimeParsingFallback", false) {
		return strict
	}
	return either(strict, s.castParser(t))
}

func either(first, second timeParser) timeParser {
	return func(text string) (int64, bool) {
		if v, ok := first(text); ok {
			return v, true
		}
		return second(text)
	}
}

func (s spelling) castParser(t *types.Type) timeParser {
	switch {
	case t.Kind == types.KindTimestamp:
		return func(text string) (int64, bool) { return value.ParseTimestamp(text, s.zone) }
	case t.Kind == types.KindTimestampNTZ:
		return func(text string) (int64, bool) {
			parsed, ok := value.ScanTimestamp(text)
			return parsed.Wall, ok && parsed.Zone == nil && !parsed.TimeOnly
		}
	case s.options.Flag("enableDateTimeParsingFallback", true):
		return value.ParseDate
	}
	return s.patternParser(t, timeOptions[t.Kind].written)
}

// otherParser reads a type that has no parser of its own, as a cast does.
func (s spelling) otherParser(t *types.Type) parser {
	convert := value.Casting{Zone: s.zone}.Cast(types.String, t)
	return func(text string) (value.Value, bool) {
		v, err := convert(text)
		return v, err == nil
	}
}

func (s spelling) patternParser(t *types.Type, source string) timeParser {
	pattern := compile(source, true)
	return func(text string) (int64, bool) {
		wall, zone, err := pattern.Parse(text)
		switch {
		case err != nil && diag.From(err).IsRefusal():
			panic(diag.From(err))
		case err != nil:
			return 0, false
		case t.Kind == types.KindDate:
			return value.FloorDiv(wall, value.MicrosPerDay), true
		case t.Kind == types.KindTimestampNTZ:
			return wall, zone == nil
		case zone == nil:
			zone = s.zone
		}
		return value.FromWall(wall, zone), true
	}
}

// parseFloat is Java's parseDouble, which unlike a cast knows each of the special values in one spelling.
func parseFloat(text string, bits int) (float64, bool) {
	x, ok := value.ParseFloat(text, bits)
	if ok && (math.IsNaN(x) || math.IsInf(x, 0)) && !strings.ContainsAny(text, "0123456789") {
		word := strings.TrimLeft(strings.TrimSpace(text), "+-")
		return x, word == "NaN" || word == "Infinity"
	}
	return x, ok
}

// scanDecimal reads a decimal, in which commas mean nothing.
func scanDecimal(text string) (unscaled *big.Int, scale int, ok bool) {
	if text == "" || text[0] <= ' ' || text[len(text)-1] <= ' ' {
		return nil, 0, false
	}
	return value.ParseDecimal(strings.ReplaceAll(text, ",", ""))
}

func decimalParser(t *types.Type) parser {
	return func(text string) (value.Value, bool) {
		unscaled, scale, ok := scanDecimal(text)
		if !ok {
			return nil, false
		}
		v, err := value.FitDecimal(unscaled, scale, t)
		return v, err == nil
	}
}

func digits(unscaled *big.Int) int { return len(strings.TrimPrefix(unscaled.String(), "-")) }

// NumberType returns the type that Spark infers for a text that is a number, or else nil.
func NumberType(text string) *types.Type {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && n == int64(int32(n)) {
		return types.Int
	} else if err == nil {
		return types.Long
	}
	if t := wholeDecimalType(text); t != nil {
		return t
	}
	if _, ok := parseFloat(text, 64); ok {
		return types.Double
	}
	return nil
}

func wholeDecimalType(text string) *types.Type {
	if point := strings.IndexByte(text, '.'); point >= 0 && point < len(text)-1 && !strings.ContainsAny(text, "eE") {
		return nil // spares the usual fraction the arithmetic below
	}
	if unscaled, scale, ok := scanDecimal(text); ok && scale == 0 && !strings.Contains(text, ",") &&
		digits(unscaled) <= types.MaxPrecision {
		return types.Decimal(digits(unscaled), 0)
	}
	return nil
}

// WiderNumber returns the type that inference gives a column with numbers of both types.
func WiderNumber(a, b *types.Type) *types.Type {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	if b.Kind != types.KindDecimal {
		return b
	}
	a = a.AsDecimal()
	scale := max(a.Scale, b.Scale)
	if precision := max(a.Precision-a.Scale, b.Precision-b.Scale) + scale; precision <= types.MaxPrecision {
		return types.Decimal(precision, scale)
	}
	return types.Double
}
