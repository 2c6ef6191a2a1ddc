package inspect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/fold"
	"github.com/incql/incql/passes/internal/bind"
	"github.com/incql/incql/passes/internal/expand"
)

// modeRule is a setting that may decide the meaning of a call or a cast.
type modeRule struct {
	key       string
	dimension evidence.Dimension
	decides   func(plan.Expr) bool
	// outcome says what the mode makes of the expression, and whether the session's rules would do the same.
	outcome func(*plan.Mode, *profile.Rules) (text string, isSessions bool)
}

var modeRules = []modeRule{
	{profile.KeyTimeZone, evidence.DimensionTime, readsZone, zoneOutcome},
	{profile.KeyANSI, evidence.DimensionANSIMode, readsANSI, ansiOutcome},
	{profile.KeyPrecisionLoss, evidence.DimensionDecimals, mayLoseScale, scaleOutcome},
	{profile.KeyDuplicateKeys, evidence.DimensionANSIMode, buildsMap, mapOutcome},
}

func zoneOutcome(m *plan.Mode, r *profile.Rules) (string, bool) {
	return "in the time zone " + m.TimeZone, m.TimeZone == r.TimeZone
}

func ansiOutcome(m *plan.Mode, r *profile.Rules) (string, bool) {
	return either(m.LegacySession, "in legacy mode", "in ANSI mode"), m.LegacySession != r.ANSI
}

func scaleOutcome(m *plan.Mode, r *profile.Rules) (string, bool) {
	return either(m.PrecisionLoss, "free to give up scale", "held to its scale"), m.PrecisionLoss == r.PrecisionLoss
}

