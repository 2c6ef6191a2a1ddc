// Package warehouse keeps a catalog in a folder of the local disk, and changes it together with its tables' files.
package warehouse

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/backends/storage/internal/folder"
	"github.com/incql/incql/backends/storage/internal/localfs"
	"github.com/incql/incql/backends/storage/internal/localfs/publish"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
)

// The endings of the folders that hold the managed tables of a database, and the databases of a catalog.
const (
	databaseSuffix = ".db"
	catalogSuffix  = ".catalog"
)

// Warehouse is a catalog in a folder, and the provider of its tables. Several processes may share one.
type Warehouse struct {
	folder.Provider
	disk      localfs.Disk
	temporary bool

	turn   sync.Mutex // guards ledger
	ledger ledger

	mu   sync.Mutex // guards what follows
	path string
	// known is the catalog for as long as its files have the stamp. It is nil while they may be unsettled.
	known *catalog.Memory
	stamp stamp
}

// Open returns the warehouse in a folder of the disk, which it makes with its first change.
func Open(path string, disk localfs.Disk, mounts filesystem.Mounts) (_ *Warehouse, err error) {
	w := newWarehouse(disk, mounts)
	if w.path, err = filepath.Abs(path); err != nil {
		return nil, warehouseFailed(path, err)
	}
	_, err = w.current()
	return w, err
}

// Temporary returns a warehouse that gets its folder with its first change, and loses it on Close.
func Temporary(disk localfs.Disk, mounts filesystem.Mounts) *Warehouse {
	w := newWarehouse(disk, mounts)
	w.temporary = true
	return w
}

func newWarehouse(disk localfs.Disk, mounts filesystem.Mounts) *Warehouse {
	w := &Warehouse{disk: disk}
	w.Provider = folder.Provider{Mounts: mounts, Precious: w.precious}
	return w
}

func (w *Warehouse) precious() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	working, _ := os.Getwd() // without one, there is none to lose
	return []string{working, w.path}
}

// Close removes a temporary warehouse.
func (w *Warehouse) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.temporary {
		return nil
	}
	return os.RemoveAll(w.path)
}

// home returns the warehouse's folder, which it makes if that is temporary.
func (w *Warehouse) home() (string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.path != "" {
		return w.path, nil
	}
	root, name := w.disk.Root(), "incql-warehouse-"
	if root != "" {
		name = publish.Mark + "warehouse-" // hidden from whoever reads the root
	}
	var err error
	w.path, err = os.MkdirTemp(root, name)
	return w.path, warehouseFailed(cmp.Or(root, os.TempDir()), err)
}

func warehouseFailed(folder string, err error) error {
	if _, isDiagnostic := errors.AsType[*diag.Diagnostic](err); isDiagnostic || err == nil {
		return err
	}
	return diag.New(diag.WarehouseFailed, "the warehouse %s cannot be used: %v", folder, err)
}

// current returns the catalog as it stands.
func (w *Warehouse) current() (*catalog.Memory, error) {
	w.mu.Lock()
	folder, tables, seen := w.path, w.known, w.stamp
	w.mu.Unlock()
	if folder == "" {
		return catalog.NewMemory(), nil
	}
	switch now, err := stampOf(folder); {
	case err != nil:
		return nil, warehouseFailed(folder, err)
	case tables != nil && now.sameSnapshot(seen) && now.logSize == seen.logSize:
		return tables, nil
	case now.snapshot == nil:
		return catalog.NewMemory(), nil
	}
	err := w.locked(func(l *ledger) error {
		tables = l.tables
		return nil
	})
	return tables, err
}

// locked gives an action the latest catalog, which nobody else changes meanwhile.
func (w *Warehouse) locked(action func(*ledger) error) error {
	folder, err := w.home()
	if err != nil {
		return err
	}
	w.turn.Lock()
	defer w.turn.Unlock()
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return warehouseFailed(folder, err)
	}
	lock, err := publish.Acquire(filepath.Join(folder, lockName))
	if err != nil {
		return warehouseFailed(folder, err)
	}
	defer lock.Release()
	l := &w.ledger
	l.folder = folder
	if err = l.catchUp(); err != nil {
		l.tables = nil // it may hold a part of what was read
	} else {
		err = action(l)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.known, w.stamp = l.tables, l.stamp
	if l.last.Witness != "" || l.last.Garbage != nil {
		w.known = nil
	}
	return warehouseFailed(folder, err)
}

// Table implements catalog.Catalog.
func (w *Warehouse) Table(ctx context.Context, name plan.TableName) (*plan.Table, error) {
	tables, err := w.current()
	if err != nil {
		return nil, err
	}
	return tables.Table(ctx, name)
}

