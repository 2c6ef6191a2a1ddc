// Package avro reads and writes values in Avro's binary encoding, with Spark's types and under Spark's options.
// It works on bytes in memory, and raises diagnostics by panicking.
//
// The library checks schemas. Its decoder is not used, since it makes Go maps, and the order in which Spark shows
// the entries of a map depends on the order in which they are stored.
package avro

import (
	"slices"
	"strings"

	library "github.com/twmb/avro"

	"github.com/incql/incql/ir/diag"
)

// Schema is an Avro type. A reference to a named type is that type, so a recursive schema has cycles.
type Schema struct {
	kind string // such as "int", "record" or "union"
	// name is the full one of a record, an enum or a fixed, and else the kind.
	name    string
	aliases []string
	// logical is empty where Java passes over the annotation.
	logical          string
	precision, scale int
	sparkType        string // by which Spark marks an interval
	javaKeys         bool   // a map asks that its keys be read as Java's own strings
	size             int
	symbols          []string
	otherSymbol      string // what stands for a symbol that the enum lacks
	fields           []field
	element          *Schema // of an array or a map
	branches         []*Schema
}

type field struct {
	name    string
	aliases []string
	schema  *Schema
	// encodeDefault is nil without a default.
	encodeDefault func() ([]byte, error)
}

// Document is a schema with the text that it came from.
type Document struct {
	*Schema
	Text     string
	Compiled *library.Schema
}

const sparkTypeProperty = "spark.sql.catalyst.type"

// anyName is for the schema in a file, whose names Java does not check.
func anyName(string) error { return nil }

// Parse reads a schema that a user gives.
func Parse(text string) *Document {
	document, err := parse(text, library.JavaNaming)
	if err != nil {
		panic(diag.New(diag.InvalidArgument, "the Avro schema %.100q is not valid: %v", text, err))
	}
	return document
}

// ParseStored reads the schema in the header of a file.
func ParseStored(text string) (*Document, error) { return parse(text, anyName) }

func parse(text string, checkName func(string) error) (*Document, error) {
	compiled, err := library.Parse(text, library.WithLaxNames(checkName))
	for _, dropsAll := range []bool{false, true} {
		if compiled == nil {
			compiled, _ = library.Parse(mended(text, dropsAll), library.WithLaxNames(checkName))
		}
	}
	if compiled == nil {
		return nil, err
	}
	l := linker{named: map[string]*Schema{}, checkName: checkName}
	schema := l.link(compiled.Root(), "")
	return &Document{schema, text, compiled}, l.err
}

// linker replaces the references in the library's tree.
type linker struct {
	named     map[string]*Schema
	checkName func(string) error
	err       error
}

func qualified(name, namespace string) string {
	if namespace == "" || strings.Contains(name, ".") {
		return name
	}
	return namespace + "." + name
}

func splitName(full string) (namespace, name string) {
	dot := strings.LastIndexByte(full, '.')
	return full[:max(dot, 0)], full[dot+1:]
}

func (l *linker) link(n *library.SchemaNode, namespace string) *Schema {
	s := &Schema{kind: n.Type, name: n.Type, size: n.Size, symbols: n.Symbols, otherSymbol: n.EnumDefault}
	s.sparkType, _ = n.Props[sparkTypeProperty].(string)
	if written, _ := n.Props["logicalType"].(string); n.OkLogicalType() || written == customDecimal {
		s.logical, s.precision, s.scale = written, n.Precision, n.Scale
	}
	switch n.Type {
	case "null", "boolean", "int", "long", "float", "double", "bytes", "string":
	case "array":
		s.element = l.link(n.Items, namespace)
	case "map":
		s.element, s.javaKeys = l.link(n.Values, namespace), n.Props["avro.java.string"] == "String"
	case "union":
		for i := range n.Branches {
			s.branches = append(s.branches, l.link(&n.Branches[i], namespace))
		}
	case "record", "error", "enum", "fixed":
		l.define(s, n)
	default:
		for _, name := range []string{qualified(n.Type, namespace), n.Type} {
			if known := l.named[name]; known != nil {
				return known
			}
		}
		l.err = diag.Unsupported("an Avro schema that uses the name %q before it defines it", n.Type)
	}
	return s
}

func (l *linker) define(s *Schema, n *library.SchemaNode) {
	s.name = qualified(n.Name, n.Namespace)
	l.named[s.name] = s
	namespace, _ := splitName(s.name)
	for _, alias := range n.Aliases {
		s.aliases = append(s.aliases, qualified(alias, namespace))
	}
	if s.kind == "error" {
		s.kind = "record"
	}
	for i := 0; s.kind == "record" && i < len(n.Fields); i++ {
		f := &n.Fields[i]
		linked := field{name: f.Name, aliases: f.Aliases, schema: l.link(&f.Type, namespace)}
		if f.HasDefault {
			linked.encodeDefault = func() ([]byte, error) {
				own, err := f.Type.Schema(library.WithLaxNames(l.checkName))
				if err != nil {
					return nil, err
				}
				return own.Encode(f.Default)
			}
		}
		s.fields = append(s.fields, linked)
	}
}

func (s *Schema) String() string {
	if s.logical != "" {
		return s.name + " (" + s.logical + ")"
	}
	return s.name
}

func isNull(s *Schema) bool { return s.kind == "null" }

// members returns the branches of a union other than null.
func (s *Schema) members() []*Schema { return slices.DeleteFunc(slices.Clone(s.branches), isNull) }

// widest returns the wider member of a union of int and long, or of float and double, and else nil.
func widest(members []*Schema) *Schema {
	for i := 0; i < len(members) && len(members) == 2; i++ {
		if kinds := members[1-i].kind + " " + members[i].kind; kinds == "int long" || kinds == "float double" {
			return members[i]
		}
	}
	return nil
}
