package client

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/passes/inspect"
	"github.com/incql/incql/passes/resolve"
)

// declarations runs the statements of a setup in order, except that a declaration waits for the tables that it names.
type declarations struct {
	ctx     context.Context
	session *Session
	waiting []*declaration
	// about has the waiting declarations that make or alter each name.
	about map[plan.TableName][]*declaration
}

// declaration is a decoded statement, with the session as it found it.
type declaration struct {
	plan     *ingress.Plan
	snapshot *session.Snapshot
	needs    []plan.TableName
	isBegun  bool
}

var errDecoded = errors.New("the statement is only decoded")

func declareAll(ctx context.Context, s *Session, statements iter.Seq[Decoder]) error {
	all := &declarations{ctx: ctx, session: s, about: map[plan.TableName][]*declaration{}}
	for statement := range statements {
		d, waits, err := all.decode(statement)
		if err == nil && !waits {
			err = all.run(d)
		}
		if err != nil {
			return err
		}
	}
	return all.runEach(all.waiting)
}

func (all *declarations) decode(statement Decoder) (d *declaration, waits bool, err error) {
	_, err = all.session.Resolve(all.ctx, func(r *Request) (*ingress.Plan, error) {
		decoded, err := statement(r)
		if err != nil {
			return decoded, err
		}
		env, next := &r.Unit.Environment, &declaration{plan: decoded, snapshot: r.Unit.Session}
		subject, mayWait := subjectOf(decoded.Root)
		for _, path := range tablesNamed(decoded.Root) {
			next.needs = append(next.needs, diag.Must(resolve.Qualify(env, path)))
			if mayWait && !waits {
				waits = diag.Must(resolve.Lookup(env, path)) == nil
			}
		}
		if d = next; waits {
			name := diag.Must(resolve.Qualify(env, subject))
			all.waiting, all.about[name] = append(all.waiting, d), append(all.about[name], d)
		}
		return decoded, errDecoded
	})
	if d != nil {
		return d, waits, nil
	}
	return nil, false, err
}

func (all *declarations) runEach(list []*declaration) error {
	for _, d := range list {
		if err := all.run(d); err != nil {
			return err
		}
	}
	return nil
}

// run carries a statement out once, after the waiting ones that it needs, and under the settings that it found.
func (all *declarations) run(d *declaration) error {
	if d.isBegun {
		return nil
	}
	d.isBegun = true
	for _, name := range d.needs {
		if err := all.runEach(all.about[name]); err != nil {
			return err
		}
	}
	if now := all.session.Snapshot(); now.Profile != d.snapshot.Profile || now.Namespace != d.snapshot.Namespace {
		all.settle(d.snapshot)
		defer all.settle(now)
	}
	r, err := all.session.Resolve(all.ctx, func(*Request) (*ingress.Plan, error) { return d.plan, nil })
	if err == nil {
		all.session.workspace.tags = append(all.session.workspace.tags, inspect.GivenTags(r.Unit)...)
	}
	return err
}

// settle gives the session the settings and the current database of a snapshot.
func (all *declarations) settle(like *session.Snapshot) {
	next := *all.session.current.Load()
	next.Profile, next.Namespace = like.Profile, like.Namespace
	all.session.current.Store(&next)
}

// subjectOf returns what a statement makes or alters, if it is one that reads and writes no row.
func subjectOf(root ingress.Node) (_ ingress.Path, mayWait bool) {
	switch c := root.(type) {
	case *ingress.CreateView:
		return c.Name, !c.Cached
	case *ingress.CreateTable:
		return c.Name, c.Like != nil
	case *ingress.CreateFunction:
		return c.Name, true
	case *ingress.BindView:
		return c.View, true
	case *ingress.Maintain:
		return c.Table, c.Table != nil
	case *ingress.TagColumn:
		return c.Table, true
	case *ingress.AddColumns:
		return c.Table, true
	case *ingress.ChangeColumns:
		return c.Table, true
	case *ingress.SetProperties:
		return c.Table, true
	case *ingress.AddConstraint:
		return c.Table, true
	case *ingress.DropConstraint:
		return c.Table, true
	case *ingress.ClusterBy:
		return c.Table, true
	case *ingress.Optimize:
		return c.Table, true
	case *ingress.Vacuum:
		return c.Table, true
	case *ingress.Restore:
		return c.Table, true
	case *ingress.Convert:
		return c.Table, true
	case *ingress.Refresh:
		return c.Table, c.Table != nil
	}
	return nil, false
}

// tablesNamed returns the tables and views that must exist for a statement. Some may be common table expressions.
func tablesNamed(root ingress.Node) (names []ingress.Path) {
	seen := map[ingress.Node]bool{}
	var visit func(ingress.Node)
	visit = func(node ingress.Node) {
		if seen[node] {
			return
		}
		seen[node] = true
		switch n := node.(type) {
		case *ingress.Table:
			names = append(names, n.Name)
		case *ingress.Insert:
			names = append(names, n.Table)
		case *ingress.DropObject:
			names = append(names, n.Name)
		case *ingress.RenameTable:
			names = append(names, n.Table)
		case *ingress.Cache:
			names = append(names, n.Table)
		case *ingress.CreateTable:
			names = append(names, n.Like)
		case *ingress.Clone:
			names = append(names, n.Source)
		case *ingress.CreateView:
			if n.Alters {
				names = append(names, n.Name)
			}
		case *ingress.CreateFunction:
		default:
			subject, _ := subjectOf(n)
			names = append(names, subject)
		}
		node.EachChild(visit)
	}
	visit(root)
	return slices.DeleteFunc(names, func(name ingress.Path) bool { return len(name) == 0 })
}
