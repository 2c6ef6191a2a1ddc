package datetime

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/incql/incql/ir/diag"
)

// Dialect is the Java class by whose rules Spark 2 took a pattern.
type Dialect int

const (
	// Simple is a SimpleDateFormat that is not lenient, as functions use. S counts milliseconds.
	Simple Dialect = iota
	// Fast is the FastDateFormat of timestamps in CSV and JSON. A field that is too large carries over.
	Fast
	// FastDate is that of dates. Its values are midnights in UTC, whatever zone is given.
	FastDate
)

// Legacy is a compiled pattern under spark.sql.legacy.timeParserPolicy=LEGACY. It is safe for concurrent use.
type Legacy struct {
	source  string
	items   []item
	dialect Dialect
	// letters has the letter of each field.
	letters string
	// fractionUnits is how many of what S counts make a second.
	fractionUnits int64
	// centuryStart is the earliest time that a year of two digits stands for.
	centuryStart time.Time
}

// Formatter appends an instant as a clock in a zone shows it.
type Formatter interface {
	Append(out []byte, instant int64, zone *time.Location) ([]byte, error)
}

// NewFormatter compiles the pattern of a function that writes timestamps.
func NewFormatter(source string, isLegacy bool) (Formatter, error) {
	if isLegacy {
		return CompileLegacy(source, Simple)
	}
	return Compile(source, false)
}

