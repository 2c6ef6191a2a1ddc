package kernel

import (
	"context"
	"unicode/utf8"

	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/regex"
)

// These are the shortcuts for a constant regular expression that is straight.

// orStraight adapts a kernel of a string and a regular expression, and the binder of its shortcut.
func orStraight(bind slowBinder, shorten func(*plan.Call, *regex.Pattern, *regex.Straight) Shortcut) slowFormsBinder {
	return func(ctx context.Context, call *plan.Call) (forms, error) {
		plain, err := bind(ctx, call)
		if err != nil {
			return forms{}, err
		}
		if source, ok := constantOf(call.Args[1]).(string); ok && len(source) <= shortBytes {
			if p, err := regex.Compile(source); err == nil {
				if straight := p.Straight(); straight != nil {
					return withShortcut(plain, shorten(call, p, straight)), nil
				}
			}
		}
		return forms{boxed: plain}, nil
	}
}

func extractStraight(call *plan.Call, p *regex.Pattern, straight *regex.Straight) Shortcut {
	group, isKnown := constantOf(call.Args[2]).(int64)
	if !isKnown || group < 0 || group > int64(p.Groups) {
		return nil
	}
	return func(r *Row) bool {
		text, search := r.Text(0), &r.search
		straight.Search(text, search)
		if straight.Find(search, 0) {
			r.Out.Text(search.Group(text, int(group)))
		} else {
			r.Out.Text("")
		}
		return true
	}
}

func replaceStraight(call *plan.Call, p *regex.Pattern, straight *regex.Straight) Shortcut {
	const longestResult = 1 << 20 // the plain kernel watches a longer one grow
	replacement, isKnown := constantOf(call.Args[2]).(string)
	parts, isValid := p.Replacement(replacement)
	if !isKnown || !isValid || len(replacement) > shortBytes || constantOf(call.Args[3]) != int64(1) {
		return nil
	}
	return func(r *Row) bool {
		text, search, out, done := r.Text(0), &r.search, r.Out.Texts(), 0
		straight.Search(text, search)
		for from := 0; straight.Find(search, from); {
			start, end := search.Bounds[0], search.Bounds[1]
			out = append(out, text[done:start]...)
			for _, part := range parts {
				if out = append(out, part.Text...); part.Group >= 0 {
					out = append(out, search.Group(text, part.Group)...)
				}
				if len(out)-len(r.Out.Texts()) > longestResult {
					return false
				}
			}
			if done, from = end, end; start < end {
				continue
			}
			next, _ := utf8.DecodeRuneInString(text[end:])
			if from++; next > 0xffff { // which Spark would cut in two
				return false
			}
		}
		r.Out.EndText(append(out, text[done:]...))
		return true
	}
}
