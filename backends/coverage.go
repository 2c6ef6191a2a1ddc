package backends

import (
	"fmt"
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/passes"
)

// Coverage says how far the adapter meets each requirement of an analyzed unit. It lowers the plan, and runs nothing.
func (s *Session) Coverage(unit *passes.Unit) []evidence.AdapterCoverage {
	var refusal *diag.Diagnostic
	if unit.Lowered == nil {
		unit = new(*unit)
		if err := new(passes.Manager).Run(unit, s.Lowering()...); err != nil {
			refusal = diag.From(err)
		}
	}
	restrictions, refused, functions := survey(unit.Plan, refusal)
	// The refusal is laid on the requirements that name its function, or else on all of its operator, or else on all.
	namesIt := func(r plan.Requirement) bool { return functions[r.Detail] }
	blamed := func(r plan.Requirement) bool {
		return slices.ContainsFunc(r.Nodes, func(id plan.NodeID) bool { return len(refused) == 0 || refused[id] })
	}
	if slices.ContainsFunc(unit.Requirements, namesIt) {
		blamed = namesIt
	}
	records := make([]evidence.AdapterCoverage, len(unit.Requirements))
	for i, r := range unit.Requirements {
		record := evidence.AdapterCoverage{
			Adapter: s.adapter.Name(), AdapterVersion: s.adapter.Version(), State: evidence.CoverageCovered,
		}
		switch {
		case r.Capability == evidence.CapabilityLineagePreservation: // Prism keeps the lineage, whatever the engine does
		case refusal != nil && blamed(r):
			record.State, record.Diagnostic = evidence.CoverageUncovered, refusal.Message
		case refusal != nil:
			record.State, record.Diagnostic = evidence.CoverageUnknown, "lowering stopped at another part of the plan"
		case r.Capability == evidence.CapabilityRandomDraws:
			record.State, record.Diagnostic = evidence.CoveragePartiallyCovered, "random draws may differ from Spark's"
		case r.Capability == evidence.CapabilityExtensionFunction && restrictions[r.Detail] != "":
			record.State, record.Diagnostic = evidence.CoveragePartiallyCovered, restrictions[r.Detail]
		}
		records[i] = record
	}
	if partial, ok := unit.Lowered.(interface{ Differences() []plan.Difference }); ok && refusal == nil {
		for _, d := range partial.Differences() {
			record := &records[requirementOf(d, unit.Requirements)]
			if record.State = evidence.CoveragePartiallyCovered; record.Diagnostic != "" {
				record.Diagnostic += "; "
			}
			record.Diagnostic += fmt.Sprintf("in %s at %s, %s", d.Subject, d.Origin, d.How)
		}
	}
	return records
}

// requirementOf finds the one that names a difference's function, or else one of its operator, or else the first.
func requirementOf(d plan.Difference, requirements []plan.Requirement) int {
	if i := slices.IndexFunc(requirements, func(r plan.Requirement) bool { return "`"+r.Detail+"`" == d.Subject }); i >= 0 {
		return i
	}
	isOfOperator := func(r plan.Requirement) bool { return slices.Contains(r.Nodes, d.Within) }
	return max(0, slices.IndexFunc(requirements, isOfOperator))
}

// survey returns how each function of a plan may differ from Spark's, and the nodes and functions at the place of a
// refusal.
func survey(
	p *plan.Plan, refusal *diag.Diagnostic,
) (restrictions map[string]string, refused map[plan.NodeID]bool, functions map[string]bool) {
	restrictions, refused, functions = map[string]string{}, map[plan.NodeID]bool{}, map[string]bool{}
	var visit func(node plan.Node, within plan.NodeID)
	visit = func(node plan.Node, within plan.NodeID) {
		switch n := node.(type) {
		case plan.Relation:
			within = n.Info().ID
		case *plan.Call:
			restrictions[n.Function()] = n.Signature.Restriction
		}
		if refusal != nil && refusal.Origin.Source != nil && node.Info().Origin() == refusal.Origin {
			refused[within] = true
			if call, ok := node.(*plan.Call); ok {
				functions[call.Function()] = true
			}
		}
		node.EachChild(func(child plan.Node) { visit(child, within) })
	}
	for _, tree := range p.Trees() {
		visit(tree, 0)
	}
	return restrictions, refused, functions
}
