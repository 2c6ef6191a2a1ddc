package resolve

import (
	"cmp"
	"slices"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// rowChange builds the query for what a table holds after a DELETE, an UPDATE or a MERGE, or else for their effect.
type rowChange struct {
	*resolver
	meta      ingress.Meta
	name      ingress.Path
	table     *plan.Table
	rows      ingress.Relation
	qualifier ingress.Path
	hasAlias  bool
	isEffect  bool
	branches  []ingress.Relation

	// The rest is of a logged table. Old has its columns before the change, and table has them afterwards.
	old *types.Type
	// pairing is how the fields of an assigned struct meet those of its column.
	pairing ingress.StoreKind
	checks  []rowRule
	// inserts counts the branches of new rows, each of which takes its own share of identity values.
	inserts, inserted int
	numbered          []string
}

func (r *resolver) changeOf(command ingress.Command, name ingress.Path, alias string) *rowChange {
	found := r.requireObject(name)
	if behind := r.behindView(found); behind != nil {
		name, alias, found = behind, cmp.Or(alias, name.Last()), r.requireObject(behind)
	}
	r.refuseVersion(name.Last(), r.requireTable(found).Source)
	return r.newChange(command, r.requireTable(found), name, alias)
}

func (r *resolver) newChange(command ingress.Command, table *plan.Table, name ingress.Path, alias string) *rowChange {
	c := &rowChange{resolver: r, name: name, table: table, hasAlias: alias != "", pairing: ingress.StoreAllNames}
	if r.hasLog(table) {
		c.old = table.Schema()
	}
	c.meta, c.qualifier = ingress.Meta{Origin: command.Info().Origin}, ingress.Path{cmp.Or(alias, name.Last())}
	if c.rows = (&ingress.Table{Meta: c.meta, Name: name}); c.hasAlias {
		c.rows = &ingress.Named{Meta: c.meta, Input: c.rows, Name: c.qualifier}
	}
	return c
}

func (r *resolver) deleteRows(c *ingress.Delete) plan.Relation {
	return r.changeOf(c, c.Table, c.Alias).ofEachRow(plan.WriteDelete, &ingress.MergeAction{
		Condition: c.Predicate, Delete: true,
	})
}

func (r *resolver) updateRows(c *ingress.Update) plan.Relation {
	return r.changeOf(c, c.Table, c.Alias).ofEachRow(plan.WriteUpdate, &ingress.MergeAction{
		Condition: c.Predicate, Assignments: c.Assignments,
	})
}

func (c *rowChange) ofEachRow(mode plan.WriteKind, action *ingress.MergeAction) plan.Relation {
	if c.old != nil {
		return c.ofEachLoggedRow(mode, action)
	}
	actions := []*ingress.MergeAction{action}
	c.declare(c.assignedNames(actions, nil))
	c.keep(c.act(c.rows, actions, true))
	write := c.write(mode)
	if c.isOnCluster() {
		c.clausesOfEachRow(write, action)
	}
	return c.newWrite(write)
}

func (r *resolver) mergeRows(m *ingress.Merge) plan.Relation {
	c := r.changeOf(m, m.Table, m.Alias)
	source, qualifier := r.schemaOf(m.Source), ""
	if c.old != nil {
		return c.mergeLogged(m, source)
	}
	hasEvolved := r.evolves(c.table, m.Evolves) && c.evolve(m.Actions, source)
	if r.Open && (source.IsOpen() || c.table.Schema().IsOpen()) {
		m = new(*m)
		m.Source, qualifier = qualifiedSource(m.Source)
		c.declare(c.assignedNames(m.Actions, source))
	}
	c.addMerged(m, source, qualifier)
	write := c.write(plan.WriteMerge)
	if c.isOnCluster() {
		c.clausesOfMerge(write, m, source)
	}
	write = c.newWrite(write)
	if hasEvolved {
		return redeclaring(write)
	}
	return write
}

// addMerged adds all rows that the table holds after a merge.
func (c *rowChange) addMerged(m *ingress.Merge, source *types.Type, qualifier string) {
	// A star takes each column from the source's of that name, which in a join comes after the table's columns.
	matched := c.spelledOut(actionsWhen(m, ingress.MatchBoth), source, c.width(), qualifier)
	c.keep(c.act(c.join(m, c.rows, m.Source, ingress.JoinInner), matched, true))
	c.keep(c.act(c.join(m, c.rows, m.Source, ingress.JoinAnti), actionsWhen(m, ingress.MatchTargetOnly), true))
	inserts := c.spelledOut(actionsWhen(m, ingress.MatchSourceOnly), source, 0, qualifier)
	c.act(c.join(m, m.Source, c.rows, ingress.JoinAnti), inserts, false)
}

func actionsWhen(m *ingress.Merge, kind ingress.MatchKind) []*ingress.MergeAction {
	return slices.DeleteFunc(slices.Clone(m.Actions), func(a *ingress.MergeAction) bool { return a.When != kind })
}

func (c *rowChange) join(m *ingress.Merge, left, right ingress.Relation, kind ingress.JoinKind) ingress.Relation {
	return &ingress.Join{Meta: c.meta, Left: left, Right: right, Kind: kind, Condition: m.Condition}
}

// spelledOut gives each action with a star its assignments.
// The source's columns start at an offset, or have a qualifier.
func (c *rowChange) spelledOut(
	actions []*ingress.MergeAction, source *types.Type, offset int, qualifier string,
) []*ingress.MergeAction {
	return xslices.Map(actions, func(action *ingress.MergeAction) *ingress.MergeAction {
		if action.Delete || action.Assignments != nil {
			return action
		}
		switch action = new(*action); {
		case c.old != nil && c.pairing == ingress.StoreByName:
			action.Assignments = c.allOfSource(source, offset, action.When == ingress.MatchBoth)
		case qualifier == "":
			action.Assignments = c.byName(source, offset)
		default:
			action.Assignments = c.byNameOpen(source, qualifier)
		}
		return action
	})
}

func (c *rowChange) byName(source *types.Type, offset int) (assignments []*ingress.Assignment) {
	for _, field := range c.table.Schema().Fields {
		i := c.columnIndex(source, field.Name)
		if i < 0 {
			panic(diag.New(diag.UnresolvedColumnWithSuggestion, "the source of MERGE has no column `%s`", field.Name))
		}
		assignments = append(assignments, &ingress.Assignment{
			Column: ingress.Path{field.Name}, Value: &ingress.InputColumn{Meta: c.meta, Index: offset + i},
		})
	}
	return assignments
}

// act adds the rows that each action makes of those that no earlier one took. It returns the rest, or nil.
func (c *rowChange) act(input ingress.Relation, actions []*ingress.MergeAction, exist bool) ingress.Relation {
	yes := &ingress.Literal{Meta: c.meta, Type: types.Boolean, Value: true}
	for _, action := range actions {
		taken, condition := input, cmp.Or[ingress.Expr](action.Condition, yes)
		if action.Condition != nil {
			taken = &ingress.Filter{Meta: c.meta, Input: input, Predicate: condition}
		}
		if !action.Delete {
			c.branch(taken, action.Assignments, exist)
		} else if c.isEffect {
			c.addMarks(taken, plan.RowDeleted)
		}
		input = &ingress.Filter{
			Meta: c.meta, Input: input,
			Predicate: ingress.Builtin(c.meta.Origin, "not", ingress.Builtin(c.meta.Origin, "<=>", condition, yes)),
		}
		if action.Condition == nil && c.branches != nil {
			return nil
		}
	}
	return input
}

// keep adds rows of the table that stay as they are, if there are any.
func (c *rowChange) keep(rows ingress.Relation) {
	if rows != nil {
		c.branch(rows, nil, true)
	}
}

func (c *rowChange) branch(input ingress.Relation, assignments []*ingress.Assignment, exist bool) {
	if c.old != nil {
		c.loggedBranch(input, assignments, exist)
		return
	}
	schema := c.table.Schema()
	values := make([]ingress.Expr, len(schema.Fields))
	for i := range values {
		if values[i] = (&ingress.Literal{Meta: c.meta, Type: types.Void}); exist {
			values[i] = &ingress.InputColumn{Meta: c.meta, Index: i}
		}
	}
	for _, a := range assignments {
		path := c.withoutQualifier(a.Column)
		switch i := c.columnIndex(schema, path[0]); {
		case i < 0:
			panic(diag.New(diag.UnresolvedColumnWithSuggestion, "%s has no column `%s`", c.table.Source.Name, path[0]).
				At(a.Origin))
		case len(path) > 1:
			values[i] = &ingress.UpdateField{Meta: a.Meta, Input: values[i], Path: path[1:], Value: a.Value}
		default:
			values[i] = a.Value
		}
	}
	if last := len(values) - 1; schema.IsOpen() { // a rest is known by its name
		values[last] = &ingress.Alias{Meta: c.meta, Input: values[last], Names: []string{types.RestName}}
	}
	project := &ingress.Project{Meta: c.meta, Input: input, Items: values}
	c.branches = append(c.branches, &ingress.FitTable{
		Meta: c.meta, Input: project, Table: c.table.Source.Name, Schema: schema,
	})
}

func (c *rowChange) withoutQualifier(path ingress.Path) ingress.Path {
	qualifier := c.qualifier
	if !c.hasAlias && c.table.Name.Object != "" {
		qualifier = c.table.Name.Qualified()
	}
	for ; len(qualifier) > 0; qualifier = qualifier[1:] {
		if len(path) > len(qualifier) && slices.EqualFunc(path[:len(qualifier)], qualifier, c.rules.SameName) {
			return path[len(qualifier):]
		}
	}
	return path
}

func (c *rowChange) union() ingress.Relation {
	if len(c.branches) == 1 {
		return c.branches[0]
	}
	isOpen := c.table.Schema().IsOpen() // then only names pair the columns for certain
	return &ingress.SetOperation{Meta: c.meta, Kind: ingress.SetUnion, All: true, ByName: isOpen, Inputs: c.branches}
}

func (c *rowChange) write(mode plan.WriteKind) *plan.Write {
	return &plan.Write{Mode: mode, Target: new(*c.table.Source), Table: c.table, Input: c.query(c.union())}
}
