package backends

import (
	"context"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/limit"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/pipeline"
)

// Session executes analyzed plans on one adapter. It holds no client state, and is safe for concurrent use.
type Session struct {
	adapter   Adapter
	admission *admission
}

// NewSession returns a session that owns the adapter.
func NewSession(adapter Adapter) *Session { return NewLimitedSession(adapter, nil) }

// NewLimitedSession is NewSession with other limits on how many queries run and wait, and on how long each runs.
func NewLimitedSession(adapter Adapter, limits *limit.Set) *Session {
	return &Session{adapter: adapter, admission: newAdmission(limits)}
}

// Adapter returns the adapter that the session runs plans on.
func (s *Session) Adapter() Adapter { return s.adapter }

// Keeper is a Program whose engine can keep the rows of its query, and read them where they lie.
type Keeper interface {
	// Keeping returns a program that computes the rows and yields none, and the rows, which the caller releases.
	// A later plan reads them through a source that has them as its Pinned.
	Keeping() (Program, catalog.Kept)
}

// IsRemote reports whether the engine finds its tables by itself, and can read from no provider.
func (s *Session) IsRemote() bool {
	_, is := s.adapter.(interface{ IsRemote() })
	return is
}

// Close closes the adapter.
func (s *Session) Close() error { return s.adapter.Close() }

// Lowering returns the passes that ready an analyzed plan for Execute.
func (s *Session) Lowering() []passes.Pass {
	return []passes.Pass{pipeline.Scan, passes.Lower(s.adapter.Lower)}
}

// Attempt is what was observed of one execution.
type Attempt struct {
	Adapter, Version string
	Start, End       time.Time
	Rows             int64            // given or written; -1 if they were not seen
	Err              *diag.Diagnostic // nil if the plan ran to its end

	program Program
	plan    *plan.Plan
}

// Execute runs a unit that has been through Lowering, and hands each batch to receive, which must retain a batch to
// keep it.
// An error from receive stops the engine, and is returned as it is.
func (s *Session) Execute(
	ctx context.Context, unit *passes.Unit, tables catalog.Provider, receive func(arrow.RecordBatch) error,
) (*Attempt, error) {
	attempt := &Attempt{Adapter: s.adapter.Name(), Version: s.adapter.Version(), Start: time.Now()}
	attempt.program, attempt.plan = unit.Lowered.(Program), unit.Plan
	ctx, stopWatching := watch(ctx)
	defer stopWatching()
	err := s.admission.run(ctx, func(ctx context.Context) error {
		reader, err := attempt.program.Run(ctx, tables)
		if err != nil {
			return err
		}
		if result, isWrite := reader.(written); isWrite {
			attempt.Rows = result.count
			return drain(reader, receive)
		}
		return drain(reader, func(batch arrow.RecordBatch) error {
			attempt.Rows += batch.NumRows()
			return receive(batch)
		})
	})
	if attempt.End = time.Now(); err != nil {
		attempt.Err = diag.From(err)
	}
	return attempt, err
}

func drain(reader array.RecordReader, receive func(arrow.RecordBatch) error) error {
	defer reader.Release()
	for reader.Next() {
		if err := receive(reader.RecordBatch()); err != nil {
			return err
		}
	}
	return reader.Err()
}
