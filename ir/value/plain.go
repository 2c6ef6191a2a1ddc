package value

import (
	"math"

	"github.com/incql/incql/ir/types"
)

// Plain is a number in the spelling that nearly all data has, and that every reader of numbers takes alike:
// a minus or none, and at most 18 digits, which may have a point between them.
type Plain struct {
	digits   int64
	Scale    int
	negative bool
}

// ScanPlain reads a text that is a Plain number and nothing else.
func ScanPlain(text string) (p Plain, ok bool) {
	const mostDigits = 18
	if text != "" && text[0] == '-' {
		p.negative, text = true, text[1:]
	}
	for i := range len(text) {
		switch digit := text[i] - '0'; {
		case digit <= 9:
			p.digits = 10*p.digits + int64(digit)
		case text[i] == '.' && i > 0 && i < len(text)-1 && p.Scale == 0:
			p.Scale = len(text) - 1 - i
		default:
			return p, false
		}
	}
	return p, text != "" && len(text)-min(p.Scale, 1) <= mostDigits
}

// Unscaled returns the number without its point.
func (p Plain) Unscaled() int64 {
	if p.negative {
		return -p.digits
	}
	return p.digits
}

// PlainInteger reads a Plain number that has no point and fits in that many bits.
func PlainInteger(text string, bits int) (int64, bool) {
	p, ok := ScanPlain(text)
	n := p.Unscaled()
	return n, ok && p.Scale == 0 && Wrap(n, bits) == n
}

// plainDouble reads a Plain number whose digits a double holds, so that one division rounds it.
func plainDouble(text string) (float64, bool) {
	p, ok := ScanPlain(text)
	x := float64(p.digits) / math.Pow10(p.Scale)
	if p.negative {
		x = -x
	}
	return x, ok && p.digits <= 1<<53
}

// PlainDecimalOf reads a Plain number that fits a decimal type, once it is rounded.
func PlainDecimalOf(text string, t *types.Type) (Int128, bool) {
	p, ok := ScanPlain(text)
	if !ok {
		return Int128{}, false
	}
	return Widen(p.Unscaled()).Fit(p.Scale, t)
}
