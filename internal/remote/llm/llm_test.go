package llm

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/blastradius/blastradius/internal/journey"
)

const schema = `{"additionalProperties":false,"properties":{"pass":{"type":"boolean"}},"required":["pass"],"type":"object"}`

// inProcess gives a request for any host to a handler, so that none is sent.
type inProcess struct{ http.Handler }

func (l inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	l.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

func ask(t *testing.T, own journey.LLM, handler http.HandlerFunc) (journey.Reply, error) {
	endpoint, err := journey.ChooseEndpoint(own, journey.LLM{}, strings.ToLower)
	if err != nil {
		t.Fatal(err)
	}
	client := New(endpoint)
	client.http.HTTPClient.Transport, client.http.RetryWaitMax = inProcess{handler}, 0
	return client.Ask(t.Context(), journey.Prompt{
		Name: "verdict", System: "S", User: "U", Schema: journey.Object(map[string]journey.Schema{"pass": {"type": "boolean"}}),
	})
}

func TestEachProvidersRequest(t *testing.T) {
	const (
		toolUse = `{"content":[{"type":"text","text":"{}"},{"type":"tool_use","input":{"pass":true}}],"usage":{"input_tokens":5,"cache_read_input_tokens":2,"output_tokens":2}}`
		choice  = `{"choices":[{"message":{"content":"Here: {\"pass\":true}"}}],"usage":{"prompt_tokens":7,"completion_tokens":2}}`
		forced  = `{"max_tokens":4096,"messages":[{"role":"user","content":"U"}],"model":"claude-haiku-4-5","system":"S",` +
			`"tool_choice":{"name":"verdict","type":"tool"},"tools":[{"description":"Give your answer.","input_schema":` + schema + `,"name":"verdict"}]}`
		strict = `{"%s":4096,"messages":[{"role":"system","content":"S"},{"role":"user","content":"U"}],"model":"%s",` +
			`"response_format":{"json_schema":{"name":"verdict","schema":` + schema + `,"strict":true},"type":"json_schema"}}`
		native = `{"format":{"additionalProperties":false,"properties":{"pass":{"type":"boolean"}},"required":["pass"],"title":"verdict","type":"object"},` +
			`"messages":[{"role":"system","content":"S"},{"role":"user","content":"U"}],"model":"qwen2.5",` +
			`"options":{"num_ctx":16384,"num_predict":4096},"stream":false,"truncate":false}`
		gateway = "https://gateway.example.test"
	)
	for _, c := range []struct{ provider, baseURL, reply, head, body string }{
		{journey.Anthropic, "", toolUse, "https://api.anthropic.com/v1/messages anthropic_api_key 2023-06-01", forced},
		{journey.Anthropic, gateway, toolUse, gateway + "/v1/messages anthropic_api_key 2023-06-01", forced},
		{journey.OpenAI, "", choice, "https://api.openai.com/v1/chat/completions Bearer openai_api_key", fmt.Sprintf(strict, "max_completion_tokens", "gpt-4o-mini")},
		{journey.OpenAI, gateway + "/v1/", choice, gateway + "/v1/chat/completions Bearer openai_api_key", fmt.Sprintf(strict, "max_tokens", "gpt-4o-mini")},
		{journey.Ollama, "", `{"message":{"content":"{\"pass\":true}"},"prompt_eval_count":7,"eval_count":2}`, "http://localhost:11434/api/chat", native},
	} {
		reply, err := ask(t, journey.LLM{Provider: c.provider, BaseURL: c.baseURL}, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			head := strings.TrimSpace(fmt.Sprint(r.URL, " ", r.Header.Get("Authorization"), r.Header.Get("X-Api-Key"), " ", r.Header.Get("Anthropic-Version")))
			if head != c.head || string(body) != c.body || r.Header.Get("Content-Type") != "application/json" {
				t.Errorf("%s: sent %s\n%s", c.provider, head, body)
			}
			fmt.Fprint(w, c.reply)
		})
		if err != nil || string(reply.JSON) != `{"pass":true}` || reply.Tokens != 9 {
			t.Errorf("%s: %s, %d tokens, %v", c.provider, reply.JSON, reply.Tokens, err)
		}
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		status, tries int
		body, want    string
	}{
		{http.StatusTooManyRequests, 4, `{"error":{"message":"slow down"}}`, "429 Too Many Requests: slow down"},
		{http.StatusUnauthorized, 1, `{"error":"bad key"}`, "bad key"},
		{http.StatusOK, 1, "<html>", "not the reply of a model"},
		{http.StatusTemporaryRedirect, 1, "", "307"},
	} {
		var tries atomic.Int32
		_, err := ask(t, journey.LLM{}, func(w http.ResponseWriter, _ *http.Request) {
			tries.Add(1)
			w.Header().Set("Location", "https://elsewhere.example.test")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		if err == nil || !strings.Contains(err.Error(), c.want) || int(tries.Load()) != c.tries {
			t.Errorf("%d: %v after %d tries", c.status, err, tries.Load())
		}
	}
}

func TestAModelThatCannotBeForcedIsAsked(t *testing.T) {
	reply, err := ask(t, journey.LLM{}, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), `"tool_choice":{"type":"auto"}`) {
			http.Error(w, `{"error":{"message":"tool_choice: not supported"}}`, http.StatusBadRequest)
			return
		}
		fmt.Fprint(w, `{"content":[{"type":"tool_use","input":{"pass":true}}]}`)
	})
	if err != nil || string(reply.JSON) != `{"pass":true}` {
		t.Errorf("%s, %v", reply.JSON, err)
	}
}

