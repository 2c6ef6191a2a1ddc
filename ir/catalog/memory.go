package catalog

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
)

// Entry is what a name stands for from now on. With neither a table nor a namespace, the name is free.
type Entry struct {
	Name      plan.TableName
	Table     *plan.Table
	Namespace *plan.Namespace
}

// Memory is a Catalog that holds its entries. A change costs what it touches.
type Memory struct {
	changing sync.Mutex // makes Apply one step

	mu       sync.RWMutex
	children map[plan.TableName]map[plan.TableName]Entry
}

// NewMemory returns a catalog that has only the default namespace.
func NewMemory() *Memory {
	m := &Memory{children: map[plan.TableName]map[plan.TableName]Entry{}}
	m.Put(Entry{Name: plan.TableName{Catalog: plan.DefaultCatalog}, Namespace: &plan.Namespace{}})
	return m
}

// Get returns a name's entry, which is empty if the name is free.
func (m *Memory) Get(name plan.TableName) Entry {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.children[name.Parent()][name]
}

// Table implements Catalog.
func (m *Memory) Table(_ context.Context, name plan.TableName) (*plan.Table, error) {
	return m.Get(name).Table, nil
}

// Namespace implements Catalog.
func (m *Memory) Namespace(_ context.Context, name plan.TableName) (*plan.Namespace, error) {
	return m.Get(name).Namespace, nil
}

// List implements Catalog.
func (m *Memory) List(_ context.Context, parent plan.TableName) ([]plan.TableName, error) {
	isFunction := parent.IsFunction
	parent.IsFunction = false
	return slices.DeleteFunc(m.names(parent), func(name plan.TableName) bool { return name.IsFunction != isFunction }), nil
}

func (m *Memory) names(parent plan.TableName) []plan.TableName {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return Sorted(slices.Collect(maps.Keys(m.children[parent])))
}

// Sorted sorts names in place, and drops their repeats.
func Sorted(names []plan.TableName) []plan.TableName {
	slices.SortFunc(names, func(a, b plan.TableName) int {
		if order := slices.Compare(a.Qualified(), b.Qualified()); order != 0 || a == b {
			return order
		}
		if a.IsFunction {
			return 1
		}
		return -1
	})
	return slices.Compact(names)
}

// Below returns all that a name holds, each entry before those that it holds in turn.
func (m *Memory) Below(parent plan.TableName) (entries []Entry) {
	for _, name := range m.names(parent) {
		entries = append(append(entries, m.Get(name)), m.Below(name)...)
	}
	return entries
}

// Apply implements Catalog.
func (m *Memory) Apply(_ context.Context, change *plan.CatalogChange) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	entries, err := m.Effects(change)
	m.Put(entries...)
	return err
}

// Effects returns the entries that make a change. It fails if another session has changed the object since analysis.
func (m *Memory) Effects(change *plan.CatalogChange) ([]Entry, error) {
	now := m.Get(change.Name)
	exists := now != Entry{}
	switch {
	case change.Kind == plan.ChangeDrop:
		entries := []Entry{{Name: change.Name}}
		for _, held := range m.Below(change.Name) {
			if held.Table != nil && !change.Cascade {
				return nil, NotEmpty(change.Name)
			}
			entries = append(entries, Entry{Name: held.Name})
		}
		return entries, nil
	case change.Kind == plan.ChangeAlter && change.Namespace != nil:
	case change.Kind == plan.ChangeAlter:
		return m.alteration(change, now.Table)
	case exists && change.IfAbsent:
		return nil, nil
	case exists && change.Kind == plan.ChangeCreate:
		return nil, AlreadyExists(change.Name)
	}
	return []Entry{{change.Name, change.After, change.Namespace}}, nil
}

func (m *Memory) alteration(change *plan.CatalogChange, now *plan.Table) ([]Entry, error) {
	to := change.After.Name
	switch {
	case now == nil || !now.SameLayout(change.Before) || now.Location() != change.Before.Location():
		return nil, diag.New(diag.InvalidQuery, "another session has dropped or changed %s meanwhile", change.Name)
	case to != change.Name && m.Get(to).Table != nil:
		return nil, AlreadyExists(to)
	}
	return []Entry{{Name: change.Name}, {Name: to, Table: change.After}}, nil
}

// Put sets entries, in one step for readers. It adds what is to hold one, and gives a new catalog its default
// namespace.
func (m *Memory) Put(entries ...Entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, entry := range entries {
		m.put(entry)
	}
}

func (m *Memory) put(entry Entry) {
	name, parent := entry.Name, entry.Name.Parent()
	if entry.Table == nil && entry.Namespace == nil {
		delete(m.children[parent], name)
		delete(m.children, name)
		return
	}
	if _, isHeld := m.children[parent.Parent()][parent]; !isHeld && parent != (plan.TableName{}) {
		m.put(Entry{Name: parent, Namespace: &plan.Namespace{}})
	}
	if m.children[parent] == nil {
		m.children[parent] = map[plan.TableName]Entry{}
	}
	m.children[parent][name] = entry
	if name.Namespace == "" && m.children[name] == nil {
		m.put(Entry{Name: name.Child(plan.DefaultNamespace), Namespace: &plan.Namespace{Comment: "default database"}})
	}
}
