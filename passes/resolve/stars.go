package resolve

import (
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/regex"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

// starItem is one of the values that a star stands for: a column, or a field of a struct.
type starItem struct {
	field
	name  string
	value plan.Expr
}

func starItems(fields []field) []starItem {
	items := make([]starItem, len(fields))
	for i, f := range fields {
		items[i] = starItem{f, f.column.Name, f.column.Ref()}
	}
	return items
}

// expandStar reports whether the node is a star or a pattern, and returns what it stands for.
func (r *resolver) expandStar(node ingress.Expr, s *scope) (items []starItem, ok bool) {
	switch n := node.(type) {
	case *ingress.Star:
		previous := r.enter(n)
		items = r.except(r.star(n, s), n, s)
		r.at = previous
		return items, true
	case *ingress.NamePattern:
		flags := "(?i)"
		if r.rules.CaseSensitive {
			flags = ""
		}
		pattern, err := regex.Compile(flags + `\A(?:` + n.Pattern + `)\z`)
		if err != nil {
			panic(diag.From(err).At(n.Origin))
		}
		fits := func(name string) bool { return len(diag.Must(pattern.Find(r.ctx(), []rune(name), 1))) > 0 }
		fields := s.input.fields
		if n.Frame.Valid {
			fields = clientFields(s.input, n.Frame)
		}
		return slices.DeleteFunc(starItems(fields), func(i starItem) bool {
			return !r.qualifies(i.field, n.Qualifier) || !fits(i.name) && !isRest(i.field)
		}), true
	}
	return nil, false
}

func (r *resolver) star(n *ingress.Star, s *scope) []starItem {
	if n.Frame.Valid {
		return starItems(clientFields(s.input, n.Frame))
	}
	if len(n.Qualifier) == 0 {
		return starItems(s.input.fields)
	}
	fields := slices.DeleteFunc(slices.Concat(s.input.hidden, s.input.fields), func(f field) bool {
		return !r.qualifies(f, n.Qualifier)
	})
	if len(fields) > 0 {
		return starItems(fields)
	}
	name := &ingress.Name{Meta: n.Meta, Parts: n.Qualifier}
	e := r.tryName(name, s)
	if e == nil && r.Open {
		e = r.undeclared(name, s, nil)
	}
	if e == nil && s.outer != nil {
		items := r.star(n, s.outer.scope)
		for _, item := range items {
			s.outer.read(r, item.value)
		}
		return items
	}
	if e == nil {
		panic(diag.New(diag.CannotResolveStarExpand, "there is no relation or struct `%s`", n.Qualifier))
	}
	if e.Type().Kind == types.KindUnknown {
		return []starItem{{name: types.RestName, value: e}}
	}
	if e.Type().Kind != types.KindStruct {
		panic(diag.New(diag.InvalidQuery, "only a struct can be expanded with a star, and `%s` has the type %s",
			n.Qualifier, e.Type().SQL()))
	}
	items := make([]starItem, len(e.Type().Fields))
	for i, f := range e.Type().Fields {
		items[i] = starItem{name: f.Name, value: bind.Field(e, i)}
	}
	return items
}

// except removes columns, and fields within them.
func (r *resolver) except(items []starItem, n *ingress.Star, s *scope) []starItem {
	if len(n.Except) == 0 {
		return items
	}
	removed := make([][]ingress.Path, len(items))
	for _, name := range n.Except {
		i, rest := -1, name.Parts[1:]
		if len(items) > 0 && items[0].column == nil {
			i = slices.IndexFunc(items, func(it starItem) bool { return r.rules.SameName(it.name, name.Parts[0]) })
		} else {
			offered := &frame{}
			for _, it := range items {
				offered.fields = append(offered.fields, it.field)
			}
			if found, after := r.lookup(offered, name.Parts); found != nil {
				i, rest = slices.IndexFunc(items, func(it starItem) bool { return it.column.ID == found.column.ID }), after
			}
		}
		if i < 0 && r.exceptUndeclared(items, name.Parts) {
			continue
		}
		if i < 0 {
			panic(unresolvedColumn(name.Parts, s.input).At(name.Origin))
		}
		r.fields(items[i].value, rest)
		for _, other := range removed[i] {
			if shared := min(len(other), len(rest)); slices.EqualFunc(other[:shared], rest[:shared], r.rules.SameName) {
				panic(diag.New(diag.ExceptOverlappingColumns, "EXCEPT names `%s` more than once", items[i].name))
			}
		}
		for j, it := range items {
			// A select list may hold one column twice.
			if j == i || it.column != nil && it.column.ID == items[i].column.ID {
				removed[j] = append(removed[j], rest)
			}
		}
	}
	var kept []starItem
	for i, it := range items {
		if len(removed[i]) == 0 || len(removed[i][0]) > 0 {
			it.value = r.without(it.value, removed[i])
			kept = append(kept, it)
		}
	}
	return kept
}

// exceptUndeclared takes a name from the rests among some items, and reports whether there are any.
func (r *resolver) exceptUndeclared(items []starItem, name ingress.Path) (found bool) {
	for i, it := range items {
		if r.Open && types.IsRest(it.name) {
			found = true
			if it.column != nil && len(name) == 1 {
				items[i].field = r.lacking(it.field, name[0])
			}
		}
	}
	return found
}

// without rebuilds a struct without the fields at some paths. As in Spark, a null struct becomes one of nulls.
func (r *resolver) without(e plan.Expr, paths []ingress.Path) plan.Expr {
	if len(paths) == 0 || e.Type().Kind == types.KindUnknown {
		return e
	}
	if e.Type().Kind != types.KindStruct {
		panic(diag.New(diag.InvalidExtractBaseFieldType, "EXCEPT can only remove the fields of a struct"))
	}
	var names []string
	var values []plan.Expr
	for i, f := range e.Type().Fields {
		var inner []ingress.Path
		for _, path := range paths {
			if r.rules.SameName(path[0], f.Name) {
				inner = append(inner, path[1:])
			}
		}
		if len(inner) == 0 || len(inner[0]) > 0 {
			names, values = append(names, f.Name), append(values, r.without(bind.Field(e, i), inner))
		}
	}
	return r.Struct(names, values)
}
