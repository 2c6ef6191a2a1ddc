package deltalog

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/incql/incql/backends/storage/internal/filesystem"
	"github.com/incql/incql/internal/cores"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/types"
)

// Latest stands for the newest version.
const Latest = -1

// Snapshot is a table at one version. It is immutable.
type Snapshot struct {
	Log
	// Version is -1 where there is no table yet.
	Version  int64
	Protocol *Protocol
	Metadata *Metadata
	// Schema has all the metadata of its fields.
	Schema  *types.Type
	Txns    map[string]*Txn
	Domains map[string]*Domain

	files      map[fileKey]numbered
	tombstones map[fileKey]*Remove
	added      int
	// last is the newest file of the log that it holds, as listed.
	last   string
	sorted func() []*Add
}

type numbered struct {
	*Add
	number int
}

func (l Log) empty() *Snapshot {
	return &Snapshot{
		Log: l, Version: -1, Txns: map[string]*Txn{}, Domains: map[string]*Domain{},
		files: map[fileKey]numbered{}, tombstones: map[fileKey]*Remove{}, sorted: func() []*Add { return nil },
	}
}

// Exists reports whether there is a table.
func (s *Snapshot) Exists() bool { return s.Version >= 0 }

// Adds returns the table's files, in the order in which they came. Callers must not change the slice.
func (s *Snapshot) Adds() []*Add { return s.sorted() }

func (s *Snapshot) clone() *Snapshot {
	next := *s
	next.Txns, next.Domains = maps.Clone(s.Txns), maps.Clone(s.Domains)
	next.files, next.tombstones = maps.Clone(s.files), maps.Clone(s.tombstones)
	return &next
}

func (s *Snapshot) apply(action Action) {
	s.Protocol, s.Metadata = cmp.Or(action.Protocol, s.Protocol), cmp.Or(action.Metadata, s.Metadata)
	if add := action.Add; add != nil {
		key := keyOf(add.Path, add.Vector)
		s.added++
		s.files[key] = numbered{add, s.added}
		delete(s.tombstones, key)
	}
	if remove := action.Remove; remove != nil {
		key := keyOf(remove.Path, remove.Vector)
		s.tombstones[key] = remove
		delete(s.files, key)
	}
	if txn := action.Txn; txn != nil {
		s.Txns[txn.AppID] = txn
	}
	if domain := action.Domain; domain != nil && domain.Removed {
		delete(s.Domains, domain.Name)
	} else if domain != nil {
		s.Domains[domain.Name] = domain
	}
}

// finish checks what replay has left, and that we can read it.
func (s *Snapshot) finish(version int64) (err error) {
	if s.Protocol == nil || s.Metadata == nil {
		return diag.New(diag.DeltaStateRecoverError, "the log of %s lacks the table's protocol or definition", s.Location)
	}
	if err := s.Protocol.checkRead(s.Location); err != nil {
		return err
	}
	if s.Schema, err = types.FromJSON(cmp.Or(s.Metadata.SchemaString, types.Struct().JSON())); err != nil {
		return diag.From(err).WithHint("that is in the schema of %s", s.Location)
	}
	if s.Schema.Kind != types.KindStruct || s.Metadata.Format.Provider != "parquet" {
		return diag.New(diag.DeltaStateRecoverError, "%s is not defined as rows in Parquet files", s.Location)
	}
	s.Version, s.sorted = version, sync.OnceValue(func() []*Add {
		byAge := func(a, b numbered) int { return a.number - b.number }
		adds := make([]*Add, len(s.files))
		for i, file := range slices.SortedFunc(maps.Values(s.files), byAge) {
			adds[i] = file.Add
		}
		return adds
	})
	return nil
}

// stamp tells a file of the log from one of an earlier table at the same place.
func (f logFile) stamp() string {
	info, err := f.Info()
	if err != nil {
		return ""
	}
	return stampOf(f.Name(), info)
}

func stampOf(name string, info fs.FileInfo) string {
	if file, isVersioned := info.(filesystem.Versioned); isVersioned { // each session may name another store
		return file.Version()
	}
	return fmt.Sprint(name, info.Size(), info.ModTime().UnixNano())
}

// At returns the table at a version, or at the Latest. Known, which may be nil, is a snapshot to go on from.
func (l Log) At(ctx context.Context, version int64, known *Snapshot) (*Snapshot, error) {
	if known != nil && known.Exists() && (version == Latest || version >= known.Version) {
		found, err := l.list(ctx, known.Version)
		if err != nil {
			return nil, err
		}
		if commits := found.commits; commits != nil && commits[0].stamp() == known.last && known.last != "" &&
			l.mayRead(ctx, commits[0]) {
			return l.replay(ctx, found, known, version)
		}
	}
	from := l.hint(ctx)
	if version != Latest && version < from {
		from = 0
	}
	found, err := l.list(ctx, from)
	if err == nil && from > 0 && found.start(version) == nil { // the hint is wrong
		found, err = l.list(ctx, 0)
	}
	if err != nil || found.latest() < 0 {
		return l.empty(), err
	}
	return l.replay(ctx, found, l.empty(), version)
}

