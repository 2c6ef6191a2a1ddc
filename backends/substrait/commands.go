package substrait

import (
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// IsDefinition reports whether a plan makes, changes or drops a table or a permanent view.
func IsDefinition(p *plan.Plan) bool {
	change, ok := p.Root.(*plan.CatalogChange)
	return ok && change.Kind != plan.ChangeNone && change.Name.Object != "" &&
		!change.Name.IsTemporary() && !change.Name.IsFunction
}

func (l *lowering) root(root plan.Relation) *pb.Rel {
	switch n := root.(type) {
	case *plan.Write:
		l.need(function.ReadsCommands)
		return &pb.Rel{RelType: &pb.Rel_Write{Write: l.write(n)}}
	case *plan.CatalogChange:
		l.need(function.ReadsCommands)
		return &pb.Rel{RelType: &pb.Rel_Ddl{Ddl: l.change(n)}}
	}
	return l.exactly(root, nil)
}

func noRelFor(root plan.Relation, what string) *diag.Diagnostic {
	return diag.New(diag.IncqlUncovered, "Substrait has no relation for %s", what).At(root.Info().Origin())
}

var createModes = map[plan.WriteKind]pb.WriteRel_CreateMode{
	plan.WriteCreate:    pb.WriteRel_CREATE_MODE_ERROR_IF_EXISTS,
	plan.WriteIgnore:    pb.WriteRel_CREATE_MODE_IGNORE_IF_EXISTS,
	plan.WriteAppend:    pb.WriteRel_CREATE_MODE_APPEND_IF_EXISTS,
	plan.WriteOverwrite: pb.WriteRel_CREATE_MODE_REPLACE_IF_EXISTS,
}

// write takes a path, like a read, for a table that the consumer knows by its number.
func (l *lowering) write(n *plan.Write) *pb.WriteRel {
	mode, fits := createModes[n.Mode]
	switch {
	case n.Upkeep != nil:
		panic(noRelFor(n, string(n.Verb)))
	case formats.Named(n.Target.Format).Logged: // only its log has its rules
		panic(noRelFor(n, "a commit to a Delta table"))
	case n.Input == nil:
		panic(noRelFor(n, "removing rows"))
	case !fits:
		panic(noRelFor(n, "a write in the mode "+string(n.Mode)))
	case n.Mode == plan.WriteOverwrite && len(n.Partition) > 0:
		panic(noRelFor(n, "overwriting some partitions"))
	}
	input := n.Input
	if n.ByTask { // the consumer chooses its own files
		stored := &plan.Project{Meta: n.Meta, Input: input}
		for _, column := range n.Stored() {
			stored.Items = append(stored.Items, column.Pass())
		}
		input = stored
	}
	write := &pb.WriteRel{
		Input: l.exactly(input, nil), TableSchema: l.schema(n.Target.Schema),
		WriteType: &pb.WriteRel_NamedTable{NamedTable: &pb.NamedObjectWrite{Names: l.tableName(n.Target)}},
		Op:        pb.WriteRel_WRITE_OP_CTAS, CreateMode: mode, Output: pb.WriteRel_OUTPUT_MODE_NO_OUTPUT,
	}
	if n.Table != nil && !n.Declares && n.Mode == plan.WriteAppend {
		write.Op, write.CreateMode = pb.WriteRel_WRITE_OP_INSERT, pb.WriteRel_CREATE_MODE_UNSPECIFIED
	}
	return write
}

var ddlOperations = map[plan.ChangeKind]pb.DdlRel_DdlOp{
	plan.ChangeCreate:  pb.DdlRel_DDL_OP_CREATE,
	plan.ChangeReplace: pb.DdlRel_DDL_OP_CREATE_OR_REPLACE,
	plan.ChangeAlter:   pb.DdlRel_DDL_OP_ALTER,
	plan.ChangeDrop:    pb.DdlRel_DDL_OP_DROP,
}

func (l *lowering) change(n *plan.CatalogChange) *pb.DdlRel {
	table := n.After
	switch {
	case !IsDefinition(&plan.Plan{Root: n}):
		panic(noRelFor(n, "a change of anything but a table or a permanent view"))
	case table == nil:
		table = n.Before
	case table.Name != n.Name:
		panic(noRelFor(n, "renaming"))
	case n.IfAbsent:
		panic(noRelFor(n, "IF NOT EXISTS"))
	case hasDefaults(table):
		panic(noRelFor(n, "the default of a column"))
	}
	ddl := &pb.DdlRel{
		WriteType:   &pb.DdlRel_NamedObject{NamedObject: &pb.NamedObjectWrite{Names: n.Name.Path()}},
		TableSchema: l.schema(table.Schema()), Object: pb.DdlRel_DDL_OBJECT_TABLE, Op: ddlOperations[n.Kind],
	}
	if table.IsView() {
		ddl.Object = pb.DdlRel_DDL_OBJECT_VIEW
	}
	if n.Query != nil {
		ddl.ViewDefinition = l.exactly(n.Query, nil)
	}
	return ddl
}

func hasDefaults(table *plan.Table) bool {
	return slices.ContainsFunc(table.Schema().Fields, func(f types.Field) bool {
		return strings.Contains(f.Metadata, `"CURRENT_DEFAULT"`)
	})
}
