// Package llm asks a model for one JSON answer, over plain HTTP.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"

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
	// The flags below are set once the endpoint has rejected a request, so that later requests fit it at once.
	noToolChoice, otherLimitName, noOllamaAPI atomic.Bool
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
	switch c.endpoint.Provider {
	case journey.Anthropic:
		return c.askAnthropic(ctx, prompt)
	case journey.Ollama:
		return c.askOllama(ctx, prompt)
	default:
		return c.askOpenAI(ctx, prompt)
	}
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// rejection is an answer that is not a model's reply.
type rejection struct {
	origin, status, message string
	code                    int
}

func (r *rejection) Error() string {
	return fmt.Sprintf("%s answered %s: %s", r.origin, r.status, r.message)
}

// rejectsParameter reports whether the endpoint refused a request and named the parameter as the cause.
func rejectsParameter(err error, name string) bool {
	r, ok := errors.AsType[*rejection](err)
	return ok && strings.Contains(r.message, name)
}

// cutOff is the error for a reply that ended early. A partial answer says nothing about the app, so the test is not run.
func cutOff(reason string) error {
	return journey.Unavailable(fmt.Sprintf("the model's reply was cut off (%s): lower browser.max_snapshot_lines, or use a model that reasons less", reason))
}

// declined is the error for a reply that the provider's filter withheld.
func declined(reason string) error {
	return journey.Unavailable(fmt.Sprintf("the model declined to answer (%s): reword the step, or use another model", reason))
}

// post sends body as JSON and decodes a successful reply into answer.
func (c *Client) post(ctx context.Context, address string, headers map[string]string, body, answer any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, address, encoded)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	reply, err := c.http.Do(request)
	if err != nil {
		return fmt.Errorf("the model cannot be reached: %w", err)
	}
	defer reply.Body.Close()
	content, err := io.ReadAll(io.LimitReader(reply.Body, largestReply))
	if err != nil {
		return fmt.Errorf("reading the model's reply: %w", err)
	}
	why := errorMessage(content)
	if reply.StatusCode == http.StatusOK && why == "" && json.Unmarshal(content, answer) == nil {
		return nil
	}
	return &rejection{journey.OriginOf(address), reply.Status, cmp.Or(why, "not the reply of a model"), reply.StatusCode}
}

// errorMessage reads {"error": "text"} and {"error": {"message": "text"}}. It is empty for any other content.
func errorMessage(content []byte) string {
	var reply struct{ Error any }
	if json.Unmarshal(content, &reply) != nil || reply.Error == nil {
		return ""
	}
	if details, ok := reply.Error.(map[string]any); ok && details["message"] != nil {
		return fmt.Sprint(details["message"])
	}
	return fmt.Sprint(reply.Error)
}

func (c *Client) baseURL() string { return strings.TrimSuffix(c.endpoint.BaseURL, "/") }

func (c *Client) bearer() map[string]string {
	if c.endpoint.Key == "" {
		return nil
	}
	return map[string]string{"Authorization": "Bearer " + c.endpoint.Key}
}

// objectIn drops the prose or code fence that a model may put around its answer when a gateway ignores the schema.
func objectIn(content string) []byte {
	start, end := strings.Index(content, "{"), strings.LastIndex(content, "}")
	if start >= 0 && end > start {
		content = content[start : end+1]
	}
	return []byte(content)
}
