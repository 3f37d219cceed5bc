// Package llm asks a model for one JSON answer, over plain HTTP.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/tidwall/gjson"

	"github.com/blastradius/blastradius/internal/journey"
)

const (
	// replyTokens leaves room for a model that reasons before it answers.
	replyTokens = 4096
	// timeout allows for a local model that is still loading.
	timeout      = 3 * time.Minute
	longestWait  = 20 * time.Second
	largestReply = 4 << 20
)

// Client is one model at one endpoint.
type Client struct {
	endpoint journey.Endpoint
	http     *retryablehttp.Client
	// unforced is set once the model has refused to be made to call a tool, as some of Anthropic's do.
	unforced atomic.Bool
}

// New follows no redirect, which would take the key along.
func New(endpoint journey.Endpoint) *Client {
	return &Client{endpoint: endpoint, http: &retryablehttp.Client{
		HTTPClient: &http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		RetryMax:   3, RetryWaitMin: 250 * time.Millisecond, RetryWaitMax: longestWait,
		CheckRetry: retryablehttp.DefaultRetryPolicy, ErrorHandler: retryablehttp.PassthroughErrorHandler,
		Backoff: func(least, most time.Duration, attempt int, reply *http.Response) time.Duration {
			return min(retryablehttp.DefaultBackoff(least, most, attempt, reply), most)
		},
	}}
}

// Ask implements journey.Model.
func (c *Client) Ask(ctx context.Context, prompt journey.Prompt) (journey.Reply, error) {
	if c.endpoint.Provider == journey.Anthropic {
		return c.askAnthropic(ctx, prompt)
	}
	return c.askOpenAI(ctx, prompt)
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

func (c *Client) post(ctx context.Context, path string, headers map[string]string, body any) (gjson.Result, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return gjson.Result{}, err
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(c.endpoint.BaseURL, "/")+path, encoded)
	if err != nil {
		return gjson.Result{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	reply, err := c.http.Do(request)
	if err != nil {
		return gjson.Result{}, fmt.Errorf("the model cannot be reached: %w", err)
	}
	defer reply.Body.Close()
	content, err := io.ReadAll(io.LimitReader(reply.Body, largestReply))
	var answer gjson.Result
	if json.Valid(content) {
		answer = gjson.ParseBytes(content)
	}
	if reply.StatusCode != http.StatusOK || !answer.IsObject() || answer.Get("error").Type != gjson.Null {
		why := cmp.Or(answer.Get("error.message").String(), answer.Get("error").String(), "not the reply of a model")
		return answer, fmt.Errorf("%s answered %s: %s", journey.OriginOf(c.endpoint.BaseURL), reply.Status, why)
	}
	return answer, err
}
