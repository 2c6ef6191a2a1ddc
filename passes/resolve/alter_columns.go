package resolve

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

// fieldAt follows a path through a schema, and returns it as the schema spells it.
func (r *resolver) fieldAt(schema *types.Type, path []string) (spelled []string, _ types.Field, exists bool) {
	f := types.Field{Type: schema}
	for _, name := range path {
		parts := f.Type.Parts()
		i := r.columnIndex(types.Struct(parts...), name)
		if i < 0 {
			return nil, f, false
		}
		f = parts[i]
		spelled = append(spelled, f.Name)
	}
	return spelled, f, true
}

func (r *resolver) requireField(schema *types.Type, path ingress.Path, at diag.Origin) ([]string, types.Field) {
	spelled, f, exists := r.fieldAt(schema, path)
	if !exists {
		panic(diag.New(diag.UnresolvedColumnWithSuggestion, "the table has no column `%s`", path).
			Suggest(path.Last(), fieldNames(types.Struct(f.Type.Parts()...))).At(at))
	}
	return spelled, f
}

// placed returns some fields with one more: the first, or after another, or else at a given index.
func (r *resolver) placed(fields []types.Field, f types.Field, first bool, after string, at int) []types.Field {
	if first {
		at = 0
	} else if after != "" {
		if at = r.columnIndex(types.Struct(fields...), after) + 1; at == 0 {
			panic(diag.New(diag.FieldNotFound, "there is no `%s` for `%s` to come after", after, f.Name))
		}
	}
	return slices.Insert(fields, at, f)
}

func (r *resolver) requireNewName(fields []types.Field, name string) {
	if r.columnIndex(types.Struct(fields...), name) >= 0 {
		panic(diag.New(diag.FieldAlreadyExists, "there is a column `%s` already", name))
	}
}

// columnsWrite returns the write that gives a logged table other columns.
func (r *resolver) columnsWrite(
	table *plan.Table, schema *types.Type, verb plan.VerbKind, upkeep *plan.Upkeep,
) *plan.Write {
	write := r.upkeepOf(table, verb, upkeep)
	write.Target.Schema = schema
	if upkeep.To != "" && len(upkeep.Columns[0]) == 1 {
		write.Target.PartitionedBy = slices.Clone(table.Source.PartitionedBy)
		if i := slices.Index(write.Target.PartitionedBy, upkeep.Columns[0][0]); i >= 0 {
			write.Target.PartitionedBy[i] = upkeep.To
		}
	}
	upkeep.Before, upkeep.After, upkeep.Entry = table, new(*table), r.entryOf(table, write.Target)
	upkeep.After.Source = write.Target
	return write
}

func (r *resolver) addColumns(c *ingress.AddColumns) plan.Relation {
	var logged *plan.Table
	table := r.requireTable(r.requireObject(c.Table))
	isPlaced := func(added *ingress.NewColumn) bool { return added.First || added.After != "" || added.Within != nil }
	hasPlaces := slices.ContainsFunc(c.Columns, isPlaced)
	if hasPlaces || formats.Named(table.Source.Format).Logged && table.Source.Provider == "" {
		logged = r.alteredTable(c.Table, "adding a column with FIRST or AFTER, or to a struct,")
	}
	schema, upkeep := table.Schema(), &plan.Upkeep{}
	for _, added := range c.Columns {
		checkAdded(added.Column, logged != nil)
		if isPlaced(added) && schema.IsOpen() {
			return unchanged(table.Name)
		}
		within, parent := r.requireField(schema, added.Within, added.Origin)
		if parent.Type.Kind != types.KindStruct {
			panic(diag.New(diag.InvalidFieldName, "`%s` is no struct", added.Within).At(added.Origin))
		}
		f := definedFields(collatedColumns([]*ingress.ColumnDefinition{added.Column}, table.Collation))[0]
		schema = schema.WithParts(within, func(fields []types.Field) []types.Field {
			if logged != nil || within != nil {
				r.requireNewName(fields, f.Name)
			}
			return r.placed(fields, f, added.First, added.After, len(fields))
		})
		upkeep.Columns = append(upkeep.Columns, append(within, f.Name))
	}
	if logged != nil {
		return r.columnsWrite(logged, schema, plan.VerbAddColumns, upkeep)
	}
	change := r.alteration(table)
	source := change.After.Source
	requireDistinctNames(schema, r.rules)
	if source.Schema = schema; hasPlaces && formats.Named(source.Format).Plain {
		source.Unmodelled = cmp.Or(source.Unmodelled, "an altered column")
	}
	source.Schema = partitionsLast(source)
	return change
}

