package resolve

import (
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

func (r *resolver) declaredTable(n *ingress.DeclaredTable) *frame {
	if r.Data == nil && r.findObject(n.Name) == nil {
		name := r.tableName(n.Name)
		source := *openTable(name).Source
		source.Schema = n.Schema
		return r.read(&source, name.Qualified())
	}
	table := r.table(&ingress.Table{Meta: n.Meta, Name: n.Name}, outside{})
	list := r.newList(table)
	for _, want := range n.Schema.Fields {
		found := r.called(table, want.Name)
		if len(found) != 1 {
			panic(unresolvedColumn(ingress.Path{want.Name}, table))
		}
		column := found[0].column
		if !sameLayout(column.Type, want.Type) || !r.sameFieldNames(column.Type, want.Type) {
			panic(diag.New(diag.InvalidQuery, "the plan reads `%s` of %s as %s, and it has the type %s",
				want.Name, n.Name, want.Type.SQL(), column.Type.SQL()))
		}
		// The plan's strings compare by their bytes, whatever the column's collation or length.
		switch {
		case column.Type.HasCollation():
			list.define(column.Name, bind.Cast(column.Ref(), column.Type.Uncollated(), r.Mode))
		case column.Metadata != "":
			list.define(column.Name, column.Ref()).Metadata = ""
		default:
			list.pass(found[0])
		}
	}
	return r.finish(list, table.rel)
}

// sameFieldNames compares two types of one layout. Otherwise a field could be taken for its neighbour.
func (r *resolver) sameFieldNames(a, b *types.Type) bool {
	if a == nil {
		return true
	}
	return r.sameFieldNames(a.Key, b.Key) && r.sameFieldNames(a.Element, b.Element) &&
		slices.EqualFunc(a.Fields, b.Fields, func(x, y types.Field) bool {
			return r.rules.SameName(x.Name, y.Name) && r.sameFieldNames(x.Type, y.Type)
		})
}

func (r *resolver) labeled(input *frame, n *ingress.Labeled) *frame {
	schema, rest, enough := plan.Schema(input.columns()).WithNames(n.Names)
	if !enough || len(rest) > 0 {
		panic(diag.New(diag.InvalidQuery, "%d names do not fit the columns and fields of %s",
			len(n.Names), plan.Schema(input.columns()).SQL()))
	}
	list := r.newList(input)
	for i, f := range input.fields {
		var e plan.Expr = f.column.Ref()
		if to := schema.Fields[i].Type; !to.Equal(e.Type()) {
			e = &plan.Cast{Input: e, To: to, MayBeNull: e.Nullable(), Mode: r.Mode}
		}
		list.define(schema.Fields[i].Name, e)
	}
	return r.finish(list, input.rel)
}
