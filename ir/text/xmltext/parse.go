// Package xmltext reads and writes XML documents, and evaluates XPath 1.0 on them as Java does without namespaces.
package xmltext

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
)

// Kind is the kind of a node.
type Kind uint8

// The kinds.
const (
	Document Kind = iota
	Element
	Attribute
	Text
	Comment
	Instruction
)

// Node is a part of a document.
type Node struct {
	Kind         Kind
	Prefix, Name string
	Value        string // of a node that cannot have children
	Parent       *Node
	Attributes   []*Node
	Children     []*Node
	order        int
}

const deepest = 1000

func malformed(reason any) error {
	return diag.New(diag.InvalidArgument, "the XML is malformed: %v", reason)
}

func tooDeep() *diag.Diagnostic {
	return diag.New(diag.IncqlLimit, "XML is nested more than %d levels deep", deepest)
}

// newDecoder takes UTF-8, whatever a declaration says.
func newDecoder(in io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(in)
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder
}

// attributesOf returns those of a tag. Go keeps the tabs and line breaks in them, which XML reads as spaces.
func attributesOf(t xml.StartElement, written []byte) []xml.Attr {
	if slices.ContainsFunc(t.Attr, func(a xml.Attr) bool { return strings.ContainsAny(a.Value, "\t\r\n") }) {
		spaced := strings.NewReplacer("\r\n", " ", "\t", " ", "\r", " ", "\n", " ").Replace(string(written))
		if token, err := newDecoder(strings.NewReader(spaced)).RawToken(); err == nil {
			return token.(xml.StartElement).Attr
		}
	}
	return t.Attr
}

// Parse reads a document. One with a DOCTYPE is refused, so no entity is ever fetched or expanded.
func Parse(text string) (*Node, error) {
	decoder := newDecoder(strings.NewReader(text))
	b := builder{open: &Node{}}
	for {
		start := decoder.InputOffset()
		token, err := decoder.RawToken()
		switch {
		case errors.Is(err, io.EOF) && b.depth > 0:
			return nil, malformed("the element " + b.open.FullName() + " is never closed")
		case errors.Is(err, io.EOF) && b.roots != 1:
			return nil, malformed(fmt.Sprintf("it needs one outermost element, and has %d", b.roots))
		case errors.Is(err, io.EOF):
			return b.open, nil
		case err != nil:
			return nil, malformed(err)
		}
		if err := b.take(token, text[start:decoder.InputOffset()], start == 0); err != nil {
			return nil, err
		}
	}
}

type builder struct {
	open                *Node
	count, depth, roots int
}

func (b *builder) add(to *[]*Node, n *Node) {
	b.count++
	n.Parent, n.order, *to = b.open, b.count, append(*to, n)
}

func (b *builder) take(token xml.Token, written string, first bool) error {
	children := &b.open.Children
	switch t := token.(type) {
	case xml.StartElement:
		return b.start(t, written)
	case xml.EndElement:
		if b.open.Name != t.Name.Local || b.open.Prefix != t.Name.Space {
			return malformed(written + " closes no element")
		}
		b.open, b.depth = b.open.Parent, b.depth-1
	case xml.CharData:
		switch last := len(*children) - 1; {
		case b.depth == 0 && strings.Trim(written, spaces) != "":
			return malformed("there is text outside its element")
		case b.depth == 0 || len(t) == 0:
		case last >= 0 && (*children)[last].Kind == Text:
			(*children)[last].Value += string(t)
		default:
			b.add(children, &Node{Kind: Text, Value: string(t)})
		}
	case xml.Comment:
		b.add(children, &Node{Kind: Comment, Value: string(t)})
	case xml.ProcInst:
		if !strings.EqualFold(t.Target, "xml") {
			b.add(children, &Node{Kind: Instruction, Name: t.Target, Value: string(t.Inst)})
		} else if !first {
			return malformed("its declaration is not at the start")
		}
	default:
		return diag.Unsupported("XML with a DOCTYPE")
	}
	return nil
}

func (b *builder) start(t xml.StartElement, written string) error {
	if b.depth++; b.depth == 1 {
		b.roots++
	} else if b.depth > deepest {
		return tooDeep()
	}
	element := &Node{Kind: Element, Prefix: t.Name.Space, Name: t.Name.Local}
	b.add(&b.open.Children, element)
	b.open = element
	t.Attr = attributesOf(t, []byte(written))
	// Java holds attributes in the order of their names.
	slices.SortFunc(t.Attr, func(a, b xml.Attr) int {
		return strings.Compare(a.Name.Space+a.Name.Local, b.Name.Space+b.Name.Local)
	})
	for i, a := range t.Attr {
		if i > 0 && t.Attr[i-1].Name == a.Name {
			return malformed("an element has the attribute " + a.Name.Local + " twice")
		}
		b.add(&element.Attributes, &Node{Kind: Attribute, Prefix: a.Name.Space, Name: a.Name.Local, Value: a.Value})
	}
	return nil
}

const spaces = " \t\r\n"

// FullName returns the name with its prefix.
func (n *Node) FullName() string {
	if n.Prefix == "" {
		return n.Name
	}
	return n.Prefix + ":" + n.Name
}

// isNamespace reports whether an attribute declares a namespace.
func (n *Node) isNamespace() bool { return n.Prefix == "xmlns" || n.FullName() == "xmlns" }

// String returns the node's value, or the text within it.
func (n *Node) String() string {
	parts := []string{n.Value}
	for _, inner := range n.descendants(nil) {
		if inner.Kind == Text {
			parts = append(parts, inner.Value)
		}
	}
	return strings.Join(parts, "")
}

func (n *Node) descendants(found []*Node) []*Node {
	for _, child := range n.Children {
		found = child.descendants(append(found, child))
	}
	return found
}
