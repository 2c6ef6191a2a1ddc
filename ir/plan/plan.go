// Package plan is the analyzed plan: columns have ids and types. Its nodes are generated from spec/plan.
//
// Nodes are immutable once a pass has returned them. Relations form trees; repeats are definitions.
package plan

import (
	"strconv"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/internal/tree"
	"github.com/incql/incql/ir/types"
)

// Plan is an analyzed query.
type Plan struct {
	Root        Relation
	Definitions []*Definition // each refers only to those before it
	LastColumn  ColumnID      // the highest id in use
	Outline     *Outline      // of the resolved and the authored plan
	// Seeds fixes the draws without a seed in some definitions. The rewrite pass applies it.
	Seeds map[DefinitionID]uint64
}

// DefinitionID identifies a definition or a recursion within a plan.
type DefinitionID int32

func (id DefinitionID) String() string { return "$" + strconv.Itoa(int(id)) }

// Definition is a common table expression, a view or a frame that Ref nodes use. It is never correlated.
type Definition struct {
	ID   DefinitionID
	Name string
	Body Relation
	// View is the full name of a permanent view.
	View []string
}

// Definition returns the definition with that id.
func (p *Plan) Definition(id DefinitionID) *Definition {
	for _, d := range p.Definitions {
		if d.ID == id {
			return d
		}
	}
	return nil
}

// Trees returns the bodies of the definitions, and then the root.
func (p *Plan) Trees() []Relation {
	trees := make([]Relation, 0, len(p.Definitions)+1)
	for _, d := range p.Definitions {
		trees = append(trees, d.Body)
	}
	return append(trees, p.Root)
}

// Reads returns the Read nodes of a plan, which may be nil.
func (p *Plan) Reads() (reads []*Read) {
	if p == nil {
		return nil
	}
	for _, tree := range p.Trees() {
		Walk(tree, func(node Node) bool {
			if read, ok := node.(*Read); ok {
				reads = append(reads, read)
			}
			return true
		})
	}
	return reads
}

// MapTrees returns the plan with each of its Trees replaced, in that order.
func (p *Plan) MapTrees(replace func(Relation) Relation) *Plan {
	next := *p
	next.Definitions = make([]*Definition, len(p.Definitions))
	for i, d := range p.Definitions {
		next.Definitions[i] = &Definition{ID: d.ID, Name: d.Name, View: d.View, Body: replace(d.Body)}
	}
	next.Root = replace(p.Root)
	return &next
}

// Schema returns the plan's output as a struct.
func (p *Plan) Schema() *types.Type { return Schema(p.Root.Output()) }

// Kind names a kind of node.
type Kind string

// Node is a relation, an expression, or a part of one.
type Node interface {
	tree.Printable
	NodeKind() Kind
	Info() *Meta
	EachChild(visit func(Node))
	// MapChildren returns the node with each child replaced, or the node itself if none changed.
	MapChildren(replace func(Node) Node) Node
}

type relation interface {
	Node
	// Output returns the relation's columns. Callers must not change the slice.
	Output() []*Column
}

type expr interface {
	Node
	Type() *types.Type
	Nullable() bool
}

// NodeID numbers the relations of the authored plan, from 1.
type NodeID int32

// Meta ties a node to what it came from.
type Meta struct {
	From ingress.Node // nil for an expression that the analyzer made up
	// of a relation: its own in the authored plan, and after rewriting that of the authored node behind it
	ID NodeID
}

// Info returns the node's Meta.
func (m *Meta) Info() *Meta { return m }

// Origin returns the node's place in the user's code, if it has one.
func (m *Meta) Origin() diag.Origin {
	if m.From == nil {
		return diag.Origin{}
	}
	return m.From.Info().Origin
}

// Walk calls visit on node and on everything below it, parents first.
// It skips the children of a node when visit returns false.
func Walk(node Node, visit func(Node) bool) {
	var walk func(Node)
	walk = func(n Node) {
		if visit(n) {
			n.EachChild(walk)
		}
	}
	walk(node)
}

// Transform rebuilds the tree under node, children first.
func Transform[N Node](node N, replace func(Node) Node) N {
	var transform func(Node) Node
	transform = func(n Node) Node { return replace(n.MapChildren(transform)) }
	return transform(node).(N)
}

// Inputs returns the relations that a relation reads directly; subqueries are not among them.
func Inputs(rel Relation) []Relation {
	var inputs []Relation
	rel.EachChild(func(child Node) {
		if input, ok := child.(Relation); ok {
			inputs = append(inputs, input)
		}
	})
	return inputs
}

// HasCollation reports whether some string in the plan does not compare by its bytes.
func (p *Plan) HasCollation() (found bool) {
	visit := func(node Node) bool {
		switch n := node.(type) {
		case Expr:
			found = found || n.Type().HasCollation()
		case *Read, *Local:
			found = found || Schema(n.(Relation).Output()).HasCollation()
		}
		return !found
	}
	Walk(p.Root, visit)
	for _, d := range p.Definitions {
		Walk(d.Body, visit)
	}
	return found
}
