package spark

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/profile"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

const (
	query   = "SELECT 7"
	write   = "SAVE" // stands for a frame that is appended to a path, for which SQL has no statement
	allRows = "[[0] [1] [2] [3]]"
)

// call is a point in a stream of responses, just before number next.
type call struct {
	stream int // counts from 1
	next   int
}

// mock is a cluster that answers every plan with four batches of a row each. A hook runs before each response.
type mock struct {
	pb.UnimplementedSparkConnectServiceServer
	hook    func(context.Context, call) error
	version string
	// config has the values that differ from ours. Hidden keys can be neither read nor set.
	config map[string]string
	hidden []string

	mu                   sync.Mutex
	sessions, operations map[string]bool
	streams              int
	log                  []string
	connections          []net.Conn
}

func newMock() *mock {
	return &mock{
		hook: func(context.Context, call) error { return nil }, version: "4.1.2",
		sessions: map[string]bool{}, operations: map[string]bool{},
	}
}

func (m *mock) locked(do func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	do()
}

func (m *mock) note(event string) { m.locked(func() { m.log = append(m.log, event) }) }

func (m *mock) events() (log []string) {
	m.locked(func() { log = slices.Clone(m.log) })
	return log
}

func (m *mock) count(event string) int {
	return len(slices.DeleteFunc(m.events(), func(other string) bool { return other != event }))
}

// cut closes every connection, and returns once the stream in hand has noticed.
func (m *mock) cut(stream context.Context) error {
	m.locked(func() {
		for _, connection := range m.connections {
			_ = connection.Close()
		}
	})
	<-stream.Done()
	return stream.Err()
}

func sparkError(condition, message string) error {
	failure, _ := status.New(codes.Internal, message).
		WithDetails(&errdetails.ErrorInfo{Metadata: map[string]string{"errorClass": condition}})
	return failure.Err()
}

func (m *mock) enter(session, observed string) (err error) {
	m.locked(func() {
		if observed != "" && !m.sessions[session] {
			err = sparkError("INVALID_HANDLE.SESSION_CHANGED", "The session has changed.")
		} else {
			m.sessions[session] = true
		}
	})
	return err
}

func (m *mock) AnalyzePlan(ctx context.Context, request *pb.AnalyzePlanRequest) (*pb.AnalyzePlanResponse, error) {
	if got := metadata.ValueFromIncomingContext(ctx, "authorization"); len(got) != 1 || got[0] != "Bearer right" {
		return nil, status.Error(codes.Unauthenticated, "bad token")
	}
	m.note("agent " + request.GetClientType())
	version := &pb.AnalyzePlanResponse_SparkVersion{Version: m.version}
	return &pb.AnalyzePlanResponse{
		ServerSideSessionId: "server", Result: &pb.AnalyzePlanResponse_SparkVersion_{SparkVersion: version},
	}, m.enter(request.SessionId, request.GetClientObservedServerSideSessionId())
}

func (m *mock) CloneSession(_ context.Context, request *pb.CloneSessionRequest) (*pb.CloneSessionResponse, error) {
	m.note("clone " + request.SessionId)
	return &pb.CloneSessionResponse{NewServerSideSessionId: "server"}, m.enter(request.GetNewSessionId(), "")
}

func (m *mock) ReleaseSession(_ context.Context, request *pb.ReleaseSessionRequest) (*pb.ReleaseSessionResponse, error) {
	m.note("end " + request.SessionId)
	return &pb.ReleaseSessionResponse{}, nil
}

func (m *mock) Config(_ context.Context, request *pb.ConfigRequest) (*pb.ConfigResponse, error) {
	response, refusal := &pb.ConfigResponse{}, sparkError("CONFIG_NOT_AVAILABLE", "Not here.")
	for _, key := range request.Operation.GetGetOption().GetKeys() {
		if slices.Contains(m.hidden, key) {
			return nil, refusal
		}
		pair := &pb.KeyValue{Key: key}
		if setting, ok := m.config[key]; ok {
			pair.Value = &setting
		} else if known := profile.Lookup(key); known.HasDefault {
			pair.Value = &known.Default
		}
		response.Pairs = append(response.Pairs, pair)
	}
	for _, pair := range request.Operation.GetSet().GetPairs() {
		if slices.Contains(m.hidden, pair.Key) {
			return nil, refusal
		}
		m.note("set " + pair.Key + "=" + pair.GetValue())
	}
	return response, nil
}

func (m *mock) Interrupt(context.Context, *pb.InterruptRequest) (*pb.InterruptResponse, error) {
	m.note("interrupt")
	return &pb.InterruptResponse{}, nil
}

func (m *mock) ReleaseExecute(_ context.Context, request *pb.ReleaseExecuteRequest) (*pb.ReleaseExecuteResponse, error) {
	if request.GetReleaseAll() != nil {
		m.note("release all")
	} else {
		m.note("release " + request.GetReleaseUntil().GetResponseId())
	}
	return &pb.ReleaseExecuteResponse{}, nil
}

