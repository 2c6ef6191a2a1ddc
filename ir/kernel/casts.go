package kernel

import (
	"time"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// Cast returns the conversion between two types under a mode. It takes null to null.
func Cast(from, to *types.Type, mode *plan.Mode) func(value.Value) (value.Value, error) {
	convert := value.Casting{
		Legacy: mode.Errors == plan.Legacy, Try: mode.Errors == plan.Try, Zone: zoneOf(mode),
	}.Cast(from, to)
	if mode.LegacyTime && from.Kind == types.KindDate && to.Kind == types.KindString {
		return legacyDateText(convert)
	}
	if !mode.Storing {
		return convert
	}
	return func(v value.Value) (value.Value, error) {
		result, err := convert(v)
		if err != nil &&
			(diag.From(err).Code == diag.CastOverflow || diag.From(err).Code == diag.NumericValueOutOfRangeWithSuggestion) {
			err = diag.New(diag.CastOverflowInTableInsert, "the value %s does not fit a column of the type %s",
				value.Describe(v, from), to.SQL())
		}
		return result, err
	}
}

// CastVector is Cast for an engine.
func CastVector(from, to *types.Type, mode *plan.Mode) *Vector {
	convert := Cast(from, to, mode)
	plain := func(args list) (value.Value, error) { return convert(args[0]) }
	v := Shortened(plain, castShortcut(from, to, mode))
	switch {
	case to.Kind != types.KindDecimal:
	case from.IsFloating():
		v.bulk = bulkFromFloats(to)
	case from.IsNumeric():
		v.bulk = bulkRescale(from.Scale, to)
	}
	return v
}

// castShortcut takes only values whose cast succeeds, and so is the same in each mode.
func castShortcut(from, to *types.Type, mode *plan.Mode) Shortcut {
	zone := zoneOf(mode)
	switch {
	case from.Kind == types.KindString:
		return parsingShortcut(to, zone)
	case to.Kind == types.KindString:
		return printingShortcut(from, mode, zone)
	case to.Kind == types.KindDecimal:
		return toDecimalShortcut(from, to)
	case from.Kind == types.KindDecimal && to.Kind == types.KindDouble:
		return func(r *Row) bool { return r.giveFloat(r.Decimal(0).Double(from.Scale)) }
	case from.Kind == types.KindDecimal && to.IsIntegral():
		bits := value.Bits(to)
		return func(r *Row) bool {
			whole, ok := r.Decimal(0).Rescale(from.Scale, 0, value.Down)
			n, fits := whole.Int64()
			return r.giveInt(n, ok && fits && value.Wrap(n, bits) == n)
		}
	case from.Kind == types.KindTimestamp && to.Kind == types.KindDate:
		return func(r *Row) bool {
			return r.giveInt(value.FloorDiv(value.ToWall(r.Int(0), zone), value.MicrosPerDay), true)
		}
	case from.Kind == types.KindDate && to.Kind == types.KindTimestamp:
		return func(r *Row) bool {
			wall, ok := value.Midnight(r.Int(0))
			return r.giveInt(value.FromWall(wall, zone), ok)
		}
	case from.Kind == types.KindTimestamp && to.Kind == types.KindLong:
		return func(r *Row) bool { return r.giveInt(value.FloorDiv(r.Int(0), value.MicrosPerSecond), true) }
	}
	return nil
}

func parsingShortcut(to *types.Type, zone *time.Location) Shortcut {
	switch to.Kind {
	case types.KindByte, types.KindShort, types.KindInt, types.KindLong:
		bits := value.Bits(to)
		return func(r *Row) bool { return r.giveInt(value.PlainInteger(r.Text(0), bits)) }
	case types.KindFloat, types.KindDouble:
		bits := value.Bits(to)
		return func(r *Row) bool { return r.giveFloat(value.ParseFloat(r.Text(0), bits)) }
	case types.KindDecimal:
		return func(r *Row) bool { return r.giveDecimal(value.PlainDecimalOf(r.Text(0), to)) }
	case types.KindDate:
		return func(r *Row) bool { return r.giveInt(value.ParseDate(r.Text(0))) }
	case types.KindTimestamp:
		return func(r *Row) bool { return r.giveInt(value.ParseTimestamp(r.Text(0), zone)) }
	case types.KindTimestampNTZ:
		return func(r *Row) bool { return r.giveInt(value.ParseTimestampNTZ(r.Text(0))) }
	}
	return nil
}

func printingShortcut(from *types.Type, mode *plan.Mode, zone *time.Location) Shortcut {
	const mostPlainScale = 6 // beyond it, legacy mode may write an exponent
	text := func(write func(out []byte, r *Row) []byte) Shortcut {
		return func(r *Row) bool {
			r.Out.EndText(write(r.Out.Texts(), r))
			return true
		}
	}
	switch {
	case from.IsFloating():
		bits := value.Bits(from)
		return text(func(out []byte, r *Row) []byte { return value.AppendFloat(out, r.Float(0), bits) })
	case from.Kind == types.KindDecimal && (from.Scale <= mostPlainScale || mode.Errors != plan.Legacy):
		return text(func(out []byte, r *Row) []byte { return r.Decimal(0).AppendPlain(out, from.Scale) })
	case from.Kind == types.KindTimestamp:
		return text(func(out []byte, r *Row) []byte { return value.AppendTimestamp(out, value.ToWall(r.Int(0), zone)) })
	}
	return nil
}

func toDecimalShortcut(from, to *types.Type) Shortcut {
	switch {
	case from.Kind == types.KindDecimal:
		return Fitting(from.Scale, to)
	case from.IsIntegral():
		return func(r *Row) bool { return r.giveDecimal(value.Widen(r.Int(0)).Fit(0, to)) }
	case from.IsFloating():
		return func(r *Row) bool {
			n, ok := value.DoubleToInt128(r.Float(0), to.Scale, value.HalfUp)
			return r.giveDecimal(n, ok && n.Fits(to.Precision))
		}
	}
	return nil
}
