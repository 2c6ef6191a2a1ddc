package substrait

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/ir/ingress"
)

var saveKinds = map[pb.WriteRel_CreateMode]ingress.SaveKind{
	pb.WriteRel_CREATE_MODE_UNSPECIFIED:       ingress.SaveCreate,
	pb.WriteRel_CREATE_MODE_ERROR_IF_EXISTS:   ingress.SaveCreate,
	pb.WriteRel_CREATE_MODE_IGNORE_IF_EXISTS:  ingress.SaveIgnore,
	pb.WriteRel_CREATE_MODE_APPEND_IF_EXISTS:  ingress.SaveAppend,
	pb.WriteRel_CREATE_MODE_REPLACE_IF_EXISTS: ingress.SaveOverwrite,
}

func (d *decoder) write(w *pb.WriteRel) ingress.Command {
	switch {
	case w.GetExtensionTable() != nil:
		panic(d.unsupported(w, "a write to an extension_table"))
	case w.Output == pb.WriteRel_OUTPUT_MODE_MODIFIED_RECORDS || w.Common.GetEmit() != nil:
		panic(d.unsupported(w, "a write that has output"))
	}
	name, schema, meta := d.path(w, w.GetNamedTable().GetNames()), d.schema(w, w.TableSchema), d.meta(w)
	rows := d.query(w, w.Input, w.TableSchema.Names)
	if rows.width != len(schema.Fields) {
		panic(d.invalid(w, "a write has %d fields, and its table %d", rows.width, len(schema.Fields)))
	}
	project := &ingress.Project{Meta: meta, Input: rows.rel}
	for i, field := range schema.Fields {
		column := strict("the column "+field.Name, &ingress.InputColumn{Meta: meta, Index: i})
		column.Result = field.Type
		project.Items = append(project.Items, &ingress.Alias{Meta: meta, Input: column, Names: []string{field.Name}})
	}
	switch {
	case w.Op == pb.WriteRel_WRITE_OP_CTAS:
		return &ingress.Save{Meta: meta, Table: name, Format: d.format, Mode: saveKinds[w.CreateMode], Query: project}
	case w.Op == pb.WriteRel_WRITE_OP_INSERT && w.CreateMode == pb.WriteRel_CREATE_MODE_UNSPECIFIED:
		return &ingress.Insert{Meta: meta, Table: name, ByName: true, Query: project}
	}
	panic(d.unsupported(w, "%s with %s", w.Op, w.CreateMode))
}

func (d *decoder) ddl(ddl *pb.DdlRel) ingress.Command {
	switch {
	case ddl.GetExtensionObject() != nil:
		panic(d.unsupported(ddl, "DDL for an extension_object"))
	case ddl.TableDefaults != nil:
		panic(d.unsupported(ddl, "table_defaults"))
	case ddl.Common.GetEmit() != nil:
		panic(d.unsupported(ddl, "DDL that has output"))
	}
	name, meta := d.path(ddl, ddl.GetNamedObject().GetNames()), d.meta(ddl)
	isTable, isView := ddl.Object == pb.DdlRel_DDL_OBJECT_TABLE, ddl.Object == pb.DdlRel_DDL_OBJECT_VIEW
	drops := ddl.Op == pb.DdlRel_DDL_OP_DROP || ddl.Op == pb.DdlRel_DDL_OP_DROP_IF_EXIST
	creates := ddl.Op == pb.DdlRel_DDL_OP_CREATE || ddl.Op == pb.DdlRel_DDL_OP_CREATE_OR_REPLACE
	switch {
	case drops && (isTable || isView):
		drop := &ingress.DropObject{Meta: meta, Kind: ingress.ObjectTable, Name: name}
		if isView {
			drop.Kind = ingress.ObjectView
		}
		drop.IfExists = ddl.Op == pb.DdlRel_DDL_OP_DROP_IF_EXIST
		return drop
	case creates && isTable && ddl.ViewDefinition == nil:
		create := &ingress.CreateTable{
			Meta: meta, Name: name, Format: d.format, Replace: ddl.Op == pb.DdlRel_DDL_OP_CREATE_OR_REPLACE,
		}
		for i, field := range d.schema(ddl, ddl.TableSchema).Fields {
			if isNarrower(ddl.TableSchema.Struct.Types[i]) {
				panic(d.unsupported(ddl, "the length or the precision of the column %s", field.Name))
			}
			create.Columns = append(create.Columns,
				&ingress.ColumnDefinition{Meta: meta, Name: field.Name, Type: field.Type, NotNull: !field.Nullable})
		}
		return create
	}
	panic(d.unsupported(ddl, "%s of a %s", ddl.Op, ddl.Object))
}
