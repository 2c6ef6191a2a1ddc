// Package resolve turns an ingress plan into an analyzed one. It walks bottom-up once, and decides what every name
// means and which signature, type and nullability every expression has.
//
// The pass owns the nodes that it builds until it returns, and widens some in place when a later clause needs a column.
package resolve

import (
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/limit"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/fold"
	"github.com/incql/incql/passes/internal/bind"
	"github.com/incql/incql/passes/internal/display"
)

// Run resolves the unit's ingress plan.
func Run(unit *passes.Unit) (err error) {
	a := newAnalysis(&unit.Environment)
	defer func() {
		unit.Bindings, unit.Unresolved, unit.Listings = a.bindings, a.unresolved, a.listings
		if err != nil {
			err = diag.From(err).At(a.place())
		}
	}()
	defer diag.Catch(&err)
	root := a.under(unit.Session).root(unit.Ingress.Root)
	unit.Plan = &plan.Plan{
		Root: root, Definitions: a.definitions, LastColumn: a.columns.Last, Outline: a.outline, Seeds: a.seeds,
	}
	unit.Resolved = unit.Plan
	return nil
}

func newAnalysis(env *passes.Environment) *analysis {
	return &analysis{
		Environment: env,
		parents:     map[ingress.Relation]int{},
		twins:       map[plan.ColumnID]plan.ColumnID{},
		pythons:     map[string]*function.Function{},
		routines:    map[plan.TableName]*session.Function{},
		shared:      map[any]*definition{},
		variables:   map[plan.ColumnID]bool{},
		spelled:     map[plan.Expr]func() string{},
		aliases:     map[plan.Expr]string{},
		fieldCounts: map[*types.Type]int{},
		undecided:   map[plan.ColumnID]*plan.Assignment{},
		facts:       map[factAt]*plan.Column{},
		pinned:      map[string]*plan.Source{},
		outline:     newOutline(),
		seeds:       map[plan.DefinitionID]uint64{},
		listings:    session.Listings{},
	}
}

// analysis is what the whole pass shares.
type analysis struct {
	*passes.Environment
	columns     plan.Columns
	lastNode    plan.NodeID
	definitions []*plan.Definition
	lastName    plan.DefinitionID        // of a definition or a recursion
	parents     map[ingress.Relation]int // how many nodes read each
	shared      map[any]*definition      // views and repeated relations; nil for a view or a SQL function in progress
	replaced    *session.View            // the view that the query is to replace, and so must not read
	pythons     map[string]*function.Function
	routines    map[plan.TableName]*session.Function // of the catalog; nil for a name that is free
	readsData   bool                                 // a function that declares so was called
	twins       map[plan.ColumnID]plan.ColumnID      // see noteTwins
	bindings    []plan.Binding
	unresolved  []*diag.Diagnostic
	variables   map[plan.ColumnID]bool      // of lambdas
	spelled     map[plan.Expr]func() string // the generated names of expressions that stand for what was written
	aliases     map[plan.Expr]string        // of arguments, which show in generated names
	listedIn    []*plan.Project             // by column id: the last Project that took the column
	roundReads  int                         // how many LastRound nodes are waiting for their Recursion
	withs       int                         // how many have been met
	inlined     int                         // the nodes that calls of SQL functions stand for
	fieldCounts map[*types.Type]int
	undecided   map[plan.ColumnID]*plan.Assignment // the columns that one of several rests holds
	facts       map[factAt]*plan.Column            // nil for a fact that cannot get there
	pinned      map[string]*plan.Source            // the logged sources, by path and options
	outline     *plan.Outline
	seeds       map[plan.DefinitionID]uint64
	author      *plan.Author // of the relations in progress
	listings    session.Listings
	at          ingress.Node // the innermost node in progress that has an origin
}

// resolver resolves under one session snapshot. A view has a resolver of its own.
type resolver struct {
	*analysis
	*bind.Context
	session *session.Snapshot
	rules   *profile.Rules
	namer   display.Namer
	// collation is the default of the view that is being resolved.
	collation string
	// isFrozen is set within a view of a frame, whose names keep what they meant when it was made.
	isFrozen bool
	// frozenListings are those of the outermost such view.
	frozenListings session.Listings
}

