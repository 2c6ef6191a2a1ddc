package resolve

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

func (r *resolver) temporaryView(view *session.View, qualifier ingress.Path) *frame {
	if view == r.replaced && !r.isFrozen {
		panic(diag.New(diag.RecursiveView, "the view `%s` reads itself", qualifier))
	}
	use := r.view(view, qualifier, func() *frame {
		snapshot := view.Created
		if view.Live {
			snapshot = new(*r.session)
			snapshot.Profile, snapshot.Namespace = view.Created.Profile, view.Created.Namespace
			snapshot.Locals = nil
		}
		inner := r.under(snapshot).collating(view.Collation)
		inner.isFrozen, inner.frozenListings = r.isFrozen || !view.Live, view.Listings
		if r.isFrozen {
			inner.frozenListings = r.frozenListings
		}
		defer r.enterAuthor(fmt.Sprint("view ", view.Created.ID, " ", view.Created.Version))()
		return inner.viewBody(view.Query, viewShape{name: view.Name, schema: view.Schema, queryNames: view.QueryNames})
	})
	if !view.Live {
		r.seeds[r.shared[view].id] = view.Seed
	}
	return use
}

// storedView resolves a view of the catalog, which sees no temporary object.
func (r *resolver) storedView(table *plan.Table, qualifier ingress.Path) *frame {
	return r.view(table.Name, qualifier, func() *frame {
		snapshot := session.New(r.session.ID, diag.Must(r.session.Profile.WithRules(table.Settings)))
		snapshot.Namespace = cmp.Or(table.QueryNamespace, table.Name.Parent())
		text := &diag.Source{Name: "<view " + table.Name.Object + ">", Text: table.SQL}
		query := diag.Must(r.analysis.Parser.Under(&snapshot.Profile.Rules).Query(text))
		shape := viewShape{table.Name.Object, table.Schema(), table.QueryNames, r.bindingOf(table)}
		defer r.enterAuthor("view " + table.Name.String())()
		first := len(r.bindings)
		body := r.under(snapshot).collating(table.Collation).viewBody(query, shape)
		for i := first; i < len(r.bindings); i++ { // the view's own database and settings decided, and not the session's
			if b := &r.bindings[i]; b.SessionFact == "database" || b.SessionFact == "" && b.ConfigKey != "" {
				b.SessionFact = "view:" + qualifier.String()
			}
		}
		return body
	})
}

// view resolves a view's body at its first use, and returns a reference to it.
func (r *resolver) view(key any, qualifier ingress.Path, body func() *frame) *frame {
	d, seen := r.shared[key]
	if seen && d == nil {
		panic(diag.New(diag.RecursiveView, "the view `%s` reads itself", qualifier))
	}
	if !seen {
		r.shared[key] = nil
		d = r.define(qualifier.Last(), body())
		r.shared[key] = d
		if _, isPermanent := key.(plan.TableName); isPermanent {
			r.definitions[len(r.definitions)-1].View = qualifier
		}
	}
	return leaf(r.refer(d), qualifier)
}

// viewShape is what a view's query gave when the view was made.
type viewShape struct {
	name       string
	schema     *types.Type
	queryNames []string
	binding    ingress.BindingKind
}

// viewBody gives a view's query the schema that the view was made with.
func (r *resolver) viewBody(query ingress.Relation, view viewShape) *frame {
	r.countParents(query)
	f := r.relation(query, outside{})
	if view.schema == nil {
		return f
	}
	if view.binding == ingress.BindingEvolution {
		requireDistinctNames(plan.Schema(f.columns()), r.rules)
		return f
	}
	columns := r.viewColumns(f, query, view)
	if slices.Equal(columns, f.columns()) && plan.Schema(columns).Equal(view.schema) {
		return f
	}
	list := r.newList(f)
	for i, wanted := range view.schema.Plain().Fields {
		switch from := columns[i].Type; {
		case view.binding == ingress.BindingTypeEvolution:
			list.define(wanted.Name, columns[i].Ref())
		case bind.CanUpCast(from, wanted.Type):
			list.define(wanted.Name, bind.Implicit(columns[i].Ref(), wanted.Type, r.Mode))
		case view.binding == ingress.BindingCompensation:
			list.define(wanted.Name, bind.Cast(columns[i].Ref(), wanted.Type.AsNullable(), r.Mode.With(plan.ANSI)))
		default:
			panic(diag.New(diag.CannotUpCastDatatype, "the column `%s` of the view `%s` was %s, and is now %s",
				wanted.Name, view.name, wanted.Type.SQL(), from.SQL()))
		}
	}
	result := r.finish(list, f.rel)
	r.stamp(result.rel, query)
	return result
}

// viewColumns returns the query's column behind each column of the view. They match by name, as a table behind a star
// may have been replaced by one with other columns.
func (r *resolver) viewColumns(f *frame, query ingress.Relation, view viewShape) []*plan.Column {
	width, names := len(view.schema.Fields), view.queryNames
	isLost := func(name string) bool { return len(r.called(f, name)) == 0 }
	if own := fieldNames(view.schema); names == nil && !slices.ContainsFunc(own, isLost) {
		names = own // without a column list, the view has the query's names
	}
	if names == nil || listsColumns(query) {
		if len(f.fields) < width {
			panic(diag.New(diag.IncompatibleViewSchemaChange, "the query of the view `%s` has lost a column", view.name))
		}
		return f.columns()[:width]
	}
	counts := map[string]int{}
	for _, name := range names {
		counts[r.rules.FoldName(name)]++
	}
	columns, taken := make([]*plan.Column, width), map[string]int{}
	for i, name := range names {
		key, candidates := r.rules.FoldName(name), r.called(f, name)
		if len(candidates) != counts[key] {
			panic(diag.New(diag.IncompatibleViewSchemaChange,
				"the query of the view `%s` had %d columns called `%s`, and now has %d",
				view.name, counts[key], name, len(candidates)))
		}
		columns[i] = candidates[taken[key]].column
		taken[key]++
	}
	return columns
}

// listsColumns reports whether a query spells out its columns, so that no table decides their order.
func listsColumns(query ingress.Relation) bool {
	isStar := func(item ingress.Expr) bool { return isKind[*ingress.Star](item) || isKind[*ingress.NamePattern](item) }
	switch n := query.(type) {
	case *ingress.Project:
		return !slices.ContainsFunc(n.Items, isStar)
	case *ingress.Aggregate:
		return !slices.ContainsFunc(n.Items, isStar)
	case *ingress.With:
		return listsColumns(n.Body)
	case *ingress.SetOperation:
		return !n.ByName && listsColumns(n.Inputs[0])
	case *ingress.Sort:
		return listsColumns(n.Input)
	case *ingress.Limit:
		return listsColumns(n.Input)
	case *ingress.Distinct:
		return listsColumns(n.Input)
	case *ingress.Windows:
		return listsColumns(n.Input)
	case *ingress.Repartition:
		return listsColumns(n.Input)
	case *ingress.Hint:
		return listsColumns(n.Input)
	}
	return false
}
