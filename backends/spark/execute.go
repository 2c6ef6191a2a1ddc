package spark

import (
	"context"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/google/uuid"
	"google.golang.org/grpc"

	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/ir/types"
)

// job is a plan for the cluster to run.
type job struct {
	plan     *pb.Plan
	settings settings
	needs    needs
	listed   []listedRead
	kept     []keptRead
	// changes marks a write or DDL, which is never sent again once it may have arrived.
	changes bool
}

// statement returns the job for SQL that reads no rows.
func statement(sql string) job {
	return job{plan: rootPlan(sqlRelation(sql)), settings: defaultSettings, needs: textNeeds(sql)}
}

// result is a job that runs on the cluster. It outlives a connection: the cluster keeps the responses until they are
// released, and a new stream goes on after the last that was seen.
type result struct {
	job
	adapter   *Adapter
	session   *session
	operation string
	ctx       context.Context
	cancel    context.CancelFunc

	stream   grpc.ServerStreamingClient[pb.ExecutePlanResponse] // nil between two streams
	sent     bool                                               // the plan may have reached the cluster
	resumed  bool                                               // the stream is not the one that sent the plan
	last     *string                                            // the id of the last response
	rows     int64
	held     *pb.ExecutePlanResponse // read, and not yet handed on
	ended    bool                    // nothing runs any more
	received chan string             // the id up to which responses can be released
}

// execute starts a job, and waits for its first response. The caller closes the result.
func (a *Adapter) execute(ctx context.Context, j job) (*result, error) {
	for _, read := range j.listed {
		if err := a.holdToFiles(ctx, read); err != nil {
			return nil, err
		}
	}
	r := &result{job: j, adapter: a, operation: uuid.NewString(), received: make(chan string, 1)}
	r.ctx, r.cancel = context.WithCancel(ctx)
	err := a.inSession(ctx, j.settings, j.needs, func(s *session) (err error) {
		for _, read := range j.kept {
			if err := read.declare(ctx, j.settings, s); err != nil {
				return err
			}
		}
		if r.changes { // a stale connection or session must show now, while the request can still be repeated
			if err := s.ping(ctx); err != nil {
				return err
			}
		}
		r.session, r.sent = s, false
		if r.held, err = r.receive(); err == nil {
			return nil
		}
		if isSessionLost(err) && !r.changes {
			return err
		}
		return r.failure(err)
	})
	if err != nil {
		r.close()
		return nil, err
	}
	go r.releaseReceived()
	return r, nil
}

// complete runs a job that changes something, and has no rows to return.
func (a *Adapter) complete(ctx context.Context, j job) error {
	j.changes = true
	return a.drain(ctx, j)
}

// drain runs a job to its end, and drops its rows.
func (a *Adapter) drain(ctx context.Context, j job) error {
	r, err := a.execute(ctx, j)
	if err != nil {
		return err
	}
	defer r.close()
	for {
		if response, err := r.next(); response == nil {
			return err
		}
	}
}

// next returns the next response, or nil after the last.
func (r *result) next() (response *pb.ExecutePlanResponse, err error) {
	if response, r.held = r.held, nil; response != nil || r.ended {
		return response, nil
	}
	if response, err = r.receive(); err != nil {
		return nil, r.failure(err)
	}
	return response, nil
}

// receive waits for a response, through as many streams as that takes.
func (r *result) receive() (*pb.ExecutePlanResponse, error) {
	retry := retrier{policy: r.adapter.retries}
	for {
		response, err := r.read()
		if err == nil {
			return response, r.note(response)
		}
		r.stream = nil
		switch condition := conditionOf(err); {
		case errors.Is(err, io.EOF): // Spark ends each stream after two minutes
			retry.failures, err = 0, sleep(r.ctx, retry.policy.first)
		case condition == "INVALID_HANDLE.OPERATION_ALREADY_EXISTS" && !r.resumed: // an earlier try has arrived after all
			err = nil
		case condition == "INVALID_HANDLE.OPERATION_NOT_FOUND" && r.resumed && r.last == nil && !r.changes:
			r.sent, err = false, retry.pause(r.ctx, err, 0)
		default:
			err = retry.wait(r.ctx, err)
		}
		if err != nil {
			return nil, err
		}
	}
}

