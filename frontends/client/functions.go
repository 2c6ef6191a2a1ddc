package client

import (
	"strings"

	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/passes/resolve"
)

// changeTemporaryFunction makes or drops a SQL function of the session.
func (r *Request) changeTemporaryFunction(change *plan.CatalogChange, command ingress.Command) {
	key := change.Name.Object
	if change.Kind == plan.ChangeDrop {
		r.commit(func(next *session.Snapshot) { delete(next.Functions, key) }, session.Fact(change.Name))
		return
	}
	c := command.(*ingress.CreateFunction)
	r.register(&session.Function{
		Name: c.Name.Last(), Definition: resolve.WithResult(c, change.After), Profile: r.Unit.Session.Profile,
	})
}

func (r *Request) register(f *session.Function) {
	key := strings.ToLower(f.Name)
	r.commit(func(next *session.Snapshot) { next.Functions[key] = f }, "function:"+key)
}
