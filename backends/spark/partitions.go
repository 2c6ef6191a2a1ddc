package spark

import (
	"slices"
	"strconv"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/plan"
	pb "github.com/incql/incql/ir/sparkpb"
)

// hinted returns a block's rows under a hint.
func (g *generator) hinted(b *block, hint string) *block {
	b = g.upTo(b, where)
	return g.nested("SELECT /*+ "+hint+" */ *\nFROM "+b.rest, b.depth)
}

// repartition writes the hint that Spark turns into the same operator. A hint takes only names for keys.
func (g *generator) repartition(n *plan.Repartition) *block {
	b := g.relation(n.Input)
	var keys, computed []string
	for _, key := range n.Keys {
		if ref, ok := key.Key.(*plan.ColumnRef); ok { // under its own name, Spark sees that a later shuffle is spare
			keys = append(keys, g.expr(ref))
			continue
		}
		keys = append(keys, g.fresh("key"))
		computed = append(computed, g.expr(key.Key)+" AS "+keys[len(keys)-1])
	}
	if computed != nil {
		b = g.project(b, append(xslices.Map(n.Input.Output(), name), computed...))
	}
	hint, count := "REPARTITION", n.Count
	if n.Adaptive != nil {
		count = n.Adaptive.Count
	}
	switch {
	case n.Adaptive != nil && n.Adaptive.Rebalances:
		hint = "REBALANCE"
	case n.Spread == plan.SpreadCoalesce:
		hint = "COALESCE"
	case n.Spread == plan.SpreadRange && slices.ContainsFunc(n.Keys, isUnusualOrder):
		return g.ranged(n, b, keys, count)
	case n.Spread == plan.SpreadRange:
		hint = "REPARTITION_BY_RANGE"
	}
	if count > 0 {
		keys = slices.Insert(keys, 0, strconv.FormatInt(count, 10))
	}
	if len(keys) > 0 {
		hint += "(" + commas(keys) + ")"
	}
	return g.hinted(b, hint)
}

func isUnusualOrder(key *plan.SortKey) bool { return key.Descending || !key.NullsFirst }

// ranged sends a range repartition as a relation of the protocol, since the hint has no words for an order.
func (g *generator) ranged(n *plan.Repartition, b *block, keys []string, count int64) *block {
	if g.enclosed > 0 {
		panic(uncovered(n, "a repartition by descending ranges within a subquery"))
	}
	below := &Query{text: g.withShared(b.sql())}
	for _, in := range g.query.inputs {
		if strings.Contains(below.text, in.name) {
			below.inputs = append(below.inputs, in)
		}
	}
	ranges := &pb.RepartitionByExpression{Input: below.relation()}
	if count > 0 {
		ranges.NumPartitions = new(int32(count))
	}
	for i, key := range n.Keys {
		order := &pb.Expression_SortOrder{
			Child: columnExpression(keys[i]), Direction: pb.Expression_SortOrder_SORT_DIRECTION_ASCENDING,
			NullOrdering: pb.Expression_SortOrder_SORT_NULLS_LAST,
		}
		if key.Descending {
			order.Direction = pb.Expression_SortOrder_SORT_DIRECTION_DESCENDING
		}
		if key.NullsFirst {
			order.NullOrdering = pb.Expression_SortOrder_SORT_NULLS_FIRST
		}
		ranges.PartitionExprs = append(ranges.PartitionExprs,
			&pb.Expression{ExprType: &pb.Expression_SortOrder_{SortOrder: order}})
	}
	relation := &pb.Relation{RelType: &pb.Relation_RepartitionByExpression{RepartitionByExpression: ranges}}
	return &block{rest: g.input("ranges of "+below.text, relation)}
}

func columnExpression(quoted string) *pb.Expression {
	column := &pb.Expression_UnresolvedAttribute{UnparsedIdentifier: quoted}
	return &pb.Expression{ExprType: &pb.Expression_UnresolvedAttribute_{UnresolvedAttribute: column}}
}
