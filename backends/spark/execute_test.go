package spark

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"
)

func TestAJobOutlivesItsStream(t *testing.T) {
	type fault func(*mock, context.Context) error
	failWith := func(err error) fault { return func(*mock, context.Context) error { return err } }
	forget := func(m *mock, ctx context.Context) error {
		m.locked(func() { clear(m.operations) })
		return m.cut(ctx)
	}
	restart := func(m *mock, ctx context.Context) error {
		m.locked(func() { clear(m.sessions) })
		return m.cut(ctx)
	}
	busy, _ := status.New(codes.ResourceExhausted, "busy").
		WithDetails(&errdetails.RetryInfo{RetryDelay: durationpb.New(time.Millisecond)})
	const lostWrite, lostQuery = "[BACKEND_FAILED] a write was lost", "[BACKEND_FAILED] a query was lost after 2 rows"
	for name, c := range map[string]struct {
		sql    string
		before int // the response
		fault  fault
		want   string
		runs   int
	}{
		"a cut at the start":         {query, 0, (*mock).cut, allRows, 1},
		"a cut in the middle":        {query, 2, (*mock).cut, allRows, 1},
		"a cut at the end":           {query, 4, (*mock).cut, allRows, 1},
		"a stream that ends early":   {query, 2, failWith(errPause), allRows, 1},
		"a request to wait":          {query, 2, failWith(busy.Err()), allRows, 1},
		"a cursor that was taken":    {query, 2, failWith(sparkError("INVALID_CURSOR.DISCONNECTED", "")), allRows, 1},
		"an error of the plan":       {query, 2, failWith(sparkError("DIVIDE_BY_ZERO", "")), "[DIVIDE_BY_ZERO]", 1},
		"a query that is unknown":    {query, 0, forget, allRows, 2},
		"a query forgotten midway":   {query, 2, forget, lostQuery, 1},
		"a restart before any row":   {query, 0, restart, allRows, 2},
		"a restart after some rows":  {query, 2, restart, lostQuery, 1},
		"a write's first answer":     {write, 0, (*mock).cut, "[]", 1},
		"a write that is unknown":    {write, 0, forget, lostWrite, 1},
		"a restart during the write": {write, 0, restart, lostWrite, 1},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := newMock()
			cluster.hook = func(ctx context.Context, at call) error {
				if at != (call{1, c.before}) {
					return nil
				}
				for c.before > 0 && cluster.count("release "+strconv.Itoa(c.before-1)) == 0 && ctx.Err() == nil {
					time.Sleep(time.Millisecond) // until the rows so far have arrived
				}
				return c.fault(cluster, ctx)
			}
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			got := cluster.connect(t, "")(ctx, c.sql)
			if !strings.HasPrefix(got, c.want) || cluster.count("run") != c.runs || cluster.count("release all") != 1 {
				t.Errorf("%s, after %q", got, cluster.events())
			}
		})
	}
}

func TestRetriesEnd(t *testing.T) {
	cluster := newMock()
	cluster.hook = func(context.Context, call) error { return status.Error(codes.Unavailable, "down") }
	got := cluster.connect(t, "")(t.Context(), write)
	if !strings.Contains(got, "may or may not have taken effect") || cluster.count("run") != 1 {
		t.Errorf("%s, after %q", got, cluster.events())
	}
}

func TestTheNextStatementWorksAfterTheClusterIsLost(t *testing.T) {
	cluster := newMock()
	at, stop := cluster.listen(t, "127.0.0.1:0")
	run := connect(t, "sc://"+at+"/;token=right")
	answers := []string{run(t.Context(), query)}
	for _, sql := range []string{query, write, write} {
		cluster.locked(func() { clear(cluster.sessions) })
		answers = append(answers, run(t.Context(), sql))
	}
	stop()
	down := run(t.Context(), query)
	newMock().listen(t, at)
	answers = append(answers, run(t.Context(), query))
	if !slices.Equal(answers, []string{allRows, allRows, "[]", "[]", allRows}) || cluster.count("run") != 4 ||
		!strings.Contains(down, "the cluster at "+at+" does not answer") {
		t.Errorf("the answers are %q and %s", answers, down)
	}
}

func TestAnInterruptReachesTheCluster(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cluster := newMock()
	cluster.hook = func(stream context.Context, _ call) error {
		cancel()
		<-stream.Done()
		return stream.Err()
	}
	got := cluster.connect(t, "")(ctx, query)
	if !strings.HasPrefix(got, "[OPERATION_CANCELED]") || cluster.count("interrupt") != 1 {
		t.Errorf("%s, after %q", got, cluster.events())
	}
}
