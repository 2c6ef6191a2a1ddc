package value

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Lengths of time, in microseconds.
const (
	MicrosPerSecond = 1_000_000
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
)

const secondsPerDay = 24 * 60 * 60

// ToWall returns what a clock in the zone shows at an instant, as a timestamp_ntz.
func ToWall(instant int64, zone *time.Location) int64 { return instant + offsetAt(instant, zone) }

// FromWall returns the instant at which a clock in the zone shows a timestamp_ntz. As in Java,
// a time that occurs twice is the earlier one, and a time in a gap moves on by the gap's length.
func FromWall(wall int64, zone *time.Location) int64 {
	if zone == time.UTC {
		return wall
	}
	before, after := offsetAt(wall-MicrosPerDay, zone), offsetAt(wall+MicrosPerDay, zone)
	if before != after && offsetAt(wall-before, zone) != before && offsetAt(wall-after, zone) == after {
		return wall - after
	}
	return wall - before
}

// Civil returns the year, month and day of a date.
func Civil(date int64) (year, month, day int) {
	year, m, day := time.Unix(date*secondsPerDay, 0).UTC().Date()
	return year, int(m), day
}

// MakeDate returns the date with that year, month and day, if there is one.
func MakeDate(year, month, day int) (int64, bool) {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	date := t.Unix() / secondsPerDay
	inEveryMonth := month >= 1 && month <= 12 && day >= 1 && day <= 28
	return date, (inEveryMonth || int(t.Month()) == month && t.Day() == day) && Wrap(date, 32) == date
}

// AddMonths moves a date by months. A day that the new month lacks becomes its last.
func AddMonths(date, months int64) int64 {
	year, month, day := Civil(date)
	last := time.Date(year, time.Month(int64(month)+months+1), 0, 0, 0, 0, 0, time.UTC)
	return last.Unix()/secondsPerDay - int64(max(last.Day()-day, 0))
}

// Midnight returns the timestamp_ntz at which a date starts, if that is in range.
func Midnight(date int64) (int64, bool) {
	return date * MicrosPerDay, date >= math.MinInt64/MicrosPerDay && date <= math.MaxInt64/MicrosPerDay
}

// FormatDate writes a date as a cast to a string does.
func FormatDate(date int64) string { return string(AppendDate(nil, date)) }

// AppendDate appends what FormatDate returns.
func AppendDate(out []byte, date int64) []byte {
	year, month, day := Civil(date)
	if year < 0 || year > 9999 {
		out = fmt.Appendf(out, "%+05d", year)
	} else {
		out = appendPair(appendPair(out, year/100), year%100)
	}
	return appendPair(append(appendPair(append(out, '-'), month), '-'), day)
}

func appendPair(out []byte, n int) []byte { return append(out, byte('0'+n/10), byte('0'+n%10)) }

// FormatTime writes a time of day, with no zeros at the end of its fraction.
func FormatTime(micros int64) string { return string(appendTime(nil, micros)) }

func appendTime(out []byte, micros int64) []byte {
	micros = FloorMod(micros, MicrosPerDay)
	seconds, fraction := int(micros/MicrosPerSecond), int(micros%MicrosPerSecond)
	out = append(appendPair(out, seconds/3600), ':')
	out = appendPair(append(appendPair(out, seconds/60%60), ':'), seconds%60)
	if fraction == 0 {
		return out
	}
	out = appendPair(appendPair(appendPair(append(out, '.'), fraction/10000), fraction/100%100), fraction%100)
	return bytes.TrimRight(out, "0")
}

// FormatTimestamp writes a timestamp_ntz as a cast to a string does.
func FormatTimestamp(wall int64) string { return string(AppendTimestamp(nil, wall)) }

// AppendTimestamp appends what FormatTimestamp returns.
func AppendTimestamp(out []byte, wall int64) []byte {
	return appendTime(append(AppendDate(out, FloorDiv(wall, MicrosPerDay)), ' '), wall)
}

// scanner reads the fields of a date, a time or an interval. Once a read fails, failed stays set.
type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) accept(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *scanner) number(fewest, most int) int {
	count := countDigits(s.rest)
	n := 0
	if count > 0 { // or Atoi would build an error
		n, _ = strconv.Atoi(s.rest[:count])
	}
	s.rest, s.failed = s.rest[count:], s.failed || count < fewest || count > most
	return n
}

