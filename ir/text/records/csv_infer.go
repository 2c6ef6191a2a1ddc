package records

import (
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// CSVTypes infers the types of CSV columns. It is safe for concurrent use.
type CSVTypes struct {
	*CSV
	date, timestamp timeParser // date is nil unless dates are preferred
	// datesAreTimestamps says that a column of dates can be read as one of timestamps.
	datesAreTimestamps bool
}

// Inference returns the inference under the reader's options.
func (c *CSV) Inference() *CSVTypes {
	if c.legacy { // which infers no dates
		return &CSVTypes{CSV: c, timestamp: c.legacyPatternParser(types.Timestamp)}
	}
	o, dates := c.options, timeOptions[types.KindDate]
	i := &CSVTypes{CSV: c, timestamp: c.castParser(types.Timestamp)}
	pattern := o.Text(dates.name, dates.written)
	if o.Flag("preferDate", true) {
		i.date = c.patternParser(types.Date, pattern)
	}
	i.datesAreTimestamps = pattern == dates.written
	if source, ok := o.Lookup(timeOptions[types.KindTimestamp].name); ok {
		i.timestamp, i.datesAreTimestamps = c.patternParser(types.Timestamp, source), false
	}
	return i
}

// Widen returns the type of a column that had the type so far, void at first, once it also holds a field.
func (i *CSVTypes) Widen(soFar *types.Type, field string) *types.Type {
	if field == "" || field == i.nullText || soFar.Kind == types.KindString || isPlainValueOf(soFar, field) {
		return soFar
	}
	return i.Merge(soFar, i.typeOf(field, soFar.Kind))
}

func isPlainValueOf(t *types.Type, field string) (ok bool) {
	if t.IsIntegral() {
		_, ok = value.PlainInteger(field, value.Bits(t))
	} else if t.Kind == types.KindDouble {
		_, ok = value.ScanPlain(field)
	}
	return ok
}

// typeOf tries the types in a fixed order, starting from that of the column so far.
func (i *CSVTypes) typeOf(field string, from types.Kind) *types.Type {
	_, isBoolean := parseBoolean(field)
	if from != types.KindBoolean && from <= types.KindDouble {
		if from != types.KindDouble {
			if t := NumberType(field); t != nil && (from != types.KindDecimal || !t.IsIntegral()) {
				return t
			} else if t := wholeDecimalType(field); t != nil {
				return t
			}
		}
		if _, ok := parseFloat(field, 64); ok || field == i.nan || field == i.infinity || field == i.minusInfinity {
			return types.Double
		}
	}
	switch {
	case from != types.KindBoolean && from <= types.KindDate && i.date.reads(field):
		return types.Date
	case from != types.KindBoolean && i.timestamp.reads(field):
		return types.Timestamp
	case isBoolean:
		return types.Boolean
	}
	return types.String
}

// Merge returns the type of a column of which one part has the type a, and another the type b.
func (i *CSVTypes) Merge(a, b *types.Type) *types.Type {
	switch {
	case a == b || b.Kind == types.KindVoid:
		return a
	case a.Kind == types.KindVoid:
		return b
	case a.IsNumeric() && b.IsNumeric():
		return WiderNumber(a, b)
	case a.IsDateTime() && b.IsDateTime() && i.datesAreTimestamps:
		return types.Timestamp
	}
	return types.String
}
