package kernel

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/incql/incql/ir/budget"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/regex"
	"github.com/incql/incql/ir/value"
)

var like = preparedSlow(1, func(ctx context.Context, call *plan.Call, pattern string) (Func, error) {
	escape, _ := constantOf(call.Args[2]).(string)
	matcher, err := likeMatcher(pattern, escape)
	return func(args []value.Value) (value.Value, error) {
		const briefWork = 1 << 20 // a search takes up to the product of both lengths
		text := args[0].(string)
		if len(text)*len(pattern) <= briefWork {
			return matcher.MatchString(text), nil
		}
		found := matcher.MatchReader(interruptible{ctx, strings.NewReader(text)})
		if ctx.Err() != nil {
			return nil, diag.Interrupted(ctx)
		}
		return found, nil
	}, err
})

// interruptible is a text that ends when ctx does.
type interruptible struct {
	ctx  context.Context
	text *strings.Reader
}

func (t interruptible) ReadRune() (rune, int, error) {
	if err := t.ctx.Err(); err != nil {
		return 0, 0, err
	}
	return t.text.ReadRune()
}

func likeMatcher(pattern, escape string) (*regexp.Regexp, error) {
	var expression strings.Builder
	escaped := false
	for _, r := range pattern {
		switch c := string(r); {
		case escaped && c != "_" && c != "%" && c != escape:
			return nil, diag.New(diag.InvalidFormatEscInTheMiddle,
				"in the pattern %q, the escape character cannot come before %q", pattern, c)
		case !escaped && c == escape:
			escaped = true
		case !escaped && c == "_":
			expression.WriteString(".")
		case !escaped && c == "%":
			expression.WriteString(".*")
		default:
			expression.WriteString(regexp.QuoteMeta(c))
			escaped = false
		}
	}
	if escaped {
		return nil, diag.New(diag.InvalidFormatEscAtTheEnd, "the pattern %q ends with the escape character", pattern)
	}
	matcher, err := regexp.Compile(`(?s)\A` + expression.String() + `\z`)
	if err != nil {
		return nil, diag.New(diag.IncqlLimit, "a pattern of %d bytes is too large for LIKE", len(pattern))
	}
	return matcher, nil
}

// searching adapts a function of a string, a Java regular expression and further arguments.
func searching(
	f func(ctx context.Context, p *regex.Pattern, text []rune, more []value.Value) (value.Value, error),
) slowBinder {
	return preparedSlow(1, func(ctx context.Context, _ *plan.Call, source string) (Func, error) {
		p, err := regex.Compile(source)
		return func(args []value.Value) (value.Value, error) { return f(ctx, p, []rune(args[0].(string)), args[2:]) }, err
	})
}

var regexpMatches = preparedSlowRows(1, func(ctx context.Context, source string) (RowFunc, error) {
	p, err := regex.Compile(source)
	return func(r *Row) error { return r.give(p.Matches(ctx, r.Text(0))) }, err
})

// groupOfEach checks the group's number only if there is a match, as Spark does.
func groupOfEach(ctx context.Context, p *regex.Pattern, text []rune, group int64, limit int) ([]value.Value, error) {
	matches, err := p.Find(ctx, text, limit)
	if matches != nil && (group < 0 || group > int64(p.Groups)) {
		return nil, diag.New(diag.InvalidParameterValueRegexGroupIndex,
			"the regular expression has the groups 0 to %d, and no group %d", p.Groups, group)
	}
	texts := make([]value.Value, len(matches))
	var meter budget.Meter // groups in a lookahead may overlap
	for i, match := range matches {
		texts[i] = match.Group(int(group))
		if err := meter.Add(value.Size(texts[i])); err != nil {
			return nil, err
		}
	}
	return texts, err
}

var (
	regexpExtract = orStraight(extractAny, extractStraight)
	regexpReplace = orStraight(replaceAny, replaceStraight)
)

var extractAny = searching(
	func(ctx context.Context, p *regex.Pattern, text []rune, more []value.Value) (value.Value, error) {
		texts, err := groupOfEach(ctx, p, text, more[0].(int64), 1)
		return append(texts, "")[0], err
	})

var regexpExtractAll = searching(
	func(ctx context.Context, p *regex.Pattern, text []rune, more []value.Value) (value.Value, error) {
		return groupOfEach(ctx, p, text, more[0].(int64), -1)
	})

// regexpPosition counts UTF-16 units, as Java does.
var regexpPosition = searching(
	func(ctx context.Context, p *regex.Pattern, text []rune, _ []value.Value) (value.Value, error) {
		matches, err := p.Find(ctx, text, 1)
		if matches == nil {
			return int64(0), err
		}
		return int64(len(utf16.Encode(text[:matches[0].Start])) + 1), nil
	})

