// Package fingerprint hashes what a plan means. Equal fingerprints give the same rows from the same data.
//
// A column is hashed by how it is computed, so names, ids, origins, views and projections that only pick or rename play
// no part.
package fingerprint

import (
	"encoding/hex"
	"fmt"
	"reflect"
	"strconv"

	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/passes/fold"
)

// Of returns the fingerprint of an authored plan, as 32 hexadecimal digits.
func Of(p *plan.Plan) string {
	sum := newHasher(p).plan(p)
	return hex.EncodeToString(sum[:])
}

func newHasher(p *plan.Plan) *hasher {
	return &hasher{
		columns:     make([]digest, p.LastColumn+1),
		definitions: map[plan.DefinitionID]digest{},
		stack:       make([]byte, 0, 512),
	}
}

func (h *hasher) plan(p *plan.Plan) digest {
	for _, d := range p.Definitions {
		h.definitions[d.ID] = h.rows(d.Body)
	}
	return h.table(p.Root)
}

type hasher struct {
	columns     []digest // by id
	definitions map[plan.DefinitionID]digest
	variables   int // how many are in scope
	recursions  map[plan.DefinitionID]int
	draws       int
	stack       []byte    // of the open messages
	mode        plan.Mode // of the last call, which most calls share
	modeText    string
	keys        *keys    // nil for a fingerprint
	outline     *outline // nil for a fingerprint
}

func (h *hasher) begin() message { return message{&h.stack, len(h.stack)} }

// table hashes a relation's rows and its columns.
func (h *hasher) table(rel plan.Relation) digest { return h.withColumns(h.rows(rel), rel.Output()) }

func (h *hasher) withColumns(rows digest, columns []*plan.Column) digest {
	m := h.begin().hash(rows)
	for _, column := range columns {
		m.hash(h.columns[column.ID])
	}
	return m.end()
}

// rows hashes what decides a relation's rows, and gives each column that it defines its hash.
func (h *hasher) rows(rel plan.Relation) digest {
	if h.keys != nil {
		return h.keyedRows(rel)
	}
	if h.outline != nil {
		return h.outlinedRows(rel)
	}
	return h.ownRows(rel)
}

func (h *hasher) ownRows(rel plan.Relation) digest {
	switch n := rel.(type) {
	case *plan.Project:
		input := h.rows(n.Input)
		for _, item := range n.Items {
			drawsBefore := h.draws
			h.columns[item.Column.ID] = h.node(item.Value)
			if h.keys != nil && h.draws > drawsBefore { // a draw depends on the rows before its own
				h.columns[item.Column.ID] = h.begin().hash(input).hash(h.columns[item.Column.ID]).end()
			}
		}
		return input
	case *plan.Window:
		input := h.rows(n.Input)
		for _, item := range n.Items {
			h.columns[item.Column.ID] = h.begin().hash(input).hash(h.node(item.Value)).end()
		}
		return input
	case *plan.Ref:
		for i, column := range n.Columns {
			h.columns[column.ID] = h.columns[n.Sources[i]]
		}
		return h.definitions[n.Definition]
	case *plan.Join:
		left := h.rows(n.Left)
		h.mark("left", n.Left.Output())
		right := h.rows(n.Right)
		h.mark("right", n.Right.Output())
		return h.begin().text(string(n.Kind)).hash(left).hash(right).hash(h.node(n.Condition)).end()
	case *plan.Filter, *plan.Sort, *plan.Limit, *plan.Repartition: // they define no column
		return h.fields(rel)
	case *plan.Recursion:
		if h.recursions == nil {
			h.recursions = map[plan.DefinitionID]int{}
		}
		h.recursions[n.Name] = len(h.recursions)
	}
	inherited := map[plan.ColumnID]bool{}
	for _, input := range plan.Inputs(rel) {
		for _, column := range input.Output() {
			inherited[column.ID] = true
		}
	}
	sum, output := h.fields(rel), rel.Output()
	if local, ok := rel.(*plan.Local); ok {
		sum = h.checkpoint(sum, local)
	}
	if sample, ok := rel.(*plan.Sample); ok && h.keys != nil && sample.Seed == nil {
		sum = h.begin().hash(sum).hash(h.draw(false)).end()
	}
	for i, column := range output {
		if !inherited[column.ID] {
			h.columns[column.ID] = h.begin().hash(sum).number(i - len(output)).end()
		}
	}
	return sum
}

// mark tells columns from equal ones on another side of a join, or inside a subquery.
func (h *hasher) mark(side string, columns []*plan.Column) {
	for _, column := range columns {
		h.columns[column.ID] = h.begin().text(side).hash(h.columns[column.ID]).end()
	}
}

func (h *hasher) node(node plan.Node) digest {
	switch n := node.(type) {
	case nil:
		return digest{}
	case *plan.ColumnRef:
		return h.columns[n.Column.ID]
	case *plan.Literal:
		return h.begin().text(n.Of.String()).text(h.outline.kept(n, value.Describe(n.Value, n.Of))).end()
	case *plan.Cast:
		if literal, err := fold.Constant(n); err == nil && literal != nil && h.outline == nil {
			return h.node(literal)
		} else if n.To.Equal(n.Input.Type()) {
			return h.node(n.Input)
		}
		return h.begin().text("cast").hash(h.node(n.Input)).text(n.To.String()).text(string(n.Mode.Errors)).
			text(n.Mode.TimeZone).end()
	case *plan.Lambda:
		return h.scoped(n.Params, n.Body)
	case *plan.Let:
		return h.begin().text("let").hash(h.node(n.Value)).hash(h.scoped([]*plan.Column{n.Variable}, n.Body)).end()
	case *plan.Call:
		return h.call(n)
	case *plan.Subquery:
		return h.subquery(n)
	}
	return h.fields(node)
}

