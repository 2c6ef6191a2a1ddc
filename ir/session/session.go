// Package session holds the state of a client session that analysis reads.
package session

import (
	"maps"
	"slices"
	"strings"

	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// Snapshot is one version of a client session. It is immutable: a command changes the copy that Next returns.
type Snapshot struct {
	ID      string
	Version int
	Profile *profile.Profile // with the configuration
	// Namespace is the current database, in the current catalog.
	Namespace plan.TableName

	// The keys of these maps are in lower case.
	Views       map[string]*View
	GlobalViews map[string]*View // as they stood when the request began
	Variables   map[string]*Variable
	Functions   map[string]*Function
	Checkpoints map[string]*ingress.Local

	// Locals are the variables of the script that a request is a part of. No commit keeps them.
	Locals *Scope
}

// Scope holds the variables of a script's block or loop, by their names in lower case. Only that script changes it.
type Scope struct {
	Label     string
	Variables map[string]*Variable
	Outer     *Scope
}

// FindVariable returns the variable that a name starts with, its scope if it is a script's, and the rest of the name.
func (s *Snapshot) FindVariable(name ingress.Path) (*Variable, *Scope, ingress.Path) {
	after := func(variables map[string]*Variable, prefix ...string) *Variable {
		if len(name) <= len(prefix) || !slices.EqualFunc([]string(name[:len(prefix)]), prefix, strings.EqualFold) {
			return nil
		}
		return variables[strings.ToLower(name[len(prefix)])]
	}
	for scope := s.Locals; scope != nil; scope = scope.Outer {
		if v := after(scope.Variables, scope.Label); v != nil {
			return v, scope, name[2:]
		}
	}
	for scope := s.Locals; scope != nil; scope = scope.Outer {
		if v := after(scope.Variables); v != nil {
			return v, scope, name[1:]
		}
	}
	for _, prefix := range [][]string{{"system", "session"}, {"session"}, {}} {
		if v := after(s.Variables, prefix...); v != nil {
			return v, nil, name[len(prefix)+1:]
		}
	}
	return nil, nil, nil
}

// View is a temporary view.
type View struct {
	Name    string
	Query   ingress.Relation
	Schema  *types.Type // as analyzed when the view was made, with the view's own column names
	Comment string
	// QueryNames are the names that the query gave those columns.
	QueryNames []string
	// Collation is that of the query's literals.
	Collation string
	// Created is the session when the view was made. Its profile always governs the query. Unless the view is
	// Live, as one defined in SQL is, the query's names resolve there too.
	Created *Snapshot
	Live    bool
	// Listings has the files that the query found when the view was made, unless it is Live.
	Listings Listings
	// Seed fixes the draws that have no seed of their own, unless the view is Live.
	Seed uint64
}

// Variable is a session variable.
type Variable struct {
	Name    string
	Type    *types.Type
	Value   value.Value
	Default ingress.Expr
	// Query gave it its value, in the column at Position. It is nil unless it was not run.
	Query    *View
	Position int
}

// Function is a function that the session registered, or one of the catalog.
type Function struct {
	Name string
	// Stored is its name in the catalog, if it has one.
	Stored plan.TableName
	// One of these is set.
	Definition *ingress.CreateFunction
	Python     *function.Python
	// Profile is the one under which a SQL function was made, and governs its body.
	Profile *profile.Profile
}

// String returns the name that generated column names have.
func (f *Function) String() string {
	if f.Stored.IsFunction {
		return strings.Join(f.Stored.Qualified(), ".")
	}
	return f.Name
}

// Fact names the function in evidence.
func (f *Function) Fact() string {
	if f.Stored.IsFunction {
		return Fact(f.Stored)
	}
	return "function:" + f.Name
}

// New returns the first version of a session.
func New(id string, p *profile.Profile) *Snapshot {
	return &Snapshot{
		ID: id, Profile: p, Namespace: plan.TableName{Catalog: plan.DefaultCatalog, Namespace: plan.DefaultNamespace},
		Views: map[string]*View{}, Variables: map[string]*Variable{}, Functions: map[string]*Function{},
		Checkpoints: map[string]*ingress.Local{},
	}
}

// Next returns a copy with the next version number, for a command to change and commit.
func (s *Snapshot) Next() *Snapshot {
	next := *s
	next.Version++
	next.Views, next.Variables, next.Functions = maps.Clone(s.Views), maps.Clone(s.Variables), maps.Clone(s.Functions)
	next.Checkpoints = maps.Clone(s.Checkpoints)
	return &next
}

// Frozen returns the snapshot with a copy of the script's variables, which later statements leave as it is.
func (s *Snapshot) Frozen() *Snapshot {
	frozen := *s
	for at := &frozen.Locals; *at != nil; at = &(*at).Outer {
		*at = &Scope{Label: (*at).Label, Variables: maps.Clone((*at).Variables), Outer: (*at).Outer}
	}
	return &frozen
}

// Fact names a relation, a function, a namespace or a catalog in evidence.
func Fact(name plan.TableName) string {
	switch {
	case name.IsFunction:
		return "function:" + name.String()
	case name.IsTemporary():
		return "view:" + name.String()
	case name.Object != "":
		return "table:" + name.String()
	}
	return "database:" + name.String()
}

// HasFunction reports whether a function is built in or registered.
func (s *Snapshot) HasFunction(name ingress.Path) bool {
	key := strings.ToLower(name.Last())
	builtin := function.Lookup(key)
	return len(name) == 1 && (s.Functions[key] != nil || builtin != nil && !builtin.IsInternal())
}
