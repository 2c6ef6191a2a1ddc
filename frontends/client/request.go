package client

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/backends/storage"
	"github.com/incql/incql/frontends/sql"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/fingerprint"
	"github.com/incql/incql/passes/pipeline"
)

// Decoder is a frontend's decode pass. It may read the request's snapshot and SQL options.
// A plan that it returns along with an error is kept as evidence.
type Decoder func(*Request) (*ingress.Plan, error)

// Request is the record of one request, filled in as far as it got.
type Request struct {
	// Unit holds the snapshot that the request began with, and what each pass made.
	Unit *passes.Unit
	// Output is what a command returned, which often has no columns. It is nil for a query.
	Output *Table
	// Change is nil unless a command changed the session or the catalog.
	Change *Change
	// Attempt is nil unless a query was executed.
	Attempt *backends.Attempt
	// Err is why the request failed or was refused.
	Err *diag.Diagnostic
	// Warning is nil unless the request set a config key that nothing reads.
	Warning *diag.Diagnostic

	ctx       context.Context
	session   *Session
	executor  executor
	command   ingress.Command
	purpose   evidence.Purpose
	lacksData bool
	isPreview bool
	// immediates counts the levels of EXECUTE IMMEDIATE.
	immediates int
	sawRows    bool // a query has run, so that what follows may quote its rows

	// cached has the session's cached queries, and began the time by their clock, as the request found them.
	cached map[fingerprint.Key]*cached
	began  int64
	held   map[any]catalog.Kept // by the key of a cached query, or by the rows of a checkpoint
}

// Change is the evidence that a command leaves.
type Change struct {
	Command       ingress.Command
	Before, After *session.Snapshot
	// Facts name what changed, as bindings do: "config:KEY", "database", "view:NAME", "variable:NAME", "function:NAME",
	// "cache:NAME", "checkpoint:ID", "table:DATABASE.NAME" or "database:NAME".
	Facts []string
}

// Receiver takes a result. Start, if set, is called once before any batch. A batch is valid only during the call,
// unless it is retained, and its timestamps are labelled UTC.
type Receiver struct {
	Start func(*Request) error
	Batch func(arrow.RecordBatch) error
}

// Resolve analyzes a query as far as its schema.
// Like Compile and Run, it applies a command, and always returns the request.
func (s *Session) Resolve(ctx context.Context, decode Decoder) (*Request, error) {
	return s.handle(ctx, decode, func(r *Request) error {
		return r.analyze(pipeline.Schema()...)
	})
}

// Preview is Resolve, but only analyzes a write or a change of the catalog. The output then has columns and no rows.
func (s *Session) Preview(ctx context.Context, decode Decoder) (*Request, error) {
	return s.Resolve(ctx, func(r *Request) (*ingress.Plan, error) {
		r.isPreview = true
		return decode(r)
	})
}

// Compile takes a query through all of analysis, and then through further passes, such as a backend's lower pass.
func (s *Session) Compile(ctx context.Context, decode Decoder, then ...passes.Pass) (*Request, error) {
	single := func(r *Request) (*ingress.Plan, error) {
		decoded, err := decode(r)
		if err == nil && then != nil && decoded.Root.NodeKind() == ingress.KindBlock {
			err = diag.Unsupported("compiling a script").WithHint("compile its queries one by one").At(decoded.Root.Info().Origin)
		}
		return decoded, err
	}
	return s.handle(ctx, single, func(r *Request) error {
		return r.analyze(append(pipeline.Analysis(), then...)...)
	})
}

// Run executes a query, and streams its rows, or a command's output, to the receiver.
func (s *Session) Run(ctx context.Context, decode Decoder, to Receiver) (*Request, error) {
	return s.handle(ctx, decode, func(r *Request) (err error) {
		r.purpose = evidence.PurposeRows
		if _, isIdle := r.executor.(analysisOnly); isIdle && r.Output == nil {
			return errNoBackend
		}
		err = r.analyze(pipeline.Analysis()...)
		if err == nil && r.Output == nil {
			err = r.executor.lower(r, r.Unit, r.manager())
		}
		if err == nil && to.Start != nil {
			err = to.Start(r)
		}
		switch {
		case err != nil:
		case r.Output == nil:
			r.Attempt, err = r.executor.query(r, r.Unit, to.Batch)
		case len(r.Output.Rows) > 0:
			err = to.Batch(arrowtypes.Batch(r.Output.Schema, r.Output.Rows))
		}
		return err
	})
}

