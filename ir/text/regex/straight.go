package regex

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Straight is a pattern without alternatives, in which only single characters repeat, such as ^user(\d+)@.
// Most patterns that clean data are of this kind, and on short strings an engine takes longer to start than to match.
type Straight struct {
	steps    []step
	anchored bool
	// linear takes over where going back would take more than linear time.
	linear func() *regexp.Regexp
}

// step takes a literal, or as many characters of a set as it can. Any other notes its place as a bound of a group.
type step struct {
	literal      string
	set          *characters
	fewest, most int
	bound        int
	// isFinal says that what follows starts with no character of the set, so that giving one back is of no use.
	isFinal bool
}

type characters struct {
	ascii  [utf8.RuneSelf]bool
	ranges []rune // the first and the last of each
}

func (c *characters) has(r rune) bool {
	for i := 0; i < len(c.ranges) && c.ranges[i] <= r; i += 2 {
		if r <= c.ranges[i+1] {
			return true
		}
	}
	return false
}

// Bounds has the start and the end of each group of a match, in bytes. Group 0 is the whole match.
type Bounds [2 * (mostGroups + 1)]int

const mostGroups = 9

// Group returns the text of a group.
func (b *Bounds) Group(text string, number int) string { return text[b[2*number]:b[2*number+1]] }

// Straight returns nil for a pattern of any other kind.
func (p *Pattern) Straight() *Straight {
	const mostSteps = 100
	tree, err := syntax.Parse(p.RE2, syntax.Perl)
	s := &Straight{}
	if p.RE2 == "" || p.Unfit != "" || p.Groups > mostGroups || err != nil || !s.add(tree) || len(s.steps) > mostSteps {
		return nil
	}
	for i := range s.steps {
		s.steps[i].isFinal = s.steps[i].set != nil && !mayStartIn(s.steps[i+1:], s.steps[i].set)
	}
	s.linear = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(p.RE2) })
	return s
}

// mayStartIn reports whether the steps may need to start at a character of a set.
func mayStartIn(steps []step, set *characters) bool {
	for _, next := range steps {
		if next.literal != "" {
			first, _ := utf8.DecodeRuneInString(next.literal)
			return set.has(first)
		}
		if next.set != nil {
			return true
		}
	}
	return false
}

func (s *Straight) add(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if !s.add(part) {
				return false
			}
		}
		return true
	case syntax.OpCapture:
		s.steps = append(s.steps, step{bound: 2 * tree.Cap})
		ok := s.add(tree.Sub[0])
		s.steps = append(s.steps, step{bound: 2*tree.Cap + 1})
		return ok
	case syntax.OpBeginText:
		s.anchored = true
		return len(s.steps) == 0
	case syntax.OpLiteral:
		s.steps = append(s.steps, step{literal: string(tree.Rune)})
		return tree.Flags&syntax.FoldCase == 0 && !slices.ContainsFunc(tree.Rune, utf16.IsSurrogate)
	case syntax.OpCharClass:
		return s.addSet(tree.Rune, 1, 1)
	case syntax.OpStar:
		return s.addRepeat(tree, 0, -1)
	case syntax.OpPlus:
		return s.addRepeat(tree, 1, -1)
	case syntax.OpQuest:
		return s.addRepeat(tree, 0, 1)
	case syntax.OpRepeat:
		return s.addRepeat(tree, tree.Min, tree.Max)
	}
	return false
}

// addRepeat takes a most of -1 for no limit.
func (s *Straight) addRepeat(tree *syntax.Regexp, fewest, most int) bool {
	switch repeated := tree.Sub[0]; {
	case tree.Flags&syntax.NonGreedy != 0:
	case repeated.Op == syntax.OpCharClass:
		return s.addSet(repeated.Rune, fewest, most)
	case repeated.Op == syntax.OpAnyChar:
		return s.addSet([]rune{0, unicode.MaxRune}, fewest, most)
	case repeated.Op == syntax.OpLiteral && len(repeated.Rune) == 1 && repeated.Flags&syntax.FoldCase == 0:
		return s.addSet([]rune{repeated.Rune[0], repeated.Rune[0]}, fewest, most)
	}
	return false
}

func (s *Straight) addSet(ranges []rune, fewest, most int) bool {
	const mostRanges = 32 // which are tried one by one
	set := &characters{ranges: ranges}
	for r := range set.ascii {
		set.ascii[r] = set.has(rune(r))
	}
	s.steps = append(s.steps, step{set: set, fewest: fewest, most: most})
	return len(ranges) <= 2*mostRanges
}

// Search finds the matches in one text.
type Search struct {
	Bounds
	text  string
	steps []step
	left  int // of the characters that it may look at
}

// Search starts on a text in UTF-8.
func (s *Straight) Search(text string, search *Search) {
	const looks, shortText = 8, 256
	search.text, search.steps, search.left = text, s.steps, looks*(len(text)+shortText)
}

// Find sets the search's Bounds to the first match that starts at a place or after it.
func (s *Straight) Find(search *Search, from int) bool {
	for text := search.text; from <= len(text) && search.left >= 0 && (from == 0 || !s.anchored); from++ {
		if (from == len(text) || utf8.RuneStart(text[from])) && search.match(0, from) {
			search.Bounds[0] = from
			return true
		}
		if search.left < 0 {
			break
		}
	}
	return search.left < 0 && (from == 0 || !s.anchored) && s.findLinear(search, from)
}

func (s *Straight) findLinear(search *Search, from int) bool {
	for from < len(search.text) && !utf8.RuneStart(search.text[from]) {
		from++
	}
	if from > len(search.text) {
		return false
	}
	bounds := s.linear().FindStringSubmatchIndex(search.text[from:])
	for i, bound := range bounds {
		search.Bounds[i] = from + bound
	}
	return bounds != nil
}

// match reports whether the steps from one on match at a place.
func (s *Search) match(first, at int) bool {
	text, steps := s.text, s.steps
	for i := first; i < len(steps); i++ {
		step, set := &steps[i], steps[i].set
		if step.literal != "" {
			if len(text)-at < len(step.literal) {
				return false
			}
			for j := range len(step.literal) { // most are too short to be worth a call
				if text[at+j] != step.literal[j] {
					return false
				}
			}
			at += len(step.literal)
			continue
		}
		if set == nil {
			s.Bounds[step.bound] = at
			continue
		}
		count := 0
		for ; count != step.most && at < len(text); count++ {
			if b := text[at]; b < utf8.RuneSelf && set.ascii[b] {
				at++
			} else if b < utf8.RuneSelf {
				break
			} else if r, size := utf8.DecodeRuneInString(text[at:]); set.has(r) {
				at += size
			} else {
				break
			}
		}
		if s.left -= count + 1; count < step.fewest {
			return false
		}
		for ; count > step.fewest && !step.isFinal; count-- {
			if s.left < 0 || s.match(i+1, at) {
				return s.left >= 0
			}
			_, size := utf8.DecodeLastRuneInString(s.text[:at])
			at -= size
		}
	}
	s.Bounds[1] = at
	return true
}
