package inspect

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// literals knows which constants of a request are data or secrets, and not part of its logic.
// Evidence shows none of those.
type literals struct {
	hidden map[ingress.Node]bool
	calls  []ingress.Node // that have a secret parameter
	places []diag.Origin  // of the hidden ones
	// tainted is set if a secret can have gone into constants that analysis computed, so that only written ones are shown.
	tainted bool
	// all is set if a secret parameter gets a name, behind which any constant may stand.
	all bool
}

// conceal hides the constants under a node.
func (l *literals) conceal(node ingress.Node) {
	if l.hidden[node] {
		return
	}
	if l.hidden == nil {
		l.hidden = map[ingress.Node]bool{}
	}
	l.hidden[node] = true
	if origin := node.Info().Origin; origin.Source != nil {
		l.places = append(l.places, origin)
	}
	node.EachChild(l.conceal)
}

func (l *literals) concealSecret(node ingress.Node) {
	l.tainted = true
	l.conceal(node)
}

// note looks at a node that the client sent.
func (l *literals) note(node ingress.Node) {
	if node.Info().IsParameter {
		l.concealSecret(node)
	}
	switch n := node.(type) {
	case *ingress.Values:
		n.EachChild(l.conceal)
	case *ingress.ExecuteImmediate:
		for _, arg := range n.Args {
			l.concealSecret(arg)
		}
	case *ingress.DeclareVariable, *ingress.SetVariables:
		l.concealSecret(n)
	case *ingress.Literal:
		if text, ok := n.Value.(string); ok && profile.RedactPath(text) != text {
			l.concealSecret(n)
		}
	case *ingress.Alias:
		if slices.ContainsFunc(n.Names, namesSecret) && isText(n.Input) {
			l.concealSecret(n.Input)
		}
	case *ingress.Call:
		l.noteCall(n)
	case *ingress.Labeled:
		l.notePositional(slices.ContainsFunc(n.Names, namesSecret))
	case *ingress.DeclaredTable:
		l.notePositional(n.Schema.Contains(func(t *types.Type) bool {
			return slices.ContainsFunc(t.Fields, func(f types.Field) bool { return namesSecret(f.Name) })
		}))
	}
}

// notePositional is for a plan that counts its columns. It does not show which constants meet one that holds a secret.
func (l *literals) notePositional(hasSecret bool) {
	l.tainted, l.all = l.tainted || hasSecret, l.all || hasSecret
}

func (l *literals) noteCall(call *ingress.Call) {
	called := function.Lookup(strings.ToLower(call.Name.Last()))
	for i, arg := range call.Args {
		if called != nil && isSecretArgument(called, i, arg) {
			l.concealSecret(call.Args[i])
			l.calls, l.all = append(l.calls, call), l.all || holdsName(arg)
		}
		// password = 'x', or map('token', 'x')
		if i > 0 && isText(arg) &&
			(isSecretName(call.Args[0]) || isSecretName(call.Args[i-1]) || isSecretKey(call.Args[i-1])) {
			l.concealSecret(arg)
		}
	}
	if len(call.Args) == 2 && isText(call.Args[0]) && isSecretName(call.Args[1]) {
		l.concealSecret(call.Args[0])
	}
}

func isSecretArgument(called *function.Function, i int, arg ingress.Expr) bool {
	_, isNamed := arg.(*ingress.NamedArgument)
	return slices.ContainsFunc(called.Signatures, func(s *function.Signature) bool {
		return isNamed && takesSecret(s) || i < len(s.Params) && s.Params[i].Secret
	})
}

func takesSecret(s *function.Signature) bool {
	return slices.ContainsFunc(s.Params, func(p function.Param) bool { return p.Secret })
}

func holdsName(node ingress.Node) (found bool) {
	switch node.(type) {
	case *ingress.Name, *ingress.InputColumn, *ingress.OuterColumn, ingress.Relation:
		return true
	}
	node.EachChild(func(child ingress.Node) { found = found || holdsName(child) })
	return found
}

func textOf(e ingress.Expr) (text string, ok bool) {
	if literal, isLiteral := e.(*ingress.Literal); isLiteral {
		text, ok = literal.Value.(string)
	}
	return text, ok
}

func isText(e ingress.Expr) bool {
	_, ok := textOf(e)
	return ok
}

// namesSecret is SuggestsSecret for a column, where a URL is ordinary data.
func namesSecret(name string) bool {
	return profile.SuggestsSecret(strings.ReplaceAll(strings.ToLower(name), "url", ""))
}

func isSecretName(e ingress.Expr) bool {
	name, ok := e.(*ingress.Name)
	return ok && len(name.Parts) > 0 && namesSecret(name.Parts.Last())
}

func isSecretKey(e ingress.Expr) bool {
	text, _ := textOf(e)
	return namesSecret(text)
}

// notePlan finds the calls that the request does not show itself, in the bodies of SQL functions.
func (l *literals) notePlan(p *plan.Plan) {
	for _, tree := range p.Trees() {
		plan.Walk(tree, func(node plan.Node) bool {
			if call, ok := node.(*plan.Call); ok && takesSecret(call.Signature) && !slices.Contains(l.calls, call.From) {
				l.tainted, l.all = true, true
			}
			return true
		})
	}
}

func (l *literals) hides(n *plan.Literal) bool {
	if _, isTruth := n.Value.(bool); n.Value == nil || isTruth && !l.hidden[n.From] {
		return false
	}
	_, isWritten := n.From.(*ingress.Literal)
	return l.all || l.hidden[n.From] || l.tainted && !isWritten
}

// masked returns a node with a placeholder for each constant that is hidden.
// The relations that it reads stay as they are.
func (l *literals) masked(node plan.Node) plan.Node {
	_, isTable := node.(*plan.Values)
	if !isTable && !l.tainted && l.hidden == nil {
		return node
	}
	var mask func(plan.Node) plan.Node
	mask = func(part plan.Node) plan.Node {
		if literal, ok := part.(*plan.Literal); ok && (isTable || l.hides(literal)) {
			return &plan.Literal{Of: types.String, Value: profile.Redacted}
		}
		if _, isInput := part.(plan.Relation); isInput && part != node {
			return part
		}
		return part.MapChildren(mask)
	}
	return mask(node)
}

// maskedIngress is masked for what the client sent.
func (l *literals) maskedIngress(rel ingress.Relation) ingress.Relation {
	if !l.all && l.hidden == nil {
		return rel
	}
	var mask func(ingress.Node) ingress.Node
	mask = func(part ingress.Node) ingress.Node {
		switch part.(type) {
		case ingress.Relation:
			return part
		case *ingress.Literal, *ingress.TypedLiteral:
			if l.all || l.hidden[part] {
				return &ingress.Literal{Type: types.String, Value: profile.Redacted}
			}
		}
		return part.MapChildren(mask)
	}
	return rel.MapChildren(mask).(ingress.Relation)
}

// within reports whether the bytes [start, end) of a text hold a constant that is hidden.
func (l *literals) within(source *diag.Source, start, end int) bool {
	return l.all || slices.ContainsFunc(l.places, func(at diag.Origin) bool {
		return at.Source == source && int(at.Start) < end && int(at.End) > start
	})
}

// spellings appends the texts as which a value shows in names and messages.
func spellings(texts []string, v value.Value, t *types.Type, spell func(*plan.Literal) string) []string {
	switch v := v.(type) {
	case nil, bool:
		return texts
	case []byte:
		texts = append(texts, string(v))
	}
	return append(texts, spell(&plan.Literal{Of: t, Value: v}))
}
