package substrait

import (
	"bytes"
	"encoding/json"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// Plans before Substrait 0.85 name their extensions by URI, in fields that our messages no longer have.
// In the binary form those arrive as unknown fields, and unmarshalJSON puts them there too.

type jsonObject map[string]json.RawMessage

// take moves the value of a field, which has two spellings, out of the object.
func (o jsonObject) take(to any, names ...string) error {
	for _, name := range names {
		if text, ok := o[name]; ok {
			delete(o, name)
			return json.Unmarshal(text, to)
		}
	}
	return nil
}

func (o jsonObject) into(message proto.Message, options protojson.UnmarshalOptions) error {
	text, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return options.Unmarshal(text, message)
}

func unmarshalJSON(text []byte, plan *pb.Plan, options protojson.UnmarshalOptions) error {
	if !bytes.Contains(text, []byte(`"extensionUri`)) && !bytes.Contains(text, []byte(`"extension_uri`)) {
		return options.Unmarshal(text, plan)
	}
	var object jsonObject
	var files []jsonObject
	var declarations []map[string]jsonObject
	if err := json.Unmarshal(text, &object); err != nil {
		return err
	}
	if err := object.take(&files, "extensionUris", "extension_uris"); err != nil {
		return err
	}
	if err := object.take(&declarations, "extensions"); err != nil {
		return err
	}
	if err := object.into(plan, options); err != nil {
		return err
	}
	for _, file := range files {
		if err := addURI(plan, file); err != nil {
			return err
		}
	}
	for _, declared := range declarations {
		if err := addDeclaration(plan, declared); err != nil {
			return err
		}
	}
	return nil
}

// addURI uses the message of a URN, which has the layout that a URI had.
func addURI(plan *pb.Plan, object jsonObject) error {
	file := &extensions.SimpleExtensionURN{}
	if err := object.take(&file.ExtensionUrnAnchor, "extensionUriAnchor", "extension_uri_anchor"); err != nil {
		return err
	}
	if err := object.take(&file.Urn, "uri"); err != nil {
		return err
	}
	for name := range object {
		panic(invalid("an extension's URI has the unknown field %q", name))
	}
	encoded, err := proto.Marshal(file)
	unknown := protowire.AppendTag(plan.ProtoReflect().GetUnknown(), uriField, protowire.BytesType)
	plan.ProtoReflect().SetUnknown(protowire.AppendBytes(unknown, encoded))
	return err
}

func addDeclaration(plan *pb.Plan, object map[string]jsonObject) error {
	var anchor uint32
	for _, mapping := range object {
		if err := mapping.take(&anchor, "extensionUriReference", "extension_uri_reference"); err != nil {
			return err
		}
	}
	text, err := json.Marshal(object)
	if err != nil {
		return err
	}
	declared := &extensions.SimpleExtensionDeclaration{}
	if err := protojson.Unmarshal(text, declared); err != nil {
		return err
	}
	if mapping := mappingOf(declared); mapping != nil {
		tag := protowire.AppendTag(nil, uriField, protowire.VarintType)
		mapping.ProtoReflect().SetUnknown(protowire.AppendVarint(tag, uint64(anchor)))
	}
	plan.Extensions = append(plan.Extensions, declared)
	return nil
}

// takeURIFields removes the old field from a message's unknown ones, and returns its encoded values.
func takeURIFields(message proto.Message, want protowire.Type) (values [][]byte) {
	var others []byte
	for data := message.ProtoReflect().GetUnknown(); len(data) > 0; {
		number, kind, size := protowire.ConsumeField(data) // the parser has checked them
		if _, _, tag := protowire.ConsumeTag(data); number == uriField && kind == want {
			values = append(values, data[tag:size])
		} else {
			others = append(others, data[:size]...)
		}
		data = data[size:]
	}
	message.ProtoReflect().SetUnknown(others)
	return values
}

// takeURIs returns a plan's URIs by their anchors.
func takeURIs(plan *pb.Plan) map[uint32]string {
	uris := map[uint32]string{}
	for _, field := range takeURIFields(plan, protowire.BytesType) {
		encoded, _ := protowire.ConsumeBytes(field)
		file := &extensions.SimpleExtensionURN{}
		if proto.Unmarshal(encoded, file) != nil || len(file.ProtoReflect().GetUnknown()) > 0 {
			panic(invalid("an extension's URI cannot be read"))
		}
		uris[file.ExtensionUrnAnchor] = file.Urn
	}
	return uris
}

func takeURIReference(mapping proto.Message) (anchor uint32) {
	for _, field := range takeURIFields(mapping, protowire.VarintType) {
		number, _ := protowire.ConsumeVarint(field)
		anchor = uint32(number)
	}
	return anchor
}
