// Package substrait decodes a Substrait plan into the ingress plan. It looks nothing up, and tracks only how many
// fields each relation has: types are for analysis to derive, and to check against those that the plan declares.
//
// docs/substrait-input.md says what it takes.
package substrait

import (
	"fmt"
	"strconv"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/frontends/sql"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/limit"
)

// Plan returns the decoder of a substrait.Plan message, in protobuf's binary or JSON form. Origins use the name.
func Plan(name string, data []byte) client.Decoder {
	return func(r *client.Request) (envelope *ingress.Plan, err error) {
		defer diag.Catch(&err)
		snapshot := r.Unit.Session
		envelope = &ingress.Plan{
			Frontend: ingress.SubstraitFrontend, SessionID: snapshot.ID, Profile: snapshot.Profile.Name,
			Origin: diag.Origin{Source: &diag.Source{CallSite: name}},
		}
		d := &decoder{
			name: name, envelope: envelope, parser: sql.Parser{Options: r.SQLOptions()}, limits: r.SQLOptions().Limits,
			places: map[proto.Message]*place{}, subtrees: map[int32]*table{}, rounds: map[int64]*table{},
		}
		d.format, _ = snapshot.Profile.Get("spark.sql.sources.default")
		d.plan = unmarshal(data, d.limits)
		if v := d.plan.Version; v != nil {
			envelope.ProtocolVersion = fmt.Sprintf("%d.%d.%d", v.MajorNumber, v.MinorNumber, v.PatchNumber)
		}
		d.readDeclarations()
		d.survey(d.plan.ProtoReflect(), &place{})
		root := d.root()
		ingress.EnforceSize(root, d.limits)
		envelope.Root = root
		return envelope, nil
	}
}

// decoder holds the state of one plan. Its methods raise diagnostics by panicking.
type decoder struct {
	name     string
	plan     *pb.Plan
	envelope *ingress.Plan
	parser   sql.Parser
	limits   *limit.Set
	format   string // of the tables that the plan makes

	places           map[proto.Message]*place
	relations        int // that have a place
	functions, types map[uint32]declaration
	variations       map[uint32]bool

	subtrees    map[int32]*table // by ordinal; nil while one is decoded
	definitions []*ingress.Definition
	rounds      map[int64]*table // the last rounds of the recursions in progress
	depth       int
	columns     int // that select lists hold
	names       int // that have been made up
}

func (d *decoder) root() ingress.Node {
	var root *pb.RelRoot
	for _, tree := range d.plan.Relations {
		if root != nil && tree.GetRoot() != nil {
			panic(d.unsupported(tree, "a second root"))
		} else if root == nil {
			root = tree.GetRoot()
		}
	}
	switch rel := root.GetInput(); {
	case rel == nil:
		panic(d.invalid(d.plan, "it has no root relation"))
	case rel.GetWrite() != nil:
		return d.write(rel.GetWrite())
	case rel.GetDdl() != nil:
		return d.ddl(rel.GetDdl())
	}
	return d.query(root, root.Input, root.Names).rel
}

// query decodes a whole tree, with the subtrees that it refers to, and names its fields.
func (d *decoder) query(owner proto.Message, rel *pb.Rel, names []string) table {
	t, meta := d.relation(owner, rel, nil), d.meta(owner)
	t.rel = &ingress.Labeled{Meta: meta, Input: t.rel, Names: names}
	if d.definitions != nil {
		t.rel = &ingress.With{Meta: meta, Definitions: d.definitions, Body: t.rel}
	}
	return t
}

// newName returns a name that nothing else in the plan has.
func (d *decoder) newName(prefix string) string {
	d.names++
	return prefix + strconv.Itoa(d.names)
}

func (d *decoder) invalid(at proto.Message, format string, args ...any) *diag.Diagnostic {
	return invalid(format, args...).At(d.origin(at))
}

func invalid(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.InvalidQuery, "the Substrait plan is not valid: %s", fmt.Sprintf(format, args...))
}

func (d *decoder) unsupported(at proto.Message, format string, args ...any) *diag.Diagnostic {
	return diag.Unsupported(format, args...).At(d.origin(at))
}

// use records a feature, and raises its refusal if it has one.
func (d *decoder) use(feature string, at proto.Message) {
	if refusal := d.envelope.Use(feature, d.origin(at)); refusal != nil {
		panic(refusal.At(d.origin(at)))
	}
}