// mayRead keeps a known snapshot from a session whose keys let it list the log, and not read it.
func (l Log) mayRead(ctx context.Context, file logFile) bool {
	_, err := l.Files.Stat(ctx, l.path(file.Name()))
	return err == nil
}

// start returns the newest checkpoint that is no later than a version, or nil.
func (found listing) start(version int64) *checkpoint {
	for _, each := range slices.Backward(found.checkpoints) {
		if version == Latest || each.version <= version {
			return &each
		}
	}
	return nil
}

// farBehind is the number of commits from which a later checkpoint is the quicker way.
const farBehind = 50

func (l Log) replay(ctx context.Context, found listing, base *Snapshot, version int64) (*Snapshot, error) {
	if version == Latest {
		version = found.latest()
	} else if version > found.latest() {
		return nil, diag.New(diag.DeltaVersionNotFound, "%s has no version %d; its latest is %d",
			l.Location, version, found.latest())
	}
	if version == base.Version {
		same := *base
		same.Log = l
		return &same, nil
	}
	s, from := base.clone(), base.Version
	if start := found.start(version); start != nil && (!base.Exists() || start.version > from+farBehind) {
		s, from = l.empty(), start.version
		if err := l.readCheckpoint(ctx, start, s.apply); err != nil {
			return l.replayWithout(ctx, start, version, err)
		}
	}
	s.Log, s.last = l, ""
	var names []string
	for _, commit := range found.commits {
		if commit.version == from+int64(len(names))+1 && commit.version <= version {
			names = append(names, commit.Name())
		}
		if commit.version == version {
			s.last = commit.stamp()
		}
	}
	// A listing may miss a commit that is made while it goes on, and yet have a later one.
	for missing := from + int64(len(names)) + 1; missing <= version; missing++ {
		if _, err := l.Files.Stat(ctx, l.path(commitName(missing))); err != nil {
			return nil, l.gap(missing, version, found)
		}
		names = append(names, commitName(missing))
	}
	if err := l.readCommits(ctx, names, s.apply); err != nil {
		return nil, err
	}
	return s, s.finish(version)
}

// replayWithout goes around a checkpoint that cannot be read.
// If nothing else leads to the version, it gives that error.
func (l Log) replayWithout(ctx context.Context, damaged *checkpoint, version int64, cause error) (*Snapshot, error) {
	found, err := l.list(ctx, 0)
	if err != nil || ctx.Err() != nil {
		return nil, cause
	}
	found.checkpoints = slices.DeleteFunc(found.checkpoints, func(c checkpoint) bool {
		return c.version >= damaged.version
	})
	if s, err := l.replay(ctx, found, l.empty(), version); err == nil {
		return s, nil
	}
	return nil, cause
}

// checkCurrent fails if the snapshot's table has been deleted, or another has taken its place.
func (s *Snapshot) checkCurrent(ctx context.Context) error {
	if !s.Exists() {
		return nil
	}
	name := commitName(s.Version)
	if info, err := s.Files.Stat(ctx, s.path(name)); err == nil && stampOf(name, info) == s.last {
		return nil
	}
	now, err := s.At(ctx, Latest, nil)
	if err == nil && (now.Version < s.Version || now.Metadata.ID != s.Metadata.ID) {
		return diag.New(diag.DeltaMetadataChanged, "the table at %s was deleted or replaced", s.Location)
	}
	return err
}

func (l Log) gap(missing, wanted int64, found listing) error {
	code := diag.DeltaVersionsNotContiguous
	if missing == 0 && found.start(Latest) != nil {
		code = diag.DeltaVersionNotFound
	} else if missing == 0 {
		code = diag.DeltaTruncatedTransactionLog
	}
	return diag.New(code, "version %d of %s cannot be rebuilt, as its log lacks %s",
		wanted, l.Location, commitName(missing))
}

// readAhead is how many commits are read side by side, and held at once.
const readAhead = 64

func (l Log) readCommits(ctx context.Context, names []string, visit func(Action)) error {
	for some := range slices.Chunk(names, readAhead) {
		commits := make([][]Action, len(some))
		var group errgroup.Group
		group.SetLimit(4 * cores.Count())
		for i, name := range some {
			group.Go(func() (err error) {
				commits[i], err = l.readJSON(ctx, l.path(name))
				return err
			})
		}
		if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
			return err
		}
		for _, action := range slices.Concat(commits...) {
			visit(action)
		}
	}
	return nil
}
