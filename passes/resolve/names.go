package resolve

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/passes/internal/bind"
)

// scope is where an expression stands. Inner scopes are copies.
type scope struct {
	outside
	input  *frame
	locals *local
	// list is the select list in progress, whose earlier aliases an item may use.
	list *selectList
	// aliases is the finished select list, for GROUP BY and HAVING.
	aliases *selectList
	// group is set in HAVING, and in a filter or a sort above an aggregate.
	group *grouping
	// reaches lets a filter or a sort use columns that its input has dropped.
	reaches bool
	// refusesRoutines is the error of a clause in which Spark calls no SQL function.
	refusesRoutines diag.Code
	// sorts marks ORDER BY, which passes over a frame where a name is ambiguous or leads to no field.
	sorts                           bool
	inAggregate, inFilter, inWindow bool
}

// local is a lambda variable or a parameter of a SQL function.
type local struct {
	name    string
	routine string
	value   plan.Expr
	next    *local
}

func (r *resolver) name(n *ingress.Name, s *scope) plan.Expr {
	if r.Open {
		if e := r.openName(n, s); e != nil {
			return e
		}
	}
	if e := r.tryName(n, s); e != nil {
		return e
	}
	if n.Frame.Valid && !s.knowsClient(n.Frame) {
		panic(diag.New(diag.CannotResolveDataframeColumn,
			"the column `%s` belongs to a DataFrame that is no input here", n.Parts))
	}
	d := unresolvedColumn(n.Parts, s.input)
	for f := s.input; s.sorts && f != nil; f = f.below {
		if _, err := r.tryFind(f, n); err != nil {
			panic(d.WithHint("%s", diag.From(err).Message))
		}
	}
	panic(d)
}

func unresolvedColumn(name ingress.Path, f *frame) *diag.Diagnostic {
	if len(f.fields) == 0 {
		return diag.New(diag.UnresolvedColumnWithoutSuggestion, "there is no column `%s`", strings.Join(name, "."))
	}
	var names []string
	for _, field := range f.fields {
		if isRest(field) {
			return diag.New(diag.UnresolvedColumnWithoutSuggestion, "there is no column `%s` here", name).
				WithHint("an earlier step drops or renames it")
		}
		if len(name) > 1 && len(field.qualifier) > 0 {
			names = append(names, field.qualifier.Last()+"."+field.column.Name)
		} else {
			names = append(names, field.column.Name)
		}
	}
	written := strings.Join(name, ".")
	d := diag.New(diag.UnresolvedColumnWithSuggestion, "there is no column `%s`", written).Suggest(written, names)
	if d.Hint == "" && len(names) <= maxListedColumns {
		return d.WithHint("the columns are `%s`", strings.Join(names, "`, `"))
	}
	return d
}

const maxListedColumns = 12

// tryName returns nil if nothing has the name. The order of the attempts is Spark's.
func (r *resolver) tryName(n *ingress.Name, s *scope) plan.Expr {
	if e := r.localName(n, s, false); e != nil {
		return e
	}
	if e := r.columnName(n, s); e != nil {
		return e
	}
	if e := r.metadataName(n, s); e != nil {
		return e
	}
	if e := r.niladic(n, s); e != nil {
		return e
	}
	if e := r.aliasName(n, s); e != nil {
		return e
	}
	if e := r.localName(n, s, true); e != nil {
		return e
	}
	if e := s.outer.name(r, n); e != nil {
		return e
	}
	return r.variable(n)
}

func (r *resolver) localName(n *ingress.Name, s *scope, ofRoutine bool) plan.Expr {
	for l := s.locals; l != nil && !n.Frame.Valid; l = l.next {
		switch {
		case ofRoutine != (l.routine != ""):
		case r.rules.SameName(l.name, n.Parts[0]):
			return r.fields(l.value, n.Parts[1:])
		case ofRoutine && len(n.Parts) > 1 && strings.EqualFold(l.routine, n.Parts[0]) &&
			r.rules.SameName(l.name, n.Parts[1]):
			return r.fields(l.value, n.Parts[2:])
		}
	}
	return nil
}

// columnName finds a column of the input. Around an aggregate it may be one of the aggregate's own input, which
// grouping.hoist then checks.
func (r *resolver) columnName(n *ingress.Name, s *scope) plan.Expr {
	if s.group != nil && (s.inAggregate || s.aliases != nil) {
		// In HAVING, an alias hides a column of the input unless that is a key.
		var e plan.Expr
		if !s.inAggregate && len(r.aliased(s.aliases, n.Parts[0])) > 0 {
			e, _ = r.tryFind(s.group.input, n) // the alias is left, if the name is ambiguous or leads to no field
		} else {
			e = r.findFor(s, s.group.input, n)
		}
		if s.inAggregate && e != nil ||
			s.aliases != nil && (e == nil || s.group.covers(e) || len(r.aliased(s.aliases, n.Parts[0])) == 0) {
			return e
		} else if s.aliases != nil {
			return nil
		}
	}
	for f := s.input; f != nil; f = f.below {
		if e := r.findFor(s, f, n); e != nil {
			if f == s.input {
				return e
			}
			return replaceColumns(e, func(c *plan.Column) *plan.Column { return r.carry(s.input.rel, f.rel, c) })
		}
		if !s.reaches {
			break
		}
	}
	if s.group != nil {
		return r.findFor(s, s.group.input, n)
	}
	return nil
}

