package records

import (
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// A shortcut appends the value of a usual text without boxing it. It leaves any other to a parser, and reports false.
type shortcut func(text string, out *vector.Builder) bool

// numberShortcut reads the numbers that CSV and JSON spell alike.
func numberShortcut(t *types.Type) shortcut {
	bits := value.Bits(t)
	switch {
	case t.IsIntegral():
		return func(text string, out *vector.Builder) bool {
			n, ok := value.PlainInteger(text, bits)
			if ok {
				out.Int(n)
			}
			return ok
		}
	case t.IsFloating():
		return func(text string, out *vector.Builder) bool {
			if text == "" || text[len(text)-1]-'0' > 9 || text == "-0" {
				return false
			}
			x, ok := value.ParseFloat(text, bits)
			if ok {
				out.Float(x)
			}
			return ok
		}
	}
	return func(text string, out *vector.Builder) bool {
		n, ok := value.PlainDecimalOf(text, t)
		if ok {
			out.Decimal(n)
		}
		return ok
	}
}

func booleanShortcut(text string, out *vector.Builder) bool {
	ok := text == "true" || text == "false"
	if ok {
		out.Bool(text == "true")
	}
	return ok
}

func (read timeParser) shortcut(text string, out *vector.Builder) bool {
	n, ok := read(text)
	if ok {
		out.Int(n)
	}
	return ok
}
