package inspect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/internal/lineage"
)

// Dataset describes a source, without its secrets.
func Dataset(source *plan.Source) evidence.Dataset {
	dataset := evidence.Dataset{
		Name: lineage.DatasetName(source), Kind: evidence.DatasetTable, Format: source.Format, Paths: source.PublicPaths(),
		Options: redacted(source.Options), Fields: datasetFields(source.Schema),
	}
	if len(source.Name) == 0 {
		dataset.Kind = evidence.DatasetFiles
	}
	return dataset
}

// writeOf returns where a plan's rows go, or nil if it writes none.
func writeOf(authored *plan.Plan) *evidence.Write {
	write := authored.Write()
	if write == nil || write.Mode == plan.WriteKeep {
		return nil
	}
	target := write.Target
	record := &evidence.Write{Dataset: Dataset(target), Mode: string(write.Mode), PartitionedBy: target.PartitionedBy}
	if write.Table == nil && target.Format == "" {
		record.Dataset.Kind = evidence.DatasetClient
	}
	if write.Upkeep != nil {
		record.Statement = string(write.Verb)
	}
	var folders []string
	for _, name := range target.PartitionedBy {
		if value, isFixed := write.Partition[name]; isFixed {
			folders = append(folders, name+"="+value)
		}
	}
	record.Partition = strings.Join(folders, "/")
	if write.Input != nil {
		for _, field := range target.Schema.Fields {
			record.Columns = append(record.Columns, types.ShownName(field.Name))
		}
	}
	return record
}

// definitionOf returns what a plan does to a table or a permanent view, or nil.
func definitionOf(authored *plan.Plan) *evidence.Definition {
	if authored == nil {
		return nil
	}
	change, ok := authored.Root.(*plan.CatalogChange)
	if write := authored.Write(); write != nil && write.Upkeep != nil && write.Upkeep.After != nil {
		before, after := write.Upkeep.Before, write.Upkeep.After
		change, ok = &plan.CatalogChange{Kind: plan.ChangeAlter, Name: after.Name, Before: before, After: after}, true
	}
	if !ok || change.Kind == plan.ChangeNone || change.Name.IsTemporary() || change.Name.IsFunction ||
		cmp.Or(change.After, change.Before) == nil {
		return nil
	}
	table := cmp.Or(change.After, change.Before)
	record := &evidence.Definition{Action: evidence.DatasetActionCreate, Dataset: *describe(table), Managed: table.Managed}
	record.PartitionedBy = table.Source.PartitionedBy
	switch {
	case change.Kind == plan.ChangeDrop:
		record.Action = evidence.DatasetActionDrop
	case change.Kind == plan.ChangeAlter && table.Name != change.Name:
		record.Action, record.Before = evidence.DatasetActionRename, describe(change.Before)
	case change.Kind == plan.ChangeAlter:
		record.Action = evidence.DatasetActionAlter
		if change.Before != nil && len(change.Before.Schema().Fields) >= len(record.Dataset.Fields) {
			record.Before = describe(change.Before)
		}
	}
	return record
}

func describe(table *plan.Table) *evidence.Dataset {
	source := *table.Source
	source.Name = table.Name.Qualified()
	dataset := Dataset(&source)
	if table.IsView() {
		dataset.Kind = evidence.DatasetView
	}
	return &dataset
}

func (in *inspector) locate(paths []string) {
	switch {
	case paths == nil:
	case in.Write != nil:
		in.Write.Dataset.Paths = paths
	case in.Definition != nil:
		in.Definition.Dataset.Paths = paths
	}
}

// unlistedOf returns a change that would break readers, and that the catalog has no table to show for.
func unlistedOf(unit *passes.Unit) *evidence.UnlistedChange {
	if unit.Authored == nil || unit.Ingress == nil {
		return nil
	}
	change, ok := unit.Authored.Root.(*plan.CatalogChange)
	if !ok || change.Name.IsTemporary() || change.Name.IsFunction || cmp.Or(change.After, change.Before) != nil {
		return nil
	}
	record := &evidence.UnlistedChange{Name: lineage.DatasetName(&plan.Source{Name: change.Name.Qualified()})}
	switch c := unit.Ingress.Root.(type) {
	case *ingress.DropObject:
		if c.Temporary {
			return nil
		}
		record.Action, record.Text = evidence.DatasetActionDrop, "drop "+string(c.Kind)
		if c.Kind != ingress.ObjectTable && c.Kind != ingress.ObjectView {
			record.Name = string(c.Kind) + " " + strings.Join(c.Name, ".")
		}
	case *ingress.RenameTable:
		record.Action, record.Text = evidence.DatasetActionRename, "rename to "+strings.Join(c.To, ".")
	case *ingress.ChangeColumns:
		if !c.Drop && c.To == "" && c.Type == nil {
			return nil
		}
		record.Action, record.Text = evidence.DatasetActionAlter, columnChange(c)
	default:
		return nil
	}
	return record
}

func columnChange(c *ingress.ChangeColumns) string {
	var names []string
	for _, column := range c.Columns {
		names = append(names, strings.Join(column.Parts, "."))
	}
	columns := "column " + strings.Join(names, ", ")
	switch {
	case c.Drop:
		return "drop " + columns
	case c.Type != nil:
		return "change " + columns + " to " + strings.TrimSpace(c.To+" "+c.Type.String())
	}
	return "rename " + columns + " to " + c.To
}

// HasResult reports whether a request returned or wrote the rows of a query. Making a view, for one, does not.
func HasResult(in *evidence.PlanInspection) bool {
	return in.Lineage != nil && (in.Write != nil || in.Purpose == evidence.PurposeRows && in.Definition == nil)
}

// ResultNames names results in turn: after the dataset that is written, or else "result", "result 2" and so on.
type ResultNames struct{ unwritten int }

// Next returns the name of the next request's result.
func (n *ResultNames) Next(in *evidence.PlanInspection) string {
	if in.Write != nil {
		return in.Write.Dataset.Name
	}
	if n.unwritten++; n.unwritten == 1 {
		return "result"
	}
	return fmt.Sprintf("result %d", n.unwritten)
}

func datasetFields(schema *types.Type) []evidence.DatasetField {
	fields := make([]evidence.DatasetField, len(schema.Fields))
	for i, f := range schema.Fields {
		fields[i] = evidence.DatasetField{Name: types.ShownName(f.Name), Type: f.Type.String(), Nullable: f.Nullable}
	}
	return fields
}