const passingChoice = `{"choices":[{"message":{"content":"{\"pass\":true}"},"finish_reason":"stop"}]}`

func TestTheLimitIsSentUnderTheNameThatTheEndpointAccepts(t *testing.T) {
	for _, c := range []struct{ baseURL, rejected, message string }{
		{"https://team.example.test/openai/v1", "max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."},
		{"", "max_completion_tokens", "Unrecognized request argument supplied: max_completion_tokens"},
	} {
		reply, err := ask(t, journey.LLM{Provider: journey.OpenAI, BaseURL: c.baseURL}, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if strings.Contains(string(body), c.rejected) {
				http.Error(w, fmt.Sprintf(`{"error":{"message":%q}}`, c.message), http.StatusBadRequest)
				return
			}
			fmt.Fprint(w, passingChoice)
		})
		if err != nil || string(reply.JSON) != `{"pass":true}` {
			t.Errorf("without %s: %s, %v", c.rejected, reply.JSON, err)
		}
	}
}

func TestAnIncompleteReplyIsNoVerdict(t *testing.T) {
	for _, c := range []struct{ provider, reply string }{
		{journey.Anthropic, `{"content":[{"type":"tool_use","input":{}}],"stop_reason":"max_tokens","usage":{"output_tokens":9}}`},
		{journey.Anthropic, `{"stop_reason":"model_context_window_exceeded","usage":{"output_tokens":9}}`},
		{journey.Anthropic, `{"stop_reason":"refusal","usage":{"output_tokens":9}}`},
		{journey.OpenAI, `{"choices":[{"message":{"content":"{\"pa"},"finish_reason":"length"}],"usage":{"total_tokens":9}}`},
		{journey.OpenAI, `{"choices":[{"message":{"content":null},"finish_reason":"content_filter"}],"usage":{"total_tokens":9}}`},
		{journey.OpenAI, `{"choices":[{"message":{"refusal":"No."},"finish_reason":"stop"}],"usage":{"total_tokens":9}}`},
		{journey.Ollama, `{"message":{"content":"{"},"done_reason":"length","eval_count":9}`},
	} {
		reply, err := ask(t, journey.LLM{Provider: c.provider}, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, c.reply) })
		if !journey.IsUnavailable(err) || reply.Tokens != 9 {
			t.Errorf("%s: %d tokens, %v", c.reply, reply.Tokens, err)
		}
	}
}

func TestAKeylessServerWithoutOllamasAPI(t *testing.T) {
	reply, err := ask(t, journey.LLM{Provider: journey.Ollama}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/chat/completions" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, passingChoice)
	})
	if err != nil || string(reply.JSON) != `{"pass":true}` {
		t.Errorf("%s, %v", reply.JSON, err)
	}
}

func TestOllamasContextGrowsWithThePrompt(t *testing.T) {
	if got := contextFor(journey.Prompt{User: strings.Repeat("x", 80_000)}); got != 65536 {
		t.Errorf("context of %d tokens", got)
	}
}
