// Package llmtest is a scripted model on loopback, which speaks the protocols of Anthropic, OpenAI and Ollama.
package llmtest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/tree"
)

// TokensPerCall is what the server reports for every reply.
const TokensPerCall = 110

// Question is one request.
type Question struct {
	// Kind is the name of the schema: action, verdict or test.
	Kind, Prompt string
	Path, Body   string
	Header       http.Header
}

// Answer is the JSON object that the script replies with.
type Answer map[string]any

// Server keeps all that it was asked.
type Server struct {
	*httptest.Server
	mu    sync.Mutex
	asked []Question
}

// New starts a server. The caller closes it.
func New(script func(Question) Answer) *Server {
	s := &Server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		body, _ := jsondoc.Parse(string(raw))
		q := Question{Kind: kindOf(body), Path: r.URL.Path, Body: string(raw), Header: r.Header}
		for _, message := range body.Get("messages").Elements() {
			if message.Get("role").Text() == "user" {
				q.Prompt = message.Get("content").Text()
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.asked = append(s.asked, q)
		_ = json.NewEncoder(w).Encode(envelope(q, script(q)))
	}))
	return s
}

func kindOf(body *tree.Node) string {
	return cmp.Or(body.Get("tool_choice", "name").Text(), body.Get("response_format", "json_schema", "name").Text(), body.Get("format", "title").Text())
}

func envelope(q Question, answer Answer) Answer {
	if strings.HasSuffix(q.Path, "/messages") {
		return Answer{
			"content": []Answer{{"type": "text", "text": "Here."}, {"type": "tool_use", "name": q.Kind, "input": answer}},
			"usage":   Answer{"input_tokens": TokensPerCall - 10, "output_tokens": 10},
		}
	}
	content, _ := json.Marshal(answer)
	if strings.HasSuffix(q.Path, "/api/chat") {
		return Answer{"message": Answer{"content": string(content)}, "done_reason": "stop", "prompt_eval_count": TokensPerCall - 10, "eval_count": 10}
	}
	return Answer{"choices": []Answer{{"message": Answer{"content": string(content)}}}, "usage": Answer{"total_tokens": TokensPerCall}}
}

// Asked gives the questions since it was last called.
func (s *Server) Asked() (asked []Question) {
	s.mu.Lock()
	defer s.mu.Unlock()
	asked, s.asked = s.asked, nil
	return asked
}

// Step is the sentence that the question is about.
func (q Question) Step() string {
	line, _, _ := strings.Cut(strings.TrimPrefix(q.Prompt, "Step: "), "\n")
	return line
}

// Record is what the question says was done and refused so far.
func (q Question) Record() string {
	head, _, _ := strings.Cut(q.Prompt, "Page:\n")
	_, record, _ := strings.Cut(head, "\n")
	return record
}

// Page is the outline.
func (q Question) Page() string {
	_, page, _ := strings.Cut(q.Prompt, "Page:\n")
	return page
}

// Do answers with an action on the line that holds the last of the texts, after lines that hold the others in turn.
func (q Question) Do(action, value string, texts ...string) Answer {
	ref := 0
	for line := range strings.Lines(q.Page()) {
		if len(texts) > 0 && strings.Contains(line, texts[0]) {
			texts = texts[1:]
			if len(texts) == 0 {
				ref, _ = strconv.Atoi(strings.Fields(line)[0])
			}
		}
	}
	return Answer{"action": action, "ref": ref, "to": 0, "value": value, "reason": "scripted"}
}

// Verdict answers a judge's question.
func Verdict(pass bool) Answer {
	return Answer{"pass": pass, "reason": "the script says " + strconv.FormatBool(pass)}
}
