// Package regex runs Java's regular expressions. It translates each for a backtracking engine and, where the
// matches are the same, for RE2.
package regex

import (
	"cmp"
	"context"
	"maps"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/dlclark/regexp2/v2"

	"github.com/incql/incql/ir/budget"
	"github.com/incql/incql/ir/diag"
)

// Pattern is a compiled regular expression. It is safe for concurrent use.
type Pattern struct {
	Groups     int
	MayBeEmpty bool // a match may have no characters
	Anchored   bool // a match depends on the text around it
	// RE2, unless it is empty, finds the same first match in each text in which Unfit, an RE2 pattern too, is empty or
	// finds none.
	RE2, Unfit string
	// Occurs, unless it is empty, is an RE2 pattern that finds some match in those of these texts that have one.
	// More patterns have it.
	Occurs string
	// Literal is the only text that matches, if there is one.
	Literal string

	source  string
	names   map[string]int
	matcher *regexp2.Regexp
}

// Compile reads a pattern in Java's syntax.
func Compile(source string) (pattern *Pattern, err error) {
	defer diag.Catch(&err)
	p := &Pattern{source: source, names: map[string]int{}}
	t := translator{Pattern: p, rest: unquoted(source), unfit: map[string]bool{}}
	branches := t.branches()
	whole := alternatives(branches)
	if t.rest != "" {
		return nil, t.malformed("a ) closes nothing")
	}
	if p.matcher, err = newMatcher(whole.full, firstTry); err != nil {
		return nil, diag.Unsupported("the regular expression '%s'", source)
	}
	p.MayBeEmpty = whole.mayBeEmpty
	const longestRE2 = 20_000 // a longer one may pass an engine's limit on memory
	occurs, spared := occurring(branches)
	if tree, err := syntax.Parse(occurs, syntax.Perl); err == nil && t.backtracks == spared && len(occurs) <= longestRE2 {
		p.Occurs, p.Unfit = occurs, strings.Join(slices.Sorted(maps.Keys(t.unfit)), "|")
		if spared == 0 {
			p.RE2 = occurs
		}
		isLiteral := tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0
		if isLiteral && spared == 0 && p.Unfit == "" && !slices.ContainsFunc(tree.Rune, utf16.IsSurrogate) {
			p.Literal = string(tree.Rune)
		}
	}
	return p, nil
}

// Match is one match. Its bounds count characters.
type Match struct {
	Start, End int
	found      *regexp2.Match
}

// Group returns the text of a group, which is empty if it took no part. Group 0 is the whole match.
func (m Match) Group(number int) string { return m.found.GroupByNumber(number).String() }

// Find returns the matches from left to right, up to a limit unless that is negative.
func (p *Pattern) Find(ctx context.Context, text []rune, limit int) (matches []Match, err error) {
	const matchSize, groupSize = 320, 160 // as regexp2 holds them
	if limit == 0 {
		return nil, nil
	}
	err = p.search(ctx, func(matcher *regexp2.Regexp) error {
		var meter budget.Meter
		matches = nil
		found, err := matcher.FindRunesMatch(text)
		for ; found != nil; found, err = matcher.FindNextMatch(found) {
			if matches = append(matches, Match{
				found.RuneIndex, found.RuneIndex + found.RuneLength, found,
			}); len(matches) == limit {
				break
			}
			if found.RuneLength == 0 && !p.Anchored && found.RuneIndex < len(text) && text[found.RuneIndex] > 0xFFFF {
				return diag.Unsupported("an empty match of '%s' within the character %q, which Spark cuts in two,",
					p.source, text[found.RuneIndex])
			}
			if err := cmp.Or(ctx.Err(), meter.Add(int64(matchSize+p.Groups*groupSize))); err != nil {
				return err
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return matches, nil
}

// Matches reports whether there is a match, which is cheaper than finding its groups.
func (p *Pattern) Matches(ctx context.Context, text string) (found bool, err error) {
	err = p.search(ctx, func(matcher *regexp2.Regexp) (err error) {
		found, err = matcher.MatchString(text)
		return err
	})
	return found, err
}

// Part is a part of a replacement: a text, and then a group unless that is negative.
type Part struct {
	Text  string
	Group int
}

// Replacement reads a replacement, in which $1 and ${name} are groups and a backslash quotes the next character.
func (p *Pattern) Replacement(text string) (parts []Part, ok bool) {
	for {
		at := strings.IndexAny(text, `\$`)
		if at < 0 {
			return append(parts, Part{text, -1}), true
		}
		part, rest := Part{text[:at], -1}, text[at+1:]
		switch {
		case rest == "":
			return nil, false
		case text[at] == '\\':
			part.Text, text = part.Text+rest[:1], rest[1:]
		case rest[0] == '{':
			name, after, closed := strings.Cut(rest[1:], "}")
			if part.Group, text = p.names[name], after; !closed || part.Group == 0 {
				return nil, false
			}
		default:
			if part.Group, text = p.groupNumber(int(rest[0]-'0'), rest[1:]); !isDigit(rest[0]) || part.Group > p.Groups {
				return nil, false
			}
		}
		parts = append(parts, part)
	}
}

// groupNumber adds digits to a number for as long as there is such a group.
func (p *Pattern) groupNumber(number int, text string) (int, string) {
	for text != "" && isDigit(text[0]) && number*10+int(text[0]-'0') <= p.Groups {
		number, text = number*10+int(text[0]-'0'), text[1:]
	}
	return number, text
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }
