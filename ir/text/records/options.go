// Package records reads, infers and writes rows as CSV, JSON and XML, by Spark's rules and under Spark's options.
// It works on text in memory, and raises a bad option as a diagnostic by panicking.
package records

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/rebase"
	"github.com/incql/incql/ir/value"
)

// Options are the options of a reader or a writer. Their names ignore case.
type Options map[string]string

// OptionsOf returns the options that a function is given as a map.
func OptionsOf(function string, given value.Map) Options {
	o := Options{}
	for i, key := range given.Keys {
		text, ok := given.Values[i].(string)
		if !ok {
			panic(diag.New(diag.InvalidOption, "the option %s of %s cannot be null", key, function))
		}
		o[key.(string)] = text
	}
	return o
}

// Lookup returns the value of the first of the names that is set.
func (o Options) Lookup(names ...string) (string, bool) {
	for _, name := range names {
		if text, ok := o[name]; ok {
			return text, true
		}
		for _, key := range slices.Sorted(maps.Keys(o)) {
			if strings.EqualFold(key, name) {
				return o[key], true
			}
		}
	}
	return "", false
}

// Text returns an option, or its default.
func (o Options) Text(name, fallback string) string {
	if text, ok := o.Lookup(name); ok {
		return text
	}
	return fallback
}

// Flag returns an option that is true or false.
func (o Options) Flag(name string, fallback bool) bool {
	return o.Choice(name, strconv.FormatBool(fallback), "true", "false") == "true"
}

// flags are the options that Spark takes as true or false, whether or not the format has a use for them there.
var flags = map[string][]string{
	"csv": {
		"header", "inferSchema", "preferDate", "multiLine", "enforceSchema", "quoteAll", "escapeQuotes",
		"ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace", "enableDateTimeParsingFallback",
	},
	"json": {
		"primitivesAsString", "prefersDecimal", "allowComments", "allowUnquotedFieldNames", "allowSingleQuotes",
		"allowNumericLeadingZeros", "allowNonNumericNumbers", "allowBackslashEscapingAnyCharacter",
		"allowUnquotedControlChars", "dropFieldIfAllNull", "ignoreNullFields", "multiLine", "pretty", "inferTimestamp",
		"enableDateTimeParsingFallback",
	},
}

// CheckFlags raises if a flag of the format is neither true nor false.
func (o Options) CheckFlags(format string) {
	for _, name := range flags[format] {
		o.Flag(name, false)
	}
}

// Choice returns an option that is one of a few words, as those spell it.
func (o Options) Choice(name, fallback string, words ...string) string {
	text := o.Text(name, fallback)
	i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, text) })
	if i < 0 {
		panic(Invalid(name, text, "one of "+strings.Join(words, ", ")))
	}
	return words[i]
}

// Int returns an option that is a whole number.
func (o Options) Int(name string, fallback int64) int64 {
	text := o.Text(name, strconv.FormatInt(fallback, 10))
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		panic(Invalid(name, text, "a whole number"))
	}
	return n
}

// character returns an option that is one ASCII character, or 0 for none.
func (o Options) character(name string, fallback byte) byte {
	switch text := o.Text(name, string(fallback)); {
	case text == "":
		return 0
	case utf8.RuneCountInString(text) > 1:
		panic(Invalid(name, text, "one character"))
	case len(text) > 1:
		panic(diag.Unsupported("the character %q, which is not ASCII, as the option %s", text, name))
	default:
		return text[0]
	}
}

// Only refuses an option unless it has one of these values.
func (o Options) Only(name string, values ...string) {
	if text, ok := o.Lookup(name); ok &&
		!slices.ContainsFunc(values, func(v string) bool { return strings.EqualFold(v, text) }) {
		panic(diag.Unsupported("the option %s with the value %q", name, text))
	}
}

// Invalid is the error of an option whose value is not what it takes.
func Invalid(name, text, wanted string) *diag.Diagnostic {
	return diag.New(diag.InvalidOption, "the option %s takes %s, not %q", name, wanted, text)
}

// Zone returns the zone of the option timeZone, or else the session's.
func (o Options) Zone(session string) *time.Location {
	id := o.Text("timeZone", session)
	zone, ok := value.Zone(id)
	if !ok {
		panic(diag.New(diag.InvalidTimezone, "the option timeZone takes a time zone, not %q", id))
	}
	return zone
}

// Mode says what becomes of a record that is malformed.
type Mode string

// The modes.
const (
	Permissive    Mode = "PERMISSIVE" // the fields that cannot be read are null
	DropMalformed Mode = "DROPMALFORMED"
	FailFast      Mode = "FAILFAST"
)

// Mode returns the option mode.
func (o Options) Mode() Mode {
	return Mode(o.Choice("mode", string(Permissive), string(Permissive), string(DropMalformed), string(FailFast)))
}

// FunctionMode is Mode for a function, which cannot drop a record. As in Spark, an unknown mode is permissive.
func (o Options) FunctionMode(function string, fallback Mode) Mode {
	switch mode := Mode(strings.ToUpper(o.Text("mode", string(fallback)))); mode {
	case DropMalformed:
		panic(diag.New(diag.ParseModeUnsupported, "%s takes the modes PERMISSIVE and FAILFAST, not %s", function, mode))
	case FailFast:
		return mode
	}
	return Permissive
}

// CorruptColumn returns the name of the column that takes the text of a malformed record.
func (o Options) CorruptColumn() string {
	return o.Text("columnNameOfCorruptRecord", "_corrupt_record")
}

// RebaseMode returns an option that says what old dates and timestamps mean.
func (o Options) RebaseMode(name string) rebase.Mode {
	corrected := string(rebase.Corrected)
	return rebase.Mode(o.Choice(name, corrected, corrected, string(rebase.Legacy), string(rebase.Exception)))
}

// BinaryStyleKey is a config key that reaches a format as an option.
const BinaryStyleKey = "spark.sql.binaryOutputStyle"

func (o Options) binaryStyle() value.BinaryStyle { return value.BinaryStyle(o[BinaryStyleKey]) }