func checkAdded(column *ingress.ColumnDefinition, isLogged bool) {
	switch {
	case column.Default == "" && !column.NotNull:
	case !isLogged:
		panic(diag.Unsupported("adding a column with DEFAULT or NOT NULL"))
	case column.NotNull:
		panic(diag.New(diag.DeltaOperationNotAllowed, "a column that is added cannot be NOT NULL").At(column.Origin))
	default:
		panic(diag.New(diag.WrongColumnDefaultsForDeltaAlterTableAddColumnNotSupported,
			"a column that is added cannot have a default").WithHint("add it, and then use ALTER COLUMN SET DEFAULT"))
	}
}

func (r *resolver) changeColumns(c *ingress.ChangeColumns) plan.Relation {
	if table := r.plainTarget(c.Table); table != nil {
		return r.changePlainColumn(table, c)
	}
	table := r.alteredTable(c.Table, "dropping or changing a column")
	if table == nil {
		return r.changeDeclaredColumns(c)
	}
	schema, upkeep := table.Schema(), &plan.Upkeep{To: c.To}
	for _, column := range c.Columns {
		if _, _, exists := r.fieldAt(schema, column.Parts); !exists && c.IfExists {
			continue
		}
		path, f := r.requireField(schema, column.Parts, column.Origin)
		r.checkChange(table, path, f, c)
		schema, upkeep.Columns = r.withChange(schema, path, c), append(upkeep.Columns, path)
	}
	switch {
	case upkeep.Columns == nil:
		return unchanged(table.Name)
	case c.Drop:
		return r.columnsWrite(table, schema, plan.VerbDropColumns, upkeep)
	case c.To != "":
		return r.columnsWrite(table, schema, plan.VerbRenameColumn, upkeep)
	}
	return r.columnsWrite(table, schema, plan.VerbChangeColumn, upkeep)
}

// checkChange applies Spark's rules for a change, and keeps what constraints and generated columns rely on.
func (r *resolver) checkChange(table *plan.Table, path []string, f types.Field, c *ingress.ChangeColumns) {
	name := ingress.Path(path)
	isRetyped := c.Type != nil && c.Type.String() != f.Type.String()
	switch {
	case c.SetNotNull && f.Nullable:
		panic(diag.New(diag.InvalidQuery, "the nullable column `%s` cannot become NOT NULL", name).
			WithHint("add a constraint that it IS NOT NULL"))
	case isRetyped && (c.Type.IsNested() || !canBecome(f.Type, c.Type)):
		panic(diag.New(diag.NotSupportedChangeColumn, "`%s` cannot change from %s to %s", name, f.Type.SQL(), c.Type.SQL()))
	case c.Default != nil:
		r.checkDefaults([]*ingress.ColumnDefinition{{Meta: c.Meta, Name: f.Name, Type: f.Type, Default: *c.Default}})
	}
	if !c.Drop && c.To == "" && !isRetyped {
		return
	}
	for _, check := range table.Source.Definition.Checks {
		if r.uses(check.SQL, path) {
			panic(diag.New(diag.DeltaConstraintDependentColumnChange, "the constraint `%s` uses `%s`", check.Name, name).
				WithHint("drop the constraint first"))
		}
	}
	for _, other := range table.Schema().Fields {
		var declared columnNotes
		if json.Unmarshal([]byte(other.Metadata), &declared) != nil || declared.Generated == "" {
			continue
		}
		if isRetyped && other.Name == path[0] {
			panic(diag.New(diag.DeltaGeneratedColumnsDataTypeMismatch, "the generated column `%s` keeps its type", name))
		} else if r.uses(declared.Generated, path) {
			panic(diag.New(diag.DeltaGeneratedColumnsDependentColumnChange, "the generated column `%s` uses `%s`",
				other.Name, name))
		}
	}
}

