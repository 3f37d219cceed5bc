package llm

import (
	"context"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// askOpenAI asks for structured output: https://platform.openai.com/docs/api-reference/chat/create.
func (c *Client) askOpenAI(ctx context.Context, prompt journey.Prompt) (journey.Reply, error) {
	// OpenAI's reasoning models refuse max_tokens, which is the only limit that Ollama and many gateways know.
	limit := "max_tokens"
	if c.endpoint.Provider == journey.OpenAI && c.endpoint.IsProviders() {
		limit = "max_completion_tokens"
	}
	headers := map[string]string{}
	if c.endpoint.Key != "" {
		headers["Authorization"] = "Bearer " + c.endpoint.Key
	}
	answer, err := c.post(ctx, "/chat/completions", headers, map[string]any{
		"model": c.endpoint.Model, limit: replyTokens, "messages": []message{{"system", prompt.System}, {"user", prompt.User}},
		"response_format": map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": prompt.Name, "strict": true, "schema": prompt.Schema}},
	})
	// A gateway that ignores the schema lets its model wrap the answer in prose or a code fence.
	content := answer.Get("choices.0.message.content").String()
	if start, end := strings.Index(content, "{"), strings.LastIndex(content, "}"); start >= 0 && end > start {
		content = content[start : end+1]
	}
	tokens := max(answer.Get("usage.total_tokens").Int(), answer.Get("usage.prompt_tokens").Int()+answer.Get("usage.completion_tokens").Int())
	return journey.Reply{JSON: []byte(content), Tokens: int(tokens)}, err
}
