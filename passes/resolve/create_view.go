package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
)

func (r *resolver) createView(c *ingress.CreateView) plan.Relation {
	if c.Alters {
		c = r.asReplacement(c)
	}
	if c.Scope != ingress.ScopePermanent {
		return r.collating(c.Collation).createTemporaryView(c)
	}
	binding := r.newBinding(c.Binding)
	if binding == ingress.BindingEvolution && len(c.Columns) > 0 {
		binding = ingress.BindingTypeEvolution
	}
	collation := r.defaultCollation(c.Name, c.Collation)
	r = r.collating(collation)
	if c.Text == "" {
		panic(diag.Unsupported("a permanent view without SQL text"))
	}
	if c.Replace {
		r.shared[r.tableName(c.Name)] = nil // finds a view that would read itself
	}
	query := r.query(c.Query)
	source := &plan.Source{Schema: viewSchema(c, query, r.rules)}
	for _, f := range source.Schema.Fields {
		if f.Metadata == generatedAlias {
			panic(diag.New(diag.CreatePermanentViewWithoutAlias, "the column `%s` of the permanent view %s needs an alias",
				f.Name, c.Name))
		}
	}
	if err := catching(func() { r.aside(r.bareSession()).collating(collation).query(c.Query) }); err != nil {
		panic(diag.New(diag.InvalidTempObjReference, "the permanent view %s refers to something temporary: %s",
			c.Name, diag.From(err).Message))
	}
	view := r.newTable(c.Name, source)
	view.Source.Paths = nil
	view.SQL, view.Comment, view.Properties, view.Managed = c.Text, c.Comment, c.Properties, false
	view.QueryNames, view.QueryNamespace = outputNames(query), r.session.Namespace
	view.Settings, view.Binding, view.Collation = r.session.Profile.RuleSettings(), binding, collation
	change := r.declare(view, c.Replace, c.IfNotExists)
	change.Query = query
	return change
}

// asReplacement turns ALTER VIEW ... AS into a CREATE OR REPLACE that keeps the rest of the view.
func (r *resolver) asReplacement(c *ingress.CreateView) *ingress.CreateView {
	found, next := r.requireObject(c.Name), *c
	switch view := found.Table; {
	case found.View != nil && found.Name.Namespace != "":
		next.Scope, next.Name, next.Collation = ingress.ScopeGlobal, ingress.Path{found.View.Name}, found.View.Collation
	case found.View != nil:
		next.Scope, next.Collation = ingress.ScopeTemporary, found.View.Collation
	case found.isView():
		next.Comment, next.Properties, next.Collation = view.Comment, view.Properties, view.Collation
		if r.rules.ViewBindings {
			next.Binding = view.Binding
		}
	case !isUndeclared(view):
		panic(diag.New(diag.ExpectViewNotTableNoAlternative, "%s is a table, and this needs a view", c.Name))
	}
	return &next
}

// newBinding returns the binding of a view for its clause, which may be absent.
func (r *resolver) newBinding(clause ingress.BindingKind) ingress.BindingKind {
	switch {
	case clause != "" && !r.rules.ViewBindings:
		panic(diag.New(diag.FeatureNotEnabled, "WITH SCHEMA needs %s", profile.KeyViewBindings))
	case clause != "":
		return clause
	case r.rules.ViewCompensation && r.rules.ViewBindings:
		return ingress.BindingCompensation
	}
	return ingress.BindingBinding
}

// bindingOf returns the binding that holds for a view in this session.
func (r *resolver) bindingOf(view *plan.Table) ingress.BindingKind {
	switch {
	case r.rules.ViewBindings:
		return cmp.Or(view.Binding, ingress.BindingCompensation)
	case r.rules.ViewCompensation:
		return ingress.BindingCompensation
	}
	return ingress.BindingBinding
}

func evolves(binding ingress.BindingKind) bool {
	return binding == ingress.BindingEvolution || binding == ingress.BindingTypeEvolution
}

func spelledBinding(binding ingress.BindingKind) string {
	return strings.ToUpper(strings.ReplaceAll(string(binding), "_", " "))
}

func (r *resolver) createTemporaryView(c *ingress.CreateView) plan.Relation {
	if len(c.Name) > 1 {
		panic(diag.New(diag.TempViewNameTooManyNameParts, "the name of a temporary view has one part, and %s has %d",
			c.Name, len(c.Name)))
	}
	name, views := plan.TableName{Object: strings.ToLower(c.Name[0])}, r.session.Views
	if c.Scope == ingress.ScopeGlobal {
		name.Namespace, views = plan.GlobalNamespace, r.session.GlobalViews
	}
	change := &plan.CatalogChange{Kind: plan.ChangeCreate, Name: name, Query: r.query(c.Query)}
	if c.Replace {
		change.Kind = plan.ChangeReplace
	}
	if old := views[name.Object]; old != nil && c.Replace && c.Text != "" {
		trial := r.aside(r.session)
		trial.replaced = old
		trial.query(c.Query)
	}
	source := &plan.Source{Name: name.Path(), Schema: viewSchema(c, change.Query, r.rules)}
	change.After = &plan.Table{Name: name, Source: source, QueryNames: outputNames(change.Query), Collation: c.Collation}
	return change
}

func outputNames(query plan.Relation) (names []string) {
	for _, column := range query.Output() {
		names = append(names, column.Name)
	}
	return names
}

func viewSchema(c *ingress.CreateView, query plan.Relation, rules *profile.Rules) *types.Type {
	fields := slices.Clone(plan.Schema(query.Output()).Fields)
	if len(c.Columns) > 0 && len(c.Columns) != len(fields) {
		code := diag.CreateViewColumnArityMismatchTooManyDataColumns
		if len(c.Columns) > len(fields) {
			code = diag.CreateViewColumnArityMismatchNotEnoughDataColumns
		}
		panic(diag.New(code, "the view %s names %d columns, and its query has %d", c.Name, len(c.Columns), len(fields)))
	}
	for i, column := range c.Columns {
		fields[i].Name, fields[i].Metadata = column.Name, columnMetadata(column)
	}
	schema := types.Struct(fields...)
	if c.Text != "" {
		requireDistinctNames(schema, rules)
	}
	return schema
}
