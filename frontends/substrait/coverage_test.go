package substrait

import (
	"slices"
	"strings"
	"testing"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/incql/incql/ir/ingress"
)

func TestTheCoverageTableMatchesTheProtocol(t *testing.T) {
	needsRow := map[string]bool{}
	seen := map[protoreflect.FullName]bool{}
	var visit func(protoreflect.MessageDescriptor)
	visit = func(message protoreflect.MessageDescriptor) {
		if message == nil || seen[message.FullName()] {
			return
		}
		seen[message.FullName()] = true
		for i := range message.Fields().Len() {
			field := message.Fields().Get(i)
			name, oneof := featureName(field), field.ContainingOneof()
			needsRow[name] = needsRow[name] || oneof != nil && slices.Contains(choices, oneof.FullName())
			visit(field.Message())
		}
	}
	visit(new(pb.Plan).ProtoReflect().Descriptor())
	for _, feature := range ingress.SubstraitFrontend.Features {
		if _, exists := needsRow[feature.Name]; !exists && strings.Contains(feature.Name, ".") {
			t.Errorf("%s is no part of the protocol", feature.Name)
		}
		delete(needsRow, feature.Name)
	}
	for name, needed := range needsRow {
		if needed {
			t.Errorf("%s is not classified", name)
		}
	}
}
