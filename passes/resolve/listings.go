package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
)

func (r *resolver) show(c *ingress.Show) *answer {
	switch c.Kind {
	case ingress.ObjectTable, ingress.ObjectView:
		output := newAnswer(textField("namespace"), textField(string(c.Kind)+"Name"), flagField("isTemporary"))
		for _, rel := range r.relations(c.Database, c.Pattern) {
			if c.Kind == ingress.ObjectTable || rel.isView() {
				output.with(rel.Name.Namespace, rel.Name.Object, rel.View != nil)
			}
		}
		return output
	case ingress.ObjectDatabase:
		parent := r.session.Namespace.Parent()
		if c.Database != nil {
			parent = plan.TableName{}.Child(strings.Join(c.Database, "."))
		}
		if !r.hasNamespace(parent) {
			r.requireNamespace(r.namespaceName(c.Database))
			return listed("namespace", nil, nil) // databases do not nest
		}
		return listed("namespace", r.childNames(parent), c.Pattern)
	case ingress.ObjectCatalog:
		return listed("catalog", r.childNames(plan.TableName{}), c.Pattern)
	case ingress.ObjectFunction:
		return listed("function", r.shownFunctions(c), nil)
	}
	panic(diag.Unsupported("listing each %s", c.Kind))
}

func (r *resolver) showColumns(c *ingress.ShowColumns) *answer {
	output := newAnswer(textField("col_name"))
	for _, f := range r.requireObject(c.Table).schema().Fields {
		output.with(f.Name)
	}
	return output
}

func listed(column string, names []string, pattern *string) *answer {
	output := newAnswer(textField(column))
	for _, name := range names {
		if fitsPattern(pattern, name) {
			output.with(name)
		}
	}
	return output
}

// relations lists the tables and views of a database, and then the session's temporary views.
func (r *resolver) relations(in ingress.Path, pattern *string) (found []*Object) {
	parent := r.namespaceName(in)
	names := slices.Sorted(maps.Keys(r.session.GlobalViews))
	if parent.Namespace != plan.GlobalNamespace {
		names = r.childNames(r.requireNamespace(parent))
	}
	for _, name := range names {
		if fitsPattern(pattern, name) {
			listed := &Object{Name: parent.Child(name), Table: &plan.Table{}}
			// A file that cannot be read is a table all the same.
			_ = catching(func() { listed = cmp.Or(r.findQualified(listed.Name), listed) })
			found = append(found, listed)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.session.Views)) {
		if fitsPattern(pattern, name) {
			found = append(found, r.findObject(ingress.Path{name}))
		}
	}
	return found
}

func (r *resolver) functionNames(pattern *string) []string {
	names := slices.AppendSeq(function.Names(), maps.Keys(r.session.Functions))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !fitsPattern(pattern, name) })
}

// storedFunctions returns the names of a database's functions.
func (r *resolver) storedFunctions(database plan.TableName) (names []plan.TableName) {
	if database.IsFunction = true; r.Catalog != nil && database.Namespace != "" {
		names = append(names, diag.Must(r.Catalog.List(r.ctx(), database))...)
	}
	return names
}

func (r *resolver) shownFunctions(c *ingress.Show) []string {
	names := slices.DeleteFunc(r.functionNames(c.Pattern), func(name string) bool {
		return c.Maker != "" && (r.session.Functions[name] != nil) != (c.Maker == ingress.MakerUser)
	})
	for _, name := range r.storedFunctions(r.requireNamespace(r.namespaceName(c.Database))) {
		if c.Maker != ingress.MakerSystem && fitsPattern(c.Pattern, name.Object) {
			names = append(names, strings.Join(name.Qualified(), "."))
		}
	}
	slices.Sort(names)
	return names
}

func (r *resolver) showPartitions(c *ingress.ShowPartitions) *answer {
	table := r.requireTable(r.requireObject(c.Table))
	requirePartitioned(table)
	wanted := r.partitionValues(table, c.Partition)
	names := slices.DeleteFunc(r.partitions(table), func(name string) bool { return !catalog.InPartition(name, wanted) })
	return listed("partition", names, nil)
}

func (r *resolver) partitions(table *plan.Table) []string {
	if r.Provider == nil {
		return nil
	}
	names := slices.Concat(diag.Must(r.Provider.Partitions(r.ctx(), r.tableSource(table))), table.AddedPartitions)
	slices.Sort(names)
	return slices.Compact(names)
}
