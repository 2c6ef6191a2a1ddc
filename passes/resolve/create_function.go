package resolve

import (
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

// createFunction checks a SQL function. The entry of a scalar one has one column, of the type that it returns.
func (r *resolver) createFunction(c *ingress.CreateFunction) plan.Relation {
	name := plan.TableName{Object: strings.ToLower(c.Name.Last()), IsFunction: true}
	exists := r.session.HasFunction(c.Name)
	if !c.Temporary {
		name = r.functionName(c.Name)
		r.requireNamespace(name.Parent())
		exists = r.storedRoutine(name) != nil
	}
	switch {
	case exists && c.IfNotExists:
		return unchanged(name)
	case exists && !c.Replace:
		panic(catalog.AlreadyExists(name))
	}
	r.checkSignature(c)
	entry := &plan.Table{Name: name, Source: &plan.Source{Name: name.Path(), Schema: r.tryFunction(c, name, r.session)}}
	if !c.Temporary {
		if c.Text == "" {
			panic(diag.Unsupported("a parameter marker in a permanent function"))
		}
		if err := catching(func() { r.tryFunction(c, name, r.bareSession()) }); err != nil {
			panic(diag.New(diag.InvalidTempObjReference, "the permanent function %s refers to something temporary: %s",
				c.Name, diag.From(err).Message))
		}
		entry.SQL, entry.Comment, entry.Settings = c.Text, c.Comment, r.session.Profile.RuleSettings()
	}
	change := &plan.CatalogChange{Kind: plan.ChangeCreate, Name: name, After: entry, IfAbsent: c.IfNotExists}
	if c.Replace {
		change.Kind = plan.ChangeReplace
	}
	return change
}

func (r *resolver) checkSignature(c *ingress.CreateFunction) {
	declared := definedFields(c.Params)
	r.checkRoutineFields(declared, diag.DuplicateRoutineParameterNames)
	if c.Query != nil && c.Returns != nil {
		r.checkRoutineFields(c.Returns.Fields, diag.DuplicateRoutineReturnsColumns)
	}
	if types.Struct(declared...).HasLengths() || c.Returns != nil && c.Returns.HasLengths() {
		panic(diag.New(diag.UnsupportedCharOrVarcharAsString, "a function takes and returns no CHAR or VARCHAR").
			WithHint("use STRING"))
	}
	for i, param := range c.Params {
		switch {
		case param.Default == "" && i > 0 && c.Params[i-1].Default != "":
			panic(diag.New(diag.UserDefinedFunctionsNotAValidDefaultParameterPosition,
				"the parameter `%s` needs a default, as the one before it has one", param.Name).At(param.Origin))
		case param.Default == "":
		case ingress.HasSubquery(r.defaultArgument(param), r.Limits):
			panic(diag.New(diag.UserDefinedFunctionsNotAValidDefaultExpression,
				"the default of `%s` holds a subquery", param.Name).At(param.Origin))
		default:
			r.schemaOf(ingress.SelectOf(&ingress.Cast{Input: r.defaultArgument(param), Type: param.Type}))
		}
	}
}

func (r *resolver) checkRoutineFields(fields []types.Field, repeated diag.Code) {
	for i, f := range fields {
		if r.columnIndex(types.Struct(fields[:i]...), f.Name) >= 0 {
			panic(diag.New(repeated, "the function has the name `%s` twice", f.Name))
		}
		if !f.Nullable {
			panic(diag.New(diag.UserDefinedFunctionsNotNullOnFunctionParameters, "`%s` cannot be NOT NULL", f.Name))
		}
	}
}

// tryFunction resolves a function's body for null arguments, so that a mistake shows where it is defined.
// It returns the columns of the function's entry.
func (r *resolver) tryFunction(
	c *ingress.CreateFunction, name plan.TableName, in *session.Snapshot,
) (schema *types.Type) {
	trial := r.aside(in)
	if err := catching(func() { schema = trial.resultOf(c, name) }); err != nil {
		panic(diag.From(err).At(trial.place()))
	}
	if c.Access == ingress.AccessNoData && (trial.readsData || len(trial.outline.Names) > 0) {
		panic(diag.New(diag.InvalidSQLFunctionDataAccess, "%s reads data, and is declared as CONTAINS SQL", c.Name).
			WithHint("declare it as READS SQL DATA"))
	}
	return schema.AsNullable()
}

func (r *resolver) resultOf(c *ingress.CreateFunction, name plan.TableName) *types.Type {
	f := &session.Function{Name: c.Name.Last(), Definition: c, Profile: r.session.Profile}
	old := r.session.Functions[name.Object]
	if !c.Temporary {
		old = r.storedRoutine(name)
	}
	if old != nil {
		defer r.descend(old)() // finds a body that would call itself
	}
	args := xslices.Map(c.Params, func(param *ingress.ColumnDefinition) plan.Expr { return bind.Literal(param.Type, nil) })
	if c.Query == nil {
		value := r.inlineValue(f, args)
		if hasAggregate(value) || contains[*plan.WindowCall](value, nil) {
			panic(diag.New(diag.UserDefinedFunctionsCannotContainComplexFunctions,
				"the body of %s has an aggregate or a window function outside a query", c.Name))
		}
		return types.Struct(types.Field{Name: "value", Type: value.Type()})
	}
	schema := plan.Schema(r.inlineQuery(f, args).columns())
	for _, column := range schema.Fields {
		if c.Returns == nil && (column.Metadata == generatedAlias || isLiteralsName(c.Query, column.Name)) {
			panic(diag.New(diag.UserDefinedFunctionsSQLTableUDFMissingColumnNames,
				"the column `%s` of %s needs an alias", column.Name, c.Name))
		}
	}
	return schema
}

// isLiteralsName reports whether a query selects a literal without an alias, and none under that name.
func isLiteralsName(query ingress.Relation, name string) bool {
	list, ok := query.(*ingress.Project)
	return ok && slices.ContainsFunc(list.Items, func(item ingress.Expr) bool {
		return isKind[*ingress.Literal](item) && strings.Trim(item.Info().Origin.Text(), `'"`) == name
	})
}

// WithResult returns a function's definition with the result that its entry in the catalog has.
func WithResult(c *ingress.CreateFunction, entry *plan.Table) *ingress.CreateFunction {
	complete := *c
	complete.Returns = entry.Schema()
	if c.Query == nil {
		complete.Returns = entry.Schema().Fields[0].Type
	}
	return &complete
}

func (r *resolver) dropFunction(c *ingress.DropObject) plan.Relation {
	name := plan.TableName{Object: strings.ToLower(c.Name.Last()), IsFunction: true}
	exists := r.session.Functions[name.Object] != nil
	if (!c.Temporary || !exists) && r.session.HasFunction(c.Name) {
		panic(diag.New(diag.InvalidQuery, "%s is built in or temporary", c.Name).
			WithHint("use DROP TEMPORARY FUNCTION, or name the database of a permanent function"))
	}
	if !c.Temporary {
		name = r.functionName(c.Name)
		exists = r.storedRoutine(name) != nil
	}
	switch {
	case exists:
		return &plan.CatalogChange{Kind: plan.ChangeDrop, Name: name}
	case c.IfExists || r.Open && !c.Temporary:
		return unchanged(name)
	case c.Temporary:
		panic(diag.New(diag.RoutineNotFound, "there is no temporary function %s", c.Name))
	}
	panic(diag.New(diag.UnresolvedRoutine, "there is no function %s", c.Name))
}
