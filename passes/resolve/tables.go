package resolve

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

func (r *resolver) table(n *ingress.Table, o outside) *frame {
	name, options := n.Name.Last(), r.readOptions(n)
	if len(n.Name) == 1 {
		if f := r.commonTable(name, o); f != nil {
			r.checkOptions(n.Name, nil, options)
			return f
		}
	}
	found := r.findObject(n.Name)
	if found != nil {
		r.checkOptions(n.Name, found.Table, options)
	}
	switch {
	case found == nil:
	case found.View != nil:
		r.outline.Names[found.Name] = true
		view := found.View
		r.record(plan.Binding{
			Kind: evidence.BindingRelation, From: n, Subject: n.Name.String(), Result: view.Name,
			SessionFact: "view:" + view.Name,
		})
		return r.temporaryView(view, n.Name)
	default:
		r.outline.Names[found.Name] = true
		qualifier := found.Table.Name.Qualified()
		binding := plan.Binding{
			Kind: evidence.BindingRelation, From: n, Subject: n.Name.String(), Result: qualifier.String(),
		}
		if len(n.Name) < len(qualifier) {
			binding.SessionFact = "database"
		} else {
			binding.Dimension = evidence.DimensionIdentifierResolution
		}
		r.record(binding)
		if found.isView() {
			return r.storedView(found.Table, qualifier)
		}
		return r.readAsAsked(r.tableSource(r.withOptions(found.Table, options)), options, qualifier)
	}
	if format := strings.ToLower(n.Name[0]); len(n.Name) == 2 && formats.Named(format).ByPath {
		r.checkOptions(n.Name, &plan.Table{Source: &plan.Source{Format: format}}, options)
		return r.files(&ingress.Files{Format: format, Paths: []string{name}, Options: options}, n)
	}
	if r.Open {
		table := openTable(r.tableName(n.Name))
		return r.read(table.Source, table.Name.Qualified())
	}
	panic(diag.New(diag.TableOrViewNotFound, "there is no table or view `%s`", strings.Join(n.Name, ".")).
		Suggest(name, r.tableNames(n.Name, o)))
}

// tableNames returns the names that could stand in the last place of a path.
func (r *resolver) tableNames(path ingress.Path, o outside) (names []string) {
	parent := r.tableName(path).Parent()
	_ = catching(func() { names = r.childNames(parent) }) // these only feed a hint
	var views map[string]*session.View
	if len(path) == 1 {
		views = r.session.Views
	} else if parent.Namespace == plan.GlobalNamespace {
		views = r.session.GlobalViews
	}
	for _, view := range views {
		names = append(names, view.Name)
	}
	for c := o.ctes; c != nil; c = c.next {
		names = append(names, c.node.Name)
	}
	return names
}

func (r *resolver) read(source *plan.Source, qualifier ingress.Path) *frame {
	if !r.Open && source.Schema.HasUnknown() {
		panic(diag.Unsupported("reading %s, whose declaration leaves types unknown,", source.Name).
			WithHint("complete it; only a check can do without"))
	}
	r.checkCollations(source)
	fields := source.Schema.Fields
	if len(fields) == 0 && source.Definition != nil {
		panic(diag.New(diag.DeltaReadTableWithoutColumns, "%s has no columns yet", source).
			WithHint("write to it with the option mergeSchema"))
	}
	read := &plan.Read{Source: source, Fields: xslices.Ordinals(len(fields)), Columns: r.columns.NewEach(fields)}
	for _, column := range read.Columns {
		column.Field = plainField(column.Field)
	}
	f := leaf(read, qualifier)
	f.read = read
	return f
}

// tableSource lists a table's files. One that is only analyzed may lie where nothing can be read.
func (r *resolver) tableSource(table *plan.Table) *plan.Source {
	source := *table.Source
	if len(source.Paths) == 0 || r.Provider == nil {
		return table.Source
	}
	described, err := r.describe(source)
	switch {
	case err != nil && r.Data == nil:
		return table.Source
	case err == nil && table.Unrecovered:
		described.Files = slices.DeleteFunc(slices.Clone(described.Files), func(file plan.File) bool {
			return !slices.Contains(table.AddedPartitions, file.Folder)
		})
	}
	return diag.Must(described, err)
}

func (r *resolver) describe(source plan.Source) (*plan.Source, error) {
	if r.Provider == nil {
		return nil, diag.Unsupported("reading files here")
	}
	source.Options = r.fileOptions("read", source.Format, source.Options)
	if r.isLogged(&source) && len(source.Paths) == 1 {
		return r.pin(source)
	}
	described, err := r.Provider.Describe(r.ctx(), source, r.Mode)
	if open, isOpen := errors.AsType[*catalog.Undeclared](err); isOpen && r.Open {
		return open.Source, nil
	}
	if err == nil && source.Schema == nil && described.Schema != nil && r.rules.WallTimestamps() {
		r.checkInferred(described)
	}
	return described, err
}

func (r *resolver) local(n *ingress.Local) *frame {
	diag.Check(n.Schema.CheckMapKeys())
	return leaf(&plan.Local{Streams: n.Streams, Columns: r.columns.NewEach(n.Schema.Plain().Fields)}, nil)
}

func (r *resolver) values(n *ingress.Values, o outside) *frame {
	s, values := constantScope(o), &plan.Values{}
	s.refusesRoutines = diag.InvalidInlineTableCannotEvaluateExpressionInInlineTable
	for _, nodes := range n.Rows {
		if len(nodes) != len(n.Rows[0]) {
			panic(diag.New(diag.InvalidInlineTableNumColumnsMismatch, "one row has %d values and another %d",
				len(n.Rows[0]), len(nodes)))
		}
		row, outerReads := make([]plan.Expr, len(nodes)), o.outer.count()
		for i, node := range nodes {
			if row[i] = r.expr(node, s); contains[*plan.Subquery](row[i], nil) {
				panic(diag.New(diag.UnsupportedSubqueryExpressionCategoryScalarSubqueryInValues,
					"a subquery cannot stand in an inline table").At(node.Info().Origin))
			} else if !plan.IsDeterministic(row[i]) || hasAggregate(row[i]) || o.outer.count() > outerReads {
				panic(diag.New(diag.InvalidInlineTableCannotEvaluateExpressionInInlineTable,
					"the values of an inline table must be constant").At(node.Info().Origin))
			}
		}
		values.Rows = append(values.Rows, row)
	}
	for i := range n.Rows[0] {
		column := types.Field{Name: "col" + strconv.Itoa(i+1), Type: types.Void}
		for _, row := range values.Rows {
			wider := r.WiderWithoutStrings(column.Type, row[i].Type())
			if wider == nil {
				panic(diag.New(diag.InvalidInlineTableIncompatibleTypesInInlineTable,
					"column %d of the inline table mixes %s and %s", i+1, column.Type.SQL(), row[i].Type().
						SQL()).At(row[i].Info().Origin()))
			}
			column.Type, column.Nullable = wider, column.Nullable || row[i].Nullable()
		}
		for _, row := range values.Rows {
			row[i] = bind.Implicit(row[i], column.Type, r.Mode)
		}
		values.Columns = append(values.Columns, r.columns.New(column))
	}
	return leaf(values, nil)
}
