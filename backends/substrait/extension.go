package substrait

import (
	"strconv"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
)

// details are the parameters of an extension relation.
type details map[string]any

// detail packs them in a google.protobuf.Struct, which any consumer can decode.
// As in protobuf's JSON, a 64-bit integer is a string.
func detail(relation string, parameters details) *anypb.Any {
	parameters["relation"], parameters["version"] = "incql."+relation, 1
	for name, v := range parameters {
		if n, ok := v.(int64); ok {
			parameters[name] = strconv.FormatInt(n, 10)
		}
	}
	packed := &anypb.Any{}
	message, err := structpb.NewStruct(parameters)
	if err == nil {
		err = anypb.MarshalFrom(packed, message, proto.MarshalOptions{Deterministic: true})
	}
	if err != nil {
		panic(diag.From(err))
	}
	return packed
}

func extensionLeaf(relation string, parameters details) *pb.Rel {
	return &pb.Rel{
		RelType: &pb.Rel_ExtensionLeaf{
			ExtensionLeaf: &pb.ExtensionLeafRel{Common: direct(), Detail: detail(relation, parameters)},
		},
	}
}

func extensionSingle(input *pb.Rel, relation string, parameters details) *pb.Rel {
	return &pb.Rel{
		RelType: &pb.Rel_ExtensionSingle{
			ExtensionSingle: &pb.ExtensionSingleRel{Common: direct(), Input: input, Detail: detail(relation, parameters)},
		},
	}
}

func extensionMulti(first, second *pb.Rel, relation string, parameters details) *pb.Rel {
	multi := &pb.ExtensionMultiRel{
		Common: direct(), Inputs: []*pb.Rel{first, second}, Detail: detail(relation, parameters),
	}
	return &pb.Rel{RelType: &pb.Rel_ExtensionMulti{ExtensionMulti: multi}}
}

// extension lowers the relations that Substrait lacks.
func (l *lowering) extension(rel plan.Relation, outer *scope) *table {
	l.needOwnExtension("the operator %s", rel.NodeKind())
	switch n := rel.(type) {
	case *plan.Range:
		return newTable(extensionLeaf("range", details{"start": n.Start, "end": n.End, "step": n.Step}), n.Output())
	case *plan.LastRound:
		return newTable(extensionLeaf("last_round", details{"name": int32(n.Name)}), n.Columns)
	case *plan.Recursion:
		parameters := details{"name": int32(n.Name), "max_rounds": n.MaxRounds}
		return newTable(extensionMulti(l.exactly(n.Anchor, outer), l.exactly(n.Step, outer), "recursion",
			parameters), n.Columns)
	case *plan.Sample:
		t, parameters := l.relation(n.Input, outer), details{"lower": n.Lower, "upper": n.Upper, "replacement": n.Replacement}
		if n.Seed != nil {
			parameters["seed"] = *n.Seed
		}
		t.rel = extensionSingle(t.rel, "sample", parameters)
		return t
	case *plan.Unnest:
		t := l.relation(n.Input, outer)
		t.extend([]computed{{n.Element, l.expr(n.Array, t.scope(outer))}})
		if n.Position != nil {
			t.fields[n.Position.ID] = t.width
			t.width++
		}
		t.rel = extensionSingle(t.rel, "unnest", details{"outer": n.Outer, "position": n.Position != nil})
		return t
	}
	panic(uncovered(rel, "the operator %s", rel.NodeKind()))
}

// lateralJoin has the condition as a filter on the right side, which reads the left as a subquery reads its outer row.
func (l *lowering) lateralJoin(n *plan.Join, outer *scope) *table {
	l.needOwnExtension("a lateral join")
	left := l.relation(n.Left, outer)
	right := l.relation(n.Right, left.scope(outer))
	if n.Condition != nil {
		right.filter(l.expr(n.Condition, right.scope(left.scope(outer))))
	}
	left.rel = extensionMulti(left.rel, right.rel, "lateral_join", details{"type": string(n.Kind)})
	if n.Kind == plan.JoinSemi || n.Kind == plan.JoinAnti {
		return left
	}
	return left.beside(right)
}
