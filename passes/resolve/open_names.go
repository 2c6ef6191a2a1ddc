package resolve

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

// openName resolves a name that only an open input can have, or returns nil to leave it to tryName.
func (r *resolver) openName(n *ingress.Name, s *scope) plan.Expr {
	if rests := r.called(s.input, n.Parts[0]); len(rests) > 1 && isRest(rests[0]) && !n.Frame.Valid {
		return anyOf(rests)
	}
	if r.isNoColumn(n, s) {
		return nil
	}
	if e := r.columnName(n, s); e != nil {
		return e
	}
	if e := r.metadataName(n, s); e != nil {
		return e
	}
	if s.aliases != nil && !s.inAggregate && len(r.aliased(s.aliases, n.Parts[0])) > 0 {
		return nil
	}
	if e := r.undeclared(n, s, r.enclosing(n, s)); e != nil {
		return e
	}
	if s.outer == nil || r.tryName(n, s) != nil {
		return nil
	}
	outer := *s.outer.scope
	outer.inAggregate = outer.inAggregate || s.inAggregate // the enclosing query computes an aggregate of its columns
	if e := r.undeclared(n, &outer, nil); e != nil {
		return s.outer.read(r, e)
	}
	return nil
}

// isNoColumn reports whether a name is a variable, or a call without parentheses. Tables do have columns called user.
func (r *resolver) isNoColumn(n *ingress.Name, s *scope) bool {
	if r.localName(n, s, false) != nil || r.localName(n, s, true) != nil || r.variable(n) != nil {
		return true
	}
	name := strings.ToLower(n.Parts[0])
	return len(n.Parts) == 1 && !n.Frame.Valid && name != "user" && niladics[name] != ""
}

// undeclared finds a name in the rests that a scope sees. Others are what else the name might mean.
func (r *resolver) undeclared(n *ingress.Name, s *scope, others []*plan.Column) plan.Expr {
	if s.group != nil && s.inAggregate {
		holders, path := r.holdersOf(s.group.input, n, s)
		if holders == nil {
			return nil
		}
		return r.fields(memberOf(holders, path[0], others), path[1:])
	}
	if s.group != nil && s.aliases != nil { // in HAVING, a column that is no key is a mistake anyway
		return nil
	}
	for f := s.input; f != nil; f = f.below {
		holders, path := r.holdersOf(f, n, s)
		switch {
		case holders == nil && s.reaches:
			continue
		case holders == nil:
			return nil
		case f != s.input:
			carried := slices.Clone(holders)
			for i, holder := range holders {
				carried[i].column = r.carry(s.input.rel, f.rel, holder.column)
			}
			return r.fields(memberOf(carried, path[0], others), path[1:])
		case s.list != nil && !s.inAggregate && !s.inWindow && len(r.aliased(s.list, n.Parts[0])) > 0 && !n.Frame.Valid:
			return r.aliasOrMember(n, s, holders)
		}
		return r.fields(r.drawn(f, holders, path[0], others), path[1:])
	}
	return nil
}

// aliasOrMember is an earlier item of the select list, unless the input has a column of that name, which Spark prefers.
func (r *resolver) aliasOrMember(n *ingress.Name, s *scope, holders []field) plan.Expr {
	others := (&frame{fields: holders}).columns()
	return &plan.Either{Name: n.Parts[0], Options: []plan.Expr{r.aliasName(n, s)}, Others: others}
}

// drawn returns a member as a column of a frame. For a join's condition, the frame only pairs the two sides.
func (r *resolver) drawn(f *frame, holders []field, name string, others []*plan.Column) plan.Expr {
	if f.rel != nil {
		return r.draw(f, holders, name, others).Ref()
	}
	for _, side := range f.inputs {
		isElsewhere := func(holder field) bool { return side.column(holder.column.ID) == nil }
		if !slices.ContainsFunc(holders, isElsewhere) {
			column := r.draw(side, holders, name, others)
			f.setFields(slices.Concat(f.inputs[0].fields, f.inputs[1].fields))
			return column.Ref()
		}
	}
	return memberOf(holders, name, others)
}

// holdersOf returns the rests of a frame that may hold a name, and the name without its qualifier.
func (r *resolver) holdersOf(f *frame, n *ingress.Name, s *scope) ([]field, ingress.Path) {
	if n.Frame.Valid {
		return r.clientHolders(f, n), n.Parts
	}
	for at := min(len(n.Parts)-1, maxQualifier); at > 0; at-- {
		if qualified := r.qualifiedBy(f, n.Parts[:at]); len(qualified) > 0 {
			return r.holders(qualified, n.Parts[at]), n.Parts[at:]
		}
		if s.outer != nil && len(r.qualifiedBy(s.outer.scope.input, n.Parts[:at])) > 0 {
			return nil, nil
		}
	}
	return r.holders(f.fields, n.Parts[0]), n.Parts
}

