package substrait

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

// read filters before it projects, since both filters count the fields of the base schema.
func (d *decoder) read(read *pb.ReadRel, outer *scope) table {
	schema, meta := d.schema(read, read.BaseSchema), d.meta(read)
	t := table{width: len(schema.Fields)}
	switch k := read.ReadType.(type) {
	case *pb.ReadRel_NamedTable_:
		t.rel = &ingress.DeclaredTable{Meta: meta, Name: d.path(read, k.NamedTable.Names), Schema: schema}
	case *pb.ReadRel_VirtualTable_:
		rows := d.virtualTable(k.VirtualTable, schema, outer)
		t.rel = &ingress.Labeled{Meta: meta, Input: rows, Names: read.BaseSchema.Names}
	default:
		panic(d.invalid(read, "a read names nothing"))
	}
	for _, filter := range []*pb.Expression{read.Filter, read.BestEffortFilter} {
		if filter != nil {
			t = t.filter(d.expr(read, filter, t.scope(outer)))
		}
	}
	if read.Projection.GetSelect() == nil {
		return t
	}
	var items []ingress.Expr
	for _, item := range read.Projection.Select.StructItems {
		if item.Child != nil {
			panic(d.unsupported(item, "a projection of the parts of a column"))
		} else if item.Field < 0 || int(item.Field) >= t.width {
			panic(d.invalid(item, "there is no field %d among %d", item.Field, t.width))
		}
		items = append(items, &ingress.InputColumn{Meta: meta, Index: int(item.Field)})
	}
	return d.project(meta, t, items)
}

func (d *decoder) path(at proto.Message, names []string) ingress.Path {
	if len(names) == 0 {
		panic(d.invalid(at, "a table has no name"))
	}
	return names
}

func (d *decoder) virtualTable(virtual *pb.ReadRel_VirtualTable, schema *types.Type, outer *scope) ingress.Relation {
	meta := d.meta(virtual)
	values := &ingress.Values{Meta: meta}
	add := func(at proto.Message, row []ingress.Expr) {
		if len(row) != len(schema.Fields) {
			panic(d.invalid(at, "a row has %d values, and its schema %d fields", len(row), len(schema.Fields)))
		}
		for i, cell := range row {
			row[i] = cellOf(schema.Fields[i], cell)
		}
		values.Rows = append(values.Rows, row)
	}
	for _, row := range virtual.Values { //nolint:staticcheck // producers still write it
		var cells []ingress.Expr
		for _, cell := range row.Fields {
			cells = append(cells, d.literal(row, cell))
		}
		add(row, cells)
	}
	if len(values.Rows) > 0 && len(virtual.Expressions) > 0 {
		panic(d.invalid(virtual, "a virtual table has both values and expressions"))
	}
	for _, row := range virtual.Expressions {
		add(row, d.exprs(row.Fields, &scope{outer: outer}))
	}
	if len(values.Rows) == 0 {
		return &ingress.Local{Meta: meta, Schema: schema}
	}
	return values
}

// cellOf holds a value to the type of its column, and gives its fields their names.
func cellOf(column types.Field, cell ingress.Expr) ingress.Expr {
	if literal, ok := cell.(*ingress.Literal); ok && literal.Type.Equal(column.Type) {
		return cell
	}
	checked := strict("a value of a virtual table", cell)
	checked.Result = column.Type
	if !column.Type.IsNested() {
		return checked
	}
	return strict("cast", castTo(column.Type, checked, checked.Meta))
}
