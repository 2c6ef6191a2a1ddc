package sparkconnect

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/frontends/sparkconnect/internal/wire"
	"github.com/incql/incql/ir/diag"
	pb "github.com/incql/incql/ir/sparkpb"
)

type responseStream = grpc.ServerStreamingServer[pb.ExecutePlanResponse]

func (v *service) ExecutePlan(request *pb.ExecutePlanRequest, stream responseStream) error {
	s, err := v.sessions.get(request)
	if err != nil {
		return err
	}
	op, err := s.start(stream.Context(), request)
	if err != nil {
		return err
	}
	if !op.reattachable {
		defer s.release(op, "its client hung up")
	}
	return s.failure(stream.Context(), op.stream(stream.Context(), 0, stream.Send))
}

// start begins an execution, unless the request repeats one that has begun.
func (s *session) start(ctx context.Context, request *pb.ExecutePlanRequest) (*operation, error) {
	id := cmp.Or(request.GetOperationId(), uuid.NewString())
	if err := checkUUID(id, diag.InvalidHandleFormat); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if op, err := s.find(id); op != nil || err != nil {
		return op, err
	}
	op := &operation{id: id, tags: request.GetTags(), changed: make(chan struct{}), detached: time.Now()}
	op.reattachable = slices.ContainsFunc(request.GetRequestOptions(),
		func(option *pb.ExecutePlanRequest_RequestOption) bool {
			return option.GetReattachOptions().GetReattachable()
		})
	e := &execution{session: s, op: op, request: request, site: callSite(ctx)}
	op.ctx, op.cancel = context.WithCancelCause(backends.WithProgress(backends.WithPython(s.ctx, s.python(ctx)), e.report))
	s.operations[id] = op
	s.executing.Go(func() {
		err := guard(e.run)
		op.update(func() { op.done, op.err = true, err })
	})
	return op, nil
}

// find returns nothing only for an id that was never used: that tells a client that it may send the plan again.
// It needs the lock.
func (s *session) find(id string) (*operation, error) {
	if s.released.values[id] {
		return nil, diag.New(diag.InvalidHandleOperationAbandoned,
			"the operation %s was released, or was not read for too long", id)
	}
	return s.operations[id], nil
}

func (s *session) operation(id string) (*operation, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.find(id)
}

// forget needs the lock.
func (s *session) forget(op *operation, why string) {
	op.cancel(errors.New(why))
	if s.operations[op.id] == op {
		delete(s.operations, op.id)
		s.released.put(op.id, true)
	}
}

func (s *session) release(op *operation, why string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forget(op, why)
}

func (v *service) ReattachExecute(request *pb.ReattachExecuteRequest, stream responseStream) error {
	s, err := v.sessions.get(request)
	if err != nil {
		return err
	}
	op, err := s.operation(request.GetOperationId())
	if err != nil {
		return err
	}
	if op == nil {
		return diag.New(diag.InvalidHandleOperationNotFound, "there is no operation %.100q", request.GetOperationId())
	}
	next := 0
	if request.LastResponseId != nil {
		if next, err = op.after(request.GetLastResponseId()); err != nil {
			return err
		}
	}
	return s.failure(stream.Context(), op.stream(stream.Context(), next, stream.Send))
}

func (v *service) ReleaseExecute(
	_ context.Context, request *pb.ReleaseExecuteRequest,
) (*pb.ReleaseExecuteResponse, error) {
	s, err := v.sessions.get(request)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	op := s.operations[request.GetOperationId()]
	s.mu.Unlock()
	response := &pb.ReleaseExecuteResponse{SessionId: s.id, ServerSideSessionId: s.serverID}
	if op == nil {
		return response, nil
	}
	if until := request.GetReleaseUntil(); until != nil {
		before, err := op.after(until.GetResponseId())
		if err != nil {
			return nil, err
		}
		op.update(func() { op.drop(before) })
	} else {
		s.release(op, "its client released it")
	}
	response.OperationId = &op.id
	return response, nil
}

func (v *service) Interrupt(_ context.Context, request *pb.InterruptRequest) (*pb.InterruptResponse, error) {
	s, err := v.sessions.get(request)
	if err != nil {
		return nil, err
	}
	var chosen func(*operation) bool
	switch request.GetInterruptType() {
	case pb.InterruptRequest_INTERRUPT_TYPE_ALL:
		chosen = func(*operation) bool { return true }
	case pb.InterruptRequest_INTERRUPT_TYPE_TAG:
		chosen = func(op *operation) bool { return slices.Contains(op.tags, request.GetOperationTag()) }
	case pb.InterruptRequest_INTERRUPT_TYPE_OPERATION_ID:
		chosen = func(op *operation) bool { return op.id == request.GetOperationId() }
	default:
		return nil, wire.Invalid("the interrupt does not say what to stop")
	}
	response := &pb.InterruptResponse{SessionId: s.id, ServerSideSessionId: s.serverID}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, op := range s.operations {
		if chosen(op) && op.running() {
			op.cancel(errors.New("it was interrupted"))
			response.InterruptedIds = append(response.InterruptedIds, op.id)
		}
	}
	slices.Sort(response.InterruptedIds)
	return response, nil
}
