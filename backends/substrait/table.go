package substrait

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/plan"
)

// table is a lowered relation, and the field that holds each of its columns. It may have fields that hold none,
// so dropping or renaming columns costs no relation.
type table struct {
	rel    *pb.Rel
	fields map[plan.ColumnID]int32
	width  int32
}

// computed is a column with its lowered value.
type computed struct {
	column *plan.Column
	value  *pb.Expression
}

// newTable returns a relation whose fields are the columns.
func newTable(rel *pb.Rel, columns []*plan.Column) *table {
	t := &table{rel: rel, fields: make(map[plan.ColumnID]int32, len(columns)), width: int32(len(columns))}
	for i, c := range columns {
		t.fields[c.ID] = int32(i)
	}
	return t
}

func (t *table) scope(outer *scope) *scope { return &scope{outer: outer, fields: t.fields} }

var emitAll = &pb.RelCommon_Direct_{Direct: &pb.RelCommon_Direct{}}

func direct() *pb.RelCommon { return &pb.RelCommon{EmitKind: emitAll} }

func emit(mapping []int32) *pb.RelCommon {
	return &pb.RelCommon{EmitKind: &pb.RelCommon_Emit_{Emit: &pb.RelCommon_Emit{OutputMapping: mapping}}}
}

func (t *table) filter(condition *pb.Expression) *table {
	t.rel = &pb.Rel{RelType: &pb.Rel_Filter{Filter: &pb.FilterRel{Common: direct(), Input: t.rel, Condition: condition}}}
	return t
}

// extend appends fields.
func (t *table) extend(items []computed) *table {
	if len(items) == 0 {
		return t
	}
	project := &pb.ProjectRel{Common: direct(), Input: t.rel}
	for _, item := range items {
		project.Expressions = append(project.Expressions, item.value)
		t.fields[item.column.ID] = t.width
		t.width++
	}
	t.rel = &pb.Rel{RelType: &pb.Rel_Project{Project: project}}
	return t
}

// keep makes the columns the only fields, in their order.
func (t *table) keep(columns []*plan.Column) *table {
	mapping, unchanged := make([]int32, len(columns)), int(t.width) == len(columns)
	for i, c := range columns {
		mapping[i] = t.fields[c.ID]
		unchanged = unchanged && int(mapping[i]) == i
	}
	if unchanged {
		return newTable(t.rel, columns)
	}
	project := t.rel.GetProject()
	if project == nil {
		project = &pb.ProjectRel{Input: t.rel, Expressions: xslices.Map(mapping, field)}
		for i := range mapping {
			mapping[i] = t.width + int32(i)
		}
	} else if earlier := project.Common.GetEmit(); earlier != nil {
		mapping = xslices.Map(mapping, func(i int32) int32 { return earlier.OutputMapping[i] })
	}
	project.Common = emit(mapping)
	return newTable(&pb.Rel{RelType: &pb.Rel_Project{Project: project}}, columns)
}

// beside appends the fields of the right side of a join.
func (t *table) beside(right *table) *table {
	for id, ordinal := range right.fields {
		t.fields[id] = t.width + ordinal
	}
	t.width += right.width
	return t
}
