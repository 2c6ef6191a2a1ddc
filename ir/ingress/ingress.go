// Package ingress is the unresolved plan that every frontend decodes into. Its nodes are generated from spec/ingress.
//
// Nodes are immutable once decoded. A frame that a client uses twice is one node with two parents.
package ingress

import (
	"strconv"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/internal/tree"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
)

// Plan is one request: a query or a command, in its envelope.
type Plan struct {
	RequestID       string
	Frontend        *Frontend
	SessionID       string
	ProtocolVersion string      // the client's, if it said
	Profile         string      // the requested profile, if any
	Origin          diag.Origin // where the client made the request, if it said
	Root            Node        // a Relation or a Command; nil if decoding was refused
	Dry             bool        // it is decoded for a dry run, or to declare tables
	Diagnostics     []*diag.Diagnostic
	Coverage        []evidence.IngressCoverage
}

// Kind names a kind of node.
type Kind string

// Node is a relation, an expression, a command, or a part of one.
type Node interface {
	tree.Printable
	NodeKind() Kind
	Info() *Meta
	EachChild(visit func(Node))
	// MapChildren returns the node with each child replaced, or the node itself if none changed.
	MapChildren(replace func(Node) Node) Node
}

type (
	relation = Node
	expr     = Node
	command  = Node
)

// Meta is a node's client-origin reference.
type Meta struct {
	Origin diag.Origin
	Client ClientID // of a relation that the client numbered
	// IsParameter marks the value that stands for a parameter of SQL, which evidence does not show.
	IsParameter bool
}

// Info returns the node's Meta.
func (m *Meta) Info() *Meta { return m }

// ClientID is a client's plan id, which binds names and is never our identity. The zero value is no id.
type ClientID struct {
	Number int64
	Valid  bool
}

func (id ClientID) String() string { return strconv.FormatInt(id.Number, 10) }

// Path is a name in parts, such as database.table or table.column.field.
type Path []string

func (p Path) String() string {
	parts := make([]string, len(p))
	for i, part := range p {
		parts[i] = types.QuoteName(part)
	}
	return strings.Join(parts, ".")
}

// Last returns the final part.
func (p Path) Last() string { return p[len(p)-1] }

// Parser reads the SQL that turns up during analysis: stored views, column defaults and schema strings.
type Parser interface {
	Query(source *diag.Source) (Relation, error)
	Expr(source *diag.Source) (Expr, error)
	// Type reads a type, or a list of columns such as "a INT, b STRING", which gives a struct.
	Type(source *diag.Source) (*types.Type, error)
	// Function reads what CreateFunction has as its text.
	Function(source *diag.Source) (*CreateFunction, error)
	// Under returns the parser for text that was written under other rules.
	Under(rules *profile.Rules) Parser
}

// Deferred is the text of a statement within a script.
type Deferred interface {
	// Decode is given what turns the argument of IDENTIFIER into a name.
	Decode(evaluate func(Expr) (string, error)) (*Plan, error)
}

// Builtin returns a call that a frontend or the analyzer makes from special syntax.
func Builtin(origin diag.Origin, name string, args ...Expr) *Call {
	return &Call{Meta: Meta{Origin: origin}, Name: Path{name}, Args: args, Syntax: true}
}

// BoundAt returns the bound of a frame that lies a distance after the current row, or before it if that is negative.
func BoundAt(meta Meta, distance int64) (BoundKind, Expr) {
	kind, t := BoundFollowing, types.Long
	if distance == 0 {
		return BoundCurrentRow, nil
	} else if distance < 0 {
		kind, distance = BoundPreceding, -distance
	}
	if distance == int64(int32(distance)) {
		t = types.Int
	}
	return kind, &Literal{Meta: meta, Type: t, Value: distance}
}

// IsPartitioningHint reports whether a hint takes a number of partitions and columns. Other hints name relations.
func IsPartitioningHint(name string) bool {
	return name == "coalesce" || name == "repartition" || name == "repartition_by_range" || name == "rebalance"
}

// JoinStrategy returns the usual name of the way to join that a hint in lower case asks for, or "" for any other hint.
func JoinStrategy(name string) string {
	switch name {
	case "broadcast", "broadcastjoin", "mapjoin":
		return "broadcast"
	case "merge", "shuffle_merge", "mergejoin":
		return "merge"
	case "shuffle_hash", "shuffle_replicate_nl":
		return name
	}
	return ""
}

// Kept stands for rows that the server holds.
type Kept interface {
	// ID is unique in the process.
	ID() string
}
