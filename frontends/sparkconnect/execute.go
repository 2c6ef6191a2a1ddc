package sparkconnect

import (
	"cmp"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/frontends/sparkconnect/internal/decode"
	"github.com/incql/incql/frontends/sparkconnect/internal/draw"
	"github.com/incql/incql/frontends/sparkconnect/internal/wire"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// execution turns one ExecutePlan request into its responses.
type execution struct {
	session *session
	op      *operation
	request *pb.ExecutePlanRequest
	site    diag.Origin

	// Decoding sets these.
	plan         *pb.Plan
	observations []*ingress.Observe

	metrics []*pb.ExecutePlanResponse_ObservedMetrics
}

func (e *execution) run() error {
	defer e.session.known.Store(nil) // it may have changed a table or a file
	answer := e.rows
	if plan := e.request.GetPlan(); plan.GetCommand() != nil ||
		plan.GetCompressedOperation().GetOpType() == pb.Plan_CompressedOperation_OP_TYPE_COMMAND {
		answer = e.command
	}
	if e.request.GetPlan().GetRoot().GetHint().GetName() == partitionsHint {
		answer = e.partitions
	}
	// Every client asks for this when it exits, and ignores a failure, so it is no refusal worth recording.
	// A success would leave a stream open while Python shuts down, on which gRPC's client can deadlock.
	if e.request.GetPlan().GetCommand().GetMlCommand().GetCleanCache() != nil {
		answer = func() error { return diag.Unsupported("a cache of models") }
	}
	if err := answer(); err != nil {
		return err
	}
	if len(e.metrics) > 0 {
		if err := e.send(&pb.ExecutePlanResponse{ObservedMetrics: e.metrics}); err != nil {
			return err
		}
	}
	if !e.op.reattachable {
		return nil
	}
	return e.send(&pb.ExecutePlanResponse{
		ResponseType: &pb.ExecutePlanResponse_ResultComplete_{ResultComplete: &pb.ExecutePlanResponse_ResultComplete{}},
	})
}

func (e *execution) send(response *pb.ExecutePlanResponse) error {
	response.SessionId, response.ServerSideSessionId = e.session.id, e.session.serverID
	return e.op.add(response)
}

// report sends progress as one stage of a hundred tasks. A client that lags misses it.
func (e *execution) report(done float64) {
	if strings.HasPrefix(clientVersion(e.request.GetClientType()), "3.") { // which has no such message
		return
	}
	const tasks = 100
	progress := &pb.ExecutePlanResponse_ExecutionProgress{
		Stages: []*pb.ExecutePlanResponse_ExecutionProgress_StageInfo{
			{NumTasks: tasks, NumCompletedTasks: int64(done * tasks)},
		}, NumInflightTasks: 1,
	}
	e.op.update(func() {
		e.op.offer(&pb.ExecutePlanResponse{
			SessionId: e.session.id, ServerSideSessionId: e.session.serverID,
			ResponseType: &pb.ExecutePlanResponse_ExecutionProgress_{ExecutionProgress: progress},
		})
	})
}

func (e *execution) decoder() client.Decoder {
	return e.session.decoder(e.site, "ExecutePlan", e.op.id, e.request, func(d *decode.Decoder) ingress.Node {
		e.plan = d.Expand(e.request.GetPlan())
		root := decodeRoot(d, e.plan)
		e.observations = d.Observations
		return root
	})
}

// observingDecoder computes the metrics of a write's frames before it may change what they read.
func (e *execution) observingDecoder() client.Decoder {
	return func(r *client.Request) (*ingress.Plan, error) {
		decoded, err := e.decoder()(r)
		if err != nil {
			return decoded, err
		}
		_, isCommand := decoded.Root.(ingress.Command)
		if command := e.plan.GetCommand(); isCommand && command.GetSqlCommand() == nil &&
			command.GetCreateDataframeView() == nil {
			err = e.observe(r)
			e.observations = nil
		}
		return decoded, err
	}
}

// command applies a command. For spark.sql it also answers with the relation that stands for the result from now on:
// a query as it came, or the rows that a command gave.
func (e *execution) command() error {
	request, err := e.session.Resolve(e.op.ctx, e.observingDecoder())
	if request.Excused() {
		return nil
	}
	if err == nil && e.plan.GetCommand().GetCheckpointCommand() != nil {
		return e.send(&pb.ExecutePlanResponse{ResponseType: &pb.ExecutePlanResponse_CheckpointCommandResult{
			CheckpointCommandResult: &pb.CheckpointCommandResult{Relation: &pb.CachedRemoteRelation{RelationId: e.op.id}},
		}})
	}
	if asked := e.plan.GetCommand().GetStreamingQueryManagerCommand(); err == nil && asked != nil {
		return e.send(noStreams(asked))
	}
	if err != nil || e.plan.GetCommand().GetSqlCommand() == nil {
		return err
	}
	result := decode.SQLInput(e.plan.GetCommand().GetSqlCommand())
	if output := request.Output; output != nil {
		batch := arrowtypes.Batch(output.Schema, output.Rows)
		data, err := arrowtypes.Encode(batch.Schema(), batch)
		if err != nil {
			return err
		}
		result = &pb.Relation{
			RelType: &pb.Relation_LocalRelation{LocalRelation: &pb.LocalRelation{Data: data, Schema: new(output.Schema.JSON())}},
		}
	}
	return e.send(&pb.ExecutePlanResponse{ResponseType: &pb.ExecutePlanResponse_SqlCommandResult_{
		SqlCommandResult: &pb.ExecutePlanResponse_SqlCommandResult{Relation: result},
	}})
}

// noStreams answers spark.streams. A result without a type says that no query has the id.
func noStreams(asked *pb.StreamingQueryManagerCommand) *pb.ExecutePlanResponse {
	result := &pb.StreamingQueryManagerCommandResult{}
	switch {
	case asked.GetActive():
		none := &pb.StreamingQueryManagerCommandResult_ActiveResult{}
		result.ResultType = &pb.StreamingQueryManagerCommandResult_Active{Active: none}
	case asked.GetResetTerminated():
		result.ResultType = &pb.StreamingQueryManagerCommandResult_ResetTerminated{ResetTerminated: true}
	}
	return &pb.ExecutePlanResponse{ResponseType: &pb.ExecutePlanResponse_StreamingQueryManagerCommandResult{
		StreamingQueryManagerCommandResult: result,
	}}
}

// rows streams the result of a relation, or collects it if the client wants something made from it.
func (e *execution) rows() error {
	var out *batches
	var collected *client.Table
	var converted string
	defer func() { out.discard() }()
	request, err := e.session.Run(e.op.ctx, e.observingDecoder(), client.Receiver{
		Start: func(r *client.Request) (err error) {
			if made := creationOf(e.plan.GetRoot()); made.table != "" && e.plan.GetRoot().GetCommon() != nil {
				e.session.created.Store(made, true)
			}
			if err := e.observe(r); err != nil {
				return err
			}
			converted = decode.ConvertedTable(r.Unit.Ingress.Root)
			if drawingOf(e.plan.GetRoot()) != nil || dropsView(e.plan.GetRoot()) || converted != "" {
				collected = &client.Table{Schema: r.Schema()}
				return nil
			}
			out, err = startBatches(r.Schema(), r.Unit.Session.Profile.TimeZone, e.send)
			return err
		},
		Batch: func(batch arrow.RecordBatch) error {
			if collected == nil {
				return out.add(batch)
			}
			return collected.Add(batch)
		},
	})
	if request.LacksData() {
		metrics := []*pb.ExecutePlanResponse_Metrics_MetricObject{{Name: noDataMetric}}
		if err := e.send(&pb.ExecutePlanResponse{Metrics: &pb.ExecutePlanResponse_Metrics{Metrics: metrics}}); err != nil {
			return err
		}
	}
	switch {
	case request.Excused() && out == nil:
		return e.sendNothing()
	case err != nil && !request.Excused():
		return err
	case collected == nil:
		return out.finish()
	case converted != "":
		return e.sendValue("value", types.String, converted)
	case dropsView(e.plan.GetRoot()):
		return e.sendValue("value", types.Boolean, request.Change != nil)
	}
	drawing := drawingOf(e.plan.GetRoot())
	zone, _ := value.Zone(request.Unit.Session.Profile.TimeZone)
	style := request.Unit.Session.Profile.BinaryStyle()
	grid := draw.NewGrid(collected.Schema, collected.Rows, zone, style, int(drawing.rows), int(drawing.truncate))
	return e.sendValue(drawing.column, types.String, drawing.draw(grid))
}

// The protocol has no words for these, which the Python package incql needs.
const (
	// partitionsHint asks for the number of a frame's partitions, in the place of its rows.
	partitionsHint = "incql_partitions"
	// noDataMetric says that a dry run does not know the true answer.
	noDataMetric = "incql.no_data"
)

func (e *execution) partitions() error {
	count, err := e.session.Partitions(e.op.ctx, e.decoder())
	if err != nil {
		return err
	}
	return e.sendValue("partitions", types.Long, count)
}

// sendNothing answers an action that a dry run has refused, in a form that lets the job go on.
func (e *execution) sendNothing() error {
	root := cmp.Or(e.plan, e.request.GetPlan()).GetRoot()
	if drawing := drawingOf(root); drawing != nil {
		return e.sendValue(drawing.column, types.String, "")
	} else if all := root.GetAggregate(); len(all.GetAggregateExpressions()) == 1 &&
		len(all.GetGroupingExpressions()) == 0 {
		return e.sendValue("count", types.Long, int64(0))
	}
	out, err := startBatches(types.Struct(), arrowtypes.UTC, e.send)
	if err != nil {
		return err
	}
	return out.finish()
}

func (e *execution) sendValue(name string, t *types.Type, v value.Value) error {
	schema := types.Struct(types.Field{Name: name, Type: t})
	out, err := startBatches(schema, arrowtypes.UTC, e.send)
	if err == nil {
		err = out.add(arrowtypes.Batch(schema, [][]value.Value{{v}}))
	}
	if err != nil {
		return err
	}
	return out.finish()
}

// observe computes the metrics of each observed frame.
func (e *execution) observe(r *client.Request) error {
	for _, observed := range e.observations {
		table, err := r.Query(&ingress.Aggregate{
			Meta: ingress.Meta{Origin: observed.Origin}, Input: observed.Input, Grouping: ingress.GroupingKeys,
			Items: observed.Metrics,
		})
		if err != nil {
			return err
		}
		metrics := &pb.ExecutePlanResponse_ObservedMetrics{Name: observed.Name, PlanId: observed.Client.Number}
		for i, f := range table.Schema.Fields {
			metrics.Keys, metrics.Values = append(metrics.Keys, f.Name),
				append(metrics.Values, wire.FromValue(table.Rows[0][i], f.Type))
		}
		e.metrics = append(e.metrics, metrics)
	}
	return nil
}

// dropsView reports whether the client wants to know if a view was there to drop.
func dropsView(root *pb.Relation) bool {
	call := decode.CatalogCall(root)
	return call.GetDropTempView() != nil || call.GetDropGlobalTempView() != nil
}
