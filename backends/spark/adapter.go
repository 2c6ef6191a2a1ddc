// Package spark runs plans on an existing Spark cluster, as a Spark Connect client. docs/backends.md describes it.
package spark

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow/array"
	"google.golang.org/grpc"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/passes"
)

const (
	// sparkVersion is the release that the SQL is written for.
	sparkVersion = "4.1"
	// patience bounds the requests that only tidy up.
	patience = 5 * time.Second
)

// Adapter runs plans on Spark itself, which also holds the tables and reads the files.
// It connects at the first request.
type Adapter struct {
	address *address
	retries retryPolicy
	// views are the permanent views and functions, whose text is the client's and so stays here.
	views *catalog.Memory

	mu         sync.Mutex
	connection *grpc.ClientConn // nil until the first request. It connects again by itself
	// sessions has one on the cluster for each set of settings that a query has had.
	sessions map[settings]*session

	// tidying counts the cached queries that are being dropped.
	tidying sync.WaitGroup

	clusterVersion atomic.Pointer[string] // as the newest session was told
}

// New returns an adapter for the cluster with that connection string, such as sc://host:15002/;use_ssl=true.
func New(connection string) (*Adapter, error) {
	address, err := parseAddress(connection)
	return &Adapter{
		address: address, retries: sparkRetries, views: catalog.NewMemory(), sessions: map[settings]*session{},
	}, err
}

// Name returns "spark".
func (a *Adapter) Name() string { return "spark" }

// IsRemote marks the adapter for backends.Session.
func (a *Adapter) IsRemote() {}

// Version returns the version of Spark that the SQL is written for.
func (a *Adapter) Version() string { return sparkVersion }

// Lower returns the authored plan as Spark SQL, since Spark has every function that an author can call.
func (a *Adapter) Lower(unit *passes.Unit) (backends.Program, error) {
	if unit.Authored.HasCollation() {
		return nil, diag.New(diag.IncqlUncovered, "a cluster is sent no string with a collation").WithHint("run it on DuckDB")
	}
	if unit.Authored.Write() != nil {
		return a.lowerWrite(unit.Authored)
	}
	query, err := Lower(unit.Authored)
	if err != nil {
		return nil, err
	}
	return program{query, a, unit.Authored}, nil
}

type program struct {
	*Query
	adapter *Adapter
	plan    *plan.Plan
}

func (p program) Run(ctx context.Context, _ catalog.Provider) (array.RecordReader, error) {
	result, err := p.adapter.execute(ctx, p.job(rootPlan(p.relation())))
	if err != nil {
		return nil, err
	}
	return result.reader(p.schema), nil
}

func (p program) Observed() (string, []evidence.ObservedRule) { return p.adapter.observed(p.settings) }

// Close ends the adapter's sessions, and with them whatever still runs.
func (a *Adapter) Close() error {
	a.tidying.Wait()
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.connection == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for _, s := range a.sessions {
		s.release(ctx)
	}
	clear(a.sessions)
	connection := a.connection
	a.connection = nil
	return connection.Close()
}
