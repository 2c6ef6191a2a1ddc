package resolve

import (
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
)

func newOutline() *plan.Outline {
	return &plan.Outline{
		Names:     map[plan.TableName]bool{},
		Subplans:  map[plan.NodeID][]plan.Subplan{},
		JoinHints: map[plan.NodeID]string{},
		Authors:   map[plan.NodeID]*plan.Author{},
	}
}

// noteSubplan notes a query that may be cached. Its relation must have its number.
func (a *analysis) noteSubplan(f *frame, node ingress.Relation) {
	var kept ingress.Kept
	if local, ok := node.(*ingress.Local); ok {
		kept = local.Kept
	}
	if a.FindsCached || kept != nil {
		id := f.rel.Info().ID
		a.outline.Subplans[id] = append(a.outline.Subplans[id], plan.Subplan{Columns: f.columns(), Kept: kept})
	}
}

// enterAuthor begins a frame or a view, whose name is the same in every request.
func (a *analysis) enterAuthor(name string) (leave func()) {
	around := a.author
	a.author = &plan.Author{Name: name}
	return func() { a.author = around }
}
