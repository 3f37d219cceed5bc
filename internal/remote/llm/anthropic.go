package llm

import (
	"context"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// askAnthropic asks for a call of one tool, whose input is the answer: https://docs.anthropic.com/en/api/messages.
func (c *Client) askAnthropic(ctx context.Context, prompt journey.Prompt) (journey.Reply, error) {
	path := "/messages"
	if journey.OriginOf(c.endpoint.BaseURL) == strings.TrimSuffix(c.endpoint.BaseURL, "/") {
		path = "/v1/messages"
	}
	system, choice, forced := prompt.System, map[string]string{"type": "tool", "name": prompt.Name}, !c.unforced.Load()
	if !forced {
		system, choice = system+"\nAnswer by calling the tool, once.", map[string]string{"type": "auto"}
	}
	answer, err := c.post(ctx, path, map[string]string{"x-api-key": c.endpoint.Key, "anthropic-version": "2023-06-01"}, map[string]any{
		"model": c.endpoint.Model, "max_tokens": replyTokens, "system": system,
		"messages":    []message{{"user", prompt.User}},
		"tools":       []map[string]any{{"name": prompt.Name, "description": "Give your answer.", "input_schema": prompt.Schema}},
		"tool_choice": choice,
	})
	if forced && strings.Contains(answer.Get("error.message").String(), "tool_choice") {
		c.unforced.Store(true)
		return c.askAnthropic(ctx, prompt)
	}
	tokens := 0
	for _, kind := range []string{"input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"} {
		tokens += int(answer.Get("usage." + kind).Int())
	}
	return journey.Reply{JSON: []byte(answer.Get(`content.#(type=="tool_use").input`).Raw), Tokens: tokens}, err
}
