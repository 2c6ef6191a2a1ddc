package sparkconnect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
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

// classesOf lists the JVM classes of an error, of which a client takes the first that it knows.
func classesOf(d *diag.Diagnostic) []string {
	if conflict, ok := conflicts[d.Code]; ok {
		return []string{"io.delta.exceptions." + conflict, exceptions[d.Class]}
	}
	return []string{exceptions[d.Class]}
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
	return response, asStatus(err, "")
}

func guardStream(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	return asStatus(guard(func() error { return handle(server, stream) }), "")
}

// failure is asStatus for an error whose whole text and place the client can fetch.
func (s *session) failure(err error) error {
	d, ok := errors.AsType[*diag.Diagnostic](err)
	if !ok {
		return err
	}
	id := uuid.NewString()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.errors.put(id, d)
	return asStatus(d, id)
}

// asStatus gives an error Spark's form. It is always INTERNAL, which clients never retry.
func asStatus(err error, errorID string) error {
	if _, isStatus := status.FromError(err); isStatus || errors.Is(err, context.Canceled) {
		return err
	}
	d := diag.From(err)
	classes, _ := json.Marshal(classesOf(d))
	info := &errdetails.ErrorInfo{
		Reason: classesOf(d)[0], Domain: "org.apache.spark",
		Metadata: map[string]string{"classes": string(classes), "errorClass": string(d.Code), "sqlState": d.SQLState},
	}
	if errorID != "" {
		info.Metadata["errorId"] = errorID
	}
	text := message(d)
	if len(text) > maxStatusBytes {
		text = strings.ToValidUTF8(text[:maxStatusBytes], "") + "..."
	}
	detailed, err := status.New(codes.Internal, text).WithDetails(info)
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
	_ context.Context, request *pb.FetchErrorDetailsRequest,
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
			ErrorTypeHierarchy: classesOf(d), Message: message(d),
			SparkThrowable: &pb.FetchErrorDetailsResponse_SparkThrowable{
				ErrorClass: new(string(d.Code)), SqlState: &d.SQLState, QueryContexts: queryContexts(d.Origin),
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
