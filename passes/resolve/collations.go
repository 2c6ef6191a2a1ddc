package resolve

import (
	"cmp"
	"slices"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

// collating returns the resolver of a view's query, in which strings have a collation unless they name one.
func (r *resolver) collating(collation string) *resolver {
	if collation == r.collation {
		return r
	}
	next := *r
	next.collation = collation
	return &next
}

// defaultCollation returns that of a new table or view: its own, or else its database's.
func (r *resolver) defaultCollation(name ingress.Path, own string) string {
	if own != "" {
		return own
	}
	return cmp.Or(r.namespace(r.tableName(name).Parent()), &plan.Namespace{}).Collation
}

// withDefaultCollation gives the default collation to the strings that a function makes of its own.
func (r *resolver) withDefaultCollation(call *plan.Call) plan.Expr {
	keeps := call.Signature.Is(function.KeepsCollation) &&
		slices.ContainsFunc(call.Args, func(arg plan.Expr) bool { return arg.Type().Collations() != nil })
	isDeclared := call.Signature.Result.Variable == "" && !keeps && !call.Signature.Is(function.Collates)
	if r.collation == "" || !isDeclared || call.Result != types.String {
		return call
	}
	return bind.Implicit(call, types.Collated(r.collation), r.Mode)
}

// collatedColumns gives a default collation to the definitions of columns.
func collatedColumns(columns []*ingress.ColumnDefinition, collation string) []*ingress.ColumnDefinition {
	return xslices.Map(columns, func(column *ingress.ColumnDefinition) *ingress.ColumnDefinition {
		next := *column
		next.Type = column.Type.WithDefaultCollation(collation)
		diag.Check(next.Type.CheckMapKeys())
		return &next
	})
}

// checkCollations refuses a table whose files or log would have to know of a collation.
func (r *resolver) checkCollations(source *plan.Source) {
	if r.Open || r.Setup || source.Schema == nil || !source.Schema.HasCollation() {
		return
	}
	if formats.Named(source.Format).Logged {
		panic(diag.Unsupported("a collation in a Delta table").WithHint("cast the column to STRING"))
	}
	for i, f := range source.Schema.Fields {
		isBucketed := source.Buckets != nil &&
			slices.Contains(slices.Concat(source.Buckets.Columns, source.Buckets.SortedBy), f.Name)
		if f.Type.HasCollation() && (isBucketed || source.Partition(i) >= 0) {
			panic(diag.Unsupported("partitions or buckets by `%s`, which has a collation,", f.Name))
		}
	}
}
