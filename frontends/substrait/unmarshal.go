package substrait

import (
	"bytes"
	"encoding/json"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/limit"
)

// A node of a plan takes several messages, and a level of nesting several levels of them.
const (
	messagesPerNode  = 4
	messagesPerLevel = 3
)

const (
	uriField       protowire.Number = 1 // of a Plan and of a declaration, until Substrait 0.85 removed it
	relationsField protowire.Number = 3
)

// Is reports whether data starts like a Substrait plan, and not like one of Spark Connect, whose fields are others.
func Is(data []byte) bool {
	if text, ok := asJSON(data); ok {
		return isJSONPlan(text)
	}
	for count := 0; len(data) > 0; count++ {
		number, _, size := protowire.ConsumeField(data)
		if size < 0 {
			number, _, _ = protowire.ConsumeTag(data)
			return count > 0 || number > relationsField
		}
		if count > 0 || number > relationsField { // Spark's plan is one of the fields 1 to 3
			return true
		}
		if number == relationsField { // there a compressed plan, which starts with bytes and goes on with numbers
			tree := &pb.Plan{}
			return proto.Unmarshal(data[:size], tree) == nil && len(tree.Relations) == 1 && tree.Relations[0].GetRoot() != nil
		}
		data = data[size:]
	}
	return false
}

func isJSONPlan(text []byte) bool {
	tokens := json.NewDecoder(bytes.NewReader(text))
	_, _ = tokens.Token() // a failure shows in the next token too
	token, _ := tokens.Token()
	key, _ := token.(string)
	fields := new(pb.Plan).ProtoReflect().Descriptor().Fields()
	return fields.ByJSONName(key) != nil || fields.ByTextName(key) != nil ||
		key == "extensionUris" || key == "extension_uris"
}

// asJSON tells the two forms apart. A binary plan may start with bytes that read as a line feed and a brace.
func asJSON(data []byte) ([]byte, bool) {
	text := bytes.TrimPrefix(data, []byte("\uFEFF"))
	rest, isObject := bytes.CutPrefix(bytes.TrimLeft(text, " \t\r\n"), []byte("{"))
	return text, isObject && (text[0] == '{' || bytes.HasPrefix(bytes.TrimLeft(rest, " \t\r\n"), []byte(`"`)))
}

func unmarshal(data []byte, limits *limit.Set) *pb.Plan {
	limits.Enforce(limit.PlanBytes, len(data), diag.Origin{})
	plan, size := &pb.Plan{}, &sizer{limits: limits}
	deepest := int(limits.Of(limit.Depth)+2) * messagesPerLevel
	var err error
	if text, ok := asJSON(data); ok {
		size.text(text)
		err = unmarshalJSON(text, plan, protojson.UnmarshalOptions{RecursionLimit: deepest})
	} else {
		size.wire(data, plan.ProtoReflect().Descriptor(), 0)
		err = proto.UnmarshalOptions{RecursionLimit: deepest}.Unmarshal(data, plan)
	}
	if err != nil {
		panic(invalid("%v", err))
	}
	return plan
}

// sizer holds a plan to the limits before its messages take memory.
type sizer struct {
	limits   *limit.Set
	messages int
}

func (s *sizer) count(depth int) {
	s.messages++
	s.limits.Enforce(limit.Nodes, s.messages/messagesPerNode, diag.Origin{})
	s.limits.Enforce(limit.Depth, depth/messagesPerLevel, diag.Origin{})
}

// wire leaves damage for the real parser to report.
func (s *sizer) wire(data []byte, of protoreflect.MessageDescriptor, depth int) {
	s.count(depth)
	for len(data) > 0 {
		number, kind, size := protowire.ConsumeField(data)
		if size < 0 {
			return
		}
		if field := of.Fields().ByNumber(number); field != nil && kind == protowire.BytesType {
			_, _, tag := protowire.ConsumeTag(data)
			body, _ := protowire.ConsumeBytes(data[tag:])
			if field.Message() != nil {
				s.wire(body, field.Message(), depth+1)
			} else if field.IsList() {
				s.count(depth)
			}
		}
		data = data[size:]
	}
}

func (s *sizer) text(text []byte) {
	tokens := json.NewDecoder(bytes.NewReader(text))
	for depth := 0; ; {
		switch token, err := tokens.Token(); {
		case err != nil:
			return
		case token == json.Delim('{'):
			depth++
			s.count(depth)
		case token == json.Delim('}'):
			depth--
		}
	}
}
