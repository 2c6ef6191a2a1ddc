package resolve

import (
	"cmp"
	"slices"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// askCatalog replies to the catalog API, in the columns that its clients read by position.
func (r *resolver) askCatalog(c *ingress.AskCatalog) *answer {
	switch c.Question {
	case ingress.QuestionCurrent:
		if c.Kind == ingress.ObjectCatalog {
			return newAnswer(textField("value")).with(r.session.Namespace.Catalog)
		}
		return newAnswer(textField("value")).with(r.session.Namespace.Namespace)
	case ingress.QuestionExists:
		return newAnswer(flagField("value")).with(r.exists(c.Kind, c.Name))
	}
	switch c.Kind {
	case ingress.ObjectDatabase:
		return r.databaseDetails(c)
	case ingress.ObjectFunction:
		return r.functionDetails(c)
	case ingress.ObjectColumn:
		return r.columnDetails(c)
	case ingress.ObjectCatalog:
		output := newAnswer(textField("name"), optionalTextField("description"))
		for _, name := range r.childNames(plan.TableName{}) {
			if fitsPattern(c.Pattern, name) {
				output.with(name, nil)
			}
		}
		return output
	}
	return r.relationDetails(c)
}

func (r *resolver) exists(kind ingress.ObjectKind, name ingress.Path) bool {
	switch kind {
	case ingress.ObjectDatabase:
		return r.hasNamespace(r.namespaceName(name))
	case ingress.ObjectFunction:
		return r.session.HasFunction(name) || r.storedRoutine(r.functionName(name)) != nil
	}
	return r.findObject(name) != nil
}

func (r *resolver) databaseDetails(c *ingress.AskCatalog) *answer {
	names := diag.Must(r.Catalog.List(r.ctx(), r.session.Namespace.Parent()))
	if c.Question == ingress.QuestionGet {
		names = []plan.TableName{r.requireNamespace(r.namespaceName(c.Name))}
	}
	output := newAnswer(textField("name"), textField("catalog"), textField("description"), textField("locationUri"))
	for _, name := range names {
		if fitsPattern(c.Pattern, name.Namespace) {
			namespace := cmp.Or(r.namespace(name), &plan.Namespace{})
			output.with(name.Namespace, name.Catalog, namespace.Comment, asURI(cmp.Or(namespace.Location, namespace.Folder)))
		}
	}
	return output
}

func qualifiedColumns(more ...types.Field) *answer {
	namespace := types.Field{Name: "namespace", Type: types.Array(types.String, true), Nullable: true}
	return newAnswer(append([]types.Field{
		textField("name"), optionalTextField("catalog"), namespace, optionalTextField("description"),
	}, more...)...)
}

func (r *resolver) relationDetails(c *ingress.AskCatalog) *answer {
	var found []*Object
	if c.Question == ingress.QuestionGet {
		found = append(found, r.requireObject(c.Name))
	} else {
		found = r.relations(c.Name, c.Pattern)
	}
	output := qualifiedColumns(textField("tableType"), flagField("isTemporary"))
	for _, rel := range found {
		namespace := []value.Value{}
		if rel.Name.Namespace != "" {
			namespace = append(namespace, rel.Name.Namespace)
		}
		if rel.View != nil {
			output.with(rel.Name.Object, nil, namespace, orNull(rel.View.Comment), "TEMPORARY", true)
			continue
		}
		output.with(rel.Name.Object, rel.Name.Catalog, namespace, orNull(rel.Table.Comment), tableType(rel.Table), false)
	}
	return output
}

func (r *resolver) functionDetails(c *ingress.AskCatalog) *answer {
	var names []string
	var stored []plan.TableName
	switch {
	case c.Question == ingress.QuestionList:
		stored = r.storedFunctions(r.requireNamespace(r.namespaceName(c.Name)))
		names = r.functionNames(c.Pattern)
	case r.session.HasFunction(c.Name):
		names = c.Name
	case r.storedRoutine(r.functionName(c.Name)) != nil:
		stored = append(stored, r.functionName(c.Name))
	default:
		panic(diag.New(diag.UnresolvedRoutine, "there is no function %s", c.Name))
	}
	output := qualifiedColumns(optionalTextField("className"), flagField("isTemporary"))
	for _, name := range names {
		output.with(name, nil, nil, nil, nil, true)
	}
	for _, name := range stored {
		if fitsPattern(c.Pattern, name.Object) {
			output.with(name.Object, name.Catalog, []value.Value{name.Namespace}, nil, nil, false)
		}
	}
	return output
}

func (r *resolver) columnDetails(c *ingress.AskCatalog) *answer {
	output := newAnswer(textField("name"), optionalTextField("description"), textField("dataType"), flagField("nullable"),
		flagField("isPartition"), flagField("isBucket"), flagField("isCluster"))
	found := r.requireObject(c.Name)
	for i, f := range found.schema().Fields {
		isPartition, isBucket := false, false
		if found.Table != nil {
			source := found.Table.Source
			isPartition = source.Partition(i) >= 0
			isBucket = source.Buckets != nil && slices.Contains(source.Buckets.Columns, f.Name)
		}
		output.with(f.Name, columnComment(f), f.Type.String(), f.Nullable, isPartition, isBucket, false)
	}
	return output
}
