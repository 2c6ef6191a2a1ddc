package spark

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
)

// tokenVariable holds the token, as it does for PySpark, so that it need not show in a list of processes.
const tokenVariable = "SPARK_CONNECT_AUTHENTICATE_TOKEN"

// agentVariable stands in for user_agent, as it does for PySpark.
const agentVariable = "SPARK_CONNECT_USER_AGENT"

const longestAgent = 2048

var headerName, headerValue = regexp.MustCompile(`^[\w.-]+$`), regexp.MustCompile(`^[ -~]*$`)

// address is a Spark Connect connection string. Only hostPort may be shown.
type address struct {
	hostPort   string
	useTLS     bool
	user       string
	agent      string
	session    string // of the cluster, to start from
	maxMessage int
	headers    headers
}

// headers go with every request.
type headers map[string]string

func (h headers) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return h, nil
}

// RequireTransportSecurity is false since parseAddress has decided that.
func (headers) RequireTransportSecurity() bool { return false }

// parseAddress reads sc://HOST[:PORT][/;KEY=VALUE...]. Its errors repeat no value, which may be a secret.
func parseAddress(text string) (*address, error) {
	place, parameters, _ := strings.Cut(text, ";")
	parsed, err := url.Parse(strings.TrimSuffix(place, "/"))
	if err != nil || parsed.Hostname() == "" || *parsed != (url.URL{Scheme: "sc", Host: parsed.Host}) {
		return nil, errors.New("a cluster's address is sc://HOST:PORT, and then perhaps /;KEY=VALUE")
	}
	a := &address{
		hostPort: net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), "15002")), user: "incql", headers: headers{},
		agent: cmp.Or(os.Getenv(agentVariable), "incql"), maxMessage: math.MaxInt32,
	}
	token := os.Getenv(tokenVariable)
	for parameter := range strings.FieldsFuncSeq(parameters, func(r rune) bool { return r == ';' }) {
		key, setting, ok := strings.Cut(parameter, "=")
		if setting, err = url.PathUnescape(setting); err != nil || !ok {
			return nil, errors.New("each parameter of a cluster's address is KEY=VALUE, with the value percent-encoded")
		}
		switch key {
		case "use_ssl":
			if a.useTLS, err = strconv.ParseBool(setting); err != nil {
				return nil, errors.New("use_ssl is true or false")
			}
		case "token":
			token = setting
		case "user_id":
			a.user = setting
		case "user_agent":
			a.agent = setting
		case "session_id":
			if uuid.Validate(setting) != nil || len(setting) != len(uuid.Nil.String()) {
				return nil, errors.New("session_id is a UUID, such as 550e8400-e29b-41d4-a716-446655440000")
			}
			a.session = setting
		case "grpc_max_message_size":
			size, err := strconv.ParseInt(setting, 10, 32)
			if err != nil || size < 1 {
				return nil, fmt.Errorf("grpc_max_message_size is a number of bytes from 1 to %d", math.MaxInt32)
			}
			a.maxMessage = int(size)
		default:
			if !headerName.MatchString(key) || !headerValue.MatchString(setting) {
				return nil, errors.New("a header in a cluster's address has a name of letters, digits and _.-, " +
					"and a value of printable ASCII")
			}
			a.headers[strings.ToLower(key)] = setting
		}
	}
	if len(a.agent) > longestAgent || !headerValue.MatchString(a.agent) {
		return nil, fmt.Errorf("user_agent is at most %d characters of printable ASCII", longestAgent)
	}
	if token != "" { // it never leaves the machine in the clear
		a.headers["authorization"] = "Bearer " + token
		a.useTLS = a.useTLS || parsed.Hostname() != "localhost" && !net.ParseIP(parsed.Hostname()).IsLoopback()
	}
	return a, nil
}

// dial connects at the first request, and again after a failure.
func (a *address) dial() (*grpc.ClientConn, error) {
	transport := insecure.NewCredentials()
	if a.useTLS {
		transport = credentials.NewTLS(&tls.Config{MinVersion: tls.VersionTLS12})
	}
	return grpc.NewClient("passthrough:///"+a.hostPort, grpc.WithTransportCredentials(transport),
		grpc.WithPerRPCCredentials(a.headers), grpc.WithUserAgent(a.agent),
		// gRPC's own pauses grow to two minutes, in which a retry would fail although the cluster is back.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 2, MaxDelay: 5 * time.Second},
			MinConnectTimeout: 20 * time.Second,
		}),
		// Pings find a cluster that has vanished in mid-query. A gRPC server takes more than one in five minutes for abuse.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 6 * time.Minute, Timeout: time.Minute}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(a.maxMessage), grpc.MaxCallSendMsgSize(a.maxMessage)))
}