// findFor is find for the clause of a scope. As in Spark, SELECT a AS b, b FROM t ORDER BY b sorts by t.b,
// and SELECT s.x AS s FROM t ORDER BY s.x by t.s.x.
func (r *resolver) findFor(s *scope, f *frame, n *ingress.Name) plan.Expr {
	if !s.sorts || n.Frame.Valid {
		return r.find(f, n)
	}
	e, _ := r.tryFind(f, n)
	return e
}

func (r *resolver) tryFind(f *frame, n *ingress.Name) (e plan.Expr, err error) {
	defer diag.Catch(&err)
	return r.find(f, n), nil
}

// find resolves a name among the columns of one frame, or returns nil.
func (r *resolver) find(f *frame, n *ingress.Name) plan.Expr {
	var column *plan.Column
	var rest ingress.Path
	if n.Frame.Valid {
		column, rest = r.clientColumn(f, n)
	} else if primary := r.primaryColumn(f, n); primary != nil {
		column, rest = primary, n.Parts[1:]
	} else if found, after := r.lookup(f, n.Parts); found != nil {
		column, rest = found.column, after
	}
	if column == nil {
		return nil
	}
	// A reference keeps its own spelling.
	if spelling := n.Parts[len(n.Parts)-len(rest)-1]; spelling != column.Name {
		r.record(plan.Binding{
			Kind: evidence.BindingIdentifier, From: n, Subject: spelling, Result: column.Name,
			ConfigKey: profile.KeyCaseSensitive, Dimension: evidence.DimensionIdentifierResolution,
		})
		column = new(*column)
		column.Name = spelling
	}
	return r.fields(column.Ref(), rest)
}

// primaryColumn returns the column that a name asks for in the leftmost relation, if that has just one so called.
func (r *resolver) primaryColumn(f *frame, n *ingress.Name) (column *plan.Column) {
	if !n.Primary {
		return nil
	}
	for _, candidate := range r.called(f, n.Parts[0]) {
		if slices.Equal(candidate.qualifier, f.fields[0].qualifier) {
			if column != nil {
				return nil
			}
			column = candidate.column
		}
	}
	return column
}

// maxQualifier is the most parts in front of a column's name: catalog, database and table.
const maxQualifier = 3

// lookup returns the field that a name starts with, and the parts after it. The longest qualifier wins.
func (r *resolver) lookup(f *frame, parts ingress.Path) (*field, ingress.Path) {
	for _, hidden := range []bool{false, true} {
		for at := min(len(parts)-1, maxQualifier); at >= 0 && (!hidden || at > 0); at-- {
			var candidates []field
			if hidden {
				candidates = r.among(f.hidden, parts[at])
			} else {
				candidates = r.called(f, parts[at])
			}
			var found *field
			for i, candidate := range candidates {
				switch {
				case !r.qualifies(candidate, parts[:at]):
				case found == nil:
					found = &candidates[i]
				case r.identity(found.column) != r.identity(candidate.column):
					panic(diag.New(diag.AmbiguousReference, "`%s` could be %s or %s", strings.Join(parts, "."), found, candidate))
				}
			}
			if found != nil {
				return found, parts[at+1:]
			}
		}
	}
	return nil, nil
}

func (f field) String() string {
	return "`" + strings.Join(append(slices.Clip(f.qualifier[max(0, len(f.qualifier)-1):]), f.column.Name), ".") + "`"
}

func (r *resolver) qualifies(f field, qualifier ingress.Path) bool {
	skipped := len(f.qualifier) - len(qualifier)
	return skipped >= 0 && slices.EqualFunc(f.qualifier[skipped:], qualifier, r.rules.SameName)
}

// niladic resolves the functions that SQL lets one call without parentheses.
func (r *resolver) niladic(n *ingress.Name, s *scope) plan.Expr {
	if len(n.Parts) > 1 || n.Frame.Valid {
		return nil
	}
	if name := niladics[strings.ToLower(n.Parts[0])]; name != "" {
		return r.call(&ingress.Call{Meta: n.Meta, Name: ingress.Path{name}}, s)
	}
	return nil
}

var niladics = map[string]string{
	"current_date": "current_date", "current_timestamp": "current_timestamp", "current_time": "current_time",
	"current_user": "current_user", "session_user": "session_user", "user": "user", "grouping__id": "grouping_id",
}

// variable resolves a variable of the session or of a script to its value.
func (r *resolver) variable(n *ingress.Name) plan.Expr {
	v, scope, rest := r.session.FindVariable(n.Parts)
	if v == nil || n.Frame.Valid {
		return nil
	}
	qualifier := "system.session"
	if scope != nil {
		qualifier = scope.Label
	} else {
		r.record(plan.Binding{
			Kind: evidence.BindingIdentifier, From: n, Subject: n.Parts.String(), Result: v.Name,
			SessionFact: "variable:" + v.Name,
		})
	}
	// The cast makes it nullable, and keeps it from counting as a literal in coercion.
	var e plan.Expr = &plan.Cast{
		Input: bind.Literal(v.Type, v.Value), To: v.Type, MayBeNull: true, Implicit: true, Mode: r.Mode,
	}
	if v.Query != nil {
		r.temporaryView(v.Query, ingress.Path{v.Name})
		e = &plan.Collected{Value: e, Of: v.Type, Columns: r.shared[v.Query].frame.columns()[v.Position:][:1]}
	}
	r.spelled[e] = func() string { return r.namer.Variable(qualifier+"."+v.Name, v.Value, v.Type) }
	return r.fields(e, rest)
}
