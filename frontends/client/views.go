package client

import (
	"math/rand/v2"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/passes/resolve"
)

// changeTemporaryView applies a change to the session's views, or to the global ones.
func (r *Request) changeTemporaryView(change *plan.CatalogChange, command ingress.Command) {
	key, facts := change.Name.Object, []string{session.Fact(change.Name)}
	var edit func(views map[string]*session.View)
	switch change.Kind {
	case plan.ChangeDrop:
		edit = func(views map[string]*session.View) { delete(views, key) }
	case plan.ChangeAlter:
		facts = append(facts, session.Fact(change.After.Name))
		edit = func(views map[string]*session.View) { renameView(views, key, change.After) }
	default:
		create := command.(*ingress.CreateView)
		view := r.newView(create, change.After)
		edit = func(views map[string]*session.View) {
			if views[key] != nil && !create.Replace {
				panic(diag.New(diag.TempTableOrViewAlreadyExists, "the temporary view %s exists already", create.Name).
					WithHint("replace it, or drop it first"))
			}
			views[key] = view
		}
	}
	if change.Name.Namespace == plan.GlobalNamespace {
		r.commitGlobalViews(edit, facts...)
		return
	}
	r.commit(func(next *session.Snapshot) { edit(next.Views) }, facts...)
}

func (r *Request) newView(c *ingress.CreateView, resolved *plan.Table) *session.View {
	view := &session.View{
		Name: c.Name.Last(), Query: c.Query, Schema: resolved.Schema(), QueryNames: resolved.QueryNames,
		Collation: resolved.Collation, Comment: c.Comment, Live: c.Text != "", Seed: rand.Uint64(),
	}
	view.Created = keptFor(view, r.Unit.Session)
	if !view.Live {
		view.Listings = r.Unit.Listings
	}
	// A view may outlive the frame of a checkpoint. The rows are then freed once nothing refers to the view.
	for _, subplans := range r.Unit.Authored.Outline.Subplans {
		for _, subplan := range subplans {
			retainCheckpoint(subplan.Kept)
		}
	}
	return view
}

func renameView(views map[string]*session.View, from string, to *plan.Table) {
	switch {
	case views[from] == nil: // another request has dropped it
		panic(resolve.NotFound(ingress.Path{from}))
	case views[to.Name.Object] != nil:
		panic(diag.New(diag.TableOrViewAlreadyExists, "the temporary view %s exists already", to.Source.Name))
	}
	renamed := *views[from]
	renamed.Name, views[to.Name.Object] = to.Source.Name.Last(), &renamed
	delete(views, from)
}

// keptFor returns as much of a snapshot as a view needs. Were it all, a view that is replaced in a loop would keep
// every earlier one alive, with its local data.
func keptFor(view *session.View, snapshot *session.Snapshot) *session.Snapshot {
	kept := *snapshot
	kept.Views, kept.GlobalViews, kept.Checkpoints = map[string]*session.View{}, map[string]*session.View{}, nil
	if view.Live {
		return &kept
	}
	seen := map[ingress.Node]bool{}
	var visit func(ingress.Node)
	keep := func(from, to map[string]*session.View, key string) {
		if used := from[key]; used != nil {
			if to[key] = used; used.Live {
				visit(used.Query)
			}
		}
	}
	visit = func(node ingress.Node) {
		if seen[node] {
			return
		}
		seen[node] = true
		if table, ok := node.(*ingress.Table); ok {
			keep(snapshot.Views, kept.Views, strings.ToLower(table.Name.Last()))
			keep(snapshot.GlobalViews, kept.GlobalViews, strings.ToLower(table.Name.Last()))
		}
		node.EachChild(visit)
	}
	visit(view.Query)
	for _, function := range snapshot.Functions {
		if function.Definition != nil {
			visit(function.Definition)
		}
	}
	return &kept
}
