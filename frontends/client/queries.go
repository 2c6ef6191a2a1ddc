package client

import (
	"iter"

	"github.com/incql/incql/frontends/sql"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/fold"
	"github.com/incql/incql/passes/pipeline"
)

// SQL returns the decoder of one SQL statement without parameters.
func SQL(source *diag.Source) Decoder {
	return func(r *Request) (*ingress.Plan, error) { return sql.Decode(source, r.SQLOptions()) }
}

// Script yields a decoder for each statement of a text. Each must be used before the next is taken.
func Script(source *diag.Source) iter.Seq[Decoder] {
	return func(yield func(Decoder) bool) {
		script := sql.NewScript(source)
		next := func(r *Request) (*ingress.Plan, error) { return script.Next(r.SQLOptions()) }
		for script.More() && yield(next) {
		}
	}
}

// SQLOptions returns the options under which the request's SQL is parsed.
func (r *Request) SQLOptions() sql.Options {
	return sql.Options{
		Rules: &r.Unit.Session.Profile.Rules, Limits: r.Unit.Limits, Evaluate: r.evaluateName, Setting: r.setting,
		Open: r.Unit.Setup, Dry: r.Unit.Setup || r.Unit.Open,
	}
}

// setting gives no secret, which may be the server's.
func (r *Request) setting(key string) (string, bool) {
	text, ok := r.Unit.Session.Profile.Get(key)
	return text, ok && profile.Redact(key, text) == text
}

func (r *Request) evaluateName(e ingress.Expr) (string, error) {
	if r.varies(e) {
		return "", diag.New(diag.NotAConstantStringNotConstant, "IDENTIFIER takes no subquery and nothing random").
			At(e.Info().Origin)
	}
	literal, err := r.evaluate(e)
	if err != nil {
		return "", err
	}
	name, ok := literal.Value.(string)
	if !ok {
		return "", diag.New(diag.NotAConstantStringWrongType, "IDENTIFIER takes a string that is not null").
			At(e.Info().Origin)
	}
	return name, nil
}

// evaluate returns the value of an expression that reads no column.
func (r *Request) evaluate(e ingress.Expr) (*ingress.Literal, error) {
	if literal, ok := e.(*ingress.Literal); ok {
		return literal, nil
	}
	meta := ingress.Meta{Origin: e.Info().Origin}
	table, err := r.Query(ingress.SelectOf(e))
	if err != nil {
		return nil, err
	}
	if len(table.Rows) != 1 || len(table.Rows[0]) != 1 {
		return nil, diag.New(diag.InvalidQuery, "the expression must give one value").At(meta.Origin)
	}
	return &ingress.Literal{Meta: meta, Type: table.Schema.Fields[0].Type, Value: table.Rows[0][0]}, nil
}

// Query returns the rows of a side query, under the request's snapshot. Constants need no backend.
func (r *Request) Query(query ingress.Relation) (_ *Table, err error) {
	defer diag.Catch(&err)
	unit := r.sideUnit(query, r.Unit.Session)
	runQuietly(unit, pipeline.Schema()...)
	if row, ok := constantRow(unit.Plan); ok {
		return &Table{Schema: unit.Plan.Schema(), Rows: [][]value.Value{row}}, nil
	}
	return r.collect(unit, pipeline.AfterSchema()), nil
}

func constantRow(p *plan.Plan) (row []value.Value, ok bool) {
	project, ok := p.Root.(*plan.Project)
	if !ok {
		return nil, false
	}
	if input, ok := project.Input.(*plan.Values); !ok || len(input.Rows) != 1 {
		return nil, false
	}
	for _, item := range project.Items {
		literal, err := fold.Constant(item.Value)
		if err != nil || literal == nil {
			return nil, false
		}
		row = append(row, literal.Value)
	}
	return row, true
}

// collect takes a unit through the rest of analysis, and runs it.
func (r *Request) collect(unit *passes.Unit, rest []passes.Pass) *Table {
	runQuietly(unit, rest...)
	diag.Check(r.executor.lower(r, unit, new(passes.Manager)))
	table := &Table{Schema: unit.Authored.Schema()}
	diag.Must(r.executor.query(r, unit, table.Add))
	return table
}

// sideQueries runs the queries that an analysis depends on.
type sideQueries struct{ request *Request }

func (d sideQueries) Rows(resolved *plan.Plan) (_ [][]value.Value, err error) {
	defer diag.Catch(&err)
	unit := d.request.sideUnit(nil, d.request.Unit.Session)
	unit.Plan = resolved
	return d.request.collect(unit, pipeline.Analysis()[1:]).Rows, nil
}

// sideUnit returns the unit of a query that serves the request, and is no part of its evidence.
func (r *Request) sideUnit(query ingress.Relation, snapshot *session.Snapshot) *passes.Unit {
	unit := &passes.Unit{Environment: r.Unit.Environment, Ingress: &ingress.Plan{Root: query}}
	unit.Session, unit.Evidence = snapshot, false
	return unit
}

func runQuietly(unit *passes.Unit, list ...passes.Pass) {
	diag.Check(new(passes.Manager).Run(unit, list...))
}

// schemaOf analyzes a side query.
func (r *Request) schemaOf(query ingress.Relation, snapshot *session.Snapshot) *types.Type {
	unit := r.sideUnit(query, snapshot)
	runQuietly(unit, pipeline.Schema()...)
	return unit.Authored.Schema()
}