// Namespace implements catalog.Catalog.
func (w *Warehouse) Namespace(ctx context.Context, name plan.TableName) (*plan.Namespace, error) {
	tables, err := w.current()
	if err != nil {
		return nil, err
	}
	namespace, err := tables.Namespace(ctx, name)
	if namespace == nil || name.Namespace == "" {
		return namespace, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if namespace = new(*namespace); w.path != "" { // a temporary warehouse may have no folder yet
		namespace.Folder = folderOf(w.path, name)
	}
	return namespace, nil
}

// folderOf returns where the managed tables of a database without a location lie.
func folderOf(home string, name plan.TableName) string {
	if name.Catalog != plan.DefaultCatalog {
		home = filepath.Join(home, name.Catalog+catalogSuffix)
	}
	if name.Namespace != plan.DefaultNamespace {
		home = filepath.Join(home, name.Namespace+databaseSuffix)
	}
	return home
}

// List implements catalog.Catalog.
func (w *Warehouse) List(ctx context.Context, parent plan.TableName) ([]plan.TableName, error) {
	tables, err := w.current()
	if err != nil {
		return nil, err
	}
	return tables.List(ctx, parent)
}

// Copy returns the catalog as it stands, in memory.
func (w *Warehouse) Copy() (*catalog.Memory, error) {
	tables, err := w.current()
	if err != nil {
		return nil, err
	}
	copied := catalog.NewMemory()
	copied.Put(tables.Below(plan.TableName{})...)
	return copied, nil
}

// Apply implements catalog.Catalog.
// A managed table gets its location with its name, and loses its files when it goes.
func (w *Warehouse) Apply(_ context.Context, change *plan.CatalogChange) error {
	if err := catalog.CheckChange(change); err != nil {
		return err
	}
	return w.locked(func(l *ledger) error {
		entries, err := l.tables.Effects(change)
		if entries == nil {
			return err
		}
		table := change.After
		if table == nil || !table.Managed || change.Before != nil && table.Name == change.Name {
			return l.commit(entries)
		}
		if table, err = w.placed(table); err != nil {
			return err
		}
		if !publish.IsVacant(table.Location()) {
			return occupied(table)
		}
		entries[len(entries)-1].Table = table
		if change.Before == nil || !localfs.Exists(change.Before.Location()) {
			return l.commit(entries)
		}
		return moveTable(l, entries, change.Before.Location(), table.Location())
	})
}

// moveTable renames a table's folder along with the catalog's next version.
func moveTable(l *ledger, next []catalog.Entry, from, to string) error {
	_ = os.Remove(to) // it is vacant, and its appearing is the sign that the move has happened
	if !localfs.Exists(to) {
		err := l.commitWith(next, to, func() error { return os.Rename(from, to) })
		if !errors.Is(err, syscall.EXDEV) && !errors.Is(err, syscall.EBUSY) {
			return err
		}
	}
	// A lower folder of an overlay cannot be renamed, nor can a mount point. The commit deletes the old files.
	stage, err := publish.Begin(to)
	if err != nil {
		return err
	}
	defer stage.Close()
	if err := stage.CopyFrom(from); err != nil {
		return err
	}
	return stage.Exclusively(func(commit publish.Commit) error {
		return l.commitWithWitness(next, to, func(witness string) error { return commit.Publish(nil, witness) })
	})
}

// placed returns a managed table at the location that its name gives it.
func (w *Warehouse) placed(table *plan.Table) (*plan.Table, error) {
	name, home := table.Name, table.Home
	if home == "" {
		var err error
		if home, err = w.home(); err != nil {
			return nil, err
		}
		home = folderOf(home, name)
	}
	// The ledger renames and deletes the folders of managed tables, and outlasts any mount.
	location := filesystem.Join(home, name.Object)
	if local, isLocal := w.Mounts.Of(home).(filesystem.Local); !isLocal || local.LocalPath(location) != location {
		return nil, diag.Unsupported("a managed table in %s, which is no plain local folder,", home).
			WithHint("give the table a LOCATION")
	}
	location, err := w.Locate(location)
	table = table.Clone()
	table.Source.Paths = []string{location}
	return table, err
}

// occupied keeps a new table from taking, and later deleting, files that are not its own.
func occupied(table *plan.Table) error {
	return diag.New(diag.LocationAlreadyExists,
		"the table %s cannot be made, as %s is not empty", table.Name, table.Location()).
		WithHint("remove those files, or name them with LOCATION")
}