// CompileLegacy reads a pattern of Spark 2.
func CompileLegacy(source string, dialect Dialect) (*Legacy, error) {
	if err := checkLength(source); err != nil {
		return nil, err
	}
	p := &Legacy{source: source, dialect: dialect, fractionUnits: 1000}
	p.centuryStart = time.Now().UTC().AddDate(-80, 0, 0)
	for rest := source; rest != ""; {
		it, size, isValid := item{text: rest[:1]}, 1, true
		switch letter := rest[0]; {
		case isLetter(letter):
			size = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			it, p.letters = item{letter: letter, count: size}, p.letters+rest[:1]
			isValid = strings.IndexByte("GyYMLwWDdFEuaHkKhmsSzZX", letter) >= 0 && (letter != 'X' || size < 4)
		case strings.HasPrefix(rest, "''"):
			size = 2
		case letter == '\'':
			it.text, size, isValid = quoted(rest)
		}
		if !isValid {
			return nil, invalidPattern(source)
		}
		p.items, rest = append(p.items, it), rest[size:]
	}
	switch digits := strings.Count(source, "S"); { // Spark counts those in quotes too
	case dialect == FastDate && p.has("zZX"):
		return nil, p.refusal("a time zone in a date")
	case dialect == Fast && digits > 9:
		return nil, p.refusal("a fraction of more than nine digits")
	case dialect == Fast:
		p.fractionUnits = int64(math.Pow10(digits))
	}
	return p, nil
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func (p *Legacy) has(letters string) bool { return strings.ContainsAny(p.letters, letters) }

func (p *Legacy) refusal(format string, args ...any) error {
	return diag.Unsupported("%s, with the pattern '%s' and spark.sql.legacy.timeParserPolicy set to LEGACY,",
		fmt.Sprintf(format, args...), p.source)
}

// Java's old calendar is Julian before this day, and skips the ten days before it.
var firstGregorianDay = time.Date(1582, time.October, 15, 0, 0, 0, 0, time.UTC)

// checkModelled refuses a clock time at which the old calendar or the old zones show a difference.
func (p *Legacy) checkModelled(wall time.Time, zone *time.Location) error {
	id := zone.String()
	switch {
	case strings.HasPrefix(id, "UT") && strings.ContainsAny(id, "+-"):
		return p.refusal("the time zone %s", id)
	case wall.Year() < 1 || wall.Year() > 200_000:
		return p.refusal("a year before 1 or after 200000")
	case wall.Year() < 1900 && !isAlwaysUTC(zone): // the answer depends on the zone of Spark's own machine
		return p.refusal("a time before 1900 in the zone %s", id)
	case wall.Year() == firstGregorianDay.Year() && wall.Month() == time.October && wall.Day() < 15:
		return p.refusal("a day on which the calendar changed")
	case wall.Year() <= firstGregorianDay.Year() && p.has("YwWDEu"):
		return p.refusal("a week, a weekday or a day of the year before 1583")
	}
	return nil
}

func isAlwaysUTC(zone *time.Location) bool {
	epoch := time.Unix(0, 0).In(zone)
	_, offset := epoch.Zone()
	start, end := epoch.ZoneBounds()
	return offset == 0 && start.IsZero() && end.IsZero()
}

// Append implements Formatter.
func (p *Legacy) Append(text []byte, instant int64, zone *time.Location) ([]byte, error) {
	if p.dialect == FastDate {
		zone = time.UTC
	}
	t := time.UnixMicro(instant).In(zone)
	if err := p.checkModelled(t, zone); err != nil {
		return nil, err
	}
	for _, it := range p.items {
		if it.isLegacyNumber() {
			n, width := p.number(it, t)
			text = appendNumber(text, n, width)
			continue
		}
		word, err := p.word(it, t)
		if err != nil {
			return nil, err
		}
		text = append(text, word...)
	}
	return text, nil
}

func (it item) isLegacyNumber() bool {
	isMonth := it.letter == 'M' || it.letter == 'L'
	return isMonth && it.count <= 2 || strings.IndexByte("yYwWDdFuHkKhmsS", it.letter) >= 0
}

// number returns a field, and the fewest digits to write it with.
func (p *Legacy) number(it item, t time.Time) (n, width int) {
	// A week starts on Sunday, and belongs to the year of its Saturday.
	daysToSaturday := int(time.Saturday - t.Weekday())
	saturday := time.Date(t.Year(), t.Month(), t.Day()+daysToSaturday, 0, 0, 0, 0, time.UTC)
	switch it.letter {
	case 'y':
		return p.year(it, t.Year())
	case 'Y':
		return p.year(it, saturday.Year())
	case 'M', 'L':
		n = int(t.Month())
	case 'w':
		n = (saturday.YearDay()-1)/7 + 1
	case 'W':
		n = (t.Day()+daysToSaturday-1)/7 + 1
	case 'D':
		n = t.YearDay()
	case 'd':
		n = t.Day()
	case 'F':
		n = (t.Day()-1)/7 + 1
	case 'u':
		n = (int(t.Weekday())+6)%7 + 1
	case 'H':
		n = t.Hour()
	case 'k':
		n = (t.Hour()+23)%24 + 1
	case 'K':
		n = t.Hour() % 12
	case 'h':
		n = (t.Hour()+11)%12 + 1
	case 'm':
		n = t.Minute()
	case 's':
		n = t.Second()
	case 'S':
		n = int(int64(t.Nanosecond()) * p.fractionUnits / int64(time.Second))
	}
	return n, it.count
}

func (p *Legacy) year(it item, year int) (n, width int) {
	switch {
	case it.count == 2:
		return year % 100, 2
	case p.dialect == Simple:
		return year, it.count
	}
	return year, max(it.count, 4)
}

func (p *Legacy) word(it item, t time.Time) (string, error) {
	_, offset := t.Zone()
	switch it.letter {
	case 'G':
		return "AD", nil
	case 'M', 'L':
		return it.name(t.Month().String()), nil
	case 'E':
		return it.name(t.Weekday().String()), nil
	case 'a':
		return halfNames[t.Hour()/12], nil
	case 'z':
		if strings.ContainsAny(t.Location().String(), "+-") || t.Year() < 1970 {
			return "", p.refusal("the name of the time zone %s in %d", t.Location(), t.Year())
		}
		return item{letter: 'z', count: min(it.count, 4)}.zoneText(t)
	case 'X':
		if it.count == 1 && offset != 0 {
			return item{letter: 'x', count: 2}.offsetText(offset)[:len("+hh")], nil
		}
		return it.offsetText(offset), nil
	case 'Z':
		switch {
		case p.dialect == Simple || it.count == 1:
			return item{letter: 'x', count: 2}.offsetText(offset), nil
		case it.count == 2:
			return item{letter: 'X', count: 3}.offsetText(offset), nil
		}
		return item{letter: 'x', count: 3}.offsetText(offset), nil
	}
	return it.text, nil
}
