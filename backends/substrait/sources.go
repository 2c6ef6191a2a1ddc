package substrait

import (
	"fmt"
	"maps"
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// read leaves it to the consumer to skip unused columns: some ignore a projection mask, and would then read the wrong
// ones.
func (l *lowering) read(n *plan.Read) *table {
	if n.Source.HasFacts {
		panic(diag.New(diag.IncqlUncovered, "a Substrait read cannot tell the file of a row").At(n.Origin()))
	}
	schema, fields := n.Source.Schema, n.Fields
	if l.consumer != nil && l.reads(function.ReadsColumnsByName) {
		schema, fields = neededColumns(n)
	}
	for _, c := range n.Columns {
		l.checkType(c.Type)
	}
	read := &pb.ReadRel{
		Common: direct(), BaseSchema: l.schema(schema),
		ReadType: &pb.ReadRel_NamedTable_{NamedTable: &pb.ReadRel_NamedTable{Names: l.tableName(n.Source)}},
	}
	t := &table{
		rel: &pb.Rel{RelType: &pb.Rel_Read{Read: read}}, fields: map[plan.ColumnID]int32{}, width: int32(len(schema.Fields)),
	}
	for i, c := range n.Columns {
		t.fields[c.ID] = int32(fields[i])
	}
	return t
}

// neededColumns returns those of a read, and the place of each among them. All are nullable, as the consumer's may be.
func neededColumns(n *plan.Read) (*types.Type, []int) {
	needed := slices.Compact(slices.Sorted(slices.Values(n.Fields)))
	schema := xslices.Map(needed, func(i int) types.Field {
		return types.Field{Name: n.Source.Schema.Fields[i].Name, Type: n.Source.Schema.Fields[i].Type, Nullable: true}
	})
	return types.Struct(schema...), xslices.Map(n.Fields, func(i int) int { return slices.Index(needed, i) })
}

// tableName numbers the files that a query named by path, since paths and options may hold secrets.
func (l *lowering) tableName(source *plan.Source) []string {
	if l.consumer != nil && len(source.Name) == 2 && source.Name[0] == plan.DefaultNamespace {
		return source.Name[1:] // each consumer has its own name for the default
	} else if len(source.Name) > 0 {
		return source.Name
	}
	i := slices.IndexFunc(l.files, func(other *plan.Source) bool {
		return other.Format == source.Format && slices.Equal(other.Paths, source.Paths) &&
			maps.Equal(other.Options, source.Options) && other.Schema.Equal(source.Schema)
	})
	if i < 0 {
		i, l.files = len(l.files), append(l.files, source)
	}
	name := fmt.Sprintf("%s_%d", source.Format, i+1)
	if l.consumer != nil {
		return []string{name}
	}
	return []string{"files", name}
}

func (l *lowering) virtualTable(columns []*plan.Column, rows []*pb.Expression_Nested_Struct) *table {
	l.need(function.ReadsValues)
	for _, c := range columns {
		l.checkType(c.Type)
	}
	return newTable(&pb.Rel{RelType: &pb.Rel_Read{Read: &pb.ReadRel{
		Common: direct(), BaseSchema: l.schema(plan.Schema(columns)),
		ReadType: &pb.ReadRel_VirtualTable_{VirtualTable: &pb.ReadRel_VirtualTable{Expressions: rows}},
	}}}, columns)
}

func (l *lowering) values(n *plan.Values, outer *scope) *table {
	return l.virtualTable(n.Columns, xslices.Map(n.Rows, func(row []plan.Expr) *pb.Expression_Nested_Struct {
		cells := make([]*pb.Expression, len(row))
		for i, e := range row {
			cells[i] = l.held(e, n.Columns[i].Nullable, &scope{outer: outer})
		}
		return &pb.Expression_Nested_Struct{Fields: cells}
	}))
}

func (l *lowering) local(n *plan.Local) *table {
	var rows []*pb.Expression_Nested_Struct
	for _, stream := range n.Streams {
		_, batches, err := arrowtypes.Decode(stream)
		if err != nil {
			panic(diag.From(err))
		}
		for _, batch := range batches {
			for _, row := range arrowtypes.Rows(batch, plan.Schema(n.Columns)) {
				cells := make([]*pb.Expression, len(row))
				for i, c := range n.Columns {
					cells[i] = l.constant(row[i], c.Type, c.Nullable)
				}
				rows = append(rows, &pb.Expression_Nested_Struct{Fields: cells})
			}
		}
	}
	return l.virtualTable(n.Columns, rows)
}

func (l *lowering) reference(n *plan.Ref) *table {
	d := l.definitions[n.Definition]
	reference := &pb.Rel{RelType: &pb.Rel_Reference{Reference: &pb.ReferenceRel{SubtreeOrdinal: d.ordinal}}}
	t := newTable(reference, d.body.Output())
	if !l.reads(function.ReadsReferences) {
		t = l.relation(d.body, nil)
	}
	fields := make(map[plan.ColumnID]int32, len(n.Columns))
	for i, c := range n.Columns {
		fields[c.ID] = t.fields[n.Sources[i]]
	}
	t.fields = fields
	return t
}