// read takes one response from the stream, which it opens if there is none.
func (r *result) read() (_ *pb.ExecutePlanResponse, err error) {
	s := r.session
	switch {
	case r.stream != nil:
	case r.sent:
		r.resumed = true
		r.stream, err = s.ReattachExecute(r.ctx, &pb.ReattachExecuteRequest{
			SessionId: s.id, ClientObservedServerSideSessionId: s.serverID, UserContext: s.user, ClientType: s.agent,
			OperationId: r.operation, LastResponseId: r.last,
		})
	default:
		reattachable := &pb.ExecutePlanRequest_RequestOption_ReattachOptions{
			ReattachOptions: &pb.ReattachOptions{Reattachable: true},
		}
		r.stream, err = s.ExecutePlan(r.ctx, &pb.ExecutePlanRequest{
			SessionId: s.id, ClientObservedServerSideSessionId: s.serverID, UserContext: s.user, ClientType: s.agent,
			OperationId: &r.operation, Plan: r.plan,
			RequestOptions: []*pb.ExecutePlanRequest_RequestOption{{RequestOption: reattachable}},
		})
		r.sent, r.resumed = err == nil, false // without a stream, nothing has left this machine
	}
	if err != nil {
		return nil, err
	}
	return r.stream.Recv()
}

// note keeps the place in the result, and checks that no row was skipped or repeated on the way to it.
func (r *result) note(response *pb.ExecutePlanResponse) error {
	r.last, r.ended = new(response.GetResponseId()), response.GetResultComplete() != nil
	batch := response.GetArrowBatch()
	if batch == nil {
		return nil
	}
	if batch.StartOffset != nil && batch.GetStartOffset() != r.rows {
		return diag.New(diag.BackendFailed, "the cluster went on at row %d of a result, after %d rows",
			batch.GetStartOffset(), r.rows)
	}
	r.rows += batch.GetRowCount()
	select {
	case <-r.received: // the newer id stands for it too
	default:
	}
	r.received <- *r.last
	return nil
}

// failure tells a job that was lost from one that has failed, since a lost write may well have happened.
func (r *result) failure(err error) error {
	d := r.adapter.translate(err, r.session)
	if _, transient := isTransient(err); !r.sent || !transient && !isHandleLost(err) {
		return d
	}
	if r.changes {
		return diag.New(diag.BackendFailed, "a write was lost, and may or may not have taken effect: %s", d.Message).
			WithHint("it was not sent again; look at its target before you repeat it")
	}
	return diag.New(diag.BackendFailed, "a query was lost after %d rows: %s", r.rows, d.Message).WithHint("run it again")
}

// releaseReceived lets the cluster free the rows that have arrived, without holding up the reader.
func (r *result) releaseReceived() {
	for {
		select {
		case id := <-r.received:
			request := r.releaseRequest()
			request.Release = &pb.ReleaseExecuteRequest_ReleaseUntil_{
				ReleaseUntil: &pb.ReleaseExecuteRequest_ReleaseUntil{ResponseId: id},
			}
			_, _ = r.session.ReleaseExecute(r.ctx, request) // the next release covers one that fails
		case <-r.ctx.Done():
			return
		}
	}
}

func (r *result) releaseRequest() *pb.ReleaseExecuteRequest {
	s := r.session
	return &pb.ReleaseExecuteRequest{SessionId: s.id, UserContext: s.user, ClientType: s.agent, OperationId: r.operation}
}

// close stops the job unless it has run to its end, and lets the cluster forget it.
// A cluster that cannot be told drops the job itself, once nobody has listened for some minutes.
func (r *result) close() {
	defer r.cancel()
	if !r.sent {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if s := r.session; !r.ended {
		_, _ = s.Interrupt(ctx, &pb.InterruptRequest{
			SessionId: s.id, UserContext: s.user, ClientType: s.agent,
			InterruptType: pb.InterruptRequest_INTERRUPT_TYPE_OPERATION_ID,
			Interrupt:     &pb.InterruptRequest_OperationId{OperationId: r.operation},
		})
	}
	request := r.releaseRequest()
	request.Release = &pb.ReleaseExecuteRequest_ReleaseAll_{ReleaseAll: &pb.ReleaseExecuteRequest_ReleaseAll{}}
	_, _ = r.session.ReleaseExecute(ctx, request)
	r.sent, r.ended = false, true
}

// reader streams the result's batches, which must have the given columns. Releasing it closes the result.
func (r *result) reader(schema *types.Type) array.RecordReader {
	var pending []arrow.RecordBatch
	return arrowtypes.NewReader(schema, r.close, func() (arrow.RecordBatch, error) {
		for len(pending) == 0 {
			response, err := r.next()
			if response == nil {
				return nil, err
			}
			if data := response.GetArrowBatch().GetData(); data != nil {
				if _, pending, err = arrowtypes.Decode(data); err != nil {
					return nil, diag.New(diag.BackendFailed, "the cluster sent rows that cannot be read: %s", diag.From(err).Message)
				}
			}
		}
		batch := pending[0]
		pending = pending[1:]
		return arrowtypes.Conform(batch, schema, arrowtypes.UTC), nil
	})
}
