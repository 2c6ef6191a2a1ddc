package inspect

import (
	"cmp"
	"slices"
	"sync"

	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
)

// dimensions gives each dimension the capability that shows that a plan uses it, if there is one.
var dimensions = []struct {
	evidence.Dimension
	shownBy evidence.Capability
}{
	{evidence.DimensionIdentifierResolution, ""},
	{evidence.DimensionFunctionAliases, ""},
	{evidence.DimensionCoercion, ""},
	{evidence.DimensionDecimals, evidence.CapabilityDecimalSemantics},
	{evidence.DimensionTime, evidence.CapabilityTimeZoneSemantics},
	{evidence.DimensionNullAndNan, evidence.CapabilityNullSemantics},
	{evidence.DimensionOrdering, evidence.CapabilityOrderedExecution},
	{evidence.DimensionANSIMode, ""},
	{evidence.DimensionCollation, ""},
}

func assessmentTarget(dimension evidence.Dimension) string { return "assessment:" + string(dimension) }

var baseline = sync.OnceValue(func() *profile.Profile {
	p, _ := profile.Named(profile.Baseline) // the spec declares it
	return p
})

func (in *inspector) describeProfile() {
	used := in.unit.Session.Profile
	in.Profile = evidence.SemanticProfile{
		ID: in.target(evidence.SemanticTarget{
			ID: profileTarget, Category: evidence.TargetCategorySemanticProfile, Scope: evidence.TargetScopeProfile,
			Name: used.Name,
		}),
		SchemaVersion: evidence.SchemaVersion, TargetClass: evidence.ProfileClassSQLDialect, Name: used.Name,
		Source:        "built_in",
		TargetVersion: ingress.SparkConnectFrontend.Version, Confidence: evidence.ConfidenceExact,
		Dimensions: make([]evidence.ProfileRule, 0, len(profile.RuleKeys())),
	}
	if used.Name == profile.Baseline {
		in.Profile.TargetClass, in.Profile.TargetVersion = evidence.ProfileClassIncqlBaseline, evidence.ProductVersion
	} else if in.Ingress != nil && in.Ingress.Frontend == ingress.SparkConnectFrontend.Name {
		in.Profile.TargetClass = evidence.ProfileClassClientProtocol
	}
	for _, key := range profile.RuleKeys() {
		rule := evidence.ProfileRule{Dimension: evidence.Dimension(key.Dimension), Key: key.Name}
		rule.Value, _ = used.Get(key.Name)
		rule.Baseline, _ = baseline().Get(key.Name)
		if key.IsRare && rule.Value == rule.Baseline {
			continue // stored evidence has the hashes of profiles without these rules
		}
		if in.Profile.Dimensions = append(in.Profile.Dimensions, rule); used.IsSet(key.Name) {
			in.Profile.Source = "session"
		}
	}
	in.Profile.Fingerprint = rulesHash(in.Profile.Dimensions)
	if in.unit.Authored != nil {
		in.Assessments = make([]evidence.ProfileAssessment, 0, len(dimensions))
		for _, d := range dimensions {
			in.assess(d.Dimension, d.shownBy)
		}
	}
}

// rulesHash hashes the rules in the form "[{dimension key value baseline} ...]".
// Stored evidence holds such hashes, so the form must stay.
func rulesHash(rules []evidence.ProfileRule) string {
	text, opening := make([]byte, 0, 1024), "[{"
	for _, rule := range rules {
		for _, part := range [...]string{
			opening, string(rule.Dimension), " ", rule.Key, " ", rule.Value, " ", rule.Baseline, "}",
		} {
			text = append(text, part...)
		}
		opening = " {"
	}
	return shortHash(append(text, ']'))
}

func (in *inspector) assess(dimension evidence.Dimension, shownBy evidence.Capability) {
	a := evidence.ProfileAssessment{
		ID: in.target(evidence.SemanticTarget{
			ID: assessmentTarget(dimension), Category: evidence.TargetCategoryProfileAssessment,
			Scope: evidence.TargetScopeProfile, Name: string(dimension),
		}),
		Plan: planTarget, Profile: profileTarget, Dimensions: []evidence.Dimension{dimension},
		Confidence: evidence.ConfidenceExact,
		State:      evidence.AssessmentStateMatched, Targets: in.affected(dimension),
	}
	for _, r := range in.Requirements {
		if r.Capability == shownBy {
			a.Targets, a.Evidence = append(a.Targets, r.Reasons...), append(a.Evidence, r.ID)
		}
	}
	decided := map[string]bool{}
	for i, b := range in.unit.Bindings {
		if b.Dimension == dimension && in.Ingress != nil {
			record := in.Ingress.Bindings[i]
			a.Evidence, decided[b.ConfigKey] = append(a.Evidence, record.ID), true
			a.Targets = append(a.Targets, cmp.Or(record.IngressNode, planTarget))
		}
	}
	a.Targets = sortedSet(a.Targets)
	for _, rule := range in.Profile.Dimensions {
		if rule.Value == rule.Baseline || rule.Dimension != dimension && !decided[rule.Key] {
			continue
		}
		if decided[rule.Key] && rule.Dimension == dimension {
			a.State = evidence.AssessmentStateMismatched
		} else if a.State != evidence.AssessmentStateMismatched {
			a.State = evidence.AssessmentStateConstrained
		}
		a.Diagnostics = append(a.Diagnostics, evidence.Diagnostic{
			Code: "INCQL_PROFILE_DIFFERENCE", Severity: "warning", Message: rule.Key + " is " + rule.Value + ", and " +
				rule.Baseline + " in the baseline",
		})
	}
	switch {
	case shownBy != "" && in.unit.Requirements == nil:
		a.State, a.Confidence = evidence.AssessmentStateUnknown, evidence.ConfidenceUnknown
	case len(a.Targets)+len(a.Evidence) == 0:
		a.State, a.Diagnostics = evidence.AssessmentStateNotApplicable, nil
	}
	in.Assessments = append(in.Assessments, a)
}

// affected returns the targets that a dimension bears on without a requirement to show it.
func (in *inspector) affected(dimension evidence.Dimension) (targets []string) {
	if dimension == evidence.DimensionIdentifierResolution {
		return []string{planTarget}
	}
	for _, rel := range in.authored {
		if bearsOn(dimension, rel) || slices.Contains(in.decided[rel.Info().ID], dimension) {
			targets = append(targets, nodeTarget(rel.Info().ID))
		}
	}
	return targets
}

func bearsOn(dimension evidence.Dimension, rel plan.Node) (bears bool) {
	if dimension != evidence.DimensionOrdering && dimension != evidence.DimensionNullAndNan {
		return false
	}
	eachExpression(rel, func(e plan.Expr) {
		switch n := e.(type) {
		case *plan.WindowCall:
			bears = bears || dimension == evidence.DimensionOrdering && len(n.Order) > 0
		case *plan.AggregateCall:
			bears = bears || dimension == evidence.DimensionOrdering && len(n.Order) > 0
		case *plan.Call:
			comparesFloats := n.Signature.Is(function.Comparison) && slices.ContainsFunc(n.Params, (*types.Type).IsFloating)
			bears = bears || dimension == evidence.DimensionNullAndNan && comparesFloats
		}
	})
	return bears
}
