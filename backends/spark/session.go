package spark

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/incql/incql/ir/diag"
	pb "github.com/incql/incql/ir/sparkpb"
)

// session holds nothing but settings, so a lost one is simply made again.
type session struct {
	pb.SparkConnectServiceClient
	id    string
	user  *pb.UserContext
	agent *string
	// serverID makes a cluster that has restarted refuse the session, where it would otherwise start one with its own
	// settings.
	serverID *string

	mu sync.Mutex
	// unset are the keys that the cluster has at other values than ours, and that no plan has needed yet.
	unset []pin
}

// inSession makes a request that may be repeated, in a session that has the keys it needs.
// It goes on in a new session if the cluster has forgotten the old one.
func (a *Adapter) inSession(ctx context.Context, with settings, need needs, request func(*session) error) error {
	retry, renewed := retrier{policy: a.retries}, false
	for {
		s, err := a.session(ctx, with)
		if err == nil {
			err = s.configure(ctx, need)
		}
		if err == nil {
			err = request(s)
		}
		switch {
		case err == nil:
			return nil
		case isSessionLost(err) && s != nil && !renewed:
			a.forget(with, s)
			renewed = true
		case a.clusterVersion.Load() == nil: // an address that has never answered is more likely wrong than busy
			return a.translate(err, s)
		default:
			if err := retry.wait(ctx, err); err != nil {
				return a.translate(err, s)
			}
		}
	}
}

func isSessionLost(err error) bool {
	return strings.HasPrefix(conditionOf(err), "INVALID_HANDLE.SESSION_")
}

func (a *Adapter) has(with settings, s *session) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.sessions[with] == s
}

func (a *Adapter) forget(with settings, lost *session) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.sessions[with] == lost {
		delete(a.sessions, with)
	}
}

// session returns the session for some settings, which it starts if there is none.
func (a *Adapter) session(ctx context.Context, with settings) (_ *session, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if s := a.sessions[with]; s != nil {
		return s, nil
	}
	if a.connection == nil {
		if a.connection, err = a.address.dial(); err != nil {
			return nil, err
		}
	}
	s := &session{
		SparkConnectServiceClient: pb.NewSparkConnectServiceClient(a.connection), id: uuid.NewString(),
		user: &pb.UserContext{UserId: a.address.user}, agent: &a.address.agent,
	}
	version, err := s.start(ctx, a.address)
	if err != nil {
		if a.clusterVersion.Load() == nil { // nothing uses the connection, and a new one does not wait to dial
			_ = a.connection.Close()
			a.connection = nil
		}
		return nil, err
	}
	a.clusterVersion.Store(&version)
	if s.unset, err = s.differing(ctx, pinsOf(with)); err != nil {
		return nil, err
	}
	a.sessions[with] = s
	return s, nil
}

// supportedVersion matches the releases whose answers the adapter knows, with whatever a vendor appends.
var supportedVersion = regexp.MustCompile(`^` + regexp.QuoteMeta(sparkVersion) + `($|\D)`)

// start makes the session on the cluster, and returns the cluster's version.
// A session that the address names is copied, so that its owner and we cannot change each other's settings.
func (s *session) start(ctx context.Context, at *address) (version string, err error) {
	answer, err := s.version(ctx, cmp.Or(at.session, s.id))
	if err != nil {
		return "", err
	}
	version = answer.GetSparkVersion().GetVersion()
	if !supportedVersion.MatchString(version) {
		if at.session == "" {
			s.release(ctx)
		}
		return "", diag.New(diag.IncqlUncovered, "the cluster at %s runs Spark %q, and the adapter supports only Spark %s",
			at.hostPort, version, sparkVersion).WithHint("other releases give other answers to some queries")
	}
	s.serverID = new(answer.GetServerSideSessionId())
	if at.session == "" {
		return version, nil
	}
	copied, err := s.CloneSession(ctx, &pb.CloneSessionRequest{
		SessionId: at.session, UserContext: s.user, ClientType: s.agent, NewSessionId: &s.id,
	})
	s.serverID = new(copied.GetNewServerSideSessionId())
	return version, err
}

// ping fails unless the cluster can be reached, and still has the session.
func (s *session) ping(ctx context.Context) error {
	_, err := s.version(ctx, s.id)
	return err
}

func (s *session) version(ctx context.Context, id string) (*pb.AnalyzePlanResponse, error) {
	return s.AnalyzePlan(ctx, &pb.AnalyzePlanRequest{
		SessionId: id, ClientObservedServerSideSessionId: s.serverID, UserContext: s.user, ClientType: s.agent,
		Analyze: &pb.AnalyzePlanRequest_SparkVersion_{SparkVersion: &pb.AnalyzePlanRequest_SparkVersion{}},
	})
}

// release ends the session, and with it whatever still runs. One that stays expires by itself.
func (s *session) release(ctx context.Context) {
	_, _ = s.ReleaseSession(ctx, &pb.ReleaseSessionRequest{SessionId: s.id, UserContext: s.user, ClientType: s.agent})
}
