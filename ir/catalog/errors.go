package catalog

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/plan"
)

// AlreadyExists is the error of making what is there.
func AlreadyExists(name plan.TableName) *diag.Diagnostic {
	switch {
	case name.IsFunction:
		return diag.New(diag.RoutineAlreadyExists, "the function %s exists already", name)
	case name.Object != "":
		return diag.New(diag.TableOrViewAlreadyExists, "the table or view %s exists already", name)
	case name.Namespace != "":
		return diag.New(diag.SchemaAlreadyExists, "the database %s exists already", name)
	}
	return diag.New(diag.InvalidQuery, "the catalog %s exists already", name)
}

// NotEmpty is the error of dropping a namespace or a catalog that holds tables.
func NotEmpty(name plan.TableName) *diag.Diagnostic {
	kind := "database"
	if name.Namespace == "" {
		kind = "catalog"
	}
	return diag.New(diag.SchemaNotEmpty, "the %s %s holds tables", kind, name).WithHint("add CASCADE to drop them too")
}

func notOnFiles(format, operation, instead string) error {
	if !formats.Named(format).Plain {
		return nil
	}
	return diag.New(diag.UnsupportedFeatureTableOperation, "a table of %s files does not support %s", format, operation).
		WithHint("use %s", instead)
}

const insteadOfReplace = `DROP TABLE first, or write.mode("overwrite").saveAsTable`

// CheckWrite returns Spark's error if a write needs more than its tables of plain files can do.
func CheckWrite(write *plan.Write) error {
	switch format := write.Target.Format; {
	case write.Target.Unmodelled != "":
		return write.Target.CheckModelled()
	case formats.Named(format).Logged && (write.Target.Pinned != nil || write.Reshapes):
		return nil
	case write.Verb == plan.VerbReplaceTable:
		return notOnFiles(format, "REPLACE TABLE", insteadOfReplace)
	case write.Verb == plan.VerbWriteTo:
		return notOnFiles(format, "this method of writeTo", "write.insertInto or write.saveAsTable")
	case write.Verb == plan.VerbTruncate && !write.Table.Managed:
		return diag.New(diag.InvalidQuery, "%s is an external table, which cannot be truncated", write.Table.Name)
	case write.Mode == plan.WriteDelete || write.Mode == plan.WriteUpdate || write.Mode == plan.WriteMerge:
		operation := strings.ToUpper(string(write.Mode))
		if err := notOnFiles(format, operation, "INSERT OVERWRITE"); err != nil {
			return err
		}
		return diag.Unsupported("running %s", operation)
	case write.Mode != plan.WriteOverwrite || write.Table == nil:
		return nil
	}
	for _, source := range write.Sources {
		if slices.Equal(source.Name, write.Target.Name) {
			return diag.New(diag.UnsupportedOverwriteTable, "the query reads %s, which it is to overwrite", source.Name).
				WithHint("checkpoint the frame first")
		}
	}
	return nil
}

// CheckChange is CheckWrite for a change of the catalog.
func CheckChange(change *plan.CatalogChange) error {
	if change.Kind != plan.ChangeReplace {
		return nil
	}
	return notOnFiles(change.After.Source.Format, "REPLACE TABLE", insteadOfReplace)
}

// Undeclared is the error of a provider that runs nothing, for a source whose schema nothing tells.
type Undeclared struct {
	Cause *diag.Diagnostic
	// Source is the source with an open schema.
	Source *plan.Source
}

func (u *Undeclared) Error() string { return u.Cause.Error() }

func (u *Undeclared) Unwrap() error { return u.Cause }