func (r *resolver) qualifiedBy(f *frame, qualifier ingress.Path) []field {
	isOther := func(each field) bool { return !r.qualifies(each, qualifier) }
	return slices.DeleteFunc(slices.Concat(f.fields, f.hidden), isOther)
}

// clientHolders returns the rests of a frame that come from the DataFrame which a name belongs to.
func (r *resolver) clientHolders(f *frame, n *ingress.Name) []field {
	search := clientSearch{id: n.Frame, name: n.Parts.String(), pick: func(owner *frame) []*plan.Column {
		return r.restsFor(owner, n.Parts[0])
	}}
	columns := search.in(f, true).columns
	isOther := func(each field) bool {
		return !slices.ContainsFunc(columns, func(c *plan.Column) bool { return c.ID == each.column.ID })
	}
	return r.holders(slices.DeleteFunc(slices.Clone(f.fields), isOther), n.Parts[0])
}

func (r *resolver) restsFor(f *frame, name string) []*plan.Column {
	if holders := r.holders(f.fields, name); holders != nil {
		return (&frame{fields: holders}).columns()
	}
	return nil
}

// drawnClientColumn resolves df.x, where an operator above that DataFrame has drawn x from its rest.
func (r *resolver) drawnClientColumn(f *frame, n *ingress.Name) *plan.Column {
	search := clientSearch{id: n.Frame, name: n.Parts.String(), member: r.rules.FoldName(n.Parts[0])}
	search.pick = func(owner *frame) []*plan.Column { return r.restsFor(owner, n.Parts[0]) }
	columns := search.in(f, true).columns
	if i := slices.IndexFunc(columns, func(c *plan.Column) bool { return !types.IsRest(c.Name) }); i >= 0 {
		return columns[i]
	}
	return nil
}

// enclosing returns the columns of the enclosing query that a bare name means if the subquery's own input lacks it.
func (r *resolver) enclosing(n *ingress.Name, s *scope) []*plan.Column {
	if s.outer == nil || n.Frame.Valid || len(n.Parts) > 1 && len(r.qualifiedBy(s.input, n.Parts[:1])) > 0 {
		return nil
	}
	input := s.outer.scope.input
	if known := r.called(input, n.Parts[0]); len(known) > 0 {
		return (&frame{fields: known}).columns()
	}
	return r.restsFor(input, n.Parts[0])
}

// memberAt is input[key], for an input of an unknown type.
func (r *resolver) memberAt(input, key plan.Expr, name *string) plan.Expr {
	if name != nil {
		return &plan.Member{Input: input, Name: *name, Keyed: true}
	}
	return r.Call("get_array_item", input, key)
}

// collectedFunction is how a job under a check hands back a value that was made up for it:
// incql_collected(value, view, position, ...), with a view and a column's position for each source of the value.
const collectedFunction = "incql_collected"

func (r *resolver) collected(n *ingress.Call, s *scope) plan.Expr {
	args := r.exprs(n.Args, s)
	if len(args) < 3 || len(args)%2 == 0 {
		panic(diag.New(diag.InvalidRequest, "%s takes a value, and pairs of a view and a position", collectedFunction))
	}
	e := &plan.Collected{Value: args[0], Of: args[0].Type()}
	for pair := range slices.Chunk(args[1:], 2) {
		e.Columns = append(e.Columns, r.collectedColumn(pair[0], pair[1]))
	}
	// Python has one type for all integers, and one for all decimals.
	switch own := e.Columns[0].Type; {
	case len(e.Columns) > 1:
	case own.HasUnknown():
		e.Of = own
	case e.Of.Kind == types.KindVoid, e.Of.Kind == own.Kind && !own.IsNested(), e.Of.IsIntegral() && own.IsIntegral():
		e.Value, e.Of = bind.Cast(e.Value, own, r.Mode.With(plan.Try)), own
	}
	return e
}

func (r *resolver) collectedColumn(view, position plan.Expr) *plan.Column {
	name, isName := constantOf[string](r, view)
	i, isNumber := constantOf[int64](r, position)
	found := r.session.Views[strings.ToLower(name)]
	if isName && isNumber && found != nil {
		r.temporaryView(found, ingress.Path{name})
		if columns := r.shared[found].frame.columns(); i >= 0 && i < int64(len(columns)) {
			return columns[i]
		}
	}
	panic(diag.New(diag.InvalidRequest, "%s names no column of a temporary view", collectedFunction))
}

func constantOf[T any](r *resolver, e plan.Expr) (v T, ok bool) {
	if literal := r.Fold(e); literal != nil {
		v, ok = literal.Value.(T)
	}
	return v, ok
}
