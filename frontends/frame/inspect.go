package frame

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/incql/incql/backends/substrait"
	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/pipeline"
)

// InspectPlan returns all that analysis knows of the frame, without running it.
// If analysis fails, the inspection comes with the error.
func (f LazyFrame[T]) InspectPlan() (*evidence.PlanInspection, error) {
	return f.declared().Inspect(context.Background(), f)
}

// InspectLineage returns where each of the frame's columns comes from.
func (f LazyFrame[T]) InspectLineage() (*evidence.LineageGraph, error) {
	inspection, err := f.InspectPlan()
	if err != nil {
		return nil, err
	}
	return inspection.Lineage, nil
}

// ToSubstrait returns the frame as a binary Substrait plan.
func (f LazyFrame[T]) ToSubstrait() ([]byte, error) {
	return f.declared().ToSubstrait(context.Background(), f)
}

// Inspect is [LazyFrame.InspectPlan] with the session's tables and profile, and with its engine's coverage.
func (s *Session) Inspect(ctx context.Context, f Frame) (*evidence.PlanInspection, error) {
	c := linkOf(f)
	if err := s.check(c); err != nil {
		return nil, err
	}
	inspection, err := s.client.Inspect(ctx, c.decode, client.InspectOptions{Backend: s.backend})
	return inspection, located(err)
}

// ToSubstrait is [LazyFrame.ToSubstrait] with the session's tables and profile.
func (s *Session) ToSubstrait(ctx context.Context, f Frame) ([]byte, error) {
	c := linkOf(f)
	if err := s.check(c); err != nil {
		return nil, err
	}
	request, err := s.client.Compile(ctx, c.decode, substrait.Pass)
	if err != nil {
		return nil, located(err)
	}
	var out bytes.Buffer
	err = request.Unit.Lowered.(*substrait.Plan).WriteBinary(&out)
	return out.Bytes(), err
}

// decode is the frame's decode pass. Whether a stream's operators can run on it shows only once its names are resolved.
func (c chain) decode(r *client.Request) (*ingress.Plan, error) {
	request := c.request(c.node)
	if !c.isStream() {
		return request, nil
	}
	unit := &passes.Unit{Environment: r.Unit.Environment, Ingress: request}
	if err := new(passes.Manager).Run(unit, pipeline.Schema()...); err != nil {
		return request, err
	}
	return request, c.checkBounds(unit.Authored)
}

func (c chain) request(root ingress.Node, features ...string) *ingress.Plan {
	request := &ingress.Plan{Frontend: ingress.FrameFrontend, Profile: ingress.FrameFrontend.Profile, Root: root}
	for _, feature := range union(c.features, features) {
		_ = request.Use(feature, diag.Origin{}) // the frontend supports each feature that it has a method for
	}
	return request
}

// declared returns a session without an engine, whose tables are those that the frame's structs declare.
func (c chain) declared() *Session {
	s, _ := newSession(nil, Options{}, declaredTables(c.tables)) // the default options hold no mistake
	return s
}

type declaredTables []*declaration

// Table joins the columns of every struct that names the table.
func (d declaredTables) Table(_ context.Context, name plan.TableName) (table *plan.Table, _ error) {
	if name.IsFunction {
		return nil, nil
	}
	for _, declared := range d {
		spelled := declaredName(declared.node.Name)
		if !strings.EqualFold(spelled.Qualified().String(), name.Qualified().String()) {
			continue
		}
		table = cmp.Or(table, &plan.Table{Name: spelled, Source: &plan.Source{Name: spelled.Path(), Schema: types.Struct()}})
		for _, field := range declared.schema.Fields {
			fields := table.Source.Schema.Fields
			if i := slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == field.Name }); i < 0 {
				table.Source.Schema.Fields = append(fields, field)
			} else if !fields[i].Type.Equal(field.Type) {
				return nil, diag.New(diag.RowModelMismatch, "two structs give the column `%s` of `%s` different types",
					field.Name, name.Object)
			}
		}
	}
	return table, nil
}

// declaredName completes a name, and keeps its spelling.
func declaredName(path ingress.Path) plan.TableName {
	path = append(ingress.Path{plan.DefaultCatalog, plan.DefaultNamespace}[:max(0, 3-len(path))], path...)
	return plan.TableName{Catalog: path[0], Namespace: path[1], Object: path[2]}
}

// Namespace has every catalog and namespace that a struct names.
func (d declaredTables) Namespace(_ context.Context, name plan.TableName) (*plan.Namespace, error) {
	for _, declared := range d {
		parent := declaredName(declared.node.Name).Parent()
		if strings.EqualFold(parent.Catalog, name.Catalog) &&
			(name.Namespace == "" || strings.EqualFold(parent.Namespace, name.Namespace)) {
			return &plan.Namespace{}, nil
		}
	}
	return nil, nil
}

func (declaredTables) List(context.Context, plan.TableName) ([]plan.TableName, error) {
	return nil, nil
}

func (declaredTables) Apply(context.Context, *plan.CatalogChange) error {
	return diag.Unsupported("changing a table that a struct declares")
}
