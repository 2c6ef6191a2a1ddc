package sparkconnect

import (
	"cmp"
	"context"
	"hash/crc32"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/frontends/sparkconnect/internal/decode"
	"github.com/incql/incql/frontends/sparkconnect/internal/draw"
	"github.com/incql/incql/frontends/sparkconnect/internal/wire"
	"github.com/incql/incql/frontends/sql"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/ir/sparktypes"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/fingerprint"
)

// analysis answers one AnalyzePlan request.
type analysis struct {
	ctx      context.Context
	session  *session
	request  *pb.AnalyzePlanRequest
	response *pb.AnalyzePlanResponse
}

func (v *service) AnalyzePlan(ctx context.Context, request *pb.AnalyzePlanRequest) (*pb.AnalyzePlanResponse, error) {
	s, err := v.sessions.get(request)
	if err != nil {
		return nil, err
	}
	a := &analysis{
		backends.WithPython(ctx, s.python(ctx)), s, request,
		&pb.AnalyzePlanResponse{SessionId: s.id, ServerSideSessionId: s.serverID},
	}
	return a.response, s.failure(ctx, guard(a.answer))
}

// decoding finds the root of a plan in the request.
type decoding = func(*decode.Decoder) ingress.Node

func (a *analysis) resolve(root decoding) (*client.Request, error) {
	return a.session.Resolve(a.ctx, a.session.decoder(callSite(a.ctx), "AnalyzePlan", uuid.NewString(), a.request, root))
}

// resolvePlan changes no table, though the plan may be a relation that does so when it is executed.
func (a *analysis) resolvePlan(message *pb.Plan) (*client.Request, error) {
	root := func(d *decode.Decoder) ingress.Node { return d.Plan(d.Expand(message)) }
	return a.session.Preview(a.ctx, a.session.decoder(callSite(a.ctx), "AnalyzePlan", uuid.NewString(), a.request, root))
}

func (a *analysis) fingerprint(message *pb.Plan) (string, error) {
	request, err := a.resolve(func(d *decode.Decoder) ingress.Node { return d.Relation(d.Expand(message).GetRoot()) })
	if err != nil {
		return "", err
	}
	return fingerprint.Of(request.Unit.Authored), nil
}

// answer handles the questions that have no plan, and passes the others on.
func (a *analysis) answer() error {
	switch q := a.request.GetAnalyze().(type) {
	case *pb.AnalyzePlanRequest_SparkVersion_:
		version := &pb.AnalyzePlanResponse_SparkVersion{Version: ingress.SparkConnectFrontend.Version}
		a.response.Result = &pb.AnalyzePlanResponse_SparkVersion_{SparkVersion: version}
	case *pb.AnalyzePlanRequest_DdlParse:
		d := &decode.Decoder{SQL: sql.Options{Rules: &a.session.Snapshot().Profile.Rules, Limits: a.session.limits}}
		parsed := &pb.AnalyzePlanResponse_DDLParse{Parsed: sparktypes.FromType(d.TypeString(q.DdlParse.GetDdlString()))}
		a.response.Result = &pb.AnalyzePlanResponse_DdlParse{DdlParse: parsed}
	case *pb.AnalyzePlanRequest_JsonToDdl:
		schema, err := types.FromJSON(q.JsonToDdl.GetJsonString())
		if err != nil {
			return diag.From(err)
		}
		if schema.Kind != types.KindStruct {
			return wire.Invalid("only a struct has a DDL form, and this is %s", schema)
		}
		ddl := &pb.AnalyzePlanResponse_JsonToDDL{DdlString: draw.DDL(schema)}
		a.response.Result = &pb.AnalyzePlanResponse_JsonToDdl{JsonToDdl: ddl}
	default:
		return a.ofPlan()
	}
	return nil
}

