// Package osv talks to OSV's API and its bulk download. It sends names, and never a version.
package osv

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
)

const (
	publicAPI  = "https://api.osv.dev"
	publicBulk = "https://storage.googleapis.com/osv-vulnerabilities"
)

// Options are base URLs. An empty one means OSV's own.
type Options struct {
	API, Bulk string
}

// Client is safe for concurrent use.
type Client struct {
	api, bulk string
	http      *retryablehttp.Client
}

// New opens no connection.
func New(options Options) *Client {
	return &Client{
		api:  strings.TrimRight(cmp.Or(options.API, publicAPI), "/"),
		bulk: strings.TrimRight(cmp.Or(options.Bulk, publicBulk), "/"),
		http: newRetrier(),
	}
}

// send posts a JSON body, or without one gets. It calls read again for each retry of a reply that was cut off.
func (c *Client) send(ctx context.Context, address string, body []byte, read func(io.Reader) error) error {
	request, err := newRequest(ctx, address, body)
	if err != nil {
		return describe(address, err)
	}
	request.SetResponseHandler(func(reply *http.Response) error {
		if reply.StatusCode != http.StatusOK {
			return refusal(reply)
		}
		return read(reply.Body)
	})
	reply, err := c.http.Do(request)
	if err != nil {
		return describe(address, err)
	}
	return reply.Body.Close()
}

func newRequest(ctx context.Context, address string, body []byte) (*retryablehttp.Request, error) {
	method, content := http.MethodGet, any(nil)
	if body != nil {
		method, content = http.MethodPost, body
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, method, address, content)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "blastradius")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	return request, nil
}

// describe names the address once, without the credentials that a mirror's may hold.
func describe(address string, err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", dep.WithoutCredentials(address), err)
}

type statusError int

func (e statusError) Error() string { return fmt.Sprintf("%d %s", int(e), http.StatusText(int(e))) }

func (e statusError) Is(target error) bool {
	return e == http.StatusNotFound && target == advisory.ErrNotFound
}

// refusal passes on the ids in a 404 of the API, whose message ends "but the following aliases were: ID ID".
func refusal(reply *http.Response) error {
	const longestMessage = 16 << 10
	var body struct{ Message string }
	if reply.StatusCode != http.StatusNotFound || json.NewDecoder(io.LimitReader(reply.Body, longestMessage)).Decode(&body) != nil {
		return statusError(reply.StatusCode)
	}
	_, list, _ := strings.Cut(body.Message, "aliases were:")
	ids := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) || unicode.IsControl(r) })
	if len(ids) == 0 {
		return statusError(reply.StatusCode)
	}
	return advisory.FiledUnderError{IDs: ids}
}

func (c *Client) record(ctx context.Context, address, id string) (record advisory.Record, err error) {
	err = c.send(ctx, address, nil, func(body io.Reader) (err error) {
		if record, err = advisory.Read(body); err == nil && record.ID != id {
			return fmt.Errorf("%w: its id is %s", advisory.ErrMalformed, record.ID)
		}
		return err
	})
	return record, err
}
