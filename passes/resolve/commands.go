package resolve

import (
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/ir/types"
)

// root resolves a request. A command gives a Write, a CatalogChange, or the Values that answer it.
// Of one that changes only the session, the plan is that of its query.
func (r *resolver) root(node ingress.Node) plan.Relation {
	if query, isQuery := node.(ingress.Relation); isQuery {
		root := r.query(query)
		if slices.ContainsFunc(root.Output(), func(column *plan.Column) bool { return column.Type.Contains(isTime) }) {
			r.requireTimeType()
		}
		return root
	}
	r.enter(node)
	root := r.command(node.(ingress.Command))
	if change, ok := root.(*plan.CatalogChange); ok && (isUndeclared(change.Before) || change.Name == plan.TableName{}) {
		root = &plan.CatalogChange{Kind: plan.ChangeNone, Name: change.Name}
	}
	if write, ok := root.(*plan.Write); ok {
		forgetPartitions(write)
		r.checkCollations(write.Target)
	} else if change, ok := root.(*plan.CatalogChange); ok && change.After != nil {
		r.checkCollations(change.After.Source)
	}
	r.stamp(root, node)
	return root
}

func (r *resolver) command(command ingress.Command) plan.Relation {
	switch c := command.(type) {
	case *ingress.Save:
		return r.save(c)
	case *ingress.Insert:
		return r.insert(c)
	case *ingress.Truncate:
		return r.removeRows(c.Table, c.Partition, plan.VerbTruncate)
	case *ingress.DropPartition:
		return r.dropPartition(c)
	case *ingress.Delete:
		return r.deleteRows(c)
	case *ingress.Update:
		return r.updateRows(c)
	case *ingress.Merge:
		return r.mergeRows(c)
	case *ingress.Checkpoint:
		return r.checkpoint(c)
	case *ingress.CreateTable:
		return r.createTable(c)
	case *ingress.CreateView:
		return r.createView(c)
	case *ingress.CreateFunction:
		return r.createFunction(c)
	case *ingress.BindView:
		return r.bindView(c)
	case *ingress.SetLocation:
		return r.setLocation(c)
	case *ingress.AddPartitions:
		return r.addPartitions(c)
	case *ingress.AlterDatabase:
		return r.alterNamespace(c)
	case *ingress.CreateDatabase:
		return r.createNamespace(c)
	case *ingress.DropObject:
		return r.dropObject(c)
	case *ingress.AddColumns:
		return r.addColumns(c)
	case *ingress.ChangeColumns:
		return r.changeColumns(c)
	case *ingress.SetProperties:
		return r.setProperties(c)
	case *ingress.AddConstraint:
		return r.addConstraint(c)
	case *ingress.DropConstraint:
		return r.dropConstraint(c)
	case *ingress.ClusterBy:
		return r.clusterBy(c)
	case *ingress.Optimize:
		return r.optimize(c)
	case *ingress.Vacuum:
		return r.vacuum(c)
	case *ingress.Restore:
		return r.restore(c)
	case *ingress.Convert:
		return r.convert(c)
	case *ingress.Clone:
		return r.clone(c)
	case *ingress.TagColumn:
		return r.tagColumn(c)
	case *ingress.Maintain:
		return r.maintain(c)
	case *ingress.AnalyzeTable:
		return r.analyzeTable(c)
	case *ingress.RenameTable:
		return r.renameTable(c)
	case *ingress.Refresh:
		return r.refresh(c)
	case *ingress.Cache:
		return r.query(c.Query)
	case *ingress.Explain:
		return r.query(c.Query)
	}
	return r.answer(command).values(&r.columns)
}

// query resolves the one query of a request.
func (r *resolver) query(query ingress.Relation) plan.Relation {
	return r.plan(r.queryFrame(query)).Root
}

func (r *resolver) queryFrame(query ingress.Relation) *frame {
	ingress.EnforceSize(query, r.Limits)
	r.countParents(query)
	return r.relation(query, outside{})
}

// aside returns a resolver whose work is no part of the plan or its evidence.
func (r *resolver) aside(snapshot *session.Snapshot) *resolver {
	env := *r.Environment
	env.Evidence = false
	other := newAnalysis(&env)
	other.pinned = r.pinned
	return other.under(snapshot)
}

// bareSession returns the session without anything temporary.
func (r *resolver) bareSession() *session.Snapshot {
	bare := session.New(r.session.ID, r.session.Profile)
	bare.Namespace = r.session.Namespace
	return bare
}

func (r *resolver) schemaOf(query ingress.Relation) *types.Type {
	other, schema := r.aside(r.session), (*types.Type)(nil)
	if err := catching(func() { schema = plan.Schema(other.query(query).Output()) }); err != nil {
		panic(diag.From(err).At(other.place()))
	}
	return schema
}

// constantValue evaluates an expression that reads no column.
func (r *resolver) constantValue(e ingress.Expr) *plan.Literal {
	aside := r.aside(r.session)
	query := aside.query(ingress.SelectOf(e))
	if project, ok := query.(*plan.Project); ok && len(project.Items) == 1 {
		if literal := aside.Fold(project.Items[0].Value); literal != nil {
			return literal
		}
	}
	if r.Data == nil {
		panic(diag.Unsupported("running a query without a backend"))
	}
	rows := diag.Must(r.Data.Rows(aside.plan(leaf(query, nil))))
	if len(rows) != 1 || len(rows[0]) != 1 {
		panic(diag.New(diag.InvalidQuery, "the expression must give one value").At(e.Info().Origin))
	}
	return &plan.Literal{Of: query.Output()[0].Type, Value: rows[0][0]}
}

func unchanged(name plan.TableName) *plan.CatalogChange {
	return &plan.CatalogChange{Kind: plan.ChangeNone, Name: name}
}

func catching(action func()) (err error) {
	defer diag.Catch(&err)
	action()
	return nil
}