func (a *analysis) ofPlan() error {
	switch q := a.request.GetAnalyze().(type) {
	case *pb.AnalyzePlanRequest_Schema_:
		schema, err := a.schema(q.Schema.GetPlan())
		if err != nil {
			return err
		}
		answer := &pb.AnalyzePlanResponse_Schema{Schema: sparktypes.FromType(schema)}
		a.response.Result = &pb.AnalyzePlanResponse_Schema_{Schema: answer}
	case *pb.AnalyzePlanRequest_TreeString_:
		request, err := a.resolvePlan(q.TreeString.GetPlan())
		if err != nil {
			return err
		}
		tree := &pb.AnalyzePlanResponse_TreeString{TreeString: types.Tree(request.Schema(), int(q.TreeString.GetLevel()))}
		a.response.Result = &pb.AnalyzePlanResponse_TreeString_{TreeString: tree}
	case *pb.AnalyzePlanRequest_IsLocal_:
		request, err := a.resolvePlan(q.IsLocal.GetPlan())
		if err != nil {
			return err
		}
		_, local := request.Unit.Ingress.Root.(*ingress.Local)
		a.response.Result = &pb.AnalyzePlanResponse_IsLocal_{IsLocal: &pb.AnalyzePlanResponse_IsLocal{IsLocal: local}}
	case *pb.AnalyzePlanRequest_IsStreaming_:
		_, err := a.resolvePlan(q.IsStreaming.GetPlan())
		a.response.Result = &pb.AnalyzePlanResponse_IsStreaming_{IsStreaming: &pb.AnalyzePlanResponse_IsStreaming{}}
		return err
	case *pb.AnalyzePlanRequest_InputFiles_:
		request, err := a.resolvePlan(q.InputFiles.GetPlan())
		if err != nil {
			return err
		}
		files := &pb.AnalyzePlanResponse_InputFiles{Files: inputFiles(request.Unit.Authored)}
		a.response.Result = &pb.AnalyzePlanResponse_InputFiles_{InputFiles: files}
	case *pb.AnalyzePlanRequest_SameSemantics_:
		target, targetErr := a.fingerprint(q.SameSemantics.GetTargetPlan())
		other, otherErr := a.fingerprint(q.SameSemantics.GetOtherPlan())
		same := &pb.AnalyzePlanResponse_SameSemantics{Result: target == other}
		a.response.Result = &pb.AnalyzePlanResponse_SameSemantics_{SameSemantics: same}
		return cmp.Or(targetErr, otherErr)
	case *pb.AnalyzePlanRequest_SemanticHash_:
		digest, err := a.fingerprint(q.SemanticHash.GetPlan())
		hash := &pb.AnalyzePlanResponse_SemanticHash{Result: int32(crc32.ChecksumIEEE([]byte(digest)))}
		a.response.Result = &pb.AnalyzePlanResponse_SemanticHash_{SemanticHash: hash}
		return err
	case *pb.AnalyzePlanRequest_GetStorageLevel_:
		request, err := a.resolve(func(d *decode.Decoder) ingress.Node { return d.Relation(q.GetStorageLevel.GetRelation()) })
		if err != nil {
			return err
		}
		level := &pb.AnalyzePlanResponse_GetStorageLevel{StorageLevel: wire.FromStorageLevel(request.StorageLevel())}
		a.response.Result = &pb.AnalyzePlanResponse_GetStorageLevel_{GetStorageLevel: level}
	default:
		return a.asCommand()
	}
	return nil
}

var explainModes = map[pb.AnalyzePlanRequest_Explain_ExplainMode]string{
	pb.AnalyzePlanRequest_Explain_EXPLAIN_MODE_UNSPECIFIED: "simple",
	pb.AnalyzePlanRequest_Explain_EXPLAIN_MODE_SIMPLE:      "simple",
	pb.AnalyzePlanRequest_Explain_EXPLAIN_MODE_EXTENDED:    "extended",
	pb.AnalyzePlanRequest_Explain_EXPLAIN_MODE_CODEGEN:     "codegen",
	pb.AnalyzePlanRequest_Explain_EXPLAIN_MODE_COST:        "cost",
	pb.AnalyzePlanRequest_Explain_EXPLAIN_MODE_FORMATTED:   "formatted",
}

func (a *analysis) asCommand() (err error) {
	switch q := a.request.GetAnalyze().(type) {
	case *pb.AnalyzePlanRequest_Explain_:
		request, err := a.resolve(func(d *decode.Decoder) ingress.Node {
			query := d.Relation(d.Expand(q.Explain.GetPlan()).GetRoot())
			return &ingress.Explain{Mode: explainModes[q.Explain.GetExplainMode()], Query: query}
		})
		if err != nil {
			return err
		}
		text := &pb.AnalyzePlanResponse_Explain{ExplainString: request.Output.Rows[0][0].(string)}
		a.response.Result = &pb.AnalyzePlanResponse_Explain_{Explain: text}
	case *pb.AnalyzePlanRequest_Persist_:
		_, err = a.resolve(func(d *decode.Decoder) ingress.Node {
			level := wire.StorageLevel(q.Persist.GetStorageLevel())
			return &ingress.Cache{Query: d.Relation(q.Persist.GetRelation()), Level: level}
		})
		a.response.Result = &pb.AnalyzePlanResponse_Persist_{Persist: &pb.AnalyzePlanResponse_Persist{}}
	case *pb.AnalyzePlanRequest_Unpersist_:
		_, err = a.resolve(func(d *decode.Decoder) ingress.Node {
			return &ingress.Cache{Query: d.Relation(q.Unpersist.GetRelation()), Remove: true}
		})
		a.response.Result = &pb.AnalyzePlanResponse_Unpersist_{Unpersist: &pb.AnalyzePlanResponse_Unpersist{}}
	default:
		// Whatever is left has a refusal in the coverage table, which decoding raises, or is empty.
		_, err = a.resolve(func(*decode.Decoder) ingress.Node { panic(wire.Invalid("the request asks for no analysis")) })
	}
	return err
}

func inputFiles(p *plan.Plan) (files []string) {
	for _, read := range p.Reads() {
		for _, file := range read.Source.Files {
			files = append(files, fileURI(file.Path))
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// fileURI escapes a local path or a URL.
func fileURI(path string) string {
	scheme, rest, isURL := strings.Cut(path, ":")
	if !isURL || strings.HasPrefix(path, "/") {
		return (&url.URL{Scheme: "file", Path: path}).String()
	}
	return scheme + ":" + (&url.URL{Path: rest}).EscapedPath()
}
