package warehouse

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/localfs"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

var folderNamespace = plan.TableName{Catalog: plan.DefaultCatalog, Namespace: plan.DefaultNamespace}

func open(folder string) (*Warehouse, error) {
	return Open(folder, localfs.Disk{}, filesystem.Mounts{Disk: localfs.Disk{}})
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func writeFile(t *testing.T, name, content string) (folder string) {
	t.Helper()
	folder = t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return folder
}

func creation(table string) *plan.CatalogChange {
	name := folderNamespace.Child(table)
	schema := types.Struct(types.Field{Name: "n", Type: types.Int})
	source := &plan.Source{Name: name.Path(), Format: "csv", Schema: schema}
	after := &plan.Table{Name: name, Source: source, Managed: true}
	return &plan.CatalogChange{Kind: plan.ChangeCreate, Name: name, After: after}
}

func apply(t *testing.T, c catalog.Catalog, change *plan.CatalogChange) {
	t.Helper()
	if err := c.Apply(t.Context(), change); err != nil {
		t.Fatal(err)
	}
}

func tablesIn(t *testing.T, folder string) string {
	return fmt.Sprint(must(must(open(folder)).List(t.Context(), folderNamespace)))
}

func TestAChangeThatACrashCutShortFollowsItsRename(t *testing.T) {
	crash := errors.New("crash")
	for _, renamed := range []bool{false, true} {
		folder := t.TempDir()
		name, witness := folderNamespace.Parent().Child("made"), filepath.Join(folder, "witness")
		_ = must(open(folder)).locked(func(l *ledger) error {
			return l.commitWith([]catalog.Entry{{Name: name, Namespace: &plan.Namespace{}}}, witness, func() error {
				if renamed {
					return errors.Join(os.WriteFile(witness, nil, 0o666), crash)
				}
				return crash
			})
		})
		if made := must(must(open(folder)).Namespace(t.Context(), name)) != nil; made != renamed {
			t.Errorf("renamed: %t; made: %t", renamed, made)
		}
	}
}

func TestALineOfTheLogThatWasCutShortHasNotHappened(t *testing.T) {
	folder := t.TempDir()
	apply(t, must(open(folder)), creation("a"))
	log := must(os.OpenFile(filepath.Join(folder, logName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666))
	must(log.WriteString(`{"version":2,"entries":[{"database":"default","name":"a","dropped":true}]`))
	_ = log.Close()
	apply(t, must(open(folder)), creation("b"))
	if got := tablesIn(t, folder); got != "[default.a default.b]" {
		t.Error(got)
	}
}

func TestWarehousesOnOneFolderAgreeWithACatalogInMemory(t *testing.T) {
	folder, random, model := t.TempDir(), rand.New(rand.NewPCG(1, 2)), catalog.NewMemory()
	shared := []*Warehouse{must(open(folder)), must(open(folder))}
	for step := range 150 {
		change := creation(fmt.Sprint("t", random.IntN(20)))
		if model.Get(change.Name).Table != nil {
			change = &plan.CatalogChange{Kind: plan.ChangeDrop, Name: change.Name}
		}
		apply(t, model, change)
		apply(t, shared[random.IntN(2)], change)
		want := must(model.List(t.Context(), folderNamespace))
		if got := must(shared[random.IntN(2)].List(t.Context(), folderNamespace)); !reflect.DeepEqual(got, want) {
			t.Fatalf("step %d: got %v, want %v", step, got, want)
		}
	}
}

func TestTheSnapshotIsRewrittenEverMoreRarely(t *testing.T) {
	folder := t.TempDir()
	warehouse, written, last := must(open(folder)), int64(0), stamp{}
	for i := range 200 {
		apply(t, warehouse, creation(fmt.Sprint("t", i)))
		if now := must(stampOf(folder)); !now.sameSnapshot(last) {
			written, last = written+now.snapshot.Size(), now
		}
	}
	if written > 3*last.snapshot.Size() {
		t.Errorf("%d bytes were written for a snapshot of %d", written, last.snapshot.Size())
	}
}

func TestAChangeUnderWayInFormatOneIsSettled(t *testing.T) {
	table := func(name string) string {
		return `{"tables": [{"database": "default", "name": "` + name +
			`", "schema": {"type": "struct", "fields": []}}]}`
	}
	content := `{"format": 1, "catalog": ` + table("old") + `, "next": ` + table("new") + `, "witness": "%s"}`
	for witness, want := range map[string]string{snapshotName: "[default.new]", "absent": "[default.old]"} {
		if got := tablesIn(t, writeFile(t, snapshotName, fmt.Sprintf(content, witness))); got != want {
			t.Errorf("%s: %s", witness, got)
		}
	}
}

func TestACatalogThatCannotBeReadIsLeftAlone(t *testing.T) {
	for content, cause := range map[string]string{
		`{"format": 4}`: "has the format 4", `{"format": 1, "cat`: "is damaged", `{}`: "names no format",
	} {
		folder := writeFile(t, snapshotName, content)
		_, err := open(folder)
		left := string(must(os.ReadFile(filepath.Join(folder, snapshotName))))
		if err == nil || !strings.Contains(err.Error(), cause) || left != content {
			t.Errorf("%s: %v", content, err)
		}
	}
}
