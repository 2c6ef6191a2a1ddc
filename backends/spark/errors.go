package spark

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/incql/incql/ir/diag"
	pb "github.com/incql/incql/ir/sparkpb"
)

var (
	// trimmings are the parts of Spark's message that the diagnostic has itself, or that show the generated SQL.
	trimmings         = regexp.MustCompile(`(?s)^\s*\[[A-Z_.0-9]+\] | ?SQLSTATE: .*|\n+(==|JVM stacktrace|\tat ).*`)
	protocolCondition = regexp.MustCompile(`^\[(INVALID_(?:HANDLE|CURSOR)\.[A-Z_]+)\]`)
	// ourFault matches the conditions that only wrong SQL of ours can cause.
	ourFault = regexp.MustCompile(`^(PARSE_SYNTAX_ERROR|UNRESOLVED_COLUMN|AMBIGUOUS_REFERENCE|MISSING_AGGREGATION)`)
)

func errorInfo(err error) map[string]string {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info.GetMetadata()
		}
	}
	return nil
}

// conditionOf returns Spark's name for an error, which some handlers give only at the start of the message.
func conditionOf(err error) string {
	if condition := errorInfo(err)["errorClass"]; condition != "" {
		return condition
	}
	if failure, ok := status.FromError(err); ok {
		if found := protocolCondition.FindStringSubmatch(failure.Message()); found != nil {
			return found[1]
		}
	}
	return ""
}

// isHandleLost reports whether the cluster no longer has a session, an operation or the place in its result.
func isHandleLost(err error) bool {
	condition := conditionOf(err)
	return strings.HasPrefix(condition, "INVALID_HANDLE.") || strings.HasPrefix(condition, "INVALID_CURSOR.")
}

// messageOf returns what Spark says of an error, without the trimmings.
func (s *session) messageOf(err error) string {
	return trimmings.ReplaceAllString(s.wholeMessage(status.Convert(err).Message(), errorInfo(err)["errorId"]), "")
}

// wholeMessage fetches the rest of a message that Spark has cut short.
func (s *session) wholeMessage(message, errorID string) string {
	if s == nil || errorID == "" || !strings.HasSuffix(message, "...") {
		return message
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	details, _ := s.FetchErrorDetails(ctx, &pb.FetchErrorDetailsRequest{
		SessionId: s.id, UserContext: s.user, ClientType: s.agent, ErrorId: errorID,
	})
	if i := int(details.GetRootErrorIdx()); i >= 0 && i < len(details.GetErrors()) {
		return details.GetErrors()[i].GetMessage()
	}
	return message
}

// translate turns the failure of a request into a diagnostic, with Spark's own condition if it has one.
func (a *Adapter) translate(err error, in *session) *diag.Diagnostic {
	if d, ok := errors.AsType[*diag.Diagnostic](err); ok {
		return d
	}
	info, message, condition := errorInfo(err), in.messageOf(err), conditionOf(err)
	switch code := status.Code(err); {
	case code == codes.Canceled:
		return diag.New(diag.OperationCanceled, "the request to the cluster was stopped: %s", message)
	case code == codes.Unavailable:
		return diag.New(diag.BackendFailed, "the cluster at %s does not answer: %s", a.address.hostPort, message).
			WithHint("the next query connects again")
	case code == codes.Unauthenticated || code == codes.PermissionDenied:
		return diag.New(diag.BackendFailed, "the cluster at %s denies access: %s", a.address.hostPort, message).
			WithHint("give a token in the address or in %s", tokenVariable)
	case code == codes.ResourceExhausted && strings.Contains(message, "larger than max"):
		return diag.New(diag.IncqlLimit, "a message to or from the cluster is too large: %s", message).
			WithHint("raise grpc_max_message_size in the address")
	case strings.Contains(info["classes"], "StackOverflowError") || condition == "FAILED_TO_PARSE_TOO_COMPLEX":
		return diag.New(diag.IncqlLimit, "the plan nests too deeply for the cluster")
	case condition == "UNRESOLVED_ROUTINE":
		return diag.New(diag.IncqlUncovered, "the cluster lacks a function: %s", message)
	case condition == "AVRO_NOT_LOADED_SQL_FUNCTIONS_UNUSABLE" ||
		strings.HasPrefix(message, "Failed to find data source: avro"):
		return diag.New(diag.IncqlUncovered, "the cluster lacks Avro").WithHint("start it with the package spark-avro")
	case ourFault.MatchString(condition):
		return diag.New(diag.InternalError, "Spark rejected the generated SQL: [%s] %s", condition, message)
	case condition == "":
		return diag.New(diag.BackendFailed, "the query failed on the cluster: %s",
			cmp.Or(message, info["classes"], code.String()))
	}
	d := diag.New(diag.Code(condition), "%s", message)
	if d.SQLState == "" && strings.Contains(info["classes"], "AnalysisException") {
		d.Class = diag.ClassAnalysis
	}
	d.SQLState = cmp.Or(d.SQLState, info["sqlState"])
	return d
}
