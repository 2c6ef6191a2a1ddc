package kernel

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/collation"
	"github.com/incql/incql/ir/value"
)

func collationKey(call *plan.Call) (Func, error) {
	name, _ := constantOf(call.Args[1]).(string)
	key, err := collation.KeyOf(name)
	return func(args []value.Value) (value.Value, error) { return key([]byte{}, args[0].(string)) }, err
}

// The searches of UTF8_LCASE.
var (
	lowerLocate = pure3(func(part, str string, start int64) int64 {
		if part == "" && start > 0 {
			return 1
		}
		counted, position := 0, int64(1)
		for from := range collation.NewLowered(str).Matches(part) {
			counted, position = from, position+int64(utf8.RuneCountInString(str[counted:from]))
			if start > 0 && position >= start {
				return position
			}
		}
		return 0
	})
	lowerEndsWith = pure2(func(str, part string) bool {
		for _, to := range collation.NewLowered(str).Matches(part) {
			if to == len(str) {
				return true
			}
		}
		return part == ""
	})
	lowerSubstringIndex = pure3(func(str, delimiter string, n int64) string {
		var bounds [][2]int
		for from, to := range collation.NewLowered(str).Matches(delimiter) {
			bounds = append(bounds, [2]int{from, to})
		}
		switch count := int64(len(bounds)); {
		case n == 0 || n == math.MinInt32 || delimiter == "": // Spark negates the count
			return ""
		case n > count || -n > count:
			return str
		case n > 0:
			return str[:bounds[n-1][0]]
		default:
			return str[bounds[count+n][1]:]
		}
	})
	lowerTrimStart = pure2(func(str, characters string) string {
		isAmong := amongLower(characters)
		for str != "" {
			first, size := utf8.DecodeRuneInString(str)
			if isDotted := strings.HasPrefix(str[size:], dotAbove) && unicode.ToLower(first) == 'i'; isDotted && isAmong("İ") {
				size += len(dotAbove)
			} else if !isAmong(string(first)) {
				break
			}
			str = str[size:]
		}
		return str
	})
	lowerTrimEnd = pure2(func(str, characters string) string {
		isAmong := amongLower(characters)
		for str != "" {
			last, size := utf8.DecodeLastRuneInString(str)
			isDotted := strings.HasSuffix(str, "i"+dotAbove) || strings.HasSuffix(str, "I"+dotAbove)
			if isDotted && isAmong("İ") {
				size++
			} else if !isAmong(string(last)) {
				break
			}
			str = str[:len(str)-size]
		}
		return str
	})
)

// dotAbove follows i in the lower case of İ.
const dotAbove = "\u0307"

func amongLower(characters string) func(character string) bool {
	set := map[string]bool{}
	for _, r := range characters {
		set[collation.Lower(string(r))] = true
	}
	return func(character string) bool { return set[collation.Lower(character)] }
}

func lowerSplit(*plan.Call) (Func, error) {
	return func(args []value.Value) (value.Value, error) {
		str, done := args[0].(string), 0
		var parts []value.Value
		for from, to := range collation.NewLowered(str).Matches(args[1].(string)) {
			if from >= done {
				parts, done = append(parts, str[done:from]), to
			}
		}
		return append(parts, str[done:]), nil
	}, nil
}
