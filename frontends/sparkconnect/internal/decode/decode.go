// Package decode turns Spark Connect messages into the ingress plan. It looks up no name, and builds no SQL.
package decode

import (
	"errors"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/incql/incql/frontends/sparkconnect/internal/wire"
	"github.com/incql/incql/frontends/sql"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/limit"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/ir/types"
)

// Decoder decodes one request. Its methods raise diagnostics as panics, which the pass manager catches.
type Decoder struct {
	// Envelope collects coverage and refusals.
	Envelope *ingress.Plan
	SQL      sql.Options
	// DefaultFormat is the format of a read that names none.
	DefaultFormat string
	// Checkpoints holds the rows that the session has kept, by id.
	Checkpoints map[string]*ingress.Local
	// HasRun reports whether a call of createTable has been carried out. From then on it stands for its table.
	// It may be nil itself.
	HasRun func(*pb.Relation) bool
	// Artifact returns the uploaded data with a hash, or nil. It may be nil itself.
	Artifact func(hash string) []byte
	// Analyzed, if set, is a relation within the request that is neither surveyed nor decoded: it stands for the columns
	// of AnalyzedSchema.
	Analyzed       *pb.Relation
	AnalyzedSchema *types.Type

	// Observations lists the Observe nodes that were decoded.
	Observations []*ingress.Observe

	frames     map[int64][]frame
	references map[int64]*pb.Relation // the plans that subqueries refer to by id
	sources    map[diag.Source]*diag.Source
	unpacked   map[*anypb.Any]proto.Message // the extensions that the survey has met
	// extensionDepth counts the extensions around the message that is being surveyed.
	extensionDepth int
	// site is the first call site among the expressions of the relation that is being decoded.
	site diag.Origin
}

// frame is a decoded relation that has a plan id.
type frame struct {
	message *pb.Relation
	node    ingress.Relation
}

// Expand returns the plan that a compressed one holds, and any other as it is.
func (d *Decoder) Expand(plan *pb.Plan) *pb.Plan {
	compressed := plan.GetCompressedOperation()
	if compressed == nil {
		return plan
	}
	if compressed.GetCompressionCodec() != pb.CompressionCodec_COMPRESSION_CODEC_ZSTD {
		panic(diag.New(diag.IncqlUnknown, "nothing is known of the compression codec %s", compressed.GetCompressionCodec()))
	}
	limits := d.SQL.Limits
	reader := diag.Must(zstd.NewReader(nil, zstd.WithDecoderMaxMemory(uint64(limits.Of(limit.PlanBytes))),
		zstd.WithDecoderConcurrency(1)))
	defer reader.Close()
	data, err := reader.DecodeAll(compressed.GetData(), nil)
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) || errors.Is(err, zstd.ErrWindowSizeExceeded) {
		var frame zstd.Header
		_ = frame.Decode(compressed.GetData()) // without a header, the size is known only to be past the limit
		limits.Enforce(limit.PlanBytes, max(int(frame.FrameContentSize), int(limits.Of(limit.PlanBytes))+1), diag.Origin{})
	}
	relation, command := &pb.Relation{}, &pb.Command{}
	switch {
	case err != nil:
		err = wire.Invalid("the compressed plan cannot be read: %v", err)
	case compressed.GetOpType() == pb.Plan_CompressedOperation_OP_TYPE_COMMAND:
		plan, err = &pb.Plan{OpType: &pb.Plan_Command{Command: command}}, wire.Unmarshal(data, command, limits)
	default:
		plan, err = &pb.Plan{OpType: &pb.Plan_Root{Root: relation}}, wire.Unmarshal(data, relation, limits)
	}
	if err != nil {
		panic(diag.From(err))
	}
	d.Survey(plan)
	return plan
}

// Plan decodes a plan that has been surveyed and expanded.
func (d *Decoder) Plan(plan *pb.Plan) ingress.Node {
	if plan.GetCommand() != nil {
		return d.command(plan.GetCommand())
	}
	return d.statement(plan.GetRoot())
}

// statement decodes the root of a plan, the only place where a relation may stand for a command.
func (d *Decoder) statement(r *pb.Relation) ingress.Node {
	if call := CatalogCall(r); call != nil && (CreatedTable(r) == "" || d.HasRun == nil || !d.HasRun(r)) {
		return d.catalog(call)
	}
	var node ingress.Node
	d.site = d.origin(r.GetCommon().GetOrigin())
	if command := d.deltaStatement(d.deltaRelation(r.GetExtension())); command != nil {
		command.Info().Origin = d.site
		return command
	}
	switch with := r.GetWithRelations(); {
	case r.GetSql() != nil:
		node = d.sql(r.GetSql())
	case with.GetRoot().GetSql() != nil:
		node = d.sqlWithFrames(with)
	default:
		return d.Relation(r)
	}
	node.Info().Client = planID(r)
	return node
}

// Relation decodes a relation. One that was sent before, with the same id and content, gives the same node.
func (d *Decoder) Relation(r *pb.Relation) ingress.Relation {
	id := planID(r)
	if r != nil && r == d.Analyzed {
		return &ingress.Local{Meta: ingress.Meta{Client: id}, Schema: d.AnalyzedSchema}
	}
	for _, earlier := range d.frames[id.Number] {
		if id.Valid && proto.Equal(earlier.message, r) {
			return earlier.node
		}
	}
	outer := d.site
	d.site = d.origin(r.GetCommon().GetOrigin())
	node := d.relation(r)
	meta := node.Info()
	if meta.Client = id; meta.Origin.Source == nil {
		meta.Origin = d.site
	}
	d.site = outer
	if id.Valid {
		if d.frames == nil {
			d.frames = map[int64][]frame{}
		}
		d.frames[id.Number] = append(d.frames[id.Number], frame{r, node})
	}
	return node
}

func planID(r *pb.Relation) ingress.ClientID {
	if r.GetCommon() == nil {
		return ingress.ClientID{}
	}
	return clientID(r.GetCommon().PlanId)
}

func clientID(id *int64) ingress.ClientID {
	if id == nil {
		return ingress.ClientID{}
	}
	return ingress.ClientID{Number: *id, Valid: true}
}

func (d *Decoder) origin(o *pb.Origin) diag.Origin {
	python := o.GetPythonOrigin()
	if python.GetCallSite() == "" {
		return diag.Origin{}
	}
	source := diag.Source{CallSite: python.GetCallSite(), Fragment: python.GetFragment()}
	if d.sources[source] == nil {
		if d.sources == nil {
			d.sources = map[diag.Source]*diag.Source{}
		}
		d.sources[source] = new(source)
	}
	return diag.Origin{Source: d.sources[source]}
}
