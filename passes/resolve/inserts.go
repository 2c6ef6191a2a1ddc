package resolve

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

func (r *resolver) fitTable(n *ingress.FitTable, o outside) *frame {
	storing := *r.Mode.With(plan.ANSI)
	if storing.Storing = true; r.rules.StorePolicy == "LEGACY" {
		storing = *r.Mode.With(plan.Legacy)
	}
	values, fields := make([]plan.Expr, len(n.Schema.Fields)), n.Schema.Fields
	for _, fixed := range n.Partition {
		if i := r.tableColumn(n, fixed.Column); fixed.Value != nil {
			text := bind.Cast(r.expr(fixed.Value, constantScope(o)), types.String, r.Mode)
			values[i] = r.Fold(bind.Cast(text, fields[i].Type.Plain(), &storing))
		}
	}
	targets := r.listedTargets(n, values)
	input := r.relation(r.withDefaults(n.Input, n, targets), o)
	if r.isOpen(input) && !n.Schema.IsOpen() {
		input = r.fittedOpen(input, n, targets)
	}
	if n.ByName {
		targets = r.namedTargets(n, input, values)
	} else if len(input.fields) != len(targets) {
		code := diag.InsertColumnArityMismatchNotEnoughDataColumns
		if len(input.fields) > len(targets) {
			code = diag.InsertColumnArityMismatchTooManyDataColumns
		}
		panic(diag.New(code, "the write to %s needs %d columns, and its query has %d",
			n.Table, len(targets), len(input.fields)))
	}
	for i, f := range input.fields {
		values[targets[i]] = r.stored(f.column.Ref(), fields[targets[i]], n, &storing)
	}
	list := r.newList(input)
	var generated []*ingress.Alias
	for i, field := range fields {
		if values[i] == nil {
			values[i] = r.expr(r.defaultOf(field), constantScope(o))
			generated = append(generated, r.generationOf(field)...)
		}
		list.define(field.Name, values[i]).Metadata = ""
	}
	if generated != nil {
		return r.withColumns(r.finish(list, input.rel), &ingress.WithColumns{Columns: generated}, o)
	}
	return r.finish(list, input.rel)
}

// generationOf returns what computes a generated column from the others, or nothing.
func (r *resolver) generationOf(field types.Field) []*ingress.Alias {
	var declared columnNotes
	if json.Unmarshal([]byte(field.Metadata), &declared) != nil || declared.Generated == "" {
		return nil
	}
	e := diag.Must(r.analysis.Parser.Expr(&diag.Source{Name: "<generated " + field.Name + ">", Text: declared.Generated}))
	cast := &ingress.Cast{Input: e, Type: field.Type, Kind: ingress.CastANSI}
	return []*ingress.Alias{{Input: cast, Names: []string{field.Name}}}
}

func (r *resolver) tableColumn(n *ingress.FitTable, name string) int {
	i := slices.IndexFunc(n.Schema.Fields, func(f types.Field) bool { return r.rules.SameName(f.Name, name) })
	if i < 0 {
		panic(diag.New(diag.UnresolvedColumnWithSuggestion, "%s has no column `%s`", n.Table, name).
			Suggest(name, fieldNames(n.Schema)))
	}
	return i
}

// listedTargets returns the table's column for each position of the query.
func (r *resolver) listedTargets(n *ingress.FitTable, fixed []plan.Expr) (targets []int) {
	if len(n.Columns) == 0 {
		return slices.DeleteFunc(xslices.Ordinals(len(fixed)), func(i int) bool { return fixed[i] != nil })
	}
	for _, name := range n.Columns {
		i := r.tableColumn(n, name)
		if slices.Contains(targets, i) {
			panic(diag.New(diag.ColumnAlreadyExists, "the column `%s` is listed twice", name))
		} else if fixed[i] != nil {
			panic(diag.New(diag.IncompatibleDataForTableExtraColumns,
				"the column `%s` is listed, and PARTITION gives it a value too", name))
		}
		targets = append(targets, i)
	}
	return targets
}