var replaceAny = searching(
	func(ctx context.Context, p *regex.Pattern, text []rune, more []value.Value) (value.Value, error) {
		skipped := 0
		for units := more[1].(int64) - 1; units > 0; skipped++ {
			if skipped >= len(text) || skipped == len(text)-1 && units >= int64(utf16.RuneLen(text[skipped])) {
				return string(text), nil
			}
			if units -= int64(utf16.RuneLen(text[skipped])); units < 0 {
				return nil, diag.Unsupported("replacing from within the character %q, which Spark cuts in two,", text[skipped])
			}
		}
		var result strings.Builder
		result.WriteString(string(text[:skipped]))
		text = text[skipped:]
		matches, err := p.Find(ctx, text, -1)
		parts, ok := p.Replacement(more[0].(string))
		if matches != nil && !ok {
			return nil, diag.New(diag.InvalidRegexpReplace, "the replacement '%s' names no group, or ends too early", more[0]).
				WithHint(`write \$ for a dollar sign and \\ for a backslash`)
		}
		var meter budget.Meter
		end := 0
		for _, match := range matches {
			if ctx.Err() != nil {
				return nil, diag.Interrupted(ctx)
			}
			result.WriteString(string(text[end:match.Start]))
			for _, part := range parts {
				before := result.Len()
				if result.WriteString(part.Text); part.Group >= 0 {
					result.WriteString(match.Group(part.Group))
				}
				if err := cmp.Or(checkSize(int64(result.Len())), meter.Add(int64(result.Len()-before))); err != nil {
					return nil, err
				}
			}
			end = match.End
		}
		return result.String() + string(text[end:]), err
	})

var regexpSplit = preparedSlow(1, func(ctx context.Context, _ *plan.Call, source string) (Func, error) {
	p, err := regex.Compile(source)
	return func(args []value.Value) (value.Value, error) {
		return splitAt(ctx, p, source, args[0].(string), int(args[2].(int64)))
	}, err
})

// splitAt makes no part of an empty match at the start, nor of one at the end if the pattern itself is empty.
func splitAt(ctx context.Context, p *regex.Pattern, source, str string, limit int) (parts []value.Value, err error) {
	if source == "" && str != "" || p.Literal != "" {
		for _, part := range strings.SplitN(str, p.Literal, cmp.Or(limit, -1)) {
			parts = append(parts, part)
		}
		return parts, nil
	}
	text, end := []rune(str), 0
	matches, err := p.Find(ctx, text, -1)
	for _, match := range matches {
		if match.End > 0 && len(parts) != limit-1 {
			parts, end = append(parts, string(text[end:match.Start])), match.End
		}
	}
	return append(parts, string(text[end:])), err
}

func textToMap(ctx context.Context, call *plan.Call) (forms, error) {
	plain, err := anyTextToMap(ctx, call)
	between, within := literalPattern(call.Args[1]), literalPattern(call.Args[2])
	if err != nil || between == "" || within == "" {
		return forms{boxed: plain}, err
	}
	return withShortcut(plain, func(r *Row) bool {
		var keys [16]string // which are few enough to compare each with each
		count := 0
		for entry := range strings.SplitSeq(r.Text(0), between) {
			key, text, hasValue := strings.Cut(entry, within)
			if count == len(keys) || slices.Contains(keys[:count], key) {
				r.Out.Truncate(r.Out.Len())
				return false
			}
			keys[count], count = key, count+1
			if r.Out.Parts[0].Text(key); hasValue {
				r.Out.Parts[1].Text(text)
			} else {
				r.Out.Parts[1].Null()
			}
		}
		r.Out.End()
		return true
	}), nil
}

// literalPattern returns the only text that a constant regular expression matches, or "".
func literalPattern(arg plan.Expr) string {
	source, _ := constantOf(arg).(string)
	if p, err := regex.Compile(source); err == nil {
		return p.Literal
	}
	return ""
}

func anyTextToMap(ctx context.Context, call *plan.Call) (Func, error) {
	split, err := regexpSplit(ctx, call)
	if err != nil {
		return nil, err
	}
	splitEntry, err := regexpSplit(ctx, &plan.Call{Args: call.Args[1:]})
	return func(args []value.Value) (value.Value, error) {
		entries, err := split([]value.Value{args[0], args[1], int64(-1)})
		if err != nil {
			return nil, err
		}
		var keys, values []value.Value
		for _, entry := range entries.([]value.Value) {
			parts, err := splitEntry([]value.Value{entry, args[2], int64(2)})
			if err != nil {
				return nil, err
			}
			pair := append(parts.([]value.Value), nil)
			keys, values = append(keys, pair[0]), append(values, pair[1])
		}
		return buildMap(call, keys, values)
	}, err
}
