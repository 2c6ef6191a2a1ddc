package folder

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/localfs"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// bucket is a read-only file system at mem://bucket.
type bucket struct {
	filesystem.FileSystem
	files fstest.MapFS
}

func key(url string) string { return path.Join(".", strings.TrimPrefix(url, "mem://bucket")) }

func (bucket) Locate(url string) (string, error) { return strings.TrimSuffix(url, "/"), nil }

func (b bucket) Stat(_ context.Context, url string) (fs.FileInfo, error) {
	return b.files.Stat(key(url))
}

func (b bucket) List(_ context.Context, url string) ([]fs.DirEntry, error) {
	return b.files.ReadDir(key(url))
}

func (b bucket) Open(_ context.Context, url string) (filesystem.File, error) {
	data, err := b.files.ReadFile(key(url))
	return object{bytes.NewReader(data)}, err
}

type object struct{ *bytes.Reader }

func (object) Close() error { return nil }

func mounted(files fstest.MapFS) Provider {
	byPrefix := map[string]filesystem.FileSystem{"mem://": bucket{files: files}}
	return Provider{Mounts: filesystem.Mounts{Disk: localfs.Disk{}, ByPrefix: byPrefix}}
}

var utc = &plan.Mode{TimeZone: "UTC"}

func TestEveryPlainFormatIsReadFromAnyFileSystem(t *testing.T) {
	schema := types.Struct(types.Field{Name: "s", Type: types.String, Nullable: true})
	for _, name := range formats.Plain() {
		files, options := fstest.MapFS{}, map[string]string{"rowTag": "r"}
		for part, text := range map[string]string{"p=1": "a", "p=2": "b", "p=30": "c"} {
			var out bytes.Buffer
			writer := must(must(newEncoder(&plan.Source{Format: name, Options: options}, schema, utc)).Start(&out))
			batch := arrowtypes.Batch(schema, [][]value.Value{{text}})
			if err := errors.Join(writer.Write(batch), writer.Close()); err != nil {
				t.Fatal(err)
			}
			files[name+"/"+part+"/part"] = &fstest.MapFile{Data: out.Bytes()}
		}
		provider, table := mounted(files), "mem://bucket/"+name
		for location, want := range map[string]string{
			table:                  "[[a 1] [b 2] [c 30]]",
			table + "/p=?":         "[[a] [b]]",
			table + "/p={1,30}/p*": "[[a] [c]]",
		} {
			given := plan.Source{Format: name, Paths: []string{location}, Options: options}
			source := must(provider.Describe(t.Context(), given, utc))
			if got := fmt.Sprint(scanAll(t, provider, source)); got != want {
				t.Errorf("%s has %s", location, got)
			}
			if must(provider.Splits(t.Context(), &plan.Read{Source: source}, nil))[0].Parquet != nil {
				t.Errorf("an engine is to open %s", location)
			}
		}
	}
}

func TestWhatAFileSystemCannotDoIsRefused(t *testing.T) {
	provider := mounted(nil)
	target := &plan.Source{
		Format: "csv", Paths: []string{"mem://bucket/t"}, Schema: types.Struct(types.Field{Name: "n", Type: types.Int}),
	}
	written := provider.Write(t.Context(), &plan.Write{Target: target, Settings: utc}, catalog.Run{})
	target.Paths = append(target.Paths, t.TempDir())
	_, mixed := provider.Describe(t.Context(), *target, utc)
	_, unknown := provider.Locate("other://bucket/t")
	for _, err := range []error{written, mixed, unknown} {
		if err == nil || !diag.From(err).IsRefusal() {
			t.Error(err)
		}
	}
}
