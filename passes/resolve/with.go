package resolve

import (
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
)

// cte is a common table expression in scope.
type cte struct {
	node *ingress.Definition
	// use returns a reference. For a correlated one it resolves the query again, since that cannot be shared.
	use  func() plan.Relation
	next *cte
}

func (r *resolver) commonTable(name string, o outside) *frame {
	for c := o.ctes; c != nil; c = c.next {
		if r.rules.SameName(c.node.Name, name) {
			return leaf(c.use(), ingress.Path{c.node.Name})
		}
	}
	return nil
}

func (r *resolver) with(n *ingress.With, o outside) *frame {
	if r.withs++; r.withs > 1 || o.outer != nil {
		diag.Check(r.session.Profile.CheckClause("with", "a second WITH, or one in a subquery,"))
	}
	seen := map[string]bool{}
	for _, node := range n.Definitions {
		if seen[r.rules.FoldName(node.Name)] {
			panic(diag.New(diag.DuplicatedCteNames, "WITH defines `%s` twice", node.Name).At(node.Origin))
		}
		seen[r.rules.FoldName(node.Name)] = true
		around := o
		resolve := func() *frame {
			previous := r.enter(node)
			f := r.commonQuery(node, n.Recursive, around)
			r.stamp(f.rel, node)
			r.at = previous
			return f
		}
		o.ctes = &cte{node: node, next: o.ctes, use: func() plan.Relation { return r.exact(resolve()) }}
		roundReads := r.roundReads
		if f, closed := r.closed(around, resolve); closed {
			d := r.define(node.Name, f)
			isRecursion, isUsed := n.Recursive && r.reads(node.Query, node.Name), false
			o.ctes.use = func() plan.Relation {
				if isRecursion && isUsed { // each use has its own LIMIT, which may be all that ends it
					again := resolve()
					r.countInlined(again.rel)
					return r.exact(again)
				}
				isUsed = true
				return r.refer(d)
			}
		}
		r.roundReads = roundReads // only its uses read a recursion
	}
	body := r.relation(n.Body, o)
	return body.through(body.rel)
}

func (r *resolver) commonQuery(n *ingress.Definition, recursive bool, o outside) *frame {
	if recursive && r.reads(n.Query, n.Name) {
		return r.recursion(n, o)
	}
	return r.withNames(r.relation(n.Query, o), n.Columns)
}

func (r *resolver) withNames(f *frame, names []string) *frame {
	if len(names) == 0 {
		return f
	}
	return r.named(f, nil, names)
}
