package sparkconnect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/incql/incql/ir/diag"
	pb "github.com/incql/incql/ir/sparkpb"
)

const (
	// maxStatusBytes keeps a status within the trailers that clients accept, also when every byte is percent-encoded.
	maxStatusBytes = 1200
	errorsKept     = 20
)

// exceptions names the JVM class that makes a client raise its usual exception.
var exceptions = map[diag.Class]string{
	diag.ClassAnalysis:             "org.apache.spark.sql.AnalysisException",
	diag.ClassParse:                "org.apache.spark.sql.catalyst.parser.ParseException",
	diag.ClassArithmetic:           "java.lang.ArithmeticException",
	diag.ClassNumberFormat:         "java.lang.NumberFormatException",
	diag.ClassDateTime:             "java.time.DateTimeException",
	diag.ClassIndex:                "java.lang.ArrayIndexOutOfBoundsException",
	diag.ClassIllegalArgument:      "java.lang.IllegalArgumentException",
	diag.ClassUnsupportedOperation: "java.lang.UnsupportedOperationException",
	diag.ClassNoSuchElement:        "org.apache.spark.SparkNoSuchElementException",
	diag.ClassUpgrade:              "org.apache.spark.SparkUpgradeException",
	diag.ClassRuntime:              "org.apache.spark.SparkRuntimeException",
	diag.ClassPython:               "org.apache.spark.api.python.PythonException",
	diag.ClassGeneral:              "org.apache.spark.SparkException",
}

// conflicts names the class in io.delta.exceptions of each conflict between writers.
var conflicts = map[diag.Code]string{
	diag.DeltaConcurrentAppendWithoutHint:       "ConcurrentAppendException",
	diag.DeltaConcurrentDeleteReadWithoutHint:   "ConcurrentDeleteReadException",
	diag.DeltaConcurrentDeleteDeleteWithoutHint: "ConcurrentDeleteDeleteException",
	diag.DeltaConcurrentTransaction:             "ConcurrentTransactionException",
	diag.DeltaMetadataChanged:                   "MetadataChangedException",
	diag.DeltaProtocolChanged:                   "ProtocolChangedException",
}

// subclasses names the classes in Spark's package of analysis that callers catch apart.
var subclasses = map[diag.Code]string{
	diag.SchemaNotFound:               "NoSuchNamespaceException",
	diag.SchemaAlreadyExists:          "NamespaceAlreadyExistsException",
	diag.TableOrViewNotFound:          "NoSuchTableException",
	diag.TableOrViewAlreadyExists:     "TableAlreadyExistsException",
	diag.TempTableOrViewAlreadyExists: "TempTableAlreadyExistsException",
}

// classesOf lists the JVM classes of an error, of which a client takes the first that it knows.
func classesOf(ctx context.Context, d *diag.Diagnostic) []string {
	class := exceptions[d.Class]
	if _, isSparks := d.Code.Parameters(); isJVM(ctx) && !isSparks {
		class = exceptions[diag.ClassGeneral] // the one class that it makes without a message of Spark's
	}
	if conflict, ok := conflicts[d.Code]; ok {
		return []string{"io.delta.exceptions." + conflict, class}
	}
	if subclass, ok := subclasses[d.Code]; ok {
		return []string{"org.apache.spark.sql.catalyst.analysis." + subclass, class}
	}
	return []string{class}
}

func isJVM(ctx context.Context) bool {
	return slices.ContainsFunc(metadata.ValueFromIncomingContext(ctx, "user-agent"), func(agent string) bool {
		return strings.Contains(agent, "grpc-java")
	})
}

// parametersOf is for the JVM client, which writes Spark's own message and fails without each of its parameters.
// The first one carries our message.
func parametersOf(ctx context.Context, d *diag.Diagnostic) map[string]string {
	names, _ := d.Code.Parameters()
	if !isJVM(ctx) {
		return nil
	}
	parameters, text := map[string]string{}, "("+shortened(strings.ToValidUTF8(d.Message, "\uFFFD"))+")"
	for name := range strings.FieldsSeq(names) {
		parameters[name], text = text, "..."
	}
	return parameters
}

func shortened(text string) string {
	if len(text) <= maxStatusBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxStatusBytes], "") + "..."
}

