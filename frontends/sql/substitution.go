package sql

import (
	"regexp"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/limit"
)

var reference = regexp.MustCompile(`\$\{(?:(?:spark|sparkconf|hivevar|hiveconf):)?([^\s{}]+)\}`)

// substitute replaces each ${key} in the statement at hand with the key's value, as Spark does before it parses.
// Any that it leaves is refused where the parser meets it.
func (p *parser) substitute() {
	const mostRounds = 8 // a value may name further keys
	source, start := p.lexer.source, int(p.tokens[0].start)
	written := p.lexer.text[min(start, p.lexer.at):p.lexer.at]
	if p.Setting == nil || p.is("BEGIN") || !strings.Contains(written, "${") {
		return
	}
	text, size := written, len(written)
	for range mostRounds {
		text = reference.ReplaceAllStringFunc(text, func(found string) string {
			value, isSet := p.Setting(reference.FindStringSubmatch(found)[1])
			if !isSet {
				return found
			}
			size += len(value)
			p.Limits.Enforce(limit.TextBytes, size, p.span(0))
			return value
		})
	}
	if text == written {
		return
	}
	earlierLines := strings.Repeat("\n", strings.Count(source.Text[:start], "\n"))
	substituted := *source
	substituted.Text = earlierLines + text
	p.lexer = new(newLexer(&substituted))
	if p.tokens = p.lexer.statement(p.Rules, p.Limits); p.lexer.skipSeparators() {
		p.failAt(p.lexer.here(), diag.ParseSyntaxError, "the value of a key cannot begin another statement")
	}
}

// checkSubstitution refuses a ${name} that is left, even inside a string.
func (p *parser) checkSubstitution(text string, start int) {
	if !strings.Contains(text, "${") {
		return
	}
	for word := range strings.FieldsSeq(text) {
		if _, rest, _ := strings.Cut(word, "${"); strings.LastIndexByte(rest, '}') > 0 {
			p.use("unset_substitution", start)
		}
	}
}