func (a *analysis) under(s *session.Snapshot) *resolver {
	zone, _ := value.Zone(s.Profile.TimeZone)
	return &resolver{
		analysis: a, session: s, rules: &s.Profile.Rules,
		Context: &bind.Context{
			Mode: ModeOf(s.Profile), Columns: &a.columns, Fold: fold.For(a.Environment), Parser: a.Parser, Open: a.Open,
		},
		namer: display.Namer{Zone: zone, Variables: a.variables, Spelled: a.spelled, Aliases: a.aliases},
	}
}

// ModeOf returns the settings that expressions are evaluated under in a session with that profile.
func ModeOf(p *profile.Profile) *plan.Mode {
	mode := plan.Mode{
		LegacySession: !p.ANSI, TimeZone: p.TimeZone, PrecisionLoss: p.PrecisionLoss,
		LastKeyWins: p.DuplicateKeys == "LAST_WIN", CaseSensitive: p.CaseSensitive,
		LegacyTime: p.TimeParser == "LEGACY", BinaryStyle: p.BinaryStyle(), RebasesAvro: p.RebasesAvro(),
	}
	return mode.Session()
}

func (r *resolver) plan(root *frame) *plan.Plan {
	rel := r.exact(root)
	if rel.Info().From == nil {
		rel.Info().From = r.at
	}
	return &plan.Plan{
		Root: rel, Definitions: r.definitions, LastColumn: r.columns.Last, Outline: r.outline, Seeds: r.seeds,
	}
}

// enter makes a node the place of any diagnostic, and returns the place to go back to.
func (a *analysis) enter(node ingress.Node) (previous ingress.Node) {
	a.StopIfInterrupted()
	previous = a.at
	if node.Info().Origin.Source != nil {
		a.at = node
	}
	return previous
}

// place returns where a diagnostic points.
func (a *analysis) place() diag.Origin {
	if a.at == nil {
		return diag.Origin{}
	}
	return a.at.Info().Origin
}

// record keeps a decision for inspection.
func (a *analysis) record(binding plan.Binding) {
	if a.Evidence {
		a.bindings = append(a.bindings, binding)
	}
}

// outside is what the enclosing query offers to a relation.
type outside struct {
	outer   *correlation
	ctes    *cte
	windows []*ingress.NamedWindow
}

func (r *resolver) relation(node ingress.Relation, o outside) *frame {
	if r.parents[node] > 1 {
		return r.repeated(node, o)
	}
	return r.once(node, o)
}

func (r *resolver) once(node ingress.Relation, o outside) *frame {
	if client := node.Info().Client; client.Valid && r.FindsCached {
		defer r.enterAuthor("frame " + client.String())()
	}
	previous := r.enter(node)
	f := r.dispatch(node, o)
	r.Limits.Enforce(limit.Columns, len(f.fields), diag.Origin{})
	r.stamp(f.rel, node)
	r.noteSubplan(f, node)
	if client := node.Info().Client; client.Valid {
		f.client = client
	}
	r.at = previous
	return f
}

// stamp numbers the relations that were just built, and ties them to the node that they came of.
func (r *resolver) stamp(rel plan.Relation, from ingress.Node) {
	meta := rel.Info()
	if meta.ID != 0 {
		return
	}
	rel.EachChild(func(child plan.Node) {
		if input, ok := child.(plan.Relation); ok {
			r.stamp(input, from)
		}
	})
	r.lastNode++
	meta.ID, meta.From = r.lastNode, from
	if r.FindsCached {
		r.outline.Authors[meta.ID] = r.author
	}
}