// guard turns a panic into an error, so that it fails one request.
func guard(action func() error) error { return diag.Contain("the request", action) }

func guardUnary(
	ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler,
) (response any, err error) {
	err = guard(func() error {
		response, err = handle(ctx, request)
		return err
	})
	return response, asStatus(ctx, err, "")
}

func guardStream(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	return asStatus(stream.Context(), guard(func() error { return handle(server, stream) }), "")
}

// failure is asStatus for an error whose whole text and place the client can fetch.
func (s *session) failure(ctx context.Context, err error) error {
	d, ok := errors.AsType[*diag.Diagnostic](err)
	if !ok {
		return err
	}
	id := uuid.NewString()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.errors.put(id, d)
	return asStatus(ctx, d, id)
}

// asStatus gives an error Spark's form. It is always INTERNAL, which clients never retry.
func asStatus(ctx context.Context, err error, errorID string) error {
	if _, isStatus := status.FromError(err); isStatus || errors.Is(err, context.Canceled) {
		return err
	}
	d := diag.From(err)
	classes, _ := json.Marshal(classesOf(ctx, d))
	info := &errdetails.ErrorInfo{
		Reason: classesOf(ctx, d)[0], Domain: "org.apache.spark",
		Metadata: map[string]string{"classes": string(classes), "errorClass": string(d.Code), "sqlState": d.SQLState},
	}
	if errorID != "" {
		info.Metadata["errorId"] = errorID
	}
	if parameters := parametersOf(ctx, d); parameters != nil {
		info.Metadata["messageParameters"] = string(diag.Must(json.Marshal(parameters)))
	}
	detailed, err := status.New(codes.Internal, shortened(message(d))).WithDetails(info)
	if err != nil {
		return err
	}
	return detailed.Err()
}

func message(d *diag.Diagnostic) string {
	text := fmt.Sprintf("[%s] %s", d.Code, d.Message)
	if d.Hint != "" {
		text += "; " + d.Hint
	}
	text += " SQLSTATE: " + d.SQLState
	if d.Origin.Source != nil {
		text += "\n" + place(d.Origin)
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

func place(origin diag.Origin) string {
	return strings.ToValidUTF8(strings.TrimSuffix("at "+origin.String()+"\n"+origin.Excerpt(), "\n"), "\uFFFD")
}

func (v *service) FetchErrorDetails(
	ctx context.Context, request *pb.FetchErrorDetailsRequest,
) (*pb.FetchErrorDetailsResponse, error) {
	s, err := v.sessions.get(request)
	if err != nil {
		return nil, err
	}
	response := &pb.FetchErrorDetailsResponse{SessionId: s.id, ServerSideSessionId: s.serverID}
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := s.errors.values[request.GetErrorId()]; d != nil {
		response.RootErrorIdx = new(int32(0))
		response.Errors = []*pb.FetchErrorDetailsResponse_Error{{
			ErrorTypeHierarchy: classesOf(ctx, d), Message: message(d),
			SparkThrowable: &pb.FetchErrorDetailsResponse_SparkThrowable{
				ErrorClass: new(string(d.Code)), SqlState: &d.SQLState, QueryContexts: queryContexts(d.Origin),
				MessageParameters: parametersOf(ctx, d),
			},
		}}
	}
	return response, nil
}

func queryContexts(origin diag.Origin) []*pb.FetchErrorDetailsResponse_QueryContext {
	source := origin.Source
	if source == nil {
		return nil
	}
	where := &pb.FetchErrorDetailsResponse_QueryContext{Summary: place(origin)}
	if source.CallSite != "" {
		where.ContextType, where.CallSite, where.Fragment = pb.FetchErrorDetailsResponse_QueryContext_DATAFRAME,
			source.CallSite, source.Fragment
	} else {
		where.Fragment, where.StartIndex = strings.ToValidUTF8(origin.Text(), ""),
			int32(utf8.RuneCountInString(source.Text[:origin.Start]))
		where.StopIndex = where.StartIndex + int32(utf8.RuneCountInString(where.Fragment)) - 1
	}
	return []*pb.FetchErrorDetailsResponse_QueryContext{where}
}
