package substrait

import (
	"cmp"
	"path"
	"strings"

	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"
	"google.golang.org/protobuf/proto"
)

const (
	ownURN      = "extension:io.incql:functions_spark"
	standardURN = "extension:io.substrait:functions_"
)

// declaration is a function or a type of an extension. Its name has no signature.
type declaration struct {
	// extension is a URN or a URI. It is empty for a bare name, which is all that DataFusion writes.
	extension string
	name      string
}

func (f declaration) String() string {
	if f.extension == "" {
		return f.name
	}
	return f.name + " of " + f.extension
}

// standardFile returns "arithmetic" for functions_arithmetic, or "" if the extension is none of the standard's.
func (f declaration) standardFile() string {
	if file, ok := strings.CutPrefix(f.extension, standardURN); ok {
		return file
	}
	folder, name := path.Split(f.extension)
	file, isFunctions := strings.CutPrefix(strings.TrimSuffix(name, ".yaml"), "functions_")
	if isFunctions && (folder == "" || folder == "/" || strings.Contains(folder, "/substrait-io/substrait/")) {
		return file
	}
	return ""
}

type mapping interface {
	proto.Message
	GetExtensionUrnReference() uint32
	GetName() string
}

func mappingOf(declared *extensions.SimpleExtensionDeclaration) mapping {
	switch m := declared.MappingType.(type) {
	case *extensions.SimpleExtensionDeclaration_ExtensionFunction_:
		return m.ExtensionFunction
	case *extensions.SimpleExtensionDeclaration_ExtensionType_:
		return m.ExtensionType
	case *extensions.SimpleExtensionDeclaration_ExtensionTypeVariation_:
		return m.ExtensionTypeVariation
	}
	return nil
}

func (d *decoder) readDeclarations() {
	uris, urns := takeURIs(d.plan), map[uint32]string{}
	for _, file := range d.plan.ExtensionUrns {
		if _, taken := urns[file.ExtensionUrnAnchor]; taken {
			panic(invalid("two extensions have the anchor %d", file.ExtensionUrnAnchor))
		}
		urns[file.ExtensionUrnAnchor] = file.Urn
	}
	d.functions, d.types, d.variations = map[uint32]declaration{}, map[uint32]declaration{}, map[uint32]bool{}
	for _, declared := range d.plan.Extensions {
		m := mappingOf(declared)
		if m == nil {
			continue // the survey refuses what it holds instead
		}
		name, _, _ := strings.Cut(m.GetName(), ":")
		found := declaration{cmp.Or(urns[m.GetExtensionUrnReference()], uris[takeURIReference(m)]), name}
		if found.extension == "" && len(urns)+len(uris) > 0 {
			panic(invalid("%s belongs to an extension that is not declared", name))
		}
		switch m := m.(type) {
		case *extensions.SimpleExtensionDeclaration_ExtensionFunction:
			declare(d.functions, m.FunctionAnchor, found)
		case *extensions.SimpleExtensionDeclaration_ExtensionType:
			declare(d.types, m.TypeAnchor, found)
		case *extensions.SimpleExtensionDeclaration_ExtensionTypeVariation:
			d.variations[m.TypeVariationAnchor] = true
		}
	}
}

func declare(all map[uint32]declaration, anchor uint32, found declaration) {
	if earlier, taken := all[anchor]; taken && earlier != found {
		panic(invalid("%s and %s both have the anchor %d", earlier.name, found.name, anchor))
	}
	all[anchor] = found
}

func (d *decoder) isFromDataFusion() bool { return d.plan.GetVersion().GetProducer() == "datafusion" }
