package sqlgen

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/incql/incql/ir/text/regex"
	"github.com/incql/incql/ir/types"
)

// text returns the placeholder of a string.
func (c *call) text(s string) string { return c.add(c.g.literal(s, types.String)) }

func concatenate(c *call) string {
	if len(c.Args) == 0 {
		return ""
	}
	return "{parts:join ||}"
}

func joinStrings(c *call) string {
	if len(c.Args) == 1 || slices.ContainsFunc(c.Params, (*types.Type).IsNested) {
		return ""
	}
	return "concat_ws({args})"
}

// substring leaves negative lengths and most positions below one, which DuckDB counts in other ways, to the kernel.
func substring(c *call) string {
	position, known := c.constant(1).(int64)
	length, lengthKnown := c.constant(2).(int64)
	backwards := "{length} < 0"
	if lengthKnown && length >= 0 {
		backwards = ""
	}
	switch {
	case !known:
		return unless("substring({str}, {position}, {length})", "{position} < 1", backwards)
	case position >= 0:
		return unless("substring({str}, "+strconv.FormatInt(max(position, 1), 10)+", {length})", backwards)
	case length >= -position && position > math.MinInt32:
		return "right({str}, -{position})"
	}
	return unless("substring({str}, {position}, {length})", "length({str}) + {position} < 0", backwards)
}

func padding(c *call) string {
	const longest = 1_000_000
	if pad, _ := c.constant(2).(string); pad == "" {
		return ""
	}
	return unless("{name}({args})", c.outside(1, longest))
}

// replacing gives the kernel, which counts first, the rows that a replacement could make huge.
func replacing(c *call) string {
	const short = 64
	grows := "strlen({str}) * strlen({replacement}) > 1000000"
	if replacement, known := c.constant(2).(string); known && len(replacement) <= short {
		grows = ""
	}
	return unless("replace({str}, {part}, {replacement})", grows, c.hasLongPart())
}

// hasLongPart tests for a part that DuckDB would search for in the product of both lengths, with no way to stop it.
func (c *call) hasLongPart() string {
	const longest = 1000
	if part, known := c.constant(c.Signature.ParamIndex("part")).(string); known && len(part) <= longest {
		return ""
	}
	return "strlen({part}) > " + strconv.Itoa(longest)
}

func searching(c *call) string { return unless("{name}({str}, {part})", c.hasLongPart()) }

func locating(c *call) string {
	return "CASE WHEN {start} = 1 THEN " + unless("instr({str}, {part})", c.hasLongPart()) + " ELSE {kernel} END"
}

// like is native for a constant pattern whose escapes are all valid.
func like(c *call) string {
	pattern, constant := c.constant(1).(string)
	escape, _ := c.constant(2).(string)
	switch {
	case !constant || len(escape) != 1:
		return ""
	case strings.ContainsAny(pattern, "_"+escape) && strings.Count(strings.TrimRight(pattern, "%"), "%") > 1:
		return "" // DuckDB would try each place for each %, in time that is a power of the length
	case !strings.Contains(pattern, escape):
		return "{str} LIKE {pattern}"
	case escape == "%" || escape == "_" ||
		strings.Contains(strings.NewReplacer(escape+escape, "", escape+"%", "", escape+"_", "").Replace(pattern), escape):
		return ""
	}
	return "{str} LIKE {pattern} ESCAPE {escape}"
}

// regexp returns the call's regular expression, or one without any RE2 form unless that is a valid constant.
func (c *call) regexp() *regex.Pattern {
	source, known := c.constant(1).(string)
	if p, err := regex.Compile(source); known && err == nil {
		return p
	}
	return &regex.Pattern{}
}

// whereFit gives the kernel the strings in which RE2 would find other matches.
func (c *call) whereFit(p *regex.Pattern, template string) string {
	if template == "" || p.Unfit == "" {
		return template
	}
	return unless(template, "regexp_matches({str}, "+c.text(p.Unfit)+")")
}

// withRE2 lowers a call with a constant regular expression that RE2 can take.
// Native gets it and its placeholder, and may decline.
func (c *call) withRE2(native func(p *regex.Pattern, re2 string) string) string {
	if p := c.regexp(); p.RE2 != "" {
		return c.whereFit(p, native(p, c.text(p.RE2)))
	}
	return ""
}

// hasGroup reports whether DuckDB can name a group.
func hasGroup(p *regex.Pattern, group any) bool {
	n, known := group.(int64)
	return known && n >= 0 && n <= int64(min(p.Groups, 9))
}

func regexpMatches(c *call) string {
	if p := c.regexp(); p.Occurs != "" {
		return c.whereFit(p, "regexp_matches({str}, "+c.text(p.Occurs)+")")
	}
	return ""
}

// regexpExtract, like regexpReplace, leaves a straight pattern to the kernel, which is faster on it.
func regexpExtract(c *call) string {
	return c.withRE2(func(p *regex.Pattern, re2 string) string {
		if !hasGroup(p, c.constant(2)) || p.Straight() != nil {
			return ""
		}
		return "regexp_extract({str}, " + re2 + ", {group})"
	})
}

// regexpExtractAll, like the other rules that repeat a search, declines empty matches: RE2 skips one that follows
// another match.
func regexpExtractAll(c *call) string {
	return c.withRE2(func(p *regex.Pattern, re2 string) string {
		if p.MayBeEmpty || !hasGroup(p, c.constant(2)) {
			return ""
		}
		return "list_transform(regexp_extract_all({str}, " + re2 + ", {group}), lambda $m: coalesce($m, ''))"
	})
}

func regexpReplace(c *call) string {
	return c.withRE2(func(p *regex.Pattern, re2 string) string {
		replacement, known := c.constant(2).(string)
		parts, valid := p.Replacement(replacement)
		if !known || !valid || p.MayBeEmpty || c.constant(3) != int64(1) {
			return ""
		}
		if p.Literal != "" && len(parts) == 1 {
			return "replace({str}, " + c.text(p.Literal) + ", {replacement})"
		}
		if p.Straight() != nil {
			return ""
		}
		var rewrite string
		for _, part := range parts {
			if rewrite += strings.ReplaceAll(part.Text, `\`, `\\`); part.Group < 0 {
				continue
			} else if !hasGroup(p, int64(part.Group)) {
				return ""
			}
			rewrite += `\` + strconv.Itoa(part.Group)
		}
		return "regexp_replace({str}, " + re2 + ", " + c.text(rewrite) + ", 'g')"
	})
}

// regexpSplit declines anchors, since DuckDB searches each remainder as a string of its own.
func regexpSplit(c *call) string {
	return c.withRE2(func(p *regex.Pattern, re2 string) string {
		switch limit, known := c.constant(2).(int64); {
		case !known || limit > 0 || p.MayBeEmpty || p.Anchored:
			return ""
		case p.Literal != "":
			return "string_split({str}, " + c.text(p.Literal) + ")"
		}
		return "regexp_split_to_array({str}, " + re2 + ")"
	})
}
