package value

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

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

// AppendInt is strconv.AppendInt in base ten. Up to eight digits are worked out side by side in one word.
func AppendInt(out []byte, n int64) []byte {
	if n <= 0 || n >= 1e8 {
		return strconv.AppendInt(out, n, 10)
	}
	fours := uint64(n)/1e4 | uint64(n)%1e4<<32
	high := fours * 10486 >> 20 & 0x0000007f0000007f // each divided by 100
	twos := high | (fours-100*high)<<16
	high = twos * 103 >> 10 & 0x000f000f000f000f // each divided by 10
	digits := high | (twos-10*high)<<8
	zeros := bits.TrailingZeros64(digits) / 8
	return binary.LittleEndian.AppendUint64(out, (digits|0x3030303030303030)>>(8*zeros))[:len(out)+8-zeros]
}
