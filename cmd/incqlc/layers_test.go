package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// irOrder lists the packages of ir/, each of which may import only those before it.
var irOrder = []string{
	"internal", "diag", "formats", "limit", "budget", "types", "value", "vector", "text", "evidence", "profile",
	"function", "ingress", "plan", "kernel", "catalog", "session", "sparkpb", "sparktypes", "arrowtypes",
}

const storageParts = "backends/storage/internal"

// storageOrder lists the packages in storageParts. Each may import only those of the rows before its own.
var storageOrder = [][]string{
	{"filesystem"},
	{"localfs", "format"},
	{"lines"},
	{"parquet", "csv", "json", "text", "avro", "xml", "mount", "s3"},
	{"folder", "deltalog"},
	{"delta", "warehouse", "sniff", "dry", "cache"},
}

func storageRank(name string) int {
	part := strings.Split(name, "/")[3]
	return slices.IndexFunc(storageOrder, func(row []string) bool { return slices.Contains(row, part) })
}

// mayOpenFiles keeps passes, lowering, formats and the provider of folders from the disk.
func mayOpenFiles(from string) bool {
	if within(from, storageParts) {
		return slices.Contains([]string{"localfs", "mount", "s3", "warehouse", "cache"}, strings.Split(from, "/")[3])
	}
	return !within(from, "passes", "backends/duckdb/internal/sqlgen", "backends/substrait")
}

func within(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}

func mayImport(from, to string) bool {
	parts := append(strings.Split(from, "/"), "")
	switch own := parts[0] + "/" + parts[1]; {
	case to == "internal/xslices" || to == "internal/cores":
		return true
	case from == "cmd/specgen":
		return to == "gen"
	case parts[0] == "ir":
		rank := func(name string) int { return slices.Index(irOrder, strings.Split(name, "/")[1]) }
		bothText := within(from, "ir/text") && within(to, "ir/text")
		return within(to, "ir") && rank(to) >= 0 && (rank(to) < rank(from) || bothText)
	case parts[0] == "passes":
		return within(to, "ir", "passes")
	case own == "frontends/frame" && within(to, "frontends/query", "backends/storage", "backends/substrait"):
		return true
	case own == "frontends/client" && to == "backends/storage":
		return true
	case parts[0] == "frontends":
		return within(to, "ir", "passes", "frontends/sql", "frontends/client", own) || to == "backends"
	case within(from, storageParts) && within(to, storageParts):
		return storageRank(to) >= 0 && (storageRank(to) < storageRank(from) || within(to, from))
	case within(from, "backends/storage"):
		return within(to, "ir", "passes/scan", storageParts)
	case parts[0] == "backends": // an engine reaches rows through the provider that it is given
		return within(to, "ir", "passes", "backends") && !within(to, "backends/storage")
	}
	return parts[0] == "cmd" || parts[0] == "docs" || parts[0] == "testdata"
}

func TestImportsFollowTheLayers(t *testing.T) {
	checked := 0
	err := fs.WalkDir(os.DirFS("../.."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			to, ours := strings.CutPrefix(imported, "github.com/incql/incql/")
			needsCgo := imported == "C" || strings.Contains(imported, "duckdb-go")
			needsDisk := imported == "os" || within(to, storageParts+"/localfs")
			from := path.Dir(name)
			checked++
			isImpure := needsCgo && !within(from, "backends/duckdb") || needsDisk && !mayOpenFiles(from)
			if ours && !mayImport(from, to) || isImpure {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("%d imports checked: %v", checked, err)
	}
}
