package client

import (
	"path"
	"slices"
	"strings"

	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/passes/fingerprint"
	"github.com/incql/incql/passes/resolve"
)

// followWrite outdates the cached queries that read what a write has changed.
func (r *Request) followWrite(write *plan.Write) {
	if r.Attempt == nil || write.Mode == plan.WriteIgnore && r.Attempt.Rows == 0 {
		return
	}
	if write.Table != nil {
		r.caches().outdate(r.reading(write.Table.Name))
	}
	for _, location := range write.Target.Paths {
		r.caches().outdate(readingBelow(location))
	}
}

// followRefresh has a table, a view or a path listed anew, and outdates the cached queries that read it.
func (r *Request) followRefresh(c *ingress.Refresh) {
	if c.Table == nil {
		if location, err := r.Unit.Provider.Locate(c.Path); err == nil { // nothing can be cached from anywhere else
			r.caches().outdate(readingBelow(location))
		}
		return
	}
	name := r.Unit.Authored.Root.(*plan.CatalogChange).Name
	r.caches().outdate(r.reading(name))
	if key, ok := r.keyOfName(name, r.Unit.Session); ok {
		r.caches().outdate(r.withKey(key))
	}
	if !name.IsTemporary() {
		return
	}
	// A view that no longer resolves fails at its next use.
	if unit, _ := r.analyzeName(name, r.Unit.Session); len(unit.Listings) > 0 {
		unit.Listings.Refresh()
		_, _ = r.analyzeName(name, r.Unit.Session) // lists the files that there are now
	}
}

// followChange does to cached queries what Spark does when a table or a view is dropped, replaced or altered.
func (r *Request) followChange(change *plan.CatalogChange) {
	name := change.Name
	switch {
	case change.Kind == plan.ChangeCreate || name.IsFunction || change.Namespace != nil:
	case !name.IsTemporary():
		r.followTableChange(change)
	case change.Kind == plan.ChangeAlter:
		r.caches().rename(r.reading(name), name, change.After.Name)
	case change.Kind == plan.ChangeDrop:
		found, _ := resolve.Lookup(&r.Unit.Environment, name.Qualified()) // a temporary view needs no catalog
		r.uncacheTable(name, found != nil && found.View != nil && found.View.Live)
	default:
		before, existed := r.keyOfName(name, r.Unit.Session)
		if after, _ := r.keyOfName(name, r.session.Snapshot()); !existed || before != after {
			r.caches().remove(r.reading(name))
		}
	}
}

func (r *Request) followTableChange(change *plan.CatalogChange) {
	if change.Kind != plan.ChangeAlter {
		r.caches().remove(r.reading(change.Name))
		return
	}
	// An altered table may be another query, and stays cached as that.
	level := ""
	r.caches().remove(func(owner *Session, _ fingerprint.Key, entry *cached) bool {
		isTable := owner == r.session && entry.table == change.Name
		if isTable {
			level = entry.level
		}
		return isTable
	})
	if change.After.Name == change.Name {
		r.caches().outdate(r.reading(change.Name))
	} else {
		r.caches().remove(r.reading(change.Name))
	}
	if level != "" {
		_ = r.cacheName(change.After.Name, level, false) // the change has happened
	}
}

// reading selects the queries that read a table or a view, or any in a namespace or a catalog.
func (r *Request) reading(name plan.TableName) selection {
	return func(owner *Session, _ fingerprint.Key, entry *cached) bool {
		if !r.sharesName(owner, name) {
			return false
		}
		for read := range entry.names {
			if read == name || read.Parent() == name || read.Parent().Parent() == name {
				return true
			}
		}
		return false
	}
}

// sharesName reports whether a name stands for the same in another session.
func (r *Request) sharesName(other *Session, name plan.TableName) bool {
	if name.IsTemporary() {
		return other == r.session || name.Namespace == plan.GlobalNamespace
	}
	return other == r.session.workspace.setup || other.storage.Load().Catalog == r.session.storage.Load().Catalog
}

func readingBelow(location string) selection {
	return func(_ *Session, _ fingerprint.Key, entry *cached) bool { return entry.readsBelow(location) }
}

// readsBelow reports whether the query reads a location, or a path within it.
// As in Spark, a folder above does not count.
func (c *cached) readsBelow(location string) bool {
	folder := strings.Split(strings.TrimSuffix(location, "/"), "/")
	isBelow := func(pattern string) bool {
		parts := strings.Split(pattern, "/")
		return len(parts) >= len(folder) && slices.EqualFunc(parts[:len(folder)], folder, mayMatch)
	}
	return slices.ContainsFunc(c.sources, func(s *plan.Source) bool { return slices.ContainsFunc(s.Paths, isBelow) })
}

// mayMatch takes alternatives in braces, and a negated class, to match any name.
func mayMatch(pattern, name string) bool {
	matches, _ := path.Match(pattern, name)
	return matches || pattern == name || strings.ContainsAny(pattern, "{}") || strings.Contains(pattern, "[!")
}
