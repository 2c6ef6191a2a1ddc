package datetime

import (
	"math"
	"strconv"
	"time"

	"github.com/incql/incql/ir/value"
)

var (
	eraNames     = [][]string{{"BC", "AD"}, {"Before Christ", "Anno Domini"}}
	quarterNames = [][]string{{"Q1", "Q2", "Q3", "Q4"}, {"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}}
	halfNames    = []string{"AM", "PM"}
)

// modifiedJulianEpoch is the modified Julian day of 1970-01-01.
const modifiedJulianEpoch = 40587

// name shortens a month or a weekday unless the pattern has four letters.
func (it item) name(full string) string {
	if it.count < 4 {
		return full[:3]
	}
	return full
}

// Append implements Formatter. It fails only for a zone whose name it does not know.
func (p *Pattern) Append(text []byte, instant int64, zone *time.Location) ([]byte, error) {
	wall := value.ToWall(instant, zone)
	t := time.UnixMicro(wall).UTC()
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	for i := range p.items {
		it := &p.items[i]
		number, word := 0, it.text
		switch it.letter {
		case 'G':
			word = eraNames[it.count/4][min(max(year, 0), 1)]
		case 'y':
			number, word = p.year(*it, year)
		case 'M', 'L':
			if number = int(month); it.count > 2 {
				word = it.name(month.String())
			}
		case 'Q', 'q':
			if number = int(month+2) / 3; it.count > 2 {
				word = quarterNames[it.count/4][number-1]
			}
		case 'd':
			number = day
		case 'D':
			number = t.YearDay()
		case 'g':
			number = int(value.FloorDiv(wall, value.MicrosPerDay)) + modifiedJulianEpoch
		case 'F':
			number = (day-1)%7 + 1
		case 'E':
			word = it.name(t.Weekday().String())
		case 'a':
			word = halfNames[hour/12]
		case 'H':
			number = hour
		case 'k':
			number = (hour+23)%24 + 1
		case 'K':
			number = hour % 12
		case 'h':
			number = (hour+11)%12 + 1
		case 'm':
			number = minute
		case 's':
			number = second
		case 'S':
			number = t.Nanosecond() / int(math.Pow10(9-it.count))
		case 'V', 'z', 'O', 'X', 'x', 'Z':
			var err error
			if word, err = it.zoneText(time.UnixMicro(instant).In(zone)); err != nil {
				return nil, err
			}
		}
		if text = append(text, word...); word == "" && it.count > 0 || word == "+" && it.letter == 'y' {
			text = appendNumber(text, number, it.count)
		}
	}
	return text, nil
}

// year returns the number to write, and a plus if that is wider than its pattern of four or more letters.
func (p *Pattern) year(it item, year int) (number int, sign string) {
	if p.hasEra && year < 1 {
		year = 1 - year
	}
	if it.count == 2 {
		return max(year, -year) % 100, ""
	}
	if it.count >= 4 && year >= int(math.Pow10(it.count)) {
		return year, "+"
	}
	return year, ""
}

func appendNumber(text []byte, n, width int) []byte {
	if width == 2 && uint(n) < 100 {
		return append(text, byte('0'+n/10), byte('0'+n%10))
	}
	if n < 0 {
		text, n = append(text, '-'), -n
	}
	for rest := n / 10; width > 1; width, rest = width-1, rest/10 {
		if rest == 0 {
			text = append(text, '0')
		}
	}
	return strconv.AppendInt(text, int64(n), 10)
}
