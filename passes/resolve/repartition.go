package resolve

import (
	"math"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

func (r *resolver) repartition(input *frame, n *ingress.Repartition, o outside) *frame {
	repartition := &plan.Repartition{Input: input.rel, Spread: plan.SpreadHash, Count: r.shufflePartitions()}
	if n.Count != nil {
		repartition.Count = partitionCount(*n.Count)
	} else if r.mergesPartitions() {
		repartition.Adaptive = &plan.Adaptive{}
	}
	s := reaching(input, o)
	for _, node := range n.Keys {
		for _, e := range r.exprs([]ingress.Expr{node.Key}, s) {
			key := &plan.SortKey{Key: s.reached(e)}
			if n.Ranged {
				key = sortKey(key.Key, node)
			}
			repartition.Keys = append(repartition.Keys, key)
		}
	}
	switch {
	case n.Coalesce:
		repartition.Spread = plan.SpreadCoalesce
	case repartition.Keys == nil:
		repartition.Spread = plan.SpreadRoundRobin
	case n.Ranged:
		repartition.Spread = plan.SpreadRange
	}
	return input.through(repartition)
}

func partitionCount(count int64) int64 {
	if count < 1 || count > math.MaxInt32 {
		panic(diag.New(diag.InvalidQuery, "there can be 1 to %d partitions, and not %d", math.MaxInt32, count))
	}
	return count
}

// shufflePartitions is the count of a repartition that names none. Adaptive execution merges Spark's by their size,
// which leaves one of a small table.
func (r *resolver) shufflePartitions() int64 {
	if r.mergesPartitions() {
		return 1
	}
	return r.session.Profile.Int("spark.sql.shuffle.partitions")
}

func (r *resolver) mergesPartitions() bool {
	return r.isOn("spark.sql.adaptive.enabled") && r.isOn("spark.sql.adaptive.coalescePartitions.enabled")
}

func (r *resolver) isOn(key string) bool {
	setting, _ := r.session.Profile.Get(key)
	return setting == "true"
}

func (r *resolver) hint(input *frame, n *ingress.Hint, o outside) *frame {
	if !ingress.IsPartitioningHint(n.Name) {
		r.exprs(n.Keys, reaching(input, o))
		if strategy := ingress.JoinStrategy(n.Name); strategy != "" {
			r.outline.JoinHints[input.rel.Info().ID] = strategy
		}
		return input.through(input.rel)
	}
	repartition := hinted(n)
	if n.Name != "rebalance" {
		return r.repartition(input, repartition, o)
	}
	// Spark leaves this hint to adaptive execution, which starts from its count and merges what is small.
	asked := repartition.Count
	if r.shufflePartitions() == 1 {
		repartition.Count = nil
	}
	rebalanced := r.repartition(input, repartition, o)
	if !r.isOn("spark.sql.adaptive.enabled") {
		return input.through(input.rel)
	}
	adaptive := &plan.Adaptive{Rebalances: true}
	if asked != nil {
		adaptive.Count = *asked
	}
	rebalanced.rel.(*plan.Repartition).Adaptive = adaptive
	return rebalanced
}

// hinted reads the arguments of a hint that partitions: perhaps a count, and then columns, which strings may name.
func hinted(n *ingress.Hint) *ingress.Repartition {
	repartition := &ingress.Repartition{Coalesce: n.Name == "coalesce", Ranged: n.Name == "repartition_by_range"}
	for i, arg := range n.Keys {
		literal, isLiteral := arg.(*ingress.Literal)
		switch {
		case !isLiteral || literal.Value == nil:
		case i == 0 && literal.Type.IsIntegral():
			repartition.Count = new(partitionCount(literal.Value.(int64)))
			continue
		case literal.Type.Kind == types.KindString:
			arg = &ingress.Name{Meta: literal.Meta, Parts: ingress.Path{literal.Value.(string)}}
		}
		repartition.Keys = append(repartition.Keys, &ingress.SortKey{Key: arg})
	}
	if repartition.Coalesce && (repartition.Count == nil || repartition.Keys != nil) {
		panic(diag.New(diag.InvalidQuery, "coalesce takes the number of partitions, and nothing else"))
	}
	return repartition
}