func mapOutcome(m *plan.Mode, r *profile.Rules) (string, bool) {
	lastKeyWins := r.DuplicateKeys == "LAST_WIN"
	return either(m.LastKeyWins, "keeping the last of equal keys", "failing on equal keys"), m.LastKeyWins == lastKeyWins
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// eachExpression visits the expressions of one operator, inner ones first, and not those of its subqueries.
func eachExpression(node plan.Node, visit func(plan.Expr)) {
	node.EachChild(func(child plan.Node) {
		if _, isQuery := child.(plan.Relation); isQuery {
			return
		}
		eachExpression(child, visit)
		if e, ok := child.(plan.Expr); ok {
			visit(e)
		}
	})
}

// modeBindings returns a binding for each setting that decides the meaning of a call or a cast.
func (in *inspector) modeBindings() (bindings []plan.Binding) {
	if in.unit.Authored == nil {
		return nil
	}
	in.decided = map[plan.NodeID][]evidence.Dimension{}
	listed := map[plan.Binding]bool{}
	search := func(tree plan.Relation, view string) {
		plan.Walk(tree, func(node plan.Node) bool {
			rel, ok := node.(plan.Relation)
			if !ok {
				return true
			}
			eachExpression(rel, func(e plan.Expr) {
				for _, b := range in.bindingsOf(e, cmp.Or[ingress.Node](e.Info().From, rel.Info().From), view) {
					in.decided[rel.Info().ID] = append(in.decided[rel.Info().ID], b.Dimension)
					if !listed[b] {
						listed[b], bindings = true, append(bindings, b)
					}
				}
			})
			return true
		})
	}
	for _, d := range in.unit.Authored.Definitions {
		search(d.Body, cmp.Or(strings.Join(d.View, "."), d.Name))
	}
	search(in.unit.Authored.Root, "")
	return bindings
}

func (in *inspector) bindingsOf(e plan.Expr, from ingress.Node, view string) (bindings []plan.Binding) {
	for _, rule := range modeRules {
		if !rule.decides(e) {
			continue
		}
		b := plan.Binding{From: from, ConfigKey: rule.key, Dimension: rule.dimension}
		var mode *plan.Mode
		switch n := e.(type) {
		case *plan.Call:
			b.Kind, b.Subject, mode = evidence.BindingFunction, n.Function(), n.Mode
		case *plan.Cast:
			b.Kind, b.Subject, mode = evidence.BindingCoercion, n.Input.Type().String()+" to "+n.To.String(), n.Mode
		}
		text, isSessions := rule.outcome(mode, &in.unit.Session.Profile.Rules)
		if b.Result = text; !isSessions { // a view or a SQL function keeps the settings that it was made under
			b.SessionFact = either(view != "", "view:"+view, "definition")
		}
		bindings = append(bindings, b)
	}
	return bindings
}

// expansionOf returns what a call is defined as, or nil.
func expansionOf(call *plan.Call) (body plan.Expr) {
	isOpen := call.Result.HasUnknown() ||
		slices.ContainsFunc(call.Args, func(e plan.Expr) bool { return e.Type().HasUnknown() })
	if len(call.Signature.Expansions) == 0 || isOpen {
		return nil
	}
	var refusal error // which the rewrite pass reports
	defer diag.Catch(&refusal)
	// Its variables get ids that no plan uses.
	context := &bind.Context{Columns: &plan.Columns{Last: -1 << 30}, Fold: fold.For(&passes.Environment{})}
	return expand.Call(context, call)
}

func isInstant(t *types.Type) bool { return t.Kind == types.KindTimestamp }

func hasInstant(t *types.Type) bool { return t.Contains(isInstant) }

func readsZone(e plan.Expr) (reads bool) {
	if cast, ok := e.(*plan.Cast); ok {
		return castReadsZone(cast.Input.Type(), cast.To)
	}
	call, ok := e.(*plan.Call)
	if !ok {
		return false
	}
	if body := expansionOf(call); body != nil {
		plan.Walk(body, func(node plan.Node) bool {
			inner, isExpr := node.(plan.Expr)
			if isExpr && slices.Contains(call.Args, inner) {
				return false
			}
			reads = reads || isExpr && readsZone(inner)
			return !reads
		})
		if reads || len(call.Args) > 0 {
			return reads
		}
	}
	zone := call.Signature.ParamIndex("zone")
	if !call.Signature.Is(function.Zoned) || zone >= 0 && zone < len(call.Args) {
		return false
	}
	return len(call.Args) == 0 || hasInstant(call.Result) || slices.ContainsFunc(call.Params, hasInstant)
}

// castReadsZone is true between an instant and a wall clock's reading or a text. A number counts from the epoch.
func castReadsZone(from, to *types.Type) bool {
	switch {
	case from.Kind == types.KindVariant:
		return to.Contains(func(t *types.Type) bool { return t.IsDateTime() || t.Kind == types.KindString })
	case to.Kind == types.KindString:
		return hasInstant(from)
	case isInstant(from):
		return to.IsDateTime() && !isInstant(to)
	case isInstant(to):
		return from.IsDateTime() || from.Kind == types.KindString
	}
	return anyPart(from, to, castReadsZone)
}

// anyPart tests the casts that one between two nested types is made of.
func anyPart(from, to *types.Type, test func(from, to *types.Type) bool) bool {
	if !from.IsNested() || from.Kind != to.Kind || len(from.Fields) != len(to.Fields) {
		return false
	}
	for i, field := range from.Fields {
		if test(field.Type, to.Fields[i].Type) {
			return true
		}
	}
	return from.Element != nil && test(from.Element, to.Element) || from.Key != nil && test(from.Key, to.Key)
}

// ansiErrors are those that become a null or wrap around in legacy mode.
var ansiErrors = []diag.Code{
	diag.ArithmeticOverflow, diag.BinaryArithmeticOverflow, diag.NumericValueOutOfRangeWithSuggestion, diag.DivideByZero,
	diag.RemainderByZero, diag.InvalidArrayIndex, diag.InvalidArrayIndexInElementAt, diag.IllegalDayOfWeek,
	diag.InvalidURL, diag.CastInvalidInput, diag.CannotParseTimestamp,
}

func readsANSI(e plan.Expr) bool {
	switch n := e.(type) {
	case *plan.Cast:
		return n.Mode.Errors != plan.Try && !n.Mode.Storing && castMayFail(n.Input.Type(), n.To)
	case *plan.Call:
		s := n.Signature
		if n.Mode.Errors == plan.Try || s.Is(function.Try|function.Modeless) {
			return false
		}
		isOwn := s.Null == "if_legacy" ||
			slices.ContainsFunc(s.Raises, func(code diag.Code) bool { return slices.Contains(ansiErrors, code) }) ||
			slices.ContainsFunc(s.Lowerings, func(l function.Lowering) bool { return l.Mode != "" }) ||
			slices.ContainsFunc(s.Expansions, func(x function.Expansion) bool {
				return x.Mode != "" && x.Mode != function.CollatedMode
			})
		if isOwn || s.Is(function.Arithmetic) && n.Result.Kind == types.KindCalendarInterval {
			return true
		}
		strict := *n
		strict.Mode = n.Mode.With(plan.ANSI)
		body := expansionOf(&strict)
		return body != nil && !slices.Contains(n.Args, body) && modeWithin(body) == plan.ANSI && readsANSI(body)
	}
	return false
}

// modeWithin returns how a call or a cast treats errors, which an expansion may fix whatever the session's mode is.
func modeWithin(e plan.Expr) plan.Errors {
	switch n := e.(type) {
	case *plan.Call:
		return n.Mode.Errors
	case *plan.Cast:
		return n.Mode.Errors
	}
	return ""
}

func castMayFail(from, to *types.Type) bool {
	switch {
	case from.IsNested() && from.Kind == to.Kind:
		return anyPart(from, to, castMayFail)
	case to.Kind == types.KindString: // ANSI mode never gives a decimal an exponent
		return from.Contains(func(t *types.Type) bool { return t.Kind == types.KindDecimal && t.Scale > 6 })
	case from.Kind == types.KindString:
		return to.Kind != types.KindBinary
	case from.IsDateTime() && to.IsDateTime(), to.IsFloating(), to.Kind == types.KindBoolean:
		return false
	case from.Kind == types.KindBoolean:
		return to.Kind == types.KindDecimal
	}
	return !bind.CanUpCast(from, to)
}

func mayLoseScale(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && call.Signature.Is(function.Arithmetic) && call.Result.Kind == types.KindDecimal &&
		call.Result.Precision == types.MaxPrecision
}

func buildsMap(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && slices.Contains(call.Signature.Raises, diag.DuplicatedMapKey)
}
