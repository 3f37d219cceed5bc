package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	requestTimeout = time.Minute
	retries        = 4
	firstWait      = 200 * time.Millisecond
	// longestWait is the most that a rate limit is waited out.
	longestWait = 5 * time.Minute
	maxReply    = 32 << 20
)

var (
	errNotFound  = errors.New("it was not found")
	errOtherHost = errors.New("the forge pointed to another host, which is not followed")
)

// get decodes one reply of the API. Neither a link nor a redirect takes the token to another host.
func (h Host) get(ctx context.Context, address string, into any) (http.Header, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || !h.serves(request.URL) {
		return nil, cmp.Or(err, errOtherHost)
	}
	request.Header.Set("User-Agent", "blastradius")
	request.Header.Set("Accept", "application/json")
	if h.token != "" {
		request.Header.Set("Authorization", "Bearer "+h.token)
	}
	request.SetResponseHandler(func(reply *http.Response) error {
		if reply.StatusCode != http.StatusOK {
			return nil
		}
		return decode(reply.Body, into)
	})
	reply, err := h.client().Do(request)
	if reply == nil {
		return nil, err
	}
	defer reply.Body.Close()
	return reply.Header, cmp.Or(h.refusal(reply), err)
}

// decode refuses null, which would otherwise pass for an empty list.
func decode(body io.Reader, into any) error {
	content, err := io.ReadAll(io.LimitReader(body, maxReply))
	if err == nil && string(bytes.TrimSpace(content)) == "null" {
		err = errors.New("it is null")
	}
	if err = cmp.Or(err, json.Unmarshal(content, into)); err != nil {
		return fmt.Errorf("its reply is cut off, or is not from the forge's API: %w", err)
	}
	return nil
}

// mentions looks for text in the start of an error's body, and leaves that to be read again.
func mentions(reply *http.Response, text string) bool {
	start, _ := io.ReadAll(io.LimitReader(reply.Body, 4096)) // What was read until an error is enough.
	reply.Body = struct {
		io.Reader
		io.Closer
	}{bytes.NewReader(start), reply.Body}
	return bytes.Contains(start, []byte(text))
}

func (h Host) client() *retryablehttp.Client {
	return &retryablehttp.Client{
		HTTPClient: &http.Client{Timeout: requestTimeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if !h.serves(next.URL) || len(via) > retries {
				return http.ErrUseLastResponse
			}
			return nil
		}},
		RetryMax: retries, RetryWaitMin: firstWait, RetryWaitMax: longestWait, ErrorHandler: retryablehttp.PassthroughErrorHandler,
		CheckRetry: func(ctx context.Context, reply *http.Response, err error) (bool, error) {
			if wait, limited := rateLimit(reply); limited {
				return wait <= longestWait, nil
			}
			return retryablehttp.DefaultRetryPolicy(ctx, reply, err)
		},
		Backoff: func(least, most time.Duration, attempt int, reply *http.Response) time.Duration {
			wait, _ := rateLimit(reply)
			return min(max(wait, retryablehttp.DefaultBackoff(least, most, attempt, reply)), most)
		},
	}
}

// rateLimit follows https://docs.github.com/en/rest/using-the-rest-api/rate-limits-for-the-rest-api#exceeding-the-rate-limit.
// GitLab answers 429 with Retry-After.
func rateLimit(reply *http.Response) (wait time.Duration, limited bool) {
	if reply == nil || reply.StatusCode != http.StatusTooManyRequests && reply.StatusCode != http.StatusForbidden {
		return 0, false
	}
	if seconds, err := strconv.Atoi(reply.Header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if reset, err := strconv.ParseInt(reply.Header.Get("X-RateLimit-Reset"), 10, 64); err == nil && reply.Header.Get("X-RateLimit-Remaining") == "0" {
		return time.Until(time.Unix(reset, 0)), true
	}
	if date, err := http.ParseTime(reply.Header.Get("Retry-After")); err == nil {
		return time.Until(date), true
	}
	if reply.StatusCode == http.StatusTooManyRequests || mentions(reply, "rate limit") {
		// With no header, GitHub asks for a wait of at least a minute.
		return time.Minute, true
	}
	return 0, false
}

func (h Host) refusal(reply *http.Response) error {
	wait, limited := rateLimit(reply)
	switch status := reply.StatusCode; {
	case status == http.StatusOK:
		return nil
	case limited:
		return fmt.Errorf("its rate limit is used up: try again in %s, with a token in %s", max(wait, time.Minute).Round(time.Minute), h.variable)
	case status == http.StatusNotFound:
		return errNotFound
	case status == http.StatusForbidden && (reply.Header.Get("X-GitHub-SSO") != "" || mentions(reply, "SAML")):
		return fmt.Errorf("the organisation requires single sign-on: authorise the token in %s for it, in the token's settings", h.variable)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Errorf("it answered %s: put a token that has not expired, and may read the repositories, in %s", reply.Status, h.variable)
	case status/100 == 3:
		return errOtherHost
	default:
		return fmt.Errorf("it answered %s", reply.Status)
	}
}