// modeText names a later setting only if it is on, so that the fingerprints in stored evidence still hold.
func modeText(m plan.Mode) string {
	text := fmt.Sprintf("{%v %v %v %v %v %v %v}",
		m.Errors, m.LegacySession, m.TimeZone, m.PrecisionLoss, m.LastKeyWins, m.CaseSensitive, m.Storing)
	if m.LegacyTime {
		text += " legacy time"
	}
	if m.BinaryStyle != "" {
		text += " " + string(m.BinaryStyle)
	}
	return text
}

func (h *hasher) call(n *plan.Call) digest {
	mode := *n.Mode
	mode.CaseSensitive = mode.CaseSensitive && n.Signature.Lineage == evidence.TransformationFormatParse
	if mode != h.mode || h.modeText == "" {
		h.mode, h.modeText = mode, modeText(mode)
	}
	m := h.begin().text(n.Function()).text(n.Result.String()).text(h.modeText)
	if python := n.Signature.Function.Python; python != nil {
		add(m.number(int(python.Form)).text(fmt.Sprint(python.Keywords)), python.Command)
	}
	if n.Signature.Is(function.Nondeterministic) {
		h.draws++
		if h.keys != nil {
			m.hash(h.draw(!lacksSeed(n)))
		} else if h.outline == nil { // where a draw that is not used must not count
			m.number(h.draws)
		}
	}
	for i, arg := range n.Args {
		if h.outline == nil || !isDrawnSeed(n, i) {
			m.hash(h.node(arg))
		}
	}
	return m.end()
}

func (h *hasher) scoped(variables []*plan.Column, body plan.Expr) digest {
	for _, variable := range variables {
		h.variables++
		h.columns[variable.ID] = h.begin().text("variable").number(h.variables).end()
	}
	defer func() { h.variables -= len(variables) }()
	return h.begin().number(len(variables)).hash(h.node(body)).end()
}

func (h *hasher) subquery(n *plan.Subquery) digest {
	m := h.begin().text(string(n.Kind))
	for _, operand := range n.Operands {
		m.hash(h.node(operand))
	}
	for _, column := range n.Outer {
		defer func(before digest) { h.columns[column.ID] = before }(h.columns[column.ID])
	}
	h.mark("outer", n.Outer)
	return m.hash(h.table(n.Query)).end()
}

// fields hashes a node by reflection, so that no field of a node can be forgotten.
func (h *hasher) fields(node plan.Node) digest {
	m := h.begin().text(string(node.NodeKind()))
	h.field(m, node, reflect.ValueOf(node).Elem())
	return m.end()
}

func (h *hasher) field(m message, owner plan.Node, v reflect.Value) {
	switch kind, t := v.Kind(), v.Type(); {
	case t == reflect.TypeFor[plan.Meta](), t == reflect.TypeFor[[]plan.Split]():
	case t == reflect.TypeFor[*plan.Adaptive](), t == reflect.TypeFor[[]*plan.Clause](): // only a cluster is told these
	case t == reflect.TypeFor[plan.DefinitionID]():
		m.number(h.recursions[plan.DefinitionID(v.Int())])
	case t == reflect.TypeFor[[]byte]():
		add(m, v.Bytes())
	case kind == reflect.Pointer || kind == reflect.Interface:
		h.reference(m, owner, v)
	case t == reflect.TypeFor[plan.Source]():
		h.source(m, owner, v.Interface().(plan.Source))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				h.field(m, owner, field)
			}
		}
	case kind == reflect.Slice:
		m.number(v.Len())
		for i := range v.Len() {
			h.field(m, owner, v.Index(i))
		}
	case kind == reflect.String:
		m.text(v.String())
	case kind == reflect.Bool:
		m.text(strconv.FormatBool(v.Bool()))
	case v.CanInt():
		m.text(strconv.FormatInt(v.Int(), 10))
	default:
		m.text(fmt.Sprint(v.Interface()))
	}
}

// source leaves out what a provider found: which files there are today is no part of a plan's meaning.
func (h *hasher) source(m message, owner plan.Node, s plan.Source) {
	for _, part := range []any{s.Name, s.Schema, s.Format, s.Paths, s.Options, s.PartitionedBy} {
		h.field(m, owner, reflect.ValueOf(part))
	}
	m.text("false").text("") // stored evidence has fingerprints with these two fields
}

func (h *hasher) reference(m message, owner plan.Node, v reflect.Value) {
	if v.IsNil() {
		m.text("")
		return
	}
	switch x := v.Interface().(type) {
	case *plan.Column:
		m.text(x.Type.String())
	case *types.Type:
		m.text(x.String())
	case plan.Relation:
		m.hash(h.input(owner, x))
	case plan.Node:
		m.hash(h.node(x))
	default:
		h.field(m, owner, v.Elem())
	}
}

// input hashes an operator's input: only its rows if the operator names each column that it reads.
func (h *hasher) input(owner plan.Node, rel plan.Relation) digest {
	switch owner.(type) {
	case *plan.Filter, *plan.Aggregate, *plan.Generate, *plan.Sort, *plan.Limit, *plan.Sample, *plan.Repartition:
		return h.rows(rel)
	}
	return h.table(rel)
}
