// Package webhook posts messages in the form that Slack's incoming webhooks take. No error holds any part of the address.
package webhook

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	timeout                = 15 * time.Second
	retries                = 3
	firstWait, longestWait = 200 * time.Millisecond, 30 * time.Second
)

// Post sends a title of our own, and lines that may hold anything.
func Post(ctx context.Context, address, title string, lines []string) error {
	body, err := json.Marshal(map[string]any{"text": markup(title, lines), "unfurl_links": false, "unfurl_media": false})
	if err != nil {
		return err
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, address, body)
	if err != nil {
		return errors.New("its address is not valid")
	}
	request.Header.Set("Content-Type", "application/json")
	reply, err := newClient().Do(request)
	if reply == nil {
		return withoutAddress(err)
	}
	defer reply.Body.Close()
	if reply.StatusCode/100 != 2 {
		return fmt.Errorf("it answered %d %s", reply.StatusCode, http.StatusText(reply.StatusCode))
	}
	return nil
}

// markup puts the lines in a code block that they cannot close, where a name such as @here/sdk calls nobody.
func markup(title string, lines []string) string {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "'").Replace
	return escape(title) + "\n```\n" + escape(strings.Join(lines, "\n")) + "\n```"
}

// newClient follows no redirect, which would turn the post into a GET that succeeds and delivers nothing.
func newClient() *retryablehttp.Client {
	return &retryablehttp.Client{
		HTTPClient: &http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		RetryMax:   retries, RetryWaitMin: firstWait, RetryWaitMax: longestWait,
		CheckRetry: retryablehttp.DefaultRetryPolicy, ErrorHandler: retryablehttp.PassthroughErrorHandler,
		Backoff: func(least, most time.Duration, attempt int, reply *http.Response) time.Duration {
			return min(retryablehttp.DefaultBackoff(least, most, attempt, reply), most)
		},
	}
}

// withoutAddress names only the kind of a failure, since even a host's name can be the secret.
func withoutAddress(err error) error {
	if failure, ok := errors.AsType[syscall.Errno](err); ok {
		return failure
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("its host was not found")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("its certificate is not trusted")
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return errors.New("it did not answer in time")
	}
	return errors.New("the connection failed")
}
