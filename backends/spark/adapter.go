// Package spark runs plans on an existing Spark cluster, as a Spark Connect client. docs/backends.md describes it.
package spark

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/google/uuid"
	"google.golang.org/grpc"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/profile"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/passes"
)

// patience bounds the requests that only tidy up.
const patience = 5 * time.Second

// Adapter runs plans on Spark itself, which also holds the tables and reads the files.
// It connects at the first request.
type Adapter struct {
	address *address
	// views are the permanent views and functions, whose text is the client's and so stays here.
	views *catalog.Memory

	mu   sync.Mutex
	link *link // nil until the first request, and after the cluster has been lost

	clusterVersion atomic.Pointer[string] // as the newest session was told
}

// link is a connection, with a session on the cluster for each set of settings that a query has had.
type link struct {
	connection *grpc.ClientConn
	sessions   map[settings]*session
}

// session holds nothing but settings, so a lost one is simply made again.
type session struct {
	pb.SparkConnectServiceClient
	link *link
	id   string
	user *pb.UserContext
	// serverID makes a cluster that has restarted refuse the session, where it would otherwise start one with its own
	// settings.
	serverID *string
}

// New returns an adapter for the cluster with that connection string, such as sc://host:15002/;use_ssl=true.
func New(connection string) (*Adapter, error) {
	address, err := parseAddress(connection)
	return &Adapter{address: address, views: catalog.NewMemory()}, err
}

// Name returns "spark".
func (a *Adapter) Name() string { return "spark" }

// IsRemote marks the adapter for backends.Session.
func (a *Adapter) IsRemote() {}

// Version returns the version of Spark that the SQL is written for.
func (a *Adapter) Version() string { return "4.1" }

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
	return program{query, a}, nil
}

type program struct {
	*Query
	adapter *Adapter
}

func (p program) Run(ctx context.Context, _ catalog.Provider) (array.RecordReader, error) {
	result, err := p.adapter.execute(ctx, p.settings, rootPlan(p.relation()))
	if err != nil {
		return nil, err
	}
	return result.reader(p.schema), nil
}

func (p program) Observed() (string, []evidence.ObservedRule) { return p.adapter.observed(p.settings) }

// Close ends the adapter's sessions, and with them whatever still runs.
func (a *Adapter) Close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.link == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for _, s := range a.link.sessions { // a session that stays expires by itself
		_, _ = s.ReleaseSession(ctx, &pb.ReleaseSessionRequest{SessionId: s.id, UserContext: s.user})
	}
	connection := a.link.connection
	a.link = nil
	return connection.Close()
}

// inSession makes a request, and once more in a new session if the cluster has forgotten the old one, and so ran
// nothing.
func (a *Adapter) inSession(ctx context.Context, with settings, request func(*session) error) error {
	for retried := false; ; retried = true {
		s, err := a.session(ctx, with)
		if err != nil {
			return a.translate(err, nil)
		}
		if err = request(s); err == nil {
			return nil
		}
		if retried || !strings.HasPrefix(errorInfo(err)["errorClass"], "INVALID_HANDLE.SESSION_") {
			return a.translate(err, s)
		}
		a.mu.Lock()
		if s.link.sessions[with] == s {
			delete(s.link.sessions, with)
		}
		a.mu.Unlock()
	}
}

func (a *Adapter) session(ctx context.Context, with settings) (*session, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.link == nil {
		connection, err := a.address.dial()
		if err != nil {
			return nil, err
		}
		a.link = &link{connection, map[settings]*session{}}
	}
	if s := a.link.sessions[with]; s != nil {
		return s, nil
	}
	s := &session{
		SparkConnectServiceClient: pb.NewSparkConnectServiceClient(a.link.connection), link: a.link, id: uuid.NewString(),
		user: &pb.UserContext{UserId: a.address.user},
	}
	if err := s.configure(ctx, with); err != nil {
		return nil, err
	}
	a.clusterVersion.Store(new(s.version(ctx)))
	a.link.sessions[with] = s
	return s, nil
}

// version is empty if the cluster does not tell it. Only evidence needs it.
func (s *session) version(ctx context.Context) string {
	question := &pb.AnalyzePlanRequest_SparkVersion_{SparkVersion: &pb.AnalyzePlanRequest_SparkVersion{}}
	answer, _ := s.AnalyzePlan(ctx, &pb.AnalyzePlanRequest{SessionId: s.id, UserContext: s.user, Analyze: question})
	return answer.GetSparkVersion().GetVersion()
}

// forget drops a connection that has failed, so that the next request starts afresh.
func (a *Adapter) forget(failed *session) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.link != nil && (failed == nil || failed.link == a.link) {
		_ = a.link.connection.Close() // it has failed already
		a.link = nil
	}
}

// configure also pins the keys that Prism holds fixed, so that the cluster's own defaults decide no result.
func (s *session) configure(ctx context.Context, with settings) error {
	var pairs []*pb.KeyValue
	for _, key := range profile.FixedKeys() {
		if !strings.HasPrefix(key.Name, "spark.databricks.") { // a cluster's Delta may not let a session set them
			pairs = append(pairs, &pb.KeyValue{Key: key.Name, Value: &key.Default})
		}
	}
	overwrite := "STATIC"
	if with.dynamicOverwrite {
		overwrite = "DYNAMIC"
	}
	own := [][2]string{
		{"spark.sql.variable.substitute", "false"}, {"spark.sql.timeType.enabled", "true"},
		{"spark.sql.sources.partitionOverwriteMode", overwrite},
	}
	if !with.legacyTime {
		own = append(own, [2]string{profile.KeyTimeParser, "CORRECTED"})
	}
	if with.binaryStyle == "" {
		own = append(own, [2]string{profile.KeyBinaryStyle, "HEX_DISCRETE"})
	}
	for _, pair := range append(with.config(), own...) {
		pairs = append(pairs, &pb.KeyValue{Key: pair[0], Value: &pair[1]})
	}
	operation := &pb.ConfigRequest_Operation{
		OpType: &pb.ConfigRequest_Operation_Set{Set: &pb.ConfigRequest_Set{Pairs: pairs}},
	}
	response, err := s.Config(ctx, &pb.ConfigRequest{SessionId: s.id, UserContext: s.user, Operation: operation})
	s.serverID = new(response.GetServerSideSessionId())
	return err
}
