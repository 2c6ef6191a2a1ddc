// Package parquet reads and writes Parquet files as Spark does. It also tells which files an engine may read by itself.
package parquet

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
)

// The keys that Spark puts in a footer.
const (
	sparkSchemaKey      = "org.apache.spark.sql.parquet.row.metadata"
	sparkLegacyInt96Key = "org.apache.spark.legacyINT96"
)

// Footer is what planning needs to know of a file. It is immutable.
type Footer struct {
	// Rows is how many rows the row groups hold.
	Rows int64

	layout     [sha256.Size]byte
	names      []string // of the columns
	name       string
	root       *node
	declared   *types.Type // Spark's own schema, which alone tells an interval from an integer
	writer     sparkWriter
	ordinary   bool // see isOrdinary
	safeChunks []span
}

// node is a group or a leaf of a file's schema.
type node struct {
	name     string
	path     string
	ordinal  int   // within its group
	id       int32 // negative if it has none
	logical  schema.LogicalType
	repeated bool
	// definition and repetition are the levels at which the node has a value, and at which it repeats.
	definition, repetition int16
	children               []*node

	// The rest is of leaves.
	physical pq.Type
	column   int
	chunks   chunkFacts
}

func (n *node) isLeaf() bool { return n.children == nil }

// open reads the footer of a file. The name is for messages.
func open(name string, data io.ReaderAt, size int64) (_ *Footer, _ *file.Reader, err error) {
	defer blame(&err, diag.FailedReadFileCannotReadFileFooter, name+" is no Parquet file, or is damaged")
	properties := pq.NewReaderProperties(nil)
	// A column is read page by page, and not a whole chunk at once.
	properties.BufferedStreamEnabled = true
	reader, err := file.NewParquetReader(io.NewSectionReader(data, 0, size), file.WithReadProps(properties))
	if err != nil {
		return nil, nil, err
	}
	meta := reader.MetaData()
	f := &Footer{name: name, root: &node{}, writer: writerOf(meta.KeyValueMetadata())}
	tree := treeBuilder{}
	tree.addChildren(f.root, meta.Schema.Root())
	f.layout = sha256.Sum256([]byte(tree.layout.String()))
	for _, column := range f.root.children {
		f.names = append(f.names, column.name)
	}
	for _, group := range meta.RowGroups {
		if group.NumRows < 0 || len(group.Columns) != len(tree.leaves) {
			return nil, nil, errors.New("a row group does not fit the schema")
		}
		f.Rows += group.NumRows
	}
	for _, leaf := range tree.leaves {
		d, isDecimal := leaf.logical.(schema.DecimalLogicalType)
		if isDecimal && (d.Precision() < 1 || d.Scale() < 0 || d.Scale() > d.Precision()) {
			return nil, nil, fmt.Errorf("the column %s is %s", leaf.path, d)
		}
		var spans []span
		if leaf.chunks, spans = surveyChunks(meta, leaf, size); leaf.chunks.safe {
			f.safeChunks = append(f.safeChunks, spans...)
		}
	}
	f.declared, f.ordinary = declaredSchema(meta), isOrdinary(f, meta)
	return f, reader, nil
}

// blame, when deferred, gives a failure of the library Spark's condition. The library panics on some damaged files.
func blame(err *error, code diag.Code, place string) {
	switch raised := recover().(type) {
	case nil:
	case error:
		*err = raised
	default:
		*err = fmt.Errorf("%v", raised)
	}
	if _, isOurs := errors.AsType[*diag.Diagnostic](*err); *err != nil && !isOurs {
		*err = diag.New(code, "%s: %s", place, validText((*err).Error()))
	}
}

// validText mends text from a file as Java does, since no name or message may hold bytes that are not UTF-8.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func declaredSchema(meta *metadata.FileMetaData) *types.Type {
	text := meta.KeyValueMetadata().FindValue(sparkSchemaKey)
	if text == nil {
		return nil
	}
	declared, err := types.FromJSON(*text)
	if err != nil || declared.Kind != types.KindStruct || len(declared.Fields) != meta.Schema.Root().NumFields() {
		return nil
	}
	return declared.Plain().AsNullable()
}

type treeBuilder struct {
	leaves []*node
	layout strings.Builder
}

func (b *treeBuilder) addChildren(parent *node, group *schema.GroupNode) {
	parent.children = make([]*node, group.NumFields())
	for i := range parent.children {
		field := group.Field(i)
		n := &node{
			name: validText(field.Name()), path: validText(field.Path()), ordinal: i, id: field.FieldID(),
			logical:    field.LogicalType(),
			repeated:   field.RepetitionType() == pq.Repetitions.Repeated,
			definition: parent.definition, repetition: parent.repetition,
		}
		if field.RepetitionType() != pq.Repetitions.Required {
			n.definition++
		}
		if n.repeated {
			n.repetition++
		}
		fmt.Fprintf(&b.layout, "(%q %d %t %s ", field.Name(), n.id, n.repeated, n.logical)
		switch field := field.(type) {
		case *schema.GroupNode:
			b.addChildren(n, field)
		case *schema.PrimitiveNode:
			n.physical, n.column = field.PhysicalType(), len(b.leaves)
			b.leaves = append(b.leaves, n)
			b.layout.WriteString(n.physical.String())
		}
		b.layout.WriteByte(')')
		parent.children[i] = n
	}
}
