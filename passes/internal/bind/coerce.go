package bind

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/types"
)

// Wider returns the type that Spark casts values of both types to where they meet, as in a CASE or a UNION, or nil.
func (c *Context) Wider(a, b *types.Type) *types.Type { return c.wider(a, b, true) }

// WiderWithoutStrings is Wider where a string mixes with no other type, as in an inline table.
func (c *Context) WiderWithoutStrings(a, b *types.Type) *types.Type { return c.wider(a, b, false) }

// WiderByPosition is Wider, but structs that differ only in their field names meet too, under the first one's names.
func (c *Context) WiderByPosition(a, b *types.Type) *types.Type {
	if SameShape(a, b) {
		b = renamedLike(b, a)
	}
	return c.Wider(a, b)
}

// Common folds a way of widening over the types. It returns void for none, and nil if they have no common type.
func (c *Context) Common(all []*types.Type, wider func(a, b *types.Type) *types.Type) *types.Type {
	common := types.Void
	// Without ANSI, (int, date, string) meet as strings although the first two do not meet.
	if i := slices.IndexFunc(all, isString); i >= 0 && c.Mode.LegacySession {
		common = all[i]
	}
	for _, t := range all {
		if common = wider(common, t); common == nil {
			return nil
		}
	}
	return common
}

func isString(t *types.Type) bool { return t.Kind == types.KindString }

func (c *Context) wider(a, b *types.Type, mixStrings bool) *types.Type {
	switch {
	case a == b || b.Kind == types.KindVoid:
		return a
	case a.Kind == types.KindVoid:
		return b
	case eitherUnknown(a, b):
		return types.Unknown
	case a.IsNested() && a.Kind == b.Kind:
		return c.widerNested(a, b, mixStrings)
	case a.Equal(b):
		return a
	case a.IsNumeric() && b.IsNumeric():
		return c.widerNumber(a, b)
	case a.IsDateTime() && b.IsDateTime():
		return widerKind(a, b)
	case a.IsInterval() && a.Kind == b.Kind:
		return types.Interval(min(a.From, b.From), max(a.To, b.To))
	case a.Kind == types.KindTime && b.Kind == types.KindTime:
		return types.Time(max(a.Precision, b.Precision))
	case isString(a) && isString(b) && a.Collation != b.Collation:
		return nil
	case isString(a) && isString(b):
		return types.String
	case mixStrings && isString(a):
		return likeString(c.withString(b), a)
	case mixStrings && isString(b):
		return likeString(c.withString(a), b)
	}
	return nil
}

// likeString gives a type, if it is a string, the collation of another.
func likeString(t, model *types.Type) *types.Type {
	if t == nil || !isString(t) || model.Collation == "" {
		return t
	}
	return model
}

func widerKind(a, b *types.Type) *types.Type {
	if a.Kind > b.Kind {
		return a
	}
	return b
}

func (c *Context) widerNumber(a, b *types.Type) *types.Type {
	wider := widerKind(a, b)
	switch {
	case wider.Kind == types.KindDecimal:
		a, b = a.AsDecimal(), b.AsDecimal()
		scale := max(a.Scale, b.Scale)
		precision := max(a.Precision-a.Scale, b.Precision-b.Scale) + scale
		// Past 38 digits, the fraction gives way.
		return types.Decimal(min(precision, types.MaxPrecision), max(0, scale-max(0, precision-types.MaxPrecision)))
	case wider.Kind == types.KindFloat && (!c.Mode.LegacySession || min(a.Kind, b.Kind) == types.KindDecimal):
		return types.Double
	}
	return wider
}

// withString returns the type in which a string meets another type.
func (c *Context) withString(t *types.Type) *types.Type {
	switch {
	case !isAtomic(t):
		return nil
	case c.Mode.LegacySession && (t.Kind == types.KindBoolean || t.Kind == types.KindBinary):
		return nil
	case c.Mode.LegacySession:
		return types.String
	case t.IsIntegral():
		return types.Long
	case t.IsNumeric():
		return types.Double
	case t.IsInterval():
		return nil
	}
	return t
}

