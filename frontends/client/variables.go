package client

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/incql/incql/frontends/sql"
	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/pipeline"
)

// variableKey returns the key of a variable, whose name may start with session or system.session.
func variableKey(name ingress.Path) string {
	qualifier := strings.ToLower(name[:len(name)-1].String())
	if qualifier != "" && qualifier != "session" && qualifier != "system.session" {
		panic(diag.New(diag.UnresolvedVariable, "%s is no name of a session variable", name))
	}
	return strings.ToLower(name.Last())
}

func (r *Request) declareVariables(c *ingress.DeclareVariable) {
	initial := r.initialValue(c)
	literal, locals := diag.Must(r.evaluate(initial)), r.Unit.Session.Locals
	keys := xslices.Map(c.Names, func(name *ingress.Name) string { return variableKey(name.Parts) })
	for i, name := range c.Names {
		if slices.Contains(keys[:i], keys[i]) {
			panic(diag.New(diag.DuplicateVariableNameInsideDeclare, "%s is declared twice", name.Parts).At(name.Origin))
		}
	}
	declare := func(variables map[string]*session.Variable) {
		for i, name := range c.Names {
			if variables[keys[i]] != nil && !c.Replace {
				panic(diag.New(diag.VariableAlreadyExists, "the variable %s exists already", name.Parts).At(name.Origin))
			}
			variables[keys[i]] = &session.Variable{
				Name: name.Parts.Last(), Type: literal.Type, Value: literal.Value, Default: initial,
			}
		}
	}
	if locals != nil {
		declare(locals.Variables)
		return
	}
	facts := xslices.Map(keys, func(key string) string { return "variable:" + key })
	r.commit(func(next *session.Snapshot) { declare(next.Variables) }, facts...)
}

func (r *Request) initialValue(c *ingress.DeclareVariable) ingress.Expr {
	switch initial, name := c.Default, c.Names[0].Parts; {
	case initial == nil && c.Type == nil:
		panic(diag.New(diag.InvalidQuery, "the variable %s needs a type or a default", name))
	case initial == nil:
		return &ingress.Literal{Type: c.Type.Plain()}
	case ingress.HasSubquery(initial, r.Unit.Limits):
		panic(diag.New(diag.InvalidDefaultValueSubqueryExpression, "the default of %s holds a subquery", name))
	case r.calls(initial, func(f *function.Function) bool { return f.Kind == function.Generator }):
		panic(diag.New(diag.UnsupportedGeneratorOutsideSelect, "the default of %s holds a generator", name))
	case r.calls(initial, func(f *function.Function) bool { return f.Kind != function.Scalar }):
		panic(diag.New(diag.UnsupportedExprForOperator, "the default of %s holds an aggregate or window function", name))
	case c.Type != nil && c.Type.HasLengths():
		panic(diag.Unsupported("a default for a variable of the type %s", c.Type.SQL()).WithHint("declare it as a STRING"))
	case c.Type != nil:
		return ingress.AssignedTo(c.Type, initial)
	}
	return c.Default
}

// varies reports whether an expression that reads no column is still no constant.
func (r *Request) varies(e ingress.Expr) bool {
	return ingress.HasSubquery(e, r.Unit.Limits) || r.calls(e, func(f *function.Function) bool {
		return slices.ContainsFunc(f.Signatures, func(s *function.Signature) bool { return s.Is(function.Nondeterministic) })
	})
}

// calls reports whether an expression calls a built-in function that passes the test.
func (r *Request) calls(e ingress.Expr, test func(*function.Function) bool) bool {
	return ingress.Holds(e, r.Unit.Limits, func(node ingress.Node) bool {
		call, ok := node.(*ingress.Call)
		if !ok {
			return false
		}
		name := strings.ToLower(call.Name.Last())
		f := function.Lookup(name)
		return f != nil && r.Unit.Session.Functions[name] == nil && test(f)
	})
}

