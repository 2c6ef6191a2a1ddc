package substrait

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/ingress"
)

// choices are the oneofs whose every variant needs a row in the coverage table.
var choices = []protoreflect.FullName{
	"substrait.Rel.rel_type", "substrait.ReadRel.read_type", "substrait.Expression.rex_type",
}

func featureName(field protoreflect.FieldDescriptor) string {
	return string(field.ContainingMessage().Name()) + "." + string(field.Name())
}

// place is where a message lies: in a field of its parent, or as a relation, which has a number of its own.
// "filter#2.condition" is in the second relation from the top.
type place struct {
	parent *place
	step   string
	index  int // in a list, or else negative
}

// shownSteps is how many steps a place spells out after its first.
const shownSteps = 6

func (p *place) String() string {
	var steps []string
	for ; p != nil && p.step != ""; p = p.parent {
		if p.index >= 0 {
			steps = append(steps, fmt.Sprintf("%s[%d]", p.step, p.index))
		} else {
			steps = append(steps, p.step)
		}
		if len(steps) == shownSteps && p.parent != nil && p.parent.parent != nil {
			steps = append(steps, ".")
			for p.parent.parent != nil {
				p = p.parent
			}
		}
	}
	slices.Reverse(steps)
	return strings.Join(steps, ".")
}

func (d *decoder) origin(at proto.Message) diag.Origin {
	text := d.places[at].String()
	if text == "" {
		return d.envelope.Origin
	}
	return diag.Origin{Source: &diag.Source{CallSite: d.name + ":" + text}}
}

func (d *decoder) meta(at proto.Message) ingress.Meta { return ingress.Meta{Origin: d.origin(at)} }

// survey gives each message its place and records the features. It refuses what is unknown or unsupported wherever it
// lies, so the rest of the decoder meets only what the protocol defines.
func (d *decoder) survey(m protoreflect.Message, at *place) {
	message := m.Interface()
	d.places[message] = at
	if unknown := m.GetUnknown(); len(unknown) > 0 {
		number, _, _ := protowire.ConsumeTag(unknown)
		d.use(fmt.Sprintf("the field %d of %s", number, m.Descriptor().Name()), message)
	}
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if !m.Has(field) {
			continue
		}
		d.surveyField(message, field, m.Get(field))
		switch value, name := m.Get(field), string(field.Name()); {
		case field.Message() == nil:
		case field.IsList():
			for j := range value.List().Len() {
				d.survey(value.List().Get(j).Message(), &place{at, name, j})
			}
		case m.Descriptor().Name() == "Rel":
			d.relations++
			d.places[message] = &place{nil, fmt.Sprintf("%s#%d", name, d.relations), -1}
			d.survey(value.Message(), d.places[message])
		default:
			d.survey(value.Message(), &place{at, name, -1})
		}
	}
}

func (d *decoder) surveyField(message proto.Message, field protoreflect.FieldDescriptor, value protoreflect.Value) {
	name, oneof := featureName(field), field.ContainingOneof()
	isChoice := oneof != nil && slices.Contains(choices, oneof.FullName())
	switch state := d.envelope.Frontend.Feature(name).State; {
	case state == evidence.SupportSupported: // its record has no origins, which are costly to spell
		_ = d.envelope.Use(name, diag.Origin{})
	case isChoice || state != evidence.SupportUnknown:
		d.use(name, message)
	case field.Enum() != nil && field.Enum().Values().ByNumber(value.Enum()) == nil:
		d.use(fmt.Sprintf("the value %d of %s", value.Enum(), name), message)
	case field.Name() == "type_variation_reference" && !d.keepsValue(message, uint32(value.Uint())):
		d.use("type_variation", message)
	}
}

// keepsValue reports whether a variation is one of DataFusion's that change no value, such as Arrow's large and view
// layouts. It declares none of them.
func (d *decoder) keepsValue(message proto.Message, variation uint32) bool {
	if !d.isFromDataFusion() || d.variations[variation] || variation > 2 {
		return false
	}
	switch m := message.(type) {
	case *pb.Type_String, *pb.Type_Binary:
		return true
	case *pb.Expression_Literal:
		switch m.LiteralType.(type) {
		case *pb.Expression_Literal_String_, *pb.Expression_Literal_Binary:
			return true
		case *pb.Expression_Literal_I64: // unsigned, as what a rank is compared with
			return variation == 1 && m.GetI64() >= 0
		}
	}
	return false
}

// variant returns the name of the field that is set in a message's oneof.
func variant(message proto.Message, oneof protoreflect.Name) string {
	m := message.ProtoReflect()
	if field := m.WhichOneof(m.Descriptor().Oneofs().ByName(oneof)); field != nil {
		return string(field.Name())
	}
	return "(none)"
}