// fraction reads the digits after a point as microseconds, and drops those beyond the sixth.
func (s *scanner) fraction() int64 {
	count := countDigits(s.rest)
	var micros int64
	for i := range 6 {
		if micros *= 10; i < count {
			micros += int64(s.rest[i] - '0')
		}
	}
	s.rest = s.rest[count:]
	return micros
}

// date reads [+-]yyyy[-m[-d]], and reports whether the day was there.
func (s *scanner) date(yearDigits int) (date int64, whole bool) {
	var negative bool
	s.rest, negative = cutSign(s.rest)
	year, month, day := s.number(4, yearDigits), 1, 1
	if negative {
		year = -year
	}
	if s.accept("-") {
		month = s.number(1, 2)
		if whole = s.accept("-"); whole {
			day = s.number(1, 2)
		}
	}
	date, ok := MakeDate(year, month, day)
	s.failed = s.failed || !ok
	return date, whole
}

// clock reads h[:m[:s[.f]]], and reports whether the seconds were there.
func (s *scanner) clock() (micros int64, whole bool) {
	hour, minute, second := s.number(1, 2), 0, 0
	if s.accept(":") {
		minute = s.number(1, 2)
		if whole = s.accept(":"); whole {
			if second = s.number(1, 2); s.accept(".") {
				micros = s.fraction()
			}
		}
	}
	s.failed = s.failed || hour > 23 || minute > 59 || second > 59
	return micros + int64((hour*60+minute)*60+second)*MicrosPerSecond, whole
}

// ParseDate reads a date as a cast from a string does. Whatever follows a space or a T after the day is ignored.
func ParseDate(text string) (int64, bool) {
	s := scanner{rest: trimBlank(text)}
	date, whole := s.date(7)
	return date, !s.failed && (s.rest == "" || whole && (s.accept(" ") || s.accept("T")))
}

// TimestampText is what the text of a timestamp says.
type TimestampText struct {
	Wall     int64          // as a timestamp_ntz
	Zone     *time.Location // nil if the text names none
	TimeOnly bool           // the text has no date, and Wall is a time of day
}

// ScanTimestamp reads a date, a time or both, and a zone after the seconds.
func ScanTimestamp(text string) (parsed TimestampText, ok bool) {
	s := scanner{rest: trimBlank(text)}
	parsed.TimeOnly = strings.HasPrefix(text, "T") && s.accept("T") || strings.HasPrefix(s.rest[countDigits(s.rest):], ":")
	if !parsed.TimeOnly {
		date, whole := s.date(6)
		if parsed.Wall, ok = Midnight(date); !ok || s.rest == "" {
			return parsed, ok && !s.failed
		}
		s.failed = s.failed || !whole || !s.accept(" ") && !s.accept("T")
	}
	micros, whole := s.clock()
	if parsed.Wall > math.MaxInt64-micros || s.failed {
		return parsed, false
	}
	if parsed.Wall += micros; s.rest == "" {
		return parsed, true
	}
	parsed.Zone, ok = Zone(strings.TrimSpace(s.rest))
	return parsed, ok && whole
}

// ParseTimestamp reads a timestamp as a cast from a string does. A bare time is on today's date.
func ParseTimestamp(text string, zone *time.Location) (int64, bool) {
	parsed, ok := ScanTimestamp(text)
	if parsed.Zone != nil {
		zone = parsed.Zone
	}
	if parsed.TimeOnly {
		parsed.Wall += FloorDiv(ToWall(time.Now().UnixMicro(), zone), MicrosPerDay) * MicrosPerDay
	}
	return FromWall(parsed.Wall, zone), ok
}

// ParseTimestampNTZ reads a timestamp_ntz as a cast from a string does, which ignores a zone.
func ParseTimestampNTZ(text string) (int64, bool) {
	parsed, ok := ScanTimestamp(text)
	return parsed.Wall, ok && !parsed.TimeOnly
}

// ParseTime reads a time of day, which may end in AM or PM.
func ParseTime(text string) (int64, bool) {
	text = strings.TrimRight(text, " ")
	body, pm := strings.CutSuffix(strings.ToUpper(text), "PM")
	body, am := strings.CutSuffix(body, "AM")
	parsed, ok := ScanTimestamp(body)
	if am || pm {
		ok = ok && am != pm && parsed.Wall >= MicrosPerHour && parsed.Wall < 13*MicrosPerHour
		if parsed.Wall %= 12 * MicrosPerHour; pm {
			parsed.Wall += 12 * MicrosPerHour
		}
	}
	return parsed.Wall, ok && parsed.TimeOnly && parsed.Zone == nil
}