type responses = grpc.ServerStreamingServer[pb.ExecutePlanResponse]

func (m *mock) ExecutePlan(request *pb.ExecutePlanRequest, stream responses) error {
	if err := m.enter(request.SessionId, request.GetClientObservedServerSideSessionId()); err != nil {
		return err
	}
	m.note("run")
	m.locked(func() {
		m.operations[request.GetOperationId()] = request.RequestOptions[0].GetReattachOptions().GetReattachable()
	})
	return m.answer(stream, 0)
}

func (m *mock) ReattachExecute(request *pb.ReattachExecuteRequest, stream responses) error {
	if err := m.enter(request.SessionId, request.GetClientObservedServerSideSessionId()); err != nil {
		return err
	}
	var known bool
	m.locked(func() { known = m.operations[request.OperationId] })
	if !known {
		return sparkError("INVALID_HANDLE.OPERATION_NOT_FOUND", "Operation not found.")
	}
	last, err := strconv.Atoi(request.GetLastResponseId())
	if err != nil {
		last = -1
	}
	return m.answer(stream, last+1)
}

// errPause makes a hook end its stream without an error.
var errPause = status.Error(codes.Aborted, "pause")

func (m *mock) answer(stream responses, from int) error {
	var at call
	m.locked(func() {
		m.streams++
		at.stream = m.streams
	})
	for at.next = from; at.next <= 4; at.next++ {
		switch err := m.hook(stream.Context(), at); {
		case status.Code(err) == codes.Aborted:
			return nil
		case err != nil:
			return err
		}
		batch := arrowtypes.Batch(types.Struct(types.Field{Name: "n", Type: types.Int}), [][]value.Value{{int64(at.next)}})
		data, _ := arrowtypes.Encode(batch.Schema(), batch)
		rows := &pb.ExecutePlanResponse_ArrowBatch{Data: data, RowCount: 1, StartOffset: new(int64(at.next))}
		response := &pb.ExecutePlanResponse{
			ResponseId: strconv.Itoa(at.next), ResponseType: &pb.ExecutePlanResponse_ArrowBatch_{ArrowBatch: rows},
		}
		if at.next == 4 {
			response.ResponseType = &pb.ExecutePlanResponse_ResultComplete_{
				ResultComplete: &pb.ExecutePlanResponse_ResultComplete{},
			}
		}
		if err := stream.Send(response); err != nil {
			return err
		}
	}
	return nil
}

func (m *mock) server() *grpc.Server {
	server := grpc.NewServer()
	pb.RegisterSparkConnectServiceServer(server, m)
	return server
}

// watched is a listener that shows its connections to a mock.
type watched struct {
	net.Listener
	mock *mock
}

func (w watched) Accept() (net.Conn, error) {
	connection, err := w.Listener.Accept()
	if err == nil {
		w.mock.locked(func() { w.mock.connections = append(w.mock.connections, connection) })
	}
	return connection, err
}

// listen serves at a loopback address, and returns it with its port.
func (m *mock) listen(t *testing.T, at string) (hostPort string, stop func()) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", at)
	if err != nil {
		t.Fatal(err)
	}
	server := m.server()
	go func() { _ = server.Serve(watched{listener, m}) }()
	t.Cleanup(server.Stop)
	return listener.Addr().String(), server.Stop
}

// runner runs a statement, and returns its rows or its error as text.
type runner func(ctx context.Context, sql string) string

func (m *mock) connect(t *testing.T, parameters string) runner {
	at, _ := m.listen(t, "127.0.0.1:0")
	return connect(t, "sc://"+at+"/;token=right"+parameters)
}

func connect(t *testing.T, address string) runner {
	adapter, err := New(address)
	if err != nil {
		t.Fatal(err)
	}
	adapter.retries = retryPolicy{retries: 8, first: time.Millisecond, longest: 200 * time.Millisecond}
	t.Cleanup(func() { _ = adapter.Close() })
	session := client.NewWorkspace(client.Options{Backend: backends.NewSession(adapter)}).NewSession("")
	return func(ctx context.Context, sql string) string {
		decode := client.SQL(&diag.Source{Text: sql})
		if sql == write {
			decode = saved
		}
		table, err := session.Collect(ctx, decode)
		switch {
		case err != nil:
			return err.Error()
		case table == nil:
			return "[]"
		}
		return fmt.Sprint(table.Rows)
	}
}

func saved(r *client.Request) (*ingress.Plan, error) {
	p, err := client.SQL(&diag.Source{Text: query})(r)
	if err == nil {
		p.Root = &ingress.Save{Path: "/out", Format: "parquet", Mode: ingress.SaveAppend, Query: p.Root.(ingress.Relation)}
	}
	return p, err
}
