package client

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/passes/pipeline"
	"github.com/incql/incql/passes/resolve"
)

// apply carries out a command, and returns its output. One that concerns more than the session has a plan.
func (r *Request) apply(command ingress.Command) (output *Table, err error) {
	defer diag.Catch(&err)
	switch c := command.(type) {
	case *ingress.SetConfig:
		return r.setConfig(c), nil
	case *ingress.ExecuteImmediate:
		return r.executeImmediate(c), nil
	case *ingress.Explain:
		return r.explain(c), nil
	case *ingress.ResetConfig:
		r.resetConfig(c)
	case *ingress.Use:
		current := diag.Must(resolve.Namespace(&r.Unit.Environment, c))
		r.commit(func(next *session.Snapshot) { next.Namespace = current }, "database")
	case *ingress.Block:
		return r.runScript(c)
	case *ingress.RegisterFunction:
		r.register(&session.Function{Name: c.Python.Name, Python: c.Python})
	case *ingress.DeclareVariable:
		r.declareVariables(c)
	case *ingress.SetVariables:
		r.setVariables(c.Names, c.Query)
	case *ingress.Cache:
		r.cache(c)
	case *ingress.Checkpoint:
		r.checkpoint(c)
	case *ingress.Refresh:
		if output, err = r.applyPlan(c); err == nil {
			r.followRefresh(c)
		}
		return output, err
	case *ingress.AskCatalog:
		if c.Question == ingress.QuestionCached {
			return r.isCached(c.Name), nil
		}
		return r.applyPlan(c)
	case *ingress.DropObject:
		if c.Kind != ingress.ObjectVariable {
			return r.applyPlan(c)
		}
		r.dropVariable(c)
	default:
		return r.applyPlan(command)
	}
	return noOutput(), nil
}

func (r *Request) applyPlan(command ingress.Command) (_ *Table, err error) {
	if err := r.analyze(pipeline.Schema()...); err != nil {
		return nil, err
	}
	switch root := r.Unit.Authored.Root.(type) {
	case *plan.Write:
		return r.write(root)
	case *plan.CatalogChange:
		if !r.isPreview {
			err = r.changeCatalog(root, command)
		}
	case *plan.Values:
		r.Unit.Resolved, r.Unit.Authored, r.Unit.Plan = nil, nil, nil // to evidence, an answer is no query
		return answerOf(root), nil
	}
	return noOutput(), err
}

func answerOf(values *plan.Values) *Table {
	table := &Table{Schema: plan.Schema(values.Columns)}
	for _, cells := range values.Rows {
		row := make([]value.Value, len(cells))
		for i, cell := range cells {
			row[i] = cell.(*plan.Literal).Value
		}
		table.with(row...)
	}
	return table
}

func (r *Request) write(write *plan.Write) (*Table, error) {
	if err := r.analyze(pipeline.AfterSchema()...); err != nil {
		return nil, err
	}
	answer := noOutput()
	if write.Answer != nil {
		answer = &Table{Schema: write.Answer}
	}
	if r.isPreview {
		return answer, nil
	}
	err := r.executor.write(r, func(batch arrow.RecordBatch) error {
		answer.Rows = append(answer.Rows, arrowtypes.Rows(batch, answer.Schema)...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if write.Upkeep != nil && write.Upkeep.Entry != nil {
		if err := r.Unit.Catalog.Apply(r.ctx, write.Upkeep.Entry); err != nil {
			return nil, err
		}
	}
	if write.Afterwards != nil {
		change := &plan.CatalogChange{
			Kind: plan.ChangeAlter, Name: write.Table.Name, Before: write.Table, After: write.Afterwards,
		}
		if err := r.Unit.Catalog.Apply(r.ctx, change); err != nil {
			return nil, err
		}
	}
	r.followWrite(write)
	if write.Table != nil {
		r.commit(nil, session.Fact(write.Table.Name))
	}
	return answer, nil
}

// changeCatalog also raises the session's version, as its names now resolve differently.
func (r *Request) changeCatalog(change *plan.CatalogChange, command ingress.Command) error {
	switch {
	case change.Kind == plan.ChangeNone:
		return nil
	case change.Name.IsTemporary() && change.Name.IsFunction:
		r.changeTemporaryFunction(change, command)
	case change.Name.IsTemporary():
		r.changeTemporaryView(change, command)
	default:
		if err := r.Unit.Catalog.Apply(r.ctx, change); err != nil {
			return err
		}
		r.commit(nil, session.Fact(change.Name))
	}
	r.followChange(change)
	if view, ok := command.(*ingress.CreateView); ok && view.Cached {
		return r.cacheName(change.Name, "", view.Eager)
	}
	return nil
}
