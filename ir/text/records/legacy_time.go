package records

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/datetime"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// timeParserKey is a config key that reaches a format as an option.
const timeParserKey = "spark.sql.legacy.timeParserPolicy"

// HasLegacyTime reports whether the patterns of dates and timestamps are those of Spark 2.
// Those of a tidy read are our own guesses, which no key of Spark's may give another meaning.
func (o Options) HasLegacyTime() bool {
	return o[timeParserKey] == "LEGACY" && !o.Flag("tidy", false)
}

// SetLegacyTime decides HasLegacyTime, whatever a user's own options say.
func (o Options) SetLegacyTime(isLegacy bool) {
	delete(o, timeParserKey)
	if isLegacy {
		o[timeParserKey] = "LEGACY"
	}
}

func (s spelling) isLegacy(t *types.Type) bool {
	return s.legacy && (t.Kind == types.KindDate || t.Kind == types.KindTimestamp)
}

func (s spelling) legacyPattern(t *types.Type) *datetime.Legacy {
	source, dialect := "yyyy-MM-dd'T'HH:mm:ss.SSSXXX", datetime.Fast
	if t.Kind == types.KindDate {
		source, dialect = "yyyy-MM-dd", datetime.FastDate
	}
	pattern, err := datetime.CompileLegacy(s.options.Text(timeOptions[t.Kind].name, source), dialect)
	if err != nil {
		panic(diag.From(err))
	}
	return pattern
}

// legacyParser reads what does not fit the pattern as a cast does, but for a "GMT" in it.
func (s spelling) legacyParser(t *types.Type) timeParser {
	byPattern := s.legacyPatternParser(t)
	if !s.options.Flag("enableDateTimeParsingFallback", true) {
		return byPattern
	}
	cast := s.castParser(t)
	return either(byPattern, func(text string) (int64, bool) { return cast(strings.Replace(text, "GMT", "", 1)) })
}

func (s spelling) legacyPatternParser(t *types.Type) timeParser {
	pattern := s.legacyPattern(t)
	return func(text string) (int64, bool) {
		parsed, err := pattern.Parse(text, s.zone)
		if err != nil && diag.From(err).IsRefusal() {
			panic(diag.From(err))
		}
		if t.Kind == types.KindDate {
			parsed = value.FloorDiv(parsed, value.MicrosPerDay)
		}
		return parsed, err == nil
	}
}
