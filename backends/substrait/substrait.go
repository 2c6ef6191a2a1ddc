// Package substrait lowers a rewritten plan to Substrait. docs/substrait.md describes what it emits.
//
// It builds the protobuf messages itself: substrait-go's builder is slow to load, and has no outer references.
package substrait

import (
	"bytes"
	_ "embed" // for Extension
	"encoding/json"
	"fmt"
	"io"
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes"
)

// Extension is the YAML that declares our own functions and types.
//
//go:embed functions_spark_gen.yaml
var Extension string

const (
	specVersion = 85 // 0.85.0
	ownURN      = "extension:io.incql:functions_spark"
	standardURN = "extension:io.substrait:functions_"
)

// Plan is a lowered query. Parts of its message are shared, so clone it before changing one.
type Plan struct {
	Message     *pb.Plan
	differences []plan.Difference
}

// WriteBinary writes the plan in protobuf's wire format. The same plan always gives the same bytes.
func (p *Plan) WriteBinary(out io.Writer) error {
	encoded, err := proto.MarshalOptions{Deterministic: true}.Marshal(p.Message)
	if err == nil {
		_, err = out.Write(encoded)
	}
	return err
}

// WriteJSON writes the plan in protobuf's JSON form, without the random spaces that the library adds.
func (p *Plan) WriteJSON(out io.Writer) error {
	encoded, err := protojson.Marshal(p.Message)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := json.Indent(&text, append(encoded, '\n'), "", "  "); err != nil {
		return diag.New(diag.IncqlLimit, "the plan nests too deeply for JSON").WithHint("the binary form has no such limit")
	}
	_, err = text.WriteTo(out)
	return err
}

// lowering holds the state of one plan. Its methods raise diagnostics by panicking.
type lowering struct {
	plan        *pb.Plan
	anchors     map[[2]string]uint32 // by URN and name
	definitions map[plan.DefinitionID]definition
	flatTypes   map[flatType]*pb.Type
	fields      map[int32]*pb.Expression
	schemas     map[*types.Type]*pb.NamedStruct
	files       []*plan.Source // those without a name, in the order of their first read

	// consumer is nil for a plan with Spark's exact meaning.
	consumer, standard *function.Consumer
	place              diag.Origin // of the node in hand
	within             plan.NodeID
	relations          int
	differences        []plan.Difference
	noted              map[plan.Difference]bool
}

type definition struct {
	ordinal int32
	body    plan.Relation
}

// Pass lowers a unit's rewritten plan.
var Pass = passes.Lower(func(unit *passes.Unit) (*Plan, error) { return Lower(unit.Plan) })

// Lower lowers a plan that has been through the rewrite pass.
func Lower(rewritten *plan.Plan) (*Plan, error) { return newLowering().lower(rewritten) }

func newLowering() *lowering {
	return &lowering{
		plan:    &pb.Plan{Version: &pb.Version{MinorNumber: specVersion, Producer: "incqlc"}},
		anchors: map[[2]string]uint32{}, definitions: map[plan.DefinitionID]definition{},
		flatTypes: map[flatType]*pb.Type{}, fields: map[int32]*pb.Expression{}, schemas: map[*types.Type]*pb.NamedStruct{},
		noted: map[plan.Difference]bool{},
	}
}

func (l *lowering) lower(rewritten *plan.Plan) (_ *Plan, err error) {
	defer diag.Catch(&err)
	l.enter(rewritten.Root)
	for i, d := range rewritten.Definitions {
		if l.definitions[d.ID] = (definition{int32(i), d.Body}); l.reads(function.ReadsReferences) {
			l.plan.Relations = append(l.plan.Relations, &pb.PlanRel{RelType: &pb.PlanRel_Rel{Rel: l.exactly(d.Body, nil)}})
		}
	}
	root := &pb.RelRoot{Input: l.root(rewritten.Root), Names: l.resultNames(rewritten.Schema())}
	l.plan.Relations = append(l.plan.Relations, &pb.PlanRel{RelType: &pb.PlanRel_Root{Root: root}})
	if !l.reads(function.ReadsComputedTypes) {
		l.checkComputedTypes(rewritten.Root)
	}
	if !l.reads(function.ReadsAnyDepth) && nests(l.plan.ProtoReflect(), deepestMessage) {
		l.need(function.ReadsAnyDepth)
	}
	return &Plan{l.plan, l.differences}, nil
}

// declare returns the anchor of a function or a type, and declares it at its first use.
func (l *lowering) declare(urn, name string, isType bool) uint32 {
	anchor, known := l.anchors[[2]string{urn, name}]
	if known {
		return anchor
	}
	anchor = uint32(len(l.anchors) + 1)
	l.anchors[[2]string{urn, name}] = anchor
	file := uint32(slices.IndexFunc(l.plan.ExtensionUrns,
		func(u *extensions.SimpleExtensionURN) bool { return u.Urn == urn }) + 1)
	if file == 0 {
		file = uint32(len(l.plan.ExtensionUrns) + 1)
		l.plan.ExtensionUrns = append(l.plan.ExtensionUrns,
			&extensions.SimpleExtensionURN{ExtensionUrnAnchor: file, Urn: urn})
	}
	declaration := &extensions.SimpleExtensionDeclaration{MappingType: &extensions.SimpleExtensionDeclaration_ExtensionFunction_{
		ExtensionFunction: &extensions.SimpleExtensionDeclaration_ExtensionFunction{
			ExtensionUrnReference: file, FunctionAnchor: anchor, Name: name,
		},
	}}
	if isType {
		declaration.MappingType = &extensions.SimpleExtensionDeclaration_ExtensionType_{
			ExtensionType: &extensions.SimpleExtensionDeclaration_ExtensionType{
				ExtensionUrnReference: file, TypeAnchor: anchor, Name: name,
			},
		}
	}
	l.plan.Extensions = append(l.plan.Extensions, declaration)
	return anchor
}

func uncovered(node plan.Node, format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.IncqlUncovered, "Substrait cannot express %s", fmt.Sprintf(format, args...)).
		At(node.Info().Origin())
}
