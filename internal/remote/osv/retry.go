package osv

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/blastradius/blastradius/internal/advisory"
)

const (
	connectTimeout = 5 * time.Second
	// silenceTimeout is above the 35 s that OSV allows itself for a batch.
	silenceTimeout = 45 * time.Second
	retries        = 4
	firstWait      = 100 * time.Millisecond
	// longestWait also caps what a Retry-After header asks for.
	longestWait = 10 * time.Second
	// idleConnections keeps those of concurrent requests, where HTTP/2 is not to be had.
	idleConnections = 32
)

func newRetrier() *retryablehttp.Client {
	return &retryablehttp.Client{
		HTTPClient: &http.Client{Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, DialContext: dial, ForceAttemptHTTP2: true,
			TLSHandshakeTimeout: connectTimeout, MaxIdleConnsPerHost: idleConnections,
		}},
		RetryMax: retries, RetryWaitMin: firstWait, RetryWaitMax: longestWait,
		CheckRetry: worthRetrying,
		Backoff: func(least, most time.Duration, attempt int, reply *http.Response) time.Duration {
			return min(retryablehttp.DefaultBackoff(least, most, attempt, reply), most)
		},
		ErrorHandler: giveUp,
	}
}

// worthRetrying does not wait out a timeout twice, so a network that drops packets fails in seconds too.
func worthRetrying(ctx context.Context, reply *http.Response, err error) (bool, error) {
	_, refused := errors.AsType[statusError](err)
	failure, network := errors.AsType[net.Error](err)
	if refused || network && failure.Timeout() || errors.Is(err, advisory.ErrTooLarge) || errors.Is(err, advisory.ErrNotFound) {
		return false, err
	}
	return retryablehttp.DefaultRetryPolicy(ctx, reply, err)
}

func giveUp(reply *http.Response, err error, _ int) (*http.Response, error) {
	if reply == nil {
		return nil, err
	}
	if err == nil {
		err = statusError(reply.StatusCode)
	}
	reply.Body.Close()
	return nil, err
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return watchedConn{conn}, nil
}

// watchedConn fails after a silence. A limit on the whole request would cut off a slow download that is going well.
type watchedConn struct{ net.Conn }

func (c watchedConn) Read(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(silenceTimeout)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

func (c watchedConn) Write(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(silenceTimeout)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}
