package main

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/frontends/query"
	"github.com/incql/incql/frontends/sparkconnect"
	"github.com/incql/incql/frontends/sql"
	"github.com/incql/incql/frontends/substrait"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/limit"
)

// inputFlags are the ways to give statements: -e TEXT, files, and - for standard input.
type inputFlags struct{ texts []string }

func (f *inputFlags) add(command *cobra.Command) {
	command.Flags().StringArrayVarP(&f.texts, "execute", "e", nil,
		"take `TEXT` as SQL or as a query block, after any files")
}

// read reads all input first, so that a missing file stops the command before anything runs.
func (f *inputFlags) read(
	command *cobra.Command, paths []string, limits *limit.Set,
) (sources []*diag.Source, err error) {
	if len(paths)+len(f.texts) == 0 {
		return nil, misuse("no input: give a file, - for standard input, or -e TEXT")
	}
	if paths, err = expandFolders(paths, func(name string) bool {
		return isJob(name) && filepath.Ext(name) != ".py"
	}); err != nil {
		return nil, err
	}
	for _, path := range paths {
		var source *diag.Source
		if path == "-" {
			source, err = sql.Read("<stdin>", command.InOrStdin(), limits)
		} else {
			source, err = readFile(path, limits)
		}
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	for _, text := range f.texts {
		sources = append(sources, &diag.Source{Name: "<text>", Text: text})
	}
	if flags := command.Flags(); !flags.Changed("profile") &&
		!slices.ContainsFunc(sources, func(s *diag.Source) bool { return !isQueryBlock(s) }) {
		return sources, flags.Set("profile", ingress.QueryFrontend.Profile)
	}
	return sources, nil
}

// expandFolders puts in the place of each folder the files in it that are wanted, in the order of their names.
func expandFolders(paths []string, wanted func(name string) bool) (files []string, err error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil && path != "-" {
			return nil, err
		} else if err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		entries, err := os.ReadDir(path)
		count := len(files)
		for _, entry := range entries {
			if name := entry.Name(); !entry.IsDir() && wanted(name) && !strings.ContainsAny(name[:1], "._") {
				files = append(files, filepath.Join(path, name))
			}
		}
		if len(files) == count {
			return nil, cmp.Or(err, fmt.Errorf("the folder %s holds no script", path))
		}
	}
	return files, nil
}

// isSavedPlan reports whether a file holds a plan of Spark Connect or Substrait, and not SQL.
func isSavedPlan(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".binpb" || extension == ".json" || extension == ".substrait"
}

func isSubstrait(source *diag.Source) bool {
	return strings.EqualFold(filepath.Ext(source.Name), ".substrait") || substrait.Is([]byte(source.Text))
}

func isQueryBlock(source *diag.Source) bool {
	return strings.EqualFold(filepath.Ext(source.Name), ".iql") || query.Is(source.Text)
}

func readFile(path string, limits *limit.Set) (*diag.Source, error) {
	if isSavedPlan(path) {
		data, err := os.ReadFile(path)
		return &diag.Source{Name: path, Text: string(data)}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer closeQuietly(file)
	return sql.Read(path, file, limits)
}

// eachStatement hands over the statements of the sources in order, and stops at the first error.
func eachStatement(sources []*diag.Source, limits *limit.Set, handle func(client.Decoder) error) error {
	for _, source := range sources {
		for statement := range statementsOf(source, limits) {
			if err := handle(statement); err != nil {
				return err
			}
		}
	}
	return nil
}

func statementsOf(source *diag.Source, limits *limit.Set) iter.Seq[client.Decoder] {
	switch {
	case isSavedPlan(source.Name) && isSubstrait(source):
		return slices.Values([]client.Decoder{substrait.Plan(source.Name, []byte(source.Text))})
	case isSavedPlan(source.Name):
		return slices.Values([]client.Decoder{sparkconnect.SavedPlan([]byte(source.Text))})
	case isQueryBlock(source):
		return query.Statements(source, limits)
	}
	return client.Script(source)
}
