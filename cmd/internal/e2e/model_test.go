package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

type input = map[string]any

// call is one use of a tool. The zero value ends the turn with text.
type call struct {
	tool  string
	input input
}

// model answers each request that offers tools with the next step of its script, in the API of whichever client asks.
// As the clients' proxy it refuses all else.
type model struct {
	*httptest.Server
	mutex    sync.Mutex
	script   []call
	requests []string
	// steps numbers the calls of all scripts, since a client drops one whose id it has seen.
	steps int
}

func newModel(t *testing.T) *model {
	m := &model{}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

func (m *model) play(script ...call) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.script, m.requests = script, nil
}

// heard is the requests since play: the one at position n follows n steps.
func (m *model) heard() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return append([]string{}, m.requests...)
}

// last is the latest request, which holds the whole conversation.
func (m *model) last() string {
	requests := append([]string{""}, m.heard()...)
	return requests[len(requests)-1]
}

// next keeps the conversation after the tools, so that a failure shows its end.
func (m *model) next(body []byte) (step call, id string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var request struct {
		Tools                     []any
		Messages, Input, Contents any
	}
	if json.Unmarshal(body, &request) != nil || len(request.Tools) == 0 {
		return call{}, "aside"
	}
	m.requests = append(m.requests, fmt.Sprint(request.Tools, request.Messages, request.Input, request.Contents))
	if len(m.script) > 0 {
		step, m.script = m.script[0], m.script[1:]
	}
	m.steps++
	return step, fmt.Sprint("step_", m.steps)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var events func(call, string) []input
	switch {
	case r.URL.Path == "/v1/messages":
		events = anthropicEvents
	case r.URL.Path == "/v1/responses":
		events = responsesEvents
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		events = geminiEvents
	default:
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events(m.next(body)) {
		if event["type"] != nil {
			fmt.Fprintf(w, "event: %s\n", event["type"])
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

const closingWords = "That is all."

func anthropicEvents(step call, id string) []input {
	block, delta, reason := input{"type": "text", "text": ""}, input{"type": "text_delta", "text": closingWords}, "end_turn"
	if step.tool != "" {
		block, reason = input{"type": "tool_use", "id": "toolu_" + id, "name": step.tool, "input": input{}}, "tool_use"
		delta = input{"type": "input_json_delta", "partial_json": encode(step.input)}
	}
	return []input{
		{"type": "message_start", "message": input{
			"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{},
			"usage": input{"input_tokens": 1000, "output_tokens": 1},
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": input{"stop_reason": reason}, "usage": input{"output_tokens": 10}},
		{"type": "message_stop"},
	}
}

func responsesEvents(step call, id string) []input {
	item := input{"type": "message", "role": "assistant", "content": []input{{"type": "output_text", "text": closingWords}}}
	if step.tool == "apply_patch" {
		item = input{"type": "custom_tool_call", "call_id": id, "name": step.tool, "input": step.input["patch"]}
	} else if step.tool != "" {
		item = input{"type": "function_call", "call_id": id, "name": step.tool, "arguments": encode(step.input)}
		if server, tool, ok := strings.Cut(step.tool, "/"); ok {
			item["namespace"], item["name"] = server, tool
		}
	}
	item["id"] = "item_" + id
	return []input{
		{"type": "response.created", "response": input{"id": id}},
		{"type": "response.output_item.done", "output_index": 0, "item": item},
		{"type": "response.completed", "response": input{"id": id, "status": "completed", "output": []input{item}}},
	}
}

func geminiEvents(step call, _ string) []input {
	part := input{"text": closingWords}
	if step.tool != "" {
		part = input{"functionCall": input{"name": step.tool, "args": step.input}}
	}
	return []input{{"candidates": []input{{"content": input{"role": "model", "parts": []input{part}}, "finishReason": "STOP"}}}}
}