func (r *resolver) dispatch(node ingress.Relation, o outside) *frame {
	switch n := node.(type) {
	case *ingress.Table:
		return r.table(n, o)
	case *ingress.DeclaredTable:
		return r.declaredTable(n)
	case *ingress.Labeled:
		return r.labeled(r.relation(n.Input, o), n)
	case *ingress.LoggedTable:
		return r.loggedTable(n, o)
	case *ingress.Files:
		return r.files(n, n)
	case *ingress.OneRow:
		return oneRow()
	case *ingress.Values:
		return r.values(n, o)
	case *ingress.Local:
		return r.local(n)
	case *ingress.TableFunction:
		return r.tableFunction(n, o)
	case *ingress.Project:
		before := o
		if n.Piped { // its WINDOW clause does not reach the steps before it
			before.windows = nil
		}
		return r.project(r.relation(n.Input, before), n, o)
	case *ingress.Filter:
		return r.filter(r.relation(n.Input, o), n.Predicate, o)
	case *ingress.Aggregate:
		return r.aggregate(r.relation(n.Input, o), n, o)
	case *ingress.Pivot:
		return r.pivot(r.relation(n.Input, o), n, o)
	case *ingress.Unpivot:
		return r.unpivot(r.relation(n.Input, o), n, o)
	case *ingress.Join:
		return r.join(n, o)
	case *ingress.SetOperation:
		return r.setOperation(n, o)
	case *ingress.Sort:
		return r.sort(r.relation(n.Input, o), n, o)
	case *ingress.Limit:
		return r.limit(r.relation(n.Input, o), n, o)
	case *ingress.Tail:
		return r.tail(r.relation(n.Input, o), n)
	case *ingress.Distinct:
		return r.distinct(r.relation(n.Input, o), n.Columns)
	case *ingress.Sample:
		return r.sample(r.relation(n.Input, o), n)
	case *ingress.Named:
		input := r.relation(n.Input, o)
		r.checkAliases(input, n)
		return r.named(input, n.Name, n.Columns)
	case *ingress.Sealed:
		input := r.relation(n.Input, o)
		sealed := input.through(input.rel)
		sealed.below, sealed.group = nil, nil
		return sealed
	case *ingress.With:
		return r.with(n, o)
	case *ingress.Windows:
		o.windows = n.Windows
		input := r.relation(n.Input, o)
		return input.through(input.rel)
	case *ingress.LateralView:
		return r.lateralView(r.relation(n.Input, o), n, o)
	case *ingress.Repartition:
		return r.repartition(r.relation(n.Input, o), n, o)
	case *ingress.Hint:
		return r.hint(r.relation(n.Input, o), n, o)
	case *ingress.WithColumns:
		return r.withColumns(r.relation(n.Input, o), n, o)
	case *ingress.Rename:
		return r.rename(r.relation(n.Input, o), n)
	case *ingress.Drop:
		return r.drop(r.relation(n.Input, o), n, o)
	case *ingress.ToSchema:
		return r.toSchema(r.relation(n.Input, o), n.Schema)
	case *ingress.FillNulls:
		return r.fillNulls(r.relation(n.Input, o), n, o)
	case *ingress.DropNulls:
		return r.dropNulls(r.relation(n.Input, o), n, o)
	case *ingress.ReplaceValues:
		return r.replaceValues(r.relation(n.Input, o), n, o)
	case *ingress.Summarize:
		return r.summarize(r.relation(n.Input, o), n)
	case *ingress.Crosstab:
		return r.crosstab(r.relation(n.Input, o), n, o)
	case *ingress.FrequentItems:
		return r.frequentItems(r.relation(n.Input, o), n, o)
	case *ingress.Correlate:
		return r.correlate(r.relation(n.Input, o), n, o)
	case *ingress.Quantiles:
		return r.quantiles(r.relation(n.Input, o), n, o)
	case *ingress.Transpose:
		return r.transpose(r.relation(n.Input, o), n, o)
	case *ingress.MapGroups:
		return r.mapGroups(n, o)
	case *ingress.CatalogAnswer:
		return leaf(r.askCatalog(n.Call).values(&r.columns), nil)
	case *ingress.TableHistory:
		return r.tableHistory(n, o)
	case *ingress.FitTable:
		return r.fitTable(n, o)
	case *ingress.Observe:
		input := r.relation(n.Input, o) // the frontend asks for the metrics in a query of their own
		return input.through(input.rel)
	}
	panic(diag.Unsupported("the relation %s", node.NodeKind()))
}