func canBecome(from, to *types.Type) bool {
	if from.Kind == types.KindString && to.Kind == types.KindString {
		return to.Length == 0 || !to.Padded && from.Length > 0 && from.Length <= to.Length
	}
	return to.Length == 0 && bind.CanUpCast(from, to)
}

// uses reports whether some SQL names a column, a field of it, or a struct that holds it.
func (r *resolver) uses(sql string, path []string) bool {
	e := diag.Must(r.analysis.Parser.Expr(&diag.Source{Text: sql}))
	return slices.ContainsFunc(r.namesIn(e), func(name ingress.Path) bool {
		shared := min(len(name), len(path))
		return slices.EqualFunc(name[:shared], path[:shared], strings.EqualFold)
	})
}

// withChange returns a schema in which the field at a path is changed or dropped.
func (r *resolver) withChange(schema *types.Type, path []string, c *ingress.ChangeColumns) *types.Type {
	within := path[:len(path)-1]
	if _, parent, _ := r.fieldAt(schema, within); parent.Type.Kind != types.KindStruct && c.Type == nil {
		panic(diag.New(diag.InvalidFieldName, "`%s` is no field of a struct, so only its type can change",
			ingress.Path(path)))
	}
	return schema.WithParts(within, func(fields []types.Field) []types.Field {
		i := r.columnIndex(types.Struct(fields...), path[len(path)-1])
		f := fields[i]
		if c.To != "" && (c.To == f.Name || !r.rules.SameName(c.To, f.Name)) {
			r.requireNewName(fields, c.To)
		}
		if fields = slices.Delete(fields, i, i+1); c.Drop {
			return fields
		}
		f.Name, f.Type, f.Nullable = cmp.Or(c.To, f.Name), cmp.Or(c.Type, f.Type), f.Nullable || c.DropNotNull
		f.Metadata = withNote(withNote(f.Metadata, "comment", c.Comment), "CURRENT_DEFAULT", c.Default)
		return r.placed(fields, f, c.First, c.After, i)
	})
}

// withNote sets an entry of a field's metadata, or with an empty text removes it.
func withNote(metadata, key string, text *string) string {
	if text == nil {
		return metadata
	}
	notes := map[string]json.RawMessage{}
	_ = json.Unmarshal([]byte(metadata), &notes) // it is an object, or empty
	if notes[key] = diag.Must(json.Marshal(*text)); *text == "" {
		delete(notes, key)
	}
	if len(notes) == 0 {
		return ""
	}
	return string(diag.Must(json.Marshal(notes)))
}

// changeDeclaredColumns changes only the catalog's entry, which a run then refuses unless the table's log overrules it.
func (r *resolver) changeDeclaredColumns(c *ingress.ChangeColumns) plan.Relation {
	const unmodelled = "an altered column"
	if !c.Drop && c.To == "" && c.Type == nil && !c.First && c.After == "" {
		maintain := &ingress.Maintain{Table: c.Table, Exprs: namesAsExprs(c.Columns)}
		if c.Comment == nil {
			maintain.Unmodelled = unmodelled
		}
		return r.maintain(maintain)
	}
	change := r.alteration(r.requireTable(r.requireObject(c.Table)))
	source := change.After.Source
	source.Unmodelled = cmp.Or(source.Unmodelled, unmodelled)
	for _, column := range c.Columns {
		path, _, exists := r.fieldAt(source.Schema, column.Parts)
		switch {
		case !exists && !c.IfExists:
			r.checkAgainst(c.Table, column)
		case !exists:
		case slices.Contains(source.PartitionedBy, path[0]):
			panic(diag.Unsupported("altering a partition column").At(column.Origin))
		default:
			source.Schema = r.withChange(source.Schema, path, c)
		}
	}
	return change
}
