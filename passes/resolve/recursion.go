package resolve

import (
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// reads reports whether a query names a common table, where no inner one hides it.
func (r *resolver) reads(node ingress.Node, name string) (found bool) {
	switch n := node.(type) {
	case *ingress.Table:
		return len(n.Name) == 1 && r.rules.SameName(n.Name[0], name)
	case *ingress.With:
		for _, d := range n.Definitions {
			if r.rules.SameName(d.Name, name) {
				return !n.Recursive && r.reads(d.Query, name)
			} else if r.reads(d.Query, name) {
				return true
			}
		}
		return r.reads(n.Body, name)
	}
	node.EachChild(func(child ingress.Node) { found = found || r.reads(child, name) })
	return found
}

// recursiveParts splits a recursive query into its start and its step.
// Each gets the common tables that stand in front of both.
func recursiveParts(n *ingress.Definition, query ingress.Relation) (start, step ingress.Relation) {
	if with, ok := query.(*ingress.With); ok {
		first, second := *with, *with
		first.Body, second.Body = recursiveParts(n, with.Body)
		return &first, &second
	}
	union, ok := query.(*ingress.SetOperation)
	if !ok || union.Kind != ingress.SetUnion {
		panic(diag.New(diag.InvalidRecursiveCte,
			"the recursive query `%s` must be a UNION ALL of a start and a step", n.Name))
	}
	if !union.All {
		panic(diag.New(diag.UnionNotSupportedInRecursiveCte, "the recursive query `%s` must use UNION ALL", n.Name))
	}
	last := len(union.Inputs) - 1
	if last == 1 {
		return union.Inputs[0], union.Inputs[1]
	}
	return &ingress.SetOperation{
		Meta: union.Meta, Kind: ingress.SetUnion, All: true, Inputs: union.Inputs[:last],
	}, union.Inputs[last]
}

func (r *resolver) recursion(n *ingress.Definition, o outside) *frame {
	start, step := recursiveParts(n, n.Query)
	if r.reads(start, n.Name) {
		panic(diag.New(diag.InvalidRecursiveCte, "only the last query of `%s` can read it", n.Name))
	}
	anchor := r.exact(r.withNames(r.relation(start, o), n.Columns))
	r.lastName++
	recursion := &plan.Recursion{Anchor: anchor, Name: r.lastName}
	recursion.MaxRounds = r.session.Profile.Int("spark.sql.cteRecursionLevelLimit")
	recursion.MaxRows = r.session.Profile.Int("spark.sql.cteRecursionRowLimit")
	if n.MaxRecursion != nil {
		recursion.MaxRounds = *n.MaxRecursion
	}
	schema, roundReads := plan.Schema(anchor.Output()), r.roundReads
	o.ctes = &cte{node: n, next: o.ctes, use: func() plan.Relation {
		if r.roundReads++; r.roundReads > roundReads+1 {
			panic(diag.Unsupported("a step that reads `%s` more than once", n.Name))
		}
		// The step may make nulls for its own next round.
		return &plan.LastRound{Name: recursion.Name, Columns: r.columns.NewEach(schema.AsNullable().Fields)}
	}}
	recursion.Step = r.step(r.relation(step, o), schema.Fields)
	r.roundReads = roundReads
	checkStep(recursion.Step, recursion.Name)
	recursion.Columns = r.columns.NewEach(schema.Fields)
	for i, stepped := range recursion.Step.Output() {
		column := recursion.Columns[i]
		column.Type, column.Nullable = r.WiderByPosition(column.Type, stepped.Type), column.Nullable || stepped.Nullable
	}
	return leaf(recursion, nil)
}

// step casts the step of a recursion to the types of its anchor, which must be the wider ones.
func (r *resolver) step(f *frame, anchor []types.Field) plan.Relation {
	if len(f.fields) != len(anchor) {
		panic(diag.New(diag.NumColumnsMismatch, "the start of the recursion has %d columns and its step %d",
			len(anchor), len(f.fields)))
	}
	to := make([]*types.Type, len(anchor))
	for i, field := range anchor {
		from := f.fields[i].column.Type
		if to[i] = field.Type; !to[i].Equal(r.WiderByPosition(to[i], from)) {
			panic(diag.New(diag.CannotMergeIncompatibleDataType,
				"column %d of the recursion starts as %s, and its step gives %s", i+1, to[i].SQL(), from.SQL()))
		}
	}
	return r.exact(r.widened(f, to))
}

// checkStep rejects a step that reads the last round where more rows in could mean fewer rows out.
func checkStep(step plan.Relation, name plan.DefinitionID) {
	reads := func(node plan.Node) (found bool) {
		plan.Walk(node, func(n plan.Node) bool {
			round, ok := n.(*plan.LastRound)
			found = found || ok && round.Name == name
			return !found
		})
		return found
	}
	plan.Walk(step, func(node plan.Node) bool {
		var barred []plan.Node
		switch n := node.(type) {
		case *plan.Aggregate, *plan.Window, *plan.Sort, *plan.Subquery:
			barred = append(barred, n)
		case *plan.Join:
			if n.Kind.PadsLeft() {
				barred = append(barred, n.Left)
			}
			if n.Kind != plan.JoinInner && n.Kind != plan.JoinRight {
				barred = append(barred, n.Right)
			}
		}
		if slices.ContainsFunc(barred, reads) {
			panic(diag.New(diag.InvalidRecursiveReferencePlace,
				"a recursive query cannot read itself under an aggregate, a window or a sort, in a subquery, or on the optional "+
					"side of a join"))
		}
		return true
	})
}