func isAtomic(t *types.Type) bool {
	return !t.IsNested() && t.Kind != types.KindVoid && t.Kind != types.KindCalendarInterval
}

func (c *Context) widerNested(a, b *types.Type, mixStrings bool) *types.Type {
	if a.Kind == types.KindStruct {
		return c.widerStruct(a, b, mixStrings)
	}
	element := c.wider(a.Element, b.Element, mixStrings)
	if element == nil {
		return nil
	}
	containsNull := a.ContainsNull || b.ContainsNull || MayGiveNull(a.Element, element) || MayGiveNull(b.Element, element)
	if a.Kind == types.KindArray {
		return types.Array(element, containsNull)
	}
	key := c.wider(a.Key, b.Key, mixStrings)
	if key == nil || MayGiveNull(a.Key, key) || MayGiveNull(b.Key, key) {
		return nil
	}
	return types.Map(key, element, containsNull)
}

func (c *Context) widerStruct(a, b *types.Type, mixStrings bool) *types.Type {
	if len(a.Fields) != len(b.Fields) {
		return nil
	}
	fields := slices.Clone(a.Fields)
	for i, left := range a.Fields {
		right := b.Fields[i]
		t := c.wider(left.Type, right.Type, mixStrings)
		if t == nil || left.Name != right.Name && (c.Mode.CaseSensitive || !strings.EqualFold(left.Name, right.Name)) {
			return nil
		}
		fields[i].Type = t
		fields[i].Nullable = left.Nullable || right.Nullable || MayGiveNull(left.Type, t) || MayGiveNull(right.Type, t)
	}
	return types.Struct(fields...)
}

// SameShape reports whether two types differ at most in nullability and in the names of fields.
func SameShape(a, b *types.Type) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == types.KindStruct:
		return slices.EqualFunc(a.Fields, b.Fields, func(x, y types.Field) bool { return SameShape(x.Type, y.Type) })
	case a.IsNested():
		return SameShape(a.Element, b.Element) && (a.Key == nil || SameShape(a.Key, b.Key))
	}
	return a.Equal(b)
}

// renamedLike returns t with the field names of a model of the same shape.
func renamedLike(t, model *types.Type) *types.Type {
	switch t.Kind {
	case types.KindArray:
		return types.Array(renamedLike(t.Element, model.Element), t.ContainsNull)
	case types.KindMap:
		return types.Map(renamedLike(t.Key, model.Key), renamedLike(t.Element, model.Element), t.ContainsNull)
	case types.KindStruct:
		fields := slices.Clone(t.Fields)
		for i, f := range model.Fields {
			fields[i].Name, fields[i].Type = f.Name, renamedLike(fields[i].Type, f.Type)
		}
		return types.Struct(fields...)
	}
	return t
}

// cost ranks implicit casts, so that a call takes the signature that needs the mildest ones.
type cost int

const (
	free cost = iota
	fromNull
	widening
	converting
	printing
	impossible cost = 1 << 20
)

// implicitCost is the cost of passing a value of one type to a parameter of another.
func (c *Context) implicitCost(from, to *types.Type) cost {
	switch {
	case from.Equal(to), isString(from) && isString(to) && from.Collation != to.Collation:
		return free
	case from.Kind == types.KindVoid:
		return fromNull
	case from.IsNumeric() && to.IsNumeric(), from.IsDateTime() && to.IsDateTime():
		if from.Kind <= to.Kind {
			return widening
		}
		return converting
	case from.IsInterval() && from.Kind == to.Kind:
		return widening
	case isString(to) && (isAtomic(from) || from.Kind == types.KindCalendarInterval && !c.Mode.LegacySession):
		return printing
	case isString(from) && (to.IsNumeric() || to.IsDateTime() || to.Kind == types.KindBinary || to.Kind == types.KindTime):
		return converting
	case isString(from) && to.Kind == types.KindBoolean && !c.Mode.LegacySession:
		return converting
	case from.Kind == types.KindArray && to.Kind == types.KindArray:
		return c.implicitCost(from.Element, to.Element)
	}
	return impossible
}