func (r *Request) setVariables(names []*ingress.Name, query ingress.Relation) {
	var facts []string
	variables, scopes := make([]*session.Variable, len(names)), make([]*session.Scope, len(names))
	for i, name := range names {
		variable, scope, rest := r.Unit.Session.FindVariable(name.Parts)
		switch {
		case variable == nil || len(rest) > 0:
			panic(diag.New(diag.UnresolvedVariable, "there is no variable %s", name.Parts).At(name.Origin))
		case slices.Contains(variables, variable):
			panic(diag.New(diag.DuplicateAssignments, "the variable %s is assigned twice", name.Parts).At(name.Origin))
		case scope == nil:
			facts = append(facts, "variable:"+strings.ToLower(variable.Name))
		}
		variables[i], scopes[i] = variable, scope
	}
	assigned := r.assignments(variables, query)
	table, err := r.Query(assigned)
	var unrun *session.View
	if errors.Is(err, errNoBackend) || r.lacksData { // the variables then stand for the query's columns
		table, err, unrun = &Table{}, nil, &session.View{Query: assigned, Created: r.Unit.Session.Frozen()}
	}
	rows := diag.Must(table, err).Rows
	if len(rows) > 1 {
		panic(diag.New(diag.RowSubqueryTooManyRows, "the query that sets the variables gives more than one row"))
	}
	ofSession := map[string]*session.Variable{}
	for i, old := range variables {
		variable, holder := *old, ofSession
		variable.Value, variable.Query, variable.Position = nil, unrun, i
		if len(rows) == 1 {
			variable.Value = rows[0][i]
		}
		if scopes[i] != nil {
			holder = scopes[i].Variables
		}
		holder[strings.ToLower(variable.Name)] = &variable
	}
	if facts != nil {
		r.commit(func(next *session.Snapshot) { maps.Copy(next.Variables, ofSession) }, facts...)
	}
}

// assignments returns the query with each column cast to its variable's type.
func (r *Request) assignments(variables []*session.Variable, query ingress.Relation) ingress.Relation {
	// A query that resolves has a column of that name.
	if ingress.Holds(&ingress.Subquery{Query: query}, r.Unit.Limits, isDefault) && !r.resolves(query) {
		query = withDefaults(query, variables)
	}
	if list, ok := query.(*ingress.Project); ok && list.Input.NodeKind() == ingress.KindOneRow &&
		len(list.Items) == len(variables) {
		assigned := &ingress.Project{Input: list.Input}
		for i, item := range list.Items {
			if alias, ok := item.(*ingress.Alias); ok {
				item = alias.Input
			}
			assigned.Items = append(assigned.Items, ingress.AssignedTo(variables[i].Type, item))
		}
		return assigned
	}
	if width := len(r.schemaOf(query, r.Unit.Session).Fields); width != len(variables) {
		panic(diag.New(diag.AssignmentArityMismatch, "%d variables are assigned from %d columns", len(variables), width))
	}
	assigned := &ingress.Project{
		Input: &ingress.Limit{Input: query, Count: &ingress.Literal{Type: types.Int, Value: int64(2)}},
	}
	for i, variable := range variables {
		assigned.Items = append(assigned.Items, ingress.AssignedTo(variable.Type, &ingress.InputColumn{Index: i}))
	}
	return assigned
}

func isDefault(node ingress.Node) bool {
	name, ok := node.(*ingress.Name)
	return ok && strings.EqualFold(name.Parts.String(), "default")
}

func (r *Request) resolves(query ingress.Relation) bool {
	return new(passes.Manager).Run(r.sideUnit(query, r.Unit.Session), pipeline.Schema()...) == nil
}

// withDefaults puts a variable's default wherever the query that sets it selects DEFAULT.
func withDefaults(query ingress.Relation, variables []*session.Variable) ingress.Relation {
	replaced := func(row []ingress.Expr) []ingress.Expr {
		row = slices.Clone(row)
		for i, e := range row[:min(len(row), len(variables))] {
			if isDefault(e) {
				row[i] = variables[i].Default
			}
		}
		return row
	}
	switch q := query.(type) {
	case *ingress.Project:
		return &ingress.Project{Meta: q.Meta, Input: q.Input, Items: replaced(q.Items)}
	case *ingress.Values:
		return &ingress.Values{Meta: q.Meta, Rows: xslices.Map(q.Rows, replaced)}
	case *ingress.Limit:
		return &ingress.Limit{Meta: q.Meta, Input: withDefaults(q.Input, variables), Count: q.Count, Offset: q.Offset}
	case *ingress.With:
		with := *q
		with.Body = withDefaults(q.Body, variables)
		return &with
	}
	return query
}

