// Package datetime writes and reads dates and times by Spark's patterns, such as yyyy-MM-dd HH:mm:ss.
// They are those of Java's DateTimeFormatter in the US locale, strictly resolved and without the week-based fields.
// A Legacy pattern is one of Spark 2.
package datetime

import (
	"strings"

	"github.com/incql/incql/ir/diag"
)

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	source string
	items  []item
	hasEra bool
}

// item is a run of one letter, a bracket of an optional section, or else a text.
type item struct {
	letter       byte
	count        int
	text         string
	reserved     int // digits to leave for the fields of fixed width that follow at once
	fewest, most int // see widths
}

// longestRun is the most times that each letter may repeat.
var longestRun = map[byte]int{
	'G': 4, 'y': 6, 'D': 3, 'M': 4, 'L': 4, 'd': 2, 'Q': 4, 'q': 4, 'E': 4, 'F': 1, 'a': 1, 'h': 2, 'K': 2, 'k': 2, 'H': 2,
	'm': 2, 's': 2,
	'S': 9, 'V': 2, 'z': 4, 'O': 4, 'X': 5, 'x': 5, 'Z': 5, 'g': 19,
}

// Compile reads a pattern. One for parsing cannot have a day of the week or a quarter.
func Compile(source string, parsing bool) (*Pattern, error) {
	if err := checkLength(source); err != nil {
		return nil, err
	}
	p := &Pattern{source: source}
	depth, valid, wasValid := 0, true, true // before Spark 3
	for rest := source; rest != ""; {
		letter := rest[0]
		it, size := item{text: rest[:1]}, 1
		switch {
		case isLetter(letter):
			size = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			it = item{letter: letter, count: size}
			if strings.IndexByte("YWwuec", letter) >= 0 {
				return nil, diag.New(diag.InconsistentBehaviorCrossVersionDatetimeWeekBasedPattern,
					"the pattern '%s' has the week-based letter %c, which Spark 3 and later reject", source, letter).
					WithHint("yyyy is the year; extract gives weeks")
			}
			valid = valid && size <= longestRun[letter] && (letter != 'V' || size == 2) &&
				(letter != 'O' || size == 1 || size == 4) &&
				(!parsing || strings.IndexByte("EFQq", letter) < 0)
			wasValid = wasValid && strings.IndexByte("GyMdkHmsSEDFahKzZXL", letter) >= 0 && (letter != 'X' || size < 4)
			p.hasEra = p.hasEra || letter == 'G'
		case letter == '\'':
			var closed bool
			it.text, size, closed = quoted(rest)
			valid, wasValid = valid && closed, wasValid && closed
		case letter == '[':
			it, depth = item{letter: letter}, depth+1
		case letter == ']':
			it, depth, valid = item{letter: letter}, depth-1, valid && depth > 0
		case letter == '{' || letter == '}' || letter == '#':
			valid = false
		}
		p.add(it)
		rest = rest[size:]
	}
	switch {
	case !valid && wasValid:
		return nil, diag.New(diag.InconsistentBehaviorCrossVersionDatetimePatternRecognition,
			"Spark 3 and later reject the date and time pattern '%s'", source)
	case !valid:
		return nil, invalidPattern(source)
	}
	for range depth {
		p.add(item{letter: ']'})
	}
	return p, nil
}

func checkLength(source string) error {
	const longest = 10_000 // which also bounds how deeply optional sections nest
	if len(source) > longest {
		return diag.New(diag.IncqlLimit, "a date and time pattern has %d bytes, and the limit is %d", len(source), longest)
	}
	return nil
}

func invalidPattern(source string) error {
	return diag.New(diag.InvalidDatetimePatternWithSuggestion, "'%s' is no date and time pattern", source).
		WithHint("put letters that are text in single quotes")
}

// quoted reads a text in single quotes, in which two stand for one.
func quoted(source string) (text string, size int, closed bool) {
	for size = 1; size < len(source); size++ {
		if source[size] == '\'' && !strings.HasPrefix(source[size:], "''") {
			if size == 1 {
				return "'", 2, true
			}
			return strings.ReplaceAll(source[1:size], "''", "'"), size + 1, true
		} else if source[size] == '\'' {
			size++
		}
	}
	return "", len(source), false
}

func (p *Pattern) add(it item) {
	last := len(p.items) - 1
	if it.letter == 0 && last >= 0 && p.items[last].letter == 0 {
		p.items[last].text += it.text
		return
	}
	for last >= 0 && p.items[last].isFixed() {
		last--
	}
	it.fewest, it.most = it.widths()
	if last >= 0 && it.fewest == it.most && p.items[last].letter != 'S' {
		p.items[last].reserved += it.most
	}
	p.items = append(p.items, it)
}

// widths returns the fewest and the most digits that a field is read from, or zeros if it is no number.
func (it item) widths() (fewest, most int) {
	const unbounded = 19
	switch it.letter {
	case 'S':
		return 1, it.count
	case 'y', 'g':
		if it.count != 2 || it.letter == 'g' {
			return it.count, unbounded
		}
	case 'D':
		if it.count == 2 {
			return 2, 3
		}
	case 'M', 'L', 'Q', 'q':
		if it.count > 2 {
			return 0, 0
		}
	case 'd', 'h', 'K', 'k', 'H', 'm', 's', 'F':
	default:
		return 0, 0
	}
	if it.count == 1 {
		return 1, unbounded
	}
	return it.count, it.count
}

func (it item) isFixed() bool {
	fewest, most := it.widths()
	return most > 0 && fewest == most
}

var strftimeFields = map[string]string{
	"yyyy": "%Y", "yy": "%y", "MM": "%m", "M": "%-m", "MMM": "%b", "MMMM": "%B", "dd": "%d", "d": "%-d", "DDD": "%j",
	"HH": "%H", "H": "%-H",
	"hh": "%I", "h": "%-I", "mm": "%M", "m": "%-M", "ss": "%S", "s": "%-S", "SSS": "%g", "SSSSSS": "%f", "a": "%p",
	"E": "%a", "EE": "%a", "EEE": "%a", "EEEE": "%A",
}

// Strftime returns DuckDB's format that writes the same in the years 1 to 9999, or "" if there is none.
func (p *Pattern) Strftime() string {
	var format strings.Builder
	for _, it := range p.items {
		field, known := strftimeFields[strings.Repeat(string(it.letter), it.count)]
		if it.letter != 0 && !known {
			return ""
		}
		format.WriteString(field + strings.ReplaceAll(it.text, "%", "%%"))
	}
	return format.String()
}
