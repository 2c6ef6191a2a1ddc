package deltalog

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/incql/incql/backends/storage/internal/format"
	"github.com/incql/incql/internal/cores"
	"github.com/incql/incql/ir/diag"
)

// Moment is a version with the time of its commit, in milliseconds since the epoch.
type Moment struct {
	Version, Time int64
	// CanRebuild says that the log still has all that leads to the version.
	CanRebuild bool
}

const inCommitTime = "inCommitTimestamp"

// Moments returns the commits up to the snapshot's that the log still has. Their times ascend strictly.
func (s *Snapshot) Moments(ctx context.Context) ([]Moment, error) { return s.momentsFrom(ctx, 0) }

func (s *Snapshot) momentsFrom(ctx context.Context, first int64) (moments []Moment, _ error) {
	found, err := s.list(ctx, first)
	if err != nil {
		return nil, err
	}
	starts := map[int64]bool{0: true}
	for _, each := range found.checkpoints {
		starts[each.version] = true
	}
	last := Moment{Version: -1}
	for _, commit := range found.commits {
		if commit.version > s.Version {
			break
		}
		time, err := s.timeOf(ctx, commit)
		if err != nil {
			return nil, err
		}
		follows := last.CanRebuild && last.Version == commit.version-1
		last = Moment{commit.version, max(time, last.Time+1), starts[commit.version] || follows}
		moments = append(moments, last)
	}
	return moments, nil
}

func (s *Snapshot) timeOf(ctx context.Context, commit logFile) (int64, error) {
	if s.Metadata.IsOn(InCommitTimestamps) && commit.version >= s.Metadata.Number(inCommitTimestampsSince) {
		return s.ownTime(ctx, commit.version)
	}
	info, err := commit.Info()
	if err != nil {
		return 0, format.Failure(diag.FailedReadFileNoHint, err)
	}
	return info.ModTime().UnixMilli(), nil
}

// ownTime returns the time that a commit holds.
func (l Log) ownTime(ctx context.Context, version int64) (time int64, _ error) {
	info, err := l.info(ctx, version)
	if err != nil {
		return 0, err
	}
	if !info.Get(inCommitTime, &time) {
		return 0, diag.New(diag.DeltaStateRecoverError, "version %d of %s lacks its time", version, l.Location)
	}
	return time, nil
}

// History returns what the last commits say of themselves, the newest first, each with its "version" and its true
// "timestamp". A limit of 0 is none.
func (s *Snapshot) History(ctx context.Context, limit int) ([]Object, error) {
	from := int64(0)
	if limit > 0 {
		from = max(0, s.Version-int64(limit)-timesBefore)
	}
	moments, err := s.momentsFrom(ctx, from)
	if err != nil {
		return nil, err
	}
	if slices.Reverse(moments); limit > 0 {
		moments = moments[:min(limit, len(moments))]
	}
	history := make([]Object, len(moments))
	var group errgroup.Group
	group.SetLimit(4 * cores.Count())
	for i, moment := range moments {
		group.Go(func() (err error) {
			if history[i], err = s.info(ctx, moment.Version); err == nil {
				history[i].Set("version", moment.Version)
				history[i].Set("timestamp", moment.Time)
			}
			return err
		})
	}
	return history, group.Wait()
}

// timesBefore is how many earlier commits are looked at, as each pushes a next one of the same time a little later.
const timesBefore = 100

// info reads a commit only as far as what it says of itself, which may be nothing.
func (l Log) info(ctx context.Context, version int64) (Object, error) {
	info := Object{}
	return info, l.eachAction(ctx, l.path(commitName(version)), func(action Action) bool {
		maps.Copy(info, action.CommitInfo)
		return action.CommitInfo == nil
	})
}
