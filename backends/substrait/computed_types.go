package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// Acero does not know the type of a computed field unless its kernel has a fixed one, and crashes where it needs it.

// hasParameters reports whether no kernel has the type as a fixed one.
func hasParameters(t *types.Type) bool {
	return t.Kind == types.KindDecimal || t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampNTZ
}

// ofFixedType ends the value of a field in a cast, whose kernel has one.
func (l *lowering) ofFixedType(lowered *pb.Expression, e plan.Expr) *pb.Expression {
	if l.reads(function.ReadsComputedTypes) || e.NodeKind() != plan.KindCall && e.NodeKind() != plan.KindLet ||
		hasParameters(e.Type()) {
		return lowered
	}
	return l.convert(lowered, e.Type(), true)
}

// checkComputedTypes lets such fields only be passed on, filtered and sorted. It reports whether a relation has one.
func (l *lowering) checkComputedTypes(rel plan.Relation) (hasSome bool) {
	defer l.enter(rel)()
	inputs := plan.Inputs(rel)
	if ref, ok := rel.(*plan.Ref); ok {
		inputs = []plan.Relation{l.definitions[ref.Definition].body}
	}
	hasSome = slices.ContainsFunc(inputs, l.checkComputedTypes)
	isComputed := func(e plan.Expr) bool { return e.NodeKind() != plan.KindColumnRef && hasParameters(e.Type()) }
	needsTypes := hasSome
	switch n := rel.(type) {
	case *plan.Filter, *plan.Sort, *plan.Ref:
		needsTypes = false
	case *plan.Project:
		needsTypes = hasSome && slices.ContainsFunc(n.Items, func(item *plan.Assignment) bool {
			return item.Value.NodeKind() != plan.KindColumnRef &&
				slices.ContainsFunc(plan.ColumnsRead(item), func(c *plan.Column) bool { return hasParameters(c.Type) })
		})
		hasSome = hasSome || slices.ContainsFunc(n.Items, func(item *plan.Assignment) bool { return isComputed(item.Value) })
	case *plan.Aggregate:
		for _, key := range n.Keys {
			needsTypes = needsTypes || isComputed(key.Value)
		}
		for _, m := range n.Measures {
			call := m.Value.(*plan.AggregateCall).Call
			needsTypes = needsTypes || slices.ContainsFunc(call.Args, isComputed)
			hasSome = hasSome || isComputed(call) && !call.Result.Equal(call.Args[0].Type()) // a cast follows
		}
	}
	if needsTypes {
		l.need(function.ReadsComputedTypes)
	}
	return hasSome
}

// alike gives the fields of a union's input the names and the nullability that Acero gives those of the others.
func (l *lowering) alike(t *table, columns []*plan.Column) *table {
	copies := make([]computed, len(columns))
	for i, c := range columns {
		if copies[i] = (computed{c, field(int32(i))}); !hasParameters(c.Type) {
			copies[i].value = l.convert(copies[i].value, c.Type, true)
		} else if !c.Nullable {
			panic(l.unread("a union of a column of the type %s that is NOT NULL", c.Type.SQL()))
		}
	}
	return t.extend(copies).keep(columns)
}