// Partitions returns how many partitions hold the rows of a query.
func (s *Session) Partitions(ctx context.Context, decode Decoder) (int64, error) {
	r, err := s.handle(ctx, decode, func(r *Request) error {
		if err := r.analyze(pipeline.Analysis()...); err != nil || r.Output != nil {
			return err
		}
		return r.executor.lower(r, r.Unit, r.manager())
	})
	return max(1, r.Unit.Partitions), err
}

// Collect is Run for a small result.
func (s *Session) Collect(ctx context.Context, decode Decoder) (*Table, error) {
	table := &Table{}
	start := func(r *Request) error {
		table.Schema = r.Schema()
		return nil
	}
	if _, err := s.Run(ctx, decode, Receiver{Start: start, Batch: table.Add}); err != nil {
		return nil, err
	}
	return table, nil
}

// Schema returns the columns of the request's result, once it has been analyzed.
func (r *Request) Schema() *types.Type {
	if r.Output != nil {
		return r.Output.Schema
	}
	return r.Unit.Authored.Schema()
}

// handle is the one way of every request.
func (s *Session) handle(ctx context.Context, decode Decoder, finish func(*Request) error) (*Request, error) {
	options := &s.workspace.options
	snapshot, tables := s.Snapshot(), s.storage.Load()
	trusted := s.workspace.start.Profile
	if s.workspace.isSetup { // its statements are the server's own
		trusted = snapshot.Profile
	}
	ctx, objects := storage.Begin(ctx, snapshot.Profile, trusted)
	defer objects.End()
	r := &Request{ctx: ctx, session: s, executor: s.workspace.executor, purpose: evidence.PurposeSchema}
	r.cached, r.began = s.workspace.caches.of(s)
	defer r.releaseHeld()
	r.Unit = &passes.Unit{Environment: passes.Environment{
		Context: ctx, Session: snapshot, Catalog: tables.Catalog, Provider: tables.Provider, Setup: s.workspace.isSetup,
		Limits: options.Limits, Evidence: options.Observer != nil, FindsCached: len(r.cached) > 0, Masks: options.Masks,
	}}
	r.executor.begin(r)
	parsing := sql.Options{Rules: &snapshot.Profile.Rules, Limits: options.Limits, Dry: r.Unit.Setup || r.Unit.Open}
	r.Unit.Parser = sql.Parser{Options: parsing}
	err := r.perform(decode, finish)
	if err != nil {
		if r.Err = diag.From(err); r.Unit.Ingress != nil {
			r.Err = r.Err.At(r.Unit.Ingress.Origin)
		}
		s.workspace.stores.RestoreURLs(r.Err, r.Unit.Plan)
		objects.RestoreURLs(r.Err)
	} else {
		r.executor.end(r)
	}
	if options.Observer != nil {
		options.Observer(r)
	}
	return r, err
}

func (r *Request) perform(decode Decoder, finish func(*Request) error) (err error) {
	defer func() {
		if raised := recover(); raised != nil {
			err = diag.New(diag.InternalError, "the request failed: %v", raised)
		}
	}()
	defer diag.Catch(&err)
	diag.Check(r.manager().Run(r.Unit, passes.Decode(func() (*ingress.Plan, error) { return decode(r) })))
	if r.Unit.Ingress.Root.NodeKind() != ingress.KindSetConfig {
		r.session.begun.Store(true)
	}
	if command, ok := r.Unit.Ingress.Root.(ingress.Command); ok {
		r.command = command
		if r.Output, err = r.apply(command); err != nil {
			return diag.From(err).At(command.Info().Origin)
		}
	}
	return finish(r)
}

// analyze runs passes on the request's query. A command has had all the analysis that it needs.
func (r *Request) analyze(list ...passes.Pass) error {
	if r.Output != nil {
		return nil
	}
	return r.manager().Run(r.Unit, list...)
}

func (r *Request) manager() *passes.Manager { return r.session.workspace.options.Manager }