func (r *resolver) namedTargets(n *ingress.FitTable, input *frame, fixed []plan.Expr) (targets []int) {
	for _, f := range input.fields {
		if !r.hasField(n.Schema, f.column.Name) || fixed[r.tableColumn(n, f.column.Name)] != nil {
			panic(diag.New(diag.IncompatibleDataForTableExtraColumns, "%s has no place for the column `%s`",
				n.Table, f.column.Name))
		}
		i := r.tableColumn(n, f.column.Name)
		if slices.Contains(targets, i) {
			panic(diag.New(diag.IncompatibleDataForTableAmbiguousColumnName, "the query has several columns called `%s`",
				f.column.Name))
		}
		targets = append(targets, i)
	}
	return targets
}

// stored casts a value to a column's type. If columns match by name, so do the fields of structs.
func (r *resolver) stored(e plan.Expr, to types.Field, n *ingress.FitTable, mode *plan.Mode) plan.Expr {
	convert := func(e plan.Expr, t *types.Type) plan.Expr {
		if mode.Errors == plan.Legacy {
			return bind.Cast(e, t, mode)
		}
		if !bind.CanStore(e.Type(), t) {
			panic(diag.New(diag.IncompatibleDataForTableCannotSafelyCast, "the column `%s` of %s takes %s, and not %s",
				to.Name, n.Table, t.SQL(), e.Type().SQL()).
				WithHint("add a cast"))
		}
		return bind.Implicit(e, t, mode)
	}
	t := to.Type.Plain().AsNullable()
	if (n.ByName || len(n.Columns) > 0) && !r.sameFields(e.Type(), t) {
		if r.losesField(e.Type(), t) {
			panic(diag.New(diag.IncompatibleDataForTableExtraColumns, "the column `%s` of %s has no place for some field of %s",
				to.Name, n.Table, e.Type().SQL()))
		}
		e = r.reshaped(e, t, convert)
	}
	return convert(e, t)
}

// losesField reports whether some struct within from has a field whose name its counterpart lacks.
func (r *resolver) losesField(from, to *types.Type) bool {
	if from.Kind != to.Kind || !from.IsNested() {
		return false
	}
	if from.Kind != types.KindStruct {
		return r.losesField(from.Element, to.Element)
	}
	return slices.ContainsFunc(from.Fields, func(f types.Field) bool {
		return !r.hasField(to, f.Name) || r.losesField(f.Type, to.Fields[r.ordinal(to, f.Name)].Type)
	})
}

// defaultOf returns a column's default, or else null, in the column's type.
func (r *resolver) defaultOf(field types.Field) ingress.Expr {
	var declared struct {
		Default string `json:"CURRENT_DEFAULT"`
	}
	if json.Unmarshal([]byte(field.Metadata), &declared) != nil || declared.Default == "" {
		return &ingress.Literal{Type: field.Type.Plain()}
	}
	e := diag.Must(r.analysis.Parser.Expr(&diag.Source{Name: "<default of " + field.Name + ">", Text: declared.Default}))
	return &ingress.Cast{Input: e, Type: field.Type, Kind: ingress.CastANSI}
}

// withDefaults puts a column's default wherever VALUES or a select list says DEFAULT.
func (r *resolver) withDefaults(query ingress.Relation, n *ingress.FitTable, targets []int) ingress.Relation {
	replaced := func(row []ingress.Expr) []ingress.Expr {
		row = slices.Clone(row)
		for i, e := range row[:min(len(row), len(targets))] {
			if name, ok := e.(*ingress.Name); ok && !n.ByName && strings.EqualFold(name.Origin.Text(), "default") {
				row[i] = r.defaultOf(n.Schema.Fields[targets[i]])
			}
		}
		return row
	}
	switch q := query.(type) {
	case *ingress.Values:
		values := &ingress.Values{Meta: q.Meta}
		for _, row := range q.Rows {
			values.Rows = append(values.Rows, replaced(row))
		}
		return values
	case *ingress.Project:
		return &ingress.Project{Meta: q.Meta, Input: q.Input, Items: replaced(q.Items)}
	}
	return query
}
