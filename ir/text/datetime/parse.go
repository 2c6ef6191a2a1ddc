package datetime

import (
	"math"
	"strings"
	"time"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/value"
)

// The fields that a text may give.
const (
	year = iota
	era
	month
	day
	dayOfYear
	julianDay
	half
	hour
	hourOfHalf
	minute
	second
	nanosecond
	fieldCount
)

// reader is the state of one parse. A copy of it undoes an optional section.
type reader struct {
	rest    string
	fields  [fieldCount]int
	given   [fieldCount]bool
	zone    *time.Location
	invalid bool // a field is out of range
	refusal error
}

// Parse reads a text as a timestamp_ntz, and the zone that it names, if any.
// Absent fields are those of 1970-01-01 00:00.
func (p *Pattern) Parse(text string) (wall int64, zone *time.Location, err error) {
	r := reader{rest: text}
	if _, ok := r.section(p.items); ok && r.rest == "" {
		date, isDate := r.date(p.hasEra)
		midnight, inRange := value.Midnight(date)
		if clock := r.clock(); isDate && inRange && !r.invalid {
			return midnight + clock, r.zone, nil
		} else if isDate && !r.invalid {
			return 0, nil, diag.New(diag.DatetimeOverflow, "'%s' lies beyond the range of timestamps", text)
		}
	}
	if r.refusal != nil {
		return 0, nil, r.refusal
	}
	return 0, nil, diag.New(diag.CannotParseTimestamp, "'%s' is no date or time of the form %s", text, p.source)
}

// section reads items up to the bracket that closes them, and returns those after it.
func (r *reader) section(items []item) (after []item, ok bool) {
	for ok = true; len(items) > 0; {
		it := &items[0]
		switch items = items[1:]; it.letter {
		case ']':
			return items, ok
		case '[':
			inner := *r
			var matched bool
			if items, matched = inner.section(items); matched {
				*r = inner
			}
		default:
			ok = ok && r.read(it)
		}
	}
	return nil, ok
}

func (r *reader) accept(text string) bool {
	isSameMark := len(text) == 1 && r.rest != "" && r.rest[0] == text[0]
	found := isSameMark || len(r.rest) >= len(text) && strings.EqualFold(r.rest[:len(text)], text)
	if found {
		r.rest = r.rest[len(text):]
	}
	return found
}

// set fails if the field has another value already.
func (r *reader) set(field, n int) bool {
	same := !r.given[field] || r.fields[field] == n
	r.fields[field], r.given[field] = n, true
	return same
}

func (r *reader) word(field int, words []string) bool {
	for i, word := range words {
		if r.accept(word) {
			return r.set(field, i)
		}
	}
	return false
}

func (r *reader) read(it *item) bool {
	switch it.letter {
	case 0:
		return r.accept(it.text)
	case 'G':
		return r.word(era, eraNames[it.count/4])
	case 'a':
		return r.word(half, halfNames)
	case 'V', 'z', 'O', 'X', 'x', 'Z':
		return r.readZone(*it)
	}
	fewest, most := it.fewest, it.most
	if most == 0 {
		for m := time.January; m <= time.December; m++ {
			if r.accept(it.name(m.String())) {
				return r.set(month, int(m))
			}
		}
		return false
	}
	n, digits, ok := r.number(it, fewest, most)
	return ok && r.store(it, n, digits)
}

// number reads digits. A year of four or more letters has a plus exactly if it has more digits than those.
func (r *reader) number(it *item, fewest, most int) (n, digits int, ok bool) {
	padded := it.letter == 'y' && it.count >= 4
	negative := most > 9 && r.accept("-")
	positive := padded && !negative && r.accept("+")
	for digits < len(r.rest) && digits < most+it.reserved && r.rest[digits]-'0' <= 9 {
		digits++
	}
	if digits < fewest {
		return 0, 0, false
	}
	digits = max(fewest, digits-it.reserved)
	fits := true
	for _, digit := range []byte(r.rest[:digits]) {
		n = 10*n + int(digit-'0')
		fits = fits && n >= 0 // there are at most 19 digits, so an overflow shows in the sign
	}
	if r.rest = r.rest[digits:]; negative {
		return -n, digits, fits && n != 0
	}
	return n, digits, fits && (!padded || positive == (digits > fewest))
}

func (r *reader) store(it *item, n, digits int) bool {
	within := func(low, high int) int {
		r.invalid = r.invalid || n < low || n > high
		return n
	}
	switch it.letter {
	case 'y':
		if it.count == 2 {
			n += 2000
		}
		return r.set(year, within(-999_999, 999_999))
	case 'M', 'L':
		return r.set(month, within(1, 12))
	case 'd':
		return r.set(day, within(1, 31))
	case 'D':
		return r.set(dayOfYear, within(1, 366))
	case 'g':
		return r.set(julianDay, within(math.MinInt32, math.MaxInt32))
	case 'H':
		return r.set(hour, within(0, 23))
	case 'k':
		return r.set(hour, within(1, 24)%24)
	case 'K':
		return r.set(hourOfHalf, within(0, 11))
	case 'h':
		return r.set(hourOfHalf, within(1, 12)%12)
	case 'm':
		return r.set(minute, within(0, 59))
	case 's':
		return r.set(second, within(0, 59))
	}
	return r.set(nanosecond, n*int(math.Pow10(9-digits)))
}

func (r *reader) field(field, fallback int) int {
	if r.given[field] {
		return r.fields[field]
	}
	return fallback
}

func (r *reader) date(hasEra bool) (int64, bool) {
	y := r.field(year, 1970)
	if hasEra && r.given[year] {
		if r.invalid = r.invalid || y < 1; r.field(era, 1) == 0 {
			y = 1 - y
		}
	}
	date, ok := value.MakeDate(y, r.field(month, 1), r.field(day, 1))
	switch {
	case r.given[julianDay]:
		date = int64(r.fields[julianDay] - modifiedJulianEpoch)
	case r.given[dayOfYear]:
		date, _ = value.MakeDate(y, 1, 1)
		date, r.given[year], r.fields[year] = date+int64(r.fields[dayOfYear]-1), true, y
	default:
		return date, ok
	}
	y, m, d := value.Civil(date)
	return date, r.set(year, y) && r.set(month, m) && r.set(day, d)
}

func (r *reader) clock() int64 {
	h := r.field(hour, r.fields[half]*12+r.fields[hourOfHalf])
	r.invalid = r.invalid || !r.set(half, h/12) || !r.set(hourOfHalf, h%12)
	return int64((h*60+r.fields[minute])*60+r.fields[second])*value.MicrosPerSecond + int64(r.fields[nanosecond]/1000)
}
