package substrait

import (
	"fmt"
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/limit"
	"github.com/incql/incql/ir/types"
)

// aggregation is an AggregateRel whose keys are the last fields of its input.
// As columns of their own, equal keys stay apart, which Spark would merge.
type aggregation struct {
	*decoder
	meta     ingress.Meta
	input    table
	keys     []ingress.Expr
	sets     [][]int
	measures []ingress.Expr
}

func (d *decoder) aggregate(rel *pb.AggregateRel, outer *scope) table {
	input := d.relation(rel, rel.Input, outer)
	a, s := &aggregation{decoder: d, meta: d.meta(rel), input: input}, input.scope(outer)
	keys, sets := d.groupings(rel)
	a.sets, a.keys = sets, d.exprs(keys, s)
	for _, measure := range rel.Measures {
		a.measures = append(a.measures, d.measure(measure, s))
	}
	if len(a.keys)+len(a.measures) == 0 {
		panic(d.invalid(rel, "an aggregate has neither keys nor measures"))
	}
	if len(sets) <= 1 && !slices.ContainsFunc(a.keys, isComputed) {
		return a.grouped(a.keys, slices.Concat(a.keys, a.measures))
	}
	for i, key := range a.keys {
		if !isComputed(key) { // an alias makes it a new column
			a.keys[i] = &ingress.Alias{Meta: *key.Info(), Input: key, Names: []string{d.newName("$f")}}
		}
	}
	a.input = d.project(a.meta, input, append(columns(a.meta, 0, input.width), a.keys...))
	a.keys = columns(a.meta, input.width, a.input.width)
	if len(sets) == 1 {
		return a.grouped(a.keys, slices.Concat(a.keys, a.measures))
	}
	return a.bySets()
}

func isComputed(e ingress.Expr) bool { return e.NodeKind() != ingress.KindInputColumn }

// groupings returns the keys, and the sets of their ordinals, from the current form or from the inline one.
//
//nolint:staticcheck // producers still write the inline form
func (d *decoder) groupings(rel *pb.AggregateRel) (keys []*pb.Expression, sets [][]int) {
	keys = rel.GroupingExpressions
	inline, grouped := map[string]int{}, map[int]bool{}
	for _, grouping := range rel.Groupings {
		var set []int
		for _, ref := range grouping.ExpressionReferences {
			if int(ref) >= len(rel.GroupingExpressions) {
				panic(d.invalid(grouping, "there is no grouping expression %d", ref))
			}
			set = append(set, int(ref))
		}
		if len(rel.GroupingExpressions) == 0 {
			for _, key := range grouping.GroupingExpressions {
				encoded, _ := proto.MarshalOptions{Deterministic: true}.Marshal(key) // it was just parsed
				if _, known := inline[string(encoded)]; !known {
					inline[string(encoded)], keys = len(keys), append(keys, key)
				}
				set = append(set, inline[string(encoded)])
			}
		} else if len(grouping.GroupingExpressions) > 0 && !slices.EqualFunc(grouping.GroupingExpressions, set,
			func(key *pb.Expression, i int) bool { return proto.Equal(key, keys[i]) }) {
			panic(d.invalid(grouping, "the inline keys of a grouping are not those that it refers to"))
		}
		for _, i := range set {
			grouped[i] = true
		}
		sets = append(sets, slices.Compact(slices.Sorted(slices.Values(set))))
	}
	if len(grouped) < len(keys) {
		panic(d.invalid(rel, "a grouping expression is in no grouping"))
	}
	return keys, sets
}

func (a *aggregation) grouped(keys, items []ingress.Expr) table {
	aggregate := &ingress.Aggregate{
		Meta: a.meta, Input: a.input.rel, Grouping: ingress.GroupingKeys, Keys: keys, Items: a.selectList(a.meta, items),
	}
	return table{&ingress.Sealed{Meta: a.meta, Input: aggregate}, len(items)}
}

// bySets ends each row with the number of its set. Two kinds of set get an aggregate of their own: an empty one, which
// has a row even for no input, unlike Spark's, and a repeated one, which Spark's grouping_id cannot tell apart.
func (a *aggregation) bySets() table {
	if a.isFromDataFusion() { // its last field is a mask of the keys, and some releases put it before the measures
		panic(diag.Unsupported("DataFusion's form of grouping sets").At(a.meta.Origin))
	}
	a.limits.Enforce(limit.Nodes, len(a.sets)*len(a.keys), a.meta.Origin)
	var parts []ingress.Relation
	var together []int
	seen := map[string]bool{}
	for number, set := range a.sets {
		if id := fmt.Sprint(set); len(set) > 0 && !seen[id] {
			seen[id], together = true, append(together, number)
		} else {
			parts = append(parts, a.oneSet(number).rel)
		}
	}
	if together != nil {
		parts = slices.Insert(parts, 0, a.manySets(together).rel)
	}
	return table{combine(a.meta, ingress.SetUnion, true, parts...), len(a.keys) + len(a.measures) + 1}
}

func (a *aggregation) keysOf(number int) (keys []ingress.Expr) {
	for _, i := range a.sets[number] {
		keys = append(keys, a.keys[i])
	}
	return keys
}

func (a *aggregation) oneSet(number int) table {
	items := slices.Repeat([]ingress.Expr{constant(a.meta, types.Void, nil)}, len(a.keys))
	for _, i := range a.sets[number] {
		items[i] = a.keys[i]
	}
	items = append(append(items, a.measures...), constant(a.meta, types.Int, int64(number)))
	return a.grouped(a.keysOf(number), items)
}

func (a *aggregation) manySets(numbers []int) table {
	const bitsOfGroupingID = 63
	if len(a.keys) > bitsOfGroupingID {
		panic(diag.Unsupported("grouping sets of more than %d keys", bitsOfGroupingID).At(a.meta.Origin))
	}
	sets := &ingress.GroupingSets{Meta: a.meta, Kind: ingress.SetsListed, Order: a.keys}
	var choice []ingress.Expr
	for i, number := range numbers {
		sets.Sets = append(sets.Sets, a.keysOf(number))
		absent := int64(1)<<len(a.keys) - 1
		for _, key := range a.sets[number] {
			absent &^= 1 << (len(a.keys) - 1 - key)
		}
		if i < len(numbers)-1 {
			id := ingress.Builtin(a.meta.Origin, "grouping_id")
			choice = append(choice, ingress.Builtin(a.meta.Origin, "=", id, constant(a.meta, types.Long, absent)))
		}
		choice = append(choice, constant(a.meta, types.Int, int64(number)))
	}
	number := choice[0]
	if len(choice) > 1 {
		number = strict("if_then", ingress.Builtin(a.meta.Origin, "when", choice...))
	}
	return a.grouped([]ingress.Expr{sets}, append(slices.Concat(a.keys, a.measures), number))
}
