package spark

import (
	"context"
	"math/rand/v2"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// retryPolicy says how often a request is tried again. Each pause is four times the last, up to the longest.
type retryPolicy struct {
	retries        int
	first, longest time.Duration
}

// sparkRetries has the figures of Spark's own client, which add up to about ten minutes.
var sparkRetries = retryPolicy{retries: 15, first: 50 * time.Millisecond, longest: time.Minute}

// longestAskedPause bounds the pause that a cluster may ask for.
const longestAskedPause = 10 * time.Minute

// retrier counts the failures of one request.
type retrier struct {
	policy   retryPolicy
	failures int
}

// wait pauses and returns nil if the request is worth another try. Otherwise it returns the error to report.
func (r *retrier) wait(ctx context.Context, err error) error {
	asked, ok := isTransient(err)
	if !ok {
		return err
	}
	return r.pause(ctx, err, asked)
}

// pause is wait for an error that is known to be worth another try.
func (r *retrier) pause(ctx context.Context, err error, asked time.Duration) error {
	if r.failures >= r.policy.retries {
		return err
	}
	pause := min(r.policy.first<<(2*r.failures), r.policy.longest)
	if pause > 2*time.Second { // so that the clients of one cluster do not all come back at once
		pause += rand.N(time.Second / 2)
	}
	r.failures++
	return sleep(ctx, max(pause, asked))
}

// isTransient reports whether an error is of the way to the cluster and not of the plan, and the pause it asks for.
func isTransient(err error) (asked time.Duration, ok bool) {
	failure := status.Convert(err)
	for _, detail := range failure.Details() {
		if info, ok := detail.(*errdetails.RetryInfo); ok {
			return min(info.GetRetryDelay().AsDuration(), longestAskedPause), true
		}
	}
	// A proxy that gives a stream up resets it, which gRPC reports as an internal error.
	wasReset := failure.Code() == codes.Internal && strings.HasPrefix(failure.Message(), "stream terminated by RST_STREAM")
	return 0, failure.Code() == codes.Unavailable || wasReset || conditionOf(err) == "INVALID_CURSOR.DISCONNECTED"
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return status.FromContextError(ctx.Err()).Err()
	}
}