func (r *Request) dropVariable(c *ingress.DropObject) {
	key := variableKey(c.Name)
	if r.Unit.Session.Variables[key] != nil {
		r.commit(func(next *session.Snapshot) { delete(next.Variables, key) }, "variable:"+key)
	} else if !c.IfExists {
		panic(diag.New(diag.VariableNotFound, "there is no variable %s", c.Name))
	}
}

const mostImmediates = 16

func (r *Request) executeImmediate(c *ingress.ExecuteImmediate) *Table {
	literal := diag.Must(r.evaluate(c.Text))
	statement, ok := literal.Value.(string)
	switch {
	case literal.Type.Kind != types.KindString:
		panic(diag.New(diag.InvalidExprTypeForQueryExecuteImmediate, "EXECUTE IMMEDIATE takes a string, not %s", literal.Type))
	case !ok:
		panic(diag.New(diag.NullQueryStringExecuteImmediate, "the statement of EXECUTE IMMEDIATE is null"))
	}
	if r.immediates++; r.immediates > mostImmediates {
		panic(diag.New(diag.IncqlLimit, "EXECUTE IMMEDIATE nests more than %d levels deep", mostImmediates))
	}
	// The statement sees no variable of a script, though INTO does.
	options, locals := r.immediateOptions(c.Args), r.Unit.Session.Locals
	r.Unit.Session.Locals = nil
	decoded := diag.Must(sql.Decode(&diag.Source{Name: "<execute immediate>", Text: statement}, options))
	// The plans and the evidence are those of the statement.
	whole := r.Unit.Ingress
	defer func() { r.Unit.Ingress = whole }()
	r.Unit.Ingress = new(*whole)
	r.Unit.Ingress.Root = decoded.Root
	query, isQuery := decoded.Root.(ingress.Relation)
	switch {
	case !isQuery && len(c.Into) > 0:
		panic(diag.New(diag.InvalidStatementForExecuteInto, "INTO needs a statement that is a query"))
	case decoded.Root.NodeKind() == ingress.KindBlock:
		panic(diag.New(diag.SQLScriptInExecuteImmediate, "EXECUTE IMMEDIATE cannot run a script"))
	case !isQuery:
		return diag.Must(r.apply(decoded.Root.(ingress.Command)))
	case len(c.Into) > 0:
		r.schemaOf(query, r.Unit.Session)
		r.Unit.Session.Locals = locals
		r.setVariables(c.Into, query)
		return noOutput()
	}
	diag.Check(r.analyze(pipeline.Schema()...))
	return diag.Must(r.Query(query))
}

// immediateOptions binds the arguments of USING. One that is a variable binds by that name too.
func (r *Request) immediateOptions(args []ingress.Expr) sql.Options {
	options := r.SQLOptions()
	options.Named = map[string]ingress.Expr{}
	for _, arg := range args {
		name := ""
		switch e := arg.(type) {
		case *ingress.Alias:
			name, arg = e.Names[0], e.Input
		case *ingress.Name:
			name = e.Parts.Last()
		}
		if r.varies(arg) {
			panic(diag.New(diag.UnsupportedExprForParameter,
				"an argument of EXECUTE IMMEDIATE takes no subquery and nothing random").At(arg.Info().Origin))
		}
		literal := diag.Must(r.evaluate(arg))
		options.Positional = append(options.Positional, literal)
		if options.Named[name] != nil {
			panic(diag.New(diag.ExecImmediateDuplicateArgumentAliases, "two arguments are named %s", types.QuoteName(name)))
		}
		if name != "" {
			options.Named[name] = literal
		}
	}
	return options
}
