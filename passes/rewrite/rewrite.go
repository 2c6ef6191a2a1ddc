// Package rewrite reduces the authored plan to what adapters lower: it expands functions and generators, folds
// constants, inlines the definitions that are not worth sharing, drops unused columns, and spells out partitions and
// row order where something observes them. Engines optimize the rest.
//
// Each rewritten relation keeps the id of the authored one behind it.
package rewrite

import (
	"slices"

	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/fold"
	"github.com/incql/incql/passes/internal/bind"
)

// Run replaces the unit's plan.
func Run(unit *passes.Unit) error {
	if write := unit.Plan.Write(); write != nil && write.Clauses != nil { // a cluster takes these as they are
		return nil
	}
	unit.Plan = unit.Plan.WithEffect()
	query := unit.Plan.Query()
	if query == nil || unit.IsOpen() {
		return nil
	}
	checkNullability(query)
	columns := &plan.Columns{Last: query.LastColumn}
	e := expander{Context: &bind.Context{Columns: columns, Fold: fold.For(&unit.Environment)}}
	spare := func(node plan.Node) plan.Node {
		if rel, ok := node.(plan.Relation); ok {
			return spareArguments(e.In(anyMode), rel)
		}
		return node
	}
	expand := func(node plan.Node) plan.Node {
		unit.StopIfInterrupted()
		return e.node(node)
	}
	write := widened(unit.Plan.Write())
	query = withLengths(e.In(anyMode), withFileFacts(inline(seedViews(query)), unit.Open), write)
	isBucketed := write != nil && write.Target.Buckets != nil
	if isBucketed {
		query = withBucket(e.In(anyMode), query, write.Target)
	}
	query = query.MapTrees(func(rel plan.Relation) plan.Relation {
		return plan.Transform(rel, collator{e.In(anyMode)}.node)
	})
	query.LastColumn = columns.Last
	rewritten := prune(query, e.In(anyMode))
	query = rewritten.MapTrees(func(rel plan.Relation) plan.Relation {
		rel = plan.Transform(plan.Transform(rel, spare), expand)
		failConstants(rel)
		return rel
	})
	root := whole(query.Root)
	if e.hasPlacement {
		query, root = place(&e, query)
	}
	if write != nil {
		stored := query.Root.Output()
		if last := len(stored) - 1; isBucketed { // each bucket gets files of its own, as a task would
			root.id, root.inOrder, stored = stored[last], false, stored[:last]
		}
		query.Root = forWrite(root, stored, write.Target)
	} else if unit.KeepsPartitions {
		query.Root = exactly(root.rel, slices.Concat(query.Root.Output(), root.ids()))
	}
	if e.hasPlacement {
		query.LastColumn = columns.Last
		query = prune(query, e.In(anyMode)) // drops the partitions and the order that nothing observes
	}
	query.LastColumn = columns.Last
	unit.Plan, unit.Partitions = unit.Plan.WithQuery(query), root.count
	if write != nil {
		unit.Plan.Write().ByTask = root.id != nil
	}
	return nil
}

func passAll(columns []*plan.Column) []*plan.Assignment {
	items := make([]*plan.Assignment, len(columns))
	for i, column := range columns {
		items[i] = column.Pass()
	}
	return items
}
