package substrait

import (
	"math"
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/limit"
	"github.com/incql/incql/ir/types"
)

// table is a decoded relation, and the number of its fields.
type table struct {
	rel   ingress.Relation
	width int
}

func (t table) scope(outer *scope) *scope { return &scope{width: t.width, outer: outer} }

func (t table) filter(predicate ingress.Expr) table {
	return table{&ingress.Filter{Meta: *predicate.Info(), Input: t.rel, Predicate: predicate}, t.width}
}

// relation decodes a relation that its owner must have, and that may read the row in outer.
func (d *decoder) relation(owner proto.Message, rel *pb.Rel, outer *scope) table {
	d.depth++ // references make a plan deeper than its messages
	defer func() { d.depth-- }()
	d.limits.Enforce(limit.Depth, d.depth, d.envelope.Origin)
	switch k := rel.GetRelType().(type) {
	case *pb.Rel_Read:
		return d.emit(k.Read, d.read(k.Read, outer))
	case *pb.Rel_Filter:
		input := d.relation(rel, k.Filter.Input, outer)
		return d.emit(k.Filter, input.filter(d.expr(rel, k.Filter.Condition, input.scope(outer))))
	case *pb.Rel_Project:
		input := d.relation(rel, k.Project.Input, outer)
		return d.extend(k.Project, input, d.exprs(k.Project.Expressions, input.scope(outer)))
	case *pb.Rel_Window:
		input := d.relation(rel, k.Window.Input, outer)
		var calls []ingress.Expr
		for _, f := range k.Window.WindowFunctions {
			calls = append(calls, d.window(f, k.Window.PartitionExpressions, k.Window.Sorts, input.scope(outer)))
		}
		return d.extend(k.Window, input, calls)
	case *pb.Rel_Sort:
		t := d.relation(rel, k.Sort.Input, outer)
		if keys := d.sortKeys(k.Sort.Sorts, t.scope(outer)); keys != nil {
			t.rel = &ingress.Sort{Meta: d.meta(rel), Input: t.rel, Keys: keys}
		}
		return d.emit(k.Sort, t)
	case *pb.Rel_Fetch:
		return d.emit(k.Fetch, d.fetch(k.Fetch, outer))
	case *pb.Rel_Aggregate:
		return d.emit(k.Aggregate, d.aggregate(k.Aggregate, outer))
	case *pb.Rel_Cross:
		left, right := d.relation(rel, k.Cross.Left, outer), d.relation(rel, k.Cross.Right, outer)
		return d.emit(k.Cross, joined(d.meta(rel), ingress.JoinCross, left, right, nil))
	case *pb.Rel_Join:
		return d.emit(k.Join, d.join(k.Join, outer))
	case *pb.Rel_Set:
		return d.emit(k.Set, d.set(k.Set, outer))
	case *pb.Rel_Reference:
		return d.reference(k.Reference)
	case *pb.Rel_ExtensionLeaf:
		return d.emit(k.ExtensionLeaf, d.extension(k.ExtensionLeaf, nil, outer))
	case *pb.Rel_ExtensionSingle:
		return d.emit(k.ExtensionSingle, d.extension(k.ExtensionSingle, []*pb.Rel{k.ExtensionSingle.Input}, outer))
	case *pb.Rel_ExtensionMulti:
		return d.emit(k.ExtensionMulti, d.extension(k.ExtensionMulti, k.ExtensionMulti.Inputs, outer))
	case nil:
		panic(d.invalid(owner, "a relation is missing"))
	}
	panic(d.unsupported(rel, "a %s relation below the root", variant(rel, "rel_type")))
}

// operator is the message of one kind of relation.
type operator interface {
	proto.Message
	GetCommon() *pb.RelCommon
}

// emit applies an operator's output mapping.
func (d *decoder) emit(op operator, t table) table {
	if op.GetCommon().GetEmit() == nil {
		return t
	}
	return d.extend(op, t, nil)
}

// extend appends values to the fields of a table, and then applies an operator's output mapping.
func (d *decoder) extend(op operator, t table, values []ingress.Expr) table {
	meta, emit := d.meta(op), op.GetCommon().GetEmit()
	if emit == nil {
		return d.project(meta, t, append(columns(meta, 0, t.width), values...))
	}
	items, used := make([]ingress.Expr, len(emit.OutputMapping)), make([]bool, len(values))
	for i, field := range emit.OutputMapping {
		switch added := int(field) - t.width; {
		case field < 0 || added >= len(values):
			panic(d.invalid(op, "it emits the field %d of %d", field, t.width+len(values)))
		case added < 0:
			items[i] = &ingress.InputColumn{Meta: meta, Index: int(field)}
		case used[added]: // a value that is emitted twice is still computed once
			return d.extend(op, d.project(meta, t, append(columns(meta, 0, t.width), values...)), nil)
		default:
			items[i], used[added] = values[added], true
		}
	}
	return d.project(meta, t, items)
}

