package frame

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/backends/storage"
	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/frontends/sql"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/profile"
)

// Options configure a session. Each may be left out.
type Options struct {
	// Profile is "incql", "spark-4" or "spark-3.5". The default, "incql", is Spark 4 with case-sensitive names.
	Profile string
	// Config sets keys such as "spark.sql.session.timeZone", which is otherwise the machine's zone, or UTC without an
	// engine.
	Config map[string]string
	// Catalog is a folder whose files and subfolders are tables.
	Catalog string
	// Warehouse is the folder that keeps the tables that SQL creates. The default is a temporary one, which Close removes.
	Warehouse string
	// Mounts has local folders by the URLs or paths that they stand in for, such as "s3://lake" or "/mnt".
	Mounts map[string]string
	// Stores allows real object stores, by URLs such as "s3://lake" or "s3://lake/sales".
	Stores []string
	// StoreCache bounds the local copies of their objects, in bytes. The default is 8 GiB.
	StoreCache int64
}

// Session has tables, views and an engine. It is safe for concurrent use.
type Session struct {
	client    *client.Session
	backend   *backends.Session
	workspace *client.Workspace
}

// NewSession returns a session that owns an engine, such as duckdb.New(duckdb.Options{}) of package backends/duckdb.
// With a nil engine it analyzes, and runs nothing.
func NewSession(engine backends.Adapter, options Options) (*Session, error) {
	return newSession(engine, options, nil)
}

func newSession(engine backends.Adapter, options Options, given catalog.Catalog) (*Session, error) {
	configured, err := profile.Named(cmp.Or(options.Profile, profile.Baseline))
	for _, key := range slices.Sorted(maps.Keys(options.Config)) {
		if err == nil {
			configured, err = configured.Set(key, options.Config[key])
		}
	}
	if err == nil && engine != nil {
		configured, err = client.InMachineZone(configured)
	}
	if err != nil {
		return nil, located(err)
	}
	mounts, err := storage.Mount(options.Mounts)
	if err != nil {
		return nil, misuse("%v", err)
	}
	buckets, err := storage.Allow(options.Stores, cmp.Or(options.StoreCache, storage.DefaultCacheBytes), mounts)
	if err != nil {
		return nil, misuse("%v", err)
	}
	s := &Session{}
	if engine != nil {
		s.backend = backends.NewSession(engine)
	}
	tables := client.Tables{Options: storage.Options{
		Warehouse: options.Warehouse, Given: given, Mounts: mounts, Buckets: buckets,
	}}
	if options.Catalog != "" {
		tables.Folders = []string{options.Catalog}
	}
	if s.workspace, err = client.Open(context.Background(), client.Options{Profile: configured, Backend: s.backend},
		tables); err != nil {
		return nil, located(err)
	}
	s.client = s.workspace.NewSession("frame")
	return s, nil
}

// Close closes the engine.
func (s *Session) Close() error {
	if s == nil || s.backend == nil {
		return nil
	}
	return errors.Join(s.backend.Close(), s.workspace.Close())
}

// check returns the mistake that keeps a frame from being analyzed in the session, if there is one.
func (s *Session) check(c chain) error {
	if c.err == nil && (s == nil || s.client == nil) {
		return misuse("there is no session: make one with NewSession")
	}
	return c.err
}

// Exec runs statements of Spark SQL, such as CREATE VIEW or SET, up to the first that fails. It drops their rows.
func (s *Session) Exec(ctx context.Context, script string) error {
	if err := s.check(chain{}); err != nil {
		return err
	}
	for statement := range client.Script(text("<sql>", script)) {
		if _, err := s.client.Run(ctx, statement, client.Receiver{
			Batch: func(arrow.RecordBatch) error { return nil },
		}); err != nil {
			return located(err)
		}
	}
	return nil
}

// SQL is the frame of a query in Spark SQL. Each ? in it stands for the next argument, which is taken as by [Lit].
func (s *Session) SQL(query string, args ...any) LazyFrame[Row] {
	c := chain{features: []string{"sql"}}
	if c.err = s.check(c); c.err != nil {
		return LazyFrame[Row]{c}
	}
	options := sql.Options{Rules: &s.client.Snapshot().Profile.Rules}
	if c.err = combine(args, func(values []ingress.Expr) ingress.Expr {
		options.Positional = values
		return nil
	}).err; c.err != nil {
		return LazyFrame[Row]{c}
	}
	request, err := sql.Decode(text("<sql>", query), options)
	if c.node, _ = request.Root.(ingress.Relation); err == nil && c.node == nil {
		err = misuse("the statement is no query: run it with Exec")
	}
	c.err = located(err)
	return LazyFrame[Row]{c}
}

// CreateView names a frame for the SQL, the query blocks and the [Table] calls of this session.
// It replaces a view of that name.
func (s *Session) CreateView(ctx context.Context, name string, f Frame) error {
	c := linkOf(f)
	return s.command(ctx, c, "create_view", &ingress.CreateView{
		Name: ingress.Path{name}, Scope: ingress.ScopeTemporary, Replace: true, Query: c.node,
	})
}

// WriteOptions adjust a write. Each may be left out.
type WriteOptions struct {
	// Mode is "append", "overwrite" or "ignore". Without one, a target that exists is an error.
	Mode        string
	PartitionBy []string
	// Options are Spark's, such as "header" for CSV.
	Options map[string]string
}

// Write runs the frame into a folder of files, as DataFrame.write does: wholly, or not at all.
// The format is "parquet", "avro", "csv", "json", "xml" or "text".
func (f LazyFrame[T]) Write(ctx context.Context, s *Session, format, path string, options WriteOptions) error {
	c, mode := f.link(), ingress.SaveKind(cmp.Or(options.Mode, string(ingress.SaveCreate)))
	if c.err == nil && !slices.Contains([]ingress.SaveKind{
		ingress.SaveCreate, ingress.SaveAppend, ingress.SaveOverwrite, ingress.SaveIgnore,
	}, mode) {
		return misuse("there is no mode %q: use append, overwrite or ignore", mode)
	}
	return s.command(ctx, c, "write", &ingress.Save{
		Path: path, Format: format, Mode: mode, PartitionedBy: options.PartitionBy, Options: options.Options, Query: c.node,
	})
}

func (s *Session) command(ctx context.Context, c chain, feature string, command ingress.Command) error {
	if err := s.checkBounded(c); err != nil {
		return err
	}
	command.Info().Origin = here().Origin
	_, err := s.client.Resolve(ctx, func(*client.Request) (*ingress.Plan, error) {
		return c.request(command, feature), nil
	})
	return located(err)
}

func (s *Session) checkBounded(c chain) error {
	if c.err == nil && c.isStream() {
		return located(diag.Unsupported("running a stream"))
	}
	return s.check(c)
}
