// Package sniff makes a catalog of a folder. Nobody gives options for its files, so it works out how each was saved.
package sniff

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/folder"
	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/plan"
)

// Catalog holds, in its default database, a folder's data files and subfolders.
// It looks at the folder on each call, and so sees tables come and go.
type Catalog struct {
	Path string
	// Skipped are subfolders that are no tables, each joined to a Path.
	Skipped  []string
	Provider folder.Provider
}

var _ catalog.Catalog = Catalog{}

var formatsByExtension = map[string]string{
	".parquet": "parquet", ".csv": "csv", ".tsv": "csv", ".json": "json", ".jsonl": "json", ".ndjson": "json",
	".avro": "avro",
}

// splitName returns a file's name in lower case and without its endings, and its format if those name one.
func splitName(file string) (name, format string) {
	name = strings.ToLower(file)
	if slices.Contains([]string{".gz", ".bz2", ".zst"}, filepath.Ext(name)) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	if format = formatsByExtension[filepath.Ext(name)]; format == "" {
		return strings.ToLower(file), ""
	}
	return strings.TrimSuffix(name, filepath.Ext(name)), format
}

var folderNamespace = plan.TableName{Catalog: plan.DefaultCatalog, Namespace: plan.DefaultNamespace}

// Namespace implements catalog.Catalog. The default namespace is there without the folder.
func (Catalog) Namespace(context.Context, plan.TableName) (*plan.Namespace, error) { return nil, nil }

// Apply implements catalog.Catalog.
func (c Catalog) Apply(context.Context, *plan.CatalogChange) error {
	return diag.Unsupported("changing the catalog folder %s", c.Path)
}

// List implements catalog.Catalog.
func (c Catalog) List(ctx context.Context, parent plan.TableName) (names []plan.TableName, _ error) {
	if parent.IsFunction {
		return nil, nil
	}
	entries, err := c.entries(ctx, parent)
	for name := range entries {
		names = append(names, parent.Child(name))
	}
	return catalog.Sorted(names), err
}

// Table reads the schema of the file or the subfolder with that name.
func (c Catalog) Table(ctx context.Context, name plan.TableName) (*plan.Table, error) {
	if name.IsFunction {
		return nil, nil
	}
	entries, err := c.entries(ctx, name.Parent())
	paths := entries[name.Object]
	switch {
	case len(paths) == 0:
		return nil, err
	case len(paths) > 1:
		return nil, diag.New(diag.AmbiguousReference,
			"the table `%s` could be %s", name.Object, strings.Join(paths, " or "))
	}
	guessed, err := c.guess(ctx, &plan.Source{Name: name.Path(), Paths: paths, Mode: &plan.Mode{TimeZone: "UTC"}})
	if err != nil {
		return nil, err
	}
	bare := *guessed
	bare.Name = nil // so that the partition columns are added
	described, err := c.Provider.Describe(ctx, bare, bare.Mode)
	if err != nil {
		return nil, err
	}
	described.Name = guessed.Name
	return &plan.Table{Name: name, Source: described}, nil
}

// guess returns the source with the format and the options that read it.
func (c Catalog) guess(ctx context.Context, source *plan.Source) (*plan.Source, error) {
	files, _, err := c.Provider.List(ctx, source)
	if err != nil {
		return nil, err
	}
	source.Files = folder.WithoutEmpty(files)
	if source.Format, err = commonFormat(source); err != nil {
		return nil, err
	}
	system := c.Provider.Mounts.Of(source.Paths[0])
	switch source.Format {
	case "csv":
		return format.RememberedOf(ctx, system, source, (&csvGuess{guess: newGuess(ctx, system, source)}).run)
	case "json":
		return newGuess(ctx, system, source).json()
	case "parquet":
		source.Options = map[string]string{"mergeSchema": "true"}
	}
	return source, nil
}

// commonFormat returns the format that the names of a source's files give. Parquet files often have no ending.
func commonFormat(source *plan.Source) (common string, _ error) {
	if len(source.Files) == 0 {
		return "", diag.New(diag.UnableToInferSchema, "%s is empty", source.Paths[0])
	}
	for _, file := range source.Files {
		name, own := splitName(filepath.Base(file.Path))
		switch filepath.Ext(strings.TrimSuffix(name, ".gz")) {
		case ".xml":
			return "", diag.New(diag.AmbiguousFile, "nothing says which elements of %s are rows", file.Path).
				WithHint("declare a view or a table that is USING xml, with the options path and rowTag")
		case ".orc":
			return "", formats.Refusal("orc")
		}
		own = cmp.Or(own, "parquet")
		if common != "" && own != common {
			return "", diag.New(diag.AmbiguousFile,
				"%s and %s are in one table's folder, and differ in format", source.Files[0].Path, file.Path)
		}
		common = own
	}
	return common, nil
}

// entries returns the paths that each table name could mean.
func (c Catalog) entries(ctx context.Context, parent plan.TableName) (map[string][]string, error) {
	if parent != folderNamespace {
		return nil, nil
	}
	location, err := c.Provider.Locate(c.Path)
	if err != nil {
		return nil, err
	}
	files := c.Provider.Mounts.Of(location)
	listed, err := files.List(ctx, location)
	if err != nil {
		return nil, format.Failure(diag.PathNotFound, err)
	}
	entries := make(map[string][]string, len(listed))
	for _, entry := range listed {
		path := filesystem.Join(location, entry.Name())
		name, known := splitName(entry.Name())
		if slices.Contains(c.Skipped, filepath.Join(c.Path, entry.Name())) {
			continue
		}
		if !filesystem.IsHidden(entry.Name()) && (known != "" || filesystem.IsFolder(ctx, files, path)) {
			entries[name] = append(entries[name], path)
		}
	}
	return entries, nil
}
