package substrait

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/ir/ingress"
)

func (d *decoder) set(set *pb.SetRel, outer *scope) table {
	if len(set.Inputs) < 2 {
		panic(d.invalid(set, "a set operation needs two inputs or more"))
	}
	var inputs []ingress.Relation
	var width int
	for i, rel := range set.Inputs {
		input := d.relation(set, rel, outer)
		if i > 0 && input.width != width {
			panic(d.invalid(rel, "one input of a set operation has %d fields, and another %d", width, input.width))
		}
		inputs, width = append(inputs, input.rel), input.width
	}
	meta := d.meta(set)
	switch primary, others := inputs[0], inputs[1:]; set.Op {
	case pb.SetRel_SET_OP_UNION_ALL, pb.SetRel_SET_OP_UNION_DISTINCT:
		return table{combine(meta, ingress.SetUnion, set.Op == pb.SetRel_SET_OP_UNION_ALL, inputs...), width}
	case pb.SetRel_SET_OP_MINUS_PRIMARY, pb.SetRel_SET_OP_MINUS_PRIMARY_ALL:
		return table{combine(meta, ingress.SetExcept, set.Op == pb.SetRel_SET_OP_MINUS_PRIMARY_ALL, inputs...), width}
	case pb.SetRel_SET_OP_INTERSECTION_MULTISET, pb.SetRel_SET_OP_INTERSECTION_MULTISET_ALL:
		all := set.Op == pb.SetRel_SET_OP_INTERSECTION_MULTISET_ALL
		return table{combine(meta, ingress.SetIntersect, all, inputs...), width}
	case pb.SetRel_SET_OP_INTERSECTION_PRIMARY: // the rows that any other input has
		anyOther := combine(meta, ingress.SetUnion, true, others...)
		return table{combine(meta, ingress.SetIntersect, false, primary, anyOther), width}
	}
	// The standard does not say whether MINUS_MULTISET keeps repeated rows.
	panic(d.unsupported(set, "%s", set.Op))
}

// combine applies an operator from left to right.
func combine(meta ingress.Meta, kind ingress.SetKind, all bool, inputs ...ingress.Relation) ingress.Relation {
	if kind == ingress.SetUnion && len(inputs) > 1 {
		return &ingress.SetOperation{Meta: meta, Kind: kind, Inputs: inputs, All: all}
	}
	result := inputs[0]
	for _, next := range inputs[1:] {
		result = &ingress.SetOperation{Meta: meta, Kind: kind, Inputs: []ingress.Relation{result, next}, All: all}
	}
	return result
}