func columns(meta ingress.Meta, from, to int) (list []ingress.Expr) {
	for i := from; i < to; i++ {
		list = append(list, &ingress.InputColumn{Meta: meta, Index: i})
	}
	return list
}

func (d *decoder) project(meta ingress.Meta, t table, items []ingress.Expr) table {
	project := &ingress.Project{Meta: meta, Input: t.rel, Items: d.selectList(meta, items)}
	return table{&ingress.Sealed{Meta: meta, Input: project}, len(items)}
}

// selectList names what is computed. Spark would name it after its text, with its literals.
func (d *decoder) selectList(meta ingress.Meta, items []ingress.Expr) []ingress.Expr {
	d.columns += len(items)
	d.limits.Enforce(limit.Columns, len(items), meta.Origin)
	d.limits.Enforce(limit.Nodes, d.columns, meta.Origin)
	items = slices.Clone(items)
	for i, item := range items {
		if isComputed(item) && item.NodeKind() != ingress.KindAlias {
			items[i] = &ingress.Alias{Meta: *item.Info(), Input: item, Names: []string{d.newName("$f")}}
		}
	}
	return items
}

//nolint:staticcheck // producers still write the integer fields
func (d *decoder) fetch(f *pb.FetchRel, outer *scope) table {
	t, meta := d.relation(f, f.Input, outer), d.meta(f)
	count, offset := int64(-1), f.GetOffset()
	if _, isSet := f.CountMode.(*pb.FetchRel_Count); isSet {
		count = f.GetCount() // -1 stands for all
	} else if f.GetCountExpr() != nil {
		count = d.rowCount(f.GetCountExpr(), -1)
	}
	if f.GetOffsetExpr() != nil {
		offset = d.rowCount(f.GetOffsetExpr(), 0)
	}
	if count == math.MaxInt64 {
		count = -1
	}
	switch {
	case count < -1 || offset < 0:
		panic(d.invalid(f, "a fetch has a negative count or offset"))
	case count > math.MaxInt32 || offset > math.MaxInt32:
		panic(d.unsupported(f, "a count or an offset above %d", math.MaxInt32))
	case count < 0 && offset == 0:
		return t
	}
	fetch := &ingress.Limit{Meta: meta, Input: t.rel}
	if count >= 0 {
		fetch.Count = constant(meta, types.Int, count)
	}
	if offset > 0 {
		fetch.Offset = constant(meta, types.Int, offset)
	}
	return table{fetch, t.width}
}

func (d *decoder) rowCount(e *pb.Expression, ifNull int64) int64 {
	if e.GetLiteral() == nil {
		panic(d.unsupported(e, "a count or an offset that is no literal"))
	}
	v, t := d.constant(e.GetLiteral())
	if v == nil {
		return ifNull
	} else if !t.IsIntegral() || v.(int64) < 0 {
		panic(d.invalid(e, "a count or an offset must be an integer that is not negative"))
	}
	return v.(int64)
}

// reference makes a common table of the subtree at its first use.
func (d *decoder) reference(ref *pb.ReferenceRel) table {
	ordinal, meta := ref.SubtreeOrdinal, d.meta(ref)
	known, isBegun := d.subtrees[ordinal]
	switch {
	case ordinal < 0 || int(ordinal) >= len(d.plan.Relations):
		panic(d.invalid(ref, "there is no subtree %d", ordinal))
	case isBegun && known == nil:
		panic(d.invalid(ref, "the subtree %d refers to itself", ordinal))
	case !isBegun:
		d.subtrees[ordinal] = nil
		rounds := d.rounds // a subtree lies outside every recursion
		d.rounds = map[int64]*table{}
		tree := d.relation(ref, d.plan.Relations[ordinal].GetRel(), nil)
		name := d.newName("$subtree")
		d.definitions = append(d.definitions, &ingress.Definition{Meta: *tree.rel.Info(), Name: name, Query: tree.rel})
		known = &table{&ingress.Table{Name: ingress.Path{name}}, tree.width}
		d.subtrees[ordinal], d.rounds = known, rounds
	}
	return known.usedAt(meta)
}

// usedAt returns a new use of a common table.
func (t *table) usedAt(meta ingress.Meta) table {
	return table{&ingress.Table{Meta: meta, Name: t.rel.(*ingress.Table).Name}, t.width}
}
