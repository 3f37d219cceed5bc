package llm

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// smallestContext holds a page of the default size and a reply.
const smallestContext = 16384

type ollamaReply struct {
	Message      *message
	DoneReason   string `json:"done_reason"`
	PromptTokens int    `json:"prompt_eval_count"`
	ReplyTokens  int    `json:"eval_count"`
}

// askOllama uses Ollama's own API, https://docs.ollama.com/api/chat. Its OpenAI-compatible API cannot set the context
// size, and with the default of 4,096 tokens Ollama silently drops the start of a longer prompt.
func (c *Client) askOllama(ctx context.Context, prompt journey.Prompt) (journey.Reply, error) {
	if c.noOllamaAPI.Load() {
		return c.askOpenAI(ctx, prompt)
	}
	format := maps.Clone(prompt.Schema)
	format["title"] = prompt.Name
	var answer ollamaReply
	err := c.post(ctx, strings.TrimSuffix(c.baseURL(), "/v1")+"/api/chat", c.bearer(), map[string]any{
		"model": c.endpoint.Model, "messages": []message{{"system", prompt.System}, {"user", prompt.User}},
		"format": format, "stream": false, "truncate": false,
		"options": map[string]int{"num_ctx": contextFor(prompt), "num_predict": replyTokens},
	}, &answer)
	// The provider "ollama" is also how users name other servers that need no key, and those have only OpenAI's API.
	if lacksOllamaAPI(err) || err == nil && answer.Message == nil {
		c.noOllamaAPI.Store(true)
		return c.askOpenAI(ctx, prompt)
	}
	if err != nil {
		return journey.Reply{}, err
	}
	reply := journey.Reply{Tokens: answer.PromptTokens + answer.ReplyTokens}
	if answer.DoneReason == "length" {
		return reply, cutOff("done_reason: length")
	}
	reply.JSON = objectIn(answer.Message.Content)
	return reply, nil
}

// lacksOllamaAPI tells an unknown path from an unknown model, for which Ollama also answers 404.
func lacksOllamaAPI(err error) bool {
	r, ok := errors.AsType[*rejection](err)
	if !ok {
		return false
	}
	switch r.code {
	case http.StatusNotFound:
		return !strings.HasPrefix(r.message, "model ")
	case http.StatusOK, http.StatusMethodNotAllowed:
		return true
	}
	return false
}

// contextFor allows one token for every two bytes. It grows by doubling, because Ollama reloads the model for each new size.
func contextFor(prompt journey.Prompt) int {
	needed := (len(prompt.System)+len(prompt.User))/2 + replyTokens
	size := smallestContext
	for size < needed {
		size *= 2
	}
	return size
}
